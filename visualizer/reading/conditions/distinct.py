"""Makes one edge of each way out of a state, and gives no two of them the same label."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

from msgspec.structs import replace

from visualizer.errors import printable
from visualizer.model.machine import Edge
from visualizer.reading.conditions.labels import Spellings, ambiguous_names, negated, shorten


class Draft(NamedTuple):
    """An edge, and what its label is made from."""

    edge: Edge
    tests: tuple[ast.expr, ...] = ()
    event: str = ""
    """The name of the state's method for one event, which comes before the tests."""
    spellings: Spellings | None = None
    owner: str = ""
    """The name of the class in which the request is written."""

    def key_of(self, test: ast.expr) -> tuple[str, str]:
        """A key that is equal for two tests with the same source, about the same class's `self`."""
        return ast.unparse(test), shorten(test, spellings=self.spellings)

    def shortened(self, owned: set[str]) -> "Draft":
        return self.labelled([shorten(test, owned, self.spellings) for test in self.tests])

    def labelled(self, parts: list[str]) -> "Draft":
        label = ", ".join(filter(None, [self.event, *parts]))
        return self._replace(edge=replace(self.edge, label=label)) if self.tests else self


def distinct_edges(drafts: list[Draft]) -> list[Edge]:
    """Label each of `drafts`, as briefly as lets no two ways out of a state read alike."""
    methods = ambiguous_names((test for draft in drafts for test in draft.tests), only_methods=True)
    drafts = [draft.shortened(methods) for draft in _merged(drafts)]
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
    edges = [draft.edge for draft in drafts]
    for alike in _alike(drafts):
        owners = [f"in {drafts[at].owner}" for at in alike if drafts[at].owner]
        lines = [f"line {edge.site.line}" for at in alike if (edge := edges[at]).site]
        if notes := next((one for one in (owners, lines) if len(set(one)) == len(alike)), None):
            for at, note in zip(alike, notes, strict=True):
                edges[at] = replace(edges[at], label=f"{edges[at].label} ({note})")
    return edges


def _alike(drafts: list[Draft]) -> list[list[int]]:
    """The positions of each group of labelled edges that leave one state and read the same."""
    groups: dict[tuple[str, str], list[int]] = defaultdict(list)
    for at, draft in enumerate(drafts):
        groups[draft.edge.source, draft.edge.label].append(at)
    return [group for (_, label), group in groups.items() if label and group[1:]]


def _merged(drafts: list[Draft]) -> Iterator[Draft]:
    """Simplify each group of `drafts` that is one request, reached by several call paths."""
    same: dict[tuple[Edge, str], list[Draft]] = defaultdict(list)
    for draft in drafts:
        same[replace(draft.edge, guards=()), draft.event].append(draft)
    for group in same.values():
        paths = [_Path(one, {one.key_of(test): test for test in one.tests}) for one in group]
        while _simplify(paths):
            pass
        yield from (path.draft._replace(tests=tuple(path.tests.values())) for path in paths)


class _Path(NamedTuple):
    """One call path to a request, with the tests that its label still needs."""

    draft: Draft
    tests: dict[tuple[str, str], ast.expr]


def _simplify(paths: list[_Path]) -> bool:
    """Drop one path that another covers, or one test that does not matter. False if none is."""
    for (at, (draft, tests)), (other_at, other) in permutations(enumerate(paths), 2):
        extra = [test for key, test in tests.items() if key not in other.tests]
        if not extra:
            # A guard rules the edge out only if both paths must pass it.
            shared = (guard for guard in draft.edge.guards if guard in other.draft.edge.guards)
            paths[at] = _Path(draft._replace(edge=replace(draft.edge, guards=(*shared,))), tests)
            del paths[other_at]
            return True
        # Beside `dead, jump`, the path `not dead, jump, ready` need only say `jump, ready`.
        if len(extra) == 1 and (opposite := draft.key_of(negated(extra[0]))) in other.tests:
            del other.tests[opposite]
            return True
    return False
