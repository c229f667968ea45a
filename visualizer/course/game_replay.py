"""The input of a game's run, as it is given again after a restart, and how that came out."""

from collections.abc import Iterator
from itertools import takewhile, zip_longest

from msgspec import Struct

from visualizer.analysis.game_run import GameRun
from visualizer.analysis.side import Side
from visualizer.hosts.game.pictures import GamePicture
from visualizer.hosts.game.script import Input
from visualizer.model.events import Change, Current


class GameReplay(Struct, frozen=True):
    """The input to replay to a restarted game, and the previous run's results on that input."""

    inputs: dict[int, list[Input]]
    tick: int
    side: Side | None = None
    """The record of the last run, or None if the code has changed and may go another way."""
    picture: GamePicture | None = None

    @classmethod
    def of(cls, run: GameRun, tick: int) -> "GameReplay":
        inputs = {at: given for at, given in run.inputs.items() if at <= tick}
        is_latest = run.picture and run.picture.tick == tick
        return cls(inputs, tick, run.sides[0], run.picture if is_latest else None)

    def outcome(self, run: GameRun) -> tuple[str, bool]:
        """Return (a message on how the replay went, whether it differed from the previous run)."""
        if not self.side:
            return f"back at tick {run.last}, on the new code.", False
        pairs = zip_longest(_changes(run.sides[0], self.tick), _changes(self.side, self.tick))
        parting = next((min(c[0] for c in (a, b) if c) for a, b in pairs if a != b), None)
        looks_other = self.picture and run.picture and self.picture.pixels != run.picture.pixels
        if parting is None and not looks_other:
            return f"back at tick {run.last}. It went the same way.", False
        when = "the picture differs" if parting is None else f"from tick {parting} on"
        cause = "Does the game read a saved file, the date, or the network?"
        return f"the same code and input went another way: {when}. {cause}", True


def _changes(side: Side, end: int) -> Iterator[tuple[int, str, Current]]:
    """Yield the tick, machine and new state of each change before the tick `end`.

    States go by their raw names, since a longer run may show them under other names.
    """
    for tick in takewhile(lambda tick: tick < end, side.history.eventful):
        for event in side.recording.events(tick):
            if isinstance(event, Change) and event.machine is not None:
                yield tick, side.machines[event.machine].name, event.after
