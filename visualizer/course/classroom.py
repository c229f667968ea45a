"""Turning pages, opening another lesson, and reloading the files that are saved."""

from collections.abc import Mapping

from msgspec.structs import replace

from visualizer.analysis.run import Run
from visualizer.course.home import HomeLesson
from visualizer.course.lesson import Lesson
from visualizer.course.open_lesson import OpenLesson
from visualizer.course.preparation import Preparation
from visualizer.course.reloading import Loaded, Reloader
from visualizer.course.verdicts import StepVerdict, Verdicts, verdict_of
from visualizer.errors import InputError
from visualizer.playback.waiting import Steps, Waiting

FRAME_PATIENCE = 0.012
"""Seconds that a window's frame waits for a tick. A slower tick is shown on a later frame."""
STALL_SECONDS = 0.5
"""How long a tick or a page may take before the window says that it is waiting."""
LINGER_SECONDS = 0.1
"""How long the window still says that it is waiting, once the wait is over."""


class Classroom(OpenLesson):
    """An open lesson that can turn its pages and reload its files.

    Every call blocks until its work is done, unless `limit_waits` has been called.
    """

    def __init__(
        self,
        lesson: Lesson,
        keys: bytes | None = None,
        scene: str | None = None,
        renames: Mapping[str, str] | None = None,
    ) -> None:
        run = lesson.start(keys, renames)
        run.record(0)
        super().__init__(Loaded(lesson, run, Preparation(lesson, renames)), keys)
        self.home = HomeLesson(lesson, scene, renames)
        self.unopened = self.home.passed_over()
        """Why a lesson was skipped or failed to open. It is cleared at the next page turn."""
        self.unreadable: str | None = None
        """Why the last save could not be loaded."""
        self._reloader: Reloader | None = None
        self._waiting = Waiting()
        self._waited = 0.0
        self._verdicts = Verdicts()
        self._prepared = {lesson.target: self.preparation}
        """Each lesson's preparation by target, so that a reopened lesson has its pages at once."""

    def limit_waits(self, patience: float = FRAME_PATIENCE) -> None:
        """Set the longest time that any call waits for a controller, in seconds."""
        self.playback.patience = patience

    @property
    def busy(self) -> bool:
        is_waiting = self._waiting.busy or not self.is_prepared
        is_checking = self.has_wait_limit and bool(self._verdicts.missing(self.lesson))
        return super().busy or is_waiting or is_checking

    def verdict(self, step: str) -> StepVerdict | None:
        """The verdict on a refactoring step, or None while it is still being worked out."""
        if not self.has_wait_limit:
            return verdict_of(self.lesson.steps[step], self.lesson.scene)
        return self._verdicts.get(self.lesson, step)

    def update(self, seconds: float) -> None:
        self.preparation.start()
        while self._reloader and (ready := self._reloader.take()):
            self.switch_to(ready)
        self._waiting.carry_on()
        if self.has_wait_limit and self.is_prepared:
            self._verdicts.carry_on(self.lesson)
        super().update(seconds)
        self._waited = self._waited + seconds if self._waiting.busy else 0.0
        if self.playback.stalled > STALL_SECONDS:
            slow = min(self.run.sides, key=lambda side: side.recording.last).name
            self.tell(f"Waiting for {slow} to finish tick {self.run.last + 1}…", LINGER_SECONDS)
        elif self._waited > STALL_SECONDS:
            self.tell("Getting the page ready…", LINGER_SECONDS)

    def open(self, target: tuple[str, ...]) -> None:
        self._waiting.start(self._open(target))

    def turn_page(self, by: int) -> None:
        """Move `by` pages. Past either end of the lesson, open the next or previous lesson."""
        self._waiting.add(self._turn_page(by))

    def show_page(self, number: int, play: bool = False) -> None:
        """Show page `number`, blocking until it is ready. Raise InputError if that fails."""
        slide = self.preparation.slide(number)
        for _ in self._use_version(slide.page.version, None):
            pass
        self.show_slide(number, slide, play)

    def watch(self) -> None:
        """Start to reload the lesson whenever its files are saved."""
        folders = {file.parent.resolve() for file in self.lesson.files}
        if self._reloader and self._reloader.folders != folders:
            self._reloader.close()
            self._reloader = None
        self._reloader = self._reloader or Reloader(folders, self.reload, self.wake)

    def reload(self) -> Loaded | None:
        """Load the lesson's files again, and replay the current keys in a new run.

        The open run is left as it is. Return None if nothing has changed.
        """
        target = self.lesson.target
        renames = self.home.renames_for(target)
        lesson = self.home.find(target).at(self.lesson.version)
        if replace(lesson, course=self.lesson.course) == self.lesson and not self.unreadable:
            return None
        is_on_demo = self.run.keys == self.lesson.demo
        run = lesson.start(None if is_on_demo else bytes(self.run.keys), renames)
        preparation = Preparation(lesson, renames)
        run.record(self.resumption[0].tick)
        if self.slide and not run.failed:
            preparation.wait()
        return Loaded(lesson, run, preparation)

    def switch_to(self, loaded: Loaded | str) -> None:
        """Show the reloaded lesson `loaded`, keeping the teacher's place in it.

        If `loaded` is an error message, report it and keep the current lesson.
        """
        if isinstance(loaded, str):
            self.unreadable = loaded
            self.tell("Not reloaded.")
            return
        self.unreadable = self.unopened = None
        if self.resume(loaded):
            self._waiting.add(self._go_to_page(self.page, play=False))
        self.tell("Reloaded.")
        if self._reloader:
            self.watch()

    def close(self) -> None:
        if self._reloader:
            self._reloader.close()
        self._reloader = None
        self.run.close()

    def _open(self, target: tuple[str, ...]) -> Steps:
        """Open the lesson `target`. If it cannot be read, keep this lesson and set `unopened`."""
        renames = self.home.renames_for(target)
        try:
            lesson = self.home.find(target)
            run = lesson.start(None, renames)
        except InputError as error:
            self.unopened = str(error)
            return
        yield from _started(run, self.playback.patience)
        is_watching = self._reloader is not None
        self.close()
        preparation = self._prepared.get(lesson.target)
        if not (preparation and preparation.serves(lesson)):
            preparation = self._prepared[lesson.target] = Preparation(lesson, renames)
        self.unreadable = self.unopened = None
        self.begin(Loaded(lesson, run, preparation), self.playback.patience)
        if is_watching:
            self.watch()

    def _use_version(self, version: str, patience: float | None) -> Steps:
        """Replace the running programs with those of `version`, a key of `Lesson.versions`."""
        if version == self.lesson.version:
            return
        shown = self.lesson
        lesson = shown.at(version)
        run = lesson.start(None, self.home.renames_for(lesson.target))
        yield from _started(run, patience)
        if self.lesson is not shown:  # It was reloaded meanwhile.
            run.close()
            yield from self._use_version(version, patience)
            return
        self.use_run(lesson, run)
        self.playback.follow(lesson.followed)

    def _turn_page(self, by: int) -> Steps:
        number = self.page + by if self.slide or not self.page else self.page
        self.unopened = None
        if 1 <= number <= len(self.lesson.pages):
            yield from self._go_to_page(number, play=number > self.page)
        elif number == 0:
            yield from self._use_version("", self.playback.patience)
            self.zoom = self.lesson.first_zoom
            self.restart()
        else:
            yield from self._turn_lesson(by)

    def _turn_lesson(self, by: int) -> Steps:
        """Open the course's next readable lesson, or the previous one if `by` is negative."""
        problem = None
        for target in self.home.beyond(self.lesson.target, by):
            yield from self._open(target)
            self.unopened = problem = problem or self.unopened
            if self.lesson.target == target:
                if by < 0 and self.lesson.pages:
                    yield from self._go_to_page(len(self.lesson.pages), play=False)
                return
        self.tell("There are no more pages. Press M for the lessons.")

    def _go_to_page(self, number: int, play: bool) -> Steps:
        self.preparation.start()
        while self.has_wait_limit and not self.preparation.has_slide(number):
            yield
        try:
            version = self.preparation.slide(number).page.version
            yield from self._use_version(version, self.playback.patience)
            self.show_page(number, play)
        except InputError as error:
            if number <= len(self.lesson.pages):  # A save may have removed it meanwhile.
                self.show_broken_page(number, str(error))


def _started(run: Run, patience: float | None) -> Steps:
    try:
        while not run.record(0, patience):
            yield
    except GeneratorExit:  # Something else was opened meanwhile.
        run.close()
        raise
