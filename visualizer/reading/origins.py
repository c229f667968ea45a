"""The expressions that a state comes from, as they are traced back from the state variable."""

from __future__ import annotations

import ast

from msgspec import Struct
from msgspec.structs import replace

from visualizer.reading.conditions.call_paths import CallPaths
from visualizer.reading.conditions.narrowing import EVERY, StateSet
from visualizer.reading.flow.syntax import is_written
from visualizer.reading.flow.values import Container


class Origin(Struct, frozen=True):
    """An expression whose value reaches the state variable: `Walk()` in `change(Walk())`."""

    node: ast.AST
    write: ast.AST
    """The expression that is finally assigned to the state variable."""
    path: tuple[ast.AST, ...] = ()
    """The calls and reads of locals that pass the value on. Their guards apply too."""
    allowed: StateSet = EVERY
    """The states in which the setters between `node` and the state variable accept the value."""
    registries: tuple[tuple[Container, ...], ...] = ()
    """For each lookup that uses the value as a key, the registries that the lookup may be in."""
    taken: tuple[ast.AST, ...] = ()
    """For a stored value, the path to the expression that reads it from its field or container."""
    listed: bool = False
    """Whether the value is one of many that are kept in a container or in records."""
    keyed: bool = False
    """Whether the value is selected from a table's row by position or by field name."""
    builds: bool = False
    """Whether the value is passed to a method that sets up the context."""
    pushes: bool = False
    """Whether the value is pushed onto a stack without a pop before it."""

    @property
    def places(self) -> tuple[ast.AST, ...]:
        return (*self.path, self.node)

    @property
    def use(self) -> ast.AST:
        """The expression that reads the value from where it was stored: `self.next_state`.

        For a parameter's default value, it is the expression that passes the value on.
        """
        return next(filter(is_written, reversed(self.taken or self.path)), self.write)

    def leaving(self, paths: CallPaths, node: ast.AST) -> Origin:
        """Copy this origin, to continue the search for its value at `node` in another function.

        `path` is emptied. Its tests of the state still limit `allowed`, and others are dropped.
        """
        allowed = self.allowed
        for place in self.places:
            allowed &= paths.branches.condition(place).sources
        # What is stored in one state may be taken out in another.
        allowed = self.allowed if self.taken and not allowed else allowed
        return replace(self, node=node, path=(), allowed=allowed)
