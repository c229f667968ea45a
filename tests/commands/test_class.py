"""What `statelab mark` prints and writes for a class. No file is run: all of them pass."""

import csv
import errno
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.commands.running import run
from tests.grading.test_submissions import A, zipped

PASS = SimpleNamespace(
    result="pass", passed=True, transitions=(9, 9), verdict="equivalent", pattern=True,
    findings=(), behaviour=SimpleNamespace(keys=None), message="Passed.",
)  # fmt: skip
MARK = ("mark", "refactor", "class", "-o", "marks")


@pytest.fixture(autouse=True)
def marked(tmp_path, monkeypatch):
    """The files that were marked."""
    marked = []
    markers = SimpleNamespace(mark=lambda main, _: marked.append(main) or PASS, close=lambda: None)
    monkeypatch.setattr("visualizer.commands.mark.Markers", lambda _: markers)
    monkeypatch.setattr("visualizer.commands.marksheet.feedback", lambda name, *_: [name])
    monkeypatch.chdir(tmp_path)
    Path("class").mkdir()
    Path("class/ba_11_901_pattern.py").write_bytes(A)
    Path("class/dc_12_902_work.zip").write_bytes(b"damaged")
    return marked


def sheet():
    with open("marks/marks.csv", encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def failing(monkeypatch, method, name, number):
    real = getattr(Path, method)

    def fail(path, *arguments, **options):
        if path.name == name:
            raise OSError(number, "The disk failed", str(path))
        return real(path, *arguments, **options)

    monkeypatch.setattr(Path, method, fail)


def test_rows_have_a_result_and_an_id():
    Path("class/index.html").touch()
    ran = run(*MARK, "--json")
    found = [(row["result"], row["id"], row["transitions"], row["passed"]) for row in ran.rows]
    assert (ran.status, found) == (1, [("pass", "11", [9, 9], True), ("review", "12", None, False)])
    assert f"Ignored: {Path('class/index.html')}" in ran.err
    header, passed, review = sheet()
    assert header[5:7] + header[-2:] == ["transitions_right", "transitions_all", "result", "id"]
    assert passed[5:7] + passed[-2:] == ["9", "9", "pass", "11"]
    assert review[5:7] + review[-2:] == ["", "", "review", "12"]
    assert "2 students: 1 passed, 0 failed, 1 for review." in run(*MARK[:3]).out


def test_a_row_says_which_attempt_it_is():
    for day in (1, 2):
        Path(f"class/HW_e_attempt_2026-10-0{day}-12-00-00_pattern.py").write_bytes(A)
    assert "later attempt (2026-10-02" in run(*MARK).out
    assert "later attempt" in sheet()[3][9]
    assert "later attempt" in Path("marks/feedback/e.txt").read_text("utf-8")


def test_the_marks_are_the_roster_with_more_columns():
    roster = [
        ["Student", "ID", "SIS Login ID", "result"],
        ["    Points Possible", "", "", "10.00"],
        ["F, E", "007", "=cmd()", "-"],
        ["B, A", "11", '="007"', "-1.5"],
    ]
    with open("class/list.csv", "w", newline="") as file:
        csv.writer(file, delimiter=";").writerows(roster)
    ran = run(*MARK, "--roster", "class/list.csv")
    roster[2][2] = "'=cmd()"
    assert [row[:4] for row in sheet()] == [*roster, [""] * 4]
    assert [row[-2] for row in sheet()] == ["statelab_result", "", "review", "pass", "review"]
    assert "statelab_result" in ran.out and "3 students" in ran.out


def test_a_bad_roster_stops_it_before_marking(marked):
    Path("list.csv").write_text("Score\n1\n")
    assert (run(*MARK, "--roster", "list.csv").status, marked) == (2, [])


def test_a_students_zip_that_needs_an_encoding_stops_it_before_marking(marked):
    data = zipped({"pattern.py": A, "xxxx.py": b""}).replace(b"xxxx", "状態".encode("cp932"))
    Path("class/dc_12_902_work.zip").write_bytes(data)
    ran = run(*MARK)
    assert (ran.status, marked) == (2, []) and "--encoding" in ran.err
    assert run(*MARK, "--encoding", "cp932").status == 0


@pytest.mark.parametrize("number, status", [(errno.EIO, 2), (errno.EMFILE, 2), (errno.EACCES, 1)])
def test_a_failure_of_the_machine_is_nobodys_mark(number, status, monkeypatch):
    failing(monkeypatch, "read_bytes", "dc_12_902_work.zip", number)
    assert run(*MARK).status == status
    assert Path("marks/marks.csv").exists() == (status == 1)


@pytest.mark.parametrize(
    "method, name, is_early",
    [
        ("open", "marks.csv", True),
        ("write_text", "dc.txt", False),
        ("write_bytes", "marks.csv", False),
        ("rename", "marks.csv", False),
    ],
)
def test_a_full_disk_leaves_nothing_in_the_way(method, name, is_early, marked):
    with pytest.MonkeyPatch.context() as patch:
        failing(patch, method, name, errno.ENOSPC)
        ran = run(*MARK)
    assert ran.status == 2 and "Cannot write in marks" in ran.err
    assert (not marked, list(Path("marks").iterdir())) == (is_early, [])
    assert run(*MARK).status == 1
    assert "earlier marks" in run(*MARK).err
