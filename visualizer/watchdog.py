"""End a worker whose code is stuck, and say on which line.

Patience is measured in processor time, which stands still while the process is suspended and
slows down on a loaded machine. Code that waits uses none, so the watchdog works in its place:
once it has had the time that a tick is allowed, so would that tick have.
"""

import faulthandler
import os
import signal
import sys
import threading
from collections.abc import Callable
from hashlib import pbkdf2_hmac
from time import process_time, sleep, thread_time
from typing import Any

TICK_SECONDS = 3.0
LOAD_SECONDS = 6.0
_LOOK_SECONDS = 0.2


class Watchdog:
    """A timer that, unless it is fed, writes each thread's lines to `output` and exits."""

    def __init__(self, output: int) -> None:
        self._output = output
        self._seconds = 0.0
        self._feeds = 0
        self._is_writing = False
        self._is_on_duty = threading.Event()
        # On Windows, faulthandler also reports exceptions that a driver goes on to handle.
        if sys.platform != "win32":
            faulthandler.enable(output)
            faulthandler.register(signal.SIGPROF, output, chain=True)
        threading.Thread(target=self._watch, daemon=True).start()

    def feed(self, seconds: float = TICK_SECONDS) -> None:
        self._feeds += 1
        if seconds != self._seconds:
            self._seconds = seconds
            self._set_alarm()
            if seconds:
                self._is_on_duty.set()
            else:
                self._is_on_duty.clear()

    def rest(self) -> None:
        self.feed(0)

    def excusing(self, write: Callable[..., Any]) -> Callable[..., Any]:
        """The same function, but that waiting for a slow reader inside it does not count."""

        def excused(*arguments: Any) -> Any:
            self._is_writing = True
            try:
                return write(*arguments)
            finally:
                self._is_writing = False

        return excused

    def _watch(self) -> None:
        while self._is_on_duty.wait():
            feeds = self._feeds
            self._set_alarm()
            sleep(_LOOK_SECONDS)
            own_before, all_before = thread_time(), process_time()
            while (seconds := self._seconds) and feeds == self._feeds:
                own = thread_time() - own_before
                if max(own, process_time() - all_before - own) > seconds:
                    faulthandler.dump_traceback(self._output)
                    os._exit(1)
                self._set_alarm()
                if self._is_writing:
                    sleep(_LOOK_SECONDS / 10)
                else:  # Some milliseconds of work, done without the interpreter's lock.
                    pbkdf2_hmac("sha256", b"", b"", 20_000)

    def _set_alarm(self) -> None:
        """For a long C call, which keeps the interpreter's lock and so stops `_watch`."""
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_PROF, self._seconds)
        elif seconds := self._seconds:  # Windows has only the wall clock for this, so allow more.
            faulthandler.dump_traceback_later(2 * seconds, file=self._output, exit=True)
        else:
            faulthandler.cancel_dump_traceback_later()
