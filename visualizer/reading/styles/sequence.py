"""Code that sets a state, waits or works, and then sets the next."""

import ast
from collections.abc import Mapping

from visualizer.reading.flow.index import SourceIndex
from visualizer.reading.states.known import KnownState

_Wait = ast.Yield | ast.YieldFrom | ast.Await


def set_before(
    index: SourceIndex,
    statement: ast.AST,
    targets: Mapping[ast.AST, list[KnownState]],
    is_assigned: bool,
) -> list[KnownState]:
    """The states that `statement` leaves, in a sequence like: set a state, wait, set the next.

    A wait is a `yield` or an `await`. If both lines assign the same variable, a call is enough.
    """
    block = index.block(statement)
    for end in reversed(range(position := block.index(statement))):
        if (earlier := block[end]) in targets:
            is_same = is_assigned and _assigned(earlier) == _assigned(statement) != ""
            waits = _Wait | ast.Call if is_same else _Wait
            between = (part for line in block[end:position] for part in ast.walk(line))
            return targets[earlier] if any(isinstance(part, waits) for part in between) else []
        if any(part in targets for part in ast.walk(earlier)):
            break
    return []


def _assigned(statement: ast.AST) -> str:
    return ast.dump(statement.targets[0]) if isinstance(statement, ast.Assign) else ""
