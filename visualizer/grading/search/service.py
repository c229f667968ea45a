"""The program that a search's worker runs."""

import time
from collections.abc import Iterator, Sequence
from mmap import mmap
from pathlib import Path
from typing import NamedTuple

from visualizer.grading.search.budget import SECOND, Budget
from visualizer.grading.search.chart import Chart
from visualizer.grading.search.pair import Pair
from visualizer.grading.search.play import NamedProgram
from visualizer.grading.search.searching import Report, Search
from visualizer.hosts.lesson.scene_file import SceneFile
from visualizer.watchdog import Watchdog


class SearchJob(NamedTuple):
    """A search for a worker to run. The worker writes its current keys to the file `trail`."""

    sides: Sequence[NamedProgram]
    scene: SceneFile
    seconds: float
    trail: Path
    chart: Chart | None
    work: tuple[float, ...]


def answer(request: SearchJob, watchdog: Watchdog) -> Iterator[Report]:
    with request.trail.open("r+b") as file, mmap(file.fileno(), 0) as trail:
        budget, sleep = Budget(request.seconds, trail, watchdog.feed), time.sleep

        def counted_sleep(seconds: float) -> None:
            sleep(seconds)
            budget.left -= seconds * SECOND

        time.sleep = counted_sleep  # type: ignore[assignment]
        yield from Search(Pair(request.sides, request.scene, budget, request.chart)).run(
            request.work
        )
