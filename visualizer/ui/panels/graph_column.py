"""The graphs of a game's machines, one above another, each laid out while the game plays on."""

from collections import defaultdict
from concurrent.futures import Executor
from functools import lru_cache, partial

from visualizer.analysis.marks import operands
from visualizer.analysis.sentences import show_value
from visualizer.model.machine import Machine
from visualizer.typeface import text_width
from visualizer.ui.frame import Frame, ShownMachine
from visualizer.ui.layouts import LayOut
from visualizer.ui.panels import stack, ways_list
from visualizer.ui.panels.machine_graph import MOST_LABELS, MachineGraph
from visualizer.ui.regions import GAP
from visualizer.ui.shapes import TEXT, Layer, Rect, Target, pill_width

TITLE, TABS, NOTE = 28, 30, 116
LOW = 157
"""The height below which a panel has its title beside its graph."""
HEIGHTS = ((1, 120), (3, 140), (4, 165), (7, 200), (999, 280))
"""Pairs of a number of states and the least height for a graph with up to that many."""
LONG_LABEL = 30
"""A machine with a label of more letters than this is given room for a list."""
NO_MACHINE = ("No machine has shown itself yet.", "Play on, or name one: --machine Player.mode")


class GraphColumn:
    """The graphs of the machines that fit in a tall panel, and tabs for the other machines."""

    def __init__(self, lay_out: LayOut, executor: Executor | None) -> None:
        self.shown: dict[str, Rect] = {}
        """The rectangle of each machine that was shown on the last frame."""
        new_graph = partial(MachineGraph, lay_out, may_shrink=True, executor=executor)
        self._graphs: dict[str, MachineGraph] = defaultdict(new_graph)
        self._subject: object = None

    @property
    def busy(self) -> bool:
        return any(self._graphs[name].busy for name in self.shown)

    def update(self, seconds: float) -> None:
        for name in self.shown:
            self._graphs[name].update(seconds)

    def draw(self, frame: Frame, rect: Rect, most: int) -> list[Layer]:
        """Draw the graphs of at most `most` machines."""
        if frame.subject != self._subject:
            self._subject = frame.subject
            self._graphs.clear()
        machines, base = frame.machines[frame.followed_side], Layer(rect)
        chosen = _fitting(frame, rect, most)
        if len(chosen) < len(machines):
            rect = rect._replace(height=rect.height - TABS)
            chosen = _fitting(frame, rect, most)
            _tabs(base, frame, [shown for shown in machines if shown not in chosen])
        if not machines:
            base.box(rect, frame.theme.panel, 9)
            for row, line in enumerate(NO_MACHINE):
                x, y = rect.centre
                base.text(x, y + 28 * row - 14, line, frame.theme.muted, 18, align=0.5)
        layers, top, self.shown = [base], rect.y, {}
        share = (rect.height + GAP) / max(sum(chosen.values()), 1)
        for shown, height in chosen.items():
            cell = Rect(rect.x, round(top), rect.width, round(height * share) - GAP)
            layers += self._draw_one(frame, shown, cell)
            self.shown[shown.instance.machine], top = cell, top + height * share
        return layers

    def _draw_one(self, frame: Frame, shown: ShownMachine, cell: Rect) -> list[Layer]:
        moment, instance, base = frame.followed, shown.instance, Layer(cell, frame.theme.panel)
        graph, body = self._graphs[instance.machine], _title(base, frame, shown)
        stack.draw(base, frame, instance, body)
        machine, area = moment.machines[instance.machine], stack.beside(frame, instance, body)
        return [base, *graph.draw(frame, shown, machine, area)]


def _fitting(frame: Frame, rect: Rect, most: int) -> dict[ShownMachine, float]:
    """Choose the machines whose graphs fit in `rect`, by rank. Map each to its least height."""
    machines, chosen = frame.machines[frame.followed_side], dict[ShownMachine, float]()
    for shown in sorted(machines, key=lambda shown: shown.rank):
        least = _least_height(frame.followed.machines[shown.instance.machine], rect.width)
        if not chosen or (sum(chosen.values()) + least <= rect.height and len(chosen) < most):
            chosen[shown] = least
    return {shown: chosen[shown] for shown in machines if shown in chosen}


@lru_cache(maxsize=64)
def _least_height(machine: Machine, width: float) -> float:
    least = next(least for count, least in HEIGHTS if len(machine.states) <= count)
    is_wordy = any(len(edge.text) > LONG_LABEL for edge in machine.edges)
    if not (is_wordy or len(machine.edges) > MOST_LABELS):
        return least
    return max(least, TITLE + GAP + ways_list.least_height(machine, width))


def _title(layer: Layer, frame: Frame, shown: ShownMachine) -> Rect:
    """Draw a machine's title, and return the area left for the graph below or beside the title."""
    theme, rect, (name, number) = frame.theme, layer.clip, shown.instance
    count = sum(instance.machine == name for instance in frame.followed.configuration)
    is_there = shown.instance in frame.followed.configuration
    y = rect.y + TITLE / 2 + 3
    fill, color = (theme.accent, None) if shown.is_followed else (theme.raised, theme.text)
    is_low = rect.height < LOW
    room = rect.width * (0.3 if is_low else 0.6)
    pill = layer.pill(rect.x + 8, y, name, fill, color, align=0, room=room)
    note = f"{count} instances" if count > 1 else "" if count else "no instance now"
    if shown.is_singled_out and is_low:
        note = f"following #{number}" if is_there else f"no #{number} now"
    elif shown.is_singled_out:
        among = f", one of {count}" * (count > 1) if is_there else ", which is not there"
        note = f"following #{number}{among}"
    elif count > 1 and not is_low:
        note += f", showing #{number}"
    if is_low:
        place = Rect(pill.x + 2, rect.y + TITLE, max(pill.width, NOTE), TITLE)
        area = rect._replace(x=place.right, width=rect.right - place.right)
    else:
        place = Rect(pill.right + 10, rect.y + 3, min(rect.right - pill.right - 20, 260), TITLE)
        area = Rect(rect.x, rect.y + TITLE, rect.width, rect.height - TITLE)
    used = layer.text(place.x, place.centre[1], note, theme.muted, room=place.width)
    # The values that the guards read go under the note, or at the end of the title's row.
    row = place._replace(y=place.bottom) if is_low else place._replace(x=place.x + used + 16)
    _values(layer, frame, shown, row if is_low else row._replace(width=rect.right - 10 - row.x))
    layer.targets.append(Target(rect, partial(frame.on.choose_instance, shown.instance)))
    if count > 1:
        layer.targets.append(Target(place, partial(frame.on.next_instance, name)))
    return area


def _values(layer: Layer, frame: Frame, shown: ShownMachine, row: Rect) -> None:
    """Draw as many as fit in `row` of the values that a paused instance's guards read."""
    x, read = row.x, {} if frame.playing else operands(frame.followed, shown.instance)
    for name, operand in read.items():
        text = f"{name} = {show_value(operand.value)}"
        if x + text_width(text, TEXT) <= row.right:
            x += layer.text(x, row.centre[1], text, frame.theme.name) + 16


def _tabs(layer: Layer, frame: Frame, machines: list[ShownMachine]) -> None:
    theme, rect = frame.theme, layer.clip
    x, y = rect.x, rect.bottom - TABS / 2 + 3
    for number, shown in enumerate(machines):
        name = shown.instance.machine
        rest = frame.with_hotkey(f"{len(machines) - number} more", "machine")
        if x + pill_width(name) > rect.right - pill_width(rest) * (shown != machines[-1]):
            layer.text(x + 4, y, rest, theme.muted)
            return
        tab = layer.pill(x, y, name, theme.raised, theme.text, align=0)
        layer.targets.append(Target(tab, partial(frame.on.choose_instance, shown.instance)))
        x = tab.right + 6
