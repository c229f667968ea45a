"""The real window: it passes input to the screen, and shows its layers when they change."""

import gc
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import arcade
import pyglet
from pyglet.window import key, mouse

from visualizer.errors import printable
from visualizer.files import new_file
from visualizer.hosts.game.script import Input
from visualizer.ui import desktop
from visualizer.ui.layouts import LayOut, lay_out_here
from visualizer.ui.regions import scale_for
from visualizer.ui.render.renderer import KEPT_MESHES, Renderer
from visualizer.ui.screen import Screen
from visualizer.ui.view import AnyView

BUSY, IDLE = 1 / 60, 0.5
"""Seconds between frames while something changes, and while not. On Windows, Ctrl+C waits one."""
_BUTTONS = {mouse.LEFT: 1, mouse.MIDDLE: 2, mouse.RIGHT: 3}
_ARROWS = ("LEFT", "RIGHT", "UP", "DOWN")
_FULL_SCREEN_PRIMARY = 1 << 7
"""AppKit's NSWindowCollectionBehaviorFullScreenPrimary."""


class Window(arcade.Window):
    """The window on a lesson or a game. It draws only on a change."""

    def __init__(
        self,
        view: AnyView,
        size: tuple[int, int] | None,
        lay_out: LayOut = lay_out_here,
        meshes: int = KEPT_MESHES,
    ) -> None:
        """Open the window. `meshes` is the most shapes that its renderer keeps ready."""
        view.actions |= {"full screen": self._swap_full_screen, "screenshot": self._screenshot}
        self.room = view.room
        self._layouts = ThreadPoolExecutor(1)
        self.panels = Screen(view, lay_out, self._layouts)
        self._game_buttons = 0
        """The mouse buttons that were pressed over a game's picture, and are still down."""
        self._stale = self._exposed = True
        self._frame_seconds = BUSY
        self._points = 1.0
        self._wheel = desktop.Wheel()
        # Multisampling is slow without a graphics card, and the shader smooths edges itself.
        super().__init__(
            *(size or _first_size()), "statelab", resizable=True, antialiasing=False, vsync=True
        )
        self.renderer = Renderer(self.ctx, meshes)
        self.room.wake = self.wake
        self.set_minimum_size(640, 360)
        # A full collection would walk all that Arcade has imported, and drop several frames.
        gc.freeze()
        self._frame_began = time.perf_counter()

    def _dispatch_frame(self, delta_time: float) -> None:
        """Advance one frame. This overrides Arcade, which makes up lost time and always redraws."""
        began, self._frame_began = self._frame_began, time.perf_counter()
        self.advance(self._frame_began - began)

    def advance(self, seconds: float) -> None:
        room, busy, run = self.room, self.panels.busy, self.room.playback.run
        self.panels.update(seconds)
        if room.is_over:
            self.close()
            return
        if busy or self._stale or room.notice or run is not room.playback.run:
            self.show()
        self._set_frame_seconds(BUSY if self.panels.busy else IDLE)

    def show(self) -> None:
        self.switch_to()
        if self._render() or self._exposed:
            self.renderer.present()
            self.flip()
        self._stale = self._exposed = False
        if self.caption != (caption := f"statelab: {printable(self.room.title)}"):
            self.set_caption(caption)

    def close(self) -> None:
        self._layouts.shutdown(wait=False, cancel_futures=True)
        super().close()

    def _render(self) -> bool:
        """Draw the panels, and return whether any pixel may have changed."""
        width, height = size = self.get_framebuffer_size()
        if not width or not height:  # Minimised.
            return False
        scale = scale_for(size, self.get_pixel_ratio(), self.panels.view.large_text)
        self._points = width / max(self.get_size()[0], 1) / scale
        layers = self.panels.layers(width / scale, height / scale)
        return self.renderer.draw(layers, size, scale)

    def _set_frame_seconds(self, interval: float) -> None:
        if interval != self._frame_seconds:
            # Time spent idle is not owed to the game.
            self._frame_seconds, self._frame_began = interval, time.perf_counter()
            self.set_update_rate(interval)

    def _touch(self) -> None:
        self._stale = True
        self._set_frame_seconds(BUSY)

    def on_key_press(self, symbol: int | None, modifiers: int) -> None:
        name = _key_name(symbol)
        if modifiers & (key.MOD_CTRL | key.MOD_COMMAND) and name not in _ARROWS:
            name = f"CTRL+{name}"
        self.panels.keyboard.press(f"ALT+{name}" if modifiers & key.MOD_ALT else name)
        self._send_soon()
        if not self.room.playback.playing:
            self.show()  # A step does not wait for the next frame.

    def on_key_release(self, symbol: int | None, modifiers: int) -> None:
        if symbol in (key.LCOMMAND, key.RCOMMAND):  # macOS reports no release while Cmd is down.
            self.on_deactivate()
        self.panels.keyboard.release(_key_name(symbol))
        self._send_soon()

    def on_text(self, text: str) -> None:
        self.panels.keyboard.type(text)
        self._send_soon()

    def on_deactivate(self) -> None:
        self.panels.keyboard.release_all()
        self._game_buttons = 0
        self.panels.release()
        # On X11, pyglet would take the next press of a key that is down now for a repeat.
        getattr(self, "pressed_keys", set()).clear()

    def on_mouse_motion(self, x: int, y: int, dx: int, dy: int) -> None:
        self._give(x, y)

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        if button in _BUTTONS and self._give(x, y, ("button", _BUTTONS[button], True)):
            self._game_buttons |= button
        elif button == mouse.LEFT:
            self.panels.press(*self._in_points(x, y))
            self._touch()

    def on_mouse_drag(self, x: int, y: int, dx: int, dy: int, buttons: int, modifiers: int) -> None:
        if self._game_buttons:
            self._give(x, y)
        self.panels.drag(self._in_points(x, y)[0])
        self._touch()

    def on_mouse_release(self, x: int, y: int, button: int, modifiers: int) -> None:
        if self._game_buttons & button:
            self._give(x, y, ("button", _BUTTONS[button], False))
            self._game_buttons &= ~button
        self.panels.release()

    def on_mouse_scroll(self, x: int, y: int, scroll_x: float, scroll_y: float) -> None:
        if (notches := self._wheel.turn(scroll_y)) or scroll_x:
            place = desktop.wheel_position(x, y, self.get_pixel_ratio())
            if not self._give(*place, ("wheel", scroll_x, notches)) and notches:
                self.panels.scroll(*self._in_points(*place), notches)
                self._touch()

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

    def _give(self, x: float, y: float, *inputs: Input) -> bool:
        """Pass the mouse on to a game that is playing under it, and return whether one is."""
        pixel = self.panels.in_game(*self._in_points(x, y), is_held=bool(self._game_buttons))
        if not (pixel and self.room.playback.playing):
            return False
        for given in (("move", *pixel), *inputs):
            self.panels.view.input.add(given)
        self._send_soon()
        return True

    def _send_soon(self) -> None:
        """Schedule `_send`, which passes the user's input to the game.

        It runs once, after the window's pending events and before the next frame.
        """
        pyglet.clock.unschedule(self._send)
        pyglet.clock.schedule(self._send)
        self._touch()

    def _send(self, _seconds: float) -> None:
        pyglet.clock.unschedule(self._send)
        self.panels.view.input.send()

    def _swap_full_screen(self) -> None:
        if desktop.MACOS:
            # As the green button does. pyglet's own way misplaces the window on a second screen.
            cocoa_window = vars(self)["_nswindow"]
            cocoa_window.setCollectionBehavior_(_FULL_SCREEN_PRIMARY)
            cocoa_window.toggleFullScreen_(None)
            return
        x, y = self.get_location()
        width, height = self.get_framebuffer_size()
        x, y = x + width // 2, y + height // 2
        screens = self.display.get_screens()
        under = (s for s in screens if 0 <= x - s.x < s.width and 0 <= y - s.y < s.height)
        self.set_fullscreen(not self.fullscreen, next(under, self.screen))
        self.on_deactivate()  # The window is made anew, and the key's release may be lost.
        self.on_expose()

    def _screenshot(self) -> None:
        self.room.notice = None
        self.on_expose()
        self._render()
        try:
            path = new_file(Path(), "statelab", ".png")
            self.renderer.image().save(path)
            self.room.tell(f"Saved {path}.")
        except OSError as error:
            self.room.tell(f"Could not save the screenshot: {error.strerror}.")


def _key_name(symbol: int | None) -> str:
    """The name of a key, or "" if it has no symbol, like the kana and Hangul keys on macOS."""
    return "" if symbol is None else key.symbol_string(symbol)


def _first_size() -> tuple[int, int]:
    screen = pyglet.display.get_display().get_default_screen()
    return desktop.first_size(screen.width, screen.height, screen.get_scale())
