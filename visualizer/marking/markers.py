"""Mark submissions in processes of their own, since threads would share one current folder."""

import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, chdir, suppress
from pathlib import Path
from typing import NamedTuple, cast

from visualizer.errors import about, choose
from visualizer.files import is_device
from visualizer.marking.credit import MarkScheme, mark_scheme
from visualizer.marking.exercise import Exercise
from visualizer.marking.mark import Assessment, Remark, mark_file
from visualizer.marking.search.comparison import BrokenReference
from visualizer.watchdog import Watchdog
from visualizer.worker import WorkerDied, WorkerPool, temporary_folder


class MarkJob(NamedTuple):
    """A file to mark, in the temporary copy of its folder."""

    folder: Path
    file: str
    exercise: Exercise
    scheme: MarkScheme


class Markers:
    """A worker for each thread that calls `mark`. Closing ends them, and removes every copy."""

    def __init__(self, exercise: Exercise) -> None:
        self._exercise = exercise
        self.scheme = mark_scheme(exercise.reference, exercise.scene, exercise.demo)
        with about("exercise, hooks"):
            for state in filter(None, (hook.rpartition(".")[0] for hook in exercise.hooks)):
                choose(state, self.scheme.states, "state")
        self._cleanup = ExitStack()
        self._root = self._cleanup.enter_context(temporary_folder())
        self._workers = WorkerPool(__name__)

    def mark(self, main: str, files: Mapping[str, bytes]) -> Assessment:
        """`files` go by their paths from the folder of `main`, which is one of them."""
        exercise = self._exercise
        teachers = {exercise.reference_name: exercise.given[exercise.reference_name]}
        folder = Path(tempfile.mkdtemp(dir=self._root))
        try:
            # In this order, since Switch.py and switch.py may be one file.
            for name, content in [*exercise.given.items(), *files.items(), *teachers.items()]:
                with suppress(OSError):  # This system may not allow the name of a file beside it.
                    _write(folder / name, content)
            return cast(Assessment, self._workers.ask(MarkJob(folder, main, exercise, self.scheme)))
        except WorkerDied:
            stopped = Remark(f"{main} ended the process that was marking it.")
            return Assessment("error", stopped, len(self.scheme.edges))
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def close(self) -> None:
        self._workers.close()
        self._cleanup.close()


def answer(job: MarkJob, watchdog: Watchdog) -> Iterator[Assessment | BrokenReference]:
    """In the worker. The workers that it starts inherit its folder."""
    tempfile.tempdir = str(job.folder.parent)  # That is removed even if this process is killed.
    try:
        with chdir(job.folder):
            result = mark_file(Path(job.file), job.exercise, job.scheme)
    except BrokenReference as error:
        yield error
    else:
        yield result


def _write(path: Path, content: bytes) -> None:
    if sys.platform == "win32" and is_device(path.name):
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)  # Else it would keep an earlier file's capitals.
    path.write_bytes(content)
