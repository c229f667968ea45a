"""The input of a layout: a machine's nodes at a legible size, and the room for them."""

import math
from functools import cached_property

import numpy as np
from msgspec import Struct

from visualizer.layout.geometry import Array, clamp
from visualizer.layout.wrapping import wrappings
from visualizer.model.machine import BACK, Machine
from visualizer.model.picture import label_text
from visualizer.typeface import text_width

BORDER = 14
"""Room above and below a node for the window's ring and tags."""
START_ROOM = 40
"""Room at the left of the first state for the start marker."""
BOX_PADDING = 24 + 14j
"""The padding in a box, so that an arrowhead on a state is not taken for one on its box."""
TITLE_HEIGHT = 20


class SizedGraph(Struct, frozen=True, eq=False, dict=True):
    """A machine whose nodes have a size, but no position yet.

    Its parts go by number: the nodes, then the boxes (innermost first), then the boxes' titles.
    A link stands for all the edges between two parts, whichever way they go.
    """

    machine: Machine
    texts: dict[str, str]
    """The text of each node, by name."""
    name_size: float
    size: complex

    @cached_property
    def nodes(self) -> range:
        return range(len(self.texts))

    @cached_property
    def boxes(self) -> range:
        return range(len(self.nodes), len(self.names))

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The names of the nodes, and then of the boxes."""
        superstates = dict.fromkeys(self.machine.parents.values())
        return (*self.texts, *sorted(superstates, key=lambda s: -len(self.machine.lineage(s))))

    @cached_property
    def initial(self) -> int | None:
        name = self.machine.initial
        return self.names.index(name) if name in self.names else None

    @cached_property
    def halves(self) -> Array:
        """The half size of each node."""
        return node_halves(self.texts, self.name_size)

    @cached_property
    def within(self) -> Array:
        """A matrix whose entry `[a, b]` says whether part `a` is part `b` or lies inside it."""
        within = np.zeros((len(self.names), len(self.names)), dtype=bool)
        for part, name in enumerate(self.names):
            within[part, [self.names.index(outer) for outer in self.machine.lineage(name)]] = True
        return within

    @cached_property
    def related(self) -> Array:
        """A matrix of whether two parts are the same, or one of them lies inside the other."""
        return np.asarray(self.within | self.within.T)

    @cached_property
    def children(self) -> dict[int | None, list[int]]:
        """The parts directly inside each box, by box. Top-level parts are under the key None.

        The innermost boxes come first, and None comes last.
        """
        children: dict[int | None, list[int]] = {box: [] for box in (*self.boxes, None)}
        for part, name in enumerate(self.names):
            parent = self.machine.parents.get(name)
            children[self.names.index(parent) if parent else None].append(part)
        return children

    @cached_property
    def nodes_in(self) -> list[Array]:
        return [np.flatnonzero(column) for column in self.within[self.nodes].T]

    @cached_property
    def ends(self) -> list[tuple[int, int]]:
        """The part numbers of each edge's source and target. A way back ends where it starts."""
        number = self.names.index
        return [
            (number(edge.source), number(edge.source if edge.target == BACK else edge.target))
            for edge in self.machine.edges
        ]

    @cached_property
    def goes_back(self) -> Array:
        """A mask of the edges that are drawn as a badge on their state."""
        return np.array([edge.target == BACK for edge in self.machine.edges], dtype=bool)

    @cached_property
    def labels(self) -> list[str]:
        return [label_text(edge).strip() for edge in self.machine.edges]

    @cached_property
    def link_edges(self) -> dict[tuple[int, int], list[int]]:
        """The edge numbers of each link, keyed by its two parts. A self-loop is in no link."""
        edges: dict[tuple[int, int], list[int]] = {}
        for edge, (source, target) in enumerate(self.ends):
            if source != target:
                edges.setdefault((min(source, target), max(source, target)), []).append(edge)
        return edges

    @cached_property
    def links(self) -> Array:
        """The numbers of each link's two parts, as one row per link, the lower number first."""
        return np.array(list(self.link_edges), dtype=int).reshape(-1, 2)

    @cached_property
    def is_inward(self) -> Array:
        """A mask of the links that join a box to something inside that box."""
        return np.asarray(self.within[*self.links.T])

    @cached_property
    def obstacles(self) -> Array:
        """A matrix of whether each link must keep clear of each part."""
        holds_an_end = self.within[self.links].any(axis=1)
        titles = np.ones((len(self.links), len(self.boxes)), dtype=bool)
        return np.hstack([~holds_an_end, titles])

    @cached_property
    def label_halves(self) -> Array:
        """For each link, the half size of a rectangle that can hold any one of its labels."""
        halves = []
        for edges in self.link_edges.values():
            each = [1 + 1j, *(w.half for edge in edges for w in wrappings(self.labels[edge])[:1])]
            halves.append(complex(max(h.real for h in each), max(h.imag for h in each)))
        return np.array(halves, dtype=complex)

    @cached_property
    def has_loop(self) -> Array:
        return np.array([(part, part) in self.ends for part in range(len(self.names))])

    @cached_property
    def limits(self) -> tuple[Array, Array]:
        """The top left and bottom right corners of the area in which each node's centre may lie."""
        depths = self.within[self.nodes].sum(axis=1) - 1
        margins = self.halves + complex(BORDER / 2, BORDER)
        margins += depths * BOX_PADDING - (depths > 0) * 1j * BORDER / 2
        low = margins + depths * 1j * TITLE_HEIGHT
        if self.initial is not None:
            low[self.nodes_in[self.initial]] += START_ROOM - BORDER / 2
        return low, self.size - margins

    def clamped(self, layouts: Array) -> Array:
        """Move every node within its limits, in one layout or in several given as columns."""
        return clamp(layouts.T, *self.limits).T

    @cached_property
    def spacing(self) -> float:
        """The distance between neighbours, were the nodes spread evenly."""
        return math.sqrt(self.size.real * self.size.imag / len(self.nodes))


def node_halves(texts: dict[str, str], name_size: float) -> Array:
    height = 2 * round(name_size * 0.9)
    # Where there is room, short names get pills of one width.
    least = height * (2.4 if name_size >= 20 else 1.7)
    widths = [max(text_width(t, name_size, "bold") + 0.7 * height, least) for t in texts.values()]
    return np.array([complex(math.ceil(width / 2), height / 2) for width in widths])
