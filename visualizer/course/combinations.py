"""The combinations of a controller's Booleans that keys can reach, found by playing it."""

import random
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from visualizer.analysis.run import Run
from visualizer.analysis.side import ControllerSide, Side
from visualizer.course.lesson_file import Flags
from visualizer.errors import InputError
from visualizer.hosts.lesson.jobs import Setup
from visualizer.hosts.lesson.scene_file import SceneFile
from visualizer.sources import Program
from visualizer.tracer.watches import BROKEN
from visualizer.world.keys import BITS

Combination = frozenset[str]
"""A combination of flags, as the set of those that are true."""

PAUSE, SETTLE = 12, 90
"""The ticks between two presses by a human hand, and the ticks for a move to run its course."""
NOISE = 3000


class Arrival(NamedTuple):
    """The keys that reach a combination of flags, and the combination just before it."""

    keys: bytes
    """The keys that reach the combination on their last tick."""
    source: Combination | None


class Combinations(Struct, frozen=True):
    """The combinations of flags that a search reached. Others may still be reachable."""

    flags: Flags
    reached: dict[Combination, Arrival]

    def is_meant(self, combination: Combination) -> bool:
        return combination in map(frozenset, self.flags.meant)


def combinations_of(flags: Flags, program: Program, scene: SceneFile) -> Combinations:
    """Search for the combinations of `flags` that `program` can reach through key presses.

    Try one press or release at a time, and then random keys from a fixed seed.
    """
    setup = Setup(program, scene=scene, line_values=False, quiet=True)
    reached: dict[Combination, Arrival] = {}
    found: list[Combination] = []
    with Run([ControllerSide(flags.side, setup, flags.watches)]) as run:
        for opening in (bytes(PAUSE), _noise()):
            done = len(found)
            found += _play(flags, run, opening, reached)
            while done < len(found):
                for keys in _moves(reached[found[done]].keys):
                    found += _play(flags, run, keys, reached)
                done += 1
    return Combinations(flags, reached)


def arrivals(
    flags: Flags, side: Side, keys: Sequence[int], ticks: Iterable[int]
) -> dict[Combination, Arrival]:
    """Map each combination of flags seen during `ticks` to the keys that first led to it."""
    reached: dict[Combination, Arrival] = {}
    before = None
    for tick in ticks:
        now = flags.set_in(side.watched(tick))
        if now not in reached:
            reached[now] = Arrival(bytes(keys[:tick]), before)
        before = now
    return reached


def _play(
    flags: Flags, run: Run, keys: bytes, reached: dict[Combination, Arrival]
) -> list[Combination]:
    """Play `keys`, and return the new combinations of flags after adding them to `reached`."""
    run.use_keys(keys)
    run.record()
    side, ticks = run.sides[0], range(run.last + (not run.failed))
    for name, value in side.watched(ticks[-1]).items() if ticks else ():
        if isinstance(value, str):
            raise InputError(f"{name}: {value.removeprefix(BROKEN)}")
    new = {
        one: way for one, way in arrivals(flags, side, keys, ticks).items() if one not in reached
    }
    reached.update(new)
    return list(new)


def _moves(keys: bytes) -> Iterator[bytes]:
    held = keys[-1] if keys else 0
    for pause in (PAUSE, 1):
        for key in BITS.values():
            yield keys + bytes([held & ~key]) * pause + bytes([held | key]) * PAUSE
    yield keys + bytes([held]) * SETTLE
    yield keys + bytes(SETTLE)


def _noise() -> bytes:
    chance, keys = random.Random(0), bytearray()
    while len(keys) < NOISE:
        keys += bytes([chance.getrandbits(len(BITS))]) * chance.choice((1, 1, 2, 4, 8, 30))
    return bytes(keys)
