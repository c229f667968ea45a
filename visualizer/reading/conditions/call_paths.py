"""Follows calls, to find the states and guards under which a piece of code runs."""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from typing import NamedTuple

from visualizer.model.names import MAX_STATES, hook_of
from visualizer.reading.conditions.actors import Actors
from visualizer.reading.conditions.blocks import with_blocks
from visualizer.reading.conditions.branches import Branches, Condition
from visualizer.reading.conditions.callbacks import Callbacks
from visualizer.reading.conditions.events import EventSenders
from visualizer.reading.conditions.handler_tables import key_test
from visualizer.reading.conditions.narrowing import EVERY, StateSet, any_of, asks_state, only
from visualizer.reading.conditions.other_objects import is_for_another, is_overridden
from visualizer.reading.flow import syntax
from visualizer.reading.flow.scopes import Scope
from visualizer.reading.flow.values import class_of
from visualizer.reading.states.hooks import is_hook, is_set_up, is_unused
from visualizer.reading.states.known import KnownStates

_MAX_CALL_DEPTH = 30
_MAX_ALIKE = 6
_MAX_PATHS = 2 * MAX_STATES


class CallPath(NamedTuple):
    """One chain of calls that leads to a piece of code, with the condition for taking it."""

    condition: Condition
    site: ast.AST | None = None
    """The innermost node on the path that is under a guard or a state test in its own function."""
    dispatched: bool = False
    """Whether one of several methods has just been entered, so that the next node is `site`."""
    handler: Scope | None = None
    """The state's method in which the path starts, rather than a helper that the method calls."""
    unused: bool = False
    """Whether the path starts in a method that nothing in the program calls."""
    unsure: bool = False
    """Whether the path starts in code that runs only in certain states, which are unknown."""

    def within(self, states: StateSet) -> "CallPath":
        sources = self.condition.sources & states
        return self._replace(condition=self.condition._replace(sources=sources))


_BUILDING = CallPath(Condition())
_PLAYING = CallPath(Condition(at_start=False))


class CallPaths:
    """The call paths to any expression of a program, for one machine."""

    def __init__(self, states: KnownStates) -> None:
        self.states, self._flow, self._index = states, states.flow, states.flow.index
        self.branches = Branches(states)
        self.events = EventSenders(states)
        self.callbacks = Callbacks(states, self._playing)
        self._actors = Actors(states, self.running)
        self._asks_state = cache(partial(asks_state, states))
        self._key_test = cache(partial(key_test, states.variable))
        self._is_in_block = cache(lambda node: bool(with_blocks(states.variable, [], node)))
        self._shows_frames = cache(_shows_frames)
        self._sending: dict[ast.AST, list[CallPath]] = {}
        self._entries: dict[Scope, list[CallPath]] = {}
        self._depth = 0

    def along(self, nodes: Iterable[ast.AST]) -> list[CallPath]:
        """The call paths that pass through all of `nodes`, in the order given."""
        found: list[CallPath] | None = None
        previous: ast.AST | None = None
        for node in nodes:
            condition = self.branches.condition(node)
            if found is None:
                found = self._entering(self._index.scope_of[node])
            elif previous and self._index.scope_of[previous] is not self._index.scope_of[node]:
                found = [_handed_on(path, previous, self._index.scope_of[node]) for path in found]
            previous = node
            found, condition = self._through_senders(found, condition)
            for test in condition.tests if _is_fanned(found) else ():
                found = _limited(found, self._actors.passing(test))
            is_tested = _is_tested(condition) or self._is_in_block(node)
            found = [
                CallPath(
                    path.condition.then(condition),
                    node if is_tested or path.dispatched else path.site,
                    handler=path.handler,
                    unused=path.unused,
                    unsure=path.unsure,
                )
                for path in found
            ]
        return [path for path in found or () if path.condition.sources]

    def is_contradictory(self, node: ast.AST) -> bool:
        """Whether state tests make `node` unreachable, although its function does run."""
        paths = self._entering(self._index.scope_of[node])
        return any(path.condition.sources for path in paths) and not self.along([node])

    def is_unsure(self, path: CallPath) -> bool:
        """Whether `path` can be taken in only some states, and the source does not say which."""
        return path.unsure or any(self._asks_state(test.shown) for test in path.condition.tests)

    def running(self, scope: Scope) -> StateSet | None:
        """The states that the class or function `scope` belongs to, or None if it is no state's."""
        owners = self.states.owners
        if scope in owners and scope.is_function:
            return only(owners[scope])
        if scope.is_function and scope.parent is scope.module and scope.parent in owners:
            return only(owners[scope.parent])  # The state is a module.
        classes = [cls for cls in (scope.owner or scope).family if cls in owners]
        having = (cls for cls in classes if scope.is_class or cls.method(scope.name) is scope)
        return only(s for cls in having for s in owners[cls]) if classes else None

    def is_direct(self, call: ast.AST, callee: Scope) -> bool:
        """Whether `call` runs `callee` by naming it, rather than through the current state.

        `self.update()` and `update_menu()` are direct, but `self.state.update()` is not.
        """
        function = syntax.callee(call)
        if syntax.last_name(function) != callee.name:
            return False
        if callee in self.states.owners or not isinstance(function, ast.Attribute):
            return True
        receiver = function.value
        is_module = not callee.owner and not self._flow.cells(receiver)
        return is_module or self._flow.is_self(receiver) or self._is_base(receiver, callee)

    def reaching(self, call: ast.AST, callee: Scope) -> StateSet:
        """The states in which `call` reaches the method `callee`, rather than an override."""
        function = syntax.callee(call)
        is_virtual = isinstance(function, ast.Attribute) and self._flow.is_self(function.value)
        running = self.running(callee) if is_virtual and callee not in self.states.owners else None
        return EVERY if running is None else running

    def is_context(self, cls: Scope | None) -> bool:
        return cls in self.states.variable.contexts

    def _is_base(self, receiver: ast.AST, callee: Scope) -> bool:
        caller = self._index.scope_of[receiver].owner
        inherits = caller and callee.owner in caller.lineage and self._flow.classes(receiver)
        return syntax.called(receiver) == "super" or bool(inherits)

    def _through_senders(
        self, paths: list[CallPath], condition: Condition
    ) -> tuple[list[CallPath], Condition]:
        """If `condition` tests for an event, return the call paths of the code that sends it.

        Otherwise return `paths`. Also return `condition`, without a test like `event == "jump"` if
        the senders' own conditions say more.
        """
        for test in condition.tests if paths else ():
            is_known = condition.sources.narrows or all(p.condition.sources.narrows for p in paths)
            if (senders := self.events.senders(test, through_fields=not is_known)) is None:
                continue
            merged = _merged(paths)
            receiving = Condition(merged.condition.sources)
            sent = [path for sender in senders for path in self._sends(sender)]
            sent = [path._replace(condition=path.condition.then(receiving)) for path in sent]
            # The sender's own condition says more than the event's name.
            is_told = all(_tells(path.condition, condition) for path in sent)
            if sent and is_told and isinstance(test.shown, ast.Compare):
                condition = condition._replace(tests=tuple(t for t in condition.tests if t != test))
            is_unasked = not senders and self.events.is_told_by_states(test)
            return sent or [merged._replace(unused=is_unasked)], condition
        return paths, condition

    def _sends(self, sender: ast.AST) -> list[CallPath]:
        if sender not in self._sending:
            self._sending[sender] = []
            self._sending[sender] = self._deeper(lambda: self.along([sender]))
        return self._sending[sender]

    def _deeper(self, find: Callable[[], Iterable[CallPath]]) -> list[CallPath]:
        self._depth += 1
        paths = list(dict.fromkeys(find())) if self._depth < _MAX_CALL_DEPTH else [_PLAYING]
        self._depth -= 1
        return paths if len(paths) <= _MAX_PATHS else [_merged(paths)]

    def _entering(self, scope: Scope) -> list[CallPath]:
        if scope not in self._entries:
            self._entries[scope] = []  # Recursion adds no path in.
            paths = self._deeper(lambda: self._paths_into(scope))
            self._entries[scope] = paths if self.states.variable.key is not None else _few(paths)
        return self._entries[scope]

    def _paths_into(self, scope: Scope) -> Iterable[CallPath]:
        calls = list(self._flow.callers.get(scope, ())) if scope.is_function else []
        is_context = scope.is_constructor and self.states.variable.cell.name == "__class__"
        if (running := self.running(scope)) is not None and not is_context:
            return self._paths_into_state(scope, running, calls)
        if not scope.is_function:
            return [_BUILDING]
        is_nested = scope.parent and scope.parent.is_function
        if isinstance(scope.node, ast.Lambda) or (is_nested and not calls):
            # A callback belongs where it is written, unless it is kept for another state.
            unsure = self._belongs_to_states(self._index.class_around(scope.node))
            written = [_later(path, unsure) for path in self.along([scope.node])]
            live = self.callbacks.live_in(scope)
            is_kept = live and not (written and _merged(written).condition.sources == live)
            return [_calling_back(live)] if live and is_kept else written
        calls = [call for call in calls if not is_for_another(self.states.variable, call, scope)]
        if not calls and is_overridden(self.states.variable, scope):
            return []
        if self._enters_context(scope):
            return [_BUILDING]
        paths = [
            path
            for call in calls
            for path in self._along_call(call, scope)
            if not _sets_up(scope) or path.condition.sources.narrows or self._is_chosen(call, scope)
        ]
        if not paths and (live := self.callbacks.live_in(scope)):
            paths = [_calling_back(live)]
        if _sets_up(scope):
            return [_BUILDING, *paths]
        if _is_fanned(paths):
            return _limited(paths, self._actors.present_in(scope.owner))
        if paths := paths or self._paths_of_owner(scope):
            return paths
        # What only a hidden context calls is another machine's code, and runs in any state.
        unsure = not self._flow.whole.callers.get(scope) and self._belongs_to_states(scope.owner)
        return [_PLAYING._replace(unused=is_unused(self._index, scope), unsure=unsure)]

    def _belongs_to_states(self, cls: Scope | None) -> bool:
        """Whether `cls` shares a base class with the states, or is created in particular states."""
        if not cls or self.is_context(cls) or not self.states.are_objects:
            return False
        if any(cls.lineage[-1] in known.lineage for known in self.states.owners):
            return True
        paths = (path for call in self._flow.makings(cls) for path in self.along([call]))
        return any(path.condition.sources.narrows for path in paths)

    def _along_call(self, call: ast.AST, callee: Scope) -> list[CallPath]:
        """The paths through a call like `self.action()`, in the states where it runs `callee`."""
        function, paths = syntax.callee(call), self.along([call])
        paths = [path._replace(condition=path.condition.calling()) for path in paths]
        if loop := self._frame_loop_around(call):
            paths = [self._from_loop(path, loop) for path in paths]
        if len(self._flow.functions(function)) < 2:
            return paths
        if test := self._key_test(function, callee):
            paths, chosen = self._through_senders(paths, Condition(tests=(test,)))
            paths = [p._replace(condition=p.condition.then(chosen), dispatched=True) for p in paths]
        is_named = syntax.last_name(function) == callee.name
        if is_named and callee.owner and not self.states.variable.may_be_held_by(callee.owner):
            # `item.use(game)` runs one of several methods, and it is that one which asks.
            paths = [path._replace(dispatched=True) for path in paths]
        live = self._picked_in(function, callee) if is_named else self.callbacks.live_in(callee)
        return _limited(paths, live) if live else paths

    def _frame_loop_around(self, call: ast.AST) -> ast.While | None:
        """The loop of a screen that makes `call` on every frame, unless it is the machine's own."""
        cls = self._index.class_around(call)
        if self.is_context(cls) or not any(c.is_class for c in self.states.variable.contexts):
            return None
        loops = (node for node in self._index.ancestors(call) if isinstance(node, ast.While))
        return next(filter(self._shows_frames, loops), None)

    def _from_loop(self, path: CallPath, loop: ast.While) -> CallPath:
        """Return `path` without the tests that started `loop`, which were made long ago."""
        tests = (test for test in path.condition.tests if loop in self._index.ancestors(test.line))
        site = path.site if path.site and loop in self._index.ancestors(path.site) else None
        return path._replace(condition=path.condition._replace(tests=tuple(tests)), site=site)

    def _picked_in(self, function: ast.AST, method: Scope) -> StateSet | None:
        """For a `function` like `x.run`, the states that set `x` to an object that has `method`.

        None if such an object may be assigned for use in the next state instead.
        """
        cells = self._flow.cells(getattr(function, "value", function))
        found = StateSet()
        for write in (write for cell in cells if cell.scope for write in cell.writes):
            classes = filter(None, map(class_of, self._flow.values(write)))
            is_first = self._index.scope_of[write].is_constructor
            if not is_first and any(cls.method(method.name) is method for cls in classes):
                if len(self._index.block(self._index.statement(write))) > 1:
                    return None  # It may be picked for the next state, beside the change.
                found |= self.branches.condition(write).sources
        return found

    def _playing(self, node: ast.AST) -> list[StateSet]:
        found = (path.condition for path in self.along([node]) if not path.unused)
        return [here.sources for here in found if here.sources.narrows or not here.at_start]

    def builds(self, call: ast.AST, setter: Scope) -> bool:
        """Whether a call hands the context its first state: `Machine(Idle())`."""
        if self.is_context(setter.owner) and _sets_up(setter):
            return not self._is_chosen(call, setter)
        return self._follows_making(call, setter)

    def _follows_making(self, call: ast.AST, setter: Scope) -> bool:
        """Whether a call comes just after its object is made: `bat = Bat(); bat.change("idle")`."""
        receiver = getattr(syntax.callee(call), "value", None)
        statement = self._index.statement(call)
        if not receiver or self._index.parent[call] is not statement or self.running(setter):
            return False
        block, name = self._index.block(statement), ast.unparse(receiver) + "."
        for earlier in reversed(block[: block.index(statement)]):
            match earlier:
                case ast.Assign([made], ast.Call(maker)) if name.startswith(
                    f"{ast.unparse(made)}."
                ):
                    return bool(self._flow.classes(maker))
                case ast.Assign():
                    continue
            break
        return False

    def _enters_context(self, function: Scope) -> bool:
        """Whether a function is the enter hook of a context that is another machine's state."""
        owner, calls = self.states.variable.cell.owner, self._flow.callers.get(function, ())
        is_own = self.is_context(function.owner) or function.parent is owner
        callees = (self._flow.functions(syntax.callee(call)) for call in calls)
        return is_own and hook_of(function.name) == "enter" and any(found[1:] for found in callees)

    def _is_chosen(self, call: ast.AST, callee: Scope) -> bool:
        """Whether `call` resets an existing object during play, as `if dead: game.reset()` does."""
        function = syntax.callee(call)
        cells = self._flow.cells(function.value) if isinstance(function, ast.Attribute) else []
        scope = self._index.scope_of[call]
        makers = (w for cell in cells for w in cell.writes if self._index.scope_of[w] is scope)
        is_new = scope.is_function and any(self._flow.classes(syntax.callee(w)) for w in makers)
        is_asked = self.branches.condition(call).tests or _sets_up(scope)
        return bool(is_asked) and not (is_new or callee.is_constructor)

    def _paths_of_owner(self, method: Scope) -> list[CallPath]:
        """Call paths that assume a sprite's or button's `method` runs in states that create it."""
        classes = method.owner.family if method.owner else []
        calls = [call for cls in classes for call in self._flow.callers.get(cls.maker, ())]
        scopes = [self._index.scope_of[call] for call in calls]
        is_widget = method.name.startswith("on_")  # A sprite may outlast the state.
        found = [self.running(s) for s in scopes if is_widget or _sets_up(s) or is_hook(s.name)]
        if len(found) < len(scopes) or None in found:
            return []
        return [_calling_back(states) for states in found if states]

    def _paths_into_state(
        self, scope: Scope, running: StateSet, calls: list[ast.AST]
    ) -> Iterator[CallPath]:
        direct = [call for call in calls if self.is_direct(call, scope)]
        if len(direct) < len(calls) or not calls or scope in self.states.owners:
            yield CallPath(Condition(running, at_start=False), dispatched=True, handler=scope)
        for call in direct:
            reaching = self.reaching(call, scope)
            yield from (_handed_on(p.within(reaching), call, scope) for p in self.along([call]))


def _handed_on(path: CallPath, call: ast.AST, callee: Scope) -> CallPath:
    """Return `path`, with `callee` as its handler if `call` delegates the handling to `callee`.

    It does so if `call` goes to `super()`'s version of the handler, or to a subclass's method.
    """
    handler, owner = path.handler, callee.owner
    if not handler or not handler.owner or not owner or syntax.called(call) != callee.name:
        return path
    is_super = callee.name == handler.name and owner in handler.owner.lineage[1:]
    if is_super or handler.owner in owner.lineage[1:]:
        return path._replace(handler=callee, dispatched=is_super)
    return path


def _shows_frames(loop: ast.While) -> bool:
    calls = (ast.unparse(node.func) for node in ast.walk(loop) if isinstance(node, ast.Call))
    return any(call.endswith(("display.flip", "display.update")) for call in calls)


def _sets_up(function: Scope) -> bool:
    return function.is_constructor or is_set_up(function.name)


def _later(path: CallPath, unsure: bool) -> CallPath:
    condition = path.condition._replace(at_start=False, changed=False, became=StateSet())
    return CallPath(condition, dispatched=True, handler=path.handler, unsure=unsure)


def _calling_back(live: StateSet) -> CallPath:
    return CallPath(Condition(live, at_start=False), dispatched=True)


def _few(paths: list[CallPath]) -> list[CallPath]:
    """Merge each large group of paths from the same states into one path that has no guards."""
    alike: dict[tuple[StateSet, bool], list[CallPath]] = defaultdict(list)
    for path in paths:
        alike[path.condition.sources, path.condition.at_start].append(path)
    crowded = [key for key, same in alike.items() if len(same) > _MAX_ALIKE]
    alike |= {(s, at_start): [CallPath(Condition(s, (), at_start))] for s, at_start in crowded}
    return [path for same in alike.values() for path in same]


def _is_fanned(paths: list[CallPath]) -> bool:
    """Whether `paths`, taken together, start from two or more explicitly listed states.

    False if any path starts from "every state except these" (`all_but`).
    """
    sources = [path.condition.sources for path in paths]
    return len({state for s in sources for state in s.states}) > 1 and not any(
        s.all_but for s in sources
    )


def _limited(paths: list[CallPath], live: StateSet) -> list[CallPath]:
    return [path.within(live) for path in paths if path.condition.sources & live] or paths


def _merged(paths: list[CallPath]) -> CallPath:
    return CallPath(Condition(any_of(path.condition.sources for path in paths), at_start=False))


def _tells(sender: Condition, receiver: Condition) -> bool:
    """Whether to label an edge with why its event is sent, instead of `event == "jump"`.

    `sender` is the condition for sending the event, and `receiver` the one that tests for it. True
    if `sender` has guards. If the receiver is only a setter, the sender's states are enough, as
    is sending the event while the machine is being built.
    """
    is_setter = not receiver.sources.narrows
    return bool(sender.tests) or (is_setter and (sender.at_start or sender.sources.narrows))


def _is_tested(condition: Condition) -> bool:
    return bool(condition.tests) or condition.sources.narrows
