"""Play a program on the marking scripts in a worker: its changes, and its use of the pattern."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from visualizer.marking.pattern.observer import Evidence, PatternObserver
from visualizer.marking.pattern.rules import Objection, objections
from visualizer.marking.search.play import NamedProgram
from visualizer.model.events import Current
from visualizer.model.machine import Machine
from visualizer.model.naming import Naming
from visualizer.observe.scene_file import SceneFile
from visualizer.sources import Program
from visualizer.watchdog import LOAD_SECONDS, Watchdog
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
            with closing(Worker(__name__, quiet=True)) as worker:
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

    def _shown(self, logs: list[ChangeLog]) -> list[ChangeLog]:
        namings = _namings(self, logs)
        return [
            ChangeLog([(tick, key, namings[key].shown(now)) for tick, key, now in changes], last)
            for changes, last in logs
        ]


def answer(trial: Trial, watchdog: Watchdog) -> Iterator[ChangeLog | list[Objection] | None]:
    """In the worker."""
    evidence, logs = Evidence(), []
    for script in trial.scripts:
        logs.append(_play(trial, script, evidence, watchdog))
        yield logs[-1]
    watchdog.rest()
    has_run, namings = any(log.last > 0 for log in logs), _namings(trial, logs)
    yield objections(trial.program, evidence, namings, trial.hooks) if has_run else None


def _play(trial: Trial, script: bytes, evidence: Evidence, watchdog: Watchdog) -> ChangeLog:
    observer = PatternObserver(trial.program, trial.scene.load(), trial.machines, evidence)
    changes, last = [], -1
    with suppress(BaseException):  # The comparison is what reports a crash.
        watchdog.feed(LOAD_SECONDS)
        observer.start()
        for tick in range(len(script) + 1):
            if tick:
                watchdog.feed()
                observer.tick(script[tick - 1])
            changes += [(tick, *change) for change in observer.changes]
            last = tick
    observer.game.close()
    return ChangeLog(changes, last)


def _namings(trial: Trial, logs: Sequence[ChangeLog]) -> dict[str, Naming]:
    """By key, for each part of `Controller.state` that has had a state."""
    changes = [(key, current) for log in logs for _, key, current in log.changes]
    named = NamedProgram(trial.program, trial.machines, trial.renames)
    named.learn(changes)
    return {key: named.naming(key) for key, _ in changes}
