"""One run of a student's own game: its process, and all that has been recorded of it."""

import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from visualizer.analysis.game_side import GameSide
from visualizer.analysis.history import History
from visualizer.analysis.moment import GuardResult, Moment, OperandValue, moment_at
from visualizer.analysis.transitions import Instance
from visualizer.errors import InputError, nearest
from visualizer.hosts.game.guards import seen_ways
from visualizer.hosts.game.machines import GameMachine
from visualizer.hosts.game.messages import CurrentLine, FrameReport, GameEnd, decode_guards
from visualizer.hosts.game.pictures import GamePicture, KeptPictures
from visualizer.hosts.game.process import GameCommand, GameProcess, RunPlan
from visualizer.hosts.game.recorder import MAX_CHANGES, GameRecorder
from visualizer.hosts.game.script import Input
from visualizer.model.events import Failure, top_of
from visualizer.model.machine import Edge, Place
from visualizer.tracer.standalone.changes import FEW
from visualizer.worker import POLL_SECONDS

PICTURE_TICKS = 6
"""The ticks between the pictures that are kept, where nothing changes."""
KEPT_GUARDS = 2000
"""The most frames whose guards are kept. That is about three minutes of play."""
STUCK_SECONDS = 30.0
"""How long a game with no window may report nothing, before it is ended."""
LOOPLESS_TICKS = 600
"""The ticks that a program may wait without a frame, before it counts as no game."""
_PACKAGES = {"pygame": "pygame-ce", "PIL": "pillow", "yaml": "pyyaml", "cv2": "opencv-python"}
_PACKAGES |= {"pgzrun": "pgzero"}


class GameRun:
    """One run of a game, which starts at once. Only `reports` adds to its recording."""

    def __init__(self, command: GameCommand, plan: RunPlan) -> None:
        self.command, self.plan = command, plan
        self.process = GameProcess(command, plan)
        self.source = self.process.source
        self._recorder = GameRecorder(self.source)
        name = Path(command.name).stem if command.script else command.name
        self.side = GameSide(name, command.name, self.source, self._recorder.recording)
        self.side.refuted_in = self._refuted_in
        self.sides = (self.side,)
        self.side.catch_up()
        self.inputs: dict[int, list[Input]] = defaultdict(list)
        """The input that the game has been given, by tick."""
        self.pictures = KeptPictures()
        self.picture: GamePicture | None = None
        """The latest picture, at full size."""
        self.title = ""
        self.end: GameEnd | None = None
        self.stuck_at: Place | None = None
        self.is_stopped = False
        """Whether the game waits for an order."""
        self._orders = 0
        self._heard = time.monotonic()
        self._shown_on: dict[int, int] = {}
        """The tick of the first picture that shows a tick's changes, where the two ticks differ."""
        self._unshown: set[int] = set()
        self._guards: dict[int, bytes] = {}
        """How the guards came out in the frames that can be stepped back to, by tick."""

    @property
    def history(self) -> History:
        return self.side.history

    @property
    def last(self) -> int:
        return self._recorder.recording.last

    @property
    def failure(self) -> Failure | None:
        return self._recorder.recording.failure

    @property
    def machines(self) -> list[GameMachine]:
        return self._recorder.machines

    @property
    def is_full(self) -> bool:
        return self._recorder.changes >= MAX_CHANGES

    def is_shown(self, machine: str) -> bool:
        return self._recorder.machine(machine).is_shown

    @property
    def silence(self) -> float:
        """How many seconds the game has gone without sending a report.

        Time that it spends waiting for statelab restarts the count.
        """
        if self.process.is_answering:
            self.expect()
        return time.monotonic() - self._heard

    @property
    def is_catching_up(self) -> bool:
        """Whether the game is still running at full speed towards the end of a replay."""
        return self.last < self.plan.replay_to and not self.end

    def expect(self) -> None:
        self._heard = time.monotonic()

    def reports(self, seconds: float = 0) -> Iterator[FrameReport]:
        """Record and yield the game's reports, waiting up to `seconds` unless the game pauses."""
        for report, picture in self.process.reports(seconds):
            if isinstance(report, CurrentLine):
                self.stuck_at = self._place(report.file, report.line)
                continue
            self._heard, self.stuck_at = time.monotonic(), None
            if isinstance(report, GameEnd):
                self.end = report
                if report.failure:
                    place = self._place(*report.failure[:2])
                    self._fail(place, self._explained(*report.failure[2:]))
                continue
            self._unshown |= self._recorder.add(report)
            self.side.catch_up()
            self.is_stopped = report.stopped == self._orders
            for tick, given in report.inputs:
                self.inputs[tick].append(given)
            if picture and report.picture:
                self.title = report.picture.title
                self._take(picture)
            self._end_frame(report)
            yield report

    def finish(self) -> Iterator[FrameReport]:
        """Record and yield reports, as `reports` does, until the game ends or gets stuck."""
        while not self.end:
            yield from self.reports(POLL_SECONDS)
            if self.is_full:
                raise InputError(f"The run is over the limit of {MAX_CHANGES:,} changes of state.")
            if self.stuck_at:
                message = "stuck on this line, so it was stopped. Is it an endless loop?"
                self._fail(self.stuck_at, message)
                return
            if self.silence > STUCK_SECONDS:
                self.process.send("where")

    def await_frame(self) -> None:
        """Wait for a paused run's first frame. Raises InputError if the program shows none."""
        for report in self.finish():
            if report.stopped is not None:
                if self.picture or self.last > LOOPLESS_TICKS:
                    break
                self.order("step")
        if not self.picture:
            raise self.no_loop()

    def order(self, mode: str) -> None:
        """Tell the game to "play", "step" a frame, run to its next "change", or "pause"."""
        self._orders, self.is_stopped = self._orders + 1, False
        self.process.send(mode, self._orders)
        self.expect()

    def guard_results(self, moment: Moment, instance: Instance) -> Iterator[GuardResult]:
        """Yield what the guards showed of the ways out of `instance` on the tick of `moment`."""
        machine = moment.machines[instance.machine]
        guards = decode_guards(self._guards.get(moment.tick, b"null"))
        serials = self.history.serials()
        serial = serials.get(instance)
        present = (one for one in moment.configuration if one.machine == machine.name)
        all_serials = {serials.get(one) for one in present}
        is_whole = len(all_serials) <= FEW or any(serial in seen.serials for seen in guards or ())
        if guards is None or serial is None or not is_whole:
            yield GuardResult(machine.name, None, machine.edges, (), ())
            return
        taken = [t for t in moment.transitions if t.instance == instance]
        state = moment.state_of(instance)
        ways = sorted(moment.ways_out(instance), key=lambda edge: not machine.leaves(edge, state))
        refuted, unknown, read = seen_ways(self.source, ways, serial, all_serials, guards)
        raw, shown = self._recorder.machine(machine.name).raw_value, self.history.shown
        operands = tuple(OperandValue(n, shown(raw(value)), None) for n, value in read.items())
        met = tuple(transition.edge for transition in taken if transition.edge)
        yield GuardResult(machine.name, None, unknown, (), ())
        yield GuardResult(machine.name, instance, met, refuted, operands)

    def _refuted_in(self, instance: Instance, state: str) -> list[Edge]:
        """The ways out that failed, in order, on the last frame with guards spent in `state`."""
        track = self.history.tracks.get(instance)
        for tick in reversed(self._guards):
            if track and top_of(track.at(tick - 1)) == top_of(track.at(tick)) == state:
                results = self.guard_results(moment_at(self.side, tick), instance)
                return [edge for result in results for edge in result.refuted]
        return []

    def picture_at(self, tick: int) -> GamePicture | None:
        tick = self._shown_on.get(tick, tick)
        is_latest = self.picture and tick >= self.picture.tick
        return self.picture if is_latest else self.pictures.at(tick)

    def is_picture_of(self, picture: GamePicture, tick: int) -> bool:
        return picture is self.picture or picture.tick >= tick

    def no_loop(self) -> InputError:
        """Build the error for a program that showed no frame, quoting its failure if it had one."""
        return InputError(
            str(self.failure)
            if self.failure
            else f"{self.command.name} has no game loop: it showed no frame of pygame or Arcade. "
            "Is it the file that starts the game? `--trace` shows the changes in any script."
        )

    def unknown_machines(self) -> list[str]:
        """A warning for each name given with --machine that has matched no variable."""
        known = [machine.name for machine in self.source.machines]
        known += [machine.name for machine in self.machines]
        return [
            f"No variable {name} has held a state."
            + (f" Did you mean {near}?" if (near := nearest(name, set(known) - {name})) else "")
            for name in self.command.machines
            if name not in self._recorder.found
        ]

    def close(self, grace: float = 0) -> None:
        self.process.close(grace)

    def _fail(self, place: Place, message: str) -> None:
        self.side.catch_up()
        self._recorder.recording.failure = Failure(place.file, place.line, message)

    def _take(self, picture: GamePicture) -> None:
        self.picture = picture
        if self._unshown or not self.pictures.ticks:
            self.pictures.keep(picture, is_eventful=bool(self._unshown))
        self._shown_on |= {tick: picture.tick for tick in self._unshown if tick != picture.tick}
        self._unshown = set()

    def _end_frame(self, report: FrameReport) -> None:
        """Keep the guards in `report`, and with them or at a pause the frame's picture."""
        has_guards = (guards := bytes(report.guards)) != b"null"
        if has_guards:
            self._guards[report.tick] = guards
            if len(self._guards) > KEPT_GUARDS:
                del self._guards[next(iter(self._guards))]
        if self.picture and (since := self.picture.tick - self.pictures.ticks[-1]):
            if report.stopped is not None or (has_guards and since >= PICTURE_TICKS):
                self.pictures.keep(self.picture, is_eventful=False)

    def _place(self, file: int | None, line: int) -> Place:
        sources = self.source.sources
        return Place(sources[file or 0].file if sources else self.command.name, line)

    def _explained(self, message: str, missing: str | None) -> str:
        command = self.command
        if not missing:
            return message
        if command.module and f"{command.module}.__main__.".startswith(f"{missing}."):
            raise InputError(
                f"There is no module {missing} in {Path.cwd()}, or in {command.python}."
            )
        return (
            f"{command.python} has no module {missing}. If it is a library, install "
            f"{_PACKAGES.get(missing, missing)} there, or name the game's own Python with --python."
        )
