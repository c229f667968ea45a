"""Which of a running game's variables are machines, and what their states are called."""

from __future__ import annotations

from visualizer.hosts.game.messages import NewVariable
from visualizer.hosts.game.source import GameSource, variable_of
from visualizer.hosts.game.usage import sounds_like_state
from visualizer.model.events import Current, Value, stack_of, top_of
from visualizer.model.machine import Edge, Machine
from visualizer.model.names import MAX_STATES, words
from visualizer.model.naming import Naming
from visualizer.tracer.standalone.flags_and_screens import SCREEN
from visualizer.tracer.standalone.for_arcade import VIEW
from visualizer.tracer.standalone.labels import NAMED

MOST_VALUES, MOST_IF_NAMED = 20, 40
"""The most values that a variable found by the run may take, and still be a machine."""
MOST_FLAGS_NAMED = 4


class GameMachine:
    """A variable of a running game that may be a machine, and the evidence that it is one."""

    def __init__(
        self, read: Machine, variable: str, is_certain: bool, constants: dict[str, str]
    ) -> None:
        self.name, self.read, self.variable = read.name, read, variable
        self.is_certain = is_certain
        """Whether the source shows it as a machine, the user named it, or it is Arcade's view."""
        self.is_named = False
        self.moves = 0
        """The count of state changes, capped at 2, except any that mirror another machine's."""
        self.has_many = False
        """Whether the machine has had three instances at once, or two that both changed state."""
        self.present: dict[int, int] = {}
        """The number of states that each instance in the game has had, by serial number."""
        self.naming = Naming(read)
        self._source_naming = self.naming
        self._constants = constants
        self._raws: dict[str, str] = {}
        """The raw name of each state, by the tracer's label."""
        self._seen: dict[str, None] = {}

    @property
    def has_moved(self) -> bool:
        return self.moves > 0

    @property
    def is_shown(self) -> bool:
        is_worth_it = self.has_moved or (self.is_certain and self._is_as_read)
        return is_worth_it and not self.has_too_many_states

    @property
    def has_too_many_states(self) -> bool:
        most = MOST_IF_NAMED if sounds_like_state(self.variable) else MOST_VALUES
        return len(self._seen) > (MAX_STATES if self.is_certain else most)

    @property
    def _is_as_read(self) -> bool:
        """Whether the machine is worth showing before its first transition."""
        is_known = any(map(self._source_naming.name, self._seen))
        is_plain = sounds_like_state(self.variable) or any(s.has_enter for s in self.read.states)
        return self.is_named or not self.read.states or (is_known and is_plain)

    def count_change(self, serial: int) -> None:
        """Count a change of the instance `serial`, and note whether the machine now has many."""
        self.present[serial] = self.present.get(serial, 0) + 1
        if not self.has_many:
            self.has_many = len(self.present) > 2 or sum(n > 1 for n in self.present.values()) > 1

    def shown(self, current: Current) -> Current:
        return self.naming.shown(current)

    def is_same(self, before: Current, after: Current) -> bool:
        """Whether two raw names, or stacks of them, are spellings of the same state."""
        return self.shown(before) == self.shown(after)

    def knows(self, label: str | None) -> bool:
        """Whether the source shows the state that the tracer reports as `label`."""
        return any(map(self._source_naming.name, (label or "").split(NAMED)))

    def raw(self, label: str) -> str:
        """The raw name of the state that the tracer reports as `label`.

        A label may hold both the state's class name and its `name` attribute. A spelling that
        appears in the source is preferred.
        """
        if label not in self._raws:
            spellings = self._constants.get(label, label).split(NAMED)[::-1]
            known = filter(self._source_naming.name, [*spellings, label])
            self._raws[label] = next(known, spellings[0 if self.is_likely_a_state else -1])
        return self._raws[label]

    @property
    def is_likely_a_state(self) -> bool:
        """Whether the variable is a certain machine, or at least is named like a state."""
        return self.is_certain or sounds_like_state(self.variable)

    def see(self, labels: Current) -> Current:
        """Record the state or stack that the tracer calls `labels`, and return its raw names."""
        raws = tuple(map(self.raw, stack_of(labels)))
        for raw in raws:
            if raw not in self._seen and not self.has_too_many_states:
                self._seen[raw] = None
                self.naming = self.naming.including(raw)
        return raws if isinstance(labels, tuple) else top_of(raws)

    def possible_edges(self, before: Current, after: Current) -> list[Edge]:
        """The edges in the source that lead from `before` to `after`."""
        return self.read.edges_between(self.shown(before), self.shown(after))

    def state_named(self, label: str) -> str | None:
        """The raw name for the tracer's `label`, or None if the machine has no such state."""
        return self.raw(label) if self.naming.name(self.raw(label)) else None

    def raw_value(self, value: Value) -> Value:
        """Convert the tracer's labels, in a value that a guard read, to raw names."""
        if isinstance(value, tuple):
            return tuple(str(self.raw_value(item)) for item in value)
        if not isinstance(value, str):
            return value
        return self.state_named(value) or value.rpartition(NAMED)[2]


def read_as(source: GameSource, variable: NewVariable) -> list[Machine]:
    """The machines read from the source whose state may be stored in `variable`."""
    files = source.sources
    file = None if variable.file is None else files[variable.file].file
    owners: list[tuple[str | None, str | None]]
    owners = [(name, None if n is None else files[n].file) for name, n in variable.owners]

    def is_kept_there(machine: Machine) -> bool:
        if storage := machine.storage:
            return (storage.owner, storage.file) in (owners or [(None, file)])
        if '["' in machine.name:
            return ("dict", None) in owners
        if "." in machine.name:
            return machine.name.partition(".")[0] in dict(owners)
        sites = [machine.initial_site, *(edge.site for edge in machine.edges)]
        return variable.name == VIEW or any(site and site.file == file for site in sites)

    if owners == [("Model", None)]:  # Where python-statemachine keeps the state.
        return [machine for machine in source.machines if variable_of(machine) == "current_state"]
    named = (m for m in source.machines if variable_of(m) == variable.name and not m.is_derived)
    return list(filter(is_kept_there, named))


def name_of_variable(source: GameSource, variable: NewVariable) -> str:
    """The name to show for `variable`, such as `Enemy.state`.

    The class in the name is the furthest base that sets the variable, so subclasses share a graph.
    """
    name, owners = variable.name, [owner for owner, _ in variable.owners]
    if name in (VIEW, SCREEN):
        return "view" if name == VIEW else "screen"
    if owners == ["dict"]:
        return f'["{name}"]'
    name = next((name.removeprefix(f"_{o}") for o in owners if name.startswith(f"_{o}__")), name)
    usage = source.usage.names[name]
    if len(flags := name.split(",")) > MOST_FLAGS_NAMED:
        name = f"{flags[0]},{flags[1]},..."
    setters = [owner for owner in owners if owner in usage.writers | usage.defaults]
    return f"{(setters or owners[:1])[-1]}.{name}" if owners else name


def is_wanted(source: GameSource, variable: NewVariable, names: list[str]) -> str | None:
    """The name that the user gave with --machine for this variable, if any."""
    owners = [f"{owner}.{variable.name}" for owner, _ in variable.owners]
    spellings = {words(name) for name in (*names, *owners, variable.name)}
    is_item = ("dict", None) in variable.owners
    for wanted in source.wanted:
        if words(wanted.replace(", ", ",")) in spellings or (
            is_item and wanted.endswith(f'["{variable.name}"]')
        ):
            return wanted
    return None
