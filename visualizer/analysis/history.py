"""A recording read together with its program's machines: who was in which state, and why."""

from __future__ import annotations

from array import array
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from functools import partial
from operator import itemgetter
from typing import Any, overload

from msgspec.structs import replace

from visualizer.analysis.summaries import Summariser, Track
from visualizer.analysis.transitions import Awaited, Instance, TickSummary
from visualizer.model.events import Current
from visualizer.model.naming import Naming
from visualizer.model.recording import END, Recording, decode_events

KEPT_SUMMARIES = 256
"""The most summaries in memory. An hour of a game has too many, so others are made again."""


class Summaries(Sequence[TickSummary]):
    """The summary of each tick, made from its packed events when it is wanted."""

    def __init__(self, summarise: Callable[[bytes], TickSummary], packed: list[bytes]) -> None:
        self.length = 0
        """How many of the ticks in `packed` have been read into the history."""
        self._packed = packed
        self.kept: dict[bytes, TickSummary] = {}
        self._summarise = summarise

    def __len__(self) -> int:
        return self.length

    @overload
    def __getitem__(self, tick: int) -> TickSummary: ...
    @overload
    def __getitem__(self, tick: slice) -> list[TickSummary]: ...
    def __getitem__(self, tick: int | slice) -> Any:
        if isinstance(tick, slice):
            return [self[one] for one in range(self.length)[tick]]
        return self.of(self._packed[range(self.length)[tick]])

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
        self.ticks = Summaries(self._summarise_packed, recording.packed_events)
        self.eventful = array("I")
        """The ticks on which a transition or a hook begins."""
        self.moves: dict[str | Instance, array[int]] = defaultdict(partial(array, "I"))
        """The eventful ticks on which a state is left, by machine and also by instance."""
        self._awaited: list[tuple[int, tuple[Awaited, ...]]] = [(-1, ())]
        """The hooks that are suspended from the end of a tick, for each tick that alters them."""
        self._last: tuple[bytes, TickSummary] | None = None
        """The last tick's packed events, and their summary."""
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

    def awaited(self, tick: int) -> tuple[Awaited, ...]:
        """The hooks that are suspended at the end of `tick`."""
        return self._awaited[bisect_right(self._awaited, tick, key=itemgetter(0)) - 1][1]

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
        if self._last and self._last[0] != recorded[len(self.ticks) - 1]:
            self._drop_last(self._last[1])  # A game may report one tick in several parts.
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
        past.ticks = Summaries(past._summarise_packed, self._recording.packed_events)
        past.ticks.length, past._last = min(last + 1, len(self.ticks)), None
        past._awaited = [pair for pair in self._awaited if pair[0] <= last]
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
        summary = self.ticks.of(packed)
        if summary.phases:
            before = self._awaited[-1][1]
            if (awaited := summary.awaited(before, tick, END)) != before:
                self._awaited.append((tick, awaited))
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
        self.ticks.length, self._last = tick + 1, (packed, summary)

    def _drop_last(self, summary: TickSummary) -> None:
        tick = self.ticks.length = len(self.ticks) - 1
        for change in summary.changes:
            del self.tracks[change.instance].ticks[-1], self.tracks[change.instance].currents[-1]
        for ticks in (self.eventful, *(self.moves[mover] for mover in _movers(summary))):
            del ticks[bisect_left(ticks, tick) :]
        del self._awaited[bisect_left(self._awaited, tick, key=itemgetter(0)) :]


def _movers(summary: TickSummary) -> set[str | Instance]:
    """The instances that leave a state on a tick, and the names of their machines."""
    instances = {transition.instance for transition in summary.transitions if transition.source}
    return {*instances, *(instance.machine for instance in instances)}
