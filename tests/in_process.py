"""A host for the tests of logic: it records a controller in the test's own process.

That saves starting a Python for each side. Nothing can stop its code, so a test of a hang, an
exit or a deadline needs real workers.
"""

import threading
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from unittest.mock import Mock, patch

from visualizer.hosts.lesson.recorder import _rewritten
from visualizer.hosts.lesson.service import Service
from visualizer.layout import lay_out
from visualizer.reading import read_machines
from visualizer.worker import fresh_worker


class InProcessWorker:
    """A stand-in for `Worker` that does each job as its replies are read."""

    def __init__(self):
        self.busy, self._answer = False, Service().answer

    def send(self, job):
        self.busy, self._replies = True, self._answer(job, Mock(feed=lambda *seconds: None))

    def replies(self, deadline=None):
        # Not `yield from`, which would end the job when a reader stops early.
        while self.busy:
            try:
                yield next(self._replies)
            except StopIteration:
                self.busy = False

    def ask(self, job):
        self.send(job)
        return self.replies()

    def close(self):
        self.busy = False

    release = close


def _worker(module, quiet):
    """Loading a controller redirects this process's output, so only the main thread may."""
    is_main = threading.current_thread() is threading.main_thread()
    return InProcessWorker() if is_main else fresh_worker(module, quiet=True)


# These give the same result for the same arguments, and most tests open the same few lessons.
_REMEMBERED = {
    "visualizer.analysis.side.read_machines": lru_cache(256)(read_machines),
    "visualizer.hosts.lesson.recorder._rewritten": lru_cache(256)(_rewritten.__wrapped__),
    "visualizer.layout.lay_out": lru_cache(1024)(lay_out),
}


@contextmanager
def in_this_process():
    """Record controllers with no worker, and read, rewrite and lay out each of them only once."""
    with ExitStack() as stack:
        stack.enter_context(patch("visualizer.hosts.lesson.simulation.fresh_worker", _worker))
        for name, remembered in _REMEMBERED.items():
            stack.enter_context(patch(name, remembered))
        yield
