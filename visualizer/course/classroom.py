"""Turning pages, opening another lesson, and reloading the files that are saved."""

from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress

from msgspec.structs import replace

from visualizer.analysis.run import Run
from visualizer.background import in_background
from visualizer.course.copying import copy_for_editing, needs_copy, own_file
from visualizer.course.editor import open_in_editor
from visualizer.course.home import HomeLesson
from visualizer.course.lesson import Lesson
from visualizer.course.open_lesson import OpenLesson
from visualizer.course.preparation import Preparation
from visualizer.course.reloading import Loaded, Reloader
from visualizer.course.verdicts import StepVerdict, Verdicts, verdict_of
from visualizer.course.what_if import Places, outcome_of, switched_off
from visualizer.errors import InputError
from visualizer.grading.search.comparison import Comparison
from visualizer.playback.waiting import Steps, Waiting

FRAME_PATIENCE = 0.012
"""Seconds that a window's frame waits for a tick. A slower tick is shown on a later frame."""
STALL_SECONDS = 0.5
"""How long a tick or a page may take before the window says that it is waiting."""
LINGER_SECONDS = 0.1
"""How long the window still says that it is waiting, once the wait is over."""
PATH_SECONDS = 10
"""How long the window shows the path of a file to edit."""


class Classroom(OpenLesson):
    """An open lesson that can turn its pages, switch lines off and reload its files.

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
        self._outcome: tuple[Lesson, Future[Comparison]] | None = None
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

    @property
    def outcome(self) -> Comparison | None:
        """What the lines that are switched off change. None if none are, or it is not yet known."""
        lesson = self.lesson
        if not lesson.is_what_if:
            return None
        if not self._outcome or self._outcome[0] is not lesson:
            job = (lesson, bytes(self.run.keys), self.home.renames_for(lesson.target))
            self._outcome = (lesson, in_background(lambda: outcome_of(*job)))
            self._outcome[1].add_done_callback(lambda _: self.wake())
        future = self._outcome[1]
        return future.result() if future.done() or not self.has_wait_limit else None

    @property
    def outcome_tick(self) -> int | None:
        """The tick on which `outcome` shows, if it does on the keys of this run."""
        outcome = self.outcome
        if not outcome or outcome.verdict not in ("different", "error"):
            return None
        is_own = self.run.keys.startswith(outcome.keys or b"") and outcome.seed == self.lesson.seed
        return outcome.tick or 0 if is_own else None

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
        """Turn a page on, or back if `by` is -1. Past either end, open the next lesson that way."""
        self._waiting.add(self._turn_page(by))

    def go_to_page(self, number: int) -> None:
        self.unopened = None
        self._waiting.add(self._go_to_page(number, play=False))

    def change_lines(self, change: Callable[[Lesson], Lesson]) -> None:
        """Replay the keys on the lesson that `change` returns, which has other lines switched off.

        If `change` raises InputError, that is told instead.
        """
        self._waiting.add(self._change_lines(change, self.lesson))

    def switch_off(self, places: Places) -> None:
        """Switch off the statements that --off names. Raise InputError if one is not there."""
        if places:
            lesson = switched_off(self.lesson, places)
            self.change_lines(lambda _: lesson)

    def edit(self, file: str) -> None:
        """Open `file`, of the followed side, in an editor. A shipped lesson is copied first."""
        side, version = self.playback.side.name, self.lesson.version
        try:
            if needs_copy(self.lesson, side):
                folder = copy_for_editing(self.lesson)
                self.home.originals[str(folder),] = self.lesson.target
                self.switch_to(self._replayed(self.home.find((str(folder),)).at(version)))
        except InputError as error:
            self.tell(str(error), PATH_SECONDS)
            return
        path = own_file(self.lesson, side, file)
        words = "Editing" if open_in_editor(path) else "Found no editor. Edit and save"
        self.tell(f"{words} {path}", PATH_SECONDS)

    def show_page(self, number: int, play: bool = False) -> None:
        """Show page `number`, blocking until it is ready. Raise InputError if that fails."""
        slide = self.preparation.slide(number)
        for _ in self._use_version(slide.page.version, None):
            pass
        self.show_slide(number, slide, play)

    def watch(self) -> None:
        """Start to reload the lesson whenever its files are saved."""
        files = {file.parent.resolve() / file.name for file in self.lesson.files}
        if self._reloader and self._reloader.files != files:
            self._reloader.close()
            self._reloader = None
        self._reloader = self._reloader or Reloader(files, self.reload, self.wake)

    def reload(self) -> Loaded | None:
        """Load the lesson's files again, and replay the current keys in a new run.

        The open run is left as it is. Return None if nothing has changed.
        """
        lesson = self.home.find(self.lesson.target).at(self.lesson.version)
        shown = self.lesson.at(self.lesson.version)
        is_same = replace(lesson, course=shown.course) == shown
        return None if is_same and not self.unreadable else self._replayed(lesson)

    def _replayed(self, lesson: Lesson) -> Loaded:
        renames = self.home.renames_for(lesson.target)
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
            self._waiting.add(self._stay_on_page())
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

    def _change_lines(self, change: Callable[[Lesson], Lesson], clicked: Lesson) -> Steps:
        shown = self.lesson
        if shown.at(shown.version).programs != clicked.at(clicked.version).programs:
            return  # Other code was opened while this waited, and its lines are not these.
        try:
            lesson = change(shown)
        except InputError as error:
            self.tell(str(error))
            return
        run = lesson.start(bytes(self.run.keys), self.home.renames_for(lesson.target))
        yield from _started(run, self.playback.patience, self.resumption[0].tick)
        if self.lesson is not shown:  # It was reloaded meanwhile.
            run.close()
        elif self.resume(Loaded(lesson, run, self.preparation)):
            yield from self._stay_on_page()

    def _stay_on_page(self) -> Steps:
        """Show the current page of changed code, in the panels that the teacher had chosen."""
        zoom, was_own_zoom = self.zoom, self.zoom != self.page_zoom
        if not self.lesson.is_what_if:
            yield from self._go_to_page(self.page, play=False)
        else:
            with suppress(InputError):  # The page is broken, and has no slide.
                slide = self.preparation.slide(self.page).for_changed_code()
                self.show_slide(self.page, slide, play=False)
        if was_own_zoom:
            self.zoom = zoom

    def _use_version(self, version: str, patience: float | None) -> Steps:
        """Replace the running programs with those of `version`, as they are written."""
        if version == self.lesson.version and not self.lesson.is_what_if:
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
        self.unopened = None
        beyond = [n for n in (0, *self.lesson.numbers) if (n - self.page) * by > 0]
        number = min(beyond, key=lambda n: n * by, default=None)
        if self.page and not self.slide:
            number = self.page
        if number:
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
                if by < 0 and self.lesson.numbers:
                    yield from self._go_to_page(self.lesson.numbers[-1], play=False)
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


def _started(run: Run, patience: float | None, tick: int = 0) -> Steps:
    try:
        while not run.record(tick, patience):
            yield
    except GeneratorExit:  # Something else was opened meanwhile.
        run.close()
        raise
