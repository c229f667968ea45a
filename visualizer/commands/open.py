"""statelab [TARGET]"""

from contextlib import closing

import click

from visualizer.commands import options
from visualizer.commands.output import complain
from visualizer.course.catalogue import find_lesson
from visualizer.course.classroom import Classroom
from visualizer.course.what_if import Places
from visualizer.ui.display import opengl
from visualizer.ui.layouts import LayoutWorker
from visualizer.ui.lesson_view import LessonView
from visualizer.ui.theme import THEMES


@click.command()
@options.target
@options.keys
@options.tick
@options.page
@options.short
@options.off
@options.size
@options.scene
@options.seed
@options.rename
@options.theme
@options.large_text
def command(
    target: tuple[str, ...],
    keys: bytes | None,
    tick: int | None,
    page: int | None,
    is_short: bool,
    off: Places,
    size: tuple[int, int] | None,
    scene: str | None,
    seed: int,
    renames: dict[str, str],
    theme: str,
    large_text: bool,
) -> None:
    """Open the window. With no TARGET, play the demo of `player`."""
    with (
        closing(LayoutWorker()) as layouts,
        closing(
            Classroom(find_lesson(target, scene, seed, is_short), keys, scene, renames)
        ) as room,
    ):
        if page is not None:
            room.show_page(page)
        elif tick is not None:
            room.go_to_tick(tick)
        room.switch_off(off)
        if room.run.failure:
            complain(room.run.failure)
        with opengl(on_screen=True):
            from visualizer.ui.window import Window

            room.limit_waits()
            window = Window(LessonView(room, THEMES[theme], large_text), size, layouts.lay_out)
        window.show()
        room.watch()
        if keys is None:
            room.preparation.on_problem(complain)
        window.run()
