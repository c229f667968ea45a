"""The lit edge, the marks and the values, held against what a generator knows."""

import random
import sys
from contextlib import closing

import pytest

from tests.analysis import generated
from tests.analysis.generated import PERIOD, STYLES, TABLES, as_enemies, play, random_machine
from tests.helpers import recorded, write
from visualizer.analysis.game_run import GameRun
from visualizer.analysis.marks import marks
from visualizer.analysis.moment import moment_at
from visualizer.analysis.transitions import Instance
from visualizer.hosts.game.process import GameCommand, RunPlan
from visualizer.world.keys import BITS, MAX_TICKS

GAME_LOOP = """
import time
class Keys:
    now = 0
    def held(self, name): return bool(self.now & {bits}[name])
class Player:
    keys = Keys()
controller = Controller(Player)
for Keys.now in {keys}:
    time.sleep(1 / 60)
    controller.update()
"""


def label(way, style):
    if isinstance(way.guard, int):
        return f"count >= {way.guard}"
    return way.guard if style in TABLES[:2] else f"{way.guard} held"


def values(way, tick, style):
    if style in TABLES:
        return {}
    return {"count": tick % PERIOD} if isinstance(way.guard, int) else {f"{way.guard} held": True}


def expected_marks(ways, position, style):
    if style in TABLES:
        return {
            label(way, style): "true" if n == position else "unknown" for n, way in enumerate(ways)
        }
    first = len(ways) if position is None else position
    words = ["false"] * first + ["true"] + ["not reached"] * len(ways)
    return {label(way, style): mark for way, mark in zip(ways, words, strict=False)}


@pytest.mark.parametrize("has_company", [False, True], ids=["alone", "one-of-three"])
@pytest.mark.parametrize("style", [*STYLES, *TABLES], ids=lambda style: style.__name__)
def test_what_is_shown_is_what_ran(tmp_path, style, has_company):
    for seed in range(4):
        machine = random_machine(seed, with_counts=style not in TABLES[:2])
        chance, is_late = random.Random(seed), style is generated.pending
        keys = bytes(chance.randrange(32) & chance.randrange(32) for _ in range(80))
        text = as_enemies(style(machine)) if has_company else style(machine)
        instance = Instance("Enemy.state", 1) if has_company else Instance("Controller.state")
        with recorded(write(tmp_path, text), keys=keys) as run:
            assert run.failure is None
            for tick, (tested, position, taken) in enumerate(play(machine, keys, is_late), 1):
                moment, where = moment_at(run.sides[0], tick), f"seed {seed}, tick {tick}\n{text}"
                lit = [
                    (t.source, t.target, t.edge and t.edge.label, dict(t.values))
                    for t in moment.transitions
                    if t.instance == instance
                ]
                assert lit == [
                    (source, way.target, label(way, style), values(way, tick - is_late, style))
                    for source, way in filter(None, [taken])
                ], where
                shown = {
                    e.label: m for e, m in marks(moment, instance).items() if e.source == tested
                }
                wanted = expected_marks(machine[tested], position, style)
                if is_late and taken and taken[0] == tested:
                    # A self-loop that was tested a tick ago has no mark, unless it is tested again.
                    late = label(taken[1], style)
                    wanted = {k: v for k, v in wanted.items() if (k, v) != (late, "not reached")}
                assert shown == wanted, where


@pytest.mark.parametrize("has_company", [False, True], ids=["alone", "one-of-three"])
@pytest.mark.parametrize("style", [*STYLES, *TABLES], ids=lambda style: style.__name__)
@pytest.mark.parametrize("seed", range(2))
def test_what_is_shown_of_a_game_is_what_ran(tmp_path, style, has_company, seed):
    machine = random_machine(seed, with_counts=style not in TABLES[:2])
    chance, is_late = random.Random(seed), style is generated.pending
    keys = [chance.randrange(32) & chance.randrange(32) for _ in range(200)]
    text = as_enemies(style(machine)) if has_company else style(machine)
    game = write(tmp_path, text + GAME_LOOP.format(bits=BITS, keys=keys), "game.py")
    instance = Instance("Enemy.state", 1) if has_company else Instance("Controller.state")
    plan = RunPlan(replay_to=MAX_TICKS, has_pictures=False)
    with closing(GameRun(GameCommand(sys.executable, str(game)), plan)) as run:
        list(run.finish())
    for tick, (_, _, taken) in enumerate(play(machine, keys, is_late), 1):
        lit = [
            (t.source, t.target, t.edge and t.edge.label, dict(t.values))
            for t in moment_at(run.sides[0], tick).transitions
            if t.instance == instance
        ]
        assert lit == [
            (source, way.target, label(way, style), values(way, tick - is_late, style))
            for source, way in filter(None, [taken])
        ], f"tick {tick}\n{text}"
