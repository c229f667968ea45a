"""The moments that a page can be stepped through, and pages for a program that has none."""

from collections.abc import Iterator
from typing import NamedTuple

from visualizer.analysis.sentences import show_current
from visualizer.analysis.side import Side
from visualizer.analysis.transitions import Instance, Transition
from visualizer.course.classroom import Classroom
from visualizer.playback.steps import Cursor, first_line

TIMELESS = ("notes", "step")
"""The values of a page's `zoom` whose panels do not depend on the tick."""
MOST_STOPS = 12
"""The most pictures of one page. A tick may hold a chain of any length."""


class Stop(NamedTuple):
    """A cursor at which the handout draws a picture of a page."""

    cursor: Cursor
    name: str
    """The name of a transition's phase, or else of the tick."""
    told: str = ""
    """A few words on what happens at the cursor."""


def stops_of(room: Classroom, in_view: list[Instance]) -> list[Stop]:
    """The cursors at which the handout draws a picture of the current page.

    They are the page's own cursor, and one for each phase of the transition that the page names. If
    it names none, use the transitions of the instances `in_view`.
    """
    here, side, slide = room.playback.cursor, room.playback.side, room.slide
    own = Stop(here, f"tick {here.tick}")
    if room.hides_future or room.zoom in TIMELESS:
        return [own]
    # A page may rest a little after the transition that it names.
    after = max(slide.page.after or 0, 0) if slide and slide.instance else 0
    meant = [slide.instance] if slide and slide.instance else in_view
    phases = _phases(side, here.tick, meant) or _phases(side, here.tick - after, meant)
    question = room.question
    phases = [phase for phase in phases if not question or phase.cursor <= question][:MOST_STOPS]
    return phases if any(phase.cursor == here for phase in phases) else [own, *phases]


def _phases(side: Side, tick: int, meant: list[Instance]) -> list[Stop]:
    transitions = side.history.ticks[tick].transitions
    stops = (stop for t in transitions if t.instance in meant for stop in _of(side, tick, t))
    return sorted({stop.cursor: stop for stop in stops}.values())


def _of(side: Side, tick: int, taken: Transition) -> Iterator[Stop]:
    way = _way(taken)
    if taken.condition is not None:
        label = f": {taken.edge.label}" if taken.edge and taken.edge.label else ""
        yield Stop(Cursor(tick, taken.condition), "condition", f"{way}{label}")
    for phase in taken.phases:
        if phase.kind == "swap":
            yield Stop(Cursor(tick, phase.index), "swap", way)
        else:
            cursor = Cursor(tick, first_line(side, tick, phase.index))
            yield Stop(cursor, phase.kind, f"{phase.state}.{phase.kind}")


def _way(taken: Transition) -> str:
    target = show_current(taken.after)
    return f"{show_current(taken.before)} → {target}" if taken.source else f"start in {target}"


def highlights(room: Classroom) -> dict[int, str]:
    """Choose which ticks of a run get a page in the handout, and map each to its caption.

    They are the start, the first taking of each transition, the first difference between the sides,
    and a failure. The last two add nothing to a caption.
    """
    run, history = room.run, room.playback.side.history
    found, seen = {0: ["The start"]}, set()
    for tick in (tick for tick in history.eventful if 0 < tick <= run.last):
        for taken in history.ticks[tick].transitions:
            if (
                way := (taken.instance.machine, taken.source, taken.target, taken.edge)
            ) not in seen:
                seen.add(way)
                label = f", on “{taken.edge.label}”" if taken.edge and taken.edge.label else ""
                found.setdefault(tick, []).append(_way(taken) + label)
    for trouble in (run.difference, run.last if run.failed else None):
        if trouble is not None:
            found.setdefault(trouble, [])
    return {tick: "; ".join(found[tick]) for tick in sorted(found)}
