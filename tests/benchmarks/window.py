"""The window's speed and memory, each against a baseline from the same run. Linux only."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.helpers import ROOT, STATELAB, statelab, virtual_display


def probe(display, *arguments, module="tests.benchmarks.probes"):
    command = [sys.executable, "-m", module, *map(str, arguments)]
    env = os.environ | {"DISPLAY": display, "PYGLET_AUDIO": "silent"}
    return json.loads(subprocess.check_output(command, cwd=ROOT, env=env))


def ratio(ours, base, unit="ms"):
    return f"{ours / base:.2f}x ({ours:.3g} against {base:.3g} {unit})"


def wanderer(folder, name):
    """A controller with one of the sample graphs, that takes a way out every 45 ticks."""
    graphs = json.loads((ROOT / "tests/layout/graphs.json").read_text(encoding="utf-8"))
    graph = next(graph for graph in graphs if graph["name"] == name)
    lines = [
        "import random",
        "class Controller:",
        "    def __init__(self, player):",
        f"        self.player, self.timer, self.state = player, 0, {graph['initial']!r}",
        "    def update(self):",
        "        self.player.vx = 5 * self.player.keys.axis",
        "        self.timer += 1",
        "        roll = random.random() if self.timer % 45 == 0 else 2",
        "        match self.state:",
    ]
    for state in graph["states"]:
        targets = [b for a, b, _ in graph["edges"] if a == state != b] or [graph["initial"]]
        lines.append(f"            case {state!r}:")
        for number, target in enumerate(targets):
            lines.append(
                f"                {'el' * bool(number)}if roll < {(number + 1) / len(targets):.2f}:"
            )
            lines.append(f"                    self.state = {target!r}")
    path = folder / f"{name}.py"
    path.write_text("\n".join(lines) + "\n")
    return path


def first_frame(display, *which):
    start = time.time()
    return probe(display, "first_frame", *which) - start


def frames(display, folder):
    """The machine's speed drifts, so the three take turns."""
    targets = ["player", *(wanderer(folder, name) for name in ("triangle", "generated50"))]
    rounds = [[probe(display, "playing", target) for target in targets] for _ in range(3)]
    player, few, many = (
        {key: statistics.median(run[key] for run in runs) for key in runs[0]}
        for runs in zip(*rounds, strict=True)
    )
    slowest = ratio(player["slowest"], player["median"])
    yield "Slowest 1% of frames, against the median", slowest, "4x"
    yield "A frame with 50 states, against 3", ratio(many["whole"], few["whole"]), "1.5x"
    yield from first_frames(display)


def first_frames(display):
    long = "wait:20 right:40 right+jump:1 right:59 " * 300
    kinds = [("empty",), ("statelab",), ("statelab", "--keys", long)]
    starts = [[first_frame(display, *kind) for kind in kinds] for _ in range(9)]
    empty, demo, script = map(statistics.median, zip(*starts, strict=True))
    yield "First frame, against an empty window", ratio(demo, empty, "s"), "2.5x"
    yield "The same with 10 minutes of keys", ratio(script, empty, "s"), "2.5x"


def long_run(display):
    long = probe(display, "hour")
    minute, hour = long["minute"], long["hour"]
    yield "A step by transition; by tick", f"{minute['step']:.0f} ms; {minute['tick']:.0f} ms", ""
    yield "A step after an hour, against a minute", ratio(hour["step"], minute["step"]), "1.5x"
    yield "A frame after an hour, against a minute", ratio(hour["whole"], minute["whole"]), "1.5x"
    yield "Memory added by an hour of play", f"{long['megabytes']:.0f} MB", "100 MB"


def gif(folder, seconds):
    keys = "wait:20 right:40 right+jump:1 right:59 " * (seconds // 2)
    start = time.perf_counter()
    command = [*STATELAB, "export", "player", "--keys", keys, "-o", folder / "run.gif"]
    usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)[2]
    size = (folder / "run.gif").stat().st_size / 1e6
    took = time.perf_counter() - start
    return f"{took:.0f} s, {usage.ru_maxrss / 1000:.0f} MB of memory, {size:.1f} MB file"


def measure():
    with virtual_display() as display, tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from frames(display, folder)
        yield from long_run(display)
        yield "A paused window", f"{probe(display, 'idle'):.1f}% of a core", "nearly idle"
        statelab("new", folder / "lesson")
        save, click = (
            probe(display, "reload", folder / "lesson", how) for how in ("save", "click")
        )
        yield "From a save to the new picture", f"{save:.2f} s", "1 s"
        yield "From a click on a line to the new picture", f"{click:.2f} s", "a save's"
        for seconds in (10, 40):
            yield f"A GIF of {seconds} s at 1280x720", gif(folder, seconds), "bounded memory"
