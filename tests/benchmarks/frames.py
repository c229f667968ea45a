"""CPU for a frame of live play, workers included, against an empty window's. Linux only."""

import statistics

from tests.benchmarks.window import probe, ratio
from tests.helpers import virtual_display

LESSONS = ("player", "hero", "concurrent")


def measure(rounds=3):
    """The empty window varies from run to run, so it takes turns with the lessons."""
    empty, playing = [], {name: [] for name in LESSONS}
    with virtual_display() as display:
        for name in LESSONS * rounds:
            empty.append(probe(display, "empty")["whole"])
            playing[name].append(probe(display, "playing", name)["whole"])
    for name, times in playing.items():
        result = ratio(statistics.median(times), statistics.median(empty))
        yield f"CPU a frame on `{name}`, against an empty window", result, "2.5x"
