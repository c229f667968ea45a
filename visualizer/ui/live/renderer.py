"""The renderer, with a game's picture copied over its stage."""

from arcade.gl import Context, Framebuffer
from pyglet import gl

from visualizer.hosts.game.pictures import GamePicture
from visualizer.ui.live.screen import GameScreen
from visualizer.ui.regions import scale_for
from visualizer.ui.render.mesh import pixels_of
from visualizer.ui.render.renderer import Renderer, copy_pixels

_FORMATS = {"BGRX": gl.GL_BGRA, "RGBX": gl.GL_RGBA}


class GameRenderer(Renderer):
    """A renderer that also shows a game's picture, and uploads each picture only once."""

    def __init__(self, context: Context) -> None:
        # It has fewer shapes than a lesson, and leaves that memory to the recording.
        super().__init__(context, meshes=2000)
        self._picture: GamePicture | None = None
        self._source: Framebuffer | None = None
        self._place = (0, 0, 0, 0)

    def draw_screen(self, screen: GameScreen, size: tuple[int, int], density: float = 1) -> bool:
        """Draw the screen, and return whether any pixel may have changed."""
        scale = scale_for(size, density, large_text=False)
        layers = screen.layers(size[0] / scale, size[1] / scale)
        place, picture = pixels_of(screen.stage, scale), screen.picture
        if place != self._place:
            self._place = place
            self.forget()
        has_changed = self.draw(layers, size, scale) or picture is not self._picture
        if picture and has_changed:
            left, top, right, bottom = place
            top, bottom = (top, bottom)[:: picture.rows]
            source = self._upload(picture)
            self._target.use(force=True)
            copy_pixels(source, (left, top, right, bottom), gl.GL_LINEAR)
            self._target.use(force=True)
        return has_changed

    def _upload(self, picture: GamePicture) -> Framebuffer:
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
