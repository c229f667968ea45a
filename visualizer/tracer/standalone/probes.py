"""The probes that a rewritten game calls. Each does what the game wrote, and logs it."""

from __future__ import annotations

import sys
from types import BuiltinMethodType, CodeType, ModuleType
from typing import Any

from .changes import VariableLog
from .labels import label, of_class, stored
from .requests import owners


class GameProbes:
    """The probes that a rewritten game calls, under the name `@probes`.

    `probes[context, "state"] = value` stands for `context.state = value`.
    """

    def __init__(self, changes: VariableLog) -> None:
        self.changes, self.items = changes, _Items(changes)
        self._hooks: set[CodeType] = set()
        self._suspended: dict[int, list[Any]] = {}
        """The event of each unfinished hook that may be suspended, by the id of its frame."""

    def __setitem__(self, key: tuple[Any, str], value: Any) -> None:
        context, name = key
        if name == "__class__":
            self.changes.change_class(context, value)
            return
        cell = self.changes.cells.get((id(context), name))
        if cell is None:
            if type(context) is ModuleType:
                setattr(context, name, value)
                self.changes.scopes.setdefault(id(vars(context)), vars(context).get("__file__", ""))
                self.changes.write(vars(context), name, value)
                return
            self.changes.notice(context, name)
        setattr(context, name, value)
        is_same = cell and cell.identity == id(value) and cell.kind is type(value)
        if not is_same or name in self.changes.requests.loops:
            self.changes.write(context, name, value)

    def __getitem__(self, key: tuple[Any, str]) -> Any:
        """Read an attribute, as `+=` does before it writes."""
        self.changes.replacements.read(*key)
        return getattr(*key)

    def setattr(self, function: Any, context: Any, name: Any, value: Any) -> Any:
        if function is not setattr or type(name) is not str or name not in self.changes.names:
            return function(context, name, value)
        self[context, name] = value
        return None

    def update(self, method: Any, /, *arguments: Any, **keywords: Any) -> Any:
        """Run `context.update(state=value)`, and note the write."""
        context = method.__self__ if type(method) is BuiltinMethodType else None
        result = method(*arguments, **keywords)
        if isinstance(context, dict):
            for name in sorted(self.changes.names.intersection(dict.keys(context))):
                self.changes.write(context, name, stored(context, name))
        return result

    def name(self, name: str, value: Any, reader: Any = None) -> None:
        """Note that `value` was assigned to the global or local variable `name`.

        For a local, `reader` is a closure that captures it. That tells one call's variable from
        another's, so each call of the function is a separate instance of the machine.
        """
        frame = sys._getframe(1)
        context = reader.__closure__[0] if reader else frame.f_globals
        self.changes.scopes[id(context)] = frame.f_code.co_filename
        self.changes.write(context, name, value)
        if reader:
            del self.changes.scopes[id(context)]

    def set_flag(self, group: str, scope: str | int | None, context: Any = None) -> None:
        """Note a write to one of the Booleans that act as a state, as `group`: "paused,dead"."""
        self.changes.flags.write(group, scope, context, sys._getframe(1))

    def made(self, context: Any) -> Any:
        """Note the states already in `context`, a new object, class or dict, and return it.

        No probe may have seen them being set.
        """
        for name in self.changes.names:
            if (id(context), name) not in self.changes.cells:
                self.changes.notice(context, name)
        return context

    def look(self, result: Any = None) -> Any:
        """Check the stacks for changes after code that may alter one, and return `result`."""
        self.changes.look_at_stacks(is_seen=True)
        return result

    def hook(self, number: int, can_suspend: bool, owner: object = None) -> None:
        """Note that a hook begins, unless another hook of `owner` calls it, as with `super()`."""
        frame, changes = sys._getframe(1), self.changes
        code, caller = frame.f_code, frame.f_back or frame
        is_part = caller.f_code in self._hooks and owners([caller]) == [id(owner)]
        self._hooks.add(code)
        if is_part:
            return
        # After `pause = exit` one function is two hooks, and only the caller shows which.
        methods = {name: of_class(type(owner), name) for name in caller.f_code.co_names}
        names = [name for name, method in methods.items() if getattr(method, "__code__", 0) is code]
        name = names[0] if len(names) == 1 else code.co_name
        event = ["hook", changes.tick, number, name, label(owner), changes.running(), can_suspend]
        changes.events.append(event)
        if can_suspend:
            self._suspended[id(frame)] = event

    def hook_ends(self) -> None:
        """Note the end of a hook that may have been suspended."""
        if event := self._suspended.pop(id(sys._getframe(1)), None):
            event[-1] = False
            if event[1] != self.changes.tick or not any(e is event for e in self.changes.events):
                self.changes.events.append(["hook", self.changes.tick, *event[2:], True])
                event[-1] = True


class _Items:
    """A probe that carries out an assignment to an item, and records it if that is a dict's.

    The rewriter turns `context["state"] = x` into `probes.items[context, "state"] = x`.
    """

    def __init__(self, changes: VariableLog) -> None:
        self._changes = changes

    def __getitem__(self, key: tuple[Any, str]) -> Any:
        return key[0][key[1]]

    def __setitem__(self, key: tuple[Any, str], value: Any) -> None:
        context, name = key
        is_dict = issubclass(type(context), dict)
        if is_dict and (id(context), name) not in self._changes.cells:
            self._changes.notice(context, name)
        context[name] = value
        if is_dict:
            self._changes.write(context, name, value)
