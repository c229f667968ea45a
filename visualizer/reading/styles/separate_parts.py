"""Machines that were read as one, because a loop or a factory makes all their contexts."""

import ast

from msgspec.structs import replace

from visualizer.reading.flow.index import SourceIndex
from visualizer.reading.raw import RawMachine
from visualizer.reading.states.known import KnownState


def split(machine: RawMachine) -> list[RawMachine]:
    """Split `machine` into its unconnected groups of states, if each has a starting state."""
    part = {state: [state] for state in machine.states.all}
    for transition in machine.transitions:
        if transition.target and not transition.sources.all_but:
            for source in filter(None, transition.sources.states):
                if (one := part[source]) is not (other := part[transition.target]):
                    one += other
                    part |= dict.fromkeys(other, one)
    entered = {t.target for t in machine.transitions if not t.starts}
    starts = [t.target for t in machine.transitions if t.starts and t.target]
    own = (part[start] for start in starts if part[start][1:] or start not in entered)
    parts = sorted({id(states): states for states in own}.values(), key=len, reverse=True)
    if len(parts) < 2 or len(parts[0]) < 2:
        return [machine]
    apart = set().union(*parts[1:])
    parts[0] = [state for state in part if state not in apart]
    return [_only(machine, states) for states in parts]


def _only(machine: RawMachine, states: list[KnownState]) -> RawMachine:
    index, others = machine.states.flow.index, set(machine.states.all) - set(states)

    def is_own(node: ast.AST) -> bool:
        cls = index.class_around(node)
        return not cls or others.isdisjoint(machine.states.owners.get(cls, ()))

    transitions = [t for t in machine.transitions if t.target not in others and is_own(t.site)]
    start = next((t.site for t in transitions if t.starts), None)
    path = start and _context(index, start)
    name = f"{path}.{machine.states.variable.cell.name}" if path else machine.name
    unresolved = list(filter(is_own, machine.unresolved))
    return replace(
        machine,
        transitions=transitions,
        unresolved=unresolved,
        others=others,
        name=name,
        assembled=None,
    )


def _context(index: SourceIndex, start: ast.AST) -> str | None:
    """Name a machine after the field in which it is started: `Bat.brain` for `self.brain = ...`.

    `start` is the expression that gives the machine's first state.
    """
    match index.statement(start):
        case ast.Assign([ast.Attribute(_, field)], ast.Call(_, [_, *_])) | ast.Expr(
            ast.Call(ast.Attribute(ast.Attribute(_, field)))
        ):
            owner = index.class_around(start)
            return f"{owner.name}.{field}" if owner else None
    return None
