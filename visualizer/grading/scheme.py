"""What a reference does on the keys that lead along its edges: all that a file is held against."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from msgspec import Struct

from visualizer.analysis.run import Run
from visualizer.analysis.side import ControllerSide, Side
from visualizer.analysis.transitions import Transition
from visualizer.grading.exercise import Exercise
from visualizer.grading.pattern.evidence import Evidence
from visualizer.grading.pattern.rules import Move, Requirements
from visualizer.grading.pattern.work import common_fields
from visualizer.grading.search.comparison import Judge, broken_reference
from visualizer.grading.search.scripts import KEYS, MASHING, OPENING, few_keys, scripts
from visualizer.hosts.lesson.jobs import Setup
from visualizer.model.events import Current, Value, top_of
from visualizer.model.machine import ANY, Edge
from visualizer.model.names import words
from visualizer.model.picture import PSEUDO_NODES

SHORT_SCRIPTS, SHORT_TICKS = 30, 140
MORE_TICKS = 40_000
"""The ticks to search for edges that the short scripts miss, as behind a long timer."""
ROUTES = 4
"""The routes to try to each edge, so that one early fault does not hide it."""
_MASHING = MASHING[:200]


class KeyedEdge(NamedTuple):
    """An edge of the reference, and its machine's key in `Controller.state`."""

    key: str
    edge: Edge

    def __str__(self) -> str:
        key, edge = self
        text = " -> ".join(PSEUDO_NODES.get(end, end) for end in (edge.source, edge.target))
        return (f"{key}: " if key else "") + text + (f" ({edge.text})" if edge.text else "")


class Taking(NamedTuple):
    """A tick of a script on which the reference takes an edge."""

    script: int
    tick: int
    move: Move


class ChangeLog(NamedTuple):
    """A program's changes of state and scene values on one key script."""

    changes: list[tuple[int, str, Current]]
    """The tick, the machine's key and the new state of each change."""
    values: list[dict[str, Value]]
    """The scene's fields after each tick that the program completed."""


def log_of(side: Side) -> ChangeLog:
    """The changes of state and the scene values that `side` has recorded."""
    changes = [
        (tick, track.key, current if track.gives_stack else top_of(current))
        for track in side.history.tracks.values()
        if track.key is not None
        for tick, current in zip(track.ticks, track.currents, strict=True)
    ]
    return ChangeLog(changes, [side.values(tick) for tick in range(side.last_whole + 1)])


class MarkScheme(Struct, frozen=True):
    """Key scripts that lead the reference along each of its edges, and what it does on them."""

    scripts: tuple[bytes, ...]
    logs: Sequence[ChangeLog]
    edges: dict[KeyedEdge, Sequence[Taking]]
    requirements: Requirements
    judge: Judge
    given: frozenset[KeyedEdge] = frozenset()
    """The edges that the exercise's starter already has right."""

    @property
    def states(self) -> list[str]:
        """The states that the reference was seen in."""
        tops = (top_of(now) for log in self.logs for _, _, now in log.changes)
        return list(dict.fromkeys(filter(None, tops)))


def mark_scheme(exercise: Exercise) -> MarkScheme:
    side = ControllerSide(
        "", Setup(exercise.reference, scene=exercise.scene, quiet=True, batched=True)
    )
    evidence, logs = Evidence(side), []
    takings: dict[KeyedEdge, list[Taking]] = defaultdict(list)
    with Run([side]) as run:
        chosen = _routes(run, exercise.demo)
        for number, script in enumerate(chosen):
            for tick, edge, change in _taken(run, script):
                move = Move(words(edge.key), str(change.source), str(change.target))
                takings[edge].append(Taking(number, tick, move))
            logs.append(log_of(side))
            evidence.add_recording()
        for script in (exercise.demo, OPENING):
            list(_taken(run, script))
            evidence.add_recording()
    edges: dict[KeyedEdge, Sequence[Taking]] = {edge: takings[edge] for edge in _edges(side)}
    labels = {taking.move: edge.label for (_, edge), own in edges.items() for taking in own}
    requirements = Requirements(
        exercise.hooks, exercise.superstates, common_fields(evidence), _common_moves(side), labels
    )
    judge = Judge(exercise.reference, exercise.scene, demo=exercise.demo).for_many()
    return MarkScheme(tuple(chosen), logs, edges, requirements, judge)


def _common_moves(side: Side) -> frozenset[Move]:
    """The changes of state that can happen from any state, such as dying when health runs out.

    They come from an edge whose source is ANY, or one that all states have with the same label.
    """
    found = set()
    for machine in side.history.machines.values():
        states = [state.name for state in machine.states if state.name not in machine.superstates]
        for edge in machine.edges:
            alike = [e for e in machine.edges if (e.target, e.label) == (edge.target, edge.label)]
            # An edge from any state may have a guard against entering its own target again.
            is_any = edge.source == ANY and len(states) > 2
            if is_any or all(any(machine.leaves(e, state) for e in alike) for state in states):
                found |= {Move(words(machine.key or ""), state, edge.target) for state in states}
    return frozenset(found)


def _routes(run: Run, demo: bytes) -> list[bytes]:
    """Find short key scripts that lead the reference to each of its edges by several routes."""
    routes: dict[KeyedEdge, dict[object, bytes]] = defaultdict(dict)
    ticks, short = 0, [demo, OPENING, *_short_scripts()]
    for number, script in enumerate(chain(short, scripts())):
        if number >= len(short):
            if ticks > MORE_TICKS or set(_edges(run.sides[0])) <= set(routes):
                break
            ticks += len(script)
        taken = list(_taken(run, script))
        for at, (tick, edge, _) in enumerate(taken):
            # Routes differ by their first edge, and by their last.
            route = (taken[0][1], taken[at - 1][1]) if at else None
            known = routes[edge].get(route, script)
            routes[edge][route] = min(known, script[: tick + 1], key=len)
    chosen = {_MASHING, *(keys for found in routes.values() for keys in _shortest(found))}
    return sorted(k for k in chosen if not any(o != k and o.startswith(k) for o in chosen))


def _shortest(routes: dict[object, bytes]) -> list[bytes]:
    found = sorted(routes.values(), key=len)
    return [keys for keys in found[:ROUTES] if len(keys) < len(found[0]) + 2 * SHORT_TICKS]


def _short_scripts() -> Iterator[bytes]:
    """Yield short random key scripts, the same each time, starting with each key in turn."""
    chance = random.Random(0)
    for number in range(SHORT_SCRIPTS):
        script = bytes(2) + bytes([KEYS[number % len(KEYS)]]) * 3
        while len(script) < SHORT_TICKS:
            script += bytes([few_keys(chance)]) * chance.choice((2, 3, 5, 12, 30))
        yield script[:SHORT_TICKS]


def _edges(side: Side) -> list[KeyedEdge]:
    machines = side.history.machines.values()
    return [KeyedEdge(m.key, edge) for m in machines if m.key is not None for edge in m.edges]


def _taken(run: Run, script: bytes) -> Iterator[tuple[int, KeyedEdge, Transition]]:
    """Play `script`, and yield the tick, edge and transition for each edge the reference takes."""
    run.use_keys(script)
    run.record()
    if run.failure:
        raise broken_reference(run.failure, script[: run.last])
    history = run.sides[0].history
    for tick in history.eventful:
        for t in history.ticks[tick].transitions:
            machine = history.machines[t.instance.machine]
            if machine.key is not None:
                seen = [t.edge] if t.edge else machine.edges_between(t.before, t.after)
                yield from ((tick, KeyedEdge(machine.key, edge), t) for edge in seen)
