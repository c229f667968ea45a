"""Evaluates an expression: the cells that it reads, and the values that it may give."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator

from visualizer.reading.flow import syntax
from visualizer.reading.flow.index import SourceIndex
from visualizer.reading.flow.kinds import tag_of
from visualizer.reading.flow.scopes import Scope
from visualizer.reading.flow.values import (
    HIDDEN,
    OPAQUE,
    RESULT,
    SELF,
    Cell,
    CellKey,
    Constant,
    Container,
    Hidden,
    Member,
    Object,
    Opaque,
    Part,
    Value,
    ValueSet,
    class_of,
)

_DISPLAYS = (
    *(ast.Dict, ast.List, ast.Tuple, ast.Set),
    *(ast.DictComp, ast.ListComp, ast.SetComp, ast.GeneratorExp),
)
_CONTAINER_MAKERS = {"dict", "list", "set", "deque", "defaultdict", "OrderedDict", "Queue", "field"}
_CONTAINER_MAKERS |= syntax.SPRITE_GROUPS
_DOTTED = (ast.Name, ast.Attribute)
_EMPTIES = {"list", "dict", "set"}

Sources = tuple[list[Cell], ValueSet]
"""The cells that an expression reads, and any further values that it gives directly.

Most expressions share these, and their sets of values, so none is ever changed.
"""
_NO_VALUES: ValueSet = {}
_UNKNOWN: Sources = [], {OPAQUE: None}


class Evaluator:
    """The cells of a program, and the values that its expressions take from them."""

    hidden = Hidden()

    def __init__(self, index: SourceIndex) -> None:
        self.index = index
        self.all_cells: dict[CellKey, Cell] = {}
        self.receiving: dict[ast.AST, dict[CellKey, None]] = defaultdict(dict)
        """The keys of the cells in which each expression is stored."""
        self.assumed: dict[ast.Attribute, ValueSet] = {}
        """The assumed values of `a` in each `a.b` where no code in the sources supplies `a`."""
        self._member_of: dict[tuple[Value, str], Cell | Value] = {}
        self._values: dict[ast.AST, ValueSet] = {}
        self._sources: dict[ast.AST, Sources] = {}
        self._names: dict[ast.AST, Sources] = {}
        """A cache of what each name stands for, which never changes."""

    def cell(self, owner: Scope | Container, name: str | int | Part) -> Cell:
        key = owner, name
        return self.all_cells.get(key) or self.all_cells.setdefault(key, Cell(owner, name))

    def read(self, cell: Cell) -> ValueSet:
        return cell.values

    def made(self, value: Container | Object) -> None:
        """Record that the program creates `value`. Only subclasses do anything here."""

    def forget(self) -> None:
        self._values.clear()
        self._sources.clear()

    def values(self, node: ast.AST) -> ValueSet:
        if (found := self._values.get(node)) is None:
            cells, own = self._sources_of(node)
            options = () if type(node) in _DOTTED else syntax.alternatives(node)
            if len(cells) + bool(own) == 1 and not options:
                found = self._values[node] = own or self.read(cells[0])  # Most need no copy.
                return found
            found = dict(own)
            for cell in cells:
                found |= self.read(cell)
            for option in options:
                found |= self.values(option)
            self._values[node] = found
        return found

    def cells(self, node: ast.AST) -> list[Cell]:
        return self._sources_of(node)[0]

    def receivers(self, node: ast.Attribute) -> ValueSet:
        if type(node.value) is not ast.Call or syntax.called(node.value) != "super":
            found = self.values(node.value)
            found = found | self.assumed[node] if node in self.assumed else found
            for test in self.index.kind_tests.get(node, ()):
                found = {value: None for value in found if self._may_pass(value, test)}
            return found
        owner = self.index.scope_of[node].owner
        bases = [base for base in owner.lineage[1:] if node.attr in base.bound] if owner else []
        if owner:
            self.read(self.cell(owner, SELF))  # It depends on whether that is hidden.
        if bases and owner in self.hidden.classes and bases[0] in self.hidden.bases:
            return {HIDDEN: None}
        return {Object(bases[0]) if bases else OPAQUE: None}

    def containers(self, node: ast.AST) -> list[Container]:
        return [value for value in self.values(node) if isinstance(value, Container)]

    def single(self, node: ast.AST) -> Value | None:
        """An expression's value, if it has just one."""
        values = self.values(node)
        return next(iter(values)) if len(values) == 1 else None

    def behind(self, node: ast.expr) -> ast.expr:
        """The only expression assigned to the variable that `node` reads, or else `node` itself."""
        cells = self.cells(node) if syntax.last_name(node) else []
        first, *more = dict.fromkeys(write for cell in cells for write in cell.writes) or [node]
        return first if isinstance(first, ast.expr) and not more else node

    def singletons(self, call: ast.Call) -> list[Scope]:
        """The classes whose singleton `call` may return, as `Idle.instance()` does."""
        if not isinstance(call.func, ast.Attribute):
            return []
        return [cls for cls in self.classes(call.func.value) if cls.gives_object(call.func.attr)]

    def products(self, maker: Value) -> list[Object]:
        """The objects that `maker` may create, if it is a lambda that only calls a class."""
        if not isinstance(maker, Scope) or not isinstance(maker.node, ast.Lambda):
            return []
        body = maker.node.body
        made = self.values(body) if isinstance(body, ast.Call) and self.classes(body.func) else {}
        objects = [value for value in made if isinstance(value, Object)]
        return objects if len(objects) == len(made) else []

    def is_self(self, node: ast.AST) -> bool:
        cells = self.cells(node) if isinstance(node, ast.Name) else []
        return any(cell.scope and cell.name in (SELF, cell.scope.self_name) for cell in cells)

    def functions(self, node: ast.AST) -> list[Scope]:
        return [v for v in self.values(node) if isinstance(v, Scope) and v.is_function]

    def classes(self, node: ast.AST) -> list[Scope]:
        return [v for v in self.values(node) if isinstance(v, Scope) and v.is_class]

    def attribute(self, value: Value, name: str) -> Cell | None:
        if cls := class_of(value):
            method = cls.method(name)
            return (
                self.cell(method, RESULT) if method and method.is_property else self.cell(cls, name)
            )
        if value is OPAQUE and name in self.index.added_attributes:
            return self.cell(Container(next(iter(self.index.scopes))), name)
        binding = self.index.modules.inside(value, name) if isinstance(value, Scope) else None
        return self.cell(binding[0], binding[1]) if binding and binding[1] else None

    def _may_pass(self, value: Value, test: syntax.Equality) -> bool:
        """Whether `value` may pass a test of its class, or of a field such as `kind`.

        A pass stays a pass when the flow gains more values.
        """
        if not isinstance(value, Object):
            return True
        wanted = [
            v for item in getattr(test.right, "elts", [test.right]) for v in self.values(item)
        ]
        if not all(isinstance(v, Scope | Constant | Member) for v in wanted):
            return True
        if tag := tag_of(test):
            cell = self.attribute(value, tag)
            own = list(self.read(cell)) if cell else []
            is_written = any(tag in base.terms or tag in base.bound for base in value.cls.lineage)
            if not is_written or not all(isinstance(v, Constant | Member) for v in own):
                return True
            return bool(wanted) and any((v in wanted) != test.negated for v in own)
        if test.negated:
            classes = value.cls.lineage if test.is_isinstance else [value.cls]
            return bool(wanted) and not any(cls in wanted for cls in classes)
        return any(cls in wanted for cls in value.cls.lineage)

    def _sources_of(self, node: ast.AST) -> Sources:
        known = self._names if type(node) is ast.Name else self._sources
        return known.get(node) or known.setdefault(node, self._evaluate(node))

    def _evaluate(self, node: ast.AST) -> Sources:
        if isinstance(node, ast.Name):
            return self._name(node)
        if isinstance(node, ast.Attribute):
            return self._members(node)
        if (constant := syntax.literal(node)) is not None:
            return [], {Constant(constant): None}
        if node in self.index.scopes:
            return [], {self.index.scopes[node]: None}
        if isinstance(node, _DISPLAYS):
            self.made(Container(node))
            return [], {Container(node): None}
        if type(node) in (ast.BinOp, ast.Compare, ast.UnaryOp):
            return _UNKNOWN
        lookup = syntax.as_lookup(node)
        containers = self.values(lookup.container) if lookup else {}
        items = [cell for c in containers if lookup for cell in self._items(c, lookup.key)]
        if isinstance(node, ast.Call) and not syntax.as_attribute(node):
            singletons = self.singletons(node)
            results = [self.cell(f, RESULT) for f in self.functions(node.func) if not singletons]
            return _sources(results + items, self._results(node, singletons))
        if lookup or syntax.alternatives(node) or syntax.is_none(node):
            return items, {value: None for value in containers if isinstance(value, Opaque)}
        return _UNKNOWN

    def _name(self, node: ast.Name) -> Sources:
        if node.id in _EMPTIES and syntax.called(self.index.parent[node]) == "defaultdict":
            self.made(Container(node))
            return [], {Container(node): None}
        scope, name = self.index.binding(node) or (None, "")
        if not scope or not name:
            return ([], {scope: None}) if scope else _UNKNOWN
        if scope.owner and name == scope.self_name and "classmethod" not in scope.decorators:
            return [self.cell(scope.owner, SELF)], _NO_VALUES
        return [self.cell(scope, name)], _NO_VALUES

    def _items(self, container: Value, key: ast.expr) -> Iterator[Cell]:
        name = syntax.literal(key)
        if isinstance(container, Object):
            if isinstance(name, int) and name < len(container.cls.parameters):
                yield self.cell(container.cls, container.cls.parameters[name])
        elif isinstance(container, Container):
            if name is not None:
                yield from (self.cell(container, name), self.cell(container, Part.ADDED))
            else:
                keys = key is syntax.EACH and container.is_mapping
                yield (items := self.cell(container, Part.KEYS if keys else Part.ALL))
                if syntax.called(container.node) in syntax.SPRITE_GROUPS:  # One may join another.
                    inner = [item for item in self.read(items) if isinstance(item, Container)]
                    yield from (self.cell(group, Part.ALL) for group in inner)

    def _members(self, node: ast.Attribute) -> Sources:
        """The cells that `node`, an attribute like `a.b`, may read, and its values in no cell."""
        known, name = self._member_of, node.attr
        cells: dict[Cell, None] = {}
        receivers = self.receivers(node)
        own: list[Value] = [OPAQUE] if OPAQUE in receivers and node not in self.assumed else []
        for value in receivers:
            member = known.get((value, name))
            member = member or known.setdefault((value, name), self._member(value, name))
            if isinstance(member, Cell):
                cells[member] = None
            else:
                own.append(member)
        return _sources(list(cells), own)

    def _member(self, value: Value, name: str) -> Cell | Value:
        if self.hidden.covers(class_of(value), name):
            return HIDDEN
        if found := _built_in(value, name) or self.attribute(value, name):
            return found
        binding = self.index.modules.inside(value, name) if isinstance(value, Scope) else None
        return binding[0] if binding else OPAQUE

    def _results(self, call: ast.Call, singletons: list[Scope]) -> Iterator[Value]:
        if syntax.called(call) == "type" and len(call.args) == 1:
            yield from (class_of(value) or OPAQUE for value in self.values(call.args[0]))
            return
        for callee in singletons or self.values(call.func):
            made: Container | Object
            if callee is HIDDEN or call in self.hidden.calls:
                yield HIDDEN
                continue
            if isinstance(callee, Scope) and callee.is_class and not callee.is_enum:
                made = Object(callee, _given_name(callee, call))
            elif callee is OPAQUE and syntax.called(call) in _CONTAINER_MAKERS:
                made = Container(call)
            else:
                is_read = isinstance(callee, Scope) and callee.is_function
                yield from [] if is_read or syntax.as_lookup(call) else [OPAQUE]
                continue
            self.made(made)
            yield made


def _built_in(value: Value, name: str) -> Value | None:
    """The value of an attribute that is stored in no cell, such as `__name__`."""
    match value, name:
        case Scope() as enum, _ if name in enum.members:
            return Member(enum, name)
        case Scope(), "__name__":
            return Constant(value.name)
        case (Member() | Object(), "name") if value.name:
            return Constant(value.name)
        case Object(cls), "__class__":
            return cls
        case Member(), "value":
            return value  # It stands for the same state.
        case Constant() | Container(), _:
            return OPAQUE
    return value if value is HIDDEN else None


def _given_name(cls: Scope, call: ast.Call) -> str:
    maker = cls.method("__init__")
    given = syntax.by_parameter(call, maker.parameters[1:] if maker else cls.parameters)
    name = syntax.literal(given.get("name"))
    return name if isinstance(name, str) else ""


def _sources(cells: list[Cell], values: Iterable[Value]) -> Sources:
    found = cells, dict.fromkeys(values) or _NO_VALUES
    return _UNKNOWN if found == _UNKNOWN else found
