"""The boxes and arrows of one class diagram."""

import math
from collections.abc import Iterator, Set
from itertools import pairwise

from visualizer.analysis.dispatch import Calling
from visualizer.model.picture import Point
from visualizer.ui.class_layout import (
    GUTTER,
    MARGIN,
    NAME_SIZE,
    PAD,
    ROW,
    SIZE,
    ClassPicture,
    ClassRow,
    PlacedClass,
    in_place_of_rest,
)
from visualizer.ui.palette import StateColors
from visualizer.ui.shapes import Layer, Rect, Sprite, Stroke, around
from visualizer.ui.theme import Color, as_line, ink, mix

HEAD = 14
_LISTS = ("enum", "values")
Line = tuple[Point, ...]


def draw(colors: StateColors, picture: ClassPicture, state: str | None, calling: Calling) -> Layer:
    layer, theme, diagram = Layer(Rect(0, 0, 1, 1)), colors.theme, picture.diagram
    lit: list[set[str]] = [set() for _ in picture.classes]
    followed: set[int] = set()
    for call in calling.dispatches:
        lineage = diagram.lineage(diagram.class_of(call.state) or 0)
        followed.update(lineage)
        for position in lineage:
            if diagram.classes[position].name == call.written_in:
                lit[position].add(call.method)
    asked = {call.method for call in calling.dispatches if not call.is_inner}

    for position in sorted(range(len(picture.classes)), key=followed.__contains__):
        if (placed := picture.classes[position]).to_base:
            color, width = (theme.accent, 3) if position in followed else (theme.line, 1.6)
            _to_base(layer, placed, color, width)
    is_through = any(call.caller for call in calling.dispatches)
    if diagram.has_objects:
        root = picture.classes[0]
        line = _across(picture, (root.x, root.y + root.rules[0] / 2))
        _arrow(layer, line, *((theme.accent, 3) if is_through else (theme.line, 1.6)))

    _box(layer, colors, picture.context, None, set(), set(calling.context))
    for position, placed in enumerate(picture.classes):
        _box(layer, colors, placed, state, lit[position], set() if position else asked)
    if state and (current := diagram.class_of(state)) is not None:
        line = _to_current(picture, picture.classes[current], state)
        color = as_line(colors.color(state), theme)
        layer.dot(*line[0], 5, color)
        _arrow(layer, line, color, 4)
        if diagram.has_objects and len(diagram.classes[current].states) > 1:
            # Several states are objects of this class, so its box does not say which.
            (left, y), (right, _) = line[2:4]
            layer.pill((left + right) / 2, y - 8, state, colors.color(state), room=right - left - 8)
    return layer


def state_areas(picture: ClassPicture) -> Iterator[tuple[str, Rect]]:
    """Yield each state's name, and the area of the class diagram where a click selects it."""
    for placed in picture.classes:
        if not picture.diagram.has_objects:
            rows = zip(placed.box.states, placed.data, strict=True)
            yield from ((state, _band(placed, row)) for state, row in rows)
        elif len(placed.box.states) == 1:
            yield placed.box.states[0], Rect(placed.x, placed.y, placed.width, placed.height)


def _band(placed: PlacedClass, row: ClassRow) -> Rect:
    return Rect(placed.x + 3, placed.y + row.y - ROW / 2, placed.width - 6, ROW)


def _box(
    layer: Layer,
    colors: StateColors,
    placed: PlacedClass,
    state: str | None,
    ran: Set[str],
    on: Set[str],
) -> None:
    """Draw a class's box, highlighting the methods in `ran` and outlining those in `on`.

    `ran` has the methods that a call ended in, and `on` the methods that it passed through.
    """
    theme, box = colors.theme, placed.box
    rect, is_list = Rect(placed.x, placed.y, placed.width, placed.height), box.role in _LISTS
    head, fill, rim = rect._replace(height=placed.rules[0]), theme.raised, theme.line
    color = theme.text
    if box.role == "state" and not (len(box.states) > 1 and state not in box.states):
        own = colors.color(state if state in box.states else box.states[0])
        rim, fill = as_line(own, theme), own if state in box.states else mix(theme.panel, own, 0.15)
        color = ink(fill) if state in box.states else color
    layer.box(rect, theme.panel)
    layer.box(head, fill)
    for y in placed.rules:
        layer.box(Rect(rect.x, rect.y + y - 0.75, rect.width, 1.5), rim)
    layer.box(rect, rim, 0, 3 if state in box.states and not is_list else 1.6)
    middle, room = rect.centre[0], rect.width - 2 * PAD
    layer.text(middle, rect.y + ROW * 0.7, placed.stereotype, theme.muted, SIZE, align=0.5)
    layer.text(middle, head.bottom - ROW * 0.7, box.name, color, NAME_SIZE, "bold", 0.5, room)
    for number, row in enumerate((*placed.data, *placed.methods)):
        is_method = number >= len(placed.data)
        if is_method and (called := [name for name in row.left_out if name in ran or name in on]):
            row = row._replace(name=called[0], text=in_place_of_rest(called[0]))
        color = theme.text if row.name else theme.muted
        if is_list and not is_method and box.states[number] == state:
            layer.box(_band(placed, row), colors.color(state), 4)
            color = ink(colors.color(state))
        elif is_method and row.name in ran:
            layer.box(_band(placed, row), theme.accent, 4)
            color = ink(theme.accent)
        elif is_method and row.name in on:
            layer.box(_band(placed, row), theme.current_line, 4)
            layer.box(_band(placed, row), theme.accent, 4, 1.5)
        elif row.name and not is_method and not is_list:
            color = theme.name
        layer.text(rect.x + PAD, rect.y + row.y, row.text, color, SIZE, room=room)


def _variable_y(picture: ClassPicture) -> float:
    context = picture.context
    return context.y + (context.data[0].y if picture.diagram.variable else context.rules[0] / 2)


def _across(picture: ClassPicture, to: Point) -> Line:
    """The line that runs rightwards from the context's state variable to the point `to`."""
    right, y = picture.context.x + picture.context.width, _variable_y(picture)
    bend = right + GUTTER
    return ((right, y), to) if abs(to[1] - y) < 1 else ((right, y), (bend, y), (bend, to[1]), to)


def _to_current(picture: ClassPicture, placed: PlacedClass, state: str) -> Line:
    """The line from the state variable to the box or row of the current `state`.

    It goes round the outside of the diagram, so that it crosses no other line.
    """
    y = _variable_y(picture)
    start = ((picture.context.x, y), (MARGIN * 0.4, y))
    if not picture.diagram.has_objects:
        row = placed.y + placed.data[placed.box.states.index(state)].y
        if placed.y <= picture.context.y:
            return _across(picture, (placed.x, row))
        return (*start, (start[1][0], row), (placed.x, row))
    floor = picture.height - 3
    start_below = (*start, (start[1][0], floor))
    if placed.lane is None:
        middle = placed.x + placed.width / 2
        return (*start_below, (middle, floor), (middle, placed.y + placed.height))
    side = placed.y + placed.rules[0] / 2
    return (
        *start_below,
        (placed.lane, floor),
        (placed.lane, side),
        (placed.x + placed.width, side),
    )


def _arrow(layer: Layer, line: Line, color: Color, width: float) -> None:
    (x, y), tip = line[-2:]
    angle = math.atan2(tip[1] - y, tip[0] - x)
    base, middle = (
        (tip[0] - math.cos(angle) * HEAD * share, tip[1] - math.sin(angle) * HEAD * share)
        for share in (0.8, 0.5)
    )
    _strokes(layer, (*line[:-1], base), color, width)
    layer.shapes.append(Sprite("arrowhead", around(*middle, HEAD, HEAD - 3 + width), color, angle))


def _to_base(layer: Layer, placed: PlacedClass, color: Color, width: float) -> None:
    """Draw the UML arrow from a class to its base, dashed if it only satisfies the interface."""
    x, y = placed.to_base[-1]
    line = (*placed.to_base[:-1], (x, y + HEAD))
    if placed.box.inherits:
        _strokes(layer, line, color, width)
    else:
        _dashes(layer, line, color, width)
    corners = ((x, y + 1), (x - HEAD * 0.6, y + HEAD), (x + HEAD * 0.6, y + HEAD), (x, y + 1))
    _strokes(layer, corners, color, min(width, 2.4))


def _strokes(layer: Layer, line: Line, color: Color, width: float) -> None:
    layer.shapes += [Stroke(part, color, width) for part in pairwise(line) if part[0] != part[1]]


def _dashes(layer: Layer, line: Line, color: Color, width: float) -> None:
    """Draw `line` dashed.

    The dashes start at fixed coordinates, so lines that overlap do not fill each other's gaps.
    """
    for a, b in pairwise(line):
        axis = int(abs(a[1] - b[1]) > abs(a[0] - b[0]))
        low, high = sorted((a[axis], b[axis]))
        for start in range(int(low) // 11 * 11, math.ceil(high), 11):
            if (first := max(start, low)) < (last := min(start + 5, high)):
                ends = tuple((a[0], at) if axis else (at, a[1]) for at in (first, last))
                layer.shapes.append(Stroke(ends, color, width))
