"""What a proof cannot follow: whatever reaches outside the program's own objects."""

import ast
import importlib
import sys
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from visualizer.sources import Program
from visualizer.world import keys, player, scene

PURE = (
    *("__future__", "abc", "bisect", "collections", "collections.abc", "contextlib", "copy"),
    *("dataclasses", "enum", "functools", "heapq", "itertools", "lessons", "math", "numbers"),
    *("operator", "re", "string", "textwrap", "types", "typing"),
)
"""Modules that remember nothing and see nothing outside."""

_BUILTINS = {"id", "hash", "open", "eval", "exec", "compile", "breakpoint", "help"}
_BACK_DOORS = {
    *("__import__", "__builtins__", "__loader__", "__spec__", "__globals__", "__del__"),
    *("__getattribute__", "__traceback__", "gi_frame", "cr_frame", "sys", "_sys"),
    *("begin_tick", "end_tick"),
}
FUNCTION_PARTS = ("__code__", "__defaults__", "__kwdefaults__", "__dict__", "__name__", "__doc__")
UNWATCHED = {"_tick", "sleep", "now", "before", "getattr", "vars", "__dict__"}
_CHANCE = ", and chance can only be tried on some seeds"
_NEVER_TRUE = {"__name__ == '__main__'", "TYPE_CHECKING", "typing.TYPE_CHECKING"}


class Unprovable(Exception):
    """The error when not all situations can be visited. Its message is a clause that says why."""


def screen(program: Program) -> tuple[set[str], set[str]]:
    """Raise Unprovable if `program` may depend on something outside itself, such as `random`.

    A situation cannot capture such things. Returns the modules in `PURE` that the program imports,
    and the names of the outside imports that it never uses.
    """
    own = {source.module.partition(".")[0] for source in program.sources} - {"lessons"}
    own = (own - sys.stdlib_module_names) | {s.module for s in program.sources if "." in s.module}
    running = [list(_running(source.parse())) for source in program.sources]
    # A function that nothing names, such as a `main`, never runs.
    running = [list(_running(nodes[0], _used(running))) for nodes in running]
    used, imported, unused = _used(running), set(), set()
    for source, nodes in zip(program.sources, running, strict=True):
        stored = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        builtins = _BUILTINS - stored - {n.arg for n in nodes if isinstance(n, ast.arg)}
        file = Path(source.file).name
        for node in nodes:
            for module, name in _imports(node):
                if module in PURE:
                    imported.add(module)
                elif own.isdisjoint((module, module.partition(".")[0])):
                    if used(name):
                        why = _CHANCE * (module == "random")
                        raise Unprovable(f"{file} imports {module} on line {node.lineno}{why}")
                    unused.add(name)
            if escape := _escape(node, builtins):
                raise Unprovable(f"{file} uses {escape} on line {node.lineno}")
    return imported, unused


def _used(running: list[list[Any]]) -> Callable[[str], bool]:
    """Return a test of whether a program may read a given global name.

    `running` has, for each file, the syntax nodes of the code that may run.
    """
    nodes, wild = list(chain(*running)), {"globals", "locals", "vars"}
    names = {node.id for node in nodes if isinstance(node, ast.Name)}
    if len(running) > 1:  # One file reaches another's by an attribute, or under a new name.
        names |= {n.name if getattr(n, "asname", None) else getattr(n, "attr", "") for n in nodes}
        wild |= {"getattr", "__dict__"}
    return lambda name: name in names or name == "*" or bool(names & wild)


def _running(tree: Any, used: Callable[[str], bool] = bool) -> Iterator[Any]:
    functions = (f for f in tree.body if isinstance(f, ast.FunctionDef) and not f.decorator_list)
    dead = {line for f in functions if not used(f.name) for line in f.body}
    nodes = [tree]
    for node in nodes:
        yield node
        skipped = isinstance(node, ast.If) and ast.unparse(node.test) in _NEVER_TRUE
        children = node.orelse if skipped else ast.iter_child_nodes(node)
        nodes += [child for child in children if child not in dead]


def _imports(node: ast.AST) -> list[tuple[str, str]]:
    """The module and the bound name for each import in the statement `node`."""
    match node:
        case ast.Import(names):
            return [(a.name, a.asname or a.name.partition(".")[0]) for a in names]
        case ast.ImportFrom(module=str(module), level=0, names=names):
            return [(module, alias.asname or alias.name) for alias in names]
    return []


def _escape(node: ast.AST, builtins: set[str]) -> str | None:
    match node:
        case ast.Call(ast.Name(name)) if name in _BUILTINS:
            return name
        case ast.Attribute(ast.Name(owner), "__setattr__"):
            return f"{owner}.__setattr__"
        case ast.Attribute(attr=name, ctx=ast.Store() | ast.Del()) | ast.Constant(str(name)) if (
            name in FUNCTION_PARTS
        ):
            return name
        case ast.Name(name) if name in builtins:
            return name
        case ast.Name(name) | ast.Attribute(attr=name) | ast.alias(name, str()):
            return name if name in _BACK_DOORS else None
        case ast.FunctionDef(name) | ast.Constant(str(name)) if name.startswith("_"):
            return name if name in _BACK_DOORS else None
    return None


class Library:
    """The modules and classes that both sides share. A proof needs them to stay as they are."""

    def __init__(self) -> None:
        """Record the attributes of shared modules and classes. No controller may have run yet."""
        modules = [*map(importlib.import_module, PURE), keys, player, scene]
        classes = [v for module in modules for v in vars(module).values() if isinstance(v, type)]
        shared: list[Any] = [*modules, *classes]
        self._all = {id(thing): (thing, dict(vars(thing))) for thing in shared}
        self._in_reach: dict[int, tuple[Any, dict[str, Any]]] = {}

    def watch(self, thing: Any) -> None:
        first = self._all.setdefault(id(thing), (thing, dict(vars(thing))))
        self._in_reach[id(thing)] = first

    def check(self, everything: bool = False) -> None:
        for thing, first in (self._all if everything else self._in_reach).values():
            if vars(thing) != first:
                raise Unprovable(f"the code changes {thing.__name__}, which is not its own")
