"""What happens between two frames: report to statelab, pause, keep to real time, take input."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Iterator
from typing import Any, Protocol

from .changes import VariableLog
from .channel import Channel, leave
from .clock import POLL, TICK, GameClock, real_sleep, real_time
from .slots import PictureSlots

QUIET_TICKS = 15
"""How many ticks may pass without a frame before the tracer reports anyway, and can pause."""
MOST_LATE = 6
"""Ticks that a slow frame may add to the clock. A longer stall is dropped."""
PICTURE_TICKS = 30
"""The ticks between the pictures of a replay, while no state changes."""
GUARD_TICKS = 6
"""The ticks between the reports that tell how guards came out, while no state changes."""
REPORT_SECONDS = 0.05
"""The real time between the reports of a replay in which nothing happens."""
PUMP_SECONDS = 0.25
LOADING_SECONDS = 5.0
"""How long a game may wait before a first frame. After that, tick 0 begins without one."""


class GameLibrary(Protocol):
    """The interface that the tracer needs of pygame or Arcade."""

    layout: str
    """The order of a pixel's bytes, as Pillow names it."""
    rows: int
    """The order of a picture's rows: 1 if the top comes first, and -1 if the bottom does."""

    def sizes(self) -> tuple[int, int, int, int] | None:
        """(width, height) of the picture in pixels, then of the window in the game's own units."""

    def copy_picture(self, into: memoryview) -> None: ...
    def title(self) -> str: ...
    def give(self, inputs: list[list[Any]]) -> None:
        """Give the game its input, as each tick begins."""

    def pump(self) -> None:
        """Read the operating system's events, or it will mark the game as "not responding"."""


class GameSound(Protocol):
    """The interface to a library's sound, which starts muted. An Arcade game may use pygame's."""

    def hush(self, is_quiet: bool) -> None: ...
    def end_due(self) -> None:
        """End the sounds that have run out, as each tick begins."""


class Frames:
    """The game's pacer, which runs it at full speed to `replay_to`, then as statelab orders."""

    def __init__(self, channel: Channel, changes: VariableLog, setup: dict[str, Any]) -> None:
        self.clock = GameClock(self._before_wait, self._begin_tick)
        self.library: GameLibrary | None = None
        self.sounds: list[GameSound] = []
        self.has_polled = False
        self.has_drawn = False
        self._channel, self._changes = channel, changes
        self._folder: str | None = setup["folder"]
        self._script: dict[int, list[list[Any]]] = {int(t): i for t, i in setup["inputs"].items()}
        self._script_ends: int = max(self._script, default=0)
        self._replay_to: int = setup["replay_to"]
        self._end: int | None = setup["end"]
        self._end_if_drawn: int | None = setup["end_if_drawn"]
        self._picture_ticks: int = setup["picture_ticks"] or PICTURE_TICKS
        self._mode: str = setup["mode"]
        """The mode: "play", "step" to the next frame, run to the next "change", or "pause"."""
        self._order = 0
        """The number of statelab's latest order."""
        self._ordered = threading.Condition()
        self._inbox: deque[list[Any]] = deque()
        self._just_down: set[tuple[str, object]] = set()
        self._taken: list[tuple[int, list[Any]]] = []
        self._slots: PictureSlots | None = None
        self._flipped_at = -1.0
        self._reported = 0
        self._sent = self._pumped = 0.0
        self._pictured = -PICTURE_TICKS
        self._guarded = -GUARD_TICKS
        """The last tick on which a report of the guards was due."""
        self._has_more = False
        """Whether the game has shown a further part of a frame that was already reported."""
        self._is_open = False
        """Whether a frame has been reported, and the game has not yet waited for the next."""
        self._had_news = False
        """Whether a change has been reported in this frame."""
        self._is_stale = False
        """Whether the game has shown a newer picture than the last one sent to statelab."""
        self._owes_picture = False
        self._is_unpaced = False
        self._caught_up = 0
        self._due: float | None = None
        """The real time of the latest tick."""

    def obey(self, kind: str, *arguments: Any) -> None:
        if kind == "input":
            self._inbox += arguments[0]
            return
        with self._ordered:
            self._mode, self._order = kind, arguments[0]
            self._ordered.notify()

    def poll(self) -> None:
        """Note that the game is checking for input.

        If the game never waits between frames, this also lets one tick pass for each frame.
        """
        clock = self.clock
        if clock.now == self._flipped_at and self._is_unpaced:
            self._pace()
        self.has_polled = True
        clock.spin(POLL)

    def flip(self) -> None:
        """Report the picture that the game has just shown."""
        clock = self.clock
        self.has_drawn = True
        if clock.origin is None:
            clock.origin = clock.now
        if clock.now == self._flipped_at and not self.has_polled:
            self._has_more = True  # One frame, shown in several parts.
            clock.spin(POLL)
            return
        if clock.now == self._flipped_at:
            self._pace()
        self._report(has_picture=True)
        clock.end_spin()
        self._flipped_at, self.has_polled = clock.now, False

    def wait(self, seconds: float) -> None:
        """Let `seconds` pass on the game's clock, and note that the game limits its frame rate."""
        self._is_unpaced = False
        self.clock.wait(seconds)

    def finish(self, failure: object = None) -> None:
        self._reported = self.clock.tick
        self._changes.end_run()
        self._send(self._picture(True) if self._is_stale else None)
        self._channel.send("end", failure, self.has_drawn)

    def _pace(self) -> None:
        self.clock.wait(TICK)
        self._is_unpaced = True

    def _before_wait(self) -> None:
        clock, self._is_unpaced = self.clock, False
        if clock.origin is None and (not self.library or clock.now > LOADING_SECONDS):
            clock.origin = clock.now
        if self._has_more:
            self._report(has_picture=True)
        if self._is_open:
            self._end_frame()

    def _begin_tick(self) -> int:
        tick = self.clock.tick
        end = self._end_if_drawn if self.has_drawn else self._end
        if end is not None and tick > end:
            self._reported = end
            self._changes.end_frame()
            self._send(self._picture(True) if self._is_stale else None)
            self._channel.send("end", None, self.has_drawn)
            leave()
        self._changes.end_tick()
        if tick - self._reported > QUIET_TICKS or self._reported < self._replay_to == tick - 1:
            self._report(has_picture=False, tick=tick - 1)
            self._end_frame()
        self._changes.tick = tick
        inputs = self._script.pop(tick, [])
        if tick > self._replay_to:
            late = self._keep_time()
            if late and tick > self._script_ends:
                inputs.append(["late", late])
            inputs += self._arrived()
        for sound in self.sounds:
            sound.end_due()
        self._taken += [(tick, item) for item in inputs]
        if self.library:
            self.library.give([item for item in inputs if item[0] != "late"])
        return sum(item[1] for item in inputs if item[0] == "late")

    def _arrived(self) -> Iterator[list[Any]]:
        """Yield the queued input, but hold back a key's release until the frame after its press."""
        while self._inbox:
            kind, *details = self._inbox[0]
            if kind in ("key", "button"):
                if (kind, details[0]) in self._just_down:
                    return
                if details[1]:
                    self._just_down.add((kind, details[0]))
            yield self._inbox.popleft()

    def _keep_time(self) -> int:
        """Sleep until this tick is due. Returns by how many ticks the game is behind."""
        now = real_time()
        if self._due is None or self._mode == "step":
            self._due = now
            return 0
        self._due = max(self._due + TICK, now - MOST_LATE * TICK)
        if self._due > now:
            real_sleep(self._due - now)
        is_catching_up = self.clock.tick <= self._caught_up
        late = 0 if is_catching_up else max(int((now - self._due) / TICK), 0)
        self._caught_up = max(self._caught_up, self.clock.tick + late)
        return late

    def _report(self, has_picture: bool, tick: int | None = None) -> None:
        self._reported = self.clock.tick if tick is None else tick
        self._has_more, self._is_open = False, True
        self._just_down.clear()
        self._note_news()
        is_replay, picture = self._reported < self._replay_to, None
        if has_picture or self._is_stale:
            is_last = 0 <= self._replay_to - self._reported < 3
            may_stop = self._mode in ("pause", "step") and not is_replay
            is_needed = may_stop or self._owes_picture or is_last
            is_needed |= is_replay and self._reported - self._pictured >= self._picture_ticks
            self._is_stale = True
            picture = self._picture(is_needed) if is_needed or not is_replay else None
        is_news = picture or self._taken or self._changes.events
        if is_news or not is_replay or real_time() > self._sent + REPORT_SECONDS:
            self._send(picture)
        self._pump()

    def _note_news(self) -> None:
        self._changes.end_frame()
        if self._changes.news:
            self._owes_picture = self._had_news = True

    def _end_frame(self) -> None:
        """Report how the frame's guards came out, if that is due, and pause if so ordered.

        It comes when the game waits, since a game may test its guards after it shows a picture.
        """
        is_replay, log = self._reported < self._replay_to, self._changes.requests.guards
        has_news = self._had_news or self._changes.news > 0
        with self._ordered:
            stops = self._mode in ("pause", "step") or (self._mode == "change" and has_news)
            # A pause waits for a frame whose guards were logged.
            stops = stops and not is_replay and (log.is_on or self._mode != "pause")
            order = self._order
        for sound in self.sounds:
            sound.hush(is_replay or stops)
        picture = self._picture(True) if stops and self._is_stale else None
        is_last = stops or self._reported == self._replay_to
        is_due = self._reported - self._guarded >= GUARD_TICKS
        # Guards go only with a frame that statelab may keep.
        is_kept = has_news or (self._pictured == self._reported and (is_last or is_due))
        guards = self._changes.guards(of_all=is_last) if self._folder and is_kept else None
        if stops or guards is not None:
            self._note_news()
            self._send(picture, order if stops else None, guards)
        self._is_open = self._had_news = False
        if stops:
            self._pause(order)
        if is_due:
            self._guarded = self._reported
        is_ending = 0 < self._replay_to - self._reported <= GUARD_TICKS
        is_next_due = self._reported + 1 - self._guarded >= GUARD_TICKS
        log.begin_frame(is_ending or is_next_due or self._mode != "play")

    def _pump(self) -> None:
        if self.library and real_time() >= self._pumped + PUMP_SECONDS:
            self._pumped = real_time()
            self.library.pump()

    def _pause(self, order: int) -> None:
        self.clock.threads.is_paused = True
        with self._ordered:
            while self._order == order:
                self._ordered.wait(PUMP_SECONDS)
                self._pump()
        self._due, self.clock.threads.is_paused = None, False

    def _picture(self, is_needed: bool) -> list[Any] | None:
        """Copy the game's picture into a free slot of shared memory, and describe it for statelab.

        The result is the slot, then the picture's sizes, its pixel format and the window's title.
        If no slot is free, wait for one if `is_needed`, and otherwise return None.
        """
        library = self.library
        sizes = library.sizes() if library and self._folder else None
        if not (library and self._folder and sizes and all(sizes)):
            return None
        if not self._slots or self._slots.size != sizes[:2]:
            self._slots = PictureSlots(self._folder, sizes[0], sizes[1])
        while (slot := self._slots.free()) is None:
            if not is_needed:
                return None
            real_sleep(0.001)
        library.copy_picture(self._slots.fill(slot))
        self._pictured, self._owes_picture, self._is_stale = self._reported, False, False
        return [slot, *sizes, library.layout, library.rows, library.title()]

    def _send(
        self, picture: list[Any] | None, stopped: int | None = None, guards: list[Any] | None = None
    ) -> None:
        events, inputs, self._taken = self._changes.take(), self._taken, []
        self._sent = real_time()
        self._channel.send("frame", self._reported, events, inputs, picture, stopped, guards)
