"""Indexes the reads of each cell, so that reading one machine need not search the whole program."""

import ast
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from visualizer.reading.flow.evaluation import Evaluator
from visualizer.reading.flow.scopes import Scope
from visualizer.reading.flow.values import OPAQUE, SELF, Cell, Container, Object, Part, class_of


class Uses:
    """The uses of each cell in a solved flow. They still hold once some objects are hidden."""

    def __init__(self, flow: Evaluator) -> None:
        self._flow = flow

    def reads(self, cells: Iterable[Cell]) -> list[ast.AST]:
        return [node for cell in cells for node in self._reads.get(cell.key, ())]

    def passed_on(self, node: ast.AST) -> list[ast.AST]:
        """The expressions that read the value of `node` later, via a local, parameter or result."""
        cells = (self._flow.cell(*key) for key in self._flow.receiving.get(node, ()))
        return self.reads(cell for cell in cells if cell.is_temporary and node in cell.writes)

    @cached_property
    def tables(self) -> dict[Container, list[ast.expr]]:
        """The keys looked up in each container that holds objects, classes or functions."""
        flow, found = self._flow, defaultdict(list)
        for lookup in flow.index.lookups:
            for container in flow.containers(lookup.container):
                found[container].append(lookup.key)
        items = {container: flow.cell(container, Part.ALL).values for container in found}
        return {c: found[c] for c in found if any(isinstance(v, Object | Scope) for v in items[c])}

    @cached_property
    def cells_holding(self) -> dict[Object, list[Cell]]:
        """Map each object to the fields, globals and string-keyed dict items that hold it."""
        found = defaultdict(list)
        for cell in self._flow.all_cells.values():
            if isinstance(cell.name, str) and cell.name != SELF and not cell.is_temporary:
                for value in cell.values:
                    if isinstance(value, Object):
                        found[value].append(cell)
        return found

    def attributes_of(self, classes: Iterable[Scope]) -> list[ast.Attribute]:
        """The expressions `a.b` in which `a` may be one of `classes`, or an object of one."""
        return list({node: None for cls in classes for node in self._attributes.get(cls, ())})

    @cached_property
    def _attributes(self) -> dict[Scope | None, list[ast.Attribute]]:
        found = defaultdict(list)
        for node in self._flow.index.attributes:
            for value in self._flow.receivers(node):
                found[class_of(value)].append(node)
        return found

    @cached_property
    def foreign_writes(self) -> dict[str, list[ast.AST]]:
        """The values that are assigned to each attribute of a library's object, or to a class."""
        flow, found = self._flow, defaultdict(list)
        for target, value in flow.index.assignments:
            if isinstance(target, ast.Attribute) and type(flow.index.parent[target]) is ast.Assign:
                if target.attr == "__class__" or OPAQUE in flow.values(target.value):
                    found[target.attr].append(value)
        return found

    @cached_property
    def _reads(self) -> dict[object, list[ast.AST]]:
        found: dict[object, list[ast.AST]] = defaultdict(list)
        for node in self._flow.index.parent:
            if type(node) in (ast.Name, ast.Attribute, ast.Subscript, ast.Call):
                for cell in self._flow.cells(node):
                    found[cell.key].append(node)
        return found
