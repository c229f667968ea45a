"""Make a key script short and plain, while it still shows what it showed."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import accumulate, groupby

from visualizer.grading.search.budget import OutOfTime
from visualizer.grading.search.scripts import KEYS
from visualizer.world.scene import CLOCK_PERIOD

Trial = Callable[[bytes], bytes | None]
"""A test that returns the part of a script that shows a fault, or None. May raise OutOfTime."""


def shrink(best: bytes, trial: Trial) -> bytes:
    tried: set[bytes] = set()

    def attempt(script: bytes) -> bool:
        nonlocal best
        if _cost(script) >= _cost(best) or script in tried:
            return False
        tried.add(script)
        if (shown := trial(script)) is not None:
            best = shown
        return shown is not None

    def simplify(old: bytes, start: int, end: int) -> bool:
        others = (bytes([keys]) * (end - start) for keys in _instead(old, start, end))
        return any(attempt(old[:start] + other + old[end:]) for other in others)

    def shorten(old: bytes, start: int, end: int) -> bool:
        """Try to cut ticks from `old[start:end]`, where the keys stay the same; return success.

        The first cut is one tick or, failing that, as many as keep `fixed_update` in step. Each cut
        that succeeds is followed by one twice as long.
        """
        for cut in (1, CLOCK_PERIOD):
            while cut < end - start and attempt(old[:start] + old[start + cut :]):
                cut *= 2
            if best != old:
                return True
        return False

    before = None
    with suppress(OutOfTime):
        while before != (before := best):
            for key in KEYS:
                attempt(bytes(keys & ~key for keys in best))
            size = 1 << len(_runs(best)).bit_length()
            while size := size // 2:  # Drop many runs of equal keys at a time, then fewer.
                at = 0
                while chunk := _runs(best)[at : at + size]:
                    if not attempt(best[: chunk[0][0]] + best[chunk[-1][1] :]):
                        at += size
            for improve in (simplify, shorten):
                at = 0
                while at < len(runs := _runs(best)):
                    if not improve(best, *runs[at]):
                        at += 1
    return best


def _instead(script: bytes, start: int, end: int) -> Iterator[int]:
    """Yield simpler keys to try on `script[start:end]`: none, a neighbour's, or one key fewer."""
    yield 0
    yield from script[max(start - 1, 0) : start] + script[end : end + 1]
    yield from (script[start] & ~key for key in KEYS)


def _runs(script: bytes) -> list[tuple[int, int]]:
    ends = list(accumulate(len(list(run)) for _, run in groupby(script)))
    return list(zip([0, *ends], ends, strict=False))


def _cost(script: bytes) -> tuple[int, int, int]:
    chords = [keys for keys, _ in groupby(script)]
    return len(script), len(chords), sum(keys.bit_count() for keys in chords)
