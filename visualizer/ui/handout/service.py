"""The program that writes chapters, in a worker process."""

from collections.abc import Iterator

from visualizer.errors import InputError
from visualizer.ui.handout.chapter import Chapter, ChapterJob, write_chapter
from visualizer.watchdog import Watchdog


def answer(job: ChapterJob, _watchdog: Watchdog) -> Iterator[Chapter | InputError | OSError]:
    try:
        yield write_chapter(job)
    except (InputError, OSError) as error:
        yield error
