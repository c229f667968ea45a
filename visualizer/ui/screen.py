"""The whole window as layers, and the mouse on them."""

from functools import partial

from visualizer.analysis.moment import Moment, alongside, moment_at
from visualizer.ui.actions import ACTIONS
from visualizer.ui.frame import Frame, Kept
from visualizer.ui.keyboard import Keyboard
from visualizer.ui.pacing import Pace, Pacer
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

MOVING_GRAPH, STILL_GRAPH = Pace(every=2, after_transition=0), Pace(every=6, after_transition=0)
CODE = (Pace(every=24, after_transition=1), Pace(every=24, after_transition=2))
"""One for each pane. A transition's lines so stay in view for long enough to be seen."""
WORDS = Pace(every=6, after_transition=3)


class Screen(Pointer):
    """All the panels. It needs no OpenGL, so tests can read what it shows."""

    def __init__(self, view: View) -> None:
        super().__init__()
        self.view = view
        self.keyboard = Keyboard(view)
        self.graph = GraphPanel()
        self.regions: Regions | None = None
        """Those of the last frame."""
        self._panes = (CodePane(), CodePane())
        self._classes = ClassPanel()
        self.timeline = Timeline()
        self._combinations = CombinationsPanel()
        self._palette = Palette()
        self._controls: Kept[Layer] = Kept()
        self._stop: object = None
        self._pacer = Pacer()

    @property
    def busy(self) -> bool:
        """Whether the next frame may differ from this one, with no input."""
        return self.view.room.busy or self.keyboard.busy or self.graph.busy

    def update(self, seconds: float) -> None:
        self.keyboard.update(seconds)
        self.view.room.update(seconds)
        self.graph.update(seconds)

    def layers(self, width: float, height: float, may_lag: bool = False) -> list[Layer]:
        """With `may_lag`, a frame of play redraws the stages, and each other panel at its pace."""
        frame, whole, pacer = self.frame(), Rect(0, 0, width, height), self._pacer
        pacer.begin(frame, (width, height), may_lag)
        regions = pacer.get("regions", STILL_GRAPH, frame, partial(self._arrange, whole))
        if regions != self.regions:
            self.regions = regions
            pacer.forget()
        is_moving = self.graph.busy or frame.playback.animations
        graph_pace = MOVING_GRAPH if is_moving else STILL_GRAPH
        self._layers = [
            Layer(whole, frame.theme.window),
            *stage.draw(frame, regions.stages),
            *pacer.get("graph", graph_pace, frame, partial(self._graph, regions)),
        ]
        for number, pace in enumerate(CODE[: len(regions.code)]):
            draw = partial(self._code, regions, number)
            self._layers += pacer.get(f"code {number}", pace, frame, draw)
        self._layers += pacer.get("words", WORDS, frame, partial(self._words, whole, regions))
        return self._layers

    def panels(self, frame: Frame, regions: Regions) -> list[Layer]:
        """What lies between the header and the caption, and a question's choices."""
        layers = stage.draw(frame, regions.stages) + self._graph(regions, frame)
        for number in range(len(regions.code)):
            layers += self._code(regions, number, frame)
        return layers + self._page_panels(regions, frame)

    def _arrange(self, whole: Rect, frame: Frame) -> Regions:
        words = caption.height(frame.room.lesson.pages, whole.width)
        return arrange_page(self.view, whole, words, self.timeline.height(frame, whole.height))

    def _graph(self, regions: Regions, frame: Frame) -> list[Layer]:
        flags = frame.room.lesson.flags
        panel = self._combinations if flags and flags.side == frame.side.name else self.graph
        return panel.draw(frame, regions.graph) if regions.graph else []

    def _code(self, regions: Regions, number: int, frame: Frame) -> list[Layer]:
        alone = len(regions.code) < len(frame.moments)
        side = frame.playback.followed if alone else number
        rect = regions.code[number]
        return self._panes[side].draw(frame, side, rect, alone and not regions.verdict)

    def _page_panels(self, regions: Regions, frame: Frame) -> list[Layer]:
        """Those that only some pages have."""
        slide, layers = frame.room.slide, []
        if regions.verdict:
            layers.append(verdict.draw(frame, regions.verdict))
        if regions.notes and slide:
            layers.append(notes.draw(frame.theme, slide.page, regions.notes))
        if regions.classes:
            layers += self._classes.draw(frame, regions.classes)
        if regions.choices:
            layers.append(choices.draw(frame, regions.choices))
        return layers

    def _words(self, whole: Rect, regions: Regions, frame: Frame) -> list[Layer]:
        """All but the stages, the graph and the code."""
        theme = frame.theme
        return [
            *self._page_panels(regions, frame),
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

    def _follow_step(self, moment: Moment) -> None:
        """A step, or a page, that stops in another machine's transition turns to that machine."""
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
