"""Finds the variables from which `Controller.state` takes its value."""

import ast

from visualizer.reading.flow import syntax
from visualizer.reading.flow.scopes import Scope
from visualizer.reading.flow.solver import ValueFlow
from visualizer.reading.flow.values import RESULT, SELF, Cell, Container, Object, class_of
from visualizer.reading.states.variable import MAX_STEPS, StateVariable, parallel_fields
from visualizer.reading.styles import derived, side_by_side, stack


def controller_variables(flow: ValueFlow) -> list[StateVariable]:
    """The variable of each machine in `Controller.state`. Empty if there is no Controller."""
    if not (controller := _controller(flow)):
        return []
    method = controller.method("state")
    shown = flow.cell(method, RESULT) if method else flow.cell(controller, "state")
    cells = side_by_side.by_key(flow, shown) or {"": shown}
    return [_variable(flow, cell, key) for key, cell in cells.items()]


def _controller(flow: ValueFlow) -> Scope | None:
    modules = flow.index.modules.named.values()
    named = filter(None, (flow.attribute(module, "Controller") for module in modules))
    return next(filter(None, (class_of(v) for cell in named for v in cell.values)), None)


def _variable(flow: ValueFlow, shown: Cell, key: str) -> StateVariable:
    cells = [shown]
    while len(cells) < MAX_STEPS and (behind := _behind(flow, cells[-1])) and behind not in cells:
        cells.append(behind)
    if _is_computed(flow, shown) and derived.is_derived(flow, shown):
        # The property may add states of its own to those of a variable that it reads.
        both = flow.union([cell for cell in cells if cell is cells[-1] or _is_computed(flow, cell)])
        return StateVariable(flow, both, *cells, shown=shown, key=key, is_derived=True)
    if not any(map(class_of, cells[-1].values)):
        # The setter keeps a name for show, and the object that does the work.
        fields = parallel_fields(flow, cells[-1])
        cells += [field for field in fields if any(map(class_of, field.values))][:1]
    holds_list = any(isinstance(value, Container) for value in shown.values)
    shown = cells[-1] if holds_list else shown
    copies = [c for c in reversed(cells) if not any(isinstance(v, Container) for v in c.values)]
    return StateVariable(flow, cells[-1], *copies, shown=shown, key=key)


def _is_computed(flow: ValueFlow, cell: Cell) -> bool:
    """Whether `cell` is worked out on demand: a function's result, or a temporary dict's item."""
    if isinstance(cell.owner, Container):
        return isinstance(cell.name, str) and not flow.cell_holding(cell.owner)
    return cell.is_result


def _behind(flow: ValueFlow, cell: Cell) -> Cell | None:
    """The variable that `cell` takes its value from, if `cell` is a property or a copy of one."""
    if items := stack.items_of(flow, cell) or stack.mirrored_by(flow, cell):
        return items
    found = {_first_variable(flow, node) for node in cell.writes if not syntax.is_none(node)}
    is_computed = _is_computed(flow, cell)
    if is_computed:
        found.discard(None)
        if not found and len(cell.writes) == 1:  # The variable that it gives never changes.
            found = {_cell_read(flow, node) for node in cell.writes}
    behind = found.pop() if len(found) == 1 else None
    if behind and not is_computed:
        # A request that is cleared once it is served is no copy of the state.
        cleared = (flow.index.scope_of[node] for node in behind.writes if syntax.is_none(node))
        return behind if all(scope.is_constructor for scope in cleared) else None
    return behind


def _first_variable(flow: ValueFlow, expression: ast.AST) -> Cell | None:
    """The cell of the outermost variable in `expression` whose value can change.

    For `self.current.name`, this is the cell of `current`.
    """
    nodes = [expression]
    for node in nodes:
        if (cell := _cell_read(flow, node)) and not cell.is_parameter:
            varies = len(cell.writes) > 1 or len(cell.values) > 1 or syntax.is_top(node)
            if cell.is_local or (cell.is_result and len(cell.writes) == 1):
                nodes += [write for write in cell.writes if write not in nodes][:MAX_STEPS]
            elif varies and not flow.containers(node) and not _is_inside_state(flow, node):
                return cell
        if isinstance(node, ast.IfExp):
            nodes += [node.body, node.orelse]
        else:
            nodes += [child for child in ast.iter_child_nodes(node) if child in flow.index.parent]
    return None


def _cell_read(flow: ValueFlow, node: ast.AST) -> Cell | None:
    """The one cell that `node` reads, or None if there is not exactly one.

    `node` may be a variable, a stack's top (`stack[-1]`) or a dict item (`game["state"]`).
    """
    if isinstance(node, ast.Subscript) and isinstance(key := syntax.literal(node.slice), str):
        dicts = [found for found in flow.containers(node.value) if found.is_mapping]
        cell = side_by_side.item_cell(flow, dicts, key) if dicts else None
        scopes = (flow.index.scope_of[write] for write in cell.writes) if cell else ()
        is_registry = not cell or all(s.is_constructor or not s.is_function for s in scopes)
        return None if is_registry else cell
    cells = [cell for cell in flow.cells(node) if cell.name != SELF]
    return cells[0] if len(cells) == 1 and cells[0].scope else stack.under_top(flow, node)


def _is_inside_state(flow: ValueFlow, node: ast.AST) -> bool:
    """Whether `node` seems to be an attribute of the current state, like `self.current.name`.

    It does if the part before the last dot may be any of several objects that have a `name`.
    """
    if not isinstance(node, ast.Attribute):
        return False
    named = (value for value in flow.values(node.value) if isinstance(value, Object))
    return sum(bool(value.name) for value in named) > 1
