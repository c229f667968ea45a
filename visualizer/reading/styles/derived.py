"""A state that a property works out from flags: `"duck" if self.ducking else "idle"`."""

import ast
from collections.abc import Iterator

from visualizer.reading.flow import syntax
from visualizer.reading.flow.solver import ValueFlow
from visualizer.reading.flow.values import OPAQUE, SELF, Cell
from visualizer.reading.states.variable import IDENTIFYING


def is_derived(flow: ValueFlow, result: Cell) -> bool:
    """Whether a computed value depends on several variables that change in play."""
    changing: set[str] = set()
    followed = {result}
    nodes = list(_with_tests(flow, result))
    for node in nodes:
        cells = [cell for cell in flow.cells(node) if cell.name != SELF]
        for cell in cells:
            if cell.is_temporary and cell not in followed:
                followed.add(cell)
                nodes += _with_tests(flow, cell)
        if _changes(flow, node, cells):
            changing.add(_identity(node, cells))
        else:
            nodes += [child for child in ast.iter_child_nodes(node) if child in flow.index.parent]
    return len(changing) > 1


def _with_tests(flow: ValueFlow, cell: Cell) -> Iterator[ast.AST]:
    """The expressions that give the local or result `cell` its value, and the tests round them."""
    for write in (node for node in cell.writes if isinstance(node, ast.expr)):
        yield write
        for outer in flow.index.ancestors(write):
            if isinstance(outer, ast.If | ast.Match):
                yield outer.test if isinstance(outer, ast.If) else outer.subject


def _changes(flow: ValueFlow, node: ast.AST, cells: list[Cell]) -> bool:
    name = syntax.last_name(node)
    if name in IDENTIFYING or name.isupper() or flow.containers(node):
        return False
    if isinstance(node, ast.Attribute) and not cells:
        return OPAQUE in flow.receivers(node)  # The player's, which the game changes.
    scopes = (flow.index.scope_of[w] for c in cells if not c.is_temporary for w in c.writes)
    is_item = isinstance(node, ast.Subscript) and syntax.literal(node.slice) is not None
    is_variable = bool(name) or is_item or syntax.is_top(node)
    return is_variable and any(scope.is_function and not scope.is_constructor for scope in scopes)


def _identity(node: ast.AST, cells: list[Cell]) -> str:
    """A key that identifies the variable which `node` reads, the same for every read."""
    owner = cells[0].scope if cells else None
    return f"{owner.name}.{cells[0].name}" if owner else ast.unparse(node)
