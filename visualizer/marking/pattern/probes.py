"""Probes that tell whose code runs, and what it compares."""

import ast
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from visualizer.model.machine import Place
from visualizer.model.names import Hook, Words, hook_and_state_of, hook_of, stack_hook_of, words
from visualizer.observe.rewriter import StateProbes
from visualizer.probe.trees import as_statement, probe
from visualizer.sources import Source

_EQUAL, _UNEQUAL = (ast.Eq, ast.Is, ast.In), (ast.NotEq, ast.IsNot, ast.NotIn)
_DISPLAY = ast.Dict | ast.Set | ast.List | ast.Tuple
_FunctionDef = ast.FunctionDef | ast.AsyncFunctionDef


class FunctionSite(Struct, frozen=True, eq=False):
    """A function of the program."""

    place: Place
    name: str
    scope: str
    """The class that it is written in, if any."""
    hook: Hook | None
    state: str | None
    """The state in its name, as in `on_enter_walk`."""

    def __str__(self) -> str:
        return f"{self.scope}.{self.name}" if self.scope else self.name


class StatementSite(Struct, frozen=True, eq=False):
    """A statement of a function."""

    place: Place
    function: FunctionSite
    decides: bool
    assigns: bool
    is_empty: bool


class ComparisonSite(Struct, frozen=True, eq=False):
    """An `==`, `is`, `in`, `isinstance` or `match`, which may ask which state is current."""

    place: Place
    is_fixed: tuple[bool, bool]
    """For each operand: whether it is free of the function's parameters and variables."""


Site = FunctionSite | StatementSite | ComparisonSite


class PatternProbes(StateProbes):
    """Rewrites one file for `PatternObserver`, and adds to `sites`, which its probes index."""

    def __init__(self, source: Source, sites: list[Site]) -> None:
        super().__init__(source)
        self._sites = sites
        self._scope = ""
        self._function: FunctionSite | None = None
        self._variables: set[str] = set()
        self._harmless: set[ast.AST] = set()

    def _add(self, site: Site) -> int:
        self._sites.append(site)
        return len(self._sites) - 1

    def _place(self, node: ast.stmt | ast.expr) -> Place:
        return Place(self._source.file, node.lineno)

    def _definition(self, node: _FunctionDef | ast.ClassDef) -> list[ast.stmt]:
        if isinstance(node, ast.ClassDef):
            with self._setting(_scope=node.name):
                return super()._definition(node)
        plain = "_".join(words(node.name))  # `enter_state` is an enter hook too.
        hook = hook_of(node.name) or hook_of(plain) or stack_hook_of(plain)
        named = (hook, None) if hook else hook_and_state_of(node.name) or (None, None)
        function = FunctionSite(self._place(node), node.name, self._scope, *named)
        with self._setting(_scope="", _function=function, _variables=_variables(node, self._scope)):
            return super()._definition(node)

    def _around(self, body: list[ast.stmt]) -> ast.stmt:
        return ast.Try(body, [], [], [ast.Expr(probe("observer.end"))])

    def _statement(self, node: ast.stmt) -> list[ast.stmt]:
        if not (self._in_function and self._function):
            return [self._visit(node)]
        own = [node] if hasattr(node, "body") else ast.walk(node)
        site = StatementSite(
            self._place(node),
            self._function,
            decides=any(isinstance(part, ast.If | ast.Match | ast.IfExp) for part in own),
            assigns=isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign),
            is_empty=_is_empty(node),
        )
        if isinstance(node, ast.If):
            self._harmless.update(_harmless_tests(node))
        asks = isinstance(node, ast.Match) and any(map(_asks, node.cases))
        report = as_statement(probe("observer.statement", self._add(site)), node)
        node = self._visit(node)
        if asks and isinstance(node, ast.Match):
            number = self._add(ComparisonSite(site.place, (False, True)))
            node.subject = ast.copy_location(probe("observer.match", number, node.subject), node)
        return [report, node]

    def _visit(self, node: Any) -> Any:
        operands = _operands(node) if self._in_function and node not in self._harmless else ()
        if not operands:
            return super()._visit(node)
        first, second = (self._variables.isdisjoint(_names(operand)) for operand in operands)
        number = self._add(ComparisonSite(self._place(node), (first, second)))
        super()._visit(node)
        left, right = (
            ast.copy_location(probe("observer.operand", number, side, operand), node)
            for side, operand in enumerate(_operands(node))
        )
        if isinstance(node, ast.Compare):
            node.left, node.comparators = left, [right]
        else:
            node.args = [left, right]
        return ast.copy_location(probe("observer.compared", number, node), node)


def _operands(node: ast.AST) -> Sequence[ast.expr]:
    match node:
        case ast.Compare(left, [operator], [right]) if isinstance(operator, _EQUAL + _UNEQUAL):
            return left, right
        case ast.Call(ast.Name("isinstance" | "issubclass"), [left, right]):
            return () if ast.Starred in (type(left), type(right)) else (left, right)
    return ()


def _names(node: ast.AST) -> Iterator[str]:
    return (part.id for part in ast.walk(node) if isinstance(part, ast.Name))


def _variables(function: _FunctionDef, scope: str) -> set[str]:
    """Its parameters and local variables, other than `self` and those set to a literal table."""
    parameters = [part.arg for part in ast.walk(function.args) if isinstance(part, ast.arg)]
    names = (part for part in ast.walk(function) if isinstance(part, ast.Name))
    assignments = (part for part in ast.walk(function) if isinstance(part, ast.Assign))
    tables = {a.targets[0] for a in assignments if isinstance(a.value, _DISPLAY)}
    stored = (n.id for n in names if isinstance(n.ctx, ast.Store) and n not in tables)
    return {*parameters[bool(scope) :], *stored}


def _is_empty(node: ast.stmt) -> bool:
    match node:
        case ast.Pass() | ast.Expr(ast.Constant()) | ast.Return(None | ast.Constant(None)):
            return True
    return isinstance(node, ast.Return) and ast.unparse(node) == "return self"


def _label(node: ast.AST | None) -> Words | None:
    """The state that an expression may stand for: `Id.WALK`, `"walk"` and `Walk(p)` are alike."""
    match node:
        case ast.Name(name) | ast.Attribute(attr=name) | ast.Constant(str(name)):
            return words(name)
        case ast.Call(inner) | ast.MatchValue(inner) | ast.MatchClass(inner):
            return _label(inner)
    return None


def _looks_up(body: list[ast.stmt], asked: ast.AST) -> bool:
    """`return Walk(player)`, for "walk": a table of states, written as a chain of tests."""
    match body:
        case [ast.Return(value) | ast.Assign(value=value)]:
            return _label(asked) is not None and _label(value) == _label(asked)
    return False


def _asks(case: ast.match_case) -> bool:
    patterns = (p for p in ast.walk(case.pattern) if isinstance(p, ast.MatchValue | ast.MatchClass))
    return any(not _looks_up(case.body, pattern) for pattern in patterns)


def _harmless_tests(node: ast.If) -> Iterator[ast.AST]:
    """Lookups, and same-state guards such as `if state is not hurt: change(hurt)`."""
    parts = list(ast.walk(node.test))
    negated = {p.operand for p in parts if isinstance(p, ast.UnaryOp) and type(p.op) is ast.Not}
    for part in parts:
        if operands := _operands(part):
            is_unequal = isinstance(part, ast.Compare) and isinstance(part.ops[0], _UNEQUAL)
            named = {_label(inner) for line in node.body for inner in ast.walk(line)} - {None}
            is_guard = is_unequal != (part in negated) and _label(operands[1]) in named
            if is_guard or _looks_up(node.body, operands[1]):
                yield part
