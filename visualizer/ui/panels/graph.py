"""The graph panel: the machines side by side, or the chosen one alone where they do not fit."""

from functools import partial
from itertools import accumulate, pairwise

from msgspec.structs import replace

from visualizer.analysis.marks import Mark, operands
from visualizer.analysis.sentences import show_value
from visualizer.analysis.transitions import Instance
from visualizer.model.events import Value
from visualizer.model.machine import Machine, State
from visualizer.typeface import text_width
from visualizer.ui.actions import ACTIONS
from visualizer.ui.frame import Frame
from visualizer.ui.layouts import LayOut
from visualizer.ui.panels import diagram, stack
from visualizer.ui.panels.machine_graph import MachineGraph
from visualizer.ui.shapes import TEXT, Layer, Rect, Target, pill_width

STRIP, TABS = 26, 32
LEGEND: tuple[Mark, ...] = ("true", "false", "not reached")


class GraphPanel:
    """The panel of graphs, which keeps a `MachineGraph` for each machine that it has shown."""

    def __init__(self, lay_out: LayOut) -> None:
        self._lay_out = lay_out
        self.shown: dict[str, MachineGraph] = {}
        """The panels shown on the last frame, by the machine's name."""
        self._subject: object = None
        self._panels: dict[tuple[str, bool], MachineGraph] = {}
        self._last_read: Machine | None = None

    @property
    def busy(self) -> bool:
        return any(panel.busy for panel in self.shown.values())

    def update(self, seconds: float) -> None:
        for panel in self.shown.values():
            panel.update(seconds)

    def draw(self, frame: Frame, rect: Rect) -> list[Layer]:
        if frame.subject != self._subject:
            self._subject, self._panels, self._last_read = frame.subject, {}, None
        base, instances = Layer(rect, frame.theme.panel), frame.instances
        has_tabs = len(instances) > 1 or (instances[0].machine, 1) in frame.side.history.tracks
        top = TABS * has_tabs
        body = Rect(rect.x, rect.y + top, rect.width, rect.height - top - STRIP)
        cells = self._side_by_side(frame, body) or {frame.instance: body}
        if has_tabs:
            _tabs(base, frame, cells)
        layers, self.shown = [base], {}
        shown_marks: set[Mark] = set()
        for instance, cell in cells.items():
            machine = self._machine(frame, instance)
            panel = self.shown[machine.name] = self._panel(machine, len(cells) > 1)
            area = stack.beside(frame, instance, cell)
            shown = frame.machines[frame.followed_side][instances.index(instance)]
            layers += panel.draw(frame, shown, machine, area)
            shown_marks.update(frame.marks(instance).values())
            base.targets.insert(0, Target(cell, partial(frame.on.choose_instance, instance)))
            stack.draw(base, frame, instance, cell)
            if not machine.states:
                hint = "The graph appears once the file runs." if frame.has_failed else ""
                base.text(*rect.centre, hint or "No states yet.", frame.theme.muted, 18, align=0.5)
        _strip(base, frame, list(cells), shown_marks)
        return layers

    def _side_by_side(self, frame: Frame, body: Rect) -> dict[Instance, Rect] | None:
        needs = [_least_width(self._machine(frame, instance)) for instance in frame.instances]
        if len(needs) == 1 or sum(needs) > body.width:
            return None
        sides = [round(body.x + body.width * x / sum(needs)) for x in accumulate(needs, initial=0)]
        cells = {
            instance: Rect(left, body.y, right - left, body.height)
            for instance, (left, right) in zip(frame.instances, pairwise(sides), strict=True)
        }
        for instance, cell in cells.items():
            machine = self._machine(frame, instance)
            if not self._panel(machine, True).fits(machine, stack.beside(frame, instance, cell)):
                return None
        return cells

    def _panel(self, machine: Machine, has_company: bool) -> MachineGraph:
        """The panel for `machine`, made on first use.

        The two sides share a panel for the same part of `Controller.state`.
        """
        key = (machine.name if machine.key is None else f"[{machine.key}]", has_company)
        if key not in self._panels:
            self._panels[key] = MachineGraph(self._lay_out)
        return self._panels[key]

    def _machine(self, frame: Frame, instance: Instance) -> Machine:
        machine = frame.followed.machines[instance.machine]
        # A save that does not compile has no graph, and the last one is still the best to show.
        if machine.states or not frame.has_failed:
            self._last_read = machine
        machine = self._last_read or machine
        for _, state in frame.states_of_sides(instance):
            if state and all(known.name != state for known in machine.states):
                machine = replace(machine, states=(*machine.states, State(state)))
        return machine


def _least_width(machine: Machine) -> int:
    """The least width of a machine's graph beside another. Spare room is shared in proportion."""
    return 100 + 55 * max(len(machine.states), 1)


def _tabs(layer: Layer, frame: Frame, cells: dict[Instance, Rect]) -> None:
    """Draw each machine's name above its graph, or as a tab if not every graph is drawn."""
    theme, rect = frame.theme, layer.clip
    counts, y = frame.side.history.counts, rect.y + TABS / 2 + 2
    are_all_drawn = len(cells) == len(frame.instances)
    x, right = rect.x + 10, rect.right - 10
    if not are_all_drawn and frame.actions:
        hint = f"{ACTIONS['machine'].cap}: next"
        right -= layer.text(right, y, hint, theme.muted, align=1) + 10
    texts = {
        instance: _tab_text(frame, instance, counts[instance.machine])
        for instance in frame.instances
    }
    tabs = list(texts)
    while not are_all_drawn and sum(pill_width(texts[tab]) + 6 for tab in tabs) > right - x:
        if len(tabs) == 1:
            break
        del tabs[-1 if tabs.index(frame.instance) < len(tabs) / 2 else 0]
    for instance in tabs:
        if are_all_drawn:
            x, right = cells[instance].x + 10, cells[instance].right - 10
            if cells[instance].x > rect.x:
                layer.box(Rect(x - 11, rect.y + 10, 2, rect.height - STRIP - 14), theme.raised)
        is_lit = instance == frame.instance and not are_all_drawn
        fill, color = (theme.text, None) if is_lit else (theme.raised, theme.text)
        tab = layer.pill(x, y, texts[instance], fill, color, align=0, room=right - x)
        press = partial(frame.on.choose_instance, instance)
        if instance in cells and counts[instance.machine] > 1:
            press = partial(frame.on.next_instance, instance.machine)
        layer.targets.append(Target(tab, press))
        x = tab.right + 6


def _tab_text(frame: Frame, instance: Instance, count: int) -> str:
    if count <= 1:
        return instance.machine
    return frame.with_hotkey(f"{instance.machine} #{instance.number} (0–{count - 1})", "instance")


def _strip(layer: Layer, frame: Frame, drawn: list[Instance], shown: set[Mark]) -> None:
    """Draw a row under the graphs, with variables' values and a legend of the guards' icons.

    The values are `frame.followed.watched`, or the guards' operands if that is empty.
    """
    theme, rect, moment = frame.theme, layer.clip, frame.followed
    x, y, right = rect.x + 12, rect.bottom - STRIP / 2 - 2, rect.right - 12
    values: dict[str, Value] = moment.watched
    if not values:
        read = (operands(moment, instance).values() for instance in drawn)
        values = {o.name: o.value for found in read for o in found if o.field is None}
    for label, value in values.items():
        x += layer.text(x, y, f"{label} ", theme.muted, room=right - x)
        text = _of_each_side(frame, label, value)
        x += layer.text(x, y, text, theme.name, TEXT, "bold", room=right - x) + 16
    words = (*LEGEND, "unknown") if "unknown" in shown else LEGEND
    legend = {mark: text_width(mark, TEXT) + 30 for mark in words}
    if shown and x + sum(legend.values()) - 10 <= right:
        x = right - sum(legend.values()) + 10
        for mark, width in legend.items():
            layer.icon(mark, x + 7, y, 14, diagram.mark_color(theme, mark))
            layer.text(x + 18, y, mark, theme.muted)
            x += width


def _of_each_side(frame: Frame, label: str, value: Value) -> str:
    """A watched value as text, or each side's if the sides watch it and disagree."""
    own = {moment.side: show_value(moment.watched.get(label, value)) for moment in frame.moments}
    each = ", ".join(f"{shown} in {side}" for side, shown in own.items())
    return each if len(set(own.values())) > 1 else show_value(value)
