"""The expressions that a lesson asks to see, evaluated on the running controller."""

from collections import deque
from collections.abc import Container, Sequence

from visualizer.model.events import Value
from visualizer.model.names import raw_name
from visualizer.tracer.failures import message_of
from visualizer.tracer.game import Game

BROKEN = "? "
"""The prefix of the message that is shown for an expression that raised an error."""


class Watches:
    """A lesson's expressions over `controller` and `player`, compiled."""

    def __init__(self, game: Game, expressions: Sequence[str]) -> None:
        self._game = game
        self._functions = [
            eval(f"lambda controller, player: ({text}\n)", {}) for text in expressions
        ]

    def read(self) -> list[Value]:
        values = []
        for function in self._functions:
            try:
                values.append(plain(function(self._game.controller, self._game.player)))
            except Exception as error:
                values.append(BROKEN + message_of(error))
        return values


def plain(value: object, shared: Container[object] = ()) -> Value:
    """Reduce `value` for a recording: to None, a bool, a number, or one or more raw names."""
    if value is None or type(value) in (bool, float):
        return value  # type: ignore[return-value]
    if type(value) is int:
        return value if value.bit_length() < 63 else "(huge)"
    if isinstance(value, list | tuple | deque):
        return tuple(str(raw_name(item, shared)) for item in list(value)[:8])
    return raw_name(value, shared)
