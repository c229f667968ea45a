"""Submissions in students' styles. Their results are model-labelled, and were written first."""

import re
from pathlib import Path

import pytest

from tests.commands.running import run
from tests.helpers import write
from visualizer.course.exercises import exercise_folder, read_exercise

ANSWERS = Path(__file__).parent / "answers"


def write_class(text, folder):
    """Write each `=== NAME: KIND` as a student's folder. Returns the kinds, by name."""
    kinds = {}
    for name, kind, files in re.findall(r"^=== (\S+): (.+)\n((?:(?!=== ).*\n)*)", text, re.M):
        parts = re.split(r"^--- (\S+)\n", files, flags=re.M)
        for path, source in zip(["pattern.py", *parts[1::2]], parts[::2], strict=True):
            write(folder / name, source, path)
        kinds[name] = kind
    return kinds


def kind_of(row):
    if row["result"] != "fail":
        return {"pass": "right", "review": "review"}[row["result"]]
    return "wrong" if row["verdict"] == "different" else "not the pattern"


@pytest.mark.parametrize("path", sorted(ANSWERS.glob("*.txt")), ids=lambda path: path.stem)
def test_each_submission_gets_its_label_and_the_exercises_own_files_earn_nothing(path, tmp_path):
    kinds = write_class(path.read_text(encoding="utf-8"), folder := tmp_path / "class")
    exercise = read_exercise(exercise_folder(path.stem))
    handed_back = {"switch": exercise.reference.main.text, "starter": exercise.starter.decode()}
    for name, text in handed_back.items():
        write(folder / name, text, "pattern.py")
    ran = run("mark", path.stem, folder, "--json", "-o", tmp_path / "marks")
    rows = {row["student"]: row for row in ran.rows}
    page = (tmp_path / "marks/feedback/starter.txt").read_text(encoding="utf-8-sig")
    assert "Pattern: " in page and "passed\n" not in page.replace("not passed", "")
    for row in map(rows.pop, handed_back):
        assert (row["result"], row["pattern"], row["transitions"][0]) == ("fail", False, 0)
    assert {student: kind_of(row) for student, row in rows.items()} == kinds
    for row in rows.values():
        right, edges = row["transitions"]
        assert (right == edges) == row["passed"], row
        if kind_of(row) == "wrong":  # Each has one mistake in a real use of the pattern.
            assert row["pattern"] and right >= edges - 2, row
