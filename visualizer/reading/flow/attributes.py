"""Finds the value that one class gives to an attribute that related classes also have."""

import ast

from visualizer.reading.flow.scopes import Scope
from visualizer.reading.flow.solver import ValueFlow
from visualizer.reading.flow.values import Value, spelling


def own_value(flow: ValueFlow, cls: Scope, attribute: str) -> Value | None:
    """The value of `attribute` in `cls`, like "idle" for `name = "idle"`. None unless just one."""
    cell = flow.attribute(cls, attribute)
    if not cell or not cell.writes:
        return None
    own = [node for node in cell.writes if flow.index.class_around(node) is cls]
    # A value that several states inherit names none of them.
    givers = filter(None, map(flow.index.class_around, cell.writes))
    is_shared = any(giver in cls.lineage[1:] and len(giver.family) > 2 for giver in givers)
    inherited = () if is_shared else cell.writes
    for nodes in (own, constructor_arguments(flow, cls, attribute), inherited):
        values = {value for node in nodes for value in flow.values(node) if spelling(value)}
        if len(values) == 1:
            return values.pop()
    return None


def constructor_arguments(flow: ValueFlow, cls: Scope, parameter: str) -> list[ast.AST]:
    """The arguments `cls` gives to a base's `parameter`: "idle" in `super().__init__("idle")`."""
    makers = filter(None, (base.defined.get("__init__") for base in cls.lineage[1:]))
    calls = (pair for maker in makers for pair in flow.callers.get(maker, {}).items())
    own = (given for call, given in calls if flow.index.scope_of[call].owner is cls)
    passed = (given[parameter] for given in own if parameter in given)
    return [node for node in passed if not isinstance(flow.index.parent[node], ast.arguments)]
