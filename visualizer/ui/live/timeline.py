"""Rows for the first machines: their states over time or, with many instances, their changes."""

from bisect import bisect_left, bisect_right

from visualizer.analysis.live.machines import GameInstance, GameMachine
from visualizer.model.events import top_of
from visualizer.playback.live_game import LiveGame
from visualizer.ui.frame import LastValueCache
from visualizer.ui.live.actions import GameView
from visualizer.ui.panels.bands import BAND, LONGEST, PAD, TickAxis, playhead
from visualizer.ui.panels.diagram import colors_of
from visualizer.ui.shapes import Layer, Rect

ROWS, INDENT = 3, 170
HEIGHT = ROWS * BAND + PAD
SPANS = (300, 600)
"""The ticks in view, while a run is short."""
GRAIN = 4
"""The ticks by which the bands grow at a time, while playing."""


class GameTimeline:
    """The timeline of a game, which remembers which ticks are in view."""

    def __init__(self) -> None:
        self._axis = TickAxis()
        self._bands: LastValueCache[Layer] = LastValueCache()

    def draw(self, view: GameView, machines: list[GameMachine], rect: Rect) -> list[Layer]:
        axis, game, theme, last = self._axis, view.game, view.theme, view.game.history.last
        axis.span = next((span for span in SPANS if last < span), LONGEST)
        axis.place(rect, INDENT)
        if not axis.start <= game.tick < axis.stop:
            axis.start = max(game.tick - axis.span // 2, 0)
        end = min(last + 1 - last % GRAIN * game.playing, axis.stop)
        rows = [(machine, _instances(game, machine)) for machine in machines[:ROWS]]
        key = (game.history, rect, axis.start, end, rows, theme, game.run.failure)
        bands = self._bands.get(key, lambda: self._draw_bands(view, rows, rect, end))
        x, height = round(axis.x(game.tick + 0.5)), max(len(rows), 1) * BAND + PAD
        return [bands, playhead(theme, rect, x, height, bands.shapes)]

    def _draw_bands(
        self,
        view: GameView,
        rows: list[tuple[GameMachine, list[GameInstance] | None]],
        rect: Rect,
        end: int,
    ) -> Layer:
        layer, axis, game, theme = Layer(rect), self._axis, view.game, view.theme
        layer.targets.append(axis.target(rect, lambda: game.tick, game.seek))
        layer.box(axis.track, theme.panel, 4)
        for number, (machine, instances) in enumerate(rows):
            row, followed = axis.row(number), game.followed_number(machine)
            label = machine.name + f" #{followed}" * (followed is not None)
            layer.text(rect.x + 8, row.centre[1], label, theme.muted, room=INDENT - 16)
            layer.box(row, theme.panel, 4)
            if instances is None:
                self._draw_marks(layer, view, machine, row, end)
            for instance in instances or ():
                self._draw_states(layer, view, instance, row, end)
        if game.run.failure and axis.start <= game.history.last < end:
            x, y = axis.x(end) + 12, axis.track.centre[1]
            layer.dot(x, y, 9, theme.bad)
            layer.text(x, y, "!", theme.window, face="bold", align=0.5)
        return layer

    def _draw_states(
        self, layer: Layer, view: GameView, instance: GameInstance, row: Rect, end: int
    ) -> None:
        ticks, colors = instance.ticks, colors_of(view.theme, instance.machine.machine)
        end = min(end, instance.gone or end)
        tick = max(self._axis.start, ticks[0])
        while tick < end:
            count = bisect_right(ticks, tick)
            # A band narrower than this could not be seen.
            after = min(max(ticks[count], tick + 2) if count < len(ticks) else end, end)
            state = top_of(view.game.history.after(instance.changes[count - 1]))
            layer.shapes += self._axis.band(colors, row, state, range(tick, after))
            tick = after

    def _draw_marks(
        self, layer: Layer, view: GameView, machine: GameMachine, row: Rect, end: int
    ) -> None:
        history, colors = view.game.history, colors_of(view.theme, machine.machine)
        first, after = (bisect_left(history.ticks, tick) for tick in (self._axis.start, end))
        marks = {
            history.ticks[at] // GRAIN: at
            for at in range(first, after)
            if history.instances[at].machine is machine
        }
        for at in marks.values():
            mark = row._replace(x=self._axis.x(history.ticks[at]), width=3)
            layer.box(mark, colors.color(top_of(history.after(at))))


def _instances(game: LiveGame, machine: GameMachine) -> list[GameInstance] | None:
    """The instances of `machine` whose states its row of the timeline shows.

    It is None if the machine has many instances at once and the user is following none of them.
    """
    if (number := game.followed_number(machine)) is not None:
        return machine.instances[number : number + 1]
    return None if machine.has_many else machine.instances[-20:]
