"""How often each panel is redrawn during play, so that a weak laptop keeps its frame rate."""

from bisect import bisect_right
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, cast

from msgspec import Struct

from visualizer.ui.frame import Frame

T = TypeVar("T")


class Pace(NamedTuple):
    """When a panel is redrawn, in frames."""

    every: int
    after_transition: int
    """The panels take turns, so that no one frame has to redraw them all."""


class _KeptPanel(Struct):
    """What was last drawn for a panel, and when the next is due."""

    drawn: Any
    due: int
    transition: Frame | None = None
    """The frame of a transition that it has yet to show."""


class Pacer:
    """Decides which panels a frame of play redraws. When paused, every frame redraws them all."""

    def __init__(self) -> None:
        self._panels: dict[str, _KeptPanel] = {}
        self._now = 0
        self._setting: object = None
        self._transitions: list[int] = []
        self._is_transition = False

    def begin(self, frame: Frame, size: tuple[float, float], may_lag: bool) -> None:
        """Start a frame."""
        room, tick = frame.room, frame.followed.tick
        setting = (size, room.run, room.slide, room.notice, frame.difference)
        if not (may_lag and frame.playback.playing and setting == self._setting):
            self.forget()
        transitions = [bisect_right(side.history.eventful, tick) for side in frame.sides]
        self._is_transition = transitions != self._transitions
        self._setting, self._transitions = setting, transitions
        self._now += 1

    def forget(self) -> None:
        """Have every panel redrawn."""
        self._panels.clear()

    def get(self, name: str, pace: Pace, frame: Frame, draw: Callable[[Frame], T]) -> T:
        """The panel, redrawn if it is due. After a transition, it draws the transition's frame."""
        panel = self._panels.get(name)
        if panel is None:
            panel = self._panels[name] = _KeptPanel(draw(frame), self._now + pace.every)
        elif self._is_transition:
            panel.due = min(panel.due, self._now + pace.after_transition)
            panel.transition = frame
        if panel.due <= self._now:
            panel.drawn, panel.transition = draw(panel.transition or frame), None
            panel.due = self._now + pace.every
        return cast(T, panel.drawn)
