"""How bad a layout is, for many layouts at once.

A layout is the centres of the nodes. Several are the columns of an array with a row for each node.
A link is taken as a straight line.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from visualizer.layout.geometry import BOTH_AXES, Array, reach, rect_gap, shortfall, stretch, unit
from visualizer.layout.placement import Placement, end_halves, label_room, place
from visualizer.layout.sized_graph import SizedGraph
from visualizer.model.picture import PSEUDO_NODES

# Faults, by how much each misleads: a hidden state, an edge that seems to end where it does not,
# and two edges that the eye may swap.
_OVERLAP, _THROUGH, CROSSING = 100, 40, 39
# Blemishes only choose among layouts with the same faults, so each is far less than a crossing.
_NEARNESS, _LENGTH, _SLANT, _ROW_OR_COLUMN = 3, 0.35, 0.3, 10
_OUT_OF_ORDER, _ON_LABEL, _NO_ROOM, _OFF_CENTRE, _EMPTINESS = 10, 6, 8, 8, 15

NODE_GAP = 6
_LINE_GAP = 2
_LOOP_ROOM = 14
_ARROW_ROOM = 56
"""The length of line that a link should show besides what its label covers."""
_NARROW = 0.7
"""The angle, in radians, below which two links have no room for labels between them."""
_HUB = 8  # links; with more, narrow angles cannot be helped
_MOST_WITH_LABELS = 30  # links
_PROBES = (np.linspace(0.12, 0.88, 4) + 1j * np.linspace(0.15, 0.85, 3)[:, None]).ravel()
"""Points, as shares of the picture, that should each have a node near them."""


class _Terms(NamedTuple):
    """The links, and the pairs of parts or links, that each add a cost to a score."""

    links: Array
    part_pairs: Array
    """Two rows of nodes or boxes that must not overlap."""
    passes: Array
    """A row of links, and a row of the parts that they must keep clear of."""
    link_pairs: Array
    """Two rows of links that could cross."""
    angles: Array
    """Two rows of link ends that meet. The ends of link 0 are 0 and 1, of link 1 are 2 and 3..."""
    meetings: Array
    """A row of links, and a row of other links whose labels and ends they should keep clear of."""


class Scorer:
    """The cost function for layouts of one graph: the lower, the more legible."""

    def __init__(self, graph: SizedGraph, strictness: float) -> None:
        self.graph = graph
        self.strictness = strictness
        """A factor on the cost of overlaps, and of links through nodes."""
        self.minds_labels = False
        """Whether to count links through labels, which doubles the work."""
        # Room matters more when rims take some of it.
        self._label_weight = 2 * _NO_ROOM if graph.boxes else _NO_ROOM
        # Beside the straight sides of boxes, a slanting link looks more untidy.
        self._slant = 5 * _SLANT if graph.boxes else _SLANT
        # In a very low panel, one open crossing reads better than the squeeze that avoids it.
        is_squeezed = len(graph.nodes) <= 4 and graph.size.imag < 220
        self._crossing = CROSSING / 8 if is_squeezed else CROSSING
        self._end_halves = end_halves(graph).astype(np.complex64)[..., None]
        self._all = _terms(graph)
        self._by_node: dict[int, _Terms] = {}
        # A narrow angle matters more between two-way links, and less at a busy node.
        ends = graph.links.ravel()
        widths = np.repeat([min(len(edges), 2) for edges in graph.link_edges.values()], 2)
        self._end_weights = (2 * widths / np.maximum(np.bincount(ends)[ends], 4))[:, None]

    def total(self, layouts: Array) -> Array:
        cost = self._cost(layouts.astype(np.complex64), self._all) + self._untidiness(layouts)
        return np.asarray(cost + sum(self._order(n, layouts[n]) for n in self.graph.nodes))

    def best(self, layouts: Array, count: int) -> Array:
        return layouts[:, np.argsort(self.total(layouts), kind="stable")[:count]]

    def at(self, layouts: Array, node: int, positions: Array) -> Array:
        """The share of the cost that depends on `node`, at each of its candidate `positions`.

        `positions` has a row for each layout.
        """
        if node not in self._by_node:
            self._by_node[node] = _changed_by(node, self.graph, self._all)
        trials = np.repeat(layouts.astype(np.complex64), positions.shape[1], axis=1)
        trials[node] = positions.ravel()
        cost = self._cost(trials, self._by_node[node]).reshape(positions.shape)
        return np.asarray(cost + self._order(node, positions))

    def tangled(self, layouts: Array) -> Array:
        """A mask of the nodes in an overlap, a link through a part or a crossing, by layout."""
        graph, placement, terms = self.graph, place(self.graph, layouts), self._all
        parts = np.zeros((len(graph.names) + len(graph.boxes), layouts.shape[1]), dtype=bool)

        def blame(groups: Array, are_at_fault: Array) -> None:
            faults, columns = np.nonzero(are_at_fault)
            parts[groups[:, faults], columns] = True

        blame(terms.part_pairs, _part_gaps(placement, terms.part_pairs) < NODE_GAP)
        passes = np.vstack([graph.links[terms.passes[0]].T, terms.passes[1]])
        blame(passes, _line_gaps(placement, terms.passes) < _LINE_GAP)
        starts, stops = placement.anchors.swapaxes(0, 1)
        ends = np.vstack([graph.links[links].T for links in terms.link_pairs])
        blame(ends, _crossings(starts, stops - starts, terms.link_pairs))
        if graph.boxes:  # Their rims take room, so a label may be left lying on a node.
            parts[graph.boxes] |= self._beyond(placement) > 0
            showing, label = self._showing(stops - starts, terms.links)
            blame(graph.links.T, showing < label + _ARROW_ROOM)
        parts[graph.boxes] |= parts[len(graph.names) :]  # A title stands for its box.
        return np.asarray(graph.within[graph.nodes] @ parts[: len(graph.names)])

    def _cost(self, layouts: Array, terms: _Terms) -> Array:
        placement = place(self.graph, layouts)
        runs = placement.anchors[:, 1] - placement.anchors[:, 0]
        crossings = _crossings(placement.anchors[:, 0], runs, terms.link_pairs)
        cost: Array = (
            self._crowding(placement, terms.part_pairs)
            + self._grazing(placement, terms.passes)
            + self._crossing * crossings.sum(axis=0)
            + self._lengths(runs[terms.links], terms.links)
            + self._narrowness(runs, terms.angles)
        )
        if self.minds_labels and terms.meetings.size:
            cost += self._covering(placement, runs, terms.meetings)
        if self.graph.boxes:
            cost += self._overflow(placement) + self._merging(placement, terms.meetings)
        return cost

    def _covering(self, placement: Placement, runs: Array, meetings: Array) -> Array:
        """The cost of links that run through the middle of another link, where its labels go."""
        middles, room = placement.anchors[:, 0] + runs / 2, label_room(self.graph, runs)
        gaps = _line_gaps(Placement(middles, room, placement.anchors), meetings)
        return np.asarray(_ON_LABEL * np.clip(0.3 - gaps / 25, 0, 1).sum(axis=0))

    def _merging(self, placement: Placement, meetings: Array) -> Array:
        """The cost of links that pass over the point where another link meets a box.

        Two such links look as if they were joined.
        """
        meetings = meetings[:, self.graph.links[meetings[1], 1] >= len(self.graph.nodes)]
        ends = Placement(placement.anchors[:, 1], self._end_halves[:, 1], placement.anchors)
        return np.asarray(CROSSING * (_line_gaps(ends, meetings) < 0).sum(axis=0))

    def _crowding(self, placement: Placement, pairs: Array) -> Array:
        loops = self.graph.has_loop[pairs].sum(axis=0, dtype=np.float32)[:, None]
        gaps = _part_gaps(placement, pairs) - _LOOP_ROOM * loops
        cost = _NEARNESS * shortfall(gaps, self.graph.spacing / 2).sum(axis=0)
        return np.asarray(cost + _OVERLAP * self.strictness * (gaps < NODE_GAP).sum(axis=0))

    def _overflow(self, placement: Placement) -> Array:
        beyond = self._beyond(placement)
        return np.asarray(((_OVERLAP * self.strictness + beyond) * (beyond > 0)).sum(axis=0))

    def _beyond(self, placement: Placement) -> Array:
        """How far each box crosses the picture's border. Nodes are always held inside it."""
        boxes, middle = self.graph.boxes, self.graph.size / 2
        room = middle - placement.halves[boxes]
        room -= self.graph.has_loop[boxes, None] * 2 * _LOOP_ROOM * BOTH_AXES
        return rect_gap(placement.centres[boxes] - middle, room) + 3

    def _grazing(self, placement: Placement, passes: Array) -> Array:
        gaps, clearance = _line_gaps(placement, passes), min(48.0, self.graph.spacing / 5)
        cost = 2 * _NEARNESS * shortfall(np.maximum(gaps, -clearance / 2), clearance).sum(axis=0)
        return np.asarray(cost + _THROUGH * self.strictness * (gaps < _LINE_GAP).sum(axis=0))

    def _showing(self, runs: Array, links: Array) -> tuple[Array, Array]:
        """The length of each link between its two rims, and the length that its label covers."""
        direction = unit(runs)
        showing = abs(runs) - reach(direction[:, None], self._end_halves[links]).sum(axis=1)
        halves = self.graph.label_halves[links, None].astype(np.complex64)
        return showing, 2 * reach(direction, halves)

    def _lengths(self, runs: Array, links: Array) -> Array:
        """The cost of links that are slanted, long, or too short for their labels and arrows."""
        showing, label = self._showing(runs, links)
        cost = self._label_weight * shortfall(showing, label + _ARROW_ROOM)
        cost += _THROUGH * shortfall(showing, _ARROW_ROOM)
        cost += _LENGTH * (abs(runs) / self.graph.spacing) ** 2
        cost += self._slant * (np.minimum(abs(runs.real), abs(runs.imag)) > 1)
        return np.asarray(cost.sum(axis=0))

    def _narrowness(self, runs: Array, angles: Array) -> Array:
        links, is_second_end = np.divmod(angles, 2)
        one, other = unit(runs[links])
        opposed = np.where(is_second_end[0] == is_second_end[1], 1, -1).astype(np.float32)
        narrow = shortfall(abs(one - other * opposed[:, None]), _NARROW)
        weights = self._label_weight * self._end_weights[angles].sum(axis=0)
        return np.asarray((narrow * weights.astype(np.float32)).sum(axis=0))

    def _order(self, node: int, positions: Array) -> Array:
        """A cost for each of `node`'s `positions`, to put states in order from the top left.

        A node for many states is drawn to the centre instead, if it has more than two links.
        """
        x, y = positions.real / self.graph.size.real, positions.imag / self.graph.size.imag
        if node == self.graph.initial:
            pull = 18 if len(self.graph.nodes) <= 6 else 7  # A large graph needs the freedom.
            return np.asarray(pull * (x + y / 2))
        is_hub = self.graph.names[node] in PSEUDO_NODES
        if is_hub and np.count_nonzero(self.graph.links == node) > 2:
            return np.asarray(_OFF_CENTRE * np.hypot(x - 0.5, y - 0.5))
        return np.asarray((y + x / 4) / (node + 1))

    def _untidiness(self, layouts: Array) -> Array:
        """The cost of each layout for unaligned nodes, empty areas and states out of order."""
        cost = np.zeros(layouts.shape[1])
        if 3 <= len(layouts) <= 6:
            # So a fourth state leaves the first three as a lesson without it has them.
            later = layouts[2:] if len(layouts) == 4 else layouts[2:3]
            cost += _OUT_OF_ORDER * (layouts[1].imag > later.imag.min(axis=0) + 1)
        if len(layouts) > 3:
            for values in (layouts.real, layouts.imag):
                lines = (np.diff(np.sort(values, axis=0), axis=0) > 1).sum(axis=0)
                cost += _ROW_OR_COLUMN * lines / len(layouts)
            distances = abs(layouts[:, :, None] - stretch(_PROBES, self.graph.size)).min(axis=0)
            too_far = np.maximum(distances / self.graph.spacing - 0.6, 0)
            cost += _EMPTINESS * (too_far**2).sum(axis=1)
        return cost


def _terms(graph: SizedGraph) -> _Terms:
    links = graph.links
    share_an_end = (links[:, None, :, None] == links[:, None]).any(axis=(2, 3))
    ends_at = (np.flatnonzero(links == node) for node in graph.nodes)
    angles = [pair for ends in ends_at if len(ends) <= _HUB for pair in combinations(ends, 2)]
    is_sparse = len(links) <= _MOST_WITH_LABELS
    return _Terms(
        links=np.arange(len(links)),
        part_pairs=np.argwhere(np.triu(~graph.related)).T,
        passes=np.argwhere(graph.obstacles).T,
        link_pairs=np.argwhere(np.triu(~share_an_end)).T,
        angles=np.array(angles, dtype=int).reshape(-1, 2).T,
        meetings=np.argwhere(~np.eye(len(links), dtype=bool) & is_sparse).T,
    )


def _changed_by(node: int, graph: SizedGraph, terms: _Terms) -> _Terms:
    """Select the `terms` of the cost that can change when `node` moves.

    The boxes that contain `node`, and their titles, count as moving with it.
    """
    part_moves: Array = np.concatenate([graph.within[node], graph.within[node, graph.boxes]])
    link_moves = np.asarray(part_moves[graph.links].any(axis=1))
    return _Terms(
        terms.links[link_moves],
        terms.part_pairs[:, part_moves[terms.part_pairs].any(axis=0)],
        terms.passes[:, link_moves[terms.passes[0]] | part_moves[terms.passes[1]]],
        terms.link_pairs[:, link_moves[terms.link_pairs].any(axis=0)],
        terms.angles[:, link_moves[terms.angles // 2].any(axis=0)],
        terms.meetings[:, link_moves[terms.meetings].any(axis=0)],
    )


def _part_gaps(placement: Placement, pairs: Array) -> Array:
    one, other = placement.centres[pairs]
    return rect_gap(one - other, placement.halves[pairs].sum(axis=0))


def _xy(points: Array, rows: Array) -> tuple[Array, Array]:
    """Copy out the x and the y of the given `rows` of `points`, as two real arrays.

    Arithmetic is much quicker on these than on complex numbers.
    """
    return points.real.take(rows, axis=0), points.imag.take(rows, axis=0)


def _line_gaps(placement: Placement, passes: Array) -> Array:
    """The gap between the link and the part in each pair of `passes`; negative if they overlap.

    It is the widest of three gaps: at right angles to the link, in x, and in y.
    """
    (links, parts), (starts, stops) = passes, placement.anchors.swapaxes(0, 1)
    half_runs = (stops - starts) / 2
    (x, y), (middle_x, middle_y) = _xy(placement.centres, parts), _xy(starts + half_runs, links)
    (cos, sin), (run_x, run_y) = _xy(unit(half_runs), links), _xy(half_runs, links)
    half_width, half_height = _xy(placement.halves, parts)
    x -= middle_x
    y -= middle_y
    gaps: Array = abs(y * cos - x * sin) - half_width * abs(sin) - half_height * abs(cos)
    np.maximum(gaps, abs(x) - half_width - abs(run_x), out=gaps)
    np.maximum(gaps, abs(y) - half_height - abs(run_y), out=gaps)
    return gaps


def _crossings(starts: Array, runs: Array, pairs: Array) -> Array:
    """A mask of the pairs of links that cross."""
    (x, y), (other_x, other_y) = (_xy(starts, links) for links in pairs)
    (run_x, run_y), (other_run_x, other_run_y) = (_xy(runs, links) for links in pairs)
    x -= other_x
    y -= other_y
    turn = run_x * other_run_y - run_y * other_run_x
    side, other_side = y * run_x - x * run_y, y * other_run_x - x * other_run_y
    crossed = ((side > 0) ^ (side > turn)) & ((other_side > 0) ^ (other_side > turn))
    return np.asarray(crossed)
