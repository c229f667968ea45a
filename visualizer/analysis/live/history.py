"""Every change in a running game so far, packed so that an hour of them fits in memory."""

from array import array
from bisect import bisect_right
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from msgspec import Struct, msgpack

from visualizer.analysis.live.causes import Causes, SeenCause
from visualizer.analysis.live.machines import (
    GameInstance,
    GameMachine,
    is_wanted,
    name_of_variable,
    read_as,
)
from visualizer.analysis.transitions import ARRIVING, Phase, Transition
from visualizer.hosts.game.messages import (
    ContextGone,
    FrameReport,
    HookCall,
    NewValue,
    NewVariable,
)
from visualizer.hosts.game.source import GameSource
from visualizer.model.events import Current, Value, stack_of, top_of
from visualizer.model.machine import Edge, Machine, Place
from visualizer.model.names import Hook
from visualizer.tracer.probe.for_arcade import VIEW
from visualizer.tracer.probe.labels import NAMED

MAX_CHANGES = 1_500_000
_decode_values = msgpack.Decoder(tuple[tuple[str, Value], ...]).decode


class _Kind(NamedTuple):
    """The details that many changes have in common, stored once.

    States go by their raw names. In `phases`, the swap is the entry whose hook is None.
    """

    before: Current
    after: Current
    edge: Edge | None
    chosen_at: Place | None
    phases: tuple[tuple[Hook | None, str | None], ...]


class _Change(Struct):
    """A change from the latest report, held while its hook calls are gathered."""

    position: int
    tick: int
    instance: GameInstance
    before: Current
    after: Current
    context: int = 0
    cause: SeenCause = SeenCause()
    hooks: list[tuple[int, Hook | None, str | None]] = []
    is_move: bool = False


class GameHistory:
    """Every change in a running game, including changes of variables that are not shown.

    A change is identified by its position in the history.
    """

    def __init__(self, source: GameSource) -> None:
        self.source = source
        self.last = 0
        """The tick of the latest report."""
        self.ticks = array("I")
        self.instances: list[GameInstance] = []
        """The instance of each change."""
        self.found: set[str] = set()
        """The names given with --machine that have matched a variable."""
        self._machines: dict[str, GameMachine] = {}
        self._variables: dict[int, NewVariable] = {}
        self._by_serial: dict[int, GameInstance] = {}
        self._causes = Causes(source)
        self._numbers: dict[_Kind, int] = {}
        self._kinds: list[_Kind] = []
        self._kind_of = array("I")
        self._values, self._ends = bytearray(), array("I", [0])

    @property
    def machines(self) -> list[GameMachine]:
        """The machines to show, most important first.

        Machines named with --machine come first, then those read from the source (likeliest first),
        then those that only the run found.
        """
        read = {machine.name: rank for rank, machine in enumerate(self.source.machines)}

        def rank(machine: GameMachine) -> int:
            return -1 if machine.is_named else read.get(machine.name, len(read))

        return sorted((m for m in self._machines.values() if m.is_shown), key=rank)

    @property
    def is_full(self) -> bool:
        return len(self.ticks) >= MAX_CHANGES

    def add(self, report: FrameReport) -> range:
        """Add the events in `report` to this history, and return the indices of the new changes."""
        self.last, first = max(report.tick, self.last), len(self.ticks)
        changes: list[_Change] = []
        hooks = []
        for position, event in enumerate(report.events):
            if isinstance(event, NewVariable):
                self._variables[event.number] = event
            elif isinstance(event, HookCall):
                hooks.append((position, event))
            elif isinstance(event, ContextGone):
                if (instance := self._by_serial.get(event.serial)) and instance.gone is None:
                    instance.gone = event.tick + 1
                    del instance.machine.present[instance]
            elif change := self._change(position, event):
                changes.append(change)
        for change in changes:
            if change.is_move and change.instance.machine.moves < 2:
                change.instance.machine.moves += not _is_echo(change, changes)
        for position, hook in hooks:
            self._place_hook(position, hook, changes)
        last = {change.instance: change for change in changes}
        for change in changes:
            self._append(change, is_last=last[change.instance] is change)
        return range(first, len(self.ticks))

    def transition(self, at: int) -> Transition:
        kind, instance = self._kinds[self._kind_of[at]], self.instances[at]
        machine, name = instance.machine, instance.name
        before, after = machine.shown(kind.before), machine.shown(kind.after)
        phases = tuple(
            Phase(index, hook or "swap", name, top_of(machine.shown(state)))
            for index, (hook, state) in enumerate(kind.phases)
        )
        packed = self._values[self._ends[at] : self._ends[at + 1]]
        values = tuple((k, _shown(machine, value)) for k, value in _decode_values(packed))
        edge = kind.edge or machine.learnt(kind.before, kind.after)
        return Transition(name, before, after, phases, edge, kind.chosen_at, None, values)

    def is_transition(self, at: int) -> bool:
        """Whether the change at index `at` is a transition.

        It is not if it sets an instance's first state, or is a hook call with no change of state.
        """
        kind = self._kinds[self._kind_of[at]]
        return kind.before != kind.after and self.instances[at].changes[0] != at

    def upto(self, tick: int) -> int:
        """The index of the last change on or before `tick`, or -1 if there is none."""
        return bisect_right(self.ticks, tick) - 1

    def after(self, at: int | None) -> Current:
        if at is None:
            return None
        return self.instances[at].machine.shown(self._kinds[self._kind_of[at]].after)

    def present(self, machine: GameMachine, tick: int, upto: int) -> list[GameInstance]:
        """The instances of `machine` that are in the game on `tick`, just after change `upto`."""
        if tick >= self.last and upto == len(self.ticks) - 1:
            return list(machine.present)
        made = (instance for instance in machine.instances if instance.changes[0] <= upto)
        return [instance for instance in made if instance.gone is None or tick < instance.gone]

    def parting(self, other: "GameHistory", end: int) -> int | None:
        """The first tick before `end` on which `self` and `other` differ in a state change."""
        for mine, theirs in zip_longest(self._changes(end), other._changes(end)):
            if mine != theirs:
                return min(change[0] for change in (mine, theirs) if change)
        return None

    def _changes(self, end: int) -> Iterator[tuple[int, str, Current]]:
        for at in range(self.upto(end - 1) + 1):
            kind = self._kinds[self._kind_of[at]]
            if kind.before != kind.after:
                yield self.ticks[at], self.instances[at].machine.name, kind.after

    def _change(self, position: int, new: NewValue) -> _Change | None:
        if new.serial not in self._by_serial:
            machine = self._machine_of(self._variables[new.variable], top_of(new.after))
            self._by_serial[new.serial] = GameInstance(machine, len(machine.instances))
            machine.instances.append(self._by_serial[new.serial])
        instance = self._by_serial[new.serial]
        machine, before = instance.machine, instance.current
        after = instance.current = machine.see(new.after)
        if before is not None and machine.shown(before) == machine.shown(after):
            return None
        instance.gone, machine.present[instance] = None, None
        machine.has_many = machine.has_many or _is_one_of_many(instance, has_moved=bool(before))
        cause = self._causes.of(machine, before, after, new)
        swap = (position, None, top_of(after))
        is_move = before is not None and not new.is_setup
        return _Change(
            position, new.tick, instance, before, after, new.context, cause, [swap], is_move
        )

    def _machine_of(self, variable: NewVariable, first: str | None) -> GameMachine:
        source = self.source
        name, choices = name_of_variable(source, variable), read_as(source, variable)
        constants = source.usage.constants(variable.name)
        wanted = is_wanted(source, variable, [name, *(machine.name for machine in choices)])
        self.found.update(filter(None, [wanted]))
        candidates = [
            self._machines.get(read.name) or GameMachine(read, variable.name, True, constants)
            for read in choices
        ]
        knowing = [machine for machine in candidates if machine.knows(first)]
        knowing.sort(key=lambda m: m.shown(m.raw(first or "")) != m.read.initial)
        if knowing or len(candidates) == 1:
            machine = (knowing or candidates)[0]
        else:
            is_taken = any(read.name == name for read in source.machines) and not choices
            name += " (another)" * is_taken
            is_certain = bool(wanted) or variable.name == VIEW
            machine = GameMachine(
                Machine(name=name, key=None), variable.name, is_certain, constants
            )
        machine.is_named |= bool(wanted)
        return self._machines.setdefault(machine.name, machine)

    def _place_hook(self, position: int, call: HookCall, changes: list[_Change]) -> None:
        """Attach a hook call to the nearest of `changes` that enters or leaves the hook's state.

        If no change fits and one instance is in that state, add the call to `changes` on its own.
        """
        hook, named = self.source.hooks[call.number]
        if not (label := named or call.owner):
            return

        def state_in(machine: GameMachine, current: Current) -> str | None:
            is_for_stacks = hook in ("pause", "resume")
            if is_for_stacks and not isinstance(current, tuple):
                return None
            name = machine.naming.name(machine.raw(label))
            return next((s for s in stack_of(current) if name and machine.shown(s) == name), None)

        fitting = []
        for change in changes:
            machine = change.instance.machine
            own, other = change.after, change.before
            own, other = (own, other) if hook in ARRIVING else (other, own)
            state = state_in(machine, own)
            is_moved = state == top_of(own) or state not in stack_of(other)
            if (machine.is_shown or machine.is_certain) and state and is_moved:
                if all(done[1:] != (hook, state) for done in change.hooks):
                    fitting.append((change, state))
        earlier = [pair for pair in fitting if pair[0].position < position]
        for change, state in earlier[-1:] or fitting[:1]:
            change.hooks.append((position, hook, state))
            return
        for machine in self.machines:
            there = [i for i in machine.present if state_in(machine, i.current)]
            if len(there) == 1 and there[0].changes:
                now = there[0].current
                hooks: list[tuple[int, Hook | None, str | None]]
                hooks = [(position, hook, state_in(machine, now))]
                changes.append(_Change(position, call.tick, there[0], now, now, hooks=hooks))
                changes.sort(key=lambda change: change.position)
                return

    def _append(self, change: _Change, is_last: bool) -> None:
        instance, before, after, cause = change.instance, change.before, change.after, change.cause
        # A pop with a push after it only makes room for the new top.
        makes_room = len(stack_of(after)) < len(stack_of(before)) and not is_last
        if not (cause.edge or makes_room or instance.machine.possible_edges(before, after)):
            instance.machine.learn(before, after)
        phases = tuple((hook, state) for _, hook, state in sorted(change.hooks))
        kind = _Kind(before, after, cause.edge, cause.chosen_at, phases)
        if (number := self._numbers.setdefault(kind, len(self._kinds))) == len(self._kinds):
            self._kinds.append(kind)
        tick = max(change.tick, self.ticks[-1] if self.ticks else 0)
        instance.changes.append(len(self.ticks))
        instance.ticks.append(tick)
        self.ticks.append(tick)
        self.instances.append(instance)
        self._kind_of.append(number)
        self._values += msgpack.encode(cause.values)
        self._ends.append(len(self._values))


def _is_one_of_many(instance: GameInstance, has_moved: bool) -> bool:
    """Whether `instance` is one of several instances of its machine in the game at once.

    Two instances count as several only if both have changed state.
    """
    others = [other for other in instance.machine.present if other is not instance]
    return len(others) > 1 or (has_moved and any(len(other.changes) > 1 for other in others))


def _is_echo(change: _Change, changes: list[_Change]) -> bool:
    """Whether `change` only mirrors another machine's change, as `state_name` mirrors `state`."""
    machine = change.instance.machine
    return not machine.is_certain and any(
        theirs is not machine
        and (theirs.is_certain or theirs.has_moved)
        and (
            other.context == change.context
            or theirs.shown(other.after) == machine.shown(change.after)
        )
        for other in changes
        for theirs in [other.instance.machine]
    )


def _shown(machine: GameMachine, value: Value) -> Value:
    """Convert `value` to a state's shown name, if it is a string that names one of the states.

    Any other string is cut down to what follows its last `NAMED` separator.
    """
    if not isinstance(value, str):
        return value
    return machine.naming.name(machine.raw(value)) or value.rpartition(NAMED)[2]
