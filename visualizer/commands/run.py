"""statelab run"""

import sys
from bisect import bisect_right
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import click

from visualizer.analysis.findings import describe_finding
from visualizer.analysis.game_run import GameRun
from visualizer.commands import options
from visualizer.commands.check import finding_as_json
from visualizer.commands.games import UNSCRIPTED, game_command, play_unseen
from visualizer.commands.output import BAD, FINE, complain, progress_bar, say, say_json
from visualizer.commands.trace import in_words, instance_in_words, trace_events
from visualizer.course.open_game import OpenGame
from visualizer.errors import InputError
from visualizer.files import replacing
from visualizer.hosts.game.process import GameCommand, RunPlan
from visualizer.hosts.game.script import GameScript, parse_game_script
from visualizer.ui.display import opengl
from visualizer.ui.game_view import MESHES, GameView
from visualizer.ui.layouts import LayoutWorker
from visualizer.ui.theme import THEMES, Theme


class Look(NamedTuple):
    """How the window is set at first."""

    theme: Theme
    large_text: bool


@click.command()
@click.argument("arguments", metavar="[GAME.py [-- ARGS]]", nargs=-1)
@click.option("-m", "module", metavar="MODULE", help="Run a module, as `python -m` does.")
@options.python
@click.option(
    "--machine",
    "machines",
    metavar="NAME",
    multiple=True,
    help="A variable to show too, as in Player.mode, or flags, as in a,b. May be repeated.",
)
@click.option(
    "--keys",
    metavar="K",
    callback=lambda _c, _o, text: text and options.parse_keys(text, parse_game_script) or None,
    help='A key script such as "wait:60 enter:5 click@300x200:5", or a file that holds one.',
)
@click.option("--trace", is_flag=True, help="No window: print what happened.")
@options.as_json
@click.option(
    "-o",
    "output",
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="No window: write its last picture as .png, or the run as .gif.",
)
@options.size
@options.theme
@options.large_text
def command(
    arguments: tuple[str, ...],
    module: str | None,
    python: str | None,
    machines: tuple[str, ...],
    keys: GameScript | None,
    trace: bool,
    as_json: bool,
    output: Path | None,
    size: tuple[int, int] | None,
    theme: str,
    large_text: bool,
) -> None:
    """Play your own pygame or Arcade game beside its live state graphs.

    With no GAME.py, play a small game that comes with statelab.
    """
    game = game_command(arguments, module, python, machines)
    look = Look(THEMES[theme], large_text)
    if output and (trace or as_json):
        raise InputError("Choose either -o or --trace.")
    if trace or as_json:
        sys.exit(_trace(game, keys, as_json))
    if output:
        sys.exit(_export(game, keys, output, size or (1280, 720), look))
    sys.exit(_open(game if keys else game.afresh(), keys or GameScript(), size, look))


def _open(game: GameCommand, keys: GameScript, size: tuple[int, int] | None, look: Look) -> int:
    plan = RunPlan(keys.inputs, mode="pause")
    with closing(OpenGame(GameRun(game, plan))) as live, closing(LayoutWorker()) as layouts:
        with opengl(on_screen=True):  # The game loads meanwhile.
            from visualizer.ui.window import Window
        live.run.await_frame()
        with opengl(on_screen=True):
            window = Window(GameView(live, *look), size, layouts.lay_out, MESHES)
        window.show()
        live.playback.play()
        window.run()
        failure = live.run.failure
    return BAD if failure else FINE


def _export(
    game: GameCommand, keys: GameScript | None, output: Path, size: tuple[int, int], look: Look
) -> int:
    kind = output.suffix.lower()
    if kind not in (".png", ".gif"):
        raise InputError(f"Cannot write {output}: name a .png or a .gif file.")
    inputs, end = (keys.inputs, keys.ticks) if keys else ({}, UNSCRIPTED)
    every = 1 if kind == ".gif" else None
    plan = RunPlan(inputs, end, "play", max(end, UNSCRIPTED), end, True, every, is_silent=True)
    with closing(GameRun(game, plan)) as run:
        with opengl(on_screen=False):
            from visualizer.ui.export import Camera, film_game, play_game

            camera = Camera(view := GameView(OpenGame(run), *look), size)
        with replacing(output) as file, progress_bar() as progress:
            task, playback = progress.add_task("Playing", total=end), view.room.playback

            def report(tick: int) -> None:
                progress.update(task, completed=tick)

            if kind == ".gif":
                film_game(camera, playback, file, report)
            else:
                list(play_game(playback, report))
                camera.picture().save(file, "PNG")
    say(f"Wrote {output}")
    return _status(run)


def _trace(game: GameCommand, keys: GameScript | None, as_json: bool) -> int:
    run = play_unseen(game, keys)
    if as_json:
        for event in trace_events(run):
            say_json(event)
    else:
        _print_text(run, keys or GameScript())
    for finding in run.side.findings:
        if as_json:
            say_json({"event": "finding", **finding_as_json(finding)})
        else:
            say(f"{finding.place}: {finding.code}", f"  {describe_finding(finding)}")
    return _status(run)


def _print_text(run: GameRun, keys: GameScript) -> None:
    for number, event in enumerate(e for e in trace_events(run) if e["event"] != "error"):
        if not number:
            say(f"{'tick':>6}  {'keys':<12} event")
        count = bisect_right(keys.held, event["tick"], key=lambda item: item[0])
        held = keys.held[count - 1][1] if count else "wait"
        where = f"  {Path(event['file']).name}:{event['line']}" if event.get("file") else ""
        words = instance_in_words(run.history, event) + in_words(event)
        say(f"{event['tick']:>6}  {held:<12} {words}{where}")


def _status(run: GameRun) -> int:
    """Print whatever went wrong in a run, and return the exit status."""
    if run.failure:
        complain(run.failure)
        return BAD
    unknown = run.unknown_machines()
    for problem in (*run.source.problems, *unknown):
        complain(problem)
    if not run.machines and not unknown:
        complain("No machine was found. Name its variable with --machine, as in Player.mode.")
    return BAD if unknown else FINE
