"""The program that every worker runs: `python -m visualizer.serving MODULE`.

It gives each request to that module's `answer`, and sends back what that yields.

A worker stops itself: through its watchdog when it is stuck, and at once when its parent is gone.
"""

import gc
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib import import_module
from queue import SimpleQueue
from typing import Any, BinaryIO

from visualizer.watchdog import Watchdog

REPLY, DONE = b"\0", b"\1"
"""The first byte of each message. Whatever else comes down the pipe is faulthandler's text."""
RENEW = "renew"
"""The request that replaces a forked worker with a fresh one."""
FORKING = "--forking"
_RENEWED = 75
"""The exit status with which a forked worker asks to be replaced."""


def serve(answer: Callable[[Any, Watchdog], Iterator[object]]) -> None:
    """Run a worker: answer the parent process's messages until that process ends."""
    pipe, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # A controller reads nothing, and what it prints goes to stderr.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=[pipe, requests], daemon=True).start()
    watchdog = Watchdog(replies.fileno())
    printed: Any = sys.stderr.buffer
    printed.write, printed.flush = map(watchdog.excusing, (printed.write, printed.flush))

    @watchdog.excusing
    def send(data: bytes) -> None:
        replies.write(data)
        replies.flush()

    with suppress(OSError):
        while True:
            folder, request = pickle.loads(requests.get())
            if request == RENEW:
                os._exit(_RENEWED)
            if folder:
                os.chdir(folder)
            for reply in answer(request, watchdog):
                send(REPLY + sized(reply))
            watchdog.rest()
            send(DONE)
    os._exit(0)  # Threads that a controller started must not keep us alive.


def _fork_workers() -> None:
    """Fork a worker, and fork another each time the worker asks to be replaced.

    Only the children return from this call. Each has the imports done already.
    """
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    while child := os.fork():
        signal.signal(signal.SIGTERM, lambda *_: os.kill(child, signal.SIGKILL))
        if os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) != _RENEWED:
            os._exit(1)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        os.write(1, DONE)


def _listen(pipe: BinaryIO, requests: SimpleQueue[bytes]) -> None:
    """Queue the requests from `pipe`, and end the process when the parent closes the pipe.

    This runs on a thread, so that even a long job ends when the parent does.
    """
    with suppress(OSError):
        while (size := int.from_bytes(pipe.read(4))) and len(data := pipe.read(size)) == size:
            requests.put(data)
    os._exit(0)


def sized(value: object) -> bytes:
    """Pickle `value` for a pipe, and put its length in front as four bytes."""
    data = pickle.dumps(value)
    return len(data).to_bytes(4) + data


if __name__ == "__main__":
    gc.disable()  # Importing makes many objects and no garbage.
    service = import_module(sys.argv.pop(1))
    gc.freeze()
    gc.enable()
    gc.set_threshold(20_000)  # A search keeps most of what it makes.
    if FORKING in sys.argv:
        sys.argv.remove(FORKING)
        _fork_workers()
    serve(service.answer)
