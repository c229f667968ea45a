"""The rewriter that every level of detail is built on, for lessons and games alike."""

from __future__ import annotations

import ast
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType
from typing import Any

UNTOUCHED = {"annotation", "returns", "type_params", "pattern"}
"""Fields where an added call would be a syntax error, or would show in a type hint's text."""
_DEEPEST = 20_000
"""The recursion limit while rewriting, since a long chain of `elif` is a deep tree."""
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class Rewriter:
    """A walk over a syntax tree that changes nothing. A subclass adds its probes on the way.

    It also has the probes that see which row of a table is picked, which two subclasses use.
    """

    def __init__(self) -> None:
        self._scope: Any = None
        """The innermost function or class."""
        self._class: str | None = None
        self._assigned: list[ast.expr] = []
        """The expressions whose value the current statement assigns unchanged."""
        self._loop_names: list[str] = []

    def visit(self, node: Any) -> Any:
        for name, value in ast.iter_fields(node):
            if name == "body" and isinstance(node, (*FUNCTIONS, ast.ClassDef)):
                owner = node.name if isinstance(node, ast.ClassDef) else self._class
                start = int(ast.get_docstring(node, clean=False) is not None)
                with self._setting(_scope=node, _class=owner, _loop_names=[]):
                    value[start:] = self._body(node, value[start:])
            elif isinstance(value, list) and name not in UNTOUCHED:
                value[:] = self._each(value)
            elif isinstance(value, ast.AST) and name not in UNTOUCHED:
                setattr(node, name, self.visit(value))
        return self._expression(node) if isinstance(node, ast.expr) else node

    @property
    def _in_function(self) -> bool:
        return isinstance(self._scope, FUNCTIONS)

    def _body(self, definition: Any, body: list[ast.stmt]) -> list[ast.stmt]:
        """Rewrite the `body` of a function or a class, which has no docstring in it."""
        return self._each(body)

    def _statement(self, node: ast.stmt) -> list[ast.stmt]:
        return [self.visit(node)]

    def _expression(self, node: ast.expr) -> ast.expr:
        """Rewrite an expression whose parts have been rewritten already."""
        return node

    def _each(self, nodes: list[Any]) -> list[Any]:
        found: list[Any] = []
        for node in nodes:
            if isinstance(node, ast.stmt):
                names = (
                    _stored_names(node.target) if isinstance(node, ast.For) else self._loop_names
                )
                with self._setting(_assigned=_assigned(node), _loop_names=names):
                    found += self._statement(node)
            else:
                found.append(self.visit(node) if isinstance(node, ast.AST) else node)
        return found

    @contextmanager
    def _setting(self, **attributes: object) -> Iterator[None]:
        before = {name: getattr(self, name) for name in attributes}
        vars(self).update(attributes)
        yield
        vars(self).update(before)

    def _first_parameter(self) -> list[ast.expr]:
        """The enclosing function's first parameter, usually `self`, as a list of one `ast.Name`.

        The list is empty if there is no such parameter, or if the function deletes it.
        """
        if not self._in_function:
            return []
        arguments = self._scope.args
        first = [parameter.arg for parameter in (*arguments.posonlyargs, *arguments.args)][:1]
        deleted = (n for n in ast.walk(self._scope) if isinstance(getattr(n, "ctx", None), ast.Del))
        is_deleted = any(isinstance(name, ast.Name) and name.id in first for name in deleted)
        return [] if is_deleted else _loads(first)

    def _row_use(self, node: ast.stmt) -> list[ast.expr]:
        """The probe for a simple statement that uses a loop's variables, which may hold a row."""
        parts = () if hasattr(node, "body") or hasattr(node, "cases") else ast.walk(node)
        reads = {last_name(part) for part in parts if is_load(part)}
        return [probe("rows.use", *_loads(self._loop_names))] if reads & {*self._loop_names} else []

    def _row_lookup(self, node: ast.expr) -> ast.expr:
        """Add a probe to `node` if it may pick a row out of a transition table."""
        is_assigned = node in self._assigned
        if isinstance(node, ast.Subscript):
            if not any(isinstance(part, (ast.Slice, ast.Starred)) for part in ast.walk(node.slice)):
                return probe("rows.item", is_assigned, node.value, node.slice)
        elif isinstance(node, ast.Call) and node.args and not node.keywords:
            if isinstance(node.func, ast.Attribute) and node.func.attr == "get":
                return probe("rows.get", is_assigned, node.func, *node.args)
        elif isinstance(node, (ast.ListComp, ast.SetComp, ast.GeneratorExp)):
            names = [name for loop in node.generators for name in _stored_names(loop.target)]
            node.elt = after(probe("rows.use", *_loads(names)), node.elt)
        return node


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


def last_name(node: ast.AST) -> str | None:
    """The last name in a dotted name: "state", for `self.state` and for `state`."""
    return getattr(node, "attr", None) or getattr(node, "id", None)


def is_load(node: ast.AST) -> bool:
    """Whether `node` is read, and is not the target of an assignment or a `del`."""
    return isinstance(getattr(node, "ctx", ast.Load()), ast.Load)


def _loads(names: list[str]) -> list[ast.expr]:
    return [ast.Name(name, ast.Load()) for name in names]


def _stored_names(target: ast.expr) -> list[str]:
    nodes = (node for node in ast.walk(target) if isinstance(node, ast.Name))
    return [node.id for node in nodes if isinstance(node.ctx, ast.Store)]


def _assigned(node: ast.stmt) -> list[ast.expr]:
    """The assigned value and its pieces: `x = A if t else B()` also gives `A`, `B()` and `B`."""
    found = [node.value] if isinstance(node, (ast.Assign, ast.AnnAssign)) and node.value else []
    for value in found:
        if isinstance(value, ast.IfExp):
            found += [value.body, value.orelse]
        elif isinstance(value, ast.Call):
            found.append(value.func)
    return found
