"""A registry of names: `self.state = self.states["walk"]`, or `self.handlers[self.state]()`."""

import ast
from collections.abc import Iterator, Mapping, Sequence

from visualizer.model.names import words
from visualizer.reading.flow.attributes import own_value
from visualizer.reading.flow.scopes import Scope
from visualizer.reading.flow.solver import ValueFlow
from visualizer.reading.flow.syntax import as_lookup, called, callee, literal, receiver
from visualizer.reading.flow.values import (
    OPAQUE,
    Constant,
    Container,
    Object,
    Part,
    Value,
    ValueSet,
    class_of,
    spelling,
)
from visualizer.reading.states.known import KnownStates

_OWN_KEYS = ("name", "key", "id", "kind")
_MAX_CALL_DEPTH = 3


class Registry:
    """A container that gives a state's object, or its handler, for its name."""

    def __init__(self, flow: ValueFlow, entries: Mapping[ast.AST, ast.expr | None]) -> None:
        self._flow = flow
        self._makers = {flow.index.class_around(item) for item in entries}
        self.items: dict[Value, Value] = {}
        self._unkeyed: ValueSet = {}
        """The objects whose key is computed."""
        self._keys: ValueSet = {}
        self.ignores_case = False
        for item, key in list(entries.items()):
            for keys, items in self._pairs(key, item):
                self._register(keys, items)

    def find(self, key: Value) -> Value | None:
        named = self.items.items() if self.ignores_case else ()
        recased = (item for k, item in named if spelling(k).lower() == spelling(key).lower())
        alike = (item for item in self._unkeyed if _words(item) == _words(key))
        return self.items.get(key) or next(recased, None) or next(alike, None)

    def belongs_to(self, cls: Scope | None) -> bool:
        """Whether the class `cls` adds states to this registry, or has an instance among them."""
        classes = filter(None, map(class_of, [*self.items.values(), *self._unkeyed]))
        return cls in self._makers or any(cls in own.lineage for own in classes)

    def lacks(self, key: Value) -> bool:
        """Whether `key` is certainly absent: every key is known, and none is `key`."""
        return all(spelling(other) and other != key for other in self._keys)

    def _pairs(
        self, key: ast.AST | None, item: ast.AST, depth: int = 0
    ) -> Iterator[tuple[ValueSet, ValueSet]]:
        """Yield the possible values of `key` and `item` in a write like `states[key] = item`.

        If both are parameters, as in `add(name, state)`, each call gives its own pair.
        """
        flow = self._flow
        maker = callee(item)
        if isinstance(key, ast.Name) and isinstance(maker, ast.Name) and depth < _MAX_CALL_DEPTH:
            callers = flow.callers.get(scope := flow.index.scope_of[item], {})
            # A decorator is called twice, as in `register(name)(state)`.
            outer = flow.callers.get(scope.parent or scope, {})
            passed = (outer.get(callee(call), {}) | given for call, given in callers.items())
            if calls := [given for given in passed if {key.id, maker.id} <= set(given)]:
                for given in calls:
                    yield from self._pairs(given[key.id], given[maker.id], depth + 1)
                return
        if (constant := literal(key)) is not None:
            yield {Constant(constant): None}, flow.values(item)
        else:
            yield flow.values(key) if key else {}, flow.values(item)

    def _register(self, keys: ValueSet, items: ValueSet) -> None:
        made = (one for item in items for one in _entries(self._flow, item))
        objects = [item for item in made if isinstance(item, Object | Scope)]
        self._keys |= keys if keys and objects else {OPAQUE: None}
        for item in objects:
            own = [key for key in self._own_keys(item) if key in keys]
            if len(keys) == len(objects) == 1:
                own = [key for key in keys if spelling(key)]
            self.items |= dict.fromkeys(own[:1], item)
            if not own:
                self._unkeyed[item] = None

    def _own_keys(self, item: Object | Scope) -> Iterator[Value]:
        """The keys that can be derived from `item`, such as `type(state)` or `state.name`."""
        if isinstance(item, Object) and item.name:
            yield Constant(item.name)
        if cls := class_of(item):
            yield from (cls, Constant(cls.name))
            yield from filter(None, (own_value(self._flow, cls, name) for name in _OWN_KEYS))


def items_for(
    keys: Sequence[Value], registries: Sequence[Registry], asker: Scope | None
) -> ValueSet:
    """The items under any of `keys`, preferring the registries that belong to the class `asker`."""
    found = {r: item for r in registries if (item := next(filter(None, map(r.find, keys)), None))}
    own = [item for registry, item in found.items() if registry.belongs_to(asker)]
    return dict.fromkeys(own or found.values())


def recased(key: ast.AST) -> ast.expr | None:
    """The string whose letter case a call changes: `name` in `name.lower()`."""
    is_recased = called(key) in ("lower", "upper", "casefold")
    return receiver(key) if is_recased else None


def _entries(flow: ValueFlow, item: Value) -> Sequence[Value]:
    """The objects that a factory like `lambda: Walk()` makes, or `[item]` if `item` is not one."""
    return [*flow.products(item)] or [item]


def _words(value: Value) -> list[str]:
    return [word for word in words(spelling(value)) if word not in ("scene", "screen")]


def add_states(states: KnownStates) -> dict[Container, Registry]:
    """Add the registered states, and return the registries that turn a name into a state."""
    flow = states.flow
    found = {c: Registry(flow, flow.entries[c]) for c in states.variable.registries}
    for container in states.variable.registries[:1]:
        _add_keys(states, found[container])
    parents = map(flow.index.parent.get, states.variable.reads)
    lookups = filter(None, (as_lookup(outer) for outer in parents if outer))
    by_state = (flow.filled(it.container) for it in lookups if states.variable.is_read_by(it.key))
    keyed_by_state = dict.fromkeys(one[0] for one in by_state if len(one) == 1)
    for container in () if states.are_objects else keyed_by_state:
        _add_handlers(states, container)
    for container in flow.uses.tables if states.are_objects else ():
        if _holds_states(states, container) and _is_read_by_name(states, container):
            registry = Registry(flow, flow.entries.get(container, {}))
            if registry.items or not (isinstance(container.node, ast.Dict) and container.node.keys):
                found[container] = registry
            _add_keys(states, registry)
    return found


def _is_read_by_name(states: KnownStates, container: Container) -> bool:
    keys = (key for key in states.flow.uses.tables[container] if key in states.flow.index.parent)
    return not all(map(states.variable.is_read_by, keys))


def _add_keys(states: KnownStates, registry: Registry) -> None:
    for key, item in registry.items.items():
        if (state := states.get(item)) and not (isinstance(key, Scope) and key.is_function):
            states.join(state, key)


def _holds_states(states: KnownStates, container: Container) -> bool:
    """Whether `container` is a registry of states, like `{"walk": Walk()}`.

    A row of a table, a stack of states and a table that belongs to one state do not count.
    """
    index = states.flow.index
    items = states.flow.cell(container, Part.ALL).values
    is_row = isinstance(index.parent[container.node], ast.Dict | ast.List | ast.Tuple)
    objects = (item for item in items if isinstance(item, Object | Scope))
    if not any(states.get(one) for item in objects for one in _entries(states.flow, item)):
        return False
    owner, scope = states.flow.cell_holding(container), index.scope_of[container.node]
    is_row = is_row and not owner
    storage = states.variable.storage
    is_handed_on = owner and storage and owner.scope is storage.scope
    is_own = (scope.owner or scope) in states.owners and not is_handed_on
    is_stack = states.flow.cell(container, Part.ALL) in states.variable.copies
    return not (is_row or is_own or is_stack)


def _add_handlers(states: KnownStates, container: Container) -> None:
    """Add the states that key a dict of handlers, `handlers[state]`, and attach their handlers."""
    registry = Registry(states.flow, states.flow.entries[container])
    keys = states.flow.cell(container, Part.KEYS).values
    for key in [*registry.items, *filter(registry.find, keys)]:
        states.admit(key)
    for state in states.all:
        state.handled |= any(form in keys for form in state.forms)
        if item := next(filter(None, map(registry.find, state.forms)), None):
            states.join(state, item)
