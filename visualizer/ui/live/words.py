"""The caption for a game: the most pressing of a crash, a save and a transition."""

from visualizer.analysis.sentences import show_current, show_value
from visualizer.course.narration import Caption, where
from visualizer.model.events import Failure
from visualizer.model.machine import Place
from visualizer.playback.live_game import LiveGame
from visualizer.ui.live.actions import PAUSE_CAP


def status_of(game: LiveGame) -> str:
    if game.replay and game.is_replaying:
        return f"Replaying · tick {game.tick} of {game.replay.tick}"
    mode = "Live" if game.playing else "Crashed" if failure_at_cursor(game) else "Paused"
    return f"{mode} · tick {game.tick}"


def failure_at_cursor(game: LiveGame) -> Failure | None:
    is_at_end = game.tick >= game.history.last and game.upto == len(game.history.ticks) - 1
    return game.run.failure if is_at_end else None


def place_to_show(game: LiveGame) -> Place | None:
    if failure := failure_at_cursor(game):
        return Place(failure.file, failure.line)
    if game.run.stuck_at or game.change is None:
        return game.run.stuck_at
    return game.history.transition(game.change).chosen_at


def caption_of(game: LiveGame) -> Caption:
    run, key = game.run, f"{PAUSE_CAP}, then R," if game.playing else "R"
    if failure := failure_at_cursor(game):
        hint = " Saved: R replays." if game.is_saved else " Mend it, save, and press R."
        return Caption(failure.message.rstrip(".") + "." + hint, where(failure), "trouble")
    if run.stuck_at:
        question = "the game has been here for a while. Is it an endless loop?"
        return Caption(question, where(run.stuck_at), "trouble")
    if game.replay:
        if game.is_replaying:
            return Caption("The game has been restarted, and is given the same input again.")
        if not run.failure:
            ended = f"the game ended on tick {game.history.last}, before tick {game.replay.tick}."
            return Caption(f"{ended} R tries again, and S starts over.", "Another way:", "trouble")
    if game.is_saved:
        return Caption(
            f"{key} restarts the game on the new code, and replays it to here.",
            "Saved.",
            "question",
        )
    if game.history.is_full:
        return Caption(
            "the recording has no room for more changes. S starts over.", "Full:", "trouble"
        )
    if game.news and game.tick == game.history.last:
        words, is_bad = game.news
        return Caption(words, "Replay:", "trouble" if is_bad else "answer")
    if game.change is not None:
        return _of_change(game, game.change)
    problems = [*run.history.source.problems, *run.unknown_machines()]
    hint = (
        f"The game has the keyboard. {PAUSE_CAP} pauses it."
        if game.playing
        else f"{PAUSE_CAP} plays on."
    )
    return Caption(" ".join([hint, *problems]))


def _of_change(game: LiveGame, at: int) -> Caption:
    history = game.history
    transition, instance = history.transition(at), history.instances[at]
    whose = instance.machine.name + f" #{instance.number}" * (len(instance.machine.instances) > 1)
    parts = [f"{show_current(transition.before)} → {show_current(transition.after)}"]
    if transition.edge and transition.edge.label:
        parts.append(f"[{transition.edge.label}]")
    if transition.values:
        parts.append(", ".join(f"{k} = {show_value(value)}" for k, value in transition.values))
    if len(transition.phases) > 1:
        phases = (p.kind if p.kind == "swap" else f"{p.state}.{p.kind}" for p in transition.phases)
        parts.append(", ".join(phases))
    parts += ["line unknown"] * (not transition.chosen_at)
    return Caption("  ·  ".join(parts), f"Tick {history.ticks[at]}, {whose}:", "question")
