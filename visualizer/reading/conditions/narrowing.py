"""Splits a test into what it says about the current state, and the rest."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable
from functools import reduce
from operator import and_, contains, ge, gt, le, lt, or_
from typing import Any, NamedTuple

from visualizer.reading.flow import syntax
from visualizer.reading.flow.values import Constant
from visualizer.reading.states.known import KnownState, KnownStates
from visualizer.reading.states.variable import is_parent_table


class StateSet(NamedTuple):
    """A set of states, or its complement if `all_but`. A member `None` stands for no state yet."""

    states: frozenset[KnownState | None] = frozenset()
    all_but: bool = False
    to_another: bool = False
    """Whether the target is known to differ from the source, as under `if new != state`."""

    def __and__(self, other: StateSet) -> StateSet:
        if self is EVERY or other is EVERY:
            return other if self is EVERY else self
        if self.all_but and other.all_but:
            states = self.states | other.states
        elif self.all_but or other.all_but:
            states = other.states - self.states if self.all_but else self.states - other.states
        else:
            states = self.states & other.states
        return StateSet(states, self.all_but and other.all_but, self.to_another or other.to_another)

    def __or__(self, other: StateSet) -> StateSet:
        if self is other or not self or not other:
            return self or other
        either = ~(~self & ~other)
        return StateSet(either.states, either.all_but, self.to_another and other.to_another)

    def __invert__(self) -> StateSet:
        return StateSet(self.states, not self.all_but)

    def __bool__(self) -> bool:
        return self.all_but or bool(self.states)

    @property
    def is_unset(self) -> bool:
        return not self.all_but and self.states == {None}

    def includes(self, state: KnownState) -> bool:
        return (state in self.states) != self.all_but

    @property
    def narrows(self) -> bool:
        return not self.all_but or len(self.states) > (None in self.states)


def only(states: Iterable[KnownState | None]) -> StateSet:
    return StateSet(frozenset(states))


def any_of(sets: Iterable[StateSet]) -> StateSet:
    return reduce(or_, sets, StateSet())


EVERY = StateSet(all_but=True)
_ORDERS: dict[type, Callable[[Any, Any], object]] = {
    ast.Lt: lt,
    ast.LtE: le,
    ast.Gt: gt,
    ast.GtE: ge,
}
_UNSET = only([None])
_TO_ANOTHER = StateSet(all_but=True, to_another=True)


class Narrowing(NamedTuple):
    """The states that are possible when a test holds, and when it fails."""

    held: StateSet = EVERY
    failed: StateSet = EVERY
    rest: ast.expr | None = None
    """The test without its parts about the state."""

    def __invert__(self) -> Narrowing:
        return Narrowing(self.failed, self.held, self.rest and ast.UnaryOp(ast.Not(), self.rest))


def narrow(states: KnownStates, test: ast.expr, depth: int = 0) -> Narrowing:
    match test:
        case ast.UnaryOp(ast.Not(), operand):
            return ~narrow(states, operand, depth)
        case ast.BoolOp(op, operands):
            parts = [narrow(states, operand, depth) for operand in operands]
            held, failed = (and_, or_) if isinstance(op, ast.And) else (or_, and_)
            return Narrowing(
                reduce(held, (part.held for part in parts)),
                reduce(failed, (part.failed for part in parts)),
                syntax.joined(op, [part.rest for part in parts]),
            )
    if found := _by_value(states, test):
        return found
    if equality := syntax.as_equality(test):
        narrowing = _compare(states, equality)
        if not narrowing:
            return Narrowing(rest=test)
        return ~narrowing if equality.negated else narrowing
    if states.variable.is_read_by(test):
        return Narrowing(~_UNSET, _UNSET)
    return _by_attribute(states, test) or _named_test(states, test, depth)


def asks_state(states: KnownStates, rest: ast.AST) -> bool:
    """Whether the expression `rest` depends on the current state, as `allows(state)` does.

    `rest` is the part of a test that `narrow` could not turn into a set of states. Tests of a state
    object do not count, since they may read its other data. Nor does a comparison with a looked-up
    limit, such as `ticks > DURATION[state]`.
    """
    if states.are_objects:
        return False
    if rest in states.flow.index.parent and states.variable.is_read_by(rest):
        return True
    parts = list(ast.iter_child_nodes(rest))
    if isinstance(rest, ast.Compare) and type(rest.ops[0]) in _ORDERS:
        parts = [part for part in parts if not any(map(syntax.as_lookup, ast.walk(part)))]
    return any(asks_state(states, part) for part in parts)


def _by_value(states: KnownStates, test: ast.expr) -> Narrowing | None:
    """Find the states that pass a test like `state < PLAYING` or `state.startswith("run")`."""
    match test:
        case ast.Compare(subject, [op], [other]) if type(op) in _ORDERS and syntax.last_name(other):
            kind: type = int
            holds = _ORDERS[type(op)]
        case ast.Compare(other, [ast.In()], [subject]):
            kind, holds = str, contains
        case ast.Compare(other, [ast.NotIn()], [subject]):
            found = _by_value(states, ast.Compare(other, [ast.In()], [subject]))
            return found and ~found
        case ast.Call(ast.Attribute(subject, "startswith" | "endswith" as method), [other]):
            kind, holds = str, getattr(str, method)
        case _:
            return None
    if not states.variable.is_read_by(subject) or len(states.flow.values(other)) != 1:
        return None
    values = [*states.flow.values(other), *(state.value for state in states.all)]
    given, *own = (value.value if isinstance(value, Constant) else None for value in values)
    if {type(value) for value in (given, *own)} != {kind}:
        return None
    passing = only(s for s, value in zip(states.all, own, strict=True) if holds(value, given))
    return Narrowing(passing, ~passing)


def _by_attribute(states: KnownStates, test: ast.expr) -> Narrowing | None:
    """Find the states that can pass a test of an attribute of the current state.

    `getattr(scene, "won", False)` holds only in states that have the attribute. `scene.won` holds
    only in states that ever make it true, provided that at most half of the states do.
    """
    match test:
        case ast.Attribute(subject, name) if states.are_objects and states.variable.key is None:
            if states.variable.is_read_by(subject):
                raising = [state for state in states.all if _raises(states, state, name)]
                if 0 < 2 * len(raising) <= len(states.all):
                    return Narrowing(only(raising), EVERY, test)
        case ast.Call(ast.Name("hasattr" | "getattr"), [subject, ast.Constant(str(name)), *rest]):
            is_false = not any(getattr(default, "value", True) for default in rest)
            if is_false and states.are_objects and states.variable.is_read_by(subject):
                cells = {s: states.flow.attribute(s.value, name) for s in states.all}
                having = [state for state, cell in cells.items() if cell and cell.writes]
                if 0 < len(having) < len(cells):
                    return Narrowing(only(having), EVERY, test)
    return None


def _raises(states: KnownStates, state: KnownState, flag: str) -> bool:
    cell = states.flow.attribute(state.value, flag)
    return not cell or any(not isinstance(w, ast.Constant) or w.value for w in cell.writes)


def _compare(states: KnownStates, equality: syntax.Equality) -> Narrowing | None:
    left, right, is_state = equality.left, equality.right, states.variable.is_read_by
    if syntax.last_name(left) == "__name__" and syntax.literal(right) == "__main__":
        return Narrowing()
    if isinstance(left, ast.Tuple) and isinstance(right, ast.Tuple) and not equality.is_membership:
        pairs = zip(left.elts, right.elts, strict=False)
        test = syntax.joined(ast.And(), [ast.Compare(a, [ast.Eq()], [b]) for a, b in pairs])
        return narrow(states, test) if test and not equality.negated else None
    lookup = syntax.as_lookup(left)
    if lookup and is_parent_table(lookup.container) and is_state(lookup.key):
        parents = states.meant_by(right, equality.is_membership) or []
        if inside := [s for s, parent in states.parents.items() if parent in parents]:
            return Narrowing(only([*parents, *inside]), ~only(inside))
    is_told = states.variable.is_told_by
    if not is_told(left) and not is_told(right):
        return None
    other = right if is_told(left) else left
    if syntax.is_none(other):
        return Narrowing(_UNSET, ~_UNSET)
    if (meant := states.meant_by(other, equality.is_membership)) is None:
        return None if equality.is_membership else Narrowing(EVERY, _TO_ANOTHER)
    return Narrowing(only(meant), ~only(meant))


def _named_test(states: KnownStates, test: ast.expr, depth: int) -> Narrowing:
    """Find the states that pass a test like `self.is_idle()`, by reading its definition."""
    cells = states.flow.cells(test)
    if len(cells) == 1 and len(cells[0].writes) == 1 and depth < 3:
        (behind,) = cells[0].writes
        if cells[0].is_temporary and isinstance(behind, ast.expr):
            inner = narrow(states, behind, depth + 1)
            if inner.held.narrows or inner.failed.narrows:
                return Narrowing(inner.held, inner.failed, inner.rest and test)
            if not inner.rest and isinstance(test, ast.Call) and len(test.args) == 1:
                return _asked(states, test, behind)
    return Narrowing(rest=test)


def _asked(states: KnownStates, call: ast.Call, behind: ast.expr) -> Narrowing:
    """Find the states that pass a predicate which is given a state: `machine.is_in(IDLE)`."""
    equality = syntax.as_equality(behind)
    meant = states.meant_by(call.args[0], equality.is_membership) if equality else None
    if meant is None or not equality or equality.negated:
        return Narrowing(rest=call)
    return Narrowing(only(meant), ~only(meant))
