"""Measures a picture with plain geometry that shares nothing with the layout's own."""

import math
from itertools import combinations, pairwise

from msgspec.structs import replace

from visualizer.model.picture import ARROW_LENGTH, ARROW_WIDTH, CORNER_RADIUS, MARK_WIDTH


def faults(picture):
    """Every breach of the rules, in words."""
    checks = (
        overlaps,
        lines_through_nodes,
        arrows_through_nodes,
        label_clashes,
        outside,
        box_faults,
    )
    return [fault for check in checks for fault in check(picture)]


def crossings(picture):
    centres = {node.name: (node.x, node.y) for node in picture.nodes}
    return sum(
        len({*one, *other}) == 4 and _cross(*(centres[name] for name in (*one, *other)))
        for one, other in combinations(_links(picture), 2)
    )


def drawn_crossings(picture):
    """Between the arcs as they are drawn, and so also of those that end on a box."""
    return sum(
        any(_cross(*one, *other) for one in pairwise(a.points) for other in pairwise(b.points))
        for a, b in combinations(picture.arrows, 2)
    )


def box_faults(picture):
    found = []
    for box in picture.boxes:
        for part in picture.parts:
            if part.parent == box.name:
                if any(rim_gap(corner, box) >= 0 for corner in _corners(part)):
                    found.append(f"{part.name} sticks out of {box.name}")
                if _overlap(part, box.title):
                    found.append(f"{part.name} covers the title of {box.name}")
            elif not _related(picture, part.name, box.name) and _overlap(part, box):
                found.append(f"{part.name} overlaps {box.name}")
    return found


def overlaps(picture):
    pairs = combinations(picture.nodes, 2)
    return [f"{a.name} overlaps {b.name}" for a, b in pairs if _overlap(a, b)]


def lines_through_nodes(picture):
    centres = {node.name: (node.x, node.y) for node in picture.nodes}
    return [
        f"the centre line {a}-{b} goes through {node.name}"
        for a, b in _links(picture)
        for node in picture.nodes
        if node.name not in (a, b) and _meets((centres[a], centres[b]), node)
    ]


def arrows_through_nodes(picture):
    return [
        f"{_name(arrow)} goes through {node.name}"
        for arrow in picture.arrows
        for node in picture.nodes
        if _meets(arrow.points, node) and min(rim_gap(p, node) for p in _dense(arrow.points)) < 0
    ]


def label_clashes(picture):
    labelled = [arrow for arrow in picture.arrows if arrow.label]
    found = [
        f"the labels of {_name(a)} and {_name(b)} overlap"
        for a, b in combinations(labelled, 2)
        if not picture.crowded and _overlap(a.label, b.label)
    ]
    solids = [(f"the head of {_name(a)}", arrowhead(a)) for a in picture.arrows]
    solids += [(_name(a), a.points) for a in picture.arrows if a.edge.source == a.edge.target]
    for arrow in labelled:
        covered = [node.name for node in picture.nodes if _overlap(arrow.label, node)]
        covered += [name for name, line in solids if _meets(line, arrow.label)]
        covered += [box.name for box in picture.boxes if _overlap(arrow.label, box.title)]
        found += [f"the label of {_name(arrow)} covers {name}" for name in covered]
    return found


def doubtful_labels(picture, shown):
    """Those whose text lies on another edge's line, or nearer to one than to its own."""
    found = []
    for arrow in shown:
        text = replace(arrow.label, width=arrow.label.width - MARK_WIDTH)
        own = label_gap(text, arrow)
        if any(label_gap(text, other) <= own for other in picture.arrows if other is not arrow):
            found.append(_name(arrow))
    return found


def outside(picture):
    boxes = [*picture.parts, *(arrow.label for arrow in picture.arrows if arrow.label)]
    points = [point for box in boxes for point in _corners(box)]
    points += [point for arrow in picture.arrows for point in arrow.points]
    return [
        f"({x}, {y}) is outside"
        for x, y in [*points, *(picture.start or ())]
        if not (0 <= x <= picture.width and 0 <= y <= picture.height)
    ]


def rim_gap(point, node):
    radius = min(node.height / 2, CORNER_RADIUS)
    across = max(abs(point[0] - node.x) - node.width / 2 + radius, 0)
    down = max(abs(point[1] - node.y) - node.height / 2 + radius, 0)
    return math.hypot(across, down) - radius


def label_gap(label, arrow):
    """From a label to an arrow's line: 0 where it sits on it."""
    return min(
        max(abs(x - label.x) - label.width / 2, abs(y - label.y) - label.height / 2, 0)
        for x, y in _dense(arrow.points)
    )


def arrowhead(arrow):
    before, tip = (complex(*point) for point in arrow.points[-2:])
    way = (tip - before) / abs(tip - before)
    left, right = (tip - way * complex(ARROW_LENGTH, s * ARROW_WIDTH / 2) for s in (1, -1))
    return [(point.real, point.imag) for point in (tip, left, right, tip)]


def _name(arrow):
    return f"{arrow.edge.source}>{arrow.edge.target}"


def _links(picture):
    pairs = {tuple(sorted((arrow.edge.source, arrow.edge.target))) for arrow in picture.arrows}
    nodes = {node.name for node in picture.nodes}
    return sorted((a, b) for a, b in pairs if a != b and {a, b} <= nodes)


def _related(picture, one, other):
    return one in picture.lineage(other) or other in picture.lineage(one)


def _overlap(a, b):
    return abs(a.x - b.x) < (a.width + b.width) / 2 and abs(a.y - b.y) < (a.height + b.height) / 2


def _corners(box):
    signs = ((-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1))
    return [(box.x + sx * box.width / 2, box.y + sy * box.height / 2) for sx, sy in signs]


def _meets(line, box):
    (left, top), _, (right, bottom), *_ = corners = _corners(box)
    xs, ys = zip(*line, strict=True)
    if max(xs) < left or min(xs) > right or max(ys) < top or min(ys) > bottom:
        return False
    return any(left < x < right and top < y < bottom for x, y in line) or any(
        _cross(*part, *side) for part in pairwise(line) for side in pairwise(corners)
    )


def _cross(a, b, c, d):
    def turn(p, q, r):
        return (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0])

    return turn(a, b, c) * turn(a, b, d) < 0 and turn(c, d, a) * turn(c, d, b) < 0


def _dense(line):
    return [
        (ax + (bx - ax) * step / 4, ay + (by - ay) * step / 4)
        for (ax, ay), (bx, by) in pairwise(line)
        for step in range(5)
    ]
