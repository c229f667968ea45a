"""Colours. Every text colour has a contrast of at least 4.5:1 on what it is drawn on."""

from functools import lru_cache

from msgspec import Struct
from PIL import ImageColor

from visualizer.world.colors import color_of

Color = tuple[int, int, int, int]


def rgb(code: str) -> Color:
    red, green, blue = ImageColor.getrgb(code)[:3]
    return (red, green, blue, 255)


WHITE, BLACK = rgb("#ffffff"), rgb("#000000")


class Theme(Struct, frozen=True, eq=False):
    """The colour of each part of the window."""

    window: Color
    panel: Color
    raised: Color
    sky: Color
    cloud: Color
    line: Color
    text: Color
    muted: Color
    accent: Color
    good: Color
    bad: Color
    current_line: Color
    ran_line: Color
    bad_line: Color
    marked_line: Color
    keyword: Color
    name: Color
    string: Color
    number: Color


DARK = Theme(
    window=rgb("#11141a"),
    panel=rgb("#1c202a"),
    raised=rgb("#2c3342"),
    sky=rgb("#233049"),
    cloud=rgb("#2b3a58"),
    line=rgb("#7d89a3"),
    text=rgb("#eef1f7"),
    muted=rgb("#b0b9cb"),
    accent=rgb("#ffc94d"),
    good=rgb("#6fdca6"),
    bad=rgb("#ff938a"),
    current_line=rgb("#4a3f20"),
    ran_line=rgb("#1f3332"),
    bad_line=rgb("#4b2529"),
    marked_line=rgb("#1e3d66"),
    keyword=rgb("#cfaaff"),
    name=rgb("#7fccff"),
    string=rgb("#a9e08f"),
    number=rgb("#ffb27d"),
)
LIGHT = Theme(
    window=rgb("#dfe3ea"),
    panel=rgb("#ffffff"),
    raised=rgb("#edf0f5"),
    sky=rgb("#d8ecfc"),
    cloud=rgb("#f3f9ff"),
    line=rgb("#5d6880"),
    text=rgb("#10141c"),
    muted=rgb("#434c5f"),
    accent=rgb("#8f4a00"),
    good=rgb("#0a6639"),
    bad=rgb("#b01818"),
    current_line=rgb("#ffe696"),
    ran_line=rgb("#dcf5e5"),
    bad_line=rgb("#ffdcd9"),
    marked_line=rgb("#cfe6ff"),
    keyword=rgb("#6a23b8"),
    name=rgb("#0a529e"),
    string=rgb("#1d6413"),
    number=rgb("#963f00"),
)
THEMES = {"dark": DARK, "light": LIGHT}

_SOFTER = {
    "gray": "#a3acbc",
    "grey": "#a3acbc",
    "blue": "#4d9fff",
    "red": "#ff6259",
    "green": "#4cc97c",
    "orange": "#ff9f40",
    "yellow": "#f2dc4e",
    "purple": "#b98aff",
}
SPARE = ("blue", "green", "purple", "orange", "turquoise", "hotpink", "yellow", "tan")
"""The colours for states that have none of their own."""


_SOFTENED = {color_of(name): rgb(code) for name, code in _SOFTER.items()}


@lru_cache(maxsize=256)
def named(name: str) -> Color:
    """The colour for a colour name that a controller uses. An unknown name gives grey."""
    color = color_of(name)
    return named("gray") if isinstance(color, str) else _SOFTENED.get(color, (*color, 255))


def mix(a: Color, b: Color, share: float) -> Color:
    red, green, blue, alpha = (round(x + (y - x) * share) for x, y in zip(a, b, strict=True))
    return (red, green, blue, alpha)


def faded(color: Color, opacity: float) -> Color:
    return (*color[:3], round(255 * min(max(opacity, 0), 1)))


def contrast(a: Color, b: Color) -> float:
    """The contrast ratio of two colours, as WCAG 2 defines it."""
    darker, lighter = sorted(map(_luminance, (a, b)))
    return (lighter + 0.05) / (darker + 0.05)


@lru_cache(maxsize=256)
def ink(background: Color) -> Color:
    """The text colour for a background: black or white, whichever reads better."""
    return max(BLACK, WHITE, key=lambda color: contrast(color, background))


@lru_cache(maxsize=256)
def as_line(color: Color, theme: Theme) -> Color:
    """Shift `color` towards the text colour until a thin line of it shows on a panel."""
    shades = (mix(color, theme.text, tenths / 10) for tenths in range(11))
    return next(shade for shade in shades if contrast(shade, theme.panel) >= 3)


def _luminance(color: Color) -> float:
    red, green, blue = (
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4
        for c in (channel / 255 for channel in color[:3])
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue
