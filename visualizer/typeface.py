"""Text widths, the same on every system, for layout and drawing alike."""

import importlib.util
import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal

from PIL import ImageFont

Face = Literal["sans", "bold", "mono"]

CAP_HEIGHT = 0.68
"""The height of a capital letter, in ems."""
_FILES = {"sans": "Sans_Regular", "bold": "Sans_Bold", "mono": "Mono_Regular"}
_EM = 2048
_JAPANESE = (
    *((0x3000, 0x30FF), (0x31F0, 0x31FF), (0x3400, 0x9FFF)),
    *((0xF900, 0xFAFF), (0xFF00, 0xFF9F), (0x20000, 0x3FFFF)),
)
"""The ranges of characters written with no spaces between words. Korean has spaces."""
_NEVER_FIRST = (
    "、。，．・：；？！゛゜ヽヾゝゞ々〻ー〜～゠‐–—…‥）〕］｝〉》」』】〙〗〟’”％℃"  # noqa: RUF001
    "ぁぃぅぇぉっゃゅょゎゕゖァィゥェォッャュョヮヵヶ｡｣､･ｧｨｩｪｫｬｭｮｯｰﾞﾟ,.:;?!)]}%"
)
_NEVER_LAST = "（〔［｛〈《「『【〘〖〝‘“｢￥＄([{$"  # noqa: RUF001


@cache
def arcade_resources() -> Path:
    """The folder of Arcade's resources, found without importing Arcade, which needs OpenGL."""
    spec = importlib.util.find_spec("arcade")
    assert spec and spec.origin
    return Path(spec.origin).parent / "resources"


@lru_cache(maxsize=64)
def font(face: Face, size: float) -> ImageFont.FreeTypeFont:
    file = arcade_resources() / f"system/fonts/ttf/Liberation/Liberation_{_FILES[face]}.ttf"
    return ImageFont.truetype(file, size, layout_engine=ImageFont.Layout.BASIC)


@cache
def advance(character: str, face: Face) -> float:
    """The horizontal space that a character takes in a line of text, in ems."""
    if unicodedata.east_asian_width(character) in "WF":
        return 1.0
    return font(face, _EM).getlength(character) / _EM


@lru_cache(maxsize=4096)
def text_width(text: str, size: float, face: Face = "sans") -> float:
    """The width of a text in pixels, where `size` is the em in pixels."""
    return size * sum(advance(character, face) for character in text)


@lru_cache(maxsize=1024)
def shorten(text: str, width: float, size: float, face: Face = "sans") -> str:
    """The text, cut with an ellipsis if it is wider than `width`."""
    if text_width(text, size, face) <= width:
        return text
    return text[: _fitting(text, width - text_width("…", size, face), size, face)].rstrip() + "…"


@lru_cache(maxsize=1024)
def wrap(text: str, width: float, size: float, face: Face = "sans") -> tuple[str, ...]:
    """Wrap `text` into lines no wider than `width`, breaking between words where possible.

    Japanese text breaks wherever its own rules (kinsoku) allow.
    """
    lines = []
    text = re.sub(r"(?<=(\S))[ \t\r]*\n\s*(?=(\S))", _line_end, text)
    rest = " ".join(unicodedata.normalize("NFC", text).split())
    while rest:
        end = max(1, _fitting(rest, width, size, face))
        if end < len(rest):
            ends = range(end, 0, -1)
            allowed = [at for at in ends if _may_part(rest[at - 1], rest[at])]
            between_words = (at for at in allowed if _is_gap(rest[at - 1], rest[at]))
            end = next(between_words, allowed[0] if allowed else end)
        lines.append(rest[:end].rstrip())
        rest = rest[end:].lstrip()
    return tuple(lines)


def _is_japanese(character: str) -> bool:
    return any(first <= ord(character) <= last for first, last in _JAPANESE)


def _line_end(between: re.Match[str]) -> str:
    """The replacement for a line break: a space, or nothing between two Japanese characters."""
    return "" if all(map(_is_japanese, between.groups())) else " "


def _may_part(before: str, after: str) -> bool:
    return " " in (before, after) or (before not in _NEVER_LAST and after not in _NEVER_FIRST)


def _is_gap(before: str, after: str) -> bool:
    return " " in (before, after) or any(map(_is_japanese, (before, after)))


def _fitting(text: str, width: float, size: float, face: Face) -> int:
    for count, character in enumerate(text):
        width -= size * advance(character, face)
        if width < -1e-6:
            return count
    return len(text)
