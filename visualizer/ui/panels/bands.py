"""What a lesson's timeline and a game's are both drawn with: a state's band, and the playhead."""

import math
from functools import lru_cache

from visualizer.typeface import text_width
from visualizer.ui.shapes import TEXT, Layer, Rect, Shape, Sprite, Text, around
from visualizer.ui.theme import Color, Theme, ink

POINTER = 12


@lru_cache(maxsize=512)
def band_shapes(band: Rect, name: str, color: Color, marks: tuple[float, ...]) -> list[Shape]:
    layer, x = Layer(band), band.x + 6
    layer.box(band, color, 4)
    for mark in marks:
        if x - 12 < mark < x + text_width(name, TEXT, "bold") + 12:
            x = mark + 14
    # A short band still gets its initial, so that its colour does not stand alone.
    room = band.right - x - 2
    if room < min(text_width(name, TEXT, "bold"), 44):
        name, x = name[0], x - 3
    if text_width(name[0], TEXT, "bold") <= band.right - x:
        layer.text(x, band.centre[1], name, ink(color), TEXT, "bold", room=max(room, TEXT))
    return layer.shapes


def playhead(theme: Theme, rect: Rect, x: float, height: float, under: list[Shape]) -> Layer:
    """A line down from the top of a timeline, which passes behind the labels `under` it."""
    layer = Layer(Rect(rect.x, rect.y - POINTER / 2, rect.width, rect.height + POINTER / 2))
    for top, bottom in _between_labels(under, x, rect.y, rect.y + height):
        layer.box(Rect(x - 2.5, top, 5, bottom - top), theme.window)
        layer.box(Rect(x - 1.5, top, 3, bottom - top), theme.text)
    pointer = around(x, rect.y, POINTER * 0.75, POINTER * 1.25)
    layer.shapes.append(Sprite("arrowhead", pointer, theme.text, math.pi / 2))
    return layer


def _between_labels(
    shapes: list[Shape], x: float, top: float, bottom: float
) -> list[tuple[float, float]]:
    """The stretches of an upright line that no label is on."""
    labels = sorted(
        text.y
        for text in shapes
        if isinstance(text, Text)
        and text.x - 3 < x < text.x + text_width(text.text, text.size, text.face) + 3
    )
    tops, bottoms = [top, *(y + 9 for y in labels)], [*(y - 7 for y in labels), bottom]
    return [(a, b) for a, b in zip(tops, bottoms, strict=True) if a < b]
