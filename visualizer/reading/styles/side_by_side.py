"""Machines side by side: `Controller.state` is a dict, such as `{"legs": ..., "hands": ...}`."""

import ast
from collections.abc import Iterator

from visualizer.reading.flow import syntax
from visualizer.reading.flow.solver import ValueFlow
from visualizer.reading.flow.values import RESULT, Cell, Container, Object, Part, spelling


def by_key(flow: ValueFlow, shown: Cell) -> dict[str, Cell]:
    """Map each key of the dict in `shown` to its cell, in order. Empty if there is no dict."""
    dicts = [value for value in shown.values if isinstance(value, Container) and value.is_mapping]
    copied = (arg for found in dicts for arg in getattr(found.node, "args", ()))
    dicts = [inner for arg in copied for inner in flow.containers(arg)] or dicts  # `dict(parts)`
    for found in dicts:
        if isinstance(found.node, ast.DictComp):
            return dict(_comprehended(flow, found.node))
    return {key: item_cell(flow, dicts, key) for key in _keys(flow, dicts)}


def item_cell(flow: ValueFlow, dicts: list[Container], key: str) -> Cell:
    """Make one cell for the item `key` of `dicts`, such as `states["legs"]`.

    It includes what a setter like `change("legs", Walk())` stores.
    """
    cell = flow.union([flow.cell(found, key) for found in dicts])
    for found in dicts:
        for item in list(flow.cell(found, Part.ADDED).writes):
            for value in _stored_under(flow, flow.entries[found][item], item, key):
                cell.writes[value] = None
                flow.suppose(cell, flow.values(value))
    return cell


def _keys(flow: ValueFlow, dicts: list[Container]) -> list[str]:
    nodes = [key for found in dicts for key in flow.entries[found].values() if key]
    keys = (_key(flow, node) for node in nodes)
    return list(dict.fromkeys(filter(None, keys)))


def _key(flow: ValueFlow, node: ast.AST) -> str | None:
    """The string that `node` always evaluates to, or None if that is not known."""
    if node not in flow.index.parent:
        return text if isinstance(text := syntax.literal(node), str) else None
    return spelling(flow.single(node)) or None


def _stored_under(
    flow: ValueFlow, key_node: ast.expr | None, item: ast.AST, key: str
) -> Iterator[ast.AST]:
    callers = flow.callers.get(flow.index.scope_of[item], {}).values()
    key_name, item_name = syntax.last_name(key_node), syntax.last_name(item)
    if calls := [given for given in callers if key_name in given and item_name in given]:
        yield from (c[item_name] for c in calls if _key(flow, c[key_name]) in (key, None))
    elif key_node and _key(flow, key_node) in (key, None):
        yield item


def _comprehended(flow: ValueFlow, node: ast.DictComp) -> Iterator[tuple[str, Cell]]:
    """Pair each key of a dict comprehension with the cell that its value is read from.

    An example is `{name: machine.current for name, machine in self.machines.items()}`.
    """
    loop = syntax.callee(node.generators[0].iter)
    dicts = flow.containers(loop.value) if isinstance(loop, ast.Attribute) else []
    read = [part.attr for part in ast.walk(node.value) if isinstance(part, ast.Attribute)]
    for key in _keys(flow, dicts):
        cell = item_cell(flow, dicts, key)
        contexts = [value for value in cell.values if isinstance(value, Object)]
        if read and len(contexts) == len(cell.values) == len(cell.writes) == 1:
            getter = contexts[0].cls.method(read[-1])
            inner = flow.cell(getter, RESULT) if getter else flow.attribute(contexts[0], read[-1])
            cell = inner or cell
        yield key, cell
