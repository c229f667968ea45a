"""See which row of a transition table the program picks, by the values that it takes out."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from enum import Enum
from itertools import islice
from typing import Any, TypeVar

from visualizer.model.machine import Machine
from visualizer.model.names import raw_name
from visualizer.tracer.calls import Calls
from visualizer.tracer.observer import Observer
from visualizer.tracer.requests import Requests
from visualizer.tracer.sites import Sites

T = TypeVar("T")

_WIDEST_ROW = 12
"""The most entries in a row. Anything larger is a whole table, or other data."""


class Rows:
    """The probes on a table's entries, and on each lookup or loop that may pick a row.

    `TABLE["idle", "right"]`, giving "walk", asks for the row that was written with "right" and
    "walk". So does `self.state = target`, in a loop whose variables have those values.
    """

    def __init__(
        self,
        machines: Sequence[Machine],
        sites: Sites,
        calls: Calls,
        requests: Requests,
        observer: Observer,
    ) -> None:
        self._calls, self._requests, self._observer = calls, requests, observer
        self._rows = {
            (number, position): [sites.entries[span] for span in edge.row]
            for number, machine in enumerate(machines)
            for position, edge in enumerate(machine.edges)
            if edge.row
        }
        self._entries: dict[int, Hashable] = {}
        self._by_target: dict[Hashable, list[tuple[int, int, Counter[Hashable]]]] | None = None
        self._last: tuple[object, tuple[object, ...]] = (None, ())
        """The last lookup's result and keys. `TABLE[a][b]` counts as one lookup with two keys."""

    def entry(self, number: int, value: T) -> T:
        muted, self._observer.muted = self._observer.muted, True
        try:
            if self._entries.get(number, self) != (key := _fingerprint(value)):
                self._entries[number], self._by_target = key, None
        finally:
            self._observer.muted = muted
        return value

    def item(self, is_assigned: bool, table: Any, key: object) -> Any:
        return self._looked_up(is_assigned, table, key, table[key])

    def get(self, is_assigned: bool, get: Callable[..., Any], *arguments: object) -> Any:
        table = getattr(get, "__self__", None)
        return self._looked_up(is_assigned, table, next(iter(arguments), None), get(*arguments))

    def use(self, *variables: object) -> None:
        self._pick((), variables, is_assigned=False)

    def _looked_up(self, is_assigned: bool, table: object, key: object, value: T) -> T:
        given, keys = self._last
        keys = (*keys, key) if given is table and len(keys) < _WIDEST_ROW else (key,)
        self._last = (value, keys)
        self._pick(keys, [value], is_assigned)
        return value

    def _pick(self, keys: Iterable[object], values: Iterable[object], is_assigned: bool) -> None:
        observer, stack = self._observer, self._calls.stack
        if observer.muted or not stack or not (statement := stack[-1].statement):
            return
        observer.muted = True  # A `name` may be a property.
        try:
            taken = Counter(_entries(values))
            seen = taken + Counter(_entries(keys))
        finally:
            observer.muted = False
        picked: dict[int, list[int]] = defaultdict(list)
        for target in taken:
            for machine, edge, entries in self._index().get(target, ()):
                if entries <= seen:
                    picked[machine].append(edge)
        for machine, edges in picked.items():
            instance = self._requests.subject(machine, statement)
            if edges := self._requests.ways_out(machine, instance, edges, now=True):
                request = dict.fromkeys(edges, ())
                self._requests.add(machine, instance, dict(request), statement, is_assigned)

    def _index(self) -> dict[Hashable, list[tuple[int, int, Counter[Hashable]]]]:
        if self._by_target is None:
            self._by_target = defaultdict(list)
            for (machine, edge), numbers in self._rows.items():
                if all(number in self._entries for number in numbers):
                    entries = [self._entries[number] for number in numbers]
                    self._by_target[entries[-1]].append((machine, edge, Counter(entries)))
        return self._by_target


def _entries(values: Iterable[object]) -> Iterator[Hashable]:
    """Yield the `_fingerprint` of each value, and of the items or attributes directly inside it.

    Those are included only for a value small enough to be a table's row or a compound key.
    """
    for value in values:
        yield _fingerprint(value)
        if isinstance(value, dict):
            parts: Iterable[object] = dict.values(value)
        elif isinstance(value, tuple | list):
            parts = value
        elif isinstance(value, str | Enum | type) or callable(value):
            continue
        else:
            slots = (getattr(value, name, None) for name in getattr(type(value), "__slots__", ()))
            parts = [*getattr(value, "__dict__", {}).values(), *slots]
        if len(parts := list(islice(parts, _WIDEST_ROW + 1))) <= _WIDEST_ROW:
            yield from map(_fingerprint, parts)


def _fingerprint(value: object, depth: int = 0) -> Hashable:
    """A hashable key for a table's entry, which is the same each time that the table is built."""
    if value is None or type(value) in (str, int, float, bool):
        return value
    if isinstance(value, Enum | type):
        return (type, id(value))
    if isinstance(value, tuple | list):
        parts = value[:_WIDEST_ROW] if depth < 2 else ()
        return tuple(_fingerprint(part, depth + 1) for part in parts)
    try:
        code = getattr(value, "__code__", None)
        return (callable, id(code)) if code else (id(type(value)), raw_name(value))
    except Exception:  # Its `name` is not ready yet.
        return (id(type(value)), None)
