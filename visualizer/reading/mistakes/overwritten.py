"""A field that a state of a game sets, and that the context replaces before anything reads it.

A controller's run shows this. A game's has too little detail, so its source must leave no doubt.
"""

import ast
from collections.abc import Iterator, Sequence

from visualizer.model.machine import SourceMistake
from visualizer.model.names import hook_of
from visualizer.reading.conditions.narrowing import narrow
from visualizer.reading.flow import syntax
from visualizer.reading.flow.scopes import Scope
from visualizer.reading.flow.solver import ValueFlow
from visualizer.reading.flow.values import class_of, spelling
from visualizer.reading.raw import RawMachine
from visualizer.reading.states.known import KnownStates

_PURE = {"abs", "bool", "float", "int", "max", "min", "round", "get_pressed", "get_ticks"}
"""Functions of Python and pygame that read nothing of the game's but their arguments."""


def overwritten_work(machine: RawMachine) -> Iterator[SourceMistake]:
    """Find a line that always replaces a field which a state has just set, before it is read."""
    states, flow, index = machine.states, machine.states.flow, machine.states.flow.index
    for statement in dict.fromkeys(map(index.statement, states.variable.reads)):
        block = index.block(statement)
        after = block[block.index(statement) + 1 :]
        for state, body in _state_bodies(machine, statement) if after else ():
            for field, rest in _fields_with_rest(body):
                for later in after:
                    if _may_read(flow, [*rest, later], field.attr) or _may_leave([later]):
                        break
                    if any(_is_same(states, field, other) for other in _fields_set(later)):
                        arguments = (field.attr, state, field.lineno)
                        yield SourceMistake("overwritten", index.place(later), arguments)
                        break


def _state_bodies(machine: RawMachine, statement: ast.AST) -> Iterator[tuple[str, list[ast.AST]]]:
    """Yield the name and the statements of each state's method or branch that `statement` runs."""
    states, call = machine.states, getattr(statement, "value", None)
    if isinstance(call, ast.Call) and states.variable.is_read_by(syntax.receiver(call) or call):
        methods = states.flow.functions(call.func)
        entered_elsewhere = {t.target for t in machine.transitions if t.handler not in methods}
        for cls, owners in states.owners.items():
            own = cls.defined.values()
            yield from ((cls.name, _body(method)) for method in own if method in methods)
            if entered_elsewhere.isdisjoint(owners):
                hooks = (method for method in own if hook_of(method.name) == "enter")
                yield from ((cls.name, [*_body(hook), statement]) for hook in hooks)
    while isinstance(statement, ast.If):
        held = narrow(states, statement.test).held
        named = [spelling(state.value) for state in held.states if state and not held.all_but]
        if len(named) == 1 and not _may_leave(statement.body):
            yield named[0], list(statement.body)
        statement = statement.orelse[0] if len(statement.orelse) == 1 else ast.Pass()


def _body(method: Scope) -> list[ast.AST]:
    return getattr(method.node, "body", [])


def _fields_with_rest(body: list[ast.AST]) -> Iterator[tuple[ast.Attribute, list[ast.AST]]]:
    """Yield each field that `body` always sets, with the statements that follow."""
    for at, statement in enumerate(body):
        yield from ((field, body[at + 1 :]) for field in _fields_set(statement))


def _fields_set(statement: ast.AST) -> list[ast.Attribute]:
    targets = statement.targets if isinstance(statement, ast.Assign) else ()
    return [target for target in targets if isinstance(target, ast.Attribute)]


def _is_same(states: KnownStates, field: ast.Attribute, other: ast.Attribute) -> bool:
    """Whether two targets are one plain field of one object, as `hero.vx` and `self.vx` may be."""
    flow = states.flow
    if field.attr != other.attr or any(cls.method(field.attr) for cls in flow.index.classes):
        return False
    if flow.index.scope_of[field] is flow.index.scope_of[other]:
        return ast.unparse(field) == ast.unparse(other)
    owners = {class_of(value) for node in (field, other) for value in flow.values(node.value)}
    is_known = flow.values(field.value) and flow.values(other.value)
    return bool(is_known) and owners <= states.variable.contexts


def _may_read(flow: ValueFlow, statements: Sequence[ast.AST], name: str) -> bool:
    """Whether `statements` may read the field `name`, by themselves or in any call."""
    code = list(statements)
    for node in (node for statement in code for node in ast.walk(statement)):
        if isinstance(node, ast.Call) and syntax.called(node) not in _PURE:
            functions = flow.functions(node.func) + [cls.maker for cls in flow.classes(node.func)]
            if not functions:
                return True
            code += (f.node for f in functions if f.is_function and f.node not in code)
        elif isinstance(node, ast.AugAssign) and syntax.last_name(node.target) == name:
            return True
        elif syntax.last_name(node) == name and syntax.is_read(node):
            return True
    return False


def _may_leave(statements: Sequence[ast.AST]) -> bool:
    return any(isinstance(node, syntax.Exit) for one in statements for node in ast.walk(one))
