"""What all panels draw from, so that they all show the same moment."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from visualizer.analysis.moment import Moment
from visualizer.course.classroom import Classroom
from visualizer.course.playback import Playback
from visualizer.ui.theme import Color, Theme
from visualizer.ui.view import View

T = TypeVar("T")


@dataclass(frozen=True)
class Frame:
    view: View
    moments: tuple[Moment, ...]
    """One for each side."""
    colors: dict[str | None, Color]
    """By state. A new dict whenever a colour changes."""
    perform: Callable[[str], Callable[[], None]]
    """Gives the function that performs a named action."""

    @property
    def room(self) -> Classroom:
        return self.view.room

    @property
    def playback(self) -> Playback:
        return self.view.room.playback

    @property
    def theme(self) -> Theme:
        return self.view.theme

    @property
    def followed(self) -> Moment:
        return self.moments[self.playback.followed]

    @property
    def difference(self) -> int | None:
        """The first tick that differs, unless a question hides it."""
        tick = self.room.run.difference
        hidden = tick is not None and self.room.hides_future and tick > self.followed.tick
        return None if hidden else tick

    @property
    def has_clocks(self) -> bool:
        """Whether the followed side has a fixed_update, which is first due on tick 2."""
        recording = self.followed.side.recording
        return recording.last >= 2 and recording.values(2).fixed

    def color(self, state: str | None) -> Color:
        return self.colors.get(state, self.colors[None])


class Kept(Generic[T]):
    """The last thing made, for as long as what it was made from stays the same."""

    def __init__(self) -> None:
        self._kept: tuple[object, T] | None = None

    def get(self, key: object, make: Callable[[], T]) -> T:
        if self._kept is None or self._kept[0] != key:
            self._kept = (key, make())
        return self._kept[1]
