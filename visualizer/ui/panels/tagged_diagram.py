"""A machine's diagram together with its tags, to which a label of no present interest gives way."""

from typing import NamedTuple

from msgspec.structs import replace

from visualizer.analysis.marks import Mark
from visualizer.model.machine import ANY, Edge, Machine
from visualizer.model.picture import MOST, Arrow, Picture, Point, back_text
from visualizer.ui.cache import LastValueCache
from visualizer.ui.frame import Frame, ShownMachine
from visualizer.ui.panels import diagram, picking, tags
from visualizer.ui.shapes import Box, Layer, Rect, Target, Text
from visualizer.ui.theme import Theme

LEGIBLE = 0.9
"""The zoom below which labels are too small to read."""

Showing = tuple[Picture, str | None, dict[Edge, Mark], set[Edge]]
"""A picture, its active state, the marks of its edges, and the edges that were taken."""


class Placed(NamedTuple):
    """A machine's picture, and where it is drawn."""

    machine: Machine
    picture: Picture
    area: Rect
    offset: Point
    zoom: float
    has_list: bool
    """Whether a list gives the ways out in full, so that any label may be left out."""


class TaggedDiagram:
    """The layers of one machine's diagram and tags, kept until what they show changes."""

    def __init__(self) -> None:
        self._diagram: LastValueCache[Layer] = LastValueCache()
        self._tags: LastValueCache[tuple[Layer, frozenset[Edge]]] = LastValueCache()

    def draw(
        self,
        frame: Frame,
        shown: ShownMachine,
        graph: Placed,
        marks: dict[Edge, Mark],
        came: Edge | None,
    ) -> list[Layer]:
        """Draw the graph, its animation and its tags, and take clicks on it.

        The edge that the instance `came` by stays lit until it takes one to another state.
        """
        machine, picture, area, offset, zoom, has_list = graph
        instance, colors = shown.instance, frame.colors_for(machine)
        flashes = tags.flashes_shown(frame, instance)
        edges = [flash.edge for flash, reached in flashes if reached]
        if not frame.playing and not frame.is_before_answer:
            edges += [t.edge for t in frame.followed.transitions if t.instance == instance]
        # While playing, the animation may still be on an earlier transition.
        if frame.playing or all(edge and edge.source == edge.target for edge in edges):
            edges.append(came)
        taken = {arrow.edge for edge in edges if (arrow := diagram.arrow_of(picture, edge))}
        state = frame.followed.state_of(instance)
        showing = (picture, state, marks, taken)
        key, groups = (showing, colors), tags.tags_of(frame, shown, flashes)
        tagged, hidden = self._tags.get(
            (key, groups, has_list), lambda: _tags(frame.theme, showing, groups, has_list)
        )
        if zoom < LEGIBLE:
            hidden = frozenset(arrow.edge for arrow in picture.arrows if arrow.label)

        def draw_still() -> Layer:
            ways = (edge for edge in machine.edges if machine.leaves(edge, state))
            arrows = (diagram.arrow_of(picture, edge) for edge in ways)
            targets = {arrow.edge.target for arrow in arrows if arrow and arrow.edge.source == MOST}
            return diagram.draw(colors, *showing, hidden, back_text(machine), targets)

        still = self._diagram.get((key, hidden), draw_still)

        def click(x: float, y: float) -> None:
            point = ((x - offset[0]) / zoom, (y - offset[1]) / zoom)
            if pick := picking.pick_at(machine, picture, diagram.labelled(*showing), point):
                frame.on.pick(instance, pick)
            else:
                frame.on.choose_instance(instance)

        moving = Layer(area, targets=[Target(area, press_at=click)])
        tags.animate(moving, frame.animations.get(instance), frame.theme.accent, picture)
        if instance == frame.instance:
            picking.draw_ring(moving, frame, picture)
        layers = [part.placed(area, offset, zoom) for part in (still, moving, tagged)]
        is_scrolled = picture.width * zoom > area.width + 1 or picture.height * zoom > area.height
        return list(map(_without_cut_text, layers)) if is_scrolled else layers


def _without_cut_text(layer: Layer) -> Layer:
    """A copy of `layer` without the texts that its edge would cut."""
    shapes = [one for one in layer.shapes if not isinstance(one, Text) or layer.shows_whole(one)]
    return replace(layer, shapes=shapes, is_scrolled=True)


def _tags(
    theme: Theme, showing: Showing, groups: tags.Groups, has_list: bool
) -> tuple[Layer, frozenset[Edge]]:
    """The layer of tags, and the edges whose labels are left out because a tag covers them."""
    picture, active, marks, taken = showing
    current = (ANY, *picture.lineage(active))
    needed: list[Arrow] = []
    others: list[Arrow] = []
    for arrow in diagram.labelled(*showing):
        is_needed = arrow.edge in marks or arrow.edge in taken or arrow.edge.source in current
        (needed if is_needed and not has_list else others).append(arrow)
    layer = tags.draw(theme, picture, groups, needed, others)
    pills = [shape.rect for shape in layer.shapes if isinstance(shape, Box)]
    return layer, frozenset(
        arrow.edge
        for arrow in others
        if arrow.label and any(map(diagram.rect_of(arrow.label).overlap, pills))
    )
