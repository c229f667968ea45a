"""What moves on the graph: the pulse, and the tags for hooks, watched values and sides."""

from collections import defaultdict
from collections.abc import Iterator

from visualizer.analysis.conditions import ignored
from visualizer.course.pulses import Flash, flashes
from visualizer.graph.picture import Node, Picture
from visualizer.ui.frame import Frame
from visualizer.ui.panels.diagram import along, length_of, rect_of
from visualizer.ui.shapes import Layer, pill_width
from visualizer.ui.theme import Color, faded

Tag = tuple[str, Color, Color | None]
"""Its words, its fill, and its text colour where that is not black or white."""


def flashes_shown(frame: Frame) -> list[tuple[Flash, bool]]:
    """Each with whether it has happened yet. Paused, those of the tick; else the animation's."""
    moment = frame.followed
    if frame.playback.playing:
        return [(flash, True) for flash in frame.playback.pulses.shown]
    return [(f, f.beat.index <= moment.index) for f in flashes(moment.side, moment.tick)[:12]]


def draw(layer: Layer, frame: Frame, picture: Picture, shown: list[tuple[Flash, bool]]) -> None:
    nodes = {node.name: node for node in picture.nodes}
    _animate(layer, frame, picture, nodes)
    above: dict[str | None, list[Tag]] = defaultdict(list)
    for state, tag in _hook_tags(frame, shown):
        above[state].append(tag)
    below: dict[str | None, list[Tag]] = defaultdict(list)
    for state, tag in _value_tags(frame):
        below[state].append(tag)
    for node in picture.nodes:
        for tags, side in ((above, -1), (below, 1)):
            if node.name in tags:
                _row(
                    layer,
                    frame,
                    picture,
                    tags[node.name],
                    node.x,
                    node.y + side * (node.height / 2 + 3),
                )


def _hook_tags(frame: Frame, shown: list[tuple[Flash, bool]]) -> Iterator[tuple[str | None, Tag]]:
    theme, moment = frame.theme, frame.followed
    waiting = {(hook.action, hook.state) for hook in moment.awaited}
    latest = shown[-1][0].beat if shown and frame.playback.playing else moment.beat
    for number, (flash, reached) in enumerate(shown, 1):
        beat = flash.beat
        if (beat.action, beat.state) not in waiting:
            words = f"{number} {beat.action}" if len(shown) > 1 else beat.action
            if beat == latest or (reached and latest is None):
                yield beat.state, (words, theme.accent, None)
            else:
                yield beat.state, (words, theme.raised, theme.accent if reached else theme.muted)
    for hook in moment.awaited:
        yield hook.state, (f"awaiting {hook.action}", theme.accent, None)


def _value_tags(frame: Frame) -> Iterator[tuple[str | None, Tag]]:
    """A watched value that names a state is marked on that state."""
    theme, moment = frame.theme, frame.followed
    for label, value in moment.watched.items():
        for item in value if isinstance(value, tuple) else (value,):
            if isinstance(item, str) and item != moment.state:
                yield item, (label, theme.name, None)
    if not frame.playback.playing and ignored(moment):
        yield moment.state, ("no change", theme.raised, theme.text)
    if frame.difference is not None and frame.difference <= moment.tick:
        for other in frame.moments:
            yield other.state, (other.side.name[-14:], theme.text, None)


def _row(layer: Layer, frame: Frame, picture: Picture, tags: list[Tag], x: float, y: float) -> None:
    width = sum(pill_width(words) + 3 for words, _, _ in tags)
    x = max(min(x - width / 2, picture.width - width - 2), 4)
    for words, fill, color in tags:
        place = len(layer.shapes)
        pill = layer.pill(x, max(y, 13), words, fill, color, align=0)
        layer.box(pill.grown(1.5), frame.theme.panel, pill.height)
        layer.shapes.insert(place, layer.shapes.pop())
        x = pill.right + 3


def _animate(layer: Layer, frame: Frame, picture: Picture, nodes: dict[str, Node]) -> None:
    pulses, accent = frame.playback.pulses, frame.theme.accent
    if not pulses.shown or (progress := pulses.progress) >= 1:
        return
    flash = pulses.shown[-1]
    if arrow := next((arrow for arrow in picture.arrows if arrow.edge == flash.edge), None):
        length = length_of(arrow.points)
        for trail in range(4, 0, -1):
            point, _ = along(arrow.points, length * progress - trail * 7)
            layer.dot(*point, 8 - trail, faded(accent, 0.6 - trail * 0.12))
        point, _ = along(arrow.points, length * progress)
        layer.dot(*point, 14, faded(accent, 0.3))
        layer.dot(*point, 8, accent)
    if flash.beat.action != "swap" and (node := nodes.get(flash.beat.state or "")):
        # An exit ripples outwards, and an enter closes in.
        spread = progress if flash.beat.action == "exit" else 1 - progress
        ring = rect_of(node).grown(6 + 14 * spread)
        layer.box(ring, faded(accent, 1 - spread * 0.8), ring.height, 4)
