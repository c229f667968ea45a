"""The moving parts of the graph: the animation, and tags for hooks, watched values and sides."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from visualizer.analysis.marks import is_ignored
from visualizer.analysis.transitions import LEAVING, Instance
from visualizer.errors import counted
from visualizer.model.machine import BACK
from visualizer.model.picture import BADGE, Arrow, Node, Picture, SuperstateBox
from visualizer.playback.animation import Animation, Flash, flashes
from visualizer.ui.frame import Frame, ShownMachine
from visualizer.ui.panels.diagram import along, arrow_of, length_of, rect_of
from visualizer.ui.shapes import Layer, Rect, Stroke, around, pill_width
from visualizer.ui.theme import Color, Theme, faded

TAG = 22
MARGIN = 15
"""The room above and below the picture, where a tag may reach."""
CLEARANCE = 7
"""The gap between a tag and a node, which leaves room for the active node's ring."""
# Costs, where each point of distance from its node is 40.
_ON_BOX, _MISLEADING, _HIDING_LABEL = 8000, 12_000, 4000
_ON_NEEDED_LABEL = 20
"""The cost of each square point by which a tag covers a label that is needed."""

Tag = tuple[str, Color, Color | None]
"""A tag: its words, its fill, and its text colour where that is not black or white."""
Groups = list[list[tuple[str | None, Tag]]]
"""Groups of (state, tag) pairs. A group's tags for one state are placed together."""


def flashes_shown(frame: Frame, instance: Instance) -> list[tuple[Flash, bool]]:
    """The transition phases to show for `instance`, each paired with whether it has happened.

    They come from the current tick while paused, and from the animation while playing.
    """
    moment = frame.followed
    if not frame.playing:
        summary = frame.side.history.ticks[moment.tick]
        own = [phase for phase in summary.begun if phase.instance == instance][:12]
        found = flashes(moment.tick, own, summary.transitions)
        shown = [(flash, flash.phase.index <= moment.index) for flash in found]
        return [pair for pair in shown if pair[1] or not frame.is_before_answer]
    if animation := frame.animations.get(instance):
        return [(f, True) for f in animation.shown] + [(f, False) for f in animation.upcoming]
    return []


def tags_of(frame: Frame, machine: ShownMachine, shown: list[tuple[Flash, bool]]) -> Groups:
    return [list(_phase_tags(frame, machine.instance, shown)), list(_value_tags(frame, machine))]


def draw(
    theme: Theme,
    picture: Picture,
    groups: Groups,
    needed: Sequence[Arrow],
    others: Sequence[Arrow],
) -> Layer:
    """Draw the tags beside their nodes, avoiding the arrows' labels where possible.

    Covering a label of a `needed` arrow costs more than covering a label of the `others`.
    """
    layer = Layer(Rect(0, 0, picture.width, picture.height))
    nodes = {node.name: node for node in picture.nodes}
    # A superstate's own hooks are tagged anywhere in its title's row.
    for box in picture.boxes:
        nodes[box.name] = Node(box.name, "", box.x, box.title.y, box.width, TAG)
    placed: list[Rect] = []
    labels = [tuple(rect_of(a.label) for a in arrows if a.label) for arrows in (needed, others)]
    for group in groups:
        rows: dict[str | None, list[Tag]] = defaultdict(list)
        for state, tag in group:
            rows[state].append(tag)
        for state, tags in rows.items():
            if state in nodes:
                widths = tuple(pill_width(words) for words, _, _ in tags)
                pills = _free_places(picture, nodes[state], widths, tuple(placed), *labels)
                placed += pills
                layer.shapes += _leader(pills, rect_of(nodes[state]), theme.muted)
                for pill, (words, fill, color) in zip(pills, tags, strict=True):
                    layer.box(pill.grown(1.5), theme.panel, TAG)
                    layer.pill(*pill.centre, words, fill, color)
    return layer


def _leader(pills: list[Rect], node: Rect, color: Color) -> list[Stroke]:
    """A line that joins a node to its nearest tag, or nothing if that tag is beside the node."""
    nearest = min(pills, key=lambda pill: _gap(pill, node))
    if _gap(nearest, node) < TAG:
        return []
    # The ends of a node are round, so the line aims at the middle of the nearer one.
    (x, y), radius = nearest.centre, node.height / 2
    end = complex(min(max(x, node.x + radius), node.right - radius), node.centre[1])
    away = complex(x, y) - end
    end += away / abs(away) * (radius + 3)
    return [Stroke(((x, y), (end.real, end.imag)), color, 1.5)]


def _phase_tags(
    frame: Frame, instance: Instance, shown: list[tuple[Flash, bool]]
) -> Iterator[tuple[str | None, Tag]]:
    theme, moment = frame.theme, frame.followed
    awaited = [hook for hook in moment.awaited if hook.instance == instance]
    waiting = {(hook.kind, hook.state) for hook in awaited}
    latest = moment.under_way
    if frame.playing and (animation := frame.animations.get(instance)) and animation.shown:
        latest = animation.shown[-1].phase
    for number, (flash, reached) in enumerate(shown, 1):
        phase = flash.phase
        if (phase.kind, phase.state) not in waiting:
            words = f"{number} {phase.kind}" if len(shown) > 1 else phase.kind
            if phase.state in moment.machines[instance.machine].superstates:
                words += f" {phase.state}"  # It may lie just as near to a state in the box.
            if phase == latest or (reached and latest is None):
                yield phase.state, (words, theme.accent, None)
            else:
                yield phase.state, (words, theme.raised, theme.accent if reached else theme.muted)
    for hook in awaited:
        yield hook.state, (f"awaiting {hook.kind}", theme.accent, None)


def _value_tags(frame: Frame, shown: ShownMachine) -> Iterator[tuple[str | None, Tag]]:
    """Yield (state, tag) for the notes beside states, such as "2 others" or "no change".

    A state also gets one if a watched variable holds it, if the other side is in it, or if it was
    entered by an unknown edge.
    """
    theme, moment, instance = frame.theme, frame.followed, shown.instance
    state = moment.state_of(instance)
    for label, value in moment.watched.items():
        for item in value if isinstance(value, tuple) else (value,):
            if isinstance(item, str) and item != state:
                yield item, (label, theme.name, None)
    others = [i for i in moment.configuration if i.machine == instance.machine and i != instance]
    if shown.is_singled_out:
        for other, count in Counter(map(moment.state_of, others)).items():
            yield other, (counted(count, "other"), theme.raised, theme.text)
    elif others:
        counts = Counter(map(moment.state_of, [*others, instance]))
        yield from ((one, (f"×{counts[one]}", theme.text, None)) for one in sorted(counts, key=str))
    if not (frame.playing or frame.page.is_question):
        if is_ignored(moment, instance):
            yield state, ("no change", theme.raised, theme.text)
        for taken in moment.transitions:
            if taken.instance == instance and taken.source and not taken.edge and not taken.is_pop:
                yield taken.target, ("edge unknown", theme.raised, theme.text)
    if frame.difference is not None and frame.difference <= moment.tick:
        for side, state in frame.states_of_sides(instance):
            yield state, (side[-14:], theme.text, None)


@lru_cache(maxsize=256)
def _free_places(
    picture: Picture,
    node: Node,
    widths: tuple[float, ...],
    tags: tuple[Rect, ...],
    needed_labels: tuple[Rect, ...],
    other_labels: tuple[Rect, ...],
) -> list[Rect]:
    """Choose a rectangle near `node` for each of its tags, covering as little else as possible."""
    own, nodes = rect_of(node), [rect_of(other) for other in picture.nodes]
    solid = [*(rect.grown(CLEARANCE - 0.5) for rect in nodes), *(tag.grown(1) for tag in tags)]
    backs = (arrow.points[-1] for arrow in picture.arrows if arrow.edge.target == BACK)
    solid += [around(*centre, *BADGE).grown(1) for centre in backs]
    solid += [rect_of(box.title).grown(4) for box in picture.boxes]
    of_boxes = [side.grown(4) for box in picture.boxes for side in _sides(box)]
    near = own.grown(sum(widths) + 5 * TAG)
    # An arrow's tip counts several times: it is the part that must stay in sight.
    lines = (
        a.points + a.points[-1:] * 10
        for a in picture.arrows
        if node.name in (a.edge.source, a.edge.target)
    )
    points = [
        point for line in (*lines, picture.start or ()) for point in line if near.holds(*point)
    ]

    def distance(place: Rect) -> float:
        x, y = place.centre
        off_centre = abs(x - node.x) + abs(y - node.y)
        return 40 * _gap(place, own) + 3 * off_centre + 8 * place.height

    blocks = {_size(rows): rows for rows in _rows(widths)}
    places = list(dict.fromkeys(p for size in blocks for p in _around(picture, own, *size)))
    best, least = places[0], math.inf
    for cost, _, place in sorted((distance(p), order, p) for order, p in enumerate(places)):
        if cost >= least:
            break
        cost += 1e4 * sum(map(place.overlap, solid))
        if cost < least:
            cost += _ON_BOX * sum(place.overlap(part) > 0 for part in of_boxes)
            covers = place.grown(1.5).overlap
            cost += _ON_NEEDED_LABEL * sum(map(covers, needed_labels))
            cost += _HIDING_LABEL * sum(covers(label) > 0 for label in other_labels)
        if cost < least:
            left, top, right, bottom = place.x - 4, place.y - 4, place.right + 4, place.bottom + 4
            cost += 40 * sum(left < x < right and top < y < bottom for x, y in points)
        if cost < least:
            # Or it would be taken for the tag of that other node.
            gap = _gap(place, own)
            cost += _MISLEADING * any(_gap(place, other) < gap for other in nodes)
        if cost < least:
            best, least = place, cost
    return [
        Rect(best.x + sum(row[:at]) + 3 * at, best.y + number * (TAG + 2), width, TAG)
        for number, row in enumerate(blocks[best.width, best.height])
        for at, width in enumerate(row)
    ]


def _sides(box: SuperstateBox) -> list[Rect]:
    rect = rect_of(box)
    upright = [rect._replace(x=x, width=0) for x in (rect.x, rect.right)]
    return upright + [rect._replace(y=y, height=0) for y in (rect.y, rect.bottom)]


def _rows(widths: tuple[float, ...]) -> Iterator[list[tuple[float, ...]]]:
    """Yield three ways to arrange tags of these `widths`: in at most one, two and three rows."""
    for count in (1, 2, 3):
        each = math.ceil(len(widths) / count)
        yield [widths[at : at + each] for at in range(0, len(widths), each)]


def _size(rows: list[tuple[float, ...]]) -> tuple[float, float]:
    return max(sum(row) + 3 * (len(row) - 1) for row in rows), len(rows) * (TAG + 2) - 2


def _around(picture: Picture, node: Rect, width: float, height: float) -> Iterator[Rect]:
    """Yield candidate rectangles of this size near `node`, inside the picture or a superstate."""

    def starts(start: float, extent: float, size: float) -> list[float]:
        before, after, middle = (
            start - CLEARANCE - size,
            start + extent + CLEARANCE,
            start + (extent - size) / 2,
        )
        further = (at for step in (0, TAG + 2, 2 * TAG + 4) for at in (before - step, after + step))
        return [middle, middle - size / 2, middle + size / 2, *further]

    whole = Rect(2, -MARGIN, picture.width - 4, picture.height + 2 * MARGIN)
    boxes = [rect_of(box).grown(-4.1) for box in picture.boxes if rect_of(box).overlap(node)]
    # A narrow box may have no room, but there may be some just beside it.
    beside = [x for box in boxes for x in (box.x - width - 9, box.right + 9)]
    beyond = [y for box in boxes for y in (box.y - height - 9, box.bottom + 9)]
    for room in (whole, *boxes):
        for x in (*starts(node.x, node.width, width), *beside):
            left = max(min(x, room.right - width), room.x)
            for y in (*starts(node.y, node.height, height), *beyond):
                yield Rect(left, max(min(y, room.bottom - height), room.y), width, height)


def _gap(a: Rect, b: Rect) -> float:
    (x, y, width, height), (left, top, wide, high) = a, b
    across = max(x - left - wide, left - x - width, 0)
    return math.hypot(across, max(y - top - high, top - y - height, 0))


def animate(layer: Layer, animation: Animation | None, accent: Color, picture: Picture) -> None:
    if not animation or not animation.shown or (progress := animation.progress) >= 1:
        return
    flash = animation.shown[-1]
    if arrow := arrow_of(picture, flash.edge):
        length = length_of(arrow.points)
        for trail in range(4, 0, -1):
            point, _ = along(arrow.points, length * progress - trail * 7)
            layer.dot(*point, 8 - trail, faded(accent, 0.6 - trail * 0.12))
        point, _ = along(arrow.points, length * progress)
        layer.dot(*point, 14, faded(accent, 0.3))
        layer.dot(*point, 8, accent)
    node = next((node for node in picture.nodes if node.name == flash.phase.state), None)
    if node and flash.phase.kind != "swap":
        # An exit ripples outwards, and an enter closes in.
        spread = progress if flash.phase.kind in LEAVING else 1 - progress
        ring = rect_of(node).grown(6 + 14 * spread)
        layer.box(ring, faded(accent, 1 - spread * 0.8), ring.height, 4)
