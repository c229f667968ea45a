"""The window's input and arithmetic, with the values that pyglet gives on each system."""

import signal
import subprocess
import sys
from types import SimpleNamespace
from unittest.mock import Mock, call

import pytest

from tests.helpers import ROOT, statelab
from visualizer.errors import InputError
from visualizer.ui import desktop
from visualizer.ui.display import opengl
from visualizer.ui.lesson_view import LessonView
from visualizer.ui.regions import scale_for
from visualizer.ui.render import art


@pytest.fixture
def on(monkeypatch):
    def on(system):
        monkeypatch.setattr(desktop, "MACOS", system == "macOS")
        monkeypatch.setattr(desktop, "WINDOWS", system == "Windows")

    return on


@pytest.fixture
def window(drawing, monkeypatch, open_room):
    """The real class, without the system's window under it, and with its panels mocked."""
    with opengl(on_screen=False):
        import arcade

        from visualizer.ui.window import Window

    class Unopened(Window):
        ctx = None
        set_minimum_size = set_update_rate = show = close = __del__ = lambda *_: None

        def get_size(self):
            return 1280, 720

    with monkeypatch.context() as patch:
        patch.setattr(arcade.Window, "__init__", lambda *_, **__: None)
        for name in ("window.Renderer", "window.Screen", "window.gc"):
            patch.setattr(f"visualizer.ui.{name}", Mock())
        return Unopened(LessonView(open_room("player", keys="wait:1")), (1280, 720))


@pytest.mark.parametrize(
    ("system", "screen", "size"),
    [
        ("macOS", (1470, 956, 2.0), (1280, 720)),
        ("macOS", (1280, 800, 2.0), (1280, 720)),
        ("macOS", (1024, 768, 1.0), (1024, 688)),
        ("Windows", (1920, 1080, 1.5), (1280, 640)),
        ("Windows", (1366, 768, 1.0), (1280, 688)),
        ("X11", (3840, 2160, 2.0), (1280, 720)),
    ],
)
def test_the_first_window_fits_the_screen(on, system, screen, size):
    on(system)
    assert desktop.first_size(*screen) == size


def test_a_retina_window_has_the_same_room_as_a_plain_one():
    assert scale_for((2560, 1440), 2.0, False) == 2 * scale_for((1280, 720), 1.0, False)


@pytest.mark.parametrize(
    ("system", "ratio", "event"),
    [
        ("Windows", 1.5, (900, 300, 0, 1.0)),
        ("macOS", 2.0, (600, 200, 0, -1.0)),
        ("X11", 1.5, (600, 200, 0, 1)),
    ],
)
def test_the_wheel_scrolls_up_under_the_pointer(window, on, system, ratio, event):
    on(system)
    window.get_pixel_ratio, window.panels.in_game = lambda: ratio, lambda *_, **__: None
    window.on_mouse_scroll(*event)
    assert window.panels.scroll.mock_calls == [call(600, 520, 1)]


def test_small_movements_on_a_trackpad_add_up(on):
    on("Windows")
    wheel = desktop.Wheel()
    assert [wheel.turn(amount) for amount in (0.4, 0.4, 0.4, -0.5, -0.5, 3)] == [0, 0, 1, 0, -1, 3]


def test_a_key_without_a_symbol_does_nothing(window):
    window.on_key_press(None, 0)
    window.on_key_release(None, 0)
    assert window.panels.keyboard.mock_calls == [call.press(""), call.release("")]


def test_ctrl_and_cmd_both_save_and_no_key_sticks_under_cmd(window):
    from pyglet.window import key

    window.on_key_press(key.S, key.MOD_CTRL)
    window.on_key_press(key.S, key.MOD_COMMAND)
    window.on_key_release(key.LCOMMAND, 0)
    assert window.panels.keyboard.mock_calls[:3] == [
        *[call.press("CTRL+S")] * 2,
        call.release_all(),
    ]


@pytest.mark.parametrize("event", [("on_scale", 1.0, 72), ("on_show",)])
def test_a_paused_window_is_drawn_again_on_another_screen_or_out_of_the_dock(window, event):
    window._stale = window._exposed = False
    getattr(window, event[0])(*event[1:])
    assert window._stale and window._exposed


def test_macos_chooses_the_screen_to_fill(window, on):
    on("macOS")
    window._nswindow = Mock()
    window._swap_full_screen()
    assert window._nswindow.mock_calls[-1] == call.toggleFullScreen_(None)


def test_a_mac_is_shown_the_keys_that_it_has():
    code = (
        "import visualizer.ui.desktop as d; d.MACOS = True\n"
        "from visualizer.ui.actions import ACTIONS as a, PAUSE_CAP\n"
        "print(ascii([a['save'].cap, a['page down'].cap, a['page down'].help, PAUSE_CAP]))"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True)
    assert printed.strip() == ascii(["Cmd+S", "Fn+↓", "Next page (PageDown)", "Fn+F8"])


@pytest.mark.parametrize(("platform", "japanese"), [("darwin", "ヒラギノ"), ("win32", "YuGoth")])
def test_kanji_are_japanese_even_after_korean_was_drawn(monkeypatch, platform, japanese):
    monkeypatch.setattr(art, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(art, "_found", ["a Korean font"])
    assert japanese in next(art._candidates("直"))


def test_ctrl_c_in_an_export_is_not_left_to_pyglet():
    before = signal.getsignal(signal.SIGINT)
    with opengl(on_screen=False):
        signal.signal(signal.SIGINT, lambda *_: None)
    assert signal.signal(signal.SIGINT, before) is before


@pytest.mark.parametrize("platform", ["linux", "win32", "darwin"])
def test_only_linux_is_told_of_debians_packages(monkeypatch, platform):
    monkeypatch.setattr("visualizer.ui.display.sys", SimpleNamespace(platform=platform, modules={}))
    with pytest.raises(InputError) as caught, opengl(on_screen=True):
        raise ImportError('Library "GL" not found.')
    assert ("Debian" in str(caught.value)) == (platform == "linux")


def test_a_shader_that_fails_in_an_old_context_is_no_traceback(drawing, monkeypatch):
    with pytest.raises(InputError, match="needs OpenGL 3.3"), opengl(on_screen=False):
        import arcade  # noqa: F401
        from pyglet.graphics.shader import ShaderException

        old = Mock()
        old.get_info().have_version.return_value = False
        monkeypatch.setattr("pyglet.gl.current_context", old)
        raise ShaderException


@pytest.mark.parametrize("version", ["1.4", "3.1"])
def test_an_old_opengl_is_named(drawing, tmp_path, version):
    old = {"MESA_GL_VERSION_OVERRIDE": version, "MESA_GLSL_VERSION_OVERRIDE": "140"}
    result = statelab("export", "player", "-o", tmp_path / "a.png", **old)
    if result.returncode == 0:
        pytest.skip("only Mesa can pose as an older driver")
    assert (result.returncode, result.stderr[:25]) == (2, "statelab needs OpenGL 3.3")
