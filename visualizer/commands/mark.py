"""statelab mark"""

import codecs
import sys
from collections.abc import Sequence
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

import click

from visualizer.commands import options
from visualizer.commands.batch import in_parallel
from visualizer.commands.feedback import feedback
from visualizer.commands.marksheet import (
    FEEDBACK,
    MARKS,
    StudentRow,
    check_unused,
    write_marks,
)
from visualizer.commands.output import FINE, FOUND, complain, say, say_json
from visualizer.course.catalogue import shipped
from visualizer.course.copying import EXERCISES
from visualizer.course.exercises import exercise_folder, original_of, read_exercise
from visualizer.errors import InputError, counted
from visualizer.marking.exercise import Exercise
from visualizer.marking.mark import unmarked
from visualizer.marking.markers import Markers
from visualizer.marking.submissions.choice import choose_file
from visualizer.marking.submissions.files import (
    MAX_ZIP_BYTES,
    folder_items,
    open_zip,
    opened,
    zip_items,
)
from visualizer.marking.submissions.students import Submission, submissions_of


@click.command()
@click.argument("name", metavar="EXERCISE")
@click.argument("submissions", required=False, type=click.Path(path_type=Path))
@click.option(
    "-o",
    "--output",
    metavar="FOLDER",
    type=click.Path(path_type=Path),
    help=f"Write {MARKS} and a page of feedback for each student.",
)
@click.option(
    "--encoding",
    default="oem" if sys.platform == "win32" else "cp437",
    metavar="NAME",
    help="Of the names in a zip that are not in UTF-8, such as cp932.",
)
@options.as_json
def command(
    name: str, submissions: Path | None, output: Path | None, encoding: str, as_json: bool
) -> None:
    """Mark each student in SUBMISSIONS, a folder or a zip.

    EXERCISE is an id or a folder. Without SUBMISSIONS, that folder's own file is marked.
    """
    try:
        codecs.lookup(encoding)
    except LookupError:
        raise InputError(f"There is no encoding {encoding!r}. Try cp932, cp949 or gbk.") from None
    folder = exercise_folder(name)
    exercise = _exercise(folder, is_a_copy=not submissions or name in shipped(EXERCISES))
    if output:
        check_unused(output)
    rows = []
    with ExitStack() as stack:
        if submissions:
            students = _students(submissions, exercise, encoding, stack)
        else:
            students = [_own(folder, exercise)]
        if output:
            output.mkdir(parents=True, exist_ok=True)
        markers = stack.enter_context(closing(Markers(exercise)))
        work = partial(_mark, exercise=exercise, markers=markers, encoding=encoding)
        for row in in_parallel(work, students, "Marking"):
            rows.append(row)
            if as_json:
                say_json(row.as_json())
            elif submissions:
                say(*_summary(row))
            else:
                say(*feedback(row.student, row.name, row.result, exercise, folder))
    passed = sum(row.result.passed for row in rows)
    if submissions and not as_json:
        say(f"{counted(len(rows), 'student')}: {passed} passed, {len(rows) - passed} did not.")
    if output:
        write_marks(output, rows, exercise)
        (complain if as_json else say)(f"Wrote {output / MARKS} and {output / FEEDBACK}.")
    sys.exit(FINE if passed == len(rows) else FOUND)


def _exercise(folder: Path, is_a_copy: bool) -> Exercise:
    """A student's copy of a shipped exercise is marked as the teacher will mark it."""
    exercise = read_exercise(original_of(folder) if is_a_copy else folder)
    local = folder / exercise.reference_name
    if local.is_file() and local.read_bytes().split() != exercise.given[local.name].split():
        complain(
            f"{local} has been changed, so the shipped {local.name} is the reference. "
            "An exercise of your own needs its own id or title in lesson.toml."
        )
    return exercise


def _own(folder: Path, exercise: Exercise) -> Submission:
    """Drafts and backups beside the file are not in the running."""
    if not (folder / exercise.file).is_file():
        return Submission(folder.resolve().name, [])
    return Submission(folder.resolve().name, list(folder_items(folder)), (exercise.file,))


def _students(path: Path, exercise: Exercise, encoding: str, stack: ExitStack) -> list[Submission]:
    if path.is_dir():
        items = list(folder_items(path))
    elif path.is_file():
        archive = stack.enter_context(open_zip(path, str(path)))
        items = zip_items(archive, str(path), encoding, MAX_ZIP_BYTES)
    else:
        raise InputError(f"There is no folder or zip {path}.")
    # Earlier marks may have been written among the submissions.
    marked = {item.parts[0] for item in items if item.parts[1:] == (MARKS,)}
    marked -= {item.parts[0] for item in items if item.name.endswith((".py", ".zip"))}
    marked |= {FEEDBACK for item in items if item.parts == (MARKS,)}
    items = [item for item in items if item.parts[0] not in marked]
    if not (students := submissions_of(opened(items, encoding), exercise, path.resolve().stem)):
        raise InputError(f"{path} holds no submissions.")
    return students


def _mark(
    submission: Submission, exercise: Exercise, markers: Markers, encoding: str
) -> StudentRow:
    try:
        chosen = choose_file(submission, exercise, encoding)
    except (InputError, OSError) as error:
        return StudentRow(submission.student, unmarked(str(error)))
    result = markers.mark(chosen.main, chosen.files)
    return StudentRow(submission.student, result, chosen.origin, chosen.main)


def _summary(row: StudentRow) -> Sequence[str]:
    result = row.result
    credit = f"{result.right} of {counted(result.edges, 'transition')}"
    if result.passed:
        return [f"{row.student}: passed, {credit}"]
    return [f"{row.student}: not passed, {credit}", f"  {result.message}"]
