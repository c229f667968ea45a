"""The open lesson and the teacher's place in it: all that the window shows, short of drawing."""

from collections.abc import Callable, Mapping
from pathlib import Path

from msgspec.structs import replace

from visualizer.analysis.findings import Finding, source_findings
from visualizer.analysis.run import Run
from visualizer.analysis.side import Side
from visualizer.analysis.whereabouts import Pick
from visualizer.course.combinations import Combinations
from visualizer.course.home import HomeLesson
from visualizer.course.lesson import Lesson
from visualizer.course.lesson_file import Page
from visualizer.course.pages import Slide
from visualizer.course.playback import Playback
from visualizer.course.preparation import Preparation
from visualizer.course.reloading import Loaded, Reloader
from visualizer.course.steps import Cursor
from visualizer.course.verdicts import StepVerdict, Verdicts, verdict_of
from visualizer.course.waiting import Steps, Waiting
from visualizer.errors import InputError
from visualizer.files import new_file
from visualizer.model.recording import END
from visualizer.world.keys import MAX_TICKS, format_script

RUN_UP = 75
"""Ticks that a page plays before its moment."""
NOTICE_SECONDS = 4.0
STALL_SECONDS = 0.5
"""How long a tick or a page may take before the window says that it is waiting."""


class Classroom:
    """A lesson with its run, its page and its playback. Until `be_prompt`, every call waits."""

    def __init__(
        self,
        lesson: Lesson,
        keys: bytes | None = None,
        scene: str | None = None,
        renames: Mapping[str, str] | None = None,
    ) -> None:
        self.notice: str | None = None
        self.unopened: str | None = None
        """Why a lesson was passed over, or did not open. It stands until the next page."""
        self.wake: Callable[[], object] = lambda: None
        """Called on another thread, when a save needs `update` to be called."""
        self.home = HomeLesson(lesson, scene, renames)
        self._clicked: tuple[Pick | None, Cursor] | None = None
        self._notice_left = 0.0
        self._reloader: Reloader | None = None
        self._patience: float | None = None
        self._waiting = Waiting()
        self._waited = 0.0
        self._verdicts = Verdicts()
        self._prepared: dict[tuple[str, ...], Preparation] = {}
        """By target, so that a lesson that is opened again has its pages at once."""
        run = lesson.start(keys, renames)
        run.record(0)
        self._begin(Loaded(lesson, run, Preparation(lesson, renames)), keys)
        self.unopened = self.home.passed_over()

    def be_prompt(self, patience: float) -> None:
        """From now on, no call waits longer than this for a controller."""
        self._patience = self.playback.patience = patience

    def _begin(self, loaded: Loaded, keys: bytes | None = None) -> None:
        self.lesson, run, self.preparation = loaded
        self._prepared[self.lesson.target] = self.preparation
        self.playback = Playback(run, self.lesson.followed, self.tell, self._patience)
        self.playback.stop_at_difference = self.lesson.is_hunt
        self.zoom = self.lesson.first_zoom
        self.unreadable: str | None = None
        """Why the last save could not be loaded."""
        self.unopened = None
        self._broken_page: str | None = None
        self._script = keys
        self._interrupted: tuple[Cursor, bool] | None = None
        self._lost_page = False
        self.restart()

    @property
    def run(self) -> Run:
        return self.playback.run

    @property
    def slide(self) -> Slide | None:
        """The page, unless the teacher has played or stepped away from it."""
        slide = self._slide
        return slide if slide and self.playback.heading == slide.cursor else None

    @property
    def hides_future(self) -> bool:
        """Whether it rests on a question, or is playing up to one."""
        return bool(self.slide and self.slide.page.is_question)

    @property
    def question(self) -> Cursor | None:
        """Where the next question stops. Nothing past it is shown until the cursor goes there."""
        slide, playback = self._slide, self.playback
        here = playback.cursor if playback.playing else playback.heading or playback.cursor
        for stop in slide.questions if slide else ():
            if slide and here <= stop and self.run.keys.startswith(slide.keys[: stop.tick]):
                return stop
        return None

    @property
    def pick(self) -> Pick | None:
        """What the code panes are about. A step into a tick gives them back to what runs."""
        if self._clicked and self.playback.cursor.index in (END, self._clicked[1].index):
            return self._clicked[0]
        return self.slide.page.state if self.slide else None

    def choose(self, pick: Pick | None) -> None:
        """Go to a state's or an edge's code. A second click on it lets go."""
        pick = None if pick == self.pick and self.zoom in (None, "code") else pick
        self._clicked = (pick, self.playback.cursor)
        if pick and self.zoom != "code":
            self.zoom = None

    @property
    def busy(self) -> bool:
        is_waiting = self._waiting.busy or not self._is_prepared
        is_checking = self._patience is not None and bool(self._verdicts.missing(self.lesson))
        return self.playback.busy or is_waiting or is_checking or self.notice is not None

    @property
    def page_problem(self) -> str | None:
        if self._broken_page or not self._is_prepared:
            return self._broken_page
        return self.preparation.slides.problem

    @property
    def _is_prepared(self) -> bool:
        return self._patience is None or self.preparation.is_done

    @property
    def combinations(self) -> Combinations | None:
        return self.preparation.slides.combinations if self._is_prepared else None

    def verdict(self, step: str) -> StepVerdict | None:
        """None while it is still being worked out."""
        if self._patience is None:
            return verdict_of(self.lesson.steps[step], self.lesson.scene)
        return self._verdicts.get(self.lesson, step)

    def source_findings(self, side: Side) -> list[Finding]:
        machines = side.history.machines.values() if self._is_prepared else ()
        return [finding for machine in machines for finding in source_findings(machine)]

    def tell(self, notice: str) -> None:
        self.notice, self._notice_left = notice, NOTICE_SECONDS

    def update(self, seconds: float) -> None:
        self.preparation.start()
        while self._reloader and (ready := self._reloader.take()):
            self.switch_to(ready)
        self._waiting.carry_on()
        if self._patience is not None and self._is_prepared:
            self._verdicts.carry_on(self.lesson)
        self.playback.update(seconds)
        self._notice_left -= seconds
        self._waited = self._waited + seconds if self._waiting.busy else 0.0
        if self._waited > STALL_SECONDS:
            self.tell("Getting the page ready…")
            self._notice_left = 0.1
        if self.playback.stalled > STALL_SECONDS:
            slow = min(self.run.sides, key=lambda side: side.recording.last)
            self.tell(f"Waiting for {slow.name} to finish tick {self.run.last + 1}…")
            self._notice_left = 0.1
        if self._notice_left <= 0:
            self.notice = None

    def restart(self) -> None:
        """Play the demo, or the keys that were given, from the start."""
        self.page = 0
        self._slide: Slide | None = None
        self._clicked = None
        self.playback.use_keys(self.lesson.demo if self._script is None else self._script)
        self.playback.seek(Cursor(0))
        self.playback.play()
        self.playback.improvised = False
        self.playback.looping = self._script is None

    def play_keys(self, keys: bytes) -> None:
        """From the start, and pause on their last tick."""
        self._slide, keys = None, keys or bytes(1)
        self.playback.use_keys(keys)
        self.playback.seek(Cursor(0))
        self.playback.play(Cursor(len(keys)))

    def go_to_tick(self, tick: int) -> None:
        """Past the end of the keys, none is down."""
        if tick > MAX_TICKS:
            raise InputError(f"Tick {tick} is past the limit of one hour ({MAX_TICKS:,} ticks).")
        self.playback.use_keys(bytes(self.run.keys).ljust(tick, b"\0"))
        self.playback.seek(Cursor(tick))

    def open(self, target: tuple[str, ...]) -> None:
        self._waiting.start(self._open(target))

    def turn_page(self, by: int) -> None:
        """Past either end of a lesson, its course goes on with its neighbour."""
        self._waiting.add(self._turn_page(by))

    def show_page(self, number: int, play: bool = False) -> None:
        slide, playback = self.preparation.slide(number), self.playback
        for _ in self._use_version(slide.page.version, None):
            pass
        is_on_the_way = slide.keys.startswith(self.run.keys[: playback.cursor.tick])
        self.page, self._slide, self.zoom = number, slide, slide.page.zoom
        self._clicked = None
        playback.follow(slide.followed)
        playback.use_keys(slide.keys)
        playback.improvised = False
        here = playback.cursor if is_on_the_way else Cursor(0)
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

    def watch(self) -> None:
        """From now on, reload when the lesson's files are saved."""
        folders = {file.parent.resolve() for file in self.lesson.files}
        if self._reloader and self._reloader.folders != folders:
            self._reloader.close()
            self._reloader = None
        self._reloader = self._reloader or Reloader(folders, self.reload, self.wake)

    def reload(self) -> Loaded | None:
        """Read the files again, and replay the keys on them. It changes nothing here."""
        target = self.lesson.target
        renames = self.home.renames_for(target)
        lesson = self.home.find(target).at(self.lesson.version)
        if replace(lesson, course=self.lesson.course) == self.lesson and not self.unreadable:
            return None
        is_on_demo = self.run.keys == self.lesson.demo
        run = lesson.start(None if is_on_demo else bytes(self.run.keys), renames)
        preparation = Preparation(lesson, renames)
        run.record(self._place[0].tick)
        if self.slide and not run.failed:
            preparation.wait()
        return Loaded(lesson, run, preparation)

    def switch_to(self, loaded: Loaded | str) -> None:
        """Go on with reloaded files from the same place, or say why they could not be read."""
        if isinstance(loaded, str):
            self.unreadable = loaded
            self.tell("Not reloaded.")
            return
        playback, old = self.playback, self.run
        was_on_page = bool(self.slide) or (self._lost_page and not playback.playing)
        (cursor, was_playing), is_on_demo = self._place, old.keys == self.lesson.demo
        self.lesson, run, self.preparation = loaded
        self.unreadable = self.unopened = self._broken_page = self._slide = None
        self.page = min(self.page, len(self.lesson.pages))
        old.close()
        playback.use_run(run)
        playback.use_keys(self.lesson.demo if is_on_demo else bytes(old.keys))
        playback.seek(cursor)
        # A bad save cuts the run short. The next good one goes back to where it was.
        self._interrupted = (cursor, was_playing) if run.failed and run.last < cursor.tick else None
        self._lost_page = was_on_page and bool(run.failed)
        if was_on_page and self.page and not run.failed:
            self._waiting.add(self._go_to_page(self.page, play=False))
        elif was_playing and not self._interrupted:
            playback.play()
            playback.looping = is_on_demo and self._script is None
        self.tell("Reloaded.")
        if self._reloader:
            self.watch()

    def close(self) -> None:
        if self._reloader:
            self._reloader.close()
        self._reloader = None
        self.run.close()

    @property
    def _place(self) -> tuple[Cursor, bool]:
        """Where to go on from after a reload, and whether to play."""
        playback = self.playback
        if self._interrupted and self.run.failed and playback.cursor.tick == self.run.last:
            return self._interrupted
        return Cursor(playback.cursor.tick), playback.playing

    def _open(self, target: tuple[str, ...]) -> Steps:
        """If it cannot be read, `unopened` says why, and the lesson stays as it is."""
        renames = self.home.renames_for(target)
        try:
            lesson = self.home.find(target)
            run = lesson.start(None, renames)
        except InputError as error:
            self.unopened = str(error)
            return
        yield from _started(run, self._patience)
        is_watching = self._reloader is not None
        self.close()
        preparation = self._prepared.get(lesson.target)
        if not (preparation and preparation.serves(lesson)):
            preparation = Preparation(lesson, renames)
        self._begin(Loaded(lesson, run, preparation))
        if is_watching:
            self.watch()

    def _use_version(self, version: str, patience: float | None) -> Steps:
        """Run the programs of a step or a change in place of those that are running."""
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
        self.lesson, self._slide = lesson, None
        self.run.close()
        self.playback.use_run(run)
        self.playback.follow(lesson.followed)

    def _turn_page(self, by: int) -> Steps:
        number = self.page + by if self.slide or not self.page else self.page
        self.unopened = None
        if 1 <= number <= len(self.lesson.pages):
            yield from self._go_to_page(number, play=number > self.page)
        elif number == 0:
            yield from self._use_version("", self._patience)
            self.zoom = self.lesson.first_zoom
            self.restart()
        else:
            yield from self._turn_lesson(by)

    def _turn_lesson(self, by: int) -> Steps:
        """Open the nearest lesson of the course that can be read."""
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
        """A page that points at nothing says so, and the clicker can go past it."""
        self.preparation.start()
        while self._patience is not None and not self.preparation.has_slide(number):
            yield
        try:
            version = self.preparation.slide(number).page.version
            yield from self._use_version(version, self._patience)
            self.show_page(number, play)
        except InputError as error:
            playback = self.playback
            playback.seek(Cursor(playback.cursor.tick))
            self.page, self._broken_page = number, str(error)
            self._slide = Slide(Page(""), b"", playback.cursor, playback.followed)


def _started(run: Run, patience: float | None) -> Steps:
    try:
        while not run.record(0, patience):
            yield
    except GeneratorExit:  # Something else was opened meanwhile.
        run.close()
        raise
