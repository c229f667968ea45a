"""Tells the calls that change this machine's state from those that change another object's."""

import ast

from visualizer.reading.flow import syntax
from visualizer.reading.flow.scopes import Scope
from visualizer.reading.states.variable import StateVariable


def is_for_another(variable: StateVariable, call: ast.AST, callee: Scope) -> bool:
    """Whether `call` runs `callee` on another object than the one whose state the caller tested."""
    checks = (_is_of_sibling, _sets_another, _makes_another)
    return any(check(variable, call, callee) for check in checks)


def is_overridden(variable: StateVariable, method: Scope) -> bool:
    """Whether `method` is a base class's, and each class that holds `variable` has its own."""
    is_inherited = any(cls.method(method.name) is method for cls in variable.holders)
    return method.owner in variable.contexts and not is_inherited


def _is_of_sibling(variable: StateVariable, call: ast.AST, method: Scope) -> bool:
    """Whether `call` is `self.method()` in another subclass, which has a machine of its own."""
    cls, receiver = variable.flow.index.class_around(call), syntax.callee(call)
    is_sibling = cls is not None and cls not in variable.contexts and method.owner in cls.lineage
    is_own = variable.flow.is_self(getattr(receiver, "value", call))
    return method.owner in variable.contexts and is_sibling and is_own


def _sets_another(variable: StateVariable, call: ast.AST, setter: Scope) -> bool:
    """Whether `call` changes another machine's state, as `drop(self)` in another class does."""
    flow, index = variable.flow, variable.flow.index
    cls = index.class_around(call)
    if not (cls and isinstance(call, ast.Call)) or variable.may_be_held_by(cls):
        return False
    given = syntax.by_parameter(call, setter.parameters[bool(setter.self_name) :])
    callers = {name for name, argument in given.items() if flow.is_self(argument)}
    writes = variable.cell.writes if callers else ()
    own = (index.parent[write] for write in writes if index.scope_of[write] is setter)
    receivers = [getattr(t, "value", t) for one in own for t in getattr(one, "targets", [one])]
    return bool(receivers) and all(ast.unparse(one) in callers for one in receivers)


def _makes_another(variable: StateVariable, call: ast.AST, maker: Scope) -> bool:
    """Whether `call` makes one more context, as a zombie that drops its head does.

    A new context may also take the old one's place, as in `game = Game()`, which is a transition.
    """
    flow, index = variable.flow, variable.flow.index
    made = flow.classes(syntax.callee(call)) if maker.is_constructor else []
    if not any(map(variable.may_be_held_by, made)):
        return False
    cls = index.class_around(call)
    is_collected = syntax.called(index.parent[call]) in syntax.ADDERS
    return is_collected or (cls is not None and variable.may_be_held_by(cls) and made != [cls])
