"""Improves layouts by moving one node at a time. The work is counted, never timed."""

import math
from collections.abc import Sequence

import numpy as np

from visualizer.layout.candidates import inner_area
from visualizer.layout.geometry import Array, clamp, stretch
from visualizer.layout.score import Scorer
from visualizer.layout.sized_graph import SizedGraph

_STRICT = 8.0
"""The strictness at which no number of crossings is worth an overlap."""

_FEW = 10
"""The number of nodes from which a tangle needs the full effort."""
_TRIALS = 24
"""The number of positions tried each time a node is moved."""
_BUDGET = 9_000_000
"""The work allowed in each round, in comparisons of a link with a node or another link."""
_EDGES_DRAWN = 50
"""The most edges to draw in full, summed over the refined layouts that are compared."""
_NUDGES = (np.linspace(-0.07, 0.07, 5) + 1j * np.linspace(-0.07, 0.07, 5)[:, None]).ravel()
"""The small moves to try, as shares of the picture."""


def untangled(graph: SizedGraph, layouts: Array) -> list[Array]:
    """Move the nodes of `layouts` that overlap or cross, by annealing, and return the best few.

    Each round keeps fewer layouts, so the best are worked on for longest.
    """
    annealer, nodes = Annealer(graph), graph.nodes
    # The early rounds are lenient, so that a node can get past another to where it belongs.
    effort = 1 if len(nodes) >= _FEW else 0.3
    layouts = annealer.anneal(layouts, 40, 5 * effort, heat=2.5, strictness=0.3)
    annealer.scorer.minds_labels = True
    layouts = annealer.anneal(layouts, 12, 10 * effort, heat=1.2, strictness=0.6)
    layouts = annealer.anneal(layouts, 6, 10 * effort, heat=0.3, strictness=1.5)
    annealer.scorer.strictness = _STRICT
    finalists = int(np.clip(_EDGES_DRAWN / max(len(graph.ends), len(nodes)), 1, 3))
    found = list(annealer.best(layouts, finalists).T)
    for layout in found:
        annealer.repair(layout[:, None], nodes)
        annealer.align(layout[:, None])
    return found


class Annealer:
    """An optimiser that moves nodes to cheaper positions, changing the given layouts in place."""

    def __init__(self, graph: SizedGraph) -> None:
        self.graph = graph
        self.scorer = Scorer(graph, _STRICT)
        self._random = np.random.default_rng(0)

    def best(self, layouts: Array, count: int) -> Array:
        return layouts[:, np.argsort(self.scorer.total(layouts), kind="stable")[:count]]

    def anneal(
        self, layouts: Array, most: int, sweeps: float, heat: float, strictness: float
    ) -> Array:
        """Pick up to `most` of the best `layouts`, and improve them by moving one node at a time.

        A large graph gets fewer layouts, and fewer `sweeps` (passes over all the nodes).
        """
        self.scorer.strictness = strictness
        affordable = self._affordable(_TRIALS)
        layouts = self.best(layouts, int(np.clip(affordable / sweeps, 1, most)))
        for cooling in np.linspace(1, 0.3, math.ceil(min(sweeps, affordable))):
            # networkx knows nothing of boxes, so among them any node may need a better place.
            tangled = self.scorer.tangled(layouts) | bool(self.graph.boxes)
            for node in np.flatnonzero(tangled.any(axis=1)).tolist():
                moving = layouts[:, tangled[node]]
                self.sweep(moving, [node], heat * cooling)
                layouts[node, tangled[node]] = moving[node]
        return layouts

    def sweep(
        self, layouts: Array, nodes: Sequence[int], heat: float, trials: int = _TRIALS
    ) -> None:
        for node in nodes:
            self._move(layouts, node, self._trials(layouts, node, trials), heat)

    def snap(self, layouts: Array, nodes: Sequence[int], columns: int, rows: int) -> None:
        corner, span = inner_area(self.graph.halves, self.graph.size)
        shares = np.linspace(0, 1, columns) + 1j * np.linspace(0, 1, rows)[:, None]
        grid = np.tile(corner + stretch(shares.ravel(), span), (layouts.shape[1], 1))
        for node in nodes:
            self._move(layouts, node, grid)

    def nudge(self, layout: Array) -> None:
        """Improve `layout` by moving each node only a little, so that its shape stays the same."""
        self.scorer.minds_labels = True
        positions = layout + stretch(_NUDGES, self.graph.size)
        for node in list(self.graph.nodes) * min(2, int(self._affordable(8 * _TRIALS))):
            self._move(layout, node, positions[node, None])

    def repair(self, layout: Array, movable: Sequence[int]) -> None:
        """Try many more positions for each `movable` node that is involved in an overlap.

        A link that runs through a part counts as an overlap.
        """
        trials = 6 * _TRIALS
        moves = int(2 * len(layout) * self._affordable(trials))
        for _ in range(8):
            faulty = self.scorer.tangled(layout, by_crossings=False)[:, 0]
            nodes = [node for node in movable if faulty[node]][:moves]
            if not nodes:
                return
            self.sweep(layout, nodes, 0.5, trials)
            moves -= len(nodes)

    def align(self, layout: Array) -> None:
        """Align each node with the rows and columns of its nearest nodes, where that costs less."""
        for node in list(self.graph.nodes) * min(2, int(self._affordable(2 * _TRIALS))):
            near = layout[np.argsort(abs(layout[:, 0] - layout[node]), kind="stable")[:7]]
            self._move(layout, node, (near.real + 1j * near.imag.T).reshape(1, -1))

    def _affordable(self, trials: int) -> float:
        """How many passes over all the nodes `_BUDGET` allows, at `trials` positions per node."""
        nodes, links = len(self.graph.names), len(self.graph.links)
        work = nodes * nodes + 3 * links * nodes + links * links / 4
        return _BUDGET * max(1, nodes / 60) / (work * trials)

    def _move(self, layouts: Array, node: int, positions: Array, heat: float = 0) -> None:
        """Move `node`, in each layout, to the cheapest point in that layout's row of `positions`.

        A `heat` above zero lets a worse position win at times.
        """
        positions = clamp(positions, *(limit[node] for limit in self.graph.limits))
        costs = self.scorer.at(layouts, node, positions)
        if heat:
            costs = costs - heat * self._random.gumbel(size=costs.shape)
        layouts[node] = positions[np.arange(len(positions)), costs.argmin(axis=1)]

    def _trials(self, layouts: Array, node: int, count: int) -> Array:
        """Positions to try for `node`: the current one, and random ones both near and far."""
        links = self.graph.links[self.graph.links[:, 1] < len(layouts)]
        neighbours = links[(links == node).any(axis=1)].sum(axis=1) - node
        noise = self._random.normal(size=(layouts.shape[1], 2 * count)).view(complex)
        noise *= self.graph.spacing
        positions: Array = layouts[node][:, None] + noise * np.linspace(0, 0.8, count)
        half, eighth = count // 2, count // 8
        if len(neighbours):
            chosen = neighbours[self._random.integers(len(neighbours), size=count - half)]
            positions[:, half:] = layouts[chosen].T + 0.8 * noise[:, half:]
        anywhere = self._random.random((layouts.shape[1], 2 * eighth)).view(complex)
        positions[:, -eighth:] = stretch(anywhere, self.graph.size)
        return positions
