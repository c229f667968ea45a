"""CPU for a frame of live play, workers included, against an empty window's. Linux only."""

import statistics

from tests.benchmarks.window import probe, ratio
from tests.helpers import virtual_display
from visualizer.course.catalogue import shipped

RETIMED = 2


def measure(rounds=3):
    """Every lesson is timed briefly, and then `player` and the dearest few are timed in earnest.

    The empty window varies from run to run, so it takes turns with those.
    """
    # A hunt waits at its question, and so has no play to time.
    lessons = [name for name in shipped() if not name.startswith("hunt-")]
    with virtual_display() as display:
        once = {name: probe(display, "glance", name)["whole"] for name in lessons}
        names = dict.fromkeys(["player", *sorted(once, key=once.get)[-RETIMED:]])
        empty, playing = [], {name: [] for name in names}
        for name in [*names] * rounds:
            empty.append(probe(display, "empty")["whole"])
            playing[name].append(probe(display, "playing", name)["whole"])
    for name, times in playing.items():
        result = ratio(statistics.median(times), statistics.median(empty))
        yield f"CPU a frame on `{name}`, against an empty window", result, "2.5x"
