"""Describes a test to the observer: where it stands, and the values that it reads."""

import ast
from functools import partial

from visualizer.model.machine import Guard, Operand
from visualizer.reading.conditions.branches import GuardTest
from visualizer.reading.conditions.labels import operands
from visualizer.reading.flow import syntax
from visualizer.reading.flow.scopes import Scope
from visualizer.reading.flow.values import Member
from visualizer.reading.states.known import KnownStates


def guard_of(states: KnownStates, test: GuardTest) -> Guard:
    span, read = states.flow.index.span, operands(test.shown, partial(_is_operand, states))
    shown = tuple(Operand(name, span(node)) for node, name in read.items())
    return Guard(span(test.line), test.held, shown, test.tests_state)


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
