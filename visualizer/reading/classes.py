"""Reads a machine's class diagram: the context, the interface and the states' classes."""

import ast
from collections import defaultdict
from pathlib import Path

from msgspec.structs import replace

from visualizer.model.structure import ClassBox, ClassDiagram, Role
from visualizer.reading.flow.scopes import Scope
from visualizer.reading.flow.syntax import last_name
from visualizer.reading.flow.values import Member, spelling
from visualizer.reading.states.known import KnownState, KnownStates


def read_classes(states: KnownStates, names: dict[KnownState, str]) -> ClassDiagram:
    """Read a machine's class diagram. `names` are its states' shown names."""
    index, storage = states.flow.index, states.variable.storage
    controllers = (cls for cls in index.classes if cls.name == "Controller")
    owner = (
        (storage and storage.scope) or next(controllers, None) or next(iter(index.scopes.values()))
    )
    classes: dict[Scope, list[KnownState]] = defaultdict(list)
    for state in names:
        for cls in state.code:
            if cls.is_class and not cls.is_enum:
                classes[cls].append(state)
    variable = str(storage.name) if storage else None
    boxes = _hierarchy(states, classes, names) if classes else [_values(names, variable)]
    if not variable and boxes[0].role == "values" and owner.is_class and "state" in _data(owner):
        variable = "state"  # A property that computes it.
    data = [name for name in _data(owner) if owner.is_class and name != variable]
    context = replace(_box(owner, "context"), data=(*filter(None, [variable]), *data))
    if owner.is_class:
        # What a context inherits, such as a base machine's setter, runs as its own.
        methods = (name for cls in owner.lineage for name in _methods(cls))
        context = replace(context, methods=tuple(dict.fromkeys(methods)))
    scopes = tuple(map(_dotted, owner.lineage)) if owner.is_class else ("",)
    kind = _type_of(states, owner, variable, boxes[0]) if variable else ""
    return ClassDiagram(context, variable, tuple(boxes), scopes, states.variable.is_stack, kind)


def _type_of(states: KnownStates, owner: Scope, variable: str, root: ClassBox) -> str:
    """The type of the state variable: as the code annotates it, or else the class that it holds."""
    for node in (node for cls in owner.lineage or [owner] for node in ast.walk(cls.node)):
        if isinstance(node, ast.AnnAssign) and last_name(node.target) == variable:
            return ast.unparse(node.annotation).strip("'")
    holds_keys = any(isinstance(value, Member) for value in states.variable.cell.values)
    if root.role in ("values", "implied interface") or (holds_keys and root.role != "enum"):
        return ""
    return root.name + "[*]" * states.variable.is_stack


def _values(names: dict[KnownState, str], variable: str | None) -> ClassBox:
    """The diagram's box for states that are not classes: an Enum's members, or plain values."""
    enums = [state.value.enum for state in names if isinstance(state.value, Member)]
    box = _box(enums[0], "enum") if enums else ClassBox(variable or "state", "values")
    spelt = {name: spelling(state.value) for state, name in names.items()}
    return replace(box, data=tuple(spelt.values()), states=tuple(spelt))


def _hierarchy(
    states: KnownStates, classes: dict[Scope, list[KnownState]], names: dict[KnownState, str]
) -> list[ClassBox]:
    bases = _bases(list(classes))
    roots = [cls for cls, base in bases.items() if base is None]
    superstates = set(states.parents.values())
    is_shared = len(roots) == 1 and (len(bases) > 1 or len(classes[roots[0]]) > 1)
    boxes = [] if is_shared else [_interface(states, list(classes))]
    positions = {cls: position for position, cls in enumerate(bases, len(boxes))}
    for cls, base in bases.items():
        own = classes.get(cls, [])
        role: Role = "superstate" if superstates.issuperset(own) else "state"
        role = role if own else "interface" if is_shared and not base else "base"
        position = positions[base] if base else None if is_shared else 0
        shown = tuple(dict.fromkeys(names[state] for state in own))
        boxes.append(replace(_box(cls, role), states=shown, base=position, inherits=bool(base)))
    return boxes


def _bases(classes: list[Scope]) -> dict[Scope, Scope | None]:
    """Map `classes` and their ancestors to the one base that the class diagram shows for each.

    Of several direct bases, the one that the most `classes` inherit from is drawn.
    """
    bases: dict[Scope, Scope | None] = {}

    def add(cls: Scope) -> None:
        above = cls.lineage[1:]
        direct = [base for base in above if not any(base in b.lineage[1:] for b in above)]
        base = max(direct, key=lambda b: sum(b in c.lineage for c in classes), default=None)
        if base and base not in bases:
            add(base)
        bases.setdefault(cls, base)

    for cls in classes:
        add(cls)
    return bases


def _interface(states: KnownStates, classes: list[Scope]) -> ClassBox:
    """The interface box for state classes that have no common base.

    It shows a Protocol that they all satisfy, or else the methods that they all have.
    """
    methods = [[name for base in cls.lineage for name in _methods(base)] for cls in classes]
    shared = [name for name in dict.fromkeys(methods[0]) if all(name in own for own in methods)]
    for cls in states.flow.index.classes:
        is_protocol = "Protocol" in cls.external_bases and len(cls.lineage) == 1
        if is_protocol and _methods(cls) and set(_methods(cls)) <= set(shared):
            return _box(cls, "interface")
    return ClassBox("any state", "implied interface", methods=tuple(shared))


def _box(scope: Scope, role: Role) -> ClassBox:
    inherited = {name for base in scope.lineage[1:] for name in _data(base)}
    data = [name for name in _data(scope) if name not in inherited or name in scope.bound]
    name = _dotted(scope) if scope.parent else Path(scope.source.file).name
    return ClassBox(name, role, tuple(data), tuple(_methods(scope)))


def _dotted(scope: Scope) -> str:
    outer = scope.parent
    return f"{_dotted(outer)}.{scope.name}" if outer and outer.is_class else scope.name


def _methods(scope: Scope) -> list[str]:
    return [
        name
        for name, inner in scope.defined.items()
        if inner.is_function and name.isidentifier() and not name.startswith("__")
        if not inner.is_property
    ]


def _data(scope: Scope) -> list[str]:
    """The names of a class's data: variables in its body, attributes set on `self`, properties."""
    declared = [name for name in scope.bound if name not in scope.defined]
    stored = [
        node.attr
        for method in scope.defined.values()
        for node in ast.walk(method.node)
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        if isinstance(node.value, ast.Name) and node.value.id == method.self_name
    ]
    properties = [name for name, inner in scope.defined.items() if inner.is_property]
    found = dict.fromkeys([*declared, *stored, *properties])
    return [name for name in found if name.isidentifier() and not name.startswith("__")]
