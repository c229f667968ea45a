"""Make a key script short and plain, while it still shows what it showed."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import accumulate, groupby

from visualizer.analysis.search.pace import OutOfTime
from visualizer.analysis.search.scripts import KEYS

Trial = Callable[[bytes], bytes | None]
"""As much of a script as it takes to show the thing, or None. May raise OutOfTime."""


def shrink(script: bytes, trial: Trial) -> bytes:
    shrinker = _Shrinker(script, trial)
    with suppress(OutOfTime):
        shrinker.run()
    return shrinker.best


class _Shrinker:
    def __init__(self, script: bytes, trial: Trial) -> None:
        self.best = script
        self._trial = trial
        self._tried: set[bytes] = set()

    def run(self) -> None:
        before = None
        while before != self.best:
            before = self.best
            for key in KEYS:
                self._try(bytes(keys & ~key for keys in self.best))
            self._cut()
            self._simplify()

    def _try(self, script: bytes) -> bool:
        if _cost(script) >= _cost(self.best) or script in self._tried:
            return False
        self._tried.add(script)
        if (shown := self._trial(script)) is not None:
            self.best = shown
        return shown is not None

    def _cut(self) -> None:
        """Drop stretches of ticks, the long ones first. Short ones only where the keys change."""
        # Multiples of six keep the two clocks in step.
        sizes = {odd << twos for odd in (1, 3) for twos in range(len(self.best).bit_length())}
        for size in sorted((size for size in sizes if size <= len(self.best)), reverse=True):
            at = 0
            while at < len(self.best):
                if not self._try(self.best[:at] + self.best[at + size :]):
                    at = max(at + size, next(end for _, end in _runs(self.best) if end > at))

    def _simplify(self) -> None:
        at = 0
        while at < len(self.best):
            start, end = next(run for run in _runs(self.best) if run[1] > at)
            old = self.best
            plainer = (
                old[:start] + bytes([keys]) * (end - start) + old[end:]
                for keys in _instead(old, start, end)
            )
            if not any(map(self._try, plainer)):
                at = end


def _instead(script: bytes, start: int, end: int) -> Iterator[int]:
    """Keys that a run might have: none, a neighbour's, or one key fewer."""
    yield 0
    yield from script[max(start - 1, 0) : start] + script[end : end + 1]
    yield from (script[start] & ~key for key in KEYS)


def _runs(script: bytes) -> Iterator[tuple[int, int]]:
    ends = list(accumulate(len(list(run)) for _, run in groupby(script)))
    return zip([0, *ends], ends, strict=False)


def _cost(script: bytes) -> tuple[int, int, int]:
    chords = [keys for keys, _ in groupby(script)]
    return len(script), len(chords), sum(keys.bit_count() for keys in chords)
