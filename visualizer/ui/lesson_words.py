"""The words round a lesson's panels: its heading, its buttons and the help's hints."""

from visualizer.analysis.moment import Moment
from visualizer.course.classroom import Classroom
from visualizer.playback.script_playback import ScriptPlayback
from visualizer.ui.actions import ACTIONS
from visualizer.ui.frame import Button, Heading

HINTS = (
    "Click a state for its code, or a line's number to switch it off.",
    "While playing: ← → move, Space or ↑ jumps, ↓ is down, X is action. Click any line below.",
)


def heading_of(room: Classroom, moment: Moment, last_shown: int, has_keys: bool) -> Heading:
    """The heading at `moment`, which tells of no failure or difference after `last_shown`."""
    status = "What if · " * room.lesson.is_what_if + _status(room.playback, moment)
    run, heading = room.run, Heading(room.lesson.title, status)
    if run.failed and run.last <= last_shown:
        return heading._replace(verdict=f"{run.failed.name} fails on tick {run.last}", is_bad=True)
    if run.difference is not None and run.difference <= last_shown:
        key = f" · {ACTIONS['difference'].cap}" * has_keys
        return heading._replace(verdict=f"Differ from tick {run.difference}{key}", is_bad=True)
    is_unfinished = run.last < len(run.keys) or room.playback.improvised
    has_more = room.question or run.failed or run.difference is not None
    words = "Agree so far" if has_more or is_unfinished else "Both sides agree"
    return heading._replace(verdict=words * (len(run.sides) > 1))


def _status(playback: ScriptPlayback, moment: Moment) -> str:
    if not playback.playing:
        side, tick = playback.side, moment.tick
        missed = side.has_clocks and tick and not side.recording.values(tick).fixed
        note = moment.phase or ("no fixed_update" if missed else None)
        return " · ".join(filter(None, ("Paused", f"tick {tick}", note)))
    live = moment.tick >= len(playback.run.keys) and not playback.looping
    mode = "Demo" if playback.looping else "Live" if live else "Replay"
    return f"{mode} · tick {moment.tick}"


def buttons_of(playback: ScriptPlayback) -> tuple[tuple[Button, ...], ...]:
    return (
        (Button("play", "Pause" if playback.playing else "Play", "Pause"),),
        (Button("page up"), Button("page down", "Page")),
        (Button("back"), Button("forward", "Step")),
        (Button("larger step"), Button("smaller step", f"by {playback.step}", "by transition")),
        (Button("previous"), Button("next", "Transition")),
        (Button("zoom", "Zoom"),),
        (Button("what if", "What if"),),
        (Button("edit", "Edit"),),
        (Button("slower"), Button("faster", f"{playback.speed:g}×", "0.25×", playback.speed != 1)),
        (Button("stop", "Stop at each", lit=playback.stop_at_transitions),),
        (Button("restart", "Restart"),),
    )
