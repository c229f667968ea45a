"""The names that course sites give to each student's folder or files."""

import os
import re
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime
from itertools import product
from typing import NamedTuple

from visualizer.grading.exercise import Exercise
from visualizer.grading.submissions.choice import WORK, is_answer, is_starter, is_wanted
from visualizer.grading.submissions.files import Entries, is_loose

_FORMS = {
    "Moodle": r"(?P<name>.+?)(_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)",
    "Blackboard": r"(?P<id>.+_.+?)_attempt_(?P<when>[\d-]{19})_?(?P<file>.*)",
    "Brightspace": r"(?P<id>\d+)-\d+ - (?P<name>.+?) - (?P<when>((?! - ).)*\d{4}.*?)"
    r"( - (?P<file>.+))?",
    "Canvas, anonymous": r"(LATE_)?(?P<name>anon_(?P<id>[^_]+))_(\d+_|(?=text|link))(?P<file>.+)",
    "Canvas quiz": r"(?P<name>.*?)(?P<id>\d+)_question_\d+_\d+_(?P<file>.+)",
    "Canvas": r"(?P<name>.*?)_(LATE_|late_)?(?P<id>[1-9]\d*)_([1-9]\d*_|(?=text|link))(?P<file>.+)",
}
_DATES = ("%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y", "%Y-%m-%d")


class SiteName(NamedTuple):
    """The parts of the name that a course site gave to a file or a folder."""

    site: str
    name: str
    id: str = ""
    when: str = ""
    """The time of the attempt, as the site writes it."""
    file: str = ""
    """The name that the student gave the file. Empty for a folder."""


def site_names(entries: Entries, exercise: Exercise) -> dict[str, SiteName]:
    """Parse each name in `entries` that a course site made, and return its parts by that name."""
    found = {}
    for top, (site, form) in product(entries, _FORMS.items()):
        if top not in found and (match := re.fullmatch(form, top)):
            found[top] = SiteName(site, **{"name": ""} | match.groupdict(""))
    # People number their own files in Canvas's form too, as in `hw_3_12_NAME.py`.
    canvas = {top: found.pop(top) for top in list(found) if found[top].site == "Canvas"}
    canvas = {
        t: n for t, n in canvas.items() if is_loose(entries[t]) and not WORK.fullmatch(n.name)
    }
    files = (entries[top][0] for top in canvas)
    answers = sum(is_answer(file, exercise) and not is_starter(file, exercise) for file in files)
    if _is_canvas(canvas.values(), answers, exercise):
        found |= canvas
    blackboard = {top: name.id for top, name in found.items() if name.site == "Blackboard"}
    users = _user_names(set(blackboard.values()))
    found |= {top: found[top]._replace(id=users[both]) for top, both in blackboard.items()}
    return {top: name._replace(name=name.name or name.id) for top, name in found.items()}


def _is_canvas(files: Collection[SiteName], answers: int, exercise: Exercise) -> bool:
    """Whether Canvas named `files`, judging by whether there is about one answer per student."""
    students = len({file.id for file in files})
    if len({file.name for file in files}) > 1:
        return answers <= 2 * students
    is_named = any(is_wanted(f.file, exercise) or f.file.endswith(".zip") for f in files)
    return answers <= students and is_named


def _user_names(names: set[str]) -> dict[str, str]:
    """Map each Blackboard `TITLE_USER` in `names` to its USER. Both parts may have underscores."""
    title = os.path.commonprefix(list(names)).rpartition("_")[0] if len(names) > 1 else ""
    if title:
        return {name: name[len(title) + 1 :] for name in names}
    # With nothing to compare, the title ends at its last part with a digit or a space.
    return {name: re.sub(r"^(.*[\d ][^_]*|[^_]*)_(?=.)", "", name) for name in names}


def time_of(when: str) -> datetime | None:
    """Parse the time of an attempt. Returns None if its language or date order is not known."""
    with suppress(ValueError):
        return datetime.strptime(when, "%Y-%m-%d-%H-%M-%S")
    # Brightspace drops the colon, and strptime would read "100 PM" as ten o'clock.
    when = re.sub(r" (\d\d?)[:_]?(\d\d)\s?([AP]M)?$", r" \1:\2\3", re.sub("[,.]", "", when.upper()))
    for date, time in product(_DATES, ("%I:%M%p", "%H:%M")):
        with suppress(ValueError):
            return datetime.strptime(when, f"{date} {time}")
    return None
