"""Finds the states in which a game object exists, where all the states update one world."""

import ast
from collections.abc import Callable, Iterator

from visualizer.reading.conditions.branches import GuardTest
from visualizer.reading.conditions.narrowing import EVERY, StateSet, any_of, only
from visualizer.reading.flow import syntax
from visualizer.reading.flow.scopes import Scope
from visualizer.reading.flow.values import Object
from visualizer.reading.states.known import KnownStates


class Actors:
    """Finds the states in which an object exists: those that make it or keep hold of it."""

    def __init__(self, states: KnownStates, running: Callable[[Scope], StateSet | None]) -> None:
        self._states, self._flow, self._running = states, states.flow, running
        self._found: dict[Scope, StateSet] = {}

    def present_in(self, cls: Scope | None) -> StateSet:
        """The states in which there may be an object of a class or of its subclasses."""
        states = self._states
        if not cls or not states.are_objects or states.variable.key is not None:
            return EVERY
        if cls in states.variable.contexts:
            return EVERY
        if cls not in self._found:
            self._found[cls] = EVERY  # Classes that make each other tell nothing.
            found = (where for heir in cls.family for where in self._keepers(heir))
            self._found[cls] = any_of(found) or EVERY
        return self._found[cls]

    def passing(self, test: GuardTest) -> StateSet:
        """The states in which `test` can be true, judging by which objects exist in each state.

        For example, `isinstance(thing, Door)` can be true only in a state that has a Door.
        """
        equality = syntax.as_equality(test.shown)
        if not equality or equality.negated:
            return EVERY
        classes = self._flow.classes(equality.right)
        if syntax.last_name(equality.left) == "__name__":
            name = syntax.literal(equality.right)
            classes = [cls for cls in self._flow.index.classes if cls.name == name]
        is_actor = len(classes) == 1 and self._running(classes[0]) is None
        return self.present_in(classes[0]) if is_actor else EVERY

    def _keepers(self, cls: Scope) -> Iterator[StateSet]:
        flow, makings = self._flow, self._makings(cls)
        yield from (self._where(flow.index.scope_of[call]) for call in makings)
        for cell in flow.uses.cells_holding.get(Object(cls), ()) if makings else ():
            owner = cell.scope
            if not owner:
                maker = flow.index.class_around(cell.owner.node)
                if not maker or maker in self._states.variable.contexts or self._running(maker):
                    yield EVERY  # It is handed on by name, as in `shared["hero"]`.
            elif owner in self._states.owners:
                yield only(self._states.owners[owner])
            elif not owner.is_class or owner in self._states.variable.contexts:
                yield EVERY
            elif any(call in cell.writes for call in makings):
                yield self.present_in(owner)

    def _makings(self, cls: Scope) -> list[ast.AST]:
        """The calls that may create an instance of `cls`, even if they may create another class."""
        calls = self._flow.callers.get(cls.maker, ())
        return [call for call in calls if cls in self._flow.classes(syntax.callee(call))]

    def _where(self, scope: Scope) -> StateSet:
        running = self._running(scope)
        return self.present_in(scope.owner) if running is None else running
