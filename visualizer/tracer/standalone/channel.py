"""Lines of JSON to and from statelab, on pipes that the game cannot print into."""

from __future__ import annotations

import io
import json
import os
import shutil
import sys
import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any, NoReturn

GREETING = b"statelab tracer\n"
"""The first line that the tracer sends. What Python prints before it is no message."""


class Channel:
    """The pipes to statelab, taken over from standard input and output. Prints go to stderr."""

    def __init__(self) -> None:
        self._incoming, self._outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        sys.stdin = io.TextIOWrapper(io.BufferedReader(_Typed(self)), encoding="utf-8")
        self._answers: SimpleQueue[Any] = SimpleQueue()
        self._asking = threading.RLock()
        self._outgoing.write(b"\n" + GREETING)
        self._outgoing.flush()
        self.setup: dict[str, Any] = json.loads(self._incoming.readline())

    def listen(self, obey: Callable[..., None]) -> None:
        """Start a thread that passes statelab's orders to `obey`, and queues its answers.

        The thread ends the game when statelab ends, even if the game is stuck.
        """

        def read() -> None:
            for line in self._incoming:
                kind, *arguments = json.loads(line)
                if kind == "answer":
                    self._answers.put(arguments[0])
                else:
                    obey(kind, *arguments)
            self._leave_alone()

        threading.Thread(target=read, name="statelab", daemon=True).start()

    def send(self, *message: object) -> None:
        try:
            self._outgoing.write(json.dumps(message).encode() + b"\n")
            self._outgoing.flush()
        except OSError:
            self._leave_alone()

    def ask(self, *question: object) -> Any:
        with self._asking:
            self.send(*question)
            return self._answers.get()

    def _leave_alone(self) -> NoReturn:
        """Remove the temporary folder that statelab made for this game, and end the process.

        statelab may have gone without cleaning up.
        """
        if folder := self.setup["folder"]:
            shutil.rmtree(folder, ignore_errors=True)
        leave()


class _Typed(io.RawIOBase):
    """The game's standard input: statelab reads each line for it, and keeps it for a replay."""

    def __init__(self, channel: Channel) -> None:
        self._channel, self._rest = channel, b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._rest or self._channel.ask("line").encode("utf-8", "replace")
        count = min(len(data), len(buffer))
        buffer[:count], self._rest = data[:count], data[count:]
        return count


def leave() -> NoReturn:
    """End the process at once, since a game may catch SystemExit or have threads of its own."""
    os._exit(0)
