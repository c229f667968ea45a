"""The values that an expression may have, and the cells that hold them."""

import ast
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from msgspec import Struct

from visualizer.reading.flow.scopes import Scope
from visualizer.reading.flow.syntax import called, last_name

_MAPPING_MAKERS = {"dict", "defaultdict", "OrderedDict"}


@dataclass(frozen=True, slots=True)
class Constant:
    """A string or an integer."""

    value: str | int
    name: str = field(default="", compare=False)
    """The name of the constant, if it has one: `MENU` after `MENU = 0`."""


class Member(NamedTuple):
    """A member of an Enum: `State.IDLE`."""

    enum: Scope
    name: str


class Object(NamedTuple):
    """Any object of one class: `Idle()`."""

    cls: Scope
    name: str = ""
    """The `name` argument of the constructor, which tells objects apart: `State("idle")`."""


class Container(NamedTuple):
    """A dict, list, tuple, set or queue, known by the expression that makes it."""

    node: ast.AST

    @property
    def is_mapping(self) -> bool:
        maker = called(self.node) or last_name(self.node)
        return isinstance(self.node, ast.Dict | ast.DictComp) or maker in _MAPPING_MAKERS


class Opaque(Enum):
    """A value that the analysis does not follow."""

    VALUE = auto()
    HIDDEN = auto()
    """An object that is left out on purpose, or any value that is obtained from such an object."""
    __hash__ = object.__hash__  # An Enum's own is slow.


OPAQUE, HIDDEN = Opaque.VALUE, Opaque.HIDDEN
Value = Constant | Member | Object | Container | Scope | Opaque
ValueSet = dict[Value, None]
"""A set that keeps its order, so that reading is deterministic."""


class Part(Enum):
    """The name of a cell that holds many of a container's items or keys, and not just one."""

    ALL = auto()
    KEYS = auto()
    ADDED = auto()
    """The items whose key or position the source does not give."""
    __hash__ = object.__hash__


RESULT = "<result>"
SELF = "<self>"
CellKey = tuple[Scope | Container, str | int | Part]


class Cell(Struct, eq=False):
    """A place that holds values: a variable, a function's result, an attribute or an item."""

    owner: Scope | Container
    name: str | int | Part
    values: ValueSet = {}
    writes: dict[ast.AST, None] = {}
    """The expressions that are stored in it."""
    is_full: bool = False
    """Whether the cell has so many values that no more are added."""
    parts: tuple["Cell", ...] = ()
    """The cells that this cell combines, if it is a union of several."""

    @property
    def key(self) -> CellKey:
        """The cell's `(owner, name)`, which stays the same when the program is analysed again."""
        return self.owner, self.name

    @property
    def scope(self) -> Scope | None:
        return self.owner if isinstance(self.owner, Scope) else None

    @property
    def is_result(self) -> bool:
        return self.name == RESULT

    @property
    def is_temporary(self) -> bool:
        """Whether the cell is a local or a result, which lasts only as long as a call."""
        return isinstance(self.owner, Scope) and self.owner.is_function

    @property
    def is_local(self) -> bool:
        return self.is_temporary and not self.is_result

    @property
    def is_parameter(self) -> bool:
        return bool(self.scope and isinstance(self.scope.bound.get(str(self.name)), ast.arg))


class Hidden(Struct, frozen=True):
    """The objects to leave out, so that one object of a class can be followed alone."""

    calls: frozenset[ast.AST] = frozenset()
    """The calls that make other objects of the same class."""
    classes: frozenset[Scope] = frozenset()
    """The other subclasses of `bases`, in which the inherited `attributes` are hidden."""
    bases: frozenset[Scope] = frozenset()
    attributes: frozenset[str] = frozenset()

    def covers(self, cls: Scope | None, attribute: str) -> bool:
        if not cls or cls not in self.classes or attribute not in self.attributes:
            return False
        return cls.method(attribute) is None or cls.provider(attribute) in self.bases


def class_of(value: Value) -> Scope | None:
    """The class in which a value's attributes are found."""
    if isinstance(value, Object):
        return value.cls
    if isinstance(value, Member):
        return value.enum
    return value if isinstance(value, Scope) and value.is_class else None


def spelling(value: Value | None) -> str:
    """The short name or text of `value`, such as `IDLE` for `State.IDLE`, or "" if it has none."""
    if isinstance(value, Constant):
        return value.value if isinstance(value.value, str) else value.name or str(value.value)
    if isinstance(value, Object):
        return value.name or value.cls.name
    return value.name.rpartition(".")[2] if isinstance(value, Member | Scope) else ""
