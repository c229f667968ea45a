"""Draws layers into a framebuffer that it keeps, and redraws only the pixels that have changed."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from arcade.gl import BufferDescription, Context, Framebuffer
from msgspec import Struct
from PIL import Image
from pyglet import gl

from visualizer.ui.render import mesh
from visualizer.ui.render.atlas import Atlas, AtlasFull
from visualizer.ui.render.mesh import Bounds, Mesh, Pixels
from visualizer.ui.render.pictures import PictureBuffer
from visualizer.ui.shapes import Box, Layer, Shape

KEPT_MESHES = 12_000


class _Drawn(Struct, frozen=True):
    layer: Layer
    clip: Pixels
    offset: tuple[int, int]
    meshes: dict[Shape, Mesh]


Part = tuple[_Drawn, Pixels]
"""A layer, and an area within it."""


class _Batch(NamedTuple):
    """The vertices that one OpenGL call draws."""

    area: Pixels
    offset: tuple[int, int]
    first: _Drawn
    """The first layer, whose background or picture goes under the vertices."""
    vertices: list[bytes]


class Renderer:
    """Draws each frame's layers, repainting only where they differ from the last frame's."""

    def __init__(self, context: Context, meshes: int = KEPT_MESHES) -> None:
        self._context = context
        self._atlas = Atlas(context)
        self._mesh_of = lru_cache(meshes)(partial(mesh.mesh_of, atlas=self._atlas))
        self._program = context.program(
            vertex_shader=mesh.VERTEX_SHADER, fragment_shader=mesh.FRAGMENT_SHADER
        )
        self._buffer = context.buffer(reserve=mesh.VERTEX_BYTES * 6, usage="stream")
        self._geometry = context.geometry(
            [BufferDescription(self._buffer, mesh.FORMAT, mesh.ATTRIBUTES)]
        )
        self._target = self._framebuffer((1, 1))
        self._pictures = PictureBuffer(context)
        self._scale = 0.0
        self._drawn: list[_Drawn] = []

    def draw(self, layers: Sequence[Layer], size: tuple[int, int], scale: float) -> bool:
        """Draw `layers`, and return whether any pixel may have changed.

        The first layer must cover the whole picture.
        """
        if size != self._target.size:
            self._target = self._framebuffer(size)
            self.forget()
        if scale != self._scale:
            self._scale = scale
            self.forget()
        try:
            drawn = self._build(layers)
        except AtlasFull:
            self._atlas.clear()
            self._mesh_of.cache_clear()
            self.forget()
            drawn = self._build(layers)
        damage = _damage(self._drawn, drawn)
        self._drawn = drawn
        if damage:
            self._repaint(damage)
        return bool(damage)

    def forget(self) -> None:
        """Have the next frame drawn in full."""
        self._drawn = []

    def present(self) -> None:
        """Copy the picture to the window. Arcade's own copy scales twice on a HiDPI screen."""
        self._context.screen.use()
        width, height = self._target.size
        gl.glDisable(gl.GL_SCISSOR_TEST)
        _copy_pixels(self._target, (0, height, width, 0), gl.GL_NEAREST)
        gl.glEnable(gl.GL_SCISSOR_TEST)
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, 0)

    def image(self) -> Image.Image:
        data = self._target.read(components=4)
        return Image.frombytes("RGB", self._target.size, data, "raw", "RGBX")

    def _framebuffer(self, size: tuple[int, int]) -> Framebuffer:
        texture = self._context.texture(size, components=4)
        # Top row first and in BGRA, as a window is, a software renderer copies the frame in
        # a twentieth of the time that it takes to shade it.
        texture.use(0)
        gl.glTexImage2D(
            gl.GL_TEXTURE_2D, 0, gl.GL_RGBA, *size, 0, gl.GL_BGRA, gl.GL_UNSIGNED_BYTE, None
        )
        return self._context.framebuffer(color_attachments=[texture])

    def _build(self, layers: Sequence[Layer]) -> list[_Drawn]:
        before = [*self._drawn, *[None] * len(layers)]
        return [self._meshed(layer, old) for layer, old in zip(layers, before, strict=False)]

    def _meshed(self, layer: Layer, before: _Drawn | None) -> _Drawn:
        if before and before.layer is layer:
            return before
        scale = self._scale
        if before and (before.layer.shapes, before.layer.zoom) == (layer.shapes, layer.zoom):
            meshes = before.meshes
        else:
            meshes = {shape: self._mesh_of(shape, scale * layer.zoom) for shape in layer.shapes}
        clip = mesh.pixels_of(layer.clip, scale)
        # Rounded with the clip, so that a layer moved whole keeps its pixels.
        offset = (
            clip[0] - round((layer.clip.x - layer.offset[0]) * scale),
            clip[1] - round((layer.clip.y - layer.offset[1]) * scale),
        )
        return _Drawn(layer, clip, offset, meshes)

    def _repaint(self, damage: list[Pixels]) -> None:
        context = self._context
        for picture in filter(None, (drawn.layer.picture for drawn in self._drawn)):
            self._pictures.upload(picture)  # Beforehand, since that changes what is bound.
        self._target.use(force=True)
        self._atlas.texture.use(0)
        self._program["screen"] = self._target.size
        self._program["atlas_size"] = self._atlas.texture.size
        context.enable(context.BLEND)
        context.blend_func = (context.ONE, context.ONE_MINUS_SRC_ALPHA)
        visible = [d for d in reversed(self._drawn) if d.meshes or d.layer.is_opaque]
        stacks = [_parts(visible, area) for area in damage]
        # Where the bottom layer is the same twice, as on the stages of sides that agree, a
        # copy costs far less than shading it again.
        originals: dict[object, Part] = {}
        copies = [
            (originals.setdefault(_content(*parts[0]), parts[0])[1], parts[0][1])
            for parts in stacks
        ]
        self._paint(_batches(list(originals.values())))
        for source, area in copies:
            if source != area:
                gl.glScissor(0, 0, *self._target.size)
                gl.glBlitFramebuffer(*source, *area, gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST)
        self._paint(_batches([part for parts in stacks for part in parts[1:]]))
        self._target.scissor = None

    def _paint(self, batches: list[_Batch]) -> None:
        if vertices := b"".join([data for batch in batches for data in batch.vertices]):
            self._buffer.orphan(len(vertices))
            self._buffer.write(vertices)
        first, offset = 0, None
        for batch in batches:
            left, top, right, bottom = batch.area
            gl.glScissor(left, top, right - left, bottom - top)
            if picture := batch.first.layer.picture:
                left, top, right, bottom = batch.first.clip
                top, bottom = (top, bottom)[:: picture.rows]
                source = self._pictures.upload(picture)
                _copy_pixels(source, (left, top, right, bottom), gl.GL_LINEAR)
                gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, self._target.glo)  # type: ignore[attr-defined]
            elif background := batch.first.layer.background:
                # Clearing is far cheaper than shading, on a machine without a graphics card.
                gl.glClearColor(*(channel / 255 for channel in background))
                gl.glClear(gl.GL_COLOR_BUFFER_BIT)
            if count := sum(map(len, batch.vertices)) // mesh.VERTEX_BYTES:
                if offset != batch.offset:
                    self._program["offset"] = offset = batch.offset
                self._geometry.render(self._program, first=first, vertices=count)
                first += count


def _copy_pixels(source: Framebuffer, to: Pixels, filtering: int) -> None:
    """Copy all of `source` into the area `to` of the framebuffer that is in use."""
    gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, source.glo)  # type: ignore[attr-defined]
    gl.glBlitFramebuffer(0, 0, *source.size, *to, gl.GL_COLOR_BUFFER_BIT, filtering)


def _content(drawn: _Drawn, area: Pixels) -> object:
    """A key for what an opaque layer draws in `area`. Equal keys mean equal pixels."""
    (x, y), layer = drawn.offset, drawn.layer
    within = (area[0] - x, area[1] - y, area[2] - x, area[3] - y)
    return id(layer.shapes), layer.background, layer.zoom, within


def _parts(topmost_first: list[_Drawn], area: Pixels) -> list[Part]:
    """The layers visible in `area`, bottom first, each with the rectangle of `area` it covers."""
    parts = []
    left, top, right, bottom = area
    for drawn in topmost_first:
        a, b, c, d = drawn.clip
        if a < right and c > left and b < bottom and d > top:
            part = (max(a, left), max(b, top), min(c, right), min(d, bottom))
            parts.append((drawn, part))
            if part == area and drawn.layer.is_opaque:
                break  # It covers all that is under it.
    return parts[::-1]


def _batches(parts: list[Part]) -> list[_Batch]:
    """Group consecutive layers into batches that can each be drawn together.

    An extra OpenGL call costs more time than extra vertices do.
    """
    batches: list[_Batch] = []
    for drawn, area in parts:
        (x, y), is_opaque = drawn.offset, drawn.layer.is_opaque
        left, top, right, bottom = area[0] - x, area[1] - y, area[2] - x, area[3] - y
        vertices = [
            one.vertices
            for one in drawn.meshes.values()
            for a, b, c, d in [one.bounds]
            if a < right and c > left and b < bottom and d > top
        ]
        if batches and not is_opaque and batches[-1][:2] == (area, drawn.offset):
            batches[-1].vertices.extend(vertices)
        elif vertices or is_opaque:
            batches.append(_Batch(area, drawn.offset, drawn, vertices))
    return batches


def _damage(before: list[_Drawn], now: list[_Drawn]) -> list[Pixels]:
    if len(before) != len(now):
        return [now[0].clip]
    areas: set[Pixels] = set()
    for old, new in zip(before, now, strict=True):
        if old is new:
            continue
        if _setting(old) != _setting(new):
            areas |= {old.clip, new.clip}
        elif old.meshes is not new.meshes:
            bounds = list(_changes(old.meshes, new.meshes))
            if bounds and (area := _common(_enclosing(bounds, new.offset), new.clip)):
                areas.add(area)
    return _joined(areas)


def _changes(old: dict[Shape, Mesh], new: dict[Shape, Mesh]) -> Iterator[Bounds]:
    """Yield the bounds of each shape that came or went, but only the end of a box that grew."""
    gone = old.keys() - new.keys()
    boxes = {_stem(box, old[box]): box for box in gone if isinstance(box, Box)}
    for shape in new.keys() - old.keys():
        left, top, right, bottom = new[shape].bounds
        if isinstance(shape, Box) and (before := boxes.pop(_stem(shape, new[shape]), None)):
            gone.remove(before)
            shorter, right = sorted((old[before].bounds[2], right))
            left = max(left, shorter - (bottom - top))
        yield left, top, right, bottom
    yield from (old[shape].bounds for shape in gone)


def _stem(box: Box, made: Mesh) -> object:
    """A key that two boxes share if they differ only in where their right end is."""
    left, top, _, bottom = made.bounds
    return left, top, bottom, box.color, box.radius, box.outline


def _joined(areas: Iterable[Pixels]) -> list[Pixels]:
    """Join the areas that overlap, so that no pixel is painted twice."""
    joined: list[Pixels] = []
    for area in sorted(areas):
        while touching := [other for other in joined if _common(area, other)]:
            joined = [other for other in joined if other not in touching]
            area = _enclosing([area, *touching], (0, 0))
        joined.append(area)
    return joined


def _setting(drawn: _Drawn) -> object:
    layer = drawn.layer
    return (drawn.clip, drawn.offset, layer.zoom, layer.background, layer.picture)


def _enclosing(bounds: Iterable[Bounds], offset: tuple[int, int]) -> Pixels:
    lefts, tops, rights, bottoms = zip(*bounds, strict=True)
    x, y = offset
    return (
        math.floor(min(lefts)) + x,
        math.floor(min(tops)) + y,
        math.ceil(max(rights)) + x,
        math.ceil(max(bottoms)) + y,
    )


def _common(a: Pixels, b: Pixels) -> Pixels | None:
    if a[0] >= b[2] or b[0] >= a[2] or a[1] >= b[3] or b[1] >= a[3]:
        return None
    area = (max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3]))
    return area if area[0] < area[2] and area[1] < area[3] else None
