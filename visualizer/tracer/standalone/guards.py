"""How each guard came out in the frame that is running, and what it read."""

from __future__ import annotations

from collections import deque
from collections.abc import Mapping
from typing import Any

from .labels import plain

MOST = 50_000
"""The most entries for one frame. Past that, its guards are unknown."""


class GuardLog:
    """The operands read and the guards tested since the last frame, in order.

    Adding to it is all that a probe does, since few frames are ever asked about.
    """

    def __init__(self) -> None:
        self.entries: deque[tuple[Any, ...]] = deque(maxlen=MOST)
        """An operand's number, stamp and value, or a guard's number, outcome and `id(self)`."""
        self._operands: dict[int, list[int]] = {}

    def follow(self, plan: dict[str, Any]) -> None:
        self._operands = {int(number): own for number, own in plan["operands_of_guard"].items()}

    def test(self, number: int, value: Any, subject: object = None) -> bool:
        outcome = True if value else False
        self.entries.append((number, outcome, id(subject)))
        return outcome

    def results(self, serials: Mapping[int, list[int] | None]) -> list[list[Any]] | None:
        """List the last test of each guard with each outcome, as the fields of a `SeenGuard`.

        `serials` has the instances that each object stands for, by its id, or None to leave it out.
        """
        if len(self.entries) == MOST:
            return None
        read: dict[int, Any] = {}
        found: dict[tuple[Any, ...], list[Any]] = {}
        for number, outcome, last in list(self.entries):
            if type(outcome) is not bool:
                read[number] = last
            elif (own := serials.get(last, [])) is not None:
                values = [[n, plain(read.pop(n))] for n in self._operands[number] if n in read]
                found[(number, outcome, *own)] = [number, outcome, own, values]
            else:
                read.clear()
        return list(found.values())
