"""Code for a handout to set as text: a lesson's files and changes, and the lines of a pane."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from visualizer.course.lesson import Lesson
from visualizer.course.what_if import struck_lines
from visualizer.errors import counted
from visualizer.sources import Source
from visualizer.ui.panels.code import Excerpt
from visualizer.ui.panels.highlighting import Colored, highlighted
from visualizer.ui.panels.listing import of_change

_SIGNS = {"+": "added", "-": "removed", " ": ""}


class CodeLine(NamedTuple):
    """One line of code. Its indentation is apart, so that a phone can narrow it."""

    number: int | None
    indent: str
    tokens: Sequence[Colored]
    mark: str


class Code(NamedTuple):
    """Some lines of code, under a name."""

    name: str
    note: str
    rows: list[CodeLine]
    is_file: bool = False
    """Whether the rows are a whole file, which is worth copying."""


def code_of(lesson: Lesson) -> tuple[list[Code], list[Code]]:
    """A lesson's files and changes: those to show, and those that give away a hunt's fix."""
    sides: dict[Source, str] = {}
    for programs in (lesson.programs, *(lesson.versions[step] for step in lesson.steps)):
        for side, program in programs.items():
            sides |= {source: side for source in program.sources if source not in sides}
    sides |= {source: "" for source in lesson.attachments.listings.values() if source not in sides}
    files = [(side, _file(side, source)) for source, side in sides.items()]
    if not lesson.is_hunt:
        return [*(code for _, code in files), *_changes(lesson)], []
    right = [code for side, code in files if side == "right"]
    return [code for side, code in files if side != "right"], [*right, *_changes(lesson)]


def of_excerpt(excerpt: Excerpt) -> Code:
    """The lines of a pane, without the indentation that they have in common."""
    rows = [_row(line.number, line.tokens, mark) for line, mark in excerpt.lines]
    common = min((len(row.indent) for row in rows if row.number and row.tokens), default=0)
    rows = [row._replace(indent=row.indent[common:]) for row in rows]
    return Code(excerpt.name, " · ".join(filter(None, excerpt.notes)), rows)


def _file(side: str, source: Source) -> Code:
    lines, struck = highlighted(source, tab=0)[:-1], struck_lines(source)
    rows = [_row(n, tokens, "off" * (n in struck)) for n, tokens in enumerate(lines, 1)]
    file = Path(source.file)
    name = file.name if side in (file.stem, "") else f"{side}: {file.name}"
    return Code(name, counted(len(lines), "line"), rows, is_file=True)


def _changes(lesson: Lesson) -> Iterator[Code]:
    """Yield the whole diff of each change that a page shows, since a page may show only part."""
    for name in dict.fromkeys(page.change for page in lesson.pages if page.change):
        for cost in dict.fromkeys(lesson.changes[name].values()):
            if cost.old.text != cost.new.text:
                lines = of_change(cost, "+-", None).lines
                rows = [_row(line.number, line.tokens, _SIGNS[line.sign]) for line in lines]
                yield Code(f"Change: {name}", Path(cost.new.file).name, rows)


def _row(number: int | None, tokens: Iterable[Colored], mark: str) -> CodeLine:
    indent, rest = "", list[Colored]()
    for text, color in tokens:
        words = text if rest else text.lstrip()
        indent += text.removesuffix(words)
        rest += [(words, color)] * bool(words)
    return CodeLine(number, indent, rest, mark)
