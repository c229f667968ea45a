"""From each assignment of the state, back to the places that name its value.

Setters, pending fields, queues, subscribers, returned states and tables are all the same to
this walk: cells that the value passes through.
"""

import ast
import builtins
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from visualizer.graph.reading import syntax
from visualizer.graph.reading.narrowing import EVERY, Among
from visualizer.graph.reading.registries import spelling
from visualizer.graph.reading.situations import Situations
from visualizer.graph.reading.states import Found, States
from visualizer.graph.reading.values import OPAQUE, Box, Cell, Constant, Instance, Part, class_of

_MAX_PATH = 8
_MAX_STEPS = 200_000


@dataclass(frozen=True)
class Lead:
    """An expression whose value is on its way to the state variable."""

    node: ast.AST
    path: tuple[ast.AST, ...] = ()
    """The places that use it, and whose tests count: calls that return it, reads of a local."""
    sieve: Among = EVERY
    """The states in which the plumbing lets it through."""
    registries: tuple[Box, ...] = ()
    """Where it is looked up on the way."""
    taken: tuple[ast.AST, ...] = ()
    """The path to the place that takes it out of a field or a container, if it is stored."""
    keyed: bool = False
    """It was picked out of its container by position or field, as from a row of a table."""


class Tracer:
    def __init__(self, states: States, situations: Situations) -> None:
        self._states, self._situations = states, situations
        self._flow, self._index = states.flow, states.flow.index
        self.named: list[tuple[Lead, Found]] = []
        self.unresolved: list[ast.AST] = []
        self.unknown: list[tuple[ast.AST, str]] = []

    def trace(self, nodes: Iterable[ast.AST]) -> None:
        leads = [Lead(node) for node in nodes]
        seen = set(leads)
        for lead in leads:
            if len(lead.path) > _MAX_PATH or len(leads) > _MAX_STEPS:
                self.unresolved.append(lead.node)
                continue
            for further in self._follow(lead):
                if further not in seen and further.sieve and further.node not in further.path:
                    seen.add(further)
                    leads.append(further)

    def _follow(self, lead: Lead) -> Iterator[Lead]:
        node, flow = lead.node, self._flow
        options = syntax.alternatives(node)
        yield from (replace(lead, node=option) for option in options)
        if syntax.is_none(node) or (options and not syntax.as_lookup(node)):
            return
        if self._is_current(lead):
            # Going back to a remembered state leads wherever the machine happened to be.
            self.unresolved += lead.taken[-1:] if self._is_memory(lead) else ()
        elif isinstance(node, ast.Call) and flow.classes(node.func) and flow.cells(node.func):
            is_named = any(isinstance(v, Instance) and v.name for v in flow.values(node))
            is_plain = is_named or any(cls.is_enum for cls in flow.classes(node.func))
            yield from self._arrive(lead) if is_plain else [replace(lead, node=node.func)]
        elif isinstance(node, ast.Attribute) and self._is_name_of_state(node):
            yield replace(lead, node=node.value)
        elif (lookup := syntax.as_lookup(node)) and (boxes := flow.boxes(lookup.container)):
            yield from self._look_up(lead, lookup, boxes)
        elif (cells := flow.cells(node)) and not self._is_name(node, cells):
            yield from self._through(lead, cells)
        else:
            yield from self._arrive(lead)

    def _is_current(self, lead: Lead) -> bool:
        node = lead.node
        is_own = self._situations.is_self(node) and any(
            map(self._states.get, self._flow.values(node))
        )
        return is_own or self._states.variable.is_read_by(node)

    def _is_memory(self, lead: Lead) -> bool:
        """`self.next = self` and `self.next = self.state` only say to stay."""
        return (
            bool(lead.taken)
            and not self._situations.is_self(lead.node)
            and not (
                self._index.statement(lead.taken[-1]) in self._changes()
                and not self._situations.branches.reach(lead.taken[-1]).tests
                and not self._situations.branches.reach(lead.taken[-1]).among.narrows
            )
        )

    def _changes(self) -> set[ast.AST]:
        return set()

    def _is_name_of_state(self, node: ast.Attribute) -> bool:
        values = self._flow.values(node.value)
        identifies = (
            node.attr in self._states.variable.identifying[: 4 if self._flow.cells(node) else None]
        )
        return identifies and bool(values) and all(map(self._states.get, values))

    def _is_name(self, node: ast.AST, cells: list[Cell]) -> bool:
        """Whether a variable or field is just a name for one state, like `machine.idle`."""
        if len(self._flow.values(node)) != 1 or any(c.is_local or c.is_result for c in cells):
            return False
        if isinstance(node, ast.Attribute) and self._states.variable.is_read_by(node.value):
            return False
        writes = {write for cell in cells for write in cell.writes}
        stored = [write for write in writes if not syntax.is_none(write)]
        ways = (way for write in stored for way in self._situations.along([write]))
        return len(writes) == 1 or all(way.reach.once for way in ways)

    def _look_up(self, lead: Lead, lookup: syntax.Lookup, boxes: list[Box]) -> Iterator[Lead]:
        key, variable = lookup.key, self._states.variable
        by_row = (
            syntax.as_lookup(lookup.container)
            or self._flow.cells(lookup.container)[:1]
            and self._flow.cells(lookup.container)[0].is_local
            and len(boxes) > 1
        )
        is_registry = len(boxes) == 1 and not by_row and self._is_registry(boxes[0])
        if is_registry and key in self._index.parent and not variable.is_read_by(key):
            yield replace(lead, node=key, registries=(boxes[0], *lead.registries)[:3])
        elif self._is_computed(key, boxes):
            self.unresolved.append(lead.node)
        else:
            yield from self._through(lead, self._flow.cells(lead.node))

    def _is_registry(self, box: Box) -> bool:
        registry, get = self._states.registry(box), self._states.get
        is_row = isinstance(box.node, ast.Tuple | ast.List) and len(registry.items) < len(
            self._flow.entries[box]
        )
        items = [item for key, item in registry.items.items() if get(key) is get(item)]
        is_filled_blind = not registry.items and any(
            k and OPAQUE in self._flow.values(k) and not isinstance(k, ast.Attribute)
            for k in self._flow.entries[box].values()
        )
        return not is_row and (
            any(map(get, items)) or is_filled_blind and not isinstance(box.node, ast.Dict)
        )

    def _is_computed(self, key: ast.expr, boxes: list[Box]) -> bool:
        """`ORDER[i + 1]` depends on arithmetic."""
        is_plain = key not in self._index.parent or isinstance(key, ast.Constant | ast.UnaryOp)
        return not is_plain and any(
            isinstance(b.node, ast.List | ast.Tuple) and b.node.elts for b in boxes
        )

    def _through(self, lead: Lead, cells: list[Cell]) -> Iterator[Lead]:
        if not any(cell.writes for cell in cells):
            self._dead_end(lead, cells)
        stores = [cell for cell in cells if not cell.is_result and not cell.is_local]
        yield from self._stored(lead, stores)
        for cell in cells:
            if cell.is_result:
                yield from self._returned(lead, cell)
            elif cell.is_local:
                yield from self._local(lead, cell)

    def _plumbing(self, lead: Lead) -> Among:
        sieve = lead.sieve
        for node in (*lead.path, lead.node):
            sieve &= self._situations.branches.reach(node).among
        return sieve

    def _returned(self, lead: Lead, cell: Cell) -> Iterator[Lead]:
        assert cell.scope
        running = self._situations.running(cell.scope)
        if running is None or self._situations.is_direct(lead.node, cell.scope):
            by_self = self._situations.is_self(
                getattr(getattr(lead.node, "func", lead.node), "value", lead.node)
            )
            sieve = lead.sieve & running if running is not None and by_self else lead.sieve
            lead = replace(lead, path=(*lead.path, lead.node), sieve=sieve)
        else:
            lead = replace(lead, path=(), sieve=self._plumbing(lead))
        yield from (replace(lead, node=value) for value in cell.writes)

    def _local(self, lead: Lead, cell: Cell) -> Iterator[Lead]:
        assert cell.scope
        callers = self._flow.callers.get(cell.scope, {})
        passed = {
            given[str(cell.name)]: call for call, given in callers.items() if cell.name in given
        }
        path = (*lead.path, lead.node)
        assigned = [value for value in cell.writes if value not in passed]
        yield from (replace(lead, node=v, path=path) for v in self._reaching(assigned, lead.node))
        if known := [call for call in lead.path if call in callers]:
            passed = {value: call for value, call in passed.items() if call is known[-1]}
            yield from (replace(lead, node=value, path=path) for value in passed)
            return
        sieve = self._plumbing(lead)
        for value, call in passed.items():
            is_default = call not in (*self._index.ancestors(value),) and isinstance(call, ast.Call)
            yield replace(lead, node=value, path=(call,) if is_default else (), sieve=sieve)

    def _reaching(self, values: list[ast.AST], use: ast.AST) -> list[ast.AST]:
        """An assignment that always comes before the use hides the earlier ones."""
        index = self._index
        around = set(index.ancestors(use))
        before = [value for value in values if index.place(value) < index.place(use)]
        for position in reversed(range(len(before))):
            statement = index.statement(before[position])
            holder = index.parent[statement]
            blocks = (getattr(holder, name, None) for name in ("body", "orelse"))
            block = next((b for b in blocks if isinstance(b, list) and statement in b), [])
            if holder in around and around.intersection(block):
                return before[position:]
        return values

    def _stored(self, lead: Lead, cells: list[Cell]) -> Iterator[Lead]:
        owners, sieve = self._states.owners, self._plumbing(lead) if cells else EVERY
        holders: dict[ast.AST, list[Cell]] = {}
        for cell in cells:
            for value in cell.writes:
                holders.setdefault(value, []).append(cell)
        for value, among in holders.items():
            # A state's own field speaks for that state only.
            own = [state for cell in among if cell.scope for state in owners.get(cell.scope, ())]
            keyed = any(not isinstance(cell.name, Part) for cell in among)
            taken = lead.taken or (*lead.path, lead.node)
            yield Lead(
                value,
                (),
                sieve & Among(frozenset(own)) if own else sieve,
                lead.registries,
                taken,
                keyed or lead.keyed,
            )

    def _arrive(self, lead: Lead) -> Iterator[Lead]:
        values = list(self._flow.values(lead.node))
        if len(values) != 1 or not spelling(values[0]):
            if values != [Constant("")]:
                self._dead_end(lead, [])
            return iter(())
        value = values[0]
        for box in lead.registries:
            registry = self._states.registry(box)
            state = self._states.get(value)
            keys = [value, *state.forms] if state and not isinstance(value, Constant) else [value]
            item = next((registry.items[key] for key in keys if key in registry.items), None)
            if item is None:
                if registry.complete:
                    self.unknown.append((lead.node, spelling(value)))
                else:
                    self.unresolved.append(lead.node)
                return iter(())
            value = item
        if state := self._states.admit(value):
            self.named.append((lead, state))
        else:
            self.unresolved.append(lead.node)
        return iter(())

    def _dead_end(self, lead: Lead, cells: list[Cell]) -> None:
        node = lead.node.func if isinstance(lead.node, ast.Call) else lead.node
        if self._is_undefined(node):
            self.unknown.append((node, syntax.last_name(node)))
        elif not cells or not all(map(self._is_idle, cells)):
            self.unresolved.append(lead.node)

    def _is_idle(self, cell: Cell) -> bool:
        """A function that returns nothing, an empty queue, or a setter that is never used."""
        unused = cell.is_parameter and cell.scope and cell.scope.name not in self._index.mentioned
        return cell.is_result or bool(unused and cell.scope and cell.scope.name != "__init__")

    def _is_undefined(self, node: ast.AST) -> bool:
        if isinstance(node, ast.Name):
            scope, modules = self._index.scope_of[node], self._index.modules
            home = modules.home(scope, node.id)
            may_be_starred = not all(map(modules.module, home.starred))
            is_known = node.id in home.imported or hasattr(builtins, node.id) or may_be_starred
            return not is_known and not modules.find(scope, node.id)
        if not isinstance(node, ast.Attribute) or self._flow.values(node):
            return False
        classes = [class_of(value) for value in self._flow.receivers(node)]
        is_closed = all(
            cls and (cls.is_enum or not cls.foreign - {"ABC"}) and not cls.provider(node.attr)
            for cls in classes
        )
        is_dynamic = {"setattr", "__dict__"} & self._index.mentioned
        is_set = any(cell.writes for cell in self._flow.cells(node))
        return bool(classes) and is_closed and not is_dynamic and not is_set
