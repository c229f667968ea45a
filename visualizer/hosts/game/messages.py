"""The tracer's messages. Files, requests, operands and hooks go by numbers in `GameSource`."""

from typing import NamedTuple

import msgspec

from visualizer.hosts.game.script import Input
from visualizer.model.events import Current, Value


class _Message(msgspec.Struct, frozen=True, array_like=True):
    pass


class NewVariable(_Message, frozen=True, tag="variable"):
    """The message that a variable may hold a state, sent once for each class that has it."""

    number: int
    name: str
    file: int | None
    """The file of a global or a local."""
    owners: tuple[tuple[str, int | None], ...]
    """The context's class and its bases, each with its file if it is the game's own."""


class SeenRequest(NamedTuple):
    """A request that has run since an instance's last change.

    A stamp is a count that gives the order in which requests and operands ran.
    """

    stamp: int
    number: int
    is_by_state: bool
    """Whether the request ran in a method of the state that is being left."""
    operands: tuple[tuple[int, int, Value], ...]
    """The number, stamp and value of each operand."""
    picked_at: tuple[int, int] | None
    """For a table's row, the file and line that picked it."""


class NewValue(_Message, frozen=True, tag="change"):
    """The message that one context's variable has a new value or, in a self-loop, the same."""

    tick: int
    variable: int
    serial: int
    context: int
    after: Current
    lines: tuple[tuple[int, int], ...]
    """The file and line of each running call, innermost first. Empty if no write was seen."""
    requests: tuple[SeenRequest, ...]
    is_setup: bool
    """Whether an `__init__` wrote the value, as when a subclass overrides its base's default."""


class HookCall(_Message, frozen=True, tag="hook"):
    """The message that a function with a hook's name begins."""

    tick: int
    number: int
    name: str
    """The name by which the function was called."""
    owner: str | None
    serials: tuple[int, ...]
    """The variables of the objects whose methods are running, innermost first."""
    is_suspended: bool
    is_continued: bool = False
    """Whether the hook began on an earlier tick, and now ends."""


class ContextGone(_Message, frozen=True, tag="gone"):
    """The message that an object has been freed, or a sprite taken out of the game."""

    tick: int
    serial: int


class SharedPicture(NamedTuple):
    """The place and format of a picture that waits in shared memory."""

    slot: int
    width: int
    height: int
    game_width: int
    game_height: int
    layout: str
    rows: int
    title: str


class SeenGuard(NamedTuple):
    """A test of a guard."""

    number: int
    outcome: bool
    serials: tuple[int, ...]
    """The instances whose context or state was the `self` of the code that tested it."""
    operands: tuple[tuple[int, Value], ...]


class FrameReport(_Message, frozen=True, tag="frame"):
    """The message that reports all that has happened in the game since the last report."""

    tick: int
    events: tuple[NewVariable | NewValue | HookCall | ContextGone, ...]
    inputs: tuple[tuple[int, Input], ...]
    picture: SharedPicture | None
    stopped: int | None
    """The number of the last order (play, step and so on) if the game is paused, or else None."""
    guards: msgspec.Raw
    """The JSON of the frame's `SeenGuard`s, or of null. It is decoded only if the user looks."""


class GameEnd(_Message, frozen=True, tag="end"):
    """The message that the program is over."""

    failure: tuple[int | None, int, str, str | None] | None
    """The error's file, line and message, and the name of any missing module that caused it."""
    has_drawn: bool


class CurrentLine(_Message, frozen=True, tag="where"):
    """The message that names the line a game is running, when it has not reported for a while."""

    file: int | None
    line: int


class PlanWanted(_Message, frozen=True, tag="file"):
    """The message that asks which probes to put into a file that the game is about to import."""

    module: str
    file: str
    roots: tuple[str, ...]
    is_main: bool


class LineWanted(_Message, frozen=True, tag="line"):
    """The message that asks for a line of text, when the game reads its standard input."""


decode = msgspec.json.Decoder(FrameReport | GameEnd | CurrentLine | PlanWanted | LineWanted).decode
decode_guards = msgspec.json.Decoder(tuple[SeenGuard, ...] | None).decode
