"""A variable of a running game as a machine: what the reader saw of it, and what the run adds."""

from __future__ import annotations

from array import array
from bisect import bisect_right
from collections import defaultdict

from msgspec import Struct, field
from msgspec.structs import replace

from visualizer.analysis.transitions import Instance, Transition
from visualizer.hosts.game.messages import NewVariable
from visualizer.hosts.game.source import GameSource, variable_of
from visualizer.hosts.game.usage import sounds_like_state
from visualizer.model.events import Current, stack_of, top_of
from visualizer.model.machine import Edge, Machine, State, learnt_edge
from visualizer.model.names import MAX_STATES, words
from visualizer.model.naming import Naming
from visualizer.tracer.probe.for_arcade import VIEW
from visualizer.tracer.probe.labels import NAMED

MOST_EDGES, MOST_LABELS = 14, 40
MOST_VALUES, MOST_IF_NAMED = 20, 40
"""The most values that a variable found by the run may take, and still be a machine."""


class GameInstance(Struct, eq=False):
    """One running copy of a game's machine. `changes` are positions in the game's history."""

    machine: GameMachine
    number: int
    current: Current = None
    changes: array[int] = field(default_factory=lambda: array("I"))
    ticks: array[int] = field(default_factory=lambda: array("I"))
    gone: int | None = None
    """The tick on which the instance left the game."""

    @property
    def name(self) -> Instance:
        return Instance(self.machine.name, self.number)

    def latest(self, upto: int) -> int | None:
        """The index in the game's history of this instance's last change up to index `upto`."""
        count = bisect_right(self.changes, upto)
        return self.changes[count - 1] if count else None


class GameMachine:
    """One machine of a running game, including its instances and what only the run has shown.

    States go by their raw names until they are shown, since a new one may alter the others'.
    """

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
        self.instances: list[GameInstance] = []
        self.present: dict[GameInstance, None] = {}
        """The instances that are in the game now."""
        self.naming = Naming(read)
        self._source_naming = self.naming
        self._constants = constants
        self._raws: dict[str, str] = {}
        """The raw name of each state, by the probe's label."""
        self._seen: dict[str, None] = {}
        self._learnt: dict[Edge, None] = {}
        """The edges that only the run has shown, between raw names."""
        self._machine: Machine | None = None

    @property
    def has_moved(self) -> bool:
        return self.moves > 0

    @property
    def is_shown(self) -> bool:
        if self.is_certain:
            return len(self._seen) <= MAX_STATES and (self.has_moved or self._is_as_read)
        most = MOST_IF_NAMED if sounds_like_state(self.variable) else MOST_VALUES
        return self.has_moved and len(self._seen) <= most

    @property
    def _is_as_read(self) -> bool:
        """Whether the machine is worth showing before its first transition."""
        is_known = any(map(self._source_naming.name, self._seen))
        return (
            self.is_named or not self.read.states or (is_known and sounds_like_state(self.variable))
        )

    @property
    def is_outermost(self) -> bool:
        """Whether the machine has only ever had one instance, and that has existed since tick 0.

        This is typical of the machine that switches between a game's screens.
        """
        return [instance.ticks[0] for instance in self.instances[:2]] == [0]

    @property
    def machine(self) -> Machine:
        """The machine to draw, including the states and edges that only the run has shown."""
        if self._machine is None:
            read, name = self.read, self.shown
            known = {state.name for state in read.states}
            seen = dict.fromkeys(str(name(raw)) for raw in self._seen)
            states = (*read.states, *(State(state) for state in seen if state not in known))
            learnt = (
                replace(e, source=name(e.source), target=name(e.target)) for e in self._learnt
            )
            edges = (*read.edges, *dict.fromkeys(learnt))
            initial = read.initial or next(iter(seen), None)
            self._machine = replace(read, initial=initial, states=states, edges=_bundled(edges))
        return self._machine

    def arrow(self, transition: Transition) -> Edge | None:
        """The edge of the drawn graph that stands for `transition`, or None if that is unclear.

        It is the transition's own edge if that is drawn, or else the only one between its states.
        """
        if transition.edge in self.machine.edges:
            return transition.edge
        found = self.machine.edges_between(transition.before, transition.after)
        if edge := transition.edge:
            found = [e for e in found if (e.source, e.target) == (edge.source, edge.target)]
        return found[0] if len(found) == 1 else None

    def shown(self, current: Current) -> Current:
        return self.naming.shown(current)

    def knows(self, label: str | None) -> bool:
        """Whether the source shows the state that the probe reports as `label`."""
        return any(map(self._source_naming.name, (label or "").split(NAMED)))

    def raw(self, label: str) -> str:
        """The raw name of the state that the probe reports as `label`.

        A label may hold both the state's class name and its `name` attribute. A spelling that
        appears in the source is preferred.
        """
        if label not in self._raws:
            spellings = self._constants.get(label, label).split(NAMED)[::-1]
            known = filter(self._source_naming.name, [*spellings, label])
            self._raws[label] = next(known, spellings[0 if self._has_own_names else -1])
        return self._raws[label]

    @property
    def _has_own_names(self) -> bool:
        return self.is_certain or sounds_like_state(self.variable)

    def see(self, labels: Current) -> Current:
        """Record the state or stack that the probe calls `labels`, and return its raw names."""
        raws = tuple(map(self.raw, stack_of(labels)))
        for raw in raws:
            if raw not in self._seen and len(self._seen) <= MAX_STATES:
                self._seen[raw], self._machine = None, None
                self.naming = self.naming.including(raw)
        return raws if isinstance(labels, tuple) else top_of(raws)

    def possible_edges(self, before: Current, after: Current) -> list[Edge]:
        """The edges in the source that lead from `before` to `after`."""
        return self.read.edges_between(self.shown(before), self.shown(after))

    def learn(self, before: Current, after: Current) -> None:
        edge = learnt_edge(before, after)
        if edge and edge not in self._learnt and len(self._seen) <= MAX_STATES:
            self._learnt[edge], self._machine = None, None

    def learnt(self, before: Current, after: Current) -> Edge | None:
        """The edge that `learn` added for a change from `before` to `after`, if any."""
        is_learnt = learnt_edge(before, after) in self._learnt
        return learnt_edge(self.shown(before), self.shown(after)) if is_learnt else None


def _bundled(edges: tuple[Edge, ...]) -> tuple[Edge, ...]:
    """Simplify a large graph's `edges` for drawing, by merging those with the same two ends.

    If more than `MOST_LABELS` edges remain, their labels are dropped too.
    """
    if len(edges) <= MOST_EDGES:
        return edges
    bundles: dict[tuple[str, str], list[Edge]] = defaultdict(list)
    for edge in edges:
        bundles[edge.source, edge.target].append(edge)
    drawn = tuple(
        Edge(*ends, f"{len(bundle)} ways") if bundle[1:] else bundle[0]
        for ends, bundle in bundles.items()
    )
    return tuple(replace(edge, label="") for edge in drawn) if drawn[MOST_LABELS:] else drawn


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
    if name == VIEW:
        return "view"
    if owners == ["dict"]:
        return f'["{name}"]'
    name = next((name.removeprefix(f"_{o}") for o in owners if name.startswith(f"_{o}__")), name)
    usage = source.usage.names[name]
    setters = [owner for owner in owners if owner in usage.writers | usage.defaults]
    return f"{(setters or owners[:1])[-1]}.{name}" if owners else name


def is_wanted(source: GameSource, variable: NewVariable, names: list[str]) -> str | None:
    """The name that the user gave with --machine for this variable, if any."""
    owners = [f"{owner}.{variable.name}" for owner, _ in variable.owners]
    spellings = {words(name) for name in (*names, *owners, variable.name)}
    is_item = ("dict", None) in variable.owners
    for wanted in source.wanted:
        if words(wanted) in spellings or (is_item and wanted.endswith(f'["{variable.name}"]')):
            return wanted
    return None
