"""Finds the states in which a callback runs, once handed to a button, a timer or a library."""

import ast
from collections.abc import Callable, Iterable, Iterator

from visualizer.model.names import words
from visualizer.reading.conditions.narrowing import StateSet, any_of, only
from visualizer.reading.flow import syntax
from visualizer.reading.flow.scopes import Scope
from visualizer.reading.states.known import KnownStates

_ACTING = {"update", "event", "events", "handle", "input", "run", "tick"}
_DRAWING = {"draw", "render"}
"""Drawing verbs, tried only after `_ACTING`: a game is often drawn behind its pause menu."""


class Callbacks:
    """Finds the states in which a callback can be called: those in which its owner is in use."""

    def __init__(
        self, states: KnownStates, playing: Callable[[ast.AST], Iterable[StateSet]]
    ) -> None:
        self._states, self._flow, self._index = states, states.flow, states.flow.index
        self._playing = playing
        """A function that gives the states of each call path to a node, during play."""

    def live_in(self, function: Scope) -> StateSet | None:
        """The states in which `function` may be called back.

        None if it is not a callback, or if nothing is known to limit the states.
        """
        found = [self.live_at(node, function.parent) for node in self._mentions(function)]
        found = found or [self._sources(self._group_calls(function))]
        live = any_of(found)
        return live if all(found) and not all(map(live.includes, self._states.all)) else None

    def _mentions(self, function: Scope) -> list[ast.AST]:
        if isinstance(function.node, ast.Lambda):
            return [function.node]
        uncalled = self._index.uncalled.get(function.name, ())
        return [node for node in uncalled if function in self._flow.values(node)]

    def live_at(self, mention: ast.AST, written_in: Scope | None) -> StateSet:
        """The states in which a callback can run, or an empty set if they are unknown.

        `mention` is where it is passed as a value: `self.start` in `Menu(on_start=self.start)`.
        """
        owners, cls = self._states.owners, self._index.class_around(mention)
        for outer in self._index.ancestors(mention):
            made = self._flow.classes(outer.func) if isinstance(outer, ast.Call) else []
            if len(made) == 1 and made[0] in owners:
                return only(owners[made[0]])  # `Menu(on_start=self.start)`
        here, is_local = self._sources([mention]), written_in is self._index.scope_of[mention]
        is_in_play = here.narrows and not self._index.scope_of[mention].is_constructor
        if self._states.has_class(cls) or (is_local and here and is_in_play):
            return here
        calls = (self._frame_calls(cls, verbs) for verbs in (_ACTING, _DRAWING))
        for uses in (self._field_uses(mention), *calls):
            if (found := self._sources(uses)) and found.narrows:
                return found
        return here if is_local else StateSet()

    def _sources(self, nodes: Iterable[ast.AST]) -> StateSet:
        return any_of(found for node in nodes for found in self._playing(node))

    def _field_uses(self, mention: ast.AST) -> Iterator[ast.AST]:
        """The reads of the field, such as `self.buttons`, that stores the callback at `mention`."""
        match self._index.statement(mention):
            case ast.Assign([field]) | ast.AnnAssign(field) | ast.Expr(ast.Call(field)):
                while isinstance(field, ast.Attribute) and not self._is_field(field):
                    field = field.value
                cells = self._flow.cells(field) if self._is_field(field) else []
                for node in filter(syntax.is_read, self._flow.uses.reads(cells)):
                    scope = self._index.scope_of[node]
                    if scope is not self._index.scope_of[mention] or not scope.parent:
                        yield node

    def _is_field(self, node: ast.AST) -> bool:
        cells = self._flow.cells(node)
        is_kept = any(cell.writes and not cell.is_temporary for cell in cells)
        return is_kept and not self._flow.functions(node)

    def _frame_calls(self, cls: Scope | None, verbs: set[str]) -> Iterator[ast.AST]:
        """Yield outside calls of `cls`'s methods with one of `verbs` in the name: `menu.draw()`."""
        is_screen = cls and cls not in self._states.variable.contexts
        for name, method in cls.defined.items() if cls and is_screen else ():
            if verbs.intersection(words(name)):
                calls = self._flow.callers.get(method, ())
                yield from (call for call in calls if self._index.class_around(call) is not cls)

    def _group_calls(self, method: Scope) -> Iterator[ast.AST]:
        """The calls of a sprite group's `update`, which in turn calls the sprite's `method`."""
        bases = method.owner.external_bases if method.owner else ()
        is_sprite = any("Sprite" in base for base in bases)
        for node in self._index.named[method.name] if is_sprite and "update" in method.name else ():
            groups = self._flow.containers(node.value) if isinstance(node, ast.Attribute) else []
            if any(syntax.called(group.node) in syntax.SPRITE_GROUPS for group in groups):
                yield node
