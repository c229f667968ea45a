"""A machine's diagram together with its tags, to which a label of no present interest gives way."""

from visualizer.analysis.marks import Mark
from visualizer.model.machine import ANY, Edge
from visualizer.model.picture import Arrow, Picture
from visualizer.ui.frame import LastValueCache
from visualizer.ui.panels import diagram, tags
from visualizer.ui.shapes import Box, Layer

Showing = tuple[Picture, str | None, dict[Edge, Mark], set[Edge]]
"""A picture, its active state, the marks of its edges, and the edges that were taken."""


class TaggedDiagram:
    """The layers of one machine's diagram and tags, kept until what they show changes."""

    def __init__(self) -> None:
        self._diagram: LastValueCache[Layer] = LastValueCache()
        self._tags: LastValueCache[tuple[Layer, frozenset[Edge]]] = LastValueCache()

    def draw(
        self, colors: diagram.Colors, palette: object, showing: Showing, groups: tags.Groups
    ) -> tuple[Layer, Layer]:
        """Draw the graph and its tags. `palette` is a cache key that changes with the colours."""
        key = (showing, colors.theme, palette)
        tagged, covered = self._tags.get((key, groups), lambda: _tags(colors, showing, groups))
        still = self._diagram.get((key, covered), lambda: diagram.draw(colors, *showing, covered))
        return still, tagged


def _tags(
    colors: diagram.Colors, showing: Showing, groups: tags.Groups
) -> tuple[Layer, frozenset[Edge]]:
    """The layer of tags, and the edges whose labels are left out because a tag covers them."""
    picture, active, marks, taken = showing
    current = (ANY, *picture.lineage(active))
    needed: list[Arrow] = []
    others: list[Arrow] = []
    for arrow in diagram.labelled(*showing):
        is_needed = arrow.edge in marks or arrow.edge in taken or arrow.edge.source in current
        (needed if is_needed else others).append(arrow)
    layer = tags.draw(colors, picture, groups, needed, others)
    pills = [shape.rect for shape in layer.shapes if isinstance(shape, Box)]
    return layer, frozenset(
        arrow.edge
        for arrow in others
        if arrow.label and any(map(diagram.rect_of(arrow.label).overlap, pills))
    )
