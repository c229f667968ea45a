"""statelab export -o FILE.html"""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import cast

from visualizer.commands.batch import in_parallel
from visualizer.commands.output import complain
from visualizer.errors import InputError
from visualizer.files import replacing
from visualizer.ui.handout.chapter import Chapter, ChapterJob
from visualizer.ui.handout.document import document
from visualizer.ui.theme import THEMES
from visualizer.worker import WorkerDied, WorkerPool


def write_handout(output: Path, course: str, jobs: Sequence[ChapterJob]) -> list[str]:
    """Write lessons as one HTML file, and return an error message for each whose run failed.

    `course` is the title, if there are several lessons.
    """
    workers = WorkerPool("visualizer.ui.handout.service")

    def write(job: ChapterJob) -> Chapter:
        try:
            return cast(Chapter, workers.ask(job))
        except WorkerDied:
            raise InputError(f"Could not draw {' '.join(job.target)}: its process ended.") from None

    chapters = []
    with closing(workers), replacing(output) as file:
        for chapter in in_parallel(write, jobs, "Drawing"):
            chapters.append(chapter)
            if len(jobs) > 1:
                complain(f"{len(chapters)} of {len(jobs)}: {chapter.title}")
        title = course if len(jobs) > 1 else chapters[0].title
        file.write(document(title, chapters, THEMES[jobs[0].theme]))
    return [chapter.failure for chapter in chapters if chapter.failure]
