"""A library keeps the state: `window.show_view(Pause())`, or `machine.change("pause")`."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence

from visualizer.model.names import words
from visualizer.reading.flow import syntax
from visualizer.reading.flow.scopes import Scope
from visualizer.reading.flow.solver import ValueFlow
from visualizer.reading.flow.values import OPAQUE, Cell, Container, ValueSet, class_of, spelling
from visualizer.reading.states.variable import StateVariable
from visualizer.reading.styles.registry import Registry

_CHANGING = {"change", "switch", "set", "go", "goto", "transition", "show", "replace", "enter"}
_CHANGING |= {"exit", "next", "current"}
_CHANGED = {"to", "state", "scene", "screen", "view"}
_ADDING = {"add", "register"}


def kept_variables(flow: ValueFlow) -> Iterator[StateVariable]:
    """Make a stand-in for each state variable that is kept inside a library."""
    calls = (call for call in flow.foreign_calls if call.args and syntax.receiver(call))
    changes = [(call, call.args[0]) for call in calls if _is_changing(syntax.called(call))]
    registries = dict(_registries(flow))
    by_method: dict[str, list[ast.AST]] = defaultdict(list)
    registered = {_class(flow, item) for found in registries for item in flow.entries[found]}
    for call, state in changes:
        classes = set(filter(None, map(class_of, flow.values(state))))
        if classes - registered and _CHANGED & set(syntax.called(call).split("_")):
            by_method[syntax.called(call).rpartition("_")[2]].append(state)
    for name, shown in by_method.items():
        yield StateVariable(flow, stand_in(flow, Container(shown[0]), name, shown))
    asked: list[tuple[str, ast.AST]] = [(syntax.called(call), state) for call, state in changes]
    asked += [
        (target.attr, value)
        for target, value in (flow.index.assignments if registries else ())
        if isinstance(target, ast.Attribute) and _is_changing(target.attr)
    ]
    for container, call in registries.items():
        registry = Registry(flow, flow.entries[container])
        ways = {way for way, key in asked if any(map(registry.find, flow.values(key)))}
        keys = [key for way, key in asked if way in ways]
        if keys:
            beside = syntax.arguments(call) if container.is_mapping else []
            keys += [first for first in beside if any(map(registry.find, flow.values(first)))]
            states: ValueSet = dict.fromkeys(registry.items.values())
            cell = Cell(Container(call), _name(flow, call), states, dict.fromkeys(keys))
            others = (other for other in registries if other != container)
            yield StateVariable(flow, cell, registries=(container, *others))


def stand_in(
    flow: ValueFlow, owner: Scope | Container, name: str, writes: Sequence[ast.AST]
) -> Cell:
    """Make a cell for a state variable hidden in a library, as if `writes` were assigned to it."""
    values: ValueSet = {value: None for node in writes for value in flow.values(node)}
    return Cell(owner, name, values, dict.fromkeys(writes))


def _is_changing(name: str) -> bool:
    """Whether a method's name means a change of state: `change` or `go_to`, not `set_caption`."""
    found = set(words(name))
    return bool(found & _CHANGING) and found <= _CHANGING | _CHANGED


def _registries(flow: ValueFlow) -> Iterator[tuple[Container, ast.Call]]:
    """Find the registries handed to a library, each paired with a call that hands it over.

    The states may be passed together in a dict, or added by name one at a time.
    """
    used = {c for lookup in flow.index.lookups for c in flow.containers(lookup.container)}
    added: dict[object, dict[ast.AST, ast.Call]] = defaultdict(dict)
    keys: dict[ast.AST, ast.expr] = {}
    for call in flow.foreign_calls:
        given = syntax.arguments(call)
        for container in (found for node in given for found in flow.containers(node)):
            if container.is_mapping and container not in used and _has_states(flow, container):
                yield container, call
        if isinstance(call.func, ast.Attribute) and words(call.func.attr)[0] in _ADDING:
            inner = [k.value for n in given for k in getattr(n, "keywords", ()) if k.arg == "name"]
            key = next((n for n in (*given, *inner) if _is_name(flow, n)), None)
            item = next((n for n in given if n is not key and _class(flow, n)), None)
            if key and item and OPAQUE in flow.receivers(call.func):
                added[flow.index.scope_of[call], ast.dump(call.func)][item], keys[item] = call, key
    for calls in added.values():
        if len(calls) > 1:
            container = Container(first := next(iter(calls.values())))
            flow.entries[container] = {item: keys[item] for item in calls}
            yield container, first


def _has_states(flow: ValueFlow, container: Container) -> bool:
    items = flow.entries[container]
    return len(items) > 1 and all(_class(flow, item) for item in items)


def _class(flow: ValueFlow, node: ast.AST) -> Scope | None:
    """The one class, not an Enum, that `node` names or instantiates, even in a lambda, or None."""
    value = flow.single(node)
    made = flow.products(value) if value else []
    cls = made[0].cls if len(made) == 1 else value and class_of(value)
    return cls if cls and not cls.is_enum else None


def _is_name(flow: ValueFlow, node: ast.AST) -> bool:
    return bool(spelling(flow.single(node))) and not _class(flow, node)


def _name(flow: ValueFlow, call: ast.Call) -> str:
    """Name a machine after the variable that holds the library's object: `Game.state_machine`."""
    statement, owner = flow.index.statement(call), flow.index.class_around(call)
    kept = statement.targets[0] if isinstance(statement, ast.Assign) else syntax.receiver(call)
    name = syntax.last_name(kept)
    return f"{owner.name}.{name or 'state'}" if owner else name or "state"
