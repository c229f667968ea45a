"""Distances between rectangles and lines, for whole arrays at once.

A point is a complex number, x + iy. A rectangle is its centre and its half size.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from visualizer.model.picture import CORNER_RADIUS

Array = NDArray[Any]

TINY = 1e-6
BOTH_AXES = 1 + 1j
"""The factor that turns a length into a size that is as wide as it is tall."""


def rect_gap(offset: Array, half: Array | complex) -> Array:
    """The distance from a rectangle to points at `offset` from its centre; negative inside.

    For the gap between two rectangles, give the sum of their half sizes.
    """
    gap: Array = np.maximum(abs(offset.real) - half.real, abs(offset.imag) - half.imag)
    return gap


def rim_gap(offset: Array, half: Array | complex) -> Array:
    """The distance from the rounded rim of a node or a box to points at `offset`."""
    radius = np.minimum(half.imag, CORNER_RADIUS)
    across = np.maximum(abs(offset.real) - (half.real - radius), 0)
    down = np.maximum(abs(offset.imag) - (half.imag - radius), 0)
    gap: Array = np.sqrt(across**2 + down**2) - radius
    return gap


def rim_points(directions: Array, half: complex) -> Array:
    """The point of a rounded rectangle's outline that lies furthest in each of `directions`.

    The points are relative to the rectangle's centre.
    """
    radius = min(half.imag, CORNER_RADIUS)
    quadrants = np.sign(directions.real.round(6)) + 1j * np.sign(directions.imag.round(6))
    return directions * radius + stretch(quadrants, half - radius * BOTH_AXES)


def bounds(low: Array, high: Array) -> tuple[Array, Array]:
    """The centre and half size of the box round all the rectangles `low[i]` to `high[i]`."""
    top_left = low.real.min(axis=0) + 1j * low.imag.min(axis=0)
    bottom_right = high.real.max(axis=0) + 1j * high.imag.max(axis=0)
    return (top_left + bottom_right) / 2, (bottom_right - top_left) / 2


def unit(vector: Array) -> Array:
    direction: Array = vector * (1 / (abs(vector) + TINY))
    return direction


def reach(direction: Array, half: Array | complex) -> Array:
    """The distance from the centre of a rectangle to its side, in a direction."""
    ratio: Array = np.maximum(abs(direction.real) / half.real, abs(direction.imag) / half.imag)
    return 1 / (ratio + TINY)


def extent(direction: Array, half: Array | complex) -> Array:
    """Half the length of a rectangle's projection onto the unit vector `direction`."""
    length: Array = abs(direction.real) * half.real + abs(direction.imag) * half.imag
    return length


def shortfall(value: Array, wanted: Array | float) -> Array:
    """The cost of `value` being less than `wanted`.

    It rises smoothly from 0 at `wanted` or above to 1 at a `value` of 0.
    """
    lack: Array = np.maximum(1 - value * (1 / wanted), 0)
    return lack * lack


def clamp(points: Array, low: Array | complex, high: Array | complex) -> Array:
    x = np.minimum(np.maximum(points.real, low.real), high.real)
    y = np.minimum(np.maximum(points.imag, low.imag), high.imag)
    inside: Array = x + 1j * y
    return inside


def stretch(points: Array, size: Array | complex) -> Array:
    """Multiply each point's x by the width of `size`, and its y by the height."""
    stretched: Array = points.real * size.real + 1j * (points.imag * size.imag)
    return stretched


def along(lines: Array, fractions: Array) -> Array:
    """Interpolate points at the given fractions of the way along each polyline.

    Each row of `lines` is a polyline whose points are evenly spaced.
    """
    last = lines.shape[1] - 1
    index = np.clip((fractions * last).astype(int), 0, last - 1)
    rows = np.arange(len(lines))[:, None]
    before, after = lines[rows, index], lines[rows, index + 1]
    points: Array = before + (after - before) * (fractions * last - index)
    return points
