"""Layers as SVG, with no OpenGL. Text stays text, and what is drawn twice is written once."""

import base64
import hashlib
import io
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from html import escape

from PIL import Image, ImageChops

from visualizer.errors import printable
from visualizer.hosts.game.pictures import GamePicture
from visualizer.typeface import CAP_HEIGHT, text_width
from visualizer.ui.render import art
from visualizer.ui.shapes import TEXT, Box, Layer, Rect, Shape, Sprite, Stroke, Text
from visualizer.ui.theme import Color

STYLE = (
    'text{font-family:"Liberation Sans",Arial,Helvetica,sans-serif;white-space:pre;'
    "font-kerning:none;font-variant-ligatures:none;text-rendering:geometricPrecision}"
    'text.b{font-weight:bold}text.m{font-family:"Liberation Mono",Menlo,Consolas,monospace}'
    "polyline{fill:none;stroke-linecap:round;stroke-linejoin:round}"
)
_FACES = {"sans": "", "bold": ' class="b"', "mono": ' class="m"'}
_SMALL_SPRITE, _LARGE_SPRITE = 96, 256
"""The heights at which sprites are embedded, in pixels."""
_USE = re.compile(r'<use xlink:href="#([\w-]+)"/>')


class SvgWriter:
    """A writer of the SVG pictures in one file, which share their layers and sprites."""

    def __init__(self) -> None:
        self.definitions: dict[str, str] = {}
        """The shared markup by id. An id is a hash of its markup, so writers can be merged."""

    def picture(self, layers: Iterable[Layer], area: Rect, attributes: str = "") -> str:
        """Return an <svg> element that shows what `layers` draw inside `area`.

        It refers to shapes in `self.definitions`, which `resolve` puts into the document.
        """
        start = f'<svg viewBox="{_numbers(*area)}" font-size="{TEXT}" {attributes}>'
        return f"{start}{''.join(map(self._layer, layers))}</svg>"

    def resolve(self, markup: str) -> tuple[str, str]:
        """Add the shapes that the SVG `markup` refers to, and return (new markup, <defs> element).

        A shape that is used exactly once replaces its reference. The others go in the <defs>.
        """
        uses = Counter(_USE.findall(markup))
        markup = _USE.sub(
            lambda use: self.definitions[use[1]] if uses[use[1]] == 1 else use[0], markup
        )
        shared = (
            f'<g id="{name}">{body}</g>'
            for name, body in self.definitions.items()
            if uses[name] != 1
        )
        return markup, f"<defs>{''.join(shared)}</defs>"

    def _define(self, markup: str) -> str:
        digest = hashlib.blake2b(markup.encode(), digest_size=6).digest()
        name = "d" + base64.urlsafe_b64encode(digest).decode()
        self.definitions[name] = markup
        return name

    def _layer(self, layer: Layer) -> str:
        clip, (x, y), zoom = layer.clip, layer.offset, layer.zoom
        markup = _box(Box(clip, layer.background)) if layer.background else ""
        if layer.picture:
            name = self._define(_jpeg_image(layer.picture))
            markup += f'<svg {_place(clip)} viewBox="-.5 -.5 1 1" preserveAspectRatio="none">'
            markup += f'<use xlink:href="#{name}"/></svg>'
        if layer.shapes and clip.width > 0 and clip.height > 0:
            seen = ((clip.x - x) / zoom, (clip.y - y) / zoom, clip.width / zoom, clip.height / zoom)
            name = self._define("".join(map(self._shape, layer.shapes)))
            markup += f'<svg {_place(clip)} viewBox="{_numbers(*seen)}">'
            markup += f'<use xlink:href="#{name}"/></svg>'
        return markup

    def _shape(self, shape: Shape) -> str:
        if isinstance(shape, Box):
            return _box(shape)
        if isinstance(shape, Text):
            return _text(shape)
        if isinstance(shape, Sprite):
            return self._sprite(shape)
        return _stroke(shape)

    def _sprite(self, sprite: Sprite) -> str:
        # Tiles overlap a little, or the sky would show in the seam between them.
        rect = sprite.rect if sprite.smooth else sprite.rect.grown(0.4)
        height = _SMALL_SPRITE if rect.height <= _SMALL_SPRITE / 3 else _LARGE_SPRITE
        name = self._define(_image(sprite.name, sprite.color[:3], height))
        across, down = rect.width * (-1 if sprite.mirrored else 1), rect.height
        cos, sin = math.cos(sprite.angle), math.sin(sprite.angle)
        matrix = _numbers(cos * across, sin * across, -sin * down, cos * down, *rect.centre)
        return f'<use xlink:href="#{name}" transform="matrix({matrix})"{_opacity(sprite.color)}/>'


def svg_file(layers: Iterable[Layer], area: Rect, scale: float, title: str) -> bytes:
    """Write `area` of `layers` as a complete SVG file. `scale` is in pixels per point."""
    writer = SvgWriter()
    picture, definitions = writer.resolve(writer.picture(layers, area))
    width, height = _numbers(area.width * scale), _numbers(area.height * scale)
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'width="{width}" height="{height}" viewBox="0 0 {width} {height}" xml:space="preserve">'
        f"<title>{escape(printable(title))}</title><style>{STYLE}</style>"
        f"{definitions}{picture}</svg>\n"
    ).encode()


def css_color(color: Color) -> str:
    """Format `color` for CSS, dropping its opacity."""
    return f"#{bytes(color[:3]).hex()}"


def _numbers(*values: float) -> str:
    return " ".join(f"{round(value, 1) + 0:g}" for value in values)


def _place(rect: Rect) -> str:
    return 'x="{}" y="{}" width="{}" height="{}"'.format(*map(_numbers, rect))


def _opacity(color: Color) -> str:
    return "" if color[3] == 255 else f' opacity="{color[3] / 255:.2f}"'


def _box(box: Box) -> str:
    rect = box.rect._replace(width=max(box.rect.width, 1), height=max(box.rect.height, 1))
    half = min(rect.width, rect.height) / 2
    radius, paint = min(box.radius, half), f'fill="{css_color(box.color)}"'
    if 0 < box.outline < half:
        # An outline lies inside its box, where SVG's lies astride the edge.
        rect, radius = rect.grown(-box.outline / 2), radius - box.outline / 2
        paint = (
            f'fill="none" stroke="{css_color(box.color)}" stroke-width="{_numbers(box.outline)}"'
        )
    corners = f' rx="{_numbers(radius)}"' if radius > 0 else ""
    return f"<rect {_place(rect)}{corners} {paint}{_opacity(box.color)}/>"


def _stroke(stroke: Stroke) -> str:
    points = " ".join(_numbers(*point) for point in stroke.points)
    paint = f'stroke="{css_color(stroke.color)}" stroke-width="{_numbers(stroke.width)}"'
    return f'<polyline points="{points}" {paint}{_opacity(stroke.color)}/>'


@lru_cache(maxsize=8192)
def _text(text: Text) -> str:
    whole = unicodedata.normalize("NFC", printable(text.text))
    if not (words := whole.strip(" ")):
        return ""
    x = text.x + text_width(whole[: whole.index(words)], text.size, text.face)
    place = f'x="{_numbers(x)}" y="{_numbers(text.y + text.size * CAP_HEIGHT / 2)}"'
    size = "" if text.size == TEXT else f' font-size="{_numbers(text.size)}"'
    # The reader may have another font, which must take the same room.
    width = _numbers(text_width(words, text.size, text.face))
    length = f' textLength="{width}"' if len(words) > 1 else ""
    paint = f'fill="{css_color(text.color)}"{_opacity(text.color)}'
    return f"<text {place}{_FACES[text.face]}{size}{length} {paint}>{escape(words, False)}</text>"


@lru_cache(maxsize=512)
def _image(name: str, tint: tuple[int, int, int], height: int) -> str:
    """A tinted sprite as an SVG <image>, one unit square.

    The tint is applied to the pixels, because few programs can tint with an SVG filter.
    """
    image, file = _untinted(name, height), io.BytesIO()
    tinted = ImageChops.multiply(image, Image.new("RGBA", image.size, (*tint, 255)))
    (tinted if height == _SMALL_SPRITE else tinted.quantize()).save(file, "PNG")
    return _unit_image(file.getvalue(), "png")


def _jpeg_image(picture: GamePicture) -> str:
    picture.image().save(file := io.BytesIO(), "JPEG", quality=90, subsampling=0)
    return _unit_image(file.getvalue(), "jpeg")


def _unit_image(content: bytes, kind: str) -> str:
    """An image file as an SVG <image>, one unit square and centred on the origin."""
    return (
        '<image x="-.5" y="-.5" width="1" height="1" preserveAspectRatio="none" '
        f'xlink:href="data:image/{kind};base64,{base64.b64encode(content).decode()}"/>'
    )


@lru_cache(maxsize=128)
def _untinted(name: str, height: int) -> Image.Image:
    return art.sprite(name, height).convert("RGBA")
