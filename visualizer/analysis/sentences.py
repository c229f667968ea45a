"""The sentences for the analysis's facts. The rest of the analysis makes none."""

from collections.abc import Sequence

from visualizer.analysis.difference import Fields, value_of
from visualizer.analysis.run import Run
from visualizer.model.events import Current, Value, stack_of


def describe_difference(run: Run) -> str:
    tick = run.difference
    assert tick is not None
    if paths := run.differing_paths(tick):
        key, pair = next(iter(paths.items()))
        parts = [
            f"{side.name}'s {key} {_show_path(path)}" if key else f"{side.name} {_show_path(path)}"
            for side, path in zip(run.sides, pair, strict=True)
        ]
    else:
        fields, both = run.differing_fields(tick), [side.values(tick) for side in run.sides]
        parts = [
            f"{side.name} has " + ", ".join(f"{f} {show_field(values, f, both)}" for f in fields)
            for side, values in zip(run.sides, both, strict=True)
        ]
    return "; ".join(parts) + "."


def show_field(values: Fields, field: str, sides: Sequence[Fields]) -> str:
    """Format the value of `field`, using enough decimal places to tell `sides` apart."""
    if not sides:
        return show_value(value_of(values, field))
    others = [value_of(side, field) for side in sides]
    numbers = [value for value in others if isinstance(value, int | float)]
    enough = (n for n in range(2, 13) if len({round(value, n) for value in numbers}) > 1)
    return show_value(value_of(values, field), next(enough, 2))


def show_value(value: Value, digits: int = 2) -> str:
    if isinstance(value, float):
        return str(round(value, digits) + 0.0)
    if isinstance(value, tuple):
        return ", ".join(value) or "empty"
    return '""' if value == "" else str(value)


def show_current(current: Current) -> str:
    """A state or a stack as text. A stack reads from the bottom up: [Play, Pause]."""
    if isinstance(current, tuple):
        return f"[{', '.join(stack_of(current))}]"
    return current or "no state"


def _show_path(path: Sequence[Current]) -> str:
    if len(path) == 1:
        return f"stays in {show_current(path[0])}" if path[0] else "has no state"
    return "goes to " + ", then ".join(map(show_current, path[1:]))
