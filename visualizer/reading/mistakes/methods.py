"""Methods of states that the machine cannot call: by their names, or for want of an object."""

import ast
from collections import defaultdict
from collections.abc import Iterator

from visualizer.model.machine import SourceMistake
from visualizer.model.names import words
from visualizer.reading.flow import syntax
from visualizer.reading.flow.scopes import FunctionNode, Scope
from visualizer.reading.flow.values import RESULT, spelling
from visualizer.reading.mistakes.idle import IdleCode
from visualizer.reading.raw import RawMachine
from visualizer.reading.states.hooks import is_hook
from visualizer.reading.states.known import KnownStates
from visualizer.reading.states.vocabulary import is_usual
from visualizer.reading.typos import is_near, misnamed_hooks, nearest

_EACH_TICK = {"update", "tick", "execute", "process", "step", "handle", "run"}
"""The usual names of a state's one method that runs on every tick."""
_TYPE_TESTS = ("isinstance", "callable", "isclass")


def calls_on_state(states: KnownStates) -> dict[str, list[ast.Call]]:
    """The calls of the current state's methods, by name."""
    found = defaultdict(list)
    for node in states.variable.around_reads:
        match node:
            case ast.Call(ast.Attribute(receiver, name)) if states.variable.is_read_by(receiver):
                found[name].append(node)
    return found


def are_functions(states: KnownStates) -> bool:
    """Whether the state variable holds only functions, as in `self.state = self.walking`."""
    held = states.variable.cell.values
    return bool(held) and all(isinstance(value, Scope) and value.is_function for value in held)


def is_view(cls: Scope) -> bool:
    """Whether `cls` is a view of Arcade's, whose methods the library calls."""
    return not cls.external_bases.isdisjoint(("View", "UIView"))


def converts_values(states: KnownStates) -> bool:
    """Whether the program tests a state's type, as in `isinstance(new, str)` or `callable(new)`.

    Such a program may accept a state in several forms, such as a name or a class.
    """
    flow, held = states.flow, states.variable.cell.values
    tests = (node for name in _TYPE_TESTS for node in flow.index.named.get(name, ()))
    for call in (flow.index.parent[test] for test in tests):
        if isinstance(call, ast.Call) and call.args:
            kinds = {syntax.last_name(node) for kind in call.args[1:] for node in ast.walk(kind)}
            values = flow.values(call.args[0])
            is_state = any(value in held or states.get(value) for value in values)
            if is_state and (not kinds or kinds & {"str", "int", "type"}):
                return True
    return False


def misnamed_methods(states: KnownStates) -> Iterator[SourceMistake]:
    flow, index = states.flow, states.flow.index
    classes = states.classes
    asked = flow.uses.attributes_of(classes)
    methods = (node.attr for node in asked if syntax.callee(index.parent[node]) is node)
    called = [name for name in dict.fromkeys(methods) if not is_hook(name)]
    wanted = dict.fromkeys(classes, (*called, "__init__"))
    controllers = index.classes if "Controller" in index.named else ()
    wanted |= {cls: ("fixed_update",) for cls in controllers if cls.name == "Controller"}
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


def called_too_soon(states: KnownStates) -> Iterator[SourceMistake]:
    """Find `self.state = self.walking()`, where the states are functions."""
    flow = states.flow
    for value in states.variable.cell.writes if are_functions(states) else ():
        if isinstance(value, ast.Call) and value in flow.index.target_of and not flow.values(value):
            called = flow.functions(value.func)
            if called and not any(flow.cell(function, RESULT).writes for function in called):
                arguments = (ast.unparse(value.func),)
                yield SourceMistake("called-too-soon", flow.index.place(value), arguments)


def assigned_methods(states: KnownStates, idle: IdleCode) -> Iterator[SourceMistake]:
    """Find `self.change = Walk()`, where `change` is a method."""
    for target, value in () if are_functions(states) else idle.replacing_methods:
        if any(map(states.get, states.flow.values(value))):
            arguments = (ast.unparse(target), ast.unparse(value))
            yield SourceMistake("assigned-not-called", states.flow.index.place(target), arguments)


def classes_for_objects(machine: RawMachine) -> Iterator[SourceMistake]:
    states = machine.states
    flow, index = states.flow, states.flow.index
    held = [v for v in states.variable.cell.values if isinstance(v, Scope) and v.is_class]
    if not held or converts_values(states):
        return
    for cls in held:
        calls = map(syntax.callee, flow.callers.get(cls.maker, ()))
        makers = (function for function in calls if cls in flow.classes(function))
        # `state = state(self)` makes the object on the way.
        if any(syntax.last_name(maker) != cls.name for maker in makers):
            continue
        uses = (index.parent[node] for node in flow.uses.attributes_of([cls]))
        is_shown = is_view(cls) and not states.variable.storage
        if is_shown or any(_lacks_self(states, cls, use) for use in uses):
            for node in (n for n in index.named[cls.name] if _is_handed_over(states, n, cls)):
                yield SourceMistake("class-for-object", index.place(node), (cls.name,))


def _lacks_self(states: KnownStates, cls: Scope, call: ast.AST) -> bool:
    if not isinstance(call, ast.Call) or not isinstance(call.func, ast.Attribute):
        return False
    method = cls.method(call.func.attr) if cls in states.flow.receivers(call.func) else None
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
