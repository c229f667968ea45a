"""CPU for a frame of live play, workers included, against an empty window's. Linux only."""

import statistics

from tests.benchmarks.window import probe, ratio
from tests.helpers import virtual_display
from visualizer.course.catalogue import shipped

RETIMED = 3


def measure(rounds=3):
    """Every lesson is timed once, and then `player` and the dearest few are timed in earnest.

    The empty window varies from run to run, so it takes turns with those.
    """
    with virtual_display() as display:
        once = {name: probe(display, "playing", name)["whole"] for name in shipped()}
        names = dict.fromkeys(["player", *sorted(once, key=once.get)[-RETIMED:]])
        empty, playing = [], {name: [] for name in names}
        for name in [*names] * rounds:
            empty.append(probe(display, "empty")["whole"])
            playing[name].append(probe(display, "playing", name)["whole"])
    result = ratio(statistics.median(once.values()), statistics.median(empty))
    yield f"CPU a frame, against an empty window: median of {len(once)} lessons", result, "2.5x"
    for name, times in playing.items():
        result = ratio(statistics.median(times), statistics.median(empty))
        yield f"The same on `{name}`", result, "2.5x"
