"""Modules, classes and functions, and what a name means in each."""

from __future__ import annotations

import ast
from functools import cached_property

from msgspec import Struct

from visualizer.reading.flow.syntax import called, last_name, literal
from visualizer.sources import Source

FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_DEEPEST = 50


class Scope(Struct, eq=False, dict=True):
    """A module, a class or a function, with the names that it binds."""

    node: ast.AST
    name: str
    source: Source
    parent: Scope | None = None
    bound: dict[str, ast.AST] = {}
    """The scope's own names, each with the node that first binds it."""
    defined: dict[str, Scope] = {}
    outer: dict[str, bool] = {}
    """Names declared `global` (True) or `nonlocal`."""
    imported: dict[str, tuple[str, str | None]] = {}
    starred: list[str] = []
    lineage: list[Scope] = []
    """A class, then its bases in the order that Python searches them."""
    family: list[Scope] = []
    """A class and its subclasses."""
    external_bases: set[str] = set()
    """A class's bases that the sources don't define."""

    @cached_property
    def is_class(self) -> bool:
        return isinstance(self.node, ast.ClassDef)

    @cached_property
    def is_function(self) -> bool:
        return isinstance(self.node, FunctionNode)

    @property
    def is_constructor(self) -> bool:
        return self.name in ("__init__", "__post_init__")

    @property
    def is_property(self) -> bool:
        return not self.decorators.isdisjoint(("property", "cached_property"))

    @property
    def is_unwrapped(self) -> bool:
        """Whether this is a function with no decorators but harmless ones, like `staticmethod`."""
        return self.is_function and self.decorators <= {"staticmethod", "classmethod", "override"}

    @cached_property
    def is_enum(self) -> bool:
        return any(base.endswith(("Enum", "Flag")) for base in self.external_bases)

    @cached_property
    def members(self) -> dict[str, ast.AST]:
        """The members of an Enum, each with the node that binds it."""
        names = (name for name in self.bound if name not in self.defined and name[0] != "_")
        return {name: self.bound[name] for name in names if self.is_enum}

    @property
    def is_plain(self) -> bool:
        """Whether this class inherits nothing from a library, except from bases like `ABC`."""
        return self.external_bases <= {"ABC", "Protocol", "Generic", "object"}

    @property
    def is_singleton(self) -> bool:
        """Whether this class may be a singleton, given its metaclass, decorators or `__new__`."""
        makers = (last_name(keyword.value) for keyword in getattr(self.node, "keywords", ()))
        is_named = any("singleton" in name.lower() for name in (*makers, *self.decorators))
        return is_named or bool(self.method("__new__"))

    @cached_property
    def terms(self) -> set[object]:
        """The names and the constants that appear in this scope's code."""
        return {last_name(node) or literal(node) for node in ast.walk(self.node)}

    @cached_property
    def module(self) -> Scope:
        return self.parent.module if self.parent else self

    @cached_property
    def decorators(self) -> set[str]:
        listed = getattr(self.node, "decorator_list", ())
        return {last_name(node) or called(node) for node in listed}

    @cached_property
    def owner(self) -> Scope | None:
        """The class that has this function as a method, or None."""
        return self.parent if self.is_function and self.parent and self.parent.is_class else None

    @cached_property
    def parameters(self) -> list[str]:
        """A function's positional parameters, or the fields of a record class."""
        if isinstance(self.node, FunctionNode):
            return [arg.arg for arg in (*self.node.args.posonlyargs, *self.node.args.args)]
        fields = (
            last_name(statement.target)
            for base in reversed(self.lineage)
            for statement in getattr(base.node, "body", ())
            if isinstance(statement, ast.AnnAssign)
        )
        return list(dict.fromkeys(fields))

    @cached_property
    def defaults(self) -> dict[str, ast.AST]:
        if not isinstance(self.node, FunctionNode):
            return {}
        args = self.node.args
        pairs = [
            *zip(reversed(args.posonlyargs + args.args), reversed(args.defaults), strict=False),
            *zip(args.kwonlyargs, args.kw_defaults, strict=True),
        ]
        return {arg.arg: default for arg, default in pairs if default}

    @cached_property
    def self_name(self) -> str | None:
        is_bound = self.owner and "staticmethod" not in self.decorators
        return self.parameters[0] if is_bound and self.parameters else None

    @property
    def enclosing_class(self) -> Scope | None:
        """This scope if it is a class, its class if it is a method, or else None."""
        return self if self.is_class else self.owner

    def provider(self, name: str) -> Scope | None:
        """The first class in `lineage` whose body binds the attribute `name`."""
        return next((base for base in self.lineage if name in base.bound), None)

    def method(self, name: str) -> Scope | None:
        provider = self.provider(name)
        return provider.defined.get(name) if provider else None

    @property
    def maker(self) -> Scope:
        """This class's `__init__` method, own or inherited, or else the class itself."""
        return self.method("__init__") or self

    def gives_object(self, name: str) -> bool:
        """Whether calling method `name` on this class returns an instance: `Idle.instance()`."""
        method = self.method(name)
        if not method:  # A decorator, a metaclass or a library supplies it.
            return "instance" in name.lower() and not self.provider(name)
        return bool(method.decorators & {"classmethod", "staticmethod"}) and method.makes_own_class

    @cached_property
    def makes_own_class(self) -> bool:
        """Whether this method seems to create and return an instance of its own class.

        It must instantiate the class, and each `return` must mention it: `return cls._instance`.
        """
        own = {self.self_name, self.owner.name if self.owner else None}
        nodes = list(ast.walk(self.node))
        results = [n.value for n in nodes if isinstance(n, ast.Return) and n.value]
        is_own = (own.intersection(map(last_name, ast.walk(result))) for result in results)
        return bool(results) and all(is_own) and any(called(n) in (*own, "__new__") for n in nodes)


Binding = tuple[Scope, str | None]
"""A scope and a name that it binds. If the name is None, the binding is the module itself."""


class Namespaces:
    """The modules of a program, for finding what a name refers to across its files."""

    def __init__(self) -> None:
        self.named: dict[str, Scope] = {}

    def module(self, dotted: str) -> Scope | None:
        # Files that are named on the command line go by their stems.
        return self.named.get(dotted) or self.named.get(dotted.rpartition(".")[2])

    def find(self, scope: Scope, name: str) -> Binding | None:
        """The binding that `name` refers to in `scope`, or None if the sources do not define it."""
        return self.inside(self.binding_scope(scope, name), name)

    def binding_scope(self, scope: Scope, name: str) -> Scope:
        here = scope
        while here.parent:
            if here.outer.get(name):
                return here.module
            visible = (here is scope or not here.is_class) and name not in here.outer
            if visible and (name in here.bound or name in here.imported):
                break
            here = here.parent
        return here

    def inside(self, scope: Scope, name: str) -> Binding | None:
        places = [(scope, name)]
        for place, wanted in places:
            if wanted in place.bound:
                return place, wanted
            origin, member = place.imported.get(wanted, ("", wanted))
            if member is None:
                return (module, None) if (module := self.module(origin)) else None
            for dotted in [origin] if wanted in place.imported else place.starred:
                if (module := self.module(dotted)) and (module, member) not in places:
                    places.append((module, member))
        origin, member = scope.imported.get(name, (scope.name, None))
        module = self.module(f"{origin}.{member}") if member else self.named.get(f"{origin}.{name}")
        return (module, None) if module else None

    def definition(self, scope: Scope, node: ast.expr) -> Scope | None:
        """The class or module that a dotted name means."""
        binding = None
        match node:
            case ast.Subscript(generic):
                return self.definition(scope, generic)
            case ast.Name(name):
                binding = self.find(scope, name)
            case ast.Attribute(value, name) if receiver := self.definition(scope, value):
                binding = self.inside(receiver, name)
        if not binding:
            return None
        return binding[0].defined.get(binding[1]) if binding[1] else binding[0]

    def link(self, classes: list[Scope]) -> None:
        """Fill in each class's bases and subclasses."""
        for cls in classes:
            self._link(cls)
        for cls in classes:
            for base in cls.lineage:
                base.family.append(cls)

    def attach(self, scope: Scope, target: ast.expr, value: ast.expr) -> None:
        """Treat a function assigned to a class as its method: `Player.jump = moves.jump`."""
        cls = self.definition(scope, target.value) if isinstance(target, ast.Attribute) else scope
        function = self.definition(scope, value) if cls and cls.is_class else None
        if cls and function and function.is_function and function.parent is function.module:
            if not function.owner:
                function.owner, function.name = cls, last_name(target)
                cls.defined[function.name], cls.bound[function.name] = function, target

    def _link(self, cls: Scope, depth: int = 0) -> None:
        if cls.lineage or not isinstance(cls.node, ast.ClassDef) or not cls.parent:
            return
        cls.lineage = found = [cls]
        for node in cls.node.bases:
            base = self.definition(cls.parent, node)
            if base and base.is_class and base is not cls and depth < _DEEPEST:
                self._link(base, depth + 1)
                found = found + base.lineage[:_DEEPEST]
                cls.external_bases |= base.external_bases
            else:
                cls.external_bases.add(
                    last_name(node.value if isinstance(node, ast.Subscript) else node)
                )
        # A base that several share comes after them all.
        cls.lineage = [cls, *[b for b in dict.fromkeys(reversed(found)) if b is not cls][::-1]]
