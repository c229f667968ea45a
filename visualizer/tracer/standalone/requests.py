"""Which requests have run, and what their guards read, so that a change can be given its edge."""

from __future__ import annotations

import sys
from collections import defaultdict
from itertools import count
from types import FrameType
from typing import Any, NamedTuple

from .guards import GuardLog
from .labels import plain
from .rows import Rows

_SMALL = {bool, int, float, str, type(None)}


class _Run(NamedTuple):
    """One run of a request."""

    stamp: int
    reads: list[tuple[int, int, Any]]
    """The number, stamp and value of each operand of its guards."""
    place: list[int] | None = None
    """For a table's row, the file and line that picked it."""


class RequestLog:
    """A log of the last run of each request and operand. A row that is picked is a request too.

    Stamps are sequence numbers that put these runs, and the changes, in order.
    """

    def __init__(self, files: dict[str, int]) -> None:
        self.stamps = count(1)
        self.rows = Rows(self._pick)
        self.guards = GuardLog()
        self.loops: dict[str, list[int]] = {}
        """The requests that may keep a state as it is, by the name of their variable."""
        self._files = files
        self._requests: dict[str, list[int]] = {}
        self._operands: dict[int, list[int]] = {}
        self._runs: dict[int, dict[int, _Run]] = defaultdict(dict)
        """Each request's last run, by request and then by the id of its `self`."""
        self._read: dict[int, tuple[int, int, Any]] = {}

    def follow(self, plan: dict[str, Any]) -> None:
        self._requests, self.loops = plan["requests_of"], plan["loops_of"]
        self._operands = {int(number): own for number, own in plan["operands_of"].items()}
        self.guards.follow(plan)
        self.rows.follow({int(number): row for number, row in plan["rows"].items()})

    def request(self, number: int, subject: object = None) -> None:
        reads = [self._read[n] for n in self._operands.get(number, ()) if n in self._read]
        self._runs[number][id(subject)] = _Run(next(self.stamps), reads)

    def flag(self, number: int, value: Any, subject: object = None) -> Any:
        """Note `self.done = value` as a request, if the value is true."""
        if value is True:
            self.request(number, subject)
        return value

    def read(self, number: int, value: Any) -> Any:
        kept = value if type(value) in _SMALL else plain(value)
        entry = self._read[number] = (number, next(self.stamps), kept)
        if self.guards.is_on:
            self.guards.entries.append(entry)
        return value

    def since(self, since: int, name: str, state: int, subjects: set[int] | None) -> list[Any]:
        """List the requests to change the variable `name` that ran after `since`, oldest first.

        `since` is a stamp. If `subjects` is given, only runs by objects with those ids count. Each
        entry has the fields of a `SeenRequest`, where `state` is the id of the state being left.
        """
        found = []
        for number in self._requests.get(name, ()):
            runs = self._runs[number]
            own = [runs[subject] for subject in subjects or runs if subject in runs]
            if own and (run := max(own)).stamp > since:
                is_by_state = state in runs and runs[state].stamp > since
                reads = [[n, stamp, plain(value)] for n, stamp, value in run.reads]
                found.append([run.stamp, number, is_by_state, reads, run.place])
        return sorted(found)

    def may_loop(self, name: str) -> bool:
        """Whether a request that would keep the variable `name` as it is waits to be used."""
        return any(self._runs[number] for number in self.loops.get(name, ()))

    def use_loops(self, name: str, subjects: set[int] | None) -> None:
        """Forget the runs of the requests in `loops`, so that no other instance takes them."""
        for runs in (self._runs[number] for number in self.loops.get(name, ())):
            for subject in subjects or list(runs):
                runs.pop(subject, None)

    def trim(self) -> None:
        for runs in self._runs.values():
            if len(runs) > 1000:
                runs.clear()

    def _pick(self, rows: list[int], is_assigned: bool) -> None:
        frame = sys._getframe()
        while frame.f_back and frame.f_code.co_filename not in self._files:
            frame = frame.f_back
        place = [self._files.get(frame.f_code.co_filename, 0), frame.f_lineno]
        subject = next(iter(owners([frame])), id(None))
        for runs in self._runs.values() if is_assigned else ():
            if subject in runs and runs[subject].place == place:
                del runs[subject]  # Its variable has just been overwritten.
        for number in rows:
            self._runs[number][subject] = _Run(next(self.stamps), [], place)


def first_arguments(frames: list[FrameType]) -> list[object]:
    """The first argument, usually `self`, of each of `frames` that has one."""
    methods = (frame for frame in frames if frame.f_code.co_argcount)
    return [frame.f_locals.get(frame.f_code.co_varnames[0]) for frame in methods]


def owners(frames: list[FrameType]) -> list[int]:
    return list(map(id, first_arguments(frames)))
