"""Which calls are open at each event of a tick, and which line each of them has come to."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from visualizer.analysis.findings.statements import facts_of
from visualizer.analysis.side import Side
from visualizer.model.events import Call, Event, Line, Return
from visualizer.model.machine import Place
from visualizer.model.names import words


class OpenCall(NamedTuple):
    """A call that has begun, and not yet returned."""

    began: int
    """The index of the event that began the call."""
    call: Call
    at: Event
    """The call's statement that is running."""


CallStack = tuple[OpenCall, ...]


@lru_cache(maxsize=256)
def call_stacks(events: tuple[Event, ...]) -> list[CallStack]:
    """The calls that are open just after each event, the outermost first."""
    stacks: list[CallStack] = []
    stack: CallStack = ()
    for index, event in enumerate(events):
        if isinstance(event, Call):
            stack = (*stack, OpenCall(index, event, event))
        elif isinstance(event, Return):
            stack = stack[:-1]
        elif isinstance(event, Line) and stack:
            stack = (*stack[:-1], stack[-1]._replace(at=event))
        stacks.append(stack)
    return stacks


def stacks_of(side: Side, tick: int) -> list[CallStack]:
    return call_stacks(side.recording.events(tick))


def callers_of(side: Side, tick: int, index: int) -> list[Place]:
    """The line that each open call has come to at event `index`, innermost first.

    A game's recording has these only for a change by an unknown edge, as lines just before it.
    """
    if side.recording.is_detailed:
        return [side.history.place(opened.at) for opened in reversed(stacks_of(side, tick)[index])]
    before = reversed(side.recording.events(tick)[:index])
    return list(map(side.history.place, takewhile(lambda event: isinstance(event, Line), before)))


def lines_of(side: Side, tick: int) -> Iterator[tuple[int, Place]]:
    """Yield the event's index and the line of each statement that ran on `tick`."""
    for index, event in enumerate(side.recording.events(tick)):
        if isinstance(event, Line):
            yield index, side.history.place(event)


def is_code_of(side: Side, call: Call, state: str) -> bool:
    """Whether the function that `call` runs belongs to `state`.

    It does if it is a method of the state, is nested in such a method, or is named after the state,
    as `update_walk` is after Walk.
    """
    scopes = [name for name in call.function.split(".") if name != "<locals>"]
    if owner := side.history.name(call.owner) or side.history.name(scopes[0]):
        return owner == state
    return set(words(state)) <= set(words(scopes[-1]))


def deferred_depth(side: Side, stack: CallStack) -> int | None:
    """The depth in `stack` at which a timer's callback or a resumed coroutine begins, or None.

    A callback is recognised as a call whose function the calling line does not name.
    """
    facts = facts_of(side.program)
    for depth in range(1, len(stack)):
        call, caller = stack[depth].call, stack[depth - 1]
        if call.hook or side.history.name(caller.call.owner):
            return None
        name = call.function.rpartition(".")[2]
        if call.continued or name not in facts.at(side.history.place(caller.at)).reads:
            return depth
    return None
