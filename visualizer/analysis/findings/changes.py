"""Changes that go wrong as they are made: none at all, two at once, or out of step with hooks."""

from collections.abc import Iterator
from itertools import pairwise

from visualizer.analysis.findings.calls import deferred_depth, lines_of, stacks_of
from visualizer.analysis.findings.finding import Finding, cause_of, is_compared, line_of
from visualizer.analysis.findings.source import unknown_state
from visualizer.analysis.findings.statements import facts_of
from visualizer.analysis.history import History
from visualizer.analysis.side import Side
from visualizer.analysis.transitions import LEAVING, Phase, Transition
from visualizer.model.events import Call, Change, Line, Return, stack_of, top_of
from visualizer.model.machine import ANY, BACK, Machine, Place
from visualizer.model.names import words


def no_state(side: Side) -> Finding:
    returns = [event for event in side.recording.events(0) if isinstance(event, Return)]
    place = side.history.place(returns[-1]) if returns else Place(side.program.main.file, 1)
    return Finding("no-state", place, tick=1)


def double_transitions(side: Side, tick: int) -> Iterator[Finding]:
    changes = [c for c in side.history.ticks[tick].changes if c.source and c.target and tick]
    for first, second in pairwise(sorted(changes, key=lambda change: change.instance)):
        is_one_update = (first.instance, first.swap.update) == (second.instance, second.swap.update)
        # Replacing the top of a stack, or unwinding it, takes several changes.
        is_meant = first.is_pop or first.swap.inside or second.swap.inside
        if not is_one_update or is_meant or not is_compared(side.history, first):
            continue
        excuses = (_is_by_timer, _is_by_loop, _is_worked_out, _are_independent)
        if not any(excuse(side, tick, first, second) for excuse in excuses):
            states = (first.source, first.target, second.target)
            yield Finding("double-transition", cause_of(side, tick, second), states, tick)


def _are_independent(side: Side, tick: int, first: Transition, second: Transition) -> bool:
    """Whether two transitions would end in the same state if their order were reversed.

    For example, running and then aiming reaches RunAim, and so does aiming and then running.
    """
    if not (first.edge and second.edge) or first.source == second.target:
        return False
    edges = side.history.machines[first.instance.machine].edges
    one, other = first.edge.label, second.edge.label
    between = {e.target for e in edges if (e.source, e.label) == (first.source, other)}
    between -= {first.source, first.target, second.target}
    return any(e.source in between and (e.target, e.label) == (second.target, one) for e in edges)


def _is_by_timer(side: Side, tick: int, first: Transition, second: Transition) -> bool:
    """Whether a timer made exactly one of two transitions. They may share a tick by chance."""
    stacks = stacks_of(side, tick)
    one, other = stacks[first.swap.index], stacks[second.swap.index]
    depths = deferred_depth(side, one), deferred_depth(side, other)
    return (depths[0] is None) != (depths[1] is None)


def _is_by_loop(side: Side, tick: int, first: Transition, second: Transition) -> bool:
    """Whether a `while` loop, such as `while state != old:`, repeats between two transitions."""
    lines = (p for at, p in lines_of(side, tick) if first.swap.index < at < second.swap.index)
    return any(facts_of(side.program).at(place).begins_loop for place in lines)


def _is_worked_out(side: Side, tick: int, first: Transition, second: Transition) -> bool:
    """Whether two transitions look like setting a default state and then overriding it.

    The machine must have an unconditional edge from any state, and neither may run a hook.
    """
    edges = side.history.machines[first.instance.machine].edges
    has_default = any(edge.source == ANY and not (edge.label or edge.learnt) for edge in edges)
    return has_default and len(first.phases) == len(second.phases) == 1


def nested_transition(side: Side, tick: int, change: Transition) -> Iterator[Finding]:
    hook = change.swap.inside
    if not hook or hook.instance != change.instance or hook.kind not in ("enter", "exit"):
        return
    call = side.recording.events(tick)[hook.index]
    # A hook that installs its own state, or clears it, is the swap itself. So is `exit_game()`.
    is_swap = (hook.kind, hook.state) == ("enter", change.target) or change.is_pop
    is_named_exit = hook.kind == "exit" and isinstance(call, Call) and call.state != call.owner
    if change.target and not (is_swap or is_named_exit or _ends_enter(side, tick, change, hook)):
        arguments = (change.target, hook.state, hook.kind)
        yield Finding("nested-transition", cause_of(side, tick, change), arguments, tick)


def _ends_enter(side: Side, tick: int, change: Transition, hook: Phase) -> bool:
    """Whether `change` is the last thing that an enter hook, and the change that called it, do."""
    stacks, phases = stacks_of(side, tick), side.history.ticks[tick].begun
    swaps = [
        p for p in phases if p.kind == "swap" and p.index < hook.index and p.state == hook.state
    ]
    outer = stacks[change.swap.index][max(len(stacks[hook.index]) - 2, 0) :]
    inner = {opened.began for opened in stacks[change.swap.index][len(stacks[hook.index]) :]}
    later = (stacks[at] for at, _ in lines_of(side, tick) if at > change.swap.index)
    calls = ({opened.began for opened in stack} for stack in later)
    goes_on = any(outer[0].began in own and not own & inner for own in calls)
    return hook.kind == "enter" and bool(swaps) and bool(inner) and not goes_on


def missing_enter(side: Side, tick: int, change: Transition) -> Iterator[Finding]:
    history = side.history
    states = history.machines[change.instance.machine].states
    # The first state has no exit hook to miss either, so an empty enter hook is no loss.
    entered = (state for state in states if state.name == change.target)
    has_hook = any(state.has_enter and (change.source or state.enter_works) for state in entered)
    if not has_hook or (due := _enter_due(side, tick)) is None:
        return
    hooks = (hook for t in range(tick, due + 1) for hook in _hooks_of(history, t, change))
    if any(hook.kind == "enter" for hook in hooks) or _is_shared(history, tick, due, change):
        return
    if not _is_uncovered(side, tick, change):
        yield Finding("missing-enter", line_of(side, tick, change.swap), (change.target,), due)


def missing_exit(side: Side, tick: int, change: Transition) -> Iterator[Finding]:
    """Yield a finding if `change` leaves a state for good, but skips its non-empty exit hook."""
    history, state = side.history, change.source
    machine = history.machines[change.instance.machine]
    if not tick or not any(other.name == state and other.exit_works for other in machine.states):
        return
    before, after = stack_of(change.before), stack_of(change.after)
    if after.count(str(state)) >= before.count(str(state)) or _may_go_back(machine, change):
        return
    if (due := _enter_due(side, tick)) is None:
        return
    # An awaited exit may have begun many ticks before its swap.
    awaited = [hook.since for hook in history.awaited(tick - 1) if hook.state == state]
    summaries = history.ticks[min(awaited, default=tick - 1) : due + 1]
    if not any(p.kind in LEAVING and p.state == state for s in summaries for p in s.phases):
        yield Finding("missing-exit", line_of(side, tick, change.swap), (state,), due)


def has_called_hooks(side: Side, change: Transition) -> bool:
    """Whether one of the first changes of the instance of `change` ran a hook."""
    history = side.history
    first = (history.ticks[tick].changes for tick in history.tracks[change.instance].ticks[:4])
    return any(c.instance == change.instance and c.phases[1:] for own in first for c in own)


def _may_go_back(machine: Machine, change: Transition) -> bool:
    """Whether the state that `change` enters has an edge back to whichever state came before.

    Such a state may only be interrupting the old one. A change to a stack does not count.
    """
    ways_back = (edge for edge in machine.edges if edge.target == BACK)
    is_interruption = any(machine.leaves(edge, change.target) for edge in ways_back)
    return is_interruption and isinstance(change.after, str) and not change.is_pop


def _is_shared(history: History, tick: int, due: int, change: Transition) -> bool:
    """Whether every entry to `change.target` has a call of its enter hook, by any instance.

    Entries and calls are counted from `tick` to `due`. Several instances may share a state object.
    """
    summaries = history.ticks[tick : due + 1]
    enters = sum(p.kind == "enter" and p.state == change.target for s in summaries for p in s.begun)
    return enters >= sum(other.target == change.target for s in summaries for other in s.changes)


def _hooks_of(history: History, tick: int, change: Transition) -> list[Phase]:
    """The calls, on `tick`, of the enter and exit hooks of the state that `change` leads to."""
    return [
        phase
        for phase in history.ticks[tick].phases
        if phase.kind in ("enter", "exit") and phase.state == change.target
        if phase.instance in (change.instance, None)
    ]


def _is_uncovered(side: Side, tick: int, change: Transition) -> bool:
    """Whether `change` goes back to a state that was only interrupted: its exit hook never ran."""
    history = side.history
    unresolved = [span.place for span in history.machines[change.instance.machine].unresolved]
    goes_back = change.is_pop or (change.edge and change.edge.target == BACK)
    if not goes_back and change.chosen_at not in unresolved:
        return False
    earlier = (t for t in reversed(history.eventful) if t <= tick)
    hooks = (hook for t in earlier for hook in reversed(_hooks_of(history, t, change)))
    return next((hook.kind for hook in hooks), None) == "enter"


def _enter_due(side: Side, tick: int) -> int | None:
    """The deadline for the enter hook of a transition on `tick`, or None if not yet recorded.

    It is the tick after `tick`, or the tick after an awaited hook ends.
    """
    return next((t + 1 for t in range(tick, side.last_whole) if not side.history.awaited(t)), None)


def unknown_entered(side: Side, tick: int, change: Transition) -> Iterator[Finding]:
    event = side.recording.events(tick)[change.swap.index]
    raw = top_of(event.after) if isinstance(event, Change) else None
    for typo in side.history.machines[change.instance.machine].unknown:
        if raw and words(raw) == words(typo.name) and _has_run(side, tick, typo.place):
            yield unknown_state(typo, tick)


def _has_run(side: Side, tick: int, place: Place) -> bool:
    """Whether the line at `place` ran on `tick` or the tick before.

    The tick before counts because some machines change state a tick late.
    """
    events = (*side.recording.events(max(tick - 1, 0)), *side.recording.events(tick))
    lines = (event for event in events if isinstance(event, Line))
    return any(
        side.history.place(line).file == place.file and line.line <= place.line <= line.last_line
        for line in lines
    )


def overlapping_hooks(side: Side, tick: int, hook: Phase) -> Iterator[Finding]:
    history = side.history
    before = history.awaited(tick - 1)
    for other in history.ticks[tick].awaited(before, tick, hook.index):
        if other.state != hook.state and hook.instance and other.instance == hook.instance:
            arguments = (hook.state, hook.kind, other.state, other.kind)
            yield Finding("overlapping-hooks", line_of(side, tick, hook), arguments, tick)
            return
