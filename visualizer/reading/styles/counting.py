"""A target that is counted from the state: `state += 1`, `ORDER[ORDER.index(state) + 1]`."""

import ast
from collections.abc import Callable
from operator import add as plus
from operator import mod, sub

from visualizer.model.names import words
from visualizer.reading.conditions.call_paths import CallPaths
from visualizer.reading.conditions.narrowing import only
from visualizer.reading.flow import syntax
from visualizer.reading.flow.scopes import Scope
from visualizer.reading.flow.values import Constant, Member, Value
from visualizer.reading.raw import RawMachine, RawTransition
from visualizer.reading.states.known import KnownState, KnownStates
from visualizer.reading.states.variable import MAX_STEPS

_OPERATORS: dict[type, Callable[[int, int], int]] = {ast.Add: plus, ast.Sub: sub, ast.Mod: mod}
_COUNTED = {"state", "scene", "screen", "phase", "mode"}
"""The names of state variables that may be counted up. Any other such number is a counter."""


def add(paths: CallPaths, machine: RawMachine, node: ast.AST) -> bool:
    """Add the transitions of a computed next state, such as `self.state += 1`.

    `node` is evaluated for each state to find its target. Return whether any transition was added.
    """
    states, index = paths.states, paths.states.flow.index
    cell, statement = states.variable.cell, index.statement(node)
    if not _COUNTED.intersection(words(str(cell.name))) or node not in cell.writes:
        return False
    if isinstance(statement, ast.AugAssign):
        counted: ast.AST = ast.BinOp(statement.target, statement.op, statement.value)
    else:
        counted = node
    found = []
    for path in paths.along([node]):
        sources = path.condition.sources
        for source in filter(sources.includes, states.all):  # It grows as a list's names are met.
            value = _Count(states, source).value(counted)
            is_name = isinstance(value, Constant) and isinstance(value.value, str)
            if target := states.admit(value) if value and is_name else states.get(value):
                target.mentions.append(node)
                site, tests = path.site or statement, path.condition.tests
                found.append(RawTransition(only([source]), target, site, node, tests, (statement,)))
            elif not sources.all_but:
                return False
    machine.transitions += found
    return bool(found)


class _Count:
    """Evaluates expressions as if the machine were in one state. An unknown result is None."""

    def __init__(self, states: KnownStates, current: KnownState) -> None:
        self._states, self._flow, self._current = states, states.flow, current

    def value(self, node: ast.AST, depth: int = 0) -> Value | None:
        if depth > MAX_STEPS:
            return None
        match node:
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                a, b = self._number(left, depth), self._number(right, depth)
                is_known = a is not None and b is not None and (b or type(op) is not ast.Mod)
                return Constant(_OPERATORS[type(op)](a or 0, b or 0)) if is_known else None
            case ast.Call(ast.Name("len"), [listed]) if items := self._items(listed):
                return Constant(len(items))
            case ast.Call(ast.Attribute(listed, "index"), [item]):
                items, state = self._items(listed), self._states.get(self.value(item, depth + 1))
                found = (n for n, other in enumerate(items) if self._states.get(other) is state)
                return next(map(Constant, found), None) if state else None
            case ast.Subscript(listed, key) if items := self._items(listed):
                place = self._number(key, depth)
                is_inside = place is not None and -len(items) <= place < len(items)
                return items[place or 0] if is_inside else None
            case ast.Call(enum, [number]) if items := self._items(enum):
                wanted = self._number(number, depth)
                return next((m for m in items if self._numbered(m) == wanted is not None), None)
        if self._states.variable.is_read_by(node):
            return self._current.value
        if isinstance(node, ast.expr) and (behind := self._flow.behind(node)) is not node:
            return self.value(behind, depth + 1)
        is_plain = isinstance(node, ast.Constant) or syntax.last_name(node)
        return self._flow.single(node) if is_plain else None

    def _number(self, node: ast.AST, depth: int) -> int | None:
        return self._numbered(self.value(node, depth + 1))

    def _numbered(self, value: Value | None) -> int | None:
        if isinstance(value, Member):
            members = value.enum.members
            if all(syntax.called(self._given(value.enum, name)) == "auto" for name in members):
                return list(members).index(value.name) + 1
            value = next(iter(self._flow.cell(value.enum, value.name).values), None)
        return value.value if isinstance(value, Constant) and type(value.value) is int else None

    def _given(self, enum: Scope, name: str) -> ast.AST | None:
        return next(iter(self._flow.cell(enum, name).writes), None)

    def _items(self, node: ast.expr) -> list[Value | None]:
        """The items of an Enum, or of a list that is written out and never added to."""
        node = self._flow.behind(node)
        listed = (
            node.args[0]
            if isinstance(node, ast.Call) and syntax.called(node) == "list" and node.args
            else node
        )
        if isinstance(node, ast.List | ast.Tuple):
            is_fixed = all(
                len(self._flow.entries[c]) == len(node.elts) for c in self._flow.containers(node)
            )
            return [self._flow.single(item) for item in node.elts if is_fixed]
        enums = (cls for cls in self._flow.classes(listed) if cls.is_enum)
        return [Member(enum, name) for enum in enums for name in enum.members]
