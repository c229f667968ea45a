"""What follows from the centres of the nodes: the boxes round them, and the ends of the links."""

from typing import NamedTuple

import numpy as np

from visualizer.layout.geometry import BOTH_AXES, Array, bounds, clamp, extent, unit
from visualizer.layout.sized_graph import BOX_PADDING, START_ROOM, TITLE_HEIGHT, SizedGraph
from visualizer.layout.sizing import short_name
from visualizer.model.picture import CORNER_RADIUS, TITLE_SIZE
from visualizer.typeface import text_width

_TITLE_INSET = 14 + 6j
_LOOP_ROOM = 20
_INWARD_ROOM = 30
"""The room between a box's rim and a part inside that is linked to the box, besides the label."""


class Placement(NamedTuple):
    """The rectangle of every part of a graph, and the line of every link.

    Each array has a last axis for the layouts, if it was made from several.
    """

    centres: Array
    halves: Array
    anchors: Array
    """The two ends of each link. An end is a node's centre, or a point near a box's rim."""


def place(graph: SizedGraph, layouts: Array) -> Placement:
    """Work out the boxes and link ends for one layout, or for several given as columns."""
    if layouts.ndim == 1:
        return Placement(*(array[..., 0] for array in place(graph, layouts[:, None])))
    halves = graph.halves.astype(layouts.dtype)[:, None]
    if not graph.boxes:
        return Placement(layouts, halves, layouts[graph.links])
    blank = np.zeros((2 * len(graph.boxes), layouts.shape[1]), dtype=layouts.dtype)
    centres, halves = np.vstack([layouts, blank]), np.vstack([halves + 0 * layouts, blank])
    for box in graph.boxes:
        _enclose(graph, box, centres, halves)
    return Placement(centres, halves, _anchors(graph, centres, halves))


def _enclose(graph: SizedGraph, box: int, centres: Array, halves: Array) -> None:
    """Fit `box` round its children, and write it and its title into `centres` and `halves`."""
    children = graph.children[box]
    room = halves[children] + graph.has_loop[children, None] * _LOOP_ROOM * BOTH_AXES
    low, high = centres[children] - room, centres[children] + room
    if graph.initial in children:
        low[children.index(graph.initial)] -= START_ROOM + 4 - BOX_PADDING.real
    for link in np.flatnonzero(graph.is_inward & (graph.links[:, 1] == box)):
        end = graph.links[link, 0]
        length = halves[end].real + 2 * graph.label_halves[link].real + _INWARD_ROOM
        on_rim = centres[end] + _side(graph, end, box, centres) * length
        low, high = np.vstack([low, on_rim]), np.vstack([high, on_rim])
    between_children = graph.within[graph.links, box].all(axis=1) & ~graph.is_inward
    inner = between_children & (graph.links[:, 1] < len(graph.nodes))
    first, second = centres[graph.links.T]
    middles, reach = (first + second)[inner] / 2, label_room(graph, second - first)[inner]
    reach -= BOX_PADDING
    low, high = np.vstack([low, middles - reach]), np.vstack([high, middles + reach])
    centre, half = bounds(low - 1j * TITLE_HEIGHT, high)
    title_width = text_width(short_name(graph.names[box]), TITLE_SIZE, "bold")
    title_half = complex(title_width // 2 + 2, TITLE_HEIGHT / 2)
    half = np.maximum(half.real, title_half.real) + 1j * half.imag
    centres[box], halves[box] = centre, half + BOX_PADDING
    title = box + len(graph.boxes)
    centres[title] = centre - halves[box] + _TITLE_INSET + title_half
    halves[title] = title_half


def label_room(graph: SizedGraph, runs: Array) -> Array:
    """The half size of the rectangle that each link's labels need at the link's middle.

    A link with several edges needs more room, since they are drawn as arcs side by side.
    """
    halves, normals = graph.label_halves[:, None].astype(runs.dtype), 1j * unit(runs)
    has_arcs = np.array([len(edges) > 1 for edges in graph.link_edges.values()])[:, None]
    aside = has_arcs * (extent(normals, halves) + 10)
    return np.asarray(halves + aside * (abs(normals.real) + 1j * abs(normals.imag)))


def _side(graph: SizedGraph, part: int, box: int, centres: Array) -> Array:
    """-1 if `part` lies left of the middle of the nodes in `box`, and otherwise 1."""
    middle = centres[graph.nodes_in[box]].real.mean(axis=0)
    return np.where(centres[part].real < middle - 1, -1, 1)


def _anchors(graph: SizedGraph, centres: Array, halves: Array) -> Array:
    """The two end points of each link.

    A link leaves a box by the shortest way, which is horizontal or vertical where possible.
    """
    is_box = (graph.links >= len(graph.nodes))[..., None]
    leeway = is_box * (halves[graph.links] - CORNER_RADIUS * BOTH_AXES)
    low, high = centres[graph.links] - leeway, centres[graph.links] + leeway
    nearest_middle = (
        clamp(low[:, 0], low[:, 1], high[:, 1]) + clamp(high[:, 0], low[:, 1], high[:, 1])
    ) / 2
    first = clamp(nearest_middle, low[:, 0], high[:, 0])
    anchors = np.stack([first, clamp(first, low[:, 1], high[:, 1])], axis=1)
    for link in np.flatnonzero(graph.is_inward):
        end, box = graph.links[link]
        side = _side(graph, end, box, centres)
        beyond_rim = centres[box].real + side * (halves[box].real + CORNER_RADIUS)
        anchors[link] = (
            centres[end] + side * leeway[link, 0].real,
            beyond_rim + 1j * centres[end].imag,
        )
    return anchors.astype(centres.dtype)


def end_halves(graph: SizedGraph) -> Array:
    """For each link, the half sizes of the two shapes that it ends on.

    The shape is the whole of a node, but only a rounded corner of a box.
    """
    corners = np.full(len(graph.boxes), CORNER_RADIUS * BOTH_AXES)
    halves: Array = np.concatenate([graph.halves, corners])[graph.links]
    return halves
