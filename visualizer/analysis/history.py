"""A recording read together with its program's machines: who was in which state, and why."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from copy import copy

from msgspec import Struct
from msgspec.structs import replace

from visualizer.analysis.transitions import (
    ARRIVING,
    Awaited,
    Instance,
    Phase,
    TickSummary,
    Transition,
    reentries,
    with_hooks,
)
from visualizer.model.events import Call, Change, Current, Event, Return, Value, stack_of
from visualizer.model.machine import Edge, Machine, Place, State, learnt_edge
from visualizer.model.naming import Naming
from visualizer.model.recording import END, Recording


class Track(Struct):
    """The states of one instance over time: `currents[n]` holds from the end of `ticks[n]`."""

    key: str | None
    """The instance's key in `Controller.state`, or None if it is not part of `Controller.state`."""
    is_stack: bool = False
    gives_stack: bool = False
    """Whether `Controller.state` gives the whole stack, and not just its top."""
    ticks: list[int] = []
    currents: list[Current] = []

    def at(self, tick: int) -> Current:
        known = bisect_right(self.ticks, tick)
        return self.currents[known - 1] if known else None


class History:
    """The transitions and states of every instance in a recording, tick by tick.

    It only ever grows. Whatever would alter its past makes a new one.
    """

    def __init__(
        self,
        recording: Recording,
        files: Sequence[str],
        namings: Sequence[Naming],
        renames: Mapping[str, str] | None = None,
    ) -> None:
        self._recording, self._files, self._renames = recording, files, renames
        self._namings = {naming.machine.name: naming for naming in namings}
        self._read = list(self._namings)
        """The machines' names, indexed by the machine numbers that events use."""
        self.machines = {name: naming.machine for name, naming in self._namings.items()}
        """The machines by name, including the states and edges that only the run has shown."""
        self.tracks: dict[Instance, Track] = {}
        self.ticks: list[TickSummary] = []
        self.awaited: list[tuple[Awaited, ...]] = []
        """The hooks that are suspended at the end of each tick."""
        self.eventful: list[int] = []
        """The ticks on which a transition or a hook begins."""
        self._instances: dict[int, Instance] = {}
        """The instances, by serial number."""
        self._summaries: dict[bytes, TickSummary] = {}

    @property
    def main(self) -> Instance:
        """The instance in `Controller.state`, or the first one if that is a dict of several."""
        parts = (instance for instance, track in self.tracks.items() if track.key is not None)
        return next(parts, Instance(self._read[0]))

    def current(self, instance: Instance, tick: int) -> Current:
        """The state or stack that an instance is in at the end of a tick."""
        return self.tracks[instance].at(tick) if instance in self.tracks else None

    def is_stack(self, instance: Instance) -> bool:
        track = self.tracks.get(instance)
        return self.machines[instance.machine].is_stack or bool(track and track.is_stack)

    def is_eventful(self, tick: int) -> bool:
        at = bisect_right(self.eventful, tick)
        return self.eventful[at - 1 : at] == [tick]

    def name(self, raw: str | None) -> str | None:
        """The shown name for the raw name `raw`, or None if no machine has such a state."""
        return next(filter(None, (naming.name(raw) for naming in self._namings.values())), None)

    def instance(self, serial: int | None) -> Instance | None:
        return None if serial is None else self._instances.get(serial)

    def machine(self, number: int) -> Machine:
        return self.machines[self._read[number]]

    def place(self, event: Event) -> Place:
        return Place(self._files[event.file], event.line)

    def caught_up(self) -> History:
        """Add the newly recorded ticks to this history, and return it.

        If a new state may change the shown names, build and return a new history instead.
        """
        history, recording = self, self._recording
        while (tick := len(history.ticks)) <= recording.last:
            packed = recording.packed_events[tick]
            if packed not in history._summaries:
                events = recording.events(tick)
                if (namings := history._namings_for(events)) != history._namings:
                    history = History(recording, self._files, [*namings.values()], self._renames)
                    continue
                history._summaries[packed] = history._summarise(events)
            history._append(tick, history._summaries[packed])
        return history

    def until(self, last: int) -> History:
        """A copy of this history that ends at tick `last`.

        Its machines still include the states and edges that were first seen on later ticks.
        """
        past = copy(self)
        past.ticks, past.awaited = self.ticks[: last + 1], self.awaited[: last + 1]
        past.eventful = self.eventful[: bisect_right(self.eventful, last)]
        past.tracks = {
            instance: replace(track, ticks=track.ticks[:kept], currents=track.currents[:kept])
            for instance, track in self.tracks.items()
            if (kept := bisect_right(track.ticks, last))
        }
        past._instances = {n: i for n, i in self._instances.items() if i in past.tracks}
        past._summaries = {}
        return past

    def _machine_name(self, change: Change) -> str:
        if change.machine is None:
            return change.key or "Controller.state"
        return self._read[change.machine]

    def _namings_for(self, events: Sequence[Event]) -> dict[str, Naming]:
        namings = dict(self._namings)
        for change in (event for event in events if isinstance(event, Change)):
            name = self._machine_name(change)
            naming = namings.get(name) or Naming(Machine(name=name, key=change.key), self._renames)
            namings[name] = naming.including(change.after)
        return namings

    def _append(self, tick: int, summary: TickSummary) -> None:
        before = self.awaited[-1] if self.awaited else ()
        if summary.phases:
            before = summary.awaited(before, tick, END)
            for change in summary.changes:
                self.tracks[change.instance].ticks.append(tick)
                self.tracks[change.instance].currents.append(change.after)
            # A self-loop that is taken on every tick would leave nothing to step to.
            is_new = summary.changes or not self.ticks or summary.phases != self.ticks[-1].phases
            has_hook = any(phase.kind != "swap" for phase in summary.begun)
            if summary.begun and (is_new or has_hook):
                self.eventful.append(tick)
        self.ticks.append(summary)
        self.awaited.append(before)

    def _summarise(self, events: Sequence[Event]) -> TickSummary:
        swaps = {
            index: transition
            for index, event in enumerate(events)
            if isinstance(event, Change) and (transition := self._transition(event))
        }
        phases = list(self._phases(events, swaps))
        by_instance: dict[Instance, list[Phase]] = defaultdict(list)
        for phase in phases:
            if phase.instance and not phase.continued:
                by_instance[phase.instance].append(phase)
        transitions = []
        for instance, own in by_instance.items():
            for at, phase in enumerate(own):
                if phase.kind == "swap":
                    transitions.append(replace(swaps[phase.index], phases=with_hooks(own, at)))
            for hooks in reentries(own):
                transitions.append(Transition(instance, hooks[0].state, hooks[0].state, hooks))
        # Setting the state that it is in, from any state and with no hook, is no transition.
        moot = [t for t in transitions if not (t.is_change or t.phases[1:] or _is_loop(t.edge))]
        transitions = sorted((t for t in transitions if t not in moot), key=lambda t: t.swap.index)
        phases = [phase for phase in phases if all(phase is not t.swap for t in moot)]
        return TickSummary(tuple(phases), tuple(self._in_turn(transitions)))

    def _transition(self, change: Change) -> Transition | None:
        """Convert the probe's event `change` to a `Transition`, leaving its `phases` empty.

        Register its instance if that is new. Return None if only the state's spelling changes.
        """
        name = self._machine_name(change)
        naming = self._namings[name]
        before, after = naming.shown(change.before), naming.shown(change.after)
        if before == after and change.before != change.after:
            return None
        if change.instance not in self._instances:
            instance = Instance(name, sum(other.machine == name for other in self.tracks))
            self._instances[change.instance] = instance
            self.tracks[instance] = Track(change.key, isinstance(after, tuple), change.gives_stack)
        chosen_at = change.chosen_at and Place(
            self._files[change.chosen_at[0]], change.chosen_at[1]
        )
        edge = None if change.edge is None else naming.machine.edges[change.edge]
        values = tuple((name, self.shown(value)) for name, value in change.values)
        instance = self._instances[change.instance]
        return Transition(instance, before, after, (), edge, chosen_at, change.condition, values)

    def shown(self, value: Value) -> Value:
        """Replace each state's raw name in `value` by the state's shown name."""
        if isinstance(value, tuple):
            return tuple(self.name(item) or item for item in value)
        return (self.name(value) or value) if isinstance(value, str) else value

    def _phases(self, events: Sequence[Event], swaps: dict[int, Transition]) -> Iterator[Phase]:
        suspended = _suspended_calls(events)
        stack: list[Phase | None] = []
        update = 0
        for index, event in enumerate(events):
            if isinstance(event, Return):
                del stack[-1:]
            elif isinstance(event, Call) or index in swaps:
                inside = next(filter(None, reversed(stack)), None)
                update += not stack
                if isinstance(event, Call):
                    phase = self._hook(event, index, swaps)
                    phase = phase and replace(
                        phase, inside=inside, update=update, suspended=index in suspended
                    )
                    stack.append(phase)
                else:
                    swap = swaps[index]
                    phase = Phase(index, "swap", swap.instance, swap.target, inside, update)
                yield from filter(None, [phase])

    def _hook(self, call: Call, index: int, swaps: dict[int, Transition]) -> Phase | None:
        """Convert a hook's `call` to a `Phase`. Return None if it is only named like a hook."""
        if not call.hook or (call.state != call.owner and self.name(call.owner)):
            return None
        names = {machine: naming.name(call.state) for machine, naming in self._namings.items()}
        owners = [instance for instance in self.tracks if names[instance.machine]]
        instance = self.instance(call.instance)
        if instance not in owners:
            # Those that enter or leave this state, nearest in time first.
            near = (
                swap.instance
                for at, swap in sorted(swaps.items(), key=lambda item: abs(item[0] - index))
                if names[swap.instance.machine]
                == (swap.target if call.hook in ARRIVING else swap.source)
            )
            instance = owners[0] if len(owners) == 1 else next(near, None)
        state = names[instance.machine] if instance else self.name(call.state)
        is_for_stacks = call.hook in ("pause", "resume")
        if not state or (is_for_stacks and not (instance and self.is_stack(instance))):
            return None
        return Phase(index, call.hook, instance, state, continued=call.continued)

    def _in_turn(self, transitions: list[Transition]) -> Iterator[Transition]:
        """Yield `transitions` in order, adding any new states and edges to their machines.

        A transition loses its `condition` unless that event lies between the previous swap and its
        own first phase, so that no two transitions overlap.
        """
        ended = -1
        for at, transition in enumerate(transitions):
            if transition.condition is not None and not (
                ended < transition.condition < transition.phases[0].index
            ):
                transition = replace(transition, condition=None)
            # A pop with a push after it only makes room for the new top.
            later = (other.instance for other in transitions[at + 1 :])
            if not (transition.is_pop and transition.instance in later):
                transition = self._learn(transition)
            ended = max(ended, transition.swap.index)
            yield transition

    def _learn(self, transition: Transition) -> Transition:
        """Add to the machine any state or edge of `transition` that the source did not show.

        Return the transition, whose `edge` is filled in if it is a learnt edge.
        """
        before, after = transition.before, transition.after
        machine = self.machines[transition.instance.machine]
        known = {state.name for state in machine.states}
        if new := [State(name) for name in stack_of(after) if name not in known]:
            machine = replace(machine, states=(*machine.states, *dict.fromkeys(new)))
        if transition.target and not machine.initial:
            machine = replace(machine, initial=transition.target)
        if not transition.edge and (edge := learnt_edge(before, after)):
            if edge not in machine.edges and not machine.edges_between(before, after):
                machine = replace(machine, edges=(*machine.edges, edge))
            transition = replace(transition, edge=edge if edge in machine.edges else None)
        if machine is not self.machines[machine.name]:
            self.machines = self.machines | {machine.name: machine}
        return transition


def _is_loop(edge: Edge | None) -> bool:
    return edge is not None and edge.source == edge.target


def _suspended_calls(events: Sequence[Event]) -> set[int]:
    calls, suspended = [], set()
    for index, event in enumerate(events):
        if isinstance(event, Call):
            calls.append(index)
        elif isinstance(event, Return) and calls:
            call = calls.pop()
            suspended |= {call} if event.suspended else set()
    return suspended
