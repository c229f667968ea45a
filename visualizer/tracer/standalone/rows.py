"""See which row of a transition table the program picks, by the values that it takes out."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from enum import Enum
from itertools import islice
from types import FunctionType, MethodType
from typing import Any, Generic, TypeVar

from .labels import attributes_of, label

Row = TypeVar("Row")
T = TypeVar("T")

_WIDEST_ROW = 12
"""The most entries in a row. Anything larger is a whole table, or other data."""


class Rows(Generic[Row]):
    """The probes on a table's entries, and on each lookup or loop that may pick a row.

    `TABLE["idle", "right"]`, giving "walk", asks for the row that was written with "right" and
    "walk". So does `self.state = target`, in a loop whose variables have those values.
    """

    def __init__(
        self,
        on_pick: Callable[[list[Row], bool], None],
        name_of: Callable[[Any], object] = label,
    ) -> None:
        """Make the probes. `on_pick` is given the rows picked, and whether they are assigned."""
        self._on_pick, self._name_of = on_pick, name_of
        self._rows: Mapping[Row, Sequence[int]] = {}
        self._entries: dict[int, Hashable] = {}
        self._by_target: dict[Hashable, list[tuple[Row, Counter[Hashable]]]] | None = None
        self._last: tuple[object, tuple[object, ...]] = (None, ())
        """The last lookup's result and keys. `TABLE[a][b]` counts as one lookup with two keys."""

    def follow(self, rows: Mapping[Row, Sequence[int]]) -> None:
        """Look for `rows`, each given by the numbers of its entries, with its target's last."""
        self._rows, self._by_target = rows, None

    def entry(self, number: int, value: T) -> T:
        if self._entries.get(number, self) != (key := self._fingerprint(value)):
            self._entries[number], self._by_target = key, None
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
        index, taken = self._index(), list(self._entries_in(values))
        rows = [row for target in dict.fromkeys(taken) for row in index.get(target, ())]
        if rows:
            seen = Counter([*taken, *self._entries_in(keys)])
            self._on_pick([row for row, entries in rows if not entries - seen], is_assigned)

    def _index(self) -> dict[Hashable, list[tuple[Row, Counter[Hashable]]]]:
        if self._by_target is None:
            self._by_target = defaultdict(list)
            for row, numbers in self._rows.items():
                if all(number in self._entries for number in numbers):
                    entries = [self._entries[number] for number in numbers]
                    self._by_target[entries[-1]].append((row, Counter(entries)))
        return self._by_target

    def _entries_in(self, values: Iterable[Any]) -> Iterator[Hashable]:
        """Yield the fingerprint of each value, and of the items or attributes directly inside it.

        Those are included only for a value small enough to be a table's row or a compound key.
        """
        for value in values:
            yield self._fingerprint(value)
            kind = type(value)
            if issubclass(kind, dict):
                parts: Iterable[object] = dict.values(value)
            elif issubclass(kind, (tuple, list)):
                parts = value
            elif issubclass(kind, (str, int, float, Enum, type)) or callable(value):
                continue
            else:
                parts = attributes_of(value).values()
            if len(parts := list(islice(parts, _WIDEST_ROW + 1))) <= _WIDEST_ROW:
                yield from map(self._fingerprint, parts)

    def _fingerprint(self, value: Any, depth: int = 0) -> Hashable:
        """A hashable key for a table's entry, which is the same each time the table is built."""
        kind = type(value)
        if value is None or kind in (str, int, float, bool):
            return value  # type: ignore[no-any-return]
        if issubclass(kind, (Enum, type)):
            return (type, id(value))
        if issubclass(kind, (tuple, list)):
            parts = value[:_WIDEST_ROW] if depth < 2 else ()
            return tuple(self._fingerprint(part, depth + 1) for part in parts)
        if kind in (FunctionType, MethodType):
            return (callable, id(getattr(value, "__code__", None)))
        return (id(kind), self._name_of(value))
