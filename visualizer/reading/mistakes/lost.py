"""Transitions that are written, and never made."""

import ast
from collections.abc import Iterator

from visualizer.model.machine import SourceMistake
from visualizer.model.names import words
from visualizer.reading.conditions.branches import Branches
from visualizer.reading.flow import syntax
from visualizer.reading.flow.scopes import Scope
from visualizer.reading.flow.values import RESULT, Object, Value, class_of, spelling
from visualizer.reading.mistakes.idle import IdleCode, following
from visualizer.reading.mistakes.methods import are_functions, calls_on_state, is_view
from visualizer.reading.raw import RawMachine
from visualizer.reading.states.known import KnownStates
from visualizer.reading.typos import is_near

_VAGUE_WORDS = {"state", "current", "cur", "curr", "active", "next", "new", "game", "player"}


def dropped_states(machine: RawMachine, idle: IdleCode) -> Iterator[SourceMistake]:
    """Find statements that make or return a state, which nothing takes."""
    index = machine.states.flow.index
    for statement in idle.discarding:
        if dropped := _dropped(machine, statement):
            yield SourceMistake("dropped-state", index.place(statement), (dropped,))


def _named_state(states: KnownStates, node: ast.AST) -> Value | None:
    """The state that an expression like `Walk()` names. If it may name several, the first.

    None if `node` may be anything but a state, or is `self`, an integer, a local, a parameter, a
    call's result or a read of the current state.
    """
    flow = states.flow
    if states.variable.is_read_by(node) or any(c.is_temporary for c in flow.cells(node)):
        return None
    if syntax.last_name(node) == "self" or isinstance(syntax.literal(node), int):
        return None
    values = list(flow.values(node))
    return values[0] if values and all(_is_state(states, value) for value in values) else None


def _is_state(states: KnownStates, value: Value) -> bool:
    """Whether `value` is a known state, or a function or non-context object like one."""
    if states.get(value):
        return True
    if isinstance(value, Scope) and value.is_function:
        return are_functions(states)
    if not states.are_objects or not isinstance(value, Object):
        return False
    if is_view(value.cls) and any(map(is_view, states.owners)):
        return True
    storage, called = states.variable.storage, calls_on_state(states)
    is_context = value.cls.name == "Controller" or bool(storage and value.cls is storage.scope)
    return bool(called) and not is_context and all(map(value.cls.method, called))


def _dropped(machine: RawMachine, statement: ast.Expr) -> str | None:
    states, node = machine.states, statement.value
    flow = states.flow
    if isinstance(node, ast.Await | ast.Call) and (
        functions := flow.functions(syntax.callee(getattr(node, "value", node)))
    ):
        return "the next state" if _drops_result(machine, statement, functions) else None
    if isinstance(node, ast.Call) and not _makes_state(states, node):
        return None  # `stack.pop()`
    value = _named_state(states, node)
    return f"the state {spelling(value)}" if value else None


def _makes_state(states: KnownStates, node: ast.AST) -> bool:
    """Whether `node` is a call like `Walk()`, which does nothing but make a state."""
    is_made = isinstance(node, ast.Call) and states.flow.classes(node.func)
    value = _named_state(states, node) if is_made else None
    return value is not None and not _does_more_than_build(states, value)


def _does_more_than_build(states: KnownStates, value: Value) -> bool:
    """Whether the constructor of `value` passes `self` elsewhere, as it would to register it."""
    cls, parent = class_of(value), states.flow.index.parent
    makers = [m for base in (cls.lineage if cls else ()) if (m := base.defined.get("__init__"))]
    return any(
        isinstance(node, ast.Name) and node.id == maker.self_name
        and not isinstance(parent[node], ast.Attribute)
        and syntax.called(parent[node]) not in ("__init__", "super", "type")
        for maker in makers
        for node in ast.walk(maker.node)
        if node in parent
    )  # fmt: skip


def _drops_result(machine: RawMachine, statement: ast.Expr, functions: list[Scope]) -> bool:
    states, index = machine.states, machine.states.flow.index
    results = (node for f in functions for node in states.flow.cell(f, RESULT).writes)
    named = [node for node in results if _named_state(states, node)]
    made = {index.statement(transition.named_at) for transition in machine.transitions}
    scopes = {index.scope_of[node] for node in made if not isinstance(node, ast.Return)}
    if not named or scopes.intersection(functions) or machine.unresolved:
        return False
    if not any(index.statement(node) in made for node in named):
        # Strings may be answers that only happen to spell a state.
        return all(f in states.owners or states.has_class(f.owner) for f in functions) or not (
            any(isinstance(node, ast.Constant) for node in named) and len(made) > 1
        )
    is_own = states.has_class(index.scope_of[statement].owner)
    return is_own and not any(following(index, statement))


def wrong_variables(machine: RawMachine, idle: IdleCode) -> Iterator[SourceMistake]:
    """Find states assigned to an unread variable whose name resembles the state variable's."""
    states, index = machine.states, machine.states.flow.index
    made = {index.statement(transition.named_at) for transition in machine.transitions}
    values = (*(node for line in made for node in ast.walk(line)), *states.variable.cell.writes)
    carriers = {
        syntax.last_name(target): target
        for target in sorted(filter(None, map(index.target_of.get, values)), key=index.position)
        if isinstance(target, ast.Attribute) or not index.scope_of[target].is_constructor
    }
    for target, value in idle.unread:
        name, statement = syntax.last_name(target), index.statement(target)
        if statement in made or not states.variable.copies.isdisjoint(states.flow.cells(target)):
            continue
        like = next((c for c in carriers if c and is_near(c, name)), None)
        is_made = isinstance(target, ast.Name) and _makes_state(states, value)
        is_vague = "state" in name.lower() and _VAGUE_WORDS.issuperset(words(name))
        if not (like or is_made or is_vague):
            continue
        if states.variable.key is None and _is_own_field(states, target):
            continue
        state = _named_state(states, value)
        if isinstance(target, ast.Name) and name == like and states.get(states.flow.single(value)):
            state = states.flow.single(value)  # Even a number is a state, under this very name.
        is_swap = not state and like and _is_swap(machine, target, value)
        if is_swap or (state and not _is_for_show(states, statement, state, made)):
            meant = _meant(states, target, carriers[like]) if like else None
            shown, place = spelling(state) if state else "the new state", index.place(target)
            if like or is_vague:
                yield SourceMistake("wrong-variable", place, (shown, ast.unparse(target)), meant)
            else:
                yield SourceMistake("dropped-state", place, (f"the state {shown}",))


def _is_own_field(states: KnownStates, target: ast.expr) -> bool:
    """Whether a constructor sets `target` too, as in a sprite that has a state of its own."""
    writes = (write for cell in states.flow.cells(target) for write in cell.writes)
    scopes = (states.flow.index.scope_of[write] for write in writes)
    return isinstance(target, ast.Attribute) and any(scope.is_constructor for scope in scopes)


def _is_swap(machine: RawMachine, target: ast.expr, value: ast.AST) -> bool:
    """Whether assigning `value` was probably meant to change the state, as in `state = new`.

    It was if `value` is a new state, and no change of state was found anywhere in the machine.
    """
    states, flow = machine.states, machine.states.flow
    values = flow.values(value)
    is_dead = all(transition.starts for transition in machine.transitions)
    is_new = not states.variable.is_read_by(value) and any(_is_state(states, v) for v in values)
    return is_dead and is_new and not machine.unresolved


def _is_for_show(states: KnownStates, statement: ast.AST, value: Value, made: set[ast.AST]) -> bool:
    """Whether `statement` only records a state, as for display, and is not meant to change it.

    That is so if the state `value` is already current, or the same block requests a change.
    """
    index, state = states.flow.index, states.get(value)
    if made.intersection(index.block(statement)):
        return True
    sources = Branches(states).condition(statement).sources
    is_own = state and index.scope_of[statement].owner in state.code
    return bool(is_own or (state and sources.narrows and sources.includes(state)))


def _meant(states: KnownStates, target: ast.expr, carrier: ast.expr) -> str | None:
    """The hint for an assignment to the wrong variable: `target` instead of `carrier`.

    The hint names `carrier`, or says to declare it global. None if `carrier` would be written
    differently where `target` is.
    """
    index = states.flow.index
    if isinstance(carrier, ast.Name):
        is_global = not any(cell.is_temporary for cell in states.flow.cells(carrier))
        home = index.scope_of[carrier].module
        if is_global and home is not index.scope_of[target].module:
            return f"{home.name.rpartition('.')[2]}.{carrier.id}"
        if is_global and ast.unparse(target) == carrier.id:
            return f"to write global {carrier.id} at the top of this function"
        return carrier.id if isinstance(target, ast.Name) else None
    here, there = index.scope_of[target].owner, index.scope_of[carrier].owner
    is_alike = here is there or (here and there and here.lineage[-1] is there.lineage[-1])
    return ast.unparse(carrier) if is_alike else None
