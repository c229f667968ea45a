"""The things that pyglet reports differently on Windows, macOS and X11, made alike."""

import math
import sys

WINDOWS, MACOS = sys.platform == "win32", sys.platform == "darwin"

FIRST_SIZE = (1280, 720)
BARS = 80
"""Points of a screen's height that go to the title bar, and to the taskbar or the menu bar."""


def first_size(width: int, height: int, ratio: float) -> tuple[int, int]:
    """The window's opening size in points, on a screen of this size and pixel ratio."""
    if not MACOS:  # There a screen is measured in points already.
        width, height = int(width / ratio), int(height / ratio)
    return min(FIRST_SIZE[0], width), min(FIRST_SIZE[1], height - BARS)


class Wheel:
    """A mouse wheel or a trackpad, whose small movements add up to whole notches."""

    def __init__(self) -> None:
        self._part = 0.0

    def turn(self, amount: float) -> int:
        """Add a wheel movement, and return the whole notches turned. Positive scrolls up."""
        if MACOS:  # pyglet flips the wheel there, along with the pointer's own movement.
            amount = -amount
        if amount * self._part < 0:
            self._part = 0.0
        self._part, notches = math.modf(self._part + amount)
        return int(notches)


def wheel_position(x: float, y: float, ratio: float) -> tuple[float, float]:
    """Convert a wheel event's position to points. On Windows, pyglet gives it in pixels."""
    return (x / ratio, y / ratio) if WINDOWS else (x, y)
