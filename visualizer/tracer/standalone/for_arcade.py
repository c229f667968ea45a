"""Arcade: its hidden window draws into a framebuffer, and the tracer is its event loop."""

from __future__ import annotations

import ctypes
import os
import sys
from importlib import import_module
from platform import machine
from types import ModuleType
from typing import Any

from .arcade_sound import ArcadeSound
from .changes import VariableLog
from .clock import SLACK, TICK
from .frames import Frames

VIEW = "_current_view"
"""The attribute in which `Window.show_view` keeps the view."""
_BUTTONS = {1: 1, 2: 2, 3: 4}
_MODIFIERS = {"SHIFT", "CTRL", "ALT", "COMMAND"}
_MOTIONS = {name: name.upper() for name in ("left", "right", "up", "down", "backspace", "delete")}
_MOTIONS.update(home="BEGINNING_OF_LINE", end="END_OF_LINE")
_MOTIONS.update(pageup="PREVIOUS_PAGE", pagedown="NEXT_PAGE")
REPEAT_AFTER, REPEAT_EVERY = 0.5, 1 / 30
_ON_SCREEN = ["set_visible", "activate", "minimize", "maximize", "set_exclusive_mouse"]
_ON_SCREEN += ["set_exclusive_keyboard", "set_location", "center_window"]


def prepare_pyglet(pyglet: Any) -> None:
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        pyglet.options["headless"] = True
        sys.modules["pyglet.input"] = pyglet.input = _no_controllers(pyglet)


def _no_controllers(pyglet: Any) -> ModuleType:
    """A stand-in for pyglet's module of game controllers, which needs a display."""
    module = ModuleType("pyglet.input")
    module.__path__ = [os.path.join(pyglet.__path__[0], "input")]
    sys.modules["pyglet.input"] = module
    base = import_module("pyglet.input.base")
    vars(module).update({name: value for name, value in vars(base).items() if name[0] != "_"})
    finders = ("get_controllers", "get_joysticks", "get_devices")
    nothing: dict[str, Any] = dict.fromkeys(finders, lambda *_: [])
    manager = type("ControllerManager", (base.ControllerManager,), nothing)
    vars(module).update(nothing, ControllerManager=manager)
    return module


class ArcadeLibrary:
    """The tracer's patch for Arcade, which keeps the window off the screen and runs the loop."""

    layout, rows = "BGRX", -1

    def __init__(self, arcade: Any, frames: Frames, changes: VariableLog) -> None:
        self._arcade, self._frames, self._changes = arcade, frames, changes
        self._pyglet: Any = import_module("pyglet")
        self._gl: Any = import_module("pyglet.gl")
        self._window: Any = None
        self._framebuffer: Any = None
        self._waiting: list[list[Any]] = []
        self._held: set[str] = set()
        self._buttons = 0
        self._windowed = (0, 0)
        """The size to go back to after full screen."""
        self._position: tuple[int, int] | None = None
        self._repeating: tuple[str, float] | None = None
        """The motion key that is held, and the time of its next repeat."""
        frames.sounds.append(ArcadeSound(self._pyglet, frames.clock))
        frames.library = self
        self._take_events = arcade.Window.dispatch_events
        self._patch_window(arcade.Window)
        self._pyglet.app.run = self._run

    def sizes(self) -> tuple[int, int, int, int] | None:
        window = self._window
        if not (window and window.context):
            return None
        return (*self._framebuffer.size, *window.get_size())

    def copy_picture(self, into: memoryview) -> None:
        gl, bound = self._gl, ctypes.c_int()
        gl.glGetIntegerv(gl.GL_READ_FRAMEBUFFER_BINDING, bound)
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, self._framebuffer.glo)
        pixels = (ctypes.c_char * len(into)).from_buffer(into)
        gl.glReadPixels(0, 0, *self._framebuffer.size, gl.GL_BGRA, gl.GL_UNSIGNED_BYTE, pixels)
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, bound.value)

    def title(self) -> str:
        return str(self._window.caption)

    def give(self, inputs: list[list[Any]]) -> None:
        """Queue `inputs` for the game's event loop to dispatch later.

        They cannot be dispatched now, because a tick may begin inside one of the game's handlers.
        """
        self._waiting += inputs

    def pump(self) -> None:
        """Read and discard the operating system's events for the window.

        The game must not see them, because a replay would not repeat them.
        """
        window = self._window
        # pyglet itself avoids this call on Apple silicon.
        if not (window and window.context) or (sys.platform, machine()) == ("darwin", "arm64"):
            return
        size = window._width, window._height
        window._event_queue.clear()
        window.dispatch_event = lambda *_: None
        self._take_events(window)
        del window.dispatch_event
        window._width, window._height = size

    def _patch_window(self, window_class: Any) -> None:
        construct, set_size = window_class.__init__, window_class.set_size
        names = construct.__code__.co_varnames[1 : construct.__code__.co_argcount]

        def construct_hidden(window: Any, *arguments: Any, **keywords: Any) -> None:
            keywords.update(zip(names, arguments))
            self._windowed = keywords.get("width", 1280), keywords.get("height", 720)
            if is_full := keywords.get("fullscreen", False):
                keywords.update(zip(("width", "height"), self._arcade.get_display_size()))
            # The picture is taken from a framebuffer, so multisampling would only cost time.
            keywords.update(visible=False, fullscreen=False, antialiasing=False)
            construct(window, **keywords)
            self._window, self._frames.library, window._fullscreen = window, self, is_full
            self._draw_off_screen(window)

        def resize(window: Any, width: int, height: int) -> None:
            set_size(window, width, height)
            ratio = 1 if sys.platform == "darwin" else window.scale  # Elsewhere these are pixels.
            window._width, window._height = int(width * ratio), int(height * ratio)
            self._draw_off_screen(window)
            window.dispatch_event("_on_internal_resize", width, height)

        def set_fullscreen(window: Any, fullscreen: bool = True, *_: Any, **__: Any) -> None:
            if fullscreen != window._fullscreen:
                size = self._arcade.get_display_size() if fullscreen else self._windowed
                self._windowed, window._fullscreen = window.get_size(), fullscreen
                resize(window, *size)

        def flip(window: Any) -> None:
            window.ctx.gc()
            self._frames.flip()

        window_class.__init__, window_class.set_size = construct_hidden, resize
        window_class.flip, window_class.set_fullscreen = flip, set_fullscreen
        window_class.dispatch_events = lambda _window: self._dispatch()
        for name in _ON_SCREEN:
            setattr(window_class, name, lambda *_, **__: None)

        def note_view(window: Any, view: Any) -> None:
            vars(window)[VIEW] = view
            self._changes.write(window, VIEW, view)

        setattr(window_class, VIEW, _Noted(note_view))

    def _draw_off_screen(self, window: Any) -> None:
        """Make `window` draw into a framebuffer, as a hidden window's pixels may be undefined."""
        context, size = window.ctx, window.get_framebuffer_size()
        self._framebuffer = context.framebuffer(
            color_attachments=[context.texture(size, components=4)],
            depth_attachment=context.depth_texture(size),
        )
        context.screen._glo = self._framebuffer.glo
        context.screen.use(force=True)

    def _run(self, interval: float | None = 1 / 60) -> None:
        app = self._pyglet.app
        loop = app.event_loop
        if interval is not None:
            loop.clock.schedule_interval(loop._redraw_windows, interval or TICK)
        self._pyglet.window.Window._enable_event_queue = False
        for window in app.windows:
            window.switch_to()
            window._event_queue.clear()
            window.dispatch_event("_on_internal_resize", *window.get_size())
            window.dispatch_event("on_show")
            window.dispatch_event("on_activate")
        loop.has_exit, loop.is_running = False, True
        loop.dispatch_event("on_enter")
        while not loop.has_exit:
            self._dispatch()
            app.platform_event_loop.dispatch_posted_events()
            if not loop.has_exit:
                # pyglet counts from its own last reading of the clock.
                seconds = min(loop.idle() or TICK, TICK) + self._frames.clock.ahead
                # A little over, or rounding would leave the next frame not quite due.
                self._frames.wait(seconds + SLACK / 1000)
        loop.is_running = False
        loop.dispatch_event("on_exit")

    def _dispatch(self) -> None:
        self._frames.poll()
        inputs, self._waiting = self._waiting, []
        for kind, *arguments in inputs:
            if self._window and self._window.context:
                getattr(self, f"_on_{kind}")(*arguments)
        if self._repeating and self._repeating[1] <= self._frames.clock.now + SLACK:
            self._move_in_text(self._repeating[0], self._repeating[1] + REPEAT_EVERY)

    def _send(self, *event: Any) -> None:
        if self._window.context:
            self._pyglet.event.EventDispatcher.dispatch_event(self._window, *event)

    def _modifiers(self) -> int:
        held = {name[1:].upper() for name in self._held if name[0] in "lr"}
        return sum(getattr(self._pyglet.window.key, f"MOD_{n}") for n in held & _MODIFIERS)

    def _on_key(self, name: str, is_down: bool, text: str) -> None:
        keys = self._pyglet.window.key
        symbol = getattr(keys, f"_{name}" if name.isdigit() else name.upper(), 0)
        (self._held.add if is_down else self._held.discard)(name)
        self._send("on_key_press" if is_down else "on_key_release", symbol, self._modifiers())
        if is_down or (self._repeating and self._repeating[0] == name):
            self._repeating = None
        if is_down and name in _MOTIONS:
            self._move_in_text(name, self._frames.clock.now + REPEAT_AFTER)
        if is_down and (text or name == "enter"):
            self._on_text(text or "\r")

    def _move_in_text(self, name: str, again: float) -> None:
        self._repeating = (name, again)
        self._send("on_text_motion", getattr(self._pyglet.window.key, f"MOTION_{_MOTIONS[name]}"))

    def _on_text(self, text: str) -> None:
        self._send("on_text", text)

    def _on_move(self, x: int, y: int) -> None:
        window = self._window
        y = window.height - 1 - y
        if not self._position:
            self._send("on_mouse_enter", x, y)
        moved = (x - self._position[0], y - self._position[1]) if self._position else (0, 0)
        self._position = window._mouse_x, window._mouse_y = x, y
        if self._buttons:
            self._send("on_mouse_drag", x, y, *moved, self._buttons, self._modifiers())
        else:
            self._send("on_mouse_motion", x, y, *moved)

    def _on_button(self, number: int, is_down: bool) -> None:
        button = _BUTTONS[number]
        self._buttons = self._buttons | button if is_down else self._buttons & ~button
        kind = "on_mouse_press" if is_down else "on_mouse_release"
        self._send(kind, *self._position or (0, 0), button, self._modifiers())

    def _on_wheel(self, x: float, y: float) -> None:
        # statelab has undone the flip that pyglet gives the wheel on macOS.
        y = -y if sys.platform == "darwin" else y
        self._send("on_mouse_scroll", *self._position or (0, 0), x, y)

    def _on_close(self) -> None:
        self._send("on_close")


class _Noted:
    """A descriptor that reports writes to an attribute. It has no `__get__`, so reads are free."""

    def __init__(self, note: Any) -> None:
        self._note = note

    def __set__(self, context: object, value: object) -> None:
        self._note(context, value)
