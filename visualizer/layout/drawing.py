"""Draws layouts in full, since which is best shows only once its labels are in place."""

import math

import numpy as np

from visualizer.layout.geometry import Array
from visualizer.layout.label_positions import LineDrawing
from visualizer.layout.labels import Labelling
from visualizer.layout.loops import add_loops, start_marker
from visualizer.layout.placement import place
from visualizer.layout.routes import routes
from visualizer.layout.score import CROSSING
from visualizer.layout.sized_graph import SizedGraph

_TIGHT = 2.0
"""The label cost above which wider arcs are worth a try."""
_CROWDED = 10
"""The cost of being unable to show every label at once."""
_LOST = 12
"""The cost of a label that has no position, and so the most that any label costs."""
_MOST_DRAWN_TWICE = 40  # edges


def draw(graph: SizedGraph, layout: Array, wide_arcs: bool = False) -> Labelling:
    # Rounded as in a picture, so that a kept picture is drawn again exactly.
    placement = place(graph, layout.round(2))
    lines = routes(graph, placement, wide_arcs)
    marker = start_marker(graph, placement, lines)
    add_loops(graph, placement, lines, marker)
    return Labelling(LineDrawing(graph, placement, lines, marker))


def finished(first: Labelling) -> Labelling:
    """Improve where crowded edge labels go, by trying wider arcs."""
    best, graph = first, first.drawing.graph
    is_tight = first.crowded or (first.costs > _TIGHT).any()
    if is_tight and len(graph.links) < len(graph.ends) <= _MOST_DRAWN_TWICE:
        wide = draw(graph, first.drawing.placement.centres[graph.nodes], wide_arcs=True)
        best = min(first, wide, key=cost_of_labels)
    return best


def cost_of_labels(labelling: Labelling) -> float:
    """The cost of a drawing's labels. It stays below a crossing's, since a list can give them."""
    placed = float(np.minimum(labelling.costs, _LOST).sum())
    cost = placed + _LOST * labelling.missing + _CROWDED * labelling.crowded
    return CROSSING * math.tanh(cost / CROSSING)
