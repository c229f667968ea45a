"""Pairs the events that one function sends, as in `handle("jump")`, with the tests for them."""

import ast
from collections.abc import Iterator
from functools import cache

from visualizer.model.names import words
from visualizer.reading.conditions.branches import GuardTest
from visualizer.reading.flow import syntax
from visualizer.reading.flow.values import OPAQUE, Cell, Constant, Container, Member, Value
from visualizer.reading.states.known import KnownStates

_MAX_SENDERS = 500
_REQUESTS = {"next", "pending", "request", "requested"}


class EventSenders:
    """Finds the places that send an event, which is a constant passed to or from a function."""

    def __init__(self, states: KnownStates) -> None:
        self._states, self._flow, self._variable = states, states.flow, states.variable
        self.computed: dict[ast.AST, None] = {}
        """The expressions by which states send events that the source does not spell out."""
        self._sent_to = cache(self._find)

    def senders(self, test: GuardTest, through_fields: bool) -> list[ast.AST] | None:
        """The places that send the event which `test` checks for. None if there is no event."""
        for equality in _equalities(test):
            if through_fields and not equality.negated and (posts := self._posts(equality.right)):
                return posts
            cell, wanted = self._carrier(equality.left), set(self._constants(equality.right))
            is_open = through_fields or bool(cell and self._picks_scene(cell))
            if cell and wanted and (sent := self._sent_to(cell, is_open)):
                # An `else` stands for whatever none of the arms before it takes.
                wanted = self._tested(cell) if equality.negated and not test.held else wanted
                computed = [node for node, value in sent.items() if value is OPAQUE]
                asking = (n for n, value in sent.items() if (value in wanted) != equality.negated)
                if spelt := [node for node in asking if node not in computed]:
                    self.computed |= dict.fromkeys(computed)
                return spelt or computed
        return self._passing_flag(test.shown)

    def _passing_flag(self, test: ast.expr) -> list[ast.AST] | None:
        """The calls like `end(True)` that meet a test of a parameter, `if won`.

        None unless every call passes True or False, and some pass each.
        """
        is_negated = isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not)
        flag = test.operand if isinstance(test, ast.UnaryOp) and is_negated else test
        cells = self._flow.cells(flag) if isinstance(flag, ast.Name) else []
        if len(cells) != 1 or not (cells[0].is_parameter and cells[0].scope):
            return None
        callers = self._flow.callers.get(cells[0].scope, {})
        given = {call: arguments.get(str(cells[0].name)) for call, arguments in callers.items()}
        flags = [getattr(node, "value", None) for node in (*given.values(), *cells[0].writes)]
        if not all(type(one) is bool for one in flags) or len(set(flags)) < 2:
            return None
        return [call for call, one in zip(given, flags, strict=False) if one != is_negated]

    def is_told_by_states(self, test: GuardTest) -> bool:
        """Whether the event that `test` checks for is sent by the states, and so not by a user."""
        cells = filter(None, (self._carrier(equality.left) for equality in _equalities(test)))
        return any(self._is_in_state(n) for cell in cells for n in self._sent_to(cell, True))

    def _picks_scene(self, carrier: Cell) -> bool:
        """Whether `carrier` seems to name a state to create, like `name` in `game.change(name)`.

        Any parameter of a context's method is taken to do so, if the states are objects.
        """
        is_setter = (
            carrier.is_parameter
            and carrier.scope
            and carrier.scope.owner in self._variable.contexts
        )
        return bool(is_setter and self._states.are_objects) and self._variable.key is None

    def _posts(self, kind: ast.AST) -> list[ast.AST]:
        """The calls like `Event(DIED)` that make a pygame event of `kind`.

        Empty if another call takes `kind`, and so may put such an event on the queue too.
        """
        cells = self._flow.cells(kind) if syntax.last_name(kind).isupper() else []
        parents = (self._flow.index.parent[node] for node in self._flow.uses.reads(cells))
        calls = [outer for outer in parents if isinstance(outer, ast.Call)]
        return [*calls] if all(syntax.called(call) == "Event" for call in calls) else []

    def _tested(self, carrier: Cell) -> set[Value]:
        tests = self._flow.index.equalities_near(self._flow.uses.reads([carrier, *carrier.parts]))
        own = (test for test in tests if self._carrier(test.left) is carrier)
        return {value for test in own for value in self._constants(test.right)}

    def _carrier(self, node: ast.AST) -> Cell | None:
        """The cell that `node` reads, if it carries events, like `event` in `event == "jump"`."""
        node = node.target if isinstance(node, ast.NamedExpr) else syntax.as_attribute(node) or node
        cells = self._flow.cells(node)
        if self._is_request(node):
            return self._flow.union(cells)
        # One function's result is a fact that it looks up. Those of the states are their answers.
        results = [cell.owner.node for cell in cells if cell.is_result]
        is_word = not results or (len(results) > 1 and all(map(self._is_in_state, results)))
        is_passed = cells and is_word and all(map(self._passes_on, cells))
        return self._flow.union(cells) if is_passed else None

    def _is_in_state(self, node: ast.AST) -> bool:
        return self._states.has_class(self._flow.index.class_around(node))

    def _passes_on(self, cell: Cell) -> bool:
        """Whether `cell` only passes an event on, rather than keeping a value such as a setting."""
        if isinstance(cell.owner, Container):
            is_returned = isinstance(self._flow.index.parent.get(cell.owner.node), ast.Return)
            return is_returned or self._is_in_state(cell.owner.node)
        if _is_variable(cell):
            return True
        given = [w for w in cell.writes if not syntax.is_none(w) and syntax.literal(w) != ""]
        is_cleared = len(cell.writes) - len(given) > 1 and any(map(self._is_in_state, given))
        return is_cleared or (bool(given) and all(map(self._is_relayed, given)))

    def _is_relayed(self, node: ast.AST) -> bool:
        """Whether `node` is a call's result, or a constructor parameter only states pass in."""
        cells = [cell for cell in self._flow.cells(node) if cell.is_parameter]
        makers = [cell.scope for cell in cells if cell.scope and cell.scope.is_constructor]
        calls = [call for maker in makers for call in self._flow.callers.get(maker, ())]
        is_handed = bool(calls) and all(map(self._is_in_state, calls))
        return is_handed or bool(self._flow.functions(syntax.callee(node)))

    def _is_request(self, node: ast.AST) -> bool:
        """Whether an expression is a field where states leave a request: `scene.next_scene`."""
        if not isinstance(node, ast.Attribute) or not (cells := self._flow.cells(node)):
            return False
        is_returned = isinstance(self._flow.index.parent[node], ast.Return)
        is_own = self._variable.is_read_by(node.value) or (is_returned and self._is_in_state(node))
        return bool(is_own or _REQUESTS.intersection(words(node.attr))) and not cells[0].is_result

    def _constants(self, node: ast.AST) -> Iterator[Value]:
        for item in getattr(node, "elts", [node]):
            if isinstance(value := self._flow.single(item), Constant | Member):
                yield value

    def _find(self, carrier: Cell, through_fields: bool) -> dict[ast.AST, Value]:
        """Find the constants, such as `"jump"`, that reach the cell `carrier`, keyed by expression.

        Empty if anything else may arrive there. If `through_fields`, a value that a state computes
        is allowed too, and maps to `OPAQUE`.
        """
        found: dict[ast.AST, Value] = {}
        passes_on = self._passes_on if through_fields else _is_variable
        nodes = list(carrier.writes) if through_fields or _is_variable(carrier) else []
        for node in nodes:
            cells, options = self._flow.cells(node), syntax.alternatives(node)
            is_request = through_fields and self._is_request(node)
            is_passed = is_request or any(cell.is_temporary for cell in cells)
            constant = None if is_passed else next(self._constants(node), None)
            if len(nodes) > _MAX_SENDERS:
                return {}
            if options or is_request or (cells and not constant and all(map(passes_on, cells))):
                further = [*options, *(write for cell in cells for write in cell.writes)]
                nodes += [other for other in further if other not in nodes]
            elif constant and self._flow.index.scope_of[node] is not carrier.scope:
                found[node] = constant
            elif syntax.is_none(node) or (through_fields and _is_blank(node)):
                continue
            elif through_fields and self._is_in_state(node):
                found[node] = OPAQUE
            else:
                return {}
        return found if set(found.values()) != {OPAQUE} else {}


def _equalities(test: GuardTest) -> Iterator[syntax.Equality]:
    """Yield the equalities that `test` requires, treating `a == 1 or a == 2` as `a in (1, 2)`."""
    for part in syntax.conjuncts(test.shown):
        options = part.values if isinstance(part, ast.BoolOp) else []
        found = [e for e in map(syntax.as_equality, options) if e and not e.negated]
        if len(found) == len(options) and len({ast.dump(e.left) for e in found}) == 1:
            items = [item for e in found for item in getattr(e.right, "elts", [e.right])]
            if isinstance(getattr(part, "op", None), ast.Or):
                yield syntax.Equality(found[0].left, ast.Tuple(items), is_membership=True)
        elif equality := syntax.as_equality(part):
            yield equality


def _is_blank(node: ast.AST) -> bool:
    """Whether `node` is `True`, `False` or `""`, none of which names a state."""
    return isinstance(node, ast.Constant) and node.value in (True, False, "")


def _is_variable(cell: Cell) -> bool:
    is_global = cell.scope and not cell.scope.parent
    return cell.is_temporary or bool(is_global and len(cell.writes) == 1)
