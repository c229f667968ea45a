"""One side's ticks, kept compactly."""

from array import array
from collections.abc import Sequence
from functools import lru_cache

from msgspec import msgpack

from visualizer.model.events import Event, Failure, PackedTick, Value, Values
from visualizer.model.machine import Machine

END = 1 << 30
"""The event index that stands for the end of a tick, after all its events and the physics."""
KEPT_OF_A_FAILURE = 2000
"""The most events kept from a tick that fails. Nobody steps through all of an endless loop."""

decode_events = lru_cache(maxsize=256)(msgpack.Decoder(tuple[Event, ...]).decode)
_decode_values = msgpack.Decoder(Values).decode
_NO_EVENTS, _NO_VALUES = msgpack.encode(()), Values(())


class Recording:
    """The events and values of each tick so far. It is only data, and runs nothing."""

    def __init__(
        self, files: Sequence[str] = (), machines: Sequence[Machine] = (), is_detailed: bool = True
    ) -> None:
        self.files, self.machines = list(files), list(machines)
        """The files and machines that events refer to by number. A game adds more as it runs."""
        self.is_detailed = is_detailed
        """Whether every line, call, guard and value is recorded, not just changes and hooks."""
        self.failure: Failure | None = None
        """The failure that stopped the last tick."""
        self.packed_events: list[bytes] = []
        """The packed events of each tick. Most ticks run the same lines, and share one object."""
        self._distinct: dict[bytes, bytes] = {}
        self._values = bytearray()
        self._ends = array("Q", [0])

    @property
    def last(self) -> int:
        return len(self.packed_events) - 1

    def events(self, tick: int) -> tuple[Event, ...]:
        return decode_events(self.packed_events[tick])

    def values(self, tick: int) -> Values:
        if not self.is_detailed:
            return _NO_VALUES
        return _decode_values(self._values[self._ends[tick] : self._ends[tick + 1]])

    def values_at(self, tick: int, event: int) -> tuple[Value, ...]:
        """The scene's fields and the watched values just after event number `event` of `tick`.

        An index past the tick's events gives the values at the end of the tick.
        """
        values = self.values(tick)
        if event == END or event >= len(self.events(tick)):
            return values.end
        now = list(self.values(tick - 1).end if tick else [None] * len(values.end))
        for index, field, value in values.writes:
            if index <= event:
                now[field] = value
        return tuple(now)

    def append(self, tick: PackedTick) -> None:
        self.packed_events.append(self._distinct.setdefault(tick.events, tick.events))
        self._values += tick.values
        self._ends.append(len(self._values))
        self.failure = tick.failure

    def extend(self, tick: int, events: Sequence[Event]) -> None:
        """Add `events` to the last tick or a later `tick`, in a recording with no values."""
        self.packed_events += [_NO_EVENTS] * (tick - self.last)
        if events:
            packed = msgpack.encode((*self.events(self.last), *events))
            # Few of a game's ticks are alike, but for a self-loop that is taken on every one.
            before = self.packed_events[max(self.last - 1, 0)]
            self.packed_events[-1] = before if packed == before else packed

    def truncate(self, last: int) -> None:
        if last < self.last:
            self.failure = None
            del self.packed_events[last + 1 :], self._ends[last + 2 :]
            del self._values[self._ends[-1] :]
