"""The buttons along the bottom. Those that do not fit can still be clicked in the help."""

from functools import partial

from visualizer.typeface import text_width
from visualizer.ui.actions import ACTIONS
from visualizer.ui.frame import Button, Frame
from visualizer.ui.shapes import TEXT, Layer, Rect, Target
from visualizer.ui.theme import ink


def draw(frame: Frame, rect: Rect) -> Layer:
    layer, groups = Layer(rect), list(frame.buttons)
    widths = [sum(map(button_width, group)) for group in groups]
    while sum(widths) + 4 * len(widths) > rect.width:
        del groups[-1], widths[-1]
    gap = min((rect.width - 4 - sum(widths)) / max(len(groups) - 1, 1), 28)
    x = rect.x + 4
    for group in groups:
        for one in group:
            button(layer, frame, x, rect.centre[1], one)
            x += button_width(one)
        x += gap
    return layer


def button_width(one: Button) -> float:
    label = one.widest or one.label
    return cap_width(_cap(one)) + 3 + (text_width(label, TEXT) + 6 if label else 0)


def cap_width(cap: str) -> float:
    return max(text_width(cap, TEXT, "bold") + 14, 28)


def button(layer: Layer, frame: Frame, x: float, y: float, one: Button, height: float = 26) -> None:
    """Draw a button that looks like a keyboard key, followed by its label."""
    theme, key = frame.theme, Rect(x, y - height / 2, cap_width(_cap(one)), height)
    fill, color = (theme.accent, ink(theme.accent)) if one.lit else (theme.raised, theme.text)
    layer.box(key, fill, 6)
    layer.text(*key.centre, _cap(one), color, TEXT, "bold", 0.5)
    layer.text(key.right + 6, y, one.label, theme.muted)
    press = partial(frame.on.perform, one.action)
    layer.targets.append(Target(key._replace(width=button_width(one)), press))


def _cap(one: Button) -> str:
    return one.cap or ACTIONS[one.action].cap
