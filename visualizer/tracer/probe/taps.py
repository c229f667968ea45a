"""The taps that a rewritten game calls. Each does what the game wrote, and logs it."""

from __future__ import annotations

import sys
from types import BuiltinMethodType, ModuleType
from typing import Any

from .changes import VariableLog
from .labels import label, stored


class Taps:
    """The probes that a rewritten game calls, under the name `@taps`.

    `taps[context, "state"] = value` stands for `context.state = value`.
    """

    def __init__(self, changes: VariableLog) -> None:
        self.changes, self.items = changes, _Items(changes)
        requests = changes.requests
        self.request, self.flag, self.read = requests.request, requests.flag, requests.read
        self._last_hook = 0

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
        if cell is None or cell.identity != id(value) or cell.kind is not type(value):
            self.changes.write(context, name, value)

    def __getitem__(self, key: tuple[Any, str]) -> Any:
        """Read an attribute, as `+=` does before it writes."""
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

        For a local, `reader` is a closure that captures it. The closure's cell serves as the
        context, so each call of the local's function is an instance.
        """
        frame = sys._getframe(1)
        context = reader.__closure__[0] if reader else frame.f_globals
        self.changes.scopes[id(context)] = frame.f_code.co_filename
        self.changes.write(context, name, value)
        if reader:
            del self.changes.scopes[id(context)]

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

    def hook(self, number: int, owner: object = None) -> None:
        frame = sys._getframe(1)
        is_super = frame.f_back and frame.f_back.f_code.co_name == frame.f_code.co_name
        if not (is_super and self._last_hook == id(owner)):
            changes = self.changes
            changes.events.append(["hook", changes.tick, number, label(owner), changes.running()])
        self._last_hook = id(owner)


class _Items:
    """The probe on items: `taps.items[context, "state"] = x` stands for `context["state"] = x`."""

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
