"""A player and keys that note what is asked of them, so that the rest can be left out.

All that a tick can ask of the keys is one number, its answers: a bit for each key that is down,
above them a bit for each that was down on the tick before, and above those two for the axis.
"""

from collections.abc import Callable
from typing import Any

from visualizer.world.keys import AXIS, BITS, Keys, key_bit
from visualizer.world.scene import Scene

WIDTH = len(BITS)
ALL_KEYS = (1 << WIDTH) - 1

_RAW_KEYS = {"now": ALL_KEYS, "before": ALL_KEYS << WIDTH}
_PLAIN = (int, float, str)
_get = object.__getattribute__


def answers(now: int, before: int) -> int:
    # Left and right together give the same axis as neither, and need no tick of their own.
    axis = 0 if now & AXIS == AXIS else now & AXIS
    return now | before << WIDTH | axis << 2 * WIDTH


def previous_keys(bits: int) -> int:
    return bits >> WIDTH & ALL_KEYS


def keys_asked(bits: int) -> int:
    """A bit mask of the keys that a controller tested on this tick, singly or through the axis.

    `bits` is laid out as `answers` packs it. Its bits for the previous tick's keys are dropped.
    """
    return (bits | bits >> 2 * WIDTH) & ALL_KEYS


class Usage:
    """A record of what a controller has used of the keys and the player."""

    def __init__(self, scene: type[Scene]) -> None:
        self.asked = 0
        """The bits of `answers` that the controller has asked for."""
        self.used_x = False
        self.doubt: str | None = None
        """A clause that says what the controller used that a situation leaves out, or None."""
        self._inside = False
        self.keys = self._keys()
        self.scene = self._scene(scene)

    def around(self, function: Callable[..., Any], *arguments: object) -> Any:
        """Call the controller's `function`. Only inside it is use of the player and keys noted."""
        self._inside = True
        try:
            return function(*arguments)
        finally:
            self._inside = False

    def _touch(self, name: str) -> None:
        if name == "x":
            self.used_x = True
        elif name == "_tick":
            self.doubt = "the code reads the clock"
        elif name.startswith("__") and name != "__class__":
            self.doubt = f"the code uses the player's {name}"

    def _scene(usage, scene: Any) -> type[Scene]:
        class Watched(scene):  # type: ignore[misc]
            def __init__(self) -> None:
                self.keys = usage.keys(scene.KEYS)
                # A field that was never set must look like one that was set to its first value.
                first = {name: getattr(scene, name, None) for name in scene.FIELDS}
                self.__dict__.update((k, v) for k, v in first.items() if isinstance(v, _PLAIN))
                super().__init__()

            def __getattribute__(self, name: str) -> Any:
                if usage._inside:
                    usage._touch(name)
                return _get(self, name)

            def __setattr__(self, name: str, value: object) -> None:
                if usage._inside:
                    usage._touch(name)
                    if name in ("keys", "__class__"):
                        usage.doubt = f"the code replaces the player's {name}"
                super().__setattr__(name, value)

            def __delattr__(self, name: str) -> None:
                usage.doubt = f"the code deletes the player's {name}"
                super().__delattr__(name)

        Watched.__name__ = scene.__name__
        return Watched

    def _keys(usage) -> type[Keys]:
        class Watched(Keys):
            def held(self, name: str) -> bool:
                bit = key_bit(name, _get(self, "_bits"))
                usage.asked |= bit
                return bool(_get(self, "now") & bit)

            def pressed(self, name: str) -> bool:
                bit = key_bit(name, _get(self, "_bits"))
                down = _get(self, "now") & bit
                usage.asked |= bit | down << WIDTH
                return bool(down & ~_get(self, "before"))

            @property
            def axis(self) -> int:
                asked, axis = usage.asked, super().axis
                usage.asked = asked | AXIS << 2 * WIDTH
                return axis

            def __getattribute__(self, name: str) -> Any:
                if usage._inside:
                    usage.asked |= _RAW_KEYS.get(name, 0)
                    usage._touch(name)
                return _get(self, name)

            def __setattr__(self, name: str, value: object) -> None:
                if usage._inside and name in (*_RAW_KEYS, "__class__", "held"):
                    usage.doubt = "the code sets the keys"
                super().__setattr__(name, value)

        Watched.__name__ = Keys.__name__
        return Watched
