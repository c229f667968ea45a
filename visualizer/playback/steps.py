"""Where a step stops, among the ticks that are recorded."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from heapq import merge
from typing import Literal, NamedTuple

from msgspec import Struct

from visualizer.analysis.moment import is_on_a_line
from visualizer.analysis.side import Side
from visualizer.analysis.transitions import Transition
from visualizer.model.events import Call, Line
from visualizer.model.recording import END

Step = Literal["transition", "tick", "call", "line"]
STEPS: tuple[Step, ...] = ("transition", "tick", "call", "line")


class Cursor(Struct, frozen=True, order=True):
    """A point in a side's recording: a tick, and the index of an event in that tick or END."""

    tick: int
    index: int = END


class Stepping(NamedTuple):
    """A size of step on one side, with the ticks and the transitions at which it may stop."""

    side: Side
    step: Step
    ticks: Sequence[Sequence[int]]
    """Sorted lists of ticks. A step may stop on a tick that is in any of them."""
    is_wanted: Callable[[Transition], bool] = bool

    def after(self, cursor: Cursor) -> Cursor | None:
        later = (self._stops(tick) for tick in self.ticks_from(cursor.tick))
        return next((stop for found in later for stop in found if stop > cursor), None)

    def before(self, cursor: Cursor) -> Cursor | None:
        earlier = (self._stops(tick) for tick in self.ticks_from(cursor.tick, backwards=True))
        return next((stop for found in earlier for stop in found[::-1] if stop < cursor), None)

    def ticks_from(self, start: int, backwards: bool = False) -> Iterable[int]:
        """The ticks at which the step may stop, from `start` onwards or else `backwards`."""

        def part(ticks: Sequence[int]) -> Iterable[int]:
            onwards = range(bisect_left(ticks, start), len(ticks))
            back = reversed(range(bisect_right(ticks, start)))
            return (ticks[at] for at in (back if backwards else onwards))

        return merge(*map(part, self.ticks), reverse=backwards)

    def _stops(self, tick: int) -> list[Cursor]:
        return [Cursor(tick, index) for index in stops(self.side, tick, self.step, self.is_wanted)]


def stops(
    side: Side, tick: int, step: Step, is_wanted: Callable[[Transition], bool] = bool
) -> list[int]:
    """The event indices in `tick` at which a step of size `step` stops, in order."""
    if step == "tick":
        return [END]
    taken = side.history.ticks[tick].transitions
    if step == "transition":
        # Each is shown complete: just before the next one begins, or at the end of the tick.
        pairs = zip(taken, taken[1:], strict=False)
        ends = [*(max(later.begin - 1, one.swap.index) for one, later in pairs), END]
        return [end for one, end in zip(taken, ends, strict=False) if is_wanted(one)]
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
