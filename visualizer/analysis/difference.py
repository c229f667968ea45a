"""What it means for two controllers to differ on a tick, for a run and for the search alike."""

import ast
import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import groupby

from visualizer.model.events import Current, Value, stack_of, top_of
from visualizer.model.names import words
from visualizer.sources import Program
from visualizer.world.colors import color_of
from visualizer.world.extras import DRAWN, OPAQUE, UNSET

Paths = Mapping[str, Sequence[Current]]
"""The states that each part of `Controller.state` passes through on one tick, by key.

A path is the state at the start of the tick, followed by the state after each change.
"""


Fields = Mapping[str, Value]
"""The values of a scene's fields, and of any extra attributes set on the player, by name."""


def value_of(values: Fields, field: str) -> Value:
    return values.get(field, DRAWN.get(field, UNSET))


@lru_cache(maxsize=8)
def kept_by(reference: Program) -> frozenset[str]:
    """The attribute names that `reference` assigns on anything but `self`, such as the player."""
    with suppress(SyntaxError):
        nodes = (node for source in reference.sources for node in ast.walk(source.parse()))
        stores = (n for n in nodes if isinstance(n, ast.Attribute) and type(n.ctx) is ast.Store)
        return frozenset(store.attr for store in stores if ast.unparse(store.value) != "self")
    return frozenset()


def compared(values: Fields, reference: Fields, kept: frozenset[str]) -> Fields:
    """Select the fields of `values` that should be compared with the reference controller's.

    Those are the fields in `reference` or in `kept` (from `kept_by`). Any other attribute is
    private to the side.
    """
    return {f: v for f, v in values.items() if f in reference or f.rpartition(".")[2] in kept}


def differing_fields(a: Fields, b: Fields) -> list[str]:
    if a == b:
        return []
    pairs = ((field, value_of(a, field), value_of(b, field)) for field in {**a, **b})
    return [field for field, x, y in pairs if x != y and _differ(field, x, y)]


def uncompared_fields(a: Fields, b: Fields) -> list[str]:
    """The names of the fields that cannot be compared between `a` and `b`, such as objects."""
    return [f for f in {**a, **b} if not _are_comparable(value_of(a, f), value_of(b, f))]


def _are_comparable(a: Value, b: Value) -> bool:
    if OPAQUE in (a, b):
        return False
    # An Enum's member may well stand for the other side's string or number.
    return UNSET in (a, b) or None in (a, b) or isinstance(a, tuple) == isinstance(b, tuple)


def _differ(field: str, a: Value, b: Value) -> bool:
    """Whether the unequal values `a` and `b` differ by more than rounding or a colour's spelling.

    Values that cannot be compared do not count as different.
    """
    if isinstance(a, int | float) and isinstance(b, int | float):
        # Two orders of the same arithmetic may differ in the last bits.
        return not math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-9)
    if field.endswith("color") and isinstance(a, str) and isinstance(b, str):
        return color_of(a) != color_of(b)
    return _are_comparable(a, b)


def differing_paths(a: Paths, b: Paths) -> dict[str, tuple[list[Current], list[Current]]]:
    """Find the parts of `Controller.state` that go through different states on the two sides.

    The result maps each part's key to both sides' paths, in the form that was compared.
    """
    if ("" in a) != ("" in b) and len(b if "" in a else a) > 1:
        return _differing_ends(a, b)
    found = {}
    by_words = [{words(key): path for key, path in paths.items()} for paths in (a, b)]
    for same, key in {words(key): key for key in (*b, *a)}.items():
        paths = [side.get(same, [None]) for side in by_words]
        # A stack is compared whole only with another stack.
        are_stacks = all(any(isinstance(current, tuple) for current in path) for path in paths)
        one, other = (_stacks(path) if are_stacks else _tops(path) for path in paths)
        if one[1:] != other[1:]:
            found[key] = (one, other)
    return found


def _differing_ends(a: Paths, b: Paths) -> dict[str, tuple[list[Current], list[Current]]]:
    """Compare only the final states of a tick, for when one side splits its machine into several.

    The other side's single machine combines their states: RunAim stands for Run and Aim. It may
    change once where they change twice, so the states on the way are not compared.
    """
    one, other = (
        ["".join(top_of(path[end]) or "" for path in side.values()) or None for end in (0, -1)]
        for side in (a, b)
    )
    if sorted(words(one[-1] or "")) == sorted(words(other[-1] or "")):
        return {}
    return {"": (_tops(one), _tops(other))}


def _tops(path: Sequence[Current]) -> list[Current]:
    return [top for top, _ in groupby(map(top_of, path))]


def _stacks(path: Sequence[Current]) -> list[Current]:
    """Drop repeats from the stacks in `path`, and merge each pop with the change after it."""
    kept = list(path[:1])
    for current, following in zip(path[1:], [*path[2:], None], strict=False):
        is_pop = len(stack_of(current)) < len(stack_of(kept[-1]))
        if not (is_pop and following is not None):
            kept.append(current)
    return [current for current, _ in groupby(kept)]
