"""The game's clock. It moves only when the game waits, so a pause or a replay cannot be felt."""

from __future__ import annotations

import os
import sys
import threading
import time
from collections.abc import Callable
from types import ModuleType
from typing import Any

from .threads import GameThreads

TICK = 1 / 60
SLACK = 1e-6
"""Seconds of rounding error that still count as the start of a tick."""
SPINS = 10_000
"""How many readings of a stopped clock count as a wait, as in `while get_ticks() < end`."""
POLL = 100
"""The number of clock readings that one poll of the event queue is worth."""
UPTIME = 1000.0
"""The start of `perf_counter` and `monotonic`. Some code takes 0 for "never"."""

real_time, real_sleep = time.perf_counter, time.sleep


class GameClock:
    """The time that the game sees, and the tick that it falls in.

    `on_tick` is called as each tick begins, and returns how many more the wait is to last.
    """

    def __init__(self, before_wait: Callable[[], None], on_tick: Callable[[], int]) -> None:
        self.now = 0.0
        self.tick = 0
        self.origin: float | None = None
        """The time at which tick 0 began. Until then no tick passes."""
        self._before_wait, self._on_tick = before_wait, on_tick
        self._thread = threading.get_ident()
        self.threads = GameThreads(lambda: self.now, SLACK)
        self._spins = 0
        self._finest = 0.0

    def read(self) -> float:
        self.spin(1)
        return self.now

    @property
    def ahead(self) -> float:
        """The seconds by which `_read_finely` has pushed the game's readings past `now`, or 0."""
        return max(self._finest - self.now, 0)

    def _read_finely(self) -> float:
        """Return the game's time, made slightly later than the previous reading if need be.

        Games divide by the time between two readings, so it must not be zero.
        """
        if threading.get_ident() != self._thread:  # It reads at moments that no replay repeats.
            return max(self.now, self._finest)
        self._finest = max(self.read(), self._finest + SLACK)
        return self._finest

    def spin(self, count: int) -> None:
        if threading.get_ident() == self._thread:
            self._spins += count
            if self._spins > SPINS:
                self.wait(0.001)
                self._spins = SPINS - POLL

    def wait(self, seconds: float) -> None:
        if threading.get_ident() != self._thread:
            self.threads.sleep(seconds)
            return
        if seconds <= 0:
            return
        self._spins = 0
        self._before_wait()
        end = self.now + seconds
        while self.origin is not None and self.origin + (self.tick + 1) * TICK <= end + SLACK:
            self.tick += 1
            self.now = min(self.origin + self.tick * TICK, end)
            end += self._on_tick() * TICK
            self.threads.catch_up()
        self.now = end

    def end_spin(self) -> None:
        self._spins = 0

    def replace_time(self, epoch: float) -> None:
        """Make later imports of `time`, and waits in other threads, use this clock."""
        self.threads.patch(lambda: threading.get_ident() == self._thread)
        ours = sys.modules["time"] = ModuleType("time")
        vars(ours).update(vars(time), sleep=_Builtin(self._sleep))
        for name, start in (("time", epoch), ("monotonic", UPTIME), ("perf_counter", UPTIME)):
            setattr(ours, name, _Builtin(lambda start=start: start + self._read_finely()))
            setattr(
                ours, f"{name}_ns", _Builtin(lambda s=start: int((s + self._read_finely()) * 1e9))
            )

        if hasattr(os, "register_at_fork"):  # A child process has no frames.
            os.register_at_fork(after_in_child=lambda: vars(ours).update(vars(time)))

    def exempt(self, module: ModuleType) -> None:
        """Give the real `time` to a module that waits for the system, as `multiprocessing` does."""
        ours = sys.modules["time"]
        real = {id(value): vars(time)[name] for name, value in vars(ours).items()}
        for name, value in list(vars(module).items()):
            if value is ours or isinstance(value, _Builtin):
                setattr(module, name, real.get(id(value), time))

    def _sleep(self, seconds: float) -> None:
        if seconds < 0:
            raise ValueError("sleep length must be non-negative")
        self.wait(seconds)

    def patch_asyncio(self, asyncio: Any) -> None:
        """Make asyncio's loops wait on this clock. They wait in a selector, not in `sleep`."""
        run_forever = asyncio.BaseEventLoop.run_forever

        def run_on_this_clock(loop: Any) -> None:
            select = type(loop._selector).select

            def select_or_wait(timeout: float | None = None) -> Any:
                if not timeout:
                    return select(loop._selector, timeout)
                ready = select(loop._selector, 0)
                self.wait(0 if ready else min(timeout, TICK) + SLACK / 10)
                return ready

            loop._selector.select = select_or_wait
            run_forever(loop)

        asyncio.BaseEventLoop.run_forever = run_on_this_clock


class _Builtin:
    """A function that, like the built-in that it replaces, never becomes a method."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def __call__(self, *arguments: Any) -> Any:
        return self._function(*arguments)
