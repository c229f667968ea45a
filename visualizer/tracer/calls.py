"""Follow the program's calls and statements, coroutines included, and note them as events."""

from __future__ import annotations

import sys
import types
from collections.abc import Awaitable, Generator, Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Any, Protocol, TypeVar

from msgspec.structs import replace

from visualizer.model.events import Call, Event, Line, Output, Return, Value
from visualizer.model.names import Hook, raw_name
from visualizer.tracer.sites import Function, Sites, Statement

MAX_FIRST_EVENTS = 20_000
"""The most events noted on tick 0, which has no limit of lines.

Past this number, only hooks and changes are noted.
"""

T = TypeVar("T")
Coroutine = Generator[Any, Any, Any]


class Listener(Protocol):
    """The interface that `Calls` needs of the recorder."""

    muted: bool

    def line(self) -> None: ...
    def count_line(self) -> None: ...
    def look(self) -> None: ...
    def statement_ends(self, call: Activation) -> None: ...
    def statement_begins(self, call: Activation) -> None: ...
    def current_state(self) -> object: ...
    def instance_of_hook(self, owner: object, state: str) -> int | None: ...


class Activation:
    """One call of a function, as a context manager whose exit reports the call's end."""

    __slots__ = (
        *("_calls", "function", "frame", "owner", "hook", "event", "began"),
        *("statement", "serial", "operands"),
    )

    def __init__(self, calls: Calls | None, function: Function, frame: Any) -> None:
        self._calls = calls
        self.function = function
        self.frame = frame
        self.owner: object = None
        """The object whose method is being called."""
        self.hook = function.hook
        """The kind of hook that this call is, if any."""
        self.event: Call | None = None
        self.began = 0
        """How many changes the program had made when the call began or last resumed."""
        self.statement: Statement | None = None
        self.serial = 0
        """How many statements the call has begun, which tells two runs of a statement apart."""
        self.operands: dict[int, tuple[Value, str | None]] = {}
        """The values that the running guard has read so far, each paired with its scene part."""

    def __enter__(self) -> Activation:
        return self

    def __exit__(self, *error: object) -> None:
        if self._calls:
            self._calls.leave(self)


_UNSEEN = Activation(None, Function(0, 1, "", None, None), None)
"""The stand-in for every call that is not noted."""


class Calls:
    """The probes that report calls and lines.

    `events` holds this tick's events, and `stack` holds the calls that are running.
    """

    def __init__(self, sites: Sites, listener: Listener) -> None:
        self._sites, self._listener = sites, listener
        self.changes = 0
        """The number of changes that the program has made so far."""
        self.begin(is_first=True)

    def begin(self, is_first: bool) -> None:
        self.events: list[Event] = []
        self.stack: list[Activation] = []
        self.place: Line | None = None
        """The statement that is running, or that ran last."""
        self._room = MAX_FIRST_EVENTS if is_first else sys.maxsize

    @property
    def is_full(self) -> bool:
        return len(self.events) > self._room

    def call(self, number: int, first: object = None) -> Activation:
        """Note that function `number` has been called. `first` is the call's first argument."""
        function, listener = self._sites.functions[number], self._listener
        if listener.muted:
            return _UNSEEN
        listener.look()
        if self.is_full and not function.hook:
            return _UNSEEN
        call = Activation(self, function, sys._getframe(1))
        listener.muted = True  # A `name` may be a property.
        try:
            call.event = self._describe(call, first)
        finally:
            listener.muted = False
        self._push(call, call.event)
        return call

    def line(self, call: Activation, number: int) -> None:
        listener, statement = self._listener, self._sites.statements[number]
        if listener.muted:
            return
        if call is _UNSEEN:
            listener.line()
            self.place = statement.event
            return
        if not self.stack or self.stack[-1] is not call:
            self._catch_up(call)
        listener.count_line()
        # Looking is most of what a recording costs. There was a look when the call began, and a
        # mere test changes nothing, unless a loop has then assigned its next item.
        last = call.statement
        if last and not (last.only_tests and last.event.line < statement.event.line):
            listener.look()
        listener.statement_ends(call)
        call.statement, self.place = statement, statement.event
        call.serial += 1
        if not self.is_full:
            self.events.append(statement.event)
        listener.statement_begins(call)

    def output(self, value: T) -> T:
        listener = self._listener
        if not listener.muted and self.place and not self.is_full:
            listener.muted = True  # A `name` may be a property.
            try:
                names = tuple(map(self._name, value[:4] if isinstance(value, tuple) else [value]))
                self.events.append(Output(self.place.file, self.place.line, names))
            except Exception:
                pass  # What has no name yet is left out.
            finally:
                listener.muted = False
        return value

    def _name(self, value: object) -> str:
        is_number = type(value) in (int, float)
        return "" if is_number else str(raw_name(value, self._sites.shared_names))

    def leave(self, call: Activation) -> None:
        self._stop(call, suspended=False)
        call.frame = call.owner = call.statement = None

    def suspend(self, call: Activation, value: T) -> T:
        self._stop(call, suspended=True)
        return value

    def go_on(self, call: Activation, value: T) -> T:
        if call is not _UNSEEN and not self._listener.muted:
            self._listener.look()
            self._catch_up(call)
        return value

    def awaiting(self, call: Activation, awaitable: Awaitable[Any]) -> Coroutine:
        async def wait() -> Any:
            return await awaitable

        return self._relay(call, wait())

    def delegating(self, call: Activation, iterable: Iterable[Any]) -> Coroutine:
        @types.coroutine
        def delegate() -> Coroutine:
            return (yield from iterable)

        return self._relay(call, delegate())

    @types.coroutine
    def _relay(self, call: Activation, inner: Any) -> Coroutine:
        """Delegate as `yield from` does, and note each time that `inner` suspends its caller."""
        advance, value = inner.send, None
        while True:
            try:
                yielded = advance(value)
            except StopIteration as end:
                return end.value
            try:
                advance, value = inner.send, self.go_on(call, (yield self.suspend(call, yielded)))
            except GeneratorExit:
                self.go_on(call, None)
                inner.close()
                raise
            except BaseException as error:
                advance, value = inner.throw, self.go_on(call, error)

    def _stop(self, call: Activation, suspended: bool) -> None:
        if call is _UNSEEN or self._listener.muted:
            return
        if not self.stack or self.stack[-1] is not call:
            self._catch_up(call)
        self._listener.look()
        if not suspended:
            self._listener.statement_ends(call)
        self._pop(suspended)

    def _catch_up(self, call: Activation) -> None:
        """Make `call` the top of the call stack, by resuming it or suspending the calls above it.

        This is needed because `async for` and `async with` suspend a call without running a probe.
        """
        if call not in self.stack and call.event:
            line = call.statement.event.line if call.statement else call.event.line
            self._push(call, replace(call.event, line=line, continued=True))
        while self.stack[-1] is not call:
            self._pop(suspended=True)

    def _push(self, call: Activation, event: Call) -> None:
        call.began = self.changes
        self.stack.append(call)
        self.events.append(event)
        self.place = call.statement.event if call.statement else self.place

    def _pop(self, suspended: bool) -> None:
        call = self.stack.pop()
        line = call.statement.event.line if call.statement else call.function.line
        self.events.append(Return(call.function.file, line, suspended))
        if self.stack and (statement := self.stack[-1].statement):
            self.place = statement.event

    def _describe(self, call: Activation, first: object) -> Call:
        function = call.function
        owner = self._find_owner(call, first)
        state = function.state or owner
        call.hook = self._hook_called(call)
        class_name = owner if call.owner is None else _class_of(call.owner).__name__
        event = Call(function.file, function.line, function.name, owner, class_name)
        if not (call.hook and state) or self._is_part_of_hook(call, state):
            return event
        instance = self._listener.instance_of_hook(call.owner, state)
        return replace(event, hook=call.hook, state=state, instance=instance)

    def _hook_called(self, call: Activation) -> Hook | None:
        """Which hook `call` is, such as enter or exit, or None if it is not a hook.

        The name that the caller used counts before the function's own name, because after `pause =
        exit` one function serves as two hooks.
        """
        caller = self.stack[-1].statement if self.stack else None
        is_wrapper = "<locals>" in call.function.name  # The hook is the function that it calls.
        for name, hook in caller.hooks if caller and not is_wrapper else ():
            method = getattr(_class_of(call.owner), name, None)
            if getattr(method, "__code__", None) is call.frame.f_code:
                return hook
        return call.function.hook

    def _is_part_of_hook(self, call: Activation, state: str) -> bool:
        """Whether `call` runs inside another hook of `state`, and so does not count as a hook.

        Examples are `super().enter()`, and `self.enter()` inside `resume`.
        """
        return any(
            outer is self.stack[-1] or (outer.hook, outer.began) == (call.hook, self.changes)
            for outer in self.stack
            if outer.hook and outer.event and (outer.function.state or outer.event.owner) == state
        )

    def _find_owner(self, call: Activation, owner: object) -> str | None:
        """Set `call.owner` to the object whose method is running, and return the object's name.

        `owner` is the likeliest candidate. If no object fits, return the name of the method's
        class, or None for a plain function.
        """
        scope, code = call.function.written_in, call.frame.f_code
        if not scope:
            # A decorator's wrapper, or a function that a class borrows, is a method too.
            if not _has_method(_class_of(owner), code):
                return None
            scope = _class_of(owner).__name__
        with suppress(Exception):  # A `name` or a `state` may not be ready yet.
            if not _inherits(owner, scope):
                owner = self._listener.current_state()  # A static method is not told whose it is.
            if _inherits(owner, scope):
                call.owner = owner
                return raw_name(owner, self._sites.shared_names)
        return scope


@lru_cache(maxsize=1024)
def _has_method(kind: type, code: types.CodeType) -> bool:
    members = (member for base in kind.__mro__ for member in vars(base).values())
    return any(type(member) is types.FunctionType and member.__code__ is code for member in members)


def _class_of(thing: object) -> type:
    return thing if isinstance(thing, type) else type(thing)


def _inherits(thing: object, name: str) -> bool:
    return name in _lineage(_class_of(thing))


@lru_cache(maxsize=1024)
def _lineage(kind: type) -> frozenset[str]:
    return frozenset(base.__name__ for base in kind.__mro__)
