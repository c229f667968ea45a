"""Layouts from networkx, fitted to the picture. In an array of several, each is a column."""

from collections.abc import Iterator, Mapping
from itertools import combinations, pairwise, permutations
from typing import Any

import networkx as nx
import numpy as np

from visualizer.layout.geometry import TINY, Array, stretch
from visualizer.layout.sized_graph import BORDER, BOX_PADDING, START_ROOM, SizedGraph

MOST_SYMMETRIC = 6
"""The most nodes for which every order is tried."""

_QUARTER_TURNS = np.array([1, 1j, -1, -1j])
_TILTS = np.exp(1j * np.pi * np.array([0, 1 / 4, -1 / 4]))
_MOST_SPRINGS = 12
_SPRING_BUDGET = 15_000
"""The most pairs of nodes to work on, over all spring layouts."""


def inner_area(halves: Array, size: complex) -> tuple[complex, complex]:
    """The top left corner and the size of the area over which to spread the nodes' centres."""
    spare = complex(np.clip((size.real - 580) / 6, 0, 60), np.clip((size.imag - 220) / 8, 0, 30))
    corner = complex(halves.real.max() + START_ROOM, halves.imag.max() + BORDER) + spare
    # A narrow panel cannot spare a right margin to match the start marker's.
    span = size - 2 * corner + np.clip((560 - size.real) / 5, 0, START_ROOM - BORDER)
    return corner, complex(max(span.real, 1), max(span.imag, 1))


def symmetric_layouts(graph: SizedGraph) -> Iterator[Array]:
    """Yield layouts that arrange a small graph's nodes in rings or layers, one array per shape.

    Each array has a column for every order of the nodes, except for mirror images.
    """
    orders = np.array(list(permutations(graph.nodes))).T
    corner, span = inner_area(graph.halves, graph.size)
    widths = graph.halves.real[:, None]
    shapes = {tuple(np.sort(_shares(shape).round(5))): None for shape in _shapes(graph)}
    for shape in shapes:
        shares = np.array(shape)[orders]
        # The other orders are mirror images, with the first state far from the top left.
        first = shares[graph.initial if graph.initial in graph.nodes else 0]
        shares = shares[:, (first.real <= 0.5) & (first.imag <= 0.5)]
        # The area allows for the widest node, which may not be at the side.
        at_left, at_right = shares.real == 0, shares.real == 1
        left, right = (widths.max() - (widths * side).max(axis=0) for side in (at_left, at_right))
        if shares.size:
            yield graph.clamped(corner - left + stretch(shares, span + left + right))


def _shapes(graph: SizedGraph) -> Iterator[Array]:
    network = _network(graph).subgraph(graph.nodes).copy()
    nodes = list(graph.nodes)
    rings = [(nx.circular_layout(network), len(nodes))]
    if len(nodes) > 3:
        rings.append((nx.shell_layout(network, [nodes[:1], nodes[1:]]), len(nodes) - 1))
    for positions, corners in rings:
        ring = _points(graph, positions)
        ring = ring * np.exp(-1j * np.angle(ring[-1]))
        for turn in (*_QUARTER_TURNS, np.exp(1j * np.pi / corners)):
            yield ring * turn
    for count in range(3):
        for cuts in combinations(nodes[1:], count):
            layers = dict(enumerate(nodes[a:b] for a, b in pairwise((0, *cuts, None))))
            columns = _points(graph, nx.multipartite_layout(network, layers))
            yield from (columns, columns * 1j)
    if len(nodes) == 5:
        # Centred layers of two and three are staggered. With a place left empty, they line up.
        spare = len(nodes)
        network.add_node(spare)
        for empty in range(spare + 1):
            places = [*nodes[:empty], spare, *nodes[empty:]]
            rows = {0: places[:3], 1: places[3:]}
            yield _points(graph, nx.multipartite_layout(network, rows, "horizontal"))


def rough_layouts(graph: SizedGraph) -> Array:
    """Layouts of any graph, for annealing to start from."""
    network, first = _network(graph), graph.initial or 0
    apart = [min(part) for part in nx.connected_components(network) if first not in part]
    network.add_edges_from((first, node) for node in apart)
    found = [nx.circular_layout(network), nx.bfs_layout(network, first)]
    if nx.is_planar(network):
        found.append(nx.planar_layout(network))
    # A spring of this weight between every two nodes rests at their distance in the graph.
    # It untangles as Kamada-Kawai would, which needs scipy.
    stiff: nx.Graph[int] = nx.empty_graph(len(network))
    for one, hops in nx.all_pairs_shortest_path_length(network):
        stiff.add_weighted_edges_from(
            (one, other, n**-3) for other, n in hops.items() if other < one
        )
    one_hop = 1 / max(1, *nx.single_source_shortest_path_length(network, first).values())
    springs = min(_MOST_SPRINGS, _SPRING_BUDGET // len(network) ** 2 + 1)
    found += [nx.spring_layout(stiff, one_hop, seed=seed) for seed in range(springs)]
    layouts = [_levelled(_points(graph, positions)) for positions in found]
    fit = _in_cells if graph.boxes else _spread
    turned = [fit(graph, layout * turn) for turn in _TILTS for layout in layouts]
    return graph.clamped(np.array(turned).T)


def _network(graph: SizedGraph) -> "nx.Graph[int]":
    """The machine as an undirected graph of part numbers, with each box joined to its children."""
    network: nx.Graph[Any] = nx.Graph(graph.machine.graph())
    network.add_edges_from(graph.machine.parents.items())
    network.remove_edges_from(list(nx.selfloop_edges(network)))
    numbers: dict[Any, int] = {name: part for part, name in enumerate(graph.names)}
    return nx.relabel_nodes(network, numbers)


def _points(graph: SizedGraph, positions: Mapping[int, Any]) -> Array:
    return np.array([complex(*positions[node]) for node in graph.nodes])


def _shares(points: Array) -> Array:
    """Scale `points` so that x and y each run from 0 to 1, or are 0.5 if they do not vary."""
    x, y = (
        (values - values.min()) / np.ptp(values) if np.ptp(values) > 1e-3 else 0 * values + 0.5
        for values in (points.real, points.imag)
    )
    return np.asarray(x + 1j * y)


def _levelled(layout: Array) -> Array:
    """Rotate a layout so that its long axis is horizontal, as a panel's is."""
    centred = layout - layout.mean()
    return np.asarray(centred * np.exp(-0.5j * np.angle((centred**2).sum() + TINY)))


def _facing_start(graph: SizedGraph, layout: Array) -> Array:
    """Scale a layout to the unit square, and mirror it to put the initial state at the top left."""
    shares = _shares(layout)
    first = shares[graph.nodes_in(graph.initial or 0)].mean()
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
    shares, centres = _facing_start(graph, layout), np.zeros_like(layout)

    def divide(parts: list[int], corner: complex, size: complex) -> None:
        if len(parts) > 1:
            # Nodes are wide, so a cell is cut into columns only if it is clearly wider than tall.
            axis = 1 if size.real > 1.5 * size.imag else 1j
            parts = sorted(parts, key=lambda p: (shares[graph.nodes_in(p)].mean() / axis).real)
            running = np.cumsum([len(graph.nodes_in(part)) for part in parts])
            cut = int(abs(running[:-1] - running[-1] / 2).argmin())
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
