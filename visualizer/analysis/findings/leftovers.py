"""Code of a state that runs on after its transition, and undoes what that did."""

import ast
from collections.abc import Iterator

from visualizer.analysis.findings.calls import CallStack, is_code_of, lines_of, stacks_of
from visualizer.analysis.findings.finding import Finding, cause_of, lasts
from visualizer.analysis.findings.statements import facts_of
from visualizer.analysis.side import Side
from visualizer.analysis.transitions import Transition
from visualizer.model.machine import Place
from visualizer.model.names import words


def code_after_leaving(side: Side, tick: int, change: Transition) -> Iterator[Finding]:
    """Find lines of the old state that run after `change` and overwrite a value that it set.

    A line is not reported if the value is set again later on this tick or the next.
    """
    source = change.source
    if change.swap.inside or not (tick and source and change.target and lasts(side, tick, change)):
        return
    facts, stacks = facts_of(side.program), stacks_of(side, tick)
    cause, work = cause_of(side, tick, change), None
    for index, place in lines_of(side, tick):
        line = facts.at(place)
        if index < change.phases[-1].index or not (line.sets or line.steps):
            continue
        if not (own := _running_on(side, stacks[change.swap.index], stacks[index], source)):
            continue
        work = work_of(side, tick, change) if work is None else work
        for name in sorted(work.keys() & {*line.sets, *line.steps}):
            done_at, done = work[name]
            # In the transition's own branch, a new value is a choice: a higher jump, say.
            if done_at >= index or not _overwrites(side, tick, name, work[name], (index, place)):
                continue
            if facts.in_block_of(own, cause) and not _restores(side, tick, name, index):
                continue
            if not _is_set_again(side, tick, index, name):
                arguments = (source, change.target, name, done.line)
                yield Finding("runs-after-leaving", place, arguments, tick + 1)


def _running_on(side: Side, at_swap: CallStack, now: CallStack, state: str) -> Place | None:
    """The line of `state`'s code that is still running after `state` was left, or None.

    That code is a function or a branch for the state. `at_swap` and `now` are the call stacks.
    """
    shared = [(a, b) for a, b in zip(at_swap, now, strict=False) if a.began == b.began]
    later = ((o.call.hook, side.history.name(o.call.owner)) for o in now[len(shared) :])
    if not shared or any(hook or owner not in (None, state) for hook, owner in later):
        return None
    then, still = shared[-1]
    place = side.history.place(still.at)
    branches = facts_of(side.program).at(side.history.place(then.at)).branches
    is_own = is_code_of(side, still.call, state) or place.line in branches.get(words(state), ())
    return place if is_own and then.at != still.at else None


def lines_of_change(side: Side, tick: int, change: Transition) -> Iterator[tuple[int, Place]]:
    """Yield the event index and line of each statement that ran as part of `change`.

    Those are the statements in its hooks, and in the block that holds its request.
    """
    facts, stacks = facts_of(side.program), stacks_of(side, tick)
    cause = cause_of(side, tick, change)
    hooks = {phase.index for phase in change.phases if phase.kind != "swap"}
    for index, place in lines_of(side, tick):
        is_beside = place.file == cause.file and facts.at(place).block == facts.at(cause).block
        if is_beside or any(opened.began in hooks for opened in stacks[index]):
            yield index, place


def work_of(side: Side, tick: int, change: Transition) -> dict[str, tuple[int, Place]]:
    """Find the scene or context attributes that are assigned as part of `change`.

    The result maps each name to the event index and line of its assignment. A line in a hook takes
    priority over a later line outside the hooks.
    """
    facts, stacks = facts_of(side.program), stacks_of(side, tick)
    lines = lines_of_change(side, tick, change)
    ranked = sorted(lines, key=lambda line: any(opened.call.hook for opened in stacks[line[0]]))
    return {name: (index, place) for index, place in ranked for name in facts.at(place).shared}


def written(side: Side, tick: int, index: int) -> dict[str, int]:
    """Find the scene fields that the statement at event `index` changed.

    The result maps the last part of each field's name to its index in `side.scene.fields`.
    """
    stacks, fields = stacks_of(side, tick), side.scene.fields
    return {
        fields[field].rpartition(".")[2]: field
        for at, field, _ in side.recording.values(tick).writes
        if field < len(fields) and index < at <= len(stacks) and stacks[at - 1] == stacks[index]
    }


def _overwrites(
    side: Side, tick: int, name: str, first: tuple[int, Place], second: tuple[int, Place]
) -> bool:
    if any(field.rpartition(".")[2] == name for field in side.scene.fields):
        return name in written(side, tick, second[0])
    # Other values are not recorded, so only two constants are known to differ.
    facts = facts_of(side.program)
    one, other = (facts.at(place).sets.get(name) for _, place in (first, second))
    are_constants = isinstance(one, ast.Constant) and isinstance(other, ast.Constant)
    is_shared = name in facts.at(second[1]).shared
    return is_shared and are_constants and vars(one)["value"] != vars(other)["value"]


def _restores(side: Side, tick: int, name: str, index: int) -> bool:
    """Whether event `index` changes field `name`, yet `tick` ends with its old value."""
    field, values = written(side, tick, index).get(name), side.recording.values
    return field is not None and values(tick).end[field] == values(tick - 1).end[field]


def _is_set_again(side: Side, tick: int, index: int, name: str) -> bool:
    facts = facts_of(side.program)
    later = [place for at, place in lines_of(side, tick) if at > index]
    later += [place for _, place in lines_of(side, tick + 1)]
    return any(name in facts.at(place).sets for place in later)
