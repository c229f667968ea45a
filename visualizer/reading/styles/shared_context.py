"""Several machines that use one context class: `self.legs = Machine(); self.hands = Machine()`.

The value flow knows one object of each class. So it is solved again for each context, with the
others hidden.
"""

import ast
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from visualizer.reading.flow import syntax
from visualizer.reading.flow.hiding import without
from visualizer.reading.flow.scopes import Scope
from visualizer.reading.flow.solver import ValueFlow
from visualizer.reading.flow.values import Cell, Container, Hidden, class_of
from visualizer.reading.raw import RawMachine

_MAX_CONTEXTS = 8
_MAX_NODES = 200_000
"""The most syntax nodes to solve again, about 25,000 lines. Beyond it, `separate_parts` is used."""


class ContextObject(NamedTuple):
    """An object that holds a machine, known by the calls that make it."""

    cls: Scope
    calls: tuple[ast.Call, ...]
    path: str
    """The start of its machine's name: `Enemy.machine`."""


def contexts_of(flow: ValueFlow, storage: Cell) -> list[ContextObject]:
    """The context objects whose state is set by the same code, like a player and an enemy.

    Empty for a singleton. If the states are handed to the class, it is also empty for a single
    context, or for too many to solve separately.
    """
    if not storage.scope or not storage.scope.is_class:
        return []
    writers = {flow.index.class_around(write) for write in storage.writes}
    root = next(
        (base for base in reversed(storage.scope.lineage) if base in writers), storage.scope
    )
    found = list(_objects(flow, root))
    if root.is_singleton:
        return []
    if not is_generic(flow, storage):
        return [*{one.cls: one._replace(path=one.cls.name) for one in found}.values()]
    if len(found) == 1 and len(found[0].calls) == 1 and "." in found[0].path:
        # One constructor may make the machine for several owners: a base of Player and Enemy.
        owner = flow.index.class_around(found[0].calls[0])
        field = found[0].path.rpartition(".")[2]
        owners = _objects(flow, owner) if owner else ()
        found = [other._replace(path=f"{other.path}.{field}") for other in owners]
    is_affordable = (len(flow.variants) + len(found)) * len(flow.index.parent) <= _MAX_NODES
    return found if 1 < len(found) <= _MAX_CONTEXTS and is_affordable else []


def is_generic(flow: ValueFlow, storage: Cell) -> bool:
    """Whether the context class is reusable: it is given its states rather than naming them.

    Each object of such a class may have a different machine.
    """
    cells = (cell for write in storage.writes for cell in flow.cells(write))
    is_stack = any(isinstance(value, Container) for value in storage.values)
    return is_stack or any(cell.is_temporary or len(cell.values) > 1 for cell in cells)


def first_groups(
    flow: ValueFlow, storage: Cell, contexts: list[ContextObject]
) -> list[list[ContextObject]]:
    """Group the contexts that set their state in the same places, and so share a machine.

    If the states are handed to the context class, each context has a group to itself.
    """
    if is_generic(flow, storage):
        return [[context] for context in contexts]
    groups: dict[object, list[ContextObject]] = {}
    for context in contexts:
        groups.setdefault(frozenset(flow.cell(context.cls, storage.name).writes), []).append(
            context
        )
    return list(groups.values())


def hide_others(
    flow: ValueFlow, shown: Sequence[ContextObject], every: Sequence[ContextObject]
) -> ValueFlow:
    """Solve the flow again as if the only context objects were those in `shown`."""
    own = {context.cls for context in shown}
    bases = frozenset(base for cls in own for base in cls.lineage)
    others = [context for context in every if context not in shown]
    stored = (target for target, _ in flow.index.assignments if isinstance(target, ast.Attribute))
    attributes = {target.attr for target in stored if flow.index.class_around(target) in bases}
    hidden = Hidden(
        frozenset(call for other in others if other.cls in bases for call in other.calls),
        frozenset(other.cls for other in others if other.cls not in bases),
        bases,
        frozenset(attributes.union(*(base.bound for base in bases))),
    )
    return without(flow, hidden)


def are_alike(one: RawMachine, other: RawMachine) -> bool:
    """Whether the machines that were read for two contexts are really the same machine."""
    keys = [machine.states.variable.key for machine in (one, other)]
    a, b = ({s.value for s in m.states.all if s.mentions or s.definition} for m in (one, other))
    if keys == [None, None] and (a < b or b < a):
        return bool(_sites(one) & _sites(other))
    return None in keys and a == b


def belonging_elsewhere(
    machine: RawMachine, machines: Sequence[RawMachine]
) -> tuple[set[Scope], set[ast.AST]]:
    """The state classes and requests of other machines that were wrongly read into `machine`.

    A base class that all states share mixes up their contexts. Each state belongs to the machines
    that can reach it, and so does each request in its code that those machines saw.
    """
    class_around = machine.states.flow.index.class_around
    mine = machine.states.classes.keys()
    machines = [other for other in machines if not mine.isdisjoint(other.states.classes)]
    code = {cls for other in machines for cls in other.states.classes}
    own = _reached(machine, code)
    classes: set[Scope] = set()
    requests: set[ast.AST] = set()
    for other in machines:
        theirs = _reached(other, code) - own if other is not machine else set()
        classes |= theirs
        named = [*(t.named_at for t in other.transitions), *other.unresolved, *dict(other.unknown)]
        requests.update(node for node in named if class_around(node) in theirs)
    return classes, requests


def _reached(machine: RawMachine, state_code: set[Scope]) -> set[Scope]:
    """The classes, bases included, of the states that `machine` can reach.

    The search begins at the starting states and at the requests made outside `state_code`.
    """
    class_around = machine.states.flow.index.class_around
    reached: set[Scope] = set()
    while True:
        before = len(reached)
        for transition in machine.transitions:
            asker = class_around(transition.named_at)
            is_open = transition.starts or asker in reached or asker not in state_code
            if transition.target and is_open:
                classes = (class_of(s.value) for s in machine.states.lineage(transition.target))
                reached.update(base for cls in classes if cls for base in cls.lineage)
        if len(reached) == before:
            return reached


def _sites(machine: RawMachine) -> set[ast.AST]:
    return {transition.site for transition in machine.transitions if not transition.starts}


def _objects(flow: ValueFlow, root: Scope) -> Iterator[ContextObject]:
    for cls in root.family:
        calls = sorted(flow.makings(cls), key=flow.index.position)
        if cls.name == "Controller" or len(root.family) > 1 and len(calls) < 2:
            if calls or len(cls.family) == 1 or cls.name == "Controller":
                path = _path(flow, calls[0]) if calls and cls is root else None
                yield ContextObject(cls, tuple(calls), path or cls.name)
            continue
        by_path: dict[object, list[ast.Call]] = {}
        for call in calls:
            by_path.setdefault(_path(flow, call) or call, []).append(call)
        for key, same in by_path.items():
            yield ContextObject(cls, tuple(same), key if isinstance(key, str) else cls.name)


def _path(flow: ValueFlow, call: ast.Call) -> str | None:
    """The name of the context that `call` makes: `Enemy.machine` for `self.machine = Machine()`."""
    target = flow.index.target_of.get(call)
    owner, name = flow.index.class_around(call), syntax.last_name(target)
    return f"{owner.name}.{name}" if owner and name else name or None
