"""What the player's keys do: they become a lesson's moves, or go to a game as they are."""

from visualizer.course.open_lesson import OpenLesson
from visualizer.hosts.game.script import Input
from visualizer.playback.game_playback import GamePlayback
from visualizer.ui.actions import BY_KEY, PAUSE_KEYS
from visualizer.world.keys import BITS

MOVES = {
    "LEFT": "left",
    "RIGHT": "right",
    "SPACE": "jump",
    "UP": "jump",
    "DOWN": "down",
    "X": "action",
}
"""The move for each key, while a lesson plays."""


class PlayerInput:
    """A taker of the input that is meant for what is playing. This base class takes none."""

    def press(self, key: str) -> bool:
        """Offer a key press, and return whether it was taken, so that it is no hotkey."""
        return False

    def type(self, text: str) -> bool:
        """Offer the text that a key press typed, and return whether it was taken."""
        return False

    def release(self, key: str) -> None:
        pass

    def release_all(self) -> None:
        pass

    def add(self, given: Input) -> None:
        """Take a movement or a click of the mouse over the game's picture."""

    def send(self) -> None:
        """Pass on what was gathered, once the window has no more events."""


class Moves(PlayerInput):
    """The keys that move a lesson's character."""

    def __init__(self, room: OpenLesson) -> None:
        self._room = room
        self._down: set[str] = set()

    def press(self, key: str) -> bool:
        if key in MOVES and self._room.playback.playing:
            self._hold(self._held | {key})
            return True
        if key in MOVES and key not in BY_KEY:
            self._room.tell("Paused. Press Enter to play, or click a key on the stage to hold it.")
        return False

    def release(self, key: str) -> None:
        if key in self._held:
            self._hold(self._held - {key})

    def release_all(self) -> None:
        self._hold(set())

    @property
    def _held(self) -> set[str]:
        """The keys that are down, without those that a pause has let go of."""
        return self._down if self._room.playback.held else set()

    def _hold(self, keys: set[str]) -> None:
        self._down = keys
        if self._room.playback.playing:
            self._room.playback.hold(sum({BITS[MOVES[key]] for key in keys}))


class GameInput(PlayerInput):
    """The keys and mouse of a game, gathered first since a key's text comes in a later event."""

    def __init__(self, playback: GamePlayback) -> None:
        self._playback = playback
        self._gathered: list[Input] = []
        self._is_taken = False
        """Whether the game got the last key press, and so must get its text."""

    def press(self, key: str) -> bool:
        key = key.rpartition("+")[2]
        self._is_taken = self._playback.playing and key not in PAUSE_KEYS
        if self._is_taken:
            self.add(("key", _name(key), True, ""))
        else:
            self.send()
        return self._is_taken

    def type(self, text: str) -> bool:
        if self._is_taken and text.isprintable():
            match self._gathered[-1:]:
                case [("key", name, True, "")]:
                    self._gathered[-1] = ("key", name, True, text)
                case _:
                    self.add(("text", text))
        return self._playback.playing

    def release(self, key: str) -> None:
        self.add(("key", _name(key), False, ""))

    def release_all(self) -> None:
        self.send()
        if self._playback.playing:
            self._playback.release_all()

    def add(self, given: Input) -> None:
        if self._playback.playing:
            if given[0] == "move" and self._gathered and self._gathered[-1][0] == "move":
                self._gathered.pop()
            self._gathered.append(given)

    def send(self) -> None:
        gathered, self._gathered = self._gathered, []
        self._playback.give(gathered)


def _name(key: str) -> str:
    """Convert pyglet's name for a key to the name that key scripts use."""
    return "enter" if key == "RETURN" else key.lower().lstrip("_")
