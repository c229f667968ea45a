"""The window's own picture, drawn with no screen."""

import tempfile
import zlib
from collections.abc import Callable, Iterator
from functools import cache
from typing import BinaryIO

import arcade
from PIL import Image

from visualizer.course.classroom import Classroom
from visualizer.playback.game_playback import GamePlayback
from visualizer.playback.steps import Cursor
from visualizer.ui.drawings import Illustration
from visualizer.ui.regions import scale_for
from visualizer.ui.render.gif import shared_palette, write_gif
from visualizer.ui.render.renderer import Renderer
from visualizer.ui.screen import Screen
from visualizer.ui.view import AnyView
from visualizer.world.keys import TICKS_A_SECOND

TICKS_A_FRAME = 2
SAMPLES = 8
PAGE_SECONDS = 2.0
"""The seconds for which a page's GIF holds its last frame."""
Report = Callable[[int], object]
"""A callback that is told each tick as it is drawn."""


@cache
def hidden_window() -> arcade.Window:
    return arcade.Window(64, 64, visible=False, antialiasing=False)


def image_of(drawing: Illustration) -> Image.Image:
    renderer = Renderer(hidden_window().ctx)
    renderer.draw(drawing.layers, drawing.size, drawing.scale)
    return renderer.image()


class Camera:
    """Draws a view as the window would, into a picture."""

    def __init__(self, view: AnyView, size: tuple[int, int]) -> None:
        self.renderer = Renderer(hidden_window().ctx)
        self.screen, self.size = Screen(view), size

    def picture(self) -> Image.Image:
        scale = scale_for(self.size, 1, self.screen.view.large_text)
        layers = self.screen.layers(self.size[0] / scale, self.size[1] / scale)
        self.renderer.draw(layers, self.size, scale)
        return self.renderer.image()


def film_lesson(camera: Camera, room: Classroom, file: BinaryIO, report: Report) -> None:
    """Write a GIF of the run from its start to the cursor, at the game's real speed."""
    playback, end, seconds = room.playback, room.playback.cursor, TICKS_A_FRAME / TICKS_A_SECOND

    def samples() -> Iterator[Image.Image]:
        ticks = [tick for tick in playback.side.history.eventful if tick < end.tick]
        for tick in [*ticks[:: len(ticks) // SAMPLES + 1], end.tick]:
            playback.seek(Cursor(tick))
            yield camera.picture()

    def frames() -> Iterator[tuple[Image.Image, float]]:
        playback.seek(min(Cursor(0), end))
        playback.play(end)
        while True:
            camera.screen.update(seconds)
            report(playback.cursor.tick)
            if not playback.playing:
                break
            yield camera.picture(), seconds
        playback.animations.clear()
        yield camera.picture(), PAGE_SECONDS if room.slide else seconds

    write_gif(file, frames(), shared_palette(samples()))


def play_game(playback: GamePlayback, report: Report) -> Iterator[int]:
    """Play a game's run to its end, and yield each tick that has a picture."""
    playback.playing, run = True, playback.run
    for _ in run.finish():
        playback.keep_up()
        report(run.last)
        if run.picture:
            yield run.last
    if not run.picture:
        raise run.no_loop()
    playback.playing = False
    playback.seek(Cursor(run.last))


def film_game(camera: Camera, playback: GamePlayback, file: BinaryIO, report: Report) -> None:
    """Play a game's run, and write it as a GIF.

    A game plays only once, so its frames wait in a temporary file until the palette is known.
    """
    frames: list[tuple[int, int, int]] = []
    """Each frame's tick, and its start and length in that file."""
    with tempfile.TemporaryFile() as spool:

        def add(tick: int) -> None:
            packed = zlib.compress(camera.picture().tobytes(), 1)
            frames.append((tick, spool.tell(), spool.write(packed)))

        def image(start: int, length: int) -> Image.Image:
            spool.seek(start)
            return Image.frombytes("RGB", camera.size, zlib.decompress(spool.read(length)))

        for tick in play_game(playback, report):
            if not frames or tick - frames[-1][0] >= TICKS_A_FRAME:
                playback.animate((tick - frames[-1][0]) / TICKS_A_SECOND if frames else 0)
                camera.screen.column.update(TICKS_A_FRAME / TICKS_A_SECOND)
                add(tick)
        add(max(playback.cursor.tick, frames[-1][0] + TICKS_A_FRAME))
        ends = [*(tick for tick, _, _ in frames[1:]), frames[-1][0] + TICKS_A_FRAME]
        palette = shared_palette(image(*f[1:]) for f in frames[:: len(frames) // SAMPLES + 1])
        timed = (
            (image(start, length), (end - tick) / TICKS_A_SECOND)
            for (tick, start, length), end in zip(frames, ends, strict=True)
        )
        write_gif(file, timed, palette)
