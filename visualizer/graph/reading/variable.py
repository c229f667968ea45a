"""The variable that holds the current state: which one it is, and which expressions read it."""

import ast
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from visualizer.graph.reading import syntax
from visualizer.graph.reading.flow import Flow
from visualizer.graph.reading.values import OPAQUE, SELF, Box, Cell, Instance, class_of
from visualizer.names import words

_IDENTIFYING = ("name", "value", "__class__", "__name__")
_STATE_WORDS = {"state", "状態", "ステート", "상태"}
_LIKELY_WORDS = {"scene", "screen", "mode", "phase", "status", "stage", "current", "view", "page"}
_LIKELY_WORDS |= {"シーン", "画面", "場面", "モード", "화면", "장면", "모드"}
_UNSPACED = ["state", *(word for word in _STATE_WORDS | _LIKELY_WORDS if not word.isascii())]
_OTHER_TIMES = {"next", "new", "pending", "wanted", "target", "previous", "prev", "last", "old"}
_MAX_CANDIDATES = 6
_MAX_STEPS = 8


class Variable:
    def __init__(self, flow: Flow, cell: Cell, *copies: Cell, shown: Cell | None = None) -> None:
        self.flow = flow
        self.cell = cell
        self.copies = (cell, *copies)
        self.shown = shown or cell
        """What `Controller.state` gives."""
        last = (syntax.last_name(node) for node in self.shown.writes if self.shown is not cell)
        self.identifying = list(dict.fromkeys([*_IDENTIFYING, *last]))
        """Attributes that tell one state object from another."""
        self._known: dict[ast.AST, bool] = {}

    def is_read_by(self, node: ast.AST, depth: int = 0) -> bool:
        """Whether an expression gives the current state, or a name for it."""
        if node not in self._known:
            self._known[node] = False
            self._known[node] = depth < _MAX_STEPS and self._reads(node, depth + 1)
        return self._known[node]

    def _reads(self, node: ast.AST, depth: int) -> bool:
        cells = self.flow.cells(node)
        if any(cell in self.copies for cell in cells):
            return True
        match node:
            case ast.Attribute(inner, name) if name in self.identifying:
                if self.is_read_by(inner, depth):
                    return True
            case ast.Call(ast.Name("type" | "str"), [inner]):
                return self.is_read_by(inner, depth)
        if len(cells) != 1 or not (cells[0].is_local or cells[0].is_result):
            return False
        writes = [write for write in cells[0].writes if not syntax.is_none(write)]
        reads = writes and all(self.is_read_by(write, depth) for write in writes)
        return bool(reads) or self._just_stored(node, cells[0])

    def _just_stored(self, node: ast.AST, cell: Cell) -> bool:
        """After `self.state = new`, a test of `new` is a test of the state."""
        index = self.flow.index
        return cell.is_parameter and any(
            index.place(write) < index.place(node) and self.flow.cells(write) == [cell]
            for write in self.cell.writes
            if isinstance(write, ast.Name)
        )


def of_controller(flow: Flow) -> Variable | None:
    """The variable behind `Controller.state`."""
    controller = next((cls for cls in flow.index.classes if cls.name == "Controller"), None)
    shown = flow.attribute(Instance(controller), "state") if controller else None
    if not shown or not shown.writes:
        return None
    cells = [shown]
    while len(cells) < _MAX_STEPS and (behind := _behind(flow, cells[-1])) and behind not in cells:
        cells.append(behind)
    return Variable(flow, *reversed(cells), shown=shown)


def _behind(flow: Flow, cell: Cell) -> Cell | None:
    """The variable that a property, or a field kept as a copy, takes its value from."""
    found = {_first_variable(flow, node) for node in cell.writes if not syntax.is_none(node)}
    if cell.is_result:
        found.discard(None)
    behind = found.pop() if len(found) == 1 else None
    if behind and not cell.is_result:
        # A request that is cleared once it is served is no copy of the state.
        cleared = (flow.index.scope_of[node] for node in behind.writes if syntax.is_none(node))
        return None if any(scope.name != "__init__" for scope in cleared) else behind
    return behind


def _first_variable(flow: Flow, expression: ast.AST) -> Cell | None:
    """The outermost part of an expression that changes: `current` in `self.current.name`."""
    nodes = [expression]
    for node in nodes:
        cells = [cell for cell in flow.cells(node) if cell.name != SELF]
        if len(cells) == 1 and (cells[0].scope or _is_top(node)) and not cells[0].is_parameter:
            (cell,) = cells
            varies = len(cell.writes) > 1 or len(cell.values) > 1
            if cell.is_local or (cell.is_result and len(cell.writes) == 1):
                nodes += [write for write in cell.writes if write not in nodes][:_MAX_STEPS]
            elif varies and not flow.boxes(node) and not _is_inside_state(flow, node):
                return cell
        if isinstance(node, ast.IfExp):
            nodes += [node.body, node.orelse]
        else:
            nodes += [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
    return None


def _is_inside_state(flow: Flow, node: ast.AST) -> bool:
    """An attribute of what is itself one of several objects."""
    if not isinstance(node, ast.Attribute):
        return False
    named = (value for value in flow.values(node.value) if isinstance(value, Instance))
    return sum(bool(value.name) for value in named) > 1


def _is_top(node: ast.AST) -> bool:
    """`stack[-1]`."""
    return isinstance(node, ast.Subscript) and isinstance(node.slice, ast.UnaryOp)


def likelihood(cell: Cell) -> int:
    """How much a variable's name, or its values' class, sounds like a state: 0, 1 or 2."""
    name = str(cell.name)
    if _OTHER_TIMES.intersection(words(name)):
        return 0
    classes = filter(None, map(class_of, islice(cell.values, 4)))
    texts = [name, *(base.name for cls in classes for base in cls.lineage)]
    if any(word in _STATE_WORDS for text in texts for word in _pieces(text)):
        return 2
    return int(any(word in _LIKELY_WORDS for text in texts for word in _pieces(text)))


def _pieces(name: str) -> Iterator[str]:
    """Japanese and Korean names have no marks between their words."""
    yield from words(name)
    yield from (word for word in _UNSPACED if word in name.lower().replace("statement", ""))


def candidates(flow: Flow) -> list[Variable]:
    """The variables that are most like a state: they take several values and steer the code."""
    steering = list(_steering(flow))
    uses = Counter(cell for node in steering for cell in flow.cells(node))
    stacks = {cell for node in steering if _is_top(node) for cell in flow.cells(node)}
    found = [cell for cell in list(flow.all_cells.values()) if cell.scope or cell in stacks]
    ranks = {cell: (likelihood(cell), uses[cell]) for cell in found if _varies(flow, cell)}
    best = sorted((cell for cell in ranks if any(ranks[cell])), key=ranks.__getitem__, reverse=True)
    return [Variable(flow, cell) for cell in best[:_MAX_CANDIDATES]]


def _varies(flow: Flow, cell: Cell) -> bool:
    if cell.is_result or cell.name == SELF:
        return False
    named = sum(value is not OPAQUE and not isinstance(value, Box) for value in cell.values)
    inside = (flow.index.scope_of[node] is cell.scope for node in cell.writes)
    return named > 0 and len(cell.writes) + named > 2 and (not cell.is_parameter or any(inside))


def _steering(flow: Flow) -> Iterator[ast.AST]:
    for comparison in flow.index.comparisons:
        yield from (comparison.left, comparison.right)
    for lookup in flow.index.lookups:
        yield from lookup.key.elts if isinstance(lookup.key, ast.Tuple) else [lookup.key]
    for call in flow.index.calls:
        yield call.func.value if isinstance(call.func, ast.Attribute) else call.func
