"""Containers that give a state's object or handler for its name."""

import ast
from collections.abc import Iterator

from visualizer.graph.reading.flow import Flow
from visualizer.graph.reading.scopes import Scope
from visualizer.graph.reading.syntax import literal
from visualizer.graph.reading.values import Box, Constant, Instance, Member, Value, Values, class_of
from visualizer.names import words


class Registry:
    def __init__(self, flow: Flow, box: Box) -> None:
        self._flow = flow
        self.items: dict[Value, Value] = {}
        self.complete = True
        """Whether every item's key is known, so that any other key is a mistake."""
        for item, key in list(flow.entries.get(box, {}).items()):
            for keys, items in self._pairs(key, item):
                self._register(keys, items)

    def _pairs(
        self, key: ast.AST | None, item: ast.AST, depth: int = 0
    ) -> Iterator[tuple[Values, Values]]:
        """`add(name, state)` pairs its arguments call by call."""
        flow = self._flow
        callers = flow.callers.get(flow.index.scope_of[item], {})
        maker = item.func if isinstance(item, ast.Call) else item
        if isinstance(key, ast.Name) and isinstance(maker, ast.Name) and depth < 3:
            calls = [given for given in callers.values() if {key.id, maker.id} <= given.keys()]
            for given in calls:
                yield from self._pairs(given[key.id], given[maker.id], depth + 1)
            if calls:
                return
        constant = literal(key)
        keys = flow.values(key) if key and constant is None else {}
        yield keys if constant is None else {Constant(constant): None}, flow.values(item)

    def _register(self, keys: Values, items: Values) -> None:
        names = [key for key in keys if isinstance(key, Constant | Member | Scope)]
        objects = [item for item in items if isinstance(item, Instance | Scope)]
        if len(keys) == len(names) == len(objects) == 1:
            self.items[names[0]] = objects[0]
            return
        for item in objects:
            own = [key for key in self._own_keys(item) if key in keys]
            own = own or [key for key in names if _words(key) == _words(item)]
            self.items |= dict.fromkeys(own[:1], item)
            self.complete &= bool(own)
        self.complete &= bool(objects)

    def _own_keys(self, item: Instance | Scope) -> Iterator[Value]:
        """The keys that an object can give for itself: `type(state)`, `state.name`."""
        cls = class_of(item)
        if isinstance(item, Instance) and item.name:
            yield Constant(item.name)
        if cls:
            yield from (cls, Constant(cls.name))
            for attribute in ("name", "key", "id", "kind"):
                cell = self._flow.attribute(item, attribute)
                yield from cell.values if cell and len(cell.values) == 1 else ()


def spelling(value: Value) -> str:
    """A value's plainest name."""
    if isinstance(value, Constant):
        return value.value if isinstance(value.value, str) else value.name or str(value.value)
    if isinstance(value, Instance):
        return value.name or value.cls.name
    return value.name if isinstance(value, Member | Scope) else ""


def _words(value: Value) -> tuple[str, ...]:
    return words(spelling(value))
