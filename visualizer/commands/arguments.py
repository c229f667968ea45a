"""Expansion of wildcards and ~, which Windows's shells leave to the program."""

import glob
import os
import re

from visualizer.errors import InputError


def from_windows_shell(arguments: list[str]) -> list[str]:
    """Expand wildcards and ~ in `arguments`, which a Windows shell does not do.

    click's own expansion would treat game[1].py as a pattern that matches game1.py.
    """
    return [expanded for argument in arguments for expanded in _expanded(argument)]


def _expanded(argument: str) -> list[str]:
    # Tab completes a folder as '.\my lesson\', and that last backslash escapes the quote.
    folder, quote, swallowed = argument.partition('"')
    if quote and " " in folder and os.path.isdir(folder):
        if swallowed:
            raise InputError(f"Leave out the backslash at the end of {folder}\\.")
        argument = folder
    if re.match(r"~($|[/\\])", argument):
        argument = os.path.expanduser(argument)
    if "*" in argument or "?" in argument:
        return sorted(glob.glob(argument.replace("[", "[[]"), recursive=True)) or [argument]
    return [argument]
