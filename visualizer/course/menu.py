"""What the menu offers, in groups, and what choosing an exercise does."""

import re
from pathlib import Path

from msgspec import Struct

from visualizer.course.catalogue import Entry, shipped
from visualizer.course.classroom import Classroom
from visualizer.course.copying import EXERCISES, copy_lesson
from visualizer.course.lesson_file import LESSON_FILE, read_lesson_file
from visualizer.errors import InputError
from visualizer.sources import LESSONS

GROUPS = OWN, TAUGHT, HUNTS, PRACTICE = "Yours", "Lessons", "Bug hunts", "Exercises"


class MenuEntry(Struct, frozen=True):
    """One line of the menu."""

    group: str
    target: tuple[str, ...]
    title: str
    about: str
    name: str = ""
    """The id of a shipped lesson, by which the manual and the command line know it."""


def menu_of(room: Classroom) -> list[MenuEntry]:
    """The menu's entries: the shipped lessons and exercises, and what the command line opened."""
    entries = [_entry(HUNTS if e.file.hunt else TAUGHT, (e.id,), e) for e in shipped().values()]
    entries += [_entry(PRACTICE, (e.id,), e) for e in shipped(EXERCISES).values()]
    entries += [_entry(OWN, (e.id,), e) for e in room.home.own_course.values()]
    home = room.home.lesson
    if all(entry.target != home.target for entry in entries if entry.group != PRACTICE):
        entries.append(MenuEntry(OWN, home.target, home.title, first_sentence(home.summary)))
    return sorted(entries, key=lambda entry: GROUPS.index(entry.group))


def first_sentence(text: str) -> str:
    return re.split(r"(?<=[.?!])\s|(?<=[。？！])", " ".join(text.split()), maxsplit=1)[0]  # noqa: RUF001


def own_copy(exercise: str) -> Path:
    """Copy an exercise into the current folder unless a copy is there; return the copy's path."""
    folder = Path(exercise)
    if folder.resolve().is_relative_to(LESSONS):
        raise InputError("Start statelab in a folder of your own, to get a copy of an exercise.")
    if not (folder / LESSON_FILE).is_file():
        copy_lesson(exercise, folder)
    elif read_lesson_file(folder).id != exercise:
        raise InputError(f"The folder {folder} holds another lesson. Nothing was copied.")
    return folder.resolve()


def _entry(group: str, target: tuple[str, ...], entry: Entry) -> MenuEntry:
    file = entry.file
    # The group's name says as much.
    title = file.title if group == OWN else re.sub("^(Bug hunt|Exercise): ", "", file.title)
    title = title if title == file.title else title[:1].upper() + title[1:]
    about = file.about or first_sentence(file.summary)
    return MenuEntry(group, target, title, about, "" if group == OWN else entry.id)
