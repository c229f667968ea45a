"""The actions of a window's hotkeys, and the repeating of one whose key is held."""

from collections.abc import Callable
from typing import Generic, TypeVar

from msgspec import Struct

REPEAT_AFTER, REPEAT_EVERY = 0.4, 0.06
_View = TypeVar("_View")


class Action(Struct, Generic[_View], frozen=True):
    """Something that a hotkey or a button does to a window's view."""

    keys: tuple[str, ...]
    cap: str
    """The key's name as the window prints it."""
    help: str
    run: Callable[[_View], object]
    repeats: bool = False


class KeyRepeat(Generic[_View]):
    """A timer that repeats the action of a held key.

    The system's own repeat is not used, because it cannot tell whether a key was already down
    before a pause.
    """

    def __init__(self, view: _View) -> None:
        self.action: Action[_View] | None = None
        self._view, self._wait = view, 0.0

    def press(self, action: Action[_View]) -> None:
        self.action, self._wait = action if action.repeats else None, REPEAT_AFTER

    def release(self, key: str) -> None:
        if self.action and key in self.action.keys:
            self.action = None

    def update(self, seconds: float) -> None:
        self._wait -= seconds
        if self.action and self._wait <= 0:
            self._wait = REPEAT_EVERY
            self.action.run(self._view)
