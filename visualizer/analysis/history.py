"""A recording read together with its program's machines: who was in which state, and why."""

from __future__ import annotations

from array import array
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from functools import partial
from typing import Any, overload

from msgspec.structs import replace

from visualizer.analysis.summaries import Summariser, Track
from visualizer.analysis.transitions import Awaited, Instance, TickSummary
from visualizer.model.events import Current
from visualizer.model.naming import Naming
from visualizer.model.recording import END, Recording, decode_events

KEPT_SUMMARIES = 512
"""The most summaries in memory. An hour of a game has too many, so others are made again."""


class Summaries(Sequence[TickSummary]):
    """The summary of each tick, made from its packed events when it is wanted."""

    def __init__(self, summarise: Callable[[bytes], TickSummary], packed: list[bytes]) -> None:
        self.packed = packed
        self.kept: dict[bytes, TickSummary] = {}
        self._summarise = summarise

    def __len__(self) -> int:
        return len(self.packed)

    @overload
    def __getitem__(self, tick: int) -> TickSummary: ...
    @overload
    def __getitem__(self, tick: slice) -> list[TickSummary]: ...
    def __getitem__(self, tick: int | slice) -> Any:
        if isinstance(tick, slice):
            return list(map(self.of, self.packed[tick]))
        return self.of(self.packed[tick])

    def of(self, packed: bytes) -> TickSummary:
        if packed not in self.kept:
            if len(self.kept) >= KEPT_SUMMARIES:
                del self.kept[next(iter(self.kept))]
            self.kept[packed] = self._summarise(packed)
        return self.kept[packed]


class History(Summariser):
    """The transitions and states of every instance in a recording, tick by tick.

    It only ever grows. Whatever would alter its past makes a new one.
    """

    def __init__(
        self,
        recording: Recording,
        renames: Mapping[str, str] | None = None,
        namings: Mapping[str, Naming] | None = None,
    ) -> None:
        super().__init__(recording, renames, namings)
        self.ticks = Summaries(self._summarise_packed, [])
        self.awaited: list[tuple[Awaited, ...]] = []
        """The hooks that are suspended at the end of each tick."""
        self.eventful = array("I")
        """The ticks on which a transition or a hook begins."""
        self.moves: dict[str | Instance, array[int]] = defaultdict(partial(array, "I"))
        """The eventful ticks on which a state is left, by machine and also by instance."""
        self._recent: dict[Instance, Track] = {}
        """The tracks, without some that have left the game by the last tick."""

    @property
    def main(self) -> Instance:
        """The instance in `Controller.state`, or the first one if that is a dict of several."""
        parts = (instance for instance, track in self.tracks.items() if track.key is not None)
        return next(parts, Instance(next(iter(self.machines), "")))

    def current(self, instance: Instance, tick: int) -> Current:
        """The state or stack that an instance is in at the end of a tick."""
        return self.tracks[instance].at(tick) if instance in self.tracks else None

    def present(self, tick: int) -> dict[Instance, Track]:
        """The tracks of the instances that are in the game on `tick`."""
        is_last = tick == len(self.ticks) - 1
        tracks = self._recent if is_last else self.tracks
        found = {instance: track for instance, track in tracks.items() if track.is_there(tick)}
        if is_last:
            self._recent = dict(found)
        return found

    def is_eventful(self, tick: int) -> bool:
        return bisect_left(self.eventful, tick) < bisect_right(self.eventful, tick)

    def caught_up(self) -> History:
        """Add the newly recorded ticks to this history, and return it.

        If a new state changes the shown names, build and return a new history instead.
        """
        history, recorded = self, self._recording.packed_events
        if self.ticks and self.ticks.packed[-1] != recorded[len(self.ticks) - 1]:
            self._drop_last()  # A game may report one tick in several parts.
        while (tick := len(history.ticks)) < len(recorded):
            if (packed := recorded[tick]) not in history.ticks.kept:
                namings = history._namings_for(decode_events(packed))
                if history._alters_past(namings):
                    history = History(self._recording, self._renames, namings)
                    continue
                if namings != history._namings:
                    history._use_namings(namings)
                    history.ticks.kept.clear()  # A value that a guard read may be a new state.
            history._append(tick, packed)
        return history

    def until(self, last: int) -> History:
        """A copy of this history that ends at tick `last`.

        Its machines still include the states and edges that were first seen on later ticks.
        """
        past = copy(self)
        past.ticks = Summaries(past._summarise_packed, self.ticks.packed[: last + 1])
        past.awaited = self.awaited[: last + 1]
        past.eventful = self.eventful[: bisect_right(self.eventful, last)]
        past.tracks = {
            instance: replace(track, ticks=track.ticks[:kept], currents=track.currents[:kept])
            for instance, track in self.tracks.items()
            if (kept := bisect_right(track.ticks, last))
        }
        past._instances = {n: i for n, i in self._instances.items() if i in past.tracks}
        past.counts = Counter(instance.machine for instance in past.tracks)
        past.moves, past._recent = copy(self.moves), dict(past.tracks)
        for mover, ticks in self.moves.items():
            past.moves[mover] = ticks[: bisect_right(ticks, last)]
        return past

    def _summarise_packed(self, packed: bytes) -> TickSummary:
        return self._summarise(decode_events(packed))

    def _append(self, tick: int, packed: bytes) -> None:
        summary, awaited = self.ticks.of(packed), self.awaited[-1] if self.awaited else ()
        if summary.phases:
            awaited = summary.awaited(awaited, tick, END)
            for change in summary.changes:
                track = self._recent[change.instance] = self.tracks[change.instance]
                track.ticks.append(tick)
                track.currents.append(change.after)
                track.gone = None
            # A self-loop that is taken on every tick would leave nothing to step to.
            is_new = summary.changes or not self.ticks or summary.phases != self.ticks[-1].phases
            has_hook = any(phase.kind != "swap" for phase in summary.begun)
            if summary.begun and (is_new or has_hook):
                self.eventful.append(tick)
                for mover in _movers(summary):
                    self.moves[mover].append(tick)
        for instance in summary.gone:
            self.tracks[instance].gone = self.tracks[instance].gone or tick + 1
        self.ticks.packed.append(packed)
        self.awaited.append(awaited)

    def _drop_last(self) -> None:
        summary, tick = self.ticks[-1], len(self.ticks) - 1
        for change in summary.changes:
            del self.tracks[change.instance].ticks[-1], self.tracks[change.instance].currents[-1]
        for ticks in (self.eventful, *(self.moves[mover] for mover in _movers(summary))):
            del ticks[bisect_left(ticks, tick) :]
        del self.ticks.packed[-1], self.awaited[-1]


def _movers(summary: TickSummary) -> set[str | Instance]:
    """The instances that leave a state on a tick, and the names of their machines."""
    instances = {transition.instance for transition in summary.transitions if transition.source}
    return {*instances, *(instance.machine for instance in instances)}
