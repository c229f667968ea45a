"""Which line asked for a change in a running game, and which edge it was, if that was seen."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from visualizer.hosts.game.key_names import named_key
from visualizer.hosts.game.machines import GameMachine
from visualizer.hosts.game.messages import NewValue, SeenRequest
from visualizer.hosts.game.source import GameSource
from visualizer.model.events import Current, Value, top_of
from visualizer.model.machine import Edge, Place, Span
from visualizer.tracer.writers import writer_of


class SeenCause(NamedTuple):
    """The observed cause of a change. The fields mean the same as in `Transition`."""

    edge: Edge | None = None
    chosen_at: Place | None = None
    values: tuple[tuple[str, Value], ...] = ()


class Causes:
    """Matches each change in a running game to the requests that ran before it."""

    def __init__(self, source: GameSource) -> None:
        self._source = source

    def of(
        self, machine: GameMachine, left: Sequence[Current], after: Current, new: NewValue
    ) -> SeenCause:
        """Find the cause of a change. `left` has the states left on this tick, the latest last."""
        source, before = self._source, left[-1]
        lines = [Place(source.sources[file].file, line) for file, line in new.lines]
        requests = [(self._span_of(request), request) for request in new.requests]
        done = [s.place for s, r in requests if r.number in source.done_flags and r.is_by_state]
        requests = [(s, r) for s, r in requests if r.number not in source.done_flags]
        calls = [(source.sources[file], line) for file, line in new.lines]
        writer = lines[writer_of(calls, machine.read, before, after)] if lines else None
        if before is None:
            site = machine.read.initial_site
            is_initial = top_of(machine.shown(after)) == machine.read.initial
            has_run = not lines or any(span == site for span, _ in requests)
            return SeenCause(None, site.place if site and is_initial and has_run else writer)
        edges = machine.possible_edges(before, after)
        fitting = self._fitting(requests, edges)
        running = [found for found in fitting if _is_running(found[0], lines)]
        if not running:  # The code of a state that was left on this tick may still be running.
            earlier = [edge for state in left[:-1] for edge in machine.possible_edges(state, after)]
            running = [
                one for one in self._fitting(requests, earlier) if _is_running(one[0], lines)
            ]
        asking = (span for span, _ in requests if _asks(machine, span))
        if not running and any(_is_running(span, lines[:1]) for span in asking):
            return SeenCause(None, writer)  # The write itself asked, by an edge that was not read.
        fitting = running or [found for found in fitting if found[1].is_by_state] or fitting
        places = {span.place for span, _, _ in fitting}
        if not fitting:
            vague = (span for span, _ in requests if span in machine.read.unresolved)
            places = {span.place for span in vague if not _is_running(span, lines)}
        writer = lines[0] if lines and fitting else writer  # Of several requests, none is chosen.
        place = done[-1] if done and not running else places.pop() if len(places) == 1 else writer
        if not fitting and len(edges) == 1 and edges[0].row and before != after:
            return SeenCause(edges[0], place)  # The table has no other row that leads there.
        if len({edge for _, _, edge in fitting}) != 1:
            return SeenCause(None, place)
        _, request, edge = fitting[-1]
        return SeenCause(edge, place, (*dict(self._values(edge, request)).items(),))

    def _span_of(self, request: SeenRequest) -> Span:
        """The code that ran for `request`, which for a table's row is the line that picked it."""
        if not request.picked_at:
            return self._source.requests[request.number]
        file, line = request.picked_at
        return Span(self._source.sources[file].file, line, 0, line, 0)

    def _fitting(
        self, requests: list[tuple[Span, SeenRequest]], edges: list[Edge]
    ) -> list[tuple[Span, SeenRequest, Edge]]:
        """Pair each of `requests` with those of `edges` that it may have asked for."""
        return [
            (span, request, edge)
            for span, request in requests
            for edge in edges
            if self._source.requests[request.number] in (*edge.requests, *edge.row[-1:])
            if not self._is_refuted(edge, request)
        ]

    def _is_refuted(self, edge: Edge, request: SeenRequest) -> bool:
        read = {self._source.operands[number]: value for number, _, value in request.operands}
        return any(read.get(guard.test) is (not guard.expected) for guard in edge.guards)

    def _values(self, edge: Edge, request: SeenRequest) -> Iterator[tuple[str, Value]]:
        read = {self._source.operands[n]: (stamp, value) for n, stamp, value in request.operands}
        values = {span: value for span, (_, value) in read.items()}
        for guard in edge.guards:
            # What `and` or `or` skipped this time was last read before the guard's first operand.
            first = min((operand.span for operand in guard.operands), default=None)
            for operand in guard.operands if first in read else ():
                if first and operand.span in read and read[operand.span][0] >= read[first][0]:
                    names = self._source.key_names.get(operand.span, {})
                    value = values[operand.span]
                    # A `case` has no probe, but one that matched has the value that it was given.
                    matched = {guard.test: value} if guard.expected else {}
                    yield operand.name, named_key(names, value, values | matched)


def _asks(machine: GameMachine, span: Span) -> bool:
    return any(span in edge.requests for edge in machine.read.edges)


def _is_running(span: Span, lines: list[Place]) -> bool:
    return any(p.file == span.file and span.line <= p.line <= span.end_line for p in lines)
