"""A source of ticks: a worker that plays keys to a controller, and adds to its recording."""

import threading
import time
from contextlib import suppress

from msgspec import msgpack

from visualizer.hosts.lesson.jobs import SERVICE, Job, Setup
from visualizer.model.events import Failure, PackedTick, Values
from visualizer.model.recording import Recording
from visualizer.tracer.failures import failure_of_dump
from visualizer.worker import Worker, WorkerDied, fresh_worker

GRACE_SECONDS = 0.1
"""How long ticks that are no longer wanted may take, before their worker is replaced."""


class Simulation:
    """The parent process's connection to one controller's worker, and the recording that it fills.

    It never waits past a deadline, so a stuck controller cannot hold up the window.
    """

    def __init__(self, setup: Setup, recording: Recording) -> None:
        self.setup, self.recording = setup, recording
        self._worker: Worker | None = fresh_worker(SERVICE, setup.quiet)
        self._is_in_step = False
        """Whether the worker's game stands where the recording ends, once its job is done."""
        self._is_batched = setup.batched

    def begin(self, keys: bytes | bytearray, until: int) -> None:
        """Ask the worker to record up to tick `until`, unless it is already busy.

        `keys` has one byte of key input for each tick.
        """
        recording = self.recording
        if self.setup.scene.failure and not recording.failure:
            self._fail(self.setup.scene.failure)
        if recording.failure or until <= recording.last or (self._worker and self._worker.busy):
            return
        done = max(recording.last, 0)
        job = Job(bytes(keys[done:until]), is_batch=self._is_batched)
        if not self._is_in_step:
            # A coroutine cannot be copied, so the past is reached by replaying its keys.
            past = bytes(keys[:done]) if recording.last >= 0 else None
            job = job._replace(setup=self.setup, past=past)
        self._worker = self._worker or fresh_worker(SERVICE, self.setup.quiet)
        self._worker.send(job)
        self._is_in_step = True

    def collect(self, until: int, deadline: float | None) -> None:
        """Receive ticks until `until` is recorded, or `time.monotonic()` passes the deadline."""
        if not self._worker or until <= self.recording.last:
            return
        try:
            for ticks in self._worker.replies(deadline):
                for tick in ticks:
                    self.recording.append(tick)
                if self.recording.last >= until:
                    break
        except WorkerDied as died:
            self._worker, self._is_in_step = None, False
            if self._is_batched:  # Only running it again, tick by tick, tells where it died.
                self._is_batched = False
                return
            program = self.setup.scene.beside(self.setup.program)
            self._fail(failure_of_dump(str(died), program.sources))

    def rewind(self, last: int) -> None:
        """Drop the ticks after tick `last`, including any that the worker has yet to deliver."""
        is_ahead = last < self.recording.last
        if self._worker and self._worker.busy:
            dropped = _finish(self._worker, GRACE_SECONDS)
            is_ahead |= dropped != 0
            if dropped is None:
                self._worker.close()
                self._worker = None
        self._is_in_step &= not is_ahead
        self.recording.truncate(last)

    def close(self) -> None:
        """End the worker. The controller's `dispose` runs in the background meanwhile."""
        if self._worker:
            threading.Thread(target=_dispose, args=[self._worker], daemon=False).start()
        self._worker, self._is_in_step = None, False

    def _fail(self, failure: Failure) -> None:
        recording, scene = self.recording, self.setup.scene
        first = (*scene.first, *[None] * len(self.setup.watches))
        values = Values(recording.values(recording.last).end if recording.last >= 0 else first)
        recording.append(PackedTick(msgpack.encode(()), msgpack.encode(values), failure))


def _finish(worker: Worker, seconds: float) -> int | None:
    """Discard the ticks that `worker` has yet to deliver, and return how many there were.

    Return None if the worker has died, or is still busy after `seconds`.
    """
    with suppress(WorkerDied):
        dropped = sum(map(len, worker.replies(time.monotonic() + seconds)))
        return None if worker.busy else dropped
    return None


def _dispose(worker: Worker) -> None:
    if _finish(worker, 5 * GRACE_SECONDS) is not None:
        with suppress(WorkerDied):
            list(worker.ask(None))
    worker.release()
