"""End a worker whose code is stuck, and say on which line.

Work is measured in processor time, which stands still while the process is suspended and slows
down on a loaded machine. Code that only waits uses none, so it has a longer limit by the clock.
"""

import faulthandler
import os
import signal
import sys
import threading
from collections.abc import Callable
from time import process_time, sleep
from typing import Any

TICK_SECONDS = 3.0
LOAD_SECONDS = 6.0
WAIT_SECONDS = 10.0
"""The wall-clock seconds that a tick or a load may take."""
PATIENCE = "STATELAB_PATIENCE"
"""The environment variable that scales the three time limits, so that tests of hangs are quick."""
_LOOK_SECONDS = 0.2


class Watchdog:
    """A timer that writes tracebacks to `output` and ends the process, unless it is fed in time."""

    def __init__(self, output: int) -> None:
        self._output = output
        self._patience = float(os.environ.get(PATIENCE, 1))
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
        """Wrap the function `write`, so that time spent in it does not count as a hang.

        A write may block only because the process that reads the output is slow.
        """

        def excused(*arguments: Any) -> Any:
            self._is_writing = True
            try:
                return write(*arguments)
            finally:
                self._is_writing = False

        return excused

    def _watch(self) -> None:
        while self._is_on_duty.wait():
            feeds, began, waited = self._feeds, process_time(), 0.0
            while (seconds := self._seconds) and feeds == self._feeds:
                if max((process_time() - began) / seconds, waited / WAIT_SECONDS) > self._patience:
                    faulthandler.dump_traceback(self._output)
                    os._exit(1)
                self._set_alarm()
                sleep(_LOOK_SECONDS)
                # By looks, since the clock itself runs on while the process is suspended.
                waited += 0 if self._is_writing else _LOOK_SECONDS

    def _set_alarm(self) -> None:
        """Set a backup timer that ends the process if it hangs inside C code.

        A long C call holds the GIL, so `_watch` cannot run to notice the hang.
        """
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_PROF, self._seconds * self._patience)
        elif self._seconds:  # Windows has only the clock for this.
            seconds = WAIT_SECONDS * self._patience
            faulthandler.dump_traceback_later(seconds, file=self._output, exit=True)
        else:
            faulthandler.cancel_dump_traceback_later()
