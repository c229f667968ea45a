"""Find the file to mark among those that a student handed in, and the files that go with it."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from visualizer.errors import InputError
from visualizer.files import is_device
from visualizer.marking.exercise import Exercise
from visualizer.marking.submissions.files import Item, unzipped
from visualizer.marking.submissions.students import Submission, has_controller, stem_of
from visualizer.sources import MAX_BYTES

MAX_SUBMISSION_BYTES = 20_000_000
"""Of one student: their zips, unpacked, and the files that are copied."""
MAX_ZIP_DEPTH = 3
_UNSAFE = re.compile(r'[\\:*?"<>|\0-\x1f]')
"""Windows allows none of these in a name, and the first two would lead out of the copy."""


class Chosen(Struct, frozen=True):
    """The file to mark, and all that belongs in its temporary copy."""

    origin: str
    main: str
    files: dict[str, bytes]


def choose_file(submission: Submission, exercise: Exercise, encoding: str) -> Chosen:
    """Raises an InputError that says what is missing, ambiguous or refused."""
    refusals: list[str] = []
    items = _with_zips_opened(submission.items, encoding, refusals)
    files = [item for item in items if item.kind == "file"]
    python = [file for file in files if file.name.lower().endswith(".py")]
    found = [f for f in python if f.parts == submission.main] or _candidates(python, exercise)
    if not found:
        links = (item for item in items if item.kind == "link")
        refusals += [f"{_path(link)} is a link, and links are not followed." for link in links]
        others = f"Handed in: {_listed(files)}." if files else "Nothing was handed in."
        raise InputError(f"There is no {exercise.file}. {' '.join(refusals) or others}")
    main = min(found, key=lambda file: (len(file.parts), len(file.name)))
    if main.size > MAX_BYTES:
        raise InputError(f"{_path(main)} is larger than the limit of {MAX_BYTES / 1e6:g} MB.")
    content = main.read()
    if any(other.size != main.size or other.read() != content for other in found):
        raise InputError(f"It is ambiguous which file to mark: {_listed(found)}. Keep only one.")
    name = "_" * is_device(main.name) + _UNSAFE.sub("_", main.name)
    return Chosen(main.origin, name, dict(_neighbours(main, files)) | {name: content})


def _path(item: Item) -> str:
    return "/".join(item.parts)


def _listed(files: Sequence[Item]) -> str:
    names = [_path(file) for file in files[:6]]
    if len(set(names)) < len(names):
        names = [file.origin for file in files[:6]]
    return ", ".join(names) + (f" and {len(files) - 6} more" if len(files) > 6 else "")


def _with_zips_opened(items: Sequence[Item], encoding: str, refusals: list[str]) -> list[Item]:
    found, room = [], MAX_SUBMISSION_BYTES
    queue = [(item, 0) for item in items]
    for item, depth in queue:
        if not item.is_zip or depth == MAX_ZIP_DEPTH:
            found.append(item)
            continue
        try:
            if item.size > room:
                limit = f"{MAX_SUBMISSION_BYTES / 1e6:g} MB"
                raise InputError(f"{item.origin} is over the limit of {limit} for one student.")
            inside = unzipped(item, encoding, MAX_SUBMISSION_BYTES)
        except InputError as error:
            refusals.append(str(error))
            continue
        room -= max(item.size, sum(member.size for member in inside))
        queue += [(replace(m, parts=(*item.parts, *m.parts)), depth + 1) for m in inside]
    return found


def _module(name: str) -> str:
    """Canvas numbers a file that is handed in again, and macOS a duplicate."""
    return re.sub(r"[ -]\d+$", "", stem_of(name))


def _candidates(files: Sequence[Item], exercise: Exercise) -> list[Item]:
    wanted = _module(exercise.file).casefold()
    given = {_module(name).casefold() for name in exercise.given}
    if named := [file for file in files if _module(file.name).casefold() == wanted]:
        # A repository may hold the other exercises too.
        ours = [file for file in named if exercise.id in file.parts[:-1]]
        return ours if ours and len({len(file.parts) for file in named}) == 1 else named
    own = [file for file in files if _module(file.name).casefold() not in given]
    return list(filter(has_controller, own)) or own


def _neighbours(main: Item, files: Sequence[Item]) -> Iterator[tuple[str, bytes]]:
    """What lies in its folder and below, as far as there is room: Python first, small first."""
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
