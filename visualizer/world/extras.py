"""The extras: what a controller has set on the player or its parts, beyond the scene's fields."""

from collections import deque
from collections.abc import Iterator
from enum import Enum
from functools import lru_cache
from itertools import count
from typing import Any

from visualizer.model.events import Extras, Value
from visualizer.world.scene import Scene

DRAWN: dict[str, Value] = {"pose": "stand", "power": 0.0, "screen": ""}
"""The extra attributes that some scene draws, and their default values in every scene."""
OPAQUE = ("(an object)",)
"""The stand-in for a value that cannot be compared."""
UNSET = ("(not set)",)
_OWN = ("_tick", "keys.now", "keys.before", "keys._bits", "keys._asked")
_MAX_ITEMS, _MAX_LETTERS = 64, 200
_CONTAINERS = (list, tuple, deque, dict, set, frozenset)


def extras_of(player: Scene) -> Extras:
    """The (name, value) of each attribute that a controller added to `player`.

    Attributes added to the objects in `player.PARTS` count too. The scene's own fields, and names
    that begin with an underscore, are left out.
    """
    found: list[tuple[str, Value]] = []
    for part, known in _known(player.FIELDS, player.PARTS):
        held = getattr(getattr(player, part) if part else player, "__dict__", {})
        if not held.keys() <= known:
            names = (name for name in held if name not in known and name[:1] != "_")
            found += ((f"{part}.{name}".lstrip("."), _plain(held[name])) for name in names)
    return tuple(found)


@lru_cache(maxsize=16)
def _known(fields: tuple[str, ...], parts: tuple[str, ...]) -> list[tuple[str, frozenset[str]]]:
    """The names of the scene's own attributes, as opposed to those that a controller adds.

    Each pair is (owner, names). The owner is "" for the player, or else one of `parts`.
    """
    paths = [name.rpartition(".")[::2] for name in (*fields, *parts, *_OWN)]
    return [(p, frozenset(name for owner, name in paths if owner == p)) for p in ("", *parts)]


def _plain(value: object) -> Value:
    if isinstance(value, Enum):
        return (str(value.name),)
    if not isinstance(value, _CONTAINERS):
        return value if _is_simple(value) else OPAQUE  # type: ignore[return-value]
    try:
        return _items(value, count())
    except ValueError:
        return OPAQUE


def _items(container: Any, counter: Iterator[int]) -> tuple[str, ...]:
    """A container's items as text, sorted for a dict or a set so that order makes no difference."""
    if isinstance(container, dict):
        pairs = container.items()
        return tuple(sorted(f"{_text(k, counter)}: {_text(v, counter)}" for k, v in pairs))
    texts = [_text(item, counter) for item in container]
    return tuple(sorted(texts) if isinstance(container, set | frozenset) else texts)


def _text(value: object, counter: Iterator[int]) -> str:
    if next(counter) < _MAX_ITEMS:
        if isinstance(value, _CONTAINERS):
            return f"[{', '.join(_items(value, counter))}]"
        if _is_simple(value):
            return f"{value:.9g}" if type(value) in (int, float) else repr(value)
    raise ValueError("It cannot be compared.")


def _is_simple(value: object) -> bool:
    if type(value) is str:
        return len(value) <= _MAX_LETTERS and value.isprintable()
    if type(value) is float or type(value) is int:
        return abs(value) < 2**63
    return value is None or type(value) is bool
