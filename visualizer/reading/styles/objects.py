"""State objects handed to a context's setter: `self.machine.change(Walk())`."""

import ast
from collections.abc import Iterator

from msgspec.structs import replace

from visualizer.model.names import words
from visualizer.reading.conditions.call_paths import CallPaths
from visualizer.reading.flow.scopes import Scope
from visualizer.reading.flow.solver import ValueFlow
from visualizer.reading.flow.syntax import as_lookup
from visualizer.reading.flow.values import SELF, Object, Value, class_of
from visualizer.reading.origins import Origin
from visualizer.reading.states.hooks import is_hook
from visualizer.reading.states.known import KnownStates


def follow_argument(paths: CallPaths, origin: Origin, setter: Scope, name: str) -> Iterator[Origin]:
    """Follow a setter's parameter `name` back to the argument that each call passes."""
    flow = paths.states.flow
    callers = flow.callers.get(setter, {})
    if known := [call for call in origin.path if call in callers]:
        yield replace(origin, node=callers[known[-1]].get(name, known[-1]), path=origin.places)
        return
    outside = origin.leaving(paths, origin.node)
    for call, given in callers.items():
        value = given.get(name, call)  # With `**more`, the call is all that can be shown.
        is_default = isinstance(flow.index.parent[value], ast.arguments)
        if is_default and paths.running(setter) and not paths.is_direct(call, setter):
            yield replace(origin, node=value, path=origin.places)  # The state's own choice.
        else:
            builds = origin.builds or paths.builds(call, setter)
            passed = replace(outside, node=value, path=(call,) if is_default else (), builds=builds)
            if origin.taken and _is_widget(paths, setter):
                live = paths.callbacks.live_at(call, flow.index.scope_of[call])
                passed = replace(passed, allowed=passed.allowed & live) if live else passed
            yield passed


def _is_widget(paths: CallPaths, maker: Scope) -> bool:
    """Whether `maker` is the constructor of something like a button, not of a context or state.

    Each such object has its own target state.
    """
    is_part = paths.is_context(maker.owner) or paths.running(maker) is not None
    return maker.is_constructor and not is_part


def follow_self(paths: CallPaths, origin: Origin) -> list[Origin]:
    """Find which objects `self` may be in a request like `machine.change(self)`.

    Return an origin for each expression on which the enclosing method is called.
    """
    flow, is_current = paths.states.flow, paths.states.variable.is_read_by
    method = flow.index.scope_of[origin.node]
    receivers = [node for node in flow.receivers_of(method) if not is_current(node)]
    stores = (cell for node in receivers for cell in flow.cells(node) if not cell.is_temporary)
    if any(map(flow.is_self, receivers)) or any(len(cell.values) > 1 for cell in stores):
        return []
    return [replace(origin, node=node, path=()) for node in receivers]


def naming_part(paths: CallPaths, node: ast.AST) -> ast.AST | None:
    """The part of `node` that names a state: `Walk` in `Walk()`, `Walk.instance()`, `Walk.name`."""
    states, flow = paths.states, paths.states.flow
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        if flow.singletons(node):
            return node.func.value
    if isinstance(node, ast.Call) and (flow.classes(node.func) or _is_registered(flow, node.func)):
        made = flow.values(node)
        return node.func if all(_is_unnamed(v, node) for v in made) else None
    if isinstance(node, ast.Attribute) and node.attr in states.variable.identifying:
        owners = flow.values(node.value)
        is_state = owners and all(map(states.get, owners)) and not flow.is_self(node.value)
        return node.value if is_state else None
    return None


def _is_unnamed(made: Value, call: ast.Call) -> bool:
    """Whether the state `made` takes its name from what `call` calls: `Walk` in `Walk()`.

    That is so for an object with no name of its own. A call like `states[name]()` counts even if
    `made` is no object, since a registry may hold entries that could not be read.
    """
    return not made.name if isinstance(made, Object) else bool(as_lookup(call.func))


def _is_registered(flow: ValueFlow, maker: ast.AST) -> bool:
    """Whether `maker` picks one of several factories, as from `{"walk": lambda: Walk(), ...}`."""
    made = [flow.products(value) for value in flow.values(maker)]
    return len(made) > 1 and (any(made) if as_lookup(maker) else all(made))


def add_states(states: KnownStates) -> None:
    """Add as states the classes and modules that resemble known states but are never requested."""
    _add_modules(states)
    known = [cls for cls in states.owners if cls.is_class]
    if not states.are_objects or not known or states.variable.registries:
        return
    bases = {base for cls in known for base in cls.lineage[1:]}
    methods = ({name for base in cls.lineage for name in base.defined} for cls in known)
    shared = set.intersection(*methods) - {"__init__"}
    index, context = states.flow.index, states.variable.storage and states.variable.storage.scope
    alike = []
    for cls in index.classes:
        # In a whole game, a class that is used at all is used for something else.
        is_free = states.variable.key is not None or cls.name not in index.mentioned
        if is_free and len(cls.family) == 1 and cls is not context and cls.name != "Controller":
            is_related = bases.intersection(cls.lineage) or any(map(is_hook, cls.defined))
            if is_related and shared and all(map(cls.method, shared)) and not _is_interface(cls):
                alike.append(cls)
    taken = _held_elsewhere(states) if states.variable.key is not None else set()
    files = {cls.source for cls in known}
    for cls in alike:
        is_near = bases.intersection(cls.lineage) or cls.source in files
        if cls not in taken and (is_near or states.variable.key is not None):
            states.admit(Object(cls))
    # What they would return, were they ever current, gives their own edges.
    unused = [cls for cls in states.owners if cls.is_class and cls not in known]
    states.flow.suppose(states.variable.cell, dict.fromkeys(map(Object, unused)))


def _add_modules(states: KnownStates) -> None:
    """If the states are modules, add every other module that has all their shared functions."""
    known = [set(module.defined) for module in states.owners if not module.parent]
    shared = set.intersection(*known) if len(known) > 1 else set()
    for module in states.flow.index.modules.named.values() if len(shared) > 2 else ():
        if shared <= set(module.defined):
            states.admit(module)


def _held_elsewhere(states: KnownStates) -> set[Scope | None]:
    """The state classes of other machines, which may share a base class with this machine's."""
    cells = states.flow.all_cells.values()
    fields = (c for c in cells if not c.is_temporary and c.name != SELF)
    held = ([v for v in cell.values if class_of(v)] for cell in fields)
    others = (values for values in held if len(values) > 1 and not any(map(states.get, values)))
    return {class_of(value) for values in others for value in values}


def _is_interface(cls: Scope) -> bool:
    is_abstract = any("abstractmethod" in method.decorators for method in cls.defined.values())
    is_bare = len(cls.lineage) == 1 and set(words(cls.name)) <= {"state", "base", "i"}
    return is_abstract or is_bare or ("Protocol" in cls.external_bases and len(cls.lineage) == 1)
