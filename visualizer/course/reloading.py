"""Notice when a lesson's files are saved, and have the new code ready without stalling a frame."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import NamedTuple

from visualizer.analysis.run import Run
from visualizer.course.lesson import Lesson
from visualizer.course.preparation import Preparation
from visualizer.errors import InputError

POLL_SECONDS, SETTLE_SECONDS = 0.1, 0.03


class Loaded(NamedTuple):
    """A freshly loaded lesson, its started run, and the preparation of its slides."""

    lesson: Lesson
    run: Run
    preparation: Preparation


class Reloader:
    """A thread that watches folders, and calls `load` when code or a page's file is saved.

    `load` runs on that thread, and returns None if nothing changed. The thread polls by path,
    since the system's change notifications end when a folder is removed and made anew.
    """

    def __init__(
        self, files: set[Path], load: Callable[[], Loaded | None], wake: Callable[[], object]
    ) -> None:
        """Start watching. The thread calls `wake` whenever `take` may have a result."""
        self.files = files
        self._folders = {file.parent for file in files}
        self._suffixes = (".py", ".toml", *(file.suffix.lower() or file.name for file in files))
        self._load, self._wake = load, wake
        self._home = Path.cwd()
        self._ready: SimpleQueue[Loaded | str] = SimpleQueue()
        self._stop = threading.Event()
        threading.Thread(target=self._watch, args=[self._stamps()], daemon=True).start()

    def take(self) -> Loaded | str | None:
        """Remove and return the next reloaded lesson or error message, or None if none is ready."""
        return None if self._ready.empty() else self._ready.get()

    def close(self) -> None:
        self._stop.set()

    def _watch(self, seen: object) -> None:
        while not self._stop.wait(POLL_SECONDS):
            if self._stamps() == seen:
                continue
            # An editor may save in several steps.
            while (stamps := self._stamps()) != seen and not self._stop.wait(SETTLE_SECONDS):
                seen = stamps
            self._reload()
            self._wake()
        while ready := self.take():
            if isinstance(ready, Loaded):
                ready.run.close()

    def _stamps(self) -> dict[str, tuple[int, int, int]]:
        found = {}
        for folder in self._folders:
            with suppress(OSError), os.scandir(folder) as entries:
                for entry in entries:
                    if entry.name.lower().endswith(self._suffixes):
                        with suppress(OSError):
                            stat = entry.stat()
                            found[entry.path] = (stat.st_mtime_ns, stat.st_size, stat.st_ino)
        return found

    def _reload(self) -> None:
        if self._stop.is_set():
            return
        try:
            # The current folder may be one that was made anew.
            if not os.path.samefile(os.curdir, self._home):
                os.chdir(self._home)
            if loaded := self._load():
                self._ready.put(loaded)
        except (InputError, OSError) as error:
            self._ready.put(str(error))
