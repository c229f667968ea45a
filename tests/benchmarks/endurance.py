"""A long seeded run of random input."""

from tests.benchmarks.window import probe
from tests.helpers import virtual_display


def measure():
    with virtual_display() as display:
        objects = probe(display, 20_000, module="tests.soak")
    result = f"no exception; {objects['before']} GPU objects before, {objects['after']} after"
    return [("20,000 random inputs", result, "no growth")]
