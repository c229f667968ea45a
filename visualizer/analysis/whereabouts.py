"""Where a state or an edge lies in one side's source."""

from msgspec import Struct

from visualizer.analysis.side import Side
from visualizer.errors import counted
from visualizer.model.machine import ANY, BACK, Edge, Machine, Place
from visualizer.model.structure import StateCode
from visualizer.sources import Program


class PickedEdge(Struct, frozen=True):
    """An edge that was clicked."""

    edge: Edge
    leaving: frozenset[str]
    """The states that the edge leaves: several, if its source is a superstate or ANY."""


Pick = str | PickedEdge
"""Something clicked in a graph: a state, or an edge."""


class Whereabouts(Struct, frozen=True):
    """The lines of a state or an edge, and a sentence that counts them."""

    code: StateCode
    summary: str
    state: str | None = None


def whereabouts(side: Side, machine: str, wanted: Pick) -> Whereabouts:
    """Find the source lines of the state or edge `wanted`, trying the named `machine` first."""
    machines = sorted(side.history.machines.values(), key=lambda other: other.name != machine)
    # The other side of a lesson may keep the state in another machine, but a game has one side.
    machines = machines if side.recording.is_detailed else machines[:1]
    if isinstance(wanted, PickedEdge):
        return _of_edge(side, machines, wanted)
    state = side.history.name(wanted) or wanted
    structures = filter(None, (side.structure(other.name) for other in machines))
    code = next((s.code[state] for s in structures if state in s.code), StateCode())
    if not code.lines:
        shown = StateCode(code.ways_in)
        return Whereabouts(shown, f"{wanted}: the source shows no lines of its own here.")
    summary = f"{state}: {_counts(side.program, code.lines)}."
    if more := len(code.ways_in):
        summary += f" {counted(more, 'other line')} {'leads' if more == 1 else 'lead'} to it."
    return Whereabouts(code, summary, state)


def _of_edge(side: Side, machines: list[Machine], picked: PickedEdge) -> Whereabouts:
    source, target = picked.edge.source, picked.edge.target
    edges = next(filter(None, (_alike(machine, picked) for machine in machines)), [])
    spans = [
        span
        for edge in edges
        for span in (*(guard.test for guard in edge.guards), edge.site, *edge.requests)
        if span
    ]
    lines = frozenset(Place(s.file, n) for s in spans for n in range(s.line, s.end_line + 1))
    name = f"{'Any state' if source == ANY else source} → {'back' if target == BACK else target}"
    # A guard and its request are one place, whatever lines lie between them.
    places = len({(edge.site, edge.requests) for edge in edges})
    counts = f"{counted(len(lines), 'line')} in {counted(places, 'place')}"
    counts = counts if lines else "the source does not show it here"
    return Whereabouts(StateCode(lines), f"{name}: {counts}.")


def _alike(machine: Machine, picked: PickedEdge) -> list[Edge]:
    """The edges of `machine` that match `picked`, which may be an edge of the other side.

    An edge of a superstate can match an edge of a state inside it, and the reverse.
    """
    wanted = picked.edge
    if wanted in machine.edges:
        return [wanted]
    ending = [edge for edge in machine.edges if edge.target == wanted.target]
    found = [edge for edge in ending if edge.source == wanted.source] or [
        edge for edge in ending if any(machine.leaves(edge, state) for state in picked.leaving)
    ]
    return [edge for edge in found if edge.text == wanted.text] or found


def _counts(program: Program, lines: frozenset[Place]) -> str:
    """Describe how many `lines` there are and how scattered, as in "5 lines in 2 places".

    Lines parted only by blanks and comments count as one place.
    """
    places = 0
    for source in program.sources:
        was_inside = False
        for number, text in enumerate(source.text.split("\n"), 1):
            is_inside = Place(source.file, number) in lines
            if is_inside or text.strip()[:1] not in ("", "#"):
                places += is_inside and not was_inside
                was_inside = is_inside
    return f"{counted(len(lines), 'line')} in {counted(places, 'place')}"
