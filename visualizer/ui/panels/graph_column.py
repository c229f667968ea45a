"""The graphs of a game's machines, one above another, each laid out while the game plays on."""

from collections import defaultdict
from concurrent.futures import Executor, Future
from copy import copy
from functools import lru_cache, partial
from typing import NamedTuple

from msgspec.structs import replace

from visualizer.model.machine import Edge, Machine
from visualizer.model.picture import Point
from visualizer.ui.frame import Frame, ShownMachine
from visualizer.ui.layouts import LayOut
from visualizer.ui.panels import stack
from visualizer.ui.panels.machine import MachinePanel
from visualizer.ui.panels.tagged_diagram import Placed, TaggedDiagram
from visualizer.ui.regions import GAP
from visualizer.ui.shapes import Layer, Rect, Target, around, pill_width

MOST_EDGES, MOST_LABELS = 14, 40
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


class FittedGraph:
    """One machine's graph, which shrinks to fit. Given an executor, it is laid out there."""

    def __init__(self, lay_out: LayOut, executor: Executor | None) -> None:
        self.diagram = TaggedDiagram()
        self._new_panel = partial(MachinePanel, lay_out, is_resized=False)
        self._executor = executor
        self._ready: LaidOut | None = None
        self._coming: Future[LaidOut] | None = None

    @property
    def busy(self) -> bool:
        return self._coming is not None or bool(self._ready and self._ready.panel.busy)

    def update(self, seconds: float) -> None:
        if self._ready:
            self._ready.panel.update(seconds)

    def place(self, machine: Machine, state: str | None, area: Rect) -> Placed | None:
        """The last finished picture, scaled to `area`, or None while the first is being made."""
        if not (ready := self._lay_out(machine, area)):
            return None
        room = ready.room
        scale = min(area.width / room.width, area.height / room.height)
        least = min(SMALLEST_ZOOM * room.width / ready.size[0], 1)
        _, picture, _, (x, y), zoom = ready.panel.place(ready.machine, state, room, least)
        corner = around(*area.centre, room.width * scale, room.height * scale)
        offset = (corner.x + x * scale, corner.y + y * scale)
        return Placed(ready.machine, picture, area, offset, zoom * scale)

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


class GraphColumn:
    """The graphs of the machines that fit in a tall panel, and tabs for the other machines."""

    def __init__(self, lay_out: LayOut, executor: Executor | None) -> None:
        self.shown: dict[str, Rect] = {}
        """The rectangle of each machine that was shown on the last frame."""
        self._graphs: dict[str, FittedGraph] = defaultdict(partial(FittedGraph, lay_out, executor))
        self._subject: object = None

    @property
    def busy(self) -> bool:
        return any(self._graphs[name].busy for name in self.shown)

    def update(self, seconds: float) -> None:
        for name in self.shown:
            self._graphs[name].update(seconds)

    def draw(self, frame: Frame, rect: Rect, most: int) -> list[Layer]:
        """Draw the graphs of at most `most` machines."""
        if frame.subject != self._subject:
            self._subject = frame.subject
            self._graphs.clear()
        machines, base = frame.machines[frame.followed_side], Layer(rect)
        chosen = _fitting(frame, rect.height, most)
        if len(chosen) < len(machines):
            chosen = _fitting(frame, rect.height - TABS, most)
            _tabs(base, frame, [shown for shown in machines if shown not in chosen])
            rect = rect._replace(height=rect.height - TABS)
        if not machines:
            base.box(rect, frame.theme.panel, 9)
            for row, line in enumerate(NO_MACHINE):
                x, y = rect.centre
                base.text(x, y + 28 * row - 14, line, frame.theme.muted, 18, align=0.5)
        layers, top, self.shown = [base], rect.y, {}
        share = (rect.height + GAP) / max(sum(chosen.values()), 1)
        for shown, height in chosen.items():
            cell = Rect(rect.x, round(top), rect.width, round(height * share) - GAP)
            layers += self._draw_one(frame, shown, cell)
            self.shown[shown.instance.machine], top = cell, top + height * share
        return layers

    def _draw_one(self, frame: Frame, shown: ShownMachine, cell: Rect) -> list[Layer]:
        moment, instance, base = frame.followed, shown.instance, Layer(cell, frame.theme.panel)
        graph, body = self._graphs[instance.machine], _title(base, frame, shown)
        stack.draw(base, frame, instance, body)
        machine = _bundled(moment.machines[instance.machine])
        area = stack.beside(frame, instance, body)
        if placed := graph.place(machine, moment.state_of(instance), area):
            return [base, *graph.diagram.draw(frame, shown, placed, {})]
        base.text(*area.centre, "Laying out the graph…", frame.theme.muted, align=0.5)
        return [base]


@lru_cache(maxsize=32)
def _bundled(machine: Machine) -> Machine:
    """Simplify a large machine for drawing, by merging the edges that have the same two ends.

    If more than `MOST_LABELS` edges remain, their labels are dropped too.
    """
    if len(machine.edges) <= MOST_EDGES:
        return machine
    bundles: dict[tuple[str, str], list[Edge]] = defaultdict(list)
    for edge in machine.edges:
        bundles[edge.source, edge.target].append(edge)
    drawn = [
        Edge(*ends, f"{len(bundle)} ways") if bundle[1:] else bundle[0]
        for ends, bundle in bundles.items()
    ]
    edges = [replace(edge, label="") for edge in drawn] if drawn[MOST_LABELS:] else drawn
    return replace(machine, edges=tuple(edges))


def _fitting(frame: Frame, height: float, most: int) -> dict[ShownMachine, int]:
    """Choose the machines whose graphs fit in `height`, by rank. Map each to its least height."""
    machines, chosen = frame.machines[frame.followed_side], dict[ShownMachine, int]()
    for shown in sorted(machines, key=lambda shown: shown.rank):
        states = len(frame.followed.machines[shown.instance.machine].states)
        least = next(least for count, least in HEIGHTS if states <= count)
        if not chosen or (sum(chosen.values()) + least <= height and len(chosen) < most):
            chosen[shown] = least
    return {shown: chosen[shown] for shown in machines if shown in chosen}


def _title(layer: Layer, frame: Frame, shown: ShownMachine) -> Rect:
    """Draw a machine's title, and return the area left for the graph below or beside the title."""
    theme, rect, (name, number) = frame.theme, layer.clip, shown.instance
    count = sum(instance.machine == name for instance in frame.followed.configuration)
    is_there = shown.instance in frame.followed.configuration
    y = rect.y + TITLE / 2 + 3
    fill, color = (theme.accent, None) if shown.is_followed else (theme.raised, theme.text)
    is_low = rect.height < LOW
    room = rect.width * (0.3 if is_low else 0.6)
    pill = layer.pill(rect.x + 8, y, name, fill, color, align=0, room=room)
    note = f"{count} instances" if count > 1 else "" if count else "no instance now"
    if shown.is_singled_out and is_low:
        note = f"following #{number}" if is_there else f"no #{number} now"
    elif shown.is_singled_out:
        among = f", one of {count}" * (count > 1) if is_there else ", which is not there"
        note = f"following #{number}{among}"
    if is_low:
        place = Rect(pill.x + 2, rect.y + TITLE, max(pill.width, NOTE), TITLE)
        area = rect._replace(x=place.right, width=rect.right - place.right)
    else:
        place = Rect(pill.right + 10, rect.y + 3, min(rect.right - pill.right - 20, 260), TITLE)
        area = Rect(rect.x, rect.y + TITLE, rect.width, rect.height - TITLE)
    layer.text(place.x, place.centre[1], note, theme.muted, room=place.width)
    layer.targets.append(Target(rect, partial(frame.on.choose_instance, shown.instance)))
    if count > 1:
        layer.targets.append(Target(place, partial(frame.on.next_instance, name)))
    return area


def _tabs(layer: Layer, frame: Frame, machines: list[ShownMachine]) -> None:
    theme, rect = frame.theme, layer.clip
    x, y = rect.x, rect.bottom - TABS / 2 + 3
    for number, shown in enumerate(machines):
        name = shown.instance.machine
        rest = frame.with_hotkey(f"{len(machines) - number} more", "machine")
        if x + pill_width(name) > rect.right - pill_width(rest) * (shown != machines[-1]):
            layer.text(x + 4, y, rest, theme.muted)
            return
        tab = layer.pill(x, y, name, theme.raised, theme.text, align=0)
        layer.targets.append(Target(tab, partial(frame.on.choose_instance, shown.instance)))
        x = tab.right + 6
