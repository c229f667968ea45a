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
"""Whatever else comes down the pipe is faulthandler's text."""


def serve(answer: Callable[[Any, Watchdog], Iterator[object]]) -> None:
    """Answer requests until the parent goes away."""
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
            for reply in answer(pickle.loads(requests.get()), watchdog):
                send(REPLY + sized(reply))
            watchdog.rest()
            send(DONE)
    os._exit(0)  # Threads that a controller started must not keep us alive.


def _listen(pipe: BinaryIO, requests: SimpleQueue[bytes]) -> None:
    """On a thread, so that a long job does not outlast the parent, as a marker's search would."""
    with suppress(OSError):
        while (size := int.from_bytes(pipe.read(4))) and len(data := pipe.read(size)) == size:
            requests.put(data)
    os._exit(0)


def sized(value: object) -> bytes:
    """A value as it goes through a pipe, after its length."""
    data = pickle.dumps(value)
    return len(data).to_bytes(4) + data


if __name__ == "__main__":
    gc.disable()  # Importing makes many objects and no garbage.
    service = import_module(sys.argv.pop())
    gc.freeze()
    gc.enable()
    serve(service.answer)
