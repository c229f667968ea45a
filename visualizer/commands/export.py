"""statelab export"""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from visualizer.commands import options
from visualizer.commands.handout import write_handout
from visualizer.commands.output import BAD, complain, progress_bar, say
from visualizer.course.catalogue import find_lesson, lessons_in, shipped
from visualizer.course.classroom import Classroom
from visualizer.course.lesson_file import ZOOMS
from visualizer.course.what_if import Places
from visualizer.errors import InputError
from visualizer.files import replacing
from visualizer.ui.display import opengl
from visualizer.ui.drawings import of_window
from visualizer.ui.handout.chapter import ChapterJob
from visualizer.ui.lesson_view import LessonView
from visualizer.ui.regions import USUAL
from visualizer.ui.render.svg import svg_file
from visualizer.ui.theme import THEMES

FUTURE = 1200
"""How many ticks are recorded past the exported moment: as many as the timeline shows."""


@click.command()
@options.target
@click.option("-o", "output", metavar="FILE", required=True, type=click.Path(path_type=Path))
@click.option("--all", "is_course", is_flag=True, help="The whole shipped course, as .html.")
@options.keys
@options.tick
@options.page
@options.short
@options.off
@options.size
@click.option("--zoom", type=click.Choice(ZOOMS), help="Give this panel most of the picture.")
@options.scene
@options.seed
@options.rename
@click.option("--theme", type=click.Choice(THEMES), help="Default: dark, and light for .html.")
@options.large_text
def command(
    target: tuple[str, ...],
    output: Path,
    is_course: bool,
    keys: bytes | None,
    tick: int | None,
    page: int | None,
    is_short: bool,
    off: Places,
    size: tuple[int, int] | None,
    zoom: str | None,
    scene: str | None,
    seed: int,
    renames: dict[str, str],
    theme: str | None,
    large_text: bool,
) -> None:
    """Write a lesson to take home, or a picture of it.

    The suffix of FILE chooses: .html for the lesson, .png or .svg for one moment, .gif for the run.
    """
    kind = output.suffix.lower()
    if kind not in (".html", ".png", ".svg", ".gif"):
        raise InputError(f"Cannot write {output}: name an .html, .png, .svg or .gif file.")
    if is_course and (target or kind != ".html"):
        raise InputError("--all is the shipped course: give it no TARGET, and an .html file.")
    if kind == ".html":
        given = {"tick": tick, "page": page, "size": size, "zoom": zoom}
        for name, value in (given | {"large-text": large_text or None}).items():
            if value is not None:
                raise InputError(f"--{name} is for one picture, and an .html file has every page.")
        lessons = _lessons(target, is_course)
        settings = (theme or "light", keys, scene, seed, renames, is_short, off)
        jobs = [
            ChapterJob(number, len(lessons) == 1, one, *settings)
            for number, one in enumerate(lessons, 1)
        ]
        title = Path(target[0]).resolve().name if target else "The State pattern"
        _finish(output, write_handout(output, title, jobs))
        return
    room = Classroom(find_lesson(target, scene, seed, is_short), keys, scene, renames)
    try:
        if keys is None and room.page_problem:
            raise InputError(room.page_problem)
        if page is not None:
            room.show_page(page)
        else:
            room.go_to_tick(len(room.run.keys) if tick is None else tick)
        room.switch_off(off)
        room.run.record(room.playback.cursor.tick + FUTURE)
        room.zoom = zoom or room.zoom
        _draw(room, output, size or USUAL, theme or "dark", large_text)
        failure = room.run.failure or room.run.drawing_failure()
    finally:
        room.close()
    _finish(output, [failure] if failure else [])


def _lessons(target: tuple[str, ...], is_course: bool) -> list[tuple[str, ...]]:
    if is_course:  # By folder, since one of the user's own may have a lesson's name.
        return [(str(entry.folder),) for entry in shipped().values()]
    return [(name,) for name in lessons_in(target[0])] if len(target) == 1 else [target]


def _draw(
    room: Classroom, output: Path, size: tuple[int, int], theme: str, large_text: bool
) -> None:
    kind = output.suffix.lower()
    view = LessonView(room, THEMES[theme], large_text, is_interactive=kind != ".svg")
    if kind == ".svg":
        drawing = of_window(view, size)
        with replacing(output) as file:
            file.write(svg_file(*drawing, room.lesson.title))
        return
    with opengl(on_screen=False):
        from visualizer.ui.export import Camera, film_lesson

        camera = Camera(view, size)
    with replacing(output) as file, progress_bar() as progress:
        if kind == ".png":
            camera.picture().save(file, "PNG")
        else:
            task = progress.add_task("Drawing", total=room.playback.cursor.tick)
            film_lesson(camera, room, file, lambda done: progress.update(task, completed=done))


def _finish(output: Path, failures: Sequence[object]) -> None:
    say(f"Wrote {output}")
    for failure in failures:
        complain(failure)
    if failures:
        sys.exit(BAD)
