"""One side's stage: a game's picture, or a scene with its keys and the values that guards read."""

from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from typing import NamedTuple

from msgspec.structs import replace

from visualizer.analysis.difference import value_of
from visualizer.analysis.marks import operands
from visualizer.analysis.moment import Moment
from visualizer.analysis.sentences import show_field
from visualizer.errors import printable
from visualizer.model.machine import Machine
from visualizer.model.picture import Point
from visualizer.model.recording import END
from visualizer.typeface import text_width
from visualizer.ui.frame import Frame
from visualizer.ui.panels import scenery
from visualizer.ui.panels.controls import cap_width
from visualizer.ui.shapes import TEXT, Layer, Rect, Shape, Target, Text, around, pill_width
from visualizer.ui.theme import BLACK, WHITE, Theme, faded, ink, rgb
from visualizer.world.keys import BITS
from visualizer.world.player import Player

CAPS = {"left": "←", "right": "→", "jump": "jump", "down": "down", "action": "action"}
SHORT_CAPS = {"left": "←", "right": "→", "jump": "↑", "down": "↓", "action": "X"}
TELLING = ("pose", "score", "enemy.vx", "vx", "grounded")
"""The scene's fields to show when the edges' labels mention fewer than two."""
_DOWN, _UP = rgb("#ffc94d"), rgb("#3a2c22")
"""The colours of keys that are down and up. They lie on the ground, which no theme changes."""


class _Reading(NamedTuple):
    name: str
    value: str
    room: float
    differs: bool


def draw(frame: Frame, rects: tuple[Rect, ...]) -> list[Layer]:
    """Draw each side's scene, keys and values. Sides that look the same share their shapes."""
    layers: list[Layer] = []
    if not frame.drawings:
        return [layer for rect in rects for layer in _picture(frame, rect)]
    sides = tuple(moment.side for moment in frame.moments)
    first: tuple[object, Layer, Point] | None = None
    for number, rect in enumerate(rects):
        moment = frame.moments[number]
        readings = tuple(_readings(frame, moment, rect))
        words, below = _head(frame.theme, rect, moment.side, sides, readings)
        caps, keys = _keys(frame, rect, moment.tick)
        follow = Target(rect, partial(frame.on.follow_side, number))
        head = Layer(rect, shapes=words, targets=[follow, *keys])
        look = (moment.values, rect.width, rect.height)
        if first and first[0] == look and frame.difference is None:
            x, y = rect.x - first[1].clip.x, rect.y - first[1].clip.y
            scene, badge = first[1].placed(rect, (x, y), 1), (first[2][0] + x, first[2][1] + y)
        else:
            scene = Layer(rect, frame.theme.sky)
            badge = scenery.draw(scene, frame, number)
            scene.shapes += caps
            first = (look, scene, badge)
        layers += [*_named(frame, moment, scene, badge, below), head]
    return layers


def _picture(frame: Frame, rect: Rect) -> list[Layer]:
    """Draw a game's own picture, as large as it fits. While paused, a click on it plays on."""
    base = Layer(rect, frame.theme.panel)
    if not frame.playing:
        base.targets.append(Target(rect, partial(frame.on.perform, "play")))
    if not frame.picture:
        return [base]
    across, down = frame.picture.size
    scale = min(rect.width / across, rect.height / down)
    return [base, Layer(around(*rect.centre, across * scale, down * scale), picture=frame.picture)]


def _name(moment: Moment) -> str:
    return " + ".join(filter(None, map(moment.state_of, moment.parts))) or "no state"


def _named(frame: Frame, moment: Moment, scene: Layer, badge: Point, below: float) -> list[Layer]:
    """Draw the state's name near the point `badge`, and return [`scene`, the name's layer].

    The name stays at least `below` points from the top.
    """
    rect, name, size = scene.clip, _name(moment), 18
    half = min(pill_width(name, size), rect.width - 8) / 2
    x = min(max(badge[0], rect.x + half + 4), rect.right - half - 4)
    fill = frame.theme.bad
    if moment.state:
        fill = frame.colors_for(moment.machines[moment.parts[0].machine]).color(moment.state)
    y = max(badge[1], rect.y + below + 14)
    if y > badge[1]:  # A low stage: the scene's own words give way to the readings and the name.
        areas = (around(x, y, 2 * half, size), Rect(rect.x, rect.y, rect.width, below))
        across, down = scene.offset
        taken = [area._replace(x=area.x - across, y=area.y - down) for area in areas]
        scene = replace(scene, shapes=[s for s in scene.shapes if not _is_text_in(s, taken)])
    label = Layer(rect)
    label.pill(x, y, name, fill, size=size, room=rect.width - 8)
    return [scene, label]


def _is_text_in(shape: Shape, rects: list[Rect]) -> bool:
    return isinstance(shape, Text) and any(map(shape.rect.overlap, rects))


def _readings(frame: Frame, moment: Moment, rect: Rect) -> Iterator[_Reading]:
    differing = frame.differing_fields if moment.index == END else ()
    seen = {} if frame.playing else operands(moment)
    before = {operand.field: operand.value for operand in seen.values()}
    fields = frame.sides[0].scene.fields
    read = _fields_read(tuple(frame.followed.machines.values()), fields)
    for field in dict.fromkeys((*differing[:2], *read)):
        rivals = [other.values for other in frame.moments if field in differing]
        name = field if _has_several_entities(fields) else field.rpartition(".")[2]
        value = show_field(moment.values, field, rivals)
        now = value_of(moment.values, field)
        name = f"≠ {name}" if field in differing else name
        # A guard read the old value; the new one came later in the tick.
        if isinstance(before.get(field), bool) and before[field] != now:
            both = f"{before[field]}→{value}"
            value = both if text_width(f"{name} {both}", TEXT, "bold") < rect.width - 20 else value
        # A value's room does not depend on the value, so that the row holds still.
        needed = (text_width(show_field(side, field, rivals), TEXT, "bold") for side in rivals)
        room = max([{bool: 90, str: 58}.get(type(now), 44), *needed])
        yield _Reading(name, value, room, field in differing)


@lru_cache(maxsize=4)
def _has_several_entities(fields: tuple[str, ...]) -> bool:
    return len({field.rpartition(".")[0] for field in fields} - {""}) > 1


@lru_cache(maxsize=64)
def _head(
    theme: Theme, rect: Rect, side: str, sides: tuple[str, ...], readings: tuple[_Reading, ...]
) -> tuple[list[Shape], float]:
    """Draw a side's name and field values at the top of `rect`. Return the shapes and height."""
    layer, rows = Layer(rect), 1
    left, right, y = rect.x + 12, rect.right - 8, rect.y + 18
    layer.text(left, y, side, theme.text, 18, "bold", room=right - left)
    x = left + max(text_width(other, 18, "bold") for other in sides) + 16
    for number, (name, value, room, differs) in enumerate(readings, 1):
        width = text_width(f"{name} ", TEXT) + room
        if x + width > right:
            x, y, rows = left, y + 21, rows + 1
            if rows > (2 if rect.width > 250 or rect.height < 200 else 3):
                return layer.shapes, y - 11 - rect.y
        color = theme.bad if differs else theme.text
        used = layer.text(x, y + 1, f"{name} ", color if differs else theme.muted)
        end = right if number == len(readings) else min(x + width + 10, right)
        layer.text(x + used, y + 1, value, color, TEXT, "bold", room=end - x - used)
        x += width + 10
    return layer.shapes, y + 10 - rect.y


@lru_cache(maxsize=4)
def _fields_read(machines: tuple[Machine, ...], fields: tuple[str, ...]) -> list[str]:
    """Choose which of the scene's `fields` to show: those that an edge's label mentions.

    If that gives fewer than two, others are added to make two.
    """
    words = set[str]().union(*(machine.label_words for machine in machines))
    read = [field for field in fields if field.rpartition(".")[2] in words]
    own = [field for field in fields if field not in Player.FIELDS]
    known = [field for field in TELLING if field in fields]
    likely = known if {*own} & {*known} else (*own, *known, *fields)
    telling = [field for field in dict.fromkeys(likely) if field not in read]
    return read + telling[: max(2 - len(read), 0)]


def _caps(captions: Mapping[str, str], room: float) -> list[dict[str, str]]:
    """Choose the labels of the keys drawn under a scene, in one or two rows of width `room`.

    Each row maps a key to its label. Labels are shortened if they do not fit.
    """
    if not captions:
        return [CAPS if room >= 285 else SHORT_CAPS]
    both = [(key, f"{SHORT_CAPS[key]} {text}".strip()) for key, text in captions.items()]
    alone = [(key, printable(text) or SHORT_CAPS[key]) for key, text in captions.items()]
    cuts = sorted(range(1, len(captions)), key=lambda cut: abs(cut - len(captions) / 2))
    in_two = [[dict(caps[:cut]), dict(caps[cut:])] for caps in (both, alone) for cut in cuts]
    for rows in ([dict(both)], [dict(alone)], *in_two):
        if all(sum(cap_width(cap) + 4 for cap in row.values()) <= room for row in rows):
            return rows
    return [{key: SHORT_CAPS[key] for key in captions}]


def _keys(frame: Frame, rect: Rect, tick: int) -> tuple[list[Shape], list[Target]]:
    captions, hold = tuple(frame.side.scene.keys.items()), frame.on.hold_key
    down = frame.keys[tick - 1] if 0 < tick <= len(frame.keys) else 0
    shapes, places = _key_shapes(rect, captions, down, frame.latched)
    targets = [Target(key, partial(hold, bit), None, partial(hold, 0)) for bit, key in places]
    return shapes, targets


@lru_cache(maxsize=64)
def _key_shapes(
    rect: Rect, captions: tuple[tuple[str, str], ...], keys: int, latched: int
) -> tuple[list[Shape], list[tuple[int, Rect]]]:
    """The shapes of the keys drawn under a scene, and each key's bit and rectangle."""
    layer, rows = Layer(rect), _caps(dict(captions), rect.width)
    top, height = (30, 25) if len(rows) == 1 else (43, 20)
    caps, places = {}, []
    for number, row in enumerate(rows):
        x = rect.centre[0] - (sum(cap_width(cap) + 4 for cap in row.values()) - 4) / 2
        for name, cap in row.items():
            key = Rect(x, rect.bottom - top + number * (height + 2), cap_width(cap), height)
            caps[BITS[name]], x = cap, key.right + 4
            places.append((BITS[name], key))
    for bit, key in places:
        cap, down = caps[bit], keys & bit
        if latched & bit:
            layer.box(key.grown(3), WHITE, 8)
        if down:
            layer.box(key.grown(1), faded(BLACK, 0.7), 6)
        layer.box(key, _DOWN if down else _UP, 5)
        layer.text(
            *key.centre, cap, ink(_DOWN if down else _UP), TEXT, "bold" if down else "sans", 0.5
        )
    return layer.shapes, places
