"""The open lesson and the teacher's place in it: all that the window shows, short of drawing."""

from collections.abc import Mapping
from pathlib import Path

from visualizer.analysis.run import Run
from visualizer.course.catalogue import find_lesson, shipped
from visualizer.course.lesson import Lesson
from visualizer.course.lesson_file import Page
from visualizer.course.pages import Slide, check_pages, resolve
from visualizer.course.playback import Playback
from visualizer.course.reloading import Reloaded, Reloader
from visualizer.course.steps import Cursor
from visualizer.errors import InputError
from visualizer.files import new_file
from visualizer.world.keys import format_script

RUN_UP = 75
"""Ticks that a page plays before its moment."""
NOTICE_SECONDS = 4.0


class Classroom:
    def __init__(
        self,
        lesson: Lesson,
        keys: bytes | None = None,
        scene: str | None = None,
        renames: Mapping[str, str] | None = None,
    ) -> None:
        self.notice: str | None = None
        self.home = lesson
        """What the command line opened."""
        self._home_options = (scene, renames)
        self._notice_left = 0.0
        self._reloader: Reloader | None = None
        self._begin(lesson, lesson.start(keys, renames), keys)

    def _options(self, target: tuple[str, ...]) -> tuple[str | None, Mapping[str, str] | None]:
        """The scene and the renames, which hold only for what they were given with."""
        return self._home_options if target == self.home.target else (None, None)

    def _begin(self, lesson: Lesson, run: Run, keys: bytes | None = None) -> None:
        self.lesson = lesson
        self.playback = Playback(run, lesson.followed, self.tell)
        self.playback.stop_at_difference = lesson.is_hunt
        self.zoom = lesson.first_zoom
        self.unreadable: str | None = None
        """Why the last save could not be loaded."""
        self.page_problem: str | None = None
        self._script = keys
        self._interrupted: tuple[Cursor, bool] | None = None
        self.restart()

    @property
    def run(self) -> Run:
        return self.playback.run

    @property
    def slide(self) -> Slide | None:
        """The page, unless the teacher has played or stepped away from it."""
        playback = self.playback
        heading = playback.goal if playback.playing else playback.cursor
        return self._slide if self._slide and heading == self._slide.cursor else None

    @property
    def hides_future(self) -> bool:
        return bool(self.slide and self.slide.page.ask)

    @property
    def busy(self) -> bool:
        return self.playback.busy or self.notice is not None

    def tell(self, notice: str) -> None:
        self.notice, self._notice_left = notice, NOTICE_SECONDS

    def update(self, seconds: float) -> None:
        while self._reloader and (ready := self._reloader.take()):
            self.adopt(ready)
        self.playback.update(seconds)
        self._notice_left -= seconds
        if self._notice_left <= 0:
            self.notice = None

    def restart(self) -> None:
        """Play the demo, or the keys that were given, from the start."""
        self.page = 0
        self._slide: Slide | None = None
        self.run.use_keys(self.lesson.demo if self._script is None else self._script)
        self.playback.seek(Cursor(0))
        self.playback.play()
        self.playback.improvised = False
        self.playback.looping = self._script is None

    def open(self, target: tuple[str, ...]) -> None:
        scene, renames = self._options(target)
        try:
            lesson = find_lesson(target, scene)
            run = lesson.start(None, renames)
        except InputError as error:
            self.tell(str(error))
            return
        watching = self._reloader is not None
        self.close()
        self._begin(lesson, run)
        if watching:
            self.watch()

    def turn_page(self, by: int) -> None:
        """Past either end of a shipped lesson, the course goes on with its neighbour."""
        number = self.page + by if self.slide or not self.page else self.page
        course = [(name,) for name in shipped()]
        at = course.index(self.lesson.target) + by if self.lesson.target in course else -1
        if 1 <= number <= len(self.lesson.pages):
            self._go_to_page(number, play=number > self.page)
        elif number == 0:
            self.zoom = self.lesson.first_zoom
            self.restart()
        elif 0 <= at < len(course):
            self.open(course[at])
            if by < 0 and self.lesson.pages:
                self._go_to_page(len(self.lesson.pages), play=False)
        else:
            self.tell("There are no more pages. Press M for the lessons.")

    def _go_to_page(self, number: int, play: bool) -> None:
        """A page that points at nothing says so, and the clicker can go past it."""
        try:
            self.show_page(number, play)
        except InputError as error:
            playback = self.playback
            playback.seek(Cursor(playback.cursor.tick))
            self.page, self.page_problem = number, str(error)
            self._slide = Slide(Page(""), playback.cursor, playback.followed, {}, None)

    def show_page(self, number: int, play: bool = False) -> None:
        playback, keys = self.playback, self.run.keys[: self.playback.cursor.tick]
        slide = resolve(self.lesson, self.run, number)
        self.page, self._slide, self.zoom = number, slide, slide.page.zoom
        playback.follow(slide.followed)
        playback.improvised = False
        here = playback.cursor if self.run.keys.startswith(keys) else Cursor(0)
        if not play or (here.tick == slide.cursor.tick and here >= slide.cursor):
            playback.seek(slide.cursor)
            return
        run_up = Cursor(max(slide.cursor.tick - RUN_UP, 0), 0)
        playback.seek(here if run_up <= here < slide.cursor else min(run_up, slide.cursor))
        playback.play(slide.cursor)

    def save_keys(self, folder: Path = Path()) -> Path:
        path = new_file(folder, "run", ".keys")
        path.write_text(format_script(bytes(self.run.keys)) + "\n", encoding="utf-8")
        return path

    def check_pages(self) -> None:
        try:
            check_pages(self.lesson, self.run)
        except InputError as error:
            self.page_problem = str(error)

    def watch(self) -> None:
        """From now on, reload when the lesson's files are saved."""
        folders = {file.parent.resolve() for file in self.lesson.files}
        if self._reloader and self._reloader.folders != folders:
            self._reloader.close()
            self._reloader = None
        self._reloader = self._reloader or Reloader(folders, self.reload)

    def reload(self) -> Reloaded | None:
        """Read the files again, and replay the keys on them. It changes nothing here."""
        scene, renames = self._options(self.lesson.target)
        lesson = find_lesson(self.lesson.target, scene)
        if lesson == self.lesson and not self.unreadable:
            return None
        run = lesson.start(bytes(self.run.keys), renames)
        run.record(self.playback.cursor.tick)
        return lesson, run

    def adopt(self, reloaded: Reloaded | str) -> None:
        if isinstance(reloaded, str):
            self.unreadable = reloaded
            self.tell("Not reloaded.")
            return
        playback, old, on_page = self.playback, self.run, self.slide
        place = (Cursor(playback.cursor.tick), playback.playing)
        if self._interrupted and old.failed and playback.cursor.tick == old.last:
            place = self._interrupted
        was = self.lesson
        self.lesson, playback.run = reloaded
        on_demo = old.keys == was.demo
        self.run.use_keys(self.lesson.demo if on_demo else bytes(old.keys))
        self.unreadable = self.page_problem = self._slide = None
        if self.lesson.pages != was.pages:
            self.check_pages()
        old.close()
        playback.followed = min(playback.followed, len(self.run.sides) - 1)
        playback.seek(place[0])
        # A bad save cuts the run short. The next good one goes back to where it was.
        self._interrupted = place if playback.cursor != place[0] else None
        self.page = min(self.page, len(self.lesson.pages))
        if on_page and self.page and not self.run.failed:
            self._go_to_page(self.page, play=False)
        elif place[1] and not self._interrupted:
            playback.play()
            playback.looping = on_demo and self._script is None
        self.tell("Reloaded.")
        if self._reloader:
            self.watch()

    def close(self) -> None:
        if self._reloader:
            self._reloader.close()
        self._reloader = None
        self.run.close()
