"""Key scripts over the real keyboard and mouse: `wait:60 right+space:20 click@300x200:5`."""

import re
import string
from collections import defaultdict

from msgspec import Struct

from visualizer.errors import nearest
from visualizer.world.keys import bad_item, script_items

Input = tuple[str | int | float | bool, ...]
"""One input to a game, as a tuple.

It is ("key", name, is down, text), ("text", text), ("move", x, y), ("button", number, is down),
("wheel", x, y), ("close",), or ("late", ticks) where a slow frame moved the clock on.
"""

_MARKS = "space minus equal comma period slash semicolon apostrophe bracketleft bracketright grave"
_TYPED = dict(zip([*_MARKS.split(), "backslash"], " -=,./;'[]`\\", strict=True))
_TYPED |= {character: character for character in string.ascii_lowercase + string.digits}
KEYS = (
    *_TYPED,
    *"left right up down enter escape tab backspace delete insert home end pageup pagedown".split(),
    *"lshift rshift lctrl rctrl lalt ralt num_enter".split(),
    *(f"f{number}" for number in range(1, 13)),
    *(f"num_{number}" for number in range(10)),
)
"""The names of the keys, which are pyglet's in lower case."""
ALIASES = {"return": "enter", "esc": "escape", "shift": "lshift", "ctrl": "lctrl", "alt": "lalt"}
_CLICK = re.compile(r"click@(\d{1,5})[x×](\d{1,5})")


class GameScript(Struct, frozen=True):
    """A parsed key script: the inputs by tick, and the script's length in ticks."""

    inputs: dict[int, list[Input]] = {}
    ticks: int = 0
    held: tuple[tuple[int, str], ...] = ()
    """Each item's first tick, and its keys as they were written."""


class HeldInput:
    """The keys and mouse buttons that are held down in a game."""

    def __init__(self) -> None:
        self._releases: dict[tuple[object, ...], Input] = {}

    def releases(self) -> list[Input]:
        return list(self._releases.values())

    def note(self, given: Input) -> bool:
        """Record a press or release, and return False if it releases something that is not held."""
        match given:
            case ("key", name, True, _):
                self._releases["key", name] = ("key", name, False, "")
            case ("button", number, True):
                self._releases["button", number] = ("button", number, False)
            case ("key" | "button" as kind, which, *_):
                return self._releases.pop((kind, which), None) is not None
        return True


def parse_game_script(text: str) -> GameScript:
    inputs: dict[int, list[Input]] = defaultdict(list)
    tick, down, held = 1, list[str](), []
    for names, ticks in [*script_items(text), ("wait", None)]:
        keys = [] if names == "wait" else [_key(name, names) for name in names.split("+")]
        if ticks != 0:
            inputs[tick] += [_release(key) for key in down if key not in keys]
            for key in dict.fromkeys(key for key in keys if key not in down):
                inputs[tick] += _press(key, "lshift" in keys or "rshift" in keys)
            held.append((tick, names))
            tick, down = tick + (ticks or 0), list(dict.fromkeys(keys))
    return GameScript({t: items for t, items in inputs.items() if items}, tick - 1, tuple(held))


def _key(name: str, item: str) -> str:
    if (name := ALIASES.get(name, name)) in KEYS or _CLICK.fullmatch(name):
        return name
    if name.startswith("click"):
        raise bad_item(item, "write a click with its pixel, as in click@300x200:5.")
    hint = f" Did you mean {near!r}?" if (near := nearest(name, KEYS)) else ""
    raise bad_item(
        item,
        f"there is no key called {name[:40]!r}.{hint} "
        "Keys are a to z, 0 to 9, left, right, up, down, space, enter, escape, tab and so on.",
    )


def _press(key: str, is_shifted: bool) -> list[Input]:
    if click := _CLICK.fullmatch(key):
        return [("move", int(click[1]), int(click[2])), ("button", 1, True)]
    text = _TYPED.get(key, "")
    return [("key", key, True, text.upper() if is_shifted else text)]


def _release(key: str) -> Input:
    return ("button", 1, False) if _CLICK.fullmatch(key) else ("key", key, False, "")
