"""States that last one tick by mistake: a flicker, or a detour. Many others are meant to."""

from collections.abc import Iterator

from visualizer.analysis.findings.calls import lines_of
from visualizer.analysis.findings.finding import Finding, cause_of, is_compared
from visualizer.analysis.findings.statements import facts_of
from visualizer.analysis.side import Side
from visualizer.analysis.transitions import Instance, Transition
from visualizer.model.machine import ANY, Machine
from visualizer.model.names import words

_LONGEST_CYCLE = 6
_ALWAYS = {"always", "true", "lambda", "tick", "auto", "next", "done", "update"}
"""The words that label a row of a transition table that is taken unconditionally."""


def one_tick_states(side: Side, keys: bytes | bytearray, tick: int) -> Iterator[Finding]:
    if tick < 3 or len(set(bytes(tick == 3) + keys[max(tick - 4, 0) : tick])) > 1:
        return
    ticks = side.history.ticks
    exits = {change.instance: change for change in reversed(ticks[tick].changes)}
    for entered in {change.instance: change for change in ticks[tick - 1].changes}.values():
        left = exits.get(entered.instance)
        if not (left and entered.target and is_compared(side.history, entered)):
            continue
        if side.history.machines[entered.instance.machine].mistakes:
            continue  # Those are the likelier cause.
        if _is_detour(side, entered, left) or _flickers(side, tick, left):
            if not _is_meant(side, tick - 1, entered, left):
                states = (entered.target, entered.source, left.target)
                yield Finding("one-tick-state", cause_of(side, tick - 1, entered), states, tick)


def _is_detour(side: Side, entered: Transition, left: Transition) -> bool:
    """Whether a state was a needless detour between two states that an edge joins directly.

    That is so if the state was left for the same reason that it was entered.
    """
    machine = side.history.machines[entered.instance.machine]
    direct = (e for e in machine.edges if e.target == left.target and e.source != ANY)
    if left.target == entered.source or not any(machine.leaves(e, entered.source) for e in direct):
        return False
    if left.values:
        return set(left.values) <= set(entered.values)
    return bool(left.edge and entered.edge and left.edge.label in entered.edge.label.split(", "))


def _flickers(side: Side, tick: int, left: Transition) -> bool:
    """Whether `left` completes a cycle of states that each lasted only one tick.

    A cycle does not count if one of its states is meant to be brief.
    """
    for earlier in range(tick - 1, max(tick - _LONGEST_CYCLE, 0), -1):
        entered = _last_change(side, earlier, left.instance)
        after = _last_change(side, earlier + 1, left.instance)
        if not entered or not after or _is_meant(side, earlier, entered, after):
            return False
        if entered.target == left.target:
            return True
    return False


def _last_change(side: Side, tick: int, instance: Instance) -> Transition | None:
    changes = reversed(side.history.ticks[tick].changes)
    return next((change for change in changes if change.instance == instance), None)


def _is_meant(side: Side, tick: int, entered: Transition, left: Transition) -> bool:
    """Whether the state that `entered` leads to is brief by design, and not by mistake.

    It is if it always leaves, or if the guards of `left` read a timer that was set on `tick`.
    """
    if _always_leaves(side.history.machines[entered.instance.machine], entered.target):
        return True
    facts = facts_of(side.program)
    guards = left.edge.guards if left.edge else ()
    timers = facts.timers & {name for g in guards for name in facts.at(g.test.place).reads}
    return any(timers & facts.at(place).sets.keys() for _, place in lines_of(side, tick))


def _always_leaves(machine: Machine, state: str | None) -> bool:
    edges = [e for e in machine.edges if e.source == state != e.target and not e.learnt]
    if any(not e.guards and (not e.label or set(words(e.label)) <= _ALWAYS) for e in edges):
        return True
    outcomes = {(e.guards[0].test, e.guards[0].expected) for e in edges if len(e.guards) == 1}
    return any((test, not expected) in outcomes for test, expected in outcomes)
