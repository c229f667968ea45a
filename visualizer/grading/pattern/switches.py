"""Finds a switch by what it does: several states run one function, and each its own part of it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from visualizer.analysis.findings.calls import CallStack
from visualizer.analysis.findings.statements import facts_of
from visualizer.analysis.transitions import Instance
from visualizer.grading.pattern.decisions import Decision
from visualizer.grading.pattern.evidence import Evidence
from visualizer.model.machine import Place


class Branch(NamedTuple):
    """The lines of a function that run for one state alone."""

    function: str
    state: str
    lines: set[Place]


class _Shared(Struct):
    """The lines of one function that were seen to run."""

    by_state: dict[str, set[Place]] = {}
    candidates: set[Place] = set()
    """The lines that may be a state's branch."""


def switch_branches(
    evidence: Evidence, instance: Instance, decisions: Sequence[Decision]
) -> Iterator[Branch]:
    """Yield the branches of each function that acts as a switch on the state of `instance`.

    A function is a switch if two or more states each have their own branch in it that has an
    effect.
    """
    facts, name = facts_of(evidence.side.program), evidence.side.history.name
    writes = [s.stacks[index] for s in evidence.samples for index in s.writes.values()]
    stacks = [*writes, *(decision.stack for decision in decisions)]
    effects = {evidence.place(opened.at) for stack in stacks for opened in stack}
    effects |= {test for effect in effects for test in facts.at(effect).around}
    writers = {evidence.place(stack[-1].at) for stack in writes if stack}
    for function, shared in _shared_functions(evidence, instance).items():
        ran = set().union(*shared.by_state.values())
        inputs = {read for line in ran & writers for read in facts.at(line).reads}
        feeding = {line for line in ran if inputs & facts.at(line).sets.keys()}
        # `4 if isinstance(self, Walk) else 3` is a switch on one line.
        asking = {
            line
            for line in feeding | (ran & writers)
            if "isinstance" in (reads := facts.at(line).reads) and any(map(name, reads))
        }
        branches = []
        for state, own in shared.by_state.items():
            others = set().union(*(lines for s, lines in shared.by_state.items() if s != state))
            alone = (own - others) | (own & asking)
            if alone & shared.candidates & (effects | feeding):
                branches.append(Branch(function, state, alone))
        if len(branches) > 1:
            yield from branches


def _shared_functions(evidence: Evidence, instance: Instance) -> dict[str, _Shared]:
    """The lines that each function ran for each state.

    Code that only carries out a change, as a factory of states does, branches on the target and
    so is no switch. Nor is a shared hook that only asks whether a state has some setting.
    """
    facts = facts_of(evidence.side.program)
    found: dict[str, _Shared] = defaultdict(_Shared)
    stays = (sample for sample in evidence.samples if not sample.changes)
    staying = {stack[-1].at for sample in stays for stack in sample.lines()}
    polled = {
        stack[-1].call.function
        for s in evidence.samples
        for stack in s.lines()
        if stack[-1].at in staying
    }
    for sample in evidence.samples:
        for stack in sample.lines():
            if state := _served(evidence, stack, instance, sample.before.get(instance)):
                _, call, at = stack[-1]
                shared, line = found[call.function], evidence.place(at)
                shared.by_state.setdefault(state, set()).add(line)
                if any(opened.call.hook for opened in stack):
                    tests = [facts.at(line), *map(facts.at, facts.at(line).around)]
                    is_candidate = any(t.branches or "isinstance" in t.reads for t in tests)
                elif evidence.is_in_state(stack):
                    is_candidate = call.function in polled
                else:
                    is_candidate = at in staying
                shared.candidates.update([line] * is_candidate)
    return found


def _served(
    evidence: Evidence, stack: CallStack, instance: Instance, current: str | None
) -> str | None:
    """The name of the state on whose behalf the innermost call in `stack` is running.

    The innermost call to a state's method decides; with no such call, it is `current`. If that
    state is not one of `instance`, the result is None.
    """
    for opened in reversed(stack):
        if evidence.is_on_state(opened.call):
            state = evidence.state_called(opened.call, instance)
            return current if state and (instance, state) not in evidence.classes else state
    return current


def forwarded(evidence: Evidence, decisions: Sequence[Decision]) -> list[Decision]:
    """The `decisions` made in per-state methods of the context, such as `Controller.update_idle`.

    Such methods are the branches of a switch, provided that more than one state has them.
    """
    contexts = set()
    stays_in: dict[tuple[Instance, str], set[str]] = defaultdict(set)
    for sample in evidence.samples:
        for stack in sample.lines():
            if not evidence.is_in_state(stack):
                contexts.add(stack[-1].call.owner_class)
            for instance, state in () if sample.changes else sample.before.items():
                stays_in[instance, stack[-1].call.function].add(state)

    def is_forwarded(decision: Decision) -> bool:
        calls = (o.call for o in decision.stack if o.call.owner_class in contexts - {None})
        return any(stays_in[decision.instance, c.function] == {decision.source} for c in calls)

    kept = {(d.instance, d.source) for d in decisions if not is_forwarded(d)}
    found = [d for d in decisions if (d.instance, d.source) not in kept]
    # For one state, such a method may be an ordinary helper.
    return found if len({(d.instance, d.source) for d in found}) > 1 else []
