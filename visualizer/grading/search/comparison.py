"""Compare a file with the reference: search in a worker, then replay what it found."""

import math
from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from visualizer.analysis.run import Run
from visualizer.analysis.sentences import describe_difference
from visualizer.analysis.side import ControllerSide, machines_of
from visualizer.errors import InputError, counted
from visualizer.grading.search.budget import TRAIL_BYTES, read_trail
from visualizer.grading.search.chart import Chart
from visualizer.grading.search.pair import Fault
from visualizer.grading.search.play import NamedProgram
from visualizer.grading.search.scripts import OPENING
from visualizer.grading.search.searching import UNREPEATABLE, WORK, Report
from visualizer.grading.search.service import SearchJob
from visualizer.hosts.lesson.jobs import Setup
from visualizer.hosts.lesson.scene_file import PLAYER, SceneFile
from visualizer.model.events import Failure
from visualizer.sources import Program
from visualizer.worker import WorkerDied, fresh_worker, temporary_folder
from visualizer.world.keys import format_script

Verdict = Literal["equivalent", "no-difference-found", "different", "error", "review"]
BROKE_OFF = "the search broke off, on keys that run well when they are played alone"


class BrokenReference(InputError):
    """The error when the reference or its scene fails, so that no file can be judged."""


def broken_reference(failure: Failure, keys: bytes, seed: int = 0) -> BrokenReference:
    when = f" on the keys {format_script(keys)}" if keys else ""
    when += f" with --seed {seed}" if seed else ""
    return BrokenReference(f"The reference fails{when}. {failure}")


class Comparison(Struct, frozen=True):
    """The verdict on one file, with the keys that show it."""

    verdict: Verdict
    message: str
    keys: bytes | None = None
    tick: int | None = None
    failure: Failure | None = None
    renames: dict[str, str] = {}
    """The renames to add to --rename, where the difference is one of names."""
    seed: int = 0
    """The --seed that the keys need."""

    @property
    def sentence(self) -> str:
        when = f"On tick {self.tick}, " if self.verdict == "different" else ""
        return when + self.message


class Judge(Struct, frozen=True):
    """Compares files with one reference. Where the search settles nothing, `demo` is tried too."""

    reference: Program
    scene: SceneFile = PLAYER
    renames: Mapping[str, str] = {}
    seconds: float = math.inf
    demo: bytes = b""
    chart: Chart | None = None
    work: tuple[float, ...] = WORK

    def for_many(self) -> "Judge":
        """Return a copy for many files, with the reference's chart if it has few situations."""
        if self.scene.failure:
            return self
        return replace(self, chart=self._search(self.reference, WORK[:2]).chart)

    def compare(self, file: Program, names: tuple[str, str] = ("reference", "file")) -> Comparison:
        """Compare `file` with the reference. `names` are what the message calls the two sides."""
        if self.scene.failure:
            raise BrokenReference(f"The scene fails. {self.scene.failure}")
        file = self.scene.apart_from(file)
        report = self._search(file, self.work)
        if report.obstacle is None:
            visited = counted(report.situations, "reachable situation")
            return Comparison("equivalent", f"They agree in all {visited}, on any keys.")
        # Without a fault too: in the search, a change to a library would reach both sides alike.
        keys, seed, _ = report.fault or Fault(self.demo + OPENING[: report.ticks])
        found = self.on_keys(file, names, keys, seed)
        if found and found.verdict == "different":
            return replace(found, renames=report.renames)
        return found or _undecided(report)

    def on_keys(
        self, file: Program, names: Sequence[str], keys: bytes, seed: int = 0
    ) -> Comparison | None:
        """Play `keys` as `statelab trace` does. Return the verdict, or None if the two agree."""
        sides = []
        for name, program in zip(names, (self.reference, file), strict=True):
            seeded = replace(program, seed=seed)
            setup = Setup(seeded, machines_of(program), self.scene, line_values=False, quiet=True)
            sides.append(ControllerSide(name, setup, {}, self.renames))
        with Run(sides, keys) as run:
            run.record()
            if run.failed and run.failure:
                return _failed(sides.index(run.failed), run.failure, keys[: run.last], seed)
            if (tick := run.difference) is None:
                return None
            return Comparison("different", describe_difference(run), keys[:tick], tick, seed=seed)

    def _search(self, file: Program, work: tuple[float, ...]) -> Report:
        sides = [NamedProgram(p, machines_of(p), self.renames) for p in (self.reference, file)]
        report = Report()
        with temporary_folder() as folder:
            trail = folder / "trail"
            trail.write_bytes(bytes(TRAIL_BYTES))
            job = SearchJob(sides, self.scene, self.seconds, trail, self.chart, work)
            worker = fresh_worker(SearchJob.__module__, quiet=True)
            try:
                for latest in worker.ask(job):
                    report = latest
            except WorkerDied:
                if not report.fault:  # Else it only hung on the way to shorter keys.
                    fault = Fault(*read_trail(trail.read_bytes()))
                    report = replace(report, fault=fault, doubt=BROKE_OFF)
            finally:
                worker.release()
        return report


def _undecided(report: Report) -> Comparison:
    """The verdict when a search found neither a proof nor a fault that a replay confirms."""
    tried = (
        f"{counted(report.situations, 'situation')} and "
        f"{counted(report.scripts, 'key script')} ({counted(report.ticks, 'tick')})"
    )
    if doubt := report.doubt or (report.fault and UNREPEATABLE):
        return Comparison("review", f"statelab cannot tell, after {tried}: {doubt}.")
    message = f"No difference in {tried}. That is no proof: {report.obstacle}."
    return Comparison("no-difference-found", message)


def _failed(side: int, failure: Failure, keys: bytes, seed: int) -> Comparison:
    if side == 0:
        raise broken_reference(failure, keys, seed)
    return Comparison("error", str(failure), keys or None, len(keys) or None, failure, seed=seed)
