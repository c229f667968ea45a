"""Tells a state's hooks from its other methods."""

import ast

from visualizer.model.names import hook_of, words
from visualizer.reading.flow.index import SourceIndex
from visualizer.reading.flow.scopes import Scope


def enter_hooks(cls: Scope) -> list[Scope]:
    names = (name for base in cls.lineage for name in base.defined if hook_of(name) == "enter")
    return list(filter(None, map(cls.method, names)))


def is_empty(method: Scope) -> bool:
    """Whether it has only `pass`, `...` or a docstring."""
    values = (getattr(node, "value", node) for node in getattr(method.node, "body", ()))
    return all(isinstance(value, ast.Pass | ast.Constant) for value in values)


_SET_UP = {"setup", "init", "initialize", "initialise", "reset", "restart"}
_WHOLE = {"game", "level", "states", "all"}
_STARTS = {"newgame", "onappstart", "appstarted"}


def is_set_up(function: str) -> bool:
    """Whether a function is named for putting things as they are at first: `reset_game`."""
    found = words(function)
    return "".join(w for w in found if w not in _WHOLE) in _SET_UP or "".join(found) in _STARTS


def is_unused(index: SourceIndex, method: Scope) -> bool:
    """Whether nothing names a method or its class, and no library or `getattr` may find it."""
    name, cls = method.name, method.owner
    if cls and not cls.decorators and all(heir.name not in index.mentioned for heir in cls.family):
        return True
    if not cls or not cls.is_plain or method.decorators or name in index.mentioned:
        return False
    is_computed = "getattr" in index.mentioned and any(
        name.startswith(text) or name.endswith(text) for text in index.strings if "_" in text
    )
    return not (is_computed or name.startswith(("__", "on")))


def is_hook(method: str) -> bool:
    """Whether a method is named like an enter or exit hook."""
    return hook_of(method) in ("enter", "exit")
