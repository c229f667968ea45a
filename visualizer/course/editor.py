"""Opens a file in the user's own text editor."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from visualizer.background import in_background


def open_in_editor(path: Path) -> bool:
    """Start an editor on `path` without waiting for it, and return whether one was found."""
    for name, *options in _editors():
        if program := shutil.which(name):
            with suppress(OSError):
                in_background(subprocess.Popen([program, *options, path]).wait)
                return True
    return False


def _editors() -> Iterator[list[str]]:
    """Yield the commands to try. None is the system's way to open a .py file, which may run it."""
    for command in filter(str.strip, (os.environ.get(name, "") for name in ("VISUAL", "EDITOR"))):
        yield [command]  # A path with spaces in it.
        with suppress(ValueError):
            yield [word.strip('"') for word in shlex.split(command, posix=os.name != "nt")]
    if sys.platform == "win32":
        yield ["notepad"]
    elif sys.platform == "darwin":
        yield ["open", "-t"]
    elif shutil.which("xdg-mime"):
        query = ["xdg-mime", "query", "default", "text/plain"]
        if entry := subprocess.run(query, capture_output=True, text=True).stdout.strip():
            yield ["gtk-launch", entry]
