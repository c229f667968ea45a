"""Pairs the events that one function sends, as in `handle("jump")`, with the tests for them."""

import ast
from collections.abc import Iterator
from functools import cache

from visualizer.model.names import words
from visualizer.reading.conditions.branches import GuardTest
from visualizer.reading.flow import syntax
from visualizer.reading.flow.values import Cell, Constant, Member, Value
from visualizer.reading.states.variable import StateVariable

_MAX_SENDERS = 500
_REQUESTS = {"next", "pending", "request", "requested"}


class EventSenders:
    """The places that send each event: a constant passed to a function, or returned by one."""

    def __init__(self, variable: StateVariable) -> None:
        self._flow, self._variable = variable.flow, variable
        self._sent_to = cache(self._find)

    def senders(self, test: GuardTest, through_fields: bool) -> list[ast.AST] | None:
        """The places that send what a test waits for. None if it is no test of an event."""
        for equality in filter(None, map(syntax.as_equality, syntax.conjuncts(test.shown))):
            if through_fields and not equality.negated and (posts := self._posts(equality.right)):
                return posts
            cell, wanted = self._carrier(equality.left), set(self._constants(equality.right))
            if cell and wanted and (sent := self._sent_to(cell, through_fields)):
                # An `else` stands for whatever none of the arms before it takes.
                wanted = self._tested(cell) if equality.negated and not test.held else wanted
                return [n for n, value in sent.items() if (value in wanted) != equality.negated]
        return None

    def _posts(self, kind: ast.AST) -> list[ast.AST]:
        """The calls `Event(DIED)`, if pygame's queue gets that kind of event in no other way."""
        cells = self._flow.cells(kind) if syntax.last_name(kind).isupper() else []
        holders = (self._flow.index.parent[node] for node in self._flow.uses.reads(cells))
        calls = [holder for holder in holders if isinstance(holder, ast.Call)]
        return [*calls] if all(syntax.called(call) == "Event" for call in calls) else []

    def _tested(self, carrier: Cell) -> set[Value]:
        tests = self._flow.index.equalities_near(self._flow.uses.reads([carrier, *carrier.parts]))
        own = (test for test in tests if self._carrier(test.left) is carrier)
        return {value for test in own for value in self._constants(test.right)}

    def _carrier(self, node: ast.AST) -> Cell | None:
        """The variable that holds the event, in `if event == "jump"`."""
        cells = self._flow.cells(node)
        if self._is_request(node):
            return self._flow.union(cells)
        return cells[0] if isinstance(node, ast.Name) and cells and _passes_on(cells[0]) else None

    def _is_request(self, node: ast.AST) -> bool:
        """Whether it is a field in which states leave a word: `self.scene.next_scene`."""
        if not isinstance(node, ast.Attribute) or not (cells := self._flow.cells(node)):
            return False
        is_own = self._variable.is_read_by(node.value)
        return bool(is_own or _REQUESTS.intersection(words(node.attr))) and not cells[0].is_result

    def _constants(self, node: ast.AST) -> Iterator[Value]:
        for item in getattr(node, "elts", [node]):
            values = self._flow.values(item)
            if len(values) == 1:
                yield from (value for value in values if isinstance(value, Constant | Member))

    def _find(self, carrier: Cell, through_fields: bool) -> dict[ast.AST, Value]:
        """Empty unless all that arrives is a constant, and comes straight from other functions."""
        found = {}
        nodes = list(carrier.writes) if through_fields or _passes_on(carrier) else []
        for node in nodes:
            cells, options = self._flow.cells(node), syntax.alternatives(node)
            is_request = through_fields and self._is_request(node)
            is_passed = is_request or any(cell.is_temporary for cell in cells)
            constant = None if is_passed else next(self._constants(node), None)
            if len(nodes) > _MAX_SENDERS:
                return {}
            if options or is_request or (cells and not constant and all(map(_passes_on, cells))):
                further = [*options, *(write for cell in cells for write in cell.writes)]
                nodes += [other for other in further if other not in nodes]
            elif constant and self._flow.index.scope_of[node] is not carrier.scope:
                found[node] = constant
            elif not syntax.is_none(node):
                return {}
        return found


def _passes_on(cell: Cell) -> bool:
    is_global = cell.scope and not cell.scope.parent
    return cell.is_temporary or bool(is_global and len(cell.writes) == 1)
