from pathlib import Path

import pytest

from tests.commands.running import compare, run
from tests.grading.search.samples import controller
from tests.helpers import shell_words

DUCK = "self.state = 'duck' if keys.held('down') else 'idle'"
REFERENCE = controller(DUCK)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("reference.py", REFERENCE)


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def printed_command(out, start):
    line = next(line for line in out.splitlines() if start in line)
    return shell_words(line[line.index("statelab ") :])[1:]


def test_the_sides_of_a_lesson_are_proved_equivalent():
    ran = compare("player")
    assert ran.status == 0
    assert ran.out == (
        "player: equivalent\n  They agree in all 300 reachable situations, on any keys.\n"
    )


@pytest.mark.parametrize(
    "hunt, keys, tick",
    [("landing", "jump:49", 49), ("first-enter", "wait:1", 0), ("overlap", "down:22", 22)],
)
def test_a_hunts_fault_is_found(hunt, keys, tick):
    [row] = compare(f"hunt-{hunt}", "--json").rows
    assert (row["verdict"], row["keys"], row["tick"]) == ("different", keys, tick)
    assert row["message"].startswith("right ")


def test_the_printed_keys_show_the_difference_under_trace():
    name = write("[red]my file.py", controller(DUCK, "player.dust = keys.now == 24"))
    ran = compare("reference.py", name, "--scene", "acrobat")
    assert ran.status == 1
    assert "On tick 1, reference has dust False; [red]my file has dust True." in ran.out
    command = printed_command(ran.out, "See it")
    assert command[2:] == ["--keys", "down+action:1", "--tick", "1", "--scene", "acrobat"]
    assert "first differ on tick 1." in run("trace", *command[:4]).out


def test_the_printed_rename_settles_other_names():
    write("mine.py", REFERENCE.replace("'duck'", "'crouching'"))
    ran = compare("reference.py", "mine.py")
    assert "differently (Crouching for Duck)" in ran.out
    command = printed_command(ran.out, "statelab compare")
    assert command == ["compare", "reference.py", "mine.py", "--rename", "Crouching=Duck"]
    assert "mine.py: equivalent" in compare(*command[1:]).out


def test_each_bad_file_costs_only_its_own_row(capfd, impatient):
    stuck = "while keys.held('action'):\n    try: __import__('time').sleep(60)\n    except: pass"
    files = [
        write("stuck.py", controller(DUCK, stuck)),
        write("syntax.py", "x = 1\nclass Controller(:\n"),
        "missing.py",
        write("huge.py", "#" * 1_000_001),
        write("crash.py", controller(DUCK, "if keys.now == 6: raise SystemExit")),
        write("talks.py", controller(DUCK, "print('hello')")),
    ]
    ran = compare("reference.py", *files, "--json")
    assert ran.status == 2
    assert [row["file"] for row in ran.rows] == files
    assert [row["verdict"] for row in ran.rows] == ["error"] * 5 + ["equivalent"]
    stuck, syntax, missing, huge, crash, _ = ran.rows
    assert stuck["message"].startswith("stuck.py:8: stuck on this line")
    assert stuck["keys"].endswith(" action:1")
    assert syntax["message"].startswith("syntax.py:2: SyntaxError")
    assert missing["message"] == "There is no file missing.py."
    assert "limit of 1 MB" in huge["message"]
    assert (crash["line"], crash["keys"], crash["tick"]) == (7, "right+jump:1", 1)
    assert "hello" not in "".join(capfd.readouterr())


def test_several_files_end_in_a_table():
    write("太郎.py", controller())
    ran = compare("reference.py", "太郎.py", "reference.py")
    assert ran.status == 1
    assert ran.out.splitlines()[-4:] == [
        "file          verdict              where",
        "太郎.py       different            tick 1",
        "reference.py  equivalent",
        "2 files: 1 different, 1 equivalent.",
    ]


def test_a_search_that_runs_out_says_how_far_it_got():
    write("mine.py", controller(DUCK, "self.age += 1", body="age = 0"))
    ran = run("compare", "reference.py", "mine.py", "--seconds", 0.5, "--json")
    assert (ran.status, ran.rows[0]["verdict"]) == (0, "no-difference-found")
    assert "The time ran out" in ran.rows[0]["message"]


def test_a_broken_reference_is_one_message():
    write("broken.py", controller(DUCK, "if keys.held('jump'): oops"))
    ran = compare("broken.py", "reference.py", "reference.py")
    assert (ran.status, ran.out) == (2, "")
    assert ran.err == (
        "The reference fails on the keys jump:1. "
        "broken.py:7: NameError: name 'oops' is not defined\n"
    )


def test_a_search_that_a_file_brings_down_gives_no_verdict():
    top = "import os, lessons\nlessons.Player.jump = lambda self: os._exit(1)"
    write("jumps.py", controller("if keys.pressed('jump'): player.jump()"))
    jumps = "if keys.pressed('jump'): player.vy = 37.5**0.5"
    ran = compare("jumps.py", write("mine.py", controller(jumps, top=top)), "--json")
    assert [(row["file"], row["verdict"]) for row in ran.rows] == [("mine.py", "review")]
    assert ran.status == 2 and "the search broke off" in ran.rows[0]["message"]


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["reference.py"], "Give the reference and then the files"),
        (["nothing.py", "reference.py"], "There is no file nothing.py."),
        (["player", "--seconds", "nan"], "--seconds takes a number above 0"),
        (["reference.py", "reference.py", "--scene", "enmy"], "Did you mean 'enemy'?"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    ran = run("compare", *arguments)
    assert (ran.status, ran.out) == (2, "")
    assert message in ran.err
