"""How clean and how quick graph layout is. Times are the CPU time of one call."""

import statistics
import time

from tests.layout.faults import crossings, faults
from tests.layout.samples import FIXED, seeded
from visualizer.course.catalogue import find_lesson, shipped
from visualizer.layout import lay_out
from visualizer.model.machine import Machine
from visualizer.model.picture import Picture
from visualizer.reading import read_machines

Row = tuple[str, str, str]


def measure() -> list[Row]:
    lay_out(seeded(0, 7), 640, 360)  # Loads networkx, which is not layout's own time.
    return [*_fixed(), *_seeded(), *_lessons()]


def _timed(graph: Machine, size: tuple[int, int] = (640, 360)) -> tuple[Picture, float]:
    start = time.thread_time()
    picture = lay_out(graph, *size)
    return picture, time.thread_time() - start


def _fixed() -> list[Row]:
    runs = [(len(graph.states), *_timed(graph)) for graph in FIXED.values()]
    pictures = [picture for _, picture, _ in runs]
    smaller = sum(crossings(picture) for states, picture, _ in runs if states <= 20)
    rows = [
        ("Crossings in the 16 graphs at 640x360", str(sum(map(crossings, pictures))), "at most 13"),
        ("In those of up to 20 states", str(smaller), "at most 6"),
        ("Overlaps and edges through nodes in them", str(sum(map(_faults, pictures))), "0"),
    ]
    for most, pixels in ((12, 18), (20, 14)):
        size = min(picture.name_size for states, picture, _ in runs if states <= most)
        rows.append((f"Smallest name, up to {most} states", f"{size} px", f"at least {pixels} px"))
    for most, limit in ((12, 1), (50, 2)):
        took = max(seconds for states, _, seconds in runs if states <= most)
        rows.append((f"Slowest layout, up to {most} states", f"{took:.2f} s", f"at most {limit} s"))
    return rows


def _seeded() -> list[Row]:
    pictures = [lay_out(seeded(100 + states, states), 640, 360) for states in range(4, 21)]
    title = f"Overlaps and edges through nodes in {len(pictures)} seeded graphs of 4 to 20 states"
    return [
        (title, str(sum(map(_faults, pictures))), "0"),
        ("Layout of 200 states", f"{_timed(seeded(0, 200))[1]:.1f} s", ""),
    ]


def _lessons() -> list[Row]:
    machines = (
        (f"`{name}`", machine)
        for name in shipped()
        for program in find_lesson([name]).programs.values()
        for machine in read_machines(program.sources)
    )
    times = [
        (statistics.median(_timed(m, (628, 239))[1] for _ in range(3)), name)
        for name, m in machines
    ]
    slowest, name = max(times)
    typical = statistics.median(seconds for seconds, _ in times)
    return [
        (f"Layout of the course's {len(times)} machines: median", f"{typical:.2f} s", ""),
        (f"The slowest of them, in {name}", f"{slowest:.3f} s", "at most 0.1 s"),
    ]


def _faults(picture: Picture) -> int:
    return len(faults(picture))
