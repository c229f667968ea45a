"""statelab trace"""

import math
import sys
from collections.abc import Iterator
from typing import Any

import click
from msgspec.structs import asdict

from visualizer.analysis.history import History
from visualizer.analysis.host import Host
from visualizer.analysis.run import Run
from visualizer.analysis.sentences import describe_difference, show_value
from visualizer.analysis.side import Side
from visualizer.analysis.transitions import Awaited, Phase, Transition
from visualizer.commands import options
from visualizer.commands.output import BAD, complain, say, say_json
from visualizer.course.catalogue import find_lesson, lessons_in
from visualizer.course.lesson import Lesson
from visualizer.course.pages import slides_of
from visualizer.course.what_if import Places, switched_off
from visualizer.errors import InputError, counted
from visualizer.model.events import Value, stack_of
from visualizer.world.keys import key_names


@click.command()
@options.target
@options.keys
@options.off
@options.scene
@options.seed
@options.rename
@options.as_json
def command(
    target: tuple[str, ...],
    keys: bytes | None,
    off: Places,
    scene: str | None,
    seed: int,
    renames: dict[str, str],
    as_json: bool,
) -> None:
    """Print what happened, tick by tick. For a folder of lessons, in each of them."""
    targets = [(name,) for name in lessons_in(target[0])] if len(target) == 1 else [target]
    sound = []
    for each in targets:
        heading = {} if each == target else {"lesson": each[0]}
        if heading and not as_json:
            say(f"{each[0]}:")
        try:
            lesson = switched_off(find_lesson(each, scene, seed), off)
            sound.append(_trace(lesson, keys, renames, as_json, heading))
        except InputError as error:
            if not heading:
                raise
            complain(error)
            sound.append(False)
    sys.exit(0 if all(sound) else BAD)


def _trace(
    lesson: Lesson,
    keys: bytes | None,
    renames: dict[str, str],
    as_json: bool,
    heading: dict[str, str],
) -> bool:
    """Print one lesson's trace, and return whether nothing failed."""
    with lesson.start(keys, renames, line_values=False) as run:
        run.record()
        if not as_json:
            _print_text(run)
        for event in trace_events(run) if as_json else ():
            say_json(heading | event)
        failures = list(dict.fromkeys(run.failures.values()))
        if not failures and (undrawn := run.drawing_failure()):
            failures = [undrawn]
    if keys is None and not failures and (problem := slides_of(lesson, renames).problem):
        raise InputError(problem)
    for failure in failures:
        complain(failure)
    return not failures


def trace_events(run: Host) -> Iterator[dict[str, Any]]:
    ticks = {tick for side in run.sides for tick in side.history.eventful if tick <= run.last}
    for tick in sorted(ticks):
        for side in run.sides:
            summary, when = side.history.ticks[tick], {"tick": tick, "side": side.name}
            changes = {change.swap: change for change in summary.changes}
            for phase in summary.begun:
                if phase.instance and not run.is_shown(phase.instance.machine):
                    continue
                if phase in changes:
                    yield when | _change_event(changes[phase])
                elif phase.suspended:
                    yield when | _hook_event(phase) | {"until": _until(side, tick, phase, run.last)}
                elif phase.kind != "swap":
                    yield when | _hook_event(phase)
    for side in run.sides:
        if (failure := side.recording.failure) and side.recording.last == run.last:
            yield {"tick": run.last, "side": side.name, "event": "error", **asdict(failure)}


def _change_event(change: Transition) -> dict[str, Any]:
    edge, place = change.edge, change.chosen_at
    event = {
        "event": "change",
        "from": change.source,
        "to": change.target,
        "machine": change.instance.machine,
        "instance": change.instance.number,
        "file": place and place.file,
        "line": place and place.line,
        "label": edge.text if edge and not edge.learnt else None,
        "values": {name: _as_json(value) for name, value in change.values},
    }
    is_stack = isinstance(change.after or change.before, tuple)
    return event | {"stack": stack_of(change.after)} if is_stack else event


def _as_json(value: Value) -> Value:
    """Convert infinity and NaN to text, since JSON cannot hold them. Other values are unchanged."""
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def _hook_event(hook: Phase) -> dict[str, Any]:
    machine, number = hook.instance or (None, None)
    return {"event": hook.kind, "state": hook.state, "machine": machine, "instance": number}


def _until(side: Side, tick: int, hook: Phase, last: int) -> int | None:
    """The tick on which the suspended `hook` ends, or None if it is still suspended at `last`."""
    awaited = Awaited(hook.kind, hook.state, hook.instance, tick)
    return next((t for t in range(tick, last + 1) if awaited not in side.history.awaited(t)), None)


def _print_text(run: Run) -> None:
    width = max(len(side.name) for side in run.sides)
    histories = {side.name: side.history for side in run.sides}
    say(f"{'tick':>6}  {'keys':<12} {'side':<{width}}  event")
    for event in trace_events(run):
        history = histories[event["side"]]
        whose = instance_in_words(history, event) * (history.tracks.keys() != {history.main})
        keys = key_names(run.keys_on(event["tick"]))
        say(f"{event['tick']:>6}  {keys:<12} {event['side']:<{width}}  {whose}{in_words(event)}")
    if run.difference is not None:
        say(f"The sides first differ on tick {run.difference}. {describe_difference(run)}")
    elif len(run.sides) > 1 and not run.failure:
        say(f"Both sides agree for {counted(run.last, 'tick')}.")


def instance_in_words(history: History, event: dict[str, Any]) -> str:
    """The start of an event's line that says whose it is, such as "Enemy.state #2: "."""
    if not (machine := event.get("machine")):
        return ""
    number = f" #{event['instance']}" * (history.counts[machine] > 1)
    return f"{machine}{number}: "


def in_words(event: dict[str, Any]) -> str:
    if event["event"] == "change":
        words = f"change {event['from'] or '(none)'} -> {event['to'] or '(none)'}"
        words += f"  stack {show_value(event['stack'])}" if "stack" in event else ""
        return words + (f"  [{event['label']}]" if event["label"] else "")
    words = f"{event['event']:<6} {event.get('state', '')}"
    if "until" in event:
        until = event["until"]
        words += " (still awaited)" if until is None else f" (awaited until tick {until})"
    return words
