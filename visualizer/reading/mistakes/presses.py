"""A key press that a game tests only in its fixed step, which some frames skip.

A controller's run shows this. A game's has too little detail, so its source must leave no doubt.
"""

import ast
from collections.abc import Iterator

from visualizer.model.machine import SourceMistake
from visualizer.model.names import words
from visualizer.reading.conditions.labels import shorten
from visualizer.reading.flow import syntax
from visualizer.reading.flow.solver import ValueFlow
from visualizer.reading.raw import RawMachine

_LONGEST_CHAIN = 6
"""The most calls to follow upwards from a guard."""


def missed_presses(machine: RawMachine) -> Iterator[SourceMistake]:
    """Find a guard in a fixed step, which some frames skip, for a press that lasts one frame."""
    flow = machine.states.flow
    for test in {test.node: None for one in machine.transitions for test in one.tests if test.held}:
        for part in syntax.conjuncts(test) if _is_in_fixed_step(flow, test) else ():
            if _lasts_one_frame(flow, part):
                yield SourceMistake("missed-press", flow.index.place(part), (shorten(part),))


def _lasts_one_frame(flow: ValueFlow, node: ast.expr) -> bool:
    """Whether `node` asks for this frame's presses, or is a flag that every frame clears."""
    if isinstance(node, ast.Subscript):
        givers = [write for cell in flow.cells(node.value) for write in cell.writes] or [node.value]
        return all(syntax.called(giver) == "get_just_pressed" for giver in givers)
    cells = flow.cells(node)
    values = {w: getattr(w, "value", None) for cell in cells for w in cell.writes}
    if not all(type(value) is bool for value in values.values()):
        return False
    clearing = [write for write, value in values.items() if not value]
    return (
        any(value and _is_on_press(flow, write) for write, value in values.items())
        and any(_is_on_every_frame(flow, write) for write in clearing)
        and not any(_is_in_fixed_step(flow, write) for write in clearing)
        and all(
            _is_in_fixed_step(flow, read) for read in flow.uses.reads(cells) if syntax.is_read(read)
        )
    )


def _is_on_press(flow: ValueFlow, node: ast.AST) -> bool:
    tests = (outer.test for outer in flow.index.ancestors(node) if isinstance(outer, ast.If))
    is_for_keys = any("KEYDOWN" in ast.unparse(test) for test in tests)
    return is_for_keys or flow.index.scope_of[node].name == "on_key_press"


def _is_on_every_frame(flow: ValueFlow, node: ast.AST) -> bool:
    """Whether `node` is in the main loop or in an update, under no test."""
    outer = flow.index.parent[flow.index.statement(node)]
    name = outer.name if isinstance(outer, ast.FunctionDef) else ""
    return isinstance(outer, ast.While) or "update" in words(name)


def _is_in_fixed_step(flow: ValueFlow, node: ast.AST, depth: int = 0) -> bool:
    """Whether `node` runs only in Arcade's `on_fixed_update`, or in a loop that catches up."""
    scope = flow.index.scope_of[node]
    if scope.name == "on_fixed_update" or any(map(_catches_up, flow.index.ancestors(node))):
        return True
    calls = flow.callers.get(scope, ()) if depth < _LONGEST_CHAIN else ()
    return bool(calls) and all(_is_in_fixed_step(flow, call, depth + 1) for call in calls)


def _catches_up(loop: ast.AST) -> bool:
    """Whether `loop` is like `while lag >= STEP: lag -= STEP`, which may not run at all."""
    match loop:
        case ast.While(ast.Compare(lag, [ast.Gt() | ast.GtE()], [step]), body):
            return f"{ast.unparse(lag)} -= {ast.unparse(step)}" in map(ast.unparse, body)
    return False
