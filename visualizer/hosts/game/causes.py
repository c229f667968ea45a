"""Which line asked for a change in a running game, and which edge it was, if that was seen."""

import ast
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from visualizer.hosts.game.machines import GameMachine
from visualizer.hosts.game.messages import NewValue, SeenRequest
from visualizer.hosts.game.source import GameSource
from visualizer.model.events import Current, Value, top_of
from visualizer.model.machine import Edge, Place, Span
from visualizer.model.names import words


class SeenCause(NamedTuple):
    """The observed cause of a change. The fields mean the same as in `Transition`."""

    edge: Edge | None = None
    chosen_at: Place | None = None
    values: tuple[tuple[str, Value], ...] = ()


class Causes:
    """Matches each change in a running game to the requests that ran before it."""

    def __init__(self, source: GameSource) -> None:
        self._source = source
        self._passes_on = cache(self._only_passes_on)

    def of(self, machine: GameMachine, before: Current, after: Current, new: NewValue) -> SeenCause:
        source = self._source
        lines = [Place(source.sources[file].file, line) for file, line in new.lines]
        requests = [(source.requests[request.number], request) for request in new.requests]
        done = [s.place for s, r in requests if r.number in source.done_flags and r.is_by_state]
        requests = [(s, r) for s, r in requests if r.number not in source.done_flags]
        writer = next((p for p in lines if not self._passes_on(p)), lines[0] if lines else None)
        if before is None:
            site = machine.read.initial_site
            is_initial = top_of(machine.shown(after)) == machine.read.initial
            has_run = not lines or any(span == site for span, _ in requests)
            return SeenCause(None, site.place if site and is_initial and has_run else writer)
        edges = machine.possible_edges(before, after)
        fitting = [(s, r, edge) for s, r in requests for edge in edges if s in edge.requests]
        fitting = [found for found in fitting if not self._is_refuted(found[2], found[1])]
        running = [found for found in fitting if _is_running(found[0], lines)]
        asking = (span for span, _ in requests if _asks(machine, span))
        if not running and any(_is_running(span, lines[:1]) for span in asking):
            return SeenCause(None, writer)  # The write itself asked, by an edge that was not read.
        fitting = running or [found for found in fitting if found[1].is_by_state] or fitting
        places = {span.place for span, _, _ in fitting}
        if not fitting:
            vague = (span for span, _ in requests if span in machine.read.unresolved)
            places = {span.place for span in vague if not _is_running(span, lines)}
        place = done[-1] if done and not running else places.pop() if len(places) == 1 else writer
        if not fitting and len(edges) == 1 and edges[0].row:
            return SeenCause(edges[0], place)  # The table has no other row that leads there.
        if len({edge for _, _, edge in fitting}) != 1:
            return SeenCause(None, place)
        _, request, edge = fitting[-1]
        return SeenCause(edge, place, (*dict(self._values(edge, request)).items(),))

    def _is_refuted(self, edge: Edge, request: SeenRequest) -> bool:
        read = {self._source.operands[number]: value for number, _, value in request.operands}
        return any(read.get(guard.test) is (not guard.expected) for guard in edge.guards)

    def _values(self, edge: Edge, request: SeenRequest) -> Iterator[tuple[str, Value]]:
        read = {self._source.operands[n]: (stamp, value) for n, stamp, value in request.operands}
        named = dict(self._key_names(edge, {span: value for span, (_, value) in read.items()}))
        for guard in edge.guards:
            # What `and` or `or` skipped this time was last read before the guard's first operand.
            first = min((operand.span for operand in guard.operands), default=None)
            for operand in guard.operands if first in read else ():
                if first and operand.span in read and read[operand.span][0] >= read[first][0]:
                    value = read[operand.span][1]
                    yield operand.name, named.get((operand.name, value), value)

    def _key_names(
        self, edge: Edge, read: dict[Span, Value]
    ) -> Iterator[tuple[tuple[str, Value], str]]:
        """Yield ((operand name, code), "K_UP") or the like for each key code that `edge` tests."""
        for guard in edge.guards:
            for operand in guard.operands:
                value = read.get(operand.span)
                for key, name in self._source.key_names.get(operand.span, {}).items():
                    is_equal = read.get(key) == value or (guard.expected and guard.test == key)
                    if is_equal and type(value) is int:
                        yield (operand.name, value), name

    def _only_passes_on(self, place: Place) -> bool:
        """Whether the line at `place` just passes on a parameter, as in `self.state = new_state`.

        The function's caller then chose the state. Any line of a function with "pop" in its name
        counts too.
        """
        tree = self._source.trees.get(place.file, ast.Module([], []))
        around = [node for node in ast.walk(tree) if _holds(node, place.line)]
        functions = [n for n in around if isinstance(n, ast.FunctionDef | ast.AsyncFunctionDef)]
        if not functions:
            return False
        if "pop" in words(functions[-1].name):
            return True
        given = {node.arg for node in ast.walk(functions[-1].args) if isinstance(node, ast.arg)}
        given -= {"self", "cls"}
        for node in ast.walk(functions[-1]):
            match node:
                case ast.Assign([ast.Name(name)], value) if _is_given(value, given):
                    given.add(name)
        match around[-1]:
            case ast.Assign(_, value):
                return _is_given(value, given)
            case ast.Expr(ast.Call(_, [first, *_])) | ast.Return(ast.Call(_, [first, *_])):
                return _is_given(first, given)
        return False


def _asks(machine: GameMachine, span: Span) -> bool:
    return any(span in edge.requests for edge in machine.read.edges)


def _is_running(span: Span, lines: list[Place]) -> bool:
    return any(p.file == span.file and span.line <= p.line <= span.end_line for p in lines)


def _holds(node: ast.AST, line: int) -> bool:
    return isinstance(node, ast.stmt) and node.lineno <= line <= (node.end_lineno or node.lineno)


def _is_given(node: ast.expr, given: set[str]) -> bool:
    """Whether `node` has the form `x`, `x()`, `d[x]` or `d.get(x)`, for a name `x` in `given`."""
    match node:
        case ast.Name(name):
            return name in given
        case ast.Subscript(_, key) | ast.Call(ast.Attribute(attr="get"), [key, *_]):
            return _is_given(key, given)
        case ast.Call(called):
            return _is_given(called, given)
    return False
