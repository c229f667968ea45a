"""The whole window as layers, and the mouse on them."""

from functools import partial

from visualizer.analysis.moment import Moment, alongside, moment_at
from visualizer.ui.actions import ACTIONS
from visualizer.ui.frame import Frame, LastValueCache
from visualizer.ui.keyboard import Keyboard
from visualizer.ui.page_regions import arrange_page
from visualizer.ui.palette import Palette
from visualizer.ui.panels import caption, choices, controls, header, notes, overlays, stage, verdict
from visualizer.ui.panels.classes import ClassPanel
from visualizer.ui.panels.code import CodePane
from visualizer.ui.panels.combinations import CombinationsPanel
from visualizer.ui.panels.corners import corners
from visualizer.ui.panels.graph import GraphPanel
from visualizer.ui.panels.timeline import Timeline
from visualizer.ui.pointer import Pointer
from visualizer.ui.regions import Regions
from visualizer.ui.shapes import Layer, Rect
from visualizer.ui.view import View


class Screen(Pointer):
    """All of the window's panels. They need no OpenGL, so tests can read what they show."""

    def __init__(self, view: View) -> None:
        super().__init__()
        self.view = view
        self.keyboard = Keyboard(view)
        self.graph = GraphPanel()
        self.regions: Regions | None = None
        """The regions of the last frame."""
        self._panes = (CodePane(), CodePane())
        self._classes = ClassPanel()
        self.timeline = Timeline()
        self._combinations = CombinationsPanel()
        self._palette = Palette()
        self._controls: LastValueCache[Layer] = LastValueCache()
        self._stop: object = None

    @property
    def busy(self) -> bool:
        """Whether the next frame may differ from this frame even if there is no input."""
        return self.view.room.busy or self.keyboard.busy or self.graph.busy

    def update(self, seconds: float) -> None:
        self.keyboard.update(seconds)
        self.view.room.update(seconds)
        self.graph.update(seconds)

    def layers(self, width: float, height: float) -> list[Layer]:
        frame, whole = self.frame(), Rect(0, 0, width, height)
        words = caption.height(frame.room.lesson.pages, width)
        regions = arrange_page(self.view, whole, words, self.timeline.height(frame, height))
        self.regions, theme = regions, frame.theme
        self._layers = [
            Layer(whole, theme.window),
            *self.panels(frame, regions),
            corners(whole, regions.panels, theme),
            header.draw(frame, regions.header),
            caption.draw(frame, regions.caption),
            *(self.timeline.draw(frame, regions.timeline) if regions.timeline else ()),
            self._controls.get(
                (regions.controls, theme, controls.buttons(frame.playback)),
                lambda: controls.draw(frame, regions.controls),
            ),
            overlays.draw(frame, whole),
        ]
        return self._layers

    def panels(self, frame: Frame, regions: Regions) -> list[Layer]:
        """Draw the main panels, such as the scenes, graph and code, and any question's choices."""
        slide, flags = frame.room.slide, frame.room.lesson.flags
        layers = stage.draw(frame, regions.stages)
        if regions.graph:
            panel = self._combinations if flags and flags.side == frame.side.name else self.graph
            layers += panel.draw(frame, regions.graph)
        alone = len(regions.code) < len(frame.moments)
        for number, rect in enumerate(regions.code):
            side = frame.playback.followed if alone else number
            layers += self._panes[side].draw(frame, side, rect, alone and not regions.verdict)
        if regions.verdict:
            layers.append(verdict.draw(frame, regions.verdict))
        if regions.notes and slide:
            layers.append(notes.draw(frame.theme, slide.page, regions.notes))
        if regions.classes:
            layers += self._classes.draw(frame, regions.classes)
        if regions.choices:
            layers.append(choices.draw(frame, regions.choices))
        return layers

    def _follow_step(self, moment: Moment) -> None:
        """When playback stops at a new cursor, select the instance that is changing state there.

        If the page names an instance, select that instance instead.
        """
        playback, choice, slide = self.view.room.playback, self.view.choice, self.view.room.slide
        stop = None if playback.playing else (playback.side, playback.cursor)
        if stop and stop != self._stop:
            choice.follow(moment)
            if slide and slide.instance:
                choice.choose(slide.instance)
        self._stop = stop

    def frame(self) -> Frame:
        playback = self.view.room.playback
        followed = moment_at(playback.side, playback.cursor.tick, playback.cursor.index)
        self._follow_step(followed)
        moments = tuple(
            followed if side is playback.side else alongside(side, playback.side, followed)
            for side in playback.run.sides
        )
        return Frame(
            self.view,
            moments,
            self._palette.colors(playback.run),
            lambda name: partial(self.keyboard.perform, ACTIONS[name]),
        )
