"""The earlier tests that must have failed for a transition to be reached.

A label leaves one out only if that says nothing new: the test leads to another way out of the same
state, which is tried first, or out of the whole program, or the label's own tests rule it out.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from visualizer.reading.conditions.blocks import unobserved, with_blocks
from visualizer.reading.conditions.branches import Branches, GuardTest
from visualizer.reading.conditions.labels import negated
from visualizer.reading.conditions.narrowing import EVERY, StateSet, narrow
from visualizer.reading.conditions.preventing import exits_before, overwrites_after
from visualizer.reading.flow import syntax
from visualizer.reading.raw import RawTransition
from visualizer.reading.states.known import KnownState, KnownStates

Outcomes = tuple[tuple[ast.expr, bool], ...]
"""Tests in the order that they run, each with how it came out."""


class _Step(NamedTuple):
    """A test on the way to a transition."""

    test: GuardTest
    is_extra: bool
    """Whether the test is not among the transition's own."""
    applies_in: StateSet = EVERY
    """The states in which it says anything, as `state is IDLE and moving` does only in Idle."""


class EarlierTests:
    """A finder of the whole condition of each of one machine's transitions."""

    def __init__(self, states: KnownStates, transitions: Sequence[RawTransition]) -> None:
        self._states, self._index, self._branches = states, states.flow.index, Branches(states)
        self._around = cache(self._find_around)
        self._steps = cache(self._find_steps)
        self._after: dict[ast.expr, list[tuple[StateSet, Outcomes]]] = defaultdict(list)
        """The sources and the later tests of each transition that a test leads to if it holds."""
        self._requesting = {self._index.statement(t.site) for t in transitions}
        for transition in transitions:
            steps = self._steps(transition.tests, transition.site)
            for at, step in enumerate(steps):
                if step.test.held:
                    rest = tuple((later.test.node, later.test.held) for later in steps[at + 1 :])
                    self._after[step.test.node].append((transition.sources, rest))

    def tests_of(self, transition: RawTransition, source: KnownState | None) -> list[GuardTest]:
        """The tests that label `transition` out of `source`: its own, and earlier ones that failed.

        A `source` of None means that it leaves from any state.
        """
        if transition.event or transition.row or transition.starts:
            return list(transition.tests)
        steps = self._steps(transition.tests, transition.site)
        anchors = (*(test.line for test in transition.tests), transition.site)
        held = [test for anchor in anchors for test, is_held, _ in self._around(anchor) if is_held]
        held += [test.node for test in transition.tests if test.held]
        tests = [
            test
            for at, (test, is_extra, applies_in) in enumerate(steps)
            if not is_extra
            or (
                self._is_in(source, applies_in)
                and not any(_excludes(other, test.node) for other in held)
                and not any(_implies(later.test.shown, test.shown) for later in steps[at + 1 :])
                and not _always_leaves(
                    [r for s, r in self._after[test.node] if self._is_in(source, s)]
                )
            )
        ]
        tests = [test for test in tests if test.held or not _asks_to_quit(test.node)] or tests
        tests = self._with_preventing(tests, transition.site, source)
        return with_blocks(self._states.variable, tests, transition.site)

    def _with_preventing(
        self, tests: list[GuardTest], site: ast.AST, source: KnownState | None
    ) -> list[GuardTest]:
        """Return `tests`, with one more for each statement that could prevent the transition."""
        index, found = self._index, list(tests)
        exits = (pair for pair in exits_before(index, site) if not self._ends_way_out(pair[1]))
        for choice, statement in (*exits, *overwrites_after(index, site)):
            if reaching := self._test_to_reach(choice, statement, site, source):
                after = (
                    at
                    for at, test in enumerate(found)
                    if index.scope_of[test.line] is index.scope_of[site]
                    and index.position(test.line) > index.position(choice)
                )
                found.insert(next(after, len(found)), unobserved(negated(reaching), choice))
        return found

    def _test_to_reach(
        self, choice: ast.If, statement: ast.stmt, site: ast.AST, source: KnownState | None
    ) -> ast.expr | None:
        """The test under which `choice` runs `statement`. None if no label needs it."""
        known = {test: is_held for test, is_held, _ in self._around(site)}
        condition = self._branches.condition(statement)
        own = [
            test
            for test, _, applies_in in self._steps(condition.tests, statement)
            if choice in self._index.ancestors(test.line) and self._is_in(source, applies_in)
        ]
        is_ruled_out = any(known.get(test.node, test.held) != test.held for test in own)
        is_quitting = any(test.held and _asks_to_quit(test.node) for test in own)
        if is_ruled_out or is_quitting or not self._is_in(source, condition.sources):
            return None
        return syntax.joined(ast.And(), [test.shown for test in own if test.node not in known])

    def _ends_way_out(self, statement: ast.stmt) -> bool:
        """Whether the exit `statement` follows another request, or may return the next state."""
        given = getattr(statement, "value", None)
        is_passed = isinstance(given, ast.Name | ast.Call)
        return is_passed or not self._requesting.isdisjoint(self._index.block(statement))

    def _is_in(self, source: KnownState | None, states: StateSet) -> bool:
        return any(map(states.includes, self._states.lineage(source))) if source else states.all_but

    def _find_steps(self, tests: tuple[GuardTest, ...], site: ast.AST) -> list[_Step]:
        steps: dict[ast.expr, _Step] = {}
        own = {test.node for test in tests}
        for test in (*tests, None):
            for node, is_held, line in self._around(test.line if test else site):
                if not is_held and node not in own and (step := self._failing(node, line)):
                    steps.setdefault(node, step)
            if test:
                steps[test.node] = _Step(test, is_extra=False)
        return list(steps.values())

    def _failing(self, test: ast.expr, line: ast.AST) -> _Step | None:
        narrowing = narrow(self._states, test)
        if not self._branches.step(test, True, line).tests or not narrowing.rest:
            return None
        is_about_state = narrowing.held.narrows or narrowing.failed.narrows
        failed = GuardTest(test, False, negated(narrowing.rest), line, is_about_state)
        return _Step(failed, True, narrowing.held)

    def _find_around(self, node: ast.AST) -> list[tuple[ast.expr, bool, ast.AST]]:
        """Each test that runs before `node` in its function, how it came out, and its line."""
        index, found = self._index, list[tuple[ast.expr, bool, ast.AST]]()
        for inner in index.ancestors_in_scope(node):
            found[:0] = self._before(inner, index.parent[inner])
        return found

    def _before(self, inner: ast.AST, outer: ast.AST) -> Iterator[tuple[ast.expr, bool, ast.AST]]:
        if isinstance(outer, ast.If | ast.IfExp) and inner is not outer.test:
            is_held = inner is outer.body or (isinstance(outer, ast.If) and inner in outer.body)
            yield outer.test, is_held, outer.test
        elif isinstance(outer, ast.Match) and isinstance(inner, ast.match_case):
            for case in outer.cases[: outer.cases.index(inner) + 1]:
                if test := self._index.case_tests[case]:
                    yield test, case is inner, case.pattern
        block = self._index.block(inner) if isinstance(inner, ast.stmt) else [inner]
        for earlier in block[: block.index(inner)]:
            for arm in self._branches.arms(earlier) if isinstance(earlier, ast.If) else ():
                if not (arm.test and isinstance(arm.body[-1], syntax.Exit)):
                    break
                if not _passes_on(arm.test, arm.body[-1]):
                    yield arm.test, False, arm.line


def _passes_on(test: ast.expr, last: ast.stmt) -> bool:
    """Whether an arm returns what it tests, as `if new: return new` does a superstate's choice."""
    given = last.value if isinstance(last, ast.Return) else None
    return isinstance(given, ast.Name) and given.id in syntax.names_in(test)


def _asks_to_quit(test: ast.expr) -> bool:
    """Whether `test` holds when the window is closed, as `event.type == pygame.QUIT` does."""
    if isinstance(test, ast.BoolOp):
        return isinstance(test.op, ast.Or) and any(map(_asks_to_quit, test.values))
    equality = syntax.as_equality(test)
    if not equality or equality.negated:
        return False
    return (syntax.last_name(equality.left), syntax.last_name(equality.right)) == ("type", "QUIT")


def _always_leaves(ways: list[Outcomes]) -> bool:
    """Whether one of `ways` is taken however their tests come out."""
    if not all(ways):
        return True
    return any(
        all(_always_leaves([w[1:] for w in ways if w[0] == (test, held)]) for held in (True, False))
        for test in {way[0][0] for way in ways}
    )


def _implies(later: ast.expr, earlier: ast.expr) -> bool:
    """Whether `later` is a tighter bound on the same value, as `age >= 9` is than `age >= 5`."""
    match later, earlier:
        case (
            ast.Compare(value, [order], [ast.Constant(int() | float() as bound)]),
            ast.Compare(other, [other_order], [ast.Constant(int() | float() as other_bound)]),
        ) if ast.dump(value) == ast.dump(other) and type(order) is type(other_order):
            is_lower, is_upper = (
                isinstance(order, kind) for kind in (ast.Gt | ast.GtE, ast.Lt | ast.LtE)
            )
            return (is_lower and bound >= other_bound) or (is_upper and bound <= other_bound)
    return False


def _excludes(held: ast.expr, other: ast.expr) -> bool:
    """Whether `other` must fail where `held` holds, as `key == LEFT` does where `key == RIGHT`."""
    choices = [dict(_choices(test)) for test in (held, other)]
    return any(not (choices[0][name] & choices[1][name]) for name in choices[0].keys() & choices[1])


def _choices(test: ast.expr) -> Iterator[tuple[str, set[str]]]:
    """Yield each value that `test` needs to be one of some constants, and those constants."""
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
        for part in test.values:
            yield from _choices(part)
    elif isinstance(test, ast.BoolOp):
        parts = [dict(_choices(part)) for part in test.values]
        for name in set(parts[0]).intersection(*parts):
            yield name, set().union(*(part[name] for part in parts))
    elif (equality := syntax.as_equality(test)) and not equality.negated:
        options = getattr(equality.right, "elts", [equality.right])
        is_listed = (
            not equality.is_membership or equality.is_isinstance or options != [equality.right]
        )
        if is_listed and all(
            isinstance(o, ast.Constant) or syntax.last_name(o)[:1].isupper() for o in options
        ):
            yield ast.dump(equality.left), set(map(ast.dump, options))
