"""The states of one machine: the values that stand for each, and the code that belongs to it."""

import ast
from collections import defaultdict
from collections.abc import Collection, Iterator

from msgspec import Struct

from visualizer.reading.flow.attributes import own_value
from visualizer.reading.flow.scopes import Scope
from visualizer.reading.flow.values import (
    Constant,
    Container,
    Member,
    Object,
    Value,
    ValueSet,
    class_of,
    spelling,
)
from visualizer.reading.states.variable import StateVariable


class KnownState(Struct, eq=False):
    """One state, with the values that stand for it and the code that belongs to it."""

    value: Value
    forms: ValueSet = {}
    """Every value that stands for the state. An object's own name comes first."""
    code: list[Scope] = []
    """The state's class, or the functions that handle the state."""
    definition: ast.AST | None = None
    mentions: list[ast.AST] = []
    handled: bool = False
    """Whether the program has code for this state, such as a class, a handler or a test for it."""

    def tested_at(self, node: ast.AST) -> None:
        self.mentions.append(node)
        self.handled = True


class KnownStates:
    """The states of one machine that have been found so far."""

    def __init__(self, variable: StateVariable, excluded: Collection[Scope] = ()) -> None:
        self.variable, self.flow = variable, variable.flow
        self.all: list[KnownState] = []
        self.owners: dict[Scope, list[KnownState]] = defaultdict(list)
        """The states that each class or handler implements."""
        self.parents: dict[KnownState, KnownState] = {}
        """The superstate of each state that has one."""
        self.tags: set[str] = set()
        """The names of the attributes that say which state an object represents, such as `kind`."""
        self._excluded = excluded
        """The classes of other machines' states."""
        self._forms: dict[Value, KnownState] = {}
        values = [value for value in variable.cell.values if spelling(value)]
        self._enums = {value.enum for value in values if isinstance(value, Member)}
        self._named = {value.cls for value in values if isinstance(value, Object) and value.name}
        objects = any(isinstance(value, Object | Scope) for value in values)
        self.are_objects = objects and not self._enums
        enums = sorted(self._enums, key=lambda enum: self.flow.index.position(enum.node))
        for value in [*(Member(enum, name) for enum in enums for name in enum.members), *values]:
            self.admit(value)

    def get(self, value: Value | None) -> KnownState | None:
        return self._forms.get(value) if value else None

    @property
    def classes(self) -> dict[Scope, None]:
        """The states' classes and all their base classes."""
        return {base: None for cls in self.owners for base in cls.lineage}

    @property
    def members(self) -> dict[Value, KnownState]:
        """The states that are members of an Enum, by their values."""
        states = self.all if self._enums else ()
        return {state.value: state for state in states if isinstance(state.value, Member)}

    def has_class(self, cls: Scope | None) -> bool:
        """Whether `cls` is a state's class, or a base of a state's class."""
        return cls is not None and any(heir in self.owners for heir in cls.family)

    def lineage(self, state: KnownState) -> list[KnownState]:
        """A state, and then its superstates from the nearest outwards."""
        found = [state]
        while found[-1] in self.parents:
            found.append(self.parents[found[-1]])
        return found

    def admit(self, value: Value) -> KnownState | None:
        """Return the state for `value`, adding it if it is new and fits this machine."""
        if value not in self._forms and self._fits(value):
            self.all.append(KnownState(value))
            self.join(self.all[-1], value)
        return self.get(value)

    def declare(self, name: str, definition: ast.AST) -> KnownState | None:
        """Add the state `name`, which the program declares to a library at `definition`."""
        if state := self.admit(Constant(name)):
            state.definition, state.handled = state.definition or definition, True
        return state

    def join(self, state: KnownState, value: Value) -> None:
        """Record that `value` and its other forms, such as its name, stand for `state`."""
        code = value.cls if isinstance(value, Object) else value
        if isinstance(code, Scope) and code not in state.code:
            state.code.append(code)
            state.definition, state.handled = state.definition or code.node, True
            self.owners[code].append(state)
        if isinstance(value, Member) and value == state.value:
            state.definition = value.enum.members[value.name]
        for form in self._forms_of(value):
            if self._forms.setdefault(form, state) is state:
                state.forms[form] = None

    def meant_by(self, node: ast.AST, is_membership: bool = False) -> list[KnownState] | None:
        """The states that `node` stands for in a comparison: `IDLE` in `state == IDLE`.

        None if the value of `node` is unknown or may vary.
        """
        value, cells = self.flow.single(node), self.flow.cells(node)
        if not value or any(cell.is_parameter or len(cell.writes) > 1 for cell in cells):
            return None
        if is_membership and isinstance(value, Container):
            return self._listed(value)
        if is_membership and isinstance(value, Scope) and value.is_class:
            return [state for cls in value.family for state in self.owners.get(cls, ())]
        state = self.admit(value)
        return [state] if state else None

    def _listed(self, container: Container) -> list[KnownState] | None:
        items = self.flow.entries[container].items()
        nodes = (key if key and type(container.node) is ast.Dict else item for item, key in items)
        parts = [self.meant_by(n, is_membership=not self.flow.containers(n)) for n in nodes]
        is_fixed = parts and None not in parts and not isinstance(container.node, ast.Call)
        return [state for part in parts for state in part or ()] if is_fixed else None

    def _fits(self, value: Value) -> bool:
        if class_of(value) in self._excluded:
            return False
        if self._enums:
            return isinstance(value, Member) and value.enum in self._enums
        if class_of(value) in self._named:
            return isinstance(value, Object) and bool(value.name)
        kind = Object | Scope if self.are_objects else Constant
        return isinstance(value, kind) and bool(spelling(value))

    def _forms_of(self, value: Value) -> Iterator[Value]:
        cls = class_of(value)
        if isinstance(value, Member):
            yield from (value, Constant(value.name))
            yield from filter(spelling, self.flow.cell(value.enum, value.name).values)
        elif isinstance(value, Object) and value.name:
            yield from (Constant(value.name), value)
        elif cls:
            fields = (name for name in self.variable.identifying if name != "__class__")
            names = (own_value(self.flow, cls, name) for name in fields)
            yield from filter(None, names)
            yield from (Object(cls), cls, Constant(cls.name))
        else:
            yield value
