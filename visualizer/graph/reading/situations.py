"""Across functions: the states and tests under which a piece of code runs."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import reduce
from operator import or_
from typing import NamedTuple

from visualizer.graph.reading import syntax
from visualizer.graph.reading.branches import Branches, Reach
from visualizer.graph.reading.narrowing import EVERY, Among
from visualizer.graph.reading.scopes import Scope
from visualizer.graph.reading.states import States
from visualizer.graph.reading.values import SELF
from visualizer.names import MAX_STATES

_CONSTRUCTORS = ("__init__", "__post_init__")
_MAX_CALL_DEPTH = 30
_MAX_SITUATIONS = 2 * MAX_STATES


class Situation(NamedTuple):
    reach: Reach
    site: ast.AST | None = None
    """The innermost place on the way that stands under a test of its own."""
    dispatched: bool = False
    """A state's method has just been entered, so its next place is the site."""


_BUILDING = Situation(Reach())
_PLAYING = Situation(Reach(once=False))


class Situations:
    def __init__(self, states: States) -> None:
        self.states, self._flow, self._index = states, states.flow, states.flow.index
        self.branches = Branches(states)
        self._entries: dict[Scope, list[Situation]] = {}
        self._depth = 0

    def along(self, path: Iterable[ast.AST]) -> list[Situation]:
        """The ways to reach the first node, and from there each of the others."""
        found: list[Situation] | None = None
        for node in path:
            reach = self.branches.reach(node)
            if found is None:
                found = self._entering(self._index.scope_of[node])
            is_tested = bool(reach.tests) or reach.among.narrows
            found = [
                Situation(way.reach.then(reach), node if is_tested or way.dispatched else way.site)
                for way in found
            ]
        return [way for way in found or () if way.reach.among]

    def running(self, scope: Scope) -> Among | None:
        """The states that have this class, method or handler. None if it is no state's code."""
        owners = self.states.owners
        if scope in owners and scope.is_function:
            return Among(frozenset(owners[scope]))
        classes = [cls for cls in (scope.owner or scope).family if cls in owners]
        having = (cls for cls in classes if scope.is_class or cls.method(scope.name) is scope)
        return Among(frozenset(s for cls in having for s in owners[cls])) if classes else None

    def is_direct(self, call: ast.AST, callee: Scope) -> bool:
        """Whether a call of a state's code names it, rather than asks the current state."""
        function = call.func if isinstance(call, ast.Call) else call
        if syntax.last_name(function) != callee.name:
            return False
        if callee in self.states.owners or not isinstance(function, ast.Attribute):
            return True
        return self.is_self(function.value) or self._is_base(function.value, callee)

    def reaching(self, call: ast.AST, callee: Scope) -> Among:
        """`self.method()` reaches a method only in the states that don't override it."""
        function = call.func if isinstance(call, ast.Call) else call
        is_virtual = isinstance(function, ast.Attribute) and self.is_self(function.value)
        running = self.running(callee) if is_virtual and callee not in self.states.owners else None
        return EVERY if running is None else running

    def is_self(self, node: ast.AST) -> bool:
        cells = self._flow.cells(node) if isinstance(node, ast.Name) else []
        return any(cell.scope and cell.name in (SELF, cell.scope.self_name) for cell in cells)

    def _is_base(self, receiver: ast.AST, callee: Scope) -> bool:
        caller = self._index.scope_of[receiver].owner
        inherits = caller and callee.owner in caller.lineage and self._flow.classes(receiver)
        return syntax.called(receiver) == "super" or bool(inherits)

    def _entering(self, scope: Scope) -> list[Situation]:
        if scope not in self._entries:
            self._entries[scope] = []  # Recursion adds no way in.
            self._depth += 1
            ways = self._ways_in(scope) if self._depth < _MAX_CALL_DEPTH else [_PLAYING]
            self._entries[scope] = _bounded(list(dict.fromkeys(ways)))
            self._depth -= 1
        return self._entries[scope]

    def _ways_in(self, scope: Scope) -> Iterable[Situation]:
        calls = list(self._flow.callers.get(scope, ())) if scope.is_function else []
        if (running := self.running(scope)) is not None:
            return self._ways_into_state(scope, running, calls)
        if not scope.is_function:
            return [_BUILDING]
        is_nested = scope.parent and scope.parent.is_function
        if isinstance(scope.node, ast.Lambda) or (is_nested and not calls):
            # A callback belongs where it is written, but runs later.
            return [_later(way) for way in self.along([scope.node])]
        ways = [way for call in calls for way in self.along([call])]
        if scope.name in _CONSTRUCTORS:
            return [_BUILDING, *(way for way in ways if way.reach.among.narrows)]
        return ways or [_PLAYING]

    def _ways_into_state(
        self, scope: Scope, running: Among, calls: list[ast.AST]
    ) -> Iterator[Situation]:
        direct = [call for call in calls if self.is_direct(call, scope)]
        if len(direct) < len(calls) or not calls or scope in self.states.owners:
            yield Situation(Reach(running, once=False), dispatched=True)
        for call in direct:
            reaching = self.reaching(call, scope)
            for way in self.along([call]):
                yield way._replace(reach=replace(way.reach, among=way.reach.among & reaching))


def _later(way: Situation) -> Situation:
    return Situation(replace(way.reach, once=False, changed=False), dispatched=True)


def _bounded(ways: list[Situation]) -> list[Situation]:
    """Too many ways in are merged into one, without their tests."""
    if len(ways) <= _MAX_SITUATIONS:
        return ways
    return [Situation(Reach(reduce(or_, (way.reach.among for way in ways)), once=False))]
