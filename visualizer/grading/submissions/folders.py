"""Tell the folders and zips that hold a class, or part of one, from those of one student."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import PurePosixPath
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from visualizer.grading.exercise import Exercise
from visualizer.grading.submissions.choice import WORK, is_answer, is_starter, is_wanted, stem_of
from visualizer.grading.submissions.files import (
    MAX_ZIP_BYTES,
    BadSubmission,
    Entries,
    Item,
    Parts,
    is_code_name,
    is_loose,
    unzipped,
)
from visualizer.grading.submissions.sites import site_names

VERSION = re.compile(r"Version (\d+)")
"""Matches the folder that Teams makes for each attempt."""
_SECTION = re.compile(
    r"(late|overdue|e-?mail(ed|s)?|extensions?|resubmi[a-z]+)([\W_]work)?|.*submissions"
    r"|submitted files|(\w*\d[\W_]+)?(sec|section|period|class)([\W_]*\d+[a-z]?|[\W_][a-z])",
    re.I,
)
_SECTION_WORD = re.compile(r"\b(late|section|period|class)\b", re.I)
_TEACHERS = re.compile(
    r"readme(\..*)?|(.*[\W_])?readme([\W_].*)?\.(md|txt)|index\.html?|lesson\.toml"
    r"|.*(roster|grade|marks|class.?list|metadata|manifest).*\.(csv|xlsx?|ods|xml|ya?ml|json)"
    r"|working files",
    re.I,
)
_PAPER = re.compile(r"(?<!\.py)\.(pdf|docx?|odt|rtf|txt|md|html|xlsx?|csv|pptx?|png|jpg)$", re.I)
"""Matches the end of a document's name. Any other file, such as a notebook, may hold code."""
_MOST_DRAFTS, _MOST_DEPTH = 3, 8


class _Content(NamedTuple):
    """The names in a folder that may be students' names, and clues to whether they are."""

    names: Collection[str] = ()
    is_certain: bool = False
    """Whether a site made the names, or the roster has them."""
    has_drafts: bool = False
    is_project: bool = False
    """Whether the folder has the exercise's own files, or nothing but code."""


class ClassFolders(Struct, frozen=True):
    """Finds the folders that hold a file or folder for each student, and lists what it ignores."""

    exercise: Exercise
    encoding: str | None = None
    lessons: Collection[str] = ()
    """The ids of other exercises and lessons, which a student's repository may hold."""
    rows_named: Callable[[str], set[int]] | None = None
    """A lookup of the roster's rows for a name, if there is a roster."""
    ignored: list[str] = []

    def walk(self, items: Sequence[Item], above: Parts = ()) -> Iterator[tuple[Parts, Entries]]:
        """Yield each folder that holds students' submissions, at any depth, as (path, entries).

        `entries` maps the name of each student's file or folder to the files in it.
        """
        entries, others = self._entries(items)
        sites = site_names(entries, self.exercise)
        plain = {top: entry for top, entry in entries.items() if top not in sites}
        is_last = len(above) == _MOST_DEPTH or above[-1:] == ("Submitted files",)
        groups = [] if is_last else self._groups(plain, len(sites))
        for top in groups:
            yield from self.walk(self._inside(entries.pop(top)), (*above, top))
        documents = {top for top in plain.keys() & entries.keys() if is_document(entries[top])}
        names = {name_in(top, self.exercise) for top in entries.keys() - documents - sites.keys()}
        # A document is a student's, unless another entry has its name or all else is an export.
        is_beside_export = (groups or sites) and not names and all(map(_PAPER.search, documents))
        for top in documents:
            if stem_of(top) in names or (is_beside_export and not self.is_on_roster(stem_of(top))):
                others += entries.pop(top)
        self.ignored.extend(sorted({_origin(item) for item in others}))
        yield above, entries

    def is_one_project(self, items: Sequence[Item]) -> bool:
        """Whether the files handed in are one student's copy of the exercise's folder."""
        loose = {item.name for item in items if len(item.parts) == 1}
        answers = (item for item in items if item.parts[1:] and is_answer(item, self.exercise))
        return (
            {self.exercise.file, self.exercise.reference_name} <= loose
            and all(WORK.fullmatch(answer.parts[0]) for answer in answers)
            and not self._content(items).names
        )

    def is_on_roster(self, name: str) -> bool:
        return bool(self.rows_named and self.rows_named(name))

    def _entries(self, items: Sequence[Item]) -> tuple[Entries, list[Item]]:
        """Group the students' files by top-level file or folder, and list the other files apart.

        The others come from the teacher, the submission site or the operating system.
        """
        entries: Entries = defaultdict(list)
        for item in items:
            entries[item.parts[0]].append(item)
        sites, exercise = site_names(entries, self.exercise), self.exercise
        is_handout = (
            exercise.file in entries
            and len(entries) > 1
            and ("lesson.toml" in entries or is_starter(entries[exercise.file][0], exercise))
        )
        others = {i.name for i in items if i.kind == "clutter" and len(i.parts) == 1}
        others |= {*exercise.given, *filter(_TEACHERS.fullmatch, entries.keys() - sites.keys())}
        others |= {exercise.file} if is_handout else set()
        left = [item for top in others for item in entries.pop(top, ())]
        return dict(entries), left

    def _inside(self, entry: list[Item]) -> list[Item]:
        with suppress(BadSubmission):  # Its row tells of that.
            if is_loose(entry) and entry[0].is_zip:
                return unzipped(entry[0], self.encoding, MAX_ZIP_BYTES)
        return [replace(item, parts=item.parts[1:]) for item in entry if item.parts[1:]]

    def _content(self, items: Sequence[Item], depth: int = _MOST_DEPTH) -> _Content:
        exercise = self.exercise
        entries, others = self._entries(items)
        sites = site_names(entries, exercise).values()
        # One file in Canvas's form may be a student's own numbering.
        if len({site.id for site in sites}) > 1 or any(site.site != "Canvas" for site in sites):
            return _Content(list(entries), is_certain=True)
        answers = [top for top, e in entries.items() if any(is_answer(i, exercise) for i in e)]
        names = {name_in(top, exercise) for top in answers}
        if any(map(self.is_on_roster, names)):
            return _Content(names, is_certain=True)
        if len(answers) == 1 and depth:
            inside = self._inside(entries[answers[0]])
            if any(VERSION.fullmatch(item.parts[0]) for item in inside):
                return _Content()
            deeper = self._content(inside, depth - 1)
            if deeper.names and not deeper.is_project and _SECTION.fullmatch(answers[0]):
                return deeper._replace(is_certain=True)
            if deeper.is_certain or len(deeper.names) > 1:
                return deeper
        drafts = {n for n in names if WORK.fullmatch(n) or n == exercise.id or n in self.lessons}
        # Many copies of the one name are a class's, downloaded in turn.
        copies = {name for name in names if is_wanted(f"{name}.py", exercise)}
        drafts |= copies if len(copies) <= _MOST_DRAFTS else copies & {stem_of(exercise.file)}
        names -= drafts
        is_code = all(map(is_code_name, entries)) and not sites
        is_project = is_code or any(i.name in (*exercise.given, exercise.file) for i in others)
        return _Content(names if len(names) > len(drafts) else (), False, bool(drafts), is_project)

    def _groups(self, entries: Entries, from_sites: int) -> list[str]:
        """The names of the folders and zips that hold several students' work, such as a section's.

        A doubtful one counts as one student's, and gets a review.
        """
        contents = {top: _Content() for top, entry in entries.items() if not is_document(entry)}
        for top in contents:
            if not self.is_on_roster(name_in(top, self.exercise)):
                contents[top] = self._content(self._inside(entries[top]))
        # Students name their own folders alike, while sections have few names in common.
        seen = Counter(name for content in contents.values() for name in content.names)
        groups, likely = set[str](), set[str]()
        for top, (names, is_certain, has_drafts, is_project) in contents.items():
            own = sum(seen[name] == 1 for name in names)
            are_several = 1 < len(names) <= 2 * own
            is_large = len(names) > _MOST_DRAFTS and not has_drafts
            is_wrapper = len(entries) + from_sites == 1 and not is_project
            if is_certain or (names and (is_wrapper or _SECTION.fullmatch(stem_of(top)))):
                groups.add(top)
            elif are_several:
                (groups if is_large or _SECTION_WORD.search(top) else likely).add(top)
        # Where most entries look like sections, all that can be are.
        if 2 * len(groups | likely) > len(contents) + from_sites:
            groups |= {top for top, content in contents.items() if content.names}
        return sorted(groups)


def name_in(top: str, exercise: Exercise) -> str:
    """The student's name in a file or folder name, such as `NAME.zip` or `NAME_pattern.py`."""
    if not is_code_name(top):
        return top
    if is_wanted(top, exercise):  # Nothing else tells `pattern.py` from `pattern (1).py`.
        return PurePosixPath(top).stem
    wanted, stem = re.escape(stem_of(exercise.file)), stem_of(top)
    found = re.fullmatch(rf"(.+?)[ _-]+{wanted}|{wanted}(?: ?\(\d+\))?[ _-]+(.+)", stem, re.I)
    sides = [side for side in stem.split(" - ") if not WORK.fullmatch(stem_of(f"{side}.py"))]
    return (found[1] or found[2]) if found else " - ".join(sides) or stem or top


def is_document(entry: list[Item]) -> bool:
    return is_loose(entry) and not is_code_name(entry[0].name)


def _origin(item: Item) -> str:
    """The path of the top-level file or folder that `item` lies in."""
    return re.sub(rf"([/\\][^/\\]*){{{len(item.parts) - 1}}}$", "", item.origin)
