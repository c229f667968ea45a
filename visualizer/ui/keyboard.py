"""Route each key press: to the menu, to whatever is playing, or else to its action."""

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
        """The name of the action whose key is held."""
        self._wait = 0.0

    @property
    def busy(self) -> bool:
        return self._repeating is not None

    def press(self, key: str) -> None:
        """Take a key by its pyglet name, with "CTRL+" or "ALT+" before it if that is held."""
        if not (self._view.press_in_menu(key) or self._view.input.press(key)):
            self._press_hotkey(key)

    def type(self, text: str) -> None:
        """Take typed text. Punctuation counts as a hotkey, as its key varies between keyboards."""
        if not (self._view.input.type(text) or text.isalnum()):
            self._press_hotkey(text)

    def release(self, key: str) -> None:
        if BY_KEY.get(key) == self._repeating:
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
                self._wait = REPEAT_EVERY
                self._view.perform(self._repeating)

    def _press_hotkey(self, key: str) -> None:
        if (name := BY_KEY.get(key)) in self._view.actions:
            self._view.perform(name)
            self._repeating, self._wait = name if ACTIONS[name].repeats else None, REPEAT_AFTER
