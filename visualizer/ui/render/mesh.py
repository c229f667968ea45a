"""Shapes as vertices. Everything is one kind of quad: a rounded, turned box with a texture."""

import math
import struct
import unicodedata
from itertools import pairwise

from msgspec import Struct

from visualizer.typeface import CAP_HEIGHT, advance
from visualizer.ui.render.atlas import SHIFTS, Atlas
from visualizer.ui.shapes import Box, Rect, Shape, Sprite, Stroke, Text

FORMAT = "2f 2f 2f 2f 4f 4f1"
ATTRIBUTES = ["centre", "half_size", "turn", "form", "area", "color"]
_vertex = struct.Struct("12f4B")
VERTEX_BYTES = _vertex.size
_pack = _vertex.pack
_TEXTURED = -1
"""The radius that marks a textured quad, whose edge is the texture's own."""

VERTEX_SHADER = """#version 330
uniform vec2 screen, offset, atlas_size;
in vec2 centre, half_size, turn, form;
in vec4 area, color;
out vec2 local, uv;
flat out vec4 box, tint;
const vec2 corners[6] = vec2[](
    vec2(-1, -1), vec2(1, -1), vec2(1, 1), vec2(-1, -1), vec2(1, 1), vec2(-1, 1));
void main() {
    vec2 corner = corners[gl_VertexID % 6];
    bool textured = form.x < 0.0;
    local = corner * (half_size + (textured ? 0.0 : 1.0));
    vec2 place = offset + centre + turn * local.x + vec2(-turn.y, turn.x) * local.y;
    gl_Position = vec4(place / screen * 2.0 - 1.0, 0, 1);
    uv = mix(area.xy, area.zw, corner * 0.5 + 0.5) / atlas_size;
    box = vec4(half_size, form.x, form.y > 0.0 ? form.y : 1e6);
    tint = vec4(color.rgb * color.a, color.a);
}
"""
FRAGMENT_SHADER = """#version 330
uniform sampler2D atlas;
in vec2 local, uv;
flat in vec4 box, tint;
out vec4 result;
void main() {
    if (box.z < 0.0) {
        result = textureLod(atlas, uv, 0.0) * tint;
    } else {
        vec2 q = abs(local) - box.xy + box.z;
        float outside = length(max(q, 0.0)) + min(max(q.x, q.y), 0.0) - box.z;
        result = tint * clamp(0.5 - max(outside, -outside - box.w), 0.0, 1.0);
    }
}
"""

Bounds = tuple[float, float, float, float]
"""Left, top, right and bottom, in pixels."""
Pixels = tuple[int, int, int, int]
"""Left, top, right and bottom, in whole pixels."""


class Mesh(Struct, gc=False):
    """The vertices of one shape, and the pixels that they may touch."""

    bounds: Bounds
    vertices: bytes


def mesh_of(shape: Shape, scale: float, atlas: Atlas) -> Mesh:
    if isinstance(shape, Box):
        return _box(shape, scale, atlas)
    if isinstance(shape, Text):
        return _text(shape, scale, atlas)
    if isinstance(shape, Sprite):
        return _sprite(shape, scale, atlas)
    return _stroke(shape, scale, atlas)


def pixels_of(rect: Rect, scale: float) -> Pixels:
    x, y, width, height = rect
    left, top = round(x * scale), round(y * scale)
    return left, top, round((x + width) * scale), round((y + height) * scale)


def _edges(shape: Box | Sprite, scale: float, snap: bool) -> Bounds:
    if snap:
        return pixels_of(shape.rect, scale)
    x, y, width, height = shape.rect
    return x * scale, y * scale, (x + width) * scale, (y + height) * scale


def _box(box: Box, scale: float, atlas: Atlas) -> Mesh:
    # A circle has no straight edge to sharpen, and would wobble as it moves.
    left, top, right, bottom = _edges(box, scale, snap=box.rect.width > 2 * box.radius)
    across, down = max(right - left, 1) / 2, max(bottom - top, 1) / 2
    form = (min(box.radius * scale, across, down), box.outline * scale)
    vertex = _pack(left + across, top + down, across, down, 1, 0, *form, *atlas.white, *box.color)
    return Mesh((left - 1, top - 1, right + 2, bottom + 2), vertex * 6)


def _sprite(sprite: Sprite, scale: float, atlas: Atlas) -> Mesh:
    left, top, right, bottom = _edges(sprite, scale, snap=not sprite.smooth)
    across, down = (right - left) / 2, (bottom - top) / 2
    x, y = left + across, top + down
    u, v, s, t = atlas.sprite(sprite.name, bottom - top)
    area = (s, v, u, t) if sprite.mirrored else (u, v, s, t)
    cos, sin = math.cos(sprite.angle), math.sin(sprite.angle)
    wide, high = abs(cos) * across + abs(sin) * down, abs(sin) * across + abs(cos) * down
    vertex = _pack(x, y, across, down, cos, sin, _TEXTURED, 0, *area, *sprite.color)
    return Mesh((x - wide, y - high, x + wide, y + high), vertex * 6)


def _stroke(stroke: Stroke, scale: float, atlas: Atlas) -> Mesh:
    points = [(x * scale, y * scale) for x, y in stroke.points]
    radius = stroke.width * scale / 2
    vertices = []
    for (x, y), (to_x, to_y) in pairwise(points):
        if length := math.hypot(to_x - x, to_y - y):
            place = ((x + to_x) / 2, (y + to_y) / 2, length / 2 + radius, radius)
            turn = ((to_x - x) / length, (to_y - y) / length)
            vertices.append(_pack(*place, *turn, radius, 0, *atlas.white, *stroke.color) * 6)
    xs, ys = zip(*points, strict=True)
    reach = radius + 1
    bounds = (min(xs) - reach, min(ys) - reach, max(xs) + reach, max(ys) + reach)
    return Mesh(bounds, b"".join(vertices))


def _text(text: Text, scale: float, atlas: Atlas) -> Mesh:
    size = round(text.size * scale, 1)
    start = pen = float(round(text.x * scale))
    baseline = round(text.y * scale + size * CAP_HEIGHT / 2)
    vertices = []
    for character in unicodedata.normalize("NFC", text.text):
        if character != " ":
            x, shift = divmod(round(pen * SHIFTS), SHIFTS)
            area, left, top, width, height = atlas.glyph(character, text.face, size, shift)
            place = (x + left + width / 2, baseline + top + height / 2, width / 2, height / 2)
            vertices.append(_pack(*place, 1, 0, _TEXTURED, 0, *area, *text.color) * 6)
        pen += advance(character, text.face) * size
    bounds = (start - size / 3, baseline - size * 1.15, pen + size / 3, baseline + size * 0.4)
    return Mesh(bounds, b"".join(vertices))
