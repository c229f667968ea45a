"""A hook with no partner: a state is entered while it is still active, never having been left."""

from collections.abc import Iterator

from visualizer.analysis.findings.calls import callers_of
from visualizer.analysis.findings.finding import Finding, cause_of
from visualizer.analysis.side import Side
from visualizer.analysis.transitions import Transition
from visualizer.model.events import stack_of
from visualizer.model.machine import BACK, Machine


def entered_while_active(side: Side, tick: int, change: Transition) -> Iterator[Finding]:
    """Find a superstate that is entered again, and a state that is pushed over itself for good."""
    machine, state = side.history.machines[change.instance.machine], change.target
    hooks = [phase for phase in change.phases if phase.kind != "swap"]
    shared = {*machine.lineage(change.source or "")[1:]} & {*machine.lineage(state or "")[1:]}
    left = {p.state for p in side.history.ticks[tick].phases if p.kind == "exit"}
    for hook in hooks:
        has_exit = any(one.name == hook.state and one.exit_works for one in machine.states)
        if hook.kind == "enter" and hook.state in shared - left and has_exit:
            place = next(iter(callers_of(side, tick, hook.index)[1:]), cause_of(side, tick, change))
            yield Finding("entered-again", place, (hook.state,), tick)
    before, after = stack_of(change.before), stack_of(change.after)
    # Only the first state to be piled up is the cause.
    is_piled_up = len(set(before)) == len(before) and after.count(state or "") > 1
    if state and is_piled_up and not change.is_pop and not _may_pop(machine, state):
        yield Finding("left-on-stack", cause_of(side, tick, change), (state,), tick)


def _may_pop(machine: Machine, state: str) -> bool:
    """Whether `state` may ever be popped, to uncover what is below it."""
    ways_back = [edge for edge in machine.edges if edge.target == BACK]
    is_known = not machine.unresolved and not any(edge.learnt for edge in machine.edges)
    return not is_known or any(machine.leaves(edge, state) for edge in ways_back)
