"""Playing, pausing and stepping through a run, and starting a new future from its past."""

import time
from collections.abc import Callable

from visualizer.analysis.run import Run
from visualizer.analysis.side import END, Side
from visualizer.analysis.transitions import transitions
from visualizer.course.pulses import Pulses, flashes
from visualizer.course.steps import STEPS, Cursor, Step, next_stop, previous_stop
from visualizer.world.keys import MAX_TICKS, TICKS_A_SECOND

SPEEDS = (0.05, 0.1, 0.25, 0.5, 1.0, 2.0)
LONGEST_FRAME = 0.1
"""Seconds. Time beyond it is dropped, so that a stall does not end in a fast-forward."""
LOOK_AHEAD = 10 * TICKS_A_SECOND
"""How far a step simulates in search of a transition."""
OPENING = 20 * TICKS_A_SECOND
"""The most of a script that is recorded at once. The rest follows a little on each frame."""


class Playback:
    def __init__(self, run: Run, followed: int, tell: Callable[[str], None]) -> None:
        self.run = run
        self.followed = followed
        self.cursor = Cursor(0)
        self.playing = False
        self.speed = 1.0
        self.step: Step = "tick"
        self.stop_at_transitions = False
        self.stop_at_difference = False
        self.looping = False
        """A demo starts again at its end, until somebody steps in."""
        self.goal: Cursor | None = None
        """Where playing stops."""
        self.improvised = False
        """Whether the keys are no longer just a script."""
        self.latched = 0
        self.pulses = Pulses()
        self._tell = tell
        self._held = self._tapped = 0
        self._relatched = False
        self._owed = 0.0
        run.record(0)
        self._record_ahead(2.0)

    @property
    def side(self) -> Side:
        return self.run.sides[self.followed]

    @property
    def busy(self) -> bool:
        """Whether time alone will change the picture."""
        return self.playing or self.pulses.busy or self._unrecorded

    @property
    def _unrecorded(self) -> bool:
        return self.run.last < len(self.run.keys) and not self.run.failed

    def update(self, seconds: float) -> None:
        seconds = min(seconds, LONGEST_FRAME)
        self._record_ahead(0.002 if self.playing else 0.012)
        self._owed += seconds * self.speed * TICKS_A_SECOND * self.playing
        while self.playing and self._owed > 1 - 1e-6:
            self._owed -= 1
            self._play_tick()
        self.pulses.update(seconds)

    def play(self, goal: Cursor | None = None) -> None:
        self.playing, self.goal = True, goal
        self.latched, self._relatched = 0, False
        # Half a tick in hand: a frame that comes a little early or late still gets one tick.
        self._owed = 0.5

    def pause(self) -> None:
        self.playing = self.looping = False
        self.goal = None
        self._held = self._tapped = 0

    def toggle(self) -> None:
        if self.playing:
            self.pause()
            self.pulses.clear()
        else:
            self.play()

    def hold(self, keys: int) -> None:
        """The keys that are down now. A new one takes over from whatever was being replayed."""
        if keys & ~self._held:
            self.looping, self.goal = False, None
            self._branch()
        self._tapped |= keys & ~self._held
        self._held = keys

    def latch(self, key: int) -> None:
        """Hold or release a key for the steps to come."""
        self.latched ^= key
        self._relatched = True

    def seek(self, cursor: Cursor) -> None:
        self.pause()
        self.run.record(cursor.tick)
        self.cursor = min(max(cursor, Cursor(0, 0)), Cursor(self.run.last))
        self.pulses.clear()

    def follow(self, side: int) -> None:
        if side != self.followed:
            self.followed = side
            self.cursor = Cursor(self.cursor.tick)
            self.goal = self.goal and Cursor(self.goal.tick)
            self.pulses.clear()

    def change_speed(self, by: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + by, 0), len(SPEEDS) - 1)]

    def change_step(self, by: int) -> None:
        self.step = STEPS[(STEPS.index(self.step) + by) % len(STEPS)]

    def back(self, step: Step | None = None) -> None:
        self.seek(previous_stop(self.side, self.cursor, step or self.step) or self.cursor)

    def forward(self, step: Step | None = None) -> None:
        self.pause()
        if self._relatched:
            self._branch()
            self._relatched = False
        step = step or self.step
        if stop := next_stop(self.side, self.cursor, step, self.run.last) or self._simulate(step):
            self.pulses.clear()
            self._move(stop)

    def _record_ahead(self, seconds: float) -> None:
        deadline, ticks = time.monotonic() + seconds, 1
        limit = self.run.last + OPENING
        while self._unrecorded and self.run.last < limit and time.monotonic() < deadline:
            self.run.record(self.run.last + ticks)
            ticks *= 2

    def _branch(self) -> None:
        # After a failure there is no new future, and the keys are kept for the next save.
        stuck = self.run.failed and self.cursor.tick == self.run.last
        if self.cursor.tick < len(self.run.keys) and not stuck:
            self.run.branch(self.cursor.tick)

    def _simulate(self, step: Step) -> Cursor | None:
        """Run on past the recording, as far as the next stop."""
        scripted = len(self.run.keys)
        for _ in range(LOOK_AHEAD):
            tick = self.run.last + 1
            if not self._reach(tick, self.latched):
                return Cursor(self.run.last) if self.run.failed else None
            if stop := next_stop(self.side, Cursor(tick - 1), step, tick):
                return stop
        if len(self.run.keys) > scripted:
            self.run.branch(scripted)
        self._tell("No transition in the next 10 seconds. Click a key on the stage to hold it.")
        return None

    def _reach(self, tick: int, keys: int) -> bool:
        """Have a tick recorded, with these keys unless it has its own."""
        if tick > len(self.run.keys) and not self.run.failed:
            if tick > MAX_TICKS:
                self._tell("This run has reached the limit of one hour. Press R to restart.")
                return False
            self.run.keys.append(keys)
            self.improvised = True
        self.run.record(tick)
        return tick <= self.run.last

    def _play_tick(self) -> None:
        if self.cursor == self.goal:
            self.pause()
            return
        tick = self.cursor.tick + (self.cursor.index == END)
        if self.looping and tick > len(self.run.keys):
            self.cursor = Cursor(0)
            return
        reached = self._reach(tick, self._held | self._tapped)
        self._tapped = 0
        if reached:
            self._move(min(Cursor(tick), self.goal or Cursor(tick)))
        if not reached or self._stops_on(tick):
            self.pause()

    def _stops_on(self, tick: int) -> bool:
        if self.goal:
            return self.cursor >= self.goal
        difference = self.run.difference
        if self.stop_at_difference and difference is not None and tick == max(difference, 1):
            return True
        return self.stop_at_transitions and bool(transitions(self.side, tick))

    def _move(self, to: Cursor) -> None:
        """Forward, and animate what happens on the last tick of the way."""
        if self.side.stories[to.tick].beats:
            passed = flashes(self.side, to.tick)
            self.pulses.add([f for f in passed if self.cursor < Cursor(f.tick, f.beat.index) <= to])
        self.cursor = to
