"""A machine while it is being read: syntax nodes, where the model has names and spans."""

import ast
from functools import cached_property

from msgspec import Struct

from visualizer.model.machine import Machine
from visualizer.reading.conditions.branches import GuardTest
from visualizer.reading.conditions.narrowing import StateSet
from visualizer.reading.flow.scopes import Scope
from visualizer.reading.states.known import KnownState, KnownStates


class RawTransition(Struct, frozen=True):
    """A transition from a set of states. It becomes one edge for each of them."""

    sources: StateSet
    target: KnownState | None
    """The target state, or None for a way back."""
    site: ast.AST
    named_at: ast.AST
    """The expression that names the target."""
    tests: tuple[GuardTest, ...] = ()
    requests: tuple[ast.AST, ...] = ()
    event: str | None = None
    """Its label, if it is a row of a table."""
    row: tuple[ast.AST, ...] = ()
    starts: bool = False
    """Whether it is made while the machine is being built."""
    pushes: bool = False
    handler: Scope | None = None
    """The state's method that answers for it."""
    unused: bool = False
    """Whether it is in a method that nothing in the program calls."""
    unsure: bool = False
    """Whether something that can't be read limits the states that it leaves."""


class RawMachine(Struct, dict=True):
    """The states and transitions that were found for one state variable."""

    states: KnownStates
    transitions: list[RawTransition] = []
    unresolved: list[ast.AST] = []
    unknown: list[tuple[ast.AST, str]] = []
    name: str | None = None
    """A name to use where the variable's own would not tell it from another machine."""
    others: set[KnownState] = set()
    """The states that turned out to be another machine's."""
    assembled: Machine | None = None
    """The cached result of `assemble`. A copy that differs must not have it."""

    @cached_property
    def named(self) -> set[ast.AST]:
        """The expressions that name its targets. Ask only once it has been read."""
        return {transition.named_at for transition in self.transitions}
