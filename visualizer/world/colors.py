"""What a controller's colour names mean."""

from functools import lru_cache

Rgb = tuple[int, int, int]


@lru_cache(maxsize=256)
def color_of(name: str) -> Rgb | str:
    """The RGB of a CSS colour, however it is spelt. An unknown name stays a name."""
    from PIL import ImageColor  # Slow to import, and a worker seldom needs it.

    plain = name.lower().replace(" ", "").replace("_", "")
    try:
        red, green, blue = ImageColor.getrgb(plain)[:3]
    except ValueError:
        return plain
    return red, green, blue
