"""A laid-out graph, in pixels from the top left corner."""

from msgspec import Struct

from visualizer.model.machine import ANY, BACK, Edge, Machine

Point = tuple[float, float]

LABEL_SIZE = 16
LABEL_LINE = 18
MARK_WIDTH = 18
"""Room at the left of each label for the mark that says whether its condition held."""
ARROW_LENGTH = 12
ARROW_WIDTH = 11
CORNER_RADIUS = 20
"""The corner radius of a superstate's box, and of a node that is tall enough."""
TITLE_SIZE = 16
MOST = "<most>"
"""The source of an arrow that stands for one way out of most states, in a busy picture."""
PSEUDO_NODES = {ANY: "any state", MOST: "most states", BACK: "back"}
"""The words for each end of an edge that is no state."""
BADGE = (44, 22)
"""The size of the badge that stands for a state's ways back."""


def back_text(machine: Machine) -> str:
    """The word on the badge of a state that has a way back."""
    return "pop" if machine.is_stack else PSEUDO_NODES[BACK]


def label_text(edge: Edge) -> str:
    """The text drawn on `edge`: its own, followed by "(push)" if the edge pushes."""
    if not edge.pushes:
        return edge.text
    return f"{edge.text} (push)" if edge.text.strip() else "push"


class Node(Struct, frozen=True):
    """The rounded shape drawn for a state or ANY. `x` and `y` are its centre."""

    name: str
    text: str
    x: float
    y: float
    width: float
    height: float
    parent: str | None = None
    """The superstate whose box holds the node."""


class Label(Struct, frozen=True):
    """Some lines of text in a rectangle whose centre is (`x`, `y`)."""

    lines: tuple[str, ...]
    x: float
    y: float
    width: float
    height: float


class SuperstateBox(Struct, frozen=True):
    """The rounded box round a superstate's states. `x` and `y` are its centre."""

    name: str
    title: Label
    x: float
    y: float
    width: float
    height: float
    parent: str | None = None


class Arrow(Struct, frozen=True):
    """The line and the label of one edge."""

    edge: Edge
    points: tuple[Point, ...]
    """A smooth line from the source's rim to the arrowhead's tip, or to a badge's centre."""
    label: Label | None
    """None if the edge has no text, or no place where it is whole and plainly the edge's own."""


class Picture(Struct, frozen=True):
    """The position of each part of one machine's graph."""

    width: float
    height: float
    """The size that was asked for, or more where the graph cannot be legible in that."""
    name_size: float
    nodes: tuple[Node, ...]
    arrows: tuple[Arrow, ...]
    start: tuple[Point, Point] | None
    """The dot and the tip of the arrow that marks the first state."""
    crowded: bool
    """Whether some labels have no place, or lie on those of other states."""
    boxes: tuple[SuperstateBox, ...] = ()
    """The superstates' boxes, outermost first. A superstate has a box and no node."""

    @property
    def parts(self) -> tuple[Node | SuperstateBox, ...]:
        """The nodes and superstate boxes, which are all that an arrow can begin or end on."""
        return (*self.nodes, *self.boxes)

    def __hash__(self) -> int:
        """Hash only a few cheap values, since caches hash a picture on every frame."""
        return hash((self.width, self.height, len(self.nodes), len(self.arrows)))

    def lineage(self, state: str | None) -> list[str]:
        """List `state` and then its superstates, from the nearest outwards."""
        parents = {part.name: part.parent for part in self.parts}
        found = []
        while state is not None:
            found.append(state)
            state = parents.get(state)
        return found
