"""Find the file to mark among those that a student handed in, and the files that go with it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import PurePosixPath

from msgspec import Struct
from msgspec.structs import replace

from visualizer.files import is_device
from visualizer.grading.exercise import Exercise
from visualizer.grading.submissions.files import BadSubmission, Item, unzipped
from visualizer.sources import MAX_BYTES

MAX_SUBMISSION_BYTES = 20_000_000
"""The most that one student may hand in: their zips, unpacked, and the files that are copied."""
MAX_ZIP_DEPTH = 3
WORK = re.compile(
    r"(src|code|project|hw|homework|assignment|exercise|lab|task|work|mine|submission|solution|old"
    r"|new|final|backup|v|version|draft|attempt|try)\W?\d*",
    re.I,
)
"""Matches what people call a piece of work, and never a person."""
# Canvas adds a UUID where it would number a file for the eighth time.
_COPY = re.compile(
    r"(\s*\(\d+\)|[ _-]+copy( \d+)?|[ _-][\da-f]{8}(-[\da-f]{4}){4}[\da-f]{8})+$", re.I
)
_CONTROLLER = re.compile(rb"^((class|from .* import .*) *\bController\b|Controller *=)", re.M)
_IMPORT = re.compile(r"^[ \t]*(?:from|import) .*", re.M)
_UNSAFE = re.compile(r'[\\:*?"<>|\0-\x1f]')
"""Matches what Windows forbids in a name. The first two would lead out of the copy."""


class Chosen(Struct, frozen=True):
    """The file to mark, and the files to copy into the temporary folder where it is marked."""

    origin: str
    main: str
    files: dict[str, bytes]
    note: str
    """A note about the choice for the student's row of the results, or ""."""


def stem_of(name: str) -> str:
    """A file's stem without the endings that downloads add: `pattern (1).py.py` gives `pattern`."""
    return _COPY.sub("", PurePosixPath(name).stem.removesuffix(".py"))


def is_wanted(name: str, exercise: Exercise) -> bool:
    """Whether a file has the name that the exercise asks for."""
    return name.lower().endswith(".py") and _module(name).lower() == _module(exercise.file).lower()


def is_answer(item: Item, exercise: Exercise) -> bool:
    """Whether a file handed in may be an answer to `exercise`, or is a zip that may hold one."""
    if item.kind != "file" or item.name in exercise.given:
        return False
    return item.is_zip or is_wanted(item.name, exercise) or _has_controller(item)


def is_starter(file: Item, exercise: Exercise) -> bool:
    """Whether `file` is the exercise's starter file, unchanged except for white space."""
    return bool(exercise.starter) and source_of(file).split() == exercise.starter.split()


def source_of(file: Item) -> bytes:
    """The content of `file`, or b"" if it is not Python, is too large or cannot be read.

    A bad file raises no error here, since the student's row of the results reports it.
    """
    with suppress(BadSubmission):
        if file.name.lower().endswith(".py") and file.size <= MAX_BYTES:
            return file.read().removeprefix(b"\xef\xbb\xbf")
    return b""


def choose_file(
    items: Sequence[Item], exercise: Exercise, encoding: str | None, is_own_folder: bool = False
) -> Chosen:
    """Choose the file to mark from the files and folders that a student handed in.

    If `is_own_folder`, they are a copy of the exercise's folder, and drafts beside the exercise's
    file are not considered. Raises a BadSubmission that says what is missing, ambiguous or refused.
    """
    items, refusals = with_zips_opened(items, encoding)
    files = [item for item in items if item.kind == "file"]
    python = [file for file in files if file.name.lower().endswith(".py")]
    if is_own_folder:
        python = [file for file in python if file.parts == (exercise.file,)]
    named = [file for file in python if is_wanted(file.name, exercise)]
    if len({len(f.parts) for f in named}) == 1 and any(exercise.id in f.parts for f in named):
        # A repository may hold the other exercises too.
        python = [file for file in python if exercise.id in file.parts]
    given = {_module(name).casefold() for name in (*exercise.given, "__init__.py")}
    python = [file for file in python if _module(file.name).casefold() not in given]
    found, starters = _candidates(python, exercise, bool(refusals))
    if not found:
        links = (item for item in items if item.kind == "link")
        refusals += [f"{_path(link)} is a link, and links are not followed." for link in links]
        others = f"Handed in: {_listed(files)}." if files else "Nothing was handed in."
        lack = f"There is no {exercise.file}{' but the untouched one' if starters else ''}."
        raise BadSubmission(f"{lack} {' '.join(refusals) or others} Ask for the file.")
    main = min(found, key=lambda file: (len(file.parts), len(file.name)))
    if main.size > MAX_BYTES:
        raise BadSubmission(f"{_path(main)} is larger than the limit of {MAX_BYTES / 1e6:g} MB.")
    content = main.read()
    differ = any(other.size != main.size or other.read() != content for other in found)
    unused = _unused(main, [file for file in python if file not in starters], files)
    # Beside a file that has the exercise's name, only another answer may be the one that was meant.
    is_named = is_wanted(main.name, exercise)
    rivals = [f for f in unused if not _is_draft(f, main) and (_has_controller(f) or not is_named)]
    if differ or rivals or any(_are_apart(main, other) for other in found + starters):
        found += [file for file in rivals + starters if file not in found]
        raise BadSubmission(
            f"It is ambiguous which file to mark: {_listed(found)}. Keep only one, or, "
            "if they are several students', put each beside the other students."
        )
    # A document may be another student's too. Blackboard's receipt has only `.txt` for a name.
    documents = (f for f in files if not f.name.lower().endswith(".py") and f.name != ".txt")
    unused += [file for file in documents if not is_named or _are_apart(main, file)]
    name = "_" * is_device(main.name) + _UNSAFE.sub("_", main.name)
    note = f"{_path(main)} was marked, as {_listed(starters)} is untouched." if starters else ""
    if unused:
        note = f"{note or f'{_path(main)} was marked.'} Not marked: {_listed(unused)}."
    return Chosen(main.origin, name, dict(_neighbours(main, files)) | {name: content}, note)


def _path(item: Item) -> str:
    """The path of `item` within its student's folder, spelt as it is on the disk."""
    return "/".join(re.split(r"[/\\]", item.origin)[-len(item.parts) :])


def _listed(files: Sequence[Item]) -> str:
    names = [_path(file) for file in files[:6]]
    if len(set(names)) < len(names):
        names = [file.origin for file in files[:6]]
    return ", ".join(names) + (f" and {len(files) - 6} more" if len(files) > 6 else "")


def with_zips_opened(items: Sequence[Item], encoding: str | None) -> tuple[list[Item], list[str]]:
    """The files handed in, with each zip replaced by its files; and why any zip was refused."""
    found, refusals, room = [], [], MAX_SUBMISSION_BYTES
    queue = [(item, 0) for item in items]
    for item, depth in queue:
        if not item.is_zip or depth == MAX_ZIP_DEPTH:
            found.append(item)
            continue
        try:
            if item.size > room:
                limit = f"{MAX_SUBMISSION_BYTES / 1e6:g} MB"
                raise BadSubmission(f"{item.origin} is over the limit of {limit} for one student.")
            inside = unzipped(item, encoding, MAX_SUBMISSION_BYTES)
        except BadSubmission as error:
            refusals.append(str(error))
            continue
        room -= max(item.size, sum(member.size for member in inside))
        queue += [(replace(m, parts=(*item.parts, *m.parts)), depth + 1) for m in inside]
    return found, refusals


def _module(name: str) -> str:
    """A file's stem without a trailing copy number: `pattern-2.py` gives `pattern`.

    Canvas adds such a number to a resubmission, and macOS adds one to a copy.
    """
    return re.sub(r"([ -]\d\d?)+$", "", stem_of(name))


def _are_apart(*files: Item) -> bool:
    """Whether two files' folders suggest different students, as `ann/x.py` and `bob/x.py` do."""
    a, b = ({stem_of(p) for p in file.parts[:-1] if not WORK.fullmatch(p)} for file in files)
    return bool(a - b and b - a)


def _has_controller(file: Item) -> bool:
    return bool(_CONTROLLER.search(source_of(file)))


def _unused(main: Item, python: Sequence[Item], files: Sequence[Item]) -> list[Item]:
    """The non-empty files in `python` that no file imports and that do not import `main`."""
    texts = {file.origin: source_of(file).decode(errors="replace") for file in files}
    words = {at: re.findall(r"\w+", " ".join(_IMPORT.findall(text))) for at, text in texts.items()}
    used = set[str]().union(*words.values()) - {name := _module(main.name)}
    others = (f for f in python if f != main and _module(f.name) not in used)
    return [f for f in others if texts[f.origin].strip() and name not in words[f.origin]]


def _is_draft(file: Item, main: Item) -> bool:
    """Whether the path of `file` suggests a draft of `main`, as `old/x.py` or `x_v2.py` does.

    A path that may have a person's name in it, such as `ann/x.py`, does not.
    """
    words = set(re.split(r"[\W_]+", _module(file.name).lower())) - {_module(main.name).lower()}
    folders = set(file.parts[:-1]) - set(main.parts)
    return all(map(WORK.fullmatch, folders or words))


def _candidates(
    files: Sequence[Item], exercise: Exercise, has_unread: bool
) -> tuple[list[Item], list[Item]]:
    """The files that may be the answer, and the untouched starters that were passed over."""
    starters = [file for file in files if is_starter(file, exercise)]
    own = [file for file in files if file not in starters]
    if not own and not has_unread:
        return starters[:1], []
    found = (
        [file for file in own if is_wanted(file.name, exercise)]
        or list(filter(_has_controller, own))
        or [file for file in own if stem_of(exercise.file).lower() in file.name.lower()]
    )
    return found, starters


def _neighbours(main: Item, files: Sequence[Item]) -> Iterator[tuple[str, bytes]]:
    """Yield the path and content of each file in or below the folder of `main`, up to a size limit.

    Python files come first.
    """
    depth, room = len(main.parts) - 1, MAX_SUBMISSION_BYTES
    near = [f for f in files if f.parts[:depth] == main.parts[:-1] and f.parts[depth:]]
    paths = {file.parts[depth:] for file in near}
    for file in sorted(near, key=lambda file: (not file.name.endswith(".py"), file.size)):
        parts = file.parts[depth:]
        if (room := room - file.size) < 0:
            return
        if file.name.endswith(".py"):  # `import states` means `states (1).py`, if that is all.
            plain = (*parts[:-1], f"{_module(file.name)}.py")
            parts = parts if plain in paths else plain
        if not any(part.strip(". ") == "" or _UNSAFE.search(part) for part in parts):
            yield "/".join(parts), file.read()
