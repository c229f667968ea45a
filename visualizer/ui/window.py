"""The real window: it passes input to the screen, and shows its layers when they change."""

from pathlib import Path

from pyglet.window import key

from visualizer.course.classroom import Classroom
from visualizer.files import new_file
from visualizer.ui import desktop
from visualizer.ui.layouts import LayOut, lay_out_here
from visualizer.ui.panel_window import BUSY, PanelWindow, key_name
from visualizer.ui.regions import scale_for
from visualizer.ui.render.renderer import Renderer
from visualizer.ui.screen import Screen
from visualizer.ui.theme import THEMES
from visualizer.ui.view import View

PATIENCE = 0.012
"""Seconds that a frame waits for a tick. A slower tick is shown on a later frame."""
IDLE = 0.5
"""Seconds between frames while nothing changes. On Windows, Ctrl+C waits for the next frame."""


class Window(PanelWindow):
    """The lessons' window. It draws only on a change, and never waits long for a controller."""

    panels: Screen

    def __init__(
        self,
        room: Classroom,
        size: tuple[int, int] | None,
        theme: str,
        lay_out: LayOut = lay_out_here,
    ) -> None:
        room.limit_waits(PATIENCE)
        jobs = {"full screen": self._swap_full_screen, "screenshot": self._screenshot}
        self.room = room
        self.panels = Screen(View(room, THEMES[theme], lay_out=lay_out, window_jobs=jobs))
        super().__init__(size)
        self.renderer = Renderer(self.ctx)
        room.wake = self.wake

    def advance(self, seconds: float) -> None:
        run, notice = self.room.run, self.room.notice
        busy = self.panels.busy
        self.panels.update(seconds)
        if busy or self._stale or (run, notice) != (self.room.run, self.room.notice):
            self.show()
        self._set_frame_seconds(BUSY if self.panels.busy else IDLE)

    def _render(self) -> bool:
        width, height = size = self.get_framebuffer_size()
        if not width or not height:  # Minimised.
            return False
        scale = scale_for(size, self.get_pixel_ratio(), self.panels.view.large_text)
        self._points = width / max(self.get_size()[0], 1) / scale
        layers = self.panels.layers(width / scale, height / scale)
        return self.renderer.draw(layers, size, scale)

    def _title(self) -> str:
        return self.room.lesson.title

    def on_key_press(self, symbol: int | None, modifiers: int) -> None:
        name = key_name(symbol)
        if modifiers & (key.MOD_CTRL | key.MOD_COMMAND) and name not in _ARROWS:
            name = f"CTRL+{name}"
        if not modifiers & key.MOD_ALT:
            self.panels.keyboard.press(name)
        self._touch()
        if not self.room.playback.playing:
            self.show()  # A step does not wait for the next frame.

    def _release(self, name: str) -> None:
        self.panels.keyboard.release(name)

    def on_text(self, text: str) -> None:
        """Treat a typed punctuation character as a key press.

        The character is used because the key that types it varies between keyboard layouts.
        """
        if not text.isalnum():
            self.panels.keyboard.press(text)
            self._touch()

    def on_deactivate(self) -> None:
        self.panels.keyboard.release_all()
        super().on_deactivate()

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


_ARROWS = ("LEFT", "RIGHT", "UP", "DOWN")
_FULL_SCREEN_PRIMARY = 1 << 7
"""AppKit's NSWindowCollectionBehaviorFullScreenPrimary."""
