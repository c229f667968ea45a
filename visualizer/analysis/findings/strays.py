"""Code out of turn: a state's while it is not current, or the context's over a state's."""

from collections.abc import Iterator

from visualizer.analysis.findings.calls import callers_of, lines_of, stacks_of
from visualizer.analysis.findings.finding import Finding
from visualizer.analysis.findings.statements import facts_of
from visualizer.analysis.side import Side
from visualizer.analysis.transitions import Transition
from visualizer.model.events import stack_of
from visualizer.model.machine import Place


def change_by_old_state(side: Side, tick: int, change: Transition) -> Iterator[Finding]:
    """Find a change that the code of a state asked for, ticks after that state was left."""
    history, place = side.history, change.chosen_at
    machine, track = history.machines[change.instance.machine], history.tracks[change.instance]
    is_explained = change.edge and not change.edge.learnt
    if is_explained or not (place and change.source) or history.counts[machine.name] > 1:
        return
    sources = {edge.source for edge in machine.edges if edge.site and edge.site.place == place}
    visited = {
        state
        for at, c in zip(track.ticks, track.currents, strict=True)
        if at < tick
        for state in stack_of(c)
    }
    recent = (*stack_of(track.at(tick - 1)), *stack_of(track.at(tick - 2)), change.source)
    if len(sources) != 1 or not sources <= visited.difference(recent):
        return
    facts, (old,) = facts_of(side.program), sources

    def state_at(place: Place) -> str | None:
        return history.name(facts.class_at(place))

    callers = set(map(state_at, callers_of(side, tick, change.swap.index)))
    if state_at(place) == old and callers <= {old, None} and not facts.is_base(place):
        yield Finding("outlives-state", place, (old, change.source), tick, case="listener")


def overwritten_work(side: Side, tick: int) -> Iterator[Finding]:
    """Find a line of the context that always replaces a field which a state has just set."""
    writes, fields = side.recording.values(tick).writes, side.scene.fields
    last: dict[int, int] = {}
    for at, field, _ in writes if len({field for _, field, _ in writes}) < len(writes) else ():
        if field in last and field < len(fields):
            yield from _overwritten(side, tick, fields[field].rpartition(".")[2], last[field], at)
        last[field] = at


def _overwritten(side: Side, tick: int, name: str, first: int, second: int) -> Iterator[Finding]:
    """Judge two writes of the field `name`, which were seen at the events `first` and `second`."""
    history, facts, stacks = side.history, facts_of(side.program), stacks_of(side, tick)
    if not first or second > len(stacks) or not (stacks[first - 1] and stacks[second - 1]):
        return
    setting, other = stacks[first - 1], stacks[second - 1]
    state, earlier = history.name(setting[-1].call.owner), history.place(setting[-1].at)
    if not state or any(history.name(opened.call.owner) for opened in other):
        return
    line = facts.at(place := history.place(other[-1].at))
    is_always = not any(facts.at(history.place(opened.at)).around for opened in other)
    between = (facts.at(at) for index, at in lines_of(side, tick) if first <= index < second)
    is_read = any(name in one.reads for one in between)
    if is_always and name in line.sets and name in facts.at(earlier).sets and not is_read:
        yield Finding("overwritten", place, (name, state, earlier.line), tick)
