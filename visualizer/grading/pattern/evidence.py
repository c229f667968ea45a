"""The different ticks that a controller was seen to run, and which calls in them are on a state."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct

from visualizer.analysis.findings.calls import CallStack, call_stacks
from visualizer.analysis.side import Side
from visualizer.analysis.transitions import Instance, Transition
from visualizer.model.events import Call, Event, Line, top_of
from visualizer.model.machine import Place

MachineState = tuple[Instance, str]
"""A state's name, paired with the instance in `Controller.state` that it belongs to."""


class Sample(Struct, frozen=True, eq=False):
    """One way in which a tick ran. Most ticks repeat an earlier one."""

    events: tuple[Event, ...]
    stacks: list[CallStack]
    before: dict[Instance, str]
    """The state that each part of `Controller.state` began the tick in."""
    changes: list[Transition]
    writes: dict[str, int]
    """The index of the last event that changed each field of the scene, by field."""

    def changes_of(self, instance: Instance) -> list[Transition]:
        return [change for change in self.changes if change.instance == instance]

    def target(self, instance: Instance) -> str | None:
        """The state that `instance` changed to on this tick, or None if it did not change."""
        return next((change.target for change in reversed(self.changes_of(instance))), None)

    def lines(self) -> Iterator[CallStack]:
        """Yield the call stack at each statement that ran."""
        pairs = zip(self.events, self.stacks, strict=True)
        return (stack for event, stack in pairs if isinstance(event, Line) and stack)


class Evidence:
    """The samples of one program. Add all of its runs before asking anything of it."""

    def __init__(self, side: Side) -> None:
        self.side = side
        self.samples: list[Sample] = []
        self._known: set[object] = set()

    def add_recording(self) -> None:
        """Add a sample for each tick that the side has recorded after tick 0, unless it repeats."""
        side = self.side
        history, recording, fields = side.history, side.recording, side.scene.fields
        parts = [instance for instance, track in history.tracks.items() if track.key is not None]
        before: dict[Instance, str] = {}
        for tick in range(1, len(history.ticks)):
            if history.ticks[tick - 1].transitions:
                tops = ((part, top_of(history.current(part, tick - 1))) for part in parts)
                before = {part: top for part, top in tops if top}
            writes = {fields[field]: at - 1 for at, field, _ in recording.values(tick).writes if at}
            key = (recording.packed_events[tick], *before.items(), *writes.items())
            if key not in self._known:
                self._known.add(key)
                events = recording.events(tick)
                writes = {field: at for field, at in writes.items() if at < len(events)}
                changes = [c for c in history.ticks[tick].changes if c.instance in parts]
                self.samples.append(Sample(events, call_stacks(events), before, changes, writes))

    def place(self, event: Event) -> Place:
        return self.side.history.place(event)

    def is_constructor(self, call: Call) -> bool:
        return call.function.endswith(("__init__", "__post_init__", "__new__"))

    @cached_property
    def states(self) -> list[MachineState]:
        """Every state that was current, in the order that they were seen."""
        found: list[MachineState] = []
        for sample in self.samples:
            found += sample.before.items()
            found += [(c.instance, c.target) for c in sample.changes if c.target]
        return list(dict.fromkeys(found))

    @cached_property
    def classes(self) -> dict[MachineState, set[str]]:
        """The classes whose methods run for each state.

        An object is a state's if it has that state's name. Where `Controller.state` gives only a
        name that no object has, it is the one that is called in that state alone.
        """
        name = self.side.history.name
        called: dict[MachineState, set[Call]] = defaultdict(set)
        stays_in: dict[tuple[Instance, str | None], set[str]] = defaultdict(set)
        for sample in self.samples:
            calls = {e for e in sample.events if isinstance(e, Call) and e.owner_class}
            calls = {call for call in calls if not self.is_constructor(call)}
            for instance, state in sample.before.items():
                called[instance, state] |= calls
                if target := sample.target(instance):
                    called[instance, target] |= calls
                else:
                    for call in calls:
                        stays_in[instance, call.owner_class].add(state)
        found = {}
        for instance, state in self.states:
            calls = called[instance, state]
            named = {c for c in calls if state in (name(c.owner), name(c.owner_class))}
            alone = {c for c in calls if stays_in[instance, c.owner_class] == {state}}
            has_others = sum(other == instance for other, _ in self.states) > 1
            found[instance, state] = {
                str(c.owner_class) for c in named or (alone if has_others else ())
            }
        return found

    @cached_property
    def _states_of_class(self) -> dict[str | None, list[MachineState]]:
        found: dict[str | None, list[MachineState]] = defaultdict(list)
        for state, classes in self.classes.items():
            for name in classes:
                found[name].append(state)
        return dict(found)

    def sharing_class(self, state: MachineState) -> list[str]:
        """The names of the states that share a class with `state`, including its own name."""
        others = (other for name in self.classes[state] for other in self._states_of_class[name])
        return list(dict.fromkeys(name for _, name in others))

    def state_called(self, call: Call, instance: Instance) -> str | None:
        """The name of the state or superstate of `instance` whose method `call` runs, or None."""
        history = self.side.history
        own = [name for i, name in self._states_of_class.get(call.owner_class, ()) if i == instance]
        named = history.name(call.owner)
        if named in own or named in history.machines[instance.machine].superstates:
            return named
        return next(iter(own), None)

    def is_on_state(self, call: Call) -> bool:
        """Whether `call` runs a method of a state or a superstate, in any machine."""
        if call.owner_class in self._states_of_class:
            return True
        history = self.side.history
        named = history.name(call.owner)
        return any(named in machine.superstates for machine in history.machines.values())

    def is_in_state(self, stack: CallStack) -> bool:
        return any(self.is_on_state(opened.call) for opened in stack)

    def own_calls(self, stack: CallStack, sample: Sample, instance: Instance) -> list[int]:
        """The indices in `stack` of the calls to methods of the current state of `instance`.

        That means the state in which `sample` began, any state left during it, and their
        superstates.
        """
        machine = self.side.history.machines[instance.machine]
        left = [sample.before.get(instance), *(c.source for c in sample.changes_of(instance))]
        states = {name for state in left if state for name in machine.lineage(state)}
        return [d for d, o in enumerate(stack) if self.state_called(o.call, instance) in states]
