"""Tests of the state that always come out the same way."""

import ast
from collections.abc import Iterator, Mapping

from visualizer.model.machine import SourceMistake
from visualizer.reading.flow import syntax
from visualizer.reading.flow.scopes import Scope
from visualizer.reading.flow.values import Constant, Member, Value, class_of, spelling
from visualizer.reading.mistakes.methods import converts_values
from visualizer.reading.mistakes.values import OBJECT, direct_tests, kind_of, namesake, written
from visualizer.reading.states.known import KnownStates


def misspelt_lines(states: KnownStates, misspelt: Mapping[Value, str]) -> Iterator[SourceMistake]:
    index = states.flow.index
    for value, meant in misspelt.items():
        for node in index.parent:
            if syntax.literal(node) == spelling(value):
                arguments, hint = (written(value),), written(Constant(meant))
                yield SourceMistake("impossible-test", index.place(node), arguments, hint)


def tests_of_other_kinds(states: KnownStates) -> Iterator[SourceMistake]:
    flow, held = states.flow, states.variable.cell.values
    kinds = {kind_of(value) for value in held}
    if len(kinds) != 1 or None in kinds or converts_values(states):
        return
    for node, value in direct_tests(states):
        place = flow.index.place(node)
        cls = class_of(value)
        if kinds == {OBJECT} and cls and states.get(value):
            # A dataclass compares by its fields, and `__new__` may give the same object again.
            is_plain = not any(base.decorators for base in cls.lineage) and cls.is_plain
            is_new = isinstance(node, ast.Call) and flow.classes(node.func) and is_plain
            has_metaclass = any(getattr(base.node, "keywords", None) for base in cls.lineage)
            is_new = is_new and not cls.method("__new__") and not has_metaclass
            if is_new or isinstance(value, Scope):
                yield SourceMistake("class-compared", place, (ast.unparse(node),))
        elif kind_of(value) not in (None, *kinds) and spelling(value):
            meant = namesake(value, held) if kinds != {OBJECT} else None
            hint = written(meant) if meant else None
            yield SourceMistake("impossible-test", place, (written(value),), hint)


def repeated_tests(states: KnownStates) -> Iterator[SourceMistake]:
    index = states.flow.index
    for node in states.variable.around_reads:
        taken: dict[tuple[str, object], int] = {}
        for test in _chain(states, node):
            equality = syntax.as_equality(test)
            if not equality or equality.negated or not states.variable.is_read_by(equality.left):
                continue
            if state := states.get(value := states.flow.single(equality.right)):
                place, key = index.place(equality.right), (ast.dump(equality.left), value)
                is_named = isinstance(equality.right, ast.Constant | ast.Name | ast.Attribute)
                if is_named and key in taken:
                    yield SourceMistake("repeated-test", place, (written(state.value), taken[key]))
                taken.setdefault(key, place.line)


def _chain(states: KnownStates, node: ast.AST) -> Iterator[ast.expr]:
    """The tests of a `match`, or of an `if` and its `elif`s."""
    index = states.flow.index
    if isinstance(node, ast.Match):
        yield from filter(None, (index.case_tests[case] for case in node.cases))
    elif isinstance(node, ast.If) and getattr(index.parent[node], "orelse", None) != [node]:
        rest: list[ast.stmt] = [node]
        while len(rest) == 1 and isinstance(arm := rest[0], ast.If):
            yield arm.test
            rest = arm.orelse


def always_true_tests(states: KnownStates) -> Iterator[SourceMistake]:
    """Find tests that always hold, such as `if state == "idle" or "walk":`."""
    flow = states.flow
    for node in states.variable.around_reads:
        if not isinstance(node, ast.BoolOp) or not isinstance(node.op, ast.Or):
            continue
        equality = syntax.as_equality(node.values[0])
        if equality and states.variable.is_read_by(equality.left):
            for other in node.values[1:]:
                name = syntax.last_name(other)
                is_fixed = isinstance(syntax.literal(other), str) or name[:1].isupper()
                values = flow.values(other)
                if is_fixed and values and (not name or all(map(states.get, values))):
                    yield SourceMistake(
                        "always-true-test", flow.index.place(other), (ast.unparse(other),)
                    )


def contradictory_tests(states: KnownStates) -> Iterator[SourceMistake]:
    """Find tests that never hold, such as `if state == "idle" and state == "walk":`."""
    for node in states.variable.around_reads:
        if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.And):
            wanted: dict[str, Value] = {}
            for test in filter(None, map(syntax.as_equality, node.values)):
                value = states.flow.single(test.right)
                is_fixed = isinstance(value, Constant | Member) and syntax.is_written(test.right)
                is_plain = not test.negated and not isinstance(test.left, ast.Call)
                if value and is_fixed and is_plain and states.variable.is_read_by(test.left):
                    first = wanted.setdefault(ast.dump(test.left), value)
                    if states.get(first) is not states.get(value):
                        place, both = states.flow.index.place(node), (first, value)
                        yield SourceMistake("contradictory-test", place, (*map(written, both),))
