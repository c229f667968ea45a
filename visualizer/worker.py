"""A child process that answers requests, and dies rather than hang."""

import atexit
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from visualizer.serving import DONE, FORKING, RENEW, REPLY, sized
from visualizer.watchdog import PATIENCE

POLL_SECONDS = 0.1
"""The longest single wait, since on Windows Ctrl+C does not interrupt a wait."""

RELEASE_SECONDS = 10.0
"""How long a process that has been ended may take to let go of its files."""

_running: set["Worker"] = set()
_spare: dict[object, list["Worker"]] = defaultdict(list)
"""The idle forking workers that can be reused, by module and STATELAB_PATIENCE value."""
_starting = threading.Lock()
_folders: set[Path] = set()


@atexit.register
def _end_all() -> None:
    """End every worker and remove the temporary folders, at exit.

    The lock is never released, so that no other thread starts more workers.
    """
    _starting.acquire()
    for worker in list(_running):
        worker.close()
    deadline = time.monotonic() + RELEASE_SECONDS
    for folder in list(_folders):
        while not _remove(folder) and time.monotonic() < deadline:
            time.sleep(POLL_SECONDS)


@contextmanager
def temporary_folder() -> Iterator[Path]:
    """Create a temporary folder for a child process, and remove it after the block.

    Windows cannot remove files that are in use, so the removal is tried again at exit.
    """
    _folders.add(folder := Path(tempfile.mkdtemp(prefix="statelab-")))
    try:
        yield folder
    finally:
        _remove(folder)


def _remove(folder: Path) -> bool:
    shutil.rmtree(folder, ignore_errors=True)
    if is_gone := not os.path.exists(folder):
        _folders.discard(folder)
    return is_gone


class WorkerDied(Exception):
    """The error raised when a worker's process has ended. Its text is faulthandler's, if any."""


class Worker:
    """The parent's handle on a child process, in which `module.answer` answers each request."""

    def __init__(self, module: str, quiet: bool = False, is_forking: bool = False) -> None:
        self._kind, self._is_forking = _kind_of(module), is_forking
        self.busy = False
        """Whether a request has replies still to come."""
        with _starting:
            self._process = subprocess.Popen(
                # -P: a student's enum.py in the current folder must not hide the standard one.
                [sys.executable, "-P", "-m", "visualizer.serving", module, *[FORKING] * is_forking],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL if quiet else None,
                # The order of a set must be the same in a replay. And numpy's idle threads would
                # spin on the core that the window needs.
                env=os.environ | {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"},
            )
            _running.add(self)
        # A thread reads the pipe, since Windows cannot wait on one with a timeout.
        self._received: SimpleQueue[tuple[bytes, bytes]] = SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()

    def send(self, request: object) -> None:
        """Send a request. Call it only while the worker is not busy."""
        assert self._process.stdin
        self.busy = True
        with suppress(OSError):  # A dead worker shows as the end of its replies.
            self._process.stdin.write(sized((os.getcwd() if self._is_forking else None, request)))
            self._process.stdin.flush()

    def replies(self, deadline: float | None = None) -> Iterator[Any]:
        """Yield the last request's replies, until they end or the deadline passes."""
        while self.busy:
            left = POLL_SECONDS if deadline is None else deadline - time.monotonic()
            if left <= 0:
                return
            try:
                mark, data = self._received.get(timeout=min(left, POLL_SECONDS))
            except Empty:
                continue
            if mark == REPLY:
                yield pickle.loads(data)
                continue
            self.busy = False
            if mark != DONE:
                self.close()
                raise WorkerDied((mark + data).decode(errors="replace"))

    def ask(self, request: object) -> Iterator[Any]:
        self.send(request)
        return self.replies()

    def release(self) -> None:
        """Give back a worker from `fresh_worker`, to be reset for reuse or else closed.

        Nothing that it ran reaches its next user.
        """
        if self._is_forking and not self.busy and self._process.poll() is None:
            self.send(RENEW)
            _spare[self._kind].append(self)
        else:
            self.close()

    def close(self) -> None:
        assert self._process.stdin
        if self._is_forking:
            self._process.terminate()  # It then kills its child, which a kill would leave behind.
        else:
            self._process.kill()
        # Before the wait, since a child that was forked just as the signal came ends only by this.
        with suppress(OSError):
            self._process.stdin.close()
        self._process.wait()
        _running.discard(self)

    def _read(self) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe:
            while (mark := pipe.read(1)) in (REPLY, DONE):
                size = int.from_bytes(pipe.read(4)) if mark == REPLY else 0
                if len(data := pipe.read(size)) == size:  # Else it died while writing.
                    self._received.put((mark, data))
            self._received.put((mark, pipe.read()))


def fresh_worker(module: str, quiet: bool) -> Worker:
    """Return a worker process that has run no job, forked from an idle one if possible.

    Forking saves starting Python again. Only `quiet` workers are kept as spares, since checking
    and marking start several of them for each file.
    """
    if not quiet or not hasattr(os, "fork"):
        return Worker(module, quiet)
    while True:
        try:
            worker = _spare[_kind_of(module)].pop()
        except IndexError:
            return Worker(module, quiet, is_forking=True)
        with suppress(WorkerDied):
            list(worker.replies())
            return worker


def _kind_of(module: str) -> object:
    return module, os.environ.get(PATIENCE)


def close_spare_workers() -> None:
    for workers in _spare.values():
        while workers:
            workers.pop().close()


class WorkerPool:
    """A pool of workers for jobs that have one reply each. Concurrent jobs get separate workers."""

    def __init__(self, module: str) -> None:
        self._module = module
        self._idle: SimpleQueue[Worker] = SimpleQueue()
        self._workers: list[Worker] = []

    def ask(self, job: object) -> Any:
        """Run `job` in a worker and return the reply, or raise the reply if it is an exception.

        Raise WorkerDied if the worker's process ends.
        """
        try:
            worker = self._idle.get_nowait()
        except Empty:
            self._workers.append(worker := Worker(self._module))
        [reply] = worker.ask(job)
        self._idle.put(worker)
        if isinstance(reply, Exception):
            raise reply
        return reply

    def tell_idle(self, request: object) -> None:
        """Send `request`, which must have no reply, to each idle worker.

        Those workers take no further jobs.
        """
        with suppress(Empty, WorkerDied):
            while True:
                list(self._idle.get_nowait().ask(request))

    def close(self) -> None:
        for worker in self._workers:
            worker.close()
