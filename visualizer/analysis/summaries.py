"""Gather one tick's events into phases and transitions, under the states' shown names."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from visualizer.analysis.transitions import (
    ARRIVING,
    Instance,
    Phase,
    TickSummary,
    Transition,
    reentries,
    with_hooks,
)
from visualizer.model.events import Call, Change, Current, Event, Gone, Return, Value, stack_of
from visualizer.model.machine import Edge, Machine, Place, State, learnt_edge
from visualizer.model.naming import Naming
from visualizer.model.recording import Recording


class Track(Struct):
    """The states of one instance over time: `currents[n]` holds from the end of `ticks[n]`."""

    key: str | None
    """The instance's key in `Controller.state`, or None if it is not part of `Controller.state`."""
    is_stack: bool = False
    gives_stack: bool = False
    """Whether `Controller.state` gives the whole stack, and not just its top."""
    ticks: list[int] = []
    currents: list[Current] = []
    gone: int | None = None
    """The first tick on which the instance is no longer in the game."""

    def at(self, tick: int) -> Current:
        known = bisect_right(self.ticks, tick)
        return self.currents[known - 1] if known else None

    def since(self, tick: int) -> int:
        """The tick of the instance's last change on or before `tick`."""
        return self.ticks[max(bisect_right(self.ticks, tick) - 1, 0)]

    def is_there(self, tick: int) -> bool:
        return self.ticks[0] <= tick and (self.gone is None or tick < self.gone)


class Summariser:
    """A reader of a recording's events, which learns its machines, states and instances."""

    def __init__(
        self,
        recording: Recording,
        renames: Mapping[str, str] | None = None,
        namings: Mapping[str, Naming] | None = None,
    ) -> None:
        self._recording, self._renames = recording, renames
        self._namings = dict(namings or {})
        self.machines: dict[str, Machine] = {}
        """The machines by name, including the states and edges that only the run has shown."""
        self.tracks: dict[Instance, Track] = {}
        self.counts: Counter[str] = Counter()
        """The number of instances that each machine has had."""
        self._instances: dict[int, Instance] = {}
        """The instances, by serial number."""
        self._unknown_states: set[str | None] = set()
        """The raw names of hooks' owners that were taken for no state."""
        self._use_namings(self._namings_for(()))

    def is_stack(self, instance: Instance) -> bool:
        track = self.tracks.get(instance)
        return self.machines[instance.machine].is_stack or bool(track and track.is_stack)

    def name(self, raw: str | None) -> str | None:
        """The shown name for the raw name `raw`, or None if no machine has such a state."""
        return next(filter(None, (naming.name(raw) for naming in self._namings.values())), None)

    def instance(self, serial: int | None) -> Instance | None:
        return None if serial is None else self._instances.get(serial)

    def serials(self) -> dict[Instance, int]:
        return {instance: serial for serial, instance in self._instances.items()}

    def machine(self, number: int) -> Machine:
        return self.machines[self._recording.machines[number].name]

    def place(self, event: Event) -> Place:
        return Place(self._recording.files[event.file], event.line)

    def shown(self, value: Value) -> Value:
        """Replace each state's raw name in `value` by the state's shown name."""
        if isinstance(value, tuple):
            return tuple(self.name(item) or item for item in value)
        return (self.name(value) or value) if isinstance(value, str) else value

    def _machine_name(self, change: Change) -> str:
        if change.machine is None:
            return change.key or "Controller.state"
        return self._recording.machines[change.machine].name

    def _namings_for(self, events: Sequence[Event]) -> dict[str, Naming]:
        """Each machine's naming, extended to name the states in `events`."""
        namings = dict(self._namings)
        for machine in self._recording.machines:
            if machine.name not in namings:
                namings[machine.name] = Naming(machine, self._renames)
        for change in (event for event in events if isinstance(event, Change)):
            name = self._machine_name(change)
            naming = namings.get(name) or Naming(Machine(name=name, key=change.key), self._renames)
            namings[name] = naming.including(change.after)
        return namings

    def _alters_past(self, namings: dict[str, Naming]) -> bool:
        """Whether the ticks read so far would have other names or hooks under `namings`."""
        return any(
            not new.keeps_names_of(self._namings.get(name, new))
            or any(map(new.name, self._unknown_states))
            for name, new in namings.items()
            if new is not self._namings.get(name)
        )

    def _use_namings(self, namings: dict[str, Naming]) -> None:
        self._namings = namings
        self.machines = {n: self.machines.get(n, naming.machine) for n, naming in namings.items()}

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
        moot = {
            t.swap.index
            for t in transitions
            if not (t.is_change or t.phases[1:] or _is_loop(t.edge))
        }
        transitions = [t for t in transitions if t.swap.index not in moot]
        transitions.sort(key=lambda transition: transition.swap.index)
        phases = [phase for phase in phases if phase.index not in moot]
        return TickSummary(tuple(phases), tuple(self._in_turn(transitions)), self._gone(events))

    def _gone(self, events: Sequence[Event]) -> tuple[Instance, ...]:
        last = {event.instance: event for event in events if isinstance(event, Change | Gone)}
        gone = (self.instance(serial) for serial, event in last.items() if isinstance(event, Gone))
        return tuple(filter(None, gone))

    def _transition(self, change: Change) -> Transition | None:
        """Convert the event `change` to a `Transition`, leaving its `phases` empty.

        Register its instance if that is new. Return None if only the state's spelling changes.
        """
        name = self._machine_name(change)
        naming = self._namings[name]
        before, after = naming.shown(change.before), naming.shown(change.after)
        if before == after and change.before != change.after:
            return None
        if change.instance not in self._instances:
            instance = Instance(name, self.counts[name])
            self.counts[name] += 1
            self._instances[change.instance] = instance
            self.tracks[instance] = Track(change.key, isinstance(after, tuple), change.gives_stack)
        chosen_at = change.chosen_at and Place(
            self._recording.files[change.chosen_at[0]], change.chosen_at[1]
        )
        edge = None if change.edge is None else naming.machine.edges[change.edge]
        values = tuple((name, self.shown(value)) for name, value in change.values)
        instance = self._instances[change.instance]
        return Transition(instance, before, after, (), edge, chosen_at, change.condition, values)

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
        if not call.hook:
            return None
        is_superstate = any(self.name(call.state) in m.superstates for m in self.machines.values())
        if call.state != call.owner and self.name(call.owner) and not is_superstate:
            return None
        names = {machine: naming.name(call.state) for machine, naming in self._namings.items()}
        owners = [machine for machine, name in names.items() if name and self.counts[machine]]
        instance = self.instance(call.instance)
        if not (instance and instance.machine in owners):
            # Those that enter or leave this state, nearest first on the hook's usual side.
            is_arriving = call.hook in ARRIVING
            order = sorted(swaps, key=lambda at: ((at < index) != is_arriving, abs(at - index)))
            near = (
                swap.instance
                for swap in map(swaps.__getitem__, order)
                if names[swap.instance.machine] == (swap.target if is_arriving else swap.source)
            )
            is_alone = sum(self.counts[machine] for machine in owners) == 1
            instance = Instance(owners[0]) if is_alone else next(near, None)
        state = names[instance.machine] if instance else self.name(call.state)
        if not state:
            self._unknown_states.add(call.state)
        is_for_stacks = call.hook in ("pause", "resume")
        if not state or (is_for_stacks and not (instance and self.is_stack(instance))):
            return None
        return Phase(index, call.hook, instance, state, continued=call.continued)

    def _in_turn(self, transitions: list[Transition]) -> Iterator[Transition]:
        """Yield `transitions` in order, adding any new states and edges to their machines.

        A transition loses its `condition` unless that event lies between the previous swap and its
        own first phase, so that no two transitions overlap.
        """
        ended, last = -1, {transition.instance: transition for transition in transitions}
        for transition in transitions:
            is_last = last[transition.instance] is transition
            if transition.condition is not None and not (
                ended < transition.condition < transition.phases[0].index
            ):
                transition = replace(transition, condition=None)
            # A pop with a push after it only makes room for the new top.
            if is_last or not transition.is_pop:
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
