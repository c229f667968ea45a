"""The names that may hold a state, by how a game's source uses them. A run then shows which do.

A name qualifies if it sounds like a state, if it is both given and compared with two constants,
or if the game loop calls through it. One that is counted up or down never does.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from visualizer.model.names import SCENE_WORDS, STATE_WORDS, names_other_time, words
from visualizer.reading.flow.syntax import is_top, literal

_STATE_WORDS = STATE_WORDS | SCENE_WORDS | {"states", "scenes", "screens", "gamestate", "stack"}
_OTHER_WORDS = {"timer", "time", "count", "counter", "text", "label", "message", "msg", "width"}
_OTHER_WORDS |= {"height", "x", "y", "image", "color", "colour", "frame", "font", "title", "music"}
_LOOK_WORDS = {"direction", "dir", "facing", "face", "heading", "orientation", "side"}
_LOOK_WORDS |= {"key", "name"}
_LOOP_WORDS = {"update", "draw", "render", "handle", "run", "tick", "step", "execute", "process"}
_LIBRARIES = {"pygame", "pg", "arcade", "key", "keys"}
_Function = ast.FunctionDef | ast.AsyncFunctionDef


class NameUsage(Struct):
    """The ways in which a game uses one name, whatever it is an attribute of."""

    compared: set[str] = set()
    assigned: set[str] = set()
    """The constants that are assigned to the name, as they are written."""
    is_reassigned: bool = False
    """Whether the name is set as an attribute outside `__init__`."""
    is_counted: bool = False
    is_called: bool = False
    is_top_used: bool = False
    is_pushed: bool = False
    is_key: bool = False
    writers: set[str] = set()
    """The classes whose methods set the name on `self` or `cls`."""
    defaults: set[str] = set()
    """The classes whose body sets the name."""
    receivers: set[str] = set()
    """The objects that have the name set as an attribute: `Game`, in `Game.state = MENU`."""


def sounds_like_state(name: str) -> bool:
    found = set(words(name)) | ({"state"} if "state" in name.lower().split("_") else set())
    found |= {"state"} if name.endswith("State") else set()
    return bool(found & _STATE_WORDS) and not (found & _OTHER_WORDS or names_other_time(name))


class GameUsage:
    """The usage of every name in the files that have been added."""

    def __init__(self) -> None:
        self.names: dict[str, NameUsage] = defaultdict(NameUsage)
        self.bases: dict[str, set[str]] = defaultdict(set)
        self.looping: dict[str | None, set[str | None]] = defaultdict(set)
        """The classes that have a `while` loop in a method, by the method's name."""
        self._numbers: dict[str, set[int]] = defaultdict(set)

    def add(self, tree: ast.Module) -> None:
        pending: list[tuple[ast.AST, str | None, str | None]] = [(tree, None, None)]
        for node, owner, function in pending:
            self._note(node, owner, function)
            if isinstance(node, ast.ClassDef):
                owner, function = node.name, None
            elif isinstance(node, _Function):
                function = node.name
            pending += [(child, owner, function) for child in ast.iter_child_nodes(node)]

    def may_be_state(self, name: str) -> bool:
        usage, its_words = self.names[name], set(words(name))
        if usage.is_counted or name.isupper() and name != "STATE" and len(usage.compared) < 2:
            return False
        if its_words & _OTHER_WORDS or names_other_time(name):
            return False
        if sounds_like_state(name) or self.is_stack(name):
            return True
        compared, assigned = (
            {constant for constant in found if not constant.isdigit()}
            for found in (usage.compared, usage.assigned)
        )
        is_switched_on = len(compared) > 1 and len(assigned) > 1
        is_called = usage.is_called and usage.is_reassigned
        return (is_switched_on or is_called) and not its_words & _LOOK_WORDS

    def is_stack(self, name: str) -> bool:
        return self.names[name].is_pushed and self.names[name].is_top_used

    def constants(self, name: str) -> dict[str, str]:
        """Map the numbers that the variable `name` may hold to constants' names: `{"0": "MENU"}`.

        It covers the constants that `name` is set to or compared with, unless they are ambiguous.
        """
        usage = self.names[name]
        named = sorted(c for c in usage.assigned | usage.compared if len(self._numbers[c]) == 1)
        numbers = [str(*self._numbers[constant]) for constant in named]
        return {n: c for n, c in zip(numbers, named, strict=True) if numbers.count(n) == 1}

    def with_subclasses(self, classes: set[str]) -> set[str]:
        found = set(classes)
        while more := {name for name, bases in self.bases.items() if bases & found} - found:
            found |= more
        return found

    def _note(self, node: ast.AST, owner: str | None, function: str | None) -> None:
        match node:
            case ast.ClassDef(name, bases):
                self.bases[name].update(filter(None, map(name_of, bases)))
            case ast.While():
                self.looping[function].add(owner)
            case ast.Assign(targets, value):
                for target in targets:
                    self._note_write(target, value, owner, function)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self._note_write(target, value, owner, function)
            case ast.AugAssign(target, _, value) if not isinstance(literal(value), str):
                self._of(target).is_counted |= not isinstance(value, ast.List)
            case ast.Compare(left, [ast.Eq() | ast.NotEq() | ast.Is() | ast.In()], [right]):
                self._of(left).compared.update(_constants(right))
                self._note_top(left, is_used=any(_constants(right)))
            case ast.Match(subject, cases):
                values = (n for c in cases for n in ast.walk(c.pattern))
                for pattern in (n for n in values if isinstance(n, ast.MatchValue)):
                    self._of(subject).compared.update(_constants(pattern.value))
            case ast.Call(ast.Name("setattr"), [_, ast.Constant(str(name)), value]):
                self.names[name].assigned.update(_constants(value))
            case ast.Call(called):
                self._note_call(called)

    def _note_write(
        self, target: ast.expr, value: ast.expr, owner: str | None, function: str | None
    ) -> None:
        if isinstance(target, ast.Tuple):
            values: list[ast.expr] = [ast.Tuple([])] * len(target.elts)
            match value:
                case ast.Tuple(given):
                    values = given
                case ast.Call(ast.Name("range"), [_]):
                    values = [ast.Constant(number) for number in range(len(values))]
            for part, its_value in zip(target.elts, values, strict=False):
                self._note_write(part, its_value, owner, function)
            return
        usage = self._of(target)
        usage.assigned.update(_constants(value))
        usage.is_key |= isinstance(target, ast.Subscript)
        match target:
            case ast.Attribute(receiver):
                usage.is_reassigned |= function != "__init__"
                usage.receivers.add(name_of(receiver) or "")
                if owner and name_of(receiver) in ("self", "cls"):
                    usage.writers.add(owner)
                    usage.receivers.update([owner] * (name_of(receiver) == "cls"))
            case ast.Name(name) if function is None:
                usage.defaults.update(filter(None, [owner]))
                if type(number := literal(value)) is int:
                    self._numbers[name].add(number)

    def _note_call(self, called: ast.expr) -> None:
        if isinstance(called, ast.Attribute):
            is_loop_method = bool(_LOOP_WORDS.intersection(words(called.attr)))
            receiver = called.value
            self._of(receiver).is_pushed |= called.attr == "append"
            self._note_top(receiver, is_loop_method)
            if is_loop_method:
                self._of(receiver.slice if _is_lookup(receiver) else receiver).is_called = True  # type: ignore[attr-defined]
        if isinstance(called, ast.Subscript):
            self._of(called.slice).is_called = True

    def _note_top(self, node: ast.expr, is_used: bool) -> None:
        if stack := _stack_under(node):
            self.names[stack].is_top_used |= is_used

    def _of(self, node: ast.expr) -> NameUsage:
        name = name_of(node)
        return self.names[name] if name else NameUsage()


def name_of(node: ast.AST) -> str | None:
    """The last name in an expression: `state`, for `self.state` and `game["state"]`."""
    match node:
        case ast.Name(name) | ast.Attribute(_, name) | ast.Subscript(_, ast.Constant(str(name))):
            return name
    return None


def lasting_locals(tree: ast.Module) -> Iterator[tuple[int, str]]:
    """Find the local variables that may hold a state from one pass of a loop to the next.

    Yields (function's line, variable's name). Such a local is set before a loop, and set or used as
    a stack inside it. Only `while` loops and the loops of `main` count. A name that is declared
    `nonlocal` is always yielded.
    """
    for function in (node for node in ast.walk(tree) if isinstance(node, _Function)):
        nodes = list(ast.walk(function))
        stores = [n for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
        given = {node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)}
        shared = {name for node in nodes if isinstance(node, ast.Nonlocal) for name in node.names}
        yield from ((function.lineno, name) for name in shared)
        for loop in (node for node in nodes if isinstance(node, ast.While | ast.For)):
            before = given | {name.id for name in stores if name.lineno < loop.lineno}
            inside = {n.id for n in stores if loop.lineno < n.lineno <= (loop.end_lineno or 0)}
            inside |= {name for node in ast.walk(loop) if (name := _stack_under(node))}
            if isinstance(loop, ast.While) or function.name == "main":
                yield from ((function.lineno, name) for name in before & inside)


def screen_loops(
    tree: ast.Module, module: str, usage: GameUsage
) -> dict[str, list[tuple[int, int, str]]]:
    """List each function's `while` loops: the first line, the last, and a screen's name.

    That is the function's name, or its class's if other classes have a loop in such a method too.
    """
    found: dict[str, list[tuple[int, int, str]]] = defaultdict(list)
    pending: list[tuple[ast.AST, str, str]] = [(tree, "", "<module>")]
    for node, owner, function in pending:
        if isinstance(node, ast.While):
            name = owner if owner and len(usage.looping[function]) > 1 else function
            name = module.rpartition(".")[2] if name == "<module>" else name
            found[function].append((node.lineno, node.end_lineno or 0, name))
        owner = node.name if isinstance(node, ast.ClassDef) else owner
        function = node.name if isinstance(node, _Function) else function
        pending += [(child, owner, function) for child in ast.iter_child_nodes(node)]
    return found


def holds_screen(name: str) -> bool:
    return not {"scene", "screen", "view"}.isdisjoint(words(name))


def _stack_under(node: ast.AST) -> str | None:
    """The name of the list in an expression such as `stack[-1]` or `self.stack[-1]`."""
    return name_of(node.value) if isinstance(node, ast.Subscript) and is_top(node) else None


def _is_lookup(node: ast.expr) -> bool:
    return isinstance(node, ast.Subscript) and not isinstance(node.slice, ast.Constant)


def _constants(node: ast.expr) -> Iterator[str]:
    match node:
        case ast.Constant(str(text)):
            yield repr(text)
        case ast.Constant(int(number)) if not isinstance(number, bool):
            yield str(number)
        case ast.Name(name) if name.isupper() and not name.startswith("K_"):
            yield name
        case ast.Attribute(receiver, name) if name_of(receiver) not in _LIBRARIES:
            if name.isupper() or (name_of(receiver) or "")[:1].isupper():
                yield name
        case ast.Tuple(parts) | ast.List(parts) | ast.Set(parts):
            yield from (constant for part in parts for constant in _constants(part))
        case ast.IfExp(_, body, orelse):
            yield from (*_constants(body), *_constants(orelse))
