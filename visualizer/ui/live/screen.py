"""The whole window of a game as layers. The game's own picture is copied in afterwards."""

from concurrent.futures import Executor
from functools import partial
from pathlib import Path

from visualizer.hosts.game.pictures import GamePicture
from visualizer.ui.frame import LastValueCache
from visualizer.ui.layouts import LayOut, lay_out_here
from visualizer.ui.live import timeline, words
from visualizer.ui.live.actions import GAME_ACTIONS, GameView
from visualizer.ui.live.graphs import GameGraphs
from visualizer.ui.live.keyboard import GameKeyboard
from visualizer.ui.panels import caption, code, controls, header
from visualizer.ui.panels.corners import corners
from visualizer.ui.panels.listing import Listing, lines_of
from visualizer.ui.pointer import Pointer
from visualizer.ui.regions import CONTROLS, GAP, HEADER
from visualizer.ui.shapes import TEXT, Layer, Rect, Target, around

CAPTION = 44
LEAST_CODE = code.TITLE + 6 * code.LINE + 4
SHARES = {None: 0.5, "game": 0.68, "graph": 0.28, "code": 0.5}
"""The share of the width for the game and the code, by zoom."""


class GameScreen(Pointer):
    """All the panels of a game's window. They need no OpenGL, so tests can read what they show."""

    def __init__(
        self, view: GameView, lay_out: LayOut = lay_out_here, executor: Executor | None = None
    ) -> None:
        super().__init__()
        self.view = view
        self.keyboard = GameKeyboard(view)
        self.graphs = GameGraphs(lay_out, executor)
        self.picture: GamePicture | None = None
        self.stage = Rect(0, 0, 0, 0)
        """The rectangle in which the game's picture goes."""
        self._code = code.CodePane()
        self._timeline = timeline.GameTimeline()
        self._controls: LastValueCache[Layer] = LastValueCache()

    @property
    def busy(self) -> bool:
        return self.view.game.busy or self.graphs.busy or bool(self.keyboard.repeat.action)

    def update(self, seconds: float) -> None:
        self.keyboard.repeat.update(seconds)
        self.view.game.update(seconds)
        self.graphs.update(seconds)

    def in_game(self, x: float, y: float) -> tuple[int, int]:
        """The coordinates of the game's pixel that is nearest to the window's point (`x`, `y`)."""
        picture, stage = self.view.game.run.picture, self.stage
        width, height = picture.game_size if picture else (1, 1)
        across, down = (x - stage.x) / max(stage.width, 1), (y - stage.y) / max(stage.height, 1)
        column, row = int(across * width), int(down * height)
        return min(max(column, 0), width - 1), min(max(row, 0), height - 1)

    def layers(self, width: float, height: float) -> list[Layer]:
        view, whole = self.view, Rect(0, 0, width, height)
        game, theme = view.game, view.theme
        self.picture = game.run.picture_at(game.tick) or self.picture
        buttons = Rect(GAP, height - CONTROLS, width - 2 * GAP, CONTROLS)
        band = buttons._replace(y=buttons.y - timeline.HEIGHT, height=timeline.HEIGHT)
        line = band._replace(y=band.y - CAPTION, height=CAPTION)
        left = Rect(GAP, HEADER, round(line.width * SHARES[view.zoom] - GAP / 2), line.y - HEADER)
        right = Rect(left.right + GAP, HEADER, line.width - left.width - GAP, left.height)
        stage, pane = self._split(left)
        layers = [Layer(whole, theme.window), self._header(Rect(0, 0, width, HEADER))]
        layers += [self._stage(stage), *(self._listing(pane) if pane else ())]
        layers += self.graphs.draw(view, right)
        shown = self.graphs.shown
        setting = (buttons, theme, game.playing, game.stop_at_transitions, game.is_saved)
        self._layers = [
            *layers,
            corners(whole, (*filter(None, [pane]), *shown.values()), theme),
            caption.layer_of(theme, words.caption_of(game), line),
            *self._timeline.draw(view, list(dict.fromkeys([*shown, *game.history.machines])), band),
            self._controls.get(setting, lambda: self._buttons(buttons)),
        ]
        return self._layers

    def _split(self, rect: Rect) -> tuple[Rect, Rect | None]:
        """Split `rect` into an area that fits the game's picture, and the rest for the code."""
        across, down = self.picture.size if self.picture else (16, 9)
        if self.view.zoom == "game":
            return rect, None
        most = rect.height / 4 if self.view.zoom == "code" else rect.height - LEAST_CODE - GAP
        stage = rect._replace(height=round(min(rect.width * down / across, most)))
        return stage, Rect(rect.x, stage.bottom + GAP, rect.width, rect.height - stage.height - GAP)

    def _header(self, rect: Rect) -> Layer:
        game, theme, layer, y = self.view.game, self.view.theme, Layer(rect), rect.centre[1]
        colors = (theme.bad, None) if words.failure_at_cursor(game) else (theme.raised, theme.text)
        x = header.status_pill(layer, rect.right - GAP, y, words.status_of(game), *colors)
        picture = game.run.picture_at(game.tick)
        note = "keys go to the game" if game.playing else ""
        if picture and not game.playing and not game.run.is_picture_of(picture, game.tick):
            note = f"picture from tick {picture.tick}"
        x -= layer.text(x - 10, y, note, theme.muted, align=1) + 24
        title = game.run.title or game.run.command.name
        layer.text(16, y, title, theme.text, header.TITLE, "bold", room=x - 16)
        return layer

    def _stage(self, rect: Rect) -> Layer:
        layer = Layer(rect, self.view.theme.panel)
        across, down = self.picture.size if self.picture else (1, 1)
        scale = min(rect.width / across, rect.height / down)
        self.stage = around(*rect.centre, across * scale, down * scale)
        if not self.view.game.playing:
            layer.targets.append(Target(rect, self.view.game.play))
        return layer

    def _listing(self, rect: Rect) -> list[Layer]:
        game, theme, head = self.view.game, self.view.theme, Layer(rect, self.view.theme.panel)
        place, y = words.place_to_show(game), rect.y + 16
        source = next(
            (s for s in game.history.source.sources if place and s.file == place.file), None
        )
        if not place or not source:
            hint = "The line that asks for a transition is shown here."
            head.text(*rect.centre, hint, theme.muted, align=0.5, room=rect.width - 16)
            return [head]
        lines = lines_of(source)
        x, name = rect.x + 12, Path(source.file).name
        x += head.text(x, y, name, theme.text, TEXT + 1, "bold", room=rect.width / 2) + 14
        scope = "".join(line.scope or "top level" for line in lines[place.line - 1 : place.line])
        head.text(x, y, scope, theme.name, TEXT, "bold", room=rect.right - x - 10)
        listing = Listing(source.file, lines, range(place.line - 1, place.line), current=place.line)
        is_bad = bool(words.failure_at_cursor(game) or game.run.stuck_at)
        return [head, *self._code.draw_listing(theme, listing, rect, is_bad)]

    def _buttons(self, rect: Rect) -> Layer:
        view, layer, x = self.view, Layer(rect), rect.x + 4
        lit = {"stop": view.game.stop_at_transitions, "replay": view.game.is_saved}
        for name, action in GAME_ACTIONS.items():
            width = controls.key_width(action.cap, action.help)
            if x + width > rect.right or name == "home":
                break
            label = "Play" if name == "play" and not view.game.playing else action.help
            press = partial(action.run, view)
            controls.key_button(
                layer, view.theme, x, rect.centre[1], action.cap, label, press, lit.get(name, False)
            )
            x += width + 15 * bool(label)
        return layer
