"""Where each tick leads from each situation of one side, as plain data.

A class is marked against one reference, so its whole chart is made once and given to each search.
"""

from collections.abc import Iterator
from typing import NamedTuple

from visualizer.grading.search.play import States, TickResult
from visualizer.grading.search.usage import answers, keys_asked
from visualizer.model.events import Current


class Successor(NamedTuple):
    """The outcome of one tick run from a situation, including the keys that it asked about."""

    result: TickResult
    asked: int
    situation: int
    """The number in the chart of the situation reached. After a failure, it has no meaning."""


class Chart:
    """One side's known situations, by number, and the outcome of each tick run from them."""

    first: Successor
    """The result of tick 0."""

    def __init__(self, keep_x: bool) -> None:
        self.keep_x = keep_x
        """Whether the player's `x` is part of a situation. If not, each tick starts at x = 0."""
        self.states: list[States] = []
        self.steps: list[dict[int, dict[int, Successor]]] = []
        """The successors by situation, then by the keys asked about, then by their answers."""

    def changes(self) -> Iterator[tuple[str, Current]]:
        """Yield every change of state that the search has seen this program make."""
        steps = (
            step for by_keys in self.steps for own in by_keys.values() for step in own.values()
        )
        return (change for step in (self.first, *steps) for change in step.result.changes)

    def known(self, situation: int, keys: int) -> Successor | None:
        for asked, steps in self.steps[situation].items():
            if step := steps.get(keys & asked):
                return step
        return None


class ChartPlay:
    """A stand-in for `Play` that looks each tick up in a complete chart, and runs no code."""

    def __init__(self, chart: Chart) -> None:
        self._chart, self._step = chart, chart.first
        self._before, self._x = 0, 0.0

    def keys_asked(self) -> int:
        return keys_asked(self._step.asked)

    def tick(self, keys: int | None) -> TickResult:
        if keys is not None:
            step = self._chart.known(self._step.situation, answers(keys, self._before))
            assert step
            self._step, self._before = step, keys
        result = self._step.result
        if self._chart.keep_x:
            return result
        self._x += result.values[0]  # type: ignore[operator]
        before, changes, values, extras, failure = result
        return TickResult(before, changes, (self._x, *values[1:]), extras, failure)

    def close(self) -> None:
        """Do nothing. Unlike `Play`, this class has no loaded program to close."""
