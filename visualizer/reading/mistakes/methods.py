"""Methods of states that the machine cannot call: by their names, or for want of an object."""

import ast
from collections import defaultdict
from collections.abc import Iterator

from visualizer.model.machine import SourceMistake
from visualizer.model.names import words
from visualizer.reading.flow import syntax
from visualizer.reading.flow.scopes import FunctionNode, Scope
from visualizer.reading.flow.values import RESULT, class_of, spelling
from visualizer.reading.raw import RawMachine
from visualizer.reading.states.hooks import is_hook
from visualizer.reading.states.known import KnownStates
from visualizer.reading.states.vocabulary import is_usual
from visualizer.reading.typos import is_near, misnamed_hooks, nearest

_EACH_TICK = {"update", "tick", "execute", "process", "step", "handle", "run"}
"""The usual names of a state's one method that runs on every tick."""


def calls_on_state(states: KnownStates) -> dict[str, list[ast.Call]]:
    """The calls of the current state's methods, by name."""
    found = defaultdict(list)
    for call in states.flow.index.calls:
        if isinstance(call.func, ast.Attribute) and states.variable.is_read_by(call.func.value):
            found[call.func.attr].append(call)
    return found


def are_functions(states: KnownStates) -> bool:
    """Whether the state variable holds only functions, as in `self.state = self.walking`."""
    held = states.variable.cell.values
    return bool(held) and all(isinstance(value, Scope) and value.is_function for value in held)


def converts_values(states: KnownStates) -> bool:
    """Whether the program has a type test like `isinstance(x, str)` or `callable(x)` anywhere.

    Such a program may accept a state in several forms, such as a name or a class.
    """
    return any(
        syntax.called(call) in ("callable", "isclass")
        or syntax.called(call) == "isinstance"
        and any(syntax.last_name(n) in ("str", "int", "type") for n in ast.walk(call.args[-1]))
        for call in states.flow.index.calls
        if call.args
    )


def misnamed_methods(states: KnownStates) -> Iterator[SourceMistake]:
    flow, index = states.flow, states.flow.index
    classes = states.classes
    called = [
        call.func.attr
        for call in index.calls
        if isinstance(call.func, ast.Attribute) and not is_hook(call.func.attr)
        if any(class_of(value) in classes for value in flow.receivers(call.func))
    ]
    wanted = dict.fromkeys(classes, (*called, "__init__"))
    wanted |= {cls: ("fixed_update",) for cls in index.classes if cls.name == "Controller"}
    hooks = {typo.place for typo in misnamed_hooks(states)}
    for cls, names in wanted.items():
        for name, method in cls.defined.items():
            if name in index.mentioned or name in names or not method.is_unwrapped:
                continue
            near = (n for n in names if n not in cls.defined and _is_meant_for(name, n))
            place = index.place(method.node)
            if cls.is_plain and place not in hooks and (meant := next(near, None)):
                yield SourceMistake("misnamed-method", place, (name,), f"{meant}()")


def _is_meant_for(name: str, called: str) -> bool:
    if called == "__init__":
        return name.startswith("_") and name.strip("_") in ("init", "innit", "inti")
    differing = set(words(name)) ^ set(words(called))
    return is_near(name, called) or differing == {"on"} or {name, called} <= _EACH_TICK


def misnamed_handlers(machine: RawMachine) -> Iterator[SourceMistake]:
    """Find typos that stop `getattr` finding a state's method: `update_wlak` for "walk"."""
    states, index = machine.states, machine.states.flow.index
    found = [(s, code) for s in states.all for code in s.code if code.is_function and code.owner]
    for state, handler in found[:1]:
        before, known, after = handler.name.partition(spelling(state.value).lower())
        assert handler.owner
        spare = {
            name.removeprefix(before).removesuffix(after): method
            for name, method in handler.owner.defined.items()
            if known and name.startswith(before) and name.endswith(after)
            if name not in index.mentioned and method not in states.owners
        }
        for transition in machine.transitions:
            if not transition.target or transition.target.code:
                continue
            name = spelling(transition.target.value)
            if (near := nearest(name.lower(), spare)) and is_usual(name):
                method, meant = spare[near], f"{before}{name.lower()}{after}()"
                yield SourceMistake(
                    "misnamed-method", index.place(method.node), (method.name,), meant
                )
            elif near:
                yield SourceMistake(
                    "unknown-state", index.place(transition.named_at), (name,), near
                )


def misplaced_brackets(states: KnownStates) -> Iterator[SourceMistake]:
    """Find methods that are assigned to instead of called, or called instead of assigned.

    Examples are `self.change = Walk()`, and `self.state = self.walking()` if states are functions.
    """
    flow, index = states.flow, states.flow.index
    for target, value in index.assignments:
        if value in states.variable.cell.writes and isinstance(value, ast.Call):
            called = flow.functions(value.func)
            if are_functions(states) and called and not flow.values(value):
                if not any(flow.cell(function, RESULT).writes for function in called):
                    yield SourceMistake(
                        "called-too-soon", index.place(value), (ast.unparse(value.func),)
                    )
        elif isinstance(target, ast.Attribute) and any(map(states.get, flow.values(value))):
            classes = filter(None, map(class_of, flow.receivers(target)))
            methods = [method for cls in classes if (method := cls.method(target.attr))]
            if methods and not are_functions(states) and not any(m.decorators for m in methods):
                arguments = (ast.unparse(target), ast.unparse(value))
                yield SourceMistake("assigned-not-called", index.place(target), arguments)


def classes_for_objects(machine: RawMachine) -> Iterator[SourceMistake]:
    states = machine.states
    flow, index = states.flow, states.flow.index
    held = [v for v in states.variable.cell.values if isinstance(v, Scope) and v.is_class]
    if not held or converts_values(states):
        return
    for cls in held:
        makers = (call.func for call in index.calls if cls in flow.classes(call.func))
        # `state = state(self)` makes the object on the way.
        if any(syntax.last_name(maker) != cls.name for maker in makers):
            continue
        if any(_lacks_self(states, cls, call) for call in index.calls):
            for node in (n for n in index.parent if _is_handed_over(states, n, cls)):
                yield SourceMistake("class-for-object", index.place(node), (cls.name,))


def _lacks_self(states: KnownStates, cls: Scope, call: ast.Call) -> bool:
    if not isinstance(call.func, ast.Attribute) or cls not in states.flow.receivers(call.func):
        return False
    method = cls.method(call.func.attr)
    if not method or method.decorators - {"override"} or not isinstance(method.node, FunctionNode):
        return False
    needed = len(method.parameters) - len(method.node.args.defaults)
    is_spread = any(isinstance(arg, ast.Starred) for arg in call.args)
    return not is_spread and len(call.args) + len(call.keywords) < needed


def _is_handed_over(states: KnownStates, node: ast.AST, cls: Scope) -> bool:
    if not isinstance(node, ast.Name | ast.Attribute) or syntax.last_name(node) != cls.name:
        return False
    match outer := states.flow.index.parent[node]:
        case ast.Call(function):
            return node is not function and syntax.called(outer) not in ("isinstance", "super")
        case ast.Dict(_, values):
            return node in values
        case ast.Tuple() | ast.List():
            return not syntax.as_equality(states.flow.index.parent[outer])
    is_value = isinstance(outer, ast.Assign | ast.AnnAssign | ast.Return | ast.IfExp | ast.keyword)
    return is_value and isinstance(node.ctx, ast.Load)
