"""Play a program on the marking scripts in a worker: its changes, and its use of the pattern."""

from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from visualizer.marking.pattern.rules import Objection
from visualizer.model.events import Current, stack_of
from visualizer.model.machine import Machine
from visualizer.model.names import words
from visualizer.model.naming import Naming
from visualizer.observe.scene_file import SceneFile
from visualizer.sources import Program
from visualizer.worker import Worker, WorkerDied

ATTEMPTS = 3
"""A script on which the worker dies is dropped, and the rest are played again."""


class ChangeLog(NamedTuple):
    """What a program did on one script."""

    changes: list[tuple[int, str, Current]]
    """The tick, the machine's key, and the new state."""
    last: int
    """The last tick that it got through."""


class Trial(Struct, frozen=True):
    """A program, and the scripts to play on it."""

    program: Program
    machines: tuple[Machine, ...]
    scene: SceneFile
    scripts: tuple[bytes, ...]
    hooks: tuple[str, ...] = ()
    renames: Mapping[str, str] = {}

    def run(self) -> tuple[list[ChangeLog], list[Objection] | None]:
        """A log for each script, and the objections: None if it never got going."""
        trial = self
        for _ in range(ATTEMPTS):
            logs: list[ChangeLog] = []
            with closing(Worker(f"{__package__}.trial_service", True)) as worker:
                with suppress(WorkerDied):
                    for reply in worker.ask(trial):
                        if not isinstance(reply, ChangeLog):
                            return self._shown(logs), reply
                        logs.append(reply)
            scripts = (b"" if at == len(logs) else keys for at, keys in enumerate(trial.scripts))
            if (shorter := replace(trial, scripts=tuple(scripts))) == trial:
                break
            trial = shorter
        return self._shown(logs + [ChangeLog([], -1)] * (len(self.scripts) - len(logs))), None

    def namings(self, logs: Sequence[ChangeLog]) -> dict[str, Naming]:
        namings: dict[str, Naming] = {}
        for _, key, current in (change for log in logs for change in log.changes):
            if key not in namings:
                read = (m for m in self.machines if m.key is not None)
                machine = next((m for m in read if words(m.key) == words(key)), Machine())
                namings[key] = Naming(machine, self.renames)
            for raw in stack_of(current):
                namings[key] = namings[key].including(raw)
        return namings

    def _shown(self, logs: list[ChangeLog]) -> list[ChangeLog]:
        namings = self.namings(logs)
        return [
            ChangeLog([(tick, key, namings[key].shown(now)) for tick, key, now in changes], last)
            for changes, last in logs
        ]
