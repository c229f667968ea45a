"""Key scripts that sit out a timer of up to a minute in each state, and then try each key."""

from collections.abc import Iterator

from visualizer.marking.search.pair import Pair
from visualizer.marking.search.scripts import KEYS, OPENING
from visualizer.world.keys import TICKS_A_SECOND

MINUTE = 61 * TICKS_A_SECOND
"""With a second to spare."""


def waits(pair: Pair) -> Iterator[bytes]:
    """Play each before asking for the next: a state that a timer leads to gets its own turn."""
    done: set[object] = set()
    unused = (key for key in KEYS if bytes([key]) not in pair.ways.values())
    later = []
    for key in unused:  # A long hold may change what comes after it, or what a tap does during it.
        hold = bytes([key]) * MINUTE
        taps = (bytes([key | other]) + hold[:TICKS_A_SECOND] for other in KEYS if other != key)
        later += [hold + OPENING, *(hold + tap for tap in taps)]
    while todo := [state for state in pair.ways if state not in done]:
        done.add(state := min(todo, key=lambda state: len(pair.ways[state])))
        way = pair.ways[state]
        for held in dict.fromkeys((way[-1:] or b"\0", b"\0")):
            yield way + held * MINUTE + OPENING
            ends = (tick for tick, key in pair.changed if key == state[0] and tick > len(way))
            stay = min(next(ends, len(way) + MINUTE) - len(way) - 1, MINUTE)
            # A timer may show only in what a key does: first in the state, or last.
            for key in KEYS:
                other = bytes([held[0] ^ key]) + held * TICKS_A_SECOND
                yield way + other
                later.append(way + held * stay + other)
        if any(way[-1:]):  # The same keys again and again meet the end of a cooldown.
            later += [way + gap + (b"\0" + way[-1:]) * (MINUTE // 2) for gap in (b"", b"\0")]
    yield from later
