"""Mark submissions in processes of their own, since threads would share one current folder."""

import errno
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, chdir, contextmanager
from pathlib import Path
from typing import NamedTuple, cast

from msgspec.structs import replace

from visualizer.errors import InputError, about, choose
from visualizer.files import is_device
from visualizer.grading.assessment import Assessment, Remark
from visualizer.grading.credit import try_edges
from visualizer.grading.exercise import Exercise
from visualizer.grading.mark import BY_HAND, mark_file
from visualizer.grading.scheme import MarkScheme, mark_scheme
from visualizer.hosts.lesson.jobs import Setup
from visualizer.sources import read_program
from visualizer.watchdog import Watchdog
from visualizer.worker import WorkerDied, WorkerPool, close_spare_workers, temporary_folder

_BAD_NAME = {
    errno.EINVAL,
    errno.EILSEQ,
    errno.ENAMETOOLONG,
    errno.ENOENT,
    errno.EEXIST,
    errno.EISDIR,
    errno.ENOTDIR,
}
"""The error codes that mean that a file's name is not allowed on this system, or is taken."""
_SPARE_BYTES = 100_000


class MarkJob(NamedTuple):
    """A file to mark, in the temporary copy of its folder."""

    folder: Path
    file: str
    exercise: Exercise
    scheme: MarkScheme


class Markers:
    """A pool of worker processes that mark submissions, one for each thread that calls `mark`.

    Closing the pool ends the workers, and removes every temporary copy of a submission.
    """

    def __init__(self, exercise: Exercise) -> None:
        self._exercise = exercise
        self.scheme = mark_scheme(exercise)
        with about("exercise, hooks"):
            for state in filter(None, (hook.rpartition(".")[0] for hook in exercise.hooks)):
                choose(state, self.scheme.states, "state")
        self._cleanup = ExitStack()
        self._root = self._cleanup.enter_context(temporary_folder())
        self._workers = WorkerPool(__name__)
        self._cleanup.callback(self._workers.close)
        self._cleanup.callback(self._workers.tell_idle, None)
        if exercise.starter:
            self.scheme = self._with_starter(self.scheme)

    def mark(self, main: str, files: Mapping[str, bytes]) -> Assessment:
        """Mark the file `main`. `files` has it and the student's other files, by relative path.

        Raises InputError or OSError for a failure that is not the student's, such as a full disk.
        """
        with self._copy(files) as folder:
            try:
                job = MarkJob(folder, main, self._exercise, self.scheme)
                result = cast(Assessment, self._workers.ask(job))
            except WorkerDied:
                stopped = f"The process that was marking {main} ended before it was done."
                result = Assessment("review", Remark(stopped), doubt=f"{stopped} {BY_HAND}")
            if not result.passed:  # A file may have failed only for want of room.
                _write(folder, ".spare", bytes(_SPARE_BYTES))
        return result

    def close(self) -> None:
        self._cleanup.close()

    def _with_starter(self, scheme: MarkScheme) -> MarkScheme:
        """Return a copy of `scheme` that records which edges the starter file already has right.

        A starter that has them all is the teacher's own answer, so `scheme` is returned unchanged.
        """
        exercise = self._exercise
        with self._copy({exercise.file: exercise.starter}) as folder:
            program = exercise.scene.apart_from(read_program(folder / exercise.file))
        given = try_edges(Setup(program, scene=exercise.scene, batched=True), scheme, {}).followed
        is_finished = all(edge in given for edge, takings in scheme.edges.items() if takings)
        return scheme if is_finished else replace(scheme, given=frozenset(given))

    @contextmanager
    def _copy(self, files: Mapping[str, bytes]) -> Iterator[Path]:
        """Yield a temporary folder that holds a student's `files` and the exercise's files."""
        exercise = self._exercise
        teachers = {exercise.reference_name: exercise.given[exercise.reference_name]}
        folder = Path(tempfile.mkdtemp(dir=self._root))
        try:
            # In this order, since Switch.py and switch.py may be one file.
            for name, content in [*exercise.given.items(), *files.items(), *teachers.items()]:
                _write(folder, name, content)
            yield folder
        except OSError as error:
            where = self._root.parent
            raise InputError(
                f"Cannot mark in the temporary folder {where}: {error.strerror}."
            ) from None
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def answer(job: MarkJob | None, watchdog: Watchdog) -> Iterator[Assessment | Exception]:
    """Mark the file of `job` inside a worker process, and yield the assessment or the error.

    Workers that this worker starts share its current folder. A `job` of None ends those workers.
    """
    if job is None:
        return close_spare_workers()
    tempfile.tempdir = str(job.folder.parent)  # That is removed even if this process is killed.
    try:
        with chdir(job.folder):
            result = mark_file(Path(job.file), job.exercise, job.scheme)
    except (InputError, OSError) as error:
        yield error
    else:
        yield result


def _write(folder: Path, name: str, content: bytes) -> None:
    """Write the file `name` inside `folder`, unless this system does not allow that name."""
    path = folder / name
    if sys.platform == "win32" and is_device(path.name):
        return
    try:
        # Never `folder` itself: after Ctrl+C, that would bring back a copy that was removed.
        for inner in reversed(Path(name).parents[:-1]):
            (folder / inner).mkdir(exist_ok=True)
        if not path.is_dir():
            path.unlink(missing_ok=True)  # Else it would keep an earlier file's capitals.
            path.write_bytes(content)
    except OSError as error:
        if error.errno not in _BAD_NAME:
            raise
