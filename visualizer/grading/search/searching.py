"""One search: plain play, the visit, seeded scripts and long waits. What it finds is shrunk."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from msgspec import Struct

from visualizer.grading.search.budget import SECOND, OutOfTime
from visualizer.grading.search.chart import Chart
from visualizer.grading.search.explorer import NeedsX
from visualizer.grading.search.limits import Library, Unprovable
from visualizer.grading.search.pair import Fault, Pair
from visualizer.grading.search.renames import guess_renames
from visualizer.grading.search.scripts import OPENING, scripts
from visualizer.grading.search.shrinking import shrink
from visualizer.grading.search.timers import waits
from visualizer.grading.search.visit import Visit

UNREPEATABLE = "the code does not always do the same on the same keys"
UNCOMPARED = "player.{} is not compared, since it holds an object"
WORK = (0.1, 2.1, 0.3, 30)
"""The work that each stage may use, as the seconds that it would take on a fast machine."""
SHRINKING = 6.0
"""The work allowed for shrinking a fault's keys. What the stages leave unused can double it."""
FAR_SCRIPTS = 6
SEEDS = 50
"""How many seeds to try besides 0, for code that uses chance."""


class Report(Struct):
    """The results of a search so far."""

    fault: Fault | None = None
    renames: dict[str, str] = {}
    situations: int = 0
    scripts: int = 0
    ticks: int = 0
    obstacle: str | None = "the search ended before the situations did"
    """The reason why there is no proof."""
    doubt: str | None = None
    """The reason why finding no fault says nothing, as when the search was cut short."""
    chart: Chart | None = None
    """The reference's complete chart, if this search made one in the course of a proof."""


class Search:
    """Looks for a fault or a proof, and keeps its `report` up to date."""

    def __init__(self, pair: Pair) -> None:
        self.report, self._pair, self._library = Report(), pair, Library()

    def run(self, work: Sequence[float] = WORK, shrinking: float = SHRINKING) -> Iterator[Report]:
        """Run the stages of the search in turn, and yield the report after each one.

        `work` is each stage's budget, in seconds of a fast computer. What a stage leaves unused
        goes to the next.
        """
        report, pair = self.report, self._pair
        stages = (self._open, self._visit, self._roam, self._wait)
        for stage, seconds in zip(stages, work, strict=False):
            if not (report.fault or report.obstacle is None):
                pair.budget.seed = 0
                pair.budget.allow(seconds)
                with suppress(OutOfTime):
                    stage()
                yield report
        if fault := report.fault:
            pair.budget.left = min(pair.budget.left, shrinking * SECOND)
            pair.budget.allow(shrinking)
            keys = shrink(fault.keys, lambda script: self._shows(fault, script))
            report.fault = fault._replace(keys=keys)
            pair.budget.allow(1)
            report.renames = {} if fault.failure else guess_renames(pair, keys)
        elif report.obstacle is None and pair.uncompared:
            report.obstacle = UNCOMPARED.format(min(pair.uncompared))
        elif report.obstacle and pair.budget.is_past_deadline:
            report.obstacle = f"{report.obstacle}. The time ran out before every wait was tried"
        elif report.obstacle and (pair.budget.is_late or pair.budget.left < 0):
            report.doubt = "the search used all the work that it is allowed before it was done"
        yield report

    def _wait(self) -> None:
        self._play(waits(self._pair))

    def _open(self) -> None:
        namings = self._pair.namings
        if self._play([OPENING]) and self._pair.namings != namings:
            # A name that only a run shows may be settled by the names that come after it.
            list(self._pair.results(OPENING))
            self._play([OPENING])

    def _visit(self) -> None:
        report, visit = self.report, Visit(self._pair, self._library)
        try:
            try:
                keys = visit.run()
            except NeedsX:
                # Positions have no end, and a visit stays near the start, so plain play goes first.
                if self._play(islice(scripts(), FAR_SCRIPTS)):
                    return
                keys = visit.run(keep_x=True)
            if keys is None:
                report.obstacle, report.chart = None, None if self._pair.chart else visit.chart
            else:
                self._pair.budget.allow(1)
                report.fault, report.doubt = self._pair.fault(keys), UNREPEATABLE
        except Unprovable as obstacle:
            report.obstacle = str(obstacle)
        finally:
            report.situations = visit.visited

    def _roam(self) -> None:
        sources = (source for side in self._pair.sides for source in side.program.sources)
        if any("random" in source.text for source in sources):
            for self._pair.budget.seed in range(1, SEEDS + 1):
                if self._play([OPENING]):
                    return
        self._pair.budget.seed = 0
        self._play(scripts())

    def _play(self, scripts: Iterable[bytes]) -> Fault | None:
        for script in scripts:
            self.report.fault = fault = self._pair.fault(script)
            self.report.scripts += 1
            self.report.ticks += len(script)
            if fault:
                return fault
        return None

    def _shows(self, fault: Fault, script: bytes) -> bytes | None:
        found = self._pair.fault(script)
        return found.keys if found and found.failure == fault.failure else None
