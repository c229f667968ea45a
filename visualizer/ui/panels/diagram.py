"""The graph's boxes, nodes, arrows and labels: what holds still between transitions."""

import math
from collections.abc import Set
from functools import lru_cache
from itertools import pairwise

from visualizer.analysis.marks import Mark
from visualizer.model.machine import ANY, BACK, Edge
from visualizer.model.picture import (
    ARROW_LENGTH,
    ARROW_WIDTH,
    BADGE,
    CORNER_RADIUS,
    LABEL_LINE,
    LABEL_SIZE,
    MARK_WIDTH,
    MOST,
    PSEUDO_NODES,
    TITLE_SIZE,
    Arrow,
    Label,
    Node,
    Picture,
    Point,
    SuperstateBox,
    label_text,
)
from visualizer.ui.palette import StateColors
from visualizer.ui.shapes import Layer, Rect, Shape, Sprite, Stroke, around
from visualizer.ui.theme import Color, Theme, as_line, ink, mix

FEW_ARROWS = 30
"""The number of arrows past which the inactive ones are drawn fainter, the more there are."""


def mark_color(theme: Theme, mark: Mark) -> Color:
    colors = {"true": theme.good, "false": theme.bad, "unknown": theme.text}
    return colors.get(mark, theme.muted)


def draw(
    colors: StateColors,
    picture: Picture,
    active: str | None,
    results: dict[Edge, Mark],
    taken: Set[Edge],
    unlabelled: Set[Edge] = frozenset(),
    back: str = PSEUDO_NODES[BACK],
    targets: Set[str] = frozenset(),
) -> Layer:
    """Draw a picture, without the labels of `unlabelled`. `back` is the word on its badges.

    `targets` are the states that `active` can reach by an arrow from MOST.
    """
    layer, theme = Layer(Rect(0, 0, picture.width, picture.height)), colors.theme
    current = (ANY, *picture.lineage(active))
    for box in picture.boxes:
        _box(layer, theme, box, box.name in current)
    if picture.start:
        layer.dot(*picture.start[0], 6, theme.line)
        draw_arrow(layer, picture.start, theme.line, 2)

    def is_way_out(edge: Edge) -> bool:
        return edge.target in targets if edge.source == MOST else edge.source in current

    arrows = sorted(picture.arrows, key=lambda a: (a.edge in taken, is_way_out(a.edge)))
    badges: dict[Point, Color] = {}
    receded = mix(theme.panel, theme.line, max(0.7 * min(FEW_ARROWS / (len(arrows) + 1), 1), 0.22))
    for arrow in arrows:
        if arrow.edge in taken:
            color, width = theme.accent, 3.5
        elif is_way_out(arrow.edge):
            color, width = mix(theme.text, theme.muted, 0.5), 2.4
        else:
            color, width = receded, 1.6
        if arrow.edge.target == BACK:
            layer.shapes.append(Stroke(arrow.points, color, width))
            badges[arrow.points[-1]] = color
        else:
            draw_arrow(layer, arrow.points, color, width, arrow.edge.learnt, arrow.edge.pushes)
        if any(box.name == arrow.edge.source for box in picture.boxes):
            layer.dot(*arrow.points[0], 4.5, color)  # Tells it from a line that only crosses a rim.
    for (x, y), color in badges.items():
        layer.box(around(x, y, *BADGE), theme.panel, 6)
        layer.box(around(x, y, *BADGE), color, 6, 1.6)
        layer.text(x, y - 1, back, mix(color, theme.text, 0.4), LABEL_SIZE, align=0.5)
    for arrow in arrows:
        if not label_text(arrow.edge) and (mark := results.get(arrow.edge)):
            (x, y), _ = along(arrow.points, length_of(arrow.points) / 2)
            layer.dot(x, y, 10, theme.panel)
            layer.icon(mark, x, y, 14, mark_color(theme, mark))
    for arrow in labelled(picture, active, results, taken):
        if (edge := arrow.edge) in unlabelled:
            continue
        near = edge.source in current or edge in results
        color = theme.accent if edge in taken else theme.text if near else theme.muted
        _label(layer, theme, arrow, color, results.get(edge))
    for node in picture.nodes:
        _node(layer, colors, node, picture.name_size, node.name == active)
    return layer


def labelled(
    picture: Picture, active: str | None, results: dict[Edge, Mark], taken: Set[Edge]
) -> list[Arrow]:
    """The arrows whose labels are drawn.

    Of two labels that overlap, the one that matters more stays: first an edge that was taken, then
    one that was tested, then a way out of the active state.
    """
    arrows = [arrow for arrow in picture.arrows if arrow.label]
    if not picture.crowded:
        return arrows
    current = (ANY, *picture.lineage(active))
    arrows.sort(key=lambda a: (a.edge in taken, a.edge in results, a.edge.source in current))
    shown: dict[Rect, Arrow] = {}
    for arrow in reversed(arrows):
        if arrow.label and not any(map(rect_of(arrow.label).grown(0.5).overlap, shown)):
            shown[rect_of(arrow.label)] = arrow
    return list(shown.values())


def arrow_of(picture: Picture, edge: Edge | None) -> Arrow | None:
    """The arrow that stands for `edge`: its own, or else the one that bundles it with others."""
    if not edge:
        return None
    ending = [arrow for arrow in picture.arrows if arrow.edge.target == edge.target]
    between = [arrow for arrow in ending if arrow.edge.source == edge.source]
    between = between or [arrow for arrow in ending if arrow.edge.source == MOST and edge.site]
    return next((a for a in between if a.edge == edge or len(between) == 1), None)


def rect_of(node: Node | Label | SuperstateBox) -> Rect:
    return around(node.x, node.y, node.width, node.height)


def along(points: tuple[Point, ...], distance: float) -> tuple[Point, int]:
    """The point at `distance` along a polyline, and the number of `points` before it."""
    for count, (a, b) in enumerate(pairwise(points), 1):
        if distance <= (step := math.dist(a, b)) and step:
            share = max(distance, 0) / step
            return (a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share), count
        distance -= step
    return points[-1], len(points) - 1


def length_of(points: tuple[Point, ...]) -> float:
    return sum(math.dist(a, b) for a, b in pairwise(points))


def draw_arrow(
    layer: Layer,
    points: tuple[Point, ...],
    color: Color,
    width: float,
    dashed: bool = False,
    doubled: bool = False,
) -> None:
    layer.shapes += _arrow(points, color, width, dashed, doubled)


@lru_cache(maxsize=1024)
def _arrow(
    points: tuple[Point, ...], color: Color, width: float, dashed: bool, doubled: bool
) -> list[Shape]:
    layer, length = Layer(Rect(0, 0, 1, 1)), length_of(points) - ARROW_LENGTH
    base, count = along(points, length)
    if dashed:
        for start in range(0, int(length), 12):
            dash = (along(points, start)[0], along(points, min(start + 6, length))[0])
            layer.shapes.append(Stroke(dash, color, width))
    else:
        layer.shapes.append(Stroke((*points[:count], base), color, width))
    _arrowhead(layer, base, points[-1], color, width)
    if doubled:
        base, tip = (along(points, length + share * ARROW_LENGTH)[0] for share in (-0.85, 0.15))
        _arrowhead(layer, base, tip, color, width)
    return layer.shapes


def _arrowhead(layer: Layer, base: Point, tip: Point, color: Color, width: float) -> None:
    head = around(
        (base[0] + tip[0]) / 2, (base[1] + tip[1]) / 2, ARROW_LENGTH + 1, ARROW_WIDTH + width - 2
    )
    layer.shapes.append(
        Sprite("arrowhead", head, color, math.atan2(tip[1] - base[1], tip[0] - base[0]))
    )


def _label(layer: Layer, theme: Theme, arrow: Arrow, color: Color, mark: Mark | None) -> None:
    label = arrow.label
    assert label
    rect = rect_of(label)
    x = label.x
    if mark:
        layer.box(rect, theme.panel, 6)
        layer.icon(mark, rect.x + MARK_WIDTH / 2 + 2, label.y, 14, mark_color(theme, mark))
        x += MARK_WIDTH / 2
    else:
        layer.box(around(x, label.y, rect.width - MARK_WIDTH, rect.height), theme.panel, 6)
    for number, line in enumerate(label.lines):
        y = label.y + (number - (len(label.lines) - 1) / 2) * LABEL_LINE - 1
        layer.text(x, y, line, color, LABEL_SIZE, align=0.5)


def _box(layer: Layer, theme: Theme, box: SuperstateBox, active: bool) -> None:
    """Draw a superstate's outline and title. A fill would change how the labels inside look."""
    color, width = (theme.name, 3) if active else (mix(theme.name, theme.panel, 0.45), 1.6)
    layer.box(rect_of(box), color, CORNER_RADIUS, width)
    title, color = box.title, theme.name if active else theme.muted
    layer.text(title.x, title.y, title.lines[0], color, TITLE_SIZE, "bold", 0.5)


def _node(layer: Layer, colors: StateColors, node: Node, size: float, active: bool) -> None:
    theme, rect, color = colors.theme, rect_of(node), colors.color(node.name)
    radius = node.height
    if node.name in PSEUDO_NODES:
        layer.box(rect, theme.raised, 8)
        text = theme.muted
    elif active:
        layer.box(rect.grown(5.5), theme.text, radius, 3)
        layer.box(rect, color, radius)
        text = ink(color)
    else:
        layer.box(rect, mix(theme.panel, color, 0.1), radius)
        layer.box(rect, as_line(color, theme), radius, 2)
        text = theme.text
    layer.text(node.x, node.y, node.text, text, size, "bold", 0.5)
