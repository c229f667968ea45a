"""A game's other threads, whose sleeps and timers keep to the game's clock."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from typing import Any

SETTLE_SECONDS = 0.02
"""How long a tick waits for a thread that was started or woken to end, or to sleep again."""
STALL_SECONDS = 0.1
"""How long the game's clock may stand still before real time counts, as in a `join`."""
LOOK_SECONDS = 0.005

real_time = time.perf_counter


class GameThreads:
    """The threads that sleep until a time on the game's clock, and those that are awake."""

    def __init__(self, now: Callable[[], float], slack: float) -> None:
        """Keep to the clock `now`. A thread may wake up to `slack` seconds early."""
        self.is_paused = False
        self._now = now
        self._slack = slack
        self._changed = threading.Condition()
        self._due: dict[threading.Thread, float] = {}
        self._awake: dict[threading.Thread, float] = {}
        """The threads that the next tick waits for, each with the time that it has come to."""

    def patch(self, is_main: Callable[[], bool]) -> None:
        """Put `Event.wait`, and so `threading.Timer`, on the game's clock in other threads."""
        start, wait = threading.Thread.start, threading.Event.wait

        def start_and_note(thread: threading.Thread) -> None:
            if is_main():
                self._awake[thread] = self._now()
            start(thread)

        def wait_on_clock(event: Any, timeout: float | None = None) -> bool:
            if timeout is None or is_main():
                return wait(event, timeout)
            self.sleep(timeout, event.is_set)
            return bool(event.is_set())

        threading.Thread.start = start_and_note  # type: ignore[assignment, method-assign]
        threading.Event.wait = wait_on_clock  # type: ignore[assignment, method-assign]

    def sleep(self, seconds: float, is_over: Callable[[], bool] = lambda: False) -> None:
        """Block the calling thread for `seconds` of the game's time, or until `is_over`."""
        thread = threading.current_thread()
        with self._changed:
            due = self._awake.get(thread, self._now()) + seconds
            if due <= self._now() + self._slack and thread in self._awake:
                self._awake[thread] = due  # Several short sleeps fit in one tick.
                return
            self._awake.pop(thread, None)
            self._due[thread] = due
            self._changed.notify_all()
            seen, since = self._now(), real_time()
            while thread in self._due and not is_over():
                self._changed.wait(LOOK_SECONDS)
                if self._now() != seen or self.is_paused:
                    seen, since = self._now(), real_time()
                elif real_time() - since > max(due - seen, STALL_SECONDS):
                    break
            self._due.pop(thread, None)

    def catch_up(self) -> None:
        """Wake the threads whose time has come, and let them run before the game goes on."""
        if not (self._due or self._awake):
            return
        with self._changed:
            self._settle()
            for thread, due in list(self._due.items()):
                if due <= self._now() + self._slack:
                    self._awake[thread] = self._due.pop(thread)
                    self._changed.notify_all()
            self._settle()

    def _settle(self) -> None:
        end = real_time() + SETTLE_SECONDS
        while any(thread.is_alive() for thread in list(self._awake)) and real_time() < end:
            self._changed.wait(0.0002)
        self._awake.clear()
