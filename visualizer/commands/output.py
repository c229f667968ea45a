"""What commands print. Users' text stays text: no markup, no control characters, no shell."""

import json
import re
import shlex
import sys
from typing import TYPE_CHECKING

import click

from visualizer.errors import printable

if TYPE_CHECKING:
    from rich.progress import Progress

FINE, FOUND, BAD = 0, 1, 2
"""Exit statuses."""


def say(line: str = "") -> None:
    click.echo(printable(line))


def complain(line: object) -> None:
    click.echo(printable(str(line)), err=True)


def say_json(value: object) -> None:
    click.echo(json.dumps(value))


def command_line(*arguments: str) -> str:
    """A statelab command, quoted to be pasted into this system's shell."""
    words = ["statelab", *arguments]
    if sys.platform == "win32":
        return " ".join(
            word if re.fullmatch(r"[\w.:/\\=+-]+", word) else f'"{word}"' for word in words
        )
    return shlex.join(words)


def path_argument(path: object) -> str:
    """A path that cannot be mistaken for an option."""
    return f"./{path}" if str(path).startswith("-") else str(path)


def progress_bar() -> "Progress":
    """On stderr, and only in a terminal."""
    from rich.console import Console  # Slow to import, and the window never needs it.
    from rich.progress import Progress

    console = Console(stderr=True)
    return Progress(
        console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    )
