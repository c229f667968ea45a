"""Moves the ends of lines apart along each node's rim, so that arrowheads stay distinct."""

import numpy as np

from visualizer.layout.geometry import Array, rim_points

_APART = 17.0  # pixels: an arrowhead and a gap
_FURTHEST = 28.0  # pixels that an end may move
_DIRECTIONS = np.exp(1j * np.linspace(-np.pi, np.pi, 64))


def spread(arcs: Array, ends: Array, centres: Array, halves: Array) -> Array:
    """Move the ends of arcs apart along each node's rim.

    `ends` has each arc's two nodes, and `halves` the rims on which the arcs stop.

    An end on a box, which `halves` does not have, stays where it is.
    """
    tips = arcs[:, [0, -1]] - centres[ends]
    third = arcs.shape[1] // 3
    bearings = np.angle(arcs[:, [third, -1 - third]] - centres[ends])
    # A level or upright line that is slightly askew looks like a mistake, so others yield.
    runs = centres[ends] - centres[ends[:, ::-1]]
    straight = abs((arcs[:, 2 * third] + arcs[:, 0]) / 2 - arcs[:, third]) < 0.5
    on_axis = np.minimum(abs(runs.real), abs(runs.imag)) < 1
    mobility = np.where(on_axis, np.where(straight[:, None], 0.01, 0.3), 1)
    moves = np.zeros_like(tips)
    for node in np.flatnonzero(np.bincount(ends.ravel())[: len(halves)] > 1):
        own = ends == node
        moves[own] = _moves(tips[own], bearings[own], mobility[own], halves[node])
    first, last = moves.T[:, :, None]
    moved: Array = arcs + first + (last - first) * np.linspace(0, 1, arcs.shape[1])
    return moved


def _moves(tips: Array, bearings: Array, mobility: Array, half: complex) -> Array:
    """How far to move each line end in `tips` along a node's outline, to space the ends out.

    They end up round the rim in the order of the angles `bearings`.
    """
    rim = rim_points(_DIRECTIONS, half)
    lengths = np.concatenate([[0], np.cumsum(abs(np.diff(rim)))])
    around = lengths[-1]
    ports = np.interp(np.angle(tips), np.angle(rim), lengths)
    ports += around * np.round((bearings - np.angle(tips)) / (2 * np.pi))
    order = np.argsort(bearings, kind="stable")
    parted = ports.copy()
    parted[order] = _parted(ports[order], mobility[order], around)
    before, after = np.interp(np.array([ports, parted]) % around, lengths, rim)
    moves: Array = after - before
    return moves


def _parted(wanted: Array, mobility: Array, around: float) -> Array:
    """Push apart the `wanted` positions, which are distances along a rim of length `around`."""
    following = np.roll(np.arange(len(wanted)), -1)
    share = mobility / (mobility + mobility[following])
    apart = np.full(len(wanted), min(_APART, around / len(wanted)))
    apart[-1] -= around
    ports = wanted.copy()
    for _ in range(24):
        push = 0.8 * np.maximum(apart - (ports[following] - ports), 0)
        if push.max() < 0.1:
            break
        ports -= push * share
        ports[following] += push * (1 - share)
    return np.asarray(np.clip(ports, wanted - _FURTHEST, wanted + _FURTHEST))
