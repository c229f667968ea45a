"""The routing of keys: to the game while it plays, and to statelab while it is paused."""

from visualizer.hosts.game.script import Input
from visualizer.ui.hotkeys import KeyRepeat
from visualizer.ui.live.actions import GAME_ACTION_OF, PAUSE_KEYS, GameView


class GameKeyboard:
    """A router of key events: to the game while it plays, or else to statelab's hotkeys.

    The game's input is gathered before it is sent, since a key's text comes in a later event.
    """

    def __init__(self, view: GameView) -> None:
        self._view = view
        self._gathered: list[Input] = []
        self.repeat = KeyRepeat(view)
        self._is_ours = False
        """Whether statelab took the last key press, so that the game must not get its text."""

    def press(self, key: str) -> None:
        self._is_ours = key in PAUSE_KEYS or not self._view.game.playing
        if not self._is_ours:
            self.add(("key", _name(key), True, ""))
        elif action := GAME_ACTION_OF.get(key):
            self.send()
            action.run(self._view)
            self.repeat.press(action)

    def release(self, key: str) -> None:
        self.repeat.release(key)
        self.add(("key", _name(key), False, ""))

    def type(self, text: str) -> None:
        if self._is_ours or not text.isprintable():
            return
        match self._gathered[-1:]:
            case [("key", name, True, "")]:
                self._gathered[-1] = ("key", name, True, text)
            case _:
                self.add(("text", text))

    def add(self, given: Input) -> None:
        if self._view.game.playing:
            if given[0] == "move" and self._gathered and self._gathered[-1][0] == "move":
                self._gathered.pop()
            self._gathered.append(given)

    def send(self) -> None:
        gathered, self._gathered = self._gathered, []
        self._view.game.give(gathered)

    def release_all(self) -> None:
        self.repeat.action = None
        self.send()
        self._view.game.release_all()


def _name(key: str) -> str:
    """Convert pyglet's name for a key to the name that key scripts use."""
    return "enter" if key == "RETURN" else key.lower().lstrip("_")
