"""Converts a `RawMachine` to the model's `Machine`, adding shown names, labels and spans."""

import ast
import difflib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property, partial

from msgspec.structs import replace

from visualizer.model.machine import ANY, BACK, Edge, Machine, Span, State, Storage, Typo
from visualizer.model.names import STACK_HOOKS, Hook, hook_of, shown_names, words
from visualizer.reading.conditions.distinct import Draft, distinct_edges
from visualizer.reading.conditions.earlier_tests import EarlierTests
from visualizer.reading.conditions.guards import guard_of, namesakes
from visualizer.reading.conditions.labels import shared_names
from visualizer.reading.flow.scopes import Scope
from visualizer.reading.flow.syntax import is_read
from visualizer.reading.flow.values import Constant, Container, Object, class_of, spelling
from visualizer.reading.mistakes import find_mistakes
from visualizer.reading.mistakes.idle import IdleCode
from visualizer.reading.raw import RawMachine, RawTransition
from visualizer.reading.states.hooks import (
    hook_methods,
    hooks_by_place,
    is_empty,
    is_hook,
    is_set_up,
)
from visualizer.reading.states.known import KnownState
from visualizer.reading.typos import misnamed_hooks, misspelt_tests, mistyped_states, nearest

_ROUTINE = {"update", "tick", "run", "step", "handle", "execute", "main", "loop", "next", "process"}
# A method with one of these in its name is told of every event, and its guards say which it was.
_ANY_EVENT = {"event", "events", "input", "inputs", "key", "keys", "mouse", "message", "check"}
_ANY_EVENT |= {"transition", "transitions", "do", "draw", "render"}


def assemble(machine: RawMachine) -> Machine:
    """Build the `Machine` for a `RawMachine`, leaving out its mistakes, which are slow to find."""
    machine.assembled = machine.assembled or _Assembly(machine).machine()
    return machine.assembled


def with_mistakes(machines: list[RawMachine]) -> Iterator[Machine]:
    """Build the `Machine` for each of a program's `machines`, with the mistakes in its source."""
    if not machines:
        return
    idle = IdleCode(machines[0].states.flow.whole)
    for machine in machines:
        misspelt = misspelt_tests(machine)
        typos = mistyped_states(machine.states, misspelt)
        yield replace(
            assemble(machine),
            misnamed=tuple(sorted(misnamed_hooks(machine.states), key=lambda typo: typo.place)),
            mistakes=find_mistakes(machine, idle, misspelt, typos),
        )


def state_names(machine: RawMachine) -> dict[KnownState, str]:
    """The shown name of each state, in source order."""
    return _Assembly(machine).names


class _Assembly:
    """A builder that chooses the shown names of a machine's states and makes its `Machine`."""

    def __init__(self, machine: RawMachine) -> None:
        self._machine, self._index = machine, machine.states.flow.index
        self._variable, self._parents = machine.states.variable, machine.states.parents
        # Values are shown by name, so two operands may not have the same one.
        owned = shared_names({test.node: None for t in machine.transitions for test in t.tests})
        self._guard = cache(partial(guard_of, machine.states, owned))
        self._misspelt = misspelt_tests(machine)
        self._typos = mistyped_states(machine.states, self._misspelt)
        own = (state for state in machine.states.all if state not in machine.others)
        nodes = {s: [s.definition] if s.definition else s.mentions for s in own}
        self._first = {
            state: min(found, key=self._index.position)
            for state, found in nodes.items()
            if found and state not in self._typos and state.value not in self._misspelt
        }
        ordered = sorted(self._first, key=lambda state: self._index.position(self._first[state]))
        self._order = {state: number for number, state in enumerate(ordered)}
        self._superstates = set(self._parents.values())
        self.names = self._shown_names({state: self._raw_name(state) for state in ordered})

    def machine(self) -> Machine:
        raw, variable = self._machine, self._variable
        found = [t for t in raw.transitions if not t.target or t.target in self.names]
        first = self._start([transition for transition in found if transition.target])
        found = [t for t in found if not (t.starts and self._only_starts(t, first))]
        found.sort(key=lambda transition: self._index.position(transition.site))
        earlier = EarlierTests(raw.states, found)
        edges = distinct_edges([draft for t in found for draft in self._drafts(t, earlier)])
        return Machine(
            self.names[first.target] if first and first.target else None,
            tuple(self._states()),
            tuple(_without_shared_requests(edges)),
            tuple(sorted({self._evaluated(node) for node in raw.unresolved})),
            tuple(sorted(dict.fromkeys(self._unknown()), key=lambda typo: typo.place)),
            name=variable.key or raw.name or self._name(),
            key=variable.key,
            storage=self._storage(),
            initial_site=self._evaluated(first.requests[0]) if first and first.requests else None,
            is_stack=variable.is_stack,
            is_derived=variable.is_derived,
            hooks=tuple(self._hooks.items()),
            shared_name=self._shared_name(),
        )

    def _storage(self) -> Storage | None:
        cell = self._variable.storage
        if not cell or not cell.scope or not cell.writes:
            return None
        owner = cell.scope.name if cell.scope.is_class else None
        return Storage(cell.scope.source.file, owner, str(cell.name))

    def _name(self) -> str:
        """The name of the state variable: `Game.stack`, `state` or `game["state"]`."""
        variable, cell = self._variable, self._variable.cell
        if storage := self._storage():
            return f"{storage.owner}.{storage.variable}" if storage.owner else storage.variable
        if variable.key == "":
            return "Controller.state"
        if (
            isinstance(cell.owner, Container)
            and not variable.registries
            and (owner := variable.flow.cell_holding(cell.owner))
        ):
            return f'{owner.name}["{cell.name}"]'
        return "stack" if variable.is_stack else str(cell.name)

    def _evaluated(self, node: ast.AST) -> Span:
        """The span of `node`, or of the whole statement if `node` is an assignment's target."""
        return self._index.span(node if is_read(node) else self._index.statement(node))

    def _shown_names(self, raw: dict[KnownState, str]) -> dict[KnownState, str]:
        """Map each state to its shown name, given the `raw` names.

        A superstate's name drops the word that the names of all the other states share.
        """
        real = [name for state, name in raw.items() if state not in self._superstates]
        shown = shown_names(real)
        names = {}
        for state, name in raw.items():
            if state not in self._superstates:
                names[state] = shown[name]
                continue
            together = shown_names([*real, name])
            own = together[name] if shown.items() <= together.items() else shown_names([name])[name]
            names[state] = f"Any{own}" if own in shown.values() else own
        return names

    def _raw_name(self, state: KnownState) -> str:
        """The name of `state` as `Controller.state` gives it. A number uses its constant name."""
        given = self._machine.states.variable.shown.values
        form = next((form for form in state.forms if form in given), state.value)
        if isinstance(form, Constant) and isinstance(form.value, int):
            return spelling(state.value)
        if (cls := class_of(form)) and not cls.is_enum:
            name = self._machine.states.flow.attribute(form, "name")
            own = (f for f in state.forms if name and f in name.values and isinstance(f, Constant))
            return spelling(next(own, form))
        return spelling(form)

    def _start(self, transitions: list[RawTransition]) -> RawTransition | None:
        starts = [transition for transition in transitions if transition.starts]
        if starts and self._variable.is_stack and not any(start.tests for start in starts):
            first = self._index.scope_of[min(starts, key=self._earliness).site]
            same = (start for start in starts if self._index.scope_of[start.site] is first)
            return max(same, key=lambda start: self._index.position(start.site))  # The top.
        if not starts:
            # Without a constructor's word, a method such as `setup` gives the first state.
            starts = [
                t for t in transitions if not (t.tests or t.sources.narrows) and t.event is None
            ]
        if len({start.target for start in starts}) > 1:
            starts = [start for start in starts if not start.tests]
        return min(starts, key=self._earliness, default=None)

    def _earliness(self, transition: RawTransition) -> tuple[bool, bool, int]:
        scope = self._index.scope_of[transition.site]
        is_late = scope.is_function and not scope.is_constructor
        return bool(transition.tests), is_late, self._index.place(transition.site).line

    def _only_starts(self, start: RawTransition, first: RawTransition | None) -> bool:
        """Whether `start`, a transition in set-up code, only sets an initial state.

        If so, it is not an edge. On a stack, the states under the first top state are initial too.
        """
        if self._variable.key is None:
            scope = self._index.scope_of[start.site]
            is_first = (
                first is not None and start.named_at is first.named_at and start.site is first.site
            )
            return is_first or is_set_up(scope.name) or not self._method_label(start)
        if not first:
            return False
        is_same = start.target is first.target or self._variable.is_stack
        return start is first or (is_same and not start.tests)

    def _states(self) -> Iterator[State]:
        same: dict[str, list[KnownState]] = {}
        for state, name in self.names.items():
            same.setdefault(name, []).append(state)
        for name, states in same.items():
            classes = [code for state in states for code in state.code if code.is_class]
            aliases = dict.fromkeys(alias for state in states for alias in _aliases(state))
            place = self._index.place(self._first[states[0]])
            parent = (
                self.names.get(self._parents[states[0]]) if states[0] in self._parents else None
            )
            enters, exits = (self._hook_methods(classes, hook) for hook in ("enter", "exit"))
            yield State(
                name,
                place,
                tuple(aliases),
                has_enter=bool(enters),
                parent=parent,
                can_pause=all(self._hook_methods(classes, hook) for hook in STACK_HOOKS),
                enter_works=not all(map(is_empty, enters)),
                exit_works=not all(map(is_empty, exits)),
            )

    def _hook_methods(self, classes: list[Scope], hook: Hook) -> list[Scope]:
        return [method for cls in classes for method in hook_methods(cls, hook, self._hooks)]

    @cached_property
    def _hooks(self) -> dict[str, Hook]:
        return hooks_by_place(self._machine.states, self._classes)

    @cached_property
    def _classes(self) -> list[Scope]:
        """The code of this machine's states, without that of others which share its context."""
        own = (state for state in self.names if state not in self._machine.others)
        return list({cls: None for state in own for cls in state.code})

    def _is_in_a_list(self, node: ast.AST) -> bool:
        """Whether `node` is an item of a list or tuple that has a name, unlike a table's row."""
        match self._index.parent.get(self._index.parent[node]):
            case ast.Assign([ast.Name() | ast.Attribute()], ast.List() | ast.Tuple()):
                return True
        return False

    def _shared_name(self) -> str | None:
        """The `name` that all the states inherit from a base class, if there is exactly one."""
        states, flow, classes = self._machine.states, self._machine.states.flow, self._classes
        bases = set.intersection(*({*cls.lineage} for cls in classes)) if classes else set()
        cells = filter(None, (flow.attribute(Object(cls), "name") for cls in classes))
        writes = (w for cell in cells for w in cell.writes if self._index.class_around(w) in bases)
        values = (v for write in writes for v in flow.values(write) if isinstance(v, Constant))
        names = {str(value.value) for value in values if not states.get(value)}
        return names.pop() if len(names) == 1 and len(classes) > 1 else None

    def _drafts(self, transition: RawTransition, earlier: EarlierTests) -> Iterator[Draft]:
        is_excluded = bool(transition.target and not transition.sources.includes(transition.target))
        for source in self._sources(transition):
            tests = earlier.tests_of(transition, source)
            edge = Edge(
                self.names[source] if source else ANY,
                self.names[transition.target] if transition.target else BACK,
                transition.event or self._method_label(transition),
                self._index.span(transition.site),
                tuple(self._guard(test) for test in tests if test.is_observed),
                tuple(map(self._evaluated, transition.requests)),
                tuple(map(self._index.span, transition.row)),
                transition.pushes,
                excludes_target=not source and is_excluded,
            )
            event = self._event(transition) if self._answers_events else ""
            shown = () if transition.event else tuple(test.shown for test in tests)
            event = event if transition.tests else event or edge.label
            spellings = namesakes(self._machine.states, shown)
            above = self._machine.states.lineage(source)[1:] if source else []
            inherits = (*(self.names[state] for state in above if state in self.names), ANY)
            yield Draft(edge, shown, event, spellings, self._scope_names(transition.site), inherits)

    def _scope_names(self, node: ast.AST) -> tuple[str, str]:
        """The names of the class and the function around `node`, or "" for one that it lacks."""
        cls, scope = self._index.class_around(node), self._index.scope_of[node]
        is_named = scope.is_function and not isinstance(scope.node, ast.Lambda)
        return cls.name if cls else "", scope.name if is_named else ""

    def _sources(self, transition: RawTransition) -> list[KnownState | None]:
        """The states that get an edge for `transition`. None stands for any state."""
        sources, target = transition.sources, transition.target
        if sources.all_but:
            found = [s for s in self.names if sources.includes(s) and s not in self._superstates]
        else:
            found = sorted(self._order.keys() & sources.states, key=self._order.__getitem__)
        found = [state for state in found if not (sources.to_another and state is target)]
        excluded = sources.states - {None, target}
        is_any = sources.all_but and not excluded and (len(found) > 1 or not sources.narrows)
        if is_any or transition.starts:
            return [None]
        lineage = self._machine.states.lineage
        return [s for s in found if not any(p in found for p in lineage(s)[1:])]

    @cached_property
    def _answers_events(self) -> bool:
        """Whether the states have a method per event, like `jump()`, rather than an `update()`.

        A method run every tick needs a guard, so a transition with no guard suggests an event.
        """
        events = [(self._event(t), t.tests) for t in self._machine.transitions if not t.starts]
        names = {name for name, _ in events if name}
        return len(names) > 1 and any(name and not tests for name, tests in events)

    def _event(self, transition: RawTransition) -> str:
        """The handler's name as a label if it handles just one event, like `jump()`, or else ""."""
        method = transition.handler
        is_one = method and method.owner and _ANY_EVENT.isdisjoint(words(method.name))
        return self._label_of(method) if method and is_one else ""

    def _method_label(self, transition: RawTransition) -> str:
        """The label for an unguarded transition: its function's name, if that names an event."""
        return self._label_of(self._index.scope_of[transition.site])

    def _label_of(self, scope: Scope) -> str:
        flow, is_own = self._machine.states.flow, self._machine.states.has_class(scope.owner)
        is_paused = is_own and self._variable.is_stack and hook_of(scope.name) in STACK_HOOKS
        is_routine = is_hook(scope.name) or is_paused or _ROUTINE.intersection(words(scope.name))
        is_event = scope.is_function and scope.name[0] not in "_<" and not is_routine
        is_outer = not any(flow.index.scope_of[c].is_function for c in flow.callers.get(scope, ()))
        is_getter = "property" in scope.decorators
        is_shown = is_event and (is_own or is_outer) and not is_getter
        return scope.name.removeprefix("on_") if is_shown else ""

    def _unknown(self) -> Iterator[Typo]:
        names = [alias for state in self.names for alias in _aliases(state)]
        names += self.names.values()
        for node, name in self._machine.unknown:
            if name in self._misspelt.values():
                continue
            close = difflib.get_close_matches(name, [n for n in names if n != name], 1, 0.75)
            meant = nearest(name, names) or next(iter(close), None)
            if not meant and self._variable.key is None and self._is_in_a_list(node):
                continue  # A game's menu may list options that it never lets the player choose.
            is_unmade = isinstance(node, ast.Attribute) and words(name) == words(meant or "")
            owner = ast.unparse(node.value) if isinstance(node, ast.Attribute) and is_unmade else ""
            yield Typo(self._index.place(node), name, meant, owner)
        for transition in self._machine.transitions:
            if (target := transition.target) and target in self._typos:
                place = self._index.place(transition.site)
                yield Typo(place, spelling(target.value), self._typos[target])


def _without_shared_requests(edges: list[Edge]) -> Iterator[Edge]:
    """Yield `edges`, clearing `requests` where the same request leads to several targets.

    This happens with a random choice of the next state.
    """
    targets: dict[object, set[str]] = defaultdict(set)
    for edge in edges:
        targets[edge.source, edge.guards, edge.requests].add(edge.target)
    for edge in edges:
        is_shared = len(targets[edge.source, edge.guards, edge.requests]) > 1
        yield replace(edge, requests=()) if is_shared else edge


def _aliases(state: KnownState) -> Iterator[str]:
    for form in state.forms:
        if isinstance(form, Constant):
            yield from filter(None, (str(form.value), form.name))
        elif form not in state.code or form is state.value or any(c.is_class for c in state.code):
            yield spelling(form)
