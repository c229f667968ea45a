"""Run a controller, and gather whose code runs in each state, and what that code does."""

import sys
from collections import Counter, deque
from collections.abc import Sequence
from contextlib import suppress
from enum import Enum
from itertools import islice
from types import CodeType, FrameType
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct, field

from visualizer.marking.pattern.probes import (
    ComparisonSite,
    FunctionSite,
    PatternProbes,
    Site,
    StatementSite,
)
from visualizer.model.events import Current, top_of
from visualizer.model.machine import Machine, Place
from visualizer.model.names import raw_name
from visualizer.observe.observer import Observer
from visualizer.sources import Program, Source
from visualizer.world.scene import Scene, fields_getter

T = TypeVar("T")
_DEEPEST, _WIDEST = 12, 12
"""The callers, and the items of a tuple, that are looked at."""


class ClassName(NamedTuple):
    """A class of the program. Unlike the class itself, it is the same in every load."""

    file: str
    name: str


class Named(NamedTuple):
    """A value that may stand for a state."""

    name: str
    kind: ClassName | None


class Caller(NamedTuple):
    """A function that is running, and the class of the object whose method it is."""

    function: FunctionSite
    owner: ClassName | None


Callers = tuple[Caller, ...]
"""The innermost first."""
Tops = frozenset[tuple[str, str]]
"""The key and the raw name of the current state of each machine."""
Operand = tuple[Named, ...]


class RunStatement(NamedTuple):
    """A statement, and the calls that led to it."""

    site: StatementSite
    callers: Callers


class RunComparison(NamedTuple):
    """One way in which a comparison came out."""

    site: ComparisonSite
    callers: Callers
    tops: Tops
    """The states that are current, and those in which the tick began."""
    operands: tuple[Operand, Operand]
    outcome: object


class Evidence(Struct):
    """What all the runs of one program have shown."""

    sites: list[Site] = []
    code: dict[Source, CodeType] = {}
    states: dict[tuple[str, str], tuple[ClassName | None, Place | None]] = {}
    """By key and raw name: the class of what `state` gave, and the statement that first set it."""
    ticks: Counter[tuple[Tops, bool, frozenset[RunStatement]]] = field(default_factory=Counter)
    """By the states that a tick began in, whether it stayed in them, and what it ran."""
    statements: set[RunStatement] = set()
    """All that ran, on tick 0 too."""
    writers: set[RunStatement] = set()
    """Those that changed the scene."""
    changers: set[tuple[RunStatement, ...]] = set()
    """For each change of state: the statements that were running, the innermost first."""
    comparisons: set[RunComparison] = set()


class PatternObserver(Observer):
    """One fresh load of a program, which adds what it sees to the evidence."""

    def __init__(
        self, program: Program, scene: type[Scene], machines: Sequence[Machine], evidence: Evidence
    ) -> None:
        self._evidence, self._sites = evidence, evidence.sites
        self._files = {source.file for source in program.sources}
        super().__init__(program, scene, machines)
        self._fields = fields_getter(scene.FIELDS)
        self._values = self._fields(self.game.player)
        self._running: dict[FrameType, RunStatement] = {}
        self._last: FrameType | None = None
        self._ran: set[RunStatement] = set()
        self._began: Tops = frozenset()
        self._operands: dict[tuple[int, int], Operand] = {}
        self._classes: dict[type, ClassName | None] = {}

    def start(self) -> None:
        super().start()
        self._evidence.statements |= self._ran

    def tick(self, keys: int) -> None:
        self._began, self._ran, self._running, self._last = self._tops(), set(), {}, None
        self._values = ()  # The world has moved on since the last look.
        try:
            super().tick(keys)
        finally:
            self._evidence.statements |= self._ran
        self._evidence.ticks[self._began, not self.changes, frozenset(self._ran)] += 1

    # The probes.

    def statement(self, number: int) -> None:
        if self.muted:
            return
        frame, site = sys._getframe(1), self._sites[number]
        assert isinstance(site, StatementSite)
        self._last = frame if frame in self._running else self._caller_of(frame)
        self.line()
        if known := self._running.get(frame):
            callers = known.callers
        else:
            outer = self._running[self._last].callers if self._last else ()
            callers = (Caller(site.function, self._owner(frame, site.function)), *outer[:_DEEPEST])
        self._running[frame] = ran = RunStatement(site, callers)
        self._ran.add(ran)

    def end(self) -> None:
        if not self.muted:
            self._last = sys._getframe(1)
            self.look()

    def look(self) -> None:
        if self.muted:
            return
        super().look()
        before, self._values = self._values, self._fields(self.game.player)
        if before and before != self._values and self._last in self._running:
            self._evidence.writers.add(self._running[self._last])

    def operand(self, number: int, side: int, value: T) -> T:
        if not self.muted:
            self._operands[number, side] = self._named(value)
        return value

    def compared(self, number: int, outcome: T) -> T:
        if not self.muted:
            left, right = (self._operands.get((number, side), ()) for side in (0, 1))
            if left and right:
                self._note_comparison(number, (left, right), outcome is True)
        return outcome

    def match(self, number: int, subject: T) -> T:
        if not self.muted and (named := self._named(subject)):
            self._note_comparison(number, (named, ()), named)
        return subject

    def _note_comparison(self, number: int, both: tuple[Operand, Operand], outcome: object) -> None:
        site = self._sites[number]
        assert isinstance(site, ComparisonSite)
        if frame := self._caller_of(sys._getframe()):
            callers, tops = self._running[frame].callers, self._began | self._tops()
            self._evidence.comparisons.add(RunComparison(site, callers, tops, both, outcome))

    def _changed(self, key: str, current: Current, state: object) -> None:
        super()._changed(key, current, state)
        running: list[RunStatement] = []
        frame = self._last
        while frame in self._running and len(running) < _DEEPEST:
            running.append(self._running[frame])
            frame = self._caller_of(frame)
        self._evidence.changers.add(tuple(running))
        if name := top_of(current):
            top: Any = state
            kind = self._class_of(top[-1] if isinstance(current, tuple) else top)
            place = running[0].site.place if running else None
            self._evidence.states.setdefault((key, name), (kind, place))

    def _tops(self) -> Tops:
        return frozenset((k, top) for k, now in self.configuration.items() if (top := top_of(now)))

    def _caller_of(self, frame: FrameType) -> FrameType | None:
        outer = frame.f_back
        while outer and outer not in self._running:
            outer = outer.f_back
        return outer

    def _owner(self, frame: FrameType, function: FunctionSite) -> ClassName | None:
        if not function.scope:
            return None
        code = frame.f_code
        first = frame.f_locals.get(code.co_varnames[0]) if code.co_argcount else None
        kind = first if isinstance(first, type) else type(first)
        if any(base.__name__ == function.scope for base in kind.__mro__):
            return self._class_of(kind)
        return ClassName(code.co_filename, code.co_qualname.rpartition(".")[0])  # A static method.

    def _class_of(self, value: object) -> ClassName | None:
        """None unless it is a class of the program's own, or an object of one."""
        kind = value if isinstance(value, type) else type(value)
        if kind not in self._classes:
            file = getattr(sys.modules.get(kind.__module__), "__file__", None)
            is_own = file in self._files and not issubclass(kind, Enum)
            self._classes[kind] = ClassName(str(file), kind.__qualname__) if is_own else None
        return self._classes[kind]

    def _named(self, value: object) -> Operand:
        values = [value]
        if isinstance(value, tuple | list | set | frozenset | deque | dict):
            values = list(islice(value, _WIDEST))
        found = []
        self.muted = True  # A `name` may be a property.
        for item in values:
            if (kind := self._class_of(item)) or isinstance(item, str | Enum):
                with suppress(Exception):
                    found.append(Named(str(raw_name(item)), kind))
        self.muted = False
        return tuple(found)

    def _rewrite(self, source: Source) -> CodeType:
        if source not in self._evidence.code:
            self._evidence.code[source] = PatternProbes(source, self._sites).compile()
        return self._evidence.code[source]
