"""Distinguishes a state's hooks from its other methods."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Mapping

from visualizer.model.names import Hook, hook_of, words
from visualizer.reading.flow import syntax
from visualizer.reading.flow.index import SourceIndex
from visualizer.reading.flow.scopes import Scope
from visualizer.reading.states.known import KnownStates
from visualizer.reading.states.variable import is_other_time


def hook_methods(cls: Scope, hook: Hook, by_place: Mapping[str, Hook]) -> list[Scope]:
    """The methods of `cls`, inherited or not, that act as `hook` by name or by `hooks_by_place`."""
    names = (n for base in cls.lineage for n in base.defined if by_place.get(n, hook_of(n)) == hook)
    return list(filter(None, map(cls.method, names)))


def hooks_by_place(states: KnownStates, classes: list[Scope]) -> dict[str, Hook]:
    """Find hooks with unusual names: methods called only just before or after a change of state.

    A method that only one of the states has is no hook.
    """
    index = states.flow.index
    bases = {base for cls in classes for base in cls.lineage}
    methods = {name for cls in bases for name in cls.defined if name[:2] != "__"}
    places: dict[str, dict[ast.AST, Hook]] = defaultdict(dict)
    for call, hook in _calls_beside_changes(states):
        if (name := syntax.last_name(call)) in methods and not hook_of(name):
            if sum(bool(cls.method(name)) for cls in classes) >= min(len(classes), 2):
                places[name].setdefault(call, hook)
    found: dict[str, Hook] = {}
    for name, calls in places.items():
        uses = (node for node in index.named[name] if isinstance(node, ast.Attribute))
        if all(use in calls or states.has_class(index.scope_of[use].owner) for use in uses):
            found[name] = min(calls.values())  # An exit may serve as a pause too.
    taken = [*map(hook_of, methods), *found.values()]
    return {name: hook for name, hook in found.items() if taken.count(hook) == 1}


def _calls_beside_changes(states: KnownStates) -> Iterator[tuple[ast.AST, Hook]]:
    """Yield `(method, hook)` for each call in the same block as a change of state.

    `hook` is the hook that the call's position suggests.
    """
    flow, variable = states.flow, states.variable
    # `self.state = self.state.update()` runs on every tick, and so does all that is beside it.
    writes = [w for w in variable.cell.writes if not _asks_state(states, w)]
    pops = [
        call
        for call in (flow.index.calls if variable.is_stack else ())
        if syntax.called(call) == "pop" and (receiver := syntax.receiver(call))
        if variable.cell.owner in flow.containers(receiver)
    ]
    for change in (*writes, *pops):
        statement = flow.index.statement(change)
        block = flow.index.block(statement)
        is_push = variable.is_stack and syntax.called(flow.index.parent[change]) == "append"
        is_swap = any(flow.index.statement(pop) in block for pop in pops) and is_push
        for position, other in enumerate(block):
            for method, receiver in _plain_calls(other):
                is_old = any(map(is_other_time, flow.cells(receiver))) or receiver is change
                is_new = ast.unparse(receiver) == ast.unparse(change) and change not in pops
                if is_new or (position > block.index(statement) and not is_old):
                    yield method, "resume" if change in pops else "enter"
                else:
                    yield method, "pause" if is_push and not is_swap else "exit"


def _asks_state(states: KnownStates, write: ast.AST) -> bool:
    receivers = filter(None, map(syntax.receiver, ast.walk(write)))
    return any(map(states.variable.is_read_by, receivers))


def _plain_calls(statement: ast.AST) -> Iterator[tuple[ast.AST, ast.expr]]:
    """Yield `(method, receiver)` if `statement` is a bare method call, alone or in an `if`."""
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(receiver) as method)):
            yield method, receiver
        case ast.If(body=[only], orelse=[]):
            yield from _plain_calls(only)


def is_empty(method: Scope) -> bool:
    """Whether a method has only `pass`, `...`, a docstring or a plain `return`."""
    body = getattr(method.node, "body", ())
    values = (node.value if isinstance(node, ast.Expr | ast.Return) else node for node in body)
    return all(isinstance(value, ast.Pass | ast.Constant | None) for value in values)


_SET_UP = {"setup", "init", "initialize", "initialise", "reset", "restart"}
_WHOLE = {"game", "level", "states", "all"}
_CALLED_BY_LIBRARY = {"update", "draw", "setup", "main", "loop"}
_STARTS = {"newgame", "onappstart", "appstarted"}


def is_set_up(function: str) -> bool:
    """Whether the name `function` suggests setting up or resetting the game: `reset_game`."""
    found = words(function)
    return "".join(w for w in found if w not in _WHOLE) in _SET_UP or "".join(found) in _STARTS


def is_unused(index: SourceIndex, method: Scope) -> bool:
    """Whether `method` can never run, because nothing mentions either its class or its name.

    A method of a used class counts as used if a library or `getattr` may find it.
    """
    name, cls = method.name, method.owner
    if cls and not cls.decorators and all(heir.name not in index.mentioned for heir in cls.family):
        return True
    if not cls and not method.parameters and not method.decorators:
        return not (name in index.mentioned or name in _CALLED_BY_LIBRARY or name[:2] == "on")
    if not cls or not cls.is_plain or method.decorators or name in index.mentioned:
        return False
    is_computed = "getattr" in index.mentioned and any(
        name.startswith(text) or name.endswith(text) for text in index.strings if "_" in text
    )
    return not (is_computed or name.startswith(("__", "on")))


def is_hook(method: str) -> bool:
    """Whether a method is named like an enter or exit hook."""
    return hook_of(method) in ("enter", "exit")
