"""Sort an export's files by student, as the course sites name them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePosixPath

from msgspec import Struct
from msgspec.structs import replace

from visualizer.errors import InputError
from visualizer.marking.exercise import Exercise
from visualizer.marking.submissions.files import Item
from visualizer.marking.submissions.sites import SiteName, site_names
from visualizer.sources import MAX_BYTES

_COPY = re.compile(r"(?:\s*\(\d+\)|[ _-]+copy(?: \d+)?)+$", re.I)
_NOT_A_STUDENT = re.compile(
    r"readme(\..*)?|index\.html?|lesson\.toml|.*\.(csv|xlsx?|ods|xml|ya?ml|json)", re.I
)
_CONTROLLER = re.compile(rb"^(\xef\xbb\xbf)?(class|from .* import .*) *\bController\b", re.M)
_MOST_DRAFTS = 3
_PROJECT_FOLDER = re.compile(
    r"src|code|project|homework|submission|solution|old|new|final|backup|(v|version|draft)\W?\d*",
    re.I,
)

_Student = tuple[str, str]
"""A name, and the site's number for that person."""


class Submission(Struct, frozen=True):
    """All that one student handed in. The items' parts are counted from the student's own top."""

    student: str
    items: Sequence[Item]
    main: tuple[str, ...] | None = None
    """The parts of the file to mark, where that is known beforehand."""


def stem_of(name: str) -> str:
    """Without what downloading adds: `pattern (1).py` and `pattern.py.py` are both `pattern`."""
    return _COPY.sub("", PurePosixPath(name).stem.removesuffix(".py"))


def submissions_of(items: Sequence[Item], exercise: Exercise, name: str) -> list[Submission]:
    """One for each student. `name` is that of the folder or zip, which may be one student's."""
    loose = {item.name for item in items if len(item.parts) == 1}
    if {exercise.file, exercise.reference_name} <= loose and _is_one_students(items, exercise):
        return [Submission(name, items)]
    items = _unwrapped(items, exercise)
    loose = {item.name for item in items if len(item.parts) == 1}
    sites = _sites(items, exercise)
    items = _without_teachers(items, exercise)
    named = {student for file in loose if (student := _named_in(file, exercise))}
    groups: dict[_Student, list[Item]] = defaultdict(list)
    for item in items:
        owner, own = _owner(item, exercise, named, sites)
        groups[owner] += [replace(item, parts=own)] if own else []
    namesakes = Counter(student for student, _ in groups)
    found = [
        Submission(f"{student} ({number})" if number and namesakes[student] > 1 else student, own)
        for (student, number), own in groups.items()
    ]
    return sorted(found, key=lambda submission: (submission.student.casefold(), submission.student))


def _is_wanted(file: str, exercise: Exercise) -> bool:
    return stem_of(file).casefold() == stem_of(exercise.file).casefold()


def _without_teachers(items: Sequence[Item], exercise: Exercise) -> list[Item]:
    """Without the site's lists and the exercise's own files, where they lie beside the students."""
    loose = {item.name for item in items if len(item.parts) == 1 and item.kind == "file"}
    theirs = {name for name in loose if name in exercise.given or _NOT_A_STUDENT.fullmatch(name)}
    if {"lesson.toml", exercise.reference_name} <= loose:
        theirs.add(exercise.file)
    theirs -= _sites(items, exercise).keys()
    return [item for item in items if item.parts[0] not in theirs]


def _sites(items: Sequence[Item], exercise: Exercise) -> dict[str, SiteName]:
    return site_names(items, stem_of(exercise.file))


def _by_top(items: Iterable[Item]) -> dict[str, list[Item]]:
    """What lies inside each thing at the top."""
    found: dict[str, list[Item]] = defaultdict(list)
    for item in items:
        found[item.parts[0]] += [replace(item, parts=item.parts[1:])] if item.parts[1:] else []
    return found


def _answers(items: Iterable[Item], exercise: Exercise) -> list[Item]:
    """The files that may be, or hold, somebody's answer."""
    files = (item for item in items if item.kind == "file" and item.name not in exercise.given)
    return [f for f in files if f.is_zip or _is_wanted(f.name, exercise) or has_controller(f)]


def _unwrapped(items: Sequence[Item], exercise: Exercise) -> Sequence[Item]:
    """Without the folders that hold the whole class, or a group of it each."""
    while not _sites(items, exercise):
        tops = _by_top(_without_teachers(items, exercise))
        holders = {file.parts[0] for file in _answers(items, exercise)} & tops.keys()
        if len(tops) == 1:
            [inside] = tops.values()
            if not inside or _is_one_students(inside, exercise):
                break
        elif not holders or not _are_groups([tops[top] for top in holders], exercise):
            # A late submission may have been put beside the site's export.
            exports = {top for top, inside in tops.items() if _is_export(inside, exercise)}
            others = [item for item in items if item.parts[0] not in exports]
            return [*others, *(item for top in sorted(exports) for item in tops[top])]
        # A note that lies beside such folders is no student's.
        items = [item for inside in tops.values() for item in inside]
    return items


def _are_groups(folders: Sequence[Sequence[Item]], exercise: Exercise) -> bool:
    """Whether each holds several students. Students' own folders are named alike, as `old` is."""
    seen: set[str] = set()
    for inside in folders:
        answers = _answers(inside, exercise)
        names = {a.parts[0] for a in answers if a.parts[1:] or not _is_wanted(a.name, exercise)}
        if len(names) < 2 or names & seen or any(_is_project(n, exercise) for n in names):
            return False
        seen |= names
    return True


def _is_export(inside: Sequence[Item], exercise: Exercise) -> bool:
    """Whether a folder among students' folders holds too many answers to be one student's."""
    named = {name[:2] for name in _sites(inside, exercise).values()}
    holders = {file.parts[0] for file in _answers(inside, exercise)}
    return len(named) > 1 or (len(holders) > _MOST_DRAFTS and _are_groups([inside], exercise))


def _is_project(folder: str, exercise: Exercise) -> bool:
    return folder.casefold() == exercise.id or bool(_PROJECT_FOLDER.fullmatch(folder))


def _is_one_students(items: Sequence[Item], exercise: Exercise) -> bool:
    """Whether a folder's content looks like one project, and not like a class."""
    if _sites(items, exercise):
        return False
    answers = _answers(items, exercise)
    if len(answers) > 1:  # A few drafts of the file. Many are a class's, downloaded in turn.
        are_drafts = all(len(a.parts) == 1 and _is_wanted(a.name, exercise) for a in answers)
        return are_drafts and len(answers) <= _MOST_DRAFTS
    if answers and answers[0].parts[1:]:
        return _is_project(answers[0].parts[0], exercise)
    # Among several files, only the exercise's own names tell a project from a class.
    has_own_name = any(i.name in exercise.given or _is_wanted(i.name, exercise) for i in items)
    return has_own_name or (len(items) == 1 and items[0].kind != "folder")


def has_controller(file: Item) -> bool:
    if not file.name.lower().endswith(".py") or file.size > MAX_BYTES:
        return False
    try:
        return bool(_CONTROLLER.search(file.read()))
    except (InputError, OSError):  # Its student's row tells of that.
        return False


def _named_in(file: str, exercise: Exercise) -> str | None:
    """NAME, in `NAME - pattern.py`, `NAME_pattern.py` or `pattern - NAME.py`."""
    wanted = re.escape(stem_of(exercise.file))
    found = re.fullmatch(rf"(.+?)[ _-]+{wanted}|{wanted}[ _-]+(.+)", stem_of(file), re.I)
    return (found[1] or found[2]) if found and file.lower().endswith(".py") else None


def _owner(
    item: Item, exercise: Exercise, named: Iterable[str], sites: Mapping[str, SiteName]
) -> tuple[_Student, tuple[str, ...]]:
    """Whose an item is, and its path as they had it. `named` are those known from loose files."""
    top, *rest = item.parts
    is_folder = bool(rest) or item.kind == "folder"
    if site := sites.get(top):
        return (site.student, site.id), tuple(rest) if is_folder else (site.file or top,)
    if is_folder:
        return (top, ""), tuple(rest)
    if student := _named_in(top, exercise):
        return (student, ""), (top,)
    if _is_wanted(top, exercise):  # Nothing else tells `pattern.py` from `pattern (1).py`.
        return (PurePosixPath(top).stem, ""), (top,)
    for student in sorted(named, key=len, reverse=True):
        # With a Controller of its own, `a_b.py` is another student's than `a_pattern.py`.
        if found := re.fullmatch(rf"{re.escape(student)}( - |[_-])(.+)", top):
            if found[1] == " - " or found[2] in exercise.given or not has_controller(item):
                return (student, ""), (found[2],)
    return (stem_of(top) or top, ""), (top,)
