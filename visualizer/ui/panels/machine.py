"""One machine's live graph: its picture, and which part of that is in view."""

import math

from msgspec.structs import replace

from visualizer.model.machine import BACK, Machine
from visualizer.model.picture import ARROW_LENGTH, PSEUDO_NODES, Picture, Point
from visualizer.ui.layouts import LayOut
from visualizer.ui.panels import tags
from visualizer.ui.panels.diagram import length_of
from visualizer.ui.shapes import Rect

SMALL = 6
USUAL = (628, 239)
"""The panel size that a graph of up to SMALL states is arranged for, and magnified from."""
FEW_EDGES = 7
"""The number of edges above which a graph is magnified less, to leave room for labels."""


class MachinePanel:
    """One machine's graph. It keeps its picture, so that states stay where they are."""

    def __init__(self, lay_out: LayOut, is_resized: bool = True) -> None:
        """Make a panel that arranges its graphs with `lay_out`.

        If `is_resized`, a small graph is first arranged for the size `USUAL`, then adapted to the
        panel. Otherwise it is arranged for the panel's own size.
        """
        self.picture: Picture | None = None
        self._is_resized = is_resized
        self._lay_out = lay_out
        self._model: Picture | None = None
        """The picture from which each size's picture is made, so that resizing causes no drift."""
        self._laid_out = (Machine(), 0.0, 0.0)
        self._pan: Point | None = None
        self._goal: Point = (0, 0)

    @property
    def busy(self) -> bool:
        return self._pan is not None and self._pan != self._goal

    def update(self, seconds: float) -> None:
        if self._pan is not None:
            share = min(seconds * 14, 1)
            x, y = (at + (to - at) * share for at, to in zip(self._pan, self._goal, strict=True))
            self._pan = (
                self._goal if abs(x - self._goal[0]) + abs(y - self._goal[1]) < 2 else (x, y)
            )

    def fits(self, machine: Machine, area: Rect, with_labels: bool = False) -> bool:
        """Whether the whole graph of `machine` is legible in `area`, `with_labels` or without."""
        _, view = _view(machine, area)
        picture = self._picture(machine, *view)
        is_inside = picture.width <= view[0] + 1 and picture.height <= view[1] + 1
        return is_inside and not (with_labels and picture.crowded)

    def place(
        self, machine: Machine, state: str | None, area: Rect, least: float = 1
    ) -> tuple[Picture, Point, float]:
        """Lay out `machine` in `area`, and return its picture, with the offset and zoom for that.

        A picture that is too large shrinks, by a factor no smaller than `least`, and then pans to
        keep `state` in view.
        """
        zoom, view = _view(machine, area)
        picture = self._picture(machine, *view)
        share = max(min(view[0] / picture.width, view[1] / picture.height, 1), least)
        zoom, view = zoom * share, (view[0] / share, view[1] / share)
        pan = self._follow(picture, state, view)
        spare = [max(room, 0) / 2 for room in (view[0] - picture.width, view[1] - picture.height)]
        x, y = (spare[0] - pan[0]) * zoom, (tags.MARGIN / share + spare[1] - pan[1]) * zoom
        return picture, (area.x + x, area.y + y), zoom

    def _picture(self, machine: Machine, width: float, height: float) -> Picture:
        """The picture of `machine` at this size.

        States keep their places on a reload, and on a resize unless that squeezes their arrows.
        """
        if self._laid_out == (machine, width, height) and self.picture:
            return self.picture
        resized = not self.picture or self._laid_out[1:] != (width, height)
        if not self._model or self._laid_out[0] != machine:
            nodes = len(machine.states) - len(machine.superstates)
            is_usual = nodes <= SMALL and width >= 0.8 * USUAL[0]
            usual = USUAL if is_usual and self._is_resized else (width, height)
            self._model = self._lay_out(machine, usual[0], usual[1], _renamed(self._model, machine))
        keep = self._model if resized else _renamed(self.picture, machine)
        fits = resized and (self._model.width, self._model.height) == (width, height)
        self.picture = self._model if fits else self._lay_out(machine, width, height, keep)
        if resized and not fits and _is_squeezed(self.picture):
            self.picture = self._lay_out(machine, width, height, None)
        self._laid_out, self._pan = (machine, width, height), None
        return self.picture

    def _follow(self, picture: Picture, state: str | None, view: Point) -> Point:
        """Start panning a large picture to keep `state` in view, and return the current pan."""
        node = next((node for node in picture.nodes if node.name == state), None)
        centre = (node.x, node.y) if node else (0, 0)
        goal = []
        for at, to, whole, seen in zip(
            self._goal, centre, (picture.width, picture.height), view, strict=True
        ):
            inside = self._pan and 0.25 < (to - at) / seen < 0.75
            goal.append(max(min(at if inside else to - seen / 2, whole - seen), 0))
        self._goal = (goal[0], goal[1])
        self._pan = self._pan or self._goal
        return self._pan


def _is_squeezed(picture: Picture) -> bool:
    """Whether an arrow between two states is little more than its head."""
    between = (a for a in picture.arrows if a.edge.target not in (a.edge.source, BACK))
    return any(length_of(arrow.points) < 2 * ARROW_LENGTH for arrow in between)


def _renamed(picture: Picture | None, machine: Machine) -> Picture | None:
    """Copy `picture`, renaming nodes so that a state renamed in the source keeps its place."""
    if picture is None:
        return None
    had, has = (
        [node.name for node in picture.nodes],
        [s.name for s in machine.states if s.name not in machine.superstates],
    )
    gone = [name for name in had if name not in (*has, *PSEUDO_NODES)]
    names = dict(zip(gone, [name for name in has if name not in had], strict=False))
    return replace(
        picture, nodes=tuple(replace(n, name=names.get(n.name, n.name)) for n in picture.nodes)
    )


def _view(machine: Machine, area: Rect) -> tuple[float, Point]:
    """Choose the zoom for `machine`'s graph in `area`. Return it and the size before zooming."""
    roomy = min(area.width / USUAL[0], area.height / (USUAL[1] + 62))
    roomy /= math.sqrt(max(len(machine.edges) / FEW_EDGES, 1))
    zoom = max(roomy, 1) if len(machine.states) <= SMALL else 1
    return zoom, (area.width / zoom, area.height / zoom - 2 * tags.MARGIN)
