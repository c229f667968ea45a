"""Whose code changes the scene, and what a reference does alike in every state."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from visualizer.analysis.findings.calls import CallStack
from visualizer.analysis.findings.statements import facts_of
from visualizer.analysis.transitions import Instance
from visualizer.grading.pattern.evidence import Evidence, MachineState, Sample
from visualizer.model.machine import Place, state_variables
from visualizer.model.names import words


class ContextWork(NamedTuple):
    """A statement outside the states that changes a field of the scene, or a state's timer."""

    name: str
    stack: CallStack


def context_writes(evidence: Evidence) -> Iterator[ContextWork]:
    for sample in evidence.samples:
        for field, index in sample.writes.items():
            if sample.stacks[index] and not _is_states_own(evidence, sample, index):
                yield ContextWork(field, sample.stacks[index])


def _is_states_own(evidence: Evidence, sample: Sample, index: int) -> bool:
    """Whether `sample.events[index]` happened during a call to a state's method.

    An event in the machine's method that swaps the state does not count, even if a state called it.
    """
    setters = set()
    for change in sample.changes:
        stack = sample.stacks[change.swap.index]
        around = stack if index >= change.swap.index else stack[-1:]
        setters |= {opened.began for opened in around if opened.call.owner_class}
    for opened in reversed(sample.stacks[index]):
        if evidence.is_on_state(opened.call):
            return True
        if opened.began in setters:
            return False
    return False


def context_timers(evidence: Evidence) -> Iterator[ContextWork]:
    """Yield each statement where the context runs a state's timer, as in `self.timer += 1`.

    A timer here is a counter that the context advances in only some states, one of which reads it.
    """
    facts, stays = facts_of(evidence.side.program), _stays(evidence)
    stepped: dict[Place, tuple[CallStack, set[MachineState]]] = {}
    for state, samples in stays.items():
        for stack in (stack for sample in samples for stack in sample.lines()):
            place = evidence.place(stack[-1].at)
            if facts.at(place).steps and not evidence.is_in_state(stack):
                stepped.setdefault(place, (stack, set()))[1].add(state)
    for place, (stack, states) in stepped.items():
        machines_in_part = {instance for instance, _ in stays.keys() - states}
        for state in (state for state in states if state[0] in machines_in_part):
            for name in sorted(facts.at(place).steps & _inputs(evidence, state)):
                yield ContextWork(name, stack)


def _inputs(evidence: Evidence, state: MachineState) -> set[str]:
    """The names of the variables that the code of `state` reads but never counts up or down.

    Names read by the tests that lead to a call to the state's methods are included.
    """
    facts = facts_of(evidence.side.program)
    samples = (sample for sample in evidence.samples if state in sample.before.items())
    read: set[str] = set()
    stepped: set[str] = set()
    for stack in filter(evidence.is_in_state, (s for sample in samples for s in sample.lines())):
        *callers, line = (facts.at(evidence.place(opened.at)) for opened in stack)
        read.update(*(facts.at(test).reads for caller in callers for test in caller.around))
        read |= set() if "print" in line.reads else line.reads
        stepped |= line.steps
    return read - stepped


def common_fields(reference: Evidence) -> frozenset[str]:
    """The scene's fields that the reference sets in code that runs whatever the state is."""
    side = reference.side
    facts = facts_of(side.program)
    texts = {source.file: source.text.splitlines() for source in side.program.sources}
    variables = state_variables(side.machines)
    states = {words(state) for _, state in reference.states}

    def text_at(place: Place) -> str:
        return texts[place.file][place.line - 1].strip()

    # By text, since each branch of a switch may have its own copy of a statement.
    ran = [
        {text_at(reference.place(stack[-1].at)) for sample in samples for stack in sample.lines()}
        for samples in _stays(reference).values()
    ]
    everywhere = set.intersection(*ran) if ran else set()

    def is_common(stack: CallStack) -> bool:
        for opened in reversed(stack):
            statement = reference.place(opened.at)
            for place in (statement, *facts.at(statement).around):
                if variables & facts.at(place).reads:
                    return False
                if text_at(place) in everywhere:
                    return True
                if states & facts.at(place).branches.keys():
                    return False
            if reference.is_on_state(opened.call):
                return False
        return False

    writes = ((s, field, at) for s in reference.samples for field, at in s.writes.items())
    return frozenset(field for sample, field, at in writes if is_common(sample.stacks[at]))


def _stays(evidence: Evidence) -> dict[tuple[Instance, str], list[Sample]]:
    """The samples in which an instance did not change state, grouped by instance and state."""
    found = defaultdict(list)
    for sample in evidence.samples:
        for instance, state in sample.before.items():
            if not sample.changes_of(instance):
                found[instance, state].append(sample)
    return found
