"""The whole window as layers. They need no OpenGL, so tests can read what they show."""

from collections.abc import Sequence
from concurrent.futures import Executor

from visualizer.model.machine import Machine
from visualizer.ui.cache import LastValueCache
from visualizer.ui.frame import Frame
from visualizer.ui.keyboard import Keyboard
from visualizer.ui.layouts import LayOut, lay_out_here
from visualizer.ui.panels import (
    caption,
    choices,
    controls,
    header,
    image,
    notes,
    overlays,
    stage,
    verdict,
)
from visualizer.ui.panels.classes import ClassPanel
from visualizer.ui.panels.code import CodePane
from visualizer.ui.panels.combinations import CombinationsPanel
from visualizer.ui.panels.corners import corners
from visualizer.ui.panels.graph import GraphPanel
from visualizer.ui.panels.graph_column import GraphColumn
from visualizer.ui.panels.timeline import Timeline
from visualizer.ui.panels.ways_list import WaysList
from visualizer.ui.pointer import Pointer
from visualizer.ui.regions import CONTROLS, GAP, HEADER, Regions
from visualizer.ui.shapes import Layer, Rect
from visualizer.ui.view import AnyView


class Panels:
    """All the panels, which draw a frame and remember only how they are scrolled and laid out."""

    def __init__(self, lay_out: LayOut = lay_out_here, executor: Executor | None = None) -> None:
        """Make the panels. With an `executor`, a column of graphs is laid out in the background."""
        self.graph, self.column = GraphPanel(lay_out), GraphColumn(lay_out, executor)
        self.timeline = Timeline()
        self.panes, self.listing = (CodePane(), CodePane()), CodePane()
        self._classes = ClassPanel()
        self._combinations = CombinationsPanel()
        self._ways = WaysList(fills_window=True)
        self._controls: LastValueCache[Layer] = LastValueCache()

    def draw(self, frame: Frame, regions: Regions, whole: Rect) -> list[Layer]:
        theme, band = frame.theme, regions.timeline
        return [
            Layer(whole, theme.window),
            *self.draw_main(frame, regions),
            corners(whole, (*regions.panels, *self.column.shown.values()), theme),
            header.draw(frame, regions.header),
            caption.draw(theme, frame.caption, regions.caption),
            *(self.timeline.draw(frame, band, self.column.shown) if band else ()),
            self._controls.get(
                (regions.controls, theme, frame.buttons),
                lambda: controls.draw(frame, regions.controls),
            ),
            overlays.draw(frame, whole),
            *([self._whole_list(frame, whole)] if frame.overlay == "ways" else ()),
        ]

    def draw_main(self, frame: Frame, regions: Regions) -> list[Layer]:
        """Draw the main panels, such as the stages, graph and code, and any question's choices."""
        flags = frame.page.lesson and frame.page.lesson.flags
        layers = stage.draw(frame, regions.stages)
        if regions.graph and regions.stacked_graphs:
            layers += self.column.draw(frame, regions.graph, regions.stacked_graphs)
        elif regions.graph:
            panel = self._combinations if flags and flags.side == frame.side.name else self.graph
            layers += panel.draw(frame, regions.graph)
        alone = len(regions.code) < len(frame.moments)
        for number, rect in enumerate(regions.code):
            side = frame.followed_side if alone else number
            layers += self.panes[side].draw(frame, side, rect, alone and not regions.verdict)
        if regions.verdict:
            layers.append(verdict.draw(frame, regions.verdict))
        if regions.notes:
            layers += self._draw_notes(frame, regions.notes)
        if regions.classes:
            layers += self._classes.draw(frame, regions.classes)
        if regions.choices:
            layers.append(choices.draw(frame, regions.choices))
        return layers

    def _draw_notes(self, frame: Frame, rect: Rect) -> Sequence[Layer]:
        """Draw the page's own listing, image, list or table."""
        lesson, slide = frame.page.lesson, frame.page.slide
        if not (lesson and slide):
            return ()
        if source := lesson.attachments.listings.get(slide.page.listing or ""):
            return self.listing.draw_listing(frame, source, slide, rect)
        if content := lesson.attachments.images.get(slide.page.image or ""):
            return image.draw(frame.theme, content, rect)
        return [notes.draw(frame.theme, slide.page, rect)]

    def _whole_list(self, frame: Frame, whole: Rect) -> Layer:
        """Draw the selected machine's list of ways over all the panels."""
        area = whole._replace(y=HEADER, height=whole.height - HEADER - CONTROLS).grown(-GAP)
        machine = frame.followed.machines.get(frame.instance.machine, Machine())
        return self._ways.draw(frame, machine, frame.instance, area)


class Screen(Panels, Pointer):
    """The panels on a view, with the keyboard and the mouse that act on it."""

    def __init__(
        self, view: AnyView, lay_out: LayOut = lay_out_here, executor: Executor | None = None
    ) -> None:
        Panels.__init__(self, lay_out, executor)
        Pointer.__init__(self)
        self.view, self.keyboard = view, Keyboard(view)
        self.regions: Regions | None = None
        """The regions of the last frame."""

    @property
    def busy(self) -> bool:
        """Whether the next frame may differ from this frame even if there is no input."""
        return self.view.room.busy or self.keyboard.busy or self.graph.busy or self.column.busy

    def update(self, seconds: float) -> None:
        for part in (self.keyboard, self.view.room, self.graph, self.column):
            part.update(seconds)

    def layers(self, width: float, height: float) -> list[Layer]:
        frame, whole = self.view.frame(), Rect(0, 0, width, height)
        self.regions = self.view.regions(frame, whole)
        self._layers = self.draw(frame, self.regions, whole)
        return self._layers
