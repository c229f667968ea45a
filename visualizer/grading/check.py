"""Play one controller on many keys, and gather its mistakes and crashes."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from visualizer.analysis.findings import Finding, source_findings, tick_findings
from visualizer.analysis.run import Run
from visualizer.analysis.side import ControllerSide
from visualizer.grading.search.budget import OutOfTime
from visualizer.grading.search.scripts import CHORDS, KEYS, MASHING, OPENING, scripts
from visualizer.grading.search.shrinking import shrink
from visualizer.hosts.lesson.jobs import Setup
from visualizer.hosts.lesson.scene_file import PLAYER, SceneFile
from visualizer.model.events import Failure
from visualizer.model.machine import Edge, Place
from visualizer.sources import Program

ERROR = "error"
"""The code of a crash."""
TICKS = 12_000
"""The most ticks to search while there is no finding, and a transition has not been taken."""
SHRINK_TICKS = 2_500
"""The ticks allowed for shortening the keys of all the findings together."""
_EVENTS_A_TICK = 100
"""The number of events that cost as much as a tick, so that a slow controller is played less."""
_LOAD_TICKS = 25
_STRIDE = 100
_BRISK = 12

_EVERY_CHORD = b"".join(bytes([keys]) * 4 + bytes(12) for keys in CHORDS if keys & 3 != 3)
_HOLDS = b"".join(bytes([key]) * 70 + bytes(20) for key in KEYS)
_PAIRS = b"".join(
    bytes([first]) + bytes(2) + bytes([second]) + bytes(34)
    for first in KEYS[2:]
    for second in KEYS[1:]
)
"""A key script in which one key interrupts what another began, and a wait shows what follows."""
_ALWAYS = (OPENING, MASHING, _EVERY_CHORD, _HOLDS, _PAIRS)


class Mistake(Struct, frozen=True):
    """A finding, and the key script that reproduces it."""

    finding: Finding
    keys: bytes | None = None
    """The keys that show the mistake in a run."""

    @property
    def key(self) -> tuple[str, Place]:
        """The finding's kind and source line, which are the same each time the mistake is seen."""
        return self.finding.code, self.finding.place


def check(program: Program, scene: SceneFile = PLAYER, demo: bytes = b"") -> list[Mistake]:
    """Find a controller's mistakes, in source order, listing each kind once for each line."""
    with Run([ControllerSide("", Setup(program, scene=scene, quiet=True, batched=True))]) as run:
        return mistakes_in(run, demo)


def mistakes_in(
    run: Run, demo: bytes, on_script: Callable[[], None] = lambda: None
) -> list[Mistake]:
    """Find the mistakes of the controller in `run`, calling `on_script` after each key script."""
    trials = _Trials(run, on_script)
    shown = trials.explore(demo)
    found = [*map(Mistake, trials.source_findings()), *trials.shrunk(shown)]
    mistakes = {mistake.key: mistake for mistake in found}
    return sorted(mistakes.values(), key=lambda m: (m.finding.place, m.finding.code))


def crash(failure: Failure, tick: int | None = None) -> Finding:
    return Finding(ERROR, Place(failure.file, failure.line), (failure.message,), tick)


def _abridged(script: bytes) -> list[bytes]:
    """Shorter key scripts made from the end of `script`, shortest first.

    Some also have long key presses cut short. Most mistakes need only a script's last keys.
    """
    brisk = b"".join(bytes(run)[:_BRISK] for _, run in groupby(script))
    guesses = {whole[-(4**power) :] for whole in (script, brisk) for power in range(1, 6)}
    return sorted(
        (guess for guess in guesses if len(guess) < len(script)), key=lambda g: (len(g), g)
    )


class _Trials:
    """Plays key scripts on one controller, and counts the work that they take."""

    def __init__(self, run: Run, on_script: Callable[[], None]) -> None:
        self._on_script = on_script
        self._seen: set[tuple[str, str | None]] = set()
        self._taken: set[Edge | None] = set()
        self._run = run
        self._side = run.sides[0]
        self._work = self._limit = 0.0
        """The work done and the work allowed, in ticks."""
        self._has_hung = False

    def explore(self, demo: bytes) -> list[Mistake]:
        """Play key scripts, and return each mistake found and the shortest keys that showed it."""
        found: dict[tuple[str, Place], Mistake] = {}
        self._limit = len(demo) + sum(map(len, _ALWAYS)) + TICKS

        def play(script: bytes) -> None:
            for mistake in self._play(script):
                earlier = found.get(mistake.key, mistake)
                found[mistake.key] = min(earlier, mistake, key=lambda m: len(m.keys or b""))

        with suppress(OutOfTime):
            for script in (demo, *_ALWAYS):
                play(script)
            for script in scripts():
                if found or self._has_seen_enough():
                    break
                play(script)
        return list(found.values())

    def source_findings(self) -> Iterator[Finding]:
        for name, machine in self._side.history.machines.items():
            seen = frozenset(state for owner, state in self._seen if owner == name and state)
            yield from source_findings(machine, seen)

    def shrunk(self, mistakes: list[Mistake]) -> Iterator[Mistake]:
        """Yield `mistakes` with shortened key scripts, sharing `SHRINK_TICKS` of work equally."""
        end = self._work + SHRINK_TICKS
        for done, mistake in enumerate(mistakes):
            self._limit = self._work + (end - self._work) / (len(mistakes) - done)
            yield self._shrink(mistake)

    def _has_seen_enough(self) -> bool:
        machines = self._side.history.machines.values()
        if any(machine.mistakes or machine.unknown or machine.misnamed for machine in machines):
            return True
        edges = (edge for machine in machines for edge in machine.edges)
        # One line may give many edges, of which some can never be taken.
        sites = {edge.site for edge in self._taken if edge}
        return all(edge.site in sites or edge.source == edge.target for edge in edges)

    def _shrink(self, mistake: Mistake) -> Mistake:
        def trial(script: bytes) -> bytes | None:
            nonlocal mistake
            for other in self._play(script):
                if other.key == mistake.key:
                    mistake = other  # Its message may name other states.
                    return other.keys
            return None

        with suppress(OutOfTime):
            any(trial(script) is not None for script in _abridged(mistake.keys or b""))
        keys = shrink(mistake.keys or b"", trial)
        return replace(mistake, keys=keys or None)

    def _play(self, script: bytes) -> Iterator[Mistake]:
        if self._work > self._limit or self._has_hung:
            raise OutOfTime
        run, side = self._run, self._side
        self._record(script)
        self._on_script()
        history = side.history
        for tick in history.eventful:
            for transition in history.ticks[tick].transitions:
                self._seen.add((transition.instance.machine, transition.target))
                self._taken.add(transition.edge)
        for tick in range(run.last + 1):
            for finding in tick_findings(side, script, tick):
                yield Mistake(finding, script[: finding.tick])
        if run.failure:
            yield Mistake(crash(run.failure, run.last), script[: run.last])

    def _record(self, script: bytes) -> None:
        run, recording = self._run, self._side.recording
        run.use_keys(script)
        self._work += _LOAD_TICKS
        counted, stride = 0, 1
        while True:
            run.record(run.last + stride)
            events = sum(len(recording.events(tick)) for tick in range(counted, run.last + 1))
            self._work += run.last + 1 - counted + events / _EVENTS_A_TICK
            counted, stride = run.last + 1, min(stride * 10, _STRIDE)
            if run.last >= len(script) or run.failed or self._work > self._limit:
                break
        self._has_hung = self._side.has_hung
