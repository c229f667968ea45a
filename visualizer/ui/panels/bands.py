"""The parts of the timeline: an axis, bands, and the playhead."""

import math
from functools import lru_cache

from visualizer.typeface import text_width
from visualizer.ui.frame import Clicks
from visualizer.ui.palette import StateColors
from visualizer.ui.shapes import TEXT, Layer, Rect, Shape, Sprite, Target, Text, around
from visualizer.ui.theme import Color, Theme, ink

BAND, PAD, POINTER = 23, 4, 12
LONGEST = 1200
"""The most ticks in view."""


class TickAxis:
    """A timeline's axis: the range of ticks in view, and the x of each tick."""

    def __init__(self) -> None:
        self.start, self.span = 0, LONGEST
        self.track = Rect(0, 0, 1, 1)

    @property
    def stop(self) -> int:
        return self.start + self.span

    def place(self, timeline: Rect, indent: float) -> None:
        """Position the axis in `timeline`, leaving `indent` on the left for the rows' names."""
        self.track = Rect(
            timeline.x + indent, timeline.y + PAD / 2, timeline.width - indent - 10, BAND - 2
        )

    def x(self, tick: float) -> float:
        return self.track.x + (tick - self.start) / self.span * self.track.width

    def row(self, number: int) -> Rect:
        return self.track._replace(y=self.track.y + number * BAND)

    def band(
        self,
        colors: StateColors,
        row: Rect,
        state: str | None,
        ticks: range,
        marks: tuple[float, ...] = (),
    ) -> list[Shape]:
        """The shapes of a timeline bar, which shows that `state` was current during `ticks`.

        The state's name is moved clear of each x in `marks`.
        """
        left = self.x(ticks.start)
        band = Rect(left, row.y, max(self.x(ticks.stop) - left - 1, 1), row.height)
        color = colors.color(state) if state else colors.theme.raised
        return _band(band, state or "no state", color, marks)

    def target(self, rect: Rect, on: Clicks) -> Target:
        """Make a mouse target that moves through the ticks by a drag or a scroll."""

        def drag(x: float) -> None:
            share = min(max((x - self.track.x) / self.track.width, 0), 0.9999)
            on.seek(self.start + int(share * self.span))

        def scroll(notches: float) -> None:
            on.scrub(-round(notches * self.span / 20))

        return Target(rect, drag=drag, scroll=scroll)


@lru_cache(maxsize=512)
def _band(band: Rect, name: str, color: Color, marks: tuple[float, ...]) -> list[Shape]:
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
    """Draw the vertical line that marks the current tick, leaving gaps for text in `under`."""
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
    """The (top, bottom) stretches of the vertical line at `x` that cross no text in `shapes`."""
    texts = (shape for shape in shapes if isinstance(shape, Text))
    labels = sorted(text.y for text in texts if text.x - 3 < x < text.rect.right + 3)
    tops, bottoms = [top, *(y + 9 for y in labels)], [*(y - 7 for y in labels), bottom]
    return [(a, b) for a, b in zip(tops, bottoms, strict=True) if a < b]
