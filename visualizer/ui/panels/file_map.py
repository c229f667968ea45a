"""A thin map of a side's files beside its code, with one state's or edge's lines in colour."""

from collections.abc import Sequence

from visualizer.model.machine import Place
from visualizer.model.structure import StateCode
from visualizer.sources import Program
from visualizer.ui.shapes import Layer, Rect
from visualizer.ui.theme import Color, Theme, mix

WIDTH, BETWEEN_FILES = 18, 3


def draw(
    layer: Layer,
    theme: Theme,
    rect: Rect,
    programs: Sequence[Program],
    side: int,
    code: StateCode,
    color: Color,
) -> None:
    """Draw a side's files as a narrow vertical bar, colouring the lines that are in `code`.

    Every side has the same scale, so a shorter file has a shorter bar.
    """
    pitch = rect.height / max(map(_length, programs))
    y = rect.y
    for source in programs[side].sources:
        count = source.text.count("\n") + 1
        layer.box(Rect(rect.x, y, rect.width, count * pitch), mix(theme.raised, theme.line, 0.2))
        for places, width in ((code.ways_in, rect.width / 3), (code.lines, rect.width)):
            for first, last in _runs(source.file, source.text, places):
                height = max((last - first + 1) * pitch, 2)
                layer.box(Rect(rect.x, y + (first - 1) * pitch, width, height), color)
        y += (count + BETWEEN_FILES) * pitch


def _length(program: Program) -> int:
    counts = (source.text.count("\n") + 1 + BETWEEN_FILES for source in program.sources)
    return sum(counts) - BETWEEN_FILES


def _runs(file: str, text: str, places: frozenset[Place]) -> list[tuple[int, int]]:
    """The (first, last) numbers of each block of lines at `places`. Blank lines split no block."""
    texts = text.split("\n")
    runs: list[tuple[int, int]] = []
    for line in sorted(place.line for place in places if place.file == file):
        if runs and not any(map(str.strip, texts[runs[-1][1] : line - 1])):
            runs[-1] = (runs[-1][0], line)
        else:
            runs.append((line, line))
    return runs
