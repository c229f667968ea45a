"""Pictures for the atlas: glyphs, icons, and the sprites by Kenney that Arcade ships."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, lru_cache

from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont, ImageOps

from visualizer.typeface import Face, arcade_resources, font

_WIDE_FONTS = {
    "win32": ("YuGothM.ttc", "meiryo.ttc", "msgothic.ttc", "malgun.ttf", "msyh.ttc"),
    "darwin": (
        # By its whole path: Pillow's search compares spellings, and macOS has two for this name.
        "/System/Library/Fonts/ヒラギノ角ゴシック W3.ttc",
        *("AppleSDGothicNeo.ttc", "Hiragino Sans GB.ttc", "Arial Unicode.ttf"),
    ),
}
"""Fonts for wide characters. Japanese is first, since others draw its kanji differently."""
_found: list[str] = []


def glyph(character: str, face: Face, size: float, shift: float) -> tuple[Image.Image, int, int]:
    """Draw `character`, and return the image and the x and y of its top left corner.

    The corner is measured from the point on the text's baseline where the character starts.
    """
    own = _has(font(face, 16), character)
    chosen = font(face, size) if own else _system_font(character, size) or font(face, size)
    left, top, right, bottom = map(int, chosen.getbbox(character, anchor="ls"))
    mask = Image.new("L", (right - left + 3, bottom - top + 2))
    ImageDraw.Draw(mask).text((1 - left + shift, 1 - top), character, 255, chosen, anchor="ls")
    return Image.merge("RGBa", [mask] * 4), left - 1, top - 1


def _has(candidate: ImageFont.FreeTypeFont, character: str) -> bool:
    missing = "\U0010fffe"
    return character.isascii() or bytes(candidate.getmask(character)) != bytes(
        candidate.getmask(missing)
    )


def _system_font(character: str, size: float) -> ImageFont.FreeTypeFont | None:
    file = _font_file(character)
    return _open_font(file, size) if file else None


@cache
def _font_file(character: str) -> str | None:
    for file in _candidates(character):
        if (candidate := _open_font(file, 16)) and _has(candidate, character):
            _found.extend({file} - set(_found))
            return file
    return None


def _candidates(character: str) -> Iterator[str]:
    yield from _WIDE_FONTS.get(sys.platform, ())
    yield from _found
    if matcher := shutil.which("fc-match"):
        query = [matcher, "--format=%{file}", f"sans:charset={ord(character):x}"]
        yield os.fsdecode(subprocess.run(query, capture_output=True, check=False).stdout)


@lru_cache(maxsize=64)
def _open_font(file: str, size: float) -> ImageFont.FreeTypeFont | None:
    with suppress(OSError):
        return ImageFont.truetype(file, size, layout_engine=ImageFont.Layout.BASIC)
    return None


def _lines(*strokes: tuple[int, ...]) -> Callable[[ImageDraw.ImageDraw], None]:
    def draw(pen: ImageDraw.ImageDraw) -> None:
        for stroke in strokes:
            pen.line(stroke, 255, 44, joint="curve")
            pen.circle(stroke[:2], 21, 255)
            pen.circle(stroke[-2:], 21, 255)

    return draw


def _question_mark(pen: ImageDraw.ImageDraw) -> None:
    pen.arc((44, 0, 212, 144), 180, 90, 255, 44)
    pen.line((128, 100, 128, 172), 255, 44)
    pen.circle((128, 226), 29, 255)


def _corner(pen: ImageDraw.ImageDraw) -> None:
    pen.rectangle((0, 0, 256, 256), 255)
    pen.circle((256, 256), 256, 0)


_ICONS: dict[str, Callable[[ImageDraw.ImageDraw], None]] = {
    "arrowhead": lambda pen: pen.polygon((0, 0, 256, 128, 0, 256), 255),
    "true": _lines((36, 140, 100, 204, 220, 56)),
    "false": _lines((52, 52, 204, 204), (52, 204, 204, 52)),
    "not reached": lambda pen: pen.circle((128, 128), 96, None, 255, 34),
    "unknown": _question_mark,
    "corner": _corner,
    "slash": lambda pen: pen.arc((-200, 0, 250, 256), -62, 62, 255, 34),
}


def sprite(name: str, size: int) -> Image.Image:
    """The image of the sprite or icon called `name`, `size` pixels high.

    "NAME#body" gives the sprite in grey, to be tinted. "NAME#face" gives the part to draw on top.
    """
    if name in _ICONS:
        mask = Image.new("L", (256, 256))
        _ICONS[name](ImageDraw.Draw(mask))
        return Image.merge("RGBa", [mask.resize((size, size), Image.Resampling.BOX)] * 4)
    path, _, part = name.partition("#")
    with Image.open(arcade_resources() / f"assets/images/{path}.png") as file:
        image: Image.Image = file.convert("RGBA")
    red, alpha = image.getchannel("R"), image.getchannel("A")
    if part == "body":
        gray = ImageOps.grayscale(image).point(lambda level: min(255, int(level * 1.6) + 16))
        image = Image.merge("RGBA", [gray, gray, gray, alpha])
    elif part == "face":
        image.putalpha(
            ImageChops.multiply(alpha, red.point(lambda level: min(max(level - 130, 0) * 3, 255)))
        )
    image = image.convert("RGBa")
    goal = (max(round(image.width * size / image.height), 1), size)
    if size > image.height:
        return _enlarged(image, goal)
    return image.resize(goal, Image.Resampling.HAMMING)


def _enlarged(image: Image.Image, size: tuple[int, int]) -> Image.Image:
    """Enlarge a sprite of flat colours, keeping its edges sharp."""
    factor = size[1] / image.height
    sharpen = ImageFilter.UnsharpMask(0.6 * factor, round(110 * (factor - 1)), 0)
    sharp = image.resize(size, Image.Resampling.BICUBIC).filter(sharpen)
    # No colour goes past those that were near it, which would draw a halo.
    darkest, lightest = (
        image.filter(extreme(3)).resize(size, Image.Resampling.BILINEAR)
        for extreme in (ImageFilter.MinFilter, ImageFilter.MaxFilter)
    )
    return ImageChops.darker(ImageChops.lighter(sharp, darkest), lightest)
