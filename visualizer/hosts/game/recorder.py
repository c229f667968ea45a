"""Turn a game's reports into the events of a recording, the same events that a lesson has."""

from collections import defaultdict
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from msgspec.structs import replace

from visualizer.hosts.game.causes import Causes
from visualizer.hosts.game.machines import GameMachine, is_wanted, name_of_variable, read_as
from visualizer.hosts.game.messages import ContextGone, FrameReport, HookCall, NewValue, NewVariable
from visualizer.hosts.game.source import GameSource
from visualizer.model.events import Call, Change, Current, Event, Gone, Line, Return, top_of
from visualizer.model.machine import Machine, hook_for
from visualizer.model.recording import Recording
from visualizer.tracer.standalone.for_arcade import VIEW

MAX_CHANGES = 1_500_000
MOST_LEFT = 8
"""The most earlier states of one tick whose code is looked for among the running calls."""


class _Move(NamedTuple):
    """A change from one state to another, which is evidence that a variable is a machine."""

    machine: GameMachine
    context: int
    after: Current


class GameRecorder:
    """The writer of a game's recording, which also has variables that are not yet shown."""

    def __init__(self, source: GameSource) -> None:
        self.source = source
        self.recording = Recording(is_detailed=False)
        self.recording.extend(0, ())
        self.changes = 0
        self.found: set[str] = set()
        """The names given with --machine that have matched a variable."""
        self._machines: dict[str, GameMachine] = {}
        self._variables: dict[int, NewVariable] = {}
        self._instances: dict[int, tuple[GameMachine, Current]] = {}
        """Each instance's machine and state, by serial number."""
        self._causes = Causes(source)
        self._moves: list[_Move] = []
        self._left: dict[int, list[Current]] = {}
        """The states that each instance has left on the tick `_left_on`."""
        self._left_on = -1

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

    def machine(self, name: str) -> GameMachine:
        return self._machines[name]

    def add(self, report: FrameReport) -> set[int]:
        """Record `report`, and return the ticks on which it changes a machine that is shown."""
        recording, messages = self.recording, report.events
        recording.files += [source.file for source in self.source.sources[len(recording.files) :]]
        self._moves = []
        made = [[] if isinstance(m, HookCall) else self._events_of(m) for m in messages]
        for move in self._moves:
            if move.machine.moves < 2:
                move.machine.moves += not _is_echo(move, self._moves)
        # Hooks come last, since one may run before its state has first been seen.
        timed = [
            (message.tick, event)
            for message, events in zip(messages, made, strict=True)
            if not isinstance(message, NewVariable)
            for event in (self._hook(message) if isinstance(message, HookCall) else events)
        ]
        for tick, pairs in groupby(timed, itemgetter(0)):
            recording.extend(tick, [event for _, event in pairs])
        recording.extend(report.tick, ())
        changes = ((tick, event) for tick, event in timed if isinstance(event, Change))
        return {
            tick
            for tick, change in changes
            if change.before != change.after and self._instances[change.instance][0].is_shown
        }

    def _events_of(self, message: NewVariable | NewValue | ContextGone) -> list[Event]:
        if isinstance(message, NewValue):
            return self._change(message)
        if isinstance(message, NewVariable):
            self._variables[message.number] = message
        elif message.serial in self._instances:
            self._instances[message.serial][0].present.pop(message.serial, None)
            return [Gone(0, 1, message.serial)]
        return []

    def _change(self, new: NewValue) -> list[Event]:
        machine, before = self._instances.get(new.serial) or (
            self._machine_of(self._variables[new.variable], top_of(new.after)),
            None,
        )
        after = machine.see(new.after)
        self._instances[new.serial] = machine, after
        if machine.has_too_many_states or (before != after and machine.is_same(before, after)):
            return []
        if self._left_on != new.tick:
            self._left_on, self._left = new.tick, defaultdict(list)
        left = self._left[new.serial] = [*self._left[new.serial][-MOST_LEFT:], before]
        cause, read = self._causes.of(machine, left, after, new), machine.read
        if before != after:
            self.changes += 1
            machine.count_change(new.serial)
            # A loader may give a new object its kind, as in `tile.type = "wall"`.
            is_given = left[:-1] == [None] and not machine.is_likely_a_state
            if before and not (new.is_setup or is_given):
                self._moves.append(_Move(machine, new.context, after))
        elif not cause.edge:
            return []
        place = cause.chosen_at
        change = Change(
            *(new.lines[0] if new.lines else (0, 1)),
            instance=new.serial,
            machine=list(self._machines).index(machine.name),
            key=None,
            before=before,
            after=after,
            gives_stack=isinstance(after, tuple),
            edge=read.edges.index(cause.edge) if cause.edge else None,
            chosen_at=(self.recording.files.index(place.file), place.line) if place else None,
            values=tuple((name, machine.raw_value(value)) for name, value in cause.values),
        )
        is_unexplained = before and not cause.edge and read.edges
        callers = (Line(file, line, line) for file, line in reversed(new.lines) if is_unexplained)
        return [*callers, change]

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
        if machine.name not in self._machines:
            self._machines[machine.name] = machine
            self.recording.machines.append(replace(machine.read, key=None))
        return self._machines[machine.name]

    def _hook(self, call: HookCall) -> list[Event]:
        """Convert `call` to events. There are none if its owner is no state of a likely machine."""
        function = self.source.hooks[call.number]
        hook = hook_for(call.name, self.source.machines)[0] or function.hook
        near = [(self._instances[n][0], n) for n in call.serials if n in self._instances]
        for machine, serial in (*near, *((machine, None) for machine in self._machines.values())):
            label = function.state or call.owner
            state = (
                label and (machine.is_shown or machine.is_certain) and machine.state_named(label)
            )
            if state:
                owner = None if function.state else state
                place = (function.file, function.line)
                event = Call(*place, call.name, owner, None, hook, state, serial, call.is_continued)
                return [event, Return(*place, call.is_suspended)]
        return []


def _is_echo(move: _Move, moves: list[_Move]) -> bool:
    """Whether `move` only mirrors another machine's, as `state_name` mirrors `state`."""
    machine = move.machine
    return not machine.is_certain and any(
        theirs is not machine
        and (theirs.is_certain or theirs.has_moved)
        and (context == move.context or theirs.shown(after) == machine.shown(move.after))
        for theirs, context, after in moves
    )
