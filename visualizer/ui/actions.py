"""The one table behind the hotkeys, the buttons and the help."""

from msgspec.structs import replace

from visualizer.playback.steps import Cursor
from visualizer.ui.desktop import MACOS
from visualizer.ui.hotkeys import Action
from visualizer.ui.view import View

MOVES = {
    "LEFT": "left",
    "RIGHT": "right",
    "SPACE": "jump",
    "UP": "jump",
    "DOWN": "down",
    "X": "action",
}
"""The move for each key while playing. A key is its pyglet name or the character it types."""


def _follow_other(view: View) -> None:
    playback = view.room.playback
    playback.follow((playback.followed + 1) % len(playback.run.sides))


def _swap_stopping(view: View) -> None:
    view.room.playback.stop_at_transitions ^= True


def _end(view: View) -> None:
    view.room.playback.seek(Cursor(view.room.run.last))


# fmt: off
ACTIONS: dict[str, Action[View]] = {
    "play": Action(("RETURN", "ENTER", "NUM_ENTER", "P"), "Enter", "Pause or resume (also P)",
                   lambda view: view.room.playback.toggle()),
    "back": Action(("LEFT",), "←", "Step back, while paused",
                   lambda view: view.room.playback.back(), repeats=True),
    "forward": Action(("RIGHT",), "→", "Step forward, while paused",
                      lambda view: view.room.playback.forward(), repeats=True),
    "larger step": Action(("UP",), "↑", "Larger step: tick, transition",
                          lambda view: view.room.playback.change_step(-1)),
    "smaller step": Action(("DOWN",), "↓", "Smaller step: call, line",
                           lambda view: view.room.playback.change_step(1)),
    "home": Action(("HOME",), "Home", "Go to the start",
                   lambda view: view.room.playback.seek(Cursor(0))),
    "end": Action(("END",), "End", "Go to the end", _end),
    "previous": Action(("B",), "B", "Previous transition",
                       lambda view: view.room.playback.back("transition")),
    "next": Action(("N",), "N", "Next transition",
                   lambda view: view.room.playback.forward("transition")),
    "stop": Action(("T",), "T", "Stop at every transition", _swap_stopping),
    "difference": Action(("D",), "D", "Go to the first difference", View.go_to_difference),
    "other": Action(("O",), "O", "Follow the other side", _follow_other),
    "machine": Action(("V",), "V", "View the next machine", View.next_machine),
    "instance": Action(("I",), "I", "View the next instance", View.next_instance),
    "slower": Action(("-",), "−", "Slower", lambda view: view.room.playback.change_speed(-1)),
    "faster": Action(("+", "="), "+", "Faster", lambda view: view.room.playback.change_speed(1)),
    "restart": Action(("R",), "R", "Restart", lambda view: view.room.restart()),
    "page up": Action(("PAGEUP",), "PgUp", "Previous page", lambda view: view.room.turn_page(-1)),
    "page down": Action(("PAGEDOWN",), "PgDn", "Next page", lambda view: view.room.turn_page(1)),
    "menu": Action(("M",), "M", "Lessons", lambda view: view.toggle("menu")),
    "zoom": Action(("TAB",), "Tab", "Zoom to the next panel", View.next_zoom),
    "classes": Action(("U",), "U", "Class diagram (UML)", View.swap_classes),
    "full screen": Action(("F",), "F", "Full screen",
                          lambda view: view.window_jobs["full screen"]()),
    "arrange": Action(("G",), "G", "Arrange the graph afresh", View.rearrange),
    "text": Action(("A",), "A", "Larger text", View.swap_text_size),
    "theme": Action(("L",), "L", "Light or dark", View.swap_theme),
    "screenshot": Action(("C",), "C", "Save a screenshot",
                         lambda view: view.window_jobs["screenshot"]()),
    "save": Action(("CTRL+S",), "Ctrl+S", "Save this run's keys", View.save_keys),
    "help": Action(("H", "?"), "H", "This help", lambda view: view.toggle("help")),
    "close": Action(("ESCAPE",), "Esc", "Close this", View.close),
}
# fmt: on
if MACOS:  # A MacBook has none of these keys, and the captions speak of PageDown.
    ACTIONS |= {
        "home": replace(ACTIONS["home"], cap="Fn+←"),
        "end": replace(ACTIONS["end"], cap="Fn+→"),
        "page up": replace(ACTIONS["page up"], cap="Fn+↑", help="Previous page (PageUp)"),
        "page down": replace(ACTIONS["page down"], cap="Fn+↓", help="Next page (PageDown)"),
        "save": replace(ACTIONS["save"], cap="Cmd+S"),
    }
BY_KEY = {key: action for action in ACTIONS.values() for key in action.keys}
