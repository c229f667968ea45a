"""All that is shown of one machine: its graph and, unless every label fits, the list of ways."""

from concurrent.futures import Executor, Future
from copy import copy
from functools import partial
from typing import NamedTuple

from visualizer.analysis.ways import way_in
from visualizer.model.machine import Machine
from visualizer.model.picture import Picture, Point
from visualizer.ui.frame import Frame, ShownMachine
from visualizer.ui.layouts import LayOut
from visualizer.ui.panels import ways_list
from visualizer.ui.panels.machine import MachinePanel
from visualizer.ui.panels.structure import structure_of
from visualizer.ui.panels.tagged_diagram import Placed, TaggedDiagram
from visualizer.ui.shapes import Layer, Rect, around

MOST_LABELS = 14
"""The most labels that are worth trying to fit, in a panel of up to `USUAL_AREA`."""
USUAL_AREA = 640 * 360
SMALLEST_ZOOM = 0.7
"""The zoom below which a graph is scrolled to its active state, and shrinks no more."""
ROOMIER = 0.8
"""The zoom at which a graph that does not fit is laid out again, to use all the width."""


class LaidOut(NamedTuple):
    """The layout of `machine` for an area of the given `size`."""

    machine: Machine
    size: Point
    panel: MachinePanel
    drawn: Machine
    """The machine as the picture has it."""
    room: Rect
    """The area used for the layout, which is larger than the graph's if that is scaled down."""
    has_list: bool


class MachineGraph:
    """One machine's graph and list."""

    def __init__(
        self, lay_out: LayOut, may_shrink: bool = False, executor: Executor | None = None
    ) -> None:
        """Make a graph that is laid out by `lay_out`, in the background if there is an `executor`.

        One that `may_shrink` is arranged afresh for each size, and is scaled down to fit.
        """
        self._diagram, self._list = TaggedDiagram(), ways_list.WaysList()
        self._new_panel = partial(MachinePanel, lay_out, is_resized=not may_shrink)
        self._may_shrink, self._executor = may_shrink, executor
        self._ready: LaidOut | None = None
        self._coming: Future[LaidOut] | None = None

    @property
    def picture(self) -> Picture | None:
        return self._ready.panel.picture if self._ready else None

    @property
    def busy(self) -> bool:
        return self._coming is not None or bool(self._ready and self._ready.panel.busy)

    def update(self, seconds: float) -> None:
        if self._ready:
            self._ready.panel.update(seconds)

    def fits(self, machine: Machine, area: Rect) -> bool:
        """Whether the whole graph of `machine`, with every label, is legible in `area`."""
        ready = self._lay_out(machine, area)
        return bool(ready and not ready.has_list)

    def draw(self, frame: Frame, shown: ShownMachine, machine: Machine, area: Rect) -> list[Layer]:
        """Draw the last finished layout in `area`, or a few words while the first is being made."""
        if not (ready := self._lay_out(machine, area)):
            waiting = Layer(area)
            waiting.text(*area.centre, "Laying out the graph…", frame.theme.muted, align=0.5)
            return [waiting]
        instance, moment = shown.instance, frame.followed
        came = way_in(frame.side.history, moment, instance)
        for_graph, for_list = (
            ways_list.split(area, ready.machine) if ready.has_list else (area, None)
        )
        placed = self._placed(ready, moment.state_of(instance), for_graph)
        marks = frame.marks(instance)
        layers = self._diagram.draw(frame, shown, placed, marks, came.edge if came else None)
        if for_list:
            layers.append(self._list.draw(frame, machine, instance, for_list))
        return layers

    def _placed(self, ready: LaidOut, state: str | None, area: Rect) -> Placed:
        room = ready.room
        scale = min(area.width / room.width, area.height / room.height)
        least = min(SMALLEST_ZOOM / scale, 1) if self._may_shrink else 1
        picture, (x, y), zoom = ready.panel.place(ready.drawn, state, room, least)
        corner = around(*area.centre, room.width * scale, room.height * scale)
        offset = (corner.x + x * scale, corner.y + y * scale)
        return Placed(ready.machine, picture, area, offset, zoom * scale, ready.has_list)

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
        whole = Rect(0, 0, *size)
        if self._may_shrink and last and last.size != size:
            last = None
        panel = copy(last.panel) if last else self._new_panel()
        most = MOST_LABELS * max(whole.width * whole.height / USUAL_AREA, 1)
        is_crowded = sum(bool(edge.text) for edge in machine.edges) > most
        if not is_crowded and panel.fits(machine, whole, with_labels=True):
            return LaidOut(machine, size, panel, machine, whole, has_list=False)
        drawn = structure_of(machine) if is_crowded else machine
        room, _ = ways_list.split(whole, machine)
        if self._may_shrink and last and last.has_list:
            panel, room = copy(last.panel), last.room
        elif self._may_shrink and not (panel := self._new_panel()).fits(drawn, room):
            panel, room = self._new_panel(), Rect(0, 0, room.width / ROOMIER, room.height / ROOMIER)
        panel.place(drawn, None, room)  # Lay it out now, off the window's thread.
        return LaidOut(machine, size, panel, drawn, room, has_list=True)
