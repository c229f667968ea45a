"""One lesson as HTML: its pages, with all that follows a question folded away."""

import math
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from html import escape

from msgspec import Struct

from visualizer.analysis.moment import Moment
from visualizer.course.catalogue import find_lesson
from visualizer.course.classroom import Classroom
from visualizer.course.lesson import Lesson
from visualizer.course.lesson_file import Page
from visualizer.course.narration import Caption, narrate
from visualizer.course.what_if import Places
from visualizer.errors import InputError, printable
from visualizer.typeface import wrap
from visualizer.ui.handout.code import code_of
from visualizer.ui.handout.figures import Figures
from visualizer.ui.handout.stops import TIMELESS, Stop, highlights, stops_of
from visualizer.ui.layouts import lay_out_here
from visualizer.ui.lesson_view import LessonView
from visualizer.ui.render.svg import SvgWriter
from visualizer.ui.theme import THEMES

_KANA, _KOREAN_WORD = re.compile("[\u3041-\u30fa]"), re.compile("[\uac00-\ud7a3]+")
"""Patterns for kana and Hangul, which identify a text as Japanese or Korean."""
_lay_out = lru_cache(maxsize=256)(lay_out_here)


class ChapterJob(Struct, frozen=True):
    """A lesson to write as HTML, and the command-line options that apply to it."""

    key: str
    """The lesson's id in the document."""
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

    key: str
    title: str
    html: str
    definitions: dict[str, str]
    """The SVG definitions that its pictures need."""
    failure: str | None
    """The message of a controller that crashed, if one did."""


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
        pages = _Pages(room, Figures(view, writer, _lay_out), job.key)
        has_pages = lesson.numbers and job.keys is None and not job.off
        body = pages.of_lesson() if has_pages else pages.of_run()
    finally:
        room.close()
    html = (
        f'<article id="{job.key}"><header><h1>{as_html(lesson.title)}</h1>'
        f'<a href="#{job.key}-code">The code</a></header>{_summary(lesson)}'
        f"{body}{code_of(room.lesson, job.key)}</article>"
    )
    return Chapter(job.key, lesson.title, html, writer.definitions, pages.failure)


def as_html(text: str) -> str:
    """Convert `text` to HTML, marking any Japanese or Korean with its language.

    A browser chooses fonts and line breaks by the language.
    """
    html = as_text(text)
    if _KANA.search(text):
        html = _KOREAN_WORD.sub(r'<span lang="ko">\g<0></span>', html)
        return f'<span lang="ja">{html}</span>'
    return f'<span lang="ko">{html}</span>' if _KOREAN_WORD.search(text) else html


def as_text(text: str) -> str:
    """Join the lines of `text` into one paragraph as the window does, and escape it for HTML."""
    return escape(printable("".join(wrap(text, math.inf, 1))))


class _Pages:
    def __init__(self, room: Classroom, figures: Figures, key: str) -> None:
        self.failure: str | None = None
        self._room, self._figures, self._key = room, figures, key

    def of_lesson(self) -> str:
        room, lesson = self._room, self._room.lesson
        parts, folds, count = [], 0, len(lesson.pages)
        for number in lesson.numbers:
            if fold := _fold_before(lesson, number):
                parts.append(f'<details class="answer"><summary>{fold}</summary>')
                folds += 1
            room.show_page(number)
            parts.append(self._page(number, count, [narrate(room)], _choices(lesson, number)))
        return "".join(parts) + "</details>" * folds

    def of_run(self) -> str:
        room, parts = self._room, []
        room.run.record()
        ticks = highlights(room)
        for number, (tick, told) in enumerate(ticks.items(), 1):
            room.go_to_tick(tick)
            captions = [Caption(f"{told}.")] * bool(told)
            captions += [
                said for said in [narrate(room)] if said.tone == "trouble" or room.lesson.is_what_if
            ]
            parts.append(self._page(number, len(ticks), captions, ""))
        return "".join(parts)

    def _page(self, number: int, count: int, captions: Iterable[Caption], choices: str) -> str:
        room, key = self._room, f"{self._key}-{number}"
        room.run.record()
        here, slide = room.playback.cursor, room.slide
        notes = _notes(slide.page) if slide else ""
        stops = stops_of(room, self._figures.frame().instances)
        figures = "".join(self._figure(stop, stop.cursor == here, notes) for stop in stops)
        room.playback.seek(here)
        if failure := room.run.failure or room.run.drawing_failure():
            self.failure = str(failure)
        title = f'<span class="lesson">{as_html(room.lesson.title)} · </span>'
        return (
            f'<section class="page" id="{key}" tabindex="-1">'
            f"<h2>{title}Page {number} of {count}</h2>"
            f"{''.join(map(_caption, captions))}{choices}{figures}"
            f"{_buttons(stops, key, [stop.cursor for stop in stops].index(here))}</section>"
        )

    def _figure(self, stop: Stop, is_own: bool, notes: str) -> str:
        self._room.playback.seek(stop.cursor)
        frame = self._figures.frame()
        verdict = frame.heading.verdict
        phase = f"{stop.name}: {stop.told}" if stop.told else ""
        status = " · ".join(filter(None, (f"Tick {stop.cursor.tick}", phase, verdict)))
        if self._room.zoom in TIMELESS:
            status = ""
        pictures = self._figures.draw(frame, ", ".join(map(_describe, frame.moments)), notes)
        kind = "own" if is_own else "phase"
        return (
            f'<figure class="{kind}"><figcaption>{as_html(status)}</figcaption>{pictures}</figure>'
        )


def _describe(moment: Moment) -> str:
    """A description of a moment for a screen reader."""
    states = " and ".join(filter(None, map(moment.state_of, moment.parts)))
    return printable(f"{moment.side} is in {states or 'no state'}")


def _fold_before(lesson: Lesson, number: int) -> str | None:
    """The label that the reader clicks to reveal page `number`, or None if it is not hidden.

    A page is hidden if it may give away an answer, or the fault that students must find.
    """
    if number == lesson.numbers[0]:
        return None
    is_fix = lesson.is_hunt and lesson.pages[number - 1].change == "fix"
    if lesson.question_before(number) or is_fix:
        return "Show the answer, and go on"
    return "Show the next clue" if lesson.is_hunt else None


def _summary(lesson: Lesson) -> str:
    """The lesson's summary as HTML, with a note that the keys it mentions are the window's."""
    if not lesson.file or not lesson.summary:
        return ""
    return f'<p class="summary">In statelab’s window: {as_html(lesson.summary)}</p>'


def _caption(caption: Caption) -> str:
    prefix = f'<b class="{caption.tone}">{as_html(caption.prefix)}</b> ' * bool(caption.prefix)
    return f'<p class="caption">{prefix}{as_html(caption.text)}</p>'


def _choices(lesson: Lesson, number: int) -> str:
    choices, answer = lesson.choices_on(number)
    items = "".join(
        ('<li class="right">' if choice == answer else "<li>") + f"{as_html(choice)}</li>"
        for choice in choices
    )
    return f'<ol class="choices">{items}</ol>' if items else ""


def _notes(page: Page) -> str:
    if not page.table:
        return f'<ul class="notes">{_each("li", page.items)}</ul>'
    head, *rows = page.table
    body = "".join(f"<tr>{_each('td', row)}</tr>" for row in rows)
    return f'<div class="notes"><table><tr>{_each("th", head)}</tr>{body}</table></div>'


def _each(tag: str, texts: Iterable[str]) -> str:
    return "".join(f"<{tag}>{as_html(text)}</{tag}>" for text in texts)


def _buttons(stops: list[Stop], key: str, own: int) -> str:
    """The HTML radio buttons that switch between a page's pictures without JavaScript."""
    if len(stops) == 1:
        return ""
    labels = "".join(
        f'<label><input type="radio" name="{key}" value="{at}" autocomplete="off"'
        f"{' checked' * (at == own)}><span>{as_html(stop.name)}</span></label>"
        for at, stop in enumerate(stops)
    )
    return (
        f'<div class="steps" role="radiogroup" aria-label="Steps of the transition">{labels}</div>'
    )
