"""What the caption says: the most pressing of a problem, a page, a finding and a hint."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from visualizer.analysis.findings import Finding, describe_finding, tick_findings
from visualizer.analysis.sentences import describe_difference
from visualizer.analysis.side import ControllerSide
from visualizer.course.classroom import Classroom
from visualizer.course.lesson_file import Page
from visualizer.course.pages import Slide
from visualizer.course.what_if import lines_off
from visualizer.model.events import Failure
from visualizer.model.machine import Place
from visualizer.world.keys import format_script

Tone = Literal["plain", "question", "answer", "trouble"]


class Caption(Struct, frozen=True):
    """The words under the panels."""

    text: str
    prefix: str = ""
    """A few words before the text, drawn in the colour of `tone`."""
    tone: Tone = "plain"


def narrate(room: Classroom, has_hotkeys: bool = True) -> Caption:
    """Choose the caption. Without `has_hotkeys`, it names none."""
    run, slide, tick = room.run, room.slide, room.playback.cursor.tick
    if room.unreadable:
        return Caption(room.unreadable, "Not reloaded:", "trouble")
    if room.unopened:
        return Caption(room.unopened, "Not opened:", "trouble")
    if run.failure and tick == run.last:
        way_back = " (Esc ends the what-if.)" * (room.lesson.is_what_if and has_hotkeys)
        is_explained = has_hotkeys and any(map(room.source_findings, _sides_to_tell_of(room)))
        hint = way_back or " (J shows a mistake that may be the cause.)" * is_explained
        return Caption(run.failure.message + hint, where(run.failure), "trouble")
    if room.lesson.is_what_if:
        is_elsewhere = not slide and tick != room.outcome_tick
        return next(_findings(room) if is_elsewhere else iter(()), None) or _what_if(
            room, has_hotkeys
        )
    if slide and slide.page.caption:
        caption = _of_page(slide)
        sign = "Written before the edit:" * room.is_edited
        return replace(caption, prefix=f"{sign} {caption.prefix}".strip())
    if trouble := next(_troubles(room, has_hotkeys), None):
        return trouble
    if room.page:
        said = room.lesson.pages[room.page - 1].window_caption
        return Caption(said, f"You have left page {room.page}, and PageDown returns to it:")
    return Caption(room.lesson.summary)


def _what_if(room: Classroom, has_hotkeys: bool) -> Caption:
    """Say which lines are switched off, and what difference that makes."""
    lines: dict[str, list[str]] = defaultdict(list)
    for side, file, line in lines_off(room.lesson):
        is_main = file == room.lesson.programs[side].main.file
        lines[f"{side}.py" if is_main else Path(file).name].append(str(line))
    lacks = (f"{name} had no line {' or '.join(numbers)}" for name, numbers in lines.items())
    return Caption(_outcome(room, has_hotkeys), f"What if {', and '.join(lacks)}?", "question")


def _outcome(room: Classroom, has_hotkeys: bool) -> str:
    outcome, tick = room.outcome, room.outcome_tick
    if not outcome:
        return "Looking for a difference…"
    if tick is not None:
        said = f"it crashes on line {outcome.failure.line}." if outcome.failure else outcome.message
        is_away = tick != room.playback.cursor.tick
        return f"On tick {tick}, {said}" + " D goes there." * (is_away and has_hotkeys)
    if outcome.keys and outcome.seed == room.lesson.seed:
        keys = format_script(outcome.keys)[:80]
        return (
            f"The states and the scene differ only on other keys: {keys}."
            + " D plays them." * has_hotkeys
        )
    if outcome.verdict in ("different", "error"):
        return f"It shows with --seed {outcome.seed}."
    if outcome.verdict == "equivalent":
        return f"No keys can make the states or the scene differ. {outcome.message}"
    return "These keys show no difference, and a short search found none that do. That is no proof."


def _of_page(slide: Slide) -> Caption:
    if slide.page.is_question:
        prefix = f"{answered(slide.answer)} {question_prefix(slide.page)}".strip()
        return Caption(slide.page.window_caption, prefix, "question")
    tone: Tone = "answer" if slide.answer else "plain"
    return Caption(slide.page.window_caption, answered(slide.answer), tone)


def question_prefix(page: Page) -> str:
    """The word before the caption of a page that asks a question, or "" for another page."""
    return "Predict:" if page.ask else "Question:" * page.is_question


def answered(answer: str | None) -> str:
    if not answer:
        return ""
    return f"Answer: {answer}" + "." * (answer[-1] not in ".!?。")


def _troubles(room: Classroom, has_hotkeys: bool) -> Iterator[Caption]:
    """Yield a caption for each problem and finding, starting with those of the current tick."""
    run, tick = room.run, room.playback.cursor.tick
    yield from _findings(room)
    if not room.playback.playing and run.difference is not None:
        if tick in (run.difference, max(run.difference, 1)):
            ask = " What went wrong? PageDown goes on." * (
                has_hotkeys and not _sides_to_tell_of(room)
            )
            yield Caption(describe_difference(run) + ask, "First difference:", "trouble")
    yield from (
        of_finding(f) for side in _sides_to_tell_of(room) for f in room.source_findings(side)
    )
    if room.page_problem:
        yield Caption(room.page_problem, "A page is broken:", "trouble")


def _findings(room: Classroom) -> Iterator[Caption]:
    """Yield a caption for each finding on the tick where playback is paused."""
    playback = room.playback
    return map(of_finding, () if playback.playing else findings_on(room, playback.cursor.tick))


def findings_on(room: Classroom, tick: int) -> Iterator[Finding]:
    """Yield the findings of `tick`. Those of the source count as tick 0's."""
    for side in _sides_to_tell_of(room):
        yield from () if tick else room.source_findings(side)
        yield from tick_findings(side, room.run.keys, tick)


def _sides_to_tell_of(room: Classroom) -> list[ControllerSide]:
    """The sides, the followed one first. Before a hunt's first page, a finding would spoil it."""
    if room.lesson.is_hunt and not room.page:
        return []
    return sorted(room.run.sides, key=lambda side: side is not room.playback.side)


def of_finding(finding: Finding) -> Caption:
    prefix = f"{where(finding.place)} {finding.code}."
    return Caption(describe_finding(finding), prefix, "trouble")


def where(place: Place | Failure) -> str:
    return f"{Path(place.file).name}, line {place.line}:"
