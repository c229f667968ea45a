"""The events of one tick, from any host. States go by their raw names, as they were spelt."""

from typing import NamedTuple

import msgspec
from msgspec import Struct

from visualizer.model.names import Hook

Value = None | bool | int | float | str | tuple[str, ...]
"""A field, a watched value or an operand. An object is kept as its name."""

Extras = tuple[tuple[str, Value], ...]
"""The attributes that a controller has set on the player beyond the scene's fields."""

Current = None | str | tuple[str, ...]
"""What an instance is in: no state, one state, or a stack whose last state is the current one."""


def stack_of(current: Current) -> tuple[str, ...]:
    return (current,) if isinstance(current, str) else current or ()


def top_of(current: Current) -> str | None:
    return current if isinstance(current, str) else current[-1] if current else None


def is_pop(before: Current, after: Current) -> bool:
    """Whether `after` is the stack `before` with some or all of its states popped off."""
    old, new = stack_of(before), stack_of(after)
    return len(new) < len(old) and old[: len(new)] == new


class _Event(msgspec.Struct, frozen=True, array_like=True, gc=False):
    file: int
    """An index into the program's sources."""
    line: int


class Line(_Event, frozen=True, tag=0):
    """The event that a statement is about to run."""

    last_line: int


class Call(_Event, frozen=True, tag=1):
    """The event that a function begins, or that a coroutine resumes from an await."""

    function: str
    owner: str | None
    """The name of the object whose method is called."""
    owner_class: str | None = None
    hook: Hook | None = None
    state: str | None = None
    """The state whose hook is called."""
    instance: int | None = None
    continued: bool = False


class Return(_Event, frozen=True, tag=2):
    """The event that the innermost call ends, or is suspended."""

    suspended: bool = False


class Evaluation(_Event, frozen=True, tag=3):
    """The event that a guard or a request ran. Edges are indices into `Machine.edges`."""

    machine: int
    instance: int | None
    """The instance concerned, or None if the machine has several and it was not seen which."""
    met: tuple[int, ...]
    """The edges whose whole condition is now known to be true."""
    refuted: tuple[int, ...] = ()
    operands: tuple[tuple[str, str | None], ...] = ()
    """Each operand's name, and its scene field if it is one. `Values.operands` has the values."""


class Change(_Event, frozen=True, tag=4):
    """The event that an instance has a new state or, in a self-loop, the same one again."""

    instance: int
    """The instance's serial number over all the machines."""
    machine: int | None
    """The machine's number. None for a part of `Controller.state` that the source lacks."""
    key: str | None
    """The machine's key in `Controller.state`, as in `Machine.key`."""
    before: Current
    after: Current
    gives_stack: bool
    """Whether `Controller.state` gives the whole stack, and not just its top."""
    edge: int | None = None
    """The position of the edge taken, or None if it was not seen."""
    chosen_at: tuple[int, int] | None = None
    """The file and line of the statement that chose the target."""
    condition: int | None = None
    """The index of the event that evaluated the edge's last guard, if that was on this tick."""
    values: tuple[tuple[str, Value], ...] = ()
    """The names and values of the operands that the edge's guards read."""


class Output(_Event, frozen=True, tag=5):
    """The event that a statement returns or assigns a value. It is recorded only for marking."""

    names: tuple[str, ...]
    """The name of the value, or of each item of a tuple.

    Numbers have no name here, since few ticks would then have the same events.
    """


class Gone(_Event, frozen=True, tag=6):
    """The event that an instance has left the game: it was freed, or its sprite was removed."""

    instance: int


Event = Line | Call | Return | Evaluation | Change | Output | Gone


class Values(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """The values of a tick, kept apart from its events so that many ticks can share the events."""

    end: tuple[Value, ...]
    """The scene's fields after the tick, followed by the watched values."""
    writes: tuple[tuple[int, int, Value], ...] = ()
    """The changes within the tick, each as (event, position in `end`, new value)."""
    operands: tuple[Value, ...] = ()
    """The value of each operand of each evaluation, in order."""
    fixed: bool = False
    """Whether fixed_update ran."""
    extras: Extras = ()


class Failure(Struct, frozen=True):
    """The error that stopped a controller, and its line."""

    file: str
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}"


class PackedTick(NamedTuple):
    """A tick's events and values as MessagePack: an hour of them has to fit in memory."""

    events: bytes
    values: bytes
    failure: Failure | None = None
