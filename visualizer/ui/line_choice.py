"""Choosing a line of a lesson's code from the keyboard."""

from bisect import bisect_left
from contextlib import suppress

from visualizer.course.lesson import Lesson
from visualizer.course.what_if import SideLine, statements_of
from visualizer.errors import InputError

HINT = "↑ ↓ choose a line, ← → the side. Enter switches it off, or on again. Esc closes."
_MOVES = {"UP": -1, "DOWN": 1, "PAGEUP": -10, "PAGEDOWN": 10}


def moved(lesson: Lesson, here: SideLine, key: str = "") -> SideLine:
    """The line that `key` leads to from `here`. It starts a statement, if the file has any."""
    sides = list(lesson.programs)
    side = {"LEFT": sides[0], "RIGHT": sides[-1]}.get(key, here.side)
    sources = lesson.programs[side].sources
    source = next((source for source in sources if source.file == here.file), sources[0])
    starts = []
    with suppress(InputError):
        starts = sorted(statements_of(source))
    at = min(max(bisect_left(starts, here.line) + _MOVES.get(key, 0), 0), len(starts) - 1)
    return SideLine(side, source.file, starts[at] if starts else 1)


def is_move(key: str) -> bool:
    return key in (*_MOVES, "LEFT", "RIGHT")
