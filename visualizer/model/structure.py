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
    """The states that its objects are. An Enum has one for each of its `data`."""
    base: int | None = None
    """The position of its base in `ClassDiagram.classes`."""
    inherits: bool = True
    """Whether it names its base, and does not merely have the same methods."""


class ClassDiagram(Struct, frozen=True):
    """The context, and the classes of what its state variable holds."""

    context: ClassBox
    variable: str | None
    """Which of the context's data holds the state, if the source shows that."""
    classes: tuple[ClassBox, ...]
    """The classes: the interface or the Enum first, and each base before its subclasses."""
    context_scopes: tuple[str, ...] = ()
    """The classes whose methods are the context's: itself and its bases. "" is the module."""
    is_stack: bool = False

    @property
    def has_objects(self) -> bool:
        return self.classes[0].role not in ("enum", "values")

    def lineage(self, position: int) -> list[int]:
        """A class, and then its bases up to the interface."""
        found = [position]
        while (base := self.classes[found[-1]].base) is not None:
            found.append(base)
        return found

    def with_values(self, states: tuple[str, ...]) -> "ClassDiagram":
        """The diagram with the plain values that a run has shown, and the source does not."""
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
    """The other lines that change to it."""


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
