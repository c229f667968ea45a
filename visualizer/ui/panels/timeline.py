"""A row of states for each machine, the two clocks where there are two, and marks for trouble."""

from bisect import bisect_left
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from visualizer.analysis.findings import tick_findings
from visualizer.analysis.history import History
from visualizer.analysis.side import Side
from visualizer.analysis.transitions import Instance
from visualizer.model.events import top_of
from visualizer.playback.steps import Cursor
from visualizer.typeface import text_width
from visualizer.ui.frame import Frame, LastValueCache
from visualizer.ui.panels.bands import BAND, LONGEST, PAD, TickAxis, playhead
from visualizer.ui.shapes import TEXT, Layer, Rect, Target, around
from visualizer.ui.theme import ink

CLOCK = 17
WITH_CLOCKS, LIVE = 240, 600
"""The most ticks in view when the clocks are drawn, and the ticks by which live play grows."""
SHARE = 0.17
"""The timeline's largest share of the window's height. Rows that do not fit are dropped.

The chosen machine's row is always kept.
"""


class TimelineRow(NamedTuple):
    """A row of the timeline, which shows the states of one instance on one side."""

    side: Side
    instance: Instance
    label: str
    is_first: bool
    """Whether this is the side's first row, which carries that side's marks."""


class TimelineMark(NamedTuple):
    """A sign on the timeline for a difference, finding or failure. A click goes to its tick."""

    x: float
    y: float
    sign: str
    tick: int


class Timeline:
    """The timeline of a lesson, which remembers which ticks are in view."""

    def __init__(self) -> None:
        self._axis = TickAxis()
        self._rows: list[TimelineRow] = []
        self._finished: LastValueCache[Layer] = LastValueCache()
        self._troubled: dict[str, dict[tuple[History, int, bool], bool]] = {}
        """Whether each tick that was last in view has a finding, by side."""

    def height(self, frame: Frame, window: float) -> float:
        """Choose the rows that `draw` will draw, and return their height."""
        others = 2 * CLOCK * frame.has_clocks + PAD
        self._rows = _rows(frame, int((window * SHARE - others) // BAND))
        return len(self._rows) * BAND + others

    def draw(self, frame: Frame, rect: Rect) -> list[Layer]:
        run, tick = frame.room.run, frame.followed.tick
        axis, rows = self._axis, self._rows
        names = max(text_width(row.label, TEXT) for row in rows)
        indent = min(max(names, 52), 170 if len(rows) == len(run.sides) else 230) + 32
        axis.place(rect, indent)
        self._follow(frame)
        end = min(frame.last_shown + 1, axis.stop)
        marks = self._marks(frame, end)
        starts = [self._starts(row, end) for row in rows]
        # While playing, only the last band of each row grows from frame to frame.
        histories, view = [side.history for side in run.sides], (rect, axis.start, axis.span)
        key = (view, rows, histories, starts, marks, frame.colors, frame.theme)
        finished = self._finished.get(key, lambda: self._draw_finished(frame, rect, starts, marks))
        growing = self._draw_growing(frame, rect, starts, marks, end)

        x, height = axis.x(tick + 0.5), len(rows) * BAND + PAD
        cursor = playhead(frame.theme, rect, x, height, [*finished.shapes, *growing.shapes])
        if frame.has_clocks:
            cursor.box(
                Rect(x - 4.5, rect.y + height - 3, 9, 2 * CLOCK + 2), frame.theme.accent, 2, 2
            )
        return [finished, growing, cursor]

    def _follow(self, frame: Frame) -> None:
        """Keep the cursor in view. The view moves in jumps, and only when it has to."""
        axis, playback, tick = self._axis, frame.playback, frame.followed.tick
        length = len(playback.run.keys) + 1
        span = -(-length // LIVE) * LIVE if playback.improvised else length
        axis.span = min(max(span, 60), WITH_CLOCKS if frame.has_clocks else LONGEST)
        if length <= axis.span:
            axis.start = 0
        elif not axis.start <= tick < axis.stop:
            start = max(tick - axis.span // 3, 0)
            axis.start = start if playback.improvised else min(start, length - axis.span)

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

    def _starts(self, row: TimelineRow, end: int) -> list[int]:
        """The first tick of each bar in `row`. A bar shows one stay in a state."""
        track, start = row.side.history.tracks.get(row.instance), self._axis.start
        changes = self._in_view(track.ticks, end) if track else []
        is_made_later = track and track.key is None and start < track.ticks[0]
        return changes if is_made_later or start in changes[:1] else [start, *changes]

    def _draw_finished(
        self, frame: Frame, rect: Rect, starts: list[list[int]], marks: list[TimelineMark]
    ) -> Layer:
        layer, playback = Layer(rect), frame.playback
        layer.targets.append(
            self._axis.target(
                rect, lambda: playback.cursor.tick, lambda to: playback.seek(Cursor(to))
            )
        )
        for number, (_, instance, label, _) in enumerate(self._rows):
            row = self._axis.row(number)
            layer.text(
                rect.x + 8, row.centre[1], label, frame.theme.muted, room=row.x - rect.x - 16
            )
            if len(self._rows) > len(frame.sides):
                name = row._replace(x=rect.x, width=row.x - rect.x)
                layer.targets.append(Target(name, partial(frame.view.choice.choose, instance)))
            layer.box(row, frame.theme.panel, 4)
            self._draw_states(layer, frame, number, starts[number], marks)
        return layer

    def _draw_growing(
        self, frame: Frame, rect: Rect, starts: list[list[int]], marks: list[TimelineMark], end: int
    ) -> Layer:
        layer, theme = Layer(rect), frame.theme
        for number, ticks in enumerate(starts):
            self._draw_states(layer, frame, number, [*ticks[-1:], end], marks)
            if frame.room.question and self._axis.x(end) + 40 < rect.right:
                y = self._axis.row(number).centre[1]
                layer.text(self._axis.x(end) + 28, y, "?", theme.accent, TEXT, "bold")
        if frame.has_clocks:
            self._draw_clocks(layer, frame, len(starts), end)
        for x, y, sign, tick in marks:
            layer.targets.append(
                Target(around(x, y, 22, 22), partial(frame.playback.seek, Cursor(tick)))
            )
            layer.dot(x, y, 11, theme.window)
            layer.dot(x, y, 9, theme.bad)
            layer.text(x, y, sign, ink(theme.bad), TEXT, "bold", 0.5)
        return layer

    def _draw_states(
        self, layer: Layer, frame: Frame, number: int, ticks: list[int], marks: list[TimelineMark]
    ) -> None:
        """Draw timeline row `number`, with a bar for the state from each of `ticks` to the next."""
        (side, instance, _, _), row = self._rows[number], self._axis.row(number)
        taken = tuple(sorted(mark.x for mark in marks if abs(mark.y - row.centre[1]) < BAND - 2))
        for first, after in pairwise(ticks):
            if first < after:
                state = top_of(side.history.current(instance, first))
                layer.shapes += self._axis.band(frame, row, state, range(first, after), taken)

    def _draw_clocks(self, layer: Layer, frame: Frame, rows: int, end: int) -> None:
        axis, recording, theme = self._axis, frame.side.recording, frame.theme
        width = 2 * max(axis.track.width / axis.span // 4, 1)
        for row, name in enumerate(("update", "fixed")):
            y = axis.track.y + rows * BAND + row * CLOCK
            layer.text(layer.clip.x + 8, y + 7, name, theme.muted)
            for tick in range(max(axis.start, 1), end):
                if not row or recording.values(tick).fixed:
                    mark = Rect(axis.x(tick + 0.5) - width / 2, y + 2, width, CLOCK - 5)
                    layer.box(mark, theme.name if row else theme.line)

    def _in_view(self, ticks: list[int], end: int) -> list[int]:
        return ticks[bisect_left(ticks, self._axis.start) : bisect_left(ticks, end)]

    def _troubles(self, frame: Frame, side: Side, end: int) -> list[int]:
        """The ticks in view with a finding or a failure. Findings in the source go at tick 0."""
        history, start, known = side.history, self._axis.start, self._troubled.get(side.name, {})
        # A finding may depend on the ticks just after it, until awaited hooks have ended.
        unsettled = 0 if history.awaited[-1] else side.recording.last
        ticks = [0] * (start == 0 and bool(frame.room.source_findings(side)))
        troubled = self._troubled[side.name] = {}
        for tick in {*self._in_view(history.eventful, end), *[1] * (start <= 1 < end)}:
            if (key := (history, tick, tick < unsettled)) not in known:
                known[key] = any(tick_findings(side, frame.room.run.keys, tick))
            troubled[key] = known[key]
            if troubled[key]:
                ticks.append(tick)
        failed = side.recording.failure and start <= side.recording.last < end
        return sorted(ticks) + [side.recording.last] * bool(failed)


def _rows(frame: Frame, most: int) -> list[TimelineRow]:
    shown = [frame.view.choice.instances(side.history) for side in frame.sides]
    each = max(map(len, shown))
    while each > 1 and sum(min(len(instances), each) for instances in shown) > most:
        each -= 1
    rows = []
    for number, (side, instances) in enumerate(zip(frame.sides, shown, strict=True)):
        first = 0
        if len(instances) > each:
            chosen = frame.instance_on(number).machine
            first = max([i.machine for i in instances].index(chosen) - each + 1, 0)
        for at, instance in enumerate(instances[first : first + each]):
            has_several = (instance.machine, 1) in side.history.tracks
            machine = instance.machine + f" #{instance.number}" * has_several
            words = [side.name] * (len(shown) > 1), [machine] * (len(instances) > 1 or has_several)
            label = ": ".join([*words[0], *words[1]]) or side.name
            rows.append(TimelineRow(side, instance, label, is_first=at == 0))
    return rows
