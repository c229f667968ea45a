"""The line to show for a change that no request explains, in a lesson and in a game alike."""

import ast
from collections.abc import Sequence
from functools import lru_cache

from visualizer.model.events import Current, is_pop
from visualizer.model.machine import BACK, Machine
from visualizer.model.names import words
from visualizer.sources import Source


def writer_of(
    calls: Sequence[tuple[Source, int]], machine: Machine | None, before: Current, after: Current
) -> int:
    """Choose the call that chose the new state, and return its position in `calls`.

    `calls` has the file and line of each running call, innermost first. A setter is passed over.
    """
    # Where the source shows pops, one that no request asked for only makes room for a push.
    if is_pop(before, after) and machine and any(edge.target == BACK for edge in machine.edges):
        return 0
    return next((at for at, call in enumerate(calls) if not _only_passes_on(*call)), 0)


@lru_cache(maxsize=1024)
def _only_passes_on(source: Source, line: int) -> bool:
    """Whether a line just passes on a parameter, as in `self.state = new_state`.

    The function's caller then chose the state. Any line of a function with "pop" in its name
    counts too.
    """
    around = [node for node in _statements(source) if node.lineno <= line <= (node.end_lineno or 0)]
    functions = [n for n in around if isinstance(n, ast.FunctionDef | ast.AsyncFunctionDef)]
    if not functions:
        return False
    if "pop" in words(functions[-1].name):
        return True
    given = {node.arg for node in ast.walk(functions[-1].args) if isinstance(node, ast.arg)}
    given -= {"self", "cls"}
    for node in ast.walk(functions[-1]):
        match node:
            case ast.Assign([ast.Name(name)], value) if _is_given(value, given):
                given.add(name)
    match around[-1]:
        case ast.Assign(_, value):
            return _is_given(value, given)
        case ast.Expr(ast.Call(_, [first, *_])) | ast.Return(ast.Call(_, [first, *_])):
            return _is_given(first, given)
    return False


@lru_cache(maxsize=8)
def _statements(source: Source) -> list[ast.stmt]:
    """A file's statements, outermost first. There are none if only a newer Python can read it."""
    try:
        return [node for node in ast.walk(source.parse()) if isinstance(node, ast.stmt)]
    except SyntaxError:
        return []


def _is_given(node: ast.expr, given: set[str]) -> bool:
    """Whether `node` has the form `x`, `x()`, `d[x]` or `d.get(x)`, for a name `x` in `given`."""
    match node:
        case ast.Name(name):
            return name in given
        case ast.Subscript(_, key) | ast.Call(ast.Attribute(attr="get"), [key, *_]):
            return _is_given(key, given)
        case ast.Call(called):
            return _is_given(called, given)
    return False
