"""Everything that there is to show of one side at one point of a tick."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

from visualizer.analysis.history import History
from visualizer.analysis.side import Side
from visualizer.analysis.transitions import Awaited, Instance, Phase, Transition
from visualizer.model.events import (
    Call,
    Current,
    Evaluation,
    Event,
    Failure,
    Line,
    Return,
    Value,
    top_of,
)
from visualizer.model.machine import Edge, Machine, Place
from visualizer.model.recording import END


class OperandValue(NamedTuple):
    """A value that a guard read."""

    name: str
    value: Value
    field: str | None
    """The name of the scene field that the value came from, if any."""


class GuardResult(NamedTuple):
    """The result of evaluating a guard once: the edges that it met or refuted, and its operands."""

    machine: str
    instance: Instance | None
    met: tuple[Edge, ...]
    refuted: tuple[Edge, ...]
    operands: tuple[OperandValue, ...]


@dataclass(frozen=True)
class Moment:
    """All that there is to show of one side at one cursor.

    A moment stays the same when later ticks are recorded or replaced.
    """

    side: str
    tick: int
    index: int
    machines: dict[str, Machine]
    configuration: dict[Instance, Current]
    """The state or stack of each instance that is in the game."""
    parts: tuple[Instance, ...]
    """The instances that make up `Controller.state`."""
    values: dict[str, Value]
    watched: dict[str, Value]
    line: Place | None
    """The line about to run, or the test or swap that has just run. None at the end of a tick."""
    ran: frozenset[Place]
    """The lines reached on this tick so far."""
    path: tuple[str, ...]
    deepest: Place | None
    """The last line of the most deeply nested call so far."""
    transitions: tuple[Transition, ...]
    """The transitions of this tick that have begun."""
    phases: tuple[Phase, ...]
    """The phases that begin on this tick, including those still to come."""
    under_way: Phase | None
    awaited: tuple[Awaited, ...]
    failure: Failure | None
    _find_results: Callable[[], Iterable[GuardResult]] = field(compare=False, repr=False)

    @cached_property
    def results(self) -> tuple[GuardResult, ...]:
        """The results of the guards evaluated so far on this tick.

        They are found on demand, because most frames never ask for them.
        """
        return tuple(self._find_results())

    def with_results(self, find: Callable[[], Iterable[GuardResult]]) -> "Moment":
        """A copy whose guards' results come from `find`, and not from the recording."""
        return replace(self, _find_results=find)

    @property
    def state(self) -> str | None:
        """The state of the first part of `Controller.state`."""
        return self.state_of(self.parts[0]) if self.parts else None

    def state_of(self, instance: Instance) -> str | None:
        return top_of(self.configuration.get(instance))

    def ways_out(self, instance: Instance) -> list[Edge]:
        """The edges that leave any state which `instance` has been in on this tick so far."""
        machine = self.machines[instance.machine]
        left = (t.source for t in self.transitions if t.instance == instance)
        states = {self.state_of(instance), *left}
        return [e for e in machine.edges if any(machine.may_take(e, state) for state in states)]

    @property
    def phase(self) -> str | None:
        """The name of the phase under way: condition, swap, or the kind of a hook."""
        if self.under_way:
            return self.under_way.kind
        latest = self.transitions[-1] if self.transitions else None
        return "condition" if latest and self.index < latest.phases[0].index else None


def moment_at(side: Side, tick: int, index: int = END) -> Moment:
    history, events = side.history, side.recording.events(tick)[: index + 1]
    summary = history.ticks[tick]
    configuration = {i: track.at(tick - 1) for i, track in history.present(tick).items()}
    configuration |= {c.instance: c.after for c in summary.changes if c.swap.index <= index}
    calls, ran, deepest = _walk(history, events)
    is_inside = index != END and bool(events)
    phases = {phase.index: phase for phase in summary.phases}
    under_way = next((phases[at] for at in (index, *reversed(calls)) if at in phases), None)
    failure = side.recording.failure if tick == side.recording.last and not is_inside else None
    line = Place(failure.file, failure.line) if failure else None
    return Moment(
        side=side.name,
        tick=tick,
        index=index,
        machines=history.machines,
        configuration=configuration,
        parts=tuple(i for i in configuration if history.tracks[i].key is not None),
        values=side.values(tick, index),
        watched=side.watched(tick, index),
        line=history.place(events[-1]) if is_inside else line,
        ran=ran,
        path=_path(history, list(calls.values())) if is_inside else (),
        deepest=deepest,
        transitions=tuple(t for t in summary.transitions if t.begin <= index),
        phases=tuple(summary.begun),
        under_way=under_way if is_inside else None,
        awaited=summary.awaited(history.awaited(tick - 1), tick, index),
        failure=failure,
        _find_results=partial(_results, history, events, side.recording.values(tick).operands),
    )


def alongside(side: Side, leader: Side, followed: Moment) -> Moment:
    """The moment of `side` that corresponds to the moment `followed` of the other side, `leader`.

    It lies just before the first change that `leader` has not yet matched with a change of its own,
    or else on the tick's last event. If `followed` is at the end of the tick, so is the result.
    """
    tick = followed.tick
    if followed.index == END:
        return moment_at(side, tick)
    made = sum(change.swap.index <= followed.index for change in _compared(leader, tick))
    own = _compared(side, tick)
    if made < len(own):
        return moment_at(side, tick, max(0, min(own[made].begin, own[made].swap.index - 1)))
    return moment_at(side, tick, max(0, len(side.recording.events(tick)) - 1))


def _compared(side: Side, tick: int) -> list[Transition]:
    history = side.history
    return [c for c in history.ticks[tick].changes if history.tracks[c.instance].key is not None]


@lru_cache(maxsize=16)  # Most ticks run the same lines as the one before.
def _walk(
    history: History, events: tuple[Event, ...]
) -> tuple[dict[int, Call], frozenset[Place], Place | None]:
    """Return the unfinished calls in `events`, the lines run, and the line in the deepest call.

    The calls are keyed by their event's index.
    """
    calls: dict[int, Call] = {}
    ran: set[Place] = set()
    deepest, depth = None, 0
    for at, event in enumerate(events):
        if isinstance(event, Call):
            calls[at] = event
        elif isinstance(event, Return) and calls:
            calls.popitem()
        if is_on_a_line(event):
            place = history.place(event)
            last_line = event.last_line if isinstance(event, Line) else event.line
            ran.update(Place(place.file, line) for line in range(place.line, last_line + 1))
            if len(calls) >= depth:
                deepest, depth = place, len(calls)
    return calls, frozenset(ran), deepest


def is_on_a_line(event: Event) -> bool:
    """Whether `event` runs a line: a statement begins, or a coroutine resumes from an await."""
    return isinstance(event, Line) or (isinstance(event, Call) and event.continued)


def _results(
    history: History, events: Sequence[Event], values: Sequence[Value]
) -> Iterator[GuardResult]:
    read = iter(values)
    for event in events:
        if isinstance(event, Evaluation):
            machine, instance = history.machine(event.machine), history.instance(event.instance)
            operands = tuple(
                OperandValue(name, history.shown(next(read)), scene_field)
                for name, scene_field in event.operands
            )
            if instance or event.instance is None:
                met, refuted = (
                    tuple(machine.edges[number] for number in numbers)
                    for numbers in (event.met, event.refuted)
                )
                yield GuardResult(machine.name, instance, met, refuted, operands)


def _path(history: History, calls: list[Call]) -> tuple[str, ...]:
    """Name the functions in the call stack `calls`, from the first method of a state onwards.

    For example: Walk.update, transition_to, Walk.exit.
    """
    owners = [history.name(call.owner) for call in calls]
    first = next((at for at, owner in enumerate(owners) if owner), 0)
    path: list[str] = []
    for owner, call in zip(owners[first:], calls[first:], strict=True):
        scope, _, function = call.function.rpartition(".")
        if owner is None:
            path.append(function if any(owners) else call.function)
        elif history.name(scope) == owner:
            path.append(f"{owner}.{function}")
        else:
            path.append(f"{owner}.{function} (from {scope})")
    return tuple(path)
