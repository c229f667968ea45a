"""How each guard came out in the frame that is running, and what it read."""

from __future__ import annotations

from collections import deque
from collections.abc import Mapping
from typing import Any

from .labels import plain

CHEAP = 100
"""The most entries of a frame at which every frame is logged."""
MOST = 50_000
"""The most entries for one frame. Past that, its guards are unknown."""


class GuardLog:
    """The operands read and the guards tested since the last frame, in order.

    A game with crowds would be slowed, so there the log is on only for frames that are reported.
    """

    def __init__(self) -> None:
        self.entries: deque[tuple[Any, ...]] = deque(maxlen=MOST)
        """An operand's number, stamp and value, or a guard's number, outcome and `id(self)`."""
        self.is_on = True
        self._is_busy = False
        self._operands: dict[int, list[int]] = {}

    def follow(self, plan: dict[str, Any]) -> None:
        self._operands = {int(number): own for number, own in plan["operands_of_guard"].items()}

    def test(self, number: int, outcome: bool, subject: object = None) -> bool:
        self.entries.append((number, outcome, id(subject)))
        return outcome

    def begin_frame(self, is_wanted: bool) -> None:
        """Forget the last frame. Log the next if it `is_wanted`, or if logging costs little."""
        self._is_busy = len(self.entries) > CHEAP if self.is_on else self._is_busy
        self.is_on = is_wanted or not self._is_busy
        self.entries.clear()

    def results(self, serials: Mapping[int, list[int] | None]) -> list[list[Any]] | None:
        """List one test of each guard with each outcome, as the fields of a `SeenGuard`.

        It is the last of those that read the most operands.
        `serials` has the instances that each object stands for, by its id, or None to leave it out.
        """
        if len(self.entries) == MOST or not self.is_on:
            return None
        read: dict[int, Any] = {}
        found: dict[tuple[Any, ...], list[Any]] = {}
        for number, outcome, last in list(self.entries):
            if type(outcome) is not bool:
                read[number] = last
            elif (own := serials.get(last, [])) is not None:
                values = [[n, plain(read.pop(n))] for n in self._operands[number] if n in read]
                key = (number, outcome, *own)
                if key not in found or len(values) >= len(found[key][-1]):
                    found[key] = [number, outcome, own, values]
            else:
                read.clear()
        return list(found.values())
