"""The Python that runs a game: which it is, and what only it can parse."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from msgspec.structs import replace

from visualizer.errors import InputError
from visualizer.sources import Source
from visualizer.tracer import standalone

_IN_ENVIRONMENT = ("Scripts/python.exe", "python.exe") if os.name == "nt" else ("bin/python",)
_USUAL_NAMES = (".venv", "venv", "env", ".env")
FOLDERS_UP = 2
"""How many folders up to look, so that a game in src/game/ finds the environment by src/."""


def find_python(given: str | None, near: Path) -> str:
    """Find the Python interpreter to run the game with.

    It is `given`, or else that of a virtual environment, or else statelab's own. The environment is
    the active one, or one in or above the folder `near` or in the current folder.
    """
    if given:
        if found := _python_in(Path(given)) or shutil.which(given) or shutil.which(f"{given}.exe"):
            return os.path.abspath(found)
        raise InputError(f"--python {given} is neither a Python nor a virtual environment.")
    near = near.resolve()
    folders = (near, *near.parents[:FOLDERS_UP], Path.cwd())
    # One of another name may be another project's, unless it is alone in the game's own folder.
    others = [mark.parent for mark in near.glob("*/pyvenv.cfg")]
    usual = [folder / name for folder in folders for name in _USUAL_NAMES]
    neighbours = usual[: len(_USUAL_NAMES)] + others * (len(others) == 1) + usual
    # `uv run statelab` makes statelab's own environment the active one.
    active = [Path(prefix) for prefix in [os.environ.get("VIRTUAL_ENV")] if prefix]
    conda = [Path(prefix) for prefix in [os.environ.get("CONDA_PREFIX")] if prefix]
    is_base = os.environ.get("CONDA_DEFAULT_ENV") == "base"
    order = [*active, *neighbours, *conda] if is_base else [*active, *conda, *neighbours]
    theirs = (folder for folder in order if folder.resolve() != Path(sys.prefix).resolve())
    return next(filter(None, map(_python_in, theirs)), sys.executable)


def readable_by(python: str, source: Source) -> Source:
    """Return `source`. If only `python` can parse it, add a text that this Python can."""
    try:
        source.parse()
    except SyntaxError:
        script = Path(standalone.__file__).with_name("older_syntax.py")
        done = subprocess.run(
            [python, "-I", script], input=source.text.encode(), capture_output=True
        )
        return replace(source, older=done.stdout.decode() or None)
    return source


def _python_in(folder: Path) -> str | None:
    """The Python of the environment in `folder`, or None if it has none for this system."""
    return next(filter(None, (shutil.which(str(folder / name)) for name in _IN_ENVIRONMENT)), None)
