"""An open lesson and the teacher's place in it: all that the window shows, short of drawing."""

from pathlib import Path

from visualizer.analysis.findings import Finding, source_findings
from visualizer.analysis.run import Run
from visualizer.analysis.side import Side
from visualizer.analysis.whereabouts import Pick
from visualizer.course.combinations import Combinations
from visualizer.course.lesson import Lesson
from visualizer.course.lesson_file import Page
from visualizer.course.pages import Slide
from visualizer.course.reloading import Loaded
from visualizer.course.room import Room
from visualizer.errors import InputError
from visualizer.files import new_file
from visualizer.model.recording import END
from visualizer.playback.script_playback import ScriptPlayback
from visualizer.playback.steps import Cursor
from visualizer.world.keys import MAX_TICKS, format_script

RUN_UP = 75
"""The most ticks that play before a page's moment when the page is turned to."""


class OpenLesson(Room[ScriptPlayback]):
    """A loaded lesson, and its run, playback and current page. It reads no files itself."""

    def __init__(self, loaded: Loaded, keys: bytes | None) -> None:
        super().__init__()
        self._clicked: tuple[Pick | None, Cursor] | None = None
        self.begin(loaded, None, keys)

    def begin(self, loaded: Loaded, patience: float | None, keys: bytes | None = None) -> None:
        """Play a lesson from its start. `patience` limits each wait for a tick, in seconds."""
        self.lesson, run, self.preparation = loaded
        self.playback = ScriptPlayback(run, self.lesson.followed, self.tell, patience)
        self.playback.stop_at_difference = self.lesson.is_hunt
        self.zoom = self.page_zoom = self.lesson.first_zoom
        """The panel that the last page enlarged, whatever the teacher has chosen since."""
        self._broken_page: str | None = None
        self._script = keys
        self._interrupted: tuple[Cursor, bool] | None = None
        self._lost_page = False
        self._opened = self.lesson
        self.restart()

    @property
    def run(self) -> Run:
        return self.playback.run

    @property
    def title(self) -> str:
        return self.lesson.title

    @property
    def slide(self) -> Slide | None:
        """The current slide, or None if the teacher has played or stepped away from it."""
        slide = self._slide
        return slide if slide and self.playback.heading == slide.cursor else None

    @property
    def is_edited(self) -> bool:
        """Whether a save has changed the code on screen since the lesson was opened."""
        version = self.lesson.version
        then, now = (lesson.at(version).programs.values() for lesson in (self._opened, self.lesson))
        return [s.text for p in then for s in p.sources] != [s.text for p in now for s in p.sources]

    @property
    def hides_future(self) -> bool:
        """Whether playback is paused on a question, or is playing up to a question."""
        return bool(self.slide and self.slide.page.is_question)

    @property
    def question(self) -> Cursor | None:
        """The cursor at which the lesson next asks a question, or None.

        The window hides what happens after that cursor until playback gets there.
        """
        slide, playback = self._slide, self.playback
        here = playback.cursor if playback.playing else playback.heading or playback.cursor
        for stop in slide.questions if slide else ():
            if slide and here <= stop and self.run.keys.startswith(slide.keys[: stop.tick]):
                return stop
        return None

    @property
    def pick(self) -> Pick | None:
        """The selected state or edge, whose code is shown: the one clicked, or else the page's.

        A click stops counting when the cursor steps to another event within a tick.
        """
        if self._clicked and self.playback.cursor.index in (END, self._clicked[1].index):
            return self._clicked[0]
        return self.slide.page.state if self.slide else None

    def choose(self, pick: Pick | None) -> None:
        """Show the code of the clicked state or edge `pick`, or deselect it on a second click."""
        pick = None if pick == self.pick and self.zoom in (None, "code") else pick
        self._clicked = (pick, self.playback.cursor)
        if pick and self.zoom != "code":
            self.zoom = None

    @property
    def has_wait_limit(self) -> bool:
        """Whether there is a time limit on waiting for slow work, such as running a tick.

        If so, unfinished work is left for a later `update` instead of blocking the caller.
        """
        return self.playback.patience is not None

    @property
    def is_prepared(self) -> bool:
        return not self.has_wait_limit or self.preparation.is_done

    @property
    def page_problem(self) -> str | None:
        if self._broken_page or not self.is_prepared:
            return self._broken_page
        return self.preparation.slides.problem

    @property
    def combinations(self) -> Combinations | None:
        return self.preparation.slides.combinations if self.is_prepared else None

    def source_findings(self, side: Side) -> list[Finding]:
        machines = side.history.machines.values()
        return [finding for machine in machines for finding in source_findings(machine)]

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

    def play_keys(self, keys: bytes, idle_ticks: int = 0) -> None:
        """Play some keys from the start, and pause on their last tick. `idle_ticks` follow it."""
        self._slide, keys = None, keys or bytes(1)
        self.playback.use_keys(keys + bytes(idle_ticks))
        self.playback.seek(Cursor(0))
        self.playback.play(Cursor(len(keys)))

    def go_to_tick(self, tick: int) -> None:
        """Move the cursor to `tick`. If the key script ends earlier, pad it with no keys down."""
        if tick > MAX_TICKS:
            raise InputError(f"Tick {tick} is past the limit of one hour ({MAX_TICKS:,} ticks).")
        self.playback.use_keys(bytes(self.run.keys).ljust(tick, b"\0"))
        self.playback.seek(Cursor(tick))

    def show_slide(self, number: int, slide: Slide, play: bool) -> None:
        """Jump to `slide`, or play up to it if `play`. The run must already use its page's code."""
        playback = self.playback
        is_on_the_way = slide.keys.startswith(self.run.keys[: playback.cursor.tick])
        self.page, self._slide = number, slide
        self.zoom = self.page_zoom = slide.page.zoom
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

    def show_broken_page(self, number: int, problem: str) -> None:
        """Turn to a page whose moment was not found, and show `problem`. Later pages still work."""
        playback = self.playback
        playback.seek(Cursor(playback.cursor.tick))
        self.page, self._broken_page = number, problem
        self._slide = Slide(Page(""), b"", playback.cursor, playback.followed)

    def save_keys(self, folder: Path = Path()) -> Path:
        path = new_file(folder, "run", ".keys")
        path.write_text(format_script(bytes(self.run.keys)) + "\n", encoding="utf-8")
        return path

    def use_run(self, lesson: Lesson, run: Run) -> None:
        """Close the current run, and replace the lesson and the run with `lesson` and `run`."""
        self.lesson, self._slide = lesson, None
        self.run.close()
        self.playback.use_run(run)

    @property
    def resumption(self) -> tuple[Cursor, bool]:
        """The cursor at which to resume after a reload, and whether to play."""
        playback = self.playback
        if self._interrupted and self.run.failed and playback.cursor.tick == self.run.last:
            return self._interrupted
        return Cursor(playback.cursor.tick), playback.playing

    def resume(self, loaded: Loaded) -> bool:
        """Switch to the reloaded lesson `loaded`, keeping the cursor where it was.

        Returns whether the caller should show the current page again.
        """
        playback, keys = self.playback, bytes(self.run.keys)
        was_on_page = bool(self.slide) or (self._lost_page and not playback.playing)
        (cursor, was_playing), is_on_demo = self.resumption, keys == self.lesson.demo
        lesson, run, self.preparation = loaded
        self.use_run(lesson, run)
        self.page, self._broken_page = min(self.page, len(lesson.pages)), None
        playback.use_keys(lesson.demo if is_on_demo else keys)
        playback.seek(cursor)
        # A bad save cuts the run short. The next good one goes back to where it was.
        self._interrupted = (cursor, was_playing) if run.failed and run.last < cursor.tick else None
        self._lost_page = was_on_page and bool(run.failed)
        if was_on_page and self.page and not run.failed:
            return True
        if was_playing and not self._interrupted:
            playback.play()
            playback.looping = is_on_demo and self._script is None
        return False
