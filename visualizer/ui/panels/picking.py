"""Clicks on a graph's states and edges, and the ring round the one whose code is shown."""

import math

from visualizer.analysis.whereabouts import Pick, PickedEdge
from visualizer.model.machine import Edge, Machine
from visualizer.model.picture import PSEUDO_NODES, Arrow, Picture, Point
from visualizer.ui.frame import Frame
from visualizer.ui.panels.diagram import along, arrow_of, length_of, rect_of
from visualizer.ui.shapes import Layer, Stroke
from visualizer.ui.theme import faded

REACH = 8
"""The distance within which a click is on an edge."""


def pick_at(machine: Machine, picture: Picture, labelled: list[Arrow], point: Point) -> Pick | None:
    """The state or edge that a click at `point` selects. States win, then labels, then lines."""
    nodes = [(n.name, rect_of(n)) for n in picture.nodes if n.name not in PSEUDO_NODES]
    for name, rect in (*nodes, *((box.name, rect_of(box.title)) for box in picture.boxes)):
        if rect.holds(*point):
            return name
    under = [arrow for arrow in labelled if arrow.label and rect_of(arrow.label).holds(*point)]
    near = [arrow for arrow in picture.arrows if _distance(arrow, point) <= REACH]
    for arrow in (*under, *sorted(near, key=lambda arrow: _distance(arrow, point))):
        # An arrow that bundles edges stands for the first of them.
        bundled = (edge for edge in machine.edges if arrow_of(picture, edge) == arrow)
        return picked_edge(machine, next(bundled, arrow.edge))
    return None


def picked_edge(machine: Machine, edge: Edge) -> PickedEdge:
    leaving = (state.name for state in machine.states if machine.leaves(edge, state.name))
    return PickedEdge(edge, frozenset(leaving))


def _distance(arrow: Arrow, point: Point) -> float:
    steps = range(0, int(length_of(arrow.points)) + 1, REACH // 2)
    return min(math.dist(along(arrow.points, step)[0], point) for step in steps)


def draw_ring(layer: Layer, frame: Frame, picture: Picture) -> None:
    pick, color = frame.picked, frame.theme.name
    if isinstance(pick, PickedEdge):
        ends = (pick.edge.source, pick.edge.target, pick.edge.text)
        for arrow in picture.arrows:
            is_same = (arrow.edge.source, arrow.edge.target, arrow.edge.text) == ends
            if is_same or arrow == arrow_of(picture, pick.edge):
                layer.shapes.append(Stroke(arrow.points, faded(color, 0.35), 11))
    elif pick:
        for node in picture.nodes:
            if node.name == pick:
                layer.box(rect_of(node).grown(10), color, 10, 2.5)
