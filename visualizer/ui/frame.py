"""The frame that all panels draw from, so that they all show the same moment."""

from collections.abc import Callable
from functools import cached_property
from typing import Generic, TypeVar

from msgspec import Struct

from visualizer.analysis.moment import Moment
from visualizer.analysis.side import Side
from visualizer.analysis.transitions import Instance
from visualizer.course.classroom import Classroom
from visualizer.model.names import words
from visualizer.model.recording import END
from visualizer.playback.playback import Playback
from visualizer.ui.actions import ACTIONS
from visualizer.ui.theme import Color, Theme
from visualizer.ui.view import View

T = TypeVar("T")


class Frame(Struct, frozen=True, dict=True):
    """All that the panels need for one frame: each side's moment and the window's settings."""

    view: View
    moments: tuple[Moment, ...]
    """The moment of each side."""
    colors: dict[str | None, Color]
    """The colour of each state. It is a new dict whenever a colour changes."""
    perform: Callable[[str], Callable[[], None]]
    """A function that gives the callback for a named action."""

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
    def sides(self) -> tuple[Side, ...]:
        return self.room.run.sides

    @property
    def side(self) -> Side:
        """The side whose events the cursor steps through."""
        return self.playback.side

    @cached_property
    def instances(self) -> list[Instance]:
        """The selected instance of each machine of `self.side`."""
        return self.view.choice.instances(self.side.history)

    @cached_property
    def instance(self) -> Instance:
        """The selected instance of the selected machine."""
        return self.view.choice.instance(self.side.history)

    def instance_on(self, side: int) -> Instance:
        """The instance on `side` that matches `self.instance`, or else the one selected there."""
        history = self.sides[side].history
        return self._counterpart(self.instance, side) or self.view.choice.instance(history)

    def states_of_sides(self, instance: Instance) -> list[tuple[str, str | None]]:
        """Pair each side's name with the state of that side's counterpart of `instance`.

        Only an instance that is part of `Controller.state` has counterparts.
        """
        pairs = ((moment, self._counterpart(instance, n)) for n, moment in enumerate(self.moments))
        return [(moment.side, moment.state_of(other)) for moment, other in pairs if other]

    def _counterpart(self, instance: Instance, side: int) -> Instance | None:
        track = self.side.history.tracks.get(instance)
        if track and track.key is None:
            return None
        key, moment = words(track.key if track and track.key else ""), self.moments[side]
        tracks = self.sides[side].history.tracks
        same = (part for part in moment.parts if words(tracks[part].key) == key)
        return next(same, None if moment.parts else self.sides[side].history.main)

    @property
    def followed(self) -> Moment:
        return self.moments[self.playback.followed]

    @property
    def difference(self) -> int | None:
        """The first tick on which the two sides differ, or None if they never do.

        It is also None if showing that tick would give away the answer to a lesson's question.
        """
        tick = self.room.run.difference
        return None if tick is None or tick > self.last_shown else tick

    @cached_property
    def last_shown(self) -> int:
        """The last tick whose outcome may be shown without giving away a question's answer."""
        stop, last = self.room.question, self.room.run.last
        return min(stop.tick - (stop.index != END), last) if stop else last

    @property
    def is_before_answer(self) -> bool:
        """Whether the rest of the current tick must be hidden because a question asks about it."""
        return self.followed.tick > self.last_shown

    @property
    def has_clocks(self) -> bool:
        """Whether `self.side`'s controller has a `fixed_update`, which is first due on tick 2."""
        recording = self.side.recording
        return recording.last >= 2 and recording.values(2).fixed

    def with_hotkey(self, words: str, action: str) -> str:
        return f"{words} · {ACTIONS[action].cap}" if self.view.is_interactive else words

    def color(self, state: str | None) -> Color:
        return self.colors.get(state, self.colors[None])


class LastValueCache(Generic[T]):
    """A cache with one entry."""

    def __init__(self) -> None:
        self._kept: tuple[object, T] | None = None

    def get(self, key: object, make: Callable[[], T]) -> T:
        if self._kept is None or self._kept[0] != key:
            self._kept = (key, make())
        return self._kept[1]
