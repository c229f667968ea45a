"""Improves layouts by moving one node at a time. The work is counted, never timed."""

from collections.abc import Sequence

import numpy as np

from visualizer.graph.layout.geometry import Array, clamp, stretch
from visualizer.graph.layout.score import Scorer, overlapping, pierced
from visualizer.graph.layout.sheet import Sheet
from visualizer.graph.layout.starts import starts

_SPOTS = 32
_STRICT = 8.0
_BUDGET = 16_000_000
"""Comparisons of a link with a node or another link, in each round."""
# Each round keeps the best layouts so far: how many at most, sweeps at most, heat, strictness.
_ROUNDS = ((16, 4, 1.0, 0.3), (6, 7, 0.6, 0.6), (2, 9, 0.2, 1.5))


def search(sheet: Sheet) -> Array:
    """Centres for all the nodes."""
    mover = Mover(sheet)
    nodes = range(len(sheet.names))
    layouts = starts(sheet, min(24, 60_000 // len(nodes) ** 2 + 1), mover.random)
    for most, sweeps, heat, strictness in _ROUNDS:
        mover.scorer.strictness = strictness
        affordable = _BUDGET / (_sweep_work(sheet) * _SPOTS)
        count = int(np.clip(affordable / sweeps, 1, most))
        layouts = layouts[:, np.argsort(mover.scorer.total(layouts), kind="stable")[:count]]
        for cooling in np.linspace(1, 0.3, min(sweeps, int(affordable))):
            mover.sweep(layouts, nodes, heat * cooling)
    mover.scorer.strictness = _STRICT
    best = layouts[:, [int(mover.scorer.total(layouts).argmin())]]
    mover.repair(best, nodes)
    mover.align(best, nodes)
    return best[:, 0]


def _sweep_work(sheet: Sheet) -> int:
    nodes, links = len(sheet.names), len(sheet.links)
    return nodes * nodes + 3 * links * nodes + links * links // 4


class Mover:
    """Changes the layouts that it is given, which are the columns of an array."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.scorer = Scorer(sheet)
        self.scorer.strictness = _STRICT
        self.random = np.random.default_rng(0)

    def sweep(self, layouts: Array, nodes: Sequence[int], heat: float, spots: int = _SPOTS) -> None:
        for node in nodes:
            self.move(layouts, node, self._spots(layouts, node, spots), heat)

    def repair(self, layout: Array, movable: Sequence[int]) -> None:
        """Looks much harder for a better spot for each node that is part of a fault."""
        spots = 8 * _SPOTS
        moves = _BUDGET * len(layout) // (_sweep_work(self.sheet) * spots)
        for _ in range(8):
            faulty = overlapping(self.sheet, layout[:, 0]) | pierced(self.sheet, layout[:, 0])
            nodes = [node for node in movable if faulty[node]][:moves]
            if not nodes:
                return
            self.sweep(layout, nodes, 0.5, spots)
            moves -= len(nodes)

    def align(self, layout: Array, movable: Sequence[int]) -> None:
        """Brings nodes into line with the rows and columns of their nearest fellows."""
        sweeps = min(2, _BUDGET // (_sweep_work(self.sheet) * 2 * _SPOTS))
        for node in list(movable) * sweeps:
            near = layout[np.argsort(abs(layout[:, 0] - layout[node]), kind="stable")[:7]]
            self.move(layout, node, (near.real + 1j * near.imag.T).reshape(1, -1))

    def move(self, layouts: Array, node: int, spots: Array, heat: float = 0) -> None:
        """To the best spot of each row. Heat lets a slightly worse one win now and then."""
        spots = clamp(spots, self.sheet.low[node], self.sheet.high[node])
        costs = self.scorer.at(layouts, node, spots)
        if heat:
            costs = costs - heat * self.random.gumbel(size=costs.shape)
        layouts[node] = spots[np.arange(len(spots)), costs.argmin(axis=1)]

    def _spots(self, layouts: Array, node: int, count: int) -> Array:
        """Where the node is, spots near there, spots near its neighbours, and some anywhere."""
        links = self.sheet.links
        neighbours = links[(links == node).any(axis=1)].sum(axis=1) - node
        noise = self.random.normal(size=(layouts.shape[1], 2 * count)).view(complex)
        noise *= self.sheet.spacing
        spots: Array = layouts[node][:, None] + noise * np.linspace(0, 0.8, count)
        half, eighth = count // 2, count // 8
        if len(neighbours):
            anchors = neighbours[self.random.integers(len(neighbours), size=count - half)]
            spots[:, half:] = layouts[anchors].T + 0.8 * noise[:, half:]
        anywhere = self.random.random((layouts.shape[1], 2 * eighth)).view(complex)
        spots[:, -eighth:] = stretch(anywhere, self.sheet.size)
        return spots
