"""statelab [TARGET]"""

import gc
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import closing
from importlib import import_module
from typing import TYPE_CHECKING

import click

from visualizer.commands import options
from visualizer.commands.output import complain
from visualizer.ui.display import opengl
from visualizer.ui.layouts import LayoutWorker

if TYPE_CHECKING:
    from visualizer.course.classroom import Classroom


@click.command()
@options.target
@options.keys
@options.tick
@options.page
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
    size: tuple[int, int] | None,
    scene: str | None,
    seed: int,
    renames: dict[str, str],
    theme: str,
    large_text: bool,
) -> None:
    """Open the window. With no TARGET, play the demo of `player`."""
    gc.disable()  # Starting up makes many objects and no garbage.

    def load() -> "Classroom":
        from visualizer.course.catalogue import find_lesson
        from visualizer.course.classroom import Classroom

        return Classroom(find_lesson(target, scene, seed), keys, scene, renames)

    with closing(LayoutWorker()) as layouts, ThreadPoolExecutor(1) as pool:
        with closing(_beside_arcade(pool, load)) as room:
            from visualizer.ui.window import Window

            _begin_layout(layouts, room)
            if page is not None:
                room.show_page(page)
            elif tick is not None:
                room.go_to_tick(tick)
            if room.run.failure:
                complain(room.run.failure)
            if keys is None:
                room.preparation.on_problem(complain)
            _begin_highlighting(pool, room)
            with opengl(on_screen=True):
                window = Window(room, size, theme, layouts.lay_out)
            window.panels.view.large_text = large_text
            window.show()
            gc.enable()
            room.watch()
            window.run()


def _beside_arcade(pool: Executor, load: Callable[[], "Classroom"]) -> "Classroom":
    """Load the lesson while Arcade is imported, since that often waits on the system."""
    loading = pool.submit(load)
    try:
        with opengl(on_screen=True):
            import_module("visualizer.ui.panel_window")
    finally:
        room = loading.result()  # A mistake in the lesson is named before a missing display.
    return room


def _begin_layout(layouts: LayoutWorker, room: "Classroom") -> None:
    """A small graph is then ready by the time that the window is."""
    from visualizer.ui.panels.machine import SMALL, USUAL

    history = room.playback.side.history
    if len((machine := history.machines[history.main.machine]).states) <= SMALL:
        layouts.begin(machine, *USUAL)


def _begin_highlighting(pool: Executor, room: "Classroom") -> None:
    """Opening the window waits on the system too."""
    from visualizer.ui.panels.highlighting import highlighted

    for side in room.run.sides:
        pool.submit(highlighted, side.program.main.text)
