"""Options that several commands share."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

from visualizer.errors import InputError, about
from visualizer.sources import read_text
from visualizer.world.keys import MAX_SCRIPT_BYTES, parse_script

T = TypeVar("T")
SMALLEST, LARGEST = (320, 180), (7680, 4320)


def parse_keys(text: str, parse: Callable[[str], T]) -> T:
    """Parse a key script with `parse`. `text` is the script, or names a file that holds it."""
    if os.path.exists(text) or (":" not in text and re.search(r"[/\\]|\.[a-z]", text)):
        script = read_text(Path(text), MAX_SCRIPT_BYTES)
        with about(text):
            return parse(script)
    return parse(text)


def parse_renames(pairs: tuple[str, ...]) -> dict[str, str]:
    """Parse the OLD=NEW arguments of --rename."""
    renames = {}
    for pair in pairs:
        old, _, new = (part.strip() for part in pair.partition("="))
        if not old or not new:
            raise InputError(f"--rename takes OLD=NEW, as in Walking=Walk, not {pair!r}.")
        renames[old] = new
    return renames


def parse_place(text: str) -> tuple[str, int]:
    """Parse the FILE:LINE argument of --off."""
    if not (found := re.fullmatch(r"\s*(.*\S)\s*:\s*(\d{1,9})\s*", text)):
        raise InputError(f"--off takes FILE:LINE, as in pattern.py:47, not {text!r}.")
    return found[1], int(found[2])


def parse_size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d{1,5})\s*[x×]\s*(\d{1,5})\s*", text.lower())
    size = (int(found[1]), int(found[2])) if found else (0, 0)
    if not all(
        low <= side <= high for low, side, high in zip(SMALLEST, size, LARGEST, strict=True)
    ):
        raise InputError(f"--size takes WIDTHxHEIGHT, from 320x180 to 7680x4320, not {text!r}.")
    return size


target = click.argument("target", nargs=-1)
keys = click.option(
    "--keys",
    metavar="K",
    callback=lambda _context, _option, text: (
        None if text is None else parse_keys(text, parse_script)
    ),
    help='A key script such as "wait:5 right:20", or a file that holds one.',
)
scene = click.option(
    "--scene",
    metavar="NAME",
    help="A scene's name or file. Default: that of a lesson.toml beside the file, else player.",
)
rename = click.option(
    "--rename",
    "renames",
    metavar="OLD=NEW",
    multiple=True,
    callback=lambda _context, _option, pairs: parse_renames(pairs),
    help="Treat the state OLD as NEW. May be repeated.",
)
seed = click.option(
    "--seed", metavar="N", type=click.IntRange(0), default=0, help="What `random` starts from: 0."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
size = click.option(
    "--size",
    metavar="WxH",
    callback=lambda _context, _option, text: None if text is None else parse_size(text),
    help="In pixels.",
)
theme = click.option("--theme", type=click.Choice(["dark", "light"]), default="dark")
large_text = click.option("--large-text", is_flag=True, help="Larger text, and fewer panels.")
tick = click.option("--tick", metavar="N", type=click.IntRange(0), help="Stop on this tick.")
page = click.option("--page", metavar="N", type=int, help="Show this page of the lesson.")
short = click.option("--short", "is_short", is_flag=True, help="Leave out the optional pages.")
off = click.option(
    "--off",
    metavar="FILE:LINE",
    multiple=True,
    callback=lambda _context, _option, texts: tuple(map(parse_place, texts)),
    help="Run as if that statement were `pass`. May be repeated.",
)
python = click.option("--python", metavar="PATH", help="The game's own Python, or its environment.")
