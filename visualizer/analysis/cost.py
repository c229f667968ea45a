"""What a change costs: the difference between two versions of a file, and counts taken from it."""

import ast
from difflib import SequenceMatcher
from typing import Literal

from msgspec import Struct

from visualizer.sources import Source


class DiffLine(Struct, frozen=True):
    """A line that a change keeps, adds or removes."""

    mark: Literal[" ", "+", "-"]
    old: int
    new: int
    """The line's number in each version, or 0 where that version lacks it."""


class Cost(Struct, frozen=True):
    """The diff between two versions of a file, and the counts taken from that diff."""

    old: Source
    new: Source
    rows: tuple[DiffLine, ...]
    added: int
    """The number of lines added, blank ones aside."""
    functions_edited: int
    """How many of the functions that were there before have been edited."""
    classes_edited: int
    variable: str | None
    owners: tuple[tuple[str, int], ...]
    """The name and count of non-blank lines of each class that uses `variable` as an attribute."""


def cost_of(old: Source, new: Source, variable: str | None = None) -> Cost:
    before, after = old.text.split("\n"), new.text.split("\n")
    rows: list[DiffLine] = []
    for tag, i, j, k, m in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if tag == "equal":
            rows += [DiffLine(" ", line + 1, line + 1 + k - i) for line in range(i, j)]
        else:
            rows += [DiffLine("-", line + 1, 0) for line in range(i, j)]
            rows += [DiffLine("+", 0, line + 1) for line in range(k, m)]
    was, now = old.definitions(), new.definitions()
    edited = [
        was[name] for name in was if name in now and ast.dump(was[name]) != ast.dump(now[name])
    ]
    classes = sum(isinstance(node, ast.ClassDef) for node in edited)
    return Cost(
        old,
        new,
        tuple(rows),
        added=sum(row.mark == "+" and bool(after[row.new - 1].strip()) for row in rows),
        functions_edited=len(edited) - classes,
        classes_edited=classes,
        variable=variable,
        owners=tuple(
            (name, sum(bool(line.strip()) for line in after[node.lineno - 1 : node.end_lineno]))
            for name, node in now.items()
            if isinstance(node, ast.ClassDef) and _uses(node, variable)
        ),
    )


def _uses(node: ast.AST, variable: str | None) -> bool:
    return any(isinstance(n, ast.Attribute) and n.attr == variable for n in ast.walk(node))
