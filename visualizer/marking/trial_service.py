"""The program that a trial's worker runs."""

from collections.abc import Iterator
from contextlib import suppress

from visualizer.marking.pattern.observer import Evidence, PatternObserver
from visualizer.marking.pattern.rules import Objection, objections
from visualizer.marking.trial import ChangeLog, Trial
from visualizer.watchdog import LOAD_SECONDS, Watchdog


def answer(trial: Trial, watchdog: Watchdog) -> Iterator[ChangeLog | list[Objection] | None]:
    evidence, logs = Evidence(), []
    for script in trial.scripts:
        logs.append(_play(trial, script, evidence, watchdog))
        yield logs[-1]
    watchdog.rest()
    has_run = any(log.last > 0 for log in logs)
    yield objections(trial.program, evidence, trial.namings(logs), trial.hooks) if has_run else None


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
