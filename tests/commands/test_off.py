"""--off and --short on the command line."""

import re

import pytest

from tests.commands.running import run
from tests.helpers import ROOT, controller, shell_words, write
from visualizer.course.catalogue import find_lesson
from visualizer.course.classroom import Classroom
from visualizer.course.narration import narrate

BODY = """\
if self.player.keys.axis:
    self.state = max(
        'walk', 'a')
elif self.player.keys.held('down'):
    self.player.vx = 1; self.state = 'duck'
# A comment.

else:
    self.state = 'idle'"""


def test_trace_runs_a_statement_as_pass():
    ran = run("trace", "player", "--off", "pattern.py:93", "--off", "pattern.py:93", "--json")
    assert ran.status == 0
    assert {row["event"] for row in ran.rows if row["side"] == "pattern"} == {"change", "enter"}


@pytest.mark.parametrize(
    ("line", "states"), [(7, []), (8, ["Duck", "Idle"]), (11, ["Walk", "Idle"])]
)
def test_a_line_takes_all_of_its_statements_with_it(tmp_path, line, states):
    path = write(tmp_path, controller(BODY))
    ran = run("trace", path, "--off", f"c.py:{line}", "--keys", "right:1 down:1 wait:1", "--json")
    assert [row["to"] for row in ran.rows[1:]] == states


@pytest.mark.parametrize(
    ("place", "reason"),
    [
        ("c.py:9", "it is a part of the one on line 8"),
        ("c.py:10", "it is a part of the one on line 7"),
        ("c.py:12", "is a comment"),
        ("c.py:13", "is blank"),
        ("c.py:14", "it is a part of the one on line 7"),
        ("c.py:99", "the last is 15"),
        ("d.py:7", "There is no file 'd.py'"),
        ("c.py", "takes FILE:LINE"),
    ],
)
def test_a_line_that_starts_no_statement_is_refused(tmp_path, place, reason):
    ran = run("trace", write(tmp_path, controller(BODY)), "--off", place)
    assert ran.status == 2 and reason in ran.err


def test_a_file_that_both_sides_have_needs_its_sides_name():
    ran = run("trace", "hunt-landing", "--off", "pattern.py:93")
    assert "faulty.py or right.py" in ran.err


@pytest.mark.parametrize("target", [["player"], ["switch.py", "pattern.py"]])
def test_compare_prints_a_command_that_keeps_the_line_off(target, monkeypatch):
    monkeypatch.chdir(ROOT / "lessons/player")
    ran = run("compare", *target, "--off", "switch.py:35")
    assert ran.status == 1 and "switch has dust True" in ran.out
    assert any("switch.py:35" in shell_words(line) for line in ran.out.splitlines()[2:])


def test_the_take_home_file_strikes_the_line_and_has_no_old_caption(tmp_path):
    assert run("export", "player", "--off", "pattern.py:64", "-o", tmp_path / "a.html").status == 0
    html = (tmp_path / "a.html").read_text("utf-8")
    assert html.partition('<section class="code"')[2].count('class="off"') == 1
    assert "D goes there" not in html and "Two robots get the same keys" not in html


def test_short_leaves_out_the_optional_pages_and_the_answers_to_their_questions(tmp_path):
    assert run("export", "hunt-landing", "--short", "-o", tmp_path / "a.html").status == 0
    html = (tmp_path / "a.html").read_text("utf-8")
    assert re.findall(r"Page (\d) of", html) == ["1", "3", "4"] and "Answer:" not in html


def test_the_window_turns_past_optional_pages_in_every_lesson():
    room, seen = Classroom(find_lesson(["add-a-state"], is_short=True)), []
    for by in (1, 1, 1, 1, 1, -1, 1, -1, -1):
        room.turn_page(by)
        seen.append((room.lesson.target[0], room.page))
        assert "Answer" not in narrate(room).prefix
    room.close()
    assert [page for _, page in seen] == [1, 5, 7, 8, 0, 8, 0, 8, 7]


def test_a_folder_wins_over_a_shipped_lesson_of_its_name(tmp_path, monkeypatch):
    write(tmp_path / "player", controller("if self.player.keys.axis:\n    self.state = 'mine'"))
    monkeypatch.chdir(tmp_path)
    run("graph", "./player", "-o", "a.mmd")
    assert "Mine" in (tmp_path / "a.mmd").read_text()
