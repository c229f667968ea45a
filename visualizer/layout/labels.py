"""Chooses a position for each label, so that as many as possible can be shown together."""

import numpy as np

from visualizer.layout.geometry import Array, rect_gap
from visualizer.layout.label_positions import LineDrawing
from visualizer.model.machine import ANY
from visualizer.model.picture import Label

_COLLISION = 1000.0
"""The cost of lying on a label that is wanted at the same time."""
_YIELDING = 8.0
"""The cost of lying on another state's label, so that only one of the two can be shown."""
_RISING_PRICES = (2, 8, _COLLISION)
"""The most that an overlap costs in each round. The label that loses least moves away first."""


class Labelling:
    """A choice of one position for each label of a line drawing."""

    costs: Array
    """The cost of each label in its chosen position."""
    missing: int
    """The number of labels that have no position."""
    crowded: bool
    """Whether any label has no position, or lies on another."""

    def __init__(self, drawing: LineDrawing) -> None:
        self.drawing, graph = drawing, drawing.graph
        wanted = {n: drawing.label_positions(n) for n, label in enumerate(graph.labels) if label}
        self._edges = [edge for edge, positions in wanted.items() if positions]
        self._positions = [positions for positions in wanted.values() if positions]
        self.missing = len(wanted) - len(self._edges)
        sources = np.array([graph.ends[edge][0] for edge in self._edges], dtype=int)
        # The labels of a state, of its superstates and of ANY are all shown while it is active.
        always = np.array([graph.names[source] == ANY for source in sources], dtype=bool)
        together = graph.related[np.ix_(sources, sources)] | always | always[:, None]
        self._prices = np.where(together, _COLLISION, _YIELDING).astype(np.float32)
        np.fill_diagonal(self._prices, 0)
        self._assign()

    def by_edge(self) -> dict[int, Label]:
        chosen = zip(self._edges, self._positions, self._picks, strict=True)
        return {edge: positions.label(pick) for edge, positions, pick in chosen}

    def _assign(self) -> None:
        """Put each label in its cheapest position, and then move labels that crowd each other."""
        cheapest = np.array([each.costs.argmin() for each in self._positions], dtype=int)
        picks, prices = cheapest.copy(), self._prices
        firsts = list(zip(self._positions, cheapest, strict=True))
        centres = np.array([each.centres[pick] for each, pick in firsts], dtype=np.complex64)
        halves = np.array([each.halves[pick] for each, pick in firsts], dtype=np.complex64)

        def gaps_to(others: Array, their_halves: Array) -> Array:
            return rect_gap(centres[:, None] - others, halves[:, None] + their_halves)

        gaps = gaps_to(centres, halves)
        for most in _RISING_PRICES:
            for label in np.flatnonzero(_nearness(gaps, prices).any(axis=0) | (picks != cheapest)):
                each, price = self._positions[label], np.minimum(prices[:, label, None], most)
                nearness = _nearness(gaps_to(each.centres, each.halves), price).sum(axis=0)
                pick = picks[label] = (each.costs + nearness).argmin()
                centres[label], halves[label] = each.centres[pick], each.halves[pick]
            gaps = gaps_to(centres, halves)
            if not (overlap := prices[gaps < 1].any()):
                break
        chosen = list(zip(self._positions, picks, strict=True))
        self._picks = picks
        self.costs = _nearness(gaps, prices).sum(axis=0) + [each.costs[at] for each, at in chosen]
        self.crowded = bool(overlap or self.missing)


def _nearness(gaps: Array, prices: Array) -> Array:
    """The cost of two labels being close, for each of `gaps`. `prices` is the most it can be.

    Two labels that nearly touch read as one.
    """
    return np.where(gaps < 1, prices, np.minimum(np.maximum(2 - gaps / 6, 0), prices))
