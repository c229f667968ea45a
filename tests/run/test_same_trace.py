"""A controller has the same trace as a lesson and inside a game's loop."""

import json
import pickle
from functools import lru_cache
from pathlib import Path

import pytest

from tests.helpers import MACHINES, controller, random_keys, recorded, write
from tests.run.helpers import traced
from visualizer.commands.trace import trace_events
from visualizer.course.catalogue import find_lesson, shipped

LOOP = """
import pickle, time
from visualizer.world.scene import fixed_update_due
from lesson.{module} import Controller

player = pickle.loads({scene}).load()()
controller = Controller(player)
for down in {keys}:
    time.sleep(1 / 60)
    if fixed_update_due(player.begin_tick(down)) and hasattr(controller, "fixed_update"):
        controller.fixed_update()
    controller.update()
    player.end_tick()
"""
SIDES = [(name, side) for name in shipped() for side in find_lesson([name]).programs]
SIDES += [(str(file), file.stem) for file in sorted(MACHINES.glob("*.py"))]
SIDES.remove(("flags", "flags"))  # Its state is stored nowhere, and a game runs no property.


def in_a_game(folder, side, keys):
    write(folder, "", "lesson/__init__.py")
    for source in side.scene.beside(side.program).sources:
        text = source.text.replace("from lessons.physics.", "from .")  # Else it is a library's.
        (folder / "lesson" / Path(source.file).name).write_text(text, encoding="utf-8")
    loop = LOOP.format(
        module=Path(side.program.main.file).stem, scene=pickle.dumps(side.scene), keys=keys
    )
    return traced(write(folder, loop, "game.py")).rows


def comparable(rows, first):
    """The rows from tick `first`, with each instance numbered in the order that they get a state.

    A game never asks for `Controller.state`, so it does not know the keys of a dict there. And it
    shows other variables too, such as the `screen` of a scene.
    """
    rows = [row for row in rows if row.get("machine") != "CoinGame.screen"]
    born = [(row["machine"], row["instance"]) for row in rows if row.get("from", "") is None]
    return [
        row
        | {"side": None, "file": row.get("file") and Path(row["file"]).name}
        | (
            {"machine": None, "instance": born.index((row["machine"], row["instance"]))}
            if first
            else {}
        )
        for row in json.loads(json.dumps(rows))
        if row["tick"] >= first
    ]


@lru_cache(maxsize=1)
def as_a_lesson(target):
    keys = find_lesson([target]).demo + random_keys(1, 600)
    with recorded(target, keys=keys) as run:
        return run.sides, keys[: run.last], list(trace_events(run))


@pytest.mark.parametrize(("target", "name"), SIDES, ids=lambda word: Path(word).stem)
def test_a_side_has_the_same_trace_in_a_game(tmp_path, target, name):
    sides, keys, rows = as_a_lesson(target)
    (side,) = (side for side in sides if side.name == name)
    as_lesson = [row for row in rows if row["side"] == name]
    # Its `Controller.state` cannot be read until both enemies are made, late on tick 0.
    first = int(target == "hunt-shared-state")
    assert as_lesson or (target, name) == ("hunt-dead-machine", "faulty")
    assert comparable(in_a_game(tmp_path, side, keys), first) == comparable(as_lesson, first)


def test_a_change_that_no_request_explains_is_on_the_line_that_called_the_setter(tmp_path):
    text = controller('vars(type(self))["go"](self, "walk")') + (
        "    def go(self, new):\n        self.state = new\n"
    )
    with recorded(write(tmp_path, text), keys=b"\0") as run:
        as_lesson, in_game = list(trace_events(run)), in_a_game(tmp_path, run.sides[0], b"\0")
    assert [as_lesson[-1]["line"], in_game[-1]["line"]] == [7, 7]
