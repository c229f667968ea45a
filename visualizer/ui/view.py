"""How the window is set, and what its actions do, whether it shows a lesson or a game."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from visualizer.analysis.transitions import Instance
from visualizer.course.room import Room
from visualizer.playback.steps import Cursor
from visualizer.ui.actions import ACTIONS
from visualizer.ui.frame import Clicks, Frame, Overlay
from visualizer.ui.player_input import PlayerInput
from visualizer.ui.regions import Regions
from visualizer.ui.shapes import Rect
from visualizer.ui.theme import DARK, LIGHT, Theme

R = TypeVar("R", bound=Room[Any])


class View(ABC, Generic[R]):
    """The settings of one window on a room. It makes each frame, and carries out the actions."""

    zooms: tuple[str, ...]
    """The panels that Tab enlarges in turn."""

    def __init__(
        self, room: R, theme: Theme = DARK, large_text: bool = False, is_interactive: bool = True
    ) -> None:
        """Make a view. One that is not interactive, as in an export, mentions no keys or clicks."""
        self.room, self.theme, self.large_text = room, theme, large_text
        self.is_interactive = is_interactive
        self.overlay: Overlay | None = None
        self.input = PlayerInput()
        self.on = Clicks(self.perform, self._seek, self._scrub, list_ways=self._list_ways)
        self._rearranged = 0
        """The number of times that the user has asked for a fresh layout of the graph."""
        self.actions: dict[str, Callable[[], object]] = {
            "play": lambda: room.playback.toggle(),
            "back": lambda: room.playback.back(),
            "forward": lambda: room.playback.forward(),
            "home": lambda: self._seek(0),
            "end": lambda: self._seek(room.playback.run.last),
            "previous": lambda: room.playback.back("transition"),
            "next": lambda: room.playback.forward("transition"),
            "stop": lambda: room.playback.swap_stopping(),
            "restart": room.restart,
            "zoom": self._next_zoom,
            "classes": self._swap_classes,
            "arrange": self._rearrange,
            "text": self._swap_text_size,
            "theme": self._swap_theme,
            "ways": lambda: self.toggle("ways"),
            "help": lambda: self.toggle("help"),
            "close": self.close,
        }
        """What each action on offer does, by its name in `ACTIONS`."""
        self._set_up()

    @abstractmethod
    def frame(self) -> Frame:
        """Gather all that the panels are to show now."""

    @abstractmethod
    def regions(self, frame: Frame, whole: Rect) -> Regions:
        """Divide the window among the panels."""

    def perform(self, name: str) -> None:
        if name not in ("help", "menu", "ways", "what if", "close"):
            self.overlay = None
        self.actions[name]()

    def press_in_overlay(self, key: str) -> bool:
        """Offer a key press to the overlay, and return whether it was taken."""
        return False

    def toggle(self, overlay: Overlay | None) -> None:
        self.overlay = None if self.overlay == overlay else overlay
        if self.overlay:
            self.room.playback.pause()

    def close(self) -> None:
        self.toggle(None)

    @abstractmethod
    def _set_up(self) -> None:
        """Add the input, the actions and the clicks that are particular to this kind of room."""

    def _settings(self, hint: str | None = None) -> dict[str, Any]:
        """The fields of a frame that are the same for every kind of room.

        `hint` is shown while the room has no notice.
        """
        playback = self.room.playback
        return {
            "theme": self.theme,
            "sides": playback.run.sides,
            "followed_side": playback.followed,
            "playing": playback.playing,
            "actions": [name for name in ACTIONS if name in self.actions] * self.is_interactive,
            "overlay": self.overlay,
            "notice": self.room.notice or hint,
            "on": self.on,
        }

    @abstractmethod
    def _select(self, instance: Instance) -> None:
        """Make the machine of `instance` the selected one."""

    def _list_ways(self, instance: Instance) -> None:
        self._select(instance)
        self.toggle("ways")

    def _seek(self, tick: int) -> None:
        self.room.playback.seek(Cursor(tick))

    def _scrub(self, ticks: int) -> None:
        self._seek(max(self.room.playback.cursor.tick + ticks, 0))

    def _next_zoom(self) -> None:
        order = (None, *self.zooms)
        at = order.index(self.room.zoom) if self.room.zoom in order else -1
        self.room.zoom = order[(at + 1) % len(order)]

    def _swap_classes(self) -> None:
        self.room.zoom = None if self.room.zoom == "classes" else "classes"

    def _rearrange(self) -> None:
        self._rearranged += 1

    def _swap_text_size(self) -> None:
        self.large_text = not self.large_text

    def _swap_theme(self) -> None:
        self.theme = LIGHT if self.theme is DARK else DARK


AnyView = View[Any]
