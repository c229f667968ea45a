"""Tiny controllers, and the search's parts run on them in this process."""

import math
from textwrap import dedent, indent

from visualizer.grading.search.budget import TRAIL_BYTES, Budget, OutOfTime
from visualizer.grading.search.explorer import NeedsX
from visualizer.grading.search.limits import Library
from visualizer.grading.search.pair import Pair
from visualizer.grading.search.play import NamedProgram
from visualizer.grading.search.searching import WORK, Search
from visualizer.grading.search.visit import Visit
from visualizer.hosts.lesson.scene_file import PLAYER
from visualizer.sources import Program, Source

MOVE = """
player.vx = 5 * keys.axis
if keys.pressed("jump") and player.grounded:
    player.jump()
"""


def controller(*update, top="", init="", body=""):
    def block(text, depth):
        return indent(dedent(text).strip("\n"), "    " * depth)

    lines = [
        block(top, 0),
        "class Controller:",
        block(body, 1),
        "    def __init__(self, player):",
        "        self.player, self.state = player, 'idle'",
        block(init, 2),
        "    def update(self):",
        "        player, keys = self.player, self.player.keys",
        *(block(part, 2) for part in update),
    ]
    return "\n".join(filter(None, lines)) + "\n"


def program(text, name="mine", **others):
    texts = {name: text, **others}
    return Program(tuple(Source(name, f"{name}.py", text) for name, text in texts.items()))


def pair(reference, file, scene=PLAYER, seconds=math.inf, **others):
    """Without machines: all names are learnt from the run."""
    programs = program(reference, "reference"), program(file, **others)
    budget = Budget(seconds, bytearray(TRAIL_BYTES), lambda seconds: None)
    return Pair([NamedProgram(p, (), {}) for p in programs], scene, budget)


def visit(pair, work=5):
    """The visit alone: the keys that part the sides, None for a proof, or "endless"."""
    pair.budget.allow(work)
    try:
        try:
            return Visit(pair, Library()).run()
        except NeedsX:
            return Visit(pair, Library()).run(keep_x=True)
    except OutOfTime:
        return "endless"


def search(pair, work=WORK, **options):
    *_, report = Search(pair).run(work, **options)
    return report
