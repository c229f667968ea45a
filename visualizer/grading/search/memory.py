"""All that a loaded program remembers: captured, told apart, and put back in place.

What the modules hold is mostly classes and functions that never change. Those
parts are only checked, in bulk; one that does change is captured from then on.
"""

import marshal
import operator
import sys
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from itertools import chain
from types import ModuleType
from typing import Any, NamedTuple

from visualizer.grading.search.accessors import (
    UNSET,
    Accessor,
    Contents,
    accessors_of,
    is_constant,
    same,
    written_in_c,
)
from visualizer.grading.search.limits import Library, Unprovable

MAX_VALUES = 200_000
"""The most values that one situation may hold."""

_ATOMS = frozenset({type(None), bool, int, float, complex, str, bytes})
_PLUMBING = ("__spec__", "__loader__", "__builtins__")

Part = tuple[Accessor, Any, Contents]


class Snapshot(NamedTuple):
    """The contents of every object that may change, at one time."""

    digest: bytes
    """A hash that is equal only for situations that no code can tell apart."""
    parts: list[Part]
    changing: int
    """How many parts of the modules' objects had been seen to change when this was taken."""
    work: int


class Memory:
    """Takes snapshots of one loaded program, and restores them."""

    def __init__(
        self, modules: Sequence[ModuleType], library: Library, ignored: Iterable[Any]
    ) -> None:
        """Record every object reachable from a program's `modules`. Call this after tick 0."""
        self._library = library
        self._own = {module.__name__ for module in modules}
        self._names: dict[int, tuple[int, ...]] = {}
        """The token of each object that is the same one in every situation, by its id."""
        self._kept: list[Any] = []
        plumbing = (vars(m).get(name) for m in modules for name in _PLUMBING)
        for thing in (UNSET, *plumbing, *ignored):
            self._name(thing)
        things, parts, _ = self._walk([], modules)
        for thing in things:
            self._name(thing)
        self._changing: list[Part] = []
        self._set_unchanged(parts)

    def capture(self, roots: Iterable[Any]) -> Snapshot:
        self._library.check()
        self._find_changing()
        _, parts, code = self._walk(self._changing, roots)
        # Version 2 writes equal values alike, and keeps 1, 1.0 and True apart.
        data = marshal.dumps((len(self._changing), code), 2)
        digest = blake2b(data, digest_size=16).digest()
        work = 45 + (len(data) + len(self._values)) // 16
        return Snapshot(digest, parts, len(self._changing), work)

    def restore(self, snapshot: Snapshot) -> None:
        for (read, write), thing, contents in self._changing[snapshot.changing :] + snapshot.parts:
            if write and not same(read(thing), contents):
                write(thing, contents)

    def _walk(
        self, changing: list[Part], roots: Iterable[Any]
    ) -> tuple[list[Any], list[Part], list[Any]]:
        """Find the objects reachable from `roots`, or from the attributes and items in `changing`.

        Returns the objects, a `Part` for each piece of their contents, and those contents as plain
        data, from which a snapshot's digest is made. Objects that are the same in every situation
        are left out, as is any `Part` that cannot be written back.
        """
        things: list[Any] = []
        numbers: dict[int, tuple[int, ...]] = {}
        names = self._names

        def meet(thing: Any) -> tuple[int, ...]:
            if self._is_outside(thing):
                return self._name(thing)
            numbers[id(thing)] = (len(things),)
            things.append(thing)
            return numbers[id(thing)]

        def describe(contents: Iterable[Any]) -> list[Any]:
            return [
                v if type(v) in _ATOMS else names.get(id(v)) or numbers.get(id(v)) or meet(v)
                for v in contents
            ]

        parts = [(accessor, thing, accessor.read(thing)) for accessor, thing, _ in changing]
        code = [describe(roots), *(describe(contents) for _, _, contents in parts)]
        values = 0
        for thing in things:
            kind: type = type(thing)
            for accessor in accessors_of(kind):
                contents = accessor.read(thing)
                if (values := values + len(contents)) > MAX_VALUES:
                    raise Unprovable(f"the code keeps more than {MAX_VALUES:,} values")
                code.append(describe(contents))
                if accessor.write:
                    parts.append((accessor, thing, contents))
        return things, parts, code

    def _is_outside(self, thing: Any) -> bool:
        """Whether `thing` is a constant, or a library's module or class, and so needs no snapshot.

        The `Library` is told to watch such a module or class for changes, unless it is a class
        written in C.
        """
        kind: type = type(thing)
        if is_constant(kind) or (issubclass(kind, type) and written_in_c(thing)):
            return True
        if kind is ModuleType:
            shared = thing.__name__ not in self._own
        elif issubclass(kind, type):
            home = sys.modules.get(thing.__module__) if thing.__module__ not in self._own else None
            shared = getattr(home, thing.__name__, None) is thing
        else:
            return False
        if shared:
            self._library.watch(thing)
        return shared

    def _name(self, thing: Any) -> tuple[int, ...]:
        self._kept.append(thing)  # So that no other object gets its id.
        return self._names.setdefault(id(thing), (len(self._kept), 0))

    def _set_unchanged(self, parts: list[Part]) -> None:
        self._unchanged = parts
        # Each function has a dict, which nearly always stays empty.
        self._empty = [
            thing for _, thing, contents in parts if type(thing) is dict and not contents
        ]
        parts = [part for part in parts if type(part[1]) is not dict or part[2]]
        self._readers = [accessor.read for accessor, _, _ in parts]
        self._things = [thing for _, thing, _ in parts]
        self._lengths = [len(contents) for _, _, contents in parts]
        self._values = [value for _, _, contents in parts for value in contents]

    def _find_changing(self) -> None:
        now = list(map(operator.call, self._readers, self._things))
        unmoved = map(operator.is_, chain.from_iterable(now), self._values)
        if any(self._empty) or list(map(len, now)) != self._lengths or not all(unmoved):
            pairs = [(part, same(part[2], part[0].read(part[1]))) for part in self._unchanged]
            self._changing += [part for part, is_same in pairs if not is_same]
            self._set_unchanged([part for part, is_same in pairs if is_same])
