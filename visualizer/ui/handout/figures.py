"""A classroom's moment as SVG, laid out for a wide screen and again for a phone."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from markupsafe import Markup
from msgspec.structs import fields, replace

from visualizer.model.picture import Point
from visualizer.ui.frame import Frame
from visualizer.ui.handout.code import Code, of_excerpt
from visualizer.ui.layouts import LayOut
from visualizer.ui.lesson_view import LessonView
from visualizer.ui.page_regions import arrange_page, joined
from visualizer.ui.panels.corners import corners
from visualizer.ui.panels.machine import FEW_EDGES
from visualizer.ui.panels.timeline import timeline_height
from visualizer.ui.regions import GAP, HEADER, PANE, USUAL, Regions
from visualizer.ui.render.svg import SvgWriter
from visualizer.ui.screen import Panels
from visualizer.ui.shapes import Layer, Rect, Text

WIDE = Rect(0, 0, USUAL[0], 660)
"""The area of the window, leaving out the caption, which the handout shows as text."""
PHONE = 440
"""The width of a phone in points. A phone shows a point as about 0.85 of a pixel."""
SIZES = ((PHONE, 320), (PHONE, 500), (PANE, 640), (900, 640), (USUAL[0], 720))
"""The sizes to try for a diagram on a phone. The first at which it is legible is used."""
STAGE, CODE = 310, 292
"""The heights of a stage and a code pane on a phone."""
LEGIBLE = 14
"""The least size of text in a diagram, in points."""
_NOWHERE = Rect(0, 0, 0, 0)
_NO_PANELS = Regions(_NOWHERE, (), None, (), _NOWHERE, None, _NOWHERE)

Rects = Rect | tuple[Rect, ...]
Panel = tuple[Rect, list[Layer]]


class PhonePanel(NamedTuple):
    """One panel for a phone."""

    svg: Markup
    is_half: bool
    """Whether it shares its row with another."""


class DrawnMoment(NamedTuple):
    """One moment: as one picture for a wide screen, and as panels for a phone."""

    wide: Markup
    narrow: list[PhonePanel | Code]
    has_notes: bool
    """Whether it has the page's list or table, which a phone shows as text."""


class Figures:
    """Draws pages as SVG. Each layout has its own `Panels`, so that states stay in place."""

    def __init__(self, view: LessonView, writer: SvgWriter, lay_out: LayOut) -> None:
        self._view, self._writer, self._lay_out = view, writer, lay_out
        self._wide = Panels(lay_out)
        self._narrow: dict[object, Panels] = {}

    def frame(self) -> Frame:
        return self._view.frame()

    def draw(self, frame: Frame) -> DrawnMoment:
        regions = self._arrange(frame)
        bottom = regions.timeline.bottom if regions.timeline else regions.caption.y
        area = Rect(GAP, HEADER, WIDE.width - 2 * GAP, bottom - HEADER)
        layers = [*_at_rest(self._wide, frame, regions), corners(WIDE, regions.panels, frame.theme)]
        if regions.timeline:
            layers += self._wide.timeline.draw(frame, regions.timeline)
        wide = Markup(self._writer.picture(layers, area, 'class="wide"'))
        narrow = [
            p if isinstance(p, Code) else self._picture(*p) for p in self._for_phone(frame, regions)
        ]
        return DrawnMoment(wide, narrow, bool(regions.notes))

    def _arrange(self, frame: Frame) -> Regions:
        """The page's regions on a wide screen.

        The handout shows a question's choices as text, so the timeline takes their place. Until a
        hunt shows its fix, only the faulty side has a pane of code.
        """
        rows = timeline_height(frame, USUAL[1])
        regions = arrange_page(self._view.room, frame, False, WIDE, 0, rows)
        timeline = regions.timeline and regions.timeline._replace(y=regions.caption.y + GAP)
        page = frame.page.slide and frame.page.slide.page
        if self._view.room.lesson.is_hunt and page and not page.change and len(regions.code) > 1:
            regions = replace(regions, code=(joined(regions.code),))
        return replace(regions, choices=None, timeline=timeline)

    def _picture(self, rect: Rect, layers: list[Layer]) -> PhonePanel:
        """Write a panel as SVG. A panel that is wider than the phone scrolls sideways."""
        svg = self._writer.picture(layers, rect, f'style="--width:{rect.width / PHONE:.3f}"')
        return PhonePanel(Markup(svg), rect.width < PHONE)

    def _for_phone(self, frame: Frame, regions: Regions) -> Iterator[Panel | Code]:
        """Yield the panels of `regions` redrawn at a phone's size, the page's main one first."""
        places = {field.name: _rects(getattr(regions, field.name)) for field in fields(regions)}
        page = frame.page.slide and frame.page.slide.page
        if not (page and (page.listing or page.image)):
            del places["notes"]
        names = [name for name, rects in places.items() if rects and rects[0] in regions.panels]
        is_about_code = page and (page.change or page.listing)
        first = ("verdict", "code", "notes") if is_about_code else (self._view.room.zoom,)
        names.sort(key=lambda name: first.index(name) if name in first else len(first))
        for name in names:
            own = getattr(regions, name)
            if name == "stages":
                width = (PHONE - GAP * (len(own) - 1)) / len(own)
                cells = (Rect(n * (width + GAP), 0, width, STAGE) for n in range(len(own)))
                yield from self._drawn(frame, name, tuple(cells))
            elif name == "code":
                tall = max(own[0].height, CODE)
                cells = (Rect(0, n * (tall + GAP), PANE, tall) for n in range(len(own)))
                self._drawn(frame, name, tuple(cells))
                sides = range(len(own)) if len(own) == len(frame.sides) else [frame.followed_side]
                panes = [of_excerpt(self._screen((name, None)).panes[n].excerpt()) for n in sides]
                # What runs is then on one screen with the graph.
                is_last_first = regions.graph and frame.followed_side
                yield from reversed(panes) if is_last_first else panes
            elif name == "notes" and page and page.listing:
                yield of_excerpt(self._wide.listing.excerpt())
            elif name == "notes":
                yield from self._drawn(frame, name, Rect(0, 0, PHONE, STAGE))
            elif name == "verdict":
                yield from self._drawn(frame, name, Rect(0, 0, PHONE, own.height + 24))
            else:
                yield from self._diagrams(frame, name, own)
        if regions.timeline and names:
            screen = self._screen("timeline")
            rect = Rect(0, 0, PHONE, timeline_height(frame, USUAL[1]))
            yield rect._replace(y=-GAP, height=rect.height + GAP), screen.timeline.draw(frame, rect)

    def _diagrams(self, frame: Frame, name: str, own: Rects) -> Iterator[Panel]:
        """Yield a separate panel for each machine's graph, or for each side's class diagram."""
        if name == "graph":
            for instance in frame.instances:
                chosen = [*frame.chosen]
                chosen[frame.followed_side] = instance
                is_small = len(frame.followed.machines[instance.machine].edges) <= FEW_EDGES
                sizes, on_it = SIZES if is_small else SIZES[1:], replace(frame, chosen=chosen)
                yield from self._legible(on_it, name, own, sizes, instance.machine)
        elif name == "classes":
            for side in range(len(frame.sides)):
                # It would fit the smallest by leaving members out, and a wide one has both sides.
                yield from self._legible(replace(frame, followed_side=side), name, own, SIZES[1:3])
        else:
            yield from self._legible(frame, name, own, SIZES)

    def _legible(
        self, frame: Frame, name: str, own: Rects, sizes: Sequence[Point], machine: str = ""
    ) -> list[Panel]:
        for width, height in sizes:
            cells = [Rect(0, n * height, width, height) for n in range(len(_rects(own)))]
            place = cells[0] if isinstance(own, Rect) else tuple(cells)
            panels = self._drawn(frame, name, place, (width, height, machine))
            if all(_is_legible(layer) for _, layers in panels for layer in layers):
                break
        return panels

    def _drawn(self, frame: Frame, name: str, place: Any, key: object = None) -> list[Panel]:
        """Draw only the panels called `name`, and return each one's rectangle and layers.

        `name` is a field of `Regions`, such as "code", and `place` is the value to give that field.
        """
        layers = _at_rest(self._screen((name, key)), frame, replace(_NO_PANELS, **{name: place}))
        return [
            (rect, [layer for layer in layers if layer.clip.overlap(rect)])
            for rect in _rects(place)
        ]

    def _screen(self, key: object) -> Panels:
        if key not in self._narrow:
            self._narrow[key] = Panels(self._lay_out)
        return self._narrow[key]


def _at_rest(screen: Panels, frame: Frame, regions: Regions) -> list[Layer]:
    """Draw the panels as they look once a large graph has scrolled to its active state."""
    layers = screen.draw_main(frame, regions)
    if not screen.graph.busy:
        return layers
    screen.graph.update(1)
    return screen.draw_main(frame, regions)


def _rects(place: Rects | None) -> tuple[Rect, ...]:
    return (place,) if isinstance(place, Rect) else place or ()


def _is_legible(layer: Layer) -> bool:
    """Whether all of a layer's text is large enough, and in view."""
    texts = (shape for shape in layer.shapes if isinstance(shape, Text))
    are_legible = (text.size * layer.zoom >= LEGIBLE and layer.shows_whole(text) for text in texts)
    return not layer.is_scrolled and all(are_legible)
