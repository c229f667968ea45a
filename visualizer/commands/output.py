"""What commands print. Users' text stays text: no markup, no control characters, no shell."""

import json
import re
import shlex
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from visualizer.errors import printable
from visualizer.world.keys import format_script

if TYPE_CHECKING:
    from rich.progress import Progress

FINE, FOUND, BAD = 0, 1, 2
"""Exit statuses."""


def say(*lines: str) -> None:
    for line in lines or [""]:
        click.echo(printable(line))


def complain(line: object) -> None:
    click.echo(printable(str(line)), err=True)


def say_json(value: object) -> None:
    click.echo(json.dumps(value))


def command_line(*arguments: str) -> str:
    """A statelab command, quoted to be pasted into this system's shell."""
    words = ["statelab", *arguments]
    return " ".join(map(_for_powershell if sys.platform == "win32" else shlex.quote, words))


def script_argument(keys: bytes) -> str:
    """Format `keys` for the --keys option. That cannot be empty, so no keys gives "wait:1"."""
    return format_script(keys) or "wait:1"


def how_to_see(
    files: Sequence[str], keys: bytes | None, tick: int | None, seed: int, options: Sequence[str]
) -> list[str]:
    """Two lines that give `keys` and the command that replays them. Empty if `keys` is None."""
    if keys is None:
        return []
    script, seeded = script_argument(keys), ("--seed", str(seed)) if seed else ()
    see = command_line(*files, "--keys", script, "--tick", str(tick), *seeded, *options)
    return [f"  Keys: {script}", f"  See it: {see}"]


def _for_powershell(word: str) -> str:
    """Quote `word` as an argument for PowerShell.

    The quoting is chosen so that no part of the word runs as a command if it is pasted into cmd.
    """
    if re.fullmatch(r"[\w.:/\\=+-]+", word):
        return word
    # A folder's last backslash would escape the quote. PowerShell takes curly quotes as quotes.
    return '"' + re.sub('([$`"“”„])', r"`\1", re.sub(r"\\$", "/", word)) + '"'


def path_argument(path: object) -> str:
    """Format `path` as an argument that cannot be mistaken for an option."""
    return f"./{path}" if str(path).startswith("-") else str(path)


def progress_bar() -> "Progress":
    """A progress bar on stderr, which shows only in a terminal."""
    from rich.console import Console  # Slow to import, and the window never needs it.
    from rich.progress import Progress

    console = Console(stderr=True)
    return Progress(
        console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    )
