"""The window's own picture, drawn with no screen."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import BinaryIO

import arcade
from PIL import Image

from visualizer.course.classroom import Classroom
from visualizer.playback.steps import Cursor
from visualizer.ui.drawings import Illustration
from visualizer.ui.regions import scale_for
from visualizer.ui.render.gif import shared_palette, write_gif
from visualizer.ui.render.renderer import Renderer
from visualizer.ui.screen import Screen
from visualizer.ui.theme import THEMES
from visualizer.ui.view import View
from visualizer.world.keys import TICKS_A_SECOND

TICKS_A_FRAME = 2
SAMPLES = 8
PAGE_SECONDS = 2.0
"""The seconds for which a page's GIF holds its last frame."""


@cache
def hidden_window() -> arcade.Window:
    return arcade.Window(64, 64, visible=False, antialiasing=False)


def image_of(drawing: Illustration) -> Image.Image:
    renderer = Renderer(hidden_window().ctx)
    renderer.draw(drawing.layers, drawing.size, drawing.scale)
    return renderer.image()


class Camera:
    """Draws a classroom as the window would, into a picture or a GIF."""

    def __init__(self, room: Classroom, size: tuple[int, int], theme: str) -> None:
        self.renderer = Renderer(hidden_window().ctx)
        self._size = size
        self.screen = Screen(View(room, THEMES[theme]))

    def picture(self) -> Image.Image:
        scale = scale_for(self._size, 1, self.screen.view.large_text)
        layers = self.screen.layers(self._size[0] / scale, self._size[1] / scale)
        self.renderer.draw(layers, self._size, scale)
        return self.renderer.image()

    def film(self, file: BinaryIO, report: Callable[[int], object]) -> None:
        """Write a GIF of the run from its start to the cursor, at the game's real speed."""
        end = self.screen.view.room.playback.cursor
        write_gif(file, self._frames(end, report), shared_palette(self._samples(end)))

    def _samples(self, end: Cursor) -> Iterator[Image.Image]:
        playback = self.screen.view.room.playback
        ticks = [tick for tick in playback.side.history.eventful if tick < end.tick]
        for tick in [*ticks[:: len(ticks) // SAMPLES + 1], end.tick]:
            playback.seek(Cursor(tick))
            yield self.picture()

    def _frames(
        self, end: Cursor, report: Callable[[int], object]
    ) -> Iterator[tuple[Image.Image, float]]:
        playback = self.screen.view.room.playback
        playback.seek(min(Cursor(0), end))
        playback.play(end)
        seconds = TICKS_A_FRAME / TICKS_A_SECOND
        while True:
            self.screen.update(seconds)
            report(playback.cursor.tick)
            if not playback.playing:
                break
            yield self.picture(), seconds
        playback.animations.clear()
        yield self.picture(), PAGE_SECONDS if self.screen.view.room.slide else seconds
