"""A character, posed from its recorded fields alone."""

import math

from msgspec import Struct

from visualizer.model.picture import Point
from visualizer.ui.shapes import Layer, Rect, Sprite, around
from visualizer.ui.theme import WHITE, Color, Theme, faded, mix, named

TALL = 1.75
"""The height of a sprite in metres, with the empty space above its head."""
HEAD = 1.42

_POSES = {
    # Frame, height, lean in radians.
    "crouch": ("idle", 0.62, 0.0),
    "windup": ("jump", 1.0, -0.3),
    "strike": ("walk0", 1.0, 0.3),
    "recover": ("idle", 0.88, 0.0),
    "hurt": ("fall", 1.0, -0.5),
    "dive": ("jump", 1.0, 0.9),
    "dead": ("fall", 1.0, -1.4),
    "sleep": ("idle", 0.8, 0.14),
}


class Figure(Struct, frozen=True):
    """All that decides how a character looks."""

    kind: str
    color: str
    vx: float
    facing: int = 1
    vy: float = 0
    grounded: bool = True
    pose: str = "stand"
    dust: bool = False
    power: float = 0


def draw(layer: Layer, theme: Theme, figure: Figure, feet: Point, metre: float, tick: int) -> Point:
    """Draw a character, and return the point above its head."""
    x, y = feet
    frame, squash, lean = _POSES.get(figure.pose) or (_frame(figure, tick), 1.0, 0.0)
    if figure.dust:
        _dust(layer, theme, feet, figure.facing, metre, tick)
    height, lean = TALL * metre * squash, lean * figure.facing
    rect = around(
        x + math.sin(lean) * height / 2,
        y - math.cos(lean) * height / 2,
        TALL * metre * 0.75,
        height,
    )
    name = f"animated_characters/{figure.kind}/{figure.kind}_{frame}"
    for part, tint in (("body", named(figure.color)), ("face", WHITE)):
        layer.shapes.append(Sprite(f"{name}#{part}", rect, tint, lean, figure.facing < 0))
    _extras(layer, theme, figure, feet, metre, tick)
    return x, y - HEAD * metre * squash - 17


def _frame(figure: Figure, tick: int) -> str:
    if not figure.grounded:
        return "jump" if figure.vy > 0 else "fall"
    if abs(figure.vx) > 0.1:
        return f"walk{int(tick * min(abs(figure.vx) + 2, 9) / 24) % 8}"
    return "idle"


def _dust(layer: Layer, theme: Theme, feet: Point, facing: int, metre: float, tick: int) -> None:
    color: Color = mix(named("tan"), theme.text, 0.35)
    for puff in range(5):
        age = (tick + puff * 4) % 20 / 20
        x = feet[0] - facing * (0.3 + age * 0.9) * metre
        y = feet[1] - (0.08 + age * (0.15 + puff % 3 * 0.12)) * metre
        layer.dot(x, y, (0.08 + age * 0.13) * metre, faded(color, 1.1 - age))


def _extras(
    layer: Layer, theme: Theme, figure: Figure, feet: Point, metre: float, tick: int
) -> None:
    x, y = feet
    if figure.pose == "strike":
        arc = around(x + figure.facing * 0.85 * metre, y - 0.75 * metre, 0.9 * metre, 1.4 * metre)
        layer.shapes.append(Sprite("slash", arc, theme.accent, mirrored=figure.facing < 0))
    elif figure.pose == "hurt":
        for star in range(3):
            turn = tick / 7 + star * math.tau / 3
            at = (
                x + (math.cos(turn) * 0.5 - 0.45) * metre,
                y - (1.2 + math.sin(turn) * 0.12) * metre,
            )
            layer.icon("items/star", *at, 0.7 * metre, WHITE)
    elif figure.pose == "sleep":
        layer.text(x + 0.65 * metre, y - metre, "z" * (tick // 10 % 3 + 1), theme.text, 20, "bold")
    if figure.power > 0:
        bar = Rect(x + 0.7 * metre, y - 1.2 * metre, 0.22 * metre, 1.1 * metre)
        filled = bar.height * min(figure.power, 1)
        layer.box(Rect(bar.x, bar.bottom - filled, bar.width, filled), theme.accent, 3)
        layer.box(bar.grown(2), theme.text, 5, 1.5)
