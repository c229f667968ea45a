"""How long `statelab mark` takes for a class, and how its memory grows with the class."""

import json
import os
import subprocess
import sys
import time
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.search import EDITS, SOLUTION, Row

ANSWERS = [(verdict, *edit) for verdict, edits in EDITS.items() for edit in edits]


def measure(most: int = 600) -> list[Row]:
    before = sum(os.times()[2:4])
    seconds, right, small = _mark(60)
    processor = sum(os.times()[2:4]) - before
    _, _, large = _mark(most)
    speed = f"{seconds:.0f} s ({processor:.0f} s of processor time), {right} verdicts as expected"
    return [
        ("Mark 60 submissions of `refactor`", speed, "half the processor time of 0.2.0"),
        (f"Peak memory of all its processes, for 60 and {most}", f"{small} MB, {large} MB", "flat"),
    ]


def _mark(students: int) -> tuple[float, int, int]:
    """The seconds, the verdicts that are as expected, and the peak in megabytes."""
    solution = SOLUTION.read_text(encoding="utf-8")
    wanted = {}
    with TemporaryDirectory() as folder, TemporaryDirectory() as output:
        for number, (verdict, old, new) in enumerate(islice(cycle(ANSWERS), students)):
            path = Path(folder, f"student{number}", "pattern.py")
            path.parent.mkdir()
            path.write_text(f"{solution.replace(old, new)}# {number}\n", encoding="utf-8")
            wanted[path.parent.name] = verdict
        command = [sys.executable, "-m", "visualizer", "mark", "refactor", folder, "--json"]
        printed, start, peak = Path(output, "rows"), time.perf_counter(), 0
        with printed.open("wb") as out:
            process = subprocess.Popen([*command, "-o", output], stdout=out)
            while process.poll() is None:
                peak = max(peak, _kilobytes(process.pid))
                time.sleep(0.25)
        seconds = time.perf_counter() - start
        rows = [json.loads(line) for line in printed.read_bytes().splitlines()]
    return seconds, sum(row["verdict"] == wanted[row["student"]] for row in rows), peak // 1024


def _kilobytes(pid: int) -> int:
    """The memory of a process and its descendants, with shared pages counted once. Linux only."""
    try:
        own = int(Path(f"/proc/{pid}/smaps_rollup").read_text().partition("Pss:")[2].split()[0])
        lists = [path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children")]
    except (OSError, IndexError):  # It has just ended.
        return 0
    return own + sum(_kilobytes(int(child)) for child in " ".join(lists).split())
