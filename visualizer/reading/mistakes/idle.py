"""Statements that have no effect. They are found once for a program, whatever its machines."""

import ast
from collections.abc import Iterator
from itertools import chain, islice

from visualizer.model.machine import SourceMistake
from visualizer.reading.flow import syntax
from visualizer.reading.flow.index import SourceIndex
from visualizer.reading.flow.scopes import Scope
from visualizer.reading.flow.solver import ValueFlow
from visualizer.reading.flow.values import OPAQUE, class_of, spelling

_NESTED = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda | ast.ClassDef


class IdleCode:
    """The statements of a program that do nothing, or that lose a value which may be a state."""

    def __init__(self, flow: ValueFlow) -> None:
        self._flow, self._index = flow, flow.index
        self.mistakes: list[SourceMistake] = []
        """The statements that are mistakes in any program."""
        self.discarding: list[ast.Expr] = []
        """The other statements whose value nothing takes."""
        for node in self._index.parent:
            if isinstance(node, ast.Expr) and self._is_meant_to_act(node):
                if mistake := self._mistake(node.value):
                    self.mistakes.append(mistake)
                elif self._may_be_state(node.value):
                    self.discarding.append(node)
        given = [pair for pair in self._index.assignments if self._may_be_state(pair[1])]
        self.unread = [(target, value) for target, value in given if self._is_unread(target)]
        self.replacing_methods = [pair for pair in given if self._is_method(pair[0])]

    def _may_be_state(self, node: ast.AST) -> bool:
        return any(map(spelling, self._flow.values(node)))

    def _is_meant_to_act(self, statement: ast.Expr) -> bool:
        """Whether `statement` is in a block, and is no docstring or test like `try: self.state`."""
        index, outer = self._index, self._index.parent[statement]
        if outer in index.scopes:
            return index.scopes[outer].is_function and type(statement.value) is not ast.Constant
        return not (isinstance(outer, ast.Try) and len(index.block(statement)) == 1)

    def _mistake(self, node: ast.expr) -> SourceMistake | None:
        place, callee = self._index.place(node), syntax.callee(node)
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq | ast.Is):
            return SourceMistake("compared-not-assigned", place, (ast.unparse(node.left),))
        functions = self._flow.functions(callee)
        if not isinstance(node, ast.Call):
            is_method = any(f.name == syntax.last_name(node) and _is_plain(f) for f in functions)
            return SourceMistake("missing-call", place, (ast.unparse(node),)) if is_method else None
        if functions and all(map(_is_coroutine, functions)):
            is_sure = OPAQUE not in self._flow.values(callee)
            return SourceMistake("missing-await", place, (functions[0].name,)) if is_sure else None
        return SourceMistake("missing-await", place, ("sleep",)) if self._is_sleep(callee) else None

    def _is_sleep(self, function: ast.AST) -> bool:
        """Whether `function` is a library's `sleep` that must be awaited."""
        is_async = isinstance(self._index.scope_of[function].node, ast.AsyncFunctionDef)
        is_sleep = isinstance(function, ast.Attribute) and function.attr == "sleep"
        is_own = self._index.assigned["sleep"]
        return is_async and is_sleep and not (is_own or ast.unparse(function).startswith("time."))

    def _is_method(self, target: ast.expr) -> bool:
        receivers = self._flow.receivers(target) if isinstance(target, ast.Attribute) else ()
        classes = filter(None, map(class_of, receivers))
        methods = [method for cls in classes if (method := cls.method(syntax.last_name(target)))]
        return bool(methods) and not any(method.decorators for method in methods)

    def _is_unread(self, target: ast.expr) -> bool:
        """Whether `target` is assigned in play, and nothing reads it afterwards."""
        scope = self._index.scope_of[target]
        is_assigned = isinstance(self._index.statement(target), ast.Assign | ast.AnnAssign)
        if not is_assigned or not scope.is_function or scope.is_constructor:
            return False
        if isinstance(target, ast.Name):
            return not self._is_variable_read(target, scope)
        return isinstance(target, ast.Attribute) and not self._is_attribute_read(target)

    def _is_variable_read(self, target: ast.Name, scope: Scope) -> bool:
        if any(cell.scope is not scope for cell in self._flow.cells(target)):
            return True
        inner = (node for node in ast.walk(scope.node) if isinstance(node, _NESTED))
        later = chain(following(self._index, self._index.statement(target)), islice(inner, 1, None))
        names = (node for part in later for node in ast.walk(part) if isinstance(node, ast.Name))
        return any(node.id == target.id and isinstance(node.ctx, ast.Load) for node in names)

    def _is_attribute_read(self, target: ast.Attribute) -> bool:
        flow, name = self._flow, target.attr
        cells = flow.cells(target)
        owners = [cell.scope for cell in cells if cell.scope]
        if name in self._index.strings or any(not o.is_class or not o.is_plain for o in owners):
            return True
        if name == "state" and any(owner.name == "Controller" for owner in owners):
            return True  # statelab reads it.
        reads = (node for cell in cells for node in flow.uses.reads([cell]))
        return any(map(syntax.is_read, reads)) or any(
            OPAQUE in flow.values(node.value) or not flow.cells(node)
            for node in self._index.named[name]
            if isinstance(node, ast.Attribute) and syntax.is_read(node)
        )


def following(index: SourceIndex, statement: ast.AST) -> Iterator[ast.AST]:
    """The statements that may run after `statement` before its function returns."""
    for outer in index.ancestors(statement):
        if outer in index.scopes:
            return
        if isinstance(outer, ast.For | ast.While | ast.Try):
            yield outer
        if isinstance(outer, ast.stmt):
            block = index.block(outer)
            yield from block[block.index(outer) + 1 :]


def _is_plain(function: Scope) -> bool:
    return function.is_unwrapped or function.decorators == {"abstractmethod"}


def _is_coroutine(function: Scope) -> bool:
    """Whether a function is a coroutine or a generator, and so does nothing until advanced."""
    nodes = [function.node]
    for node in nodes:
        nodes += [child for child in ast.iter_child_nodes(node) if not isinstance(child, _NESTED)]
    waits = any(isinstance(n, ast.AsyncFunctionDef | ast.Yield | ast.YieldFrom) for n in nodes)
    return waits and _is_plain(function)
