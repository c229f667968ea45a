"""What `statelab mark` writes: a row and a page of feedback for each student."""

import csv
import io
import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any

from msgspec import Struct

from visualizer.commands.feedback import feedback
from visualizer.errors import InputError, printable
from visualizer.files import is_device, replacing
from visualizer.marking.exercise import Exercise
from visualizer.marking.mark import Assessment

MARKS, FEEDBACK = "marks.csv", "feedback"
COLUMNS = (
    *("student", "passed", "verdict", "pattern", "findings"),
    *("transitions_right", "transitions_all", "file", "feedback", "message"),
)
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_NOT_TEXT = re.compile(
    rf"\s*([=+\-@＝＋－＠#'].*|true|false|([\d\s.,:/%$()+-]|{_MONTH}|e|[ap]m)*\d([\s.,:/%()-]|{_MONTH}|[ap]m)*)",
    re.I,
)
"""What Excel would take for a formula, a truth value, a number or a date."""
_PLAIN_NUMBER = re.compile(r"[1-9]\d{0,10}")
"""Such as a student's number, which Excel shows unchanged."""


class StudentRow(Struct, frozen=True):
    """One student's result."""

    student: str
    result: Assessment
    file: str | None = None
    """The path of the file that was marked."""
    name: str = ""
    """What the student calls that file."""

    def as_json(self) -> dict[str, Any]:
        result = self.result
        return {
            "student": self.student,
            "file": self.file,
            "verdict": result.verdict,
            "pattern": result.pattern,
            "findings": len(result.findings),
            "transitions": [result.right, result.edges],
            "passed": result.passed,
            "message": result.message,
        }


def check_unused(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is not a folder.")
    if (folder / MARKS).exists() or any((folder / FEEDBACK).glob("*")):
        raise InputError(f"{folder} has earlier marks. Choose a new folder: none are overwritten.")


def write_marks(folder: Path, rows: Sequence[StudentRow], exercise: Exercise) -> None:
    check_unused(folder)
    (folder / FEEDBACK).mkdir(parents=True, exist_ok=True)
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(COLUMNS)
    taken: set[str] = set()
    for row in rows:
        result, page = row.result, f"{FEEDBACK}/{_page_name(row.student, taken)}"
        lines = list(feedback(row.student, row.name, result, exercise))
        if any(remark.keys is not None for remark in (result.behaviour, *result.findings)):
            lines += ["", "Run the commands in the exercise's folder, with your file in it."]
        with (folder / page).open("x", encoding="utf-8-sig") as file:
            file.writelines(f"{printable(line)}\n" for line in lines)
        passed, pattern = ("yes" if test else "no" for test in (result.passed, result.pattern))
        counts = (len(result.findings), result.right, result.edges)
        texts = map(as_text, (row.file or "", page, result.message))
        table.writerow((as_text(row.student), passed, result.verdict, pattern, *counts, *texts))
    with replacing(folder / MARKS) as sheet:
        sheet.write(text.getvalue().encode("utf-8-sig"))


def as_text(cell: str) -> str:
    """With an apostrophe in front, if a spreadsheet would otherwise run or convert it."""
    # Where lists are parted by semicolons, Excel begins a new cell after one.
    cell = re.sub(r';(?=[\s"]*[=+\-@])', ";'", printable(cell))
    return f"'{cell}" if _NOT_TEXT.fullmatch(cell) and not _PLAIN_NUMBER.fullmatch(cell) else cell


def _page_name(student: str, taken: set[str]) -> str:
    """One that every system allows, and that differs from the others by more than its case."""
    stem = re.sub(r'[\\/:*?"<>|]', "_", printable(student))[:60].strip(". ") or "_"
    if is_device(stem):
        stem = f"_{stem}"
    names = (f"{stem}.txt" if number == 1 else f"{stem}-{number}.txt" for number in count(1))
    name = next(name for name in names if name.casefold() not in taken)
    taken.add(name.casefold())
    return name
