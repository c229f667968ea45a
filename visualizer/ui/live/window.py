"""The real window of a game: input goes to the game while it plays, and else to the panels."""

from concurrent.futures import ThreadPoolExecutor

import pyglet
from pyglet.window import mouse

from visualizer.hosts.game.script import Input
from visualizer.ui.layouts import LayOut
from visualizer.ui.live.actions import GameView
from visualizer.ui.live.renderer import GameRenderer
from visualizer.ui.live.screen import GameScreen
from visualizer.ui.panel_window import BUSY, PanelWindow, key_name
from visualizer.ui.regions import scale_for

IDLE = 0.1
"""Seconds between frames while idle. These frames notice the game's end, or a saved file."""
_BUTTONS = {mouse.LEFT: 1, mouse.MIDDLE: 2, mouse.RIGHT: 3}


class GameWindow(PanelWindow):
    """The window of a game, which closes when the game does."""

    panels: GameScreen
    renderer: GameRenderer

    def __init__(self, view: GameView, size: tuple[int, int] | None, lay_out: LayOut) -> None:
        self.game = view.game
        self._layouts = ThreadPoolExecutor(1)
        self.panels = GameScreen(view, lay_out, self._layouts)
        self._game_buttons = 0
        """The mouse buttons that were pressed over the game's picture, and are still down."""
        super().__init__(size)
        self.renderer = GameRenderer(self.ctx)

    def advance(self, seconds: float) -> None:
        was = (self.panels.busy, self.game.is_saved)
        self.panels.update(seconds)
        if self.game.is_over:
            self.close()
            return
        if self._stale or was != (False, self.game.is_saved):
            self.show()
        self._set_frame_seconds(BUSY if self.panels.busy else IDLE)

    def close(self) -> None:
        self._layouts.shutdown(wait=False, cancel_futures=True)
        super().close()

    def _render(self) -> bool:
        size, density = self.get_framebuffer_size(), self.get_pixel_ratio()
        if not all(size):  # Minimised.
            return False
        self._points = size[0] / max(self.get_size()[0], 1) / scale_for(size, density, False)
        return self.renderer.draw_screen(self.panels, size, density)

    def _title(self) -> str:
        return self.game.run.command.name

    def on_key_press(self, symbol: int | None, modifiers: int) -> None:
        self.panels.keyboard.press(key_name(symbol))
        self._send_soon()

    def _release(self, name: str) -> None:
        self.panels.keyboard.release(name)
        self._send_soon()

    def on_text(self, text: str) -> None:
        self.panels.keyboard.type(text)
        self._send_soon()

    def on_deactivate(self) -> None:
        self.panels.keyboard.release_all()
        self._game_buttons = 0
        super().on_deactivate()

    def on_mouse_motion(self, x: int, y: int, dx: int, dy: int) -> None:
        if self._is_on_game(x, y):
            self._give(x, y)

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        if self._is_on_game(x, y) and button in _BUTTONS:
            self._game_buttons |= button
            self._give(x, y, ("button", _BUTTONS[button], True))
        else:
            super().on_mouse_press(x, y, button, modifiers)

    def on_mouse_drag(self, x: int, y: int, dx: int, dy: int, buttons: int, modifiers: int) -> None:
        if self._game_buttons:
            self._give(x, y)
        super().on_mouse_drag(x, y, dx, dy, buttons, modifiers)

    def on_mouse_release(self, x: int, y: int, button: int, modifiers: int) -> None:
        if self._game_buttons & button:
            self._game_buttons &= ~button
            self._give(x, y, ("button", _BUTTONS[button], False))
        super().on_mouse_release(x, y, button, modifiers)

    def _scroll(self, x: float, y: float, across: float, notches: int) -> None:
        if self._is_on_game(x, y):
            self._give(x, y, ("wheel", across, notches))
        else:
            super()._scroll(x, y, across, notches)

    def _is_on_game(self, x: float, y: float) -> bool:
        return self.game.playing and self.panels.stage.holds(*self._in_points(x, y))

    def _give(self, x: float, y: float, *inputs: Input) -> None:
        for given in (("move", *self.panels.in_game(*self._in_points(x, y))), *inputs):
            self.panels.keyboard.add(given)
        self._send_soon()

    def _send_soon(self) -> None:
        """Schedule `_send`, which passes the user's input to the game.

        It runs once, after the window's pending events and before the next frame.
        """
        pyglet.clock.unschedule(self._send)
        pyglet.clock.schedule(self._send)
        self._touch()

    def _send(self, _seconds: float) -> None:
        pyglet.clock.unschedule(self._send)
        self.panels.keyboard.send()
