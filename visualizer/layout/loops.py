"""Self-loops, badges for ways back and the start marker, each on the freest side of its state."""

import numpy as np

from visualizer.layout.geometry import Array, along, reach, rect_gap, rim_gap, rim_points, shortfall
from visualizer.layout.placement import Placement
from visualizer.layout.routes import NODE_CLEARANCE, POINTS
from visualizer.layout.sized_graph import START_ROOM, SizedGraph
from visualizer.model.picture import BADGE, CORNER_RADIUS

# Left first. The diagonals and the rest cost a little more than the four sides.
_DIRECTIONS = np.exp(1j * np.pi * (1 + np.arange(16) / 8))
_SLANT = np.tile([0, 1.2, 0.6, 1.2], 4)
_DOT_RADIUS, _STEM = 7, 14
_BADGE_HALF = complex(*BADGE) / 2
_BADGE_OUTLINE = rim_points(_DIRECTIONS, _BADGE_HALF)
# What is cut off or covered is lost; what is near a line is only harder to follow.
_OUTSIDE, _ON_NODE, _NEAR_LINE, _NEAR_NODE = 300, 100, 30, 10


def start_marker(graph: SizedGraph, placement: Placement, lines: Array) -> Array:
    """The points of the start marker, from its dot to its tip. Empty if no state is initial."""
    if (part := graph.initial) is None:
        return np.zeros(0, dtype=complex)
    distances = np.linspace(START_ROOM - _DOT_RADIUS - 3, NODE_CLEARANCE, 8)
    rim = placement.centres[part] + rim_points(_DIRECTIONS, placement.halves[part])
    markers = rim[:, None] + _DIRECTIONS[:, None] * distances
    costs = _obstruction(graph, placement, part, markers, lines.ravel(), _DOT_RADIUS - 0.5)
    from_top_left = 2 * _DIRECTIONS.real + _DIRECTIONS.imag / 2
    return np.asarray(markers[(costs + _SLANT + from_top_left).argmin()])


def add_loops(graph: SizedGraph, placement: Placement, lines: Array, marker: Array) -> None:
    """Route each self-loop and way back, and write its points into its row of `lines`."""
    badges: dict[int, Array] = {}
    for edge, (part, target) in enumerate(graph.ends):
        if part != target:
            continue
        centre, half = placement.centres[part], placement.halves[part]
        outlines = [stem[-1] + _BADGE_OUTLINE for stem in badges.values()]
        drawn = np.concatenate([lines.ravel(), marker, *outlines])
        drawn = drawn[(rect_gap(drawn - centre, half) < 160) & (drawn != 0)]
        if graph.goes_back[edge]:
            if part not in badges:
                badges[part] = _stem(graph, placement, part, drawn)
            lines[edge] = badges[part]
            continue
        earlier = graph.ends[:edge].count((part, part))
        # The usual size is best, but a smaller loop may fit, and a larger one go round another.
        radii = min(half.imag, CORNER_RADIUS) * 0.3 + 9 + np.array([0, -3, 5 + earlier])
        odd_size = np.repeat([0, 2, 3], len(_DIRECTIONS))
        clearance = NODE_CLEARANCE if part in graph.nodes else 1
        loops = centre + np.concatenate([_loops(half, radius, clearance) for radius in radii])
        costs = _obstruction(graph, placement, part, loops, drawn, 3) + odd_size
        costs += np.tile(_SLANT + 0.2 * _DIRECTIONS.imag, len(radii))
        lines[edge] = loops[costs.argmin()]


def _stem(graph: SizedGraph, placement: Placement, part: int, drawn: Array) -> Array:
    """The points of a short line from a part's rim to the centre of its badge."""
    rim = placement.centres[part] + rim_points(_DIRECTIONS, placement.halves[part])
    tips = rim + _DIRECTIONS * (_STEM + reach(_DIRECTIONS, _BADGE_HALF))
    outlines = tips[:, None] + _BADGE_OUTLINE
    best = (_obstruction(graph, placement, part, outlines, drawn, 1) + _SLANT).argmin()
    return np.linspace(rim[best] + _DIRECTIONS[best] * NODE_CLEARANCE, tips[best], POINTS)


def _loops(half: complex, radius: float, clearance: float) -> Array:
    """The points of one candidate self-loop for each of `_DIRECTIONS` round a part.

    Each loop is the arc of a circle that lies outside the part's rim.
    """
    middles = rim_points(_DIRECTIONS, half) + _DIRECTIONS * (clearance + 0.6 * radius)
    turns = np.exp(1j * np.linspace(-np.pi, np.pi, 97))
    circles = middles[:, None] + radius * _DIRECTIONS[:, None] * turns
    clear = rim_gap(circles, half) >= clearance - 1
    begin, end = clear.argmax(axis=1) / 96, 1 - clear[:, ::-1].argmax(axis=1) / 96
    return along(circles, np.linspace(begin, end, POINTS, axis=1))


def _obstruction(
    graph: SizedGraph, placement: Placement, part: int, shapes: Array, drawn: Array, border: float
) -> Array:
    """The cost of each of `shapes` for being near other parts, lines or the picture's border.

    `shapes` holds the candidates for one self-loop or badge, or for the start marker.
    """
    centres, halves, _ = placement
    others = rect_gap(centres - centres[part], halves + halves[part]) < 80
    others[np.flatnonzero(graph.related[part])] = False
    drawn = drawn[rect_gap(drawn - centres[part], halves[part]) < 80]
    to_others = rim_gap(shapes[:, :, None] - centres[others], halves[others])
    to_node = to_others.min(axis=(1, 2), initial=99)
    to_line = abs(shapes[:, ::2, None] - drawn).min(axis=(1, 2), initial=99)
    outside = rect_gap(shapes - graph.size / 2, graph.size / 2).max(axis=1) > -border
    cost = _NEAR_NODE * shortfall(to_node, 20) + _NEAR_LINE * shortfall(to_line, 18)
    for box in graph.boxes:
        if box != part and graph.within[part, box]:
            to_rim = -rim_gap(shapes - centres[box], halves[box]).max(axis=1)
            cost += _NEAR_LINE * (to_rim < 2 * border)
    return np.asarray(cost + _OUTSIDE * outside + _ON_NODE * (to_node < 2))
