"""The usual state-machine mistakes, as the source or a run shows them.

finding, wording     a finding, and its words
statements, calls    what a line does, and which calls are open at an event
source               what reading the source has found
changes              no state, two changes at once, hooks out of step
brief_states         states that last one tick by mistake
pairs                hooks that run twice, and pause without resume
reentry              a state that starts over on every tick
leftovers            a state's code that runs on after its transition
timers               timers and coroutines of a state that was left
unpaired             a state that is entered while it is still active
lost_requests        a request that changed nothing
strays               code that acts out of turn
"""

from collections.abc import Iterator

from visualizer.analysis.findings import (
    changes,
    leftovers,
    lost_requests,
    pairs,
    reentry,
    strays,
    timers,
    unpaired,
)
from visualizer.analysis.findings.brief_states import one_tick_states
from visualizer.analysis.findings.finding import Finding
from visualizer.analysis.findings.source import findings_in, source_findings
from visualizer.analysis.findings.wording import describe_finding
from visualizer.analysis.side import Side

__all__ = ["Finding", "describe_finding", "findings_in", "source_findings", "tick_findings"]


def tick_findings(side: Side, keys: bytes | bytearray, tick: int) -> Iterator[Finding]:
    """Yield the findings that the recording of `side` shows on `tick`.

    Some show only once the next tick is recorded, and every awaited hook has ended.
    """
    if side.recording.failure and tick == side.recording.last:
        return
    history = side.history
    yield from lost_requests.ways_back_to_itself(side, tick)
    yield from timers.outliving_calls(side, tick) if side.recording.is_detailed else ()
    for change in history.ticks[tick].changes:
        yield from unpaired.entered_while_active(side, tick, change)
        yield from lost_requests.asked_before_swap(side, tick, change)
        yield from strays.change_by_old_state(side, tick, change)
    yield from _in_detail(side, keys, tick) if side.recording.is_detailed else _in_game(side, tick)


def _in_game(side: Side, tick: int) -> Iterator[Finding]:
    """Find a change that skips the hooks, where the game is known to call them on other changes."""
    for change in side.history.ticks[tick].changes:
        if change.source and len(change.phases) == 1 and changes.has_called_hooks(side, change):
            yield from changes.missing_enter(side, tick, change)
            yield from changes.missing_exit(side, tick, change)


def _in_detail(side: Side, keys: bytes | bytearray, tick: int) -> Iterator[Finding]:
    """Find the mistakes that show only in a recording of every line."""
    history = side.history
    if tick == 1 and not any(t.key is not None and t.at(1) for t in history.tracks.values()):
        if not any(machine.mistakes for machine in side.machines):  # Those are the likelier cause.
            yield changes.no_state(side)
    yield from reentry.endless_reentries(side, keys, tick)
    yield from lost_requests.missed_presses(side, keys, tick)
    yield from strays.overwritten_work(side, tick)
    if not history.ticks[tick].phases:
        return
    yield from changes.double_transitions(side, tick)
    yield from one_tick_states(side, keys, tick)
    yield from pairs.doubled_hooks(side, tick)
    for change in history.ticks[tick].changes:
        yield from changes.nested_transition(side, tick, change)
        yield from changes.missing_enter(side, tick, change)
        yield from changes.missing_exit(side, tick, change)
        yield from changes.unknown_entered(side, tick, change)
        yield from pairs.missing_resume(side, tick, change)
        yield from leftovers.code_after_leaving(side, tick, change)
    for phase in history.ticks[tick].begun:
        if phase.kind != "swap":
            yield from changes.overlapping_hooks(side, tick, phase)
            yield from pairs.unpaired_stack_hook(side, tick, phase)
