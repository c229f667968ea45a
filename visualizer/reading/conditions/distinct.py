"""Makes the ways out of one state read differently, where their shortest labels are alike."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from visualizer.errors import printable
from visualizer.model.machine import Edge
from visualizer.reading.conditions.labels import Spellings, ambiguous_names, shorten


class Draft(NamedTuple):
    """An edge, and what its label is made from."""

    edge: Edge
    tests: tuple[ast.expr, ...] = ()
    event: str = ""
    """The name of the state's method for one event, which comes before the tests."""
    spellings: Spellings | None = None

    def shortened(self, owned: set[str]) -> "Draft":
        return self.labelled([shorten(test, owned, self.spellings) for test in self.tests])

    def labelled(self, parts: list[str]) -> "Draft":
        label = ", ".join(filter(None, [self.event, *parts]))
        return self._replace(edge=replace(self.edge, label=label)) if self.tests else self


def distinct_edges(drafts: list[Draft]) -> list[Edge]:
    """Label each of `drafts`, as briefly as lets no two ways out of a state read alike."""
    methods = ambiguous_names((test for draft in drafts for test in draft.tests), only_methods=True)
    drafts = [draft.shortened(methods) for draft in drafts]
    for alike in _alike(drafts):
        owned = methods | ambiguous_names(test for at in alike for test in drafts[at].tests)
        for at in alike:
            drafts[at] = drafts[at].shortened(owned)
    for alike in _alike(drafts):
        if len({tuple(map(ast.dump, drafts[at].tests)) for at in alike}) > 1:
            for at in alike:
                drafts[at] = drafts[at].labelled(
                    [printable(ast.unparse(t)) for t in drafts[at].tests]
                )
    edges = list(_merged([draft.edge for draft in drafts]))
    for alike in _alike(list(map(Draft, edges))):
        lines = [edge.site.line for at in alike if (edge := edges[at]).site]
        if len(set(lines)) == len(alike):
            for at, line in zip(alike, lines, strict=True):
                edges[at] = replace(edges[at], label=f"{edges[at].label} (line {line})")
    return edges


def _alike(drafts: list[Draft]) -> list[list[int]]:
    """The positions of each group of labelled edges that leave one state and read the same."""
    groups: dict[tuple[str, str], list[int]] = defaultdict(list)
    for at, draft in enumerate(drafts):
        groups[draft.edge.source, draft.edge.label].append(at)
    return [group for (_, label), group in groups.items() if label and group[1:]]


def _merged(edges: list[Edge]) -> Iterator[Edge]:
    """Make one edge of those that differ only in where their guards are written.

    That is one request, reached under the same condition by two callers.
    """
    same: dict[Edge, list[Edge]] = defaultdict(list)
    for edge in edges:
        same[replace(edge, guards=())].append(edge)
    for first, *others in same.values():
        shared = (g for g in first.guards if all(g in other.guards for other in others))
        yield replace(first, guards=tuple(shared))
