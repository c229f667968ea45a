"""A busy machine reduced to its structure, which is all that its picture has room for."""

from collections import defaultdict

from msgspec.structs import replace

from visualizer.model.machine import BACK, Edge, Machine, Span
from visualizer.model.picture import MOST

FEWEST_SHARING = 5
"""The fewest states whose shared way out is worth drawing once."""


def structure_of(machine: Machine) -> Machine:
    """Give `machine` one arrow, with no label, for each pair of ends.

    A line that leaves two thirds of the states, as under `if state != DEAD`, comes from MOST.
    """
    sources: dict[tuple[Span | None, str], set[str]] = defaultdict(set)
    for edge in machine.edges:
        if edge.site and edge.target != BACK:
            sources[edge.site, edge.target].add(edge.source)
    fewest = max(FEWEST_SHARING, 2 * len(machine.states) / 3)
    bundles: dict[tuple[str, str], list[Edge]] = defaultdict(list)
    for edge in machine.edges:
        is_shared = len(sources[edge.site, edge.target]) >= fewest
        bundles[MOST if is_shared else edge.source, edge.target].append(edge)
    drawn = (
        Edge(*ends, pushes=all(e.pushes for e in same), learnt=all(e.learnt for e in same))
        for ends, same in bundles.items()
    )
    return replace(machine, edges=tuple(drawn))
