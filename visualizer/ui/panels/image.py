"""A page's own picture, as large as its room allows."""

import io
from functools import lru_cache

from PIL import Image, ImageOps

from visualizer.hosts.game.pictures import GamePicture
from visualizer.ui.shapes import Layer, Rect, around
from visualizer.ui.theme import Theme

PAD = 8
DENSITY = 2
"""The most pixels to keep for each point. OpenGL shrinks a picture smoothly only by that much."""


@lru_cache(maxsize=4)
def draw(theme: Theme, content: bytes, rect: Rect) -> tuple[Layer, Layer]:
    """Draw the image file `content`. It lies on white, since a clear sketch is usually black."""
    room = rect.grown(-PAD)
    with Image.open(io.BytesIO(content)) as file:
        image = ImageOps.exif_transpose(file).convert("RGBA")
    scale = min(room.width / image.width, room.height / image.height)
    place = around(*rect.centre, image.width * scale, image.height * scale)
    image.thumbnail((max(place.width * DENSITY, 1), max(place.height * DENSITY, 1)))
    pixels = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).tobytes()
    picture = GamePicture(0, image.size, image.size, pixels)
    return Layer(rect, theme.panel), Layer(place, picture=picture)
