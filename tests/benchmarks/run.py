"""What `statelab run` costs a game, against the same game alone. Linux only."""

import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import closing, suppress
from pathlib import Path

from tests.benchmarks.window import probe, ratio
from tests.helpers import ROOT, virtual_display
from visualizer.analysis.game_run import PICTURE_TICKS, GameRun
from visualizer.course.open_game import OpenGame
from visualizer.hosts.game.process import GameCommand, RunPlan
from visualizer.world.keys import MAX_TICKS

GAME = str(ROOT / "tests/run/games/meadow.py")
FRAME_MS = 1000 / 60
ROUNDS = 20


def command(results, frames, every=1, slimes=20):
    return GameCommand(
        sys.executable, GAME, None, (*map(str, (results, frames, 60, every, slimes)),)
    )


def peak(status):
    """Megabytes, from the text of a process's /proc/PID/status."""
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024 / 1e6


def layout_peak():
    """That of this process's child that lays out graphs, or 0 while there is none."""
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, TypeError):  # It has just ended.
            if b"visualizer.layout.service" in (process / "cmdline").read_bytes():
                if f"PPid:\t{os.getpid()}\n" in (status := (process / "status").read_text()):
                    return peak(status)
    return 0


def game_peak(results):
    return peak(json.loads(results.read_text())["status"])


def alone(results, frames, fps, slimes=20, **env):
    arguments = [sys.executable, "-B", GAME, results, str(frames), str(fps), "1", str(slimes)]
    subprocess.run(arguments, env=os.environ | env, check=True, stdout=subprocess.DEVNULL)
    return json.loads(results.read_text())["ms"]


def observed(results, frames, plan, slimes=20):
    with closing(GameRun(command(results, frames, 1, slimes), plan)) as run:
        list(run.finish())
    assert len(run.machines) == 2
    return json.loads(results.read_text())["ms"]


def in_window(results, frames, plan, beside=None, every=1):
    """Play the game to its end in the real window. `beside` runs meanwhile, on a thread."""
    from visualizer.ui.display import opengl
    from visualizer.ui.game_view import MESHES, GameView
    from visualizer.ui.layouts import LayoutWorker

    with opengl(on_screen=True):
        from visualizer.ui.window import Window
    run = GameRun(command(results, frames, every), plan)
    with closing(OpenGame(run)) as game, closing(LayoutWorker()) as layouts:
        window = Window(GameView(game), (1280, 720), layouts.lay_out, MESHES)
        game.playback.playing = True
        if beside:
            threading.Thread(target=beside, args=[window], daemon=True).start()
        window.run()
    return run


def keys(results):
    """Milliseconds from each key's arrival at the window to the game's event loop."""
    sent = []

    def press(window):
        from pyglet import app

        while window.room.run.last < 240:
            time.sleep(0.1)
        while window.room.run.last < 1140:
            sent.append(time.monotonic())
            for event in ("on_key_press", "on_key_release"):
                app.platform_event_loop.post_event(window, event, ord("k"), 0)
            time.sleep(random.uniform(0.08, 0.12))

    in_window(results, 1200, RunPlan(), press)
    came = json.loads(results.read_text())["keys"]
    return [(b - a) * 1000 for a, b in zip(sent, came, strict=True)]


def hour(results, frames=MAX_TICKS):
    """As fast as it goes. The game draws one frame in twelve, which fills the room for pictures
    in the first few minutes, as live play does."""
    plan = RunPlan(replay_to=int(frames) + 1, picture_ticks=PICTURE_TICKS)
    helpers = [0.0]

    def watch(_window):
        while True:
            helpers.append(layout_peak())
            time.sleep(0.5)

    run = in_window(results, frames, plan, watch, every=12)
    assert run.last >= int(frames) - 1, run.failure
    return {
        "window": peak(Path("/proc/self/status").read_text()),
        "layout": max(helpers),
        "game": game_peak(results),
        "pictures": len(run.pictures.ticks),
        "changes": sum(len(track.ticks) for track in run.history.tracks.values()),
    }


def observing(results, rounds=ROUNDS):
    unseen = RunPlan(replay_to=MAX_TICKS, has_pictures=False)
    for slimes, frames in ((20, 3000), (200, 1500)):
        pairs = [
            (
                observed(results, frames, unseen, slimes),
                alone(results, frames, 0, slimes, SDL_VIDEODRIVER="dummy"),
            )
            for _ in range(rounds)
        ]
        ours, base = map(min, zip(*pairs, strict=True))
        yield f"A frame's CPU time with {slimes} enemies, observed", ratio(ours, base), "1.1x"


def measure(frames=MAX_TICKS):
    with tempfile.TemporaryDirectory() as folder, virtual_display() as display:
        results = Path(folder, "results.json")
        yield from observing(results)
        ours, base = observed(results, 600, RunPlan()), alone(results, 600, 60, DISPLAY=display)
        yield "With its picture handed over, against its own window", ratio(ours, base), ""
        game_alone = game_peak(results)
        times = sorted(probe(display, "keys", results, module=__name__))
        late = times[len(times) * 99 // 100]
        result = f"{statistics.median(times):.0f} ms; {late:.0f} ms at the 99th percentile"
        yield "A key reaches the game", result, f"{2 * FRAME_MS:.0f} ms"
        found = probe(display, "hour", results, frames, module=__name__)
        kept = f"{found['changes']:,} changes and {found['pictures']:,} pictures"
        yield (
            f"The window's memory after {frames / 3600:.0f} minutes",
            f"{found['window']:.0f} MB, with {kept}",
            "300 MB",
        )
        result = f"{found['layout']:.0f} MB"
        yield "The memory of the process that lays out graphs", result, ""
        result = f"{found['game']:.0f} MB; {game_alone:.0f} MB alone, in its own window"
        yield "The memory of the game's process, with the tracer", result, ""


if __name__ == "__main__":
    print(json.dumps({"keys": keys, "hour": hour}[sys.argv[1]](Path(sys.argv[2]), *sys.argv[3:])))
