"""Partial credit: which of the reference's edges a submission takes where the reference does."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from visualizer.analysis.difference import differing_fields, differing_paths
from visualizer.analysis.run import Run
from visualizer.analysis.side import ControllerSide
from visualizer.grading.assessment import Assessment
from visualizer.grading.pattern.evidence import Evidence
from visualizer.grading.pattern.rules import Move, listed
from visualizer.grading.scheme import ChangeLog, KeyedEdge, MarkScheme, Taking, log_of
from visualizer.hosts.lesson.jobs import Setup
from visualizer.model.events import Current, top_of
from visualizer.model.names import words


class Trial(Struct, frozen=True):
    """The results of playing the scheme's key scripts on a submitted file."""

    followed: set[KeyedEdge]
    """The edges that the file took where the reference does."""
    wrong_work: list[str]
    """The states in which, or on the way into which, the file changes the scene wrongly."""
    evidence: Evidence


def with_credit(
    result: Assessment, scheme: MarkScheme, trial: Trial, misplaced: set[Move]
) -> Assessment:
    """Return a copy of `result` that includes its partial credit and the reasons for deductions.

    `misplaced` are the changes of state that are not decided by the state being left.
    """
    edges = len(scheme.edges)
    if result.passed:
        return replace(result, transitions=(edges, edges))
    undecided = {e for e in trial.followed if any(t.move in misplaced for t in scheme.edges[e])}
    right = trial.followed - undecided
    reasons = [f"Wrong, or never reached: {e}" for e in scheme.edges if e not in trial.followed]
    reasons += [f"Not decided by its own state: {e}" for e in scheme.edges if e in undecided]
    given_states = {end for _, edge in scheme.given for end in (edge.source, edge.target)}
    adds_state = not undecided and any(s not in given_states for _, s in trial.evidence.states)
    most = max(edges - max(len(trial.wrong_work), 1), 0)
    if right and right <= scheme.given and not adds_state:
        most = 0
        reasons.append("The transitions that you were given count once you have added to them.")
    elif len(right) > most and trial.wrong_work:
        reasons.append(f"One less for each state whose work is wrong: {listed(trial.wrong_work)}.")
    elif len(right) > most:
        reasons.append("One less, as only a file that passes has them all.")
    return replace(result, transitions=(min(len(right), most), edges), deductions=tuple(reasons))


def try_edges(setup: Setup, scheme: MarkScheme, renames: Mapping[str, str]) -> Trial:
    """Play the scheme's key scripts on a student's file, to see which edges it gets right.

    Each tick starts with the scene's fields set as they are for the reference.
    """
    guided = replace(setup, quiet=True, outputs=True, guide=scheme.judge.reference)
    side = ControllerSide("", guided, renames=renames)
    evidence, logs = Evidence(side), []
    stuck_in: set[tuple[object, str]] = set()
    with Run([side]) as run:
        for script, wanted in zip(scheme.scripts, scheme.logs, strict=True):
            # Being stuck is slow, so a script stops short of the state in which that happened.
            run.use_keys(script[: _tick_before(stuck_in, wanted, len(script))])
            run.record()
            if side.has_hung:
                stuck_in.update(_tops(wanted, run.last).items())
            logs.append(log_of(side))
            evidence.add_recording()
    followed = {
        edge
        for edge, takings in scheme.edges.items()
        if _follows(edge.key, takings, scheme.logs, logs)
    }
    return Trial(followed, _wrong_work(scheme.logs, logs), evidence)


def _tick_before(states: set[tuple[object, str]], log: ChangeLog, last: int) -> int:
    """The tick before `log` first enters any of `states`, or `last` if it enters none."""
    ticks = (tick for tick, key, now in log.changes if (words(key), top_of(now)) in states)
    return max(min(ticks, default=last + 1) - 1, 0)


def _follows(
    key: str, takings: Sequence[Taking], reference: Sequence[ChangeLog], logs: Sequence[ChangeLog]
) -> bool:
    """Whether the student's file takes one of the reference's edges when the reference does.

    `takings` are the ticks on which the reference takes it. Only those count where the file's
    earlier changes of state match the reference's best.
    """
    results = defaultdict(list)
    for script, tick, _ in takings:
        wanted, found = _changes(reference[script], key), _changes(logs[script], key)
        pasts = [[(t, top_of(now)) for t, now in side if t < tick] for side in (wanted, found)]
        states = [past[-1][1] if past else None for past in pasts]
        ticks = len(logs[script].values)
        if ticks >= tick and states[0] == states[1]:
            closeness = (pasts[0] == pasts[1], pasts[0][-1:] == pasts[1][-1:])
            differs = differing_paths({key: _path(wanted, tick)}, {key: _path(found, tick)})
            results[closeness].append(ticks > tick and not differs)
    return bool(results) and all(results[max(results)])


def _changes(log: ChangeLog, key: str) -> list[tuple[int, Current]]:
    return [(tick, now) for tick, other, now in log.changes if words(other) == words(key)]


def _path(changes: Sequence[tuple[int, Current]], tick: int) -> list[Current]:
    before = [None, *(now for t, now in changes if t < tick)]
    return [before[-1], *(now for t, now in changes if t == tick)]


def _wrong_work(reference: Sequence[ChangeLog], logs: Sequence[ChangeLog]) -> list[str]:
    """The names of the states to blame for setting the scene's fields wrongly.

    It looks at ticks where the file's states match the reference's but its fields do not, and
    blames as few states as it can. A wrong exit shows on ticks that all begin in one state, and a
    wrong enter on ticks that all end in one.
    """
    ends: dict[object, tuple[set[str], set[str]]] = defaultdict(lambda: (set(), set()))
    for wanted, found in zip(reference, logs, strict=True):
        for tick, (one, other) in enumerate(zip(wanted.values, found.values, strict=False)):
            if differing_fields(one, {field: other[field] for field in one if field in other}):
                states = [_tops(wanted, at) for at in (max(tick - 1, 0), tick)]
                if states == [_tops(found, at) for at in (max(tick - 1, 0), tick)]:
                    for key, before in states[0].items():
                        ends[key][0].add(before)
                        ends[key][1].add(states[1].get(key, before))
    return sorted(min((end for both in ends.values() for end in both), key=len, default=()))


def _tops(log: ChangeLog, tick: int) -> dict[object, str]:
    return {words(key): str(top_of(now)) for at, key, now in log.changes if at <= tick}
