"""A game's picture as an OpenGL framebuffer, to be copied over its stage."""

from arcade.gl import Context, Framebuffer
from pyglet import gl

from visualizer.hosts.game.pictures import GamePicture

_FORMATS = {"BGRX": gl.GL_BGRA, "RGBX": gl.GL_RGBA}


class PictureBuffer:
    """A framebuffer that holds one picture at a time, and uploads each only once."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._picture: GamePicture | None = None
        self._source: Framebuffer | None = None

    def upload(self, picture: GamePicture) -> Framebuffer:
        if not self._source or self._source.size != picture.size:
            texture = self._context.texture(picture.size, components=4)
            self._source = self._context.framebuffer(color_attachments=[texture])
            self._picture = None
            self._context.gc()
        if picture is not self._picture:
            self._picture, layout = picture, _FORMATS[picture.layout]
            self._source.color_attachments[0].use(0)
            # With no alpha: the fourth byte of a game's pixel means nothing.
            gl.glTexImage2D(
                gl.GL_TEXTURE_2D,
                0,
                gl.GL_RGB,
                *picture.size,
                0,
                layout,
                gl.GL_UNSIGNED_BYTE,
                picture.pixels,
            )
        return self._source
