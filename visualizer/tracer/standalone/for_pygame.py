"""pygame and pygame-ce: SDL draws into memory, and the tracer is its keyboard, mouse and clock."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from types import SimpleNamespace
from typing import Any

from .clock import SLACK, TICK
from .frames import Frames
from .pygame_sound import PygameSound

_KEYS = {"enter": "RETURN", "num_enter": "KP_ENTER", "apostrophe": "QUOTE", "grave": "BACKQUOTE"}
_KEYS.update(equal="EQUALS", bracketleft="LEFTBRACKET", bracketright="RIGHTBRACKET")
_KEYS.update(num_add="KP_PLUS", num_subtract="KP_MINUS", num_decimal="KP_PERIOD")
_KEYS.update(lcommand="LGUI", rcommand="RGUI", lwindows="LGUI", rwindows="RGUI")
_KEYS.update(loption="LALT", roption="RALT")
_CONTROLS = {"enter": "\r", "num_enter": "\r", "tab": "\t", "backspace": "\b", "escape": "\x1b"}
_MODIFIERS = ("LSHIFT", "RSHIFT", "LCTRL", "RCTRL", "LALT", "RALT", "LGUI", "RGUI")
_SCANCODES = 512
DOUBLE_CLICK = 0.5
WARP_SECONDS = 0.1
"""How long after `mouse.set_pos` a move counts from that position, and not from the pointer's."""


class _Pressed(tuple):  # type: ignore[type-arg]
    """The result of `key.get_pressed()`: it is looked up by key, and iterated by scancode."""

    keys: frozenset[int]

    def __getitem__(self, key: Any) -> Any:
        return tuple.__getitem__(self, key) if isinstance(key, slice) else key in self.keys


def _pressed(keys: dict[int, int]) -> _Pressed:
    states = [False] * _SCANCODES
    for scancode in keys.values():
        states[scancode] = True
    found = _Pressed(states)
    found.keys = frozenset(keys)
    return found


class PygameLibrary:
    """The tracer's patch for pygame, which takes over time, input and the showing of frames."""

    layout, rows = "BGRX", 1

    def __init__(self, pygame: Any, frames: Frames, video_driver: str | None) -> None:
        """Patch `pygame`. `video_driver` is the one that the game would have had alone."""
        self._video_driver = video_driver
        self._pygame, self._frames, self._clock = pygame, frames, frames.clock
        frames.library = self
        self._held: dict[int, int] = {}
        """Each key that is down, with its scancode."""
        self._pressed = _pressed({})
        self._buttons: set[int] = set()
        self._position = self._last_position = self._pointer = (0, 0)
        self._warped = -1.0
        """The time of the last `mouse.set_pos`."""
        self._click = (0, -1.0, 0)
        """The last button pressed, the time, and how many quick clicks that made."""
        self._typed: dict[int, str] = {}
        self._coming: list[Any] = []
        self._latest: list[Any] = []
        """The input events that arrived between the game's last two polls of the queue."""
        self._timers: dict[int, list[Any]] = {}
        """Each timer's due time, interval, event and repeats left, by type of event."""
        self._repeating: list[Any] | None = None
        self._window: Any = None
        if pygame.mixer:
            frames.sounds.append(PygameSound(pygame, self._clock, self._post))
        self._patch_display()
        self._patch_input()
        self._patch_time()

    def sizes(self) -> tuple[int, int, int, int] | None:
        surface = self._surface()
        return surface.get_size() * 2 if surface else None

    def copy_picture(self, into: memoryview) -> None:
        surface = self._surface()
        if surface.get_pitch() == 4 * surface.get_width() and surface.get_masks()[0] == 0xFF0000:
            into[:], self.layout = memoryview(surface.get_buffer()).cast("B"), "BGRX"
        else:
            into[:], self.layout = self._pygame.image.tostring(surface, "RGBX"), "RGBX"

    def title(self) -> str:
        caption = (self._window.title,) if self._window else self._pygame.display.get_caption()
        return str(caption[0]) if caption and caption[0] != "pygame window" else ""

    def show_window(self, window: Any) -> None:
        """Show a frame of `window`, which has a `title` and a `get_surface`."""
        self._window = window
        self._frames.flip()

    def pump(self) -> None:
        """Do nothing: SDL's dummy driver has no window that the system knows of."""

    def give(self, inputs: list[list[Any]]) -> None:
        for kind, *arguments in inputs:
            getattr(self, f"_on_{kind}")(*arguments)
        now = self._clock.now + SLACK
        for kind, timer in list(self._timers.items()):
            while timer[0] <= now and kind in self._timers:
                self._post(timer[2])
                timer[0], timer[3] = timer[0] + timer[1], timer[3] - 1
                if not timer[3]:
                    del self._timers[kind]
        if self._repeating and self._repeating[0] <= now and self._pygame.display.get_init():
            self._repeating[0] = now + self._pygame.key.get_repeat()[1] / 1000
            self._post(self._repeating[1])

    def _surface(self) -> Any:
        with suppress(self._pygame.error):  # The game has closed its window.
            return (self._window or self._pygame.display).get_surface()

    def _post(self, event: Any) -> None:
        with suppress(self._pygame.error):  # Its display is closed, or its queue is full.
            self._pygame.event.post(event)

    def _send(self, kind: str, **fields: Any) -> Any:
        event = self._pygame.event.Event(getattr(self._pygame, kind), window=None, **fields)
        self._coming = [*self._coming[-100:], event]
        self._post(event)
        return event

    def _on_key(self, name: str, is_down: bool, text: str) -> None:
        pygame = self._pygame
        known = _KEYS.get(name) or name.upper().replace("NUM_", "KP_")
        key = getattr(pygame, f"K_{known}", None) or getattr(pygame, f"K_{name}", None)
        key = key or (ord(text[0].lower()) if text else 0)
        scancode = getattr(pygame, f"KSCAN_{known}", 0)
        if is_down:
            self._held[key] = scancode
        else:
            self._held.pop(key, None)
        self._pressed = _pressed(self._held)
        typed = self._typed[key] = text or _CONTROLS.get(
            name, "" if is_down else self._typed.get(key, "")
        )
        kind = "KEYDOWN" if is_down else "KEYUP"
        event = self._send(kind, key=key, mod=self._mods(), unicode=typed, scancode=scancode)
        delay = pygame.key.get_repeat()[0] if pygame.display.get_init() else 0
        if is_down or (self._repeating and self._repeating[1].key == key):
            self._repeating = [self._clock.now + delay / 1000, event] if is_down and delay else None
        if is_down and text:
            self._on_text(text)

    def _on_text(self, text: str) -> None:
        self._send("TEXTINPUT", text=text)

    def _on_move(self, x: int, y: int) -> None:
        start = self._pointer if self._clock.now - self._warped < WARP_SECONDS else self._position
        moved, self._pointer = (x - start[0], y - start[1]), (x, y)
        x, y = self._position = (self._position[0] + moved[0], self._position[1] + moved[1])
        buttons = tuple(int(button in self._buttons) for button in (1, 2, 3))
        self._send("MOUSEMOTION", pos=(x, y), rel=moved, buttons=buttons, touch=False)

    def _on_button(self, button: int, is_down: bool) -> None:
        (self._buttons.add if is_down else self._buttons.discard)(button)
        kind = "MOUSEBUTTONDOWN" if is_down else "MOUSEBUTTONUP"
        last, then, clicks = self._click
        if is_down:
            clicks = clicks + 1 if last == button and self._clock.now - then < DOUBLE_CLICK else 1
            self._click = (button, self._clock.now, clicks)
        self._send(kind, pos=self._position, button=button, touch=False, clicks=clicks)

    def _on_wheel(self, x: float, y: float) -> None:
        for is_down in (True, False) if y else ():
            self._on_button(4 if y > 0 else 5, is_down)
        exact = {"precise_x": x, "precise_y": y, "flipped": False, "touch": False, "which": 0}
        self._send("MOUSEWHEEL", x=round(x), y=round(y), pos=self._position, **exact)

    def _on_close(self) -> None:
        self._send("QUIT")

    def _mods(self) -> int:
        pygame = self._pygame
        held = (name for name in _MODIFIERS if getattr(pygame, f"K_{name}") in self._held)
        return sum(getattr(pygame, f"KMOD_{name}") for name in held)

    def _patch_display(self) -> None:
        pygame, display = self._pygame, self._pygame.display
        set_mode, info = display.set_mode, display.Info
        desktop = partial(_desktop_size, self._video_driver)

        def set_plain_mode(
            size: Any = (0, 0), flags: int = 0, depth: int = 0, display: int = 0, vsync: int = 0
        ) -> Any:
            if flags & pygame.OPENGL:
                raise pygame.error("statelab cannot show a pygame game that draws with OpenGL.")
            size = [side or desktop()[axis] for axis, side in enumerate(size)]
            return set_mode(size, flags & ~(pygame.FULLSCREEN | pygame.SCALED), depth)

        def desktop_info() -> Any:
            found = info()
            if display.get_surface():
                return found
            fields = {name: getattr(found, name) for name in dir(found) if name[0] != "_"}
            return SimpleNamespace(**{**fields, **dict(zip(("current_w", "current_h"), desktop()))})

        display.Info = desktop_info
        display.get_desktop_sizes = display.list_modes = lambda *_, **__: [desktop()]

        def show(*_: Any, **__: Any) -> None:
            if not display.get_init():
                raise pygame.error("video system not initialized")
            self._frames.flip()

        display.set_mode, display.flip, display.update = set_plain_mode, show, show
        display.toggle_fullscreen = display.get_active = display.iconify = lambda: True
        pygame.mouse.set_cursor = pygame.mouse.set_system_cursor = lambda *_, **__: None
        if isinstance(getattr(pygame, "Window", None), type):

            def flip(window: Any) -> None:
                self.show_window(window)

            pygame.Window = type("Window", (pygame.Window,), {"flip": flip})

    def _patch_input(self) -> None:
        pygame, clock = self._pygame, self._clock
        event, key, mouse = pygame.event, pygame.key, pygame.mouse
        poll = event.poll

        def polling(function: Callable[..., Any]) -> Callable[..., Any]:
            def look(*arguments: Any, **keywords: Any) -> Any:
                self._frames.poll()
                self._latest, self._coming = self._coming, []
                return function(*arguments, **keywords)

            return look

        def wait(timeout: int = 0) -> Any:
            end = clock.now + timeout / 1000 if timeout > 0 else float("inf")
            while (found := poll()).type == pygame.NOEVENT and clock.now < end:
                self._frames.wait(TICK)
            return found

        def get_pressed() -> _Pressed:
            clock.spin(1)
            return self._pressed

        def get_buttons(num_buttons: int = 3, **_: Any) -> tuple[bool, ...]:
            clock.spin(1)
            return tuple(button in self._buttons for button in (1, 2, 3, 6, 7)[:num_buttons])

        def get_rel() -> tuple[int, int]:
            (x, y), self._last_position = self._last_position, self._position
            return self._position[0] - x, self._position[1] - y

        def set_pos(*position: Any) -> None:
            x, y = position if len(position) == 2 else position[0]
            self._position = self._last_position = (int(x), int(y))
            self._warped = clock.now

        def keys_of(kind: int) -> Callable[[], _Pressed]:
            return lambda: _pressed({e.key: e.scancode for e in self._latest if e.type == kind})

        def buttons_of(kind: int) -> Callable[[], tuple[bool, ...]]:
            return lambda: tuple(
                any(e.type == kind and e.button == button for e in self._latest)
                for button in (1, 2, 3, 6, 7)
            )

        for name in ("get", "poll", "pump", "peek", "clear"):
            setattr(event, name, polling(getattr(event, name)))
        event.wait = polling(wait)
        key.get_pressed, key.get_mods = get_pressed, self._mods
        key.get_focused = mouse.get_focused = lambda: True
        mouse.get_pressed, mouse.get_rel, mouse.set_pos = get_buttons, get_rel, set_pos
        mouse.get_pos = lambda *_, **__: self._position
        if hasattr(key, "get_just_pressed"):
            key.get_just_pressed = keys_of(pygame.KEYDOWN)
            key.get_just_released = keys_of(pygame.KEYUP)
            mouse.get_just_pressed = buttons_of(pygame.MOUSEBUTTONDOWN)
            mouse.get_just_released = buttons_of(pygame.MOUSEBUTTONUP)

    def _patch_time(self) -> None:
        pygame, frames, clock = self._pygame, self._frames, self._clock

        def wait(milliseconds: int) -> int:
            frames.wait(milliseconds / 1000)
            return max(int(milliseconds), 0)

        def set_timer(event: Any, millis: int, loops: int = 0) -> None:
            event = pygame.event.Event(event) if isinstance(event, int) else event
            self._timers.pop(event.type, None)
            if millis > 0:
                self._timers[event.type] = [clock.now + millis / 1000, millis / 1000, event, loops]

        class Clock:
            def __init__(self) -> None:
                self._ticked, self._time = [clock.now], 0

            def tick(self, framerate: float = 0) -> int:
                last = self._ticked[-1]
                if framerate > 0:
                    frames.wait(last + 1 / framerate - clock.now)
                self._time = _milliseconds(clock.read()) - _milliseconds(last)
                self._ticked = [*self._ticked[-10:], clock.now]
                return self._time

            tick_busy_loop = tick

            def get_time(self) -> int:
                return self._time

            get_rawtime = get_time

            def get_fps(self) -> float:
                seconds = self._ticked[-1] - self._ticked[0]
                return round(10 / seconds, 3) if seconds and len(self._ticked) > 10 else 0.0

        time = pygame.time
        time.Clock, time.wait, time.delay, time.set_timer = Clock, wait, wait, set_timer
        # Some time always passes as a game loads, and games take 0 for "never".
        time.get_ticks = lambda: max(_milliseconds(clock.read()), 1)
        if hasattr(pygame, "Clock"):
            pygame.Clock = Clock


def patch_renderer(video: Any, frames: Frames) -> None:
    """Make `Renderer.present`, of `pygame._sdl2.video`, show a frame."""
    library: Any = frames.library

    def present(renderer: Any) -> None:
        surface = renderer.to_surface()
        library.show_window(SimpleNamespace(title="", get_surface=lambda: surface))

    video.Renderer = type("Renderer", (video.Renderer,), {"present": present})
    sys.modules["pygame._sdl2"].Renderer = video.Renderer  # type: ignore[attr-defined]


@cache
def _desktop_size(driver: str | None) -> tuple[int, ...]:
    """The size of the real screen. Another process asks, since this one has SDL's dummy driver."""
    environment = {name: text for name, text in os.environ.items() if name != "SDL_VIDEODRIVER"}
    environment.update({"SDL_VIDEODRIVER": driver} if driver else {})
    code = "from pygame import display as d; d.init(); print(*d.get_desktop_sizes()[0])"
    asked = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True)
    return tuple(map(int, asked.stdout.split()[-2:])) if not asked.returncode else (1024, 768)


def _milliseconds(seconds: float) -> int:
    return int((seconds + SLACK) * 1000)
