"""statelab mark"""

import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

import click
from msgspec.structs import replace

from visualizer.commands import options
from visualizer.commands.batch import in_parallel
from visualizer.commands.feedback import feedback
from visualizer.commands.marksheet import (
    COLUMNS,
    FEEDBACK,
    MARKS,
    StudentRow,
    check_writable,
    column_names,
    write_marks,
)
from visualizer.commands.output import FINE, FOUND, complain, say, say_json
from visualizer.course.catalogue import shipped
from visualizer.course.copying import EXERCISES
from visualizer.course.exercises import exercise_folder, original_of, read_exercise
from visualizer.errors import InputError, counted
from visualizer.grading.assessment import unmarked
from visualizer.grading.exercise import Exercise
from visualizer.grading.markers import Markers
from visualizer.grading.submissions.choice import choose_file, with_zips_opened
from visualizer.grading.submissions.files import (
    MAX_ZIP_BYTES,
    BadSubmission,
    Item,
    folder_items,
    open_zip,
    zip_items,
)
from visualizer.grading.submissions.folders import ClassFolders
from visualizer.grading.submissions.matching import matched
from visualizer.grading.submissions.roster import Roster
from visualizer.grading.submissions.students import Submission, submissions_of
from visualizer.sources import LESSONS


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
    "--roster",
    "roster_file",
    metavar="FILE.csv",
    type=click.Path(path_type=Path),
    help=f"The class list, as a gradebook exports it. {MARKS} adds its columns to this.",
)
@click.option(
    "--encoding", metavar="NAME", help="Of the names in a zip that are not in UTF-8, such as cp932."
)
@options.as_json
def command(
    name: str,
    submissions: Path | None,
    output: Path | None,
    roster_file: Path | None,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Mark each student in SUBMISSIONS, a folder or a zip.

    EXERCISE is an id or a folder. Without SUBMISSIONS, that folder's own file is marked.
    """
    try:
        "a".encode(encoding or "utf-8")
    except LookupError:
        raise InputError(f"There is no encoding {encoding!r}. Try cp932, cp949 or gbk.") from None
    if roster_file and not submissions:
        raise InputError("--roster needs SUBMISSIONS, a folder or a zip.")
    folder = exercise_folder(name)
    exercise = _exercise(folder, is_a_copy=not submissions or name in shipped(EXERCISES))
    if not submissions and not original_of(folder).is_relative_to(LESSONS):
        exercise = replace(exercise, starter=b"")  # Nothing tells what the file first held.
    roster = Roster(roster_file) if roster_file else None
    tell = complain if as_json else say
    rows = []
    with ExitStack() as stack:
        if submissions:
            items, ignored = _items(submissions, encoding, [output, roster_file], stack)
            folders = ClassFolders(
                exercise,
                encoding,
                {*shipped(), *shipped(EXERCISES)},
                roster.rows_named if roster else None,
                ignored,
            )
            students = submissions_of(items, folders, submissions.resolve().stem)
            for path in ignored:
                tell(f"Ignored: {path}")
            if not students:
                raise InputError(f"{submissions} holds no submissions.")
            for student in students:  # Names that need --encoding stop the command before it marks.
                with_zips_opened(student.items, encoding)
            students = matched(students, roster) if roster else students
        else:
            own = [item for item in folder_items(folder) if not item.is_zip]
            students = [Submission(folder.resolve().name, own)]
        if output:
            check_writable(output, len(students))
        markers = stack.enter_context(closing(Markers(exercise)))
        work = partial(
            _mark,
            exercise=exercise,
            markers=markers,
            encoding=encoding,
            is_own_folder=not submissions,
        )
        for row in in_parallel(work, students, "Marking"):
            rows.append(row)
            if as_json:
                say_json(row.as_json())
            elif submissions:
                say(*_summary(row))
            else:
                say(*feedback(row.submission.student, row.name, row.assessment, exercise, folder))
    results = Counter(row.assessment.result for row in rows)
    if submissions and not as_json:
        counts = (
            f"{results['pass']} passed, {results['fail']} failed, {results['review']} for review"
        )
        say(f"{counted(len(rows), 'student')}: {counts}.")
    if output:
        write_marks(output, rows, exercise, roster)
        if renamed := [column for column in column_names(roster) if column not in COLUMNS]:
            tell(f"The roster has some of statelab's headings, so see {', '.join(renamed)}.")
        tell(f"Wrote {output / MARKS} and {output / FEEDBACK}.")
    sys.exit(FINE if results["pass"] == len(rows) else FOUND)


def _exercise(folder: Path, is_a_copy: bool) -> Exercise:
    """Read the exercise in `folder`, or the shipped original if `folder` is a student's copy.

    Warn if the folder's reference file differs from the one that will be used.
    """
    exercise = read_exercise(original_of(folder) if is_a_copy else folder)
    local = folder / exercise.reference_name
    if local.is_file() and local.read_bytes().split() != exercise.given[local.name].split():
        complain(
            f"{local} has been changed, so the shipped {local.name} is the reference. "
            "An exercise of your own needs its own id or title in lesson.toml."
        )
    return exercise


def _items(
    path: Path, encoding: str | None, teachers: Sequence[Path | None], stack: ExitStack
) -> tuple[list[Item], list[str]]:
    """List the students' files in the folder or zip `path`, and the paths that were ignored.

    The teacher's own files, given in `teachers`, and earlier marks are ignored.
    """
    if path.is_dir():
        items = list(folder_items(path))
    elif path.is_file():
        archive = stack.enter_context(open_zip(path, str(path)))
        items = zip_items(archive, str(path), encoding, MAX_ZIP_BYTES)
    else:
        raise InputError(f"There is no folder or zip {path}.")
    tops = {item.parts[0] for item in items if item.parts[1:] == (MARKS,)}
    tops |= {FEEDBACK for item in items if item.parts == (MARKS,)}
    tops |= {own.name for own in teachers if own and own.resolve().parent == path.resolve()}
    tops -= {item.parts[0] for item in items if item.name.endswith((".py", ".zip"))}
    ignored = {str(path / item.parts[0]) for item in items if item.parts[0] in tops}
    return [item for item in items if item.parts[0] not in tops], sorted(ignored)


def _mark(
    submission: Submission,
    exercise: Exercise,
    markers: Markers,
    encoding: str | None,
    is_own_folder: bool,
) -> StudentRow:
    if submission.doubt:
        return StudentRow(submission, unmarked(submission.doubt))
    try:
        chosen = choose_file(submission.items, exercise, encoding, is_own_folder)
    except BadSubmission as error:
        return StudentRow(submission, unmarked(str(error)))
    submission = replace(submission, note=f"{submission.note} {chosen.note}".strip())
    return StudentRow(
        submission, markers.mark(chosen.main, chosen.files), chosen.origin, chosen.main
    )


def _summary(row: StudentRow) -> Sequence[str]:
    assessment = row.assessment
    result = {"pass": "passed", "fail": "not passed", "review": "for review"}[assessment.result]
    if credit := assessment.transitions:
        result += f", {credit[0]} of {counted(credit[1], 'transition')}"
    detail = row.submission.note if assessment.passed else row.message
    return [f"{row.submission.student}: {result}", *([f"  {detail}"] if detail else [])]
