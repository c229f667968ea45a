"""The one table behind the hotkeys, the buttons and the help. A view offers those it can do."""

from msgspec import Struct
from msgspec.structs import replace

from visualizer.ui.desktop import MACOS

PAUSE_KEYS = ("F8", "PAUSE")
"""The keys that pause a game, which gets all the others while it plays."""
PAUSE_CAP = "Fn+F8" if MACOS else "F8"
"""The name of the pause key. On a Mac, F8 alone starts the music player."""


class Action(Struct, frozen=True):
    """Something that a hotkey or a button does."""

    keys: tuple[str, ...]
    """The hotkeys, each by its pyglet name or the character that it types."""
    cap: str
    """The key's name as the window prints it."""
    help: str
    repeats: bool = False


ACTIONS = {
    "play": Action(
        ("RETURN", "ENTER", "NUM_ENTER", "P", *PAUSE_KEYS), "Enter", "Pause or resume (also P)"
    ),
    "back": Action(("LEFT",), "←", "Step back, while paused", repeats=True),
    "forward": Action(("RIGHT",), "→", "Step forward, while paused", repeats=True),
    "larger step": Action(("UP",), "↑", "Larger step: tick, transition"),
    "smaller step": Action(("DOWN",), "↓", "Smaller step: call, line"),
    "home": Action(("HOME",), "Home", "Go to the start"),
    "end": Action(("END",), "End", "Go to the end"),
    "previous": Action(("B",), "B", "Previous transition"),
    "next": Action(("N",), "N", "Next transition"),
    "stop": Action(("T",), "T", "Stop at every transition"),
    "difference": Action(("D",), "D", "Go to the first difference"),
    "finding": Action(("J",), "J", "Go to the next finding"),
    "other": Action(("O",), "O", "Follow the other side"),
    "machine": Action(("V",), "V", "View the next machine"),
    "instance": Action(("I",), "I", "View the next instance"),
    "ways": Action(("W",), "W", "List every way out of the state"),
    "slower": Action(("-",), "−", "Slower"),
    "faster": Action(("+", "="), "+", "Faster"),
    "restart": Action(("R",), "R", "Restart"),
    "start over": Action(("S",), "S", "Start over, with no replay"),
    "page up": Action(("PAGEUP",), "PgUp", "Previous page"),
    "page down": Action(("PAGEDOWN",), "PgDn", "Next page"),
    "menu": Action(("M",), "M", "Lessons"),
    "what if": Action(("K",), "K", "What if: switch a line off"),
    "edit": Action(("E",), "E", "Edit this file"),
    "zoom": Action(("TAB",), "Tab", "Zoom to the next panel"),
    "classes": Action(("U",), "U", "Class diagram (UML)"),
    "full screen": Action(("F",), "F", "Full screen"),
    "arrange": Action(("G",), "G", "Arrange the graph afresh"),
    "text": Action(("A",), "A", "Larger text"),
    "theme": Action(("L",), "L", "Light or dark"),
    "screenshot": Action(("C",), "C", "Save a screenshot"),
    "save": Action(("CTRL+S",), "Ctrl+S", "Save this run's keys"),
    "help": Action(("H", "?"), "H", "This help"),
    "close": Action(("ESCAPE",), "Esc", "Close this, or end a what-if"),
}
if MACOS:  # A MacBook has none of these keys, and the captions speak of PageDown.
    ACTIONS |= {
        "home": replace(ACTIONS["home"], cap="Fn+←"),
        "end": replace(ACTIONS["end"], cap="Fn+→"),
        "page up": replace(ACTIONS["page up"], cap="Fn+↑", help="Previous page (PageUp)"),
        "page down": replace(ACTIONS["page down"], cap="Fn+↓", help="Next page (PageDown)"),
        "save": replace(ACTIONS["save"], cap="Cmd+S"),
    }
BY_KEY = {key: name for name, action in ACTIONS.items() for key in action.keys}
"""The name of each hotkey's action."""
