"""Route each key press: to an overlay, to whatever is playing, or else to its action."""

from visualizer.ui.actions import ACTIONS, BY_KEY
from visualizer.ui.view import AnyView

REPEAT_AFTER, REPEAT_EVERY = 0.4, 0.06


class Keyboard:
    """The window's keyboard, which repeats a step while its key is held.

    The system's own repeat is not used, because it cannot tell whether a key was already down
    before a pause.
    """

    def __init__(self, view: AnyView) -> None:
        self._view = view
        self._repeating: str | None = None
        """The key that is held, if it repeats."""
        self._wait = 0.0

    @property
    def busy(self) -> bool:
        return self._repeating is not None

    def press(self, key: str) -> None:
        """Take a key by its pyglet name, with "CTRL+" or "ALT+" before it if that is held."""
        self._wait = REPEAT_AFTER
        if self._view.press_in_overlay(key):
            self._repeating = key if key in ("UP", "DOWN") else None
        elif not self._view.input.press(key):
            self._press_hotkey(key)

    def type(self, text: str) -> None:
        """Take typed text. Punctuation counts as a hotkey, as its key varies between keyboards."""
        if not (self._view.input.type(text) or text.isalnum()):
            self._press_hotkey(text)

    def release(self, key: str) -> None:
        if key == self._repeating:
            self._repeating = None
        self._view.input.release(key)

    def release_all(self) -> None:
        self._repeating = None
        self._view.input.release_all()

    def update(self, seconds: float) -> None:
        playback = self._view.room.playback
        if playback.playing:
            self._repeating = None
        if not playback.is_waiting:  # Repeats would pile up, and overshoot.
            self._wait -= seconds
            if self._repeating and self._wait <= 0:
                self.press(self._repeating)
                self._wait = REPEAT_EVERY

    def _press_hotkey(self, key: str) -> None:
        if (name := BY_KEY.get(key)) in self._view.actions:
            self._view.perform(name)
            self._repeating = key if ACTIONS[name].repeats else None
