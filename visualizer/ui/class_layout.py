"""Arranges a class diagram: the context on the left, and the states under their interface."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from visualizer.model.picture import Point
from visualizer.model.structure import ClassBox, ClassDiagram
from visualizer.typeface import text_width

SIZE, NAME_SIZE, ROW, PAD = 16, 18, 20, 8
WIDEST, GUTTER, DROP, LINK, MARGIN = 240, 20, 34, 56, 20
MOST_ROWS = (
    (40, 40),
    (12, 12),
    (8, 8),
    (6, 6),
    (6, 2),
    (4, 6),
    (4, 4),
    (3, 4),
    (2, 4),
    (2, 3),
    (2, 2),
)
"""The limits on rows of data and of methods, tried in turn until the diagram fits."""
_STEREOTYPES = {
    "context": "«context»",
    "interface": "«interface»",
    "implied interface": "«implied interface»",
    "superstate": "«superstate»",
    "enum": "«enumeration»",
    "values": "«values»",
}


class ClassRow(NamedTuple):
    """One row of text in a class's box."""

    name: str
    text: str
    y: float
    """The y of the row's middle, from the top of the box."""
    left_out: tuple[str, ...] = ()
    """The names of the members left out, if this is the "… N more" row that ends a list."""


class PlacedClass(Struct, frozen=True):
    """A class's box, with its rows and its lines to other boxes."""

    box: ClassBox
    stereotype: str
    width: float
    height: float
    data: tuple[ClassRow, ...]
    methods: tuple[ClassRow, ...]
    rules: tuple[float, ...]
    """The y at which each compartment begins, from the top of the box."""
    x: float = 0
    y: float = 0
    to_base: tuple[Point, ...] = ()
    lane: float | None = None
    """The x of a clear path on the box's right, along which an arrow can reach the box.

    It is None if an arrow can reach the box from below.
    """


class ClassPicture(Struct, frozen=True, eq=False):
    """One way to arrange a diagram."""

    diagram: ClassDiagram
    context: PlacedClass
    classes: tuple[PlacedClass, ...]
    width: float
    height: float
    left_out: int
    """The number of rows that are left out."""

    def zoom_in(self, width: float, height: float) -> float:
        return min(width / self.width, height / self.height)


@lru_cache(maxsize=16)
def pictures_of(diagram: ClassDiagram) -> tuple[ClassPicture, ...]:
    """The arrangements of `diagram` to choose from, with more or fewer rows in each class's box."""
    count = len(diagram.classes)
    stacks = sorted({1, 2, 3, 4, round(count**0.5)}) if count > 4 else [1]
    options = product(MOST_ROWS, stacks, (False, True))
    return tuple(_Arrangement(diagram, *option).picture() for option in options)


def best_picture(diagram: ClassDiagram, width: float, height: float) -> ClassPicture:
    """The arrangement of `diagram` that best fits an area of `width` by `height`.

    Of those that fit at full size, it is the one that leaves out fewest rows. If none fits, it is
    the one that needs least shrinking.
    """

    def merit(picture: ClassPicture) -> tuple[float, int, float]:
        zoom = picture.zoom_in(width, height)
        return min(zoom, 1), -picture.left_out, zoom

    return max(pictures_of(diagram), key=merit)


def in_place_of_rest(method: str) -> str:
    """The text that replaces "… N more" in a class's box while the unlisted `method` runs."""
    return f"{method}() …"


def _sized(box: ClassBox, most_rows: tuple[int, int], typed: str = "") -> PlacedClass:
    """Work out the rows and size of a class's box, without placing it.

    `typed`, if given, replaces the text of the first row of data.
    """
    stereotype = _STEREOTYPES.get(box.role, "")
    y = PAD + ROW * (1 + bool(stereotype))
    is_list = box.role in ("enum", "values")
    compartments: list[tuple[ClassRow, ...]] = []
    rules = []
    for names, suffix, most in zip((box.data, box.methods), ("", "()"), most_rows, strict=True):
        rows = [
            ClassRow(name, name + suffix, y + PAD / 2 + (number + 0.5) * ROW)
            for number, name in enumerate(names)
        ]
        if typed and not suffix:
            rows[0] = rows[0]._replace(text=typed)
        if len(rows) > most and (suffix or not is_list):
            rest = names[most - 1 :]
            rows[most - 1 :] = [ClassRow("", f"… {len(rest)} more", rows[most - 1].y, rest)]
        compartments.append(tuple(rows))
        if rows or not is_list:
            rules.append(y)
            y += len(rows) * ROW + PAD
    texts = [stereotype, *(row.text for rows in compartments for row in rows)]
    texts += [in_place_of_rest(name) for row in compartments[1] for name in row.left_out]
    widest = max(text_width(box.name, NAME_SIZE, "bold"), *(text_width(t, SIZE) for t in texts))
    width = min(max(round(widest) + 2 * PAD + 2, 84), WIDEST)
    return PlacedClass(box, stereotype, width, y, compartments[0], compartments[1], tuple(rules))


class _Arrangement:
    """A builder of one arrangement of a class diagram.

    Up to `stack` states share a column. They go to the right of the context if `beside` is true,
    and otherwise below it.
    """

    def __init__(
        self, diagram: ClassDiagram, most: tuple[int, int], stack: int, beside: bool
    ) -> None:
        self._diagram, self._stack, self._beside = diagram, stack, beside
        typed = f"{diagram.variable}: {diagram.variable_type}" * bool(diagram.variable_type)
        self._context = replace(_sized(diagram.context, most, typed), x=MARGIN)
        self._placed = [_sized(box, most) for box in diagram.classes]
        self._children: list[list[int]] = [[] for _ in diagram.classes]
        for position, box in enumerate(diagram.classes):
            if box.base is not None:
                self._children[box.base].append(position)

    def picture(self) -> ClassPicture:
        context, placed = self._context, self._placed
        right_of_context = context.x + context.width + LINK
        if not self._diagram.has_objects and not self._beside:
            placed[0] = replace(placed[0], x=MARGIN + GUTTER / 2, y=context.height + GUTTER)
        else:
            left = right_of_context - LINK + GUTTER if self._beside else MARGIN
            below = max(placed[0].height, 0 if self._beside else context.height)
            self._place(0, left, 0, below, right_of_context)
        boxes = [context, *placed]
        return ClassPicture(
            self._diagram,
            context,
            tuple(placed),
            max(box.x + box.width for box in boxes) + MARGIN,
            max(box.y + box.height for box in boxes) + (MARGIN + 6) * self._diagram.has_objects,
            sum(map(_rows_left_out, boxes)),
        )

    def _place(self, position: int, left: float, y: float, below: float, least: float) -> float:
        """Place the class at `position` and its subclasses, and return their right edge.

        The subclasses start at x = `left`, under y = `below`. The class itself goes no further left
        than `least`.
        """
        placed, children = self._placed, self._children[position]
        leaves = [child for child in children if not self._children[child]]
        inner = [child for child in children if self._children[child]]
        top, x = below + DROP, left
        tallest = max((placed[child].height for child in inner), default=0)
        for child in inner:
            x = self._place(child, x, top, top + tallest, x)
        count = -(-len(leaves) // self._stack)
        for column in (leaves[start::count] for start in range(count)):
            x = self._column(column, x, top)
        own = placed[position]
        middle = max((left + x - GUTTER) / 2, least + own.width / 2)
        right = max(x, middle + own.width / 2 + GUTTER)
        lane = right - GUTTER / 2 if children else None
        placed[position] = replace(own, x=middle - own.width / 2, y=y, lane=lane)
        for child in children:
            box = placed[child]
            start = box.to_base or ((box.x + box.width / 2, box.y),)
            bus = top - DROP * 0.35
            rest = ((start[-1][0], bus), (middle, bus), (middle, y + own.height))
            placed[child] = replace(box, to_base=(*start, *rest))
        return right

    def _column(self, column: list[int], left: float, y: float) -> float:
        """Place a column of classes, and return its right edge."""
        indent = GUTTER / 2 * (len(column) > 1)
        width = max(self._placed[child].width for child in column)
        for row, child in enumerate(column):
            box = replace(self._placed[child], x=left + indent, y=y, width=width)
            if row:
                box = replace(box, to_base=((box.x, y + ROW * 0.7), (left, y + ROW * 0.7)))
            if child != column[-1]:
                box = replace(box, lane=box.x + width + GUTTER * 0.8)
            self._placed[child] = box
            y += box.height + GUTTER / 2
        return left + 2 * indent + width + GUTTER


def _rows_left_out(box: PlacedClass) -> int:
    """The number of members that `box` leaves out. Data counts double, since it tells more."""
    data, methods = (sum(len(row.left_out) for row in rows) for rows in (box.data, box.methods))
    return 2 * data + methods
