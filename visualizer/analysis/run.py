"""One or two sides, in lock step on the same keys."""

import time
from collections.abc import Sequence
from typing import Self

from visualizer.analysis.difference import (
    Paths,
    compared,
    differing_fields,
    differing_paths,
    kept_by,
)
from visualizer.analysis.side import ControllerSide, Side
from visualizer.hosts.lesson.simulation import Simulation
from visualizer.model.events import Current, Failure, top_of

BATCH = 200
"""The ticks asked of a worker at once, so that neither side runs far past the other's failure."""


class Run:
    """A key script, and what each side has done on it so far."""

    def __init__(
        self, sides: Sequence[ControllerSide], keys: bytes = b"", reference: int = 0
    ) -> None:
        self.sides = tuple(sides)
        self._simulations = [Simulation(side.setup, side.recording) for side in sides]
        self._reference = reference
        """The index of the side that decides which extra attributes of the player are compared."""
        self.keys = bytearray(keys)
        """The keys by tick: tick t has keys[t - 1]. They may go on past the recording."""
        self.difference: int | None = None
        """The first tick on which the sides differ."""
        self._compared = -1

    @property
    def last(self) -> int:
        return min(side.recording.last for side in self.sides)

    @property
    def failures(self) -> dict[ControllerSide, Failure]:
        """Map each side that failed on the run's last tick to its failure. Both sides may fail."""
        found = {side: side.recording.failure for side in self.sides}
        return {side: f for side, f in found.items() if f and side.recording.last == self.last}

    @property
    def failed(self) -> ControllerSide | None:
        return next(iter(self.failures), None)

    @property
    def failure(self) -> Failure | None:
        return next(iter(self.failures.values()), None)

    def is_shown(self, machine: str) -> bool:
        return True

    def drawing_failure(self) -> Failure | None:
        return next(filter(None, (side.drawing_failure() for side in self.sides)), None)

    def keys_on(self, tick: int) -> int:
        return self.keys[tick - 1] if 0 < tick <= len(self.keys) else 0

    def record(self, until: int | None = None, seconds: float | None = None) -> bool:
        """Record up to tick `until`, by default the last tick with keys, unless a side fails first.

        Returns False if `seconds` ran out before that. The workers then carry on meanwhile.
        """
        until = len(self.keys) if until is None else min(until, len(self.keys))
        deadline = None if seconds is None else time.monotonic() + seconds
        while self.last < until and not self.failed:
            if deadline and time.monotonic() > deadline:
                return False
            goal = min(until, self.last + BATCH)
            for simulation in self._simulations:
                simulation.begin(self.keys, goal)
            for simulation in self._simulations:
                simulation.collect(goal, deadline)
            self._catch_up()
        return True

    def branch(self, tick: int) -> None:
        """Drop the keys and recordings that come after a tick."""
        del self.keys[tick:]
        for side, simulation in zip(self.sides, self._simulations, strict=True):
            simulation.rewind(tick)
            side.history = side.history.until(tick)
        self._compared = min(self._compared, tick)
        if self.difference is not None and self.difference > tick:
            self.difference = None

    def use_keys(self, keys: bytes) -> None:
        """Replace the run's keys with `keys`, and drop the recordings from where the two differ."""
        pairs = enumerate(zip(self.keys, keys, strict=False))
        shared = next((tick for tick, (a, b) in pairs if a != b), min(len(self.keys), len(keys)))
        if shared < len(self.keys):
            self.branch(shared)
        self.keys[:] = keys

    def differing_paths(self, tick: int) -> dict[str, tuple[list[Current], list[Current]]]:
        if not any(side.history.ticks[tick].transitions for side in self.sides):
            return {}
        return differing_paths(_paths(self.sides[0], tick), _paths(self.sides[-1], tick))

    def differing_fields(self, tick: int) -> list[str]:
        both = [side.values(tick) for side in (self.sides[0], self.sides[-1])]
        if both[0] == both[1]:
            return []
        kept = kept_by(self.sides[self._reference].program)
        return differing_fields(*(compared(own, both[self._reference], kept) for own in both))

    def close(self) -> None:
        for simulation in self._simulations:
            simulation.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _catch_up(self) -> None:
        for side in self.sides:
            if (history := side.history.caught_up()) is not side.history:
                side.history, self.difference, self._compared = history, None, -1
        last = self.last if len(self.sides) > 1 else -1
        while self.difference is None and self._compared < last:
            self._compared += 1
            if self.differing_paths(self._compared) or self.differing_fields(self._compared):
                self.difference = self._compared


def _paths(side: Side, tick: int) -> Paths:
    changes, paths = side.history.ticks[tick].changes, {}
    for instance, track in side.history.tracks.items():
        if track.key is not None:
            path = [track.at(tick - 1), *(c.after for c in changes if c.instance == instance)]
            paths[track.key] = path if track.gives_stack else list(map(top_of, path))
    return paths
