"""Finds in which states, and under which guards, each statement of a function runs."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from visualizer.reading.conditions.labels import negated
from visualizer.reading.conditions.narrowing import EVERY, StateSet, narrow, only
from visualizer.reading.flow import syntax
from visualizer.reading.flow.scopes import Scope
from visualizer.reading.states.known import KnownStates

_MAX_TESTS = 8


class GuardTest(NamedTuple):
    """A guard's syntax nodes, and whether its test held on the way to a statement."""

    node: ast.expr
    """The test as it is written."""
    held: bool
    shown: ast.expr
    """The test for the label: without its parts about the state, and negated if it failed."""
    line: ast.AST
    """The node that locates the guard in the source: the test, or the pattern of a `case`."""
    tests_state: bool
    is_observed: bool = True
    """Whether a run can see the test being made on the tick of the request."""


class Condition(NamedTuple):
    """The states in which a piece of code may run, and the guards on the way to that code."""

    sources: StateSet = EVERY
    tests: tuple[GuardTest, ...] = ()
    at_start: bool = True
    """Whether the code runs while the machine is being built, rather than in play."""
    changed: bool = False
    """Whether the state variable has been assigned on the way to the code."""
    retested: bool = False
    """Whether the state was tested after being assigned, so that earlier tests no longer count."""
    became: StateSet = StateSet()
    """The state that was last assigned on the way to the code, if the source names it."""

    def then(self, inner: Condition) -> Condition:
        """The condition for reaching this point and then passing the condition `inner` too."""
        if inner == _ALWAYS or self == _ALWAYS and not inner.retested:
            return self if inner == _ALWAYS else inner
        if inner.retested or (self.changed and inner.sources.narrows):
            return inner._replace(at_start=False, retested=True)
        known = {test.node: test.held for test in self.tests}
        if any(known.get(test.node, test.held) != test.held for test in inner.tests):
            return Condition(StateSet())
        tests = (*self.tests, *(test for test in inner.tests if test.node not in known))
        at_start, changed = self.at_start and inner.at_start, self.changed or inner.changed
        sources, became = (
            self.sources & inner.sources,
            inner.became if inner.changed else self.became,
        )
        return Condition(sources, tests[-_MAX_TESTS:], at_start, changed, self.retested, became)

    def calling(self) -> Condition:
        """The condition inside a function that is called here, after any change that was made."""
        if not self.became or self.at_start or not self.sources:
            return self._replace(became=StateSet())
        return self._replace(sources=self.became, became=StateSet())


_ALWAYS = Condition()


class _Arm(NamedTuple):
    """The test and the body of one `if`, `elif`, `else` or `case`."""

    test: ast.expr | None
    line: ast.AST
    body: list[ast.stmt]


class Branches:
    """The condition of each statement, counted from the start of its own function."""

    def __init__(self, states: KnownStates) -> None:
        self._states, self._index = states, states.flow.index
        self._conditions: dict[ast.AST, Condition] = {}
        self._walked: set[Scope] = set()
        self._narrow, self.step = cache(partial(narrow, states)), cache(self._find_step)
        self._changes = {self._index.statement(node) for node in states.variable.cell.writes}

    def condition(self, node: ast.AST) -> Condition:
        scope = self._index.scope_of[node]
        if scope not in self._walked:
            self._walked.add(scope)
            body = getattr(scope.node, "body", [])
            self._block(body if isinstance(body, list) else [], Condition())
        inner = _ALWAYS
        for outer in self._index.ancestors(node):
            if outer in self._conditions or outer is scope.node:
                return (_ALWAYS if outer is scope.node else self._conditions[outer]).then(inner)
            choice = self._index.parent[outer]
            if isinstance(choice, ast.IfExp) and outer is not choice.test:
                # As in a chain of elifs, an inner test replaces the failed ones before it.
                step = self.step(choice.test, outer is choice.body, choice.test)
                chained = outer is choice.orelse and isinstance(outer, ast.IfExp) and inner.tests
                inner = (step._replace(tests=()) if chained else step).then(inner)
        return inner

    def _find_step(self, test: ast.expr, held: bool, line: ast.AST) -> Condition:
        narrowing = self._narrow(test)
        sources = narrowing.held if held else narrowing.failed
        # `if state is IDLE and moving` may fail for either reason.
        if not narrowing.rest or (not held and narrowing.held.narrows):
            return Condition(sources)
        if _asks_superstate(narrowing.rest):
            return Condition(sources)
        shown = narrowing.rest if held else negated(narrowing.rest)
        tests_state = narrowing.held.narrows or narrowing.failed.narrows
        return Condition(sources, (GuardTest(test, held, shown, line, tests_state),))

    def _block(self, body: list[ast.stmt], condition: Condition) -> StateSet:
        """Record the condition under which each statement of `body` runs.

        Return the states in which the code can run on past the end of `body`.
        """
        otherwise = _ALWAYS
        for position, statement in enumerate(body):
            self._conditions[statement] = here = condition.then(otherwise)
            if isinstance(statement, ast.If | ast.Match):
                is_followed = position + 1 < len(body)
                condition, otherwise = self._choice(
                    list(self.arms(statement)), condition, otherwise, is_followed
                )
            elif isinstance(statement, ast.Assert):
                condition = condition.then(Condition(self._narrow(statement.test).held))
            elif isinstance(statement, syntax.Exit):
                condition = condition._replace(sources=StateSet())
            else:
                if hasattr(statement, "body") and statement not in self._index.scopes:
                    self._nested(statement, here)
                if statement in self._changes:
                    condition = condition._replace(changed=True, became=self._assigned(statement))
        return condition.sources

    def _assigned(self, statement: ast.stmt) -> StateSet:
        """The state that `statement` gives the state variable, or none if that may vary."""
        if not isinstance(statement, ast.Assign) or self._states.variable.is_stack:
            return StateSet()
        is_named = (
            isinstance(statement.value, ast.Constant) or syntax.last_name(statement.value).isupper()
        )
        state = self._states.get(self._states.flow.single(statement.value)) if is_named else None
        return only([state] if state else [])

    def _choice(
        self,
        arms: list[_Arm],
        condition: Condition,
        otherwise: Condition,
        is_followed: bool,
    ) -> tuple[Condition, Condition]:
        """Record the condition under which each statement inside an `if` or `match` runs.

        Return two conditions for the code after it. The first is that code's own condition. The
        second is the `else` that is implied when every arm exits early.
        """
        first = arms[0].test
        is_elif = first and self.step(first, True, first).tests
        sources = self._chain(arms, condition if is_elif else condition.then(otherwise))
        retested = condition.retested or (condition.changed and sources != condition.sources)
        condition, last = condition._replace(sources=sources, retested=retested), arms[-1]
        if not (
            last.test and is_followed and all(isinstance(a.body[-1], syntax.Exit) for a in arms)
        ):
            return condition, otherwise
        failed = self.step(last.test, False, last.line)._replace(sources=EVERY)
        # After a bare `return`, the rest is nested in the test. After any other, it is an `else`.
        return (condition.then(failed), Condition()) if _is_bare(last.body) else (condition, failed)

    def _nested(self, statement: ast.stmt, condition: Condition) -> None:
        looping = condition._replace(at_start=False, changed=False, became=StateSet())
        if isinstance(statement, ast.While):
            sources = narrow(self._states, statement.test).held
            self._block(statement.body, looping.then(Condition(sources)))
            self._block(statement.orelse, condition)
        elif isinstance(statement, ast.For | ast.AsyncFor):
            self._block(statement.body, looping)
            self._block(statement.orelse, condition)
        else:
            for part in (statement, *getattr(statement, "handlers", ())):
                for name in ("body", "orelse", "finalbody"):
                    self._block(getattr(part, name, []), condition)

    def _chain(self, arms: list[_Arm], condition: Condition) -> StateSet:
        out, last = StateSet(), None
        for arm in arms:
            if arm.test:
                step = self.step(arm.test, True, arm.line)
            else:
                step = self.step(last.test, False, last.line) if last and last.test else Condition()
            out |= self._block(arm.body, condition.then(step))
            failed = self.step(arm.test, False, arm.line).sources if arm.test else StateSet()
            condition, last = condition.then(Condition(failed)), arm
        return out | condition.sources

    def arms(self, statement: ast.If | ast.Match) -> Iterator[_Arm]:
        if isinstance(statement, ast.Match):
            for case in statement.cases:
                yield _Arm(self._index.case_tests[case], case.pattern, case.body)
            return
        rest: list[ast.stmt] = [statement]
        # An `if` alone inside an `else` differs from an `elif` only in its column.
        while (
            rest and isinstance(arm := rest[0], ast.If) and arm.col_offset == statement.col_offset
        ):
            yield _Arm(arm.test, arm.test, arm.body)
            rest = arm.orelse
        if rest:
            yield _Arm(None, statement, rest)


def _asks_superstate(test: ast.expr) -> bool:
    """Whether `test` only asks if the superstate handled the input: `if super().update():`."""
    match test:
        case ast.UnaryOp(ast.Not(), operand):
            return _asks_superstate(operand)
        case ast.Call(
            ast.Attribute(ast.Call(ast.Name("super")) | ast.Attribute(attr="parent"), name)
        ):
            return name.lstrip("_").startswith(("update", "handle", "on_", "tick", "process"))
    return False


def _is_bare(body: list[ast.stmt]) -> bool:
    value = getattr(body[0], "value", None)
    return len(body) == 1 and (
        not value or syntax.is_none(value) or syntax.last_name(value) == "self"
    )
