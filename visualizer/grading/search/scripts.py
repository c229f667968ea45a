"""Seeded key scripts: long holds, repeated taps, chords and noise."""

import random
from collections.abc import Iterator

from visualizer.world.keys import BITS, parse_script

KEYS = tuple(BITS.values())
CHORDS = range(1 << len(KEYS))

OPENING = parse_script(
    "wait:5 right:20 wait:10 jump:1 wait:60 left:10 left+jump:1 left:60 wait:5 down:20 wait:10 "
    "action:1 wait:60 jump:1 wait:15 down:5 wait:40 right+down:10 right+action:5 wait:40"
)
"""A key script of ordinary play, which reaches most states and shows most faults."""
MASHING = bytes(random.Random(0).choices(CHORDS, k=250))


def scripts() -> Iterator[bytes]:
    """Yield key scripts without end, the same ones each time."""
    chance = random.Random(0)
    while True:
        for key in (*KEYS, 0):
            yield _wander(chance, 500)
            yield bytes([key]) * 400 + _wander(chance, 100)
            yield _taps(chance, key or _chord(chance), 400)
        for _ in range(8):
            yield _wander(chance, chance.choice((200, 600, 1500)))
            yield _taps(chance, _chord(chance), 600)


def _chord(chance: random.Random) -> int:
    return chance.choice(CHORDS) if chance.random() < 0.3 else few_keys(chance)


def few_keys(chance: random.Random) -> int:
    """A bit mask of zero, one or two random keys. People seldom hold more at once."""
    return sum(chance.sample(KEYS, chance.choice((0, 1, 1, 1, 2, 2))))


def _wander(chance: random.Random, ticks: int) -> bytes:
    """A key script whose keys change at random, at a pace that differs from script to script."""
    longest = chance.choice(((1, 2, 4), (1, 3, 12, 60), (1, 3, 12, 60), (1, 8, 60, 300)))
    script, keys = bytearray(), 0
    while len(script) < ticks:
        keys = _chord(chance) if chance.random() < 0.6 else keys ^ chance.choice(KEYS)
        script += bytes([keys]) * chance.randint(1, chance.choice(longest))
    return bytes(script[:ticks])


def _taps(chance: random.Random, tapped: int, ticks: int) -> bytes:
    """A key script that taps the keys `tapped` again and again, for at least `ticks` ticks.

    Other keys may be held throughout, and yet others pressed once between each two taps.
    """
    held, other = (chance.choice((0, _chord(chance))) & ~tapped for _ in range(2))
    gap = chance.choice((1, 1, 3, 8, 20, 50, 60))
    script = bytearray()
    while len(script) < ticks:
        between = bytearray([held]) * (gap + chance.randint(0, 2))
        between[chance.randrange(len(between))] |= other
        script += bytes([held | tapped]) + between
    return bytes(script)
