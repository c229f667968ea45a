"""One lesson as HTML: its pages, with all that follows a question folded away."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from visualizer.analysis.moment import Moment
from visualizer.course.catalogue import find_lesson
from visualizer.course.classroom import Classroom
from visualizer.course.lesson import Lesson
from visualizer.course.lesson_file import Page
from visualizer.course.narration import Caption, answered, narrate, question_prefix
from visualizer.course.pages import Slide
from visualizer.course.what_if import Places
from visualizer.errors import InputError
from visualizer.ui.handout.code import code_of
from visualizer.ui.handout.figures import DrawnMoment, Figures
from visualizer.ui.handout.markup import render
from visualizer.ui.handout.questions import choices_of
from visualizer.ui.handout.stops import TIMELESS, Stop, Stops, highlights
from visualizer.ui.layouts import lay_out_here
from visualizer.ui.lesson_view import LessonView
from visualizer.ui.lesson_words import heading_of
from visualizer.ui.render.svg import SvgWriter
from visualizer.ui.theme import THEMES

_lay_out = lru_cache(maxsize=256)(lay_out_here)


class ChapterJob(Struct, frozen=True):
    """A lesson to write as HTML, and the command-line options that apply to it."""

    number: int
    """The lesson's place in the document, from 1."""
    is_alone: bool
    """Whether it is the document's only lesson."""
    target: tuple[str, ...]
    theme: str
    keys: bytes | None = None
    scene: str | None = None
    seed: int = 0
    renames: Mapping[str, str] | None = None
    is_short: bool = False
    off: Places = ()


class Chapter(Struct, frozen=True):
    """A lesson's part of the document."""

    title: str
    about: str
    html: str
    definitions: dict[str, str]
    """The SVG definitions that its pictures need."""
    failure: str | None
    """The message of a controller that crashed, if one did."""


class Step(NamedTuple):
    """One picture of a page, and its words."""

    stop: Stop
    is_own: bool
    """Whether it is the moment that the page's caption speaks of."""
    status: str
    description: str
    """What the picture shows, for a screen reader."""
    figure: DrawnMoment


class Sheet(NamedTuple):
    """One page of a chapter."""

    number: int
    captions: list[Caption]
    steps: list[Step]
    page: Page = Page("")
    fold: str = ""
    """The label that the reader clicks to reveal this page and those after it."""
    answer: str = ""
    """The answer to the question on the page before."""
    choices: Mapping[str, bool] = {}


def write_chapter(job: ChapterJob) -> Chapter:
    """Write a lesson as one HTML chapter of the handout.

    With other keys or lines switched off, or with no pages, show the run's main events instead.
    """
    lesson = find_lesson(job.target, job.scene, job.seed, job.is_short)
    room, writer = Classroom(lesson, job.keys, job.scene, job.renames), SvgWriter()
    try:
        if job.keys is None and room.page_problem:
            raise InputError(room.page_problem)
        room.switch_off(job.off)
        view = LessonView(room, THEMES[job.theme], is_interactive=False)
        pages = _Pages(room, Figures(view, writer, _lay_out))
        has_pages = lesson.numbers and job.keys is None and not job.off
        sheets = list(pages.of_lesson() if has_pages else pages.of_run())
    finally:
        room.close()
    files, fix = code_of(room.lesson)
    html = render("chapter.html", job=job, lesson=lesson, sheets=sheets, files=files, fix=fix)
    return Chapter(lesson.title, lesson.about, str(html), writer.definitions, pages.failure)


class _Pages:
    def __init__(self, room: Classroom, figures: Figures) -> None:
        self.failure: str | None = None
        self._room, self._figures, self._stops = room, figures, Stops()

    def of_lesson(self) -> Iterator[Sheet]:
        room, lesson = self._room, self._room.lesson
        slides = [room.preparation.slide(number) for number in lesson.numbers]
        for at, (number, slide) in enumerate(zip(lesson.numbers, slides, strict=True)):
            room.show_page(number)
            page, later, choices = slide.page, slides[at + 1 :], {}
            if page.is_question and later:
                choices = choices_of(slide, self._figures.frame().followed, later[0].answer or "")
            captions = [Caption(page.caption, question_prefix(page), "question"), *self._troubles()]
            fold, answer = _fold_before(lesson, number), answered(slide.answer)
            yield Sheet(number, captions, self._steps(later), page, fold, answer, choices)

    def of_run(self) -> Iterator[Sheet]:
        room = self._room
        room.run.record()
        for number, (tick, told) in enumerate(highlights(room).items(), 1):
            room.go_to_tick(tick)
            captions = [Caption(f"{told}.")] * bool(told) + self._troubles()
            yield Sheet(number, captions, self._steps(()))

    def _troubles(self) -> list[Caption]:
        """What the window says here of a crash, a finding, a difference or a what-if."""
        said = narrate(self._room, has_hotkeys=False)
        return [said] if said.tone == "trouble" or self._room.lesson.is_what_if else []

    def _steps(self, later: Sequence[Slide]) -> list[Step]:
        room = self._room
        room.run.record()
        here = room.playback.cursor
        stops = self._stops.of_page(room, self._figures.frame().instances, later)
        steps = [self._step(stop, stop.cursor == here) for stop in stops]
        room.playback.seek(here)
        if failure := room.run.failure or room.run.drawing_failure():
            self.failure = str(failure)
        return steps

    def _step(self, stop: Stop, is_own: bool) -> Step:
        room, tick = self._room, stop.cursor.tick
        room.playback.seek(stop.cursor)
        frame = self._figures.frame()
        verdict = heading_of(room, frame.followed, min(tick, frame.last_shown), False).verdict
        status = (
            "" if room.zoom in TIMELESS else " · ".join(filter(None, (f"Tick {tick}", verdict)))
        )
        description = ", ".join(map(_describe, frame.moments))
        return Step(stop, is_own, status, description, self._figures.draw(frame))


def _describe(moment: Moment) -> str:
    """A description of a moment for a screen reader."""
    states = " and ".join(filter(None, map(moment.state_of, moment.parts)))
    return f"{moment.side} is in {states or 'no state'}"


def _fold_before(lesson: Lesson, number: int) -> str:
    """The label that the reader clicks to reveal page `number`, or "" if it is not hidden.

    A page is hidden if it may give away an answer, or the fault that students must find.
    """
    if number == lesson.numbers[0]:
        return ""
    is_fix = lesson.is_hunt and lesson.pages[number - 1].change == "fix"
    if lesson.question_before(number) or is_fix:
        return "Show the answer, and go on"
    return "Show the next clue" * lesson.is_hunt
