"""The program that a recording's worker runs."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from visualizer.hosts.lesson.jobs import Job
from visualizer.hosts.lesson.recorder import Recorder
from visualizer.model.events import PackedTick
from visualizer.watchdog import LOAD_SECONDS, Watchdog

WATCHED_AGAIN = 1200
"""How many ticks at the end of a replay run with probes, to find requests that stay open."""


class Service:
    """The service that does a simulation's jobs in its worker, keeping one recorder."""

    def __init__(self) -> None:
        self._recorder: Recorder | None = None

    def answer(self, job: Job | None, watchdog: Watchdog) -> Iterator[list[PackedTick]]:
        """Run the ticks in `job`, and yield them in lists. A None `job` closes the game."""
        if self._recorder and (job is None or job.setup):
            watchdog.feed()
            self._recorder.game.close()
        if job is None:
            return
        ticks = []
        for tick in self._record(job, watchdog):
            ticks.append(tick)
            if tick.failure:
                break
            if not job.is_batch:
                yield [ticks.pop()]
        yield ticks

    def _record(self, job: Job, watchdog: Watchdog) -> Iterator[PackedTick]:
        if job.setup:
            watchdog.feed(LOAD_SECONDS)
            self._recorder = Recorder(job.setup)
            if job.past is None:
                yield self._recorder.record(None)
            elif failed := _replay(self._recorder, job.past, watchdog):
                yield failed
        assert self._recorder
        for keys in job.keys:
            watchdog.feed()
            yield self._recorder.record(keys)


def _replay(recorder: Recorder, past: bytes, watchdog: Watchdog) -> PackedTick | None:
    with _silence():
        if (first := recorder.record(None)).failure:
            return first
        for tick, keys in enumerate(past):
            watchdog.feed()
            if failed := recorder.replay(keys, is_long_ago=tick < len(past) - WATCHED_AGAIN):
                return failed
    return None


@contextmanager
def _silence() -> Iterator[None]:
    """Discard everything that is printed inside the `with` block.

    It redirects the file descriptor, so it also covers a stream that the controller has saved.
    """
    kept, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 2)
    try:
        yield
    finally:
        sys.stderr.flush()
        os.dup2(kept, 2)
        os.close(kept)
        os.close(nowhere)


answer = Service().answer
