"""Describes a test to the observer: where it stands, and the values that it reads."""

import ast
from collections.abc import Iterable
from functools import partial

from visualizer.model.machine import Guard, Operand
from visualizer.reading.conditions.branches import GuardTest
from visualizer.reading.conditions.labels import Spellings, operands
from visualizer.reading.flow import syntax
from visualizer.reading.flow.scopes import Scope
from visualizer.reading.flow.values import Member
from visualizer.reading.states.known import KnownStates


def guard_of(states: KnownStates, owned: Iterable[str], test: GuardTest) -> Guard:
    """Describe `test`. Operands that are attributes in `owned` keep their object's name."""
    span, spellings = states.flow.index.span, namesakes(states, [test.shown])
    read = operands(test.shown, partial(_is_operand, states), owned, spellings)
    shown = tuple(Operand(name, span(node)) for node, name in read.items())
    return Guard(span(test.line), test.held, shown, test.tests_state)


def namesakes(states: KnownStates, tests: Iterable[ast.expr]) -> Spellings:
    """Spell another class's `self.state` as `Level.state`, so that it is not taken for ours."""
    variable, index = states.variable, states.flow.index
    return {
        node: f"{cls.name}.{node.attr}"
        for test in tests
        for node in ast.walk(test)
        if isinstance(node, ast.Attribute)
        and node.attr in ("state", variable.cell.name)
        and syntax.last_name(node.value) == "self"
        and node in index.scope_of
        and (cls := index.class_around(node))
        and cls not in variable.contexts
        and not variable.is_read_by(node)
    }


def _is_operand(states: KnownStates, node: ast.expr) -> bool:
    """Whether `node`, a part of a guard, is an operand whose value is worth showing.

    Constants, `self` and the state variable are not.
    """
    flow, name = states.flow, syntax.last_name(node)
    in_pattern = any(isinstance(n, ast.pattern) for n in states.flow.index.ancestors(node))
    if in_pattern or states.variable.is_read_by(node):
        return False
    if not name:
        return True
    values, cells = flow.values(node), flow.cells(node)
    is_member = not cells and any(isinstance(value, Member) for value in values)
    is_definition = any(isinstance(v, Scope) and v.name == name for v in values)
    is_constant = name.isupper() or is_member or is_definition or _is_external(states, node)
    return name != "self" and not is_constant


def _is_external(states: KnownStates, node: ast.expr) -> bool:
    """Whether a dotted name comes from a library or from Python: `pygame.K_e`, `int`."""
    while isinstance(node, ast.Attribute):
        node = node.value
    if not isinstance(node, ast.Name):
        return False
    return not states.flow.index.modules.find(states.flow.index.scope_of[node], node.id)
