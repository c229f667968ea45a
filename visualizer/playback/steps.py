"""Where a step stops, among the ticks that are recorded."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from visualizer.analysis.moment import is_on_a_line
from visualizer.analysis.side import Side
from visualizer.model.events import Call, Line
from visualizer.model.recording import END

Step = Literal["transition", "tick", "call", "line"]
STEPS: tuple[Step, ...] = ("transition", "tick", "call", "line")


class Cursor(Struct, frozen=True, order=True):
    """A point in a side's recording: a tick, and the index of an event in that tick or END."""

    tick: int
    index: int = END


def stops(side: Side, tick: int, step: Step) -> list[int]:
    """The event indices in `tick` at which a step of size `step` stops, in order."""
    if step == "tick":
        return [END]
    taken = side.history.ticks[tick].transitions
    if step == "transition":
        # Each is shown complete: just before the next one begins, or at the end of the tick.
        pairs = zip(taken, taken[1:], strict=False)
        return [max(later.begin - 1, one.swap.index) for one, later in pairs] + [END] * bool(taken)
    events = side.recording.events(tick)
    found = {END, *(t.swap.index for t in taken if t.swap.kind == "swap")}
    if step == "line":
        found |= {index for index, event in enumerate(events) if is_on_a_line(event)}
    else:
        found |= {transition.condition for transition in taken if transition.condition is not None}
        calls = (index for index, event in enumerate(events) if isinstance(event, Call))
        found |= {first_line(side, tick, index) for index in calls}
    return sorted(found)


def first_line(side: Side, tick: int, call: int) -> int:
    """The index of the event at which to show a call: the body's first line, not the `def`."""
    match side.recording.events(tick)[call : call + 2]:
        case (Call(continued=False), Line()):
            return call + 1
    return call


def next_stop(side: Side, cursor: Cursor, step: Step, last: int) -> Cursor | None:
    for tick in _ticks(side, step, cursor.tick, last):
        for index in stops(side, tick, step):
            if Cursor(tick, index) > cursor:
                return Cursor(tick, index)
    return None


def previous_stop(side: Side, cursor: Cursor, step: Step) -> Cursor | None:
    for tick in _ticks(side, step, cursor.tick, 0, backwards=True):
        for index in reversed(stops(side, tick, step)):
            if Cursor(tick, index) < cursor:
                return Cursor(tick, index)
    return None


def _ticks(side: Side, step: Step, start: int, stop: int, backwards: bool = False) -> Iterable[int]:
    """The ticks from `start` to `stop` inclusive in which a step of size `step` may stop."""
    low, high = (stop, start) if backwards else (start, stop)
    order = -1 if backwards else 1
    if step != "transition":
        return range(low, high + 1)[::order]
    eventful = side.history.eventful
    return (
        eventful[at]
        for at in range(bisect_left(eventful, low), bisect_right(eventful, high))[::order]
    )
