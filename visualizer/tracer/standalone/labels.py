"""The name of a value, found without running any of the game's code."""

from __future__ import annotations

from collections import deque
from enum import Enum
from itertools import islice
from types import CellType, FunctionType, MemberDescriptorType, MethodType, ModuleType
from typing import Any

MISSING: Any = object()
NAMED = "\0"
"""The separator between an object's class and its own `name`, in a label."""
LONGEST, DEEPEST = 80, 50
own_modules: dict[str, str] = {}
"""The file of each of the game's modules, by name."""


def stored(context: Any, name: str) -> Any:
    """Read the attribute or item `name` of `context`, without running any of the game's code.

    Return MISSING if there is none, or if it is a property.
    """
    kind = type(context)
    if kind is CellType:
        return MISSING if context == CellType() else context.cell_contents
    if issubclass(kind, dict) and dict.__contains__(context, name):
        return dict.__getitem__(context, name)
    found = type(of_class(kind, name))
    try:
        # An object whose `__dict__` has been asked for is slower to use ever after.
        if found is MemberDescriptorType or not hasattr(found, "__get__"):
            return object.__getattribute__(context, name)
        return object.__getattribute__(context, "__dict__")[name]
    except (AttributeError, KeyError):
        return MISSING


def attributes_of(thing: object) -> dict[str, Any]:
    """An object's own attributes, read without running any of its code."""
    try:
        return dict(object.__getattribute__(thing, "__dict__"))
    except AttributeError:
        slots = {name: stored(thing, name) for name in getattr(type(thing), "__slots__", ())}
        return {name: value for name, value in slots.items() if value is not MISSING}


def of_class(kind: type, name: str) -> Any:
    return next((vars(base)[name] for base in kind.__mro__ if name in vars(base)), MISSING)


def label(value: Any) -> str | None:
    """The name that `value` has as a state. None for a bool, a float or a library's object."""
    kind = type(value)
    if issubclass(kind, Enum):
        return str(value._name_)
    if issubclass(kind, str):
        return str.__str__(value)[:LONGEST]
    if kind is int:
        return str(value) if value.bit_length() < 63 else None
    if kind in (FunctionType, MethodType, ModuleType) or issubclass(kind, type):
        return str(getattr(value, "__name__", "")).rpartition(".")[2]
    if kind.__module__ not in own_modules:
        return None
    name = stored(value, "name")
    has_name = type(name) is str or issubclass(type(name), Enum)
    return f"{kind.__name__}{NAMED}{label(name)}" if has_name else str(kind.__name__)


def is_stack(value: object) -> bool:
    return issubclass(type(value), (list, deque))


def stack_labels(stack: Any) -> list[str]:
    return [label(item) or type(item).__name__ for item in list(stack)[-DEEPEST:]]


def plain(value: Any) -> Any:
    """A value that a guard read, in a form that JSON can carry."""
    kind = type(value)
    if value is None or kind is bool:
        return value
    if kind is int or issubclass(kind, float):
        return (value if kind is int else float(value)) if abs(value) < 1e18 else _huge(value)
    if is_stack(value) or kind is tuple:
        items = list(islice(value, 8))
        names = zip(items, stack_labels(items))
        shown = [
            str(item) if type(item) in (bool, float, type(None)) else name for item, name in names
        ]
        return shown + ["…"] * (len(value) > 8)
    found = label(value)
    return kind.__name__ if found is None else found


def _huge(value: float) -> str:
    return "(huge)" if type(value) is int else str(float(value))
