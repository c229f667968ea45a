"""Finds a project's own Python files, as opposed to its libraries and tests."""

import os
from collections.abc import Iterator
from pathlib import Path
from string import digits

from visualizer.errors import InputError
from visualizer.sources import MAX_BYTES

MAX_PROJECT_BYTES = 15_000_000
MAX_ENTRIES = 100_000
"""The most files and folders to list, so that a home folder is refused quickly."""

_NOT_OWN = {
    *("__pycache__", "__macosx", "build", "dist", "node_modules", "site-packages", "venv"),
    *("vendor", "vendored", "_vendor", "third_party", "thirdparty", "third-party", "external"),
    *("test", "tests"),
}
_INSTALLED = ("pyvenv.cfg", "conda-meta", "*.dist-info")
"""The files that an installer leaves in the folder that it installs into."""
_LIBRARIES = {"arcade", "cocos", "numpy", "pgu", "pgzero", "pil", "pygame", "pygame_gui"}
_LIBRARIES |= {"pygame_menu", "pyglet", "pymunk", "pyscroll", "pytmx", "yaml"}
"""Packages that games often carry a copy of."""


def own_files(folder: Path) -> list[Path]:
    """A project's Python files, without environments, copies of libraries, and tests."""
    found, entries, size = [], 0, 0
    for here, folders, names in os.walk(folder):
        entries += len(folders) + len(names)
        folders[:] = sorted(name for name in folders if _is_own(Path(here, name)))
        for file in _python_files(Path(here), names):
            found.append(file)
            size += min(file.stat().st_size, MAX_BYTES)
        if entries > MAX_ENTRIES or size > MAX_PROJECT_BYTES:
            raise InputError(
                f"{folder} holds more than the limit of {MAX_PROJECT_BYTES / 1e6:g} MB of Python, "
                f"or {MAX_ENTRIES:,} files. Name a folder inside it."
            )
    return found


def is_own_file(file: Path, folder: Path) -> bool:
    """Whether `file` is outside the environments, libraries and test folders under `folder`."""
    return all(_is_own(parent) for parent in file.parents if folder in parent.parents)


def _python_files(folder: Path, names: list[str]) -> Iterator[Path]:
    for name in sorted(names):
        is_python = name.lower().endswith((".py", ".pyw")) and not name.startswith((".", "test_"))
        if is_python and os.path.isfile(folder / name):
            yield folder / name


def _is_own(folder: Path) -> bool:
    name = folder.name.lower()
    is_environment = any(any(folder.glob(mark)) for mark in _INSTALLED)
    is_library = name.rstrip(digits) in _LIBRARIES and os.path.exists(folder / "__init__.py")
    return not (name.startswith(".") or name in _NOT_OWN or is_environment or is_library)
