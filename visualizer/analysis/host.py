"""What a lesson's run and a game's run have in common: all that the cursor and a trace need."""

from collections.abc import Sequence
from typing import Protocol

from visualizer.analysis.side import Side
from visualizer.model.events import Failure


class Host(Protocol):
    """A source of ticks, which adds them to its sides' recordings and histories."""

    @property
    def sides(self) -> Sequence[Side]: ...

    @property
    def last(self) -> int:
        """The last tick that every side has recorded."""

    @property
    def failure(self) -> Failure | None:
        """The failure that ended the run on its last tick."""

    def is_shown(self, machine: str) -> bool:
        """Whether the machine of this name is one to show, and not just a variable that changes."""

    def close(self) -> None: ...
