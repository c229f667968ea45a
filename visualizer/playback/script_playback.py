"""Playing controllers on a key script, and starting a new future from its past."""

from collections.abc import Callable

from visualizer.analysis.run import Run
from visualizer.model.recording import END
from visualizer.playback.playback import Playback
from visualizer.playback.steps import STEPS, Cursor, Step
from visualizer.playback.waiting import Steps
from visualizer.world.keys import MAX_TICKS, TICKS_A_SECOND

SPEEDS = (0.05, 0.1, 0.25, 0.5, 1.0, 2.0)
LOOK_AHEAD = 10 * TICKS_A_SECOND
"""How far a step simulates in search of a transition."""


class ScriptPlayback(Playback[Run]):
    """The playback of controllers, which sets their pace and writes their key script.

    `patience` is how long one call may wait for a controller. After that it returns, and
    `update` finishes the job. None waits for as long as it takes.
    """

    def __init__(
        self, run: Run, followed: int, tell: Callable[[str], None], patience: float | None = None
    ) -> None:
        super().__init__(run, followed)
        self.patience = patience
        self.speed = 1.0
        self.stop_at_difference = False
        self.looping = False
        """Whether the demo restarts at its end, as it does until the user takes over."""
        self.goal: Cursor | None = None
        """The cursor at which playing stops."""
        self.improvised = False
        """Whether ticks have been played beyond the end of the key script."""
        self.latched = 0
        self.stalled = 0.0
        """The seconds that playback has been waiting for one tick."""
        self._tell = tell
        self.held = self._tapped = 0
        self._relatched = False
        self._owed = 0.0

    @property
    def heading(self) -> Cursor | None:
        """Where playback is paused or will stop, or None if it is playing with no `goal`."""
        return self.goal if self.playing else self._sought if self.is_waiting else self.cursor

    @property
    def _expects_ticks(self) -> bool:
        return self.run.last < len(self.run.keys) and not self.run.failed

    def _advance(self, seconds: float) -> None:
        recorded = self.run.last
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

    def play(self, goal: Cursor | None = None) -> None:
        self.playing, self.goal = True, goal
        self.latched, self._relatched = 0, False
        # Half a tick in hand: a frame that comes a little early or late still gets one tick.
        self._owed = 0.5

    def pause(self) -> None:
        super().pause()
        self.looping, self.goal = False, None
        self.held = self._tapped = 0

    def hold(self, keys: int) -> None:
        """Set the keys that are held down. A new key press discards the ticks after the cursor."""
        if keys & ~self.held:
            self.looping, self.goal = False, None
            self._branch()
        self._tapped |= keys & ~self.held
        self.held = keys

    def latch(self, key: int) -> None:
        """Toggle whether `key` is held down during the steps that follow."""
        self.latched ^= key
        self._relatched = True

    def use_keys(self, keys: bytes) -> None:
        self.run.use_keys(keys)
        self.cursor = min(self.cursor, Cursor(self.run.last))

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

    def forward(self, step: Step | None = None) -> None:
        if self._relatched:
            self.pause()
            self._branch()
            self._relatched = False
        super().forward(step)

    def _record(self, tick: int) -> Steps:
        while not self.run.record(tick, self.patience):
            yield

    def _run_on(self, step: Step) -> Steps:
        stop = None
        scripted, first = len(self.run.keys), self.run.last + 1
        for tick in range(first, first + LOOK_AHEAD):
            if stop or not self._add_keys(tick, self.latched):
                break
            yield from self._record(tick)
            if tick > self.run.last:
                stop = Cursor(self.run.last)
            stop = stop or self.stepping(step).after(Cursor(tick - 1))
        else:
            if not stop and len(self.run.keys) > scripted:
                self.run.branch(scripted)
            if not stop:
                self._tell(
                    "No transition in the next 10 seconds. Click a key on the stage to hold it."
                )
        if stop:
            self._stop_at(min(stop, Cursor(self.run.last)))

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
        keys, self._tapped = self.held | self._tapped, 0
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
