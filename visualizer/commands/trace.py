"""statelab trace"""

import sys
from collections.abc import Iterator
from typing import Any

import click

from visualizer.analysis.beats import Awaited, Beat
from visualizer.analysis.run import Run
from visualizer.analysis.side import Side
from visualizer.analysis.verdict import describe_difference
from visualizer.commands import options
from visualizer.commands.output import BAD, complain, say, say_json
from visualizer.course.catalogue import find_lesson
from visualizer.course.pages import check_pages
from visualizer.errors import counted
from visualizer.world.keys import key_names


@click.command()
@options.target
@options.keys
@options.scene
@options.rename
@options.as_json
def command(
    target: tuple[str, ...],
    keys: bytes | None,
    scene: str | None,
    renames: dict[str, str],
    as_json: bool,
) -> None:
    """Print what happened, tick by tick."""
    lesson = find_lesson(target, scene)
    with lesson.start(keys, renames, line_values=False) as run:
        run.record()
        if not as_json:
            _print_text(run)
        for event in trace_events(run) if as_json else ():
            say_json(event)
        failures = [side.recording.failure for side in _failed(run)]
        if keys is None and not failures:
            check_pages(lesson, run)
    for failure in failures:
        complain(failure)
    sys.exit(BAD if failures else 0)


def trace_events(run: Run) -> Iterator[dict[str, Any]]:
    for tick in sorted({tick for side in run.sides for tick in side.turns if tick <= run.last}):
        for side in run.sides:
            for beat in side.stories[tick].beats:
                if not beat.resumed:
                    yield {"tick": tick, "side": side.name, **_describe(side, tick, beat, run.last)}
    for side in _failed(run):
        yield {
            "tick": run.last,
            "side": side.name,
            "event": "error",
            **vars(side.recording.failure),
        }


def _failed(run: Run) -> list[Side]:
    return [s for s in run.sides if s.recording.failure and s.recording.last == run.last]


def _describe(side: Side, tick: int, beat: Beat, last: int) -> dict[str, Any]:
    if beat.action == "swap":
        return {"event": "change", "from": beat.before, "to": beat.state}
    event: dict[str, Any] = {"event": beat.action, "state": beat.state}
    if beat.state and beat.index in side.stories[tick].suspended:
        hook = Awaited(beat.action, beat.state, tick)
        event["until"] = next(
            (t for t in range(tick, last + 1) if hook not in side.awaited[t]), None
        )
    return event


def _print_text(run: Run) -> None:
    width = max(len(side.name) for side in run.sides)
    say(f"{'tick':>6}  {'keys':<12} {'side':<{width}}  event")
    for event in trace_events(run):
        if event["event"] == "change":
            what = f"change {event['from'] or '(none)'} -> {event['to'] or '(none)'}"
        else:
            what = f"{event['event']:<6} {event.get('state', '')}"
        if "until" in event:
            until = event["until"]
            what += " (still awaited)" if until is None else f" (awaited until tick {until})"
        keys = key_names(run.keys_on(event["tick"]))
        say(f"{event['tick']:>6}  {keys:<12} {event['side']:<{width}}  {what}")
    if run.difference is not None:
        say(f"The sides first differ on tick {run.difference}. {describe_difference(run)}")
    elif len(run.sides) > 1 and not run.failure:
        say(f"Both sides agree for {counted(run.last, 'tick')}.")
