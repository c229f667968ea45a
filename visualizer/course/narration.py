"""What the caption says: the most pressing of a problem, a page, a finding and a hint."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from msgspec import Struct

from visualizer.analysis.findings import Finding, describe_finding, tick_findings
from visualizer.analysis.sentences import describe_difference
from visualizer.course.classroom import Classroom
from visualizer.model.events import Failure
from visualizer.model.machine import Place

Tone = Literal["plain", "question", "answer", "trouble"]


class Caption(Struct, frozen=True):
    """The words under the panels."""

    text: str
    prefix: str = ""
    """A few words before the text, drawn in the colour of `tone`."""
    tone: Tone = "plain"


def narrate(room: Classroom) -> Caption:
    run, slide, tick = room.run, room.slide, room.playback.cursor.tick
    if room.unreadable:
        return Caption(room.unreadable, "Not reloaded:", "trouble")
    if room.unopened:
        return Caption(room.unopened, "Not opened:", "trouble")
    if run.failure and tick == run.last:
        return Caption(run.failure.message, where(run.failure), "trouble")
    if slide and slide.page.is_question:
        asking = "Predict:" if slide.page.ask else "Question:"
        return Caption(
            slide.page.caption, f"{_answered(slide.answer)} {asking}".strip(), "question"
        )
    if slide and slide.answer:
        return Caption(slide.page.caption, _answered(slide.answer), "answer")
    if slide and slide.page.caption:
        return Caption(slide.page.caption)
    if trouble := next(_troubles(room), None):
        return trouble
    if room.page:
        return Caption(f"You have left page {room.page}. PageDown returns to it.")
    return Caption(room.lesson.summary)


def _answered(answer: str | None) -> str:
    if not answer:
        return ""
    return f"Answer: {answer}" + "." * (answer[-1] not in ".!?。")


def _troubles(room: Classroom) -> Iterator[Caption]:
    """Yield a caption for each problem and finding, starting with those of the current tick."""
    run, playback, tick = room.run, room.playback, room.playback.cursor.tick
    # Before a hunt's first page, a finding would give the fault away.
    spoils = room.lesson.is_hunt and not room.page
    sides = [] if spoils else sorted(run.sides, key=lambda side: side is not playback.side)
    if not playback.playing:
        yield from (_told(f) for side in sides for f in tick_findings(side, run.keys, tick))
        if run.difference is not None and tick in (run.difference, max(run.difference, 1)):
            ask = " What went wrong? PageDown goes on." * spoils
            yield Caption(describe_difference(run) + ask, "First difference:", "trouble")
    yield from (_told(finding) for side in sides for finding in room.source_findings(side))
    if room.page_problem:
        yield Caption(room.page_problem, "A page is broken:", "trouble")


def _told(finding: Finding) -> Caption:
    prefix = f"{where(finding.place)} {finding.code}."
    return Caption(describe_finding(finding), prefix, "trouble")


def where(place: Place | Failure) -> str:
    return f"{Path(place.file).name}, line {place.line}:"
