"""The form of a machine during reading, which has syntax nodes in place of names and spans."""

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
    """The target state, or None for a return to the previous state."""
    site: ast.AST
    named_at: ast.AST
    """The expression that names the target."""
    tests: tuple[GuardTest, ...] = ()
    requests: tuple[ast.AST, ...] = ()
    event: str | None = None
    """The transition's label, if it comes from a row of a table."""
    row: tuple[ast.AST, ...] = ()
    starts: bool = False
    """Whether the transition happens while the machine is being built."""
    pushes: bool = False
    handler: Scope | None = None
    """The state's method in which the transition's call path starts."""
    unused: bool = False
    """Whether the transition is in a method that nothing in the program calls."""
    unsure: bool = False
    """Whether the source states are limited by a condition that the reader cannot interpret."""


class RawMachine(Struct, dict=True):
    """The states and transitions that were found for one state variable."""

    states: KnownStates
    transitions: list[RawTransition] = []
    unresolved: list[ast.AST] = []
    unknown: list[tuple[ast.AST, str]] = []
    name: str | None = None
    """The machine's name, if the variable's name would not distinguish it from another machine."""
    others: set[KnownState] = set()
    """The states that turned out to be another machine's."""
    assembled: Machine | None = None
    """The cached result of `assemble`. Clear it in any copy that changes another field."""

    @cached_property
    def named(self) -> set[ast.AST]:
        """The expression that names each transition's target, such as `Walk` in `Walk()`.

        It is cached, so use it only after all the transitions have been read.
        """
        return {transition.named_at for transition in self.transitions}
