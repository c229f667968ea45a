"""The positions that an edge's label could take, and what each costs before other labels count."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from visualizer.layout.geometry import (
    BOTH_AXES,
    Array,
    along,
    bounds,
    clamp,
    extent,
    rect_gap,
    stretch,
    unit,
)
from visualizer.layout.placement import Placement
from visualizer.layout.routes import POINTS
from visualizer.layout.sized_graph import BORDER, SizedGraph
from visualizer.layout.wrapping import wrappings
from visualizer.model.picture import ARROW_LENGTH, ARROW_WIDTH, BADGE, MARK_WIDTH, Label

# Costs, by how much doubt each leaves about which edge a label belongs to.
_AT_AN_END = 6
_NEAR_OTHER_LINE, _HIDING_SOURCE, _BESIDE_LINE = 4, 4, 1
_NEAR, _MUCH_NEARER = 12, 9
"""How near a label must be to its line, and how much nearer than to any other, to be clear."""

_MIDDLE = POINTS // 2
_ALONG = np.array([0, -2, 2, -4, 4, -6, 6, -8, 8]) + _MIDDLE
_ASIDE = np.array([0, 0.6, -0.6, 1, -1, 1.6, -1.6])
"""How far a label is moved off its line, where 1 just clears it."""
_ROUND_BADGE = np.array([1, -1, 1j, -1j, 0.5 + 1j, -0.5 + 1j, 0.5 - 1j, -0.5 - 1j])
_MOST_POSITIONS = 120

_Rect = tuple[Array, Array]


class LabelPositions(NamedTuple):
    """The candidate positions of one label, and the wrapping and cost of each."""

    lines: list[tuple[str, ...]]
    centres: Array
    halves: Array
    costs: Array

    def label(self, pick: int) -> Label:
        centre, size = complex(self.centres[pick]), 2 * complex(self.halves[pick])
        x, y = round(centre.real, 1), round(centre.imag, 1)
        return Label(self.lines[pick], x, y, size.real, size.imag)


class LineDrawing(Struct, frozen=True, eq=False, dict=True):
    """All of a picture but its labels."""

    graph: SizedGraph
    placement: Placement
    lines: Array
    marker: Array

    @cached_property
    def _points(self) -> Array:
        """The points along each edge's line, with an extra point halfway between each two.

        The extra points stop a label from lying across a line without covering any of its points.
        """
        return along(self.lines, np.linspace(0, 1, 2 * POINTS - 1)[None]).astype(np.complex64)

    @cached_property
    def _obstacles(self) -> tuple[Array, Array]:
        """The centres and half sizes of the rectangles that no label may touch."""
        graph, (parts, sizes, _), tips = self.graph, self.placement, self.lines[:, -1]
        backwards = unit(self.lines[:, -3] - tips) * ARROW_LENGTH
        pushes = [edge.pushes for edge in graph.machine.edges]
        heads = np.concatenate([tips + 0.6 * backwards, (tips + 1.4 * backwards)[pushes]])
        badges = tips[graph.goes_back]
        loops = self.lines[[source == target for source, target in graph.ends]]
        nodes_and_titles = np.delete(np.arange(len(parts)), graph.boxes)
        groups = [
            (parts[nodes_and_titles], sizes[nodes_and_titles] + 3 * BOTH_AXES),
            (heads, np.full(len(heads), (ARROW_WIDTH / 2 + 2.5) * BOTH_AXES)),
            (loops.ravel(), np.full(loops.size, 2 * BOTH_AXES)),
            (badges, np.full(len(badges), complex(*BADGE) / 2 + BOTH_AXES)),
            (self.marker, np.full(len(self.marker), 6 * BOTH_AXES)),
        ]
        centres, halves = (np.concatenate(part) for part in zip(*groups, strict=True))
        return centres.astype(np.complex64), halves.astype(np.complex64)

    def label_positions(self, edge: int) -> LabelPositions | None:
        """The positions where an edge's label is clear of all else, and plainly the edge's own."""
        if not (choices := wrappings(self.graph.labels[edge])):
            return None
        halves = np.array([wrapping.half for wrapping in choices])[:, None]
        margins = halves + 2 * BOTH_AXES
        centres = clamp(self._beside(edge, halves), margins, self.graph.size - margins)
        which = np.repeat(np.arange(len(choices)), centres.shape[1])
        centres = centres.ravel().astype(np.complex64)
        halves = halves[which, 0].astype(np.complex64)
        costs = np.array([wrapping.cost for wrapping in choices])[which]
        # Only the nearest free positions are worth the dearer measures.
        distances = abs(self._points[edge, 4::8, None] - centres).min(axis=0)
        best = np.argsort(costs + distances / 10, kind="stable")
        if not len(best := best[~self._collisions(centres, halves)[best]][:_MOST_POSITIONS]):
            return None
        which, centres, halves, costs = which[best], centres[best], halves[best], costs[best]
        area = bounds(centres - halves, centres + halves)
        detachment, to_own = self._detachment(edge, centres, halves)
        confusion, is_plain = self._confusion(edge, centres, halves, area, to_own)
        costs += detachment + confusion + self._crowding(centres, halves, area)
        lines = [choices[number].lines for number in which[is_plain].tolist()]
        found = LabelPositions(lines, centres[is_plain], halves[is_plain], costs[is_plain])
        return found if lines else None

    def _beside(self, edge: int, halves: Array) -> Array:
        """The candidate label centres on or beside an edge's line.

        There is a row for each of `halves`, the sizes that the label has when wrapped in each way.
        """
        line = self.lines[edge]
        if self.graph.goes_back[edge]:
            room = halves + complex(*BADGE) / 2 + 2 * BOTH_AXES
            return np.asarray(line[-1] + stretch(_ROUND_BADGE, room))
        normals = 1j * unit(line[_ALONG + 1] - line[_ALONG - 1])
        offsets = (normals * (extent(normals, halves - MARK_WIDTH / 2) + 2))[:, :, None] * _ASIDE
        return np.asarray((line[_ALONG, None] + offsets).reshape(len(halves), -1))

    def _collisions(self, centres: Array, halves: Array) -> Array:
        """A mask of the label positions that touch an obstacle, or cross a box's rim."""
        obstacles, sizes = self._obstacles
        near = _near(obstacles, sizes, bounds(centres - halves, centres + halves))
        gaps = rect_gap(obstacles[near, None] - centres, sizes[near, None] + halves)
        parts, sizes = (of_all[self.graph.boxes, None] for of_all in self.placement[:2])
        touches = rect_gap(centres - parts, sizes + halves) < 0
        sticks_out = rect_gap(centres - parts, sizes - halves) > -3
        return np.asarray((gaps < 0).any(axis=0) | (touches & sticks_out).any(axis=0))

    def _detachment(self, edge: int, centres: Array, halves: Array) -> tuple[Array, Array]:
        """Score each label position for being far from its edge's middle, or for hiding the edge.

        Return the costs, and the gaps between the label's text and the edge's line.
        """
        line = self._points[edge]
        x, y = _offsets(line, centres)
        gaps = np.maximum(x - (halves.real - MARK_WIDTH / 2), y - halves.imag.copy())
        distances = np.sqrt(x * x + y * y)
        # A badge's label is beside the badge, at the end of the line.
        gap = gaps.min(axis=0) * ~self.graph.goes_back[edge]
        off_middle = (2 * distances.argmin(axis=0) / (len(line) - 1) - 1) ** 2
        off_line = np.minimum(distances.min(axis=0) / 14, 2) + np.maximum(gap - 3, 0) / 4
        cost: Array = _AT_AN_END * off_middle + off_line
        source, target = self.graph.ends[edge]
        if source != target:
            showing = (gaps > 0).sum(axis=0) * abs(line[1] - line[0])
            too_little_line = np.maximum(50 - showing, 0) / 8
            cost += _BESIDE_LINE * (gap > 0) + _HIDING_SOURCE * (gaps[0] < 6) + too_little_line
        return cost, gap

    def _confusion(
        self, edge: int, centres: Array, halves: Array, area: _Rect, to_own: Array
    ) -> tuple[Array, Array]:
        """Score each label position for lying near other edges' lines.

        Return the costs, and a mask of the positions where the label clearly belongs to `edge`.
        """
        others = _near(self._points, 20 * BOTH_AXES, area)
        others[edge] = False
        x, y = _offsets(self._points[others], centres)
        across, down = x - halves.real.copy(), y - halves.imag.copy()
        to_mark = np.maximum(across, down).min(axis=0, initial=99)
        to_text = np.maximum(across + MARK_WIDTH / 2, down).min(axis=0, initial=99)
        is_doubtful = (to_own > _NEAR) | (to_text < to_own + np.maximum(to_own, _MUCH_NEARER))
        return _NEAR_OTHER_LINE * np.clip((6 - to_mark) / 8, 0, 1), ~(is_doubtful | (to_text < 1))

    def _crowding(self, centres: Array, halves: Array, area: _Rect) -> Array:
        """The cost of each label position for being too near a node.

        A node needs room round it for its tags and for the ring that highlights it.
        """
        graph = self.graph
        nodes, rooms = self.placement.centres[: len(graph.nodes)], graph.halves + complex(8, BORDER)
        near = _near(nodes, rooms, area)
        gaps = rect_gap(nodes[near, None] - centres, rooms[near, None] + halves)
        return np.asarray(np.maximum(-gaps, 0).sum(axis=0) / 6)


def _offsets(points: Array, centres: Array) -> tuple[Array, Array]:
    """The horizontal and the vertical distances from each of `points` to each of `centres`."""
    x, y = centres.real.copy(), centres.imag.copy()
    return abs(points.real[:, None] - x), abs(points.imag[:, None] - y)


def _near(points: Array, sizes: Array | complex, area: _Rect) -> Array:
    """A mask of the rectangles, centred on `points`, that overlap `area`."""
    centre, half = area
    return rect_gap(points - centre, sizes + half) < 0
