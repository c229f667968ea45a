"""A page's own list or table, as large as its room allows."""

from functools import lru_cache
from typing import NamedTuple

from visualizer.course.lesson_file import Page
from visualizer.typeface import Face, text_width, wrap
from visualizer.ui.shapes import TEXT, Layer, Rect
from visualizer.ui.theme import Theme

LARGEST, PAD, PITCH = 32, 14, 1.22
Rows = tuple[tuple[str, ...], ...]


class _Setting(NamedTuple):
    size: int
    widths: list[float]
    cells: list[list[tuple[str, ...]]]
    """The lines of each cell, by row."""

    @property
    def heights(self) -> list[float]:
        return [max(*map(len, row), 1) * self.size * PITCH for row in self.cells]


@lru_cache(maxsize=2)
def draw(theme: Theme, page: Page, rect: Rect) -> Layer:
    layer, inner = Layer(rect, theme.panel), rect.grown(-PAD)
    rows, is_table = page.table or tuple(("•", item) for item in page.items), bool(page.table)
    for size in range(LARGEST, TEXT - 1, -1):
        setting = _set(rows, size, inner.width, is_table)
        spare = (inner.height - sum(setting.heights)) / len(rows)
        if spare >= size * 0.4 and _breaks_no_word(rows, setting, is_table):
            break
    gap, width = min(max(spare, 0), size), sum(setting.widths)
    left = inner.centre[0] - width / 2
    y = inner.y + max(spare - gap, 0) * len(rows) / 2
    for number, (row, height) in enumerate(zip(setting.cells, setting.heights, strict=True)):
        if y + height + gap > rect.bottom - TEXT * (number < len(rows) - 1):
            layer.text(left + size / 2, y + TEXT / 2, f"… and {len(rows) - number} more", theme.bad)
            break
        is_head, x = is_table and number == 0, left
        if is_table and number < len(rows) - 1:
            rule = Rect(left, y + height + gap - 1, width, 2)
            layer.box(rule, theme.line if is_head else theme.raised)
        for column, lines in enumerate(row):
            color = theme.accent if is_head or not (is_table or column) else theme.text
            for at, line in enumerate(lines):
                middle = y + gap / 2 + (at + 0.5) * size * PITCH
                layer.text(x + size / 2, middle, line, color, size, _face(number, is_table))
            x += setting.widths[column]
        y += height + gap
    return layer


def _face(row: int, is_table: bool) -> Face:
    return "bold" if is_table and row == 0 else "sans"


def _set(rows: Rows, size: int, width: float, is_table: bool) -> _Setting:
    """Wrap the cells of `rows` to fit `width`.

    Narrow columns keep their natural width, and the others share the rest.
    """
    margin = size * (1.4 if is_table else 0.6)
    widths = [
        max(text_width(cell, size, _face(n, is_table)) for n, cell in enumerate(column)) + margin
        for column in zip(*rows, strict=True)
    ]
    for done, column in enumerate(sorted(range(len(widths)), key=widths.__getitem__)):
        widths[column] = min(widths[column], width / (len(widths) - done))
        width -= widths[column]
    cells = [
        [
            wrap(cell, room - margin + 0.01, size, _face(n, is_table))
            for cell, room in zip(row, widths, strict=True)
        ]
        for n, row in enumerate(rows)
    ]
    return _Setting(size, widths, cells)


def _breaks_no_word(rows: Rows, setting: _Setting, is_table: bool) -> bool:
    """Whether every ASCII word of a table fits its cell. Other scripts may break anywhere."""
    return all(
        text_width(word, setting.size, _face(n, is_table)) <= room - setting.size * 1.39
        for n, row in enumerate(rows * is_table)
        for cell, room in zip(row, setting.widths, strict=True)
        for word in cell.split()
        if word.isascii()
    )
