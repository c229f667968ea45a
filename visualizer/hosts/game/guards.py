"""Which ways out of a game's machine the guards of one frame met or refuted."""

from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from visualizer.hosts.game.key_names import named_key
from visualizer.hosts.game.messages import SeenGuard
from visualizer.hosts.game.source import GameSource
from visualizer.model.events import Value
from visualizer.model.machine import Edge, Guard, Span


class SeenWays(NamedTuple):
    """What one frame showed of an instance's edges. The rest were not reached."""

    refuted: tuple[Edge, ...]
    """The edges that a guard ruled out, in the order of those guards' tests."""
    unknown: tuple[Edge, ...]
    values: dict[str, Value]
    """The operands that the edges' guards read, by name, as the first edge to read each saw it."""


def seen_ways(
    source: GameSource,
    edges: Sequence[Edge],
    serial: int,
    all_serials: Set[int | None],
    guards: Sequence[SeenGuard],
) -> SeenWays:
    """Judge the `edges` of instance `serial`. `all_serials` are its machine's instances."""
    own: dict[Span, list[SeenGuard]] = {}
    unowned = set()
    for seen in guards:
        subjects = all_serials & {*seen.serials}
        if len(all_serials) == 1 or subjects == {serial}:
            own.setdefault(source.guards[seen.number], []).append(seen)
        elif serial in subjects or not subjects:
            unowned.add(source.guards[seen.number])

    def is_refuted(guard: Guard) -> bool:
        return guard.test in own and all(seen.outcome != guard.expected for seen in own[guard.test])

    def is_unreached(guard: Guard) -> bool:
        return guard.test in source.probed and guard.test not in own and guard.test not in unowned

    def read(guard: Guard) -> Iterator[tuple[str, Value]]:
        """Yield the values that one test of `guard` read, preferring a test that passed."""
        runs = sorted(own.get(guard.test, ()), key=lambda seen: seen.outcome != guard.expected)
        values = {source.operands[n]: value for seen in runs[:1] for n, value in seen.operands}
        for name, span in ((one.name, one.span) for one in guard.operands if one.span in values):
            yield name, named_key(source.key_names.get(span, {}), values[span], values)

    turns = {test: turn for turn, test in enumerate(own)}
    failed = {edge: [turns[g.test] for g in edge.guards if is_refuted(g)] for edge in edges}
    refuted = sorted((edge for edge in edges if failed[edge]), key=lambda edge: min(failed[edge]))
    unknown = [
        edge
        for edge in edges
        if edge.guards and edge not in refuted and not any(map(is_unreached, edge.guards))
    ]
    values: dict[str, Value] = {}
    for name, value in (pair for edge in edges for guard in edge.guards for pair in read(guard)):
        values.setdefault(name, value)
    return SeenWays(tuple(refuted), tuple(unknown), values)
