"""Text widths, the same on every system, for layout and drawing alike."""

import importlib.util
import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal

from PIL import ImageFont

Face = Literal["sans", "bold", "mono"]

_FILES = {"sans": "Sans_Regular", "bold": "Sans_Bold", "mono": "Mono_Regular"}
_EM = 2048


@cache
def arcade_resources() -> Path:
    """Found without importing Arcade, which needs OpenGL."""
    spec = importlib.util.find_spec("arcade")
    assert spec and spec.origin
    return Path(spec.origin).parent / "resources"


@lru_cache(maxsize=64)
def font(face: Face, size: float) -> ImageFont.FreeTypeFont:
    file = arcade_resources() / f"system/fonts/ttf/Liberation/Liberation_{_FILES[face]}.ttf"
    return ImageFont.truetype(file, size, layout_engine=ImageFont.Layout.BASIC)


@cache
def advance(character: str, face: Face) -> float:
    """How far a character moves the pen, in ems."""
    if unicodedata.east_asian_width(character) in "WF":
        return 1.0
    return font(face, _EM).getlength(character) / _EM


@lru_cache(maxsize=4096)
def text_width(text: str, size: float, face: Face = "sans") -> float:
    """In pixels, where `size` is the em in pixels."""
    return size * sum(advance(character, face) for character in text)


@lru_cache(maxsize=1024)
def shorten(text: str, width: float, size: float, face: Face = "sans") -> str:
    """The text, cut with an ellipsis if it is wider than `width`."""
    if text_width(text, size, face) <= width:
        return text
    return text[: _fitting(text, width - text_width("…", size, face), size, face)].rstrip() + "…"


@lru_cache(maxsize=1024)
def wrap(text: str, width: float, size: float, face: Face = "sans") -> tuple[str, ...]:
    """Lines no wider than `width`, broken at spaces where there are any."""
    lines = []
    rest = " ".join(text.split())
    while rest:
        end = max(1, _fitting(rest, width, size, face))
        if end < len(rest) and " " in rest[: end + 1]:
            end = rest.rindex(" ", 0, end + 1)
        lines.append(rest[:end])
        rest = rest[end:].lstrip()
    return tuple(lines)


def _fitting(text: str, width: float, size: float, face: Face) -> int:
    for count, character in enumerate(text):
        width -= size * advance(character, face)
        if width < -1e-6:
            return count
    return len(text)
