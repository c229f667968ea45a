"""Traces each assignment of the state back to the expressions that name its target."""

import ast
from collections import Counter
from collections.abc import Collection, Iterator, Mapping

from msgspec.structs import replace

from visualizer.model.names import words
from visualizer.reading import unresolved
from visualizer.reading.conditions.call_paths import CallPaths
from visualizer.reading.flow import syntax
from visualizer.reading.flow.scopes import Scope
from visualizer.reading.flow.values import Cell, Constant, Container, Value, spelling
from visualizer.reading.origins import Origin
from visualizer.reading.states.known import KnownState
from visualizer.reading.styles import objects, pending, returned, variable
from visualizer.reading.styles.registry import Registry, items_for, recased
from visualizer.reading.styles.stack import StackOperations

_EARLIER = {"previous", "prev", "last", "old", "back"}
_MAX_PATH = 8
_MAX_REGISTRIES = 3
_MAX_ORIGINS = 100_000
_MAX_WAYS = 64
"""The most paths to follow to one expression. Mutual calls would multiply them without end."""


class TargetSearch:
    """A search from the state variable's assignments back to the expressions that name targets.

    The modules in `styles` supply the step back through each kind of cell.
    """

    def __init__(
        self,
        paths: CallPaths,
        registries: Mapping[Container, Registry],
        ignored: Collection[ast.AST],
    ) -> None:
        self._paths, self._states, self._registries = paths, paths.states, dict(registries)
        self._flow, self._index = self._states.flow, self._states.flow.index
        self._stack = stack = StackOperations(paths)
        self._ignored = {*ignored, *(n for nodes in stack.pop_requests.values() for n in nodes)}
        self._setters: dict[Scope, None] = {}
        self.targets: list[tuple[Origin, KnownState | None]] = []
        """Pairs of an origin and the state that it names. None means the previous state."""
        self.unresolved: list[ast.AST] = []
        self.unknown: list[tuple[ast.AST, str]] = []
        kept = self._states.variable
        writes = (n for n in kept.cell.writes if kept.is_set_by(n) and not stack.is_kept(n))
        by_name = (kept.registries,) if kept.registries else ()
        self._walk([Origin(n, n, registries=by_name, pushes=stack.is_push(n)) for n in writes])
        self.targets += [(Origin(n, n), None) for n in stack.ways_back() if n not in ignored]
        self.unresolved += stack.unreadable()
        self.unresolved += unresolved.unseen_changes(self._states, self._setters)

    def _walk(self, origins: list[Origin]) -> None:
        seen, ways = set(origins), Counter[ast.AST]()
        for origin in origins:
            if origin.node in self._ignored:
                continue
            ways[origin.node] += bool(origin.path[2:])
            is_tangled = len(origin.path) > _MAX_PATH or ways[origin.node] > _MAX_WAYS
            if is_tangled or len(origins) > _MAX_ORIGINS:
                self._give_up(origin)
                continue
            if origin.pushes and self._stack.replaces(origin.node):
                origin = replace(origin, pushes=False)
            for further in self._follow(origin):
                if further not in seen and further.allowed and further.node not in further.path:
                    seen.add(further)
                    origins.append(further)

    def _follow(self, origin: Origin) -> Iterator[Origin]:
        node, flow = origin.node, self._flow
        options, lookup = syntax.alternatives(node), syntax.as_lookup(node)
        yield from (replace(origin, node=option) for option in options)
        if syntax.is_none(node) or (options and not lookup):
            return
        if self._states.variable.is_read_by(node) or self._is_remembered(node):
            # The state was remembered, as in `self.previous = self.state`.
            if origin.taken and not unresolved.is_never_run(self._paths, origin.use):
                *path, use = origin.taken
                back = Origin(use, origin.write, tuple(path), origin.allowed)
                self.targets.append((back, None))
        elif self._flow.is_self(node):
            if self._stays(node):
                return
            if receivers := objects.follow_self(self._paths, origin):
                yield from receivers
            else:
                self._arrive(origin)
        elif origin.registries and (name := recased(node)):
            for container in origin.registries[0]:
                self._registries[container].ignores_case = True
            yield replace(origin, node=name)
        elif self._is_any_tag(node):
            self._give_up(origin)
        elif inner := objects.naming_part(self._paths, node):
            yield replace(origin, node=inner)
        elif lookup and (containers := flow.filled(lookup.container)):
            yield from self._look_up(origin, lookup.key, containers)
        elif (cells := flow.cells(node)) and not self._is_name(node, cells):
            yield from self._through(origin, cells)
        elif lookup and not cells:
            self._give_up(origin)  # The container is not in the sources.
        else:
            self._arrive(origin)

    def _through(self, origin: Origin, cells: list[Cell]) -> Iterator[Origin]:
        paths = self._paths
        if not any(cell.writes for cell in cells) and not unresolved.are_unused(self._flow, cells):
            self._give_up(origin)
        if stores := [cell for cell in cells if not cell.is_temporary]:
            yield from pending.follow_stored(paths, origin, stores)
        for cell in cells:
            if cell.scope and cell.is_result:
                yield from returned.follow_result(paths, origin, cell.scope)
            elif cell.is_local:
                yield from variable.follow_local(paths, origin, cell)
            if cell.scope and cell.is_parameter:
                if not any(call in self._flow.callers.get(cell.scope, ()) for call in origin.path):
                    self._setters[cell.scope] = None
                yield from objects.follow_argument(paths, origin, cell.scope, str(cell.name))

    def _is_remembered(self, node: ast.AST) -> bool:
        """Whether `node` is the `self` in an assignment like `pause.previous = self`.

        Such an assignment only tells another state which state came before it.
        """
        match self._index.target_of.get(node):
            case ast.Attribute(receiver, name) if _EARLIER.intersection(words(name)):
                return self._flow.is_self(node) and not self._flow.is_self(receiver)
        return False

    def _is_any_tag(self, node: ast.AST) -> bool:
        """Whether `node` is an attribute like `scene.kind` that may name any of several states."""
        is_tag = isinstance(node, ast.Attribute) and node.attr in self._states.tags
        return is_tag and len(self._flow.cells(node)) > 1 and len(self._flow.values(node)) > 1

    def _stays(self, node: ast.AST) -> bool:
        """Whether an expression means "stay", as in `return self` or `self.next = self`."""
        is_passed = isinstance(self._index.parent[node], ast.Call | ast.keyword)
        return self._flow.is_self(node) and not is_passed

    def _is_name(self, node: ast.AST, cells: list[Cell]) -> bool:
        """Whether a variable or field is just a name for one state, like `machine.idle`."""
        if len(self._flow.values(node)) != 1 or any(cell.is_temporary for cell in cells):
            return False
        is_current = self._states.variable.is_read_by
        writes = {write for cell in cells for write in cell.writes}
        is_own_field = isinstance(node, ast.Attribute) and is_current(node.value)
        if is_own_field or any(map(is_current, writes)):
            return False
        stored = (write for write in writes if not syntax.is_none(write))
        found = (path for write in stored for path in self._paths.along([write]))
        return len(writes) == 1 or all(path.condition.at_start for path in found)

    def _look_up(
        self, origin: Origin, key: ast.expr, containers: list[Container]
    ) -> Iterator[Origin]:
        is_written = key in self._index.parent and syntax.is_written(key)
        by_name = is_written and not self._states.variable.is_read_by(key)
        displays = (container.node for container in containers)
        is_sequence = any(isinstance(node, ast.List | ast.Tuple) and node.elts for node in displays)
        is_fixed = syntax.is_top(origin.node) or isinstance(key, ast.Constant | ast.UnaryOp)
        if by_name and any(container in self._registries for container in containers):
            # The others are filled by a computation, but are still looked up by name.
            for other in (found for found in containers if found not in self._registries):
                self._registries[other] = Registry(self._flow, self._flow.entries[other])
            registries = (tuple(containers), *origin.registries)[:_MAX_REGISTRIES]
            yield replace(origin, node=key, registries=registries)
        elif is_fixed or not (is_written and is_sequence):
            yield from self._through(origin, self._flow.cells(origin.node))
        elif menus := pending.menus(self._paths, key, containers):
            yield from self._through(origin, menus)
        else:
            self._give_up(origin)  # `ORDER[i + 1]` depends on arithmetic.

    def _arrive(self, origin: Origin) -> None:
        named = self._flow.single(origin.node)
        if named == Constant(""):
            return  # No state yet, or no request.
        if not named or not spelling(named):
            self._give_up(origin)
        elif value := self._registered(origin, named):
            if self._states.variable.registries and not self._states.get(value):
                return  # It is a state of another of the library's machines.
            if state := self._states.admit(value):
                self.targets.append((origin, state))
            else:
                self._give_up(origin)

    def _registered(self, origin: Origin, value: Value) -> Value | None:
        asker = self._index.class_around(origin.node)
        for containers in origin.registries:
            registries, state = [self._registries[c] for c in containers], self._states.get(value)
            keys = [value, *state.forms] if state and not isinstance(value, Constant) else [value]
            items = items_for(keys, registries, asker)
            if len(items) == 1:
                (value,) = items
                continue
            if not items and all(registry.lacks(key) for registry in registries for key in keys):
                self.unknown.append((origin.node, spelling(value)))
            elif not items or any(map(self._states.get, items)):
                self._give_up(origin)
            return None
        return value

    def _give_up(self, origin: Origin) -> None:
        name = syntax.callee(origin.node)
        if unresolved.is_undefined(self._flow, name):
            self.unknown.append((name, syntax.last_name(name)))
        else:
            is_early = self._index.scope_of[origin.node].is_class
            is_early |= pending.is_setting(self._states, origin)
            self.unresolved.append(origin.use if is_early else origin.node)
