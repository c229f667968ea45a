"""The conditions that are written as no test: an `except`, and a loop that may have no items."""

import ast
from itertools import pairwise, takewhile

from visualizer.reading.conditions.branches import GuardTest
from visualizer.reading.flow import syntax
from visualizer.reading.flow.index import SourceIndex


def with_blocks(index: SourceIndex, tests: list[GuardTest], site: ast.AST) -> list[GuardTest]:
    """Return `tests`, with one more for each such block around the request at `site`.

    A loop counts only if it alone decides, as `for _ in hits: self.state = HURT` does.
    """
    found = list(tests)
    around = takewhile(lambda node: node is not index.scope_of[site].node, index.ancestors(site))
    for inner, block in pairwise(around):
        inside = [at for at, test in enumerate(found) if block in index.ancestors(test.line)]
        if isinstance(block, ast.ExceptHandler):
            shown: ast.expr = ast.Name(f"{syntax.last_name(block.type) or 'error'} raised")
        elif isinstance(block, ast.For) and inner in block.body and not inside:
            if _is_counted(block.iter) or _names(block.target) & _names(index.statement(site)):
                continue
            shown = ast.Call(ast.Name("any"), [block.iter], [])
        else:
            continue
        test = GuardTest(shown, True, shown, block, tests_state=False, is_observed=False)
        found.insert(min(inside, default=len(found)), test)
    return found


def _is_counted(items: ast.expr) -> bool:
    return isinstance(items, ast.Tuple | ast.List) or syntax.called(items) == "range"


def _names(node: ast.AST) -> set[str]:
    return {name.id for name in ast.walk(node) if isinstance(name, ast.Name)}
