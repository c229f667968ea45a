"""The reference and a file, side by side on the same keys."""

import operator
import re
from collections.abc import Generator, Sequence
from contextlib import closing
from functools import reduce
from typing import NamedTuple

from visualizer.analysis.difference import (
    Fields,
    compared,
    differing_fields,
    differing_paths,
    kept_by,
    uncompared_fields,
)
from visualizer.grading.search.budget import Budget
from visualizer.grading.search.chart import Chart, ChartPlay
from visualizer.grading.search.play import NamedProgram, Play, States, TickResult
from visualizer.grading.search.usage import ALL_KEYS
from visualizer.hosts.lesson.scene_file import SceneFile
from visualizer.model.events import Current, Failure


class Fault(NamedTuple):
    """A key script on whose last tick the two sides differ, or one side fails."""

    keys: bytes
    seed: int = 0
    failure: Failure | None = None


class Pair:
    """The two programs that a search compares, their scene, and the budget that they share."""

    def __init__(
        self,
        sides: Sequence[NamedProgram],
        scene: SceneFile,
        budget: Budget,
        chart: Chart | None = None,
    ) -> None:
        self.chart = chart
        """The reference's complete chart, if one has been made."""
        self.sides, self.scene, self.budget = sides, scene, budget
        self.ways: dict[tuple[str, Current], bytes] = {}
        """The shortest keys seen to lead into each of the reference's states."""
        self.changed: list[tuple[int, str]] = []
        """The tick and the machine's key, for each change on the latest script."""
        self._asked = bytearray()
        """The keys that either side asked about, by tick of the latest script."""
        self.uncompared: set[str] = set()
        if chart:
            sides[0].learn(chart.changes())
        self._agreed: set[tuple[States, ...]] = set()
        """The changes found to agree while the states were named as in `_agreed_under`."""
        self._agreed_under: object = None
        self._kept = kept_by(sides[0].program)

    @property
    def namings(self) -> object:
        """A value that changes when a new state name is seen, making earlier results stale."""
        return self.sides[0].namings, self.sides[1].namings

    def keys_asked(self, first: int, last: int) -> int:
        """A mask of the keys either side tested on ticks `first` to `last` of the latest script."""
        sources = (s for side in self.sides for s in self.scene.beside(side.program).sources)
        if any(re.search(r"\.(now|before)\b", source.text) for source in sources):
            return ALL_KEYS  # It may read the keys' own bits, unseen.
        return reduce(operator.or_, set(self._asked[first : last + 1]), 0)

    def agree(self, a: TickResult, b: TickResult, script: bytes, tick: int) -> bool:
        """Whether the two sides' results agree on one tick of a script."""
        if a.failure or b.failure:
            return False
        if a.values != b.values or a.extras or b.extras:
            fields = self.scene.fields
            both: list[Fields]
            both = [dict((*zip(fields, r.values, strict=True), *r.extras)) for r in (a, b)]
            both[1] = compared(both[1], both[0], self._kept)
            self.budget.left -= 2 * len(both[0])
            if differing_fields(*both):
                return False
            self.uncompared.update(uncompared_fields(*both))
        if not a.changes and not b.changes:
            return True
        for state in () if self.budget.seed else a.changes:
            if state not in self.ways or tick < len(self.ways[state]):
                self.ways[state] = script[:tick]
        if self._agreed_under != self.namings:
            self._agreed_under, self._agreed = self.namings, set()
        if (changes := (a.before, a.changes, b.before, b.changes)) not in self._agreed:
            if differing_paths(self.sides[0].paths(a), self.sides[1].paths(b)):
                return False
            self._agreed.add(changes)
        return True

    def results(self, script: bytes) -> Generator[tuple[TickResult, TickResult], None, None]:
        """Play `script` from a fresh load, and yield both sides' results until a side fails."""
        one = ChartPlay(self.chart) if self.chart else self._play(0)
        other = self._play(1)
        self.budget.begin(script)
        self._asked.clear()
        with closing(one), closing(other):
            for tick, keys in enumerate([None, *script]):
                self.budget.step(tick, sides=2)
                a, b = one.tick(keys), other.tick(keys)
                self._asked.append(one.keys_asked() | other.keys_asked())
                yield a, b
                if a.failure or b.failure:
                    return

    def _play(self, side: int) -> Play:
        return Play(self.sides[side], self.scene.load(self.budget.seed), self.budget)

    def fault(self, script: bytes) -> Fault | None:
        """Play `script` on both sides, and return the first difference or failure, or None."""
        self.changed = []
        with closing(self.results(script)) as results:
            for tick, (a, b) in enumerate(results):
                if not self.agree(a, b, script, tick):
                    return Fault(script[:tick], self.budget.seed, a.failure or b.failure)
                if a.changes:
                    self.changed += [(tick, key) for key, _ in a.changes]
        return None
