"""A stack of states: `self.stack.append(Pause())` pushes, and `self.stack.pop()` goes back."""

import ast
from collections.abc import Iterator

from visualizer.model.names import words
from visualizer.reading.conditions.branches import GuardTest
from visualizer.reading.conditions.call_paths import CallPaths
from visualizer.reading.flow import syntax
from visualizer.reading.flow.scopes import Scope
from visualizer.reading.flow.solver import ValueFlow
from visualizer.reading.flow.values import HIDDEN, OPAQUE, Cell, Container, Part, spelling
from visualizer.reading.states.variable import is_other_time


def items_of(flow: ValueFlow, owner: Cell) -> Cell | None:
    """The cell of the items of the list or deque in `owner`. None if `owner` holds neither."""
    lists = [v for v in owner.values if isinstance(v, Container) and not v.is_mapping]
    if not lists or any(map(spelling, owner.values)):
        return None
    # `[state.name for state in self.stack]` shows another list.
    loops = (loop for found in lists for loop in getattr(found.node, "generators", ()))
    lists = [inner for loop in loops for inner in flow.containers(loop.iter)] or lists
    # `list(self.stack)` is a copy that nothing is kept in.
    kept = [found for found in lists if flow.cell_holding(found)] or lists
    return flow.union([flow.cell(found, Part.ALL) for found in kept])


def under_top(flow: ValueFlow, node: ast.AST) -> Cell | None:
    """The cell of all the items of `stack`, if `node` is `stack[-1]`. Otherwise None."""
    cells = flow.cells(node) if syntax.is_top(node) else []
    return flow.union(cells) if cells else None


def mirrored_by(flow: ValueFlow, cell: Cell) -> Cell | None:
    """The cell of the stack whose top is copied to `cell`, as by `self.state = self.stack[-1]`."""
    for items in filter(None, (under_top(flow, write) for write in cell.writes)):
        storage = flow.cell_holding(items.owner) if isinstance(items.owner, Container) else None
        is_history = any(cell in flow.cells(write) for write in items.writes)
        if not is_history and not (storage and is_other_time(storage)):
            return items
    return None


class StackOperations:
    """The pushes and pops of one machine's stack. A flat machine has none."""

    def __init__(self, paths: CallPaths) -> None:
        self._paths, self._variable = paths, paths.states.variable
        self._flow, self._index = paths.states.flow, paths.states.flow.index
        cells = self._variable.copies if self._variable.is_stack else ()
        self._lists = {cell.owner for cell in cells if cell.name is Part.ALL}
        removals = dict(self._removals()) if self._lists else {}
        self._removing = {
            self._index.statement(call) for node in removals for call in self._with_calls(node)
        }
        self._pops = [node for node, is_pop in removals.items() if is_pop]
        self._replaced: set[ast.AST] = set()
        """The statements that remove a state only to make room for another."""
        self.pop_requests = {pop: self._senders(pop) for pop in self._pops}
        """For each pop under a test like `result == "pop"`, the places where states give "pop"."""

    def is_push(self, write: ast.AST) -> bool:
        """Whether `write` pushes a state, rather than replacing the top state or the stack."""
        outer = self._index.parent[write]
        if isinstance(outer, ast.List | ast.Tuple):
            if any(isinstance(i, ast.Starred) and self._is_list(i.value) for i in outer.elts):
                return True
            outer = self._index.parent[outer]
        is_method = isinstance(outer, ast.Call) and isinstance(outer.func, ast.Attribute)
        is_added = isinstance(outer, ast.AugAssign) or (
            is_method and syntax.called(outer) != "deque"
        )
        return bool(self._lists) and is_added

    def is_kept(self, write: ast.AST) -> bool:
        """Whether `write` only copies the stack: `*self.stack` in `[*self.stack, Pause()]`."""
        return isinstance(write, ast.Starred) and self._is_list(write.value)

    def replaces(self, node: ast.AST) -> bool:
        """Whether the stack's top state is always removed before `node` runs.

        Such a removal is noted, so that `ways_back` leaves it out.
        """
        found = {s for s in self._before(node) if s in self._removing}
        self._replaced |= found
        return bool(found)

    def ways_back(self) -> Iterator[ast.AST]:
        """The expressions that ask for a pop. Call this only after the pushes have been traced."""
        for pop in self._pops:
            for node in self.pop_requests[pop] or [pop]:
                yield from self._outermost(node, ())

    def unreadable(self) -> Iterator[ast.AST]:
        """The places that change the stack in a way that cannot be read: `stack.remove(state)`."""
        for call in self._index.calls if self._lists else ():
            if isinstance(call.func, ast.Attribute) and self._is_list(call.func.value):
                is_inside = call.func.attr in ("pop", "popleft") and call not in self._pops
                if is_inside or call.func.attr in ("remove", "reverse", "rotate", "sort"):
                    yield call
        storage = self._variable.storage if self._lists else None
        yield from (
            n for n in (storage.writes if storage else ()) if OPAQUE in self._flow.values(n)
        )

    def _is_list(self, node: ast.AST) -> bool:
        return bool(self._lists.intersection(self._flow.containers(node)))

    def _removals(self) -> Iterator[tuple[ast.AST, bool]]:
        """The places that remove states from the stack, each paired with whether it is a pop."""
        for call in self._index.calls:
            if isinstance(call.func, ast.Attribute) and self._is_list(call.func.value):
                if call.func.attr == "clear":
                    yield call, False
                elif call.func.attr == "pop" and [*map(ast.unparse, call.args)] in ([], ["-1"]):
                    yield call, True
        for target in self._index.deletions:
            if isinstance(target, ast.Subscript) and self._is_list(target.value):
                yield self._index.statement(target), syntax.is_top(target)
        for target, value in self._index.assignments:
            if isinstance(value, ast.Subscript) and self._is_list(value.value):
                is_stored = not any(cell.is_temporary for cell in self._flow.cells(target))
                if is_stored and ast.unparse(value.slice) == ":-1":
                    yield value, True

    def _own_tests(self, node: ast.AST) -> list[GuardTest]:
        """The guards of `node`, except those that only ask how deep the stack is."""
        tests = self._paths.branches.condition(node).tests
        return [test for test in tests if not self._is_depth_test(test.node)]

    def _callers(self, node: ast.AST) -> list[ast.AST]:
        """The calls of the function around `node`, if that is a setter like `machine.pop()`."""
        scope = self._index.scope_of[node]
        calls = list(self._flow.callers.get(scope, ()))
        is_handler = self._paths.running(scope) is not None and not all(
            self._paths.is_direct(call, scope)
            and syntax.called(call) != self._index.scope_of[call].name
            for call in calls
        )
        is_guarded = self._own_tests(node) or self._paths.branches.condition(node).sources.narrows
        return [] if is_handler or is_guarded else calls

    def _with_calls(self, node: ast.AST) -> list[ast.AST]:
        found = [node]
        for inner in found:
            found += [call for call in self._callers(inner) if call not in found]
        return found

    def _outermost(self, node: ast.AST, inner: tuple[ast.AST, ...]) -> Iterator[ast.AST]:
        if self._index.statement(node) in self._replaced or node in inner:
            return
        callers = self._callers(node)
        if not callers and not self._is_unused(self._index.scope_of[node]):
            yield node
        for call in callers:
            yield from self._outermost(call, (*inner, node))

    def _is_unused(self, function: Scope) -> bool:
        """Whether `function` is a method like `pop_state` that this machine never calls."""
        if self._flow.callers.get(function) or self._paths.running(function) is not None:
            return False
        calls = (call for call in self._index.calls if syntax.called(call) == function.name)
        return "pop" in words(function.name) or any(HIDDEN in self._flow.values(c) for c in calls)

    def _before(self, node: ast.AST) -> Iterator[ast.AST]:
        """The statements that run before `node` in its function.

        Tests of the stack's depth, such as `if self.stack:`, are assumed to hold.
        """
        if not self._removing:
            return
        for outer in self._index.ancestors(node):
            if outer is self._index.scope_of[node].node:
                return
            block = self._index.block(outer) if isinstance(outer, ast.stmt) else [outer]
            for earlier in block[: block.index(outer)]:
                yield earlier
                if isinstance(earlier, ast.If | ast.While) and self._is_depth_test(earlier.test):
                    yield from earlier.body

    def _is_depth_test(self, test: ast.expr) -> bool:
        """Whether `test` only checks the depth (`len(stack) > 1`) or that a state is current."""
        match test:
            case ast.Compare(left, _, [ast.Constant(None | int())]) | ast.UnaryOp(ast.Not(), left):
                return self._is_depth_test(left)
            case ast.Call(ast.Name("len"), [inner]):
                return self._is_list(inner)
        return self._is_list(test) or self._variable.is_read_by(test)

    def _senders(self, pop: ast.AST) -> list[ast.AST]:
        tests = [test for call in self._with_calls(pop) for test in self._own_tests(call)]
        equality = syntax.as_equality(tests[-1].shown) if tests else None
        if not equality or equality.negated or equality.left not in self._index.parent:
            return []
        found, nodes = [], [equality.left]
        for node in nodes:
            if ast.dump(node) == ast.dump(equality.right):
                found.append(node)
                continue
            writes = (write for cell in self._flow.cells(node) for write in cell.writes)
            further = [*syntax.alternatives(node), *writes]
            nodes += [n for n in further if n not in nodes and isinstance(n, ast.expr)]
        places = (call for node in found for call in self._with_calls(node))
        by_states = any(self._paths.running(self._index.scope_of[call]) for call in places)
        # An event that is passed in, as in `handle("escape")`, is a guard and no request.
        is_passed = any(cell.is_parameter for cell in self._flow.cells(equality.left))
        return list(found) if by_states and not is_passed else []
