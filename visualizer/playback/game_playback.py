"""Playing a student's own game, which keeps its own time, and following one of its machines."""

from collections.abc import Iterable
from typing import NamedTuple

from visualizer.analysis.game_run import GameRun
from visualizer.analysis.transitions import Instance, Transition
from visualizer.hosts.game.script import HeldInput, Input
from visualizer.playback.animation import Flash
from visualizer.playback.playback import Playback
from visualizer.playback.steps import Cursor, Step, Stepping
from visualizer.playback.waiting import Steps

SHOWN_TICKS = 60
"""How many ticks a transition is shown before one of a many-instance machine may replace it."""
SILENT_SECONDS = 3.0
REPLAY_SECONDS = 0.1
"""The time between the window's frames in a replay, which they would otherwise slow."""


class Taken(NamedTuple):
    """A transition, and the cursor at its swap."""

    cursor: Cursor
    transition: Transition


class GamePlayback(Playback[GameRun]):
    """The playback of a game, which only ever plays on from the end of its recording."""

    def __init__(self, run: GameRun) -> None:
        super().__init__(run)
        self.machine: str | None = None
        """The name of the machine whose transitions are stepped through, or None for all."""
        self.number: int | None = None
        """The number of the followed instance of that machine, or None for all."""
        self._is_seeking = False
        """Whether the game plays only until the next transition."""
        self.use_run(run)

    def use_run(self, run: GameRun) -> None:
        self.playing = False  # The old run needs no order to pause.
        super().use_run(run)
        self.animations.clear()
        self.held = HeldInput()
        self._is_at_end = True
        """Whether the cursor keeps to the end of the recording, as it does until a step back."""
        self._seen = self._told = Cursor(0, -1)
        """The last event that the cursor has kept up with, and that of `change` while playing."""
        self._first_transition: tuple[Cursor, Cursor] | None = None
        """The cursors before and at the first followed transition since the game's last order."""
        self.keep_up()

    @property
    def change(self) -> Taken | None:
        """The latest followed transition at the cursor, which the window describes."""
        cursor = self._told if self.playing else self.cursor
        ticks = self.stepping("transition").ticks_from(cursor.tick, backwards=True)
        earlier = (taken for tick in ticks for taken in reversed(self._taken_on(tick)))
        return next((taken for taken in earlier if taken.cursor <= cursor), None)

    @property
    def can_play(self) -> bool:
        return not (self.run.end or self.run.is_catching_up or self.run.is_full)

    def play(self) -> None:
        if self.can_play:
            self.release_all()
            self._resume(is_seeking=False)

    def pause(self) -> None:
        if self.playing and not self.run.is_stopped:
            self.run.order("pause")
        super().pause()

    def swap_stopping(self) -> None:
        super().swap_stopping()
        if self.playing:
            self._order()

    def give(self, inputs: Iterable[Input]) -> None:
        """Send `inputs` to the game, skipping any release of a key or button that is not held."""
        if wanted := [given for given in inputs if self.held.note(given)]:
            self.run.process.send("input", wanted)

    def release_all(self) -> None:
        self.give(self.held.releases())

    def follow(self, machine: str | None, number: int | None = None) -> None:
        self.machine, self.number, self._told = machine, number, self.cursor

    def stepping(self, step: Step) -> Stepping:
        """Where a step may stop: at the followed transitions, or else where there is a picture."""
        run = self.run
        if step != "transition":
            return Stepping(self.side, "tick", [run.pictures.ticks, [0, run.last]])
        movers: list[str | Instance] = [machine.name for machine in run.machines]
        if self.machine:
            movers = [self.machine if self.number is None else Instance(self.machine, self.number)]
        ticks = [run.history.moves[mover] for mover in movers]
        return Stepping(self.side, step, ticks, self._is_followed)

    def keep_up(self) -> None:
        """Move the cursor over the newly recorded events, unless the user has stepped back."""
        if not self._is_at_end:
            return  # A frame or two still come after the pause.
        run, seen = self.run, self._seen
        self._seen = Cursor(run.last, len(self.side.recording.events(run.last)) - 1)
        new: list[Taken] = []
        self.cursor = seen
        for tick in range(seen.tick, run.last + 1):
            self._move(Cursor(tick))
            new += (taken for taken in self._taken_on(tick) if taken.cursor > seen)
        crowded = {
            machine.name for machine in run.machines if machine.has_many and not self.machine
        }
        for cursor, transition in new:
            is_old = cursor.tick - self._told.tick >= SHOWN_TICKS
            if is_old or transition.instance.machine not in crowded:
                self._told = cursor
        if self.playing and self.machine and self.number is not None:
            track = run.history.tracks.get(Instance(self.machine, self.number))
            if not (track and track.is_there(run.last)):
                self.follow(None)
        if new and not self._first_transition:
            self._first_transition = seen, new[0].cursor
        if self._first_transition and self.playing and run.is_stopped:
            self.pause()
            self.cursor, first = self._first_transition
            self._stop_at(self.stepping("transition").after(self.cursor) or first)

    @property
    def _expects_ticks(self) -> bool:
        return not (self.run.is_stopped or self.run.end)

    def _advance(self, seconds: float) -> None:
        run = self.run
        for _ in run.reports(REPLAY_SECONDS if run.is_catching_up else 0):
            self.keep_up()
        self._waiting.carry_on()
        if self.playing and (run.end or run.is_full):
            self.pause()
        elif self.playing and run.is_stopped:
            self._order()
        elif self._expects_ticks and run.silence > SILENT_SECONDS:
            run.process.send("where")
            run.expect()

    def _record(self, tick: int) -> Steps:
        while self.run.is_catching_up:
            yield
        self._is_at_end = False

    def _run_on(self, step: Step) -> Steps:
        """Run the game for one frame, or play it until a transition. Held keys stay down."""
        if self.can_play and step == "transition":
            self._resume(is_seeking=True)
        elif self.can_play and self.run.is_stopped:
            self._go_to_end()
            self.run.order("step")
        yield from ()

    def _stop_at(self, stop: Cursor) -> None:
        super()._stop_at(stop)
        self._is_at_end = False

    def _go_to_end(self) -> None:
        last = self.run.last
        self._seen = Cursor(last, len(self.side.recording.events(last)) - 1)
        self.cursor, self._is_at_end = Cursor(last), True

    def _resume(self, is_seeking: bool) -> None:
        self._go_to_end()
        self.playing, self._is_seeking, self._told = True, is_seeking, self._seen
        self._order()

    def _order(self) -> None:
        self._first_transition = None
        self.run.order("change" if self.stop_at_transitions or self._is_seeking else "play")

    def _flashes(self, tick: int) -> list[Flash]:
        """The flashes of each machine's last transition on `tick`, as all would take seconds."""
        transitions = self.side.history.ticks[tick].transitions
        moved = [t.instance for t in transitions if t.source and not self._is_passed_over(t)]
        latest = {instance.machine: instance for instance in moved}.values()
        return [flash for flash in super()._flashes(tick) if flash.phase.instance in latest]

    def _animated_as(self, instance: Instance | None) -> Instance | None:
        return instance and Instance(instance.machine)

    def _taken_on(self, tick: int) -> list[Taken]:
        history = self.side.history
        transitions = history.ticks[tick].transitions if history.is_eventful(tick) else ()
        return [Taken(Cursor(tick, t.swap.index), t) for t in transitions if self._is_followed(t)]

    def _is_passed_over(self, transition: Transition) -> bool:
        """Whether a different instance of the machine of `transition` is being followed."""
        machine, number = transition.instance
        return machine == self.machine and self.number not in (None, number)

    def _is_followed(self, transition: Transition) -> bool:
        machine = transition.instance.machine
        is_wanted = self.machine in (None, machine) and not self._is_passed_over(transition)
        return is_wanted and bool(transition.source) and self.run.is_shown(machine)
