"""The choices of the teacher's own question, lettered. The next page lights the right one."""

from string import ascii_uppercase

from visualizer.typeface import text_width, wrap
from visualizer.ui.frame import Frame, PageShown
from visualizer.ui.shapes import Layer, Rect
from visualizer.ui.theme import ink

SIZE, LINE, GAP, LETTER = 20, 24, 8, 44


def _choices(page: PageShown) -> tuple[tuple[str, ...], str | None]:
    if page.lesson and page.slide and not page.is_what_if:
        return page.lesson.choices_on(page.number)
    return (), None


def height(page: PageShown, width: float) -> float:
    choices, _ = _choices(page)
    if not choices:
        return 0
    columns, _, lines = _grid(choices, width)
    return -(-len(choices) // columns) * (lines * LINE + 12 + GAP)


def draw(frame: Frame, rect: Rect) -> Layer:
    layer, theme, (choices, answer) = Layer(rect), frame.theme, _choices(frame.page)
    if not choices:
        return layer
    columns, width, count = _grid(choices, rect.width)
    for number, choice in enumerate(choices):
        row, column = divmod(number, columns)
        tall = count * LINE + 12
        cell = Rect(rect.x + column * (width + GAP), rect.y + row * (tall + GAP), width, tall)
        is_open, is_right = answer is None, choice == answer
        color = ink(theme.good) if is_right else theme.text if is_open else theme.muted
        layer.box(cell, theme.good if is_right else theme.raised, 8)
        letter, y = theme.accent if is_open else color, cell.centre[1]
        layer.text(cell.x + 14, y, ascii_uppercase[number], letter, SIZE + 2, "bold")
        lines = wrap(choice, width - LETTER - GAP, SIZE)[:count]
        for at, line in enumerate(lines):
            layer.text(cell.x + LETTER, y + (at - (len(lines) - 1) / 2) * LINE, line, color, SIZE)
    return layer


def _grid(choices: tuple[str, ...], width: float) -> tuple[int, float, int]:
    """Lay out a question's `choices`, and return (columns, column width, text lines per choice)."""
    count = len(choices)
    longest = max(text_width(choice, SIZE) for choice in choices) + LETTER + GAP
    columns = count if count <= 3 or longest <= 1.6 * width / count else -(-count // 2)
    cell = (width - GAP * (columns - 1)) / columns
    lines = max(len(wrap(choice, cell - LETTER - GAP, SIZE)) for choice in choices)
    return columns, cell, min(lines, 4)
