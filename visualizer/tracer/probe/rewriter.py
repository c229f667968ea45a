"""Put taps into a game's syntax tree, where statelab's plan wants them.

    if self.ticks > 15:             if taps.read(0, self.ticks) > 15:
        self.state = WALK               taps[self, "state"] = taps.request(0, self) or WALK

Everything is evaluated once, and in the same order. The real name is "@taps", which no game has.
"""

from __future__ import annotations

import ast
from types import CodeType
from typing import Any

from .trees import UNTOUCHED, after, as_statement, compile_rewritten, mangled, probe

TAPS = "@taps"
_MUTATORS = {"append", "pop", "clear", "insert", "remove", "extend", "appendleft", "popleft"}
_PLAIN_CONTEXTS = {"dict", "SimpleNamespace"}
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def compile_with_taps(source: bytes, file: str, plan: dict[str, Any]) -> CodeType:
    tree = compile(source, file, "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
    return compile_rewritten(lambda: _Rewriter(plan).visit(tree), file)


def _span(node: Any) -> str:
    return f"{node.lineno}:{node.col_offset}:{node.end_lineno}:{node.end_col_offset}"


def _last_name(node: ast.AST) -> str | None:
    return getattr(node, "attr", None) or getattr(node, "id", None)


class _Rewriter:
    def __init__(self, plan: dict[str, Any]) -> None:
        self._plan = plan
        self._names, self._stacks = set(plan["names"]), set(plan["stacks"])
        self._scopes: list[Any] = []

    def visit(self, node: Any) -> Any:
        if isinstance(node, ast.JoinedStr) or isinstance(node, ast.AnnAssign) and not node.value:
            return node
        is_scope = isinstance(node, (*_FUNCTIONS, ast.ClassDef))
        for field, value in ast.iter_fields(node):
            if field in UNTOUCHED:
                continue
            self._scopes += [node] * (is_scope and field == "body")
            if isinstance(value, list):
                value[:] = [new for child in value for new in self._child(child)]
            elif isinstance(value, ast.AST):
                setattr(node, field, self.visit(value))
            if is_scope and field == "body":
                self._add_entry(node)
                self._scopes.pop()
        return (
            ast.copy_location(self._expression(node), node) if isinstance(node, ast.expr) else node
        )

    def _child(self, child: Any) -> list[Any]:
        if isinstance(child, ast.stmt):
            return self._statement(child)
        return [self.visit(child) if isinstance(child, ast.AST) else child]

    def _statement(self, node: ast.stmt) -> list[ast.stmt]:
        request = None if isinstance(node, ast.Expr) else self._request(node)
        later = [self._after_store(part) for part in _stored_by(node)]
        if isinstance(node, ast.ClassDef) and node.name in self._plan["holding_classes"]:
            later.append(probe("taps.made", ast.Name(node.name, ast.Load())))
        before = [as_statement(request, node)] if request else []
        return [*before, self.visit(node), *(as_statement(tap, node) for tap in later if tap)]

    def _after_store(self, target: ast.expr) -> ast.expr | None:
        if isinstance(target, ast.Subscript) and _last_name(target.value) in self._stacks:
            return probe("taps.look")
        if not isinstance(target.ctx, ast.Store) or not isinstance(target, ast.Name):  # type: ignore[attr-defined]
            return None
        scope = self._scopes[-1] if self._scopes else None
        if target.id not in self._names or isinstance(scope, ast.ClassDef):
            return None
        is_global = scope is None or any(
            isinstance(part, ast.Global) and target.id in part.names for part in ast.walk(scope)
        )
        value = ast.Name(target.id, ast.Load())
        if is_global:
            return probe("taps.name", target.id, value)
        if scope and [scope.lineno, target.id] in self._plan["locals"]:
            nothing = ast.arguments([], [], None, [], [], None, [])
            return probe("taps.name", target.id, value, ast.Lambda(nothing, value))
        return None

    def _expression(self, node: ast.expr) -> ast.expr:
        context = getattr(node, "ctx", ast.Load())
        if isinstance(context, ast.Store):
            return self._store(node)
        if isinstance(context, ast.Del) or isinstance(node, (ast.Starred, ast.Slice)):
            return node
        new = self._call(node) if isinstance(node, ast.Call) else node
        if isinstance(node, ast.Dict) and any(self._is_key(key) for key in node.keys):
            new = probe("taps.made", node)
        span, operands, flags = _span(node), self._plan["operands"], self._plan["flags"]
        if span in operands:
            new = probe("taps.read", operands[span], ast.copy_location(new, node))
        if span in flags:
            new = probe("taps.flag", flags[span], new, *self._subject())
        request = self._request(node)
        return after(request, ast.copy_location(new, node)) if request else new

    def _store(self, node: ast.expr) -> ast.expr:
        taps: ast.expr = ast.Name(TAPS, ast.Load())
        if isinstance(node, ast.Attribute) and self._mangled(node.attr) in self._names:
            key = [node.value, ast.Constant(self._mangled(node.attr))]
        elif isinstance(node, ast.Subscript) and self._is_key(node.slice):
            taps, key = ast.Attribute(taps, "items", ast.Load()), [node.value, node.slice]
        else:
            return node
        return ast.Subscript(taps, ast.Tuple(key, ast.Load()), ast.Store())

    def _call(self, node: ast.Call) -> ast.expr:
        called = node.func
        name = _last_name(called)
        if name == "setattr" and len(node.args) == 3 and not node.keywords:
            return probe("taps.setattr", called, *node.args)
        has_state = any(keyword.arg in self._names for keyword in node.keywords)
        if name in self._plan["made"] or (has_state and name in _PLAIN_CONTEXTS):
            return probe("taps.made", node)
        if name == "update" and any(word.arg in self._plan["keys"] for word in node.keywords):
            node.func, node.args = probe("taps.update").func, [called, *node.args]
            return node
        if isinstance(called, ast.Attribute) and name in _MUTATORS:
            return probe("taps.look", node) if _last_name(called.value) in self._stacks else node
        return node

    def _request(self, node: ast.AST) -> ast.expr | None:
        number = self._plan["requests"].get(_span(node))
        return None if number is None else probe("taps.request", number, *self._subject())

    def _add_entry(self, node: Any) -> None:
        """Add probes at a function's start, to report a hook's call and any state passed in."""
        if not isinstance(node, _FUNCTIONS):
            return
        parameters = (*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs)
        taps = [self._after_store(ast.Name(p.arg, ast.Store())) for p in parameters]
        if (number := self._plan["hooks"].get(str(node.lineno))) is not None:
            taps.append(probe("taps.hook", number, *self._subject()))
        start = int(ast.get_docstring(node) is not None)
        node.body[start:start] = [as_statement(tap, node) for tap in taps if tap]

    def _subject(self) -> list[ast.expr]:
        """The enclosing function's first parameter, usually `self`, as a list of one `ast.Name`.

        The list is empty if there is no such parameter, or if the function deletes it.
        """
        scope = self._scopes[-1] if self._scopes else None
        if not isinstance(scope, _FUNCTIONS):
            return []
        first = [parameter.arg for parameter in (*scope.args.posonlyargs, *scope.args.args)][:1]
        deleted = (n for n in ast.walk(scope) if isinstance(getattr(n, "ctx", None), ast.Del))
        if any(isinstance(name, ast.Name) and name.id in first for name in deleted):
            return []
        return [ast.Name(name, ast.Load()) for name in first]

    def _is_key(self, node: ast.AST | None) -> bool:
        return isinstance(node, ast.Constant) and node.value in self._plan["keys"]

    def _mangled(self, name: str) -> str:
        owners = [scope.name for scope in self._scopes if isinstance(scope, ast.ClassDef)]
        return mangled(name, owners[-1] if owners else None)


def _stored_by(node: ast.stmt) -> list[ast.expr]:
    """The targets of an assignment or a `del`, with tuples taken apart."""
    found: list[ast.expr] = list(getattr(node, "targets", ()))
    if isinstance(node, (ast.AnnAssign, ast.AugAssign)) and node.value:
        found.append(node.target)
    for target in found:
        found += getattr(target, "elts", ())
    return found
