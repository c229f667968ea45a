"""What the caption says: the most pressing of a problem, a page, a finding and a hint."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from weakref import WeakKeyDictionary

from visualizer.analysis.findings import Finding, source_findings, tick_findings
from visualizer.analysis.side import Side
from visualizer.analysis.verdict import describe_difference
from visualizer.course.classroom import Classroom
from visualizer.graph.model import Graph

Tone = Literal["plain", "question", "answer", "trouble"]


@dataclass(frozen=True)
class Caption:
    text: str
    lead: str = ""
    """A few words in front, in the colour of the tone."""
    tone: Tone = "plain"


def narrate(room: Classroom) -> Caption:
    run, playback, slide = room.run, room.playback, room.slide
    tick = playback.cursor.tick
    if room.unreadable:
        return Caption(room.unreadable, "Not reloaded:", "trouble")
    if run.failure and tick == run.last:
        failure = run.failure
        return Caption(failure.message, _where(failure.file, failure.line), "trouble")
    if slide and slide.page.ask:
        return Caption(slide.page.caption, "Predict:", "question")
    if slide and slide.answer:
        return Caption(slide.page.caption, f"Answer: {slide.answer}.", "answer")
    if slide and slide.page.caption:
        return Caption(slide.page.caption)
    # In a hunt, a finding would give the fault away.
    if not room.lesson.is_hunt and (finding := _finding(room)):
        lead = f"{_where(finding.place.file, finding.place.line)} {finding.code}."
        return Caption(finding.message, lead, "trouble")
    if not playback.playing and run.difference is not None and tick == max(run.difference, 1):
        ask = " What went wrong? PageDown goes on." if room.lesson.is_hunt else ""
        return Caption(describe_difference(run) + ask, "First difference:", "trouble")
    if room.page_problem:
        return Caption(room.page_problem, "A page is broken:", "trouble")
    if room.page:
        return Caption(f"You have left page {room.page}. PageDown returns to it.")
    return Caption(room.lesson.summary)


_last_read: WeakKeyDictionary[Side, tuple[Graph, list[Finding]]] = WeakKeyDictionary()


def side_findings(side: Side) -> list[Finding]:
    """Those of its source. Asked for on every frame, so kept for as long as the graph is."""
    if _last_read.get(side, (None,))[0] is not side.graph:
        _last_read[side] = (side.graph, list(source_findings(side.graph)))
    return _last_read[side][1]


def _finding(room: Classroom) -> Finding | None:
    playback = room.playback
    for side in dict.fromkeys((playback.side, *room.run.sides)):
        found = (
            []
            if playback.playing
            else list(tick_findings(side, room.run.keys, playback.cursor.tick))
        )
        if found := found or side_findings(side):
            return found[0]
    return None


def _where(file: str, line: int) -> str:
    return f"{Path(file).name}, line {line}:"
