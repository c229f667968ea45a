"""The list beside a graph whose labels do not all fit: a state's way in, and its ways out."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

from visualizer.analysis.marks import Mark, operands
from visualizer.analysis.sentences import show_value
from visualizer.analysis.transitions import Instance
from visualizer.analysis.ways import way_in, ways_out
from visualizer.errors import counted
from visualizer.model.machine import Edge, Machine
from visualizer.model.picture import MARK_WIDTH
from visualizer.ui.cache import LastValueCache
from visualizer.ui.frame import Frame
from visualizer.ui.panels.diagram import mark_color
from visualizer.ui.panels.picking import picked_edge
from visualizer.ui.panels.ways_rows import INDENT, SPACE, Row, RowWriter
from visualizer.ui.shapes import TEXT, Layer, Rect, Target
from visualizer.ui.theme import mix


class Form(NamedTuple):
    """How much room a list takes: the size of its text, and what it leaves out."""

    size: float
    is_brief: bool = False
    has_values: bool = True


BRIEF = Form(TEXT, is_brief=True)
FORMS = (Form(20), Form(TEXT), BRIEF, BRIEF._replace(has_values=False))
"""The forms to try, until the whole list fits. One that fits in none is brief, and scrolls."""
PAD = 6
SHARES = (0.4, 0.5, 0.6)
"""The shares of a panel's width that a list may take."""
WIDEST = 800
"""The width of a panel past which the list gets no wider."""
TALL = 380
"""The height from which a wide panel may have its list below the graph."""
GRAPH_WIDTH = 600
"""The width of graph for which `_graph_height` is enough."""
ORDER_TICKS = (1, 12)
"""The ticks in a state after which the order of its tests is known, in a lesson and in a game."""
COLUMN = 600
"""The least width of a column, where the list has the whole window."""


@lru_cache(maxsize=64)
def split(area: Rect, machine: Machine) -> tuple[Rect, Rect]:
    """Divide `area` between a graph and its list, which gets what the longest list needs.

    The division is the same for every state, so that the graph holds still.
    """
    options = []
    if area.width > 1.3 * area.height:
        for share in SHARES:
            graph = area._replace(width=area.width - round(share * min(area.width, WIDEST)))
            options.append((graph, area._replace(x=graph.right, width=area.right - graph.right)))
    if area.height >= TALL or not options:
        most = area.height - min(_graph_height(machine), SHARES[-1] * area.height)
        height = min(max(_list_height(machine, area.width), SHARES[0] * area.height), most)
        graph = area._replace(height=area.height - round(height))
        options.append((graph, area._replace(y=graph.bottom, height=area.bottom - graph.bottom)))
    fullness = {
        (graph, own): _list_height(machine, own.width) / own.height for graph, own in options
    }
    # A list that must scroll in any case leaves the graph room for its names.
    least = GRAPH_WIDTH * _graph_height(machine)
    roomy = [(graph, own) for graph, own in options if graph.width * graph.height >= least]
    fitting = (option for option in options if fullness[option] <= 1)
    return next(fitting, min(roomy or options, key=fullness.__getitem__))


def least_height(machine: Machine, width: float) -> float:
    """The least height of an area in which the longest list of `machine` fits with its graph."""
    beside = _list_height(machine, round(SHARES[1] * min(width, WIDEST)))
    return min(beside, _graph_height(machine) + _list_height(machine, width))


def _graph_height(machine: Machine) -> int:
    """The least height in which a graph's names are legible, with its list below it."""
    return max(18 * len(machine.states), 180)


@lru_cache(maxsize=256)
def _list_height(machine: Machine, width: float) -> float:
    """The height of the longest list of `machine`, with every guard's values, at this `width`."""
    writer = RowWriter(machine, width - 2 * PAD - SPACE, TEXT, is_brief=True)
    marks: dict[Edge, Mark] = dict.fromkeys(machine.edges, "false")
    values = {o.name: "False" for e in machine.edges for guard in e.guards for o in guard.operands}
    lines = (
        writer.ways_out(name, [e for e in machine.edges if machine.leaves(e, name)], marks, values)
        for name in (state.name for state in machine.states)
    )
    return (max(map(len, lines), default=0) + 1) * _pitch(TEXT) + 2 * PAD  # One for the way in.


class WaysList:
    """The list for one machine, which remembers how far it is scrolled."""

    def __init__(self, fills_window: bool = False) -> None:
        self._fills_window = fills_window
        self._layer: LastValueCache[Layer] = LastValueCache()
        self._state: str | None = None
        self._first = 0.0

    def draw(self, frame: Frame, machine: Machine, instance: Instance, area: Rect) -> Layer:
        """List the ways out of the clicked state, or else of the active one, with its way in."""
        active, pick = frame.followed.state_of(instance), frame.picked
        is_picked = instance == frame.instance and any(s.name == pick for s in machine.states)
        state = str(pick) if is_picked else active
        if state != self._state:
            self._state, self._first = state, 0
        came = way_in(frame.side.history, frame.followed, instance) if state == active else None
        marks = frame.marks(instance)
        read = operands(frame.followed, instance) if marks else {}
        values = {name: show_value(operand.value) for name, operand in read.items()}
        track = frame.side.history.tracks.get(instance)
        stay = frame.followed.tick - track.since(frame.followed.tick) if track else 0
        knows_order = [stay >= ticks for ticks in ORDER_TICKS]
        shown = (machine, instance, state, came, marks, values, knows_order)

        def click(edge: Edge) -> None:
            frame.on.pick(instance, picked_edge(machine, edge))

        def write(edges: list[Edge], form: Form) -> list[Row]:
            width = area.width / self._columns(area) - 2 * PAD - SPACE
            writer = RowWriter(machine, width, form.size, form.is_brief)
            rows = writer.heading(instance.machine) if self._fills_window else []
            if came:
                rows += writer.way_in(came)
            if state and form.has_values:
                rows += writer.ways_out(state, edges, marks, values)
            elif state:
                has_more = values and frame.actions and not self._fills_window
                hint = frame.with_hotkey("values", "ways") if has_more else ""
                rows += writer.ways_out(state, edges, marks, {}, hint)
            return rows

        def draw() -> Layer:
            edges = ways_out(frame.side, machine, instance, state) if state else []
            written: dict[Form, list[Row]] = {}
            for form in FORMS:
                written[form] = write(edges, form)
                if len(written[form]) <= _count(area, form.size) * self._columns(area):
                    break
            else:
                form = BRIEF
            return self._scrolled(frame, written[form], area, form.size, click, instance)

        return self._layer.get((shown, area, frame.theme, self._first), draw)

    def _columns(self, area: Rect) -> int:
        return max(int(area.width // COLUMN), 1) if self._fills_window else 1

    def _scrolled(
        self,
        frame: Frame,
        rows: list[Row],
        area: Rect,
        size: float,
        click: Callable[[Edge], None],
        instance: Instance,
    ) -> Layer:
        layer, inner, theme = Layer(area), area.grown(-PAD), frame.theme
        layer.box(area.grown(-PAD / 2), mix(theme.panel, theme.raised, 0.5), 7)
        down, pitch, columns = _count(area, size), _pitch(size), self._columns(area)
        if len(rows) > (count := down * columns):
            count, layer.is_scrolled = count - 1, True
            first = round(self._first)
            above, below = first, max(len(rows) - count - first, 0)
            words = f"↓ {counted(below, 'more line')}" if below else f"↑ {counted(above, 'line')}"
            words = words if self._fills_window else frame.with_hotkey(words, "ways")
            foot = Rect(inner.x, inner.y + (down - 1) * pitch, inner.width - SPACE / 2, pitch)
            layer.text(foot.right, foot.centre[1], words, theme.accent, align=1, room=foot.width)
            layer.targets.append(Target(area, scroll=partial(self._scroll, len(rows) - count)))
            layer.targets.append(Target(foot, partial(frame.on.list_ways, instance)))
            rows = rows[first : first + count]
        width = area.width / columns
        for number, row in enumerate(rows):
            column, place = divmod(number, down)
            line = Rect(inner.x + column * width, inner.y + place * pitch, width - 2 * PAD, pitch)
            x, y = line.x + SPACE / 2, line.centre[1]
            for _ in range(row.depth):
                layer.box(Rect(x + 2, line.y, 2, pitch), theme.line)
                x += INDENT
            if row.mark:
                layer.icon(row.mark, x + 7, y, 14, mark_color(theme, row.mark))
            if row.edge:
                x += MARK_WIDTH
                layer.targets.append(Target(line, partial(click, row.edge)))
            for text, ink, face in row.phrases:
                x += layer.text(x, y, text, getattr(theme, ink), size, face) + SPACE
        return layer

    def _scroll(self, most: int, notches: float) -> None:
        self._first = min(max(self._first - 2 * notches, 0), most)


def _pitch(size: float) -> int:
    """The distance from one line of the list to the next."""
    return round(1.2 * size)


def _count(area: Rect, size: float) -> int:
    """The number of lines that a column of `area` has room for."""
    return max(int((area.height - 2 * PAD) // _pitch(size)), 2)
