"""Tests that pick some objects out of a mixed list: `isinstance(e, Bat)`, `e.kind == "bat"`."""

import ast
from collections import defaultdict
from collections.abc import Iterator

from visualizer.model.names import words
from visualizer.reading.flow import syntax

_TAGS = {"kind", "type", "tag", "species"}


def kind_tests(
    equalities: list[syntax.Equality], parent: dict[ast.AST, ast.AST]
) -> dict[ast.AST, list[syntax.Equality]]:
    """Map each use of a variable, like `e.field`, to the type tests that must pass to reach it.

    Examples are `isinstance(e, Door)` and `e.kind == DOOR`.
    """
    found: dict[ast.AST, list[syntax.Equality]] = defaultdict(list)
    for equality in equalities:
        name = _subject(equality)
        for held in (True, False) if name and equality.right in parent else ():
            code = _under(parent[equality.right], held, parent)
            nodes = [node for part in code for node in ast.walk(part)]
            uses = [node for node in nodes if isinstance(node, ast.Name) and node.id == name]
            if all(isinstance(use.ctx, ast.Load) for use in uses):
                for use in uses:
                    passed = equality._replace(negated=equality.negated == held)
                    found[parent.get(use, use)].append(passed)
    return found


def tag_of(test: syntax.Equality) -> str | None:
    """The name of the field that `test` compares, or None if it tests the object's class."""
    is_field = isinstance(test.left, ast.Attribute) and test.left.attr != "__class__"
    return syntax.last_name(test.left) if is_field else None


def _subject(test: syntax.Equality) -> str | None:
    match test.left:
        case ast.Name(name) if test.is_isinstance:
            return name
        case ast.Call(ast.Name("type"), [ast.Name(name)]) if not test.is_isinstance:
            return name
        case ast.Attribute(ast.Name(name), field) if not test.is_isinstance:
            return name if field == "__class__" or _TAGS.intersection(words(field)) else None
    return None


def _under(test: ast.AST, held: bool, parent: dict[ast.AST, ast.AST]) -> Iterator[ast.AST]:
    """Yield the statements that run only when `test` is true (if `held`) or false (if not)."""
    match outer := parent[test]:
        case ast.UnaryOp(ast.Not()):
            yield from _under(outer, not held, parent)
        case ast.BoolOp(op) if isinstance(op, ast.And) == held:
            yield from _under(outer, held, parent)
        case ast.match_case(body=body) if held:
            yield from body
        case ast.If(_, body, orelse):
            yield from body if held else orelse
            if not held and isinstance(body[-1], syntax.Exit):
                for _, block in ast.iter_fields(parent[outer]):
                    if isinstance(block, list) and outer in block:
                        yield from block[block.index(outer) + 1 :]
