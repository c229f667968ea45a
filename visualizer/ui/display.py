"""Getting an OpenGL context, or one clear sentence on why there is none."""

import ctypes.util
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from visualizer.errors import InputError

_NO_DISPLAY = (
    "There is no display to open a window on; `statelab export` and `statelab trace` need none."
)
_TOO_OLD = "statelab needs OpenGL 3.3 or newer, which this graphics driver does not offer."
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
    "MissingFunctionException": _NO_LIBRARY,
    "ImportError": _NO_LIBRARY,
}


@contextmanager
def opengl(on_screen: bool) -> Iterator[None]:
    """Import Arcade, and make its window, inside this."""
    # Arcade's own setting is read too late: pyglet has opened an audio driver by then.
    os.environ["PYGLET_AUDIO"] = "silent"
    # Checking each GL call for errors costs more than most of the calls.
    os.environ.setdefault("PYGLET_DEBUG_GL", "0")
    os.environ.pop("ARCADE_HEADLESS", None)
    if not on_screen and sys.platform == "linux" and ctypes.util.find_library("EGL"):
        os.environ["ARCADE_HEADLESS"] = "1"
    try:
        yield
    except Exception as error:
        if cause := _CAUSES.get(type(error).__name__):
            raise InputError(cause if on_screen or cause != _NO_DISPLAY else _NO_LIBRARY) from None
        raise
