"""One side's ticks, kept compactly."""

from array import array
from functools import lru_cache

from msgspec import msgpack

from visualizer.model.events import Event, Failure, PackedTick, Value, Values

END = 1 << 30
"""The event index that stands for the end of a tick, after all its events and the physics."""
KEPT_OF_A_FAILURE = 2000
"""The most events kept from a tick that fails. Nobody steps through all of an endless loop."""

_decode_events = lru_cache(maxsize=256)(msgpack.Decoder(tuple[Event, ...]).decode)
_decode_values = msgpack.Decoder(Values).decode


class Recording:
    """The events and values of each tick so far. It is only data, and runs nothing."""

    def __init__(self) -> None:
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
        return _decode_events(self.packed_events[tick])

    def values(self, tick: int) -> Values:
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

    def truncate(self, last: int) -> None:
        if last < self.last:
            self.failure = None
            del self.packed_events[last + 1 :], self._ends[last + 2 :]
            del self._values[self._ends[-1] :]
