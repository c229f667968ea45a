"""A variable tested with `if` or `match`: `if self.state == "idle": self.state = "walk"`."""

import ast
from bisect import bisect_left
from collections.abc import Iterator

from msgspec.structs import replace

from visualizer.reading.conditions.call_paths import CallPaths
from visualizer.reading.flow import syntax
from visualizer.reading.flow.attributes import own_value
from visualizer.reading.flow.scopes import Scope
from visualizer.reading.flow.solver import ValueFlow
from visualizer.reading.flow.values import Cell, class_of, spelling
from visualizer.reading.origins import Origin
from visualizer.reading.states.known import KnownStates


def add_states(states: KnownStates) -> None:
    """Add the states tested in `self.state == "idle"`, and their methods like `update_idle`."""
    _add_tested(states)
    _add_named_handlers(states)


def follow_local(paths: CallPaths, origin: Origin, cell: Cell) -> Iterator[Origin]:
    """Follow a local, such as `new` in `self.state = new`, back to what is assigned to it."""
    scope_of = paths.states.flow.index.scope_of
    for value in _assigned(paths.states.flow, cell, origin.node):
        if scope_of[value] is scope_of[origin.node]:
            yield replace(origin, node=value, path=origin.places)
        else:
            yield origin.leaving(paths, value)


def _assigned(flow: ValueFlow, cell: Cell, use: ast.AST) -> list[ast.AST]:
    """The expressions assigned to the local `cell` that may reach `use`, not arguments.

    An assignment that always runs before `use` hides the earlier assignments.
    """
    index = flow.index
    callers = flow.callers.get(cell.scope, {}) if cell.scope else {}
    passed = {given.get(str(cell.name)) for given in callers.values()}
    values = sorted((value for value in cell.writes if value not in passed), key=index.place)
    around = {index.parent.get(node): node for node in index.ancestors(use)}
    end = bisect_left(values, index.place(use), key=index.place)
    for position in reversed(range(end)):
        statement = index.statement(values[position])
        neighbour = around.get(index.parent[statement], statement)
        if neighbour is not statement and neighbour in index.block(statement):
            return values[position:end]
    return values


def _add_tested(states: KnownStates) -> None:
    for test in states.flow.index.equalities_near(states.variable.reads):
        for one, other in ((test.left, test.right), (test.right, test.left)):
            # `"attack" in state` may name only a part of a state.
            is_part = test.is_membership and one is test.right and syntax.literal(other)
            if is_part and not states.get(states.flow.single(other)):
                continue
            if states.variable.is_read_by(one):
                for state in states.meant_by(other, test.is_membership and one is test.left) or ():
                    state.tested_at(other)
                if isinstance(other, ast.Attribute) and not states.are_objects:
                    _add_tagged(states, other)


def _add_tagged(states: KnownStates, tag: ast.Attribute) -> None:
    """Give each state its class, in code such as `if scene.kind == self.state`.

    Here `tag` is `scene.kind`. This applies only if each class has its own value of it.
    """
    classes = filter(None, map(class_of, states.flow.receivers(tag)))
    tagged = {cls: states.get(own_value(states.flow, cls, tag.attr)) for cls in classes}
    if len(tagged) == len(set(tagged.values())) > 1 and not states.variable.is_read_by(tag):
        states.tags.add(tag.attr)
        for cls, state in tagged.items():
            if state:
                states.join(state, cls)


def _add_named_handlers(states: KnownStates) -> None:
    """Attach to each state the method that `getattr(self, f"update_{self.state}")` picks."""
    index = states.flow.index
    for call in map(index.parent.get, index.named.get("getattr", ())):
        if not isinstance(call, ast.Call) or len(call.args) < 2:
            continue
        computed = ast.walk(states.flow.behind(call.args[1]))
        nodes = [node for node in computed if isinstance(node, ast.expr)]
        if any(map(states.variable.is_read_by, nodes)):
            affix = "".join(text for n in nodes if isinstance(text := syntax.literal(n), str))
            for cls in filter(None, map(class_of, states.flow.values(call.args[0]))):
                _add_methods(states, cls, affix)


def _add_methods(states: KnownStates, cls: Scope, affix: str) -> None:
    for state in states.all:
        for name in [spelling(form).lower() for form in state.forms]:
            if method := cls.method(affix + name) or cls.method(name + affix):
                states.join(state, method)
