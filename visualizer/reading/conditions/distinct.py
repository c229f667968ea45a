"""Makes one edge of each way out of a state, and lets no two of them read alike."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from visualizer.errors import printable
from visualizer.model.machine import Edge
from visualizer.model.picture import PSEUDO_NODES
from visualizer.reading.conditions.labels import Spellings, ambiguous_names, negated, shorten


class Draft(NamedTuple):
    """An edge, and what its label is made from."""

    edge: Edge
    tests: tuple[ast.expr, ...] = ()
    event: str = ""
    """The name of the state's method for one event, which comes before the tests."""
    spellings: Spellings | None = None
    scopes: tuple[str, str] = ("", "")
    """The names of the class and the function in which the request is written, or ""."""
    inherits: tuple[str, ...] = ()
    """The sources whose edges leave this edge's source too: its superstates, and then ANY."""

    def key_of(self, test: ast.expr) -> tuple[str, str]:
        """A key that is equal for two tests with the same source, about the same class's `self`."""
        return ast.unparse(test), shorten(test, spellings=self.spellings)

    def shortened(self, owned: set[str]) -> "Draft":
        return self.labelled([shorten(test, owned, self.spellings) for test in self.tests])

    def labelled(self, parts: list[str]) -> "Draft":
        label = ", ".join(filter(None, [self.event, *parts]))
        return self._replace(edge=replace(self.edge, label=label)) if self.tests else self

    def noted(self, note: str) -> "Draft":
        note = ", ".join(filter(None, [self.edge.note, note]))
        return self._replace(edge=replace(self.edge, note=note))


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
    for notes_for in (_places, _choices):
        for alike in _alike(drafts):
            if len(set(notes := notes_for([drafts[at] for at in alike]))) > 1:
                for at, note in zip(alike, notes, strict=True):
                    drafts[at] = drafts[at].noted(note)
    return [draft.edge for draft in drafts]


def _places(drafts: list[Draft]) -> list[str]:
    """Say where each of `drafts` is written, in the plainest way that tells the most apart."""
    sites = [draft.edge.site for draft in drafts if draft.edge.site]
    scopes = zip(*(draft.scopes for draft in drafts), strict=True)
    options = [[f"in {name}" for name in names] for names in scopes if all(names)]
    options.append([f"line {site.line}" for site in sites])
    options.append([f"{printable(Path(site.file).name)}, line {site.line}" for site in sites])
    return max(options, key=lambda notes: len(set(notes)))


def _choices(drafts: list[Draft]) -> list[str]:
    """Name the target of each of `drafts`, which one line chooses among, as at random."""
    targets = (PSEUDO_NODES.get(draft.edge.target, draft.edge.target) for draft in drafts)
    return [f"if {target} is chosen" for target in targets]


def _alike(drafts: list[Draft]) -> list[list[int]]:
    """The positions of each group of edges that can leave one state, and that read the same."""
    present = {(draft.edge.source, draft.edge.text) for draft in drafts}
    groups: dict[tuple[str, str], list[int]] = defaultdict(list)
    for at, draft in enumerate(drafts):
        keys = [(source, draft.edge.text) for source in (draft.edge.source, *draft.inherits)]
        groups[next(key for key in reversed(keys) if key in present)].append(at)
    return [group for group in groups.values() if group[1:]]


def _merged(drafts: list[Draft]) -> Iterator[Draft]:
    """Simplify each group of `drafts` that is one request, reached by several call paths."""
    same: dict[tuple[Edge, str], list[Draft]] = defaultdict(list)
    for draft in drafts:
        same[replace(draft.edge, guards=(), excludes_target=False), draft.event].append(draft)
    for found in same.values():
        excludes = all(one.edge.excludes_target for one in found)
        group = [one._replace(edge=replace(one.edge, excludes_target=excludes)) for one in found]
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
