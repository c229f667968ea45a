"""statelab compare"""

import math
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace
from rich.cells import cell_len

from visualizer.commands import options
from visualizer.commands.batch import in_parallel
from visualizer.commands.output import (
    BAD,
    FINE,
    FOUND,
    command_line,
    how_to_see,
    path_argument,
    say,
    say_json,
    script_argument,
)
from visualizer.course.catalogue import find_lesson, side_names
from visualizer.course.what_if import Places, switched_off
from visualizer.errors import InputError, counted, printable
from visualizer.grading.search.comparison import BrokenReference, Comparison, Judge
from visualizer.sources import read_program

Target = tuple[str, ...]


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="REFERENCE FILE...")
@options.off
@options.scene
@options.rename
@click.option("--seconds", type=float, metavar="S", help="Stop each file's search after this long.")
@options.as_json
def command(
    files: tuple[str, ...],
    off: Places,
    scene: str | None,
    renames: dict[str, str],
    seconds: float | None,
    as_json: bool,
) -> None:
    """Search for keys on which each FILE differs from REFERENCE.

    Given a lesson instead, compare its two sides.
    """
    if seconds is not None and not 0 < seconds < math.inf:
        raise InputError(f"--seconds takes a number above 0, not {seconds:g}.")
    lesson = find_lesson(files[:1], scene)
    if lesson.course:
        raise InputError(
            f"{lesson.course} is a course. Name one lesson, such as {lesson.target[0]}."
        )
    if len(lesson.programs) != (1 if files[1:] else 2):
        raise InputError(
            "Give the reference and then the files to compare with it, or a lesson with two sides."
        )
    if off and files[2:]:
        raise InputError("--off is for a lesson, or for the reference and one file.")
    if off and files[1:]:
        lesson = replace(lesson, programs=find_lesson(files, scene).programs)
    sides = list(switched_off(lesson, off).programs.items())[:: -1 if lesson.is_hunt else 1]
    judge = Judge(sides[0][1], lesson.scene, renames, seconds or math.inf)
    judge = judge.for_many() if files[2:] else judge
    targets: list[Target] = [(files[0], file) for file in files[1:]] or [files]
    extra = (*(("--scene", scene) if scene else ()), *_rename_options(renames))
    extra += tuple(word for name, line in off for word in ("--off", f"{name}:{line}"))

    def work(target: Target) -> Comparison:
        if len(sides) == 1:
            return _compare(judge, Path(target[0]), Path(target[1]))
        return judge.compare(sides[1][1], (sides[0][0], sides[1][0]))

    rows = []
    for result, target in zip(in_parallel(work, targets, "Comparing"), targets, strict=True):
        rows.append((target[-1], result))
        if as_json:
            say_json(_as_json(target[-1], result))
        else:
            _print(target, result, extra)
    if len(rows) > 1 and not as_json:
        _print_summary(rows)
    verdicts = {result.verdict for _, result in rows}
    sys.exit(BAD if verdicts & {"error", "review"} else FOUND if "different" in verdicts else FINE)


def _compare(judge: Judge, reference: Path, file: Path) -> Comparison:
    try:
        first, second = side_names([reference, file])
        return judge.compare(read_program(file), (first, second))
    except BrokenReference:
        raise
    except InputError as error:
        return Comparison("error", str(error))
    except OSError as error:
        return Comparison("error", f"{error.filename or file}: {error.strerror}.")


def _as_json(file: str, result: Comparison) -> dict[str, Any]:
    row: dict[str, Any] = {"file": file, "verdict": result.verdict}
    if result.keys is not None:
        row |= {"keys": script_argument(result.keys), "tick": result.tick}
    if result.seed:
        row["seed"] = result.seed
    if result.failure:
        row["line"] = result.failure.line
    if result.renames:
        row["rename"] = [f"{old}={new}" for old, new in result.renames.items()]
    return row | {"message": result.message}


def _rename_options(renames: dict[str, str]) -> list[str]:
    return [word for old, new in renames.items() for word in ("--rename", f"{old}={new}")]


def _print(target: Target, result: Comparison, extra: tuple[str, ...]) -> None:
    paths = [path_argument(name) for name in target]
    see = how_to_see(paths, result.keys, result.tick, result.seed, extra)
    say(f"{target[-1]}: {result.verdict}", f"  {result.sentence}", *see)
    if result.renames:
        pairs = ", ".join(f"{old} for {new}" for old, new in result.renames.items())
        again = command_line("compare", *paths, *extra, *_rename_options(result.renames))
        say(f"  The files name their states differently ({pairs}). If that is meant, run:")
        say(f"  {again}")


def _print_summary(rows: list[tuple[str, Comparison]]) -> None:
    table = [("file", "verdict", "where")]
    table += [(printable(file), result.verdict, _where(result)) for file, result in rows]
    width = max(cell_len(file) for file, _, _ in table)
    say()
    for file, verdict, where in table:
        say(f"{file}{' ' * (width - cell_len(file))}  {verdict:<19}  {where}".rstrip())
    counts = Counter(result.verdict for _, result in rows)
    tally = ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common())
    say(f"{counted(len(rows), 'file')}: {tally}.")


def _where(result: Comparison) -> str:
    if result.failure:
        return f"line {result.failure.line}"
    return "" if result.tick is None else f"tick {result.tick}" + " (names)" * bool(result.renames)
