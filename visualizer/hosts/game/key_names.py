"""Where a game compares a value with a named key or event, as in `event.key == pygame.K_UP`."""

import ast
from collections.abc import Iterator

from visualizer.reading.flow.syntax import last_name

_KEY_MODULES = {"pygame", "pg", "locals", "arcade", "mouse"}
_INPUTS = {"key", "symbol", "type", "button"}


def key_comparisons(tree: ast.Module) -> Iterator[tuple[ast.expr, ast.expr, str]]:
    """Yield (value, constant, constant's name) for each comparison with a key or event constant."""
    for node in ast.walk(tree):
        pairs: list[tuple[ast.expr, ast.expr]] = []
        match node:
            case ast.Compare(left, [ast.Eq() | ast.NotEq() | ast.Is() | ast.IsNot()], [right]):
                pairs = [(left, right), (right, left)]
            case ast.Compare(left, [ast.In() | ast.NotIn()], [right]):
                pairs = [(left, item) for item in getattr(right, "elts", ())]
            case ast.Match(subject, cases):
                patterns = (case.pattern for case in cases)
                pairs = [(subject, p.value) for p in patterns if isinstance(p, ast.MatchValue)]
        for value, constant in pairs:
            if name := _key_name(value, constant):
                yield value, constant, name


def _key_name(value: ast.expr, constant: ast.expr) -> str | None:
    name, receiver = last_name(constant), last_name(getattr(constant, "value", None))
    if name.startswith("K_"):
        return name
    if name.isupper() and receiver in ("key", "keys"):
        return f"{receiver}.{name}"
    return (
        name
        if name.isupper() and (receiver in _KEY_MODULES or last_name(value) in _INPUTS)
        else None
    )
