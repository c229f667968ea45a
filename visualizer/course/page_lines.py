"""The lines of code that a page's `mark` and `show` name."""

from collections.abc import Iterator
from pathlib import Path

from visualizer.course.lesson import Lesson
from visualizer.course.lesson_file import Page
from visualizer.errors import InputError, choose, nearest
from visualizer.model.machine import Place
from visualizer.sources import Source

LISTING = ""
"""The name that stands for a page's listing, among those of the sides."""


def _listed(lesson: Lesson, page: Page) -> dict[str, tuple[Source, ...]]:
    """The files that each code pane can show on a page, by side."""
    if page.listing:
        beside = {page.side: lesson.programs[page.side].sources} if page.side else {}
        return beside | {LISTING: (lesson.attachments.listings[page.listing],)}
    if page.change:
        return {side: (lesson.changes[page.change][side].new,) for side in lesson.programs}
    return {side: program.sources for side, program in lesson.programs.items()}


def marked_by(lesson: Lesson, page: Page) -> dict[str, frozenset[Place]]:
    """The lines that a page marks, by side. An entry `side: text` applies to that side alone."""
    marked: dict[str, frozenset[Place]] = {}
    listed = _listed(lesson, page)
    for entry in page.mark:
        named, _, rest = entry.partition(": ")
        is_for_one = bool(named and rest.strip(" .")) and named in listed
        sources, text = ({named: listed[named]}, rest) if is_for_one else (listed, entry)
        found = {side: places for side in sources if (places := _lines_of(text, sources[side]))}
        if not found:
            names = [name for own in sources.values() for s in own for name in s.definitions()]
            hint = f" Did you mean {near!r}?" if (near := nearest(text, names)) else ""
            raise InputError(f"No line has {text!r}, and no class or function is called so.{hint}")
        marked |= {side: places.union(marked.get(side, ())) for side, places in found.items()}
    return marked


def _lines_of(text: str, sources: tuple[Source, ...]) -> frozenset[Place]:
    """The lines of the class or function named `text`, or else the lines that contain `text`."""
    return frozenset(
        Place(source.file, line)
        for source in sources
        if (node := source.definitions().get(text))
        for line in range(node.lineno, (node.end_lineno or node.lineno) + 1)
    ) or frozenset(
        Place(source.file, number)
        for source in sources
        for number in _containing(text, source.text.split("\n"))
    )


def _containing(text: str, lines: list[str]) -> Iterator[int]:
    """Yield the numbers of the lines with `text`, and of their blocks if it ends in ": ..."."""
    has_block = text.endswith(": ...")
    for number, line in enumerate(lines, 1):
        if (text.removesuffix(" ...") if has_block else text) in line:
            yield number
            for at, later in enumerate(lines[number:] if has_block else (), number + 1):
                if later.strip() and _indent(later) <= _indent(line):
                    break
                if later.strip():
                    yield at


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def shown_by(lesson: Lesson, page: Page) -> dict[str, Place]:
    """The place in the code that `page` scrolls to, by side.

    It is the first class, function or file named in `page.show` that the side's code has. In a
    listing, a line that contains the text will do.
    """
    if not page.show:
        return {}
    places: dict[str, dict[str, Place]] = {}
    for side, sources in _listed(lesson, page).items():
        places[side] = {
            name: Place(source.file, node.lineno)
            for source in sources
            for name, node in source.definitions().items()
        } | {Path(source.file).name: Place(source.file, 1) for source in sources}
        if side == LISTING:
            lines = {text: _lines_of(text, sources) for text in page.show}
            places[side] |= {text: min(found) for text, found in lines.items() if found}
    shown: dict[str, Place] = {}
    for name in reversed(page.show):
        kind = "line with" if page.listing else "class, function or file"
        choose(name, {name: None for own in places.values() for name in own}, kind)
        shown |= {side: own[name] for side, own in places.items() if name in own}
    return shown
