"""Superstates: a base class with transitions of its own, a `parent`, or a `PARENT` dict."""

import ast
from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from visualizer.reading.conditions.narrowing import only
from visualizer.reading.flow import syntax
from visualizer.reading.flow.attributes import constructor_arguments
from visualizer.reading.flow.scopes import Scope
from visualizer.reading.flow.solver import ValueFlow
from visualizer.reading.flow.values import SELF, Object, Value, class_of, spelling
from visualizer.reading.raw import RawMachine, RawTransition
from visualizer.reading.states.known import KnownState, KnownStates
from visualizer.reading.states.variable import is_parent_table

_PARENT = "parent"


def add_parents(states: KnownStates) -> None:
    """Add the superstates given by a state's `parent` attribute, or by a dict like `PARENT`."""
    flow = states.flow
    for target, table in flow.index.dicts:
        if is_parent_table(target):
            _add_table(states, table)
    for state in states.all:  # The list grows, so a parent's parent is found too.
        value = _parent_value(flow, state.value)
        if value and not _holds_machine(states, class_of(value)):
            _link(states, state, states.admit(value))


def share_transitions(machine: RawMachine) -> None:
    """Where every state in a superstate has the same transition, move it to the superstate."""
    states = machine.states
    machine.transitions = [_passed_up(states, found) for found in machine.transitions]
    # A parent that is itself ever current is drawn as a state, and not as a superstate.
    current = {t.target for t in machine.transitions} & {*states.parents.values()}
    for target in current:
        inside = [s for s in states.all if target in states.lineage(s)[1:]]
        machine.transitions = [_also_from(t, target, inside) for t in machine.transitions]
    states.parents = {s: p for s, p in states.parents.items() if p not in current}
    bases = _add_bases(machine)
    groups: dict[object, list[RawTransition]] = defaultdict(list)
    for number, transition in enumerate(machine.transitions):
        base = _owning_base(states, transition, bases)
        key = base and (base, replace(_without_fallthrough(states, transition), sources=only([])))
        groups[key or number].append(transition)
    machine.transitions = [t for group in groups.values() for t in _lifted(states, group, bases)]


def _link(states: KnownStates, child: KnownState | None, parent: KnownState | None) -> None:
    if child and parent and child not in states.lineage(parent):
        states.parents.setdefault(child, parent)


def _add_table(states: KnownStates, table: ast.Dict) -> None:
    pairs = [(key, item) for key, item in syntax.contents(table) if key]
    if any(states.get(value) for key, _ in pairs for value in states.flow.values(key)):
        for key, item in pairs:
            child, parent = (next(iter(states.meant_by(n) or ()), None) for n in (key, item))
            for state, node in ((child, key), (parent, item)):
                if state:
                    state.tested_at(node)
            _link(states, child, parent)


def _parent_value(flow: ValueFlow, state: Value) -> Value | None:
    """The value of the `parent` attribute of `state`, or None unless there is exactly one.

    Parameters are skipped, because a shared constructor's would mix up all the states' parents.
    """
    cls = class_of(state)
    cell = flow.attribute(state, _PARENT)
    if not cls or not cell or not cell.writes:
        return None
    calls = flow.callers.get(cls.maker, {}).items()
    given = [a[_PARENT] for call, a in calls if _PARENT in a and _makes(flow, call, state)]
    nodes = [*given, *constructor_arguments(flow, cls, _PARENT), *cell.writes]
    direct = (n for n in nodes if not any(c.is_parameter for c in flow.cells(n)))
    values = {value for node in direct for value in flow.values(node) if spelling(value)}
    return values.pop() if len(values) == 1 else None


def _makes(flow: ValueFlow, call: ast.AST, state: Value) -> bool:
    return (Object(state) if isinstance(state, Scope) else state) in flow.values(call)


def _holds_machine(states: KnownStates, cls: Scope | None) -> bool:
    """Whether `cls` is the context's class, or a class that holds the context.

    States often call such an object their `parent`, though it is not a superstate.
    """
    storage = states.variable.storage
    context = storage.scope if storage else None
    if not cls or states.get(Object(cls)):
        return False
    fields = (c for c in states.flow.all_cells.values() if c.owner is cls and c.name != SELF)
    holds_context = any(class_of(value) is context for c in fields for value in c.values if context)
    is_related = any(base in known.lineage for base in cls.lineage for known in states.owners)
    return not is_related and (holds_context or cls is context or cls.name == "Controller")


def _passed_up(states: KnownStates, transition: RawTransition) -> RawTransition:
    """Limit a superstate's transition to the inner states that call the superstate's handler.

    The transition is unchanged if all of the inner states do so, or none.
    """
    handler, sources = transition.handler, transition.sources
    parent = next(iter(sources.states)) if len(sources.states) == 1 else None
    if not handler or not parent or sources.all_but or parent not in states.parents.values():
        return transition
    inside = _inside(states, parent)
    passing = [
        state
        for state in inside
        if all(
            _passes_up(states, step, handler.name)
            for step in states.lineage(state)[: states.lineage(state).index(parent)]
        )
    ]
    is_some = 0 < len(passing) < len(inside)
    return replace(transition, sources=only(passing)) if is_some else transition


def _passes_up(states: KnownStates, state: KnownState, method: str) -> bool:
    """Whether `state` passes a call of `method` up to its parent, or the context does so for it."""
    index, cls = states.flow.index, class_of(state.value)
    for node in index.named[_PARENT]:
        scope = index.scope_of[node]
        if not isinstance(node, ast.Attribute) or not isinstance(node.ctx, ast.Load):
            continue
        if not states.has_class(scope.owner):
            return True
        if cls and _runs(cls, scope) and method in scope.terms:
            return True
    return False


def _runs(cls: Scope, method: Scope) -> bool:
    """Whether `method` runs for `cls`: it is inherited, and every override calls `super()`."""
    for base in cls.lineage:
        if (found := base.defined.get(method.name)) is method:
            return True
        if found and "super" not in found.terms:
            return False
    return False


def _also_from(
    transition: RawTransition, parent: KnownState | None, inside: list[KnownState]
) -> RawTransition:
    if transition.sources.all_but or parent not in transition.sources.states:
        return transition
    return replace(transition, sources=transition.sources | only(inside))


def _inside(states: KnownStates, parent: KnownState | None) -> list[KnownState]:
    """The states inside the superstate `parent`, at any depth, leaving out nested superstates."""
    superstates = set(states.parents.values())
    return [s for s in states.all if s not in superstates and parent in states.lineage(s)[1:]]


def _owner(states: KnownStates, transition: RawTransition) -> Scope | None:
    """The base class that defines `transition`. None if a subclass supplies the target."""
    base = transition.handler.owner if transition.handler else None
    if not base or base in states.owners or transition.starts:
        return None
    namer = states.flow.index.class_around(transition.named_at)
    is_supplied = namer is not base and (
        namer in base.family or transition.requests != (transition.site,)
    )
    return None if is_supplied else base


def _add_bases(machine: RawMachine) -> dict[Scope, KnownState]:
    """Make a superstate of each base class that has transitions, and put its states inside it."""
    states = machine.states
    owners = {_owner(states, transition) for transition in machine.transitions}
    bases: dict[Scope, KnownState] = {}
    for state in states.all:  # The list grows, so a base's base is found too.
        cls = class_of(state.value)
        base = next((b for b in cls.lineage[1:] if b in owners), None) if cls else None
        if base and state not in states.parents:
            if base not in bases:
                bases[base] = KnownState(base, {base: None}, [base], base.node)
                states.all.append(bases[base])
            _link(states, state, bases[base])
    return bases


def _owning_base(
    states: KnownStates, transition: RawTransition, bases: dict[Scope, KnownState]
) -> KnownState | None:
    owner = _owner(states, transition)
    return bases.get(owner) if owner else None


def _without_fallthrough(states: KnownStates, transition: RawTransition) -> RawTransition:
    """Copy a base class's `transition`, leaving out the guards that come from its subclasses.

    Those are the tests that fail in an overriding method before it calls `super()`.
    """
    base = _owner(states, transition)
    below = [cls for cls in base.family if cls is not base] if base else []
    around = states.flow.index.class_around
    tests = (t for t in transition.tests if t.held or around(t.node) not in below)
    return replace(transition, tests=tuple(tests))


def _lifted(
    states: KnownStates, group: list[RawTransition], bases: dict[Scope, KnownState]
) -> Iterator[RawTransition]:
    """Merge the copies of a base class's transition into one that leaves its superstate.

    The copies stay separate unless every state inside the superstate has one.
    """
    base = _owning_base(states, group[0], bases)
    inside = _inside(states, base) if base else []
    if not inside or not all(any(t.sources.includes(s) for t in group) for s in inside):
        yield from group
        return
    yield replace(_without_fallthrough(states, group[0]), sources=only([base]))
    for transition in group:  # A state with several bases is inside only the first.
        if rest := transition.sources & ~only(inside):
            yield replace(transition, sources=rest)
