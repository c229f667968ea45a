"""The shapes that panels draw with, in points from the top left. A point is a pixel at 720p."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec import Struct

from visualizer.errors import printable
from visualizer.hosts.game.pictures import GamePicture
from visualizer.model.picture import Point
from visualizer.typeface import CAP_HEIGHT, Face, shorten, text_width
from visualizer.ui.theme import Color, ink

TEXT = 16
"""The smallest size of text: anything less is lost at the back of the room."""


class Rect(NamedTuple):
    """A rectangle, given by its top left corner."""

    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> Point:
        return (self.x + self.width / 2, self.y + self.height / 2)

    def grown(self, by: float) -> "Rect":
        return Rect(self.x - by, self.y - by, self.width + 2 * by, self.height + 2 * by)

    def overlap(self, other: "Rect") -> float:
        (x, y, width, height), (left, top, wide, high) = self, other
        if x >= left + wide or left >= x + width or y >= top + high or top >= y + height:
            return 0
        across = min(x + width, left + wide) - max(x, left)
        return across * (min(y + height, top + high) - max(y, top))

    def holds(self, x: float, y: float) -> bool:
        return self.x <= x < self.x + self.width and self.y <= y < self.y + self.height


def around(x: float, y: float, width: float, height: float) -> Rect:
    return Rect(x - width / 2, y - height / 2, width, height)


class _Shape(Struct, frozen=True, gc=False):
    """The base of all shapes. The renderer keeps thousands, so the collector skips them."""


class Box(_Shape, frozen=True):
    """A rectangle with round corners, filled or outlined."""

    rect: Rect
    color: Color
    radius: float = 0
    outline: float = 0
    """The width of the outline, or 0 to fill the box."""


class Stroke(_Shape, frozen=True):
    """A line through some points."""

    points: tuple[Point, ...]
    color: Color
    width: float


class Text(_Shape, frozen=True):
    """One line of text in one colour."""

    x: float
    y: float
    """The y of the middle of a capital letter."""
    text: str
    color: Color
    size: float
    face: Face

    @property
    def rect(self) -> Rect:
        """The rectangle of the text's capital letters."""
        width, height = text_width(self.text, self.size, self.face), self.size * CAP_HEIGHT
        return Rect(self.x, self.y - height / 2, width, height)


class Sprite(_Shape, frozen=True):
    """A named picture or icon, tinted with a colour."""

    name: str
    rect: Rect
    color: Color
    angle: float = 0
    """The clockwise turn, in radians."""
    mirrored: bool = False
    smooth: bool = True
    """Whether the sprite may lie between pixels. If not, it is snapped so that tiles meet."""


Shape = Box | Stroke | Text | Sprite


class Target(NamedTuple):
    """An area that responds to the mouse, and its callbacks."""

    rect: Rect
    press: Callable[[], object] | None = None
    drag: Callable[[float], object] | None = None
    """A callback that is given the pointer's x, on the press and as it moves."""
    release: Callable[[], object] | None = None
    scroll: Callable[[float], object] | None = None
    press_at: Callable[[float, float], object] | None = None
    """A callback that is given the x and y of a press, and works out what was hit."""


class Layer(Struct):
    """A group of shapes that are moved by `offset`, magnified by `zoom` and cut off at `clip`."""

    clip: Rect
    background: Color | None = None
    offset: Point = (0, 0)
    zoom: float = 1
    shapes: list[Shape] = []
    targets: list[Target] = []
    picture: GamePicture | None = None
    """A game's picture or a page's, which fills `clip` in place of a background."""
    is_scrolled: bool = False
    """Whether the layer shows only a part of what it has to show."""

    @property
    def is_opaque(self) -> bool:
        return bool(self.background or self.picture)

    def placed(self, clip: Rect, offset: Point, zoom: float) -> "Layer":
        """A layer that draws the same shapes somewhere else. The mouse targets do not move."""
        return Layer(clip, self.background, offset, zoom, self.shapes, self.targets)

    def shows_whole(self, text: Text) -> bool:
        """Whether the layer's edge leaves `text` uncut."""
        (x, y), zoom, rect = self.offset, self.zoom, text.rect
        corners = ((rect.x, rect.y), (rect.right, rect.bottom))
        return all(self.clip.holds(x + across * zoom, y + down * zoom) for across, down in corners)

    def box(self, rect: Rect, color: Color, radius: float = 0, outline: float = 0) -> None:
        self.shapes.append(Box(rect, color, radius, outline))

    def dot(self, x: float, y: float, radius: float, color: Color) -> None:
        self.box(around(x, y, 2 * radius, 2 * radius), color, radius)

    def icon(
        self, name: str, x: float, y: float, size: float, color: Color, angle: float = 0
    ) -> None:
        self.shapes.append(Sprite(name, around(x, y, size, size), color, angle))

    def text(
        self,
        x: float,
        y: float,
        text: str,
        color: Color,
        size: float = TEXT,
        face: Face = "sans",
        align: float = 0,
        room: float = 4000,
    ) -> float:
        """Add a text, and return its width. `align` is 0 for left, 0.5 for centre, 1 for right."""
        text = shorten(printable(text), room, size, face)
        width = text_width(text, size, face)
        if text and room >= size:
            self.shapes.append(Text(x - width * align, y, text, color, size, face))
        return width

    def pill(
        self,
        x: float,
        y: float,
        text: str,
        fill: Color,
        color: Color | None = None,
        align: float = 0.5,
        size: float = TEXT,
        room: float = 400,
    ) -> Rect:
        text = shorten(text, room - size * 1.1, size, "bold")
        width, height = pill_width(text, size), round(size * 1.4)
        rect = Rect(x - width * align, y - height / 2, width, height)
        self.box(rect, fill, height / 2)
        self.text(*rect.centre, text, color or ink(fill), size, "bold", 0.5)
        return rect


def pill_width(text: str, size: float = TEXT) -> float:
    return text_width(text, size, "bold") + size * 1.1
