"""What each line of a program reads and assigns, by name. A recording tells only that it ran."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from msgspec import Struct

from visualizer.model.machine import Place
from visualizer.model.names import Words, words
from visualizer.reading.flow.syntax import as_equality, called, last_name, literal
from visualizer.sources import Program


class LineFacts(Struct):
    """What the statements that begin on one line read and set. `a.b.c` counts as `c`."""

    reads: set[str] = set()
    sets: dict[str, ast.expr] = {}
    """The expression that the line assigns to each name, by name."""
    steps: set[str] = set()
    """The names that the line works out from their own last values, as `ticks += 1` does."""
    shared: set[str] = set()
    """The names in `sets` that are attributes of another object than `self`."""
    has_lambda: bool = False
    begins_loop: bool = False
    """Whether the line is the first in the body of a `while`."""
    block: range = range(0)
    """The lines of the block of statements that holds the line."""
    branches: dict[Words, range] = {}
    """The lines of each branch around the line, by the value that the branch tests for."""
    around: tuple[Place, ...] = ()
    """The first line of each statement around the line, within its function, innermost first."""


class ProgramFacts:
    """The facts of every line of a program."""

    def __init__(self, program: Program) -> None:
        self._lines: dict[Place, LineFacts] = defaultdict(LineFacts)
        self._definitions: dict[Place, tuple[ast.stmt, ...]] = {}
        """The classes and functions round each line, outermost first."""
        self._bases: set[str] = set()
        for source in program.sources:
            with suppress(SyntaxError):  # A game may have a file that it never imports.
                self._add_block(source.file, source.parse().body, {}, ())
        lines = self._lines.values()
        counters = {name for line in lines for name in line.steps} - {"x", "y", "vx", "vy"}
        self.timers = counters | {
            name
            for line in lines
            for name, value in line.sets.items()
            if counters & _names(value) or called(value) in ("time", "monotonic", "get_ticks")
        }
        """The names that count up or down, or that note the time. Motion does not count."""

    def at(self, place: Place) -> LineFacts:
        return self._lines.get(place) or LineFacts()

    def function_at(self, place: Place) -> ast.FunctionDef | ast.AsyncFunctionDef | None:
        around = reversed(self._definitions.get(place, ()))
        return next(
            (n for n in around if isinstance(n, ast.FunctionDef | ast.AsyncFunctionDef)), None
        )

    def class_at(self, place: Place) -> str | None:
        around = reversed(self._definitions.get(place, ()))
        return next((node.name for node in around if isinstance(node, ast.ClassDef)), None)

    def is_base(self, place: Place) -> bool:
        """Whether another class inherits from the class round `place`."""
        return self.class_at(place) in self._bases

    def in_block_of(self, place: Place, other: Place | None) -> bool:
        """Whether `place` is in the same block as `other`, or nested in that block."""
        return bool(other and other.file == place.file and place.line in self.at(other).block)

    def _add_block(
        self,
        file: str,
        body: list[ast.stmt],
        branches: dict[Words, range],
        around: tuple[Place, ...],
    ) -> None:
        for node in body:
            facts = self._lines[place := Place(file, node.lineno)]
            facts.around = facts.around or around
            facts.block, facts.branches = _lines_of(body), branches
            _add_statement(facts, node)
            self._bases.update(map(last_name, getattr(node, "bases", ())))
            is_scope = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
            for line in _lines_of([node]) if is_scope else ():
                inside = Place(file, line)
                self._definitions[inside] = (*self._definitions.get(inside, ()), node)
            if isinstance(node, ast.While):
                self._lines[Place(file, node.body[0].lineno)].begins_loop = True
            for test, inner in _bodies(node):
                tested = dict.fromkeys(_compared(test), _lines_of(inner)) if test else {}
                self._add_block(
                    file, inner, tested | branches, () if is_scope else (place, *around)
                )


facts_of = lru_cache(maxsize=8)(ProgramFacts)


def _lines_of(body: list[ast.stmt]) -> range:
    return range(body[0].lineno, (body[-1].end_lineno or 0) + 1)


def _names(node: ast.AST) -> set[str]:
    named = (part for part in ast.walk(node) if isinstance(part, ast.Name | ast.Attribute))
    return {last_name(part) for part in named if isinstance(part.ctx, ast.Load)}


def _add_statement(facts: LineFacts, node: ast.stmt) -> None:
    for part in ast.iter_child_nodes(node):
        if isinstance(part, ast.expr):
            facts.reads |= _names(part)
            facts.has_lambda |= any(isinstance(inner, ast.Lambda) for inner in ast.walk(part))
    if isinstance(node, ast.AugAssign):
        facts.steps.add(last_name(node.target))
    elif isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
        for whole in node.targets if isinstance(node, ast.Assign) else [node.target]:
            targets = getattr(whole, "elts", [whole])
            values = getattr(node.value, "elts", []) if len(targets) > 1 else [node.value]
            for target, value in zip(targets, values, strict=False):
                if ast.unparse(target) in map(ast.unparse, ast.walk(value)):
                    facts.steps.add(last_name(target))
                elif name := last_name(target):
                    facts.sets[name] = value
                    if isinstance(target, ast.Attribute) and last_name(target.value) != "self":
                        facts.shared.add(name)
    facts.steps.discard("")


def _bodies(node: ast.AST) -> Iterator[tuple[ast.AST | None, list[ast.stmt]]]:
    """Yield the test, if any, and the statements of each block directly inside `node`."""
    for name in ("body", "orelse", "finalbody"):
        if body := getattr(node, name, None):
            test = getattr(node, "test", None) or getattr(node, "pattern", None)
            yield test if name == "body" else None, body
    for part in (*getattr(node, "cases", ()), *getattr(node, "handlers", ())):
        yield from _bodies(part)


def _compared(test: ast.AST) -> Iterator[Words]:
    for node in ast.walk(test):
        equality = as_equality(node)
        value = node.value if isinstance(node, ast.MatchValue) else None
        value = node.cls if isinstance(node, ast.MatchClass) else value
        if value := equality.right if equality and not equality.negated else value:
            yield words(str(literal(value) or last_name(value)) or "?")
