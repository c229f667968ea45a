"""The input of a game's run, as it is given again after a restart, and how that came out."""

from msgspec import Struct

from visualizer.analysis.live.history import GameHistory
from visualizer.hosts.game.pictures import GamePicture
from visualizer.hosts.game.script import Input
from visualizer.playback.game_run import GameRun


class GameReplay(Struct, frozen=True):
    """The input to replay to a restarted game, and the previous run's results on that input."""

    inputs: dict[int, list[Input]]
    tick: int
    history: GameHistory | None = None
    """The last run's history, or None if the code has changed and may go another way."""
    picture: GamePicture | None = None

    @classmethod
    def of(cls, run: GameRun, tick: int) -> "GameReplay":
        inputs = {at: given for at, given in run.inputs.items() if at <= tick}
        is_latest = run.picture and run.picture.tick == tick
        return cls(inputs, tick, run.history, run.picture if is_latest else None)

    def outcome(self, run: GameRun) -> tuple[str, bool]:
        """Return (a message on how the replay went, whether it differed from the previous run)."""
        if not self.history:
            return f"back at tick {run.history.last}, on the new code.", False
        parting = run.history.parting(self.history, self.tick)
        looks_other = self.picture and run.picture and self.picture.pixels != run.picture.pixels
        if parting is None and not looks_other:
            return f"back at tick {run.history.last}. It went the same way.", False
        when = "the picture differs" if parting is None else f"from tick {parting} on"
        cause = "Does the game read a saved file, the date, or the network?"
        return f"the same code and input went another way: {when}. {cause}", True
