"""Key scripts that sit out a timer of up to a minute in each state, and then try each key."""

from collections.abc import Iterator

from visualizer.grading.search.pair import Pair
from visualizer.grading.search.scripts import KEYS, OPENING
from visualizer.world.keys import TICKS_A_SECOND

MINUTE = 61 * TICKS_A_SECOND
"""The ticks in a minute, with a second to spare."""


def waits(pair: Pair) -> Iterator[bytes]:
    """Yield key scripts that wait in each state. The caller must play each before taking the next.

    A state that a timer leads to gets its own turn. A key is tried after a long wait only if a
    side asked about it during that wait, since else it can change nothing.
    """
    done: set[object] = set()
    later, holds = [], []
    while todo := [state for state in pair.ways if state not in done]:
        done.add(state := min(todo, key=lambda state: len(pair.ways[state])))
        way = pair.ways[state]
        for held in dict.fromkeys((way[-1:] or b"\0", b"\0")):
            yield way + held * MINUTE + OPENING
            ends = (tick for tick, key in pair.changed if key == state[0] and tick > len(way))
            stay = min(next(ends, len(way) + MINUTE) - len(way) - 1, MINUTE)
            asked = pair.keys_asked(len(way) + 1, len(way) + stay + 1)
            # A timer may show only in what a key does: first in the state, or last.
            for key in KEYS:
                other = bytes([held[0] ^ key])
                yield way + other + held * TICKS_A_SECOND
                if key & asked:
                    later.append(way + held * stay + other + held * TICKS_A_SECOND)
                    holds += [(way, other)] if stay >= MINUTE - 1 and other != b"\0" else []
        if any(way[-1:]):  # The same keys again and again meet the end of a cooldown.
            later += [way + gap + (b"\0" + way[-1:]) * (MINUTE // 2) for gap in (b"", b"\0")]
    yield from dict.fromkeys(later)
    for way, held in dict.fromkeys(holds):
        yield from _long_hold(pair, way, held)


def _long_hold(pair: Pair, way: bytes, held: bytes) -> Iterator[bytes]:
    """Yield key scripts that play `way`, hold `held` for a minute, and then tap each other key."""
    yield way + held * TICKS_A_SECOND
    stays = all(tick <= len(way) for tick, _ in pair.changed)
    if stays or not (way or held in pair.ways.values()):
        yield (hold := way + held * MINUTE) + OPENING
        asked = pair.keys_asked(len(way) + 1, len(hold)) & ~held[0] if stays else 0
        for key in (key for key in KEYS if key & asked):
            yield hold + bytes([held[0] | key]) + held * TICKS_A_SECOND
