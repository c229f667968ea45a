"""The ways to break a label's text into lines."""

import math
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from visualizer.errors import printable
from visualizer.model.picture import LABEL_LINE, LABEL_SIZE, MARK_WIDTH
from visualizer.typeface import text_width, wrap

_WIDEST = 250
_COMFORTABLE = 130
_MOST_WORDS = 14
_MOST_CHARACTERS = 400


class Wrapping(NamedTuple):
    """One way to break a label's text into lines, and its cost and half size."""

    cost: float
    lines: tuple[str, ...]
    half: complex


@lru_cache(maxsize=1024)
def wrappings(label: str) -> tuple[Wrapping, ...]:
    """The ways to break a label into lines, best first. There are none for a very long one."""
    text = printable(" ".join(label.split())[:_MOST_CHARACTERS])
    whole = [lines for count in (1, 2, 3) if (lines := _broken(text, count))]
    found = [_wrapping(lines) for lines in whole if _width(lines) <= _WIDEST]
    found.sort(key=lambda wrapping: wrapping.cost)
    return tuple(wrapping._replace(cost=wrapping.cost - found[0].cost) for wrapping in found)


def _wrapping(lines: tuple[str, ...]) -> Wrapping:
    width = _width(lines)
    too_tall, too_wide = 0.9 * (len(lines) - 1) ** 2, max(0, width - _COMFORTABLE) / 60
    cost = too_tall + too_wide + _bad_breaks(lines) / 2
    half = complex(math.ceil((width + MARK_WIDTH) / 2) + 2, len(lines) * LABEL_LINE / 2 + 1)
    return Wrapping(cost, lines, half)


def _width(lines: tuple[str, ...]) -> float:
    return max(text_width(line, LABEL_SIZE) for line in lines)


def _broken(text: str, count: int) -> tuple[str, ...] | None:
    """Break `text` into `count` lines of about the same width, or return None if that fails."""
    if count == 1:
        return (text,)
    words = text.split(" ")
    if count <= len(words) <= _MOST_WORDS:
        choices = (
            tuple(" ".join(words[a:b]) for a, b in zip((0, *cuts), (*cuts, None), strict=True))
            for cuts in combinations(range(1, len(words)), count - 1)
        )
        lines = min(choices, key=lambda lines: _width(lines) + 30 * _bad_breaks(lines))
        if _width(lines) <= _WIDEST:
            return lines
    width = text_width(text, LABEL_SIZE) / count
    if width < 55:
        return None
    lines = wrap(text, width + LABEL_SIZE, LABEL_SIZE)
    return lines if len(lines) == count else None


def _bad_breaks(lines: tuple[str, ...]) -> float:
    """The cost of a label's line breaks. A break is free between clauses, and worst after "not"."""
    unfinished = [line for line in lines[:-1] if not line.endswith((",", " and", " or", " /"))]
    return sum(2 if line.split(" ")[-1] == "not" else 1 for line in unfinished)
