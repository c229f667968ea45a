"""Work through many files at once."""

import os
from collections.abc import Callable, Iterator, Sequence
from multiprocessing import TimeoutError as StillWorking
from multiprocessing.pool import ThreadPool
from typing import TypeVar

from visualizer.commands.output import progress_bar
from visualizer.worker import POLL_SECONDS

Job = TypeVar("Job")
Result = TypeVar("Result")


def in_parallel(work: Callable[[Job], Result], jobs: Sequence[Job], doing: str) -> Iterator[Result]:
    """Run `work` on the jobs in parallel under a progress bar, and yield the results in order.

    Threads are enough, since each only waits for a worker process.
    """
    # A pool's threads are daemons, so Ctrl+C does not wait for them.
    with ThreadPool(min(_cores(), len(jobs) or 1)) as pool, progress_bar() as progress:
        task = progress.add_task(doing, total=len(jobs))

        def counted(job: Job) -> Result:
            result = work(job)
            progress.advance(task)
            return result

        results = pool.imap(counted, jobs)
        while True:
            try:
                result = results.next(POLL_SECONDS)
            except StillWorking:
                continue
            except StopIteration:
                return
            progress.stop()  # The bar would draw over what the caller prints.
            yield result
            progress.start()


def _cores() -> int:
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1
