"""A state machine as its source describes it. States go by their shown names."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import Struct

from visualizer.model.events import Current, is_pop, stack_of, top_of
from visualizer.model.names import Hook, hook_and_state_of, hook_of

if TYPE_CHECKING:
    import ast

    import networkx as nx

ANY = "*"
"""The source of an edge that leaves from every state."""
BACK = "<back>"
"""The target of a way back: a pop, or a return to the previous state."""


class Place(Struct, frozen=True, order=True):
    """A line of a file."""

    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Span(Struct, frozen=True, order=True):
    """An expression or a statement of a file, by the positions that `ast` gives it."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int

    @staticmethod
    def of(file: str, node: ast.stmt | ast.expr | ast.pattern) -> Span:
        end = node.end_lineno or 0, node.end_col_offset or 0
        return Span(file, node.lineno, node.col_offset, *end)

    @property
    def place(self) -> Place:
        return Place(self.file, self.line)


class Operand(Struct, frozen=True):
    """A value that a guard reads: `ticks`, in `self.ticks >= 15`."""

    name: str
    span: Span


class Guard(Struct, frozen=True):
    """A test that must come out one way for an edge to be taken."""

    test: Span
    """The whole test of an `if` or of a conditional expression, or the pattern of a `case`."""
    expected: bool = True
    """The outcome that the edge needs: False for an `else`, and after an early return."""
    operands: tuple[Operand, ...] = ()
    tests_state: bool = False
    """Whether the test also checks the current state, as in `state is IDLE and moving`."""


class State(Struct, frozen=True):
    """A state of a machine. It is a superstate if other states name it as their `parent`."""

    name: str
    place: Place | None = None
    aliases: tuple[str, ...] = ()
    """The state's spellings in the source: class name, `name` attribute, key or string."""
    has_enter: bool = False
    parent: str | None = None
    can_pause: bool = False
    """Whether it has both a pause and a resume hook."""
    enter_works: bool = False
    """Whether its enter hook is more than `pass`."""
    exit_works: bool = False


class Edge(Struct, frozen=True):
    """A transition that the machine may make."""

    source: str
    """A state, a superstate or ANY."""
    target: str
    """A state or BACK."""
    label: str = ""
    site: Span | None = None
    """The code that chooses the target: an expression, or a row of a table."""
    guards: tuple[Guard, ...] = ()
    """The tests that the label is made of, outermost first."""
    requests: tuple[Span, ...] = ()
    """The expressions that ask for this transition by being run. Usually this is just `site`."""
    row: tuple[Span, ...] = ()
    """The table entries that pick this edge's row among its state's rows, then the target entry."""
    pushes: bool = False
    """Whether the target goes on top of the source, on a stack."""
    learnt: bool = False
    """Whether the edge was seen only in a run, and not in the source."""
    excludes_target: bool = False
    """Whether an edge from ANY is not taken in its own target, as under `if state != DEAD`."""
    note: str = ""
    """What tells the edge from another way out of its state that has the same label."""

    @property
    def text(self) -> str:
        """The label with its note, as a user reads it."""
        if self.label and self.note:
            return f"{self.label} ({self.note})"
        return self.label or self.note


def learnt_edge(before: Current, after: Current) -> Edge | None:
    """Build an edge for a change of state that was seen in a run but not found in the source.

    Return None if either end has no state, or if nothing changed.
    """
    old, new = stack_of(before), stack_of(after)
    if not (old and new) or old == new:
        return None
    target = BACK if is_pop(old, new) else new[-1]
    return Edge(old[-1], target, pushes=len(new) > len(old), learnt=True)


class Typo(Struct, frozen=True):
    """A name that is probably mistyped, and the name that was probably meant."""

    place: Place
    name: str
    meant: str | None = None
    owner: str = ""
    """The object that lacks the attribute `name`, if `meant` is a class and the name is right."""


class SourceMistake(Struct, frozen=True):
    """A line that cannot do what its author meant. `code` and `arguments` are as in a finding."""

    code: str
    place: Place
    arguments: tuple[object, ...] = ()
    meant: str | None = None


class Storage(Struct, frozen=True):
    """The variable that holds a machine's state: an attribute of a class's objects, or a global."""

    file: str
    owner: str | None
    """The name of the class. None for a global."""
    variable: str


class Machine(Struct, frozen=True, dict=True):
    """A state machine as the source has it: its states, edges and storage.

    A program may have several machines, and a machine several instances.
    """

    initial: str | None = None
    states: tuple[State, ...] = ()
    """The states in source order, with the superstates, and without ANY and BACK."""
    edges: tuple[Edge, ...] = ()
    unresolved: tuple[Span, ...] = ()
    """Transitions whose source or target the code does not settle."""
    unknown: tuple[Typo, ...] = ()
    """Transitions that name a state that does not exist."""
    misnamed: tuple[Typo, ...] = ()
    """States' methods that nearly have a hook's name, and that nothing calls."""
    name: str = "Controller.state"
    """The name of the state variable, or the machine's key where `Controller.state` is a dict."""
    key: str | None = ""
    """The machine's key in `Controller.state`: "" if it is the whole, None if it is no part."""
    storage: Storage | None = None
    initial_site: Span | None = None
    """The expression that chooses the first state."""
    is_stack: bool = False
    is_derived: bool = False
    """Whether the state is computed from several variables, and so is settled only at the end."""
    mistakes: tuple[SourceMistake, ...] = ()
    """Lost transitions, values that nothing handles, and tests that no value can meet."""
    hooks: tuple[tuple[str, Hook], ...] = ()
    """The states' methods that count as hooks because of where they are called, not by name."""
    shared_name: str | None = None
    """A `name` attribute that all the states inherit, and that therefore identifies none."""

    def __hash__(self) -> int:
        """Hash only a few cheap values, since caches hash a machine on every frame."""
        return hash((self.name, self.initial, len(self.states), len(self.edges)))

    @cached_property
    def parents(self) -> dict[str, str]:
        return {state.name: state.parent for state in self.states if state.parent}

    @cached_property
    def superstates(self) -> frozenset[str]:
        return frozenset(self.parents.values())

    @cached_property
    def label_words(self) -> frozenset[str]:
        return frozenset(re.findall(r"\w+", " ".join(edge.label for edge in self.edges)))

    def requests(self) -> dict[Span, list[int]]:
        """Map each request in the source to the positions of the `edges` that it asks for."""
        edgeless = (*self.unresolved, self.initial_site)
        found: dict[Span, list[int]] = {span: [] for span in edgeless if span}
        for position, edge in enumerate(self.edges):
            for span in edge.requests:
                found.setdefault(span, []).append(position)
        return found

    def lineage(self, state: str) -> list[str]:
        """List `state` and then its superstates, from the nearest outwards."""
        found = [state]
        while found[-1] in self.parents:
            found.append(self.parents[found[-1]])
        return found

    def leaves(self, edge: Edge, state: str | None) -> bool:
        """Whether `edge` starts at `state`, one of its superstates, or the wildcard `ANY`."""
        return state is not None and (edge.source == ANY or edge.source in self.lineage(state))

    def may_take(self, edge: Edge, state: str | None) -> bool:
        """Whether `edge` leaves `state`, and its code does not rule that state out."""
        return self.leaves(edge, state) and not (edge.excludes_target and edge.target == state)

    def edges_between(self, before: Current, after: Current) -> list[Edge]:
        """The edges that a change from `before` to `after` may have taken.

        Edges to BACK are included for a pop, and for every change of a machine with no stack.
        """
        may_go_back = isinstance(after, str) or is_pop(before, after)
        source, targets = top_of(before), (top_of(after), BACK if may_go_back else None)
        return [edge for edge in self.edges if edge.target in targets and self.leaves(edge, source)]

    def graph(self) -> nx.MultiDiGraph[str]:
        """Build the machine's networkx graph, in which an edge's key is its position in `edges`."""
        import networkx as nx  # Slow to import, and a controller's worker never needs it.

        graph: nx.MultiDiGraph[str] = nx.MultiDiGraph()
        graph.add_nodes_from(state.name for state in self.states)
        for number, edge in enumerate(self.edges):
            graph.add_edge(edge.source, edge.target, number)
        return graph


def state_variables(machines: Iterable[Machine]) -> set[str]:
    """The names of the variables that hold the machines' states, and always `state`."""
    return {"state", *(machine.storage.variable for machine in machines if machine.storage)}


def hook_for(
    function: str, machines: Iterable[Machine], written_in: str = ""
) -> tuple[Hook | None, str | None]:
    """Return which hook the function named `function` is, and of which state; None if unknown.

    There is a state only if the name includes one, as `on_enter_walk` does. `enter_superstate` is
    a hook of the class that it is `written_in`. This is the one rule, for every command.
    """
    by_place = (hook for machine in machines for name, hook in machine.hooks if name == function)
    if hook := hook_of(function) or next(by_place, None):
        return hook, None
    hook, state = hook_and_state_of(function) or (None, None)
    return hook, written_in if state == "superstate" and written_in else state
