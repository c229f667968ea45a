"""The Boolean flags that may together be one machine, by how a game's source sets them.

Flags belong together if one is set where another is cleared, or if their names are all of screens
or all of moves. A run shows which combinations they reach. Key flags and `running` are left out.
"""

import ast
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from visualizer.hosts.game.usage import lasting_locals, name_of
from visualizer.model.machine import Place, SourceMistake
from visualizer.model.names import words
from visualizer.reading.states.vocabulary import is_move, is_screen

_KEY_WORDS = {"left", "right", "up", "down", "key", "keys", "pressed", "held", "mouse", "click"}
_KEY_WORDS |= {"clicked", "hover", "hovered", "facing"}
_LOOP_FLAGS = {"running", "run", "done", "quit", "exit", "loop", "crashed", "carry", "going"}
_Function = ast.FunctionDef | ast.AsyncFunctionDef

Scope = str | int | None
"""Whose a flag is: a class's by its name, a function's by its line, or None for a global."""


class FlagWrite(NamedTuple):
    """An assignment to a name or an attribute."""

    target: ast.Name | ast.Attribute
    scope: Scope
    value: ast.expr
    block: int
    """The id of the list of statements that holds the assignment."""
    is_setup: bool
    """Whether it only gives a flag its first value, at the top level or in `__init__`."""
    is_on_release: bool
    """Whether it handles the release of a key."""


class FlagGroup(NamedTuple):
    """Flags that may be one machine."""

    scope: Scope
    names: tuple[str, ...]


class GameFlags:
    """The groups of flags in the files that have been added."""

    def __init__(self, wanted: Sequence[str]) -> None:
        """Make an empty set of groups. `wanted` are the machines that the user named."""
        lists = (name.split(",") for name in wanted if "," in name)
        self._wanted = [tuple(one.rpartition(".")[2].strip() for one in own) for own in lists]
        self.groups: list[FlagGroup] = []
        self.mistakes: list[SourceMistake] = []
        """The lines that were meant to set a flag, and do not."""

    def add(self, file: str, tree: ast.Module) -> None:
        by_scope: dict[Scope, list[FlagWrite]] = defaultdict(list)
        for write in _lasting(tree):
            by_scope[write.scope].append(write)
        for scope, writes in by_scope.items():
            names = {name_of(write.target) for write in writes}
            wanted = [group for group in self._wanted if len(names.intersection(group)) > 1]
            taken = {name for group in wanted for name in group}
            found = _groups([write for write in writes if name_of(write.target) not in taken])
            # A function's one flag only ends its loop, which the machine `screen` shows.
            found = [group for group in found if group[1:] or not isinstance(scope, int)]
            groups = (FlagGroup(scope, group) for group in (*wanted, *found) if scope != "")
            self.groups += [group for group in groups if group not in self.groups]
        self.mistakes += _lost_writes(file, tree, self.groups)

    def writes_in(self, tree: ast.Module) -> Mapping[ast.expr, list[FlagGroup]]:
        """Map each assignment's target in `tree` to the groups whose flag it may be."""
        found = {}
        for target, scope, *_ in flag_writes(tree) if self.groups else ():
            is_attribute = isinstance(target, ast.Attribute)
            found[target] = [
                group
                for group in self.groups
                if name_of(target) in group.names
                if (isinstance(group.scope, str) if is_attribute else group.scope == scope)
            ]
        return {target: groups for target, groups in found.items() if groups}


def flag_writes(tree: ast.Module) -> Iterator[FlagWrite]:
    """Yield each assignment to a name or an attribute. One of another object has the scope ""."""

    def within(
        block: list[ast.stmt], owner: str, function: _Function | None, is_setup: bool, release: bool
    ) -> Iterator[FlagWrite]:
        for node in block:
            for target, value in _assigned(node):
                scope = _scope_of(target, owner, function)
                yield FlagWrite(target, scope, value, id(block), is_setup, release)
            if isinstance(node, ast.ClassDef):
                yield from within(node.body, node.name, None, True, False)
            elif isinstance(node, _Function):
                is_release = node.name.endswith(("release", "key_up"))
                yield from within(node.body, owner, node, node.name == "__init__", is_release)
            else:
                is_release = isinstance(node, ast.If) and "KEYUP" in ast.dump(node.test)
                for part in (node, *getattr(node, "cases", ()), *getattr(node, "handlers", ())):
                    body, orelse = getattr(part, "body", []), getattr(part, "orelse", [])
                    yield from within(body, owner, function, False, release or is_release)
                    yield from within(orelse, owner, function, False, release)

    return within(tree.body, "", None, True, False)


def _lasting(tree: ast.Module) -> Iterator[FlagWrite]:
    """Yield the writes to names that outlast a frame, which a local does only outside a loop.

    A write to another object's attribute goes to the class that has such an attribute, if one does.
    """
    writes, lasting = list(flag_writes(tree)), set(lasting_locals(tree))
    classes: dict[str | None, set[Scope]] = defaultdict(set)
    for write in writes:
        if write.scope and isinstance(write.scope, str):
            classes[name_of(write.target)].add(write.scope)
    for write in writes:
        name = name_of(write.target)
        if write.scope == "" and len(classes[name]) == 1:
            yield write._replace(scope=next(iter(classes[name])))
        elif not isinstance(write.scope, int) or (write.scope, name) in lasting:
            yield write


def _lost_writes(file: str, tree: ast.Module, groups: list[FlagGroup]) -> Iterator[SourceMistake]:
    """Find `paused == True` as a statement, and a global flag that is set without `global`."""
    flags = {name for group in groups for name in group.names}
    shared = {name for group in groups if group.scope is None for name in group.names}
    for node in ast.walk(tree) if flags else ():
        match node:
            case ast.Expr(ast.Compare(left, [ast.Eq()], [right])) if _is_boolean(right):
                if name_of(left) in flags:
                    place = Place(file, node.lineno)
                    yield SourceMistake("compared-not-assigned", place, (ast.unparse(left),))
            case ast.FunctionDef():
                names = [part for part in ast.walk(node) if isinstance(part, ast.Name)]
                used = _globals(node) | {n.id for n in names if not isinstance(n.ctx, ast.Store)}
                for name in (name for name in names if name.id in shared - used):
                    hint = f"to write global {name.id} at the top of this function"
                    place, arguments = Place(file, name.lineno), ("a value", name.id)
                    yield SourceMistake("wrong-variable", place, arguments, hint)


def _assigned(node: ast.stmt) -> Iterator[tuple[ast.Name | ast.Attribute, ast.expr]]:
    if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
        for whole in node.targets if isinstance(node, ast.Assign) else [node.target]:
            targets = getattr(whole, "elts", [whole])
            values = getattr(node.value, "elts", [node.value] * len(targets))
            for target, value in zip(targets, values, strict=False):
                if isinstance(target, ast.Name | ast.Attribute) and _is_dotted(target):
                    yield target, value


def _scope_of(target: ast.Name | ast.Attribute, owner: str, function: _Function | None) -> Scope:
    if isinstance(target, ast.Attribute):
        return owner if name_of(target.value) == "self" else ""
    if not function:
        return owner or None
    return None if target.id in _globals(function) else function.lineno


@lru_cache(maxsize=16)
def _globals(function: _Function) -> set[str]:
    statements = (
        node for node in ast.walk(function) if isinstance(node, ast.Global | ast.Nonlocal)
    )
    return {name for node in statements for name in node.names}


def _groups(writes: list[FlagWrite]) -> list[tuple[str, ...]]:
    """Group the flags of one scope."""
    flags = _flags(writes)
    screens, moves = ({*filter(test, flags)} for test in (is_screen, _is_only_move))
    blocks: dict[int, dict[str, bool]] = defaultdict(dict)
    for write in writes:
        name = name_of(write.target)
        if name in flags and not write.is_setup and _is_boolean(write.value):
            blocks[write.block][name] = ast.literal_eval(write.value)
    groups = [screens, moves]
    handovers = {tuple(sorted(b.items())) for b in blocks.values() if sum(b.values()) == 1 < len(b)}
    times = Counter(frozenset(dict(handover)) for handover in handovers)
    # One block that starts a new game sets many flags, which need have nothing in common.
    for pair in (
        set(names) for names in sorted(times, key=sorted) if len(names) == 2 or times[names] > 1
    ):
        joined = pair.union(*(group for group in groups if group & pair))
        if not (joined & screens and joined & moves):
            groups = [*(group for group in groups if not group & pair), joined]
    worthy = (group for group in groups if len(group) > 1 or group & screens - {"playing"})
    return [tuple(name for name in flags if name in group) for group in worthy]


def _is_only_move(name: str) -> bool:
    return is_move(name) and not is_screen(name)


def _flags(writes: list[FlagWrite]) -> list[str]:
    """The names whose constant values are all True or False, in order of first assignment."""
    by_name: dict[str, list[FlagWrite]] = defaultdict(list)
    for write in writes:
        by_name[str(name_of(write.target))].append(write)
    return [
        name
        for name, own in by_name.items()
        if any(_is_boolean(write.value) for write in own)
        if all(_is_boolean(w.value) or not isinstance(w.value, ast.Constant) for w in own)
        if not any(write.is_on_release for write in own)
        if not _KEY_WORDS.intersection(words(name)) and not _is_loop_flag(name)
    ]


def _is_loop_flag(name: str) -> bool:
    rest = set(words(name)) - {"is", "game", "keep", "on", "main", "app"}
    return bool(rest) and rest <= _LOOP_FLAGS


def _is_boolean(value: ast.expr) -> bool:
    return isinstance(value, ast.Constant) and isinstance(value.value, bool)


def _is_dotted(node: ast.expr) -> bool:
    """Whether `node` is names and dots alone, so that a probe may evaluate its object again."""
    return _is_dotted(node.value) if isinstance(node, ast.Attribute) else isinstance(node, ast.Name)
