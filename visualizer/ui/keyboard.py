"""Turn key presses into moves and actions."""

from visualizer.ui.actions import ACTIONS, BY_KEY, MOVES
from visualizer.ui.hotkeys import Action, KeyRepeat
from visualizer.ui.view import View
from visualizer.world.keys import BITS

_MENU = {"UP": -1, "PAGEUP": -1, "DOWN": 1, "PAGEDOWN": 1}
_MENU_GROUPS = {"LEFT": -1, "RIGHT": 1, "TAB": 1}


class Keyboard:
    """The window's keyboard: it knows which keys are down, and repeats a held step."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._moving: set[str] = set()
        self._repeat = KeyRepeat(view)

    @property
    def busy(self) -> bool:
        return self._repeat.action is not None

    def press(self, key: str) -> None:
        view, playback = self._view, self._view.room.playback
        action = BY_KEY.get(key)
        if view.overlay == "menu" and key in _MENU:
            view.move_in_menu(_MENU[key])
        elif view.overlay == "menu" and key in _MENU_GROUPS:
            view.change_menu_group(_MENU_GROUPS[key])
        elif view.overlay == "menu" and (key == "SPACE" or action is ACTIONS["play"]):
            view.open(view.menu_entry)
        elif playback.playing and key in MOVES:
            self._moving.add(key)
            self._send_moves()
        elif action:
            self.perform(action)
            self._repeat.press(action)
        elif key in MOVES and not view.overlay:
            view.room.tell("Paused. Press Enter to play, or click a key on the stage to hold it.")

    def perform(self, action: Action[View]) -> None:
        if action not in (ACTIONS["help"], ACTIONS["menu"], ACTIONS["close"]):
            self._view.overlay = None
        action.run(self._view)
        self._forget_if_paused()

    def release(self, key: str) -> None:
        self._repeat.release(key)
        if key in self._moving:
            self._moving.remove(key)
            self._send_moves()

    def release_all(self) -> None:
        self._repeat.action = None
        self._moving.clear()
        self._send_moves()

    def update(self, seconds: float) -> None:
        self._forget_if_paused()
        if self._view.room.playback.playing:
            self._repeat.action = None
        if not self._view.room.playback.is_waiting:  # Repeats would pile up, and overshoot.
            self._repeat.update(seconds)

    def _forget_if_paused(self) -> None:
        if not self._view.room.playback.playing:
            self._moving.clear()

    def _send_moves(self) -> None:
        playback = self._view.room.playback
        if playback.playing:
            playback.hold(sum({BITS[MOVES[key]] for key in self._moving}))
