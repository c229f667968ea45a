"""Getting an OpenGL context, or one clear sentence on why there is none."""

import ctypes.util
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from visualizer.errors import InputError

_NO_DISPLAY = "There is no display to open a window on."
_INSTEAD = "To see the course in a browser, run `statelab export --all -o course.html`."
_TOO_OLD = (
    "statelab needs OpenGL 3.3 or newer, which this graphics driver does not offer. "
    "Install the driver from the maker of the graphics chip."
)
_NO_LIBRARY = (
    "OpenGL could not be loaded; on Debian or Ubuntu, install libgl1, libegl1, libglu1-mesa, "
    "libgl1-mesa-dri and fontconfig."
)
# By name, because these classes cannot be imported without the libraries that they report missing.
_CAUSES = {
    "NoSuchDisplayException": _NO_DISPLAY,
    "ContextException": _TOO_OLD,
    "NoOpenGLException": _TOO_OLD,
    "NoSuchConfigException": _TOO_OLD,
    "MissingFunctionException": _TOO_OLD,
}

_UNUSED_CODECS = (
    *(f"pyglet.media.codecs.{name}" for name in ("ffmpeg_lib", "gstreamer")),
    "pyglet.image.codecs.gdkpixbuf2",
)
"""The codecs to disable. Searching for their libraries takes a fifth of Arcade's import."""


@contextmanager
def opengl(on_screen: bool) -> Iterator[None]:
    """Set up for importing Arcade and making its window, and explain any OpenGL failure.

    A failure with a known cause inside the `with` block is raised as an `InputError`.
    """
    # Arcade's own setting is read too late: pyglet has opened an audio driver by then.
    os.environ["PYGLET_AUDIO"] = "silent"
    # Checking each GL call for errors costs more than most of the calls.
    os.environ.setdefault("PYGLET_DEBUG_GL", "0")
    # Arcade's setting is too late here too, if a part of pyglet is imported before it.
    os.environ["PYGLET_SHADOW_WINDOW"] = "0"
    os.environ.pop("ARCADE_HEADLESS", None)
    for codec in _UNUSED_CODECS:
        sys.modules.setdefault(codec, None)  # type: ignore[arg-type]  # Its import now fails.
    if not on_screen and sys.platform == "linux" and ctypes.util.find_library("EGL"):
        os.environ["ARCADE_HEADLESS"] = "1"
    on_ctrl_c = signal.getsignal(signal.SIGINT)
    try:
        yield
    except BaseException as error:  # pyglet's ShaderException is no Exception.
        if cause := _cause(error, on_screen):
            raise InputError(f"{cause} {_INSTEAD}" if on_screen else cause) from None
        raise
    # On macOS, pyglet has Ctrl+C end the process on the spot, which would leave half a file.
    if not on_screen:
        signal.signal(signal.SIGINT, on_ctrl_c)


def _cause(error: BaseException, on_screen: bool) -> str | None:
    # Windows hands out an older context than was asked for, and anything may fail in that.
    context = getattr(sys.modules.get("pyglet.gl"), "current_context", None)
    if context and not context.get_info().have_version(3, 3):
        return _TOO_OLD
    cause = _CAUSES.get(type(error).__name__)
    if type(error) is ImportError or (cause == _NO_DISPLAY and not on_screen):
        return _NO_LIBRARY if sys.platform == "linux" else f"OpenGL could not be loaded: {error}"
    return cause
