"""Sort the entries of a class's folders by student."""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from msgspec import Struct
from msgspec.structs import replace

from visualizer.grading.submissions.choice import source_of, stem_of
from visualizer.grading.submissions.files import Entries, Item, is_loose
from visualizer.grading.submissions.folders import VERSION, ClassFolders, is_document, name_in
from visualizer.grading.submissions.sites import SiteName, site_names, time_of

_IMPORT = re.compile(r"^\s*(?:from|import) +(\w+)", re.M)


class Submission(Struct, frozen=True):
    """All that one student handed in. The items' `parts` are relative to the student's folder."""

    student: str
    items: Sequence[Item] = ()
    id: str | None = None
    """The site's number or user name for the student."""
    name: str = ""
    """The student's name, without what was added to tell namesakes apart."""
    note: str = ""
    """A note to show beside the result in the student's row."""
    doubt: str = ""
    """The reason why the submission must not be marked, and what the teacher should do."""
    roster_row: int | None = None


def submissions_of(items: Sequence[Item], folders: ClassFolders, name: str) -> list[Submission]:
    """Group `items`, the files handed in, into one submission for each student.

    `name` is the name of the whole folder or zip. It names the student if all the items are one
    student's.
    """
    if folders.is_one_project(items):
        return [Submission(name, items, name=name)]
    attempts: dict[tuple[str, str, str], dict[str, list[Item]]] = defaultdict(dict)
    doubts = {}
    for above, entries in folders.walk(items):
        owners = dict(_owners(entries, folders))
        strays = _join_helpers(entries, owners, folders)
        for top, owner in owners.items():
            # Without an id, only a name that a site made or that ` - ` sets apart joins entries.
            place = "" if owner.id else "/".join((*above, owner.name if owner.site else top))
            files = (item for item in entries[top] if item.kind != "folder")
            own = [replace(file, parts=file.parts[1:] or (owner.file or top,)) for file in files]
            attempts[owner.name, owner.id, place].setdefault(owner.when, []).extend(own)
            if top in strays:
                doubts[owner.name, owner.id, place] = strays[top]
    namesakes = Counter(name for name, _, _ in attempts)
    found = []
    for (name, number, place), by_time in attempts.items():
        student = name if namesakes[name] == 1 else f"{name} ({number or place})"
        own, note, doubt = _last_attempt(by_time)
        doubt = doubt or doubts.get((name, number, place), "")
        found.append(Submission(student, own, number or None, name, note, doubt))
    return sorted(found, key=lambda submission: (submission.student.casefold(), submission.student))


def _owners(entries: Entries, folders: ClassFolders) -> Iterator[tuple[str, SiteName]]:
    """Yield the name of each file or folder in `entries`, and a `SiteName` saying whose it is."""
    exercise = folders.exercise
    sites = site_names(entries, exercise)
    files = {top for top, entry in entries.items() if is_loose(entry)}
    named = {name_in(top, exercise) for top in files - sites.keys() if " - " in top}
    for top in entries:
        stem, suffix = stem_of(top), PurePosixPath(top).suffix
        sides = (stem.rpartition(" - ")[::2], stem.partition(" - ")[::-2])
        fits = [(n, f) for n, f in sides if n and f and (n in named or folders.is_on_roster(n))]
        if top in sites:
            yield top, sites[top]
        elif top in files and len(fits) == 1:
            [(name, file)] = fits
            yield top, SiteName("NAME - file", name, file=file + suffix)
        else:
            name = (stem or top) if is_document(entries[top]) else name_in(top, exercise)
            yield top, SiteName("", name)


def _join_helpers(
    entries: Entries, owners: dict[str, SiteName], folders: ClassFolders
) -> dict[str, str]:
    """Update `owners` so that a helper file such as `A_states.py` belongs to student A.

    A must import the helper and be on the roster. Returns a message, by file name, for each file
    whose helper or owner remains in doubt.
    """
    exercise, doubts = folders.exercise, dict[str, str]()
    known = {*map(stem_of, (*exercise.given, exercise.file)), *sys.stdlib_module_names}
    loose = [t for t in owners if not owners[t].id and t.endswith(".py") and is_loose(entries[t])]
    words = {t: [stem_of(t), *re.split(r"[\W_]+", stem_of(t))] for t in loose if not owners[t].site}
    for top in loose:
        name, source = owners[top].name, source_of(entries[top][0]).decode(errors="replace")
        for module in sorted(set(_IMPORT.findall(source)) - known):
            fits = [t for t in words if t != top and module in (*words[t], _rest(t, name))]
            own = [t for t in fits if _rest(t, name) == module]
            if own and folders.is_on_roster(name) and not folders.is_on_roster(stem_of(own[0])):
                owners.update(dict.fromkeys(own, SiteName("", name, file=f"{module}.py")))
                owners[top] = owners[top]._replace(file=owners[top].file or exercise.file)
            elif fits:
                helper = (own or fits)[0]
                doubt = f"{top} imports {module}, which may be {helper}. Put them in one folder."
                doubts |= {top: doubt} | dict.fromkeys(own, doubt)
    return doubts


def _rest(top: str, name: str) -> str:
    """A file's stem without a student's name at either end: `A_states.py` gives `states`."""
    return re.sub(rf"^{re.escape(name)}[ _-]+|[ _-]+{re.escape(name)}$", "", stem_of(top))


def _last_attempt(by_time: dict[str, list[Item]]) -> tuple[list[Item], str, str]:
    """Pick the files that a student handed in last, and return (files, note, doubt).

    The note says which attempt was picked. If the attempts' times cannot be parsed, there are no
    files, and the doubt is a message that asks the teacher which is last.
    """
    if len(by_time) > 1:
        times = {time: when for when in by_time if (time := time_of(when))}
        if len(times) < len(by_time):
            return [], "", f"Which attempt is the last: {'; '.join(by_time)}? Keep only that one."
        last = times[max(times)]
        return by_time[last], f"This is the later attempt ({last}).", ""
    [items] = by_time.values()
    # Teams has a folder for each assignment, and in it one for each attempt.
    versions = sorted(set(map(_version, items)))
    newest = dict(versions)
    kept = [item for item in items if (v := _version(item))[1] in (0, newest[v[0]])]
    older = [folder for folder, number in versions if 0 < number < newest[folder]]
    return kept, f"This is the later attempt (Version {newest[older[0]]})." if older else "", ""


def _version(item: Item) -> tuple[tuple[str, ...], int]:
    """The parent path and the N of the `Version N` folder that holds `item`, or `((), 0)`."""
    for depth, part in enumerate(item.parts[:2]):
        if found := VERSION.fullmatch(part):
            return item.parts[:depth], int(found[1])
    return (), 0
