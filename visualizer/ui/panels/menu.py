"""The menu: a tab for each group, and a line on each of the chosen group's entries."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from visualizer.course.menu import PRACTICE, MenuEntry
from visualizer.typeface import text_width, wrap
from visualizer.ui.frame import Frame
from visualizer.ui.shapes import TEXT, Layer, Rect, Target
from visualizer.ui.theme import ink

WIDTH, HEAD, FOOT = 1200, 58, 52
LEAST_ROW, ROW, TITLE = 28, 38, 18
HINT = "↑ ↓ choose, ← → change the group, Enter or a click opens, Esc closes."


def size(entries: Sequence[MenuEntry], room: Rect) -> tuple[float, float]:
    """The menu's width and height, sized for the largest group of `entries`.

    One size for every group stops the tabs from moving when the user switches between them.
    """
    rows = max(Counter(entry.group for entry in entries).values())
    return min(WIDTH, room.width), min(HEAD + rows * ROW + FOOT, room.height)


def draw(layer: Layer, frame: Frame, rect: Rect) -> None:
    on, theme, entries = frame.on, frame.theme, frame.menu
    chosen = entries[frame.menu_entry]
    layer.targets.append(Target(rect, lambda: None, scroll=on.scroll_menu))
    _tabs(layer, frame, rect, chosen.group)

    numbers = [number for number, entry in enumerate(entries) if entry.group == chosen.group]
    body = Rect(rect.x + 16, rect.y + HEAD, rect.width - 32, rect.height - HEAD - FOOT)
    each = max(int(body.height // LEAST_ROW), 1)
    sheet, sheets = numbers.index(frame.menu_entry) // each, -(-len(numbers) // each)
    pitch = min(body.height / min(len(numbers), each), ROW)
    widest = max(text_width(entries[number].title, TITLE, "bold") for number in numbers)
    indent = max(text_width(entries[number].name, TEXT, "mono") for number in numbers)
    indent += 16 * bool(indent)
    column = indent + min(widest + 32, body.width * 0.42)
    for row, number in enumerate(numbers[sheet * each :][:each]):
        line, entry = body._replace(y=body.y + row * pitch, height=pitch - 3), entries[number]
        is_chosen, y = entry is chosen, line.centre[1]
        layer.box(line, theme.accent if is_chosen else theme.raised, 7)
        strong, weak = [ink(theme.accent)] * 2 if is_chosen else (theme.text, theme.muted)
        layer.text(line.x + 12, y, entry.name, weak, TEXT, "mono")
        room = column - indent - 20
        layer.text(line.x + 12 + indent, y, entry.title, strong, TITLE, "bold", room=room)
        layer.text(line.x + column, y, entry.about, weak, room=line.width - column - 6)
        layer.targets.append(Target(line, partial(on.open_in_menu, number)))

    right = body.right
    if sheets > 1:
        words, y = f"More: {sheet + 1} of {sheets}", rect.bottom - FOOT / 2
        more = layer.pill(right, y, words, theme.raised, theme.text, align=1)
        following = numbers[(sheet + 1) % sheets * each]
        layer.targets.append(Target(more, partial(on.choose_in_menu, following)))
        right = more.x - 10
    is_cut = text_width(chosen.about, TEXT) > body.width - column - 6
    note = chosen.about if is_cut else HINT
    if chosen.group == PRACTICE and not is_cut:
        note = "An exercise opens as your own copy, in the current folder. Your work is kept."
    first, *rest = wrap(note, right - body.x - 8, TEXT)
    for row, text in enumerate((first, " ".join(rest))):
        y = rect.bottom - FOOT / 2 + (row - bool(rest) / 2) * 20
        layer.text(body.x + 8, y, text, theme.muted, room=right - body.x - 8)


def _tabs(layer: Layer, frame: Frame, rect: Rect, chosen: str) -> None:
    theme, groups = frame.theme, [entry.group for entry in frame.menu]
    x = rect.x + 16
    for group, count in Counter(groups).items():
        fill, color = (theme.text, None) if group == chosen else (theme.raised, theme.text)
        tab = layer.pill(x, rect.y + 30, f"{group} · {count}", fill, color, align=0, size=20)
        layer.targets.append(Target(tab, partial(frame.on.choose_in_menu, groups.index(group))))
        x = tab.right + 8
