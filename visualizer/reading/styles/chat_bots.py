"""A bot's conversation: the library keeps the state, and calls that state's handlers."""

import ast
from collections import defaultdict
from collections.abc import Iterator

from visualizer.reading.conditions.branches import Branches
from visualizer.reading.conditions.narrowing import EVERY, StateSet, only
from visualizer.reading.flow import syntax
from visualizer.reading.flow.scopes import Scope
from visualizer.reading.flow.solver import ValueFlow
from visualizer.reading.flow.values import RESULT, Cell, Constant, Container
from visualizer.reading.raw import RawMachine, RawTransition
from visualizer.reading.states.known import KnownState, KnownStates
from visualizer.reading.states.variable import StateVariable


def declared_machines(flow: ValueFlow) -> Iterator[RawMachine]:
    groups = [
        _group(flow, cls) for cls in flow.index.classes if "StatesGroup" in cls.external_bases
    ]
    calls = (call for call in flow.index.calls if syntax.called(call) == "ConversationHandler")
    found = (*groups, *(_handlers(flow, call) for call in calls))
    return (talk.machine for talk in found if talk.machine.transitions)


class _Conversation:
    """The states of one conversation, and the states in which each of its handlers is called."""

    def __init__(self, flow: ValueFlow, cell: Cell, name: str) -> None:
        self.states = KnownStates(StateVariable(flow, cell))
        self.machine = RawMachine(self.states, name=name)
        self.handlers: dict[Scope, StateSet] = defaultdict(StateSet)
        self._flow, self._branches = flow, Branches(self.states)

    def handle(self, node: ast.AST, sources: StateSet) -> None:
        """Note that the functions which `node` mentions are called in the states `sources`."""
        for part in ast.walk(self._flow.behind(node) if isinstance(node, ast.expr) else node):
            is_named = syntax.last_name(part) or isinstance(part, ast.Lambda)
            for function in self._flow.functions(part) if is_named else ():
                self.handlers[function] |= sources

    def sources(self, scope: Scope, depth: int = 0) -> StateSet:
        """The states in which a function runs. A helper runs in its callers' states."""
        found = self.handlers.get(scope, StateSet())
        for call in self._flow.callers.get(scope, ()) if depth < 3 else ():
            found |= self.sources(self._flow.index.scope_of[call], depth + 1)
        return found

    def add(self, sources: StateSet, target: KnownState | None, node: ast.AST) -> None:
        if not sources or not target:
            self.machine.unresolved.append(node)
            return
        tests = self._branches.condition(node).tests
        self.machine.transitions.append(RawTransition(sources, target, node, node, tests))


def _group(flow: ValueFlow, cls: Scope) -> _Conversation:
    """Read an aiogram conversation: `@router.message(Form.name)`, `state.set_state(Form.age)`."""
    index, talk = flow.index, _Conversation(flow, Cell(cls, "state"), f"{cls.name}.state")
    members = (node for node in ast.walk(cls.node) if syntax.called(node) == "State")
    for call in members:
        talk.states.declare(syntax.last_name(index.target_of.get(call)), call)

    def named(node: ast.AST) -> list[KnownState]:
        parts = (part for part in ast.walk(node) if isinstance(part, ast.Attribute))
        names = (Constant(part.attr) for part in parts if cls in flow.values(part.value))
        return list(filter(None, map(talk.states.get, names)))

    for function in index.scopes.values():
        for decorator in getattr(function.node, "decorator_list", ()):
            if isinstance(decorator, ast.Call):
                talk.handlers[function] |= only(named(decorator)) or EVERY
    for call in flow.foreign_calls:
        if syntax.called(call).startswith("register") and call.args:
            talk.handle(call.args[0], only(named(call)) or EVERY)
    order = talk.states.all
    for call in flow.foreign_calls:
        way, scope = syntax.called(call), index.scope_of[call]
        if way in ("set_state", "set"):
            for target in named(call):
                talk.add(talk.sources(scope), target, call)
        elif way == "next" and cls in flow.values(getattr(call.func, "value", call)):
            sources = talk.sources(scope)
            for source, target in zip(order, order[1:], strict=False):
                if not sources.all_but and sources.includes(source):
                    talk.add(only([source]), target, call)
            if sources.all_but or not sources:
                talk.add(sources, None, call)
    return talk


def _handlers(flow: ValueFlow, call: ast.Call) -> _Conversation:
    """Read a python-telegram-bot conversation: `states={NAME: [...]}`, and `return AGE`."""
    name = syntax.last_name(flow.index.target_of.get(call)) or "conversation"
    talk = _Conversation(flow, Cell(Container(call), name), name)
    given = syntax.by_parameter(call, ("entry_points", "states", "fallbacks"))
    for table in flow.containers(given.pop("states", call)):
        for listed, key in flow.entries[table].items():
            if key and (state := talk.states.declare(_name(key), key)):
                talk.handle(listed, only([state]))
    talk.handle(given.get("fallbacks", ast.Pass()), EVERY)
    for function, sources in talk.handlers.items():
        for node, target in _returned(talk, function):
            talk.add(sources, target, node)
    talk.handlers.clear()
    talk.handle(given.get("entry_points", ast.Pass()), EVERY)
    for node, target in (pair for entry in talk.handlers for pair in _returned(talk, entry)):
        if target:
            talk.machine.transitions.append(RawTransition(EVERY, target, node, node, starts=True))
    return talk


def _returned(talk: _Conversation, handler: Scope) -> Iterator[tuple[ast.AST, KnownState | None]]:
    flow = talk.states.flow
    nodes = list(flow.cell(handler, RESULT).writes)
    for node in nodes:
        passed = (write for cell in flow.cells(node) if cell.is_temporary for write in cell.writes)
        if further := [*syntax.alternatives(node), *passed]:
            nodes += [other for other in further if other not in nodes]
        elif _name(node) == "END":
            yield node, talk.states.declare("END", node)
        elif not syntax.is_none(node):
            yield node, talk.states.get(Constant(_name(node)))


def _name(node: ast.AST) -> str:
    literal = syntax.literal(node)
    return syntax.last_name(node) if literal is None else str(literal)
