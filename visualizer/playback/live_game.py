"""Playing, pausing and stepping through a student's own game, and replaying it on new code."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable

from msgspec.structs import replace

from visualizer.analysis.live.machines import GameInstance, GameMachine
from visualizer.hosts.game.process import RunPlan
from visualizer.hosts.game.script import HeldInput, Input
from visualizer.playback.animation import Animation, flashes, move_on
from visualizer.playback.game_replay import GameReplay
from visualizer.playback.game_run import GameRun

SHOWN_TICKS = 60
"""How many ticks a transition is shown before one of a many-instance machine may replace it."""
SILENT_SECONDS = 3.0
REPLAY_SECONDS = 0.1
"""The time between the window's frames in a replay, which they would otherwise slow."""
QUIT_SECONDS = 1.5
"""How long a game may take to end by itself, and save, once the window is closed."""


class LiveGame:
    """A cursor on a game's run, and the controls to play, pause, step and replay the game.

    The game only ever moves on from the end of its recording.
    """

    def __init__(self, run: GameRun) -> None:
        self.playing = False
        self.stop_at_transitions = False
        self.followed: str | None = None
        """The name of the machine whose transitions are stepped through, or None for all."""
        self._number: int | None = None
        """The number of the followed instance of that machine, or None for all."""
        self.replay: GameReplay | None = None
        """The replay that is under way, or that ended before reaching its target tick."""
        self.is_saved = False
        """Whether the game's files have changed since the running game loaded them."""
        self._is_seeking = False
        self._since_look = 0.0
        self._use(run)

    def _use(self, run: GameRun) -> None:
        self.run, self.history = run, run.history
        self.tick, self.upto = run.history.last, len(run.history.ticks) - 1
        """The cursor: a tick, and the last change that has happened by then."""
        self._has_stepped_back = False
        self.change: int | None = None
        """The position of the transition that the caption describes."""
        self.animations: dict[str, Animation] = defaultdict(Animation)
        self.news: tuple[str, bool] | None = None
        """A sentence on how the replay came out, and whether that is bad."""
        self._held = HeldInput()

    @property
    def is_replaying(self) -> bool:
        return self.replay is not None and not self.run.end

    @property
    def is_over(self) -> bool:
        """Whether the game has quit by itself, outside a replay and without an error."""
        return bool(self.run.end and not self.run.failure and not self.replay)

    @property
    def busy(self) -> bool:
        return bool(self.animations) or not (self.run.is_stopped or self.run.end)

    def update(self, seconds: float) -> None:
        run = self.run
        for _, changes in run.reports(REPLAY_SECONDS if run.is_catching_up else 0):
            self.take(changes)
        if run.end and self.playing:
            self.seek(self.history.last)
        if self.playing and self.history.is_full:
            self.pause()
        if run.is_stopped and self.replay:
            self.news, self.replay = self.replay.outcome(run), None
            self.seek(self.history.last)
        elif run.is_stopped and self.playing:
            self._order()
        elif not (run.is_stopped or run.end) and run.silence > SILENT_SECONDS:
            run.process.send("where")
            run.expect()
        self.animate(seconds)
        self._since_look += seconds
        if self._since_look > 0.5:
            self._since_look, self.is_saved = 0.0, self.history.source.is_changed

    def animate(self, seconds: float) -> None:
        move_on(self.animations, seconds)

    def take(self, changes: list[int]) -> None:
        """Move the cursor to the game's latest tick, and animate the transitions in `changes`.

        `changes` are indices into `history`. Nothing happens if the user has stepped back.
        """
        history = self.history
        if self._has_stepped_back:
            return  # A frame or two still come after the pause.
        self.tick, self.upto = history.last, len(history.ticks) - 1
        followed = [at for at in changes if self._is_followed(at)]
        for at in followed:
            is_one_of_many = history.instances[at].machine.has_many and not self.followed
            age = SHOWN_TICKS if self.change is None else self.tick - history.ticks[self.change]
            if not (self.playing and is_one_of_many and age < SHOWN_TICKS):
                self.change = at
        if not self.replay:
            self._flash(changes)
        if self.playing and self._number is not None:
            if any(m.name == self.followed and not self.lit(m) for m in history.machines):
                self.followed = self._number = None  # It has left the game.
        if followed and self.playing and self.run.is_stopped:
            self.playing = self._is_seeking = False
            self._go_to_change(followed[0])

    def play(self) -> None:
        if self.run.end or self.replay or self.history.is_full:
            return
        self.give(self._held.releases())
        self._is_seeking = False
        self._resume()

    def pause(self) -> None:
        if self.playing and not self.run.is_stopped:
            self.run.order("pause")
        self.playing = self._is_seeking = False

    def toggle(self) -> None:
        (self.pause if self.playing else self.play)()

    def swap_stopping(self) -> None:
        self.stop_at_transitions ^= True
        if self.playing:
            self._order()

    def give(self, inputs: Iterable[Input]) -> None:
        """Send `inputs` to the game, skipping any release of a key or button that is not held."""
        if wanted := [given for given in inputs if self._held.note(given)]:
            self.run.process.send("input", wanted)

    def release_all(self) -> None:
        if self.playing:
            self.give(self._held.releases())

    def seek(self, tick: int) -> None:
        self.pause()
        if not self.is_replaying:
            self.tick = min(max(tick, 0), self.history.last)
            self.upto, self._has_stepped_back = self.history.upto(self.tick), True
            self.change = self._previous(self.upto + 1)
            self.animations.clear()

    def back(self) -> None:
        """Step back to the previous tick that has a screenshot of the game."""
        ticks = self.run.pictures.ticks
        self.seek(ticks[max(bisect_left(ticks, self.tick) - 1, 0)] if ticks else 0)

    def forward(self) -> None:
        """Step to the next tick that has a screenshot of the game.

        At the end of the recording, run the game for one more tick instead. The keys that were down
        at the pause stay down.
        """
        ticks = self.run.pictures.ticks
        if self.playing or self.tick < self.history.last:
            later = ticks[bisect_right(ticks, self.tick) :]
            self.seek(later[0] if later else self.history.last)
        elif self.run.is_stopped and not self.replay:
            self._has_stepped_back = False
            self.run.order("step")

    def previous_transition(self) -> None:
        self.pause()
        is_on_one = self.change == self.upto and self.history.ticks[self.upto] == self.tick
        if (at := self._previous(self.upto + (not is_on_one))) is not None:
            self._go_to_change(at)

    def next_transition(self) -> None:
        """Step to the next transition, running the game on if the recording has none."""
        if (at := self._next(self.upto)) is not None:
            self._go_to_change(at)
        elif not (self.run.end or self.replay or self.history.is_full):
            self._is_seeking = True
            self._resume()

    def follow(self, name: str | None, number: int | None = None) -> None:
        self.followed, self._number = name, number
        self.change = self._previous(self.upto + 1)

    def next_machine(self) -> None:
        names = [None, *(machine.name for machine in self.history.machines)]
        now = self.followed if self.followed in names else None
        self.follow(names[(names.index(now) + 1) % len(names)])

    def next_instance(self, of: str | None = None) -> None:
        """Follow the next instance of a machine that has several, preferring the machine `of`.

        After the last instance, follow all of the machine's instances.
        """
        choices = [machine for machine in self.history.machines if len(self.present(machine)) > 1]
        if choices:
            machine = next((m for m in choices if m.name == (of or self.followed)), choices[0])
            past = self.followed_number(machine)
            later = (i.number for i in self.present(machine) if past is None or i.number > past)
            self.follow(machine.name, min(later, default=None))

    def followed_number(self, machine: GameMachine) -> int | None:
        """The number of `machine`'s followed instance, or None if no one instance is followed."""
        return self._number if machine.name == self.followed else None

    def present(self, machine: GameMachine) -> list[GameInstance]:
        return self.history.present(machine, self.tick, self.upto)

    def lit(self, machine: GameMachine) -> GameInstance | None:
        """The instance of `machine` to highlight: the followed one, or else the last to change."""
        if (number := self.followed_number(machine)) is not None:
            return next((i for i in self.present(machine) if i.number == number), None)
        if self.change is not None and self.history.instances[self.change].machine is machine:
            if (changed := self.history.instances[self.change]) in self.present(machine):
                return changed
        return max(self.present(machine), key=lambda i: i.latest(self.upto) or 0, default=None)

    def restart(self) -> None:
        """Restart the game from its saved files, and replay the input up to the cursor."""
        replay = self.replay or GameReplay.of(self.run, self.tick)
        if self.history.source.is_changed:
            replay = GameReplay(replay.inputs, replay.tick)
        self._start(RunPlan(replay.inputs, replay.tick, "pause"))
        self.replay = replay
        for tick in sorted(replay.inputs):
            for given in replay.inputs[tick]:
                self._held.note(given)

    def start_afresh(self) -> None:
        self.run.command = self.run.command.afresh()
        self._start(RunPlan(mode="change" if self.stop_at_transitions else "play"))
        self.replay, self.playing = None, True

    def close(self) -> None:
        """Ask the game to quit, as its window's close button would, and then end its process."""
        if self.run.end or self.replay or not self.run.picture:
            self.run.close()
            return
        self.give([("close",)])
        self.run.order("play")
        self.run.close(QUIT_SECONDS)

    def _start(self, plan: RunPlan) -> None:
        self.run.close()
        self.playing = self._is_seeking = self.is_saved = False
        self._use(GameRun(self.run.command, replace(plan, is_silent=self.run.plan.is_silent)))

    def _resume(self) -> None:
        self.playing, self.news, self._has_stepped_back = True, None, False
        self.tick, self.upto = self.history.last, len(self.history.ticks) - 1
        self._order()

    def _order(self) -> None:
        self.run.order("change" if self.stop_at_transitions or self._is_seeking else "play")

    def _go_to_change(self, at: int) -> None:
        self.tick, self.upto, self.change = self.history.ticks[at], at, at
        self._has_stepped_back = not self.is_replaying
        self.animations.clear()
        self._flash([at])

    def _flash(self, changes: list[int]) -> None:
        """Animate each machine's last transition in `changes`, which are indices into `history`.

        Animating every transition of a machine with many instances would take seconds.
        """
        history = self.history
        shown = {
            history.instances[at].machine.name: at
            for at in changes
            if history.is_transition(at)
            if not self._is_passed_over(history.instances[at])
        }
        for machine, at in shown.items():
            transition = history.transition(at)
            drawn = replace(transition, edge=history.instances[at].machine.arrow(transition))
            found = flashes(history.ticks[at], transition.phases, [drawn])
            self.animations[machine].add(found)

    def _is_passed_over(self, instance: GameInstance) -> bool:
        """Whether a different instance of `instance`'s machine is being followed."""
        return self.followed_number(instance.machine) not in (None, instance.number)

    def _is_followed(self, at: int) -> bool:
        instance = self.history.instances[at]
        return (
            self.followed in (None, instance.machine.name)
            and not self._is_passed_over(instance)
            and self.history.is_transition(at)
            and instance.machine.is_shown
        )

    def _previous(self, before: int) -> int | None:
        return next(filter(self._is_followed, range(before - 1, -1, -1)), None)

    def _next(self, after: int) -> int | None:
        return next(filter(self._is_followed, range(after + 1, len(self.history.ticks))), None)
