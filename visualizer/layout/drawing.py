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

_CROWDED = 10
"""The cost of being unable to show every label at once."""
_LOST = 12
"""The cost of a label that has no position, and so the most that any label costs."""


def draw(graph: SizedGraph, layout: Array) -> Labelling:
    # Rounded as in a picture, so that a kept picture is drawn again exactly.
    placement = place(graph, layout.round(2))
    lines = routes(graph, placement)
    marker = start_marker(graph, placement, lines)
    add_loops(graph, placement, lines, marker)
    return Labelling(LineDrawing(graph, placement, lines, marker))


def cost_of_labels(labelling: Labelling) -> float:
    """The cost of a drawing's labels. It stays below a crossing's, since a list can give them."""
    placed = float(np.minimum(labelling.costs, _LOST).sum())
    cost = placed + _LOST * labelling.missing + _CROWDED * labelling.crowded
    return CROSSING * math.tanh(cost / CROSSING)
