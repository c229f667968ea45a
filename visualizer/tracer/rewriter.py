"""Put probes into a program's syntax tree. They report what runs, and change nothing that it does.

There are two levels of detail. For a search, `StateProbes` only asks for a look at the state:

    def update(self):               def update(self):
        if moving:                      try:
            self.state = WALK               probe.line()
                                            if moving:
                                                probe.line()
                                                self.state = WALK
                                        finally:
                                            probe.look()

For a recording, `AllProbes` also reports calls, guards, what they read, and requests:

    def update(self):
        with calls.call(0, self) as call:
            calls.line(call, 0)
            if requests.test(0, requests.read(0, moving)):
                calls.line(call, 1)
                instances.touch(self).state = requests.request(0) or WALK

The real names begin with "@", so that no program can have them.
"""

import ast
from collections.abc import Iterator, Sequence
from types import CodeType
from typing import Any

from msgspec.structs import replace

from visualizer.model.events import Line
from visualizer.model.machine import Machine, Span, hook_for, state_variables
from visualizer.sources import Source
from visualizer.tracer.sites import Function, Sites, Statement
from visualizer.tracer.standalone.replacements import ReplacementProbes, default_lines
from visualizer.tracer.standalone.trees import (
    Rewriter,
    after,
    as_statement,
    compile_rewritten,
    is_load,
    mangled,
    probe,
)

_READERS = ("pressed", "held", "isinstance", "type", "len", "abs")
"""The names of functions taken to change nothing. A program's own versions have probes."""


class StateProbes(Rewriter):
    """A rewriter that makes one file check its state between any two statements."""

    def __init__(self, source: Source, machines: Sequence[Machine]) -> None:
        super().__init__()
        self._source, self._machines = source, machines

    def compile(self) -> CodeType:
        source, machines = self._source, self._machines
        # Python's own errors and warnings are about the text as it was written.
        compile(source.text, source.file, "exec", dont_inherit=True)
        stacks = {m.storage.variable for m in machines if m.storage and m.is_stack}
        storages = (machine.storage for machine in machines if machine.storage)
        variables = {"state", *(mangled(storage.variable, storage.owner) for storage in storages)}
        tree = source.parse()
        defaults = default_lines(tree, state_variables(machines))
        last = ReplacementProbes(
            variables, stacks, lambda node: bool(hook_for(node.name, machines)[0]), defaults
        )
        return compile_rewritten(lambda: last.visit(self.visit(tree)), source.file)

    def _body(self, definition: Any, body: list[ast.stmt]) -> list[ast.stmt]:
        body = super()._body(definition, body)
        if not self._in_function:
            return body
        return [ast.copy_location(self._around(body or [ast.Pass()]), definition)]

    def _statement(self, node: ast.stmt) -> list[ast.stmt]:
        probes = [as_statement(probe("observer.line"), node)] if self._in_function else []
        return [*probes, self.visit(node)]

    def _around(self, body: list[ast.stmt]) -> ast.stmt:
        return ast.Try(body, [], [], [ast.Expr(probe("observer.look"))])


class AllProbes(StateProbes):
    """A rewriter that gives one file every probe that a recording needs, and fills in `sites`."""

    def __init__(self, source: Source, file: int, sites: Sites) -> None:
        super().__init__(source, sites.machines)
        self._file, self._sites = file, sites
        self._prefix = ""
        """The start of the qualified name of whatever is defined here."""
        self._function: Function | None = None
        self._current = Statement(Line(file, 1, 1), None)
        self._can_suspend = False

    def _body(self, definition: Any, body: list[ast.stmt]) -> list[ast.stmt]:
        name, function = self._prefix + definition.name, None
        if self._in_function:
            self._sites.has_coroutines |= isinstance(definition, ast.AsyncFunctionDef)
            around = self._prefix[:-1].rpartition(".")[2]
            named = hook_for(definition.name, self._machines, around)
            function = Function(
                self._file, definition.lineno, name, *named, "" if around == "<locals>" else around
            )
        prefix = f"{name}.<locals>." if function else f"{name}."
        with self._setting(_prefix=prefix, _function=function, _can_suspend=bool(function)):
            return super()._body(definition, body)

    def _around(self, body: list[ast.stmt]) -> ast.stmt:
        assert self._function
        self._sites.functions.append(self._function)
        call = probe("calls.call", len(self._sites.functions) - 1, *self._first_parameter())
        return ast.With([ast.withitem(call, ast.Name("@call", ast.Store()))], body)

    def _statement(self, node: ast.stmt) -> list[ast.stmt]:
        statement = _describe(node, self._file, self._function)
        hooks = ((name, hook_for(name, self._machines)) for name in sorted(statement.reads))
        statement = replace(statement, hooks=tuple((n, h) for n, (h, s) in hooks if h and not s))
        with self._setting(_current=statement):
            probes = [self._line(statement)] if self._in_function else []
            if not isinstance(node, ast.Expr) and (request := self._request(node)):
                probes.append(request)
            probes += self._row_use(node) if self._sites.entries else []
            node = self.visit(node)
        if self._sites.outputs and self._in_function and (output := _output_of(node)):
            node.value = ast.copy_location(probe("calls.output", output), node)
        if isinstance(node, ast.While) and self._in_function:
            node.test = after(probes.pop(0), node.test)
        if isinstance(node, ast.Match):
            node.cases = [new for case in node.cases for new in self._case(case)]
        return [*(as_statement(call, node) for call in probes), node]

    def _line(self, statement: Statement) -> ast.expr:
        self._sites.statements.append(statement)
        return probe("calls.line", _call(), len(self._sites.statements) - 1)

    def _case(self, case: ast.match_case) -> Iterator[ast.match_case]:
        """Yield `case`, and around it extra cases that run its probes but never match."""

        def probing(call: ast.expr) -> ast.match_case:
            body = [as_statement(ast.Constant(None), case.pattern)]
            return ast.match_case(ast.MatchAs(), ast.copy_location(call, case.pattern), body)

        if self._in_function:
            line = Line(self._file, case.pattern.lineno, _end(case.guard or case.pattern))
            only_tests = _only_reads(case.guard or case.pattern)
            statement = Statement(line, self._function, is_case=True, only_tests=only_tests)
            yield probing(self._line(statement))
        number = self._sites.tests.get(Span.of(self._source.file, case.pattern))
        if number is None:
            yield case
            return
        matched = ast.copy_location(probe("requests.test", number, True), case.pattern)
        case.guard = ast.BoolOp(ast.And(), [case.guard, matched]) if case.guard else matched
        yield case
        yield probing(probe("requests.test", number, False))

    def visit(self, node: Any) -> Any:
        if not isinstance(node, ast.Lambda | ast.GeneratorExp):
            return super().visit(node)
        with self._setting(_can_suspend=False):  # It is no part of the call that made it.
            return super().visit(node)

    def _expression(self, node: ast.expr) -> ast.expr:
        sites, span = self._sites, Span.of(self._source.file, node)
        self._probe_owner(node, sites.operands.get(span))
        if not is_load(node) or isinstance(node, ast.Starred | ast.Slice | ast.FormattedValue):
            return node
        has_rows = sites.entries and self._in_function
        new = self._probe_suspension(self._row_lookup(node) if has_rows else node)
        if _called(node) in sites.owners:
            new = probe("instances.touch", new)
        for name, numbers in (("rows.entry", sites.entries), ("requests.read", sites.operands)):
            if span in numbers:
                new = probe(name, numbers[span], new)
        if request := self._request(node):
            new = ast.BoolOp(ast.Or(), [request, new])
        if span in sites.tests:
            new = probe("requests.test", sites.tests[span], new)
        return ast.copy_location(new, node)

    def _request(self, node: ast.stmt | ast.expr) -> ast.expr | None:
        if (number := self._sites.requests.get(Span.of(self._source.file, node))) is None:
            return None
        self._sites.statement_of[number] = self._current
        if node in self._assigned:
            self._sites.assigned.add(number)
        return probe("requests.request", number)

    def _probe_owner(self, node: ast.expr, operand: int | None) -> None:
        """Add a probe on the `a` of `a.b`, if `b` holds a state or a guard reads it."""
        if isinstance(node, ast.Attribute) and node.attr in self._sites.variables:
            node.value = ast.copy_location(probe("instances.touch", node.value), node)
        attribute = node.func if isinstance(node, ast.Call) else node
        if operand is not None and isinstance(attribute, ast.Attribute):
            owner = probe("requests.owner", operand, attribute.value)
            attribute.value = ast.copy_location(owner, node)

    def _probe_suspension(self, node: ast.expr) -> ast.expr:
        self._sites.has_coroutines |= isinstance(node, ast.Yield | ast.YieldFrom)
        if isinstance(node, ast.Await) and self._can_suspend:
            node.value = probe("calls.awaiting", _call(), node.value)
        elif isinstance(node, ast.YieldFrom) and self._can_suspend:
            node.value = probe("calls.delegating", _call(), node.value)
        elif isinstance(node, ast.Yield) and self._can_suspend:
            node.value = probe("calls.suspend", _call(), node.value or ast.Constant(None))
            return probe("calls.go_on", _call(), node)
        return node


def _call() -> ast.expr:
    return ast.Name("@call", ast.Load())


def _end(node: Any) -> int:
    return int(node.end_lineno or node.lineno)


def _dotted(node: ast.expr) -> tuple[str, ...]:
    """The names in a dotted name: ("a", "b") for `a.b`. Empty for anything else."""
    match node:
        case ast.Name(name):
            return (name,)
        case ast.Attribute(owner, name) if names := _dotted(owner):
            return (*names, name)
    return ()


def _output_of(node: ast.stmt) -> ast.expr | None:
    """The expression that a statement returns or assigns to an attribute or item, if any."""
    match node:
        case ast.Return(value) | ast.Assign([ast.Attribute() | ast.Subscript(), *_], value):
            return value
    return None


def _describe(node: ast.stmt, file: int, function: Function | None) -> Statement:
    if hasattr(node, "body") or isinstance(node, ast.Match):
        heads = (getattr(node, name, None) for name in ("test", "iter", "subject"))
        last_line = max(map(_end, filter(None, heads)), default=node.lineno)
        only_tests = isinstance(node, ast.If | ast.Match) and _only_reads(
            node.test if isinstance(node, ast.If) else node.subject
        )
        return Statement(Line(file, node.lineno, last_line), function, only_tests=only_tests)
    parts = [part for part in ast.walk(node) if isinstance(part, ast.Name | ast.Attribute)]
    names = {part: part.id if isinstance(part, ast.Name) else part.attr for part in parts}
    targets = node.targets if isinstance(node, ast.Assign) else []
    targets = [node.target] if isinstance(node, ast.AnnAssign) and node.value else targets
    value = getattr(node, "value", None)
    value = value.value if isinstance(value, ast.Await) else value
    acted_on = targets[0] if targets else value.func if isinstance(value, ast.Call) else None
    return Statement(
        Line(file, node.lineno, _end(node)),
        function,
        receiver=_receiver(acted_on) if acted_on else (),
        stores=frozenset(name for part, name in names.items() if _is_stored(part, targets)),
        reads=frozenset(name for part, name in names.items() if isinstance(part.ctx, ast.Load)),
        variable=".".join(_dotted(targets[0])) or None if len(targets) == 1 else None,
        copies=isinstance(value, ast.Name),
    )


def _only_reads(node: ast.AST) -> bool:
    """Whether an expression changes nothing. A property that it reads has probes of its own."""
    acting = ast.Call | ast.NamedExpr | ast.Await | ast.Yield | ast.YieldFrom | ast.comprehension
    return all(_called(part) in _READERS for part in ast.walk(node) if isinstance(part, acting))


def _is_stored(part: ast.Name | ast.Attribute, targets: list[ast.expr]) -> bool:
    """Whether a statement assigns to `part` or to an item of it, as in `self.stack[-1] = new`."""
    has_item_set = any(isinstance(t, ast.Subscript) and t.value is part for t in targets)
    return has_item_set or isinstance(part.ctx, ast.Store)


def _receiver(node: ast.expr) -> tuple[str, ...]:
    """The names that lead to an attribute's owner: ("a", "b") for `a.b.c`.

    The result is ("?",) if the owner is not a dotted name, and empty for `super().c` or for
    anything but an attribute.
    """
    if not isinstance(node, ast.Attribute) or _called(node.value) == "super":
        return ()
    return _dotted(node.value) or ("?",)


def _called(node: ast.AST) -> str | None:
    """The last name of the function that `node` calls: "C" for `a.b.C()`."""
    names = _dotted(node.func) if isinstance(node, ast.Call) else ()
    return names[-1] if names else None
