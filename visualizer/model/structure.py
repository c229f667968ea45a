"""How a machine is written: its classes, and the lines of each state."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from visualizer.model.machine import Place

Role = Literal[
    "context", "interface", "implied interface", "base", "superstate", "state", "enum", "values"
]


class ClassBox(Struct, frozen=True):
    """One box of a class diagram."""

    name: str
    """The class's name, which is dotted if it is inside another."""
    role: Role
    data: tuple[str, ...] = ()
    methods: tuple[str, ...] = ()
    states: tuple[str, ...] = ()
    """The states that the class's objects stand for. An Enum has a state for each `data` item."""
    base: int | None = None
    """The position of the base class in `ClassDiagram.classes`."""
    inherits: bool = True
    """Whether the class really inherits from `base`, rather than just having the same methods."""


class ClassDiagram(Struct, frozen=True):
    """A diagram of a machine's context class, and the classes of the states that it holds."""

    context: ClassBox
    variable: str | None
    """The item of `context.data` that holds the state, if the source shows which."""
    classes: tuple[ClassBox, ...]
    """The classes: the interface or the Enum first, and each base before its subclasses."""
    context_scopes: tuple[str, ...] = ()
    """The context's class and its bases, whose methods count as the context's. "" is the module."""
    is_stack: bool = False
    variable_type: str = ""
    """The type of `variable`, or "" if the source does not show it."""

    @property
    def has_objects(self) -> bool:
        return self.classes[0].role not in ("enum", "values")

    def lineage(self, position: int) -> list[int]:
        """The positions in `classes` of the class at `position` and its bases, nearest first."""
        found = [position]
        while (base := self.classes[found[-1]].base) is not None:
            found.append(base)
        return found

    def with_values(self, states: tuple[str, ...]) -> "ClassDiagram":
        """Return the diagram with any of `states` that it lacks added to it.

        A run may reach states that the source does not show. Only a diagram of plain values, such
        as strings, is extended.
        """
        box = self.classes[0]
        if box.role != "values" or set(states) <= set(box.states):
            return self
        every = tuple(dict.fromkeys((*box.states, *states)))
        return replace(self, classes=(replace(box, data=every, states=every),))

    def class_of(self, state: str | None) -> int | None:
        return next((n for n, box in enumerate(self.classes) if state in box.states), None)


class StateCode(Struct, frozen=True):
    """The lines in which one state is written."""

    lines: frozenset[Place] = frozenset()
    """The lines that define the state, run only in it, set it up or clean it up."""
    ways_in: frozenset[Place] = frozenset()
    """The lines elsewhere that change to the state."""


class Structure(Struct, frozen=True):
    """The classes and lines of one machine, as the source has them."""

    diagram: ClassDiagram
    code: dict[str, StateCode]
    """The code of each state."""

    def renamed(self, name: Callable[[str], str | None]) -> "Structure":
        boxes = (
            replace(box, states=tuple(name(state) or state for state in box.states))
            for box in self.diagram.classes
        )
        code = {name(state) or state: code for state, code in self.code.items()}
        return Structure(replace(self.diagram, classes=tuple(boxes)), code)
