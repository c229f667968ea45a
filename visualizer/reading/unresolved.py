"""Classifies a target that is not a known state: a typo, no transition at all, or unreadable."""

import ast
import builtins
from collections.abc import Iterable, Iterator

from visualizer.reading.conditions.call_paths import CallPaths
from visualizer.reading.flow import syntax
from visualizer.reading.flow.scopes import Scope
from visualizer.reading.flow.solver import ValueFlow
from visualizer.reading.flow.values import OPAQUE, Cell, class_of
from visualizer.reading.states.known import KnownStates

_DYNAMIC = {"setattr", "__dict__", "__getattr__", "globals"}


def are_unused(flow: ValueFlow, cells: list[Cell]) -> bool:
    """Whether each cell is either an unused function's parameter or any function's result.

    It is no mistake for such cells to hold no values. False if there are no cells.
    """

    def is_unused(scope: Scope | None) -> bool:
        return bool(scope and scope.name not in {"__init__", "<lambda>"} and scope.name not in used)

    used = flow.index.mentioned
    idle = (cell.is_result or (cell.is_parameter and is_unused(cell.scope)) for cell in cells)
    return bool(cells) and all(idle)


def is_never_run(paths: CallPaths, node: ast.AST) -> bool:
    """Whether `node` is in a method of the context's class that is never called for this machine.

    A reusable context class may offer more methods than one machine needs.
    """
    index, storage = paths.states.flow.index, paths.states.variable.storage
    scope = index.scope_of[node]
    is_offered = storage and scope.owner is storage.scope and paths.states.are_objects
    callers = paths.states.flow.callers
    outer = [index.scope_of[call] for call in callers.get(scope, ())]
    # An owner may offer it in turn, under the same name.
    is_only_offered = outer and all(o.name == scope.name and not callers.get(o) for o in outer)
    is_for_others = not outer and paths.states.flow.whole.callers.get(scope)
    is_ignored = scope.name not in index.mentioned or is_only_offered or is_for_others
    return bool(is_offered and is_ignored) and paths.states.variable.key is None


def is_undefined(flow: ValueFlow, node: ast.AST) -> bool:
    """Whether reading a name or an attribute is sure to fail."""
    if isinstance(node, ast.Name):
        scope, modules = flow.index.scope_of[node], flow.index.modules
        namespace = modules.binding_scope(scope, node.id)
        may_be_starred = not all(map(modules.module, namespace.starred))
        is_foreign = node.id in namespace.imported or hasattr(builtins, node.id) or may_be_starred
        return not is_foreign and not modules.find(scope, node.id)
    if not isinstance(node, ast.Attribute) or flow.values(node):
        return False
    classes = [class_of(value) for value in flow.receivers(node)]
    is_set = any(cell.writes for cell in flow.cells(node))
    return bool(classes) and not is_set and all(_lacks(flow, cls, node.attr) for cls in classes)


def _lacks(flow: ValueFlow, cls: Scope | None, name: str) -> bool:
    if not cls or cls.provider(name):
        return False
    is_open = not cls.is_plain or _DYNAMIC & flow.index.mentioned or cls.method("__getattr__")
    return cls.is_enum or not (is_open or name in flow.index.assigned)


def unseen_changes(states: KnownStates, setters: Iterable[Scope]) -> Iterator[ast.AST]:
    """Yield the code that seems to change the state in a way that the reader cannot trace."""
    flow, cell = states.flow, states.variable.cell
    passed = {setter for setter in setters if not setter.is_constructor}
    index = flow.index
    mentions = (
        index.parent[node] for name in {s.name for s in passed} for node in index.named[name]
    )
    for call in dict.fromkeys(
        index.parent[n] if isinstance(n, ast.keyword) else n for n in mentions
    ):
        if isinstance(call, ast.Call) and OPAQUE in flow.values(call.func):
            if _may_change(states, call, passed):
                yield call
    names = ["__class__", *[str(cell.name)] * (states.variable.shown is cell)]
    for value in (value for name in names for value in flow.uses.foreign_writes[name]):
        if value not in cell.writes and _is_state(states, value):
            yield value


def _may_change(states: KnownStates, call: ast.Call, setters: set[Scope]) -> bool:
    """Whether `call`, whose function is unknown, may run one of the state's `setters`.

    It may if a setter is passed to it, or if it has a setter's name and a state is passed to it.
    """
    flow, name = states.flow, syntax.called(call)
    if isinstance(call.func, ast.Attribute) and flow.containers(call.func.value):
        return False
    if name == "partial" or flow.functions(call.func):
        return False
    args = syntax.arguments(call)
    is_alike = any(s.name == name for s in setters) and any(_is_state(states, a) for a in args)
    return is_alike or any(setters.intersection(flow.functions(arg)) for arg in args)


def _is_state(states: KnownStates, node: ast.AST) -> bool:
    is_current = states.variable.is_read_by(node)
    return not is_current and any(map(states.get, states.flow.values(node)))
