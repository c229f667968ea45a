"""Partial credit: which of the reference's edges a submission takes where the reference does."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from msgspec import Struct

from visualizer.analysis.difference import differing_paths
from visualizer.analysis.run import Run
from visualizer.analysis.side import Side, machines_of
from visualizer.marking.search.comparison import broken_reference
from visualizer.marking.search.scripts import KEYS, MASHING, OPENING, few_keys, scripts
from visualizer.marking.trial import ChangeLog, Trial
from visualizer.model.events import Current, top_of
from visualizer.model.machine import Edge
from visualizer.model.names import words
from visualizer.model.picture import PSEUDO_NODES
from visualizer.observe.jobs import Setup
from visualizer.observe.scene_file import SceneFile
from visualizer.sources import Program

SHORT_SCRIPTS, SHORT_TICKS = 30, 140
MORE_TICKS = 40_000
"""For the edges that the short scripts miss, such as those behind a long timer."""
ROUTES = 4
"""To each edge, so that one early fault does not hide it."""
_MASHING = MASHING[:200]

_MachineEdge = tuple[str, Edge]
"""With its machine's key."""


class Taking(NamedTuple):
    """A tick of a script on which the reference takes an edge."""

    script: int
    tick: int


class MarkScheme(Struct, frozen=True):
    """Key scripts that lead the reference along each of its edges, and what it does on them."""

    scripts: tuple[bytes, ...]
    logs: Sequence[ChangeLog]
    edges: Sequence[tuple[_MachineEdge, Sequence[Taking]]]

    @property
    def states(self) -> list[str]:
        """Those that the reference was seen in."""
        tops = (top_of(now) for log in self.logs for _, _, now in log.changes)
        return list(dict.fromkeys(filter(None, tops)))

    def missed(self, logs: Sequence[ChangeLog]) -> list[str]:
        """The edges that a submission with these logs was not seen to get right."""
        return [
            _describe(key, edge)
            for (key, edge), takings in self.edges
            if not self._is_right(key, takings, logs)
        ]

    def _is_right(self, key: str, takings: Sequence[Taking], logs: Sequence[ChangeLog]) -> bool:
        """Judged where the submission has followed the reference most closely up to the edge."""
        results = defaultdict(list)
        for script, tick in takings:
            wanted, found = _changes(self.logs[script], key), _changes(logs[script], key)
            pasts = [[(t, top_of(now)) for t, now in side if t < tick] for side in (wanted, found)]
            states = [past[-1][1] if past else None for past in pasts]
            if logs[script].last >= tick - 1 and states[0] == states[1]:
                closeness = (pasts[0] == pasts[1], pasts[0][-1:] == pasts[1][-1:])
                differs = differing_paths({key: _path(wanted, tick)}, {key: _path(found, tick)})
                results[closeness].append(logs[script].last >= tick and not differs)
        return bool(results) and all(results[max(results)])


def _changes(log: ChangeLog, key: str) -> list[tuple[int, Current]]:
    return [(tick, now) for tick, other, now in log.changes if words(other) == words(key)]


def _path(changes: Sequence[tuple[int, Current]], tick: int) -> list[Current]:
    before = [None, *(now for t, now in changes if t < tick)]
    return [before[-1], *(now for t, now in changes if t == tick)]


def _describe(key: str, edge: Edge) -> str:
    text = " -> ".join(PSEUDO_NODES.get(end, end) for end in (edge.source, edge.target))
    return (f"{key}: " if key else "") + text + (f" ({edge.label})" if edge.label else "")


def mark_scheme(reference: Program, scene: SceneFile, demo: bytes) -> MarkScheme:
    side = Side("", Setup(reference, scene=scene, line_values=False, quiet=True))
    routes: dict[_MachineEdge, dict[object, bytes]] = defaultdict(dict)
    with Run([side]) as run:
        ticks = 0
        short = [demo, OPENING, *_short_scripts()]
        for number, script in enumerate(chain(short, scripts())):
            if number >= len(short):
                if ticks > MORE_TICKS or set(_edges(side)) <= set(routes):
                    break
                ticks += len(script)
            taken = list(_taken(run, script))
            for at, (tick, edge) in enumerate(taken):
                # Routes differ by their first edge, and by their last.
                route = (taken[0][1], taken[at - 1][1]) if at else None
                known = routes[edge].get(route, script)
                routes[edge][route] = min(known, script[: tick + 1], key=len)
        chosen = {_MASHING, *(keys for found in routes.values() for keys in _shortest(found))}
        kept = sorted(k for k in chosen if not any(o != k and o.startswith(k) for o in chosen))
        takings = defaultdict(list)
        for number, script in enumerate(kept):
            for tick, edge in _taken(run, script):
                takings[edge].append(Taking(number, tick))
    logs, _ = Trial(reference, machines_of(reference), scene, tuple(kept)).run()
    return MarkScheme(tuple(kept), logs, [(edge, takings[edge]) for edge in _edges(side)])


def _shortest(routes: dict[object, bytes]) -> list[bytes]:
    found = sorted(routes.values(), key=len)
    return [keys for keys in found[:ROUTES] if len(keys) < len(found[0]) + 2 * SHORT_TICKS]


def _short_scripts() -> Iterator[bytes]:
    """Each key comes first in some of them."""
    chance = random.Random(0)
    for number in range(SHORT_SCRIPTS):
        script = bytes(2) + bytes([KEYS[number % len(KEYS)]]) * 3
        while len(script) < SHORT_TICKS:
            script += bytes([few_keys(chance)]) * chance.choice((2, 3, 5, 12, 30))
        yield script[:SHORT_TICKS]


def _edges(side: Side) -> list[_MachineEdge]:
    machines = side.history.machines.values()
    return [(m.key, edge) for m in machines if m.key is not None for edge in m.edges]


def _taken(run: Run, script: bytes) -> Iterator[tuple[int, _MachineEdge]]:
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
                yield from ((tick, (machine.key, edge)) for edge in seen)
