"""Each side's class diagram, with the context's arrow on the current state and calls lit."""

from functools import lru_cache, partial
from pathlib import Path

from visualizer.analysis.dispatch import Calling, calling_at
from visualizer.model.machine import Machine
from visualizer.model.structure import ClassDiagram
from visualizer.typeface import text_width
from visualizer.ui.cache import LastValueCache
from visualizer.ui.class_layout import ClassPicture, best_picture
from visualizer.ui.frame import READING, Frame
from visualizer.ui.panels import uml
from visualizer.ui.panels.header import side_heading
from visualizer.ui.shapes import TEXT, Layer, Rect, Target

TITLE, NOTE, PAD, LARGEST = 34, 28, 6, 1.5
Cell = tuple[int, Rect, ClassPicture, float]
"""A side's number, its area of the panel, its picture, and the picture's zoom."""


class ClassPanel:
    """The panel of class diagrams. It keeps each drawing until a state or a call changes it."""

    def __init__(self) -> None:
        self._drawn: tuple[LastValueCache[Layer], ...] = (LastValueCache(), LastValueCache())

    def draw(self, frame: Frame, rect: Rect) -> list[Layer]:
        base, theme = Layer(rect, frame.theme.panel), frame.theme
        diagrams = tuple(_diagram(frame, side) for side in range(len(frame.sides)))
        layers, cells = [base], _cells(diagrams, frame.followed_side, rect)
        if not cells:
            _title(base, frame, frame.followed_side, rect, "", 1)
            words = READING if frame.is_reading else "The source shows no states."
            base.text(*rect.centre, words, theme.text, 18, align=0.5)
        for side, cell, picture, zoom in cells:
            moment, instance = frame.moments[side], frame.instance_on(side)
            state = moment.state_of(instance)
            colors = frame.colors_for(moment.machines[instance.machine])
            calling = _calling(frame, side, picture.diagram)
            _title(base, frame, side, cell, _told(picture.diagram, calling), len(cells))
            drawn = self._drawn[side].get(
                (picture, state, calling, colors),
                partial(uml.draw, colors, picture, state, calling),
            )
            x = cell.centre[0] - picture.width * zoom / 2
            y = cell.y + TITLE + (_height(cell, picture.diagram) - picture.height * zoom) * 0.4
            layers.append(drawn.placed(cell, (x, y), zoom))
            if not picture.diagram.has_objects:
                _note(base, frame, cell, picture.diagram)
            base.targets.insert(0, Target(cell, partial(frame.on.follow_side, side)))
            for name, at in uml.state_areas(picture):
                area = Rect(x + at.x * zoom, y + at.y * zoom, at.width * zoom, at.height * zoom)
                base.targets.append(Target(area, partial(frame.on.pick, frame.instance, name)))
        return layers


def _diagram(frame: Frame, side: int) -> ClassDiagram | None:
    machine = frame.moments[side].machines.get(frame.instance_on(side).machine, Machine())
    structure = frame.sides[side].structure(machine.name)
    if not structure or not structure.code:
        return None
    return structure.diagram.with_values(tuple(state.name for state in machine.states))


def _height(cell: Rect, diagram: ClassDiagram) -> float:
    """The height left for the diagram in `cell`, after the title and any note."""
    return cell.height - TITLE - PAD - NOTE * (not diagram.has_objects)


def _note(layer: Layer, frame: Frame, cell: Rect, diagram: ClassDiagram) -> None:
    is_enum = diagram.classes[0].role == "enum"
    words = f"Each state is {'a member of an Enum' if is_enum else 'a plain value'}"
    y = cell.bottom - NOTE / 2 - 2
    layer.text(cell.centre[0], y, words, frame.theme.text, TEXT + 1, align=0.5, room=cell.width - 8)


@lru_cache(maxsize=8)
def _cells(diagrams: tuple[ClassDiagram | None, ...], followed: int, rect: Rect) -> list[Cell]:
    """Lay out the class diagrams in `rect`.

    Both sides' diagrams are shown if they fit at full size. Otherwise only side `followed`'s is.
    """

    def fitted(parts: list[tuple[int, Rect]]) -> list[Cell]:
        found = [
            (side, cell, best_picture(diagram, cell.width, _height(cell, diagram)))
            for side, cell in parts
            if (diagram := diagrams[side])
        ]
        zooms = (p.zoom_in(cell.width, _height(cell, p.diagram)) for _, cell, p in found)
        zoom = min([LARGEST, *zooms])
        return [(*part, zoom) for part in found]

    def merit(cells: list[Cell]) -> tuple[float, int, float, float]:
        left_out = sum(len(p.classes) * p.left_out for _, _, p, _ in cells)
        return min(cells[0][3], 1), -left_out, cells[0][3], min(c.width for _, c, _, _ in cells)

    if len(diagrams) == 2 and all(diagrams):
        splits = (
            [
                (0, rect._replace(width=left)),
                (1, rect._replace(x=rect.x + left, width=rect.width - left)),
            ]
            for left in range(200, int(rect.width) - 200, 12)
        )
        if (both := max(map(fitted, splits), key=merit, default=None)) and both[0][3] >= 1:
            return both
    return fitted([(followed, rect)])


def _calling(frame: Frame, side: int, diagram: ClassDiagram) -> Calling:
    """The method calls at the cursor, which a side's class diagram highlights.

    While playing, a hook stays highlighted for as long as the graph's animation shows it.
    """
    moment = frame.moments[side]
    tick, index = moment.tick, moment.index
    if side == frame.followed_side and frame.playing:
        animation = frame.animations.get(frame.instance)
        if animation and animation.shown and animation.shown[-1].tick <= frame.side.recording.last:
            tick, index = animation.shown[-1].tick, animation.shown[-1].phase.index
    return calling_at(frame.sides[side], diagram, tick, index)


def _told(diagram: ClassDiagram, calling: Calling) -> str:
    """Describe the highlighted calls in one line.

    For example: StateMachine.transition_to › State.exit › Idle.exit (from State).
    """
    calls: list[str] = []
    for before, call in zip((None, *calling.dispatches), calling.dispatches, strict=False):
        own = diagram.classes[diagram.class_of(call.state) or 0].name
        if before and call.is_inner and call.method == before.method:
            calls[-1] += f" › {call.written_in}.{call.method}"  # As with super().
        else:
            inherited = f" (from {call.written_in})" * (call.written_in != own)
            calls.append(f"{own}.{call.method}{inherited}")
    if len(calls) != 1:
        return ", ".join(calls)
    call, interface = calling.dispatches[0], diagram.classes[0]
    is_declared = interface.role == "interface" and call.method in interface.methods
    caller = [f"{diagram.context.name}.{call.caller}"] * bool(call.caller)
    return " › ".join([*caller, *[f"{interface.name}.{call.method}"] * is_declared, *calls])


def _title(layer: Layer, frame: Frame, side: int, cell: Rect, calls: str, shown: int) -> None:
    theme, y = frame.theme, cell.y + 17
    if cell.x > layer.clip.x:
        layer.box(Rect(cell.x - 2, cell.y, 4, cell.height), theme.window)
    x, right = side_heading(layer, frame, side, cell, y, shown < len(frame.sides))
    name, file = frame.sides[side].name, Path(frame.sides[side].program.main.file)
    name = file.name if file.stem == name else name
    if len(frame.machines[side]) > 1:
        name += frame.with_hotkey(f": {frame.instance_on(side).machine}", "machine")
    x += layer.text(x, y, name, theme.text, TEXT + 1, "bold", room=right - x) + 14
    while " › " in calls and text_width(calls, TEXT + 1) > right - x:
        calls = calls.partition(" › ")[2]
    layer.text(x, y, calls, theme.accent, TEXT + 1, room=right - x)
