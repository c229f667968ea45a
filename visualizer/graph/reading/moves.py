"""Transitions: each named target, joined with the situations in which it is named."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from visualizer.graph.reading.branches import Reach, Test
from visualizer.graph.reading.narrowing import EVERY, Among
from visualizer.graph.reading.situations import Situation, Situations
from visualizer.graph.reading.states import Found, States
from visualizer.graph.reading.tables import Row, read_rows
from visualizer.graph.reading.tracing import Lead, Tracer
from visualizer.graph.reading.values import Cell


@dataclass(frozen=True)
class Move:
    among: Among
    target: Found
    site: ast.AST
    tests: tuple[Test, ...] = ()
    event: str = ""
    """The label that a table gives it."""
    starts: bool = False
    """It is made while the machine is being built."""


@dataclass
class Machine:
    states: States
    moves: list[Move] = field(default_factory=list)
    unresolved: list[ast.AST] = field(default_factory=list)
    unknown: list[tuple[ast.AST, str]] = field(default_factory=list)


def read_machine(states: States) -> Machine:
    situations = Situations(states)
    tracer = Tracer(states, situations)
    tracer.trace(states.variable.cell.writes)
    rows = read_rows(states, (lead for lead, _ in tracer.named))
    machine = Machine(states, unresolved=tracer.unresolved, unknown=tracer.unknown)
    for lead, target in tracer.named:
        target.node = target.node or lead.node
        machine.moves += _moves(situations, lead, target, rows.get(lead.node))
    return machine


def _moves(situations: Situations, lead: Lead, target: Found, row: Row | None) -> Iterator[Move]:
    named = situations.along((*lead.path, lead.node))
    taken = situations.along(lead.taken)
    if row and any(way.reach.tests for way in named):
        row = None  # The arguments of a request are no table.
    if row and row.among is not None:
        yield Move(row.among & lead.sieve, target, lead.node, event=row.label)
        return
    is_data = (
        bool(row) and all(way.reach.once for way in named) and not any(w.reach.once for w in taken)
    )
    is_chosen_later = (
        bool(taken)
        and not any(way.reach.among.all_but for way in taken)
        and lead.sieve.all_but is False
        and not lead.keyed
    )
    ways = taken if is_data or is_chosen_later else named
    plumbing = _plumbing(situations, lead)
    for way in ways:
        among = way.reach.among & lead.sieve
        tests = tuple(test for test in way.reach.tests if not _mentions(situations, test, plumbing))
        starts = (
            among.states == {None} and not among.all_but or (way.reach.once and not among.narrows)
        )
        event = row.label if row and not starts and not (tests and ways is named) else ""
        if among:
            yield Move(among, target, way.site or lead.node, () if event else tests, event, starts)


def _plumbing(situations: Situations, lead: Lead) -> set[str]:
    """The locals that carry the target: `if following is not None` is no condition."""
    return {node.id for node in (*lead.path, *lead.taken) if isinstance(node, ast.Name)}


def _mentions(situations: Situations, test: Test, names: set[str]) -> bool:
    return bool(names) and any(
        isinstance(n, ast.Name) and n.id in names for n in ast.walk(test.shown)
    )
