"""Timers and coroutines that still act after the state that started them was left."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from visualizer.analysis.findings.calls import deferred_depth, is_code_of, lines_of, stacks_of
from visualizer.analysis.findings.finding import Finding, cause_of
from visualizer.analysis.findings.leftovers import lines_of_change, work_of, written
from visualizer.analysis.findings.statements import facts_of
from visualizer.analysis.side import Side
from visualizer.analysis.transitions import Instance, Transition
from visualizer.model.events import Call, stack_of, top_of
from visualizer.model.machine import Place

_LONGEST_TIMER = 600
"""How many ticks to look back for the line that started a timer."""


def outliving_calls(side: Side, tick: int) -> Iterator[Finding]:
    """Find callbacks and coroutines that still act after the state that started them has ended.

    One is reported if it changes the state, or overwrites a field set by the latest transition.
    """
    history = side.history
    effects: list[tuple[int, Transition | None]]
    effects = [(change.swap.index, change) for change in history.ticks[tick].changes]
    effects += [(at - 1, None) for at, _, _ in side.recording.values(tick).writes if at]
    if tick < 2 or not effects:
        return
    stacks = stacks_of(side, tick)
    for index, change in effects:
        stack = stacks[index] if index < len(stacks) else ()
        depth = deferred_depth(side, stack)
        if depth is None or any(opened.call.hook for opened in stack):
            continue
        if change:
            yield from _outliving_lambda(side, tick, change)
        for instance in [change.instance] if change else history.tracks:
            current = top_of(history.current(instance, tick - 1))
            started = _started(side, tick, instance, stack[depth].call)
            if not current or not started or (change and change.target == started[0]):
                continue
            what = "the state" if change else _spoilt(side, tick, instance, index)
            if what:
                arguments = (started[0], started[1].line, what, current)
                at = stack[depth if change else -1].at
                yield Finding("outlives-state", history.place(at), arguments, tick)


def _started(side: Side, tick: int, instance: Instance, call: Call) -> tuple[str, Place] | None:
    """The state that started the timer or coroutine `call`, and the line where it did so.

    None if that state is still current, or if the call is meant to outlive it.
    """
    history, facts = side.history, facts_of(side.program)
    machine, name = history.machines[instance.machine], call.function.rpartition(".")[2]
    state = next((s.name for s in machine.states if is_code_of(side, call, s.name)), None)
    copies = [other for other in history.tracks if other.machine == instance.machine]
    currents = (history.current(other, at) for other in copies for at in (tick - 1, tick))
    if not state or any(state in machine.lineage(s) for c in currents for s in stack_of(c)):
        return None

    def starts(place: Place) -> bool:
        return name in facts.at(place).reads

    track = history.tracks[instance]
    now = bisect_left(track.ticks, tick)
    stay = next((at for at in reversed(range(now - 1)) if track.currents[at] == state), None)
    if stay is None or tick - (left := track.ticks[stay + 1]) > _LONGEST_TIMER:
        return None
    # What a state starts on its way out is meant to outlive it, as is what leads it on.
    for change in history.ticks[left].changes:
        callers = (opened.call.function for opened in stacks_of(side, left)[change.swap.index])
        lines = (place for _, place in lines_of_change(side, left, change))
        if change.source == state and (call.function in callers or any(map(starts, lines))):
            return None
    if any(starts(place) for _, place in lines_of(side, tick)):
        return None
    ticks = range(max(track.ticks[stay], left - _LONGEST_TIMER, 1), left + 1)
    found = (place for at in ticks for _, place in lines_of(side, at) if starts(place))
    return next(((state, place) for place in found), None)


def _spoilt(side: Side, tick: int, instance: Instance, index: int) -> str | None:
    """The name of a field that the last transition set and event `index` overwrites, or None."""
    history, track = side.history, side.history.tracks[instance]
    entered = track.ticks[bisect_left(track.ticks, tick) - 1]
    change = [c for c in history.ticks[entered].changes if c.instance == instance][-1]
    names = written(side, tick, index).keys() & work_of(side, entered, change)
    return min(names, default=None)


def _outliving_lambda(side: Side, tick: int, change: Transition) -> Iterator[Finding]:
    """Yield a finding if a lambda made `change` after the state that created it had been left.

    A recording has no call for a lambda, so the sign is a transition for which the current state
    has no edge.
    """
    history, facts = side.history, facts_of(side.program)
    machine, track = history.machines[change.instance.machine], history.tracks[change.instance]
    copies = sum(other.machine == machine.name for other in history.tracks)
    edges = [edge for edge in machine.edges if edge.target == change.target and not edge.learnt]
    lambdas = {e.site.place: e for e in edges if e.site and facts.at(e.site.place).has_lambda}
    if not lambdas or copies > 1 or (change.edge and not change.edge.learnt):
        return
    ticks = range(tick - 1, max(tick - _LONGEST_TIMER, 0), -1)
    runs = ((at, place) for at in ticks for _, place in lines_of(side, at) if place in lambdas)
    if not (run := next(runs, None)):
        return
    started, place = run
    state, after = top_of(track.at(started)), bisect_right(track.ticks, started)
    if state == change.source or (left := track.ticks[after]) == tick:
        return
    causes = (cause_of(side, started, other) for other in history.ticks[started].changes)
    is_own = lambdas[place].source == state or any(facts.in_block_of(place, c) for c in causes)
    # Several timers may take a machine through its states, one after the other.
    stacks = (stacks_of(side, left)[other.swap.index] for other in history.ticks[left].changes)
    if is_own and all(deferred_depth(side, stack) is None for stack in stacks):
        yield Finding(
            "outlives-state", place, (state, place.line, "the state", change.source), tick
        )
