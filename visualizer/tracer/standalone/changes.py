"""Each variable that may hold a state, in each of its contexts, and the changes to report of it."""

from __future__ import annotations

import gc
import sys
import weakref
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from types import CellType, CodeType, FrameType
from typing import Any

from .clock import TICK, real_time
from .flags_and_screens import FlagLog, ScreenLoops
from .labels import (
    MISSING,
    attributes_of,
    is_stack,
    label,
    of_class,
    own_modules,
    stack_labels,
    stored,
)
from .replacements import Replacements
from .requests import RequestLog, first_arguments, owners

CALLERS = 8
MOST_VALUES = 200
"""The most values that a variable may have, before it counts as no state and is dropped."""
FEW = 5
"""The most instances of a machine for which a self-loop is reported on tick after tick."""
SWEEP_TICKS = 30
SWEEP_SHARE = 0.005
"""The largest share of the game's time that is spent finding out which objects are gone."""


class _Variable:
    """A variable that may hold a state: one class's attribute, a global or a local."""

    def __init__(self, number: int, name: str) -> None:
        self.number, self.name = number, name
        self.values: set[str] = set()
        self.cells = 0


class _Cell:
    """One variable of one context. It keeps neither the context nor the state alive."""

    def __init__(self, variable: _Variable, serial: int, context: Callable[[], Any]) -> None:
        self.variable, self.serial, self.context = variable, serial, context
        self.identity = self.left = 0
        """The ids of the value, and of the one before it."""
        self.is_aside = False
        """Whether the instance was reported as gone because its screen was left."""
        self.kind: type | None = None
        self.current: str | list[str] | None = None
        self.since = 0
        """The stamp (sequence number) of the variable's last change."""
        self.looped = -2
        """The tick of the variable's last self-loop."""


class _StrongReference:
    """A stand-in for a weak reference, for a dict or an object with `__slots__`."""

    def __init__(self, context: object) -> None:
        self.context = context

    def __call__(self) -> object:
        return self.context


class VariableLog:
    """The writes to variables that may hold a state, gathered into the events of a frame."""

    def __init__(self, sweeps: bool) -> None:
        self.tick = 0
        self.news = 0
        """How many of `events` are changes, or self-loops that were not taken a tick before."""
        self.events: list[list[Any]] = []
        self.replacements = Replacements()
        self.files: dict[str, int] = {}
        """The game's own files, each with statelab's number for it."""
        self.requests = RequestLog(self.files)
        self.scopes: dict[int, str] = {}
        """The file of each dict of globals, by its id."""
        self.default_lines: set[tuple[str, int]] = set()
        """The file and line of each assignment that sets a default, or may overrule one."""
        self.flags, self.screens = FlagLog(), ScreenLoops()
        self.names: set[str] = set()
        self.cells: dict[tuple[int, str], _Cell] = {}
        self._stacks: set[str] = set()
        self._scenes: set[str] = set()
        """The names of the variables that hold a whole screen of the game."""
        self._screen_classes: set[str] = set()
        self._made: dict[int, weakref.WeakSet[_Cell]] = {}
        """The cells that each object's methods made, by the object's id."""
        self._variables: dict[object, _Variable] = {}
        self._polled: dict[tuple[int, str], _Cell] = {}
        self._in_dicts: dict[tuple[int, str], _Cell] = {}
        self._emptied: dict[_Cell, list[Any]] = {}
        self._earlier: dict[int, tuple[list[Any], int]] = {}
        """Each cell's last unsent change, and the cell's `since` from before it."""
        self._serials = count()
        self._sweep_at = 0.0 if sweeps else float("inf")
        self._has_new = False

    def follow(self, plan: dict[str, Any]) -> None:
        self.names, self._stacks = set(plan["names"]), set(plan["stacks"])
        self._scenes, self._screen_classes = set(plan["scenes"]), set(plan["screen_classes"])
        self.requests.follow(plan)

    def notice(self, context: Any, name: str) -> None:
        """Note the value that `context` already has under `name`, such as its class's default."""
        value = stored(context, name)
        if value is not MISSING and value is not None:
            self.write(context, name, value, is_seen=False)

    def write(self, context: Any, name: str, value: Any, is_seen: bool = True) -> None:
        cell = self.cells.get((id(context), name)) or self._add(context, name, value)
        if cell:
            self._note(cell, value, is_seen)

    def set_aside(self, sprite: object) -> None:
        """Report each instance whose context is `sprite` as gone, until its state next changes."""
        for name in self.names:
            if cell := self.cells.get((id(sprite), name)):
                self.events.append(["gone", self.tick, cell.serial])

    def end_tick(self) -> None:
        """Report a change to "no state" for each state variable that is empty as the tick ends.

        A variable that is emptied and refilled within one tick is not reported as empty.
        """
        self._poll()  # A game may wait many ticks between two frames.
        for cell, event in list(self._emptied.items()):
            cell.current, event[1] = None, self.tick
            self.events.append(event)
            self.news += 1
        self._emptied.clear()
        self.replacements.settle()

    def end_frame(self) -> None:
        self._poll()
        if self._has_new and self.tick >= self._sweep_at:
            self._sweep()

    def guards(self, of_all: bool) -> list[list[Any]] | None:
        """How the frame's guards came out. Unless `of_all`, crowds of instances are left out."""
        serials: dict[int, list[int] | None] = {}
        for (context, _), cell in list(self.cells.items()):
            for subject in (context, cell.identity, cell.left):
                if not of_all and cell.variable.cells > FEW:
                    serials[subject] = None
                elif (own := serials.setdefault(subject, [])) is not None and subject:
                    own += [cell.serial] * (cell.serial not in own[-1:])
        return self.requests.guards.results(serials)

    def _poll(self) -> None:
        """Check stacks, dicts, flags and screens' loops for changes that are not yet noted."""
        for reading in (*self.flags.read(), *self.screens.read()):
            self._note_reading(*reading)
        self.look_at_stacks(is_seen=False)  # One may have been changed under another name.
        for (_, name), cell in list(self._in_dicts.items()):  # And these by `d[key] =`, or `for`.
            value = dict.get(cell.context(), name, MISSING)
            if value is not MISSING and id(value) != cell.identity:
                self._note(cell, value, is_seen=False)

    def _note_reading(self, context: Any, name: str, state: str, place: tuple[str, int]) -> None:
        if not (cell := self.cells.get((id(context), name))):
            if type(context) in (dict, CodeType):
                self.scopes[id(context)] = place[0]
            cell = self._add(context, name, state)
        if cell and cell.current != state:
            lines = [[self.files[place[0]], place[1]]] if place[0] in self.files else []
            self.events.append(["change", self.tick, *self._whose(cell), state, lines, [], False])
            cell.current = state
            self.news += 1

    def _whose(self, cell: _Cell) -> list[int]:
        return [cell.variable.number, cell.serial, id(cell.context())]

    def _holds_screen(self, cell: _Cell) -> bool:
        kind = cell.kind.__name__ if cell.kind else None
        return cell.variable.name in self._scenes or kind in self._screen_classes

    def _change_scene(self, old: int, new: object) -> None:
        """Report the instances that the screen `old` made as gone, and those of `new` as back.

        One that has been handed on to `new` stays.
        """
        kept = set(map(id, attributes_of(new).values()))
        for cell in sorted(self._made.get(old, ()), key=lambda cell: cell.serial):
            if id(cell.context()) not in kept and not self._holds_screen(cell):
                self.events.append(["gone", self.tick, cell.serial])
                cell.is_aside = True
        for cell in sorted(self._made.get(id(new), ()), key=lambda cell: cell.serial):
            if cell.is_aside and cell.context() is not None:
                cell.serial, cell.is_aside = next(self._serials), False
                self.events.append(
                    ["change", self.tick, *self._whose(cell), cell.current, [], [], False]
                )

    def end_run(self) -> None:
        """Check once more for changes, and drop unsent events that say an object was freed.

        A crash frees objects as it unwinds, and they should not count as gone.
        """
        self.end_frame()
        self.events = [event for event in self.events if event[0] != "gone"]

    def take(self) -> list[list[Any]]:
        events, self.events, self.news = self.events, [], 0
        self._earlier.clear()
        self.replacements.settle()
        return events

    def change_class(self, changed: Any, kind: type) -> None:
        """Set the class of `changed` to `kind`, and report a change in each variable that holds it.

        If no variable holds the object, report a change of its own `__class__`.
        """
        cells = [
            cell
            for (_, name), cell in list(self.cells.items())
            if cell.identity == id(changed) and stored(cell.context(), name) is changed
        ]
        if not cells:
            self.write(changed, "__class__", type(changed), is_seen=False)
        changed.__class__ = kind
        for cell in cells:
            self._note(cell, changed, is_seen=True)
        if not cells:
            self.write(changed, "__class__", kind)

    def look_at_stacks(self, is_seen: bool) -> None:
        for (_, name), cell in list(self._polled.items()):
            if is_stack(value := stored(cell.context(), name)):
                self._note(cell, value, is_seen)

    def running(self) -> list[int]:
        """The serial numbers of the variables of each running method's object, innermost first."""
        keys = ((owner, name) for owner in owners(self._callers()) for name in self.names)
        return [self.cells[key].serial for key in keys if key in self.cells]

    def _sweep(self) -> None:
        """Collect garbage, and report unused contexts, such as an old level's enemies, as gone."""
        began, self._has_new = real_time(), False
        gc.collect()
        for key, cell in list(self.cells.items()):
            if type(cell.context) is _StrongReference:
                ours = sum((key[0], name) in self.cells for name in self.names)
                if sys.getrefcount(cell.context.context) <= ours + 1:
                    self._remove(key)
        self.requests.trim()
        self._sweep_at = self.tick + max(SWEEP_TICKS, (real_time() - began) / SWEEP_SHARE / TICK)

    def _add(self, context: Any, name: str, value: Any) -> _Cell | None:
        can_be_state = name in self._stacks if is_stack(value) else label(value) is not None
        if not can_be_state or type(of_class(type(context), name)) is property:
            return None
        key = (id(context), name)
        reference: Callable[[], Any]
        try:
            reference = weakref.ref(context, lambda _: self._remove(key))
        except TypeError:
            reference = _StrongReference(context)
        cell = self.cells[key] = _Cell(
            self._variable(context, name), next(self._serials), reference
        )
        cell.variable.cells += 1
        self._has_new |= cell.variable.cells > 1
        for maker in first_arguments(self._callers()) if self._scenes else ():
            with suppress(TypeError):  # It can have no weak reference, so it is no screen.
                if id(maker) not in self._made:
                    weakref.finalize(maker, self._made.pop, id(maker), None)
                    self._made[id(maker)] = weakref.WeakSet()
                self._made[id(maker)].add(cell)
        if name in self._stacks:
            self._polled[key] = cell
        if issubclass(type(context), dict) and name in self.names:
            self._in_dicts[key] = cell
        return cell

    def _remove(self, key: tuple[int, str]) -> None:
        if cell := self.cells.pop(key, None):
            cell.variable.cells -= 1
            self._polled.pop(key, None)
            self._in_dicts.pop(key, None)
            self._emptied.pop(cell, None)
            self.events.append(["gone", self.tick, cell.serial])

    def _variable(self, context: Any, name: str) -> _Variable:
        kind = context if issubclass(type(context), type) else type(context)
        file = self.scopes.get(id(context))
        if (kind, file, name) not in self._variables:
            variable = self._variables[kind, file, name] = _Variable(len(self._variables), name)
            bases = [
                [base.__name__, self.files.get(own_modules.get(base.__module__, ""))]
                for base in (() if file else kind.__mro__[:-1])
            ]
            self.events.append(["variable", variable.number, name, self.files.get(file), bases])  # type: ignore[arg-type]
        return self._variables[kind, file, name]

    def _note(self, cell: _Cell, value: Any, is_seen: bool) -> None:
        variable, before = cell.variable, cell.identity
        cell.identity, cell.kind = id(value), type(value)
        if before != cell.identity:
            cell.left = before
            if self._made and self._holds_screen(cell):
                self._change_scene(before, value)
        current: str | list[str] | None
        if is_stack(value):
            current = (stack_labels(value) or None) if variable.name in self._stacks else None
        else:
            current = label(value)
        if current is not None or cell not in self._emptied:
            self._emptied.pop(cell, None)
        else:
            return
        is_loop = current == cell.current
        if is_loop and not (is_seen and current and self.requests.may_loop(variable.name)):
            return
        if len(variable.values) > MOST_VALUES:
            return
        variable.values.update([current] if isinstance(current, str) else current or ())
        frames = self._callers() if is_seen else []
        subjects = _subjects(cell, before, frames) if variable.cells > 1 else None
        if current is not None and not is_loop and self._is_taken_back(cell, current, frames):
            return
        lines = [[self.files[frame.f_code.co_filename], frame.f_lineno] for frame in frames]
        requests = self.requests.since(cell.since, variable.name, before, subjects)
        self.requests.use_loops(variable.name, subjects)
        is_setup = bool(frames) and frames[0].f_code.co_name == "__init__"
        event = ["change", self.tick, *self._whose(cell), current, lines, requests, is_setup]
        if current is None:
            self._emptied[cell] = event
        elif is_loop:
            self._note_loop(cell, event, {number for _, number, *_ in requests})
        else:
            self.events.append(event)
            self.news += 1
            self._earlier[cell.serial] = (event, cell.since)
            cell.is_aside = False
            cell.current, cell.since = current, next(self.requests.stamps)

    def _is_taken_back(
        self, cell: _Cell, current: str | list[str], frames: list[FrameType]
    ) -> bool:
        """Drop the cell's last change if this one replaces it. Return whether none is then left."""
        name, context = cell.variable.name, cell.context()
        if frames and (frames[0].f_code.co_filename, frames[0].f_lineno) in self.default_lines:
            is_plain = type(context) is CellType or id(context) in self.scopes
            self.replacements.write(None if is_plain else context, name, frames[0])
        elif not self.replacements.has_popped:
            self.replacements.latest = None
        replaces, cell.current = self.replacements.changed(cell.serial, cell.current, current)
        if replaces:
            event, cell.since = self._earlier.pop(cell.serial)
            del self.events[next(n for n in count(-1, -1) if self.events[n] is event)]
            self.news -= 1
        return bool(cell.current == current)

    def _note_loop(self, cell: _Cell, event: list[Any], requests: set[int]) -> None:
        if requests.intersection(self.requests.loops[cell.variable.name]):
            is_new, cell.looped = cell.looped < self.tick - 1, self.tick
            if is_new or cell.variable.cells <= FEW:
                self.events.append(event)
                self.news += is_new
            cell.since = next(self.requests.stamps)

    def _callers(self) -> list[FrameType]:
        """The stack frames of the game's own code, innermost first, up to `CALLERS` of them."""
        frames: list[FrameType] = []
        frame: FrameType | None = sys._getframe()
        while frame and len(frames) < CALLERS:
            if frame.f_code.co_filename in self.files:
                frames.append(frame)
            frame = frame.f_back
        return frames


def _subjects(cell: _Cell, state: int, frames: list[FrameType]) -> set[int]:
    """The ids of the objects whose code may have asked for the change of the state variable `cell`.

    These are its context, its previous state, each caller's first argument, and None.
    """
    return {id(cell.context()), state, id(None), *owners(frames)}
