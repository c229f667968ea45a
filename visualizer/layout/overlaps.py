"""Removes the overlaps that the score could not, so that no picture has one."""

import numpy as np
from msgspec.structs import replace

from visualizer.layout.geometry import BOTH_AXES, Array, bounds, clamp, rect_gap
from visualizer.layout.placement import place
from visualizer.layout.score import NODE_GAP
from visualizer.layout.sized_graph import BORDER, SizedGraph

_SHIFTS = np.outer(np.arange(0, 240, 6), np.exp(2j * np.pi * np.arange(16) / 16)).ravel()
"""The shifts to try, the nearest first."""
_MARGIN = 2 * BOTH_AXES


def separated(graph: SizedGraph, layout: Array) -> tuple[SizedGraph, Array]:
    """Move overlapping parts apart, and return the graph (enlarged if need be) and the layout."""
    layout = layout.copy()
    for siblings in graph.children.values():
        centres, halves, _ = place(graph, layout.copy())
        for part in reversed(siblings):
            others = [other for other in siblings if other != part]
            shift = _freeing_shift(
                graph, centres[part], halves[part], centres[others], halves[others]
            )
            centres[part] += shift
            layout[graph.nodes_in[part]] += shift
    centres, halves, _ = place(graph, layout)
    centre, half = bounds(centres - halves - _MARGIN, centres + halves + _MARGIN)
    size = complex(
        *np.maximum([graph.size.real, graph.size.imag], np.ceil([2 * half.real, 2 * half.imag]))
    )
    layout += clamp(centre, half, size - half) - centre
    return graph if size == graph.size else replace(graph, size=size), layout


def _freeing_shift(
    graph: SizedGraph, centre: complex, half: complex, centres: Array, halves: Array
) -> complex:
    """The smallest shift that moves a rectangle clear of the other rectangles.

    If no nearby position is free, the shift puts it to the right of them all.
    """
    if (rect_gap(centres - centre, halves + half) >= NODE_GAP / 2).all():
        return 0
    margin = half + complex(BORDER / 2, BORDER)
    positions = clamp(centre + _SHIFTS, margin, graph.size - margin)
    is_free = (rect_gap(positions[:, None] - centres, halves + half) > NODE_GAP).all(axis=1)
    if is_free.any():
        return complex(positions[is_free.argmax()] - centre)
    return complex((centres + halves).real.max() + 3 * BORDER + half.real - centre.real)
