"""A machine's stack, drawn as a pile with the current state on top."""

from visualizer.analysis.transitions import Instance
from visualizer.model.events import stack_of
from visualizer.typeface import text_width
from visualizer.ui.frame import Frame
from visualizer.ui.shapes import TEXT, Layer, Rect, Stroke
from visualizer.ui.theme import ink, mix

NARROWEST, MARGINS, ROW = 112, 36, 30


def beside(frame: Frame, instance: Instance, cell: Rect) -> Rect:
    """The area of `cell` to draw the graph in, leaving room for the instance's stack, if any."""
    is_stack = frame.side.history.is_stack(instance)
    return cell._replace(width=cell.width - _width(frame, instance, cell)) if is_stack else cell


def _width(frame: Frame, instance: Instance, cell: Rect) -> float:
    """The width of a stack: enough for any state's name, up to a third of `cell`."""
    states = frame.followed.machines[instance.machine].states
    widest = max((text_width(state.name, TEXT, "bold") for state in states), default=0)
    return max(min(round(widest) + MARGINS, cell.width // 3), NARROWEST)


def draw(layer: Layer, frame: Frame, instance: Instance, cell: Rect) -> None:
    """Draw the stack of `instance`, if it has one, along the right of `cell`."""
    if not frame.side.history.is_stack(instance):
        return
    theme, colors = frame.theme, frame.colors_for(frame.followed.machines[instance.machine])
    states = stack_of(frame.followed.configuration.get(instance))
    width = _width(frame, instance, cell)
    rect = cell._replace(x=cell.right - width, width=width)
    left, right, floor = rect.x + 6, rect.right - 10, rect.bottom - 24
    rows = max(int((floor - rect.y - 12) // ROW), 2)
    top = floor - min(max(len(states) + 1, 3), rows) * ROW - 4
    walls = ((left, top), (left, floor), (right, floor), (right, top))
    layer.shapes.append(Stroke(walls, theme.line, 2))
    layer.text((left + right) / 2, floor + 13, "stack", theme.muted, align=0.5)
    hidden = len(states) - rows + 1 if len(states) > rows else 0
    for row, state in enumerate([None] * bool(hidden) + [*states[hidden:]]):
        slot = Rect(left + 5, floor - (row + 1) * ROW - 1, right - left - 10, ROW - 4)
        if state is None:
            layer.text(*slot.centre, f"{hidden} more", theme.muted, align=0.5)
            continue
        color, is_top = colors.color(state), row == min(len(states), rows) - 1
        layer.box(slot, color if is_top else mix(theme.panel, color, 0.1), 6)
        layer.box(slot, color, 6, 2)
        text = ink(color) if is_top else theme.text
        layer.text(*slot.centre, state, text, TEXT, "bold", 0.5, room=slot.width - 6)
