"""The program that a marker's worker runs. The workers that it starts inherit its folder."""

import tempfile
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path

from visualizer.marking.mark import Assessment, mark_file
from visualizer.marking.markers import MarkJob
from visualizer.marking.search.comparison import BrokenReference
from visualizer.watchdog import Watchdog


def answer(job: MarkJob, watchdog: Watchdog) -> Iterator[Assessment | BrokenReference]:
    tempfile.tempdir = str(job.folder.parent)  # That is removed even if this process is killed.
    try:
        with chdir(job.folder):
            result = mark_file(Path(job.file), job.exercise, job.scheme)
    except BrokenReference as error:
        yield error
    else:
        yield result
