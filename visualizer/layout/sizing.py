"""Chooses how large the names are, and how large the picture must be for them."""

import math

from visualizer.errors import printable
from visualizer.layout.sized_graph import BORDER, START_ROOM, SizedGraph, node_halves
from visualizer.model.machine import BACK, Machine
from visualizer.model.picture import PSEUDO_NODES
from visualizer.typeface import shorten, text_width

NAME_SIZES = (22, 20, 18, 16, 14)
_WIDEST_NAME = 20  # ems

_USUAL_PANEL = 600 * 230
# Shares of the picture that the nodes may cover.
_COMFORTABLE, _MOST, _WHEN_SCROLLING = 0.135, 0.3, 0.1
_BOX_AREA = 3000
"""The area that a box's title and padding take: about as much as one more node."""


def sized(machine: Machine, panel: complex) -> SizedGraph:
    """Choose the size of a machine's names and of its picture, to suit `panel`.

    To make room, first shrink the names, and only then enlarge the picture.
    """
    names = [name for name in machine.graph() if name not in (*machine.superstates, BACK)]
    states = sum(name not in PSEUDO_NODES for name in names)
    panel_area = panel.real * panel.imag

    texts = {name: PSEUDO_NODES.get(name) or short_name(name) for name in names}

    def area(name_size: float) -> float:
        halves = node_halves(texts, name_size)
        return 4 * float(halves.real @ halves.imag) + _BOX_AREA * len(machine.superstates)

    smallest = 14 if states > 12 else 18 if panel_area >= _USUAL_PANEL else 16
    sizes = [size for size in NAME_SIZES if size >= smallest]
    name_size = next((s for s in sizes if area(s) <= _COMFORTABLE * panel_area), sizes[-1])
    size = panel
    if area(name_size) > panel_area * (_COMFORTABLE if states > 20 else _MOST):
        name_size = max(name_size, 16)
        density = min(max(len(machine.edges) / len(names) / 2, 1), 3)
        size = _grown(panel, density * area(name_size) / _WHEN_SCROLLING)
    halves = node_halves(texts, name_size)
    above = START_ROOM if len(names) > 2 else 2 * BORDER
    least = 2 * complex(halves.real.max() + START_ROOM, halves.imag.max() + above)
    size = complex(max(size.real, least.real), max(size.imag, least.imag))
    return SizedGraph(machine, texts, name_size, size)


def short_name(name: str) -> str:
    """Shorten an absurdly long name, keeping its ending: long names often differ only there."""
    text = printable(name)
    if text_width(text, 1, "bold") <= _WIDEST_NAME:
        return text
    ending = text[-4:]
    return shorten(text, _WIDEST_NAME - text_width(ending, 1, "bold"), 1, "bold") + ending


def _grown(panel: complex, area: float) -> complex:
    """A picture size that is no smaller than `panel` and has an area of at least `area`.

    It aims for a 16:9 shape, which suits wide nodes.
    """
    width = max(panel.real, math.ceil(math.sqrt(area * 16 / 9)))
    return complex(width, max(panel.imag, math.ceil(area / width)))
