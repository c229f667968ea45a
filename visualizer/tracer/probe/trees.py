"""Helpers for every rewriter of a syntax tree, the lessons' included."""

from __future__ import annotations

import ast
import sys
import warnings
from collections.abc import Callable
from types import CodeType
from typing import Any

UNTOUCHED = {"annotation", "returns", "type_params", "pattern"}
"""Fields where an added call would be a syntax error, or would show in a type hint's text."""
_DEEPEST = 20_000
"""The recursion limit while rewriting, since a long chain of `elif` is a deep tree."""


def compile_rewritten(rewrite: Callable[[], ast.Module], file: str) -> CodeType:
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(_DEEPEST)
    try:
        tree = ast.fix_missing_locations(rewrite())
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return compile(tree, file, "exec", dont_inherit=True)
    finally:
        sys.setrecursionlimit(limit)


def probe(name: str, *arguments: Any) -> ast.Call:
    """Build the syntax tree of a call to a probe: `@calls.line(3)` for "calls.line" and 3.

    The @ keeps the name apart from any that a program can have.
    """
    receiver, method = name.split(".")
    function = ast.Attribute(ast.Name(f"@{receiver}", ast.Load()), method, ast.Load())
    return ast.Call(
        function, [a if isinstance(a, ast.expr) else ast.Constant(a) for a in arguments], []
    )


def after(call: ast.expr, node: ast.expr) -> ast.expr:
    """Build an expression that runs `call` and then gives `node`. `call` must return None."""
    return ast.copy_location(ast.BoolOp(ast.Or(), [call, node]), node)


def as_statement(call: ast.expr, where: Any) -> ast.stmt:
    statement = ast.Expr(call)
    # On one line, as Python reports a call that spans several at the last of them.
    statement.lineno = statement.end_lineno = where.lineno
    statement.col_offset = statement.end_col_offset = 0
    return statement


def mangled(name: str, owner: str | None) -> str:
    """An attribute's name as Python stores it: `_Player__state` for `__state` in `Player`."""
    is_private = owner and name.startswith("__") and not name.endswith("__")
    return f"_{str(owner).lstrip('_')}{name}" if is_private else name
