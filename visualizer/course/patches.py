"""Small edits to a program's text, for bug hunts and for counting what a change costs."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from visualizer.course.lesson_file import Patch
from visualizer.errors import InputError, about, choose, nearest
from visualizer.sources import Program, Source


def file_names(program: Program) -> list[str]:
    return [Path(source.file).name for source in program.sources]


def patched(programs: Sequence[Program], patches: Sequence[Patch]) -> list[Program]:
    """Apply patches to programs. A patch that names no file edits the last program's main file."""
    names = {name: None for program in programs for name in file_names(program)}
    result = list(programs)
    for number, patch in enumerate(patches, 1):
        with about(f"patch {number}, file"):
            name = choose(patch.file or file_names(programs[-1])[0], names, "file")
        with about(f"patch {number}, old"):
            result = [_apply(patch, name, program) for program in result]
    for old, new in zip(programs, result, strict=True):
        for before, after in zip(old.sources, new.sources, strict=True):
            if after != before and (error := _syntax_error(after)) and not _syntax_error(before):
                where = f"{Path(after.file).name}, line {error.lineno}"
                raise InputError(f"patch: With it, {where} does not compile: {error.msg}.")
    return result


def _syntax_error(source: Source) -> SyntaxError | None:
    try:
        source.parse()
    except SyntaxError as error:
        return error
    return None


def _apply(patch: Patch, name: str, program: Program) -> Program:
    sources = list(program.sources)
    for index, source in enumerate(sources):
        if Path(source.file).name == name:
            if (count := source.text.count(patch.old)) != 1:
                raise InputError(_why_not(patch.old, source.text, name, count))
            sources[index] = replace(source, text=source.text.replace(patch.old, patch.new))
    return Program(tuple(sources))


def _why_not(old: str, text: str, name: str, count: int) -> str:
    if count:
        return f"This text stands {count} times in {name}. Add a line that makes it unique."
    lines = [line.strip() for line in text.split("\n")]
    for line in old.split("\n"):
        if line.strip() not in text:
            near = nearest(line.strip(), lines)
            return f"{name} has no {line.strip()!r}." + (f" Did you mean {near!r}?" if near else "")
    return f"{name} has these lines, but not in this order or with this indentation."
