"""Hooks that must come in pairs: one enter and one exit for a visit, a resume for a pause."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from visualizer.analysis.findings.calls import CallStack, is_code_of, stacks_of
from visualizer.analysis.findings.finding import Finding, lasts, line_of
from visualizer.analysis.side import Side
from visualizer.analysis.transitions import Instance, Phase, Transition
from visualizer.model.events import stack_of, top_of


class _HookCall(NamedTuple):
    """One call of a hook, and the call stack that led to it."""

    tick: int
    phase: Phase
    stack: CallStack


def doubled_hooks(side: Side, tick: int) -> Iterator[Finding]:
    """Find enter and exit hooks that ran twice for one visit to a state.

    The first call may be on the previous tick, in a machine that changes state a tick late.
    """
    ticks = range(max(tick - 1, 0), tick + 1)
    calls: dict[tuple[Instance, str], list[_HookCall]] = defaultdict(list)
    for at in ticks:
        phases = side.history.ticks[at].begun
        swapping = {phase.inside.index for phase in phases if phase.inside and phase.kind == "swap"}
        for phase in phases:
            is_hook = phase.kind in ("enter", "exit") and phase.index not in swapping
            if is_hook and phase.instance and phase.state:
                stack = stacks_of(side, at)[phase.index]
                calls[phase.instance, phase.state].append(_HookCall(at, phase, stack))
    for (_, state), own in calls.items():
        for first, second in pairwise(own):
            if second.tick == tick and _is_doubled(side, state, first, second):
                # The call that stands beside the swap is the one to keep.
                extra, kept = sorted((second, first), key=lambda call: _is_by_swap(side, call))
                code = "entered-twice" if first.phase.kind == "enter" else "exited-twice"
                place = side.history.place(extra.stack[-2].at)
                yield Finding(code, place, (state, kept.stack[-2].at.line), tick)


def _is_doubled(side: Side, state: str, first: _HookCall, second: _HookCall) -> bool:
    if min(len(first.stack), len(second.stack)) < 2 or first.stack[-2].at == second.stack[-2].at:
        return False
    ticks, kind = side.history.ticks, first.phase.kind
    machine = side.history.machines[first.phase.instance.machine] if first.phase.instance else None
    if first.stack[-1].call != second.stack[-1].call or not machine or state in machine.superstates:
        return False
    swaps = [
        (at, transition)
        for at in range(first.tick, second.tick + 1)
        for transition in ticks[at].transitions
    ]
    if kind == "exit":
        return sum(state in stack_of(t.before) and _leaves(t, state) for _, t in swaps) < 2
    arrivals = [(at, t.swap.index) for at, t in swaps if t.target == state]
    if len(arrivals) > 1:
        return False
    if any(arrival > (first.tick, first.phase.index) for arrival in arrivals):
        return any(t.target == state and t.is_change for _, t in swaps)
    # To call enter again is also a way to start a state over, as a combo does.
    restarts = is_code_of(side, second.stack[-2].call, state) and not _is_by_swap(side, second)
    return first.tick == second.tick and not restarts


def _leaves(transition: Transition, state: str) -> bool:
    before, after = stack_of(transition.before), stack_of(transition.after)
    return transition.source == state or before.count(state) > after.count(state)


def _is_by_swap(side: Side, hook: _HookCall) -> bool:
    """Whether the function that called a hook also swapped the state."""
    stacks = stacks_of(side, hook.tick)
    swaps = (p.index for p in side.history.ticks[hook.tick].phases if p.kind == "swap")
    return any(stacks[at] and stacks[at][-1].began == hook.stack[-2].began for at in swaps)


def missing_resume(side: Side, tick: int, change: Transition) -> Iterator[Finding]:
    history, state = side.history, change.target
    if not (change.is_pop and state and lasts(side, tick, change)) or history.awaited(tick + 1):
        return
    if _has_both_hooks(side, change.instance, state, tick):
        past = _past(side, change.instance, state, tick + 1, None)
        if next((kind for kind, _, _ in past if kind != "covered"), None) == "pause":
            yield Finding("missing-resume", line_of(side, tick, change.swap), (state,), tick + 1)


def unpaired_stack_hook(side: Side, tick: int, hook: Phase) -> Iterator[Finding]:
    if hook.kind not in ("pause", "resume") or not hook.instance or not hook.state:
        return
    if not _has_both_hooks(side, hook.instance, hook.state, tick):
        return
    covered = None
    for kind, at, phase in _past(side, hook.instance, hook.state, tick, hook.index):
        if kind == "covered":
            covered = line_of(side, at, phase)
            continue
        # After a whole tick on top, it is the resume that is missing.
        was_on_top = (
            at < tick and top_of(side.history.current(hook.instance, tick - 1)) == hook.state
        )
        if kind == hook.kind == "pause" and not was_on_top:
            callers = stacks_of(side, tick)[hook.index][-2:]
            yield Finding("paused-twice", side.history.place(callers[0].at), (hook.state,), tick)
        elif hook.kind == "resume" and covered and kind not in ("pause", "exit"):
            yield Finding("missing-pause", covered, (hook.state,), tick)
        return


def _has_both_hooks(side: Side, instance: Instance, state: str, tick: int) -> bool:
    """Whether `state` has pause and resume hooks, and is on the stack at most once.

    Two states of the same name on a stack cannot be told apart.
    """
    stacks = (stack_of(side.history.current(instance, at)) for at in (tick - 1, tick))
    states = side.history.machines[instance.machine].states
    can_pause = any(other.name == state and other.can_pause for other in states)
    return can_pause and all(stack.count(state) < 2 for stack in stacks)


def _past(
    side: Side, instance: Instance, state: str, tick: int, before: int | None
) -> Iterator[tuple[str, int, Phase]]:
    """Yield what has happened to `state` up to `tick` as (kind, tick, phase), the latest first.

    The kind is a hook's name, "covered" if another state was pushed over it, or "pushed" if it
    joined or left the stack. On `tick` itself, only events earlier than `before` count, if that is
    given.
    """
    history = side.history
    for at in (t for t in reversed(history.eventful) if t <= tick):
        swaps = {t.swap.index: t for t in history.ticks[at].changes}
        for phase in reversed(history.ticks[at].begun):
            is_later = at == tick and before is not None and phase.index >= before
            if is_later or phase.instance != instance:
                continue
            if change := swaps.get(phase.index):
                was, now = stack_of(change.before), stack_of(change.after)
                if was.count(state) != now.count(state):
                    yield "pushed", at, phase
                elif change.source == state and len(now) > len(was):
                    yield "covered", at, phase
            elif phase.kind != "swap" and phase.state == state:
                yield phase.kind, at, phase
