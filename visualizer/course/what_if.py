"""What if: switching statements of a lesson off, and finding the keys on which that shows."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import PurePath
from typing import NamedTuple

from msgspec.structs import replace

from visualizer.course.lesson import Lesson
from visualizer.errors import InputError, about, choose
from visualizer.grading.search.comparison import Comparison, Judge
from visualizer.grading.search.searching import WORK
from visualizer.sources import Source

Places = tuple[tuple[str, int], ...]
"""File names and lines, as --off gives them."""
WITHOUT_LONG_WAITS = WORK[:3]
"""The stages of the search that a class can wait for."""


class SideLine(NamedTuple):
    """A line in one of a side's files."""

    side: str
    file: str
    line: int


def lines_off(lesson: Lesson) -> list[SideLine]:
    return [
        SideLine(side, source.file, line)
        for side, program in lesson.programs.items()
        for source in program.sources
        for line in sorted(source.off)
    ]


def switched(lesson: Lesson, where: SideLine) -> Lesson:
    """A copy of `lesson` with the statement at `where` switched off, or on again if it was off."""
    program = lesson.programs[where.side]
    source = next((s for s in program.sources if s.file == where.file), None)
    if not source:
        raise InputError("Only a controller's lines can be switched off, and not the scene's.")
    with about(PurePath(source.file).name):
        statements = statements_of(source)
        around = {start for start in source.off if where.line in statements[start]}
        if not around and where.line not in statements:
            raise InputError(_why_no_statement(source, where.line))
    changed = replace(source, off=source.off - around if around else source.off | {where.line})
    return replace(lesson, programs=lesson.programs | {where.side: program.with_source(changed)})


def switched_off(lesson: Lesson, places: Places) -> Lesson:
    """A copy of `lesson` with a statement switched off for each file name and line in `places`."""
    for name, line in places:
        with about(f"--off {name}:{line}"):
            for side, source in _files_named(lesson, name):
                if line not in struck_lines(source):
                    lesson = switched(lesson, SideLine(side, source.file, line))
    return lesson


@lru_cache(maxsize=16)
def statements_of(source: Source) -> dict[int, range]:
    try:
        return source.statement_lines()
    except SyntaxError as error:
        raise InputError(f"Line {error.lineno} does not compile: {error.msg}.") from None


def struck_lines(source: Source) -> frozenset[int]:
    """All the lines of the statements that are switched off in `source`."""
    return frozenset(line for start in source.off for line in statements_of(source)[start])


def outcome_of(lesson: Lesson, keys: bytes, renames: Mapping[str, str] | None) -> Comparison:
    """Compare each changed side with the code as written: on `keys`, and else by a search. Slow.

    In a bug hunt, the code to compare with is that of the right side.
    """

    def comparisons() -> Iterator[Comparison]:
        pairs = []
        for side in dict.fromkeys(where.side for where in lines_off(lesson)):
            reference = lesson.programs["right" if lesson.is_hunt else side].as_written
            judge = Judge(reference, lesson.scene, renames or {}, work=WITHOUT_LONG_WAITS)
            names = ("the right code" if lesson.is_hunt else "the original", side)
            pairs.append((judge, lesson.programs[side], names))
        yield from filter(
            None, (judge.on_keys(file, names, keys, lesson.seed) for judge, file, names in pairs)
        )
        yield from (judge.compare(file, names) for judge, file, names in pairs)

    found = []
    try:
        for comparison in comparisons():
            if comparison.verdict in ("different", "error"):
                return comparison
            found.append(comparison)
    except InputError as error:
        return Comparison("review", str(error))
    return min(found, key=lambda comparison: comparison.verdict == "equivalent")


def _files_named(lesson: Lesson, name: str) -> list[tuple[str, Source]]:
    """The side and source of each file called `name`. A helper may belong to both sides."""
    wanted, programs = PurePath(name), lesson.programs
    found = [(side, p.main) for side, p in programs.items() if PurePath(f"{side}.py") == wanted]
    sources = [(side, source) for side, program in programs.items() for source in program.sources]
    found = found or [
        (side, source)
        for side, source in sources
        if PurePath(source.file).parts[-len(wanted.parts) :] == wanted.parts
    ]
    if not found:
        helpers = (PurePath(s.file).name for p in programs.values() for s in p.sources[1:])
        choose(name, [*(f"{side}.py" for side in programs), *helpers], "file")
    if len({source for _, source in found}) > 1:
        sides = " or ".join(f"{side}.py" for side in programs)
        raise InputError(f"Both sides have a {wanted.name}. Name one side: {sides}.")
    return found


def _why_no_statement(source: Source, line: int) -> str:
    texts = source.text.removesuffix("\n").split("\n")
    if not 1 <= line <= len(texts):
        return f"There is no line {line}: the last is {len(texts)}."
    if not (text := texts[line - 1].strip()) or text.startswith("#"):
        return f"Line {line} is {'a comment' if text else 'blank'}, so it starts no statement."
    starts = [start for start, lines in statements_of(source).items() if line in lines]
    part_of = f": it is a part of the one on line {max(starts)}" if starts else ""
    return f"Line {line} starts no statement{part_of}."
