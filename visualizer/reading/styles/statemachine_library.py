"""A machine of the python-statemachine package: `go = idle.to(walk) | walk.to(idle)`."""

import ast
from collections.abc import Iterator

from visualizer.reading.conditions.narrowing import EVERY, only
from visualizer.reading.flow import syntax
from visualizer.reading.flow.scopes import Scope
from visualizer.reading.flow.solver import ValueFlow
from visualizer.reading.flow.values import Cell, Constant
from visualizer.reading.raw import RawMachine, RawTransition
from visualizer.reading.states.known import KnownState, KnownStates
from visualizer.reading.states.variable import StateVariable
from visualizer.reading.styles import table

_BASES = {"StateMachine", "StateChart"}
_ENDS = ("to", "from_")


def declared_machines(flow: ValueFlow) -> Iterator[RawMachine]:
    for cls in flow.index.classes:
        if cls.external_bases & _BASES and (machine := _Declaration(flow, cls).machine).transitions:
            yield machine


class _Declaration:
    """The body of one class that declares states and the transitions between them."""

    def __init__(self, flow: ValueFlow, cls: Scope) -> None:
        self._flow, self._index = flow, flow.index
        self._states = KnownStates(StateVariable(flow, Cell(cls, "current_state")))
        self.machine = RawMachine(self._states, name=f"{cls.name}.current_state")
        nodes = (node for node in ast.walk(cls.node) if isinstance(node, ast.Call))
        calls = [n for n in nodes if n in flow.index.parent and flow.index.scope_of[n].is_class]
        for call in calls:
            self._declare(call)
        for call in calls:
            self._add(call)

    def _declare(self, call: ast.Call) -> None:
        """Declare the states of `idle = State(initial=True)` or `States.from_enum(Status)`."""
        given = syntax.by_parameter(call)
        first = None
        if syntax.called(call) == "State" and (
            name := syntax.last_name(self._index.target_of.get(call))
        ):
            state = self._states.declare(name, call)
            first = state if getattr(given.get("initial"), "value", False) else None
        elif syntax.called(call) == "from_enum" and call.args:
            for enum in self._flow.classes(call.args[0]):
                for name, node in enum.members.items():
                    self._states.declare(name, node)
            first = self._named(given.get("initial", call.args[-1]))
        if first:
            start = RawTransition(EVERY, first, call, call, requests=(call,), starts=True)
            self.machine.transitions.append(start)

    def _named(self, node: ast.AST) -> KnownState | None:
        return self._states.get(Constant(syntax.last_name(node)))

    def _assigned_name(self, node: ast.AST) -> str:
        match self._index.statement(node):
            case ast.Assign([target, *_]) | ast.AnnAssign(target) | ast.AugAssign(target):
                return syntax.last_name(target)
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name):
                return name
        return ""

    def _add(self, call: ast.Call) -> None:
        match call.func:
            case ast.Attribute(ast.Attribute(subject, way), "itself") if way in _ENDS:
                others: list[ast.expr | None] = [subject]
            case ast.Attribute(ast.Attribute(subject, "from_" as way), "any"):
                others = [None]
            case ast.Attribute(subject, way) if way in _ENDS:
                others = [*call.args]
            case _:
                return
        given = syntax.by_parameter(call)
        if getattr(given.get("internal"), "value", False):
            return  # It neither leaves nor enters.
        for other in others:
            source, dest = (subject, other) if way == "to" else (other, subject)
            state, target = source and self._named(source), dest and self._named(dest)
            if dest and target and (state or not source):
                sources, label = only([state]) if state else EVERY, self._label(call, given)
                self.machine.transitions.append(
                    RawTransition(sources, target, call, dest, event=label)
                )
            else:
                self.machine.unresolved.append(call)

    def _label(self, call: ast.Call, given: table.Columns) -> str:
        event, guard, unless = (
            table.label(self._states, {key: given[key]}) if key in given else ""
            for key in ("event", "cond", "unless")
        )
        parts = (event or self._assigned_name(call), guard, unless and f"not {unless}")
        return ", ".join(filter(None, parts))
