"""The machines of a game, one above another, with a count on each state where there are many."""

from collections import Counter
from concurrent.futures import Executor, Future
from copy import copy
from functools import partial
from typing import NamedTuple

from visualizer.analysis.live.machines import GameMachine
from visualizer.analysis.transitions import Transition
from visualizer.model.events import stack_of, top_of
from visualizer.model.machine import Machine
from visualizer.model.picture import Point
from visualizer.playback.live_game import LiveGame
from visualizer.ui.frame import LastValueCache
from visualizer.ui.layouts import LayOut
from visualizer.ui.live.actions import GameView
from visualizer.ui.panels import stack, tags
from visualizer.ui.panels.diagram import colors_of
from visualizer.ui.panels.machine import MachinePanel
from visualizer.ui.panels.tagged_diagram import Showing, TaggedDiagram
from visualizer.ui.regions import GAP
from visualizer.ui.shapes import Layer, Rect, Target, around, pill_width
from visualizer.ui.theme import Theme

TITLE, TABS, NOTE = 28, 30, 116
LOW = 157
"""The height below which a panel has its title beside its graph."""
SMALLEST_ZOOM = 0.7
"""The zoom below which a graph is scrolled to its active state, and shrinks no more."""
ROOMIER = 0.8
"""The zoom at which a graph that does not fit is laid out again, to use all the width."""
HEIGHTS = ((3, 140), (4, 165), (7, 200), (999, 280))
"""Pairs of a number of states and the least height for a graph with up to that many."""
NO_MACHINE = ("No machine has shown itself yet.", "Play on, or name one: --machine Player.mode")


class LaidOut(NamedTuple):
    """A panel that has laid out `machine` for an area of the given `size`."""

    panel: MachinePanel
    machine: Machine
    size: Point
    room: Rect
    """The area used for the layout, which is larger than `size` if the graph is scaled down."""


class GameGraph:
    """One machine's graph. Given an executor, it lays itself out there while the game plays on."""

    def __init__(self, lay_out: LayOut, executor: Executor | None) -> None:
        self._new_panel = partial(MachinePanel, lay_out, is_resized=False)
        self._executor = executor
        self._ready: LaidOut | None = None
        self._coming: Future[LaidOut] | None = None
        self._diagram = TaggedDiagram()
        self._counts: LastValueCache[Counter[str | None]] = LastValueCache()

    @property
    def busy(self) -> bool:
        return self._coming is not None or bool(self._ready and self._ready.panel.busy)

    def update(self, seconds: float) -> None:
        if self._ready:
            self._ready.panel.update(seconds)

    def draw(self, view: GameView, machine: GameMachine, rect: Rect) -> list[Layer]:
        game, theme, history = view.game, view.theme, view.game.history
        present, lit = game.present(machine), game.lit(machine)
        current = history.after(lit.latest(game.upto)) if lit else None
        colors, base = colors_of(theme, machine.machine), Layer(rect, theme.panel)
        area = _title(base, view, machine, len(present))
        if machine.read.is_stack or isinstance(current, tuple):
            area = area._replace(width=area.width - stack.WIDTH)
            column = Rect(area.right, area.y, stack.WIDTH, area.height)
            stack.draw(base, colors, stack_of(current), column)
        if not (ready := self._lay_out(machine.machine, area)):
            base.text(*area.centre, "Laying out the graph…", theme.muted, align=0.5)
            return [base]
        state = top_of(current)
        # Until a picture for this area is ready, the last one is scaled to it.
        room = ready.room
        scale = min(area.width / room.width, area.height / room.height)
        least = min(SMALLEST_ZOOM * room.width / ready.size[0], 1)
        picture, (x, y), zoom = ready.panel.place(ready.machine, state, room, least)
        corner = around(*area.centre, room.width * scale, room.height * scale)
        offset, zoom = (corner.x + x * scale, corner.y + y * scale), zoom * scale
        animation = game.animations.get(machine.name)
        told = _told(game, machine)
        edges = [flash.edge for flash in animation.shown] if animation and game.playing else []
        edges += [machine.arrow(told)] if told and told.edge else []
        showing: Showing = (picture, state, {}, set(filter(None, edges)))
        counts = self._counts.get(
            (history, game.upto, len(present)),
            lambda: Counter(top_of(history.after(i.latest(game.upto))) for i in present),
        )
        groups = [_count_tags(theme, counts), _phase_tags(theme, told)]
        still, tagged = self._diagram.draw(colors, colors, showing, groups)
        moving = Layer(area)
        tags.animate(moving, animation, theme.accent, picture)
        return [base, *(part.placed(area, offset, zoom) for part in (still, moving, tagged))]

    def _lay_out(self, machine: Machine, area: Rect) -> LaidOut | None:
        """Start laying out `machine` for `area` if needed, and return the last finished layout."""
        if self._coming and self._coming.done():
            self._ready, self._coming = self._coming.result(), None
        ready, size = self._ready, (area.width, area.height)
        if not self._coming and not (ready and (ready.machine, ready.size) == (machine, size)):
            if self._executor:
                self._coming = self._executor.submit(self._prepare, ready, machine, size)
            else:
                self._ready = self._prepare(ready, machine, size)
        return self._ready

    def _prepare(self, last: LaidOut | None, machine: Machine, size: Point) -> LaidOut:
        if last and last.size == size:
            panel, room = copy(last.panel), last.room
        else:
            panel, room = self._new_panel(), Rect(0, 0, *size)
            if not panel.fits(machine, room):
                panel, room = self._new_panel(), Rect(0, 0, *(side / ROOMIER for side in size))
        panel.fits(machine, room)
        return LaidOut(panel, machine, size, room)


def _told(game: LiveGame, machine: GameMachine) -> Transition | None:
    """The transition that the game is paused on, or None if it is not one of `machine`'s."""
    at, history = game.change, game.history
    if game.playing or at is None or history.instances[at].machine is not machine:
        return None
    return history.transition(at) if history.ticks[at] == game.tick else None


def _count_tags(theme: Theme, counts: Counter[str | None]) -> list[tuple[str | None, tags.Tag]]:
    if counts.total() < 2:
        return []
    return [(state, (f"×{counts[state]}", theme.text, None)) for state in sorted(counts, key=str)]


def _phase_tags(theme: Theme, told: Transition | None) -> list[tuple[str | None, tags.Tag]]:
    if not told:
        return []
    found: list[tuple[str | None, tags.Tag]] = [
        (phase.state, (f"{number} {phase.kind}", theme.accent, None))
        for number, phase in enumerate(told.phases, 1)
        if len(told.phases) > 1
    ]
    is_unknown = told.source and not told.edge and not told.is_pop
    return found + [(told.target, ("edge unknown", theme.raised, theme.text))] * bool(is_unknown)


def _title(layer: Layer, view: GameView, machine: GameMachine, count: int) -> Rect:
    """Draw `machine`'s title, and return the area left for the graph below or beside the title."""
    game, theme, rect = view.game, view.theme, layer.clip
    is_followed, number = game.followed == machine.name, game.followed_number(machine)
    y = rect.y + TITLE / 2 + 3
    fill, color = (theme.accent, None) if is_followed else (theme.raised, theme.text)
    is_low = rect.height < LOW
    room = rect.width * (0.3 if is_low else 0.6)
    pill = layer.pill(rect.x + 8, y, machine.name, fill, color, align=0, room=room)
    note = f"{count} instances" if count > 1 else "" if count else "no instance now"
    if number is not None and is_low:
        note = f"following #{number}" if game.lit(machine) else f"no #{number} now"
    elif number is not None:
        among = f", one of {count}" * (count > 1) if game.lit(machine) else ", which is not there"
        note = f"following #{number}{among}"
    if is_low:
        place = Rect(pill.x + 2, rect.y + TITLE, max(pill.width, NOTE), TITLE)
        area = rect._replace(x=place.right, width=rect.right - place.right)
    else:
        place = Rect(pill.right + 10, rect.y + 3, min(rect.right - pill.right - 20, 260), TITLE)
        area = Rect(rect.x, rect.y + TITLE, rect.width, rect.height - TITLE)
    layer.text(place.x, place.centre[1], note, theme.muted, room=place.width)
    layer.targets.append(Target(rect, partial(game.follow, None if is_followed else machine.name)))
    if count > 1:
        layer.targets.append(Target(place, partial(game.next_instance, machine.name)))
    return area


class GameGraphs:
    """The graphs of the machines that fit in the window, and tabs for the other machines.

    Machines that keep changing state are preferred.
    """

    def __init__(self, lay_out: LayOut, executor: Executor | None) -> None:
        self.shown: dict[GameMachine, Rect] = {}
        """The rectangle of each machine that was shown on the last frame."""
        self._make = partial(GameGraph, lay_out, executor)
        self._graphs: dict[str, GameGraph] = {}

    @property
    def busy(self) -> bool:
        return any(self._graphs[machine.name].busy for machine in self.shown)

    def update(self, seconds: float) -> None:
        for machine in self.shown:
            self._graphs[machine.name].update(seconds)

    def draw(self, view: GameView, rect: Rect) -> list[Layer]:
        machines, base = view.game.history.machines, Layer(rect)
        chosen = _fitting(view, machines, rect.height)
        if len(chosen) < len(machines):
            chosen = _fitting(view, machines, rect.height - TABS)
            _tabs(base, view, [machine for machine in machines if machine not in chosen])
            rect = rect._replace(height=rect.height - TABS)
        if not machines:
            base.box(rect, view.theme.panel, 9)
            for row, line in enumerate(NO_MACHINE):
                x, y = rect.centre
                base.text(x, y + 28 * row - 14, line, view.theme.muted, 18, align=0.5)
        layers, top, self.shown = [base], rect.y, {}
        share = (rect.height + GAP) / max(sum(map(_height, chosen)), 1)
        for machine in chosen:
            cell = Rect(rect.x, round(top), rect.width, round(_height(machine) * share) - GAP)
            if machine.name not in self._graphs:
                self._graphs[machine.name] = self._make()
            layers += self._graphs[machine.name].draw(view, machine, cell)
            self.shown[machine], top = cell, top + _height(machine) * share
        return layers


def _height(machine: GameMachine) -> int:
    return next(height for states, height in HEIGHTS if len(machine.machine.states) <= states)


def _fitting(view: GameView, machines: list[GameMachine], height: float) -> list[GameMachine]:
    """Choose the `machines` whose graphs fit in `height`.

    The followed machine is always chosen, or else the machine whose transition the game is paused
    on.
    """
    game = view.game
    first = game.followed
    if not first and not game.playing and game.change is not None:
        first = game.history.instances[game.change].machine.name
    chosen: list[GameMachine] = []
    scenes = next((m for m in machines if m.is_outermost and m.has_moved), None)
    for machine in sorted(machines, key=lambda m: (m.name != first, m != scenes, -m.moves)):
        is_alone = chosen and game.followed and view.zoom == "graph"
        if not chosen or (sum(map(_height, (*chosen, machine))) <= height and not is_alone):
            chosen.append(machine)
    return [machine for machine in machines if machine in chosen]


def _tabs(layer: Layer, view: GameView, machines: list[GameMachine]) -> None:
    theme, rect = view.theme, layer.clip
    x, y = rect.x, rect.bottom - TABS / 2 + 3
    for number, machine in enumerate(machines):
        rest = f"{len(machines) - number} more · V"
        if x + pill_width(machine.name) > rect.right - pill_width(rest) * (machine != machines[-1]):
            layer.text(x + 4, y, rest, theme.muted)
            return
        tab = layer.pill(x, y, machine.name, theme.raised, theme.text, align=0)
        layer.targets.append(Target(tab, partial(view.game.follow, machine.name)))
        x = tab.right + 6
