"""The moments that a page can be stepped through, and pages for a program that has none."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from visualizer.analysis.moment import moment_at
from visualizer.analysis.sentences import show_current, show_value
from visualizer.analysis.side import Side
from visualizer.analysis.transitions import ARRIVING, Instance, Phase, Transition
from visualizer.course.classroom import Classroom
from visualizer.course.pages import Slide
from visualizer.model.events import Call, Return
from visualizer.model.recording import END
from visualizer.playback.steps import Cursor, first_line

TIMELESS = ("notes", "step")
"""The values of a page's `zoom` whose panels do not depend on the tick."""
MOST_STOPS = 12
"""The most steps of one page, besides its own. A tick may hold a chain of any length."""


class Stop(NamedTuple):
    """A cursor at which the handout draws a picture of a page."""

    cursor: Cursor
    name: str
    """The name on its button: a transition's phase, or "done"."""
    told: str = ""
    """A sentence on what happens at the cursor."""


class Stops:
    """The stops of one lesson's pages, which between them play each transition once, in order."""

    def __init__(self) -> None:
        self._played: dict[object, int] = {}
        """The index of the last event that has been shown, for each tick of each run."""

    def of_page(
        self, room: Classroom, in_view: list[Instance], later: Sequence[Slide]
    ) -> list[Stop]:
        """The current page's stops: its own cursor, and the steps of its tick that fall to it.

        They are the steps of the page's instance, or else of those `in_view`. Any that an earlier
        page has shown, or that one of the `later` pages is about, are left to that page.
        """
        here, slide = room.playback.cursor, room.slide
        meant = [slide.instance] if slide and slide.instance else in_view
        steps = _steps(room.playback.side, here.tick, meant)
        own = next((step for step in steps if step.cursor == here), Stop(here, "this page"))
        tick = _tick_of(slide) if slide else here.tick
        is_shared = any(_tick_of(s) == tick and s.cursor.index != END for s in later)
        if room.zoom in TIMELESS or room.hides_future or (is_shared and here.index == END):
            return [own._replace(told="")]
        first = self._played.get(tick, -1)
        last = min(here if is_shared else Cursor(here.tick), room.question or Cursor(here.tick))
        self._played[tick] = max(first, last.index)
        shown = [step for step in steps if first < step.cursor.index and step.cursor <= last]
        return sorted({own, *shown[: MOST_STOPS - 1], *shown[-1:]})


def _tick_of(slide: Slide) -> object:
    """A value that is the same for slides on the same tick of the same run."""
    return slide.page.version, slide.followed, slide.keys[: slide.cursor.tick]


def _steps(side: Side, tick: int, meant: list[Instance]) -> list[Stop]:
    """A stop for each phase of the tick's transitions, and one for its end."""
    transitions = [t for t in side.history.ticks[tick].transitions if t.instance in meant]
    stops = {stop.cursor: stop for taken in transitions for stop in _phases(side, tick, taken)}
    return [*sorted(stops.values()), *(_ending(side, tick, taken) for taken in transitions[-1:])]


def _phases(side: Side, tick: int, taken: Transition) -> Iterator[Stop]:
    source, target = show_current(taken.before), show_current(taken.after)
    if taken.condition is not None:
        label = f" “{taken.edge.text}”" if taken.edge and taken.edge.text else ""
        told = f"The condition{label} is met, which leads from {source} to {target}."
        yield Stop(Cursor(tick, taken.condition), "condition", told)
    for phase in taken.phases:
        if phase.kind == "swap":
            told = f"The state changes from {source} to {target}."
            first = f"{target} becomes the first state."
            yield Stop(Cursor(tick, phase.index), "swap", told if taken.source else first)
        else:
            cursor = Cursor(tick, first_line(side, tick, phase.index))
            verb = "goes on" if phase.continued else "starts"
            told = (
                f"{phase.state}'s {phase.kind} hook {verb}, while {_current(side, cursor, taken)}."
            )
            yield Stop(cursor, phase.kind, told)


def _ending(side: Side, tick: int, taken: Transition) -> Stop:
    told = f"The tick is over, and {_current(side, Cursor(tick), taken)}."
    for hook in [phase for phase in taken.phases if phase.kind in ARRIVING][-1:]:
        if changes := _changed_by(side, tick, hook):
            told += f" {hook.state}'s {hook.kind} hook has set {' and '.join(changes)}."
        told += " The hook is awaited, and goes on later." * hook.suspended
    return Stop(Cursor(tick), "done", told)


def _current(side: Side, cursor: Cursor, taken: Transition) -> str:
    state = moment_at(side, cursor.tick, cursor.index).state_of(taken.instance)
    return f"{state or 'no state'} is current"


def _changed_by(side: Side, tick: int, hook: Phase) -> list[str]:
    """The scene's fields that the call of `hook` changed, as in "color to red"."""
    depth = 0
    for index, event in enumerate(side.recording.events(tick)[hook.index :], hook.index):
        depth += isinstance(event, Call) - isinstance(event, Return)
        if not depth:
            before, after = side.values(tick, hook.index), side.values(tick, index)
            changed = (name for name in after if before.get(name) != after[name])
            return [f"{name} to {show_value(after[name])}" for name in changed]
    return []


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
                label = f", on “{taken.edge.text}”" if taken.edge and taken.edge.text else ""
                found.setdefault(tick, []).append(_way(taken) + label)
    for trouble in (run.difference, run.last if run.failed else None):
        if trouble is not None:
            found.setdefault(trouble, [])
    return {tick: "; ".join(found[tick]) for tick in sorted(found)}
