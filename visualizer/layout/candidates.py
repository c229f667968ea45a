"""Layouts from networkx, fitted to the picture. In an array of several, each is a column."""

from collections.abc import Mapping
from itertools import combinations
from random import Random
from typing import Any

import networkx as nx
import numpy as np

from visualizer.layout.geometry import TINY, Array, stretch
from visualizer.layout.sized_graph import BORDER, START_ROOM, SizedGraph

SMALL = 6
"""The most nodes for which a layout is turned so that each two of them in turn line up."""

_TURNS = np.exp(1j * np.pi * np.arange(-1, 2) / 4)
_SPRING_BUDGET = 15_000
"""The most pairs of nodes to work on, in all the spring layouts of a graph."""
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
    """Turn any graph's `shapes` in a few ways, and spread them with the first state at top left."""
    turned = np.hstack([np.outer(_horizontal(shape), _TURNS) for shape in shapes])
    first, shares = graph.nodes_in[graph.initial or 0], map(_evened, (turned.real, turned.imag))
    x, y = (np.where(values[first].mean(axis=0) > 0.5, 1 - values, values) for values in shares)
    low, high = (limit.mean() for limit in graph.limits)
    return graph.clamped(low + stretch(x + 1j * y, high - low))


def _evened(values: Array) -> Array:
    """Scale each column from 0 to 1, and halfway to even spacing, which opens up dense clusters."""
    ranks = values.argsort(axis=0, kind="stable").argsort(axis=0) / max(len(values) - 1, 1)
    return np.asarray((ranks + (values - values.min(axis=0)) / (np.ptp(values, axis=0) + TINY)) / 2)


def networkx_shapes(graph: SizedGraph) -> list[Array]:
    """Force-directed layouts from several seeds, and planar ones if the graph has any."""
    network, first = _network(graph), graph.initial or 0
    # Parts that nothing joins would fly apart.
    apart = [min(part) for part in nx.connected_components(network) if first not in part]
    network.add_edges_from((first, node) for node in apart)
    # A short run leaves a chain bent, which may suit a small graph's panel better.
    runs = [50, 10] * 7 if len(network) <= SMALL else [50] * 8
    seeds = min(len(runs), 2 ** (len(network) - 1), _SPRING_BUDGET // len(network) ** 2 + 1)
    found: list[Mapping[int, Any]] = [
        nx.spring_layout(network, seed=seed, iterations=runs[seed]) for seed in range(seeds)
    ]
    if nx.is_planar(network):
        found += (_planar(network, seed) for seed in range(seeds // 2 + 1))
    return [np.array([complex(*places[node]) for node in graph.nodes]) for places in found]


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
    """Stretch networkx's layouts over the picture, and put nodes that nearly line up in line."""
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


def _horizontal(layout: Array) -> Array:
    """Rotate a layout so that its long axis is horizontal, as a panel's is."""
    centred = layout - layout.mean()
    return np.asarray(centred * np.exp(-0.5j * np.angle((centred**2).sum() + TINY)))
