"""The one table behind this window's hotkeys and buttons. A game that plays gets all but F8."""

from typing import Literal

from msgspec import Struct

from visualizer.playback.live_game import LiveGame
from visualizer.ui.desktop import MACOS
from visualizer.ui.hotkeys import Action
from visualizer.ui.theme import DARK, LIGHT, Theme

PAUSE_KEYS = ("F8", "PAUSE")
PAUSE_CAP = "Fn+F8" if MACOS else "F8"
"""The name of the pause key. On a Mac, F8 alone starts the music player."""
Zoom = Literal["game", "graph", "code"] | None
_ZOOMS: tuple[Zoom, ...] = (None, "game", "graph", "code")


class GameView(Struct):
    """The game that the window shows, and the window's theme and zoom."""

    game: LiveGame
    theme: Theme = DARK
    zoom: Zoom = None

    def next_zoom(self) -> None:
        self.zoom = _ZOOMS[(_ZOOMS.index(self.zoom) + 1) % len(_ZOOMS)]

    def swap_theme(self) -> None:
        self.theme = LIGHT if self.theme is DARK else DARK


# fmt: off
GAME_ACTIONS: dict[str, Action[GameView]] = {
    "play": Action((*PAUSE_KEYS, "RETURN", "ENTER", "NUM_ENTER", "P"), PAUSE_CAP, "Pause",
                   lambda view: view.game.toggle()),
    "back": Action(("LEFT",), "←", "", lambda view: view.game.back(), repeats=True),
    "forward": Action(("RIGHT",), "→", "Frame", lambda view: view.game.forward(), repeats=True),
    "previous": Action(("B",), "B", "", lambda view: view.game.previous_transition()),
    "next": Action(("N",), "N", "Transition", lambda view: view.game.next_transition()),
    "stop": Action(("T",), "T", "Stop at each", lambda view: view.game.swap_stopping()),
    "replay": Action(("R",), "R", "Replay", lambda view: view.game.restart()),
    "machine": Action(("V",), "V", "Machine", lambda view: view.game.next_machine()),
    "instance": Action(("I",), "I", "Instance", lambda view: view.game.next_instance()),
    "zoom": Action(("TAB",), "Tab", "Zoom", GameView.next_zoom),
    "afresh": Action(("S",), "S", "Start over", lambda view: view.game.start_afresh()),
    "theme": Action(("L",), "L", "Light", GameView.swap_theme),
    "home": Action(("HOME",), "Home", "", lambda view: view.game.seek(0)),
    "end": Action(("END",), "End", "", lambda view: view.game.seek(view.game.history.last)),
}
# fmt: on
GAME_ACTION_OF = {key: action for action in GAME_ACTIONS.values() for key in action.keys}
