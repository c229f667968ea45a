"""Where a game compares a value with a named key or event, as in `event.key == pygame.K_UP`."""

import ast
from collections.abc import Iterator, Mapping
from string import ascii_lowercase, digits

from visualizer.model.events import Value
from visualizer.model.machine import Span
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


def named_key(names: Mapping[Span, str], value: Value, read: Mapping[Span, Value]) -> Value:
    """The name of the key or event that `value` is the code of, or else `value`.

    `names` has the constants that it is compared with, and `read` their values.
    """
    if type(value) is not int:
        return value
    found = [name for key, name in names.items() if read.get(key) == value]
    if any(name.startswith("K_") for name in names.values()):
        found += [f"K_{char}" for char in ascii_lowercase + digits if ord(char) == value]
    return found[0] if found else value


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
