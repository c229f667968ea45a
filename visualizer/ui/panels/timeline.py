"""A row of states for each machine, the two clocks where there are two, and marks for trouble."""

from bisect import bisect_left
from collections.abc import Container, Sequence
from functools import lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

from visualizer.analysis.findings import tick_findings
from visualizer.analysis.history import History
from visualizer.analysis.side import Side
from visualizer.analysis.transitions import Instance
from visualizer.model.events import top_of
from visualizer.typeface import text_width
from visualizer.ui.cache import LastValueCache
from visualizer.ui.frame import Frame, ShownMachine
from visualizer.ui.panels.bands import BAND, LONGEST, PAD, TickAxis, playhead
from visualizer.ui.shapes import TEXT, Layer, Rect, Target, around
from visualizer.ui.theme import ink

CLOCK = 17
WITH_CLOCKS = 240
"""The most ticks in view when the clocks are drawn."""
CLOCK_BATCH = 16
"""The clocks' marks join the finished layer so many ticks at a time."""
LIVE = (300, 600)
"""The ticks in view while a run that grows is still short."""
SHARE = 0.17
"""The timeline's largest share of the window's height. Rows that do not fit are dropped.

The chosen machine's row is always kept.
"""
GRAIN, MOST_IN_TURN = 4, 20
"""The fewest ticks between two strokes in a row of many instances, and the most in any other."""


class TimelineRow(NamedTuple):
    """A row of the timeline, which shows the states of one machine on one side."""

    side: Side
    shown: ShownMachine
    label: str
    is_first: bool
    """Whether this is the side's first row, which carries that side's marks."""


class Stays(NamedTuple):
    """The bars of one instance in a row. A bar shows one stay in a state."""

    instance: Instance | None
    """The instance, or None for a stroke at each transition of a machine that has many."""
    starts: list[int]
    is_open: bool = False
    """Whether the last bar still grows. If not, the last of `starts` only ends the bar before."""


class TimelineMark(NamedTuple):
    """A sign on the timeline for a difference, finding or failure. A click goes to its tick."""

    x: float
    y: float
    sign: str
    tick: int


class Timeline:
    """The timeline, which remembers which ticks are in view."""

    def __init__(self) -> None:
        self._axis = TickAxis()
        self._rows: list[TimelineRow] = []
        self._finished: LastValueCache[Layer] = LastValueCache()
        self._troubled: dict[str, dict[tuple[History, int, bool], bool]] = {}
        """Whether each tick that was last in view has a finding, by side."""

    def draw(self, frame: Frame, rect: Rect, drawn: Container[str] = ()) -> list[Layer]:
        """Draw the timeline. If rows must be dropped, the machines in `drawn` keep theirs."""
        axis, tick = self._axis, frame.followed.tick
        rows = self._rows = _rows(frame, rect.height, drawn)
        names = max((text_width(row.label, TEXT) for row in rows), default=0)
        indent = min(max(names, 52), 170 if len(rows) == len(frame.sides) else 230) + 32
        axis.place(rect, indent)
        self._follow(frame)
        end = min(frame.last_shown + 1, axis.stop)
        marks = self._marks(frame, end)
        stays = [self._stays(row, end) for row in rows]
        # While playing, only the last band of each row grows from frame to frame.
        histories, view = [side.history for side in frame.sides], (rect, axis.start, axis.span)
        settled = end - end % CLOCK_BATCH if frame.side.has_clocks else 0
        key = (view, rows, histories, stays, marks, settled, frame.colors, frame.theme)
        finished = self._finished.get(
            key, lambda: self._draw_finished(frame, rect, stays, marks, settled)
        )
        growing = self._draw_growing(frame, rect, stays, marks, end)
        x, height = axis.x(tick + 0.5), max(len(rows), 1) * BAND + PAD
        cursor = playhead(frame.theme, rect, x, height, [*finished.shapes, *growing.shapes])
        if frame.side.has_clocks:
            cursor.box(
                Rect(x - 4.5, rect.y + height - 3, 9, 2 * CLOCK + 2), frame.theme.accent, 2, 2
            )
        return [finished, growing, cursor]

    def _follow(self, frame: Frame) -> None:
        """Keep the cursor in view. The view moves in jumps, and only when it has to."""
        axis, tick = self._axis, frame.followed.tick
        length = max(len(frame.keys), frame.last_shown) + 1
        span = length
        if frame.is_improvised:
            span = next((ticks for ticks in LIVE if length <= ticks), LONGEST)
        axis.span = min(max(span, 60), WITH_CLOCKS if frame.side.has_clocks else LONGEST)
        if length <= axis.span:
            axis.start = 0
        elif not axis.start <= tick < axis.stop:
            start = max(tick - axis.span // 3, 0)
            axis.start = start if frame.is_improvised else min(start, length - axis.span)

    def _marks(self, frame: Frame, end: int) -> list[TimelineMark]:
        marks, axis, rows = [], self._axis, self._rows
        if frame.difference is not None and axis.start <= frame.difference < end:
            y = axis.row(sum(row.side is rows[0].side for row in rows)).y - 1
            x = axis.x(frame.difference + 0.5) - 13
            marks.append(TimelineMark(x, y, "≠", frame.difference))
        for number, row in enumerate(rows):
            for tick in self._troubles(frame, row.side, end) if row.is_first else ():
                # Beside its tick, where the cursor does not cover it.
                x = min(axis.x(tick + 0.5) + 13, axis.track.right)
                marks.append(TimelineMark(x, axis.row(number).centre[1], "!", tick))
        return marks

    def _stays(self, row: TimelineRow, end: int) -> list[Stays]:
        history, machine = row.side.history, row.shown.instance.machine
        if row.shown.is_singled_out:
            return [self._stays_of(history, row.shown.instance, end, end)]
        if row.shown.has_many:
            ticks = reversed(self._in_view(history.moves[machine], end))
            return [Stays(None, [*{tick // GRAIN: tick for tick in ticks}.values()])]
        instances = [Instance(machine, n) for n in range(history.counts[machine])[-MOST_IN_TURN:]]
        # Each gives way to the next, as a title screen's hero does to the level's.
        nexts = [*(history.tracks[later].ticks[0] for later in instances[1:]), end]
        pairs = zip(instances, nexts, strict=True)
        return [self._stays_of(history, instance, end, until) for instance, until in pairs]

    def _stays_of(self, history: History, instance: Instance, end: int, until: int) -> Stays:
        """The bars of `instance` up to the tick `until`. The ticks in view stop at `end`."""
        track, start = history.tracks.get(instance), self._axis.start
        until = min(until, end, track and track.gone or end)
        changes = self._in_view(track.ticks, until) if track else []
        is_made_later = track and track.key is None and start < track.ticks[0]
        starts = changes if is_made_later or start in changes[:1] else [start, *changes]
        return Stays(instance, starts, True) if until == end else Stays(instance, [*starts, until])

    def _draw_finished(
        self,
        frame: Frame,
        rect: Rect,
        stays: list[list[Stays]],
        marks: list[TimelineMark],
        end: int,
    ) -> Layer:
        layer = Layer(rect, targets=[self._axis.target(rect, frame.on)])
        for number, (_, shown, label, _) in enumerate(self._rows):
            row = self._axis.row(number)
            layer.text(
                rect.x + 8, row.centre[1], label, frame.theme.muted, room=row.x - rect.x - 16
            )
            if len(self._rows) > len(frame.sides):
                name = row._replace(x=rect.x, width=row.x - rect.x)
                layer.targets.append(
                    Target(name, partial(frame.on.choose_instance, shown.instance))
                )
            layer.box(row, frame.theme.panel, 4)
            for instance, starts, _ in stays[number]:
                self._draw_states(layer, frame, number, Stays(instance, starts), marks)
        for number, clock in enumerate(("update", "fixed") if frame.side.has_clocks else ()):
            layer.text(rect.x + 8, self._clock_top(number) + 5, clock, frame.theme.muted)
        self._draw_clocks(layer, frame, self._axis.start, end)
        return layer

    def _draw_growing(
        self,
        frame: Frame,
        rect: Rect,
        stays: list[list[Stays]],
        marks: list[TimelineMark],
        end: int,
    ) -> Layer:
        layer, theme = Layer(rect), frame.theme
        for number, own in enumerate(stays):
            for instance, starts, _ in (one for one in own if one.is_open):
                self._draw_states(layer, frame, number, Stays(instance, [*starts[-1:], end]), marks)
            if frame.page.has_question and self._axis.x(end) + 40 < rect.right:
                y = self._axis.row(number).centre[1]
                layer.text(self._axis.x(end) + 28, y, "?", theme.accent, TEXT, "bold")
        if frame.side.has_clocks:
            self._draw_clocks(layer, frame, end - end % CLOCK_BATCH, end)
        for x, y, sign, tick in marks:
            layer.targets.append(Target(around(x, y, 22, 22), partial(frame.on.seek, tick)))
            layer.dot(x, y, 11, theme.window)
            layer.dot(x, y, 9, theme.bad)
            layer.text(x, y, sign, ink(theme.bad), TEXT, "bold", 0.5)
        return layer

    def _draw_states(
        self, layer: Layer, frame: Frame, number: int, stays: Stays, marks: list[TimelineMark]
    ) -> None:
        """Draw the finished bars or the strokes of `stays` in the timeline's row `number`."""
        (side, shown, _, _), row = self._rows[number], self._axis.row(number)
        history, machine = side.history, shown.instance.machine
        colors = frame.colors_for(history.machines[machine])
        if stays.instance is None:
            for tick in stays.starts:
                stroke = row._replace(x=self._axis.x(tick), width=3)
                layer.box(stroke, colors.color(_last_target(history, machine, tick)))
            return
        taken = tuple(sorted(mark.x for mark in marks if abs(mark.y - row.centre[1]) < BAND - 2))
        for first, after in pairwise(stays.starts):
            if first < after:
                state = top_of(history.current(stays.instance, first))
                layer.shapes += self._axis.band(colors, row, state, range(first, after), taken)

    def _draw_clocks(self, layer: Layer, frame: Frame, start: int, end: int) -> None:
        """Draw a mark for each update, and each fixed update, from tick `start` up to `end`."""
        axis, theme = self._axis, frame.theme
        width = 2 * max(axis.track.width / axis.span // 4, 1)
        for tick in range(max(start, axis.start, 1), end):
            for row in range(1 + frame.side.recording.values(tick).fixed):
                mark = Rect(axis.x(tick + 0.5) - width / 2, self._clock_top(row), width, CLOCK - 5)
                layer.box(mark, theme.name if row else theme.line)

    def _clock_top(self, row: int) -> float:
        return self._axis.track.y + len(self._rows) * BAND + row * CLOCK + 2

    def _in_view(self, ticks: Sequence[int], end: int) -> list[int]:
        return [*ticks[bisect_left(ticks, self._axis.start) : bisect_left(ticks, end)]]

    def _troubles(self, frame: Frame, side: Side, end: int) -> list[int]:
        """The ticks in view with a finding or a failure. Findings in the source go at tick 0."""
        history, start, known = side.history, self._axis.start, self._troubled.get(side.name, {})
        # A finding may depend on the ticks just after it, until awaited hooks have ended.
        unsettled = 0 if history.awaited(side.recording.last) else side.recording.last
        ticks = [t for t in {f.tick or 0 for f in frame.findings.get(side, ())} if start <= t < end]
        troubled = self._troubled[side.name] = {}
        suspect = {*self._in_view(history.eventful, end), *[1] * (start <= 1 < end)}
        for tick in suspect if side.recording.is_detailed else ():
            if (key := (history, tick, tick < unsettled)) not in known:
                known[key] = any(tick_findings(side, frame.keys, tick))
            troubled[key] = known[key]
            if troubled[key]:
                ticks.append(tick)
        failed = side.recording.failure and start <= side.recording.last < end
        return sorted(ticks) + [side.recording.last] * bool(failed)


@lru_cache(maxsize=1024)
def _last_target(history: History, machine: str, tick: int) -> str | None:
    return [t.target for t in history.ticks[tick].transitions if t.instance.machine == machine][-1]


def timeline_height(frame: Frame, window: float) -> float:
    """The height that the timeline wants, in a window whose height is `window`."""
    return len(_rows(frame, window * SHARE, ())) * BAND + _beside_rows(frame)


def _beside_rows(frame: Frame) -> float:
    return 2 * CLOCK * frame.side.has_clocks + PAD


def _rows(frame: Frame, height: float, drawn: Container[str]) -> list[TimelineRow]:
    """The rows that fit in `height`. Each side keeps at least that of its chosen machine."""
    most, each = (height - _beside_rows(frame)) // BAND, max(map(len, frame.machines))
    while each > 1 and sum(min(len(machines), each) for machines in frame.machines) > most:
        each -= 1
    rows = []
    for number, (side, machines) in enumerate(zip(frame.sides, frame.machines, strict=True)):
        names, chosen = [shown.instance.machine for shown in machines], frame.instance_on(number)
        kept = sorted(names, key=lambda name: (name != chosen.machine, name not in drawn))[:each]
        for at, shown in enumerate(one for one in machines if one.instance.machine in kept):
            name, history = shown.instance.machine, side.history
            has_several = history.counts[name] > 1
            is_plain = (
                len(machines) == 1 and not has_several and history.machines[name].key is not None
            )
            machine = name + f" #{shown.instance.number}" * (has_several and shown.is_singled_out)
            words = [side.name] * (len(frame.sides) > 1) + [machine] * (not is_plain)
            rows.append(TimelineRow(side, shown, ": ".join(words) or side.name, is_first=at == 0))
    return rows
