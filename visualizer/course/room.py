"""What a window shows, short of drawing: a playback, and the user's place in it."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from visualizer.playback.playback import Playback

NOTICE_SECONDS = 4.0
P = TypeVar("P", bound=Playback[Any])


class Room(ABC, Generic[P]):
    """An open lesson or game, with its playback, its enlarged panel and a passing notice."""

    playback: P

    def __init__(self) -> None:
        self.zoom: str | None = None
        self.notice: str | None = None
        self.wake: Callable[[], object] = lambda: None
        """A callback that asks the window for a frame. Any thread may call it."""
        self._notice_left = 0.0

    @property
    def busy(self) -> bool:
        """Whether the window's contents will change without any further input."""
        return self.playback.busy or self.notice is not None

    @property
    def is_over(self) -> bool:
        """Whether there is nothing more to show, so that the window should close."""
        return False

    @property
    @abstractmethod
    def title(self) -> str: ...

    def tell(self, notice: str, seconds: float = NOTICE_SECONDS) -> None:
        self.notice, self._notice_left = notice, seconds

    def update(self, seconds: float) -> None:
        self.playback.update(seconds)
        self._notice_left -= seconds
        if self._notice_left <= 0:
            self.notice = None

    @abstractmethod
    def restart(self) -> None: ...
