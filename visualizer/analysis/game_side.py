"""The one side of a game's run, with its findings and its class diagrams."""

from concurrent.futures import Future

from visualizer.analysis.findings import Finding, findings_in, tick_findings
from visualizer.analysis.side import Side
from visualizer.background import in_background
from visualizer.hosts.game.source import GameSource
from visualizer.model.machine import Place
from visualizer.model.recording import Recording
from visualizer.model.structure import Structure
from visualizer.sources import Program, Source


class GameSide(Side):
    """A game's side, whose program grows as the game imports its files."""

    def __init__(self, name: str, file: str, source: GameSource, recording: Recording) -> None:
        super().__init__(name, Program((Source(name, file, ""),)), recording)
        self._source = source
        self._found: dict[tuple[str, Place], Finding] = {}
        self._read: tuple[object, list[Finding]] = (None, [])
        """The machines that were last read from the source, and their findings."""
        self._checked = -1
        """The last tick that has been searched for findings."""
        self._reading: Future[dict[str, Structure]] | None = None

    @property
    def is_reading(self) -> bool:
        return bool(self._reading and not self._reading.done())

    @property
    def findings(self) -> list[Finding]:
        """The findings in the source, and then those of the run, each once for its line."""
        # A change's hooks are due by the tick after it.
        for tick in range(self._checked + 1, self.recording.last - 1):
            self._checked = tick
            for finding in tick_findings(self, b"", tick) if self.recording.events(tick) else ():
                self._found.setdefault((finding.code, finding.place), finding)
        return [*self._source_findings(), *self._found.values()]

    def _source_findings(self) -> list[Finding]:
        if self._read[0] is not self._source.machines:
            self._read = (
                self._source.machines,
                findings_in(self._source.machines, self._source.flags.mistakes),
            )
        return self._read[1]

    def catch_up(self) -> None:
        self.history = self.history.caught_up()
        if self._source.sources and self.program.sources != tuple(self._source.sources):
            self.program, self._reading = Program(tuple(self._source.sources)), None

    def structure(self, machine: str) -> Structure | None:
        """The structure of `machine`, or None while it is being read, which may take seconds."""
        if not self._reading:
            job = (self._source.machines, self._source.readable)
            self._reading = in_background(lambda: self._read_structures(*job))
        return self._reading.result().get(machine) if self._reading.done() else None
