"""A setter that refuses the moves which a table lacks: `if new in ALLOWED[self.state]`."""

import ast
from collections.abc import Iterator

from visualizer.reading.conditions.call_paths import CallPaths
from visualizer.reading.conditions.narrowing import EVERY, StateSet, only
from visualizer.reading.flow import syntax
from visualizer.reading.flow.values import RESULT, Cell
from visualizer.reading.raw import RawMachine, RawTransition
from visualizer.reading.states.known import KnownState, KnownStates
from visualizer.reading.states.variable import parameters_in
from visualizer.reading.styles import own_class

Row = tuple[list[KnownState] | None, ast.AST]
"""A table's source states, or None if unknown, and the expression that lists their targets."""


def sources_of(paths: CallPaths, write: ast.AST, target: KnownState) -> StateSet:
    """The states from which the setter that contains `write` allows a move to `target`."""
    flow, found = paths.states.flow, EVERY
    asked = parameters_in(flow, write)
    for test in paths.branches.condition(write).tests if asked else ():
        for part in syntax.conjuncts(test.shown):
            found &= _listing(paths.states, list(_checked(paths, part, asked)), target)
    return found


def for_unknown_targets(paths: CallPaths, machine: RawMachine) -> Iterator[RawTransition]:
    """Yield transitions to states that no request names, taken from a table of allowed moves.

    This applies only if a setter is never given a value, or some request is unresolved.
    """
    states, named = (
        paths.states,
        {transition.target for transition in machine.transitions if not transition.starts},
    )
    for write in states.variable.cell.writes:
        is_unused = not any(cell.writes for cell in parameters_in(states.flow, write))
        for target in states.all if is_unused or machine.unresolved else ():  # The list grows.
            sources = sources_of(paths, write, target)
            if sources and sources.narrows and target not in named:
                for state in filter(None, (*sources.states, target)):
                    state.tested_at(write)
                yield RawTransition(sources, target, write, write, event="")


def _checked(paths: CallPaths, test: ast.AST, asked: list[Cell]) -> Iterator[Row]:
    """The rows of the table in which `test` looks up the requested state.

    `asked` holds the setter's parameters. A helper, as in `self.can(new)`, is followed too.
    """
    states, flow = paths.states, paths.states.flow
    match test:
        case ast.Compare(ast.Tuple([source, new]), [ast.In()], [table]):
            if states.variable.is_read_by(source) and parameters_in(flow, new) == asked:
                for pair in (item for c in flow.containers(table) for item in flow.entries[c]):
                    if isinstance(pair, ast.Tuple) and len(pair.elts) == 2:
                        yield states.meant_by(pair.elts[0]), pair.elts[1]
        case ast.Compare(new, [ast.In()], [table]) if parameters_in(flow, new) == asked:
            yield from _rows(paths, table)
        case ast.Call(function, [*_, new]) if parameters_in(flow, new) == asked:
            for helper in flow.functions(function):
                own = [flow.cell(helper, name) for name in helper.parameters[-1:]]
                results = [n for n in flow.cell(helper, RESULT).writes if type(n) is ast.Compare]
                yield from (row for result in results for row in _checked(paths, result, own))


def _rows(paths: CallPaths, node: ast.AST) -> Iterator[Row]:
    """Yield `(sources, targets)` for each row that a lookup like `ALLOWED[state]` may give."""
    states, flow = paths.states, paths.states.flow
    is_current, lookup = states.variable.is_read_by, syntax.as_lookup(node)
    if lookup and is_current(lookup.key):
        for table in flow.containers(lookup.container):
            for item, key in flow.entries[table].items():
                yield states.meant_by(key) if key else None, item
    elif isinstance(node, ast.Attribute):
        is_own = states.variable.cell.name == own_class.NAME and states.flow.is_self(node.value)
        for cls, owners in states.owners.items() if is_own or is_current(node.value) else ():
            yield from ((owners, item) for item in flow.cell(cls, node.attr).writes)
    elif isinstance(node, ast.Name) and not isinstance(behind := flow.behind(node), ast.Name):
        yield from _rows(paths, behind)


def _listing(states: KnownStates, rows: list[Row], target: KnownState) -> StateSet:
    found: list[KnownState] = []
    for sources, item in rows:
        lists = states.flow.containers(item)
        is_empty = lists and not any(states.flow.entries[listed] for listed in lists)
        is_empty = is_empty and not getattr(item, "args", None)
        listed = [] if is_empty else states.meant_by(item, is_membership=True)
        if sources is None or listed is None:
            return EVERY
        found += sources if target in listed else []
    return only(found) if rows else EVERY
