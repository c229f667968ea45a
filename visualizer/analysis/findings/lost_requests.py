"""A request that changed nothing: it led back to its own state, came too early, or was missed."""

import ast
from collections.abc import Iterator

from visualizer.analysis.findings.calls import stacks_of
from visualizer.analysis.findings.finding import Finding, line_of
from visualizer.analysis.findings.statements import facts_of
from visualizer.analysis.side import Side
from visualizer.analysis.transitions import Transition
from visualizer.model.events import Change, Evaluation, top_of
from visualizer.model.machine import BACK
from visualizer.reading.flow.syntax import called
from visualizer.world.keys import BITS


def ways_back_to_itself(side: Side, tick: int) -> Iterator[Finding]:
    """Find a state whose own way back to the previous state leads to itself."""
    for event in side.recording.events(tick):
        if isinstance(event, Change) and event.before == event.after and event.edge is not None:
            edge = side.history.machine(event.machine or 0).edges[event.edge]
            state = side.history.name(top_of(event.after))
            if (edge.source, edge.target) == (state, BACK) and edge.site:
                yield Finding("back-to-itself", edge.site.place, (state,), tick)


def asked_before_swap(side: Side, tick: int, change: Transition) -> Iterator[Finding]:
    """Find an enter hook that runs before its state is set, and calls the code that will set it."""
    phases = side.history.ticks[tick].begun
    swap = phases.index(change.swap)
    hook = phases[swap - 1] if swap else change.swap
    if (hook.kind, hook.state, hook.instance) != ("enter", change.target, change.instance):
        return
    facts, place = facts_of(side.program), line_of(side, tick, change.swap)
    setter, body = facts.function_at(place), facts.function_at(line_of(side, tick, hook))
    for node in ast.walk(body) if setter and body and body is not setter else ():
        if isinstance(node, ast.Call) and setter and called(node) == setter.name and node.args:
            yield Finding("entered-too-early", place, (change.target, node.lineno), tick)
            return


def missed_presses(side: Side, keys: bytes | bytearray, tick: int) -> Iterator[Finding]:
    """Find a guard that only `fixed_update` tests, for a key that went down on the tick before."""
    values, history = side.recording.values, side.history
    if (
        tick < 2
        or not values(tick).fixed
        or values(tick - 1).fixed
        or history.is_eventful(tick - 1)
    ):
        return
    down = keys[tick - 2] & ~(keys[tick - 3] if tick > 2 else 0)
    names = {f"{name} pressed" for name, bit in BITS.items() if bit & down}
    for index, event in enumerate(side.recording.events(tick) if names else ()):
        if isinstance(event, Evaluation) and event.refuted:
            callers = stacks_of(side, tick)[index]
            is_fixed = bool(callers) and callers[0].call.function.endswith("fixed_update")
            for name in names.intersection(name for name, _ in event.operands) if is_fixed else ():
                yield Finding("missed-press", history.place(event), (name,), tick)
