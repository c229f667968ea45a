"""Which requests have run, and what their guards read, so that a change can be given its edge."""

from __future__ import annotations

from collections import defaultdict
from itertools import count
from typing import Any

from .labels import plain

_SMALL = (bool, int, float, str, type(None))


class RequestLog:
    """A log of the last run of each request and operand.

    Stamps are sequence numbers that put these runs, and the changes, in order.
    """

    def __init__(self) -> None:
        self.stamps = count(1)
        self._requests: dict[str, list[int]] = {}
        self._operands: dict[str, list[int]] = {}
        self._asked: dict[int, dict[int, int]] = defaultdict(dict)
        """The stamp of each request's last run, by request and then by the id of its `self`."""
        self._read: dict[int, tuple[int, Any]] = {}

    def follow(self, plan: dict[str, Any]) -> None:
        self._requests, self._operands = plan["requests_of"], plan["operands_of"]

    def request(self, number: int, subject: object = None) -> None:
        self._asked[number][id(subject)] = next(self.stamps)

    def flag(self, number: int, value: Any, subject: object = None) -> Any:
        """Note `self.done = value` as a request, if the value is true."""
        if value is True:
            self.request(number, subject)
        return value

    def read(self, number: int, value: Any) -> Any:
        self._read[number] = (next(self.stamps), value if type(value) in _SMALL else plain(value))
        return value

    def since(self, since: int, name: str, state: int, subjects: set[int] | None) -> list[Any]:
        """List the requests to change the variable `name` that ran after `since`, oldest first.

        `since` is a stamp, a number that puts runs in order. If `subjects` is given, only runs by
        objects with those ids count. Each entry has a stamp, the request's number, whether the
        object with the id `state` ran it, and its operands.
        """
        found = []
        for number in self._requests.get(name, ()):
            asked = self._asked[number]
            stamp = max((asked.get(subject, 0) for subject in subjects or asked), default=0)
            if stamp > since:
                reads = ((n, self._read.get(n)) for n in self._operands.get(str(number), ()))
                values = [
                    [n, read[0], plain(read[1])] for n, read in reads if read and read[0] < stamp
                ]
                found.append([stamp, number, asked.get(state, 0) > since, values])
        return sorted(found)

    def trim(self) -> None:
        for subjects in self._asked.values():
            if len(subjects) > 1000:
                subjects.clear()
