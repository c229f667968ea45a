"""The line of each edge of a link: straight when alone, gentle arcs when there are several."""

import numpy as np

from visualizer.layout.geometry import (
    BOTH_AXES,
    Array,
    along,
    bounds,
    extent,
    rect_gap,
    rim_gap,
    unit,
)
from visualizer.layout.placement import Placement, end_halves
from visualizer.layout.ports import spread
from visualizer.layout.sized_graph import SizedGraph

POINTS = 25
NODE_CLEARANCE = 6
"""The gap between a node and a line, for the active state's ring. A line touches its box."""

_MOST_DETOURS = 300
_ANGLE_FOR_ENDS = 0.25
"""The angle, in radians, that the arrowheads of two neighbouring links take up."""
_LEAN = 1.6
"""The largest factor by which an arc's bulge grows when its link leans towards that side."""
_STEPS = np.linspace(0, 1, POINTS)
_FINE_STEPS = np.linspace(0, 1, 65)
# What to try when a link is blocked: a share of its usual width, and a bend to one side.
_DETOURS = np.array(
    [(1, 0)]
    + [
        (share, side * bend)
        for bend in (0, 6, 14, 24, 36, 52, 72)
        for share in (1, 0.6, 0.25)
        for side in (1, -1)
    ]
)
# In pixels of intrusion: touching a node, and leaving the picture, are worth any bend to avoid.
_TOUCHING, _PER_PIXEL_OUTSIDE = 20, 50


def routes(graph: SizedGraph, placement: Placement) -> Array:
    """Route the edges, and return a row of points for each. A self-loop's row is left at zero."""
    lines = np.zeros((len(graph.ends), POINTS), dtype=complex)
    if not graph.link_edges:
        return lines
    edges = np.concatenate(list(graph.link_edges.values()))
    links = np.repeat(np.arange(len(graph.links)), [len(e) for e in graph.link_edges.values()])
    shift, bulge = _offsets(graph, placement, links)
    arcs = _arcs(graph, placement, links, shift, bulge)
    blocked = links[_intrusion(graph, placement, links, arcs) > 0]
    for link in sorted(set(blocked.tolist()))[:_MOST_DETOURS]:
        rows = links == link
        arcs[rows] = _detour(graph, placement, link, shift[rows], bulge[rows])
    rims = graph.halves + NODE_CLEARANCE * BOTH_AXES
    parted = spread(arcs, graph.links[links], placement.centres, rims)
    harmless = _intrusion(graph, placement, links, parted) < NODE_CLEARANCE / 2
    arcs[harmless] = parted[harmless]
    backwards = np.array(graph.ends)[edges, 0] != graph.links[links, 0]
    lines[edges] = np.where(backwards[:, None], arcs[:, ::-1], arcs)
    return lines


def _offsets(graph: SizedGraph, placement: Placement, links: Array) -> tuple[Array, Array]:
    """How far each edge lies to the side of its link's straight line, as two arrays.

    The first shifts the whole edge. The second is the extra bulge at the edge's middle.
    """
    lanes: list[float] = []  # From left to right: 0 alone, -1 1 for two, -2 0 2 for three.
    for (first, _), edges in graph.link_edges.items():
        # Two-way traffic keeps to the left, so that pairs all turn clockwise.
        order = sorted(edges, key=lambda edge: graph.ends[edge][0] != first)
        lanes += [2 * order.index(edge) - (len(edges) - 1) for edge in edges]
    lane, outermost = np.array(lanes), np.maximum(np.bincount(links)[links] - 1, 1)
    runs = np.diff(placement.anchors[links])[:, 0]
    for_label = extent(unit(runs) * 1j, graph.label_halves[links]) / 2 + 8
    # Wide enough for the labels, but neither flat nor round for its length.
    wanted = np.clip(np.maximum(for_label, 19), abs(runs) / 24, abs(runs) / 11)
    shift = np.minimum(8.5, 0.7 * graph.halves[0].imag / outermost)
    bulge = np.maximum(wanted * outermost**-0.3 - shift, 4)
    # Arcs keep to their side of a narrow angle, and lean away from it as far as there is room.
    left, right = _room_to_bulge(graph, placement)[:, links]
    widest = bulge * outermost
    low = np.maximum(np.minimum(-widest, right - 2 * widest), -np.minimum(left, _LEAN * widest))
    high = np.minimum(np.maximum(widest, 2 * widest - left), np.minimum(right, _LEAN * widest))
    has_arcs = np.bincount(links)[links] > 1
    return lane * shift, has_arcs * ((high + low) / 2 + lane / outermost * (high - low) / 2)


def _room_to_bulge(graph: SizedGraph, placement: Placement) -> Array:
    """How far each link may bulge to its left and to its right, before it meets the next link."""
    runs = np.diff(placement.anchors)[:, 0]
    # From each end of each link, the turn to every other end at the same node.
    outwards, ends = np.stack([runs, -runs], axis=1).ravel(), graph.links.ravel()
    turns = np.angle(outwards * np.conj(outwards[:, None])).reshape(len(runs), 2, -1)
    turns[:, 1] *= -1
    meets = ((ends[:, None] == ends) & ~np.eye(len(ends), dtype=bool)).reshape(turns.shape)
    angles = [np.where(meets & (t > 0), t, np.pi).min(axis=(1, 2)) for t in (-turns, turns)]
    # An arc leaves at a slope of 4 * bulge / length, and may use half of what ends do not need.
    return np.asarray(abs(runs) / 4 * (np.array(angles) - _ANGLE_FOR_ENDS) / 2).clip(-6)


def _arcs(
    graph: SizedGraph, placement: Placement, links: Array, shift: Array, bulge: Array
) -> Array:
    first, second = placement.anchors[links].T[:, :, None]
    halves = end_halves(graph)[links].T[:, :, None]
    # Lines aim at the near end of a pill, not its centre, so that they meet its rim apart.
    leans = 0.6 * unit(second - first).real * (halves.real - halves.imag)
    start, stop = first + leans[0], second - leans[1]
    aside = shift[:, None] + bulge[:, None] * 4 * _FINE_STEPS * (1 - _FINE_STEPS)
    curves = start + (stop - start) * _FINE_STEPS + 1j * unit(stop - start) * aside
    ends = graph.links[links].T[:, :, None]
    gaps = rim_gap(curves - placement.centres[ends], placement.halves[ends])
    gaps -= NODE_CLEARANCE * (ends < len(graph.nodes))
    gaps[1, graph.is_inward[links]] *= -1  # It meets its box from the inside.
    begin, end = _first_clear(gaps[0]), 1 - _first_clear(gaps[1, :, ::-1])
    # Between nodes that nearly touch, an arrow still has a direction.
    middle, half = (begin + end) / 2, np.maximum((end - begin) / 2, 0.02)
    return along(curves, (middle - half)[:, None] + 2 * half[:, None] * _STEPS)


def _first_clear(gaps: Array) -> Array:
    """How far along each row of `gaps`, from 0 to 1, the values first rise to zero."""
    rows = np.arange(len(gaps))
    index = np.maximum((gaps >= 0).argmax(axis=1), 1)
    before, after = gaps[rows, index - 1], gaps[rows, index]
    part = np.clip(-before / np.maximum(after - before, 1e-9), 0, 1)
    return np.asarray((index - 1 + part) / (gaps.shape[1] - 1))


def _intrusion(graph: SizedGraph, placement: Placement, links: Array, arcs: Array) -> Array:
    """The cost of each arc for cutting into the space round other parts, or leaving the picture."""
    centres, halves, _ = placement
    middle, half = bounds(arcs.T, arcs.T)
    near = rect_gap(centres - middle[:, None], halves + half[:, None]) < NODE_CLEARANCE
    arc, part = np.nonzero(near & graph.obstacles[links])
    points = np.concatenate([arcs, (arcs[:, 1:] + arcs[:, :-1]) / 2], axis=1)
    gaps = rim_gap(points[arc] - centres[part, None], halves[part, None]).min(axis=1)
    depth = np.maximum(NODE_CLEARANCE - gaps, 0) + _TOUCHING * (gaps < 2)
    outside = np.maximum(rect_gap(arcs - graph.size / 2, graph.size / 2).max(axis=1) + 3, 0)
    return np.asarray(np.bincount(arc, depth, len(arcs)) + _PER_PIXEL_OUTSIDE * outside)


def _detour(
    graph: SizedGraph, placement: Placement, link: int, shift: Array, bulge: Array
) -> Array:
    share, bend = _DETOURS.T[:, :, None]
    shifts = np.tile(shift, len(_DETOURS))
    links = np.full(len(shifts), link)
    arcs = _arcs(graph, placement, links, shifts, (bulge * share + bend).ravel())
    costs = _intrusion(graph, placement, links, arcs).reshape(len(_DETOURS), -1).sum(axis=1)
    distortion = abs(bend) / 8 + 2 * (1 - share)
    return np.asarray(arcs.reshape(len(_DETOURS), -1, POINTS)[(costs + distortion[:, 0]).argmin()])
