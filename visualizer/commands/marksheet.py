"""What `statelab mark` writes: a row and a page of feedback for each student."""

import csv
import io
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from msgspec import Struct

from visualizer.commands.feedback import feedback
from visualizer.errors import InputError, printable
from visualizer.files import is_device
from visualizer.grading.assessment import Assessment
from visualizer.grading.exercise import Exercise
from visualizer.grading.submissions.roster import Roster
from visualizer.grading.submissions.students import Submission

MARKS, FEEDBACK = "marks.csv", "feedback"
COLUMNS = (
    *("student", "passed", "verdict", "pattern", "findings"),
    *("transitions_right", "transitions_all", "file", "feedback", "message", "result", "id"),
)
_PAGE_BYTES = 4096
"""The room that a page of feedback takes on a disk."""
_FORMULA = re.compile(r'\s*(=(?!"[^"]*"$)|[+\-@].*([a-z]\(|\|))', re.I | re.S)
"""Matches a roster's cell that Excel would run. A gradebook's `-`, `-1` or `="007"` must stay."""
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_NOT_TEXT = re.compile(
    rf"\s*([=+\-@＝＋－＠#'].*|true|false|([\d\s.,:/%$()+-]|{_MONTH}|e|[ap]m)*\d([\s.,:/%()-]|{_MONTH}|[ap]m)*)",
    re.I,
)
"""Matches what Excel would take for a formula, a truth value, a number or a date."""
_PLAIN_NUMBER = re.compile(r"[1-9]\d{0,10}")
"""Matches a number that Excel shows unchanged, such as a student's."""


class StudentRow(Struct, frozen=True):
    """One student's result."""

    submission: Submission
    assessment: Assessment
    file: str | None = None
    """The path of the file that was marked."""
    name: str = ""
    """The student's own name for that file."""

    @property
    def message(self) -> str:
        return f"{self.assessment.message} {self.submission.note}".strip()

    def as_json(self) -> dict[str, Any]:
        assessment = self.assessment
        return {
            "student": self.submission.student,
            "file": self.file,
            "verdict": assessment.verdict,
            "pattern": assessment.pattern,
            "findings": len(assessment.findings),
            "transitions": assessment.transitions,
            "passed": assessment.passed,
            "message": self.message,
            "result": assessment.result,
            "id": self.submission.id,
        }


def column_names(roster: Roster | None) -> list[str]:
    """The headings of the columns that statelab writes in the table of marks.

    A heading that `roster` already uses gets the prefix `statelab_`.
    """
    names, taken = (
        list(COLUMNS),
        {heading.strip() for heading in roster.header} if roster else set(),
    )
    while taken & set(names):
        names = [f"statelab_{name}" if name in taken else name for name in names]
    return names


def check_writable(folder: Path, students: int) -> None:
    """Raise InputError if `folder` has marks already, or no disk space for `students` students."""
    with _draft(folder) as draft, (draft / MARKS).open("wb") as file:
        for _ in range(students + 1):
            file.write(os.urandom(_PAGE_BYTES))  # A disk that compresses needs no room for zeros.
        file.flush()
        os.fsync(file.fileno())


def write_marks(
    folder: Path, rows: Sequence[StudentRow], exercise: Exercise, roster: Roster | None
) -> None:
    """Write the table of marks and the pages of feedback into `folder`: all of them, or none."""
    header, listed = (roster.header, roster.rows) if roster else ([], [])
    table = [
        [f"'{cell}" if _FORMULA.match(cell) else cell for cell in row] for row in (header, *listed)
    ]
    table[0] += column_names(roster)
    taken: set[str] = set()
    with _draft(folder) as draft:
        (draft / FEEDBACK).mkdir()
        for row in rows:
            page = f"{FEEDBACK}/{_page_name(row.submission.student, taken)}"
            lines = (f"{printable(line)}\n" for line in _page(row, exercise))
            (draft / page).write_text("".join(lines), encoding="utf-8-sig")
            if row.submission.roster_row is None:
                table.append([""] * len(header) + _cells(row, page))
            else:
                table[1 + row.submission.roster_row] += _cells(row, page)
        text = io.StringIO()
        csv.writer(text).writerows(row + [""] * (len(table[0]) - len(row)) for row in table)
        (draft / MARKS).write_bytes(text.getvalue().encode("utf-8-sig"))
        with suppress(FileNotFoundError):
            (folder / FEEDBACK).rmdir()  # Windows moves nothing onto an empty folder.
        (draft / FEEDBACK).rename(folder / FEEDBACK)
        try:
            (draft / MARKS).rename(folder / MARKS)
        except BaseException:
            (folder / FEEDBACK).rename(draft / FEEDBACK)
            raise


@contextmanager
def _draft(folder: Path) -> Iterator[Path]:
    """Make a temporary folder inside `folder`. Raise InputError if `folder` has earlier marks."""
    for path in (folder, folder / FEEDBACK):
        if path.exists() and not path.is_dir():
            raise InputError(f"{path} is not a folder.")
    if os.path.lexists(folder / MARKS) or any((folder / FEEDBACK).glob("*")):
        raise InputError(f"{folder} has earlier marks. Choose a new folder: none are overwritten.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".statelab-", dir=folder) as draft:
            yield Path(draft)
    except OSError as error:
        raise InputError(f"Cannot write in {folder}: {error.strerror or error}.") from None


def _page(row: StudentRow, exercise: Exercise) -> Iterator[str]:
    assessment = row.assessment
    yield from feedback(row.submission.student, row.name, assessment, exercise)
    if row.submission.note:
        yield from ("", row.submission.note)
    if any(remark.keys is not None for remark in (assessment.behaviour, *assessment.findings)):
        yield from ("", "Run the commands in the exercise's folder, with your file in it.")


def _cells(row: StudentRow, page: str) -> list[str]:
    values = row.as_json()
    right, edges = values["transitions"] or ("", "")
    values |= {"transitions_right": right, "transitions_all": edges, "feedback": page}
    values |= {test: "yes" if values[test] else "no" for test in ("passed", "pattern")}
    cells = (values[column] for column in COLUMNS)
    return [str(cell) if isinstance(cell, int) else as_text(cell or "") for cell in cells]


def as_text(cell: str) -> str:
    """Put an apostrophe before `cell` if a spreadsheet would misread it, say as a formula."""
    # Where lists are parted by semicolons, Excel begins a new cell after one.
    cell = re.sub(r';(?=[\s"]*[=+\-@])', ";'", printable(cell))
    return f"'{cell}" if _NOT_TEXT.fullmatch(cell) and not _PLAIN_NUMBER.fullmatch(cell) else cell


def _page_name(student: str, taken: set[str]) -> str:
    """Choose a portable, unused name for `student`'s feedback file, and add it to `taken`.

    Names that differ only in letter case count as the same.
    """
    stem = re.sub(r'[\\/:*?"<>|]', "_", printable(student))[:60].strip(". ") or "_"
    if is_device(stem):
        stem = f"_{stem}"
    names = (f"{stem}.txt" if number == 1 else f"{stem}-{number}.txt" for number in count(1))
    name = next(name for name in names if name.casefold() not in taken)
    taken.add(name.casefold())
    return name
