"""The canvas of a scene. A drawing is plain data, which the window turns into shapes."""

from typing import NamedTuple

from msgspec import Struct

from visualizer.errors import suggest
from visualizer.world.colors import color_of

MAX_ITEMS = 500
HEIGHT = 2.6
"""The metres that are in view above the ground."""
PICTURES = {"coin": "items/coinGold", "star": "items/star", "bee": "enemies/bee"}
THEME_COLORS = ("text", "accent", "panel")
"""The names of the colours that follow the light or dark theme."""


class Drawn(NamedTuple):
    """One recorded drawing call on a canvas: the method's name and its arguments."""

    kind: str
    numbers: tuple[float, ...] = ()
    color: str = ""
    text: str = ""


class SceneDrawing(Struct):
    """All that a scene drew for one moment."""

    items: list[Drawn] = []
    centre: float = 0
    width: float = HEIGHT
    """The metres that must fit across the stage."""
    label: tuple[float, float] | None = None


class Canvas:
    """A surface to draw on, in metres, with x to the right and y up from the ground to HEIGHT."""

    def __init__(self, tick: int, has_player: bool) -> None:
        self.tick = tick
        """The number of the current tick, for animating things that move by themselves."""
        self._drawing = SceneDrawing()
        self._has_player = has_player

    def box(
        self, x: float, y: float, width: float, height: float, color: str, opacity: float = 1
    ) -> None:
        """Draw a box whose bottom left corner is (x, y)."""
        self._add("box", color, x=x, y=y, width=width, height=height, opacity=opacity)

    def circle(self, x: float, y: float, radius: float, color: str) -> None:
        self._add("circle", color, x=x, y=y, radius=radius)

    def line(
        self, x: float, y: float, to_x: float, to_y: float, color: str, width: float = 0.06
    ) -> None:
        self._add("line", color, x=x, y=y, to_x=to_x, to_y=to_y, width=width)

    def text(
        self, x: float, y: float, text: object, color: str = "text", size: float = 0.3
    ) -> None:
        """Draw one line of text, centred on (x, y)."""
        self._add("text", color, str(text)[:200], x=x, y=y, size=size)

    def picture(self, x: float, y: float, name: str, size: float = 0.8) -> None:
        if name not in PICTURES:
            raise ValueError(f"there is no picture {name!r}. {suggest(str(name), PICTURES)}")
        self._add("picture", "white", PICTURES[name], x=x, y=y, size=size)

    def background(self, color: str, opacity: float = 1) -> None:
        self._add("background", color, opacity=opacity)

    def landscape(self) -> None:
        """Draw clouds, plants and grass."""
        self._add("landscape", "white")

    def robot(self, color: str | None = None) -> None:
        """Draw the player as a robot, from the current values of the player's fields."""
        if not self._has_player:
            raise ValueError("only a subclass of Player has a robot.")
        self._append(Drawn("robot", (), "" if color is None else _text("color", color)))

    def zombie(self, x: float, color: str, vx: float = 0, pose: str = "stand") -> None:
        numbers = (_number("x", x), _number("vx", vx))
        self._append(Drawn("zombie", numbers, _text("color", color), _text("pose", pose)))

    def look_at(self, x: float, width: float = HEIGHT) -> None:
        """Centre the view on `x`, and show at least `width` metres across."""
        self._drawing.centre, self._drawing.width = _number("x", x), _number("width", width)

    def label_at(self, x: float, y: float) -> None:
        """Set where the state's name is drawn. By default it is above the last robot or zombie."""
        self._drawing.label = (_number("x", x), _number("y", y))

    def _add(self, kind: str, color: str, text: str = "", **numbers: float) -> None:
        if _text("color", color) not in THEME_COLORS and isinstance(color_of(color), str):
            raise ValueError(f"there is no colour {color!r}. Use a CSS name, or one like #ff8800.")
        self._append(Drawn(kind, tuple(_number(*pair) for pair in numbers.items()), color, text))

    def _append(self, item: Drawn) -> None:
        if len(self._drawing.items) >= MAX_ITEMS:
            raise ValueError(f"this is past the limit of {MAX_ITEMS} shapes. Is a loop endless?")
        self._drawing.items.append(item)


def _number(name: str, value: object) -> float:
    if not isinstance(value, int | float) or not abs(value) < 1e18:
        raise TypeError(f"{name} must be a finite number, not {value!r}")
    if value < 0 and name in ("width", "height", "radius", "size", "opacity"):
        raise ValueError(f"{name} must be 0 or more, not {value!r}")
    return float(value)


def _text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a name in quotes, not {value!r}")
    return str.__str__(value)
