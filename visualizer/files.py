"""Writing files without harming the ones that are there."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from visualizer.errors import InputError


def is_device(name: str) -> bool:
    """Whether Windows takes this file name for a device, as it does con.txt."""
    return bool(
        re.fullmatch(r"(con|prn|aux|nul|(com|lpt)[\d¹²³]|con(in|out)\$) *(\..*)?", name, re.I)
    )


def new_file(folder: Path, stem: str, suffix: str) -> Path:
    """Create an empty file named stem-1, or stem-2 and so on if that exists; return its path."""
    for number in count(1):
        path = folder / f"{stem}-{number}{suffix}"
        with suppress(FileExistsError):
            path.touch(exist_ok=False)
            break
    return path


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Open a temporary file for writing, which replaces `path` only if the block succeeds."""
    real = path.resolve()
    if real.exists() and not real.is_file():
        raise InputError(f"Cannot write {path}: it is not a plain file.")
    draft = real.with_name(f".statelab-{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            yield file
        draft.replace(real)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()
