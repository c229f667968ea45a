"""Indexes a program's syntax trees in one pass, for the later steps of reading."""

import ast
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import takewhile
from typing import Any

from visualizer.model.machine import Place, Span
from visualizer.reading.flow import syntax
from visualizer.reading.flow.imports import ModuleNames, Trees
from visualizer.reading.flow.kinds import kind_tests
from visualizer.reading.flow.scopes import Binding, FunctionNode, Namespaces, Scope
from visualizer.sources import Source

_SKIPPED = {"ctx", "op", "ops", "annotation", "returns", "type_params", "attr"}
_Pending = tuple[ast.AST, ast.AST, Scope]


class SourceIndex:
    """The syntax trees of a program, with lists of its assignments, calls, tests and lookups."""

    def __init__(self, trees: Trees) -> None:
        self.modules = Namespaces()
        self.scopes: dict[ast.AST, Scope] = {}
        """Each module, class and function, by the node that defines it."""
        self.parent: dict[ast.AST, ast.AST] = {}
        self.scope_of: dict[ast.AST, Scope] = {}
        self.assignments: list[tuple[ast.expr, ast.AST]] = []
        self.deletions: list[ast.expr] = []
        self.returns: list[ast.expr] = []
        self.calls: list[ast.Call] = []
        self.attributes: list[ast.Attribute] = []
        self.named: dict[str, list[ast.AST]] = defaultdict(list)
        """The name and attribute nodes, keyed by their last part: `c` for `a.b.c`."""
        self.uncalled: dict[str, list[ast.AST]] = defaultdict(list)
        """Those of `named` that are read, and not called at once: `f` in `Button(f)`."""
        self.equalities: list[syntax.Equality] = []
        self.lookups: list[syntax.Lookup] = []
        self.case_tests: dict[ast.match_case, ast.expr | None] = {}
        self.strings: set[str] = set()
        self.mentioned: set[str] = set()
        """Every name that is read, and every string."""
        self.added_attributes: set[str] = set()
        """The attributes that the program may give to a library's object: `app.mode`."""
        self._equalities_in: dict[Scope, list[syntax.Equality]] = defaultdict(list)
        self._names = ModuleNames(trees)
        for source, tree in trees.items():
            self._read(source, tree)
        for name in self._names.all:  # A folder with no __init__.py is a package too.
            if name not in self.modules.named:
                self._read(Source(name, name, ""), ast.Module([], []))
        self.mentioned |= self.strings
        replaced = self._replaced_constants()
        self.assignments = [(t, value) for t, value in self.assignments if t not in replaced]
        self._files = {source.file: number for number, source in enumerate(trees)}
        self.target_of = {value: target for target, value in reversed(self.assignments)}
        self.dicts = [(t, value) for t, value in self.assignments if isinstance(value, ast.Dict)]
        self.assigned = Counter(syntax.last_name(target) for target, _ in self.assignments)
        self.kind_tests = kind_tests(self.equalities, self.parent)
        self.classes = [scope for scope in self.scopes.values() if scope.is_class]
        self.modules.link(self.classes)
        for target, value in self.assignments:
            if isinstance(value, ast.Name | ast.Attribute):
                self.modules.attach(self.scope_of[target], target, value)
        own = {syntax.last_name(t) for t, _ in self.assignments if self._is_declared(t)}
        self.added_attributes |= self.assigned.keys() - own

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        """Yield `node`, and then each node that encloses it, from the innermost outwards."""
        yield node
        while node in self.parent:
            node = self.parent[node]
            yield node

    def ancestors_in_scope(self, node: ast.AST) -> Iterator[ast.AST]:
        """Yield the `ancestors` of `node` that are inside its own function, class or module."""
        scope = self.scope_of[node].node
        return takewhile(lambda outer: outer is not scope, self.ancestors(node))

    def statement(self, node: ast.AST) -> ast.AST:
        return next((n for n in self.ancestors(node) if isinstance(n, ast.stmt)), node)

    def block(self, statement: ast.AST) -> list[ast.AST]:
        """The list of statements, such as the body of an `if`, that contains `statement`."""
        fields = ast.iter_fields(self.parent[statement])
        return next((b for _, b in fields if isinstance(b, list) and statement in b), [statement])

    def place(self, node: ast.AST) -> Place:
        lines = (getattr(outer, "lineno", 0) for outer in self.ancestors(node))
        return Place(self.scope_of[node].source.file, next(filter(None, lines), 1))

    def position(self, node: ast.AST) -> tuple[int, int, int]:
        """A key that sorts nodes in source order, the main file first."""
        place = self.place(node)
        return self._files[place.file], place.line, getattr(node, "col_offset", 0)

    def class_around(self, node: ast.AST) -> Scope | None:
        return self.scope_of[node].enclosing_class

    def binding(self, node: ast.Name) -> Binding | None:
        """Where the name `node` is bound. None if nowhere, or if it is in an annotation."""
        return self.modules.find(self.scope_of[node], node.id) if node in self.scope_of else None

    def equalities_near(self, nodes: Iterable[ast.AST]) -> list[syntax.Equality]:
        """The equality tests in the scopes that directly contain any of `nodes`."""
        scopes = dict.fromkeys(self.scope_of[node] for node in nodes)
        return [test for scope in scopes for test in self._equalities_in.get(scope, ())]

    def span(self, node: ast.AST) -> Span:
        """The span of `node`. A synthetic node takes the span of its enclosing source node."""
        found: Any = next(
            (outer for outer in self.ancestors(node) if getattr(outer, "end_lineno", None)), None
        )
        file = self.scope_of[node].source.file
        if found is None:
            return Span(file, 1, 0, 1, 0)
        return Span(file, found.lineno, found.col_offset, found.end_lineno, found.end_col_offset)

    def _replaced_constants(self) -> set[ast.expr]:
        """The targets of all but the last `NAME = 1` in a module that never reads `NAME`."""
        found: dict[tuple[Scope, str], list[ast.expr]] = defaultdict(list)
        for target, value in self.assignments:
            if isinstance(target, ast.Name) and isinstance(value, ast.Constant):
                if isinstance(self.parent.get(self.parent[target]), ast.Module):
                    found[self.scope_of[target], target.id].append(target)
        replaced = set()
        for (module, name), (*earlier, _) in found.items():
            reads = filter(syntax.is_read, self.named[name]) if earlier else ()
            if not any(self.scope_of[node].module is module for node in reads):
                replaced.update(earlier)
        return replaced

    def _is_declared(self, target: ast.expr) -> bool:
        scope = self.scope_of[target]
        if isinstance(target, ast.Attribute):
            return syntax.last_name(target.value) == scope.self_name
        return not scope.is_function

    def _read(self, source: Source, tree: ast.Module) -> None:
        module = self.scopes[tree] = self.scope_of[tree] = Scope(tree, source.module, source)
        self.modules.named.setdefault(source.module, module)
        self._stack = self._children(tree, module)
        while self._stack:
            node, parent, scope = self._stack.pop()
            if node not in self.parent and node is not syntax.EACH and node is not syntax.SOME:
                self.parent[node], self.scope_of[node] = parent, scope
                (self._expression if isinstance(node, ast.expr) else self._statement)(node, scope)
                if type(node) not in (ast.Name, ast.Constant):
                    self._stack += self._children(node, scope)

    def _children(self, node: ast.AST, scope: Scope) -> list[_Pending]:
        found: list[_Pending] = []
        for name in _fields(node._fields):
            value = getattr(node, name, None)
            inner = self.scopes.get(node, scope) if name == "body" else scope
            children = value if isinstance(value, list) else [value]
            for position, child in enumerate(children):
                if isinstance(child, ast.Assign):
                    children[position] = child = syntax.as_class(child)
                if isinstance(child, ast.AST):
                    found.append((child, node, inner))
        return found[::-1]

    def _expression(self, node: ast.AST, scope: Scope) -> None:
        match node:
            case ast.Name(name):
                self._name(name, node)
                if isinstance(getattr(node, "ctx", None), ast.Store):
                    _bind(name, node, scope)
                else:
                    self.mentioned.add(name)
            case ast.Attribute(_, name):
                self.attributes.append(node)
                self._name(name, node)
                self.mentioned.add(name)
            case ast.Constant(value):
                if isinstance(value, str):
                    self.strings.add(value)
            case ast.Call(ast.Name("setattr"), [receiver, ast.Constant(str(name)), value]):
                target = ast.Attribute(receiver, name, ast.Store())
                self._stack.append((target, node, scope))
                self._assign(target, value, node)
            case ast.Call() | ast.Subscript() | ast.Compare():
                if isinstance(node, ast.Call):
                    self.calls.append(node)
                    self._fields_of_record(node)
                    if attribute := syntax.as_attribute(node):
                        self._stack.append((attribute, node, scope))
                self.lookups += filter(None, [syntax.as_lookup(node)])
                if equality := syntax.as_equality(node):
                    self.equalities.append(equality)
                    self._equalities_in[scope].append(equality)
            case ast.NamedExpr(named, value):
                self._assign(named, value, node)
            case ast.Lambda(_, body):
                self._define(node, "<lambda>", scope)
                self.returns.append(body)

    def _name(self, name: str, node: ast.AST) -> None:
        self.named[name].append(node)
        if syntax.is_read(node) and syntax.callee(self.parent[node]) is not node:
            self.uncalled[name].append(node)

    def _fields_of_record(self, call: ast.Call) -> None:
        """Index the attributes that a call such as `Event(CHANGE, scene="play")` sets."""
        if syntax.called(call) in ("Event", "SimpleNamespace"):
            for key, value in syntax.additions("update", call.args[1:], call.keywords):
                target = ast.Attribute(call, str(syntax.literal(key)), ast.Store())
                self.added_attributes.add(target.attr)
                self._stack.append((target, call, self.scope_of[call]))
                self._assign(target, value, call)

    def _statement(self, node: ast.AST, scope: Scope) -> None:
        match node:
            case ast.Assign(targets, value):
                for target in targets:
                    self._assign(target, value, node)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self._assign(target, value, node)
            case ast.AugAssign(target, ast.Add(), ast.List() as more):
                call = ast.Call(ast.Attribute(target, "extend", ast.Load()), [more], [])
                self._stack.append((call, node, scope))
            case ast.Delete(targets):
                self.deletions += targets
            case ast.AugAssign(target):
                self._assign(target, ast.Constant(...), node)
            case ast.For(target, items) | ast.AsyncFor(target, items):
                self._assign(target, syntax.each(items), node)
            case ast.comprehension(target, items):
                self._assign(target, syntax.each(items), node)
            case ast.Return(ast.expr() as value):
                self.returns.append(value)
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                self._definition(node, name, scope)
            case ast.Global(names) | ast.Nonlocal(names):
                scope.outer |= dict.fromkeys(names, isinstance(node, ast.Global))
            case ast.MatchAs(_, str(name)) | ast.ExceptHandler(_, str(name)):
                self._define_name(name, ast.Constant(...), node)
            case ast.withitem(_, ast.expr() as target):
                self._assign(target, ast.Constant(...), node)
            case ast.Import() | ast.ImportFrom():
                self._import(node, scope)
            case ast.Match(subject, cases):
                for case in cases:
                    self._case(subject, case, scope)

    def _assign(self, target: ast.expr, value: ast.expr, outer: ast.AST) -> None:
        """Index an assignment. Any synthetic node that it needs gets `outer` as its parent."""
        if isinstance(target, ast.Tuple | ast.List):
            for item, part in zip(target.elts, syntax.parts(value, len(target.elts)), strict=True):
                self._assign(item, part, outer)
        else:
            self.assignments.append((target, value))
            if not syntax.is_written(value):
                self._stack.append((value, outer, self.scope_of[outer]))

    def _definition(self, node: ast.AST, name: str, scope: Scope) -> None:
        defined = self._define(node, name, scope)
        if isinstance(node, ast.ClassDef):
            calls = (ast.Call(d, [ast.Name(name, ast.Load())], []) for d in node.decorator_list)
            self._stack += [(call, node, scope) for call in calls]
        if "setter" in defined.decorators:
            scope.defined[name + "="] = defined
        elif "deleter" not in defined.decorators:
            scope.defined[name] = defined
            self._define_name(name, node, node)

    def _define_name(self, name: str, value: ast.AST, outer: ast.AST) -> None:
        """Index `name = value` for a name that has no `ast.Name` node, as in `def name():`."""
        target = ast.Name(name, ast.Store())
        self._stack += [(node, outer, self.scope_of[outer]) for node in (target, value)]
        self.assignments.append((target, value))

    def _define(self, node: ast.AST, name: str, scope: Scope) -> Scope:
        defined = self.scopes[node] = Scope(node, name, scope.source, scope)
        if isinstance(node, FunctionNode):
            args = node.args
            for arg in (*args.posonlyargs, *args.args, *args.kwonlyargs, args.vararg, args.kwarg):
                defined.bound |= {arg.arg: arg} if arg else {}
        return defined

    def _import(self, node: ast.Import | ast.ImportFrom, scope: Scope) -> None:
        for alias in node.names:
            name = alias.asname or alias.name.partition(".")[0]
            if isinstance(node, ast.Import):
                dotted = alias.name if alias.asname else name
                scope.imported[name] = self._names.resolve(scope.source, dotted), None
            elif name == "*":
                scope.starred.append(self._names.origin(scope.source, node))
            elif scope.is_class:  # It is an attribute of the class, as if it were assigned.
                scope.imported[f"<{name}>"] = self._names.origin(scope.source, node), alias.name
                self._define_name(name, ast.Name(f"<{name}>", ast.Load()), node)
            else:
                scope.imported[name] = self._names.origin(scope.source, node), alias.name

    def _case(self, subject: ast.expr, case: ast.match_case, scope: Scope) -> None:
        test = syntax.joined(ast.And(), [syntax.pattern_test(subject, case.pattern), case.guard])
        self.case_tests[case] = test
        self._stack += [(test, case, scope)] if test else []


@cache
def _fields(names: tuple[str, ...]) -> list[str]:
    return [name for name in names if name not in _SKIPPED]


def _bind(name: str, node: ast.AST, scope: Scope) -> None:
    if scope.outer.get(name) is not False:
        (scope.module if name in scope.outer else scope).bound.setdefault(name, node)
