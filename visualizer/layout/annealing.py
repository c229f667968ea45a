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
_GRID = (np.linspace(0, 1, 33) + 1j * np.linspace(0, 1, 17)[:, None]).reshape(1, -1)
"""The places to try for a new node, as shares of the picture."""


def untangled(graph: SizedGraph, layouts: Array, count: int) -> Array:
    """Anneal the nodes of `layouts` that overlap or cross, and return the best `count`.

    Each round keeps fewer layouts, so the best are worked on for longest.
    """
    annealer = Annealer(graph)
    # The early rounds are lenient, so that a node can get past another to where it belongs.
    effort = 1 if len(graph.nodes) >= _FEW else 0.3
    layouts = annealer.anneal(layouts, 40, 5 * effort, heat=2.5, strictness=0.3)
    annealer.scorer.minds_labels = True
    layouts = annealer.anneal(layouts, 12, 10 * effort, heat=1.2, strictness=0.6)
    layouts = annealer.anneal(layouts, 6, 10 * effort, heat=0.3, strictness=1.5)
    annealer.scorer.strictness = _STRICT
    return annealer.aligned(annealer.scorer.best(layouts, count))


class Annealer:
    """An optimiser that moves nodes to cheaper positions, changing the given layouts in place."""

    def __init__(self, graph: SizedGraph) -> None:
        self.graph = graph
        self.scorer = Scorer(graph, _STRICT)
        self._random = np.random.default_rng(0)

    def anneal(
        self, layouts: Array, most: int, sweeps: float, heat: float, strictness: float
    ) -> Array:
        """Pick up to `most` of the best `layouts`, and improve them by moving one node at a time.

        A large graph gets fewer layouts, and fewer `sweeps` (passes over all the nodes).
        """
        self.scorer.strictness = strictness
        affordable = self._affordable(_TRIALS)
        layouts = self.scorer.best(layouts, int(np.clip(affordable / sweeps, 1, most)))
        for cooling in np.linspace(1, 0.3, math.ceil(min(sweeps, affordable))):
            tangled = self.scorer.tangled(layouts)
            for node in np.flatnonzero(tangled.any(axis=1)).tolist():
                moving = layouts[:, tangled[node]]
                self._move(moving, node, self._trials(moving, node), heat * cooling)
                layouts[node, tangled[node]] = moving[node]
        return layouts

    def add(self, layout: Array, new: Sequence[int]) -> None:
        """Put each of the `new` nodes on the best point of a grid, and leave the others."""
        corner, span = inner_area(self.graph.halves, self.graph.size)
        for node in list(new) * min(len(new), 2):
            self._move(layout, node, corner + stretch(_GRID, span))

    def aligned(self, layouts: Array) -> Array:
        """Align each node with the rows and columns of its nearest nodes, where that costs less."""
        for node in list(self.graph.nodes) * min(2, int(self._affordable(2 * _TRIALS))):
            nearest = np.argsort(abs(layouts - layouts[node]), axis=0, kind="stable")[:7]
            near = np.take_along_axis(layouts, nearest, axis=0).T
            corners = near.real[:, :, None] + 1j * near.imag[:, None]
            self._move(layouts, node, corners.reshape(len(near), -1))
        return layouts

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

    def _trials(self, layouts: Array, node: int) -> Array:
        """Positions to try for `node`: the current one, and random ones both near and far."""
        links = self.graph.links[self.graph.links[:, 1] < len(layouts)]
        neighbours = links[(links == node).any(axis=1)].sum(axis=1) - node
        noise = self._random.normal(size=(layouts.shape[1], 2 * _TRIALS)).view(complex)
        noise *= self.graph.spacing
        positions: Array = layouts[node][:, None] + noise * np.linspace(0, 0.8, _TRIALS)
        half, eighth = _TRIALS // 2, _TRIALS // 8
        if len(neighbours):
            chosen = neighbours[self._random.integers(len(neighbours), size=_TRIALS - half)]
            positions[:, half:] = layouts[chosen].T + 0.8 * noise[:, half:]
        anywhere = self._random.random((layouts.shape[1], 2 * eighth)).view(complex)
        positions[:, -eighth:] = stretch(anywhere, self.graph.size)
        return positions
