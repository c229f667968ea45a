"""Drawings to take away, as layers: the window without its hotkeys, and a machine on its own."""

from typing import NamedTuple

from msgspec.structs import replace

from visualizer.model.machine import Machine
from visualizer.ui.layouts import lay_out_here
from visualizer.ui.palette import colors_of
from visualizer.ui.panels import diagram
from visualizer.ui.regions import CONTROLS, GAP, scale_for
from visualizer.ui.screen import Screen
from visualizer.ui.shapes import Layer, Rect
from visualizer.ui.theme import Theme
from visualizer.ui.view import AnyView

GRAPH = (640, 360)
ENLARGEMENTS = (1, 1.5, 2.25)
"""The factors by which to enlarge a graph, tried in turn until every label has room."""
LARGEST = 4096
"""The most pixels along either side of a graph, which any OpenGL can draw."""


class Illustration(NamedTuple):
    """A picture for export: its layers, the area that they fill, and its scale."""

    layers: list[Layer]
    area: Rect
    scale: float
    """The number of pixels per point."""

    @property
    def size(self) -> tuple[int, int]:
        return round(self.area.width * self.scale), round(self.area.height * self.scale)


def of_window(view: AnyView, size: tuple[int, int]) -> Illustration:
    """Draw the window as an illustration without the hotkey bar, whose space the panels fill."""
    scale = scale_for(size, 1, view.large_text)
    area = Rect(0, 0, size[0] / scale, size[1] / scale)
    screen = Screen(view)
    layers = screen.layers(area.width, area.height + CONTROLS - GAP / 2)
    assert screen.regions
    return Illustration([one for one in layers if one.clip != screen.regions.controls], area, scale)


def of_machine(
    machine: Machine, theme: Theme, size: tuple[int, int] | None
) -> tuple[Illustration, int]:
    """Draw `machine`, and return the illustration and the number of labels left out.

    The illustration is `size` pixels large, or as large as it needs if `size` is None.
    """
    width, height = size or GRAPH
    for factor in ENLARGEMENTS:
        picture = lay_out_here(machine, width * factor - 2 * GAP, height * factor - 2 * GAP, None)
        labelled = diagram.labelled(picture, None, {}, set())
        if not (left_out := sum(bool(a.label) for a in picture.arrows) - len(labelled)):
            break
    across, down = picture.width + 2 * GAP, picture.height + 2 * GAP
    if size:
        scale = min(width / across, height / down)
        area = Rect(0, 0, width / scale, height / scale)
    else:
        scale, area = min(2, LARGEST / max(across, down)), Rect(0, 0, across, down)
    offset = ((area.width - picture.width) / 2, (area.height - picture.height) / 2)
    drawn = diagram.draw(colors_of(theme, machine), picture, None, {}, set())
    layer = replace(drawn, clip=area, offset=offset, background=theme.panel)
    return Illustration([layer], area, scale), left_out
