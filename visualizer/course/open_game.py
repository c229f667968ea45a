"""A student's own game in the window: noticing a save, replaying on new code, and quitting."""

from msgspec.structs import replace

from visualizer.analysis.game_run import GameRun
from visualizer.course.game_replay import GameReplay
from visualizer.course.room import Room
from visualizer.hosts.game.process import RunPlan
from visualizer.playback.game_playback import GamePlayback

LOOK_SECONDS = 0.4
"""The time between two looks for a saved file."""
QUIT_SECONDS = 1.5
"""How long a game may take to end by itself, and save, once the window is closed."""


class OpenGame(Room[GamePlayback]):
    """A running game, which can be restarted from its files and given the same input again."""

    def __init__(self, run: GameRun) -> None:
        super().__init__()
        self.playback = GamePlayback(run)
        self.replay: GameReplay | None = None
        """The replay that is under way, or that ended before reaching its target tick."""
        self.news: tuple[str, bool] | None = None
        """A sentence on how the replay came out, and whether that is bad."""
        self.is_saved = False
        """Whether the game's files have changed since the running game loaded them."""
        self._since_look = 0.0
        self._was_reading = False

    @property
    def run(self) -> GameRun:
        return self.playback.run

    @property
    def title(self) -> str:
        return self.run.command.name

    @property
    def busy(self) -> bool:
        return super().busy or self.run.side.is_reading

    @property
    def is_replaying(self) -> bool:
        return self.replay is not None and not self.run.end

    @property
    def is_over(self) -> bool:
        """Whether the game has quit by itself, outside a replay and without an error."""
        return bool(self.run.end and not self.run.failure and not self.replay)

    def update(self, seconds: float) -> None:
        super().update(seconds)
        if self.replay and self.run.is_stopped:
            self.news, self.replay = self.replay.outcome(self.run), None
            self.playback.animations.clear()
        elif self.playback.playing:
            self.news = self.replay = None
        if self._was_reading and not self.run.side.is_reading:
            self.wake()
        self._was_reading = self.run.side.is_reading
        self._since_look += seconds
        if self._since_look > LOOK_SECONDS:
            self._since_look = 0.0
            if self.is_saved != self.run.source.is_changed:
                self.is_saved ^= True
                self.wake()

    def restart(self) -> None:
        """Restart the game from its saved files, and replay the input up to the cursor."""
        replay = self.replay or GameReplay.of(self.run, self.playback.cursor.tick)
        if self.run.source.is_changed:
            replay = GameReplay(replay.inputs, replay.tick)
        self._start(RunPlan(replay.inputs, replay.tick, "pause"))
        self.replay = replay
        for tick in sorted(replay.inputs):
            for given in replay.inputs[tick]:
                self.playback.held.note(given)

    def start_afresh(self) -> None:
        self.run.command = self.run.command.afresh()
        self._start(RunPlan(mode="pause"))
        self.playback.play()

    def close(self) -> None:
        """Ask the game to quit, as its window's close button would, and then end its process."""
        if self.run.end or self.replay or not self.run.picture:
            self.run.close()
            return
        self.playback.give([("close",)])
        self.run.order("play")
        self.run.close(QUIT_SECONDS)

    def _start(self, plan: RunPlan) -> None:
        old = self.run
        old.close()
        self.playback.use_run(GameRun(old.command, replace(plan, is_silent=old.plan.is_silent)))
        self.replay, self.news, self.is_saved = None, None, False
