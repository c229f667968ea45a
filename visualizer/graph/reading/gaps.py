"""Where a trace finds no state: tells a mistake, a harmless end and a blind spot apart."""

import ast
import builtins
from collections.abc import Iterable, Iterator

from visualizer.graph.reading import syntax
from visualizer.graph.reading.flow import Flow
from visualizer.graph.reading.scopes import Scope
from visualizer.graph.reading.states import States
from visualizer.graph.reading.values import OPAQUE, Box, Cell, class_of

_DYNAMIC = {"setattr", "__dict__", "__getattr__", "globals"}


def is_idle(flow: Flow, cells: list[Cell]) -> bool:
    """Whether cells are empty for a good reason: nothing is returned, or a setter is unused."""

    def is_unused(scope: Scope | None) -> bool:
        return bool(scope and scope.name not in {"__init__", "<lambda>"} and scope.name not in used)

    used = flow.index.mentioned
    idle = (cell.is_result or (cell.is_parameter and is_unused(cell.scope)) for cell in cells)
    return bool(cells) and all(idle)


def is_undefined(flow: Flow, node: ast.AST) -> bool:
    """Whether reading a name or an attribute is sure to fail."""
    if isinstance(node, ast.Name):
        scope, modules = flow.index.scope_of[node], flow.index.modules
        home = modules.home(scope, node.id)
        may_be_starred = not all(map(modules.module, home.starred))
        is_foreign = node.id in home.imported or hasattr(builtins, node.id) or may_be_starred
        return not is_foreign and not modules.find(scope, node.id)
    if not isinstance(node, ast.Attribute) or flow.values(node):
        return False
    classes = [class_of(value) for value in flow.receivers(node)]
    is_set = any(cell.writes for cell in flow.cells(node))
    return bool(classes) and not is_set and all(_lacks(flow, cls, node.attr) for cls in classes)


def _lacks(flow: Flow, cls: Scope | None, name: str) -> bool:
    if not cls or cls.provider(name):
        return False
    is_open = not cls.is_plain or _DYNAMIC & flow.index.mentioned or cls.method("__getattr__")
    assigned = (syntax.last_name(target) for target, _ in flow.index.assignments)
    return cls.is_enum or not (is_open or name in assigned)


def unseen_changes(states: States, setters: Iterable[Scope]) -> Iterator[ast.AST]:
    """Code that seems to change the state by a way that can't be followed."""
    flow, cell = states.flow, states.variable.cell
    passed = {setter for setter in setters if setter.name != "__init__"}
    names = {setter.name for setter in passed}
    for call in flow.index.calls:
        if OPAQUE in flow.values(call.func) and not flow.functions(call.func):
            args = [*call.args, *(keyword.value for keyword in call.keywords)]
            is_kept = isinstance(call.func, ast.Attribute) and flow.boxes(call.func.value)
            is_handed_over = any(passed.intersection(flow.functions(arg)) for arg in args)
            is_alike = syntax.called(call) in names and any(_is_state(states, a) for a in args)
            if (is_alike or is_handed_over) and not is_kept and syntax.called(call) != "partial":
                yield call
            elif is_kept and syntax.called(call) == "pop" and isinstance(cell.holder, Box):
                yield from [call] if cell.holder in is_kept else []
    for target, value in flow.index.assignments:
        if isinstance(target, ast.Attribute) and target.attr == cell.name:
            is_player = syntax.last_name(target.value) == "player"
            if value not in cell.writes and OPAQUE in flow.values(target.value) and not is_player:
                yield from [value] if _is_state(states, value) else []


def _is_state(states: States, node: ast.AST) -> bool:
    is_current = states.variable.is_read_by(node)
    return not is_current and any(map(states.get, states.flow.values(node)))
