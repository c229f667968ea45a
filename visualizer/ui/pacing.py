"""How often each panel is redrawn during play, so that a weak laptop keeps its frame rate."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar, cast

from visualizer.ui.frame import Frame

T = TypeVar("T")


class Pace(NamedTuple):
    """When a panel is redrawn, in frames."""

    every: int
    after_transition: int
    """The panels take turns, so that no one frame has to redraw them all."""


@dataclass
class _Picture:
    """What was last drawn for a panel, and when the next is due."""

    drawn: Any
    due: int
    transition: Frame | None = None
    """The frame of a transition that it has yet to show."""


class Pacer:
    """It keeps each panel's picture until that is due. Outside play, every one always is."""

    def __init__(self) -> None:
        self._pictures: dict[str, _Picture] = {}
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
        self._pictures.clear()

    def get(self, name: str, pace: Pace, frame: Frame, draw: Callable[[Frame], T]) -> T:
        """A panel's picture. One that was put off at a transition shows that transition."""
        picture = self._pictures.get(name)
        if picture is None:
            picture = self._pictures[name] = _Picture(draw(frame), self._now + pace.every)
        elif self._is_transition:
            picture.due = min(picture.due, self._now + pace.after_transition)
            picture.transition = frame
        if picture.due <= self._now:
            picture.drawn, picture.transition = draw(picture.transition or frame), None
            picture.due = self._now + pace.every
        return cast(T, picture.drawn)
