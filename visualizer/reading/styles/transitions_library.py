"""A machine of the `transitions` package: `Machine(states=..., transitions=...)`."""

import ast
from itertools import pairwise

from msgspec.structs import replace

from visualizer.reading.conditions.narrowing import EVERY, any_of, only
from visualizer.reading.flow import syntax
from visualizer.reading.flow.scopes import Scope
from visualizer.reading.flow.solver import ValueFlow
from visualizer.reading.flow.values import Container, Member, Opaque, class_of, spelling
from visualizer.reading.raw import RawMachine, RawTransition
from visualizer.reading.states.known import KnownState, KnownStates
from visualizer.reading.states.variable import StateVariable
from visualizer.reading.styles import table
from visualizer.reading.styles.library import stand_in

_PARAMETERS = ("model", "states", "initial", "transitions")
_COLUMNS = ("trigger", "source", "dest", "conditions")
_ORDERED = ("states", "trigger", "loop")
_LABELLED = ("trigger", "conditions")


def declared_machines(flow: ValueFlow, shown: list[StateVariable]) -> list[RawMachine]:
    """Read the machines that are declared to the `transitions` package.

    Each machine takes the key under which `Controller.state` shows it.
    """
    calls = [call for call in flow.index.calls if _is_declaration(flow, call)]
    unread = [variable for variable in shown if not any(map(spelling, variable.cell.values))]
    found = []
    for call in calls:
        declaration = _Declaration(flow, call, is_alone=len(calls) == 1)
        if variable := next(filter(declaration.is_shown_by, unread), None):
            unread.remove(variable)
            declaration.machine.states.variable.key = variable.key
        found.append(declaration.machine)
    return found


def _is_declaration(flow: ValueFlow, call: ast.Call) -> bool:
    if not (call.keywords or syntax.called(call).endswith("Machine")):
        return False
    for callee in flow.values(call.func):  # A subclass may leave the call to the library.
        if isinstance(callee, Scope) and (callee.is_plain or callee.method("__init__")):
            return False
    imports = flow.index.scope_of[call].module.imported.values()
    if syntax.called(call).endswith("Machine"):
        if any(origin.partition(".")[0] == "transitions" for origin, _ in imports):
            return True
    given = _columns(flow, call, ())
    return "states" in given and bool(given.keys() & {"initial", "transitions"})


class _Declaration:
    """One call of `Machine(states=..., transitions=..., initial=...)`, and the rows added later."""

    def __init__(self, flow: ValueFlow, call: ast.Call, is_alone: bool) -> None:
        self._flow, self._is_alone = flow, is_alone
        given = _columns(flow, call, _PARAMETERS)
        classes = [class_of(value) for value in flow.values(given.get("model", call))]
        self._model = classes[0] if len(classes) == 1 else None
        if syntax.called(call) == "__init__":
            self._model = self._model or flow.index.class_around(call)
        targets = getattr(flow.index.statement(call), "targets", ())
        self._kept = {cell for target in targets for cell in flow.cells(target)}
        """The cells in which the library's object is kept."""
        self._attribute = str(syntax.literal(given.get("model_attribute")) or "state")
        listed = self._given(given, "states", "add_state", "add_states")
        declared = [_plain(flow, item) for node in listed for item in _items(flow, node)]
        tables = self._given(given, "transitions", "add_transitions")
        written = [row for node in tables for row in _items(flow, node)]
        rows = [
            row for one in (*written, *self._calls("add_transition")) for row in _spread(flow, one)
        ]
        if not declared or not all(any(map(spelling, flow.values(n))) for n in declared):
            # The list of states is computed, as by `[member.name for member in Phase]`.
            ends = (cells.get(end) for _, cells in rows for end in ("source", "dest"))
            named = (_plain(flow, n) for end in ends if end for n in _items(flow, end))
            declared = [node for node in named if syntax.literal(node) not in ("*", "=")]
        declared += [_plain(flow, given["initial"])] if "initial" in given else []
        cell = stand_in(flow, self._model or Container(call), self._attribute, declared)
        for enum in (cls for node in listed for cls in flow.classes(node)):
            cell.values |= {Member(enum, name): None for name in enum.members}
        self._states = KnownStates(StateVariable(flow, cell))
        self._declared = set(self._states.all)
        self.machine = RawMachine(self._states)
        for node in cell.writes:
            for state in self._states.meant_by(node) or ():
                state.tested_at(node)
        if "initial" in given and (first := self._target(given["initial"])):
            start = RawTransition(EVERY, first, given["initial"], given["initial"], starts=True)
            self.machine.transitions.append(replace(start, requests=(call,)))
        for row, cells in rows:
            self._add(row, cells)
        for added in self._calls("add_ordered_transitions"):
            self._add_ordered(added, given.get("states"))

    def _given(self, given: table.Columns, name: str, *adders: str) -> list[ast.expr]:
        """The constructor's argument `name`, and the first argument of each call to `adders`."""
        added = (call.args[0] for adder in adders for call in self._calls(adder) if call.args)
        return [*([given[name]] if name in given else []), *added]

    def is_shown_by(self, variable: StateVariable) -> bool:
        """Whether `variable` (`Controller.state` or an item of it) is this machine's state."""
        if not variable.shown.writes:
            return self._is_alone or variable.shown.scope is self._model
        parts = (part for write in variable.shown.writes for part in ast.walk(write))
        reads = (part for part in parts if isinstance(part, ast.Attribute))
        return any(part.attr == self._attribute and self._is_own(part.value) for part in reads)

    def _is_own(self, node: ast.AST) -> bool:
        """Whether `node` is this `transitions` machine, or the object whose state it sets."""
        is_model = self._model and self._model in map(class_of, self._flow.values(node))
        return self._is_alone or bool(is_model) or bool(self._kept & set(self._flow.cells(node)))

    def _calls(self, method: str) -> list[ast.Call]:
        calls = (call for call in self._flow.foreign_calls if syntax.called(call) == method)
        return [call for call in calls if (owner := syntax.receiver(call)) and self._is_own(owner)]

    def _requests(self, trigger: ast.expr | None) -> tuple[ast.AST, ...]:
        """The calls that fire `trigger`. Empty if the name of any fired trigger is computed."""
        name = self._text(trigger) if trigger else None
        by_name = {call: self._text(call.args[0]) for call in self._calls("trigger") if call.args}
        if not name or None in by_name.values():
            return ()
        return (*self._calls(name), *(call for call, text in by_name.items() if text == name))

    def _text(self, node: ast.expr) -> str | None:
        return spelling(self._flow.single(node)) or None

    def _add(self, row: ast.AST, cells: table.Columns) -> None:
        if "source" not in cells or "dest" not in cells:
            self.machine.unresolved.append(row)
            return
        listed = (_plain(self._flow, node) for node in _items(self._flow, cells["source"]))
        each = [table.source_states(self._states, node) for node in listed]
        if not all(each):
            self.machine.unresolved.append(row)
        sources = any_of(each)
        dest = cells["dest"]
        label = table.label(self._states, {k: cells[k] for k in _LABELLED if k in cells})
        requests = self._requests(cells.get("trigger"))
        pairs = []
        if syntax.literal(dest) == "=":
            pairs = [(only([s]), s) for s in self._states.all if sources.includes(s)]
        elif not syntax.is_none(dest) and (target := self._target(dest)):
            pairs = [(sources, target)]
        self.machine.transitions += [
            RawTransition(*pair, row, dest, requests=requests, event=label) for pair in pairs
        ]

    def _add_ordered(self, call: ast.Call, declared: ast.expr | None) -> None:
        """Add ordered transitions: each state leads to the next, and the last to the first."""
        flow, given = self._flow, _columns(self._flow, call, _ORDERED)
        listed, loop = given.get("states", declared), given.get("loop", ast.Constant(True))
        is_plain = set(given) <= set(_ORDERED) and isinstance(loop, ast.Constant)
        is_whole = "states" in given or not (self._calls("add_state") or self._calls("add_states"))
        items = _items(flow, listed) if listed and len(flow.containers(listed)) == 1 else []
        values = [value for item in items for value in flow.values(_plain(flow, item))]
        if listed and (enums := flow.classes(listed)):
            values = [Member(enums[0], name) for name in enums[0].members]
        order = list(filter(None, map(self._states.get, values)))
        # Without the loop, the library starts the row at the initial state, wherever that stands.
        starts = [t.target for t in self.machine.transitions if t.starts]
        loops = getattr(loop, "value", False)
        is_known = len(order) == len(values) > 1 and (loops or starts == order[:1])
        if not (is_plain and is_whole and is_known):
            self.machine.unresolved.append(call)
            return
        trigger = given.get("trigger")
        event = (self._text(trigger) or "") if trigger else "next_state"
        requests = self._requests(trigger) if trigger else tuple(self._calls(event))
        self.machine.transitions += [
            RawTransition(only([source]), target, call, call, requests=requests, event=event)
            for source, target in pairwise([*order, order[0]] if loops else order)
        ]

    def _target(self, node: ast.expr) -> KnownState | None:
        value = self._flow.single(_plain(self._flow, node))
        if (state := self._states.get(value)) in self._declared:
            return state
        if spelling(value) and self._declared:
            self.machine.unknown.append((node, spelling(value)))
        else:
            self.machine.unresolved.append(node)
        return None


def _items(flow: ValueFlow, node: ast.expr) -> list[ast.expr]:
    """The items of a list, or of lists joined by `+`. Any other expression gives `[node]`."""
    if isinstance(total := flow.behind(node), ast.BinOp):
        return _items(flow, total.left) + _items(flow, total.right)
    lists = [container for container in flow.containers(node) if not container.is_mapping]
    items = (item for container in lists for item in flow.entries[container])
    return [item for item in items if isinstance(item, ast.expr)] if lists else [node]


def _packed(flow: ValueFlow, node: ast.AST) -> list[Container]:
    """The lists, tuples or dicts that `row` may be in `f(*row)`, `f(**row)` or `{**row}`."""
    parts: list[ast.expr] = []
    if isinstance(node, ast.Call):
        parts += [arg.value for arg in node.args if isinstance(arg, ast.Starred)]
        parts += [keyword.value for keyword in node.keywords if not keyword.arg]
    elif isinstance(node, ast.Dict):
        parts += [value for key, value in zip(node.keys, node.values, strict=True) if not key]
    return [container for part in parts for container in flow.containers(part)]


def _spread(flow: ValueFlow, row: ast.expr) -> list[tuple[ast.AST, table.Columns]]:
    """The transitions that the expression `row` declares, each as its node and its columns.

    In a loop, `add_transition(**row)` stands for every row that is looped over. The loop may also
    unpack each row, as in `(name, a, b)`. Any other `row` gives only itself.
    """
    cells = _columns(flow, row)
    lookups = {name: syntax.as_lookup(flow.behind(cell)) for name, cell in cells.items()}
    dest = lookups.get("dest") if isinstance(row, ast.Call) else None
    looped = flow.containers(dest.container) if dest else []
    if packed := _packed(flow, row):
        return [(container.node, _columns(flow, container.node)) for container in packed]
    if not looped[1:]:
        return [(row, cells)]
    found = []
    for container in looped:
        items = {syntax.literal(key): item for key, item in syntax.contents(container.node)}
        own = {n: items.get(syntax.literal(it.key), cells[n]) for n, it in lookups.items() if it}
        found.append((container.node, cells | own))
    return found


def _plain(flow: ValueFlow, node: ast.expr) -> ast.expr:
    """The part that names a state in `Phase.IDLE.value`, `{"name": "idle"}` or `State("idle")`."""
    if isinstance(node, ast.Attribute) and node.attr in ("name", "value"):
        if any(isinstance(value, Member | Opaque) for value in flow.receivers(node)):
            node = node.value
    made = flow.behind(node)
    is_record = isinstance(made, ast.Dict) or syntax.called(made).endswith(("State", "dict"))
    name = _columns(flow, made, ("name",)).get("name") if is_record else None
    return _plain(flow, name) if name else node


def _columns(flow: ValueFlow, row: ast.AST, order: tuple[str, ...] = _COLUMNS) -> table.Columns:
    row = next((container.node for container in flow.containers(row)), row)
    if isinstance(row, ast.Call):
        packed = (pair for found in _packed(flow, row) for pair in flow.entries[found].items())
        named = {str(syntax.literal(k)): v for v, k in packed if isinstance(v, ast.expr)}
        return named | syntax.by_parameter(row, order)
    if isinstance(row, ast.Dict):
        return {str(syntax.literal(key)): item for key, item in syntax.contents(row)}
    return dict(zip(order, (item for _, item in syntax.contents(row)), strict=False))
