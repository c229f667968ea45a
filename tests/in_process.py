"""A host for the tests of logic: it records a controller in the test's own process.

That saves starting a Python for each side. Nothing can stop its code, so a test of a hang, an
exit or a deadline needs real workers.
"""

import threading
from unittest.mock import Mock

from visualizer.hosts.lesson.service import Service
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


def worker_for_test(module, quiet):
    """Loading a controller redirects this process's output, so only the main thread may."""
    is_main = threading.current_thread() is threading.main_thread()
    return InProcessWorker() if is_main else fresh_worker(module, quiet)
