"""The five keys, and key scripts. A tick's keys are one byte, with a bit for each key."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import groupby

from visualizer.errors import InputError, nearest

BITS = {"left": 1, "right": 2, "jump": 4, "down": 8, "action": 16}
AXIS = BITS["left"] | BITS["right"]
TICKS_A_SECOND = 60
MAX_TICKS = 3600 * TICKS_A_SECOND
MAX_SCRIPT_BYTES = 8_000_000
"""Room for an hour in which the keys change on every tick."""


class Keys:
    """The keyboard as a controller sees it. A key can be named by its caption too."""

    _bits = BITS
    _asked = 0
    """A bit mask of the keys that the controller has tested. A search reads this, and clears it."""

    def __init__(self, captions: Mapping[str, str] | None = None) -> None:
        if captions:
            self._bits = BITS | {text: BITS[key] for key, text in captions.items() if text}
        self.now = 0
        self.before = 0

    def held(self, name: str) -> bool:
        self._asked |= (bit := key_bit(name, self._bits))
        return bool(self.now & bit)

    def pressed(self, name: str) -> bool:
        self._asked |= (bit := key_bit(name, self._bits))
        return bool(self.now & ~self.before & bit)

    @property
    def axis(self) -> int:
        self._asked |= AXIS
        return (0, -1, 1, 0)[self.now & AXIS]


def key_bit(name: str, bits: Mapping[str, int] = BITS) -> int:
    if name not in bits:
        hint = f" Did you mean {near!r}?" if (near := nearest(str(name), bits)) else ""
        raise ValueError(f"there is no key called {name!r}.{hint} The keys are {', '.join(bits)}.")
    return bits[name]


def key_names(keys: int) -> str:
    return "+".join(name for name, bit in BITS.items() if keys & bit) or "wait"


def format_script(script: bytes) -> str:
    return " ".join(f"{key_names(keys)}:{len(list(run))}" for keys, run in groupby(script))


def parse_script(text: str) -> bytes:
    """Parse a key script into a byte for each tick from 1 on, with a bit for each key held."""
    return b"".join(_item_keys(names, ticks) * ticks for names, ticks in script_items(text))


def script_items(text: str) -> Iterator[tuple[str, int]]:
    """Yield (keys, ticks) for each word of a key script: "left+jump:5" gives ("left+jump", 5)."""
    # NFKC turns the full-width colons and digits of an IME into plain ones.
    text = " ".join(unicodedata.normalize("NFKC", text).lower().replace(",", " ").split())
    total = 0
    for item in re.sub(r" ?([+:]) ?", r"\1", text).split():
        names, ticks = _parse_item(item)
        if (total := total + ticks) > MAX_TICKS:
            raise InputError(f"The key script is over the limit of one hour ({MAX_TICKS:,} ticks).")
        yield names, ticks


def bad_item(item: str, problem: object) -> InputError:
    return InputError(f"Bad key script at {item[:40]!r}: {problem}")


@lru_cache(maxsize=1024)
def _parse_item(item: str) -> tuple[str, int]:
    names, _, count = item.partition(":")
    if not count.isdecimal():
        raise bad_item(item, "write keys, a colon and a number of ticks, as in right:10.")
    return names, int(count.lstrip("0")[:10] or 0)


@lru_cache(maxsize=1024)
def _item_keys(names: str, ticks: int) -> bytes:
    try:
        return bytes([0 if names == "wait" else sum({key_bit(key) for key in names.split("+")})])
    except ValueError as error:
        raise bad_item(f"{names}:{ticks}", error) from None
