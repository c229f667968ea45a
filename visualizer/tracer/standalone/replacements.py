"""The two rules by which a change takes the place of the one before it, on the same tick.

- A default that later lines of the same call overrule, before anything reads it and with no hook
  run, is not a change.
- A pop and then a push replace the top of a stack, unless code of the uncovered state ran between.

The search, a lesson's recording and a game all ask `Replacements`, so they cannot disagree.
"""

from __future__ import annotations

import ast
import sys
from collections.abc import Callable, Collection, Hashable
from enum import Enum
from types import CodeType, FrameType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

from .labels import is_stack
from .trees import FUNCTIONS, Rewriter, after, as_statement, is_load, last_name, mangled, probe

_Variable = tuple[int, str]
"""The id of a variable's owner, or 0 if it may be read by way of several, and its name."""
_WITHOUT_METHODS = (str, int, Enum, type, FunctionType, MethodType, ModuleType)
"""The kinds of state whose code is not called on them. It counts as run once they are looked at."""


class _Default(NamedTuple):
    """A change that an assignment made, and that nothing has read yet."""

    line: int
    instance: Hashable
    before: Any


class _Write(NamedTuple):
    variable: _Variable
    code: CodeType
    line: int
    overruled: _Default | None


class _Pop(NamedTuple):
    stack: Any
    depth: int
    """The stack's length after the pop."""
    instance: Hashable = None
    before: Any = None


class Replacements:
    """The changes that may yet be replaced, and the probes that show when they no longer can."""

    def __init__(self, is_muted: Callable[[], bool] = bool) -> None:
        """Make the probes. They ignore whatever runs while `is_muted()`."""
        self.is_open = False
        """Whether a change is open to replacement, so that calls and reads matter."""
        self.latest: _Write | _Pop | None = None
        """The assignment or pop that would be the cause of a change that is seen now."""
        self._is_muted = is_muted
        self._defaults: dict[CodeType, dict[_Variable, _Default]] = {}
        """The defaults that the latest call of each function has set."""
        self._pop: _Pop | None = None

    @property
    def has_popped(self) -> bool:
        return isinstance(self.latest, _Pop)

    def settle(self) -> None:
        """Make every change so far final."""
        self.is_open, self.latest, self._pop = False, None, None
        self._defaults.clear()

    def changed(self, instance: Hashable, before: Any, after: Any) -> tuple[bool, Any]:
        """Note a change. Return whether it replaces the instance's last, and what it starts from.

        If it then starts from `after`, neither of the two is a change.
        """
        cause, pop, self.latest = self.latest, self._pop, None
        replaced: _Default | _Pop | None = None
        if pop and pop.instance == instance:
            replaced, self._pop = pop if len(pop.stack) > pop.depth else None, None
        if isinstance(cause, _Write):
            if cause.overruled and cause.overruled.instance == instance:
                replaced = cause.overruled
            self._forget(cause.variable)
        before = replaced.before if replaced else before
        if before is not None and before != after:
            if isinstance(cause, _Write):
                default = _Default(cause.line, instance, before)
                self._defaults.setdefault(cause.code, {})[cause.variable] = default
            elif cause and len(cause.stack) == cause.depth:
                self._pop = cause._replace(instance=instance, before=before)
            self.is_open = bool(self._defaults or self._pop)
        return replaced is not None, before

    def write(self, owner: Any, name: str, frame: FrameType | None = None) -> Any:
        """Note an assignment on one of the `default_lines`, and return the variable's `owner`."""
        if not self._is_muted():
            frame = frame or sys._getframe(1)
            is_shared = owner is None or issubclass(type(owner), (type, ModuleType))
            variable = (0 if is_shared else id(owner), name)
            default = self._defaults.get(frame.f_code, {}).get(variable)
            overruled = default if default and default.line < frame.f_lineno else None
            self.latest = _Write(variable, frame.f_code, frame.f_lineno, overruled)
        return owner

    def read(self, owner: Any, name: str) -> Any:
        if self._defaults and not self._is_muted():
            self._forget((id(owner), name))
            self._forget((0, name))
        return owner

    def pop(self, stack: Any) -> Any:
        if is_stack(stack) and len(stack) > 1 and not self._is_muted():
            self.latest = _Pop(stack, len(stack) - 1)
        return stack

    def look_at(self, state: Any) -> Any:
        """Note that a state has been taken from a stack, and return it."""
        if self._is_uncovered(state) and issubclass(type(state), _WITHOUT_METHODS):
            self._pop = None
        return state

    def call(self, is_hook: bool, first: object = None) -> None:
        """Note that a function begins, with `first` as its first argument."""
        if self._is_uncovered(first):
            self._pop = None
        if self._defaults and not self._is_muted():
            self._defaults.pop(sys._getframe(1).f_code, None)
            if is_hook:
                self._defaults.clear()
        self.is_open = bool(self._defaults or self._pop)

    def _is_uncovered(self, state: object) -> bool:
        pop = self._pop
        is_top = pop and len(pop.stack) >= pop.depth and pop.stack[pop.depth - 1] is state
        return bool(is_top) and not self._is_muted()

    def _forget(self, variable: _Variable) -> None:
        for code, defaults in list(self._defaults.items()):
            if defaults.pop(variable, None) and not defaults:
                del self._defaults[code]


def default_lines(tree: ast.AST, variables: Collection[str]) -> set[int]:
    """The lines that set a state variable to a default, and the later ones that may overrule it.

    A default is set whichever way the code goes, and a later line sets it only on some condition.
    Two `if`s with no default before them make two changes: an `elif` may be missing there.
    """
    lines: set[int] = set()
    scopes = (node for node in ast.walk(tree) if isinstance(node, (*FUNCTIONS, ast.While, ast.For)))
    nodes = {inner for scope in scopes for inner in ast.walk(scope)}
    blocks = (getattr(node, name, None) for node in nodes for name in ("body", "orelse"))
    for block in (block for block in blocks if isinstance(block, list)):
        always = [_always_set(statement, variables) for statement in block]
        for target in set().union(*always):
            first = next(at for at, targets in enumerate(always) if target in targets)
            writes = [_writes(statement, target) for statement in block[first:]]
            if any(own and target not in always[at] for at, own in enumerate(writes, first)):
                spans = (range(one.lineno, one.end_lineno + 1) for own in writes for one in own)
                lines.update(*spans)
    return lines


def _always_set(statement: ast.AST, variables: Collection[str]) -> set[str]:
    """The state variables, as they are written, that `statement` sets whichever way it goes."""
    if isinstance(statement, ast.If):
        arms = (statement.body, statement.orelse)
        first, second = (
            {t for inner in arm for t in _always_set(inner, variables)} for arm in arms
        )
        return first & second
    targets = statement.targets if isinstance(statement, ast.Assign) else ()
    return {ast.unparse(target) for target in targets if _key_or_name(target) in variables}


def _writes(statement: ast.AST, target: str) -> list[Any]:
    assignments = (node for node in ast.walk(statement) if isinstance(node, ast.Assign))
    return [node for node in assignments if target in map(ast.unparse, node.targets)]


def _key_or_name(node: ast.AST) -> object:
    is_item = isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant)
    return node.slice.value if is_item else last_name(node)  # type: ignore[attr-defined]


def _is_open() -> ast.expr:
    """Build the test that spares most probes their call, which costs far more."""
    return probe("replacements.is_open").func


def _if_open(call: ast.expr) -> ast.expr:
    return ast.BoolOp(ast.And(), [_is_open(), call])


class ReplacementProbes(Rewriter):
    """A rewriter that adds the probes of `Replacements`, after any other has added its own.

    `self.state` becomes `replacements.read(self, "state").state`, and so on.
    """

    def __init__(
        self,
        variables: Collection[str],
        stacks: Collection[str],
        is_hook: Callable[[Any], bool],
        defaults: Collection[int] = (),
    ) -> None:
        """Make the rewriter. Assignments get probes only on the lines in `defaults`."""
        super().__init__()
        self._defaults = defaults
        self._variables, self._stacks, self._is_hook = variables, stacks, is_hook
        self._is_augmented = False

    def _body(self, definition: Any, body: list[ast.stmt]) -> list[ast.stmt]:
        body = super()._body(definition, body)
        if not self._in_function:
            return body
        call = probe("replacements.call", self._is_hook(definition), *self._first_parameter())
        return [as_statement(_if_open(call), definition), *body]

    def _statement(self, node: ast.stmt) -> list[ast.stmt]:
        with self._setting(_is_augmented=isinstance(node, ast.AugAssign)):
            node = self.visit(node)
        target = node.targets[0] if isinstance(node, ast.Assign) else None
        if (
            isinstance(target, ast.Name)
            and target.id in self._variables
            and node.lineno in self._defaults
        ):
            return [node, as_statement(probe("replacements.write", None, target.id), node)]
        return [node]

    def _expression(self, node: ast.expr) -> ast.expr:
        if not hasattr(node, "lineno"):
            return node  # Another probe reads it, and not the program.
        if isinstance(node, ast.Name) and node.id in self._variables and is_load(node):
            return after(_if_open(probe("replacements.read", None, node.id)), node)
        if not isinstance(node, (ast.Attribute, ast.Subscript)):
            return node
        owner, name = node.value, self._name_in(node)
        is_on_stack = self._name_in(owner) in self._stacks
        if is_on_stack and (name == "pop" or isinstance(node.ctx, ast.Del)):
            node.value = ast.copy_location(probe("replacements.pop", owner), owner)
        elif name in self._variables:
            kind = "read" if is_load(node) or self._is_augmented else "write"
            if kind == "read" or node.lineno in self._defaults:
                node.value = ast.copy_location(probe(f"replacements.{kind}", owner, name), node)
            if kind == "read" and isinstance(owner, ast.Name):
                node.value = ast.copy_location(ast.IfExp(_is_open(), node.value, owner), node)
        elif is_on_stack and isinstance(node, ast.Subscript) and is_load(node):
            return ast.copy_location(probe("replacements.look_at", node), node)
        return node

    def _name_in(self, node: ast.expr) -> object:
        """The name of the variable, attribute or item that `node` stands for."""
        if isinstance(node, ast.BoolOp):
            node = node.values[-1]  # A name that has a probe before it.
        name = _key_or_name(node)
        return mangled(name, self._class) if isinstance(name, str) else None
