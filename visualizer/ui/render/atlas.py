"""One texture that holds every glyph and sprite in use."""

from typing import NamedTuple

from arcade.gl import Context
from PIL import Image

from visualizer.typeface import Face
from visualizer.ui.render import art

SIZE, FIRST_HEIGHT = 3072, 96
"""The texture's width and first height. The height doubles until it is square."""
TALLEST = 512
"""The greatest height of a sprite. Every frame of a walk must fit in the texture at once."""
SHIFTS = 3
"""The number of positions within a pixel where a glyph may start, for even and sharp text."""

Area = tuple[float, float, float, float]
"""Left, top, right and bottom, in pixels of the texture."""


class Glyph(NamedTuple):
    """A character's area in the texture, and its offset from the pen."""

    area: Area
    left: int
    top: int
    width: int
    height: int


class AtlasFull(Exception):
    """The signal that the texture has no more room, and must be cleared."""


class Atlas:
    """A texture of glyphs and sprites, each drawn when first asked for and packed in rows."""

    def __init__(self, context: Context) -> None:
        self.texture = context.texture((SIZE, FIRST_HEIGHT), components=4)
        self.clear()

    def clear(self) -> None:
        self._glyphs: dict[tuple[str, Face, float, int], Glyph] = {}
        self._sprites: dict[tuple[str, int], Area] = {}
        self._x = self._y = self._row = 0
        left, top, right, bottom = self._add(Image.new("RGBa", (4, 4), (255,) * 4))
        self.white: Area = ((left + right) / 2, (top + bottom) / 2) * 2

    def glyph(self, character: str, face: Face, size: float, shift: int) -> Glyph:
        key = (character, face, size, shift)
        if key not in self._glyphs:
            image, left, top = art.glyph(character, face, size, shift / SHIFTS)
            self._glyphs[key] = Glyph(self._add(image), left, top, *image.size)
        return self._glyphs[key]

    def sprite(self, name: str, height: float) -> Area:
        # Near the size that it is drawn at, or filtering would blur it.
        step = 16 if height <= 128 else 64
        key = (name, min(int(height // step + 1) * step, TALLEST))
        if key not in self._sprites:
            left, top, right, bottom = self._add(art.sprite(*key))
            half = 0.5  # Or filtering would blend its neighbours in.
            self._sprites[key] = (left + half, top + half, right - half, bottom - half)
        return self._sprites[key]

    def _add(self, image: Image.Image) -> Area:
        width, height = image.size
        if self._x + width > SIZE:
            self._x, self._y, self._row = 0, self._y + self._row, 0
        if self._y + height > SIZE:
            raise AtlasFull
        while self._y + height > self.texture.height:
            self._grow()
        x, y = self._x, self._y
        self.texture.write(image.tobytes(), viewport=(x, y, width, height))
        self._x, self._row = x + width, max(self._row, height)
        return (x, y, x + width, y + height)

    def _grow(self) -> None:
        pixels, (width, height) = self.texture.read(), self.texture.size
        self.texture.resize((width, min(2 * height, SIZE)))
        self.texture.write(pixels, viewport=(0, 0, width, height))
