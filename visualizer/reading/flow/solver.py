"""Applies a program's assignments and calls, in any order, until no cell gains a value."""

import ast
from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from functools import cache, cached_property
from typing import Any

from visualizer.model.names import MAX_STATES
from visualizer.reading.flow import syntax
from visualizer.reading.flow.evaluation import Evaluator
from visualizer.reading.flow.index import SourceIndex
from visualizer.reading.flow.scopes import FunctionNode, Scope
from visualizer.reading.flow.uses import Uses
from visualizer.reading.flow.values import (
    OPAQUE,
    RESULT,
    SELF,
    Cell,
    CellKey,
    Constant,
    Container,
    Hidden,
    Object,
    Part,
    Value,
    ValueSet,
    class_of,
)

Job = tuple[Any, ...]
"""A unit of the solver's work: a method of `ValueFlow`, followed by its arguments."""
Arguments = dict[str, ast.AST]

# Room to tell a machine with too many states, and a bound on the work for any other variable.
_MAX_VALUES = 2 * MAX_STATES + 20
# An argument that may be any of hundreds of objects, given to any of hundreds of methods, says
# nothing of either, and would cost their product.
_MAX_COPIES = 50 * _MAX_VALUES
# An attribute that more families of classes have says nothing about an object.
_MAX_UNRELATED = 8


class ValueFlow(Evaluator):
    """The values that may reach each cell of a program, and the callers of each function."""

    def __init__(self, index: SourceIndex) -> None:
        super().__init__(index)
        self.callers: dict[Scope, dict[ast.AST, Arguments]] = defaultdict(dict)
        self.entries: dict[Container, dict[ast.AST, ast.expr | None]] = {}
        """The items that are put in each container, each with its key."""
        self.readers: dict[object, dict[Job, None]] = defaultdict(dict)
        """The jobs that read each cell (by key), or await an attribute's receiver (by node)."""
        self.written: dict[Job | None, list[tuple[Cell, ast.AST]]] = defaultdict(list)
        """The writes that each job has made, as pairs of a cell and the expression stored in it."""
        self.objects: set[Object] = set()
        self.whole, self.uses = self, Uses(self)
        self.variants: dict[Hidden, ValueFlow] = {}
        self._unions: dict[tuple[Cell, ...], Cell] = {}
        self._queue: deque[Job] = deque()
        self._queued: set[Job] = set()
        self._job: Job | None = None
        self._solve()

    def _solve(self) -> None:
        for scope in self.index.scopes.values():
            self._prepare(scope)
        for target, value in self.index.assignments:
            self._schedule((ValueFlow._assign, target, value))
        for value in self.index.returns:
            self._write(self.cell(self.index.scope_of[value], RESULT), value)
        for call in self.index.calls:
            self._schedule((ValueFlow._call, call))
        self._settle()
        self._assume_receivers()

    def read(self, cell: Cell) -> ValueSet:
        if self._job:
            self.readers[cell.key][self._job] = None
        return cell.values

    def receivers(self, node: ast.Attribute) -> ValueSet:
        found = super().receivers(node)
        if not found and self._job:
            self.readers[node][self._job] = None
        return found

    @cached_property
    def foreign_calls(self) -> list[ast.Call]:
        """The calls of functions and classes that the sources don't define."""
        calls = self.index.calls
        return [c for c in calls if not any(isinstance(v, Scope) for v in self.values(c.func))]

    def filled(self, node: ast.AST) -> list[Container]:
        """The containers that `node` may evaluate to, leaving out empty ones unless all are empty.

        An empty one is taken to be a placeholder for one that has items.
        """
        containers = self.containers(node)
        return [found for found in containers if self.entries.get(found)] or containers

    def makings(self, cls: Scope) -> list[ast.Call]:
        """The calls that create an instance of exactly `cls`, and never of another class."""
        calls = (call for call in self.callers.get(cls.maker, ()) if isinstance(call, ast.Call))
        return [call for call in calls if self.classes(call.func) == [cls]]

    def receivers_of(self, method: Scope) -> list[ast.AST]:
        """The receivers in the calls of `method`: `a` in `a.method()`."""
        calls = (call for call in self.callers.get(method, ()) if isinstance(call, ast.Call))
        return list(filter(None, map(syntax.receiver, calls)))

    def union(self, cells: Sequence[Cell], owner: Scope | None = None) -> Cell:
        """One cell that stands for several, such as the items of two lists."""
        parts = tuple(dict.fromkeys(cells))
        if len(parts) > 1 and parts not in self._unions:
            values = {value: None for cell in parts for value in cell.values}
            writes = {node: None for cell in parts for node in cell.writes}
            first = parts[0]
            self._unions[parts] = Cell(
                owner or first.owner, first.name, values, writes, parts=parts
            )
        return self._unions.get(parts, parts[0])

    def cell_holding(self, container: Container) -> Cell | None:
        """The cell of the first attribute or global to which `container` is assigned."""
        for target, value in self.whole._assignments_of.get(container, ()):
            cell = next((cell for cell in self.cells(target) if not cell.is_temporary), None)
            if cell and container in self.values(value):
                return cell
        return None

    @cached_property
    def _assignments_of(self) -> dict[Container, list[tuple[ast.expr, ast.AST]]]:
        found = defaultdict(list)
        for target, value in self.index.assignments:
            for container in () if isinstance(target, ast.Subscript) else self.containers(value):
                found[container].append((target, value))
        return found

    def suppose(self, cell: Cell, values: ValueSet) -> None:
        """Add `values` to `cell` although no code stores them, and propagate them."""
        if values:
            self._add(cell, values)
            self._settle()

    def made(self, value: Container | Object) -> None:
        if isinstance(value, Object):
            is_new = value not in self.objects
            self.objects |= {value, Object(value.cls)}
            for base in value.cls.lineage if is_new else ():
                if value.cls not in self.hidden.classes or base not in self.hidden.bases:
                    self._add(self.cell(base, SELF), {Object(value.cls): None})
        elif value not in self.entries:
            self.entries[value] = {}
            job, self._job = self._job, None  # Its first items depend on no job.
            for key, item in syntax.contents(value.node):
                self._store(value, key, item)
            self._job = job

    def _schedule(self, job: Job) -> None:
        if job not in self._queued:
            self._queued.add(job)
            self._queue.append(job)

    def _settle(self) -> None:
        while self._queue:
            self._job = job = self._queue.popleft()
            self._queued.remove(job)
            self.forget()
            job[0](self, *job[1:])
        self._job = None
        self.forget()

    def _prepare(self, scope: Scope) -> None:
        if len(scope.family) == 1:
            self.made(Object(scope))
        for name, default in scope.defaults.items():
            self._fill((scope, name), default)
        if scope.owner and scope.self_name and "classmethod" in scope.decorators:
            self._add(self.cell(scope, scope.self_name), dict.fromkeys(scope.owner.family))
        if scope.name == "__init__" and scope.owner and scope.owner.name == "Controller":
            for name in scope.parameters[1:2]:
                self._add(self.cell(scope, name), {OPAQUE: None})
            # The game calls it with the player alone, so its defaults are what it stores.
            for name, default in scope.defaults.items():
                self._write(self.cell(scope, name), default)

    def _assume_receivers(self) -> None:
        """Guess the class of an unknown `a` in `a.b`, from the classes with the attributes used."""
        having: dict[object, list[Scope]] = defaultdict(list)
        for (owner, name), cell in self.all_cells.items():
            if cell.writes and isinstance(owner, Scope) and owner.is_class:
                having[name].append(owner)
        nodes = self.index.attributes
        lacking = [node for node in nodes if node.attr in having and not self.receivers(node)]
        # What is assumed of `a` in `a.b.c` may settle what `a.b` is.
        inner = set(lacking)
        self._assume([node for node in lacking if node.value not in inner], having)
        self._assume([node for node in lacking if node.value in inner], having)
        for node in nodes:
            if node.attr in self.index.added_attributes and not self.receivers(node):
                self.assumed[node] = {OPAQUE: None}
                self._wake(node)
        self._settle()

    def _assume(self, nodes: list[ast.Attribute], having: dict[object, list[Scope]]) -> None:
        uses: dict[object, list[ast.Attribute]] = defaultdict(list)
        for node in nodes:
            if not self.receivers(node):
                uses[self.index.scope_of[node], syntax.last_name(node.value) or node].append(node)

        @cache
        def fitting(attribute: str, used: frozenset[str]) -> list[Scope]:
            """The classes with `attribute` that have the most of the attributes `used`."""
            fits = Counter(c for n in used if len(having[n]) <= _MAX_VALUES for c in having[n])
            most = max((fits[cls] for cls in having[attribute][:_MAX_VALUES]), default=0)
            return _if_related([c for c in having[attribute] if fits[c] == most] if most else [])

        for alike in uses.values():
            used = frozenset(node.attr for node in alike)
            for node in alike:
                annotated = self._annotated(node.value, having[node.attr])
                if best := _if_related(annotated) if annotated else fitting(node.attr, used):
                    self.assumed[node] = dict.fromkeys(map(Object, best))
                    self._wake(node)
        self._settle()

    def _annotated(self, node: ast.AST, classes: list[Scope]) -> list[Scope]:
        """Those of `classes` that match the annotation of the parameter that `node` names."""
        binding = self.index.binding(node) if isinstance(node, ast.Name) else None
        hint = (
            getattr(binding[0].bound.get(binding[1] or ""), "annotation", None) if binding else None
        )
        name = syntax.last_name(hint) or syntax.literal(hint)
        return [c for c in classes if any(base.name == name for base in c.lineage)] if name else []

    def _add(self, cell: Cell, values: ValueSet) -> None:
        before = len(cell.values)
        if not cell.is_full:
            cell.values |= values
        if len(cell.values) > before:
            # A long table costs no more than its text.
            room = len(cell.writes) if isinstance(cell.owner, Container) else 0
            cell.is_full = len(cell.values) > max(room, _MAX_VALUES)
            self._wake(cell.key)

    def _wake(self, key: object) -> None:
        for job in self.readers.get(key, ()):
            self._schedule(job)

    def _write(self, cell: Cell, value: ast.AST) -> None:
        if value not in cell.writes:
            cell.writes[value] = None
            self.written[self._job].append((cell, value))
            self._fill(cell.key, value)

    def _fill(self, key: CellKey, value: ast.AST) -> None:
        self.receiving[value][key] = None
        self._schedule((ValueFlow._copy, value))

    def _copy(self, value: ast.AST) -> None:
        """Copy the values of the expression `value` to every cell in which it is stored."""
        constant = syntax.signed_literal(value)
        cells = [self.cell(*key) for key in self.receiving[value]]
        if cells[1:] and len(cells) * len(self.values(value)) > _MAX_COPIES:
            cells = [cell for cell in cells if not cell.is_parameter]
        for cell in cells:
            if value not in cell.writes and type(self.index.parent[value]) is not ast.arguments:
                continue  # Only a hidden object stores it.
            if constant is not None and self._is_name_for(cell, constant):
                self._add(cell, {Constant(constant, str(cell.name)): None})
            elif not cell.is_full:
                self._add(cell, self.values(value))

    def _is_name_for(self, cell: Cell, constant: str | int) -> bool:
        """Whether `cell` looks like a constant's name: `MENU = 0` or `STATES = {"menu": 0}`.

        A lower-case `menu = 0` counts too, if that is the only assignment to `menu`.
        """
        name, is_number = cell.name, isinstance(constant, int)
        if not isinstance(name, str):
            return False
        if cell.scope:
            is_fixed = not cell.is_temporary and self.index.assigned[name] == 1
            return name.isupper() or (is_number and is_fixed)
        table = syntax.last_name(self.index.target_of.get(cell.owner.node))
        return is_number and table.lower().endswith("states")

    def _store(self, container: Container, key: ast.expr | None, item: ast.AST) -> None:
        self.entries[container][item] = key
        name = syntax.literal(key)
        self._write(self.cell(container, Part.ALL), item)
        self._write(self.cell(container, Part.ADDED if name is None else name), item)
        if key in self.index.parent:
            self._write(self.cell(container, Part.KEYS), key)

    def _assign(self, target: ast.expr, value: ast.AST) -> None:
        if isinstance(target, ast.Subscript):
            for container in self.containers(target.value):
                self._store(container, target.slice, value)
        elif isinstance(target, ast.Attribute):
            for receiver in self.receivers(target):
                self._set_attribute(receiver, target, value)
        else:
            for cell in self.cells(target):
                self._share(cell, value)

    def _set_attribute(self, receiver: Value, target: ast.Attribute, value: ast.AST) -> None:
        cls = class_of(receiver)
        if self.hidden.covers(cls, target.attr):
            return
        provider = cls.provider(target.attr) if cls else None
        if provider and (setter := provider.defined.get(target.attr + "=")):
            self._bind(setter, target, dict.fromkeys(setter.parameters[1:2], value))
        elif cell := self.attribute(receiver, target.attr):
            (self._share if receiver is cls else self._write)(cell, value)

    def _share(self, cell: Cell, value: ast.AST) -> None:
        """Store `value` in the class attribute `cell`, and in each subclass that inherits it."""
        self._write(cell, value)
        name = str(cell.name)
        for cls in cell.scope.family if cell.scope else ():
            if cls.provider(name) in (cell.scope, None):
                self._write(self.cell(cls, name), value)

    def _call(self, call: ast.Call) -> None:
        function, args = call.func, call.args
        if syntax.called(call) == "partial" and args:
            function, *args = args
        for callee in list(self.values(function)):
            if isinstance(callee, Scope):
                self._enter(callee, call, function, args)
        for later, given in syntax.deferred(call):
            for method in self.functions(later):
                self._enter(method, call, later, given)
        if isinstance(function, ast.Attribute):
            for key, item in syntax.additions(function.attr, args, call.keywords):
                for container in self.containers(function.value):
                    self._store(container, key, item)

    def _enter(self, callee: Scope, call: ast.Call, via: ast.expr, args: list[ast.expr]) -> None:
        if call in self.hidden.calls or self.hidden.covers(callee, "__init__"):
            return
        if callee.is_class:
            self.values(call)
            callee = callee.maker
        # `Base.method(self)` passes the object itself.
        receivers = self.values(via.value) if isinstance(via, ast.Attribute) else ()
        is_attached = callee.parent is not callee.owner
        explicit = (syntax.last_name(via) == callee.name or is_attached) and (
            any(isinstance(receiver, Scope) for receiver in receivers)
            or (is_attached and not receivers)
        )
        implicit = callee.self_name and (not explicit or "classmethod" in callee.decorators)
        names = callee.parameters[bool(implicit) :]
        given: Arguments = dict(zip(names, args, strict=False))
        named = syntax.by_parameter(call)
        if isinstance(callee.node, FunctionNode):
            signature = callee.node.args
            given = callee.defaults | given
            self._gather(callee, signature.vararg, [(None, arg) for arg in args[len(names) :]])
            others = [(ast.Constant(n), arg) for n, arg in named.items() if n not in callee.bound]
            self._gather(callee, signature.kwarg, others)
            for packed in (keyword.value for keyword in call.keywords if not keyword.arg):
                if signature.kwarg:
                    self._write(self.cell(callee, signature.kwarg.arg), packed)
        self._bind(callee, call, given | named)

    def _gather(
        self, callee: Scope, rest: ast.arg | None, items: Sequence[syntax.KeyedItem]
    ) -> None:
        """Put a call's extra arguments into the container for `*states` or `**states`."""
        if rest and items:
            self.made(container := Container(rest))
            self._add(self.cell(callee, rest.arg), {container: None})
            for key, item in items:
                self._store(container, key, item)

    def _bind(self, callee: Scope, call: ast.AST, given: Arguments) -> None:
        self.callers[callee][call] = given
        for name, value in given.items():
            self._write(self.cell(callee, name), value)


def _if_related(classes: list[Scope]) -> list[Scope]:
    """Return `classes`, or none of them if they belong to too many families."""
    return classes if len({cls.lineage[-1] for cls in classes}) <= _MAX_UNRELATED else []
