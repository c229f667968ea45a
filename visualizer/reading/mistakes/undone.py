"""What a game's own frame undoes: a field that a state has set, or a press that a guard waits for.

A controller's run shows both. A game's has too little detail, so its source must leave no doubt.
"""

import ast
from collections.abc import Iterator, Sequence

from visualizer.model.machine import SourceMistake
from visualizer.model.names import hook_of, words
from visualizer.reading.conditions.labels import shorten
from visualizer.reading.conditions.narrowing import narrow
from visualizer.reading.flow import syntax
from visualizer.reading.flow.scopes import Scope
from visualizer.reading.flow.solver import ValueFlow
from visualizer.reading.flow.values import class_of, spelling
from visualizer.reading.raw import RawMachine
from visualizer.reading.states.known import KnownStates

_PURE = {"abs", "bool", "float", "int", "max", "min", "round", "get_pressed", "get_ticks"}
"""Functions of Python and pygame that read nothing of the game's but their arguments."""
_LONGEST_CHAIN = 6
"""The most calls to follow upwards from a guard."""


def overwritten_work(machine: RawMachine) -> Iterator[SourceMistake]:
    """Find a line that always replaces a field which a state has just set, before it is read."""
    states, flow, index = machine.states, machine.states.flow, machine.states.flow.index
    for statement in dict.fromkeys(map(index.statement, states.variable.reads)):
        block = index.block(statement)
        after = block[block.index(statement) + 1 :]
        for state, body in _state_bodies(machine, statement) if after else ():
            for field, rest in _last_fields(body):
                for later in after:
                    if _may_read(flow, [*rest, later], field.attr) or _may_leave([later]):
                        break
                    if any(_is_same(states, field, other) for other in _fields_set(later)):
                        arguments = (field.attr, state, field.lineno)
                        yield SourceMistake("overwritten", index.place(later), arguments)
                        break


def _state_bodies(machine: RawMachine, statement: ast.AST) -> Iterator[tuple[str, list[ast.AST]]]:
    """Yield a state's name and the statements that follow, for each state's code in `statement`."""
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


def _last_fields(body: list[ast.AST]) -> Iterator[tuple[ast.Attribute, list[ast.AST]]]:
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


def missed_presses(machine: RawMachine) -> Iterator[SourceMistake]:
    """Find a guard in a fixed step, which some frames skip, for a press that lasts one frame."""
    flow = machine.states.flow
    for test in {test.node: None for one in machine.transitions for test in one.tests if test.held}:
        for part in syntax.conjuncts(test) if _is_in_fixed_step(flow, test) else ():
            if _lasts_one_frame(flow, part):
                yield SourceMistake("missed-press", flow.index.place(part), (shorten(part),))


def _lasts_one_frame(flow: ValueFlow, node: ast.expr) -> bool:
    """Whether `node` asks for this frame's presses, or is a flag that every frame clears."""
    if isinstance(node, ast.Subscript):
        givers = [write for cell in flow.cells(node.value) for write in cell.writes] or [node.value]
        return all(syntax.called(giver) == "get_just_pressed" for giver in givers)
    cells = flow.cells(node)
    values = {w: getattr(w, "value", None) for cell in cells for w in cell.writes}
    if not all(type(value) is bool for value in values.values()):
        return False
    clearing = [write for write, value in values.items() if not value]
    return (
        any(value and _is_on_press(flow, write) for write, value in values.items())
        and any(_is_on_every_frame(flow, write) for write in clearing)
        and not any(_is_in_fixed_step(flow, write) for write in clearing)
        and all(
            _is_in_fixed_step(flow, read) for read in flow.uses.reads(cells) if syntax.is_read(read)
        )
    )


def _is_on_press(flow: ValueFlow, node: ast.AST) -> bool:
    tests = (outer.test for outer in flow.index.ancestors(node) if isinstance(outer, ast.If))
    is_for_keys = any("KEYDOWN" in ast.unparse(test) for test in tests)
    return is_for_keys or flow.index.scope_of[node].name == "on_key_press"


def _is_on_every_frame(flow: ValueFlow, node: ast.AST) -> bool:
    """Whether `node` is in the main loop or in an update, under no test."""
    outer = flow.index.parent[flow.index.statement(node)]
    name = outer.name if isinstance(outer, ast.FunctionDef) else ""
    return isinstance(outer, ast.While) or "update" in words(name)


def _is_in_fixed_step(flow: ValueFlow, node: ast.AST, depth: int = 0) -> bool:
    """Whether `node` runs only in Arcade's `on_fixed_update`, or in a loop that catches up."""
    scope = flow.index.scope_of[node]
    if scope.name == "on_fixed_update" or any(map(_catches_up, flow.index.ancestors(node))):
        return True
    calls = flow.callers.get(scope, ()) if depth < _LONGEST_CHAIN else ()
    return bool(calls) and all(_is_in_fixed_step(flow, call, depth + 1) for call in calls)


def _catches_up(loop: ast.AST) -> bool:
    """Whether `loop` is like `while lag >= STEP: lag -= STEP`, which may not run at all."""
    match loop:
        case ast.While(ast.Compare(lag, [ast.Gt() | ast.GtE()], [step]), body):
            return f"{ast.unparse(lag)} -= {ast.unparse(step)}" in map(ast.unparse, body)
    return False
