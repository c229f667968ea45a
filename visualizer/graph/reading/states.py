"""The states of one machine: their spellings, and the code that belongs to each."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from visualizer.graph.reading import syntax
from visualizer.graph.reading.registries import Registry, spelling
from visualizer.graph.reading.scopes import Scope
from visualizer.graph.reading.values import (
    Box,
    Constant,
    Instance,
    Member,
    Part,
    Value,
    Values,
    class_of,
)
from visualizer.graph.reading.variable import Variable
from visualizer.names import hook_of


@dataclass(eq=False)
class Found:
    """One state."""

    value: Value
    forms: Values = field(default_factory=dict)
    """Every value that stands for it, the likeliest name first."""
    code: list[Scope] = field(default_factory=list)
    """Its class, or the functions that handle it."""
    node: ast.AST | None = None
    handled: bool = False
    """Whether any code is written for being in it."""


class States:
    def __init__(self, variable: Variable, values: Values) -> None:
        self.variable, self.flow = variable, variable.flow
        self.all: list[Found] = []
        self._forms: dict[Value, Found] = {}
        self._registries: dict[Box, Registry] = {}
        self.owners: dict[Scope, list[Found]] = defaultdict(list)
        """The states that each class or handler is for."""
        values = {value: None for value in values if spelling(value)}
        # Strings among members or objects are slips, or the states' names.
        self._kind = next(
            (k for k in (Member, Instance | Scope) if any(isinstance(v, k) for v in values)),
            Constant,
        )
        self._enums = {value.enum for value in values if isinstance(value, Member)}
        self._named = {value.cls for value in values if isinstance(value, Instance) and value.name}
        for value in [*self._members(), *values]:
            self.admit(value)
        self._add_tested()
        self._add_registered()
        self._add_relatives()
        self._add_named_handlers()

    def get(self, value: Value) -> Found | None:
        return self._forms.get(value)

    def admit(self, value: Value) -> Found | None:
        """The state that a value stands for: a new one, if it is of this machine's kind."""
        if value not in self._forms and self._fits(value):
            cls = class_of(value) if not isinstance(value, Member) else None
            state = Found(value if not cls or cls in self._named else Instance(cls))
            self.all.append(state)
            self._join(state, value)
        return self.get(value)

    def registry(self, box: Box) -> Registry:
        if box not in self._registries:
            self._registries[box] = Registry(self.flow, box)
        return self._registries[box]

    def meant_by(self, node: ast.AST, among: bool = False) -> list[Found] | None:
        """The states that one side of a comparison names. None where that varies."""
        values = list(self.flow.values(node))
        if len(values) != 1 or self.is_variable(node):
            return None
        (value,) = values
        if among and isinstance(value, Box):
            items = self.flow.entries[value]
            parts = [
                self.meant_by(key if isinstance(value.node, ast.Dict) and key else item)
                for item, key in items.items()
            ]
            return None if None in parts or not parts else [s for part in parts for s in part or ()]
        if among and isinstance(value, Scope):
            return [state for cls in value.family for state in self.owners.get(cls, ())]
        state = self.admit(value)
        return [state] if state else None

    def is_variable(self, node: ast.AST) -> bool:
        return any(cell.is_parameter or len(cell.writes) > 1 for cell in self.flow.cells(node))

    def _fits(self, value: Value) -> bool:
        if isinstance(value, Member):
            return value.enum in self._enums
        if class_of(value) in self._named:
            return isinstance(value, Instance) and bool(value.name)
        return isinstance(value, self._kind) and bool(spelling(value))

    def _join(self, state: Found, value: Value) -> None:
        """Make a value, and whatever names it, stand for a state."""
        code = value.cls if isinstance(value, Instance) else value
        if isinstance(code, Scope) and code not in state.code:
            state.code.append(code)
            state.node, state.handled = state.node or code.node, True
            self.owners[code].append(state)
        if isinstance(value, Member):
            state.node = value.enum.bound[value.name]
        for form in self._names(value):
            if self._forms.setdefault(form, state) is state:
                state.forms[form] = None

    def _names(self, value: Value) -> Iterator[Value]:
        cls = class_of(value)
        if isinstance(value, Member):
            yield from (value, Constant(value.name))
            yield from (v for v in self.flow.cell(value.enum, value.name).values if spelling(v))
        elif cls and isinstance(value, Instance) and value.name:
            yield from (value, Constant(value.name))
        elif cls:
            for attribute in self.variable.identifying:
                cell = self.flow.attribute(value, attribute)
                own = list(cell.values) if cell else []
                yield from own if len(own) == 1 and self._is_own(cls, own[0], attribute) else ()
            yield from (Instance(cls), cls, Constant(cls.name))
        else:
            yield value

    def _is_own(self, cls: Scope, value: Value, attribute: str) -> bool:
        """A name that several states inherit names none of them."""
        provider = cls.provider(attribute) or cls
        return bool(spelling(value)) and (provider is cls or len(provider.family) < 3)

    def _members(self) -> Iterator[Value]:
        for enum in (cls for cls in self.flow.index.classes if cls in self._enums):
            names = (name for name in enum.bound if name not in enum.defined and name[0] != "_")
            yield from (Member(enum, name) for name in names)

    def _add_tested(self) -> None:
        for test in self.flow.index.comparisons:
            for one, other in ((test.left, test.right), (test.right, test.left)):
                if self.variable.is_read_by(one):
                    for state in self.meant_by(other, test.among and one is test.left) or ():
                        state.node, state.handled = state.node or other, True

    def _add_registered(self) -> None:
        for lookup in self.flow.index.lookups:
            by_state = self.variable.is_read_by(lookup.key)
            for box in self.flow.boxes(lookup.container):
                if by_state or any(map(self.get, self.flow.cell(box, Part.ALL).values)):
                    self._add_registry(self.registry(box).items, by_state)

    def _add_registry(self, items: dict[Value, Value], by_state: bool) -> None:
        for key, item in items.items():
            if by_state and self._kind is not Constant and self.get(item) and self.get(key):
                continue  # A table of transitions.
            if by_state and (state := self.admit(key)):
                self._join(state, item)
            elif (state := self.get(item)) and len(set(items.values())) == len(items):
                self._join(state, key)

    def _add_relatives(self) -> None:
        """Classes that are written as states, though nothing leads to them."""
        known = [cls for cls in self.owners if cls.is_class]
        if self._kind is Constant or self._enums or not known:
            return
        bases = {base for cls in known for base in cls.lineage[1:]}
        shared = set.intersection(
            *({n for base in cls.lineage for n in base.defined} for cls in known)
        )
        for cls in self.flow.index.classes:
            related = bases.intersection(cls.lineage) or any(map(hook_of, cls.defined))
            alike = all(cls.method(name) for name in shared - {"__init__"})
            holds = self.variable.cell.scope in cls.family or cls.name == "Controller"
            if related and alike and shared and len(cls.family) == 1 and not holds:
                self.admit(Instance(cls))

    def _add_named_handlers(self) -> None:
        """Methods that `getattr(self, f"update_{self.state}")` picks."""
        for call in self.flow.index.calls:
            if syntax.called(call) != "getattr" or len(call.args) < 2:
                continue
            nodes = list(ast.walk(call.args[1]))
            if any(isinstance(node, ast.expr) and self.variable.is_read_by(node) for node in nodes):
                texts = [text for node in nodes if isinstance(text := syntax.literal(node), str)]
                for cls in filter(None, map(class_of, self.flow.values(call.args[0]))):
                    self._add_methods(cls, "".join(texts))

    def _add_methods(self, cls: Scope, affix: str) -> None:
        for state in self.all:
            for name in {spelling(form).lower() for form in state.forms}:
                if method := cls.method(affix + name) or cls.method(name + affix):
                    self._join(state, method)
