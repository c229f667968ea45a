"""Put probes into a game's syntax tree, where statelab's plan wants them.

    if self.ticks > 15:         if requests.read(0, self.ticks) > 15:
        self.state = WALK           probes[self, "state"] = requests.request(0, self) or WALK

Everything is evaluated once, and in the same order. The real name is "@probes", which no game has.
"""

from __future__ import annotations

import ast
from copy import deepcopy
from types import CodeType
from typing import Any

from .replacements import ReplacementProbes
from .trees import (
    Rewriter,
    after,
    as_statement,
    compile_rewritten,
    is_load,
    last_name,
    mangled,
    probe,
)

_MUTATORS = {"append", "pop", "clear", "insert", "remove", "extend", "appendleft", "popleft"}
_PLAIN_CONTEXTS = {"dict", "SimpleNamespace"}


def compile_with_probes(source: bytes, file: str, plan: dict[str, Any]) -> CodeType:
    tree = compile(source, file, "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
    last = ReplacementProbes(
        plan["names"], plan["stacks"], lambda f: str(f.lineno) in plan["hooks"]
    )
    return compile_rewritten(lambda: last.visit(LightProbes(plan).visit(tree)), file)


def _span(node: Any) -> str:
    return f"{node.lineno}:{node.col_offset}:{node.end_lineno}:{node.end_col_offset}"


class LightProbes(Rewriter):
    """A rewriter that gives a game's file the few probes that see its changes and their causes."""

    def __init__(self, plan: dict[str, Any]) -> None:
        super().__init__()
        self._plan = plan
        self._names, self._stacks = set(plan["names"]), set(plan["stacks"])
        self._has_rows = bool(plan["tables"])
        """Whether lookups get probes. In a function they do only if it names a table's state."""

    def visit(self, node: Any) -> Any:
        if isinstance(node, ast.JoinedStr) or isinstance(node, ast.AnnAssign) and not node.value:
            return node
        return super().visit(node)

    def _body(self, definition: Any, body: list[ast.stmt]) -> list[ast.stmt]:
        tables = self._plan["tables"]
        has_rows = tables and any(last_name(node) in tables for node in ast.walk(definition))
        can_suspend = isinstance(definition, ast.AsyncFunctionDef) or any(
            isinstance(node, (ast.Yield, ast.YieldFrom)) for node in ast.walk(definition)
        )
        with self._setting(_has_rows=has_rows):
            body = super()._body(definition, body)
        if not self._in_function:
            return body
        arguments = definition.args
        parameters = (*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs)
        probes = [self._after_store(ast.Name(p.arg, ast.Store())) for p in parameters]
        if (number := self._plan["hooks"].get(str(definition.lineno))) is not None:
            probes.append(probe("probes.hook", number, can_suspend, *self._first_parameter()))
            if can_suspend and body:
                ending = [as_statement(probe("probes.hook_ends"), definition)]
                body = [ast.copy_location(ast.Try(body, [], [], ending), definition)]
        return [*(as_statement(call, definition) for call in probes if call), *body]

    def _statement(self, node: ast.stmt) -> list[ast.stmt]:
        request = None if isinstance(node, ast.Expr) else self._request(node)
        first = [request, *(self._row_use(node) if self._has_rows else ())]
        later = [self._after_store(part) for part in _stored_by(node)]
        for target in _stored_by(node):
            for group in self._plan["flag_writes"].get(_span(target), ()):
                context = [deepcopy(target.value)] if isinstance(target, ast.Attribute) else []
                later.append(probe("probes.set_flag", *group, *context))
        if isinstance(node, ast.ClassDef) and node.name in self._plan["holding_classes"]:
            later.append(probe("probes.made", ast.Name(node.name, ast.Load())))
        return [
            *(as_statement(call, node) for call in first if call),
            self.visit(node),
            *(as_statement(call, node) for call in later if call),
        ]

    def _after_store(self, target: ast.expr) -> ast.expr | None:
        if isinstance(target, ast.Subscript) and last_name(target.value) in self._stacks:
            return probe("probes.look")
        if not (isinstance(target, ast.Name) and isinstance(target.ctx, ast.Store)):
            return None
        scope = self._scope
        if target.id not in self._names or isinstance(scope, ast.ClassDef):
            return None
        is_global = scope is None or any(
            isinstance(part, ast.Global) and target.id in part.names for part in ast.walk(scope)
        )
        value = ast.Name(target.id, ast.Load())
        if is_global:
            return probe("probes.name", target.id, value)
        if scope and [scope.lineno, target.id] in self._plan["locals"]:
            nothing = ast.arguments([], [], None, [], [], None, [])
            return probe("probes.name", target.id, value, ast.Lambda(nothing, value))
        return None

    def _expression(self, node: ast.expr) -> ast.expr:
        if isinstance(getattr(node, "ctx", None), ast.Store):
            return ast.copy_location(self._store(node), node)
        if not is_load(node) or isinstance(node, (ast.Starred, ast.Slice)):
            return node
        new = self._call(node) if isinstance(node, ast.Call) else node
        if isinstance(node, ast.Dict) and any(self._is_key(key) for key in node.keys):
            new = probe("probes.made", node)
        if new is node and self._has_rows:
            new = self._row_lookup(node)
        span, flags = _span(node), self._plan["flags"]
        for name, kind in (("rows.entry", "entries"), ("requests.read", "operands")):
            if span in self._plan[kind]:
                new = probe(name, self._plan[kind][span], ast.copy_location(new, node))
        if span in self._plan["guards"]:
            new = self._guard(self._plan["guards"][span], ast.copy_location(new, node))
        if span in flags:
            new = probe("requests.flag", flags[span], new, *self._first_parameter())
        new, request = ast.copy_location(new, node), self._request(node)
        return after(request, new) if request else new

    def _guard(self, number: int, test: ast.expr) -> ast.expr:
        """Build `(not on or log(True)) if test else (on and log(False))`, which is cheap if off."""
        is_on = ast.Attribute(ast.Name("@guards", ast.Load()), "is_on", ast.Load())
        met, unmet = (
            probe("guards.test", number, b, *self._first_parameter()) for b in (True, False)
        )
        when_true = ast.BoolOp(ast.Or(), [ast.UnaryOp(ast.Not(), is_on), met])
        return ast.IfExp(test, when_true, ast.BoolOp(ast.And(), [deepcopy(is_on), unmet]))

    def _store(self, node: ast.expr) -> ast.expr:
        probes: ast.expr = ast.Name("@probes", ast.Load())
        if isinstance(node, ast.Attribute) and mangled(node.attr, self._class) in self._names:
            key = [node.value, ast.Constant(mangled(node.attr, self._class))]
        elif isinstance(node, ast.Subscript) and self._is_key(node.slice):
            probes, key = ast.Attribute(probes, "items", ast.Load()), [node.value, node.slice]
        else:
            return node
        return ast.Subscript(probes, ast.Tuple(key, ast.Load()), ast.Store())

    def _call(self, node: ast.Call) -> ast.expr:
        called = node.func
        name = last_name(called)
        if name == "setattr" and len(node.args) == 3 and not node.keywords:
            return probe("probes.setattr", called, *node.args)
        has_state = any(keyword.arg in self._names for keyword in node.keywords)
        if name in self._plan["made"] or (has_state and name in _PLAIN_CONTEXTS):
            return probe("probes.made", node)
        if name == "update" and any(word.arg in self._plan["keys"] for word in node.keywords):
            node.func, node.args = probe("probes.update").func, [called, *node.args]
            return node
        if isinstance(called, ast.Attribute) and name in _MUTATORS:
            return probe("probes.look", node) if last_name(called.value) in self._stacks else node
        return node

    def _request(self, node: ast.AST) -> ast.expr | None:
        number = self._plan["requests"].get(_span(node))
        return (
            None if number is None else probe("requests.request", number, *self._first_parameter())
        )

    def _is_key(self, node: ast.AST | None) -> bool:
        return isinstance(node, ast.Constant) and node.value in self._plan["keys"]


def _stored_by(node: ast.stmt) -> list[ast.expr]:
    """The targets of an assignment or a `del`, with tuples taken apart."""
    found: list[ast.expr] = list(getattr(node, "targets", ()))
    if isinstance(node, (ast.AnnAssign, ast.AugAssign)) and node.value:
        found.append(node.target)
    for target in found:
        found += getattr(target, "elts", ())
    return found
