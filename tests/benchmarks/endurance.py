"""A long seeded run of random input. `endurance:200000` sets how long."""

from tests.benchmarks.window import probe
from tests.helpers import virtual_display


def measure(inputs=20_000):
    with virtual_display() as display:
        found = probe(display, inputs, module="tests.soak")
    result = (
        f"no exception or stale pixel in {found['lessons']} lessons and {found['seconds']:.0f} s; "
        f"{found['before']} GPU objects before, {found['after']} after; "
        f"MB after each tenth: {', '.join(map(str, found['megabytes']))}"
    )
    return [(f"{inputs:,} random inputs", result, "no growth")]
