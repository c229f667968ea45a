"""The words round a game's panels. The caption tells of a crash, a save, a finding or a change."""

from msgspec.structs import replace

from visualizer.analysis.findings import Finding
from visualizer.analysis.sentences import show_current, show_value
from visualizer.course.narration import Caption, of_finding, where
from visualizer.course.open_game import OpenGame
from visualizer.model.events import Failure
from visualizer.playback.game_playback import Taken
from visualizer.ui.actions import PAUSE_CAP
from visualizer.ui.frame import Button, Heading

HINTS = (
    "A click on a graph follows it, and on a state goes to its code.",
    f"While it plays, the game gets every key but {PAUSE_CAP}. Click any line below.",
)


def heading_of(game: OpenGame, failure: Failure | None) -> Heading:
    run, playback, tick = game.run, game.playback, game.playback.cursor.tick
    mode = "Live" if playback.playing else "Crashed" if failure else "Paused"
    status = f"{mode} · tick {tick}"
    if game.replay and game.is_replaying:
        status = f"Replaying · tick {tick} of {game.replay.tick}"
    note = "keys go to the game" if playback.playing else ""
    if (picture := run.picture_at(tick)) and not (note or run.is_picture_of(picture, tick)):
        note = f"picture from tick {picture.tick}"
    return Heading(run.title or run.command.name, status, note, is_bad=bool(failure))


def buttons_of(game: OpenGame) -> tuple[tuple[Button, ...], ...]:
    playback = game.playback
    return (
        (Button("play", "Pause" if playback.playing else "Play", "Pause", cap=PAUSE_CAP),),
        (Button("back"), Button("forward", "Frame")),
        (Button("previous"), Button("next", "Transition")),
        (Button("stop", "Stop at each", lit=playback.stop_at_transitions),),
        (Button("restart", "Replay", lit=game.is_saved),),
        (Button("machine", "Machine"),),
        (Button("instance", "Instance"),),
        (Button("zoom", "Zoom"),),
        (Button("start over", "Start over"),),
        (Button("theme", "Light"),),
    )


def caption_of(
    game: OpenGame, failure: Failure | None, change: Taken | None, finding: Finding | None
) -> Caption:
    run, key = game.run, f"{PAUSE_CAP}, then R," if game.playback.playing else "R"
    if failure:
        hint = " Saved: R replays." if game.is_saved else " Mend it, save, and press R."
        return Caption(failure.message.rstrip(".") + "." + hint, where(failure), "trouble")
    if run.stuck_at:
        question = "the game has been here for a while. Is it an endless loop?"
        return Caption(question, where(run.stuck_at), "trouble")
    if game.replay:
        if game.is_replaying:
            return Caption("The game has been restarted, and is given the same input again.")
        if not run.failure:
            ended = f"the game ended on tick {run.last}, before tick {game.replay.tick}."
            return Caption(f"{ended} R tries again, and S starts over.", "Another way:", "trouble")
    if game.is_saved:
        return Caption(
            f"{key} restarts the game on the new code, and replays it to here.",
            "Saved.",
            "question",
        )
    if run.is_full:
        return Caption(
            "the recording has no room for more changes. S starts over.", "Full:", "trouble"
        )
    if game.news and game.playback.cursor.tick == run.last:
        words, is_bad = game.news
        return Caption(words, "Replay:", "trouble" if is_bad else "answer")
    if finding:
        caption, count = of_finding(finding), len(run.side.findings)
        others = f" J goes to the next of {count}." * (count > 1)
        return replace(caption, text=caption.text + others)
    if change:
        return _of_change(game, change)
    problems = [*run.source.problems, *run.unknown_machines()]
    hint = (
        f"The game has the keyboard. {PAUSE_CAP} pauses it."
        if game.playback.playing
        else f"{PAUSE_CAP} plays on."
    )
    return Caption(" ".join([hint, *problems]))


def _of_change(game: OpenGame, change: Taken) -> Caption:
    history, tick, transition = game.run.history, change.cursor.tick, change.transition
    (machine, number), summary = transition.instance, history.ticks[tick]
    whose = machine + f" #{number}" * (history.counts[machine] > 1)
    # A hook out of the usual order, such as an exit after the swap, is not among a transition's.
    is_alone = sum(t.instance == transition.instance for t in summary.transitions) == 1
    own = [phase for phase in summary.begun if phase.instance == transition.instance]
    phases = own if is_alone else transition.phases
    parts = [f"{show_current(transition.before)} → {show_current(transition.after)}"]
    if transition.edge and transition.edge.text:
        parts.append(f"[{transition.edge.text}]")
    if transition.values:
        parts.append(", ".join(f"{k} = {show_value(value)}" for k, value in transition.values))
    if len(phases) > 1:
        parts.append(
            ", ".join(p.kind if p.kind == "swap" else f"{p.state}.{p.kind}" for p in phases)
        )
    parts += ["line unknown"] * (not transition.chosen_at)
    return Caption("  ·  ".join(parts), f"Tick {tick}, {whose}:", "question")
