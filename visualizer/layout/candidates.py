"""Layouts from networkx, fitted to the picture. In an array of several, each is a column."""

from collections.abc import Mapping
from itertools import accumulate, combinations, cycle
from random import Random
from typing import Any

import networkx as nx
import numpy as np

from visualizer.layout.geometry import TINY, Array, stretch
from visualizer.layout.sized_graph import BORDER, BOX_PADDING, START_ROOM, SizedGraph

SMALL = 6
"""The most nodes for which a layout is turned so that each two of them in turn line up."""

_TURNS = np.exp(1j * np.pi * np.arange(-2, 4) / 8)
_MOST_SEEDS, _SPRING_BUDGET = 14, 15_000
"""The most spring layouts, and the most pairs of nodes to work on in all of them."""
_NEARLY_LEVEL = 0.15
"""The share of the picture by which the nodes of one row or column may differ."""


def inner_area(halves: Array, size: complex) -> tuple[complex, complex]:
    """The top left corner and the size of the area over which to spread the nodes' centres."""
    spare = complex(np.clip((size.real - 580) / 6, 0, 60), np.clip((size.imag - 220) / 8, 0, 30))
    corner = complex(halves.real.max() + START_ROOM, halves.imag.max() + BORDER) + spare
    # A narrow panel cannot spare a right margin to match the start marker's.
    span = size - 2 * corner + np.clip((560 - size.real) / 5, 0, START_ROOM - BORDER)
    return corner, complex(max(span.real, 1), max(span.imag, 1))


def levelled_layouts(graph: SizedGraph, shapes: list[Array]) -> Array:
    """Turn a small graph's `shapes` so that nodes line up, and stretch them over the picture."""
    return _fitted(graph, np.hstack([_turned(s) for s in (*shapes, *map(_rounder, shapes))]))


def rough_layouts(graph: SizedGraph, shapes: list[Array]) -> Array:
    """Turn any graph's `shapes` in a few ways, and spread them over the picture."""
    fit, turns = (_in_cells, _TURNS) if graph.boxes else (_spread, _TURNS[::2])
    turned = np.multiply.outer(turns, [*map(_horizontal, shapes)]).reshape(-1, len(graph.nodes))
    return graph.clamped(np.array([fit(graph, shape) for shape in turned]).T)


def networkx_shapes(graph: SizedGraph) -> list[Array]:
    """Force-directed layouts from several seeds, and planar ones if the graph has any."""
    network, first = _network(graph), graph.initial or 0
    # Parts that nothing joins would fly apart.
    apart = [min(part) for part in nx.connected_components(network) if first not in part]
    network.add_edges_from((first, node) for node in apart)
    seeds = min(_MOST_SEEDS, 2 ** (len(network) - 1), _SPRING_BUDGET // len(network) ** 2 + 1)
    # A short run leaves a chain bent, which may suit a small graph's panel better.
    runs = cycle((50, 10) if len(graph.nodes) <= SMALL else (50,))
    found: list[Mapping[int, Any]] = [
        nx.spring_layout(network, seed=seed, iterations=next(runs)) for seed in range(seeds)
    ]
    if nx.is_planar(network):
        found += (_planar(network, seed) for seed in range(seeds // 2 + 1))
    return [_points(graph, positions) for positions in found]


def _planar(network: "nx.Graph[int]", seed: int) -> Mapping[int, Any]:
    """A planar layout. Which face is outermost follows from the order of the edges."""
    shuffled: nx.Graph[int] = nx.Graph(Random(seed).sample(sorted(network.edges), network.size()))
    shuffled.add_nodes_from(network)
    return nx.planar_layout(shuffled)


def _rounder(shape: Array) -> Array:
    """Stretch a shape until it is as tall as it is wide, which makes a rhombus a square."""
    lying = _horizontal(shape)
    wide, tall = lying.real.std(), lying.imag.std()
    return np.asarray(lying.real + 1j * lying.imag * (wide / tall if tall > wide / 4 else 1))


def _turned(shape: Array) -> Array:
    """Turn and mirror a shape in each way that puts two of its nodes in a row or a column."""
    runs = np.array([one - other for one, other in combinations(shape, 2)] or [1])
    turned = np.outer(shape, np.outer(np.exp(-1j * np.angle(runs)), [1, 1j, -1, -1j]))
    return np.hstack([turned, turned.conj()])


def _fitted(graph: SizedGraph, shapes: Array) -> Array:
    """Stretch each of `shapes` over the picture, and level the nodes that are nearly level."""
    # A shape that is nearly a line is one: stretching would make much of its slight bend.
    extent = np.maximum(np.ptp(shapes.real, axis=0), np.ptp(shapes.imag, axis=0))
    x, y = (_levelled(values, _NEARLY_LEVEL * extent) for values in (shapes.real, shapes.imag))
    shares = np.unique(x + 1j * y, axis=1)
    corner, span = inner_area(graph.halves, graph.size)
    # The area allows for the widest node, which may not be at the side.
    widths = graph.halves.real[:, None]
    left, right = (widths.max() - (widths * (shares.real == side)).max(axis=0) for side in (0, 1))
    return graph.clamped(corner - left + stretch(shares, span + left + right))


def _levelled(values: Array, slack: Array) -> Array:
    """Scale each column of `values` from 0 to 1, giving one value to those within `slack`."""
    for _ in range(2):
        near = abs(values[:, None] - values) <= slack
        values = (near * values).sum(axis=1) / near.sum(axis=1)
    low, length = values.min(axis=0), np.ptp(values, axis=0)
    shares = np.where(length > slack, (values - low) / (length + TINY), 0.5)
    return np.where(abs(shares - 0.5) < _NEARLY_LEVEL / 2, 0.5, (shares * 24).round() / 24)


def _network(graph: SizedGraph) -> "nx.Graph[int]":
    """The machine as an undirected graph of part numbers, with each box joined to its children."""
    network: nx.Graph[Any] = nx.Graph(graph.machine.graph())
    network.add_edges_from(graph.machine.parents.items())
    network.remove_edges_from(list(nx.selfloop_edges(network)))
    numbers: dict[Any, int] = {name: part for part, name in enumerate(graph.names)}
    return nx.relabel_nodes(network.subgraph(graph.names), numbers)


def _points(graph: SizedGraph, positions: Mapping[int, Any]) -> Array:
    return np.array([complex(*positions[node]) for node in graph.nodes])


def _shares(points: Array) -> Array:
    """Scale `points` so that x and y each run from 0 to 1, or are 0.5 if they do not vary."""
    x, y = (
        (values - values.min()) / np.ptp(values) if np.ptp(values) > 1e-3 else 0 * values + 0.5
        for values in (points.real, points.imag)
    )
    return np.asarray(x + 1j * y)


def _horizontal(layout: Array) -> Array:
    """Rotate a layout so that its long axis is horizontal, as a panel's is."""
    centred = layout - layout.mean()
    return np.asarray(centred * np.exp(-0.5j * np.angle((centred**2).sum() + TINY)))


def _facing_start(graph: SizedGraph, layout: Array) -> Array:
    """Scale a layout to the unit square, and mirror it to put the initial state at the top left."""
    shares = _shares(layout)
    first = shares[graph.nodes_in[graph.initial or 0]].mean()
    return _shares(
        stretch(shares, complex(*(-1 if v > 0.5 else 1 for v in (first.real, first.imag))))
    )


def _spread(graph: SizedGraph, layout: Array) -> Array:
    """Stretch a layout over the picture, and move its nodes halfway towards even spacing.

    This opens up dense clusters.
    """
    shares = _facing_start(graph, layout)
    x, y = (np.argsort(np.argsort(v, kind="stable")) for v in (shares.real, shares.imag))
    low, high = (limit.mean() for limit in graph.limits)
    return np.asarray(low + stretch((shares + _shares(x + 1j * y)) / 2, high - low))


def _in_cells(graph: SizedGraph, layout: Array) -> Array:
    """Divide the picture into one rectangle for each node, and centre each node in its own.

    The picture is cut in two repeatedly, so that each superstate's box gets a separate area.
    """
    holds, centres = graph.within[graph.nodes], np.zeros_like(layout)
    middles = (_facing_start(graph, layout) @ holds / holds.sum(axis=0)).tolist()

    def divide(parts: list[int], corner: complex, size: complex) -> None:
        if len(parts) > 1:
            # Nodes are wide, so a cell is cut into columns only if it is clearly wider than tall.
            axis = 1 if size.real > 1.5 * size.imag else 1j
            parts = sorted(parts, key=lambda p: (middles[p] / axis).real)
            running = list(accumulate(len(graph.nodes_in[part]) for part in parts))
            cut = min(range(len(parts) - 1), key=lambda at: abs(running[at] - running[-1] / 2))
            length = (size / axis).real
            before = length * running[cut] / running[-1]
            divide(parts[: cut + 1], corner, size - (length - before) * axis)
            divide(parts[cut + 1 :], corner + before * axis, size - before * axis)
        elif parts[0] in graph.boxes:
            divide(graph.children[parts[0]], corner + BOX_PADDING, size - 2 * BOX_PADDING)
        else:
            centres[parts[0]] = corner + size / 2

    divide(graph.children[None], 0, graph.size)
    return centres
