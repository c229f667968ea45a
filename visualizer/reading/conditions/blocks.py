"""The conditions that are written as no `if`: an `except`, and a loop that may not run or end."""

import ast
from itertools import pairwise

from visualizer.reading.conditions.branches import GuardTest
from visualizer.reading.flow import syntax
from visualizer.reading.states.variable import StateVariable


def with_blocks(variable: StateVariable, tests: list[GuardTest], site: ast.AST) -> list[GuardTest]:
    """Return `tests`, with one more for each such block around the request at `site`."""
    index, found = variable.flow.index, list(tests)
    for inner, block in pairwise(index.ancestors_in_scope(site)):
        inside = [at for at, test in enumerate(found) if block in index.ancestors(test.line)]
        shown: ast.expr | None = None
        if isinstance(block, ast.ExceptHandler):
            shown = ast.Name(f"{syntax.last_name(block.type) or 'error'} raised")
        elif isinstance(block, ast.For | ast.While) and inner in block.orelse:
            shown = ast.Name("loop ends with no break")
        elif isinstance(block, ast.For | ast.While) and inner in block.body and not inside:
            shown = _loop_test(variable, block, index.statement(site))
        if shown:
            found.insert(min(inside, default=len(found)), unobserved(shown, block))
    return found


def unobserved(shown: ast.expr, line: ast.AST) -> GuardTest:
    """A test that appears only in a label, because the source has no such expression to probe."""
    return GuardTest(shown, True, shown, line, tests_state=False, is_observed=False)


def _loop_test(
    variable: StateVariable, loop: ast.For | ast.While, request: ast.AST
) -> ast.expr | None:
    """The condition for `loop` to run, if it decides, as `for _ in hits: state = HURT` does."""
    if isinstance(loop, ast.For):
        items = loop.iter
        is_counted = isinstance(items, ast.Tuple | ast.List) or syntax.called(items) == "range"
        is_for_each = syntax.names_in(loop.target) & syntax.names_in(request)
        return None if is_counted or is_for_each else ast.Call(ast.Name("any"), [items], [])
    is_about_state = any(
        variable.is_read_by(node) or variable.storage in variable.flow.cells(node)
        for node in ast.walk(loop.test)
        if isinstance(node, ast.Name | ast.Attribute)
    )
    # A loop around a call is the game's own: `while running: update()`.
    is_plain = isinstance(request, ast.Assign) and request in loop.body
    is_fixed = isinstance(loop.test, ast.Constant)
    return loop.test if is_plain and not (is_fixed or is_about_state) else None
