"""The graph's animation. It trails the simulation in real time, and never holds it up."""

from collections import deque
from collections.abc import Iterable

from msgspec import Struct

from visualizer.analysis.transitions import Phase, Transition
from visualizer.model.machine import Edge

SECONDS = {"exit": 0.1, "pause": 0.1, "swap": 0.3, "enter": 0.18, "resume": 0.18}
LINGER = 0.45
"""How long the last flashes stay, so that they can be read."""
MOST_WAITING = 24


class Flash(Struct, frozen=True):
    """One phase as the graph shows it: a ring round a state, or a dot along an edge."""

    tick: int
    phase: Phase
    edge: Edge | None


def flashes(tick: int, phases: Iterable[Phase], transitions: Iterable[Transition]) -> list[Flash]:
    edges = {transition.swap.index: transition.edge for transition in transitions}
    return [Flash(tick, phase, edges.get(phase.index)) for phase in phases]


class Animation:
    """The flashes of one instance, shown one after another."""

    def __init__(self) -> None:
        self._waiting: deque[Flash] = deque(maxlen=MOST_WAITING)
        self.shown: list[Flash] = []
        """The flashes of one tick so far. The last is the one in progress."""
        self._elapsed = 0.0

    @property
    def busy(self) -> bool:
        return bool(self.shown or self._waiting)

    @property
    def progress(self) -> float:
        """How far the latest `Flash` has played, from 0 at its start to 1 at its end.

        It goes above 1 while a finished flash stays on screen.
        """
        return self._elapsed / SECONDS[self.shown[-1].phase.kind] if self.shown else 1.0

    @property
    def upcoming(self) -> list[Flash]:
        """The queued `Flash` objects that belong to the same tick as the flash on screen."""
        return [
            flash for flash in self._waiting if self.shown and flash.tick == self.shown[-1].tick
        ]

    def add(self, new: list[Flash]) -> None:
        self._waiting += new

    def update(self, seconds: float) -> None:
        # What a later tick has overtaken is hurried, or it would contradict the active state.
        later = {flash.tick for flash in self._waiting} - {flash.tick for flash in self.shown[-1:]}
        self._elapsed += seconds * (1 + 4 * len(later))
        if self.progress < 1:
            return
        if self._waiting:
            flash = self._waiting.popleft()
            self.shown = [*(old for old in self.shown[-8:] if old.tick == flash.tick), flash]
            self._elapsed = 0.0
        elif self.shown and self._elapsed > SECONDS[self.shown[-1].phase.kind] + LINGER:
            self.shown = []
