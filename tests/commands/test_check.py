import sys
from pathlib import Path

import pytest

from tests.commands.running import run
from tests.grading.search.samples import controller
from visualizer.course.catalogue import shipped
from visualizer.grading import check

LESSONS = [id for id, entry in shipped().items() if not entry.file.hunt]


@pytest.fixture(autouse=True)
def short(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(check, "TICKS", 500)


def test_the_lessons_have_no_findings():
    ran = run("check", *LESSONS)
    assert (ran.status, ran.out) == (0, f"{2 * len(LESSONS)} files checked: no findings.\n")


@pytest.mark.parametrize(
    "hunt, code",
    [
        ("landing", "one-tick-state"),
        ("missing-else", "double-transition"),
        ("first-enter", "missing-enter"),
        ("dead-machine", "no-state"),
        ("overlap", "overlapping-hooks"),
        ("nested", "nested-transition"),
    ],
)
def test_a_hunt_gives_the_finding_that_fits(hunt, code):
    ran = run("check", f"hunt-{hunt}", "--json")
    assert ran.status == 1
    assert {row["code"] for row in ran.rows} == {code}


@pytest.mark.windows
def test_a_finding_has_its_line_its_keys_and_a_command(capfd):
    twice = "print('hello')\nif keys.pressed('down'):\n self.state = 'duck'\n self.state = 'idle'"
    Path("my [file].py").write_text(controller(twice))
    quote = '"' if sys.platform == "win32" else "'"
    assert run("check", "my [file].py").out.splitlines() == [
        "my [file].py:9: double-transition",
        "  One update goes from Idle to Duck, and then on to Idle. "
        "Use elif, or return after the first transition.",
        "  Keys: down:1",
        f"  See it: statelab {quote}my [file].py{quote} --keys down:1 --tick 1",
        "1 file checked: 1 finding.",
    ]
    assert "hello" not in "".join(capfd.readouterr())


def test_other_files_are_checked_after_a_crash():
    Path("crash.py").write_text(controller("if keys.held('action'): keys.held('jmp')"))
    Path("syntax.py").write_text("\nclass Controller(:")
    Path("blank.py").write_text(controller("self.state = None"))
    ran = run("check", "crash.py", "missing.py", "syntax.py", "blank.py", "--json")
    assert ran.status == 2
    assert [(row["file"], row["line"], row["code"], row.get("keys")) for row in ran.rows] == [
        ("crash.py", 6, "error", "action:1"),
        ("missing.py", None, "error", None),
        ("syntax.py", 2, "error", None),
        ("blank.py", 3, "no-state", "wait:1"),
    ]
    assert "Did you mean 'jump'?" in ran.rows[0]["message"]
