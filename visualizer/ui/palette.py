"""The colours of states: those that a lesson's character wears in them, or else spare ones."""

from bisect import bisect_left
from functools import lru_cache
from itertools import cycle

from msgspec import Struct

from visualizer.analysis.run import Run
from visualizer.analysis.side import Side
from visualizer.model.events import stack_of
from visualizer.model.machine import Machine
from visualizer.ui.theme import SPARE, Color, Theme, named


class StateColors(Struct, frozen=True):
    """A theme, and the colour of each state. Any other state is grey."""

    theme: Theme
    by_state: dict[str | None, Color]

    def color(self, state: str | None) -> Color:
        return self.by_state.get(state) or named("gray")


@lru_cache(maxsize=64)
def colors_of(theme: Theme, machine: Machine) -> StateColors:
    """Give a machine's states the spare colours, in their order."""
    pairs = zip(machine.states, cycle(SPARE))
    return StateColors(theme, {state.name: named(color) for state, color in pairs})


class Palette:
    """The colour of each state, taken from its character's colour on first entering it.

    A state gets a spare colour if that colour is taken, or if the state is not in the main machine.
    """

    def __init__(self) -> None:
        self._run: Run | None = None

    def colors(self, run: Run) -> dict[str | None, Color]:
        histories = [side.history for side in run.sides]
        if run is not self._run:
            self._run, self._histories, self._read = run, histories, 0
            self._colors: dict[str | None, Color] = {None: named("gray")}
        first = self._read if histories == self._histories else 0
        ticks = {t for h in histories for t in h.eventful[bisect_left(h.eventful, first) :]}
        # The last side first, which in a hunt is the right one, unless a what-if has changed it.
        sides = sorted(run.sides, key=lambda side: side.program == side.program.as_written)[::-1]
        for tick in sorted(tick for tick in ticks if tick <= run.last):
            for side in sides:
                self._note(side, tick)
        self._histories, self._read = histories, run.last + 1
        return self._colors

    def _note(self, side: Side, tick: int) -> None:
        history = side.history
        for change in history.ticks[tick].changes:
            for state in stack_of(history.current(change.instance, tick)):
                if state in self._colors:
                    continue
                values = side.values(tick)
                # An entity's comes first: beside an enemy, the player is not what is controlled.
                fields = [name for name in values if name.endswith(".color")] or ["color"]
                worn = [str(values[name]) for name in fields if name in values]
                worn = worn[:1] if change.instance == history.main else []
                taken = [color for name, color in self._colors.items() if name]
                color = min(map(named, (*worn, *SPARE)), key=taken.count)
                self._colors = self._colors | {state: color}
