"""The help, the lesson menu and passing notices, drawn over everything else."""

import math
from functools import partial

from visualizer.ui.actions import ACTIONS
from visualizer.ui.frame import Button, Frame
from visualizer.ui.panels import menu
from visualizer.ui.panels.controls import button, cap_width
from visualizer.ui.regions import CONTROLS
from visualizer.ui.shapes import Layer, Rect, Target, around
from visualizer.ui.theme import faded

WIDTH, ROW, TOP = 780, 30, 84
MARGIN = 8


def draw(frame: Frame, whole: Rect) -> Layer:
    layer = Layer(whole)
    if frame.overlay == "help":
        _help(layer, frame)
    elif frame.overlay == "menu":
        size = menu.size(frame.menu, whole.grown(-MARGIN))
        menu.draw(layer, frame, _dialog(layer, frame, *size))
    elif frame.overlay == "ways":
        _veil(layer, frame)
    if notice := frame.notice:
        bar = Rect(0, whole.bottom - CONTROLS + 2, whole.width, CONTROLS - 2)
        layer.box(bar, frame.theme.text)
        layer.text(*bar.centre, notice, frame.theme.window, 18, "bold", 0.5, whole.width - 20)
    return layer


def _veil(layer: Layer, frame: Frame) -> None:
    """Dim the panels, and let a click on them close what lies over them."""
    layer.box(layer.clip, faded(frame.theme.window, 0.8))
    layer.targets.append(
        Target(layer.clip, partial(frame.on.perform, "close"), scroll=lambda _notches: None)
    )


def _dialog(layer: Layer, frame: Frame, width: float, height: float) -> Rect:
    theme, dialog = frame.theme, around(*layer.clip.centre, width, height)
    _veil(layer, frame)
    layer.box(dialog, theme.panel, 14)
    layer.box(dialog, theme.line, 14, 1)
    return dialog


def _help(layer: Layer, frame: Frame) -> None:
    theme, rows = frame.theme, math.ceil(len(frame.actions) / 2)
    pitch = min((layer.clip.height - 2 * MARGIN - TOP - 12) / rows, ROW)
    dialog = _dialog(layer, frame, WIDTH, TOP + rows * pitch + 12)
    clicks, hint = frame.hints
    layer.text(dialog.x + 24, dialog.y + 30, "Keys", theme.text, 24, "bold")
    layer.text(dialog.right - 24, dialog.y + 32, clicks, theme.muted, 17, align=1)
    layer.text(dialog.x + 24, dialog.y + 60, hint, theme.muted, 17)
    for number, name in enumerate(frame.actions):
        action = ACTIONS[name]
        column, row = divmod(number, rows)
        x, y = dialog.x + 24 + column * (WIDTH / 2 - 12), dialog.y + TOP + row * pitch
        line = Rect(x, y, 360, pitch)
        left = x + 66 - cap_width(action.cap)
        button(layer, frame, left, line.centre[1], Button(name), pitch - 4)
        layer.text(x + 80, line.centre[1], action.help, theme.text, 18, room=line.width - 80)
        layer.targets.append(Target(line, partial(frame.on.perform, name)))
