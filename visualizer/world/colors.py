"""What a controller's colour names mean."""

from functools import lru_cache

Rgb = tuple[int, int, int]


@lru_cache(maxsize=256)
def color_of(name: str) -> Rgb | str:
    """The RGB value of a CSS colour, ignoring case, spaces and underscores in `name`.

    An unknown name is returned as text, in lower case and without spaces or underscores.
    """
    from PIL import ImageColor  # Slow to import, and a worker seldom needs it.

    plain = name.lower().replace(" ", "").replace("_", "")
    try:
        red, green, blue = ImageColor.getrgb(plain)[:3]
    except ValueError:
        return plain
    return red, green, blue
