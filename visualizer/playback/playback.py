"""The cursor on a run: pausing, seeking, stepping through what is recorded, and the animation."""

from abc import ABC, abstractmethod
from collections import defaultdict
from typing import Generic, TypeVar

from visualizer.analysis.host import Host
from visualizer.analysis.side import Side
from visualizer.analysis.transitions import Instance
from visualizer.playback.animation import Animation, Flash, flashes
from visualizer.playback.steps import Cursor, Step, Stepping
from visualizer.playback.waiting import Steps, Waiting

LONGEST_FRAME = 0.1
"""The most seconds that a frame counts for, so that playback does not race after a stall."""
H = TypeVar("H", bound=Host)


class Playback(ABC, Generic[H]):
    """A cursor on a host's run, and the controls that move it. Tick 0 must be recorded.

    A subclass supplies only what its host does differently: getting new ticks, and taking input.
    """

    def __init__(self, run: H, followed: int = 0) -> None:
        self.run = run
        self.followed = followed
        """The index of the side whose events the cursor steps through."""
        self.cursor = Cursor(0)
        self.playing = False
        self.step: Step = "tick"
        self.stop_at_transitions = False
        self.animations: dict[Instance | None, Animation] = defaultdict(Animation)
        self._waiting = Waiting()
        self._sought = self.cursor

    @property
    def side(self) -> Side:
        return self.run.sides[self.followed]

    @property
    def busy(self) -> bool:
        """Whether the window's contents will change without any further input."""
        return self.playing or self.is_waiting or bool(self.animations) or self._expects_ticks

    @property
    def is_waiting(self) -> bool:
        """Whether a move of the cursor is still waiting for the host to run its ticks."""
        return self._waiting.busy

    def update(self, seconds: float) -> None:
        seconds = min(seconds, LONGEST_FRAME)
        self._advance(seconds)
        self.animate(seconds)

    def animate(self, seconds: float) -> None:
        """Update each animation, and drop those that have ended."""
        for key, animation in list(self.animations.items()):
            animation.update(seconds)
            if not animation.busy:
                del self.animations[key]

    def animation_of(self, instance: Instance) -> Animation | None:
        return self.animations.get(self._animated_as(instance))

    @abstractmethod
    def play(self) -> None: ...

    def pause(self) -> None:
        self.playing = False
        self._waiting.cancel()

    def toggle(self) -> None:
        if self.playing:
            self.pause()
            self.animations.clear()
        else:
            self.play()

    def swap_stopping(self) -> None:
        self.stop_at_transitions ^= True

    def use_run(self, run: H) -> None:
        self.pause()
        self.run, self.followed = run, min(self.followed, len(run.sides) - 1)
        self.cursor = Cursor(min(self.cursor.tick, run.last))

    def seek(self, cursor: Cursor) -> None:
        self.pause()
        self.animations.clear()
        self._sought = cursor
        self._waiting.start(self._seek(cursor))

    def back(self, step: Step | None = None) -> None:
        self.seek(self.stepping(step or self.step).before(self.cursor) or self.cursor)

    def forward(self, step: Step | None = None) -> None:
        """Queue a step forward behind any unfinished steps, so that every key press counts."""
        if self.playing:
            self.pause()
        self._waiting.add(self._forward(step or self.step))

    def stepping(self, step: Step) -> Stepping:
        """Where a step of size `step` may stop, among the ticks that are recorded."""
        ticks = self.side.history.eventful if step == "transition" else range(self.run.last + 1)
        return Stepping(self.side, step, [ticks])

    @property
    @abstractmethod
    def _expects_ticks(self) -> bool:
        """Whether the host has ticks to come, even if nothing more is asked of it."""

    @abstractmethod
    def _advance(self, seconds: float) -> None:
        """Record the ticks that have come due in `seconds`, and move the cursor if it plays."""

    @abstractmethod
    def _record(self, tick: int) -> Steps:
        """Wait until `tick` is recorded, if the host can get there without more input."""

    @abstractmethod
    def _run_on(self, step: Step) -> Steps:
        """Take a step past the end of the recording."""

    def _seek(self, cursor: Cursor) -> Steps:
        yield from self._record(cursor.tick)
        self.cursor = min(max(cursor, Cursor(0, 0)), Cursor(self.run.last))

    def _forward(self, step: Step) -> Steps:
        self._sought, stop = self.cursor, self.stepping(step).after(self.cursor)
        if stop and stop.tick <= self.run.last:
            self._stop_at(stop)
        else:
            yield from self._run_on(step)

    def _stop_at(self, stop: Cursor) -> None:
        self.animations.clear()
        self._move(stop)

    def _move(self, to: Cursor) -> None:
        """Move the cursor forward to `to`, and animate the phases that it passes in `to.tick`."""
        for flash in self._flashes(to.tick) if self.side.history.is_eventful(to.tick) else ():
            if self.cursor < Cursor(to.tick, flash.phase.index) <= to:
                self.animations[self._animated_as(flash.phase.instance)].add([flash])
        self.cursor = to

    def _flashes(self, tick: int) -> list[Flash]:
        summary = self.side.history.ticks[tick]
        return flashes(tick, summary.begun, summary.transitions)

    def _animated_as(self, instance: Instance | None) -> Instance | None:
        """The key in `animations` under which the phases of `instance` are queued."""
        return instance
