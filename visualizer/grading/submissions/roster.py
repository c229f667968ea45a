"""Read the teacher's class list, and look students up in it."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from pathlib import Path

from visualizer.errors import InputError
from visualizer.grading.submissions.students import Submission
from visualizer.sources import read_text

MAX_ROSTER_BYTES = 20_000_000
_COLUMNS = {
    "site": r"(canvas|moodle|brightspace)?(user)?id|identif[a-z]+",
    "user": r"(github|sis)?(username|login(id)?)|user|github|netid|anmeldename|ユーザー?名",
    "number": r"(student|sisuser|orgdefined|integration)(id|number|no)|s?id(number)?"
    r"|matrikelnummer|学籍番号|학번|学号",
    "email": r"(student)?e?mail(address|adresse)?|メールアドレス|이메일(주소)?",
    "first": r"(first|given|fore)names?|first|vorname|prénom|nombre|名|이름",
    "last": r"(last|family|sur)name|last|nachname|nom(defamille)?|apellidos?|姓|성",
    "name": r"(student|full|display|vollständiger)?name|student|nomcomplet|nombrecompleto"
    r"|氏名|名前|姓名|성명",
    "group": r"group|team|gruppe|groupe|grupo|グループ|그룹",
    "submission": r"submissionid",
}
"""The headings that tell who a student is. No other column is ever matched."""
_PUNCTUATION = re.compile(r"[\s,._'’()/:#-]+")


class Roster:
    """A class list: its headings and rows as they were written, and who is in which row."""

    def __init__(self, path: Path) -> None:
        self.header, *self.rows = _read_table(path)
        self.kinds = [_kind(heading) for heading in self.header]
        self.students: dict[int, Submission] = {}
        """An empty submission for each student, by row."""
        self._index: dict[tuple[str, str], set[int]] = defaultdict(set)
        for number, row in enumerate(self.rows):
            self._add(number, row)
        if not self.students:
            raise InputError(f"{path} lists no students.")

    def rows_with(self, kind: str, text: str) -> set[int]:
        """The numbers of the rows that have `text` as an identifier of the given `kind`.

        `kind` is "site" for the course site's id, "number" for the school's number, "id" for an id
        of any kind, "group", or "name" or "squashed" for a full name with or without spaces.
        """
        return self._index.get((kind, _folded(text)), set())

    def rows_named(self, name: str) -> set[int]:
        """The numbers of the rows whose full name, id, user name or email address is `name`."""
        exact = self.rows_with("id", name) | self.rows_with("name", _words(name))
        return exact or self.rows_with("squashed", _squashed(name))

    def _add(self, number: int, row: Sequence[str]) -> None:
        cells: dict[str, list[str]] = defaultdict(list)
        for kind, cell in zip(self.kinds, row, strict=True):
            # Brightspace puts a # before an id, and a spreadsheet may put .0 after one.
            cells[kind] += [cell.strip().lstrip("#").removesuffix(".0")] if _words(cell) else []
        # Moodle's worksheet has "Participant 12", in the teacher's language.
        sites = [re.sub(r"^(\D+ |\D{8,})(?=\d+$)", "", cell) for cell in cells["site"]]
        ids, names = sites + cells["user"] + cells["number"], _spellings(cells)
        emails = cells["email"] + [cell.partition("@")[0] for cell in cells["email"]]
        if not names + ids + emails or "points possible" in map(_words, names):
            return
        student = (names + ids + emails)[0]
        self.students[number] = Submission(student, id=ids[0] if ids else None, roster_row=number)
        names += [f"{a} {b}" for pair in product(ids, names) for a, b in (pair, pair[::-1])]
        keys = {
            "site": sites + cells["user"] + emails,
            "number": cells["number"],
            "id": ids + emails + cells["site"] + [f"submission_{n}" for n in cells["submission"]],
            "group": cells["group"],
            "name": [_words(name) for name in names],
            "squashed": [_squashed(name) for name in names],
        }
        for kind, texts in keys.items():
            for text in texts:
                self._index[kind, _folded(text)].add(number)


def _spellings(cells: dict[str, list[str]]) -> list[str]:
    """The spellings of a row's full name, both as written and with first and last names swapped."""
    parts, whole = cells["first"][:1] + cells["last"][:1], cells["name"]
    if len(parts) == 1:  # Beside only one of the two, "Name" is the other.
        parts, whole = parts + whole[:1], [name for name in whole if " " in name]
    splits = [name.rpartition("," if "," in name else " ") for name in whole]
    both_ways = [" ".join(parts), " ".join(parts[::-1])] if parts else []
    return both_ways + whole + [f"{after} {before}" for before, _, after in splits]


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _words(text: str) -> str:
    return _PUNCTUATION.sub(" ", _folded(text)).strip()


def _squashed(text: str) -> str:
    return _words(text).replace(" ", "")


def _kind(heading: str) -> str:
    return next((k for k, form in _COLUMNS.items() if re.fullmatch(form, _squashed(heading))), "")


def _read_table(path: Path) -> list[list[str]]:
    """Read a CSV file's headings and non-empty rows, padding each row to the headings' length."""
    lines = io.StringIO(read_text(path, MAX_ROSTER_BYTES)).readlines()
    # The headings are the line, among the first few, in which the most are known.
    known = {
        (start, mark): sum(bool(_kind(cell.strip('" \n'))) for cell in line.split(mark))
        for (start, line), mark in product(enumerate(lines[:20]), ";\t,")
    }
    if not any(known.values()):
        raise InputError(
            f"{path} has no column that tells who a student is. Its first row needs a heading "
            "such as Name, ID, Username or Email."
        )
    start, delimiter = max(known, key=lambda at: (known[at], -at[0], lines[at[0]].count(at[1])))
    reader = csv.reader(lines[start:], delimiter=delimiter, strict=True)
    table: list[list[str]] = []
    try:
        for row in (row for row in reader if "".join(row).strip()):
            width = len(table[0]) if table else len(row)
            if "".join(row[width:]).strip():
                raise csv.Error("it has more cells than there are headings")
            table.append((row + [""] * width)[:width])
    except csv.Error as error:
        raise InputError(f"{path}:{start + reader.line_num}: Check the quotes: {error}.") from None
    return table
