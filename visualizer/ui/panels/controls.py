"""The buttons along the bottom. Those that do not fit can still be clicked in the help."""

from collections.abc import Callable
from typing import NamedTuple

from visualizer.playback.playback import Playback
from visualizer.typeface import text_width
from visualizer.ui.actions import ACTIONS
from visualizer.ui.frame import Frame
from visualizer.ui.shapes import TEXT, Layer, Rect, Target
from visualizer.ui.theme import Theme, ink


class Button(NamedTuple):
    """A button for a named action, drawn as its hotkey and a label."""

    action: str
    label: str = ""
    widest: str = ""
    """The longest text that the label can have, so that neighbouring buttons hold still."""
    lit: bool = False


def buttons(playback: Playback) -> tuple[tuple[Button, ...], ...]:
    """The buttons of the bottom bar, in groups. A narrow window drops the last groups first."""
    return (
        (Button("play", "Pause" if playback.playing else "Play", "Pause"),),
        (Button("page up"), Button("page down", "Page")),
        (Button("back"), Button("forward", "Step")),
        (Button("larger step"), Button("smaller step", f"by {playback.step}", "by transition")),
        (Button("previous"), Button("next", "Transition")),
        (Button("zoom", "Zoom"),),
        (Button("slower"), Button("faster", f"{playback.speed:g}×", "0.25×", playback.speed != 1)),
        (Button("stop", "Stop at each", lit=playback.stop_at_transitions),),
        (Button("restart", "Restart"),),
    )


def draw(frame: Frame, rect: Rect) -> Layer:
    layer = Layer(rect)
    groups = list(buttons(frame.playback))
    widths = [sum(button_width(b.action, b.widest or b.label) for b in group) for group in groups]
    while sum(widths) + 4 * len(widths) > rect.width:
        del groups[-1], widths[-1]
    gap = min((rect.width - 4 - sum(widths)) / (len(groups) - 1), 28)
    x = rect.x + 4
    for group in groups:
        for action, label, widest, lit in group:
            button(layer, frame, x, rect.centre[1], action, label, lit)
            x += button_width(action, widest or label)
        x += gap
    return layer


def button_width(action: str, label: str) -> float:
    return key_width(ACTIONS[action].cap, label)


def key_width(cap: str, label: str) -> float:
    return cap_width(cap) + 3 + (text_width(label, TEXT) + 6 if label else 0)


def cap_width(cap: str) -> float:
    return max(text_width(cap, TEXT, "bold") + 14, 28)


def button(
    layer: Layer,
    frame: Frame,
    x: float,
    y: float,
    action: str,
    label: str,
    lit: bool = False,
    height: float = 26,
) -> None:
    press = frame.perform(action)
    key_button(layer, frame.theme, x, y, ACTIONS[action].cap, label, press, lit, height)


def key_button(
    layer: Layer,
    theme: Theme,
    x: float,
    y: float,
    cap: str,
    label: str,
    press: Callable[[], object],
    lit: bool = False,
    height: float = 26,
) -> None:
    """Draw a button that looks like a keyboard key, followed by `label`."""
    key = Rect(x, y - height / 2, cap_width(cap), height)
    layer.box(key, theme.accent if lit else theme.raised, 6)
    layer.text(*key.centre, cap, ink(theme.accent) if lit else theme.text, TEXT, "bold", 0.5)
    layer.text(key.right + 6, y, label, theme.muted)
    layer.targets.append(Target(key._replace(width=key_width(cap, label)), press))
