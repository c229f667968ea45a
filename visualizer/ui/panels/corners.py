"""The round corners of the panels."""

import math
from functools import lru_cache

from visualizer.ui.shapes import Layer, Rect, Sprite
from visualizer.ui.theme import Theme

CORNER = 9


@lru_cache(maxsize=2)
def corners(whole: Rect, panels: tuple[Rect, ...], theme: Theme) -> Layer:
    """A layer that makes `panels` look rounded, by covering corners with the window's colour."""
    layer = Layer(whole)
    for panel in panels:
        left, right = panel.x, panel.right - CORNER
        top, bottom = panel.y, panel.bottom - CORNER
        for x in (left, right):
            for y in (top, bottom):
                rect, angle = Rect(x, y, CORNER, CORNER), math.pi * (y == bottom)
                mirrored = (x == right) != (y == bottom)
                layer.shapes.append(
                    Sprite("corner", rect, theme.window, angle, mirrored, smooth=False)
                )
    return layer
