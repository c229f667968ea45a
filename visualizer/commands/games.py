"""What `run` and `check` share: the command that starts a game, and a run with no window."""

import sys
from contextlib import closing
from pathlib import Path

from visualizer.analysis.game_run import GameRun
from visualizer.errors import InputError
from visualizer.hosts.game.interpreter import find_python
from visualizer.hosts.game.process import GameCommand, RunPlan
from visualizer.hosts.game.script import GameScript
from visualizer.sources import LESSONS, check_python
from visualizer.world.keys import MAX_TICKS, TICKS_A_SECOND

SHIPPED = LESSONS / "games" / "orchard.py"
UNSCRIPTED = 10 * TICKS_A_SECOND
"""How long a game runs with no window and no keys."""


def game_command(
    arguments: tuple[str, ...], module: str | None, python: str | None, machines: tuple[str, ...]
) -> GameCommand:
    if module:
        return GameCommand(find_python(python, Path.cwd()), None, module, arguments, machines)
    if not arguments:
        found = find_python(python, Path.cwd()) if python else sys.executable
        return GameCommand(found, str(SHIPPED), None, (), machines)
    script = Path(arguments[0])
    if script.is_dir():
        raise InputError(f"{script} is a folder. Name the file in it that starts the game.")
    check_python(script, sys.maxsize)
    found = find_python(python, script.parent)
    return GameCommand(found, arguments[0], None, arguments[1:], machines)


def play_unseen(game: GameCommand, keys: GameScript | None) -> GameRun:
    """Run a game to the end of its keys, as fast as it goes and with no pictures."""
    end, end_if_drawn = (keys.ticks, keys.ticks) if keys else (MAX_TICKS, UNSCRIPTED)
    inputs = keys.inputs if keys else {}
    plan = RunPlan(inputs, MAX_TICKS + 1, "play", end, end_if_drawn, False, is_silent=True)
    with closing(GameRun(game, plan)) as run:
        for _ in run.finish():
            pass
    return run
