"""What counts as a difference. Each one that is reported must show under `trace` too."""

import unicodedata
from pathlib import Path

import pytest

from tests.commands.running import compare, run
from tests.grading.search.samples import controller
from tests.helpers import shell_words


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def judged(reference, file, *options):
    Path("a.py").write_text(reference, encoding="utf-8")
    Path("b.py").write_text(file, encoding="utf-8")
    out = compare("a.py", "b.py", *options).out
    if "See it: " in out:
        command = shell_words(out.split("See it: statelab ")[1].splitlines()[0])
        at = command.index("--tick")
        traced = run("trace", *command[:at], *command[at + 2 :]).out
        assert f"first differ on tick {command[at + 1]}." in traced
    return out


def on_down(statement):
    return controller(f"if keys.held('down'):\n    {statement}")


@pytest.mark.parametrize(
    "one, other, scene, words",
    [
        ("player.pose = 'strike'", "player.pose = 'crouch'", "player", "a has pose strike; b has"),
        ("player.pose = 'strike'", "pass", "enemy", "b has pose stand"),
        ("player.power = 1", "pass", "fight", "a has power 1; b has power 0.0"),
        ("pass", "player.power = 1", "acrobat", "a has power 0.0; b has power 1"),
        ("player.lives = 3", "player.lives = 2", "acrobat", "b has lives 2"),
        ("player.bag = ['key']", "player.bag = []", "player", "b has bag empty"),
        ("player.shield = True", "pass", "player", "b has shield (not set)"),
        ("if keys.axis: player.timer = 0", "player.timer = 0", "player", "b has timer 0."),
        ("player.bag = {'key': [1]}", "player.bag = {'key': [2]}", "player", "bag 'key': [2]"),
        ("player.bag = {1, 2}", "player.bag = None", "player", "b has bag None"),
        ("keys.locked = True", "keys.locked = False", "player", "b has keys.locked False"),
        ("player.enemy.mood = 'a'", "player.enemy.mood = 'b'", "enemy", "b has enemy.mood b"),
        ("player.color = 'sky'", "player.color = 'mud'", "player", "b has color mud"),
        ("player.vx = 5", "player.vx = 4.998", "player", "vx 5.0; b has x 0.0833, vx 4.998."),
    ],
)
def test_all_that_a_controller_sets_is_compared(one, other, scene, words):
    out = judged(on_down(one), on_down(other), "--scene", scene)
    assert "b.py: different" in out and words in out


@pytest.mark.parametrize(
    "one, other",
    [
        ("player.color = 'red'", "player.color = 'Red'"),
        ("player.color = 'Light Grey'", "player.color = 'lightgray'"),
        ("player.color = 'cyan'", "player.color = '#0FF'"),
        ("pass", "player.pose = 'stand'"),
        ("pass", "player._timer = 0"),
        ("pass", "player.timer = 0"),
        ("self.timer = 1", "player.timer = self"),
        ("player.lives = 3", "player.lives = 3.0"),
        ("player.bag = {'a': 1, 'b': 2}", "player.bag = {'b': 2.0, 'a': 1}"),
        ("self.state = 'café'", unicodedata.normalize("NFD", "self.state = 'café'")),
    ],
)
def test_spellings_of_one_thing_are_equivalent(one, other):
    assert "b.py: equivalent" in judged(on_down(one), on_down(other))


@pytest.mark.parametrize(
    "one, other",
    [("player.timer = self", "pass"), ("player.timer = self",) * 2],
)
def test_an_object_on_the_player_is_neither_a_difference_nor_proved(one, other):
    out = judged(on_down(one), on_down(other))
    assert "no-difference-found" in out and "player.timer is not compared" in out


def test_a_difference_on_another_seed_comes_with_that_seed():
    def starter(speeds):
        init = f"self.speed = random.choice({speeds})"
        return controller("player.vx = self.speed * keys.axis", init=init, top="import random")

    out = judged(starter([3, 5]), starter([99, 5]))
    assert "b.py: different" in out and "--seed 1" in out
    assert compare("a.py", "b.py", "--json").rows[0]["seed"] == 1


def test_chance_is_never_proved_and_a_generator_of_ones_own_repeats():
    text = controller(
        "player.vx = self.dice.random()", init="self.dice = random.Random()", top="import random"
    )
    out = judged(text, text)
    assert "no-difference-found" in out and "chance" in out


def showing(expression):
    return controller(f"down = keys.held('down'); self.state = {expression}").replace(
        "'idle'\n", f"(lambda down: {expression})(False)\n"
    )


STACK = "['play', 'pause'] if down else ['play']"
PARTS = "{'legs': 'duck' if down else 'stand', 'arms': 'rest'}"


@pytest.mark.parametrize(
    "one, other, words",
    [
        (STACK, "['Play'] + ['PauseState'] * down", "equivalent"),
        (STACK, "'pause' if down else 'play'", "equivalent"),
        (STACK, "['pause'] if down else ['play']", "a goes to [Play, Pause]; b goes to [Pause]"),
        (STACK, "'play'", "b stays in Play"),
        (PARTS, "{'Arms': 'rest', 'Legs': 'duck' if down else 'stand'}", "equivalent"),
        (PARTS, "{'legs': 'stand', 'arms': 'rest'}", "b's legs stays in Stand"),
        (PARTS, "{'arms': 'duck' if down else 'stand', 'legs': 'rest'}", "different"),
    ],
)
def test_stacks_and_machines_side_by_side(one, other, words):
    assert words in judged(showing(one), showing(other))


@pytest.mark.parametrize("text", ["title = ", 'title = "Mine"\nscene = "enemy"'])
def test_the_reference_alone_sets_the_scene(text):
    Path("sam").mkdir()
    Path("sam/lesson.toml").write_text(text, encoding="utf-8")
    Path("sam/b.py").write_text(on_down("player.dust = hasattr(player, 'enemy')"), encoding="utf-8")
    Path("a.py").write_text(controller(), encoding="utf-8")
    assert "sam/b.py: equivalent" in compare("a.py", "sam/b.py").out
    assert "Both sides agree" in run("trace", "a.py", "sam/b.py").out


@pytest.mark.parametrize(
    "top",
    [
        "import os, sys\nfrom time import sleep",
        "from pathlib import Path\nfrom os import environ\nfrom random import randint",
    ],
)
def test_an_unused_import_does_not_spoil_a_proof(top):
    assert "b.py: equivalent" in judged(controller(), controller(top=top))


@pytest.mark.parametrize(
    "rewrap",
    [
        "io.TextIOWrapper(sys.stdout.buffer, encoding='utf-8')",
        "codecs.getwriter('utf-8')(sys.stdout.detach())",
        "open(sys.stdout.fileno(), 'w', encoding='utf-8')",
    ],
)
def test_a_file_that_rewraps_its_output_is_searched_like_any_other(rewrap):
    top = f"import codecs, io, sys\nsys.stdout = {rewrap}"
    late = "self.n += 1; print(self.n); player.dust = self.n > 900"
    assert "b.py: different" in judged(controller(), controller(late, top=top, body="n = 0"))


def test_a_fault_that_no_replay_shows_gives_no_verdict():
    top = "import builtins\nbuiltins.loads = getattr(builtins, 'loads', 0) + 1"
    out = judged(controller(), controller("player.dust = builtins.loads > 1", top=top))
    assert "b.py: review" in out and "does not always do the same" in out
