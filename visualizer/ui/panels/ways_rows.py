"""The lines of the list of ways: an outline of a state's ways out, wrapped to a width."""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby, takewhile
from typing import Literal, NamedTuple

from visualizer.analysis.marks import Mark
from visualizer.analysis.transitions import Transition
from visualizer.errors import printable
from visualizer.model.machine import BACK, Edge, Machine
from visualizer.model.picture import MARK_WIDTH, PSEUDO_NODES, back_text
from visualizer.typeface import Face, text_width, wrap

SPACE, INDENT = 6, 10

Ink = Literal["text", "muted", "accent", "name"]
"""The name of one of a theme's colours."""


class Phrase(NamedTuple):
    """A few words in one colour and face."""

    text: str
    ink: Ink = "text"
    face: Face = "sans"


class Row(NamedTuple):
    """One line of the list."""

    phrases: tuple[Phrase, ...]
    depth: int = 0
    """The number of shared conditions that the line stands under."""
    edge: Edge | None = None
    """The way out that the line is about. Such a line is indented, to leave room for a mark."""
    mark: Mark | None = None


class _Way(NamedTuple):
    """A way out, with the clauses of its label that are still to be written."""

    edge: Edge
    clauses: list[str]
    mark: Mark | None
    after: list[Phrase]
    """A note on where the edge comes from, and the values that its guards read."""


class RowWriter:
    """A writer of the list's lines, for one machine, width and size of text."""

    def __init__(self, machine: Machine, width: float, size: float, is_brief: bool) -> None:
        """Make a writer. A brief one keeps the way in to a line, and omits notes on sources."""
        self._machine, self._width, self._size, self._is_brief = machine, width, size, is_brief

    def heading(self, name: str) -> list[Row]:
        return self._flowed([Phrase(name, face="bold"), Phrase("Esc closes", "muted")])

    def way_in(self, came: Transition) -> list[Row]:
        edge, source = came.edge, came.source
        if edge and not self._machine.leaves(edge, source):
            source = edge.source  # That state asked after it was left, as it may after a pop.
        origin = Phrase(f"From {source}", "accent", "bold")
        rows = self._flowed([origin, *_phrases(_clauses(edge.text) if edge else [], "accent")])
        return self._flowed([origin]) if self._is_brief and rows[1:] else rows

    def ways_out(
        self,
        state: str,
        edges: Sequence[Edge],
        marks: Mapping[Edge, Mark],
        values: Mapping[str, str],
        hint: str = "",
    ) -> list[Row]:
        """Write `edges` in order, with `hint` after the title.

        Each of `values` follows the first way whose guards read it.
        """
        ways, untold = [], dict(values)
        for edge, clauses in _joined(edges, marks).items():
            names = (operand.name for guard in edge.guards for operand in guard.operands)
            is_read = marks.get(edge) in ("true", "false")
            read = [f"{name} = {untold.pop(name)}" for name in names if is_read and name in untold]
            after = [Phrase(self._note(edge, state), "muted"), *_phrases(read, "name")]
            ways.append(_Way(edge, clauses, marks.get(edge), after))
        title = f"Ways out of {state}" if edges else f"No way out of {state} is known"
        heading = self._flowed([Phrase(title, "muted", "bold"), Phrase(hint, "accent")])
        return heading + self._outline(ways, 0)

    def _outline(self, ways: list[_Way], depth: int) -> list[Row]:
        """Write `ways`. Clauses that neighbours share go once above them, if that saves a line."""
        rows: list[Row] = []
        for _, group in groupby(ways, key=lambda way: way.clauses[:-1][:1]):
            alike = list(group)
            written = [row for way in alike for row in self._way(way, depth)]
            if alike[1:] and (shared := _shared([way.clauses for way in alike])):
                above = _phrases(_clauses("If " + ", ".join(shared) + ":"), "text")
                rest = [way._replace(clauses=way.clauses[len(shared) :]) for way in alike]
                nested = self._flowed(above, depth) + self._outline(rest, depth + 1)
                written = nested if len(nested) < len(written) else written
            rows += written
        return rows

    def _way(self, way: _Way, depth: int) -> list[Row]:
        target = Phrase(self._target(way.edge), face="bold")
        phrases = [target, *_phrases(way.clauses, "text"), *way.after]
        first, *rest = self._flowed(phrases, depth, way.edge)
        return [first._replace(mark=way.mark), *rest]

    def _target(self, edge: Edge) -> str:
        if edge.target == BACK:
            return f"→ {back_text(self._machine)}"
        return f"→ push {edge.target}" if edge.pushes else f"→ {edge.target}"

    def _note(self, edge: Edge, state: str) -> str:
        if edge.learnt:
            return "(seen in the run)"
        notes = [edge.note or (f"line {edge.site.line}" if edge.site and not edge.label else "")]
        if edge.source != state and not self._is_brief:
            notes.append(f"from {PSEUDO_NODES.get(edge.source, edge.source)}")
        return f"({text})" if (text := ", ".join(filter(None, notes))) else ""

    def _flowed(self, phrases: list[Phrase], depth: int = 0, edge: Edge | None = None) -> list[Row]:
        """Put each phrase after the one before if it fits there whole, or else on new lines."""
        width = self._width - INDENT * depth - MARK_WIDTH * bool(edge)
        lines: list[list[Phrase]] = []
        for phrase in (p._replace(text=printable(p.text)) for p in phrases if p.text):
            if lines and self._length([*lines[-1], phrase]) <= width:
                lines[-1].append(phrase)
            else:
                wrapped = wrap(phrase.text, width, self._size, phrase.face)
                lines += ([phrase._replace(text=text)] for text in wrapped)
        return [Row(tuple(line), depth, edge) for line in lines]

    def _length(self, line: list[Phrase]) -> float:
        return sum(text_width(text, self._size, face) + SPACE for text, _, face in line) - SPACE


def _clauses(label: str) -> list[str]:
    """Split a label at each comma that is outside brackets."""
    found: list[str] = []
    for part in label.split(", "):
        if found and len(re.findall(r"[([{]", found[-1])) > len(re.findall(r"[)\]}]", found[-1])):
            found[-1] += f", {part}"
        else:
            found.append(part)
    return found


def _joined(edges: Sequence[Edge], marks: Mapping[Edge, Mark]) -> dict[Edge, list[str]]:
    """Map each edge to its clauses, joining those of one line of code that differ in one clause.

    That is one request which two callers reach, as in "frozen or paused, left".
    """
    ways: dict[Edge, list[str]] = {}
    # One line may be a state's own way out, and one from any state too.
    firsts = {(edge.site, edge.target, edge.text): edge for edge in reversed(edges)}
    for edge in (e for e in edges if e == firsts[e.site, e.target, e.text]):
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


def _phrases(clauses: list[str], ink: Ink) -> list[Phrase]:
    """One phrase for each of `clauses`, with commas between them."""
    return [Phrase(text + "," * (n < len(clauses)), ink) for n, text in enumerate(clauses, 1)]


def _shared(labels: list[list[str]]) -> list[str]:
    """The clauses that all of `labels` begin with, leaving each a clause of its own."""
    columns = zip(*(clauses[:-1] for clauses in labels), strict=False)
    return [column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns)]
