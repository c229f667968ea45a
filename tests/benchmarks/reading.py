"""How long a project's folder takes to read, as it grows. Every file is part of one program."""

import statistics
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from visualizer.errors import InputError
from visualizer.reading import read_project
from visualizer.reading.project_files import MAX_PROJECT_BYTES

_ENGINE = """
class Machine:
    def __init__(self, first):
        self.current = first
    def change(self, state):
        self.current = state
    def update(self, owner):
        self.current.update(owner)
class State:
    def update(self, owner): pass
"""
_STATE = """
class Pose{k}(State):
    def update(self, owner):
        owner.x += owner.speed * {k}
        if owner.x > {k}00 and owner.grounded:
            owner.machine.change(Pose{after}())
"""
_ACTOR = """
class Actor{n}:
    def __init__(self, world):
        self.world, self.x, self.speed, self.grounded = world, 0, 2, True
        self.machine = Machine(Pose0())
        self.state = "calm"
    def update(self):
        self.machine.update(self)
        if self.state == "calm" and self.x > 5:
            self.state = "angry"
        elif self.state == "angry" and self.grounded:
            self.state = "calm"
"""
_METHOD = """
    def draw_{k}(self, screen, scale):
        width = min(self.x * scale, screen.get_width())
        box = pygame.Rect(self.x, self.world.floor, width, {k})
        for step, colour in enumerate(["red", "blue"]):
            if box.width == step:
                pygame.draw.rect(screen, colour, box.inflate(step, step))
        return box
"""
_STATES, _METHODS, _LINES_EACH = 6, 55, 500
_ROUNDS = 3


def measure() -> Iterator[tuple[str, str, str]]:
    """Each reading has a fresh process, and the two sizes take turns."""
    limits, times = {20_000: 5, 200_000: 50}, []
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        runs = list(pool.map(_read, [*limits] * _ROUNDS))
    for first, limit in enumerate(limits.values()):
        times.append(statistics.median(took for _, took in runs[first :: len(limits)]))
        yield runs[first][0], f"{times[-1]:.1f} s", f"at most {limit} s"
    yield "The larger against the smaller", f"{times[1] / times[0]:.1f}x", "at most 12x"
    yield "Refusing a folder past the limit", f"{_refusal() * 1000:.0f} ms", "at most 1 s"


def _read(lines: int) -> tuple[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        _write(Path(folder), actors := lines // _LINES_EACH)
        start = time.process_time()
        project = read_project(Path(folder))
        took = time.process_time() - start
    read = sum(source.text.count("\n") for source in project.sources)
    return (
        f"A folder of {read:,} lines, with {len(project.machines)} of {2 * actors} machines",
        took,
    )


def _write(folder: Path, actors: int) -> None:
    (folder / "engine.py").write_text(_ENGINE)
    for n in range(actors):
        states = (_STATE.format(k=k, after=(k + 1) % _STATES) for k in range(_STATES))
        methods = (_METHOD.format(k=k) for k in range(_METHODS + 1))
        parts = ["import pygame\nfrom engine import *\n", *states, _ACTOR.format(n=n), *methods]
        (folder / f"actor{n}.py").write_text("".join(parts))
    main = "".join(f"import actor{n}\nactor{n}.Actor{n}(pygame).update()\n" for n in range(actors))
    (folder / "main.py").write_text("import pygame\n" + main)


def _refusal() -> float:
    with tempfile.TemporaryDirectory() as folder:
        for n in range(MAX_PROJECT_BYTES // 100_000 + 1):
            Path(folder, f"part{n}.py").write_text("pass\n" * 20_000)
        start = time.perf_counter()
        try:
            read_project(Path(folder))
        except InputError:
            return time.perf_counter() - start
    raise AssertionError("The folder was not refused.")
