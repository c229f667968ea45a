"""A game's window as a picture or a GIF, drawn with no screen."""

import tempfile
import zlib
from collections.abc import Callable, Iterator
from typing import BinaryIO

from PIL import Image

from visualizer.ui.export import SAMPLES, TICKS_A_FRAME, hidden_window
from visualizer.ui.live.actions import GameView
from visualizer.ui.live.renderer import GameRenderer
from visualizer.ui.live.screen import GameScreen
from visualizer.ui.render.gif import shared_palette, write_gif
from visualizer.world.keys import TICKS_A_SECOND


class GameCamera:
    """A camera that plays a game's run to its end, and draws it off screen as the window would."""

    def __init__(self, view: GameView, size: tuple[int, int]) -> None:
        self._renderer = GameRenderer(hidden_window().ctx)
        self._screen, self._game, self._size = GameScreen(view), view.game, size

    def photograph(self, file: BinaryIO, report: Callable[[int], object]) -> None:
        for _ in self._play(report):
            pass
        self._picture().save(file, "PNG")

    def film(self, file: BinaryIO, report: Callable[[int], object]) -> None:
        """Play the run and write it to `file` as a GIF, calling `report` with each tick.

        Frames are kept in a temporary file until the end, since the palette depends on all of them.
        """
        frames: list[tuple[int, int, int]] = []
        """Each frame's tick, and its start and length in that file."""
        with tempfile.TemporaryFile() as spool:

            def add(tick: int) -> None:
                packed = zlib.compress(self._picture().tobytes(), 1)
                frames.append((tick, spool.tell(), spool.write(packed)))

            def image(start: int, length: int) -> Image.Image:
                spool.seek(start)
                return Image.frombytes("RGB", self._size, zlib.decompress(spool.read(length)))

            for tick in self._play(report):
                if not frames or tick - frames[-1][0] >= TICKS_A_FRAME:
                    self._game.animate((tick - frames[-1][0]) / TICKS_A_SECOND if frames else 0)
                    self._screen.graphs.update(TICKS_A_FRAME / TICKS_A_SECOND)
                    add(tick)
            add(max(self._game.tick, frames[-1][0] + TICKS_A_FRAME))
            ends = [*(tick for tick, _, _ in frames[1:]), frames[-1][0] + TICKS_A_FRAME]
            palette = shared_palette(image(*f[1:]) for f in frames[:: len(frames) // SAMPLES + 1])
            timed = (
                (image(start, length), (end - tick) / TICKS_A_SECOND)
                for (tick, start, length), end in zip(frames, ends, strict=True)
            )
            write_gif(file, timed, palette)

    def _play(self, report: Callable[[int], object]) -> Iterator[int]:
        game = self._game
        game.playing = True
        for _, changes in game.run.finish():
            game.take(changes)
            report(game.tick)
            if game.run.picture:
                yield game.tick
        if not game.run.picture:
            raise game.run.no_loop()
        game.playing = False
        game.seek(game.tick)

    def _picture(self) -> Image.Image:
        self._renderer.draw_screen(self._screen, self._size)
        return self._renderer.image()
