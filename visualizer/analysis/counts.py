"""Figures about a controller's code, each with the lines that it counts."""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from visualizer.errors import counted
from visualizer.model.machine import Edge, Machine, Place, state_variables
from visualizer.model.names import words
from visualizer.reading.flow.syntax import as_equality, last_name, literal
from visualizer.sources import Program, Source


class Count(NamedTuple):
    """A figure about a controller's code: a title, a result, and the lines that were counted."""

    title: str
    result: str
    places: frozenset[Place] = frozenset()


def _lines(program: Program, machines: Sequence[Machine]) -> Count:
    texts = (line for source in program.sources for line in source.text.split("\n"))
    return Count("Lines in all", str(sum(bool(line.strip()) for line in texts)))


def _longest_function(program: Program, machines: Sequence[Machine]) -> Count:
    functions = (
        _places(source, node)
        for source in program.sources
        for node in source.definitions().values()
        if not isinstance(node, ast.ClassDef)
    )
    places = max(functions, key=len, default=frozenset[Place]())
    return Count("Longest function", counted(len(places), "line"), places)


def _shared_variables(program: Program, machines: Sequence[Machine]) -> Count:
    """Count the variables that all states share and that are assigned while the game runs.

    These are globals, and attributes of the controller or a context, except the state variable.
    """
    storages = [machine.storage for machine in machines if machine.storage]
    keepers = {"Controller", *(storage.owner for storage in storages)}
    kept: dict[str, Place] = {}
    changed: set[str] = set()
    for source in program.sources:
        for name, node in source.definitions().items():
            if isinstance(node, ast.ClassDef):
                continue
            owner, _, function = name.rpartition(".")
            for part in ast.walk(node):
                if isinstance(part, ast.Global):
                    kept = dict.fromkeys(part.names, Place(source.file, part.lineno)) | kept
                    changed.update(part.names)
                elif isinstance(part, ast.Attribute) and isinstance(part.ctx, ast.Store):
                    is_own = ast.unparse(part.value) == "self"
                    if is_own and owner in keepers:
                        kept.setdefault(part.attr, Place(source.file, part.lineno))
                    if function != "__init__" and (owner in keepers or not is_own):
                        changed.add(part.attr)
    changed -= state_variables(machines)
    names = [name for name in kept if name in changed]
    result = f"{len(names)} ({', '.join(names)})" if names else "0"
    return Count("Variables that all states share", result, frozenset(map(kept.__getitem__, names)))


def _repeated_clean_up(program: Program, machines: Sequence[Machine]) -> Count:
    """Count the lines that a state repeats when leaving for two or more different states."""
    tests = {
        (source.file, node.test.lineno, node.test.col_offset): node
        for source in program.sources
        for definition in source.definitions().values()
        for node in ast.walk(definition)
        if isinstance(node, ast.If)
    }
    copies: dict[tuple[str, str, str], dict[Place, str]] = defaultdict(dict)
    for machine in machines:
        for edge in machine.edges:
            for place, text in _statements_on(edge, tests):
                copies[machine.name, edge.source, text][place] = edge.target
    places = frozenset(p for found in copies.values() if len({*found.values()}) > 1 for p in found)
    return Count("Clean-up lines repeated", str(len(places)), places)


def _statements_on(
    edge: Edge, tests: dict[tuple[str, int, int], ast.If]
) -> Iterator[tuple[Place, str]]:
    """Yield the place and text of each assignment or call in the `if` branch that takes `edge`."""
    for guard in edge.guards[-1:]:
        if node := tests.get((guard.test.file, guard.test.line, guard.test.column)):
            for statement in node.body if guard.expected else node.orelse:
                if isinstance(statement, ast.Assign | ast.AugAssign | ast.Expr):
                    yield Place(guard.test.file, statement.lineno), ast.unparse(statement)


def _state_tests(program: Program, machines: Sequence[Machine]) -> Count:
    """Count the lines that test the current state by a `case`, a comparison or `isinstance`."""
    variables = state_variables(machines)
    states = {words(a) for m in machines for s in m.states for a in (s.name, *s.aliases)}
    places = frozenset(
        Place(source.file, other.lineno)
        for source in program.sources
        for node in ast.walk(source.parse())
        for subject, other in _compared(node)
        if last_name(subject) in variables
        if any(words(last_name(part) or str(literal(part))) in states for part in ast.walk(other))
    )
    return Count("Lines that ask which state it is", str(len(places)), places)


def _compared(node: ast.AST) -> Iterator[tuple[ast.expr, ast.expr | ast.pattern]]:
    if isinstance(node, ast.Match):
        yield from ((node.subject, case.pattern) for case in node.cases)
    elif test := as_equality(node):
        yield from ((test.left, test.right), (test.right, test.left))


def _places(source: Source, node: ast.stmt) -> frozenset[Place]:
    """The non-blank lines of the statement `node`."""
    lines = enumerate(source.text.split("\n")[node.lineno - 1 : node.end_lineno], node.lineno)
    return frozenset(Place(source.file, number) for number, line in lines if line.strip())


COUNTS: dict[str, Callable[[Program, Sequence[Machine]], Count]] = {
    "longest-function": _longest_function,
    "shared-variables": _shared_variables,
    "repeated-clean-up": _repeated_clean_up,
    "state-tests": _state_tests,
    "lines": _lines,
}
