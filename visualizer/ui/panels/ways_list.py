"""The list beside a graph whose labels do not all fit: a state's way in, and its ways out."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from visualizer.analysis.marks import Mark, operands
from visualizer.analysis.sentences import show_value
from visualizer.analysis.transitions import Instance, Transition
from visualizer.analysis.ways import way_in, ways_out
from visualizer.errors import counted, printable
from visualizer.model.machine import BACK, Edge, Machine
from visualizer.model.picture import MARK_WIDTH, PSEUDO_NODES, back_text
from visualizer.typeface import Face, text_width, wrap
from visualizer.ui.cache import LastValueCache
from visualizer.ui.frame import Frame
from visualizer.ui.panels.diagram import mark_color
from visualizer.ui.panels.picking import picked_edge
from visualizer.ui.shapes import TEXT, Layer, Rect, Target
from visualizer.ui.theme import Color, Theme, mix

PAD, SPACE = 6, 6
SIZES = (20, TEXT)
"""The sizes of text to try. The first at which the whole list fits is used."""
SHARE = 0.4
"""The share of a panel that the list takes."""
WIDEST = 320
COLUMN = 600
"""The least width of a column, where the list has the whole window."""


class Phrase(NamedTuple):
    """A few words in one colour and face."""

    text: str
    color: Color
    face: Face = "sans"


class Row(NamedTuple):
    """One line of the list."""

    phrases: tuple[Phrase, ...]
    edge: Edge | None = None
    """The way out that the line is about. Such a line is indented, to leave room for a mark."""
    mark: Mark | None = None


def split(area: Rect) -> tuple[Rect, Rect]:
    """Divide `area` between a graph and its list, which goes below only in a tall area."""
    if area.width > 1.3 * area.height:
        graph = area._replace(width=area.width - min(round(SHARE * area.width), WIDEST))
        return graph, area._replace(x=graph.right, width=area.right - graph.right)
    graph = area._replace(height=area.height - round(SHARE * area.height))
    return graph, area._replace(y=graph.bottom, height=area.bottom - graph.bottom)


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
        has_stayed = track and track.since(frame.followed.tick) < frame.followed.tick
        key = (
            machine,
            instance,
            state,
            came,
            marks,
            values,
            area,
            frame.theme,
            self._first,
            has_stayed,
        )

        def click(edge: Edge) -> None:
            frame.on.pick(instance, picked_edge(machine, edge))

        def draw() -> Layer:
            edges = ways_out(frame.side, machine, instance, state) if state else []
            # What would make the state leave matters most, so in a long list it comes first.
            leaving_first = sorted(edges, key=lambda edge: edge.target == state)
            for size, is_long in (*((size, False) for size in SIZES), (TEXT, True)):
                writer = _Rows(frame.theme, machine, _column_width(area) - SPACE, size)
                rows = writer.heading(instance) if self._fills_window else []
                rows += writer.way_in(came, is_brief=is_long) if came else ()
                if state:
                    listed = leaving_first if is_long else edges
                    rows += writer.ways_out(state, listed, marks, values)
                if len(rows) <= _count(area, size) * _columns(area):
                    break
            return self._scrolled(frame, rows, area, size, click, instance)

        return self._layer.get(key, draw)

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
        down, pitch, width = _count(area, size), _pitch(size), _column_width(area)
        if len(rows) > (count := down * _columns(area)):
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
        for number, row in enumerate(rows):
            column, place = divmod(number, down)
            line = Rect(inner.x + column * width, inner.y + place * pitch, width, pitch)
            x, y = line.x + SPACE / 2, line.centre[1]
            if row.mark:
                layer.icon(row.mark, x + 7, y, 14, mark_color(theme, row.mark))
            if row.edge:
                x += MARK_WIDTH
                layer.targets.append(Target(line, partial(click, row.edge)))
            for text, color, face in row.phrases:
                x += layer.text(x, y, text, color, size, face) + SPACE
        return layer

    def _scroll(self, most: int, notches: float) -> None:
        self._first = min(max(self._first - 2 * notches, 0), most)


class _Rows:
    """A writer of the list's lines, for one machine and width."""

    def __init__(self, theme: Theme, machine: Machine, width: float, size: float) -> None:
        self._theme, self._machine, self._width, self._size = theme, machine, width, size

    def heading(self, instance: Instance) -> list[Row]:
        theme = self._theme
        return self._flowed(
            [Phrase(instance.machine, theme.text, "bold"), Phrase("Esc closes", theme.muted)]
        )

    def way_in(self, came: Transition, is_brief: bool = False) -> Iterator[Row]:
        theme, label = self._theme, came.edge.label if came.edge and not is_brief else ""
        yield from self._flowed(
            [
                Phrase(f"From {came.source}", theme.accent, "bold"),
                *_phrases(_clauses(label), theme.accent),
            ]
        )

    def ways_out(
        self, state: str, edges: list[Edge], marks: dict[Edge, Mark], values: dict[str, str]
    ) -> Iterator[Row]:
        theme = self._theme
        title = f"Ways out of {state}" if edges else f"No way out of {state} is known"
        yield from self._flowed([Phrase(title, theme.muted, "bold")])
        ways = _joined(edges, marks)
        shared = _shared(list(ways.values()))
        if shared:
            yield from self._flowed(
                [Phrase("All need", theme.muted), *_phrases(shared, theme.text)]
            )
        for edge, own in ways.items():
            names = dict.fromkeys(o.name for guard in edge.guards for o in guard.operands)
            is_read = marks.get(edge) in ("true", "false")
            read = [f"{name} = {values[name]}" for name in names if is_read and name in values]
            phrases = [
                Phrase(self._target(edge), theme.text, "bold"),
                *_phrases(own[len(shared) :], theme.text),
                Phrase(self._note(edge, state), theme.muted),
            ]
            first, *rest = self._flowed(phrases, edge)
            yield from (first._replace(mark=marks.get(edge)), *rest)
            yield from self._flowed(_phrases(read, theme.name), edge)

    def _target(self, edge: Edge) -> str:
        if edge.target == BACK:
            return f"→ {back_text(self._machine)}"
        return f"→ push {edge.target}" if edge.pushes else f"→ {edge.target}"

    def _note(self, edge: Edge, state: str) -> str:
        if edge.learnt:
            return "(seen in the run)"
        if edge.source != state:
            return f"(from {PSEUDO_NODES.get(edge.source, edge.source)})"
        return f"(line {edge.site.line})" if edge.site and not edge.label else ""

    def _flowed(self, phrases: list[Phrase], edge: Edge | None = None) -> list[Row]:
        """Put each phrase after the one before if it fits there whole, or else on new lines."""
        width = self._width - MARK_WIDTH * bool(edge)
        lines: list[list[Phrase]] = []
        for phrase in (p._replace(text=printable(p.text)) for p in phrases if p.text):
            if lines and self._length([*lines[-1], phrase]) <= width:
                lines[-1].append(phrase)
            else:
                wrapped = wrap(phrase.text, width, self._size, phrase.face)
                lines += ([phrase._replace(text=text)] for text in wrapped)
        return [Row(tuple(line), edge) for line in lines]

    def _length(self, line: list[Phrase]) -> float:
        return sum(text_width(text, self._size, face) + SPACE for text, _, face in line) - SPACE


def _pitch(size: float) -> int:
    """The distance from one line of the list to the next."""
    return round(1.2 * size)


def _columns(area: Rect) -> int:
    return max(int(area.width // COLUMN), 1)


def _column_width(area: Rect) -> float:
    return (area.width - 2 * PAD) / _columns(area)


def _count(area: Rect, size: float) -> int:
    """The number of lines that a column of `area` has room for."""
    return max(int((area.height - 2 * PAD) // _pitch(size)), 2)


def _clauses(label: str) -> list[str]:
    """Split a label at each comma that is outside brackets."""
    found: list[str] = []
    for part in label.split(", "):
        if found and len(re.findall(r"[([{]", found[-1])) > len(re.findall(r"[)\]}]", found[-1])):
            found[-1] += f", {part}"
        else:
            found.append(part)
    return found


def _joined(edges: list[Edge], marks: dict[Edge, Mark]) -> dict[Edge, list[str]]:
    """Map each edge to its clauses, joining those of one line of code that differ in one clause.

    That is one request which two callers reach, as in "frozen or paused, left".
    """
    ways: dict[Edge, list[str]] = {}
    for edge in edges:
        own = _clauses(edge.label)
        kind = (edge.site, edge.source, edge.target, marks.get(edge), len(own))
        for other, theirs in ways.items():
            if kind == (other.site, other.source, other.target, marks.get(other), len(theirs)):
                if len(differing := [n for n, text in enumerate(own) if text != theirs[n]]) == 1:
                    theirs[differing[0]] = _either(theirs[differing[0]], own[differing[0]])
                    break
        else:
            ways[edge] = own
    return ways


def _either(first: str, second: str) -> str:
    """Join two clauses with "or", or as `mode in (A, B)` if both compare one name."""
    pattern = r"([\w.]+) (?:== (\w+)|in \(([\w, ]+)\))"
    one, other = re.fullmatch(pattern, first), re.fullmatch(pattern, second)
    if one and other and one[1] == other[1]:
        return f"{one[1]} in ({one[2] or one[3]}, {other[2] or other[3]})"
    return f"{first} or {second}"


def _phrases(clauses: list[str], color: Color) -> list[Phrase]:
    """One phrase for each of `clauses`, with commas between them."""
    return [Phrase(text + "," * (n < len(clauses)), color) for n, text in enumerate(clauses, 1)]


def _shared(labels: list[list[str]]) -> list[str]:
    """The clauses that three or more labels all begin with, leaving each a clause of its own."""
    columns = zip(*(clauses[:-1] for clauses in labels), strict=False)
    same = takewhile(lambda column: len(set(column)) == 1, columns)
    return [column[0] for column in same] if len(labels) > 2 else []
