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
    """The expression that is at last stored in the variable."""
    path: tuple[ast.AST, ...] = ()
    """The places that use it, and whose tests count: calls that return it, reads of a local."""
    allowed: StateSet = EVERY
    """The states in which the setters on the way let it through."""
    registries: tuple[tuple[Container, ...], ...] = ()
    """The registries that it is looked up in on the way. Each lookup may be in any of several."""
    taken: tuple[ast.AST, ...] = ()
    """The path to the place that takes it out of its field or container, if it is stored."""
    listed: bool = False
    """Whether it is one of many in a container, or in records."""
    keyed: bool = False
    """Whether it is picked out of its row by position or by field."""
    builds: bool = False
    """Whether it is handed to a method that sets the context up."""
    pushes: bool = False
    """Whether it goes on top of a stack, with nothing taken off first."""

    @property
    def places(self) -> tuple[ast.AST, ...]:
        return (*self.path, self.node)

    @property
    def use(self) -> ast.AST:
        """The expression that fetches it in play, if it was stored or is a default."""
        return next(filter(is_written, reversed(self.taken or self.path)), self.write)

    def leaving(self, paths: CallPaths, node: ast.AST) -> Origin:
        """The origin moved to another function. Of this one's tests, only the state's count."""
        allowed = self.allowed
        for place in self.places:
            allowed &= paths.branches.condition(place).sources
        # What is stored in one state may be taken out in another.
        allowed = self.allowed if self.taken and not allowed else allowed
        return replace(self, node=node, path=(), allowed=allowed)
