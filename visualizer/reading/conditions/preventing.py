"""The statements that can prevent a transition: an earlier `return`, or a later assignment."""

import ast
from collections.abc import Iterator

from visualizer.reading.flow import syntax
from visualizer.reading.flow.index import SourceIndex


def exits_before(index: SourceIndex, site: ast.AST) -> Iterator[tuple[ast.If, ast.stmt]]:
    """Yield each earlier `if` in the function of `site`, with each `return` or the like in it."""
    around = index.ancestors_in_scope(site)
    for statement in reversed([node for node in around if isinstance(node, ast.stmt)]):
        block = index.block(statement)
        for earlier in block[: block.index(statement)]:
            if isinstance(earlier, ast.If):
                yield from ((earlier, s) for s in _within(earlier) if isinstance(s, syntax.Exit))


def overwrites_after(index: SourceIndex, site: ast.AST) -> Iterator[tuple[ast.If, ast.stmt]]:
    """Yield each `if` that replaces a default such as `new = IDLE`, with each assignment in it."""
    statement = index.statement(site)
    name = _local_set_by(index, statement)
    block = index.block(statement) if name else [statement]
    for later in block[block.index(statement) + 1 :]:
        if not isinstance(later, ast.If):
            if name in syntax.names_in(later):
                return
            continue
        yield from ((later, s) for s in _within(later) if _local_set_by(index, s) == name)


def _local_set_by(index: SourceIndex, statement: ast.AST) -> str | None:
    match statement:
        case ast.Assign([ast.Name(name) as target]) | ast.AnnAssign(ast.Name(name) as target):
            binding = index.binding(target)
            return name if binding and binding[0].is_function else None
    return None


def _within(choice: ast.If) -> Iterator[ast.stmt]:
    """Yield the statements in the arms of `choice`, and of each `if` in them."""
    for statement in (*choice.body, *choice.orelse):
        yield from _within(statement) if isinstance(statement, ast.If) else [statement]
