"""Rows for the first machines: their states over time or, for a crowd, a mark for each change."""

from bisect import bisect_left, bisect_right
from functools import partial

from visualizer.analysis.live.machines import GameInstance, GameMachine
from visualizer.course.live_game import LiveGame
from visualizer.model.events import top_of
from visualizer.ui.frame import Kept
from visualizer.ui.live.actions import GameView
from visualizer.ui.live.graphs import colors_of
from visualizer.ui.panels.bands import band_shapes, playhead
from visualizer.ui.panels.timeline import BAND, LONGEST, PAD
from visualizer.ui.shapes import Layer, Rect, Target

ROWS, INDENT = 3, 170
HEIGHT = ROWS * BAND + PAD
SPANS = (300, 600)
"""The ticks in view, while a run is short."""
GRAIN = 4
"""While playing, the bands grow by so many ticks at a time."""


class GameTimeline:
    """It remembers which ticks are in view."""

    def __init__(self) -> None:
        self._start, self._span = 0, LONGEST
        self._track = Rect(0, 0, 1, 1)
        self._bands: Kept[Layer] = Kept()

    def draw(self, view: GameView, machines: list[GameMachine], rect: Rect) -> list[Layer]:
        game, theme = view.game, view.theme
        self._span = next((span for span in SPANS if game.history.last < span), LONGEST)
        self._track = Rect(rect.x + INDENT, rect.y + PAD / 2, rect.width - INDENT - 10, BAND - 2)
        if not self._start <= game.tick < self._start + self._span:
            self._start = max(game.tick - self._span // 2, 0)
        last = game.history.last
        end = min(last + 1 - last % GRAIN * game.playing, self._start + self._span)
        rows = [(machine, _instances(game, machine)) for machine in machines[:ROWS]]
        key = (game.history, rect, self._start, end, rows, theme, game.run.failure)
        bands = self._bands.get(key, lambda: self._draw_bands(view, rows, rect, end))
        x, height = round(self._x(game.tick + 0.5)), max(len(rows), 1) * BAND + PAD
        return [bands, playhead(theme, rect, x, height, bands.shapes)]

    def _x(self, tick: float) -> float:
        return self._track.x + (tick - self._start) / self._span * self._track.width

    def _seek(self, game: LiveGame, x: float) -> None:
        share = min(max((x - self._track.x) / self._track.width, 0), 0.9999)
        game.seek(self._start + int(share * self._span))

    def _draw_bands(
        self,
        view: GameView,
        rows: list[tuple[GameMachine, list[GameInstance] | None]],
        rect: Rect,
        end: int,
    ) -> Layer:
        layer, game, theme = Layer(rect), view.game, view.theme
        layer.targets.append(
            Target(
                rect,
                drag=partial(self._seek, game),
                scroll=lambda notches: game.seek(game.tick - round(notches * self._span / 20)),
            )
        )
        layer.box(self._track, theme.panel, 4)
        for number, (machine, instances) in enumerate(rows):
            row = self._track._replace(y=self._track.y + number * BAND)
            name, followed = game.followed or (None, None)
            label = machine.name + f" #{followed}" * (name == machine.name and followed is not None)
            layer.text(rect.x + 8, row.centre[1], label, theme.muted, room=INDENT - 16)
            layer.box(row, theme.panel, 4)
            if instances is None:
                self._draw_marks(layer, view, machine, row, end)
            for instance in instances or ():
                self._draw_states(layer, view, instance, row, end)
        if game.run.failure and self._start <= game.history.last < end:
            layer.dot(self._x(end) + 12, self._track.centre[1], 9, theme.bad)
            layer.text(
                self._x(end) + 12, self._track.centre[1], "!", theme.window, face="bold", align=0.5
            )
        return layer

    def _draw_states(
        self, layer: Layer, view: GameView, instance: GameInstance, row: Rect, end: int
    ) -> None:
        ticks, colors = instance.ticks, colors_of(view.theme, instance.machine.machine)
        end = min(end, instance.gone or end)
        tick = max(self._start, ticks[0])
        while tick < end:
            count = bisect_right(ticks, tick)
            # A band narrower than this could not be seen.
            after = min(max(ticks[count], tick + 2) if count < len(ticks) else end, end)
            state = top_of(view.game.history.after(instance.changes[count - 1]))
            band = row._replace(x=self._x(tick), width=max(self._x(after) - self._x(tick) - 1, 1))
            color = colors.color(state) if state else view.theme.raised
            layer.shapes += band_shapes(band, state or "no state", color, ())
            tick = after

    def _draw_marks(
        self, layer: Layer, view: GameView, machine: GameMachine, row: Rect, end: int
    ) -> None:
        history, colors = view.game.history, colors_of(view.theme, machine.machine)
        changes = range(bisect_left(history.ticks, self._start), bisect_left(history.ticks, end))
        marks = {
            history.ticks[at] // GRAIN: at
            for at in changes
            if history.instances[at].machine is machine
        }
        for at in marks.values():
            mark = row._replace(x=self._x(history.ticks[at]), width=3)
            layer.box(mark, colors.color(top_of(history.after(at))))


def _instances(game: LiveGame, machine: GameMachine) -> list[GameInstance] | None:
    """Those whose states fill the row, one after another. None for a crowd."""
    name, number = game.followed or (None, None)
    if name == machine.name and number is not None:
        return machine.instances[number : number + 1]
    return None if machine.is_crowd else machine.instances[-20:]
