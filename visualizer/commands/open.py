"""statelab [TARGET]"""

import gc
from concurrent.futures import ThreadPoolExecutor

import click

from visualizer.commands import options
from visualizer.commands.output import complain
from visualizer.course.catalogue import find_lesson
from visualizer.course.classroom import Classroom
from visualizer.course.steps import Cursor
from visualizer.ui.display import opengl


@click.command()
@options.target
@options.keys
@options.tick
@options.page
@options.size
@options.scene
@options.rename
@options.theme
def command(
    target: tuple[str, ...],
    keys: bytes | None,
    tick: int | None,
    page: int | None,
    size: tuple[int, int] | None,
    scene: str | None,
    renames: dict[str, str],
    theme: str,
) -> None:
    """Open the window. With no TARGET, play the first lesson's demo."""
    gc.disable()  # Starting up makes many objects and no garbage.
    lesson = find_lesson(target, scene)
    with ThreadPoolExecutor(1) as pool:
        # The workers start and record while Arcade is imported.
        opening = pool.submit(Classroom, lesson, keys, scene, renames)
        with opengl(on_screen=True):
            from visualizer.ui.window import Window
    room = opening.result()
    try:
        if keys is None:
            room.check_pages()
        for trouble in filter(None, (room.page_problem, room.run.failure)):
            complain(trouble)
        if page is not None:
            room.show_page(page)
        elif tick is not None:
            room.playback.seek(Cursor(tick))
        with opengl(on_screen=True):
            window = Window(room, size, theme)
        window.show()
        gc.enable()
        room.watch()
        window.run()
    finally:
        room.close()
