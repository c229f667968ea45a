"""The base of statelab's windows: frames only while something changes, and a mouse in points."""

import gc
import time

import arcade
import pyglet
from pyglet.window import key, mouse

from visualizer.errors import printable
from visualizer.ui import desktop
from visualizer.ui.pointer import Pointer
from visualizer.ui.render.renderer import Renderer

BUSY = 1 / 60
"""Seconds between frames, while something changes."""


class PanelWindow(arcade.Window):
    """A window of panels. Subclasses implement `advance`, `_render`, `_title` and `_release`."""

    panels: Pointer
    renderer: Renderer

    def __init__(self, size: tuple[int, int] | None) -> None:
        self._stale = self._exposed = True
        self._frame_seconds = BUSY
        self._points = 1.0
        self._wheel = desktop.Wheel()
        # Multisampling is slow without a graphics card, and the shader smooths edges itself.
        super().__init__(
            *(size or _first_size()), "statelab", resizable=True, antialiasing=False, vsync=True
        )
        self.set_minimum_size(640, 360)
        # A full collection would walk all that Arcade has imported, and drop several frames.
        gc.freeze()
        self._frame_began = time.perf_counter()

    def _dispatch_frame(self, delta_time: float) -> None:
        """Advance one frame. This overrides Arcade, which makes up lost time and always redraws."""
        began, self._frame_began = self._frame_began, time.perf_counter()
        self.advance(self._frame_began - began)

    def advance(self, seconds: float) -> None:
        raise NotImplementedError

    def _render(self) -> bool:
        """Draw the panels, and return whether any pixel may have changed."""
        raise NotImplementedError

    def _title(self) -> str:
        raise NotImplementedError

    def _release(self, name: str) -> None:
        raise NotImplementedError

    def show(self) -> None:
        self.switch_to()
        if self._render() or self._exposed:
            self.renderer.present()
            self.flip()
        self._stale = self._exposed = False
        if self.caption != (caption := f"statelab: {printable(self._title())}"):
            self.set_caption(caption)

    def _set_frame_seconds(self, interval: float) -> None:
        if interval != self._frame_seconds:
            # Time spent idle is not owed to the game.
            self._frame_seconds, self._frame_began = interval, time.perf_counter()
            self.set_update_rate(interval)

    def _touch(self) -> None:
        self._stale = True
        self._set_frame_seconds(BUSY)

    def on_key_release(self, symbol: int | None, modifiers: int) -> None:
        if symbol in (key.LCOMMAND, key.RCOMMAND):  # macOS reports no release while Cmd is down.
            self.on_deactivate()
        self._release(key_name(symbol))

    def on_deactivate(self) -> None:
        self.panels.release()
        # On X11, pyglet would take the next press of a key that is down now for a repeat.
        getattr(self, "pressed_keys", set()).clear()

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        if button == mouse.LEFT:
            self.panels.press(*self._in_points(x, y))
            self._touch()

    def on_mouse_drag(self, x: int, y: int, dx: int, dy: int, buttons: int, modifiers: int) -> None:
        self.panels.drag(self._in_points(x, y)[0])
        self._touch()

    def on_mouse_release(self, x: int, y: int, button: int, modifiers: int) -> None:
        self.panels.release()

    def on_mouse_scroll(self, x: int, y: int, scroll_x: float, scroll_y: float) -> None:
        if (notches := self._wheel.turn(scroll_y)) or scroll_x:
            self._scroll(*desktop.wheel_position(x, y, self.get_pixel_ratio()), scroll_x, notches)
            self._touch()

    def _scroll(self, x: float, y: float, across: float, notches: int) -> None:
        if notches:
            self.panels.scroll(*self._in_points(x, y), notches)

    def on_resize(self, width: int, height: int) -> None:
        self.on_expose()

    def on_scale(self, scale: float, dpi: int) -> None:
        """Redraw after a change of scale, as in a move from a Retina screen to a projector."""
        self.on_expose()

    def on_show(self) -> None:
        """Redraw when the window is shown.

        On macOS, this is the only event sent when a minimised window is restored from the Dock.
        """
        self.on_expose()

    def on_expose(self) -> None:
        self._exposed = True
        self._touch()

    def wake(self) -> None:
        """Have a frame drawn soon. Any thread may call this."""
        pyglet.app.platform_event_loop.post_event(self, "on_expose")

    def _in_points(self, x: float, y: float) -> tuple[float, float]:
        return x * self._points, (self.get_size()[1] - y) * self._points


def key_name(symbol: int | None) -> str:
    """The name of a key, or "" if it has no symbol, like the kana and Hangul keys on macOS."""
    return "" if symbol is None else key.symbol_string(symbol)


def _first_size() -> tuple[int, int]:
    screen = pyglet.display.get_display().get_default_screen()
    return desktop.first_size(screen.width, screen.height, screen.get_scale())
