"""Whose code chose each transition: the state that was left, or its context.

Mostly the recording has the statement that named the target, and it lies in a call on the state.
Where it does not, the context may still only be carrying out what the state said, as a factory
does, or a test of `state.done`. So the state's part of each tick is held against all the others:
if the same events there always lead to the same transition, they decided it.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from visualizer.analysis.findings.calls import CallStack
from visualizer.analysis.transitions import Instance, Transition
from visualizer.grading.pattern.evidence import Evidence, Sample
from visualizer.model.events import Evaluation, Event, Line, Output, is_pop
from visualizer.model.machine import BACK, Place

Decider = Literal["state", "context", "unknown"]


class Decision(NamedTuple):
    """A transition, the call stack in which it was chosen, and whose code chose it."""

    instance: Instance
    source: str
    target: str
    stack: CallStack
    made_by: Decider


class _StateCall(NamedTuple):
    """A call that the context makes on the current state, and the events in that call."""

    function: str
    events: tuple[Event, ...]
    indices: list[int]


def decisions(evidence: Evidence) -> list[Decision]:
    """Work out whose code chose each change of state in `evidence`."""
    found = []
    behaviours = {state: _StateBehaviour(evidence, *state) for state in evidence.states}
    for (instance, state), behaviour in behaviours.items():
        others = [c for (i, _), c in behaviours.items() if i == instance and c is not behaviour]
        # A state that leaves as soon as it is asked decides nothing, if it alone is kept waiting.
        is_withheld = behaviour.is_skipped and behaviour.has_no_choice and len(others) > 1
        is_withheld = is_withheld and not any(other.is_skipped for other in others)
        for sample in behaviour.samples:
            for change in sample.changes_of(instance):
                stack, made_by = behaviour.decider(sample, change)
                if is_withheld:
                    stack, made_by = stack[:1], "context"
                found.append(
                    Decision(instance, state, str(sample.target(instance)), stack, made_by)
                )
    return found


class _StateBehaviour:
    """A record of what one state's code did on each tick, and which transition followed."""

    def __init__(self, evidence: Evidence, instance: Instance, state: str) -> None:
        self._evidence, self._instance = evidence, instance
        self.samples = samples = [s for s in evidence.samples if s.before.get(instance) == state]
        self._calls = {sample: list(self._state_calls(sample)) for sample in samples}
        self._stacks: dict[Place | None, CallStack] = {
            evidence.place(stack[-1].at): stack for sample in samples for stack in sample.lines()
        }
        self._variants: dict[str, set[tuple[Event, ...]]] = defaultdict(set)
        for call in (call for calls in self._calls.values() for call in calls):
            self._variants[call.function].add(call.events)
        self._outcomes: dict[int, set[str | None]] = defaultdict(set)
        """The targets that followed, by the hash of the state's first events on a tick."""
        for sample in samples:
            outcome = self._outcome(sample)
            for _, prefix in self._prefixes(sample):
                self._outcomes[prefix].add(outcome)

    @property
    def is_skipped(self) -> bool:
        """Whether on some tick the context neither calls the state nor changes to another state."""
        return any(not (self._calls[s] or s.changes_of(self._instance)) for s in self.samples)

    @property
    def has_no_choice(self) -> bool:
        """Whether the state is left on every tick on which the context calls it."""
        return all(
            sample.changes_of(self._instance) for sample in self.samples if self._calls[sample]
        )

    def decider(self, sample: Sample, change: Transition) -> tuple[CallStack, Decider]:
        """The call stack in which `change` was chosen, and whose code chose it."""
        evidence, index = self._evidence, self._request(sample, change, Line)
        chosen = sample.stacks[index]
        if index == change.swap.index:  # The request may have waited since an earlier tick.
            chosen = self._stacks.get(change.chosen_at, chosen)
        if evidence.own_calls(chosen, sample, self._instance):
            return chosen, "state"
        for index, prefix in self._prefixes(sample):
            if len(self._outcomes[prefix]) == 1:
                return sample.stacks[index], "state"
        is_seen = change.edge and not change.edge.learnt
        return chosen, "context" if is_seen or not self._variants else "unknown"

    def _outcome(self, sample: Sample) -> str | None:
        """The name of the state entered in `sample`, or None if the state did not change.

        A return to an earlier state gives BACK, because a state does not choose which one that is.
        """
        changes = sample.changes_of(self._instance)
        if changes and is_pop(changes[0].before, changes[-1].after):
            return BACK
        edge = changes[-1].edge if changes else None
        return BACK if edge and edge.target == BACK else sample.target(self._instance)

    def _request(self, sample: Sample, change: Transition, kind: type[Event]) -> int:
        """The index in `sample.events` of the event at which the target of `change` was chosen.

        That is the last event of class `kind` on the line `change.chosen_at`, up to the swap. If
        there is no such event, it is the swap itself.
        """
        for index in range(change.swap.index, -1, -1):
            event = sample.events[index]
            if isinstance(event, kind) and self._evidence.place(event) == change.chosen_at:
                return index
        return change.swap.index

    def _state_calls(self, sample: Sample) -> Iterator[_StateCall]:
        """Yield the outermost calls to the state's methods that begin before any request.

        Calls of hooks and constructors are left out.
        """
        changes, evidence = sample.changes_of(self._instance), self._evidence
        end = changes[0].swap.index if changes else len(sample.events)
        request = self._request(sample, changes[0], Evaluation) if changes else end
        indices: dict[int, list[int]] = defaultdict(list)
        for index, stack in enumerate(sample.stacks[:end]):
            if depths := evidence.own_calls(stack, sample, self._instance):
                began, call, _ = stack[depths[0]]
                if began < request and not call.hook and not evidence.is_constructor(call):
                    indices[began].append(index)
        for began, own in indices.items():
            function = sample.stacks[began][-1].call.function
            yield _StateCall(function, tuple(sample.events[index] for index in own), own)

    def _prefixes(self, sample: Sample) -> Iterator[tuple[int, int]]:
        """Yield (index, hash of the events so far) for each event inside the state's methods.

        A call that always does the same, as `can_jump` may, tells only that the context made it. So
        it counts only if it names the target.
        """
        name, target, prefix = self._evidence.side.history.name, sample.target(self._instance), 0
        for call in self._calls[sample]:
            outputs = (n for e in call.events if isinstance(e, Output) for n in e.names)
            if len(self._variants[call.function]) > 1 or (target and target in map(name, outputs)):
                for index, event in zip(call.indices, call.events, strict=True):
                    yield index, (prefix := hash((prefix, event)))
                yield index, (prefix := hash((prefix, None)))  # That it ends here may tell too.
