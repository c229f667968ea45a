"""Playing, pausing and stepping through a run, and starting a new future from its past."""

from collections import defaultdict
from collections.abc import Callable

from visualizer.analysis.run import Run
from visualizer.analysis.side import Side
from visualizer.analysis.transitions import Instance
from visualizer.model.recording import END
from visualizer.playback.animation import Animation, flashes, move_on
from visualizer.playback.steps import STEPS, Cursor, Step, next_stop, previous_stop
from visualizer.playback.waiting import Steps, Waiting
from visualizer.world.keys import MAX_TICKS, TICKS_A_SECOND

SPEEDS = (0.05, 0.1, 0.25, 0.5, 1.0, 2.0)
LONGEST_FRAME = 0.1
"""The most seconds that a frame counts for, so that playback does not race after a stall."""
LOOK_AHEAD = 10 * TICKS_A_SECOND
"""How far a step simulates in search of a transition."""


class Playback:
    """A cursor on a run, and the controls that move it. The run's tick 0 must be recorded.

    `patience` is how long one call may wait for a controller. After that it returns, and
    `update` finishes the job. None waits for as long as it takes.
    """

    def __init__(
        self, run: Run, followed: int, tell: Callable[[str], None], patience: float | None = None
    ) -> None:
        self.run = run
        self.followed = followed
        self.patience = patience
        self.cursor = Cursor(0)
        self.playing = False
        self.speed = 1.0
        self.step: Step = "tick"
        self.stop_at_transitions = False
        self.stop_at_difference = False
        self.looping = False
        """Whether the demo restarts at its end, as it does until the user takes over."""
        self.goal: Cursor | None = None
        """The cursor at which playing stops."""
        self.improvised = False
        """Whether ticks have been played beyond the end of the key script."""
        self.latched = 0
        self.animations: dict[Instance | None, Animation] = defaultdict(Animation)
        self.stalled = 0.0
        """The seconds that playback has been waiting for one tick."""
        self._tell = tell
        self._held = self._tapped = 0
        self._relatched = False
        self._owed = 0.0
        self._waiting = Waiting()
        self._sought = self.cursor

    @property
    def side(self) -> Side:
        return self.run.sides[self.followed]

    @property
    def heading(self) -> Cursor | None:
        """Where playback is paused or will stop, or None if it is playing with no `goal`."""
        return self.goal if self.playing else self._sought if self.is_waiting else self.cursor

    @property
    def busy(self) -> bool:
        """Whether the window's contents will change without any further input."""
        return self.playing or self.is_waiting or bool(self.animations) or self._unrecorded

    @property
    def is_waiting(self) -> bool:
        """Whether a move of the cursor is still waiting for a controller to run its ticks."""
        return self._waiting.busy

    @property
    def _unrecorded(self) -> bool:
        return self.run.last < len(self.run.keys) and not self.run.failed

    def update(self, seconds: float) -> None:
        recorded, seconds = self.run.last, min(seconds, LONGEST_FRAME)
        if self.is_waiting:
            self._waiting.carry_on()
        else:
            self.run.record(seconds=0.002 if self.playing else 0.012)
            self._owed += seconds * self.speed * TICKS_A_SECOND * self.playing
        while self.playing and self._owed > 1 - 1e-6 and not self.is_waiting:
            self._owed -= 1
            self._waiting.start(self._play_tick())
        is_stalled = self.is_waiting and self.run.last == recorded
        self.stalled = self.stalled + seconds if is_stalled else 0.0
        move_on(self.animations, seconds)

    def play(self, goal: Cursor | None = None) -> None:
        self.playing, self.goal = True, goal
        self.latched, self._relatched = 0, False
        # Half a tick in hand: a frame that comes a little early or late still gets one tick.
        self._owed = 0.5

    def pause(self) -> None:
        self.playing = self.looping = False
        self.goal = None
        self._held = self._tapped = 0
        self._waiting.cancel()

    def toggle(self) -> None:
        if self.playing:
            self.pause()
            self.animations.clear()
        else:
            self.play()

    def hold(self, keys: int) -> None:
        """Set the keys that are held down. A new key press discards the ticks after the cursor."""
        if keys & ~self._held:
            self.looping, self.goal = False, None
            self._branch()
        self._tapped |= keys & ~self._held
        self._held = keys

    def latch(self, key: int) -> None:
        """Toggle whether `key` is held down during the steps that follow."""
        self.latched ^= key
        self._relatched = True

    def use_keys(self, keys: bytes) -> None:
        self.run.use_keys(keys)
        self.cursor = min(self.cursor, Cursor(self.run.last))

    def use_run(self, run: Run) -> None:
        self.pause()
        self.run, self.followed = run, min(self.followed, len(run.sides) - 1)
        self.cursor = Cursor(min(self.cursor.tick, run.last))

    def seek(self, cursor: Cursor) -> None:
        self.pause()
        self.animations.clear()
        self._sought = cursor
        self._waiting.start(self._seek(cursor))

    def follow(self, side: int) -> None:
        if side != self.followed:
            self._waiting.cancel()
            self.followed = side
            self.cursor = Cursor(self.cursor.tick)
            self.goal = self.goal and Cursor(self.goal.tick)
            self.animations.clear()

    def change_speed(self, by: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + by, 0), len(SPEEDS) - 1)]

    def change_step(self, by: int) -> None:
        self.step = STEPS[(STEPS.index(self.step) + by) % len(STEPS)]

    def back(self, step: Step | None = None) -> None:
        self.seek(previous_stop(self.side, self.cursor, step or self.step) or self.cursor)

    def forward(self, step: Step | None = None) -> None:
        """Queue a step forward behind any unfinished steps, so that every key press counts."""
        if self.playing or self._relatched:
            self.pause()
        if self._relatched:
            self._branch()
            self._relatched = False
        self._waiting.add(self._forward(step or self.step))

    def _record(self, tick: int) -> Steps:
        while not self.run.record(tick, self.patience):
            yield

    def _seek(self, cursor: Cursor) -> Steps:
        yield from self._record(cursor.tick)
        self.cursor = min(max(cursor, Cursor(0, 0)), Cursor(self.run.last))

    def _forward(self, step: Step) -> Steps:
        """Move the cursor forward by one `step`, recording more ticks if the step needs them."""
        self._sought = self.cursor
        stop = next_stop(self.side, self.cursor, step, self.run.last)
        scripted, first = len(self.run.keys), self.run.last + 1
        for tick in range(first, first + LOOK_AHEAD):
            if stop or not self._add_keys(tick, self.latched):
                break
            yield from self._record(tick)
            if tick > self.run.last:
                stop = Cursor(self.run.last)
            stop = stop or next_stop(self.side, Cursor(tick - 1), step, tick)
        else:
            if not stop and len(self.run.keys) > scripted:
                self.run.branch(scripted)
            if not stop:
                self._tell(
                    "No transition in the next 10 seconds. Click a key on the stage to hold it."
                )
        if stop:
            self.animations.clear()
            self._move(stop)

    def _branch(self) -> None:
        # After a failure there is no new future, and the keys are kept for the next save.
        # So it is with a tick that has yet to return, which may be about to fail.
        is_last = self.cursor.tick == self.run.last and (self.run.failed or self.is_waiting)
        if self.cursor.tick < len(self.run.keys) and not is_last:
            self._waiting.cancel()
            self.run.branch(self.cursor.tick)

    def _add_keys(self, tick: int, keys: int) -> bool:
        """Append `keys` to the key script for `tick`, unless the script already covers that tick.

        Return False if the run has reached its limit of ticks.
        """
        if tick > len(self.run.keys) and not self.run.failed:
            if tick > MAX_TICKS:
                self._tell("This run has reached the limit of one hour. Press R to restart.")
                return False
            self.run.keys.append(keys)
            self.improvised = True
        return True

    def _play_tick(self) -> Steps:
        if self.cursor == self.goal:
            self.pause()
            return
        tick = self.cursor.tick + (self.cursor.index == END)
        if self.looping and tick > len(self.run.keys):
            self.cursor = Cursor(0)
            return
        keys, self._tapped = self._held | self._tapped, 0
        if self._add_keys(tick, keys):
            yield from self._record(tick)
        if reached := tick <= self.run.last:
            self._move(min(Cursor(tick), self.goal or Cursor(tick)))
        if not reached or self._stops_on(tick):
            self.pause()

    def _stops_on(self, tick: int) -> bool:
        if self.goal:
            return self.cursor >= self.goal
        difference = self.run.difference
        if self.stop_at_difference and difference is not None and tick == max(difference, 1):
            return True
        history = self.side.history
        is_eventful = history.is_eventful(tick) and bool(history.ticks[tick].transitions)
        return self.stop_at_transitions and is_eventful

    def _move(self, to: Cursor) -> None:
        """Move the cursor forward to `to`, and animate the phases that it passes in `to.tick`."""
        history = self.side.history
        summary = history.ticks[to.tick]
        if summary.phases and history.is_eventful(to.tick):
            for flash in flashes(to.tick, summary.begun, summary.transitions):
                if self.cursor < Cursor(to.tick, flash.phase.index) <= to:
                    self.animations[flash.phase.instance].add([flash])
        self.cursor = to
