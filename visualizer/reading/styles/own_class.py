"""An object whose class is its state: `self.__class__ = Open`."""

import ast
from collections import defaultdict
from collections.abc import Iterator

from visualizer.reading.flow.scopes import Scope
from visualizer.reading.flow.solver import ValueFlow
from visualizer.reading.flow.values import Cell
from visualizer.reading.states.variable import StateVariable

NAME = "__class__"


def changing_classes(flow: ValueFlow) -> Iterator[StateVariable]:
    """Make a state variable for each class hierarchy that assigns to `__class__`.

    Classes that have neither a base nor a subclass all share one variable.
    """
    families: dict[Scope | None, dict[Scope, Cell]] = defaultdict(dict)
    for cls in flow.index.classes if NAME in flow.index.assigned else ():
        if (cell := flow.cell(cls, NAME)).writes:
            root = cls.lineage[-1]
            families[root if root.family[1:] else None][cls] = cell
    for base, cells in families.items():
        writes: dict[ast.AST, None] = {w: None for cell in cells.values() for w in cell.writes}
        values = {value: None for write in writes for value in flow.values(write)}
        for cls in (cls for cls in cells if cls in values or not base):
            # To make an object of a state's class is to start in that state.
            for call in flow.makings(cls):
                writes[call] = values[cls] = None
        owner = base or next(iter(cells))
        yield StateVariable(flow, Cell(owner, NAME, values, writes, parts=(*cells.values(),)))
