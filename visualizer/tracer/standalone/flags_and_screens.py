"""Machines with no state variable: a group of Boolean flags, and a loop for each screen."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from types import FrameType
from typing import Any, NamedTuple

from .labels import stored

SCREEN = "@screen"
"""The name of the variable that stands for the screen whose loop is running."""
NO_FLAGS = "none"


class Reading(NamedTuple):
    """A state that is worked out from Boolean flags, or from which screen's loop is running.

    Such a machine has no state variable, so `context` and `name` identify it.
    """

    context: Any
    name: str
    state: str
    place: tuple[str, int]
    """The file and line that led to the state."""


class FlagLog:
    """The groups of flags that have changed since they were last read."""

    def __init__(self) -> None:
        self._changed: dict[tuple[int, str], Reading] = {}

    def write(self, group: str, scope: str | int | None, context: Any, frame: FrameType) -> None:
        """Note a write to a flag of `group`. `scope` is a class, a function's line, or None."""
        flags = context
        if scope is None:
            flags = context = frame.f_globals
        elif isinstance(scope, int):
            flags, context = frame.f_locals, frame.f_code
        elif not any(base.__name__ == scope for base in type(context).__mro__):
            return
        state, last = _state(group, flags), self._changed.get((id(context), group))
        if not last or last.state != state:
            place = (frame.f_code.co_filename, frame.f_lineno)
            self._changed[id(context), group] = Reading(context, group, state, place)

    def read(self) -> Iterable[Reading]:
        """Take each group's latest combination. Those on the way to it were never a state."""
        changed, self._changed = self._changed, {}
        return changed.values()


def _state(group: str, flags: Any) -> str:
    return "+".join(name for name in group.split(",") if stored(flags, name) is True) or NO_FLAGS


class ScreenLoops:
    """The `while` loops of a game's functions, and the one that the game was last waiting in."""

    def __init__(self) -> None:
        self.loops: dict[tuple[str, str], list[list[Any]]] = {}
        """The first line, last line and screen's name of each loop, by file and function."""
        self._last: str | None = None
        self._callers: set[FrameType] = set()
        """The calls that led to that screen's function."""

    def read(self) -> Iterable[Reading]:
        """The screen whose loop is innermost among the running calls, if that is a new one."""
        for frame in _calls(sys._getframe() if self.loops else None):
            code = frame.f_code
            for first, last, name in self.loops.get((code.co_filename, code.co_name), ()):
                if first <= frame.f_lineno <= last:
                    return [self._enter(name, frame, first)] if name != self._last else []
        return []

    def _enter(self, name: str, frame: FrameType, loop: int) -> Reading:
        """Note a new screen. Its line is the call of its function or, after a return, its loop."""
        place, caller = (frame.f_code.co_filename, loop), frame.f_back
        if caller and frame.f_code.co_name != "<module>" and frame not in self._callers:
            place = (caller.f_code.co_filename, caller.f_lineno)
        self._last, self._callers = name, set(_calls(caller))
        return Reading(self, SCREEN, name, place)


def _calls(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        yield frame
        frame = frame.f_back
