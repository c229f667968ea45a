"""A machine's diagram together with its tags, to which a label of no present interest gives way."""

from typing import NamedTuple

from visualizer.analysis.marks import Mark
from visualizer.model.machine import ANY, Edge, Machine
from visualizer.model.picture import Arrow, Picture, Point
from visualizer.ui.cache import LastValueCache
from visualizer.ui.frame import Frame, ShownMachine
from visualizer.ui.panels import diagram, picking, tags
from visualizer.ui.shapes import Box, Layer, Rect, Target
from visualizer.ui.theme import Theme

Showing = tuple[Picture, str | None, dict[Edge, Mark], set[Edge]]
"""A picture, its active state, the marks of its edges, and the edges that were taken."""


class Placed(NamedTuple):
    """A machine's picture, and where it is drawn."""

    machine: Machine
    picture: Picture
    area: Rect
    offset: Point
    zoom: float


class TaggedDiagram:
    """The layers of one machine's diagram and tags, kept until what they show changes."""

    def __init__(self) -> None:
        self._diagram: LastValueCache[Layer] = LastValueCache()
        self._tags: LastValueCache[tuple[Layer, frozenset[Edge]]] = LastValueCache()

    def draw(
        self, frame: Frame, shown: ShownMachine, graph: Placed, marks: dict[Edge, Mark]
    ) -> list[Layer]:
        """Draw the graph, its animation and its tags, and take clicks on it."""
        machine, picture, area, offset, zoom = graph
        instance, colors = shown.instance, frame.colors_for(machine)
        flashes = tags.flashes_shown(frame, instance)
        edges = [flash.edge for flash, reached in flashes if reached]
        if not frame.playing and not frame.is_before_answer:
            edges += [t.edge for t in frame.followed.transitions if t.instance == instance]
        taken = {arrow.edge for edge in edges if (arrow := diagram.arrow_of(picture, edge))}
        showing = (picture, frame.followed.state_of(instance), marks, taken)
        key, groups = (showing, colors), tags.tags_of(frame, shown, flashes)
        tagged, covered = self._tags.get((key, groups), lambda: _tags(frame.theme, showing, groups))
        still = self._diagram.get((key, covered), lambda: diagram.draw(colors, *showing, covered))

        def click(x: float, y: float) -> None:
            frame.on.choose_instance(instance)
            point = ((x - offset[0]) / zoom, (y - offset[1]) / zoom)
            if pick := picking.pick_at(machine, picture, diagram.labelled(*showing), point):
                frame.on.pick(pick)

        moving = Layer(area, targets=[Target(area, press_at=click)])
        tags.animate(moving, frame.animations.get(instance), frame.theme.accent, picture)
        if instance == frame.instance:
            picking.draw_ring(moving, frame, picture)
        return [part.placed(area, offset, zoom) for part in (still, moving, tagged)]


def _tags(theme: Theme, showing: Showing, groups: tags.Groups) -> tuple[Layer, frozenset[Edge]]:
    """The layer of tags, and the edges whose labels are left out because a tag covers them."""
    picture, active, marks, taken = showing
    current = (ANY, *picture.lineage(active))
    needed: list[Arrow] = []
    others: list[Arrow] = []
    for arrow in diagram.labelled(*showing):
        is_needed = arrow.edge in marks or arrow.edge in taken or arrow.edge.source in current
        (needed if is_needed else others).append(arrow)
    layer = tags.draw(theme, picture, groups, needed, others)
    pills = [shape.rect for shape in layer.shapes if isinstance(shape, Box)]
    return layer, frozenset(
        arrow.edge
        for arrow in others
        if arrow.label and any(map(diagram.rect_of(arrow.label).overlap, pills))
    )
