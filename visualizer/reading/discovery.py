"""Decides which machines a program has, and in which order."""

import gc
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from msgspec.structs import replace

from visualizer.errors import InputError
from visualizer.model.machine import Machine
from visualizer.model.names import MAX_STATES
from visualizer.reading import candidates
from visualizer.reading.assembly import assemble
from visualizer.reading.controller import controller_variables
from visualizer.reading.flow.imports import Trees
from visualizer.reading.flow.index import SourceIndex
from visualizer.reading.flow.solver import ValueFlow
from visualizer.reading.flow.values import HIDDEN, Cell, CellKey, Value
from visualizer.reading.raw import RawMachine
from visualizer.reading.states.known import KnownStates
from visualizer.reading.states.variable import StateVariable
from visualizer.reading.styles import (
    chat_bots,
    library,
    own_class,
    separate_parts,
    shared_context,
    stack,
    statemachine_library,
    transitions_library,
)
from visualizer.reading.styles.shared_context import ContextObject
from visualizer.reading.transitions import read_machine


@contextmanager
def without_collection() -> Iterator[None]:
    """Pause garbage collection, which would double the time to read a large file."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()


def find_machines(trees: Trees) -> list[RawMachine]:
    """Find the machines: those of `Controller.state` in order, then the rest, likeliest first."""
    try:
        found = _find(ValueFlow(SourceIndex(trees)))
        for machine in found:
            _check_count(len(assemble(machine).states))
    except RecursionError:
        return []  # An expression of many hundred links.
    return found


def _find(flow: ValueFlow) -> list[RawMachine]:
    variables = controller_variables(flow)
    declared = transitions_library.declared_machines(flow, variables)
    declared += statemachine_library.declared_machines(flow)
    declared += chat_bots.declared_machines(flow)
    found = {machine.states.variable.key: machine for machine in declared}
    others: list[RawMachine] = []
    for variable in variables:
        if variable.key not in found:
            _check_count(len(KnownStates(variable).all))
            for machine in _read_each(variable):
                key = machine.states.variable.key
                others += [machine] if key is None else []
                found.setdefault(key, machine)
        if variable.key not in found:
            found[variable.key] = read_machine(variable)
    chosen = [found[variable.key] for variable in variables]
    chosen += [machine for machine in declared if machine.states.variable.key is None]
    taken = {cell for variable in variables for cell in variable.copies}
    wholes: list[RawMachine] = []
    read = _storages([*chosen, *others])
    for variable in [
        *library.kept_variables(flow),
        *own_class.changing_classes(flow),
        *candidates.likely_variables(flow, taken),
    ]:
        if not (variable.storage and variable.storage.key in read):
            scoring = list(filter(candidates.score, [read_machine(variable)]))
            wholes += scoring
            read |= _storages(scoring)
    # Telling contexts apart is costly, and most variables are no machine, or another's copy.
    separate = {id(machine) for machine in candidates.machines_among(wholes, chosen)}
    read = _storages(others)
    for whole in wholes:
        if read.isdisjoint(_storages([whole])):
            each = _read_each(whole.states.variable) if id(whole) in separate else []
            parts = [part for one in each or [whole] for part in separate_parts.split(one)]
            others += parts
            read |= _storages(parts)
    chosen += candidates.machines_among(others, chosen)
    machines = _separated(chosen)
    users = Counter(value for m in machines for value in m.states.members)
    return [_without_unused_members(machine, users) for machine in machines]


def _without_unused_members(machine: RawMachine, users: Counter[Value]) -> RawMachine:
    """Leave out the members of a shared Enum that `machine` never takes.

    Those of an Enum that is its alone stay, since a state that nothing leads to is then a mistake.
    `users` counts the machines that have each value as a state.
    """
    members = machine.states.members
    if machine.unresolved or not any(users[value] > 1 for value in members):
        return machine
    unused = set(members.values()) - {transition.target for transition in machine.transitions}
    return replace(machine, others=machine.others | unused, assembled=None) if unused else machine


def _storages(machines: list[RawMachine]) -> set[CellKey]:
    """The keys of the storages of `machines`, which are the same in every flow."""
    return {storage.key for m in machines if (storage := m.states.variable.storage)}


def _check_count(states: int) -> None:
    if states > MAX_STATES:
        raise InputError(f"The machine has more than the limit of {MAX_STATES} states.")


def _read_each(variable: StateVariable) -> list[RawMachine]:
    """Read the different machines that share the state variable `variable`.

    One context class may run a different machine in each of its objects. Contexts that run the same
    machine are grouped, and the list is empty if there is only one group.
    """
    storage = variable.storage if variable.cell.name != own_class.NAME else None
    contexts = shared_context.contexts_of(variable.flow, storage) if storage else []
    groups = shared_context.first_groups(variable.flow, storage, contexts) if storage else []
    while storage and len(groups) > 1:
        machines = _separated(
            [_read_in(variable.flow, storage, group, contexts) for group in groups]
        )
        merged: dict[int, list[ContextObject]] = {}
        for machine, group in zip(machines, groups, strict=True):
            alike = (n for n in merged if shared_context.are_alike(machines[n], machine))
            merged.setdefault(next(alike, groups.index(group)), []).extend(group)
        if len(merged) == len(groups):
            return machines
        groups = list(merged.values())
    return []


def _read_in(
    whole: ValueFlow, storage: Cell, group: list[ContextObject], contexts: list[ContextObject]
) -> RawMachine:
    """Read the machine of the contexts in `group`, leaving out the other `contexts`."""
    is_generic = shared_context.is_generic(whole, storage)
    flow = shared_context.hide_others(whole, group, contexts) if is_generic else whole
    family = storage.scope.lineage[-1].family if storage.scope else []
    cells = [flow.cell(context.cls, storage.name) for context in group if context.cls in family]
    cell = candidates.shared_field(flow, cells or [flow.cell(*storage.key)])
    cell = stack.items_of(flow, cell) or cell
    keyed = (v for v in controller_variables(flow) if HIDDEN not in v.shown.values)
    variable = next((v for v in keyed if v.copies & {cell, *cell.parts}), None)
    machine = read_machine(variable or StateVariable(flow, cell))
    is_most = not is_generic and 2 * len(group) > len(contexts)
    machine.name = None if variable or is_most else f"{group[0].path}.{storage.name}"
    return machine


def _separated(machines: Sequence[RawMachine]) -> list[RawMachine]:
    """Return `machines`, each without the states and requests that belong to another of them.

    A machine that includes any is read again from the source without them.
    """

    def separated(machine: RawMachine) -> RawMachine:
        classes, requests = shared_context.belonging_elsewhere(machine, machines)
        named = machine.named.union(machine.unresolved, dict(machine.unknown))
        if not classes.intersection(machine.states.owners) and not requests & named:
            return machine
        again = read_machine(machine.states.variable, classes, requests)
        return replace(again, name=machine.name, assembled=None)

    return [m if m.others or not m.states.owners else separated(m) for m in machines]


def named_apart(machines: Sequence[Machine]) -> tuple[Machine, ...]:
    """Make the machines' names unique by numbering the repeats: `state`, `state 2`."""
    seen: Counter[str] = Counter()
    found = []
    for machine in machines:
        seen[machine.name] += 1
        number = seen[machine.name]
        found.append(replace(machine, name=f"{machine.name} {number}") if number > 1 else machine)
    return tuple(found)
