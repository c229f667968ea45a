"""Notice when a lesson's files are saved, and have the new code ready without stalling a frame."""

import threading
from collections.abc import Callable
from pathlib import Path
from queue import SimpleQueue

from visualizer.analysis.run import Run
from visualizer.course.lesson import Lesson
from visualizer.errors import InputError

Reloaded = tuple[Lesson, Run]


class Reloader:
    """`prepare` runs on the reloader's thread, and gives None if nothing has really changed."""

    def __init__(self, folders: set[Path], prepare: Callable[[], Reloaded | None]) -> None:
        self.folders = folders
        self._prepare = prepare
        self._ready: SimpleQueue[Reloaded | str] = SimpleQueue()
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def take(self) -> Reloaded | str | None:
        """The next reload that is ready, or why it could not be read."""
        return None if self._ready.empty() else self._ready.get()

    def close(self) -> None:
        self._stop.set()
        self._thread.join()
        while ready := self.take():
            if not isinstance(ready, str):
                ready[1].close()

    def _watch(self) -> None:
        import watchfiles  # Here, so that the first frame does not wait for it.

        # Folders, not files: an editor that saves by renaming replaces the file.
        saves = watchfiles.watch(
            *self.folders,
            watch_filter=lambda _change, path: path.lower().endswith((".py", ".toml")),
            recursive=False,
            debounce=300,
            step=40,
            stop_event=self._stop,
        )
        try:
            for _ in saves:
                self._reload()
        except OSError as error:
            self._ready.put(f"Saves will not reload: {error}")

    def _reload(self) -> None:
        try:
            if reloaded := self._prepare():
                self._ready.put(reloaded)
        except (InputError, OSError) as error:
            self._ready.put(str(error))
