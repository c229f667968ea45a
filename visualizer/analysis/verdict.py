"""Put a run's first difference into words."""

from visualizer.analysis.difference import show_changes, show_value
from visualizer.analysis.run import Run


def describe_difference(run: Run) -> str:
    tick = run.difference
    assert tick is not None
    swaps = [[swap.state for swap in side.stories[tick].swaps] for side in run.sides]
    if swaps[0] != swaps[1]:
        parts = [
            f"{side.name} {show_changes(side.state(tick - 1), changes)}"
            for side, changes in zip(run.sides, swaps, strict=True)
        ]
    else:
        fields = run.differing_fields(tick)
        parts = [
            f"{side.name} has "
            + ", ".join(f"{field} {show_value(side.values(tick)[field])}" for field in fields)
            for side in run.sides
        ]
    return "; ".join(parts) + "."
