"""Turn what a scene drew, in metres, into the shapes of one stage."""

import math
from typing import Any

from msgspec import Struct

from visualizer.analysis.side import Side
from visualizer.course.narration import where
from visualizer.model.events import Failure
from visualizer.model.picture import Point
from visualizer.typeface import wrap
from visualizer.ui.frame import Frame
from visualizer.ui.panels import characters
from visualizer.ui.panels.characters import Figure
from visualizer.ui.shapes import TEXT, Layer, Rect, Sprite, Stroke, around
from visualizer.ui.theme import WHITE, Color, Theme, faded, mix, named
from visualizer.world.canvas import HEIGHT, THEME_COLORS, Drawn

GROUND = 44
FAR = 1e4
"""The distance in points beyond which a shape is out of sight, and need not be exact."""
_PLANTS = ("bush", "mushroomRed", "cactus", "rock")


class Shot(Struct, frozen=True):
    """A camera on a scene, which converts the scene's metres to points on one side's stage."""

    layer: Layer
    theme: Theme
    side: Side
    tick: int
    values: dict[str, Any]
    centre: float
    """The x in the middle of the stage, in metres."""
    metre: float

    def at(self, x: float, y: float) -> Point:
        rect = self.layer.clip
        return rect.centre[0] + self.length(x - self.centre), rect.bottom - GROUND - self.length(y)

    def length(self, metres: float) -> float:
        return min(max(metres * self.metre, -FAR), FAR)

    def color(self, name: str) -> Color:
        return getattr(self.theme, name) if name in THEME_COLORS else named(name)


def draw(layer: Layer, frame: Frame, number: int) -> Point:
    """Draw the scene of side `number`, and return the point at which to show the state's name."""
    side, moment, drawing = frame.sides[number], frame.moments[number], frame.drawings[number]
    rect = layer.clip
    if isinstance(drawing, Failure):
        _failure(layer, frame.theme, drawing)
        return rect.centre[0], rect.bottom - GROUND
    # On a low stage a scene may reach up among the readings, or it would be too small to see.
    sky = max(rect.height - GROUND - 76, min(rect.height - GROUND - 40, 100))
    fitting = min(sky / HEIGHT, rect.width / 2.6, 240)
    metre = max(min(max(fitting, 24), rect.width / max(drawing.width, 1)), 1)
    shot = Shot(layer, frame.theme, side, moment.tick, dict(moment.values), drawing.centre, metre)
    heads = [head for item in drawing.items if (head := _item(shot, item))]
    if drawing.label or not heads:
        x, y = shot.at(*drawing.label or (drawing.centre, HEIGHT))
        return x, min(y - 6, rect.bottom - GROUND)
    return heads[-1]


def _item(shot: Shot, item: Drawn) -> Point | None:
    """Draw one item of a scene. For a character, return the point above its head."""
    layer, color = shot.layer, shot.color(item.color)
    match item.kind, item.numbers:
        case "box", (x, y, width, height, opacity):
            (left, top), (right, bottom) = shot.at(x, y + height), shot.at(x + width, y)
            box = Rect(left, top, right - left, bottom - top)
            corner = min(0.06 * shot.metre, box.width / 2, box.height / 2)
            layer.box(box, faded(color, min(opacity, 1)), corner)
        case "circle", (x, y, radius):
            layer.dot(*shot.at(x, y), shot.length(radius), color)
        case "line", (x, y, to_x, to_y, width) if (x, y) != (to_x, to_y):
            ends = (shot.at(x, y), shot.at(to_x, to_y))
            layer.shapes.append(Stroke(ends, color, max(shot.length(width), 1)))
        case "text", (x, y, size):
            points = min(max(round(shot.length(size)), TEXT), 120)
            layer.text(*shot.at(x, y), item.text, color, points, "bold", 0.5)
        case "picture", (x, y, size):
            layer.icon(item.text, *shot.at(x, y), min(shot.length(size), 1000), WHITE)
        case "background", (opacity,):
            layer.background = mix(layer.background or color, color, min(opacity, 1))
        case "landscape", _:
            _land(shot)
        case "robot", _:
            return _player(shot, item.color)
        case "zombie", (x, vx):
            facing = (vx > 0) - (vx < 0) or (-1 if shot.values.get("x", x) < x else 1)
            zombie = Figure("zombie", item.color, vx, facing, pose=item.text)
            return characters.draw(layer, shot.theme, zombie, shot.at(x, 0), shot.metre, shot.tick)
    return None


def _failure(layer: Layer, theme: Theme, failure: Failure) -> None:
    rect, layer.background = layer.clip, theme.panel
    lines = (where(failure), *wrap(failure.message, rect.width - 24, TEXT))
    for number, line in enumerate(lines[: max(int((rect.height - GROUND - 84) / 20), 2)]):
        color = theme.text if number else theme.bad
        layer.text(rect.x + 12, rect.y + 78 + number * 20, line, color, room=rect.width - 24)


def _land(shot: Shot) -> None:
    layer, rect, metre = shot.layer, shot.layer.clip, shot.metre
    reach = rect.width / 2 / metre + 1.2
    drift = shot.centre * 0.25
    for n in range(math.ceil((drift - reach) / 3.1 - 0.4), math.floor((drift + reach) / 3.1) + 1):
        x, y = (
            rect.centre[0] + (n * 3.1 + 1.2 - drift) * metre,
            rect.bottom - GROUND - (1.9 + n % 2 * 0.5) * metre,
        )
        layer.box(around(x, y, 1.3 * metre, 0.32 * metre), shot.theme.cloud, metre)
        layer.dot(x - 0.12 * metre, y - 0.14 * metre, 0.28 * metre, shot.theme.cloud)
    for n in range(
        math.ceil((shot.centre - reach - 1.7) / 3.4),
        math.floor((shot.centre + reach - 1.7) / 3.4) + 1,
    ):
        x, y = shot.at(n * 3.4 + 1.7, 0)
        plant = Rect(x - 0.35 * metre, y - 0.7 * metre + 1, 0.7 * metre, 0.7 * metre)
        layer.shapes.append(Sprite(f"tiles/{_PLANTS[n % 4]}", plant, faded(WHITE, 0.4)))
    tile = GROUND * 1.5
    first = rect.x - round(shot.centre * metre % tile)
    for n in range(int(rect.width / tile) + 2):
        ground = Rect(first + n * tile, rect.bottom - GROUND, tile, tile)
        layer.shapes.append(Sprite("tiles/grassMid", ground, WHITE, smooth=False))


def _player(shot: Shot, color: str) -> Point:
    values = shot.values
    figure = Figure(
        "robot",
        color or values["color"],
        values["vx"],
        _facing(shot),
        values["vy"],
        values["grounded"],
        str(values.get("pose", "stand")),
        values["dust"],
        power if isinstance(power := values.get("power"), int | float) else 0,
    )
    layer, rect = shot.layer, shot.layer.clip
    x, y = shot.at(values["x"], values["y"])
    # However high it flies, a character stays in the picture.
    y = max(y, rect.y + characters.HEAD * shot.metre + 30)
    if not rect.holds(x, rect.centre[1]):
        left = x < rect.x
        edge = rect.x + 12 if left else rect.right - 12
        layer.icon(
            "arrowhead", edge, rect.bottom - GROUND - 30, 16, shot.theme.text, math.pi * left
        )
    return characters.draw(layer, shot.theme, figure, (x, y), shot.metre, shot.tick)


def _facing(shot: Shot) -> int:
    """The direction in which the player moves, or lately moved: 1 for right, -1 for left."""
    earlier = (shot.side.values(tick) for tick in range(shot.tick, max(shot.tick - 50, 0), -7))
    speeds = (values["vx"] for group in ([shot.values], earlier) for values in group)
    return next((1 if v > 0 else -1 for v in speeds if isinstance(v, float) and v), 1)
