"""Chooses how large the names are, and how large the picture must be for them."""

import math

from visualizer.errors import printable
from visualizer.layout.sized_graph import START_ROOM, SizedGraph, node_halves
from visualizer.model.machine import Machine
from visualizer.model.picture import PSEUDO_NODES
from visualizer.typeface import shorten, text_width

NAME_SIZES = (22, 20, 18, 16, 14)
NAME_WIDTHS = (12, 10, 8.5, 7)  # ems

_FULL_PANEL = 640 * 360
# Shares of the picture that the nodes may cover. Labels do not shrink, so a small panel has less.
_COMFORTABLE, _IN_SMALL_PANEL, _IN_FULL_PANEL, _WHEN_SCROLLING = 0.135, 0.2, 0.3, 0.1
_BOX_AREA = 3000
"""The area that a box's title and padding take: about as much as one more node."""


def sized(machine: Machine, panel: complex) -> SizedGraph:
    """Choose the size of a machine's names and of its picture, to suit `panel`.

    To make room, first shrink the names, then shorten them, and only then enlarge the picture.
    """
    names = [name for name in machine.graph() if name not in machine.superstates]
    states = sum(name not in PSEUDO_NODES for name in names)
    panel_area = panel.real * panel.imag

    def area(texts: dict[str, str], name_size: float) -> float:
        halves = node_halves(texts, name_size)
        return 4 * float(halves.real @ halves.imag) + _BOX_AREA * len(machine.superstates)

    whole, *shortened = (_texts(names, ems) for ems in NAME_WIDTHS)
    distinct = [texts for texts in shortened if len(set(texts.values())) == len(texts)]
    sizes = [size for size in NAME_SIZES if size >= (18 if states <= 12 else 14)]
    name_size = next((s for s in sizes if area(whole, s) <= _COMFORTABLE * panel_area), sizes[-1])
    room = panel_area * _most_covered(states, panel_area)
    texts = next((texts for texts in (whole, *distinct) if area(texts, name_size) <= room), None)
    size = panel
    if not texts:
        texts, name_size = whole, max(name_size, 16)
        density = min(max(len(machine.edges) / len(names) / 2, 1), 3)
        size = _grown(panel, density * area(texts, name_size) / _WHEN_SCROLLING)
    halves = node_halves(texts, name_size)
    least = 2 * complex(halves.real.max() + START_ROOM, halves.imag.max() + START_ROOM)
    size = complex(max(size.real, least.real), max(size.imag, least.imag))
    return SizedGraph(machine, texts, name_size, size)


def short_name(name: str, ems: float) -> str:
    """Shorten a name to `ems` wide, keeping its ending: long names often differ only there."""
    text = printable(name)
    if text_width(text, 1, "bold") <= ems:
        return text
    ending = text[-4:]
    return shorten(text, ems - text_width(ending, 1, "bold"), 1, "bold") + ending


def _texts(names: list[str], ems: float) -> dict[str, str]:
    return {name: PSEUDO_NODES.get(name) or short_name(name, ems) for name in names}


def _most_covered(states: int, panel_area: float) -> float:
    if states > 20:
        return _COMFORTABLE
    return _IN_FULL_PANEL if panel_area >= _FULL_PANEL else _IN_SMALL_PANEL


def _grown(panel: complex, area: float) -> complex:
    """A picture size that is no smaller than `panel` and has an area of at least `area`.

    It aims for a 16:9 shape, which suits wide nodes.
    """
    width = max(panel.real, math.ceil(math.sqrt(area * 16 / 9)))
    return complex(width, max(panel.imag, math.ceil(area / width)))
