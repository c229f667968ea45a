"""Find the instances of each machine as the program makes them, and tell which one code acts on."""

import sys
import weakref
from collections import ChainMap, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count
from types import ModuleType
from typing import Any, TypeVar

from msgspec import Struct

from visualizer.model.events import Current, stack_of, top_of
from visualizer.model.machine import Machine
from visualizer.model.names import words
from visualizer.model.naming import Naming
from visualizer.tracer.calls import Activation
from visualizer.tracer.standalone.labels import attributes_of
from visualizer.tracer.standalone.trees import mangled

MAX_INSTANCES = 200
"""The most instances of one machine that are shown. Later instances are hidden."""

T = TypeVar("T")


class LiveInstance(Struct, eq=False):
    """One running machine: a part of `Controller.state`, or an object that holds a state."""

    serial: int
    machine: int | None = None
    """The machine's index among those read. An object has none until it has a state."""
    key: str | None = None
    context: Callable[[], object] = lambda: None
    variable: str = ""
    choices: Sequence[int] = ()
    """The machines that are kept in that variable of the context's class."""
    current: Current = None
    state: Any = None
    """The program's own value for the current state."""
    gives_stack: bool = False
    left: list[str | None] = []
    """The states that the instance has left on this tick."""
    changed_at: list[int] = []
    """The event indices of the instance's changes on this tick."""
    is_new: bool = True
    """Whether the instance had no state before this tick."""
    is_hidden: bool = False
    part: "LiveInstance | None" = None
    """The part of `Controller.state` that shows this context's state, if there is one."""

    def read(self) -> object:
        return getattr(self.context(), self.variable, None)

    def state_is(self, state: object) -> bool:
        return self.read() is state

    def may_be(self, context: "LiveInstance") -> bool:
        """Whether this part of `Controller.state` may duplicate the other instance `context`."""
        return self.machine in context.choices and context.machine in (self.machine, None)


class Instances:
    """The instances found so far. `touch` is the probe on each use of a state variable."""

    def __init__(self, machines: Sequence[Machine]) -> None:
        self._machines = machines
        self.namings = [Naming(machine) for machine in machines]
        self.parts: dict[str, LiveInstance] = {}
        """The instances of `Controller.state`, by key."""
        self.others: list[LiveInstance] = []
        self.touched: list[LiveInstance] = []
        """The instances that the program has used since they were last checked for changes."""
        self.untouchable: list[LiveInstance] = []
        """The instances kept in globals or stacks, which can change with no call of `touch`."""
        self.shown: list[list[LiveInstance]] = [[] for _ in machines]
        """The instances that are shown, by machine."""
        self.ignores_touches = False
        """Whether `touch` does nothing, so that reading a lesson's watches has no effect."""
        self._has_hidden: set[int] = set()
        self._serials = count()
        self._by_context: dict[int, list[LiveInstance]] = {}
        self._storages: dict[type, dict[str, list[int]]] = {}

    def touch(self, context: T) -> T:
        if self.ignores_touches:
            return context
        found = self._by_context.get(id(context))
        if found is None:
            kind = type(context)
            if kind not in self._storages:
                self._storages[kind] = self._homes_of(kind)
            if not self._storages[kind]:
                return context
            found = self._add(context, self._storages[kind])
        self.touched += found
        return context

    def add_globals(self, modules: Sequence[ModuleType]) -> None:
        for module in modules:
            storages = {
                machine.storage.variable: [number]
                for number, machine in enumerate(self._machines)
                if machine.storage and not machine.storage.owner and machine.key is None
                if machine.storage.file == getattr(module, "__file__", None)
            }
            self.untouchable += self._add(module, storages)

    def _add(self, context: object, storages: dict[str, list[int]]) -> list[LiveInstance]:
        """Add an instance for each state variable of `context`, and return the new instances.

        `storages` maps each variable to the machines that it may hold.
        """
        number = id(context)
        reference: Callable[[], object]
        try:
            reference = weakref.ref(context, lambda _: self._by_context.pop(number, None))
        except TypeError:  # It has __slots__.

            def reference() -> object:
                return context

        found = self._by_context[number] = [
            LiveInstance(next(self._serials), context=reference, variable=name, choices=choices)
            for name, choices in storages.items()
        ]
        self.others += found
        return found

    def part(self, key: str) -> LiveInstance:
        if key not in self.parts:
            keys = (None if m.key is None else words(m.key) for m in self._machines)
            machine = next((n for n, other in enumerate(keys) if other == words(key)), None)
            self.parts[key] = LiveInstance(next(self._serials), machine, key)
            if machine is not None:
                self.shown[machine].append(self.parts[key])
        return self.parts[key]

    def show(self, instance: LiveInstance, current: Current) -> None:
        """Decide which machine `instance` belongs to, and add it to that machine's list in `shown`.

        The machine is the one that best fits `current`, the instance's first state. The instance is
        hidden instead if that machine has too many, or if it might be any of several machines and
        none has that state.
        """

        def fit(machine: int) -> tuple[bool, bool, bool]:
            name, read = self.namings[machine].name(top_of(current)), self._machines[machine]
            return name is not None, name == read.initial, read.key is None

        instance.machine = max(instance.choices, key=fit)
        self.shown[instance.machine].append(instance)
        is_stranger = len(instance.choices) > 1 and not fit(instance.machine)[0]
        if is_stranger or len(self.shown[instance.machine]) > MAX_INSTANCES:
            self.hide(instance)
        elif isinstance(current, tuple) and instance not in self.untouchable:
            self.untouchable.append(instance)

    def hide(self, instance: LiveInstance, part: LiveInstance | None = None) -> None:
        instance.is_hidden, instance.part = True, part
        if instance.machine is not None and instance in self.shown[instance.machine]:
            self.shown[instance.machine].remove(instance)
        self._has_hidden.update(() if part else instance.choices)

    def end_tick(self) -> None:
        self.touched.clear()
        for found in (self.others, self.untouchable):
            found[:] = [i for i in found if not i.is_hidden and i.context() is not None]
        for instance in (*self.parts.values(), *self.others):
            instance.left.clear()
            instance.changed_at.clear()
            instance.is_new &= instance.current is None

    def name(self, instance: LiveInstance, current: Current) -> str | None:
        """The source's name for the state `current`, or for its top state if it is a stack."""
        if instance.machine is None:
            return None
        return self.namings[instance.machine].name(top_of(current))

    def subject(
        self, machine: int, calls: Sequence[Activation], receiver: Sequence[str] = ()
    ) -> LiveInstance | None:
        """The instance that the running code acts on, or None if that cannot be seen."""
        shown = self.shown[machine]
        if len(shown) < 2 and machine not in self._has_hidden:
            return shown[0] if shown else None
        if not calls:
            return None
        frame = calls[-1].frame
        for thing in reversed(list(_follow(frame, receiver))):
            if found := self._identify(thing, machine):
                return found
        if receiver and receiver[0] not in _parameters(frame):
            return None
        for call in reversed(calls):
            arguments = [call.frame.f_locals.get(name) for name in _parameters(call.frame)]
            for things in (arguments[:1], arguments):
                named = {self._identify(thing, machine) for thing in things} - {None}
                if named:
                    return named.pop() if len(named) == 1 else None
        return None

    def of_hook(self, owner: object, state: str, calls: Sequence[Activation]) -> int | None:
        """The serial number of the instance that is running a hook of `state`. None if unclear."""
        machines = [n for n, naming in enumerate(self.namings) if naming.name(state)]
        found = {self._identify(owner, machine) for machine in machines} - {None}
        found = found or {self.subject(machine, calls) for machine in machines} - {None}
        instance = found.pop() if len(found) == 1 else None
        return instance.serial if instance else None

    def _identify(self, thing: object, machine: int) -> LiveInstance | None:
        """The one instance of `machine` that `thing` belongs to. None if there are none or several.

        `thing` may be the instance's context, its state, or an object that holds its context.
        """
        if thing is None or isinstance(thing, str | int | float):
            return None
        found = self._held_by(thing, machine)
        found = found or [i for i in self.shown[machine] if _has_state(i, thing)]
        if not found and type(thing).__name__ != "Controller":
            found = [i for v in attributes_of(thing).values() for i in self._held_by(v, machine)]
        return found[0] if len(found) == 1 else None

    def _held_by(self, context: object, machine: int) -> list[LiveInstance]:
        found = (instance.part or instance for instance in self._by_context.get(id(context), ()))
        return [i for i in found if i.machine == machine or (i.is_hidden and machine in i.choices)]

    def _homes_of(self, kind: type) -> dict[str, list[int]]:
        bases = {(base.__name__, _file_of(base)) for base in kind.__mro__}
        storages: dict[str, list[int]] = {}
        for number, machine in enumerate(self._machines):
            if (storage := machine.storage) and (storage.owner, storage.file) in bases:
                storages.setdefault(mangled(storage.variable, storage.owner), []).append(number)
        return storages


def _file_of(kind: type) -> str | None:
    return getattr(sys.modules.get(kind.__module__), "__file__", None)


def _has_state(instance: LiveInstance, thing: object) -> bool:
    is_stack = len(stack_of(instance.current)) > 1 and isinstance(instance.state, list | deque)
    return instance.state is thing or (is_stack and any(s is thing for s in instance.state))


def _parameters(frame: Any) -> tuple[str, ...]:
    return tuple(frame.f_code.co_varnames[: frame.f_code.co_argcount])


def _follow(frame: Any, names: Sequence[str]) -> Iterator[object]:
    """Yield each object along a dotted name: `self`, `self.boss`, `self.boss.machine`."""
    scope: Mapping[str, Any] = ChainMap(frame.f_locals, frame.f_globals)
    for name in names:
        if name not in scope:
            return
        yield scope[name]
        scope = attributes_of(scope[name])
