"""Visit every pair of situations that the two sides can reach on the same keys."""

import heapq
from collections import Counter
from contextlib import closing, suppress
from typing import Any

from visualizer.grading.search.chart import Chart, Successor
from visualizer.grading.search.explorer import Explorer, NeedsX
from visualizer.grading.search.limits import Library
from visualizer.grading.search.pair import Pair
from visualizer.grading.search.scripts import CHORDS
from visualizer.grading.search.usage import answers, keys_asked, previous_keys
from visualizer.world.player import Player

MAX_DRIFT = 1e-13
"""The largest difference in speed that cannot add up to one in an `x` that is left out."""

_CHORDS = [bytes([keys]) for keys in sorted(CHORDS, key=int.bit_count)]
_EXPANSION_WORK = 100
_VX = Player.FIELDS.index("vx")


class _Stale(Exception):
    """The signal to start the walk again, as more previous keys matter or states were renamed."""


class Visit:
    """A best-first walk over pairs of situations. If it ends with no fault, that is a proof."""

    def __init__(self, pair: Pair, library: Library) -> None:
        self.visited = 0
        self._pair, self._library = pair, library
        self._keep_x = pair.chart.keep_x if pair.chart else pair.scene.reads_x
        self._remembered = 0
        """The keys whose previous value some tick has asked about."""

    @property
    def chart(self) -> Chart:
        """The reference's situations found so far, and where each tick leads from them.

        It is complete once the search has proved that the two sides agree.
        """
        return self._explorers[0].chart

    def run(self, keep_x: bool = False) -> bytes | None:
        """Search for a key script on which the two sides differ. Returns None if there is none.

        The player's x is ignored unless `keep_x`, and NeedsX is raised if the code turns out to
        read it. Unprovable and OutOfTime may be raised too.
        """
        self._keep_x |= keep_x
        pair = self._pair
        a, b = (Explorer(pair, side, self._library, self._keep_x) for side in (0, 1))
        self._explorers = (a, b)
        with closing(a.game.modules), closing(b.game.modules):
            if pair.chart and pair.chart.keep_x == self._keep_x:
                a.chart = pair.chart  # It has every step, so the reference is never run.
            else:
                a.chart.first = a.start()
            first = a.chart.first, b.start()
            while True:
                with suppress(_Stale):  # The explorers keep their steps, so this costs little.
                    return self._spread(*first)

    def _spread(self, a: Successor, b: Successor) -> bytes | None:
        self._namings = self._pair.namings
        self._seen: set[tuple[int, int, int]] = set()
        self._looks: Counter[object] = Counter()
        self._queue: list[tuple[Any, ...]] = []
        self.visited = 0
        if not self._reach(a, b, b""):
            return b""
        while self._queue:
            if parting := self._expand(*heapq.heappop(self._queue)[2:]):
                return parting
            self.visited += 1
        self._library.check(everything=True)
        return None

    def _expand(self, here: int, there: int, path: bytes) -> bytes | None:
        self._pair.budget.step(len(path))
        self._pair.budget.left -= _EXPANSION_WORK
        before = path[-1] if path else 0
        reached: set[tuple[int, int, int]] = set()
        (one, other), relevant = self._explorers, self._remembered
        for chord in _CHORDS:
            # With a key that nothing has asked about, it is an earlier, smaller chord over again.
            if chord[0] & ~relevant:
                continue
            keys, script = answers(chord[0], before), path + chord
            a = one.chart.known(here, keys) or one.step(here, keys, script)
            b = other.chart.known(there, keys) or other.step(there, keys, script)
            asked = a.asked | b.asked
            if previous_keys(asked) & ~self._remembered or self._namings != self._pair.namings:
                self._remembered |= previous_keys(asked)
                raise _Stale
            relevant |= keys_asked(asked)
            # Many chords give the very same steps.
            if (outcome := (id(a), id(b), chord[0] & self._remembered)) not in reached:
                reached.add(outcome)
                if not self._reach(a, b, script):
                    return script
        return None

    def _reach(self, a: Successor, b: Successor, script: bytes) -> bool:
        """Return whether both sides agree on a tick; if so, queue their situations to explore."""
        if not self._pair.agree(a.result, b.result, script, len(script)):
            return False
        if not self._keep_x and a.result.values != b.result.values:
            speeds: list[Any] = [a.result.values[_VX], b.result.values[_VX]]
            if abs(speeds[0] - speeds[1]) > MAX_DRIFT:
                raise NeedsX
        held = script[-1] & self._remembered if script else 0
        if (key := (a.situation, b.situation, held)) not in self._seen:
            self._seen.add(key)
            # What looks new goes first, so that a counter that grows for ever starves nothing.
            look = (self.chart.states[a.situation], a.result.values[1:], held)
            self._looks[look] += 1
            order = (self._looks[look], len(self._seen))
            heapq.heappush(self._queue, (*order, *key[:2], script))
        return True
