"""A target that is stored for later: `self.next = "walk"`, a queue, or `self.previous`."""

import ast
from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from visualizer.model.names import hook_of
from visualizer.reading.conditions.call_paths import CallPath, CallPaths
from visualizer.reading.conditions.narrowing import only
from visualizer.reading.flow import syntax
from visualizer.reading.flow.index import SourceIndex
from visualizer.reading.flow.scopes import Scope
from visualizer.reading.flow.values import Cell, Container, Part
from visualizer.reading.origins import Origin
from visualizer.reading.states.known import KnownStates


def follow_stored(paths: CallPaths, origin: Origin, cells: list[Cell]) -> Iterator[Origin]:
    """Follow a read of a field or a container back to what is stored there."""
    states = paths.states
    owners: dict[ast.AST, list[Cell]] = defaultdict(list)
    for cell in cells:
        for value in _not_overwritten(paths, cell, _stored_in(states, cell)):
            if not _is_for_another(states, value):
                owners[value].append(cell)
    listed = _is_listed(states, origin.node)
    keyed = listed and any(not isinstance(cell.name, Part) for cell in cells)
    found = paths.along(origin.places) if origin.taken else []
    is_nearer = not origin.taken or any(path.condition.sources & origin.allowed for path in found)
    reader = states.flow.index.scope_of[origin.node]
    stored = replace(
        origin.leaving(paths, origin.node),
        taken=origin.places if is_nearer else origin.taken,
        listed=origin.listed or listed,
        keyed=origin.keyed or keyed,
        builds=origin.builds or (reader.is_constructor and paths.is_context(reader.owner)),
    )
    for value, held_in in owners.items():
        # A state's own field speaks for that state only.
        classes = (cell.scope or _maker(states, cell) for cell in held_in)
        own = [state for cls in classes if cls for state in states.owners.get(cls, ())]
        yield replace(stored, node=value, allowed=stored.allowed & only(own) or stored.allowed)


def menus(paths: CallPaths, cursor: ast.expr, lists: list[Container]) -> list[Cell]:
    """The cells of the menu items that a lookup like `self.items[self.cursor]` picks from.

    Empty unless the lookup, or each list, belongs to a single state.
    """
    flow = paths.states.flow
    running = paths.running(flow.index.scope_of[cursor])
    if not running or not syntax.last_name(cursor):
        return []
    cells = [flow.cell(found, Part.ALL) for found in lists]
    makers = [_maker(paths.states, cell) for cell in cells]
    if None in makers:
        return cells if len(running.states) == 1 else []
    return [cell for cell, cls in zip(cells, makers, strict=True) if cls in paths.states.owners]


def _maker(states: KnownStates, items: Cell) -> Scope | None:
    """The class that creates a list and keeps it in a field, given the cell of the list's items.

    None if there is no such class, or if it has subclasses.
    """
    cls = states.flow.index.class_around(items.owner.node)
    owner = states.flow.cell_holding(items.owner) if isinstance(items.owner, Container) else None
    return cls if cls and owner and owner.scope is cls and len(cls.family) == 1 else None


def is_setting(states: KnownStates, origin: Origin) -> bool:
    """Whether a constructor or class body presets `origin` as a target: `self.next = "menu"`."""
    scope = states.flow.index.scope_of[origin.places[0]]
    return bool(origin.taken) and (scope.is_class or scope.is_constructor)


def counts_where_used(
    paths: CallPaths, origin: Origin, named: list[CallPath], is_row: bool
) -> bool:
    """Whether a target saved by `self.next = "menu"` takes its guards from where it is read.

    Otherwise they come from the code that saves it.
    """
    if not origin.taken or not named:
        return False
    index = paths.states.flow.index
    if is_setting(paths.states, origin) and paths.running(index.scope_of[origin.use]):
        return True
    is_data = is_row or isinstance(index.parent[origin.node], ast.List | ast.Tuple | ast.Dict)
    if origin.listed and is_data and _is_beside(index, origin.use, {index.statement(origin.node)}):
        return True  # `moves = ["kick", "punch"]`, to pick from further down.
    is_prepared = all(path.condition.at_start for path in named)
    if _is_another_machine(paths, origin, named):
        return True
    if not origin.allowed.all_but:
        return is_prepared or not any(path.condition.sources & origin.allowed for path in named)
    return is_prepared and origin.listed and is_data


def _is_another_machine(paths: CallPaths, origin: Origin, named: list[CallPath]) -> bool:
    """Whether the field that holds the next state, like `self.next`, is a state variable itself.

    It does if it is set under tests of its own value, and not always under tests of this machine's
    state.
    """
    flow = paths.states.flow
    nodes = {test.node for path in named for test in path.condition.tests}
    tests = filter(None, (syntax.as_equality(part) for node in nodes for part in ast.walk(node)))
    tested = {cell for t in tests if not syntax.is_none(t.right) for cell in flow.cells(t.left)}
    is_free = not all(path.condition.sources.narrows for path in named)
    return is_free and not tested.isdisjoint(flow.cells(origin.taken[-1]))


def released(paths: CallPaths, origin: Origin) -> list[tuple[ast.AST, CallPath]] | None:
    """Find the writes like `self.done = True` that trigger a change to a preset next state.

    Each write is paired with a call path to it. None if `origin` waits for no such flag.
    """
    flow, index = paths.states.flow, paths.states.flow.index
    scope = index.scope_of[origin.places[0]]
    is_entering = hook_of(scope.name) == "enter"
    is_preset = is_setting(paths.states, origin) or (origin.taken and is_entering)
    if not (is_preset and paths.running(scope)):
        return None
    tests = (t.shown for path in paths.along(origin.taken) for t in path.condition.tests)
    is_current = paths.states.variable.is_read_by
    flags = [test for test in tests if isinstance(test, ast.Attribute) and is_current(test.value)]
    raised = dict.fromkeys(w for flag in flags for c in flow.cells(flag) for w in c.writes)
    if not raised or any(cell.is_result for flag in flags for cell in flow.cells(flag)):
        return None
    own = index.statement(origin.places[0])
    is_raised = any(index.statement(write) in index.block(own) for write in raised)
    if is_raised and paths.branches.condition(origin.places[0]).tests:
        return None  # It is no preset, but a request that raises the flag at once.
    requests = {index.statement(w) for cell in flow.cells(origin.taken[-1]) for w in cell.writes}
    requests.discard(own)
    return [
        (write, path)
        for write in raised
        if getattr(write, "value", True) and not _is_for_another(paths.states, write)
        for path in paths.along([write])
        if not any(_is_beside(index, node, requests) for node in (write, path.site) if node)
    ]


def _is_for_another(states: KnownStates, value: ast.AST) -> bool:
    """Whether `value` is assigned to a field of another machine's current state.

    An example is `self.state.next = "run"`, where `self` is not this machine's context.
    """
    variable = states.variable
    match states.flow.index.target_of.get(value):
        case ast.Attribute(ast.Attribute(_, name) as receiver) if name == variable.cell.name:
            cells = states.flow.cells(receiver)
            return bool(cells) and all(
                cell.scope not in variable.contexts and cell not in variable.copies
                for cell in cells
            )
    return False


def _is_beside(index: SourceIndex, node: ast.AST, statements: set[ast.AST]) -> bool:
    """Whether any of `statements` is in a block that encloses `node`, in the same function."""
    around = index.ancestors_in_scope(node)
    return any(statements.intersection(index.block(n)) for n in around if isinstance(n, ast.stmt))


def _not_overwritten(paths: CallPaths, cell: Cell, values: list[ast.AST]) -> list[ast.AST]:
    """A field's values, without those that a later constructor or enter hook overwrites."""
    index, cls = paths.states.flow.index, cell.scope
    order = {}
    for value in values if cls and cls.is_class and len(values) > 1 else ():
        scope = index.scope_of[value]
        is_certain = index.parent[index.statement(value)] is scope.node
        if cls and scope.owner in cls.lineage and is_certain:
            is_entering = hook_of(scope.name) == "enter" and cls.method(scope.name) is scope
            if is_entering or scope.is_constructor:
                order[value] = is_entering, -cls.lineage.index(scope.owner), index.place(value)
    lost = sorted(order, key=order.__getitem__)[:-1]
    return [value for value in values if value not in lost]


def _stored_in(states: KnownStates, cell: Cell) -> list[ast.AST]:
    current = [value for value in cell.writes if states.variable.is_read_by(value)]
    others = [value for value in cell.writes if not states.variable.is_read_by(value)]
    if not cell.scope or not current:
        return list(cell.writes)
    scopes = (states.flow.index.scope_of[v] for v in others if states.flow.values(v))
    takes_requests = any(scope.is_function and not scope.is_constructor for scope in scopes)
    # Among requests, `self.next = self.state` says to stay. Alone, it remembers the state.
    return others if takes_requests else current


def _is_listed(states: KnownStates, node: ast.AST) -> bool:
    """Whether `node` is a lookup, `rows[i]`, or a field of a looked-up item, `row.target`."""
    if not isinstance(node, ast.Attribute):
        return bool(syntax.as_lookup(node))
    cells = [cell for cell in states.flow.cells(node.value) if not cell.is_parameter]
    givers = [node.value, *(value for cell in cells if cell.is_local for value in cell.writes)]
    is_state = any(map(states.get, states.flow.values(node.value)))
    return any(map(syntax.as_lookup, givers)) and not is_state
