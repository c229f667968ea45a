"""Headings: the window's, with the page, the tick and whether the sides agree; and a side's."""

from functools import partial

from visualizer.typeface import text_width
from visualizer.ui.frame import Button, Frame
from visualizer.ui.panels.controls import button, button_width
from visualizer.ui.shapes import TEXT, Layer, Rect, Target, pill_width

TITLE = 22
PAGE = 28
"""The width of a page's button, where there is room."""


def draw(frame: Frame, rect: Rect) -> Layer:
    layer, theme, heading = Layer(rect), frame.theme, frame.heading
    y, x = rect.centre[1], rect.right - 8
    wide = rect.width >= 1100
    for one in (Button("help", "Help" * wide), Button("menu", "Lessons" * wide)):
        if one.action in frame.actions:
            x -= button_width(one)
            button(layer, frame, x, y, one)
            x -= 4
    bad, plain = (theme.bad, None), (theme.raised, theme.text)
    if heading.verdict:
        fill, color = bad if heading.is_bad else (theme.ran_line, theme.good)
        pill = layer.pill(x - 6, y, heading.verdict, fill, color, align=1)
        layer.targets.append(Target(pill, partial(frame.on.perform, "difference")))
        x = pill.x
    # Room for the widest digits, so that nothing trembles as the ticks go by.
    x -= pill_width("".join("0" if c.isdigit() else c for c in heading.status)) + 8
    fill, color = bad if heading.is_bad and not heading.verdict else plain
    layer.pill(x, y, heading.status, fill, color, align=0)
    x -= layer.text(x - 10, y, heading.note, theme.muted, align=1) + 12 * (1 + bool(heading.note))

    numbers = frame.page.lesson.numbers if frame.page.lesson else []
    spare = min(len(numbers) * PAGE, (x - 16) * 0.45)
    left = (
        16 + layer.text(16, y, heading.title, theme.text, TITLE, "bold", room=x - 30 - spare) + 14
    )
    if numbers:
        _pages(layer, frame, numbers, Rect(left, y - 13, x - left, 26))
    return layer


def _pages(layer: Layer, frame: Frame, numbers: list[int], room: Rect) -> None:
    """Draw a button for each page. Where they are narrow, only the current one has its number."""
    theme, current, x = frame.theme, frame.page.number, room.x
    others = min((room.width - PAGE) / max(len(numbers) - 1, 1), PAGE)
    for number in numbers:
        cell = room._replace(x=x, width=PAGE if number == current else others)
        fill, color = (
            (theme.text, theme.window) if number == current else (theme.raised, theme.muted)
        )
        layer.box(cell._replace(width=cell.width - min(3, cell.width / 3)), fill, 5)
        if text_width(str(number), TEXT) + 4 <= cell.width:
            layer.text(cell.centre[0] - 1.5, cell.centre[1], str(number), color, align=0.5)
        layer.targets.append(Target(cell, partial(frame.on.go_to_page, number)))
        x = cell.right


def side_heading(
    layer: Layer, frame: Frame, side: int, panel: Rect, y: float, alone: bool
) -> tuple[float, float]:
    """Draw a side's heading except for the title, and return the (left, right) free for that.

    The followed side gets an arrow. If `alone`, a button switches to the other side.
    """
    theme, left, right = frame.theme, panel.x + 12, panel.right - 10
    if alone and frame.actions:
        words = frame.with_hotkey(f"Show {frame.sides[1 - side].name}", "other")
        tab = layer.pill(right, y, words, theme.raised, theme.text, align=1, room=220)
        layer.targets.append(Target(tab, partial(frame.on.perform, "other")))
        right = tab.x - 10
    if side == frame.followed_side and len(frame.sides) > 1:
        layer.icon("arrowhead", left + 5, y, 11, theme.accent)
        left += 18
    return left, right
