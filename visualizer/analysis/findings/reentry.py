"""A state that is entered anew on every tick, so that its timer never gets anywhere."""

from collections.abc import Iterator
from functools import lru_cache

from visualizer.analysis.findings.calls import lines_of, stacks_of
from visualizer.analysis.findings.finding import Finding
from visualizer.analysis.findings.statements import facts_of
from visualizer.analysis.side import Side
from visualizer.analysis.transitions import Instance
from visualizer.model.events import Call, Change, Event, top_of
from visualizer.model.machine import Place
from visualizer.reading.states.vocabulary import is_kept_up

REPEATS = 10
"""How many ticks in a row, on the same keys, make a re-entry a mistake. A press is over by then."""


def endless_reentries(side: Side, keys: bytes | bytearray, tick: int) -> Iterator[Finding]:
    first = tick - REPEATS + 1
    if first < 1 or keys[first - 1 : tick].count(keys[tick - 1 : tick]) < REPEATS:
        return
    for instance, index in _reentries(side, tick).items():
        state = top_of(side.history.current(instance, tick))
        # Only where the repeats first come to that many, so that a long hold is one finding.
        is_old = first > 1 and keys[first - 2] == keys[first - 1]
        if not state or is_kept_up(state) or (is_old and instance in _reentries(side, first - 1)):
            continue
        if all(instance in _reentries(side, earlier) for earlier in range(first, tick)):
            place = _cause(side, tick, index)
            restarted = _restarted(side, tick, index, place, state)
            if timers := restarted & _needed(side, tick, instance, state):
                yield Finding("endless-reentry", place, (state, min(timers)), tick)


@lru_cache(maxsize=256)
def _same_again(events: tuple[Event, ...]) -> list[tuple[int, int]]:
    changes = ((at, event) for at, event in enumerate(events) if isinstance(event, Change))
    return [(change.instance, at) for at, change in changes if change.before == change.after]


def _reentries(side: Side, tick: int) -> dict[Instance, int]:
    """Map each instance that re-enters its current state on `tick` to the index of that event."""
    history, summary = side.history, side.history.ticks[tick]
    found = {p.instance: p.index for p in summary.begun if p.kind == "enter"}
    found |= {history.instance(n): at for n, at in _same_again(side.recording.events(tick))}
    changed = {change.instance for change in summary.changes}
    return {instance: at for instance, at in found.items() if instance and instance not in changed}


def _cause(side: Side, tick: int, index: int) -> Place:
    event = side.recording.events(tick)[index]
    if isinstance(event, Change) and event.chosen_at:
        file, line = event.chosen_at
        return Place(side.program.sources[file].file, line)
    stack = stacks_of(side, tick)[index]
    return side.history.place(stack[-2].at if isinstance(event, Call) and stack[1:] else event)


def _restarted(side: Side, tick: int, index: int, cause: Place, state: str) -> set[str]:
    """The names of the timers that are set when `state` is re-entered on `tick`.

    A timer counts if the state's hooks or constructor set it, or the block that re-enters does.
    """
    facts, stacks, history = facts_of(side.program), stacks_of(side, tick), side.history
    swap = history.place(side.recording.events(tick)[index])

    def is_entering(call: Call) -> bool:
        is_hook = call.hook or call.function.endswith(("__init__", "__post_init__"))
        return bool(is_hook) and history.name(call.state or call.owner) == state

    return facts.timers & {
        name
        for at, place in lines_of(side, tick)
        if facts.at(place).block in (facts.at(cause).block, facts.at(swap).block)
        or any(is_entering(opened.call) for opened in stacks[at])
        for name in facts.at(place).sets
    }


def _needed(side: Side, tick: int, instance: Instance, state: str) -> set[str]:
    """The names of the variables that `state` tests in order to leave, or uses as counters.

    A counter is advanced on `tick`, and is also read by another line that is not a guard.
    """
    facts, machine = facts_of(side.program), side.history.machines[instance.machine]
    ways_out = [e for e in machine.edges if machine.leaves(e, state) and e.target != state]
    tested = {name for e in ways_out for g in e.guards for name in facts.at(g.test.place).reads}
    guards = {guard.test.place for edge in machine.edges for guard in edge.guards}
    ran = [facts.at(place) for _, place in lines_of(side, tick) if place not in guards]
    read = {name for line in ran for name in line.reads - line.steps}
    return tested | (read & {name for line in ran for name in line.steps})
