import csv
import errno
import re
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest

from tests.commands.running import run
from tests.grading.styles import SOLUTION, SWITCH, edited, files_of
from tests.helpers import ROOT, shell_words, write
from visualizer.commands.marksheet import as_text
from visualizer.course.exercises import exercise_folder, read_exercise
from visualizer.errors import InputError
from visualizer.grading.markers import Markers
from visualizer.worker import WorkerDied

FAULTY = edited(SOLUTION, ("elif not self.keys.axis:", "elif False:"))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_class_is_marked(tmp_path):
    for name, text in {
        "=1+1/pattern.py": edited(SOLUTION, ("SPEED = 4", "SPEED = 4; open('log', 'w').close()")),
        "faulty/pattern (1).py": FAULTY,
        "faulty/switch.py": FAULTY,
        "import/pattern.py": "from switch import Controller",
        "import/switch.py": SOLUTION,
        "quits/pattern.py": "import os\nos._exit(0)",
        "학생/essay.txt": "",
    }.items():
        write(tmp_path / "class", text, name)
    shutil.make_archive("class", "zip", ".", "class")

    ran = run("mark", "refactor", "class.zip", "-o", "marks", "--json")
    fields = ("student", "verdict", "pattern", "transitions", "passed")
    assert ran.status == 1
    assert [tuple(row[field] for field in fields) for row in ran.rows] == [
        ("=1+1", "no-difference-found", True, [9, 9], True),
        ("faulty", "different", True, [8, 9], False),
        ("import", "equivalent", False, [0, 9], False),
        ("quits", "error", False, [0, 9], False),
        ("학생", "missing", False, None, False),
    ]
    assert ran.rows[1]["file"] == "class.zip/class/faulty/pattern (1).py"
    assert "switch.py:33: Controller.update is a switch" in ran.rows[2]["message"]
    assert "statelab-" not in ran.out and not list(tmp_path.rglob("log"))

    sheet = Path("marks/marks.csv").read_bytes()
    assert sheet.startswith(b"\xef\xbb\xbf")
    rows = list(csv.DictReader(sheet.decode("utf-8-sig").splitlines()))
    assert [row["student"] for row in rows] == ["'=1+1", "faulty", "import", "quits", "학생"]
    page = Path("marks", rows[1]["feedback"]).read_text(encoding="utf-8-sig")
    _, *arguments, _, tick = shell_words(re.search("See it: (.*)", page)[1])
    write(tmp_path, SWITCH, "switch.py")
    write(tmp_path, FAULTY, "pattern (1).py")
    last = run("trace", *arguments, "--json").rows[-1]
    assert (last["tick"], last["side"], last["to"]) == (int(tick), "switch", "Idle")

    again = run("mark", "refactor", "class", "-o", "marks")
    assert (again.status, Path("marks/marks.csv").read_bytes()) == (2, sheet)
    assert "earlier marks" in again.err


def test_a_students_copy_without_the_table_is_marked_against_the_shipped_reference():
    run("new", "mine", "--from", "dash")
    lesson = Path("mine/lesson.toml")
    lesson.write_text(lesson.read_text("utf-8").partition("[exercise]")[0])
    shutil.copy("mine/pattern.py", "mine/judge.py")
    ran = run("mark", "mine")
    assert ran.status == 1 and "Transitions: 0 of 10" in ran.out and "shipped" in ran.err

    shutil.copy("mine/pattern.py", "mine/pattern (1).py")
    shutil.copy(ROOT / "tests/commands/solutions/dash.py", "mine/pattern.py")
    assert run("mark", "mine").status == 0


def marked(exercise, **answers):
    """The rows of a class in which each student handed in one file, or several by their paths."""
    for student, answer in answers.items():
        for name, text in files_of(answer).items():
            write(Path("class", student), text, name)
    return {row["student"]: row for row in run("mark", exercise, "class", "--json").rows}


def test_credit_ranks_as_a_teacher_would():
    rows = marked(
        "refactor",
        right=SOLUTION,
        no_exit=edited(SOLUTION, ("        self.current.exit()\n", "")),
        no_jump=edited(SOLUTION, ("self.player.jump()", "pass")),
        no_dive=edited(SOLUTION, ('elif self.keys.pressed("down")', "elif False")),
        no_work=re.sub(r"self\.player\.(\w+ = .*|jump\(\))", "pass", SOLUTION),
    )
    credit = {student: row["transitions"][0] for student, row in rows.items()}
    assert credit == {"right": 9, "no_exit": 8, "no_jump": 8, "no_dive": 6, "no_work": 5}
    assert "exit hook is not called" in rows["no_exit"]["message"]
    assert rows["right"]["message"] == "Passed."


def test_what_statelab_cannot_judge_has_no_mark():
    states = SOLUTION[: SOLUTION.index("class StateMachine")]
    machine = SOLUTION[SOLUTION.index("class StateMachine") :].replace(": State)", ")")
    future = "from __future__ import annotations\n"
    count = "import builtins as b\nb.loads = getattr(b, 'loads', 0) + 1"
    run_path = "import runpy\nIdle = runpy.run_path('a.py')['Idle']"
    add_path = "import sys\nsys.path.append('./a/b')\nfrom states import *"
    rows = marked(
        "refactor",
        elsewhere=edited(SOLUTION, ("def state(self)", "def current(self)")),
        forgot=f"{future}from states import *\n{machine}",
        hidden={
            "pattern.py": f"{future}{run_path}\n{machine}",
            "a.py": states,
        },
        subfolder={
            "pattern.py": f"{future}{add_path}\n{machine}",
            "a/b/states.py": states,
        },
        unrepeatable=edited(SOLUTION, ("\nSPEED = 4", f"\n{count}\nSPEED = 4 * b.loads")),
    )
    assert rows.pop("subfolder")["result"] == "pass"
    assert [(row["result"], row["transitions"]) for row in rows.values()] == [("review", None)] * 4
    reasons = ["Call it state", "No module named 'states'", "cannot see", "not always do the same"]
    assert all(why in row["message"] for why, row in zip(reasons, rows.values(), strict=True)), rows


def test_a_full_temporary_folder_is_nobodys_mark(monkeypatch):
    write(Path("class"), SOLUTION, "a.py")
    write(Path("class"), SOLUTION, "b.py")
    write_bytes = Path.write_bytes

    def full(path, content):
        if path.name in ("a.py", "b.py"):
            raise OSError(errno.ENOSPC, "No space left on device")
        return write_bytes(path, content)

    monkeypatch.setattr(Path, "write_bytes", full)
    ran = run("mark", "refactor", "class", "-o", "marks")
    assert (ran.status, ran.out) == (2, "") and not Path("marks/marks.csv").exists()
    assert f"{tempfile.gettempdir()}: No space left on device" in ran.err


def test_what_the_reference_does_in_every_state_may_be_the_contexts(tmp_path):
    _, switch, answer = manuals_exercise(tmp_path / "lamp")
    steer = "    def update(self):\n        self.player.vx = self.player.keys.axis\n"
    common = edited(answer, ("    def update(self):\n", steer))
    write(tmp_path / "lamp", edited(switch, ("    def update(self):\n", steer)), "switch.py")
    painted = edited(common, ("new.enter(self.player)", "self.player.color = new.color"))
    painted = re.sub(r'    def enter.*\n.*= (".*")', r"    color = \1\n\g<0>", painted)
    rows = marked("lamp", common=common, painted=painted)
    assert rows["common"]["passed"]
    assert "Controller.update sets color" in rows["painted"]["message"]


def test_the_manuals_exercise(tmp_path):
    blocks = manuals_exercise(tmp_path / "lamp")
    [row] = run("mark", "lamp", "--json").rows
    assert (row["passed"], row["transitions"]) == (True, [2, 2])

    write(tmp_path / "lamp", blocks[0].replace('"enter"', '"Of.enter"'), "lesson.toml")
    assert "Did you mean 'Off'?" in run("mark", "lamp").err
    write(tmp_path / "lamp", blocks[1].replace('"yellow"', "1 / 0"), "switch.py")
    ran = run("mark", "lamp")
    assert ran.status == 2 and "The reference fails" in ran.err


def manuals_exercise(folder):
    manual = (ROOT / "docs/marking.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```\w+\n(.*?)```", manual, re.DOTALL)
    for name, text in zip(("lesson.toml", "switch.py", "pattern.py"), blocks, strict=True):
        write(folder, text, name)
    return blocks


def test_a_reference_that_uses_the_pattern_is_no_answer(tmp_path):
    answer = manuals_exercise(tmp_path / "lamp")[2]
    write(tmp_path / "lamp", answer, "switch.py")
    write(tmp_path / "class", answer, "copy.py")
    write(tmp_path / "class", "from switch import Controller", "import.py")
    write(tmp_path / "class", answer.replace("new", "following"), "own.py")
    rows = run("mark", "lamp", "class", "--json").rows
    assert [row["passed"] for row in rows] == [False, False, True]
    assert "switch.py:1: These states are the reference's own" in rows[1]["message"]


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["refactr"], "Did you mean 'refactor'?"),
        (["."], "no lesson.toml"),
        (["refactor", "nowhere"], "There is no folder or zip"),
        (["refactor", "."], "holds no submissions"),
        (["refactor", __file__], "is not a zip"),
    ],
)
def test_bad_input(arguments, message):
    ran = run("mark", *arguments)
    assert ran.status == 2 and message in ran.err


def test_cells_stay_text():
    converted = ["=A1", " +1", "-x", "@a", "3/7", "1-2", "007", "1e5", "Mar 3", "1 May", "TRUE"]
    assert [as_text(cell) for cell in converted] == [f"'{cell}" for cell in converted]
    plain = ["May", "s1", "20261234", "학생", "a, b"]
    assert [as_text(cell) for cell in plain] == plain
    assert as_text("a;=1\n") == "a;'=1\\n"


def test_a_mark_that_ends_after_ctrl_c_does_not_bring_its_folder_back(monkeypatch):
    markers = Markers(read_exercise(exercise_folder("refactor")))

    def interrupted(job):
        markers.close()
        raise WorkerDied

    monkeypatch.setattr(markers._workers, "ask", interrupted)
    with suppress(InputError):
        markers.mark("pattern.py", {"pattern.py": b""})
    assert not markers._root.exists()
