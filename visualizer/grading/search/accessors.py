"""How to read what an object holds, and put it back, for each kind of object that allows it."""

import gc
import operator
import re
import types
from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

from visualizer.grading.search.limits import FUNCTION_PARTS, Unprovable

Contents = tuple[Any, ...]
UNSET = object()
"""The marker for an empty slot or cell."""

_HEAP_TYPE, _IMMUTABLE_TYPE = 1 << 9, 1 << 8
_get, _set = object.__getattribute__, object.__setattr__


class Accessor(NamedTuple):
    """The functions that read one part of an object, and write it back."""

    read: Callable[[Any], Contents]
    write: Callable[[Any, Contents], None] | None = None
    """The function that writes the part back. None for what cannot change."""


def same(a: Contents, b: Contents) -> bool:
    """Whether the values in `a` and `b` match pair by pair under `is`, so 1 differs from True."""
    return len(a) == len(b) and all(map(operator.is_, a, b))


def written_in_c(kind: type) -> bool:
    return kind.__flags__ & (_HEAP_TYPE | _IMMUTABLE_TYPE) != _HEAP_TYPE


def _fixed(*names: str) -> Accessor:
    return Accessor(lambda thing: tuple(getattr(thing, name) for name in names))


def _settled(read: Callable[[Any], Contents], what: str) -> Accessor:
    """Make an `Accessor` for data in an object that can be read but not restored exactly.

    Restoring it raises Unprovable if it has changed. `what` names it in the message.
    """

    def refuse(thing: Any, contents: Contents) -> None:
        if not same(read(thing), contents):
            raise Unprovable(f"the code changes {what}")

    return Accessor(read, refuse)


def _slot(slot: Any) -> Accessor:
    def read(thing: Any) -> Contents:
        try:
            return (slot.__get__(thing),)
        except (AttributeError, ValueError):
            return (UNSET,)

    def write(thing: Any, contents: Contents) -> None:
        if contents[0] is not UNSET:
            slot.__set__(thing, contents[0])
        elif read(thing)[0] is not UNSET:
            slot.__delete__(thing)

    return Accessor(read, write)


def _sequence(base: Any) -> Accessor:
    def write(thing: Any, contents: Contents) -> None:
        base.clear(thing)
        base.extend(thing, contents)

    return Accessor(lambda thing: tuple(base.__iter__(thing)), write)


def _mapping(base: Any) -> Accessor:
    keys, values, clear, put = base.keys, base.values, base.clear, base.__setitem__

    def write(thing: Any, contents: Contents) -> None:
        clear(thing)
        half = len(contents) // 2
        for at in range(half):
            put(thing, contents[at], contents[half + at])

    return Accessor(lambda thing: (*keys(thing), *values(thing)), write)


def _write_class(kind: type, contents: Contents) -> None:
    half = len(contents) // 2
    wanted = dict(zip(contents[:half], contents[half:], strict=True))
    for name in vars(kind).keys() - wanted.keys():
        type.__delattr__(kind, name)
    for name, value in wanted.items():
        if vars(kind).get(name, UNSET) is not value:
            type.__setattr__(kind, name, value)


def _write_kind(thing: Any, contents: Contents) -> None:
    if type(thing) is not contents[0]:
        _set(thing, "__class__", contents[0])
    if len(contents) > 1 and _get(thing, "__dict__") is not contents[1]:
        _set(thing, "__dict__", contents[1])


_KIND = Accessor(lambda thing: (type(thing),), _write_kind)
_KIND_AND_DICT = Accessor(lambda thing: (type(thing), _get(thing, "__dict__")), _write_kind)
_REFERENTS = Accessor(lambda thing: tuple(gc.get_referents(thing)))

_BASES: dict[Any, tuple[Accessor, ...]] = {
    **{base: (Accessor(base.__getnewargs__),) for base in (int, float, str, bytes)},
    **{base: (_sequence(base),) for base in (list, bytearray)},
    **{base: (_mapping(base),) for base in (dict, OrderedDict)},
    **dict.fromkeys((object, types.SimpleNamespace, types.ModuleType), ()),
    **dict.fromkeys((classmethod, staticmethod), (_fixed("__func__"),)),
    tuple: (Accessor(lambda thing: tuple(tuple.__iter__(thing))),),
    frozenset: (Accessor(lambda thing: tuple(frozenset.__iter__(thing))),),
    # The order of a set depends on what it once held.
    set: (_settled(lambda thing: tuple(set.__iter__(thing)), "a set"),),
    deque: (_sequence(deque), _fixed("maxlen")),
    defaultdict: (_mapping(dict), _slot(vars(defaultdict)["default_factory"])),
    range: (_fixed("start", "stop", "step"),),
    property: (_fixed("fget", "fset", "fdel"),),
    partial: (_fixed("func", "args", "keywords"),),
    operator.methodcaller: (_REFERENTS,),
    types.MappingProxyType: (_REFERENTS,),
    types.MethodType: (_fixed("__func__", "__self__"),),
    types.BuiltinFunctionType: (_fixed("__qualname__", "__self__"),),
    types.CellType: (_slot(vars(types.CellType)["cell_contents"]),),
}
_WHOLE: dict[Any, tuple[Accessor, ...]] = {
    # A source that might replace any of these has been refused already.
    types.FunctionType: (Accessor(operator.attrgetter(*FUNCTION_PARTS, "__closure__")),),
    type: (
        Accessor(lambda kind: (*vars(kind), *vars(kind).values()), _write_class),
        _settled(lambda kind: (type(kind), kind.__name__, *kind.__bases__), "a class's bases"),
    ),
}
_CONSTANTS = (
    *(types.CodeType, types.GenericAlias, types.UnionType, types.EllipsisType, re.Pattern),
    *(types.GetSetDescriptorType, types.MemberDescriptorType, types.WrapperDescriptorType),
    *(types.MethodDescriptorType, types.ClassMethodDescriptorType, types.NotImplementedType),
    *(operator.attrgetter, operator.itemgetter),
)


@cache
def is_constant(kind: type) -> bool:
    """Whether objects of class `kind` never change, so that they can be compared by identity."""
    machinery = kind.__name__ in ("_abc_data", "_tuplegetter") or kind.__module__ == "typing"
    hint = issubclass(kind, types.GenericAlias) and kind.__module__ == "collections.abc"
    return kind in _CONSTANTS or hint or (machinery and written_in_c(kind))


@cache
def accessors_of(kind: type) -> tuple[Accessor, ...]:
    """The accessors that together read everything that an object of class `kind` holds."""
    # typing.Generic is written in C from 3.12 on, and holds nothing.
    base = next(c for c in kind.__mro__ if written_in_c(c) and c.__module__ != "typing")
    if base in _WHOLE:
        return _WHOLE[base]
    if base not in _BASES:
        raise Unprovable(f"the code keeps a {base.__name__} object, which cannot be copied")
    slots = [
        _slot(slot)
        for owner in kind.__mro__
        if not written_in_c(owner)
        for slot in vars(owner).values()
        if type(slot) is types.MemberDescriptorType
    ]
    return (_KIND_AND_DICT if kind.__dictoffset__ else _KIND, *_BASES[base], *slots)
