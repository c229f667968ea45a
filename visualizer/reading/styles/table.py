"""A transition table: `{("idle", "move"): "walk"}`, or a list of rows in any shape."""

import ast
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from visualizer.errors import printable
from visualizer.reading.conditions.labels import shorten
from visualizer.reading.conditions.narrowing import EVERY, StateSet, only
from visualizer.reading.flow import syntax
from visualizer.reading.flow.solver import ValueFlow
from visualizer.reading.flow.values import RESULT, Member
from visualizer.reading.origins import Origin
from visualizer.reading.states.known import KnownState, KnownStates

_SOURCES = {"source", "src", "from", "from_state", "from_", "start", "origin", "current"}
_TARGETS = {"dest", "dst", "to", "to_state", "target", "next", "next_state", "destination"}
_UNSHOWN = {"(receiver)", "action", "before", "after", "effect", "callback", "prepare"}
_WILDCARDS = {"*", "any", "ANY"}

Columns = dict[str, ast.expr]
"""A table row's entries, by column name. The target may be left out."""


class TableRow(NamedTuple):
    """The table row that holds a target: the states that the row leaves, and its event."""

    node: ast.AST
    sources: StateSet | None
    """The states that the row leaves, or None where the table has no column of states."""
    label: str
    entries: tuple[ast.AST, ...]
    """The entries that distinguish the row from others of its state, followed by the target."""


def read_rows(states: KnownStates, origins: Iterable[Origin]) -> dict[Origin, TableRow]:
    tables: dict[tuple[str, ...], dict[Origin, Columns]] = defaultdict(dict)
    for origin in origins:
        if origin.listed and (cells := _cells(states, origin)):
            tables[tuple(sorted(cells.keys() & _SOURCES or cells))][origin] = cells
    rows = {}
    for table in tables.values():
        column = _source_column(states, list(table.values()))
        for origin, cells in table.items():
            # A state's own rows hold events or captions, even if they are named like states.
            is_own = states.flow.index.class_around(origin.places[0]) in states.owners
            source = None if is_own and column not in _SOURCES else column
            sources = source_states(states, cells[source]) if source else None
            others = {name: cell for name, cell in cells.items() if name != source}
            telling = [cell for name, cell in others.items() if name not in _UNSHOWN]
            entries = (*telling, _stored(states, origin))
            rows[origin] = TableRow(origin.places[0], sources, label(states, others), entries)
    return rows


def source_states(states: KnownStates, node: ast.expr) -> StateSet:
    """The states that the table entry `node` names. Empty if they cannot be read."""
    if syntax.is_none(node) or _WILDCARDS & {syntax.literal(node), syntax.last_name(node)}:
        return EVERY
    found = states.meant_by(node, bool(states.flow.containers(node))) or []
    for state in found:
        state.tested_at(node)
    return only(found)


def label(states: KnownStates, cells: Columns) -> str:
    found = []
    for node in (cell for k, cell in cells.items() if k not in _UNSHOWN):
        if isinstance(node, ast.List | ast.Tuple):
            found.append(label(states, {str(i): item for i, item in enumerate(node.elts)}))
        elif isinstance(member := states.flow.single(node), Member):
            found.append(member.name.lower())
        elif isinstance(text := syntax.literal(node), str):
            found.append(printable(text))
        elif not syntax.is_none(node) and not (found and _is_effect(states, node)):
            found.append(shorten(node))
    return ", ".join(found[:2])


def _is_effect(states: KnownStates, node: ast.expr) -> bool:
    """Whether the table entry `node` is a function that returns nothing: an action, not a guard."""
    return not all(states.flow.cell(f, RESULT).writes for f in states.flow.functions(node))


def _stored(states: KnownStates, origin: Origin) -> ast.AST:
    """The whole expression that gives `origin`'s target in a table: `Walk()`, not just `Walk`."""
    node = origin.places[0]
    call = states.flow.index.parent[node]
    return call if isinstance(call, ast.Call) and call.func is node else node


def _cells(states: KnownStates, origin: Origin) -> Columns:
    """The other entries, by column, of the table row (a literal or a call) around `origin`."""
    index = states.flow.index
    node = _stored(states, origin)
    levels: list[Columns] = []
    while (level := _level(states.flow, node, origin.keyed and not any(levels))) is not None:
        levels.append(level)
        node = index.parent[node]
    found: Columns = {}
    for depth, level in enumerate(reversed(levels)):
        found |= {f"{depth}.{k}" if k[:1].isdigit() else k: cell for k, cell in level.items()}
    return found


def _level(flow: ValueFlow, node: ast.AST, keyed: bool) -> Columns | None:
    match outer := flow.index.parent[node]:
        case ast.Dict(keys, values) if key := flow.entries[flow.containers(outer)[0]].get(node):
            if keyed and syntax.literal(key) in _TARGETS:
                pairs = zip(keys, values, strict=True)
                return {str(syntax.literal(k)): v for k, v in pairs if v is not node}
            return _numbered(_spread(key), node)
        case ast.Tuple() if keyed and isinstance(flow.index.parent[outer], ast.Return):
            return None  # `return data, self.waiting` gives two results, and is no row.
        case ast.Tuple(items) | ast.List(items) | ast.Set(items):
            return _numbered(items, node) if keyed else {}
        case ast.keyword():
            return {}
        case ast.Call(function, args, keywords) if node is not function:
            named = {k.arg: k.value for k in keywords if k.arg and k is not node}
            receiver = {"(receiver)": function.value} if isinstance(function, ast.Attribute) else {}
            return _numbered(args, node) | named | receiver
        case ast.Assign([ast.Subscript() as target]):
            return _numbered(_keys(target), node)
    return None


def _keys(target: ast.expr) -> list[ast.expr]:
    """The keys of a lookup: `a` and `b` of `table[a][b]`."""
    return _keys(target.value) + _spread(target.slice) if isinstance(target, ast.Subscript) else []


def _spread(key: ast.expr) -> list[ast.expr]:
    return key.elts if isinstance(key, ast.Tuple) else [key]


def _numbered(items: list[ast.expr], target: ast.AST) -> Columns:
    return {str(position): item for position, item in enumerate(items) if item is not target}


def _source_column(states: KnownStates, rows: list[Columns]) -> str | None:
    """Find which column of `rows` holds the states that the transitions leave.

    It is one with a name like `source`, or else the one with the most states. States are counted
    because an event may share a state's name. None if no column qualifies.
    """

    def count(column: str) -> tuple[bool, int]:
        found = [_known(states, row[column]) for row in rows if column in row]
        return column in _SOURCES, len({state for known in found for state in known})

    best = max((column for column in rows[0] if all(column in row for row in rows)), key=count)
    return best if any(count(best)) else None


def _known(states: KnownStates, node: ast.expr) -> list[KnownState]:
    flow = states.flow
    nodes = [item for container in flow.containers(node) for item in flow.entries[container]]
    values = (flow.single(item) for item in nodes or [node] if not states.variable.is_read_by(item))
    return list(filter(None, map(states.get, values)))
