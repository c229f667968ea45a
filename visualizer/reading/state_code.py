"""Reads which lines belong to each state, however far they are scattered."""

import ast
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from visualizer.model.machine import Place
from visualizer.model.names import hook_and_state_of, words
from visualizer.model.structure import StateCode
from visualizer.reading.conditions.call_paths import CallPaths
from visualizer.reading.conditions.narrowing import StateSet
from visualizer.reading.flow.scopes import Scope
from visualizer.reading.flow.values import Constant
from visualizer.reading.raw import RawMachine, RawTransition
from visualizer.reading.states.known import KnownState

_SIMPLE = ast.Assign | ast.AugAssign | ast.AnnAssign | ast.Expr


def read_state_code(machine: RawMachine, names: dict[KnownState, str]) -> dict[str, StateCode]:
    """Read the lines of each state. `names` are the states' shown names."""
    reader = _Reader(machine, names)
    lines: dict[str, set[Place]] = defaultdict(set)
    ways_in: dict[str, set[Place]] = defaultdict(set)
    for state, name in names.items():
        lines[name] |= reader.lines[state]
        for transition in reader.ways_in[state]:
            ways_in[name].update(reader.places(transition.site))
    return {n: StateCode(frozenset(own), frozenset(ways_in[n] - own)) for n, own in lines.items()}


class _Reader:
    def __init__(self, machine: RawMachine, names: dict[KnownState, str]) -> None:
        self._states, self._names = machine.states, names
        self._flow, self._index = machine.states.flow, machine.states.flow.index
        self._paths = CallPaths(machine.states)
        self._texts = {
            s.source.file: s.source.text.split("\n") for s in self._index.scopes.values()
        }
        self.lines: dict[KnownState, set[Place]] = defaultdict(set)
        self.ways_in: dict[KnownState, list[RawTransition]] = defaultdict(list)
        self._ways_out: dict[KnownState, list[RawTransition]] = defaultdict(list)
        for transition in machine.transitions:
            if transition.target:
                self.ways_in[transition.target].append(transition)
            for source in [] if transition.starts else self._among(transition.sources):
                self._ways_out[source].append(transition)
        self._requests = {self._index.statement(way.site) for way in machine.transitions}
        self._cleaning = {state: self._on_all(self._ways_out[state]) for state in names}
        self._add_definitions()
        self._add_starters(machine.transitions)
        self._add_branches()
        self._add_functions()
        self._add_helpers()
        self._add_entries()
        for state in names:
            for statement in self._setting_up(state):
                self._add([state], statement)
        self._add_data()

    def places(self, node: ast.AST, last: int | None = None) -> Iterator[Place]:
        """Yield the non-blank lines of `node`, ending at line `last` if that is given."""
        span = self._index.span(node)
        texts = self._texts[span.file]
        for line in range(span.line, min(last or span.end_line, len(texts)) + 1):
            if texts[line - 1].strip():
                yield Place(span.file, line)

    def _add(self, states: Iterable[KnownState], node: ast.AST, last: int | None = None) -> None:
        for state in states:
            self.lines[state].update(self.places(node, last))

    def _among(self, sources: StateSet) -> list[KnownState]:
        """List the states in `sources`.

        A set of the form "all but these" gives an empty list, unless exactly one state remains.
        """
        found = [state for state in self._names if sources.includes(state)]
        is_specific = not sources.all_but or (sources.narrows and len(found) == 1)
        return found if is_specific else []

    def _is_of_a_state(self, scope: Scope) -> bool:
        return self._paths.running(scope) is not None

    def _add_definitions(self) -> None:
        users = Counter(code for state in self._names for code in state.code)
        for state in self._names:
            for code in state.code:
                # A class whose objects are several states is no one state's code.
                if code.is_function or users[code] == 1:
                    self._add([state], code.node)
            if state.definition and state.definition not in self._index.scopes:
                self._add([state], state.definition)
            if isinstance(value := state.value, Constant) and value.name:
                for target, given in self._index.assignments:
                    is_named = getattr(target, "id", None) == value.name
                    if is_named and value in self._flow.values(given):
                        self._add([state], target)
            for transition in self._ways_out[state]:
                if transition.row:
                    self._add([state], transition.site)

    def _add_branches(self) -> None:
        """Give each state its branches, such as `if state == "idle":` and the lines under it."""
        for node, parent in self._index.parent.items():
            if not isinstance(node, ast.stmt) or node in self._index.scopes:
                continue
            states = self._among(self._paths.branches.condition(node).sources)
            is_elif = isinstance(parent, ast.If) and parent.orelse == [node]
            if not states or (is_elif and isinstance(node, ast.If) and self._tests_state(node)):
                continue
            self._add(states, node)
            if isinstance(parent, ast.match_case):
                self._add(states, parent.pattern)
            elif isinstance(parent, ast.If | ast.While) and node is parent.body[0]:
                self._add(states, parent.test)
            elif isinstance(parent, ast.If) and parent.orelse[:1] == [node] and not is_elif:
                file, after = self._index.place(node).file, parent.body[-1].end_lineno or 0
                for state in states:
                    self.lines[state].update(
                        Place(file, line)
                        for line in range(after + 1, node.lineno)
                        if self._texts[file][line - 1].strip().startswith("else")
                    )

    def _tests_state(self, node: ast.If) -> bool:
        condition = self._paths.branches.condition
        return condition(node.body[0]).sources != condition(node).sources

    def _add_functions(self) -> None:
        """Add to each state's lines the functions only it calls, and hooks named after it."""
        writes = self._states.variable.cell.writes
        setters = {cell.scope for w in writes for cell in self._flow.cells(w) if cell.is_parameter}
        by_words = {words(name): state for state, name in self._names.items()}
        for scope in self._index.scopes.values():
            if not isinstance(scope.node, ast.FunctionDef | ast.AsyncFunctionDef):
                continue
            if scope.is_constructor or scope in setters or self._is_of_a_state(scope):
                continue
            hook = hook_and_state_of(scope.name)
            if hook and (named := by_words.get(words(hook[1]))):
                self._add([named], scope.node)
                continue
            paths = self._paths.along([scope.node.body[0]])
            callers = {tuple(self._among(path.condition.sources)) for path in paths}
            is_called = bool(self._flow.callers.get(scope))
            if is_called and len(callers) == 1 and len(only := callers.pop()) == 1:
                self._add(only, scope.node)

    def _add_helpers(self) -> None:
        """Give each state the functions that are called only from the lines that it already has."""
        for scope, calls in self._flow.callers.items():
            places = {self._index.place(call) for call in calls}
            owners = [state for state in self._names if places <= self.lines[state]]
            is_plain = scope.is_function and not (
                scope.is_constructor or self._is_of_a_state(scope)
            )
            if is_plain and len(owners) == 1:
                self._add(owners, scope.node)

    def _add_starters(self, transitions: list[RawTransition]) -> None:
        """Give each state the functions that always change to that state, such as `start_dash`."""
        named: dict[Scope, list[RawTransition]] = defaultdict(list)
        for transition in transitions:
            named[self._index.scope_of[transition.named_at]].append(transition)
        for scope, ways in named.items():
            target, statement = ways[0].target, self._index.statement(ways[0].named_at)
            is_helper = scope.is_function and self._flow.callers.get(scope)
            if not target or not is_helper or scope.is_constructor or self._is_of_a_state(scope):
                continue
            if all(way.target is target and way.named_at is ways[0].named_at for way in ways):
                is_certain = not self._paths.branches.condition(statement).tests
                if is_certain and self._index.parent[statement] is scope.node:
                    self._add([target], scope.node)

    def _add_entries(self) -> None:
        """Give each state its entry in any dict indexed by the state, such as its colour."""
        lookups = (it for it in self._index.lookups if self._states.variable.is_read_by(it.key))
        for table in {c.node for it in lookups for c in self._flow.containers(it.container)}:
            if isinstance(table, ast.Dict):
                for key, value in zip(table.keys, table.values, strict=True):
                    if key and (state := self._states.get(self._flow.single(key))):
                        self._add([state], key, value.end_lineno)

    def _beside(self, transition: RawTransition) -> list[ast.stmt]:
        """The assignments and expression statements in the same block as `transition`'s request."""
        statement = self._index.statement(transition.site)
        if transition.row or not isinstance(statement, _SIMPLE | ast.Return):
            return []
        block = self._index.block(statement)
        return [other for other in block if isinstance(other, _SIMPLE) and other is not statement]

    def _on_all(self, transitions: list[RawTransition]) -> set[str]:
        """The text of the statements that are repeated beside every request of `transitions`.

        Empty unless the transitions are requested in at least two places.
        """
        sites = {self._index.statement(t.site): t for t in transitions}.values()
        texts = [set(map(_text, self._beside(transition))) for transition in sites]
        return set.intersection(*texts) if len(texts) > 1 else set()

    def _setting_up(self, state: KnownState) -> Iterator[ast.AST]:
        """Yield the statements that prepare for entering `state`, like `self.timer = 0`.

        Such a statement appears beside every change to `state`, or follows a guarded change. The
        statement that requests the change is yielded too.
        """
        repeated = self._on_all(self.ways_in[state])
        for transition in self.ways_in[state]:
            sources = [] if transition.starts else self._among(transition.sources)
            cleaning = {text for s in sources for text in self._cleaning[s]}
            statement = self._index.statement(transition.site)
            is_own_block = bool(transition.tests) and statement not in getattr(
                self._index.scope_of[statement].node, "body", ()
            )
            for other in self._beside(transition):
                follows = is_own_block and other.lineno >= self._index.place(statement).line
                is_its = _text(other) in repeated or (follows and _text(other) not in cleaning)
                if is_its and other not in self._requests:
                    yield from (statement, other)

    def _add_data(self) -> None:
        """Give each state the lines that set a field of the context, if no other code reads it."""
        storage = self._states.variable.storage
        reads: dict[str, set[Place]] = defaultdict(set)
        writes: dict[str, list[ast.Attribute]] = defaultdict(list)
        for node in self._index.attributes:
            if not isinstance(node.ctx, ast.Store):
                reads[node.attr].add(self._index.place(node))
            elif storage and storage.scope is self._index.class_around(node):
                writes[node.attr] += [node] * self._flow.is_self(node.value)
        owners = {
            name: [state for state in self._names if reads[name] <= self.lines[state]]
            for name in writes
            if reads[name]
        }
        for name, states in owners.items():
            for node in writes[name] if len(states) == 1 else ():
                if not self._holds_a_state(node):
                    self._add(states, self._index.statement(node))

    def _holds_a_state(self, node: ast.AST) -> bool:
        value = getattr(self._index.statement(node), "value", None)
        return bool(value) and any(map(self._states.get, self._flow.values(value or node)))


def _text(statement: ast.stmt) -> str:
    """A statement's text without `self.`, so that `self.x = 0` and `x = 0` compare equal."""
    return ast.unparse(statement).replace("self.", "")
