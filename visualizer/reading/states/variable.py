"""The variable that holds the current state, and the expressions that read it."""

import ast
from collections.abc import Collection
from functools import cached_property

from visualizer.model.names import names_other_time, words
from visualizer.reading.flow import syntax
from visualizer.reading.flow.scopes import Scope
from visualizer.reading.flow.solver import ValueFlow
from visualizer.reading.flow.values import SELF, Cell, Container, Member, Part, class_of

IDENTIFYING = ("name", "value", "__class__", "__name__")
"""The attributes that tell any object from others of its kind."""
_PARENT_WORDS = {"parent", "parents", "superstate", "superstates"}
MAX_STEPS = 8


class StateVariable:
    """The cell that holds a machine's state, and the cells that hold a copy of it or its name."""

    def __init__(
        self,
        flow: ValueFlow,
        cell: Cell,
        *copies: Cell,
        shown: Cell | None = None,
        key: str | None = None,
        is_derived: bool = False,
        registries: tuple[Container, ...] = (),
    ) -> None:
        self.registries = registries
        """The registries for a state that a library keeps. The library's own comes first."""
        self.flow, self.cell, self.key, self.is_derived = flow, cell, key, is_derived
        self.copies = {part for c in (cell, *copies) for part in (c, *c.parts)}
        self.copies.update(parallel_fields(flow, cell))
        self.shown = shown or cell
        """The cell whose value `Controller.state` gives."""
        last = (syntax.last_name(node) for node in self.shown.writes if self.shown is not cell)
        self.identifying = list(dict.fromkeys([*IDENTIFYING, *last]))
        """Attributes that tell one state object from another."""
        self._stored = {
            source: flow.index.place(write)
            for write in cell.writes
            for source in flow.cells(write)
            if source.is_parameter
        }
        self._known: dict[ast.AST, bool] = {}

    @property
    def is_stack(self) -> bool:
        owner = self.cell.owner
        return type(owner) is Container and self.cell.name is Part.ALL and not owner.is_mapping

    @cached_property
    def storage(self) -> Cell | None:
        """The attribute or global that holds the state, or the stack's list."""
        if isinstance(self.cell.owner, Container):
            return self.flow.cell_holding(self.cell.owner) if self.is_stack else None
        return None if self.cell.is_temporary else self.cell

    @cached_property
    def holders(self) -> set[Scope]:
        """The classes whose objects hold the state variable."""
        return {cell.scope for cell in (*self.copies, self.storage) if cell and cell.scope}

    @cached_property
    def contexts(self) -> set[Scope]:
        """The `holders`, and their base classes."""
        return {base for holder in self.holders for base in holder.lineage}

    def may_be_held_by(self, cls: Scope) -> bool:
        """Whether `cls` is a context's class, or shares a base class with one."""
        return not self.contexts.isdisjoint(cls.lineage)

    @cached_property
    def reads(self) -> list[ast.AST]:
        """Every expression that gives the current state or its name."""
        flow, uses = self.flow, self.flow.uses
        enums = dict.fromkeys(v.enum for v in self.cell.values if isinstance(v, Member))
        selves = (flow.cell(enum, SELF) for enum in enums)
        nodes = uses.reads([*self.copies, *self._stored, *selves])
        found: dict[ast.AST, None] = {}
        for node in nodes:
            if node not in found and self.is_read_by(node):
                found[node] = None
                nodes += [flow.index.parent[node], *uses.passed_on(node)]
        return sorted(found, key=flow.index.position)

    @cached_property
    def around_reads(self) -> list[ast.AST]:
        """Every expression and statement that contains one of `reads`."""
        return list({node: None for read in self.reads for node in self.flow.index.ancestors(read)})

    def is_read_by(self, node: ast.AST, depth: int = 0) -> bool:
        """Whether `node` gives the current state or its name."""
        if node not in self._known:
            self._known[node] = False
            self._known[node] = depth < MAX_STEPS and self._reads(node, depth + 1)
        return self._known[node]

    def _reads(self, node: ast.AST, depth: int) -> bool:
        cells = self.flow.cells(node)
        if any(cell in self.copies for cell in cells):
            return not self._is_of_another(node)
        match node:
            case ast.Attribute(inner, name) if name in self.identifying:
                if self.is_read_by(inner, depth):
                    return True
            case ast.Call(ast.Name("type" | "str"), [inner]):
                return self.is_read_by(inner, depth)
        if len(cells) != 1:
            return False
        (cell,) = cells
        # After `self.state = new`, a test of `new` is a test of the state.
        if cell in self._stored and self._stored[cell] < self.flow.index.place(node):
            return True
        if cell.name == SELF and cell.scope and cell.scope.is_enum:
            return self._all_read(self.flow.receivers_of(self.flow.index.scope_of[node]), depth)
        return cell.is_temporary and self._all_read(cell.writes, depth)

    def is_told_by(self, node: ast.AST) -> bool:
        """Whether comparing `node` with a state's name is a test of the current state."""
        if self.is_read_by(node):
            return True
        if self._keys.isdisjoint(self.flow.cells(node)):
            return False
        scope_of = self.flow.index.scope_of  # Inside the setter, the name is ahead of the state.
        return all(scope_of[write] is not scope_of[node] for write in self.cell.writes)

    @cached_property
    def _keys(self) -> set[Cell]:
        """The fields used to look up the state: `name` in `self.state = self.all[self.name]`."""
        flow, scope_of = self.flow, self.flow.index.scope_of
        setters = {scope_of[write] for write in self.cell.writes}
        lookups = filter(None, map(syntax.as_lookup, self.cell.writes))
        return {
            key
            for lookup in lookups
            if isinstance(lookup.key, ast.Attribute)
            for key in flow.cells(lookup.key)
            if key.scope in self.contexts and not is_other_time(key)
            if setters.issuperset(scope_of[write] for write in key.writes)
        }

    def is_set_by(self, write: ast.AST) -> bool:
        targets = getattr(self.flow.index.parent[write], "targets", ())
        return not any(self._names_another(target, write) for target in targets)

    def _names_another(self, outer: ast.AST, value: ast.AST) -> bool:
        """Whether `outer` is the state variable of another class, judging by `value`.

        In `sprite.state = FALL`, `outer` is `sprite.state` and `value` is `FALL`. It is another
        class's if that class mentions `FALL` and this variable's class does not.
        """
        term = syntax.last_name(value) or syntax.literal(value)
        cells = self.flow.cells(outer)
        if value is outer or term is None or len(self.copies & {*cells}) in (0, len(cells)):
            return False
        classes = ((cell, cell.scope.lineage) for cell in cells if cell.scope)
        knowing = [cell for cell, bases in classes if any(term in base.terms for base in bases)]
        return bool(knowing) and self.copies.isdisjoint(knowing)

    def _is_of_another(self, node: ast.AST) -> bool:
        """Whether an expression is the state of something else, as in `other.state == "dead"`."""
        index, scope = self.flow.index, self.flow.index.scope_of[node]
        test = index.parent[node]
        if not isinstance(node, ast.Attribute) or not isinstance(test, ast.Compare):
            return False
        if any(self._names_another(node, side) for side in (test.left, *test.comparators)):
            return True
        is_inside = scope.owner in self.contexts
        name = node.value.id if isinstance(node.value, ast.Name) else None
        if not is_inside or scope.self_name in (None, name) or name not in scope.bound:
            return False
        stores = (n for n in ast.walk(scope.node) if not syntax.is_read(n))
        return ast.unparse(node) not in map(ast.unparse, stores)

    def _all_read(self, givers: Collection[ast.AST], depth: int) -> bool:
        reads = (self.is_read_by(giver, depth) for giver in givers if not syntax.is_none(giver))
        return next(reads, False) and all(reads)


def is_parent_table(node: ast.AST) -> bool:
    """Whether an expression is named like `PARENT`, a dict from states to superstates."""
    return bool(_PARENT_WORDS.intersection(words(syntax.last_name(node))))


def parallel_fields(flow: ValueFlow, cell: Cell) -> list[Cell]:
    """The fields set along with `cell` from one argument: `self.name = new.name` in a setter."""
    parameters = {p for write in cell.writes for p in parameters_in(flow, write)}
    setters = {parameter.scope for parameter in parameters}
    nodes = (node for setter in setters if setter for node in ast.walk(setter.node))
    targets = (node for node in nodes if not syntax.is_read(node))
    fields = (c for t in targets if isinstance(t, ast.Attribute) for c in flow.cells(t))
    return [
        field
        for field in dict.fromkeys(fields)
        if field.scope is cell.scope and field is not cell and not is_other_time(field)
        if any(parameters.intersection(parameters_in(flow, write)) for write in field.writes)
        if all(
            parameters_in(flow, w) or flow.index.scope_of[w].is_constructor for w in field.writes
        )
    ]


def parameters_in(flow: ValueFlow, node: ast.AST) -> list[Cell]:
    """The cells of the parameter that `node` is based on: `new` in `new.name` or `states[new]`.

    `type(new).__name__` counts too. A constructor's parameters are left out.
    """
    match node:
        case ast.Attribute(inner, name) if name in IDENTIFYING:
            return parameters_in(flow, inner)
        case ast.Call(ast.Name("type"), [inner]):
            return parameters_in(flow, inner)
        case ast.Subscript(_, key) if any(class_of(v) for v in flow.values(node)):
            return parameters_in(flow, key)
    cells = flow.cells(node) if isinstance(node, ast.Name) else []
    return [c for c in cells if c.is_parameter and c.scope and not c.scope.is_constructor]


def is_other_time(cell: Cell) -> bool:
    """Whether the name of `cell` suggests an earlier or a later state: `previous`, `next_state`."""
    return names_other_time(str(cell.name))
