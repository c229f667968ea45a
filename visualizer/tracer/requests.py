"""See guards evaluated and transitions asked for, and match each change to what asked for it.

A request is a run of the expression that names a target, such as `machine.change(Walk)`,
`return Walk()` or `self.next = "walk"`. It stays open until a change uses it up, or makes it moot.
A change has an edge only if exactly one open request can have caused it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

from msgspec import Struct

from visualizer.model.events import Current, Evaluation, Line, Value, stack_of
from visualizer.model.machine import ANY, BACK, Guard, Machine
from visualizer.model.names import raw_name
from visualizer.tracer.calls import Activation, Calls
from visualizer.tracer.instances import Instances, LiveInstance
from visualizer.tracer.observer import Observer
from visualizer.tracer.sites import Sites, Statement
from visualizer.tracer.standalone.rows import Rows
from visualizer.tracer.watches import plain

T = TypeVar("T")
NamedValues = tuple[tuple[str, Value], ...]


class Result(NamedTuple):
    """The latest outcome of a guard's test."""

    outcome: bool
    call: Activation | None
    tick: int
    event: int
    values: NamedValues
    instance: LiveInstance | None


class Holding(NamedTuple):
    """A variable that holds a request: a local of one call, or else a field or a global."""

    name: str
    call: Activation | None
    owner: int
    """The id of the object whose method set the variable. Each has its own `self.pending`."""

    @property
    def is_gone(self) -> bool:
        return self.call is not None and self.call.frame is None

    def is_read_by(self, call: Activation, statement: Statement) -> bool:
        return self.call in (call, None) and self.name.rpartition(".")[2] in statement.reads


def _assigned_variable(call: Activation, statement: Statement) -> Holding | None:
    if not statement.variable:
        return None
    is_local = statement.variable in call.frame.f_code.co_varnames
    return Holding(statement.variable, call if is_local else None, id(call.owner))


class OpenRequest(Struct, eq=False):
    """A request that no change has used up yet."""

    machine: int
    instance: LiveInstance | None
    edges: dict[int, Sequence[Result]]
    """The edges that the request may take, and their guards' results. Empty if none is known."""
    place: Line
    call: Activation | None
    serial: int
    """The serial number of the statement in that call."""
    variable: Holding | None = None
    """The only variable that is known to hold the requested state."""


class Cause(NamedTuple):
    """The observed cause of a change. The fields are those of `Change`."""

    edge: int | None = None
    chosen_at: tuple[int, int] | None = None
    condition: int | None = None
    values: NamedValues = ()


class _Test(NamedTuple):
    """What is known of a guard's test for one machine, before it runs."""

    guard: Guard
    """The guard of the test's first edge. Other edges' guards differ only in what they expect."""
    expected: dict[int, bool]
    """The outcome that each edge needs."""
    request: int | None
    """The number of the request of the test's first edge."""
    operands: list[tuple[str, int]]
    """The name and number of each operand."""


class Requests:
    """The probes on guards, their operands and requests."""

    def __init__(
        self,
        machines: Sequence[Machine],
        sites: Sites,
        calls: Calls,
        instances: Instances,
        observer: Observer,
    ) -> None:
        self._machines, self._sites, self._calls = machines, sites, calls
        self._instances, self._observer = instances, observer
        self.open: list[OpenRequest] = []
        self.operands: list[Value] = []
        """The values that this tick's evaluations read."""
        self._tick = -1
        self._results: dict[tuple[int, int], Result] = {}
        """The latest result of each test, by machine and test."""
        self._fields: dict[int, str | None] = {}
        self._guarded: dict[int, dict[int, _Test]] = defaultdict(dict)
        """The tests that guard edges, by test and machine."""
        self._requested: dict[int, dict[int, list[int]]] = defaultdict(dict)
        """The edges that each request may take, by request and machine."""
        self._tests: list[list[list[tuple[int, bool]]]] = []
        """Each guard's test and the outcome that it needs, by machine and edge."""
        for number, machine in enumerate(machines):
            self._index(number, machine)
        self.rows = Rows(self._pick, self._name_of)
        """The probes on tables. A row goes by its machine's number and its edge's position."""
        self.rows.follow(
            {
                (number, position): [sites.entries[span] for span in edge.row]
                for number, machine in enumerate(machines)
                for position, edge in enumerate(machine.edges)
                if edge.row
            }
        )

    def _index(self, number: int, machine: Machine) -> None:
        tests, requests = self._sites.tests, self._sites.requests
        for span, positions in machine.requests().items():
            self._requested[requests[span]][number] = positions
        for position, edge in enumerate(machine.edges):
            for guard in edge.guards:
                operands = [(o.name, self._sites.operands[o.span]) for o in guard.operands]
                new = _Test(
                    guard, {}, requests[edge.requests[0]] if edge.requests else None, operands
                )
                known = self._guarded[tests[guard.test]].setdefault(number, new)
                known.expected[position] = guard.expected
        self._tests.append([[(tests[g.test], g.expected) for g in e.guards] for e in machine.edges])

    def begin_tick(self) -> None:
        self._tick += 1
        self.operands = []

    def owner(self, operand: int, owner: T) -> T:
        """Note which scene object a guard reads `operand` from, and return that `owner` unchanged.

        It is kept as a prefix: "" for the player, a name such as "enemy.", or None if `owner` is
        not in the scene.
        """
        player = self._observer.game.player
        parts = (f"{name}." for name in player.PARTS if vars(player).get(name) is owner)
        self._fields[operand] = "" if owner is player else next(parts, None)
        return owner

    def read(self, operand: int, value: T) -> T:
        observer = self._observer
        if not observer.muted and self._calls.stack:
            observer.muted = True  # A `name` may be a property.
            try:
                shown = plain(value, self._sites.shared_names)
                self._calls.stack[-1].operands[operand] = (shown, self._fields.get(operand))
            except Exception:
                pass  # What has no name yet is left out.
            finally:
                observer.muted = False
        return value

    def test(self, test: int, value: object) -> bool:
        outcome = bool(value)
        if not self._observer.muted and not self._calls.is_full:
            self._observer.look()  # The test itself may have changed the state.
            for machine, known in self._guarded[test].items():
                self._evaluate(machine, test, known, outcome)
        return outcome

    def request(self, number: int) -> None:
        if self._observer.muted:
            return
        statement = self._sites.statement_of[number]
        for machine, edges in self._requested[number].items():
            instance = self.subject(machine, statement)
            ready = self._ready(machine, instance, self.ways_out(machine, instance, edges))
            if ready and not (instance and instance.is_hidden):
                place, serial = statement.event, instance.serial if instance else None
                event = Evaluation(place.file, place.line, machine, serial, tuple(ready))
                self._calls.events.append(event)
            if ready or not edges or (instance is None or instance.current is None):
                self._add(machine, instance, ready, statement, number in self._sites.assigned)

    def _pick(self, rows: list[tuple[int, int]], is_assigned: bool) -> None:
        stack = self._calls.stack
        if self._observer.muted or not stack or not (statement := stack[-1].statement):
            return
        for machine in dict.fromkeys(machine for machine, _ in rows):
            instance, edges = self.subject(machine, statement), [n for m, n in rows if m == machine]
            if edges := self.ways_out(machine, instance, edges, now=True):
                self._add(machine, instance, dict.fromkeys(edges, ()), statement, is_assigned)

    def _name_of(self, value: object) -> str | None:
        muted, self._observer.muted = self._observer.muted, True  # A `name` may be a property.
        try:
            return raw_name(value)
        except Exception:
            return None  # It is not ready yet.
        finally:
            self._observer.muted = muted

    def _add(
        self,
        machine: int,
        instance: LiveInstance | None,
        edges: dict[int, Sequence[Result]],
        statement: Statement,
        is_assigned: bool,
    ) -> None:
        call = self._calls.stack[-1] if self._calls.stack else None
        new = OpenRequest(
            machine, instance, edges, statement.event, call, call.serial if call else 0
        )
        if call and is_assigned:
            new.variable = _assigned_variable(call, statement)
        same = (machine, instance, edges.keys(), new.place)
        self.open = [
            r for r in self.open if (r.machine, r.instance, r.edges.keys(), r.place) != same
        ]
        self.open.append(new)

    def subject(self, machine: int, statement: Statement | None) -> LiveInstance | None:
        """The instance of `machine` that the running code acts on, or None if that cannot be seen.

        `statement` is used as a clue only if it belongs to the running function.
        """
        stack = self._calls.stack
        is_here = statement and stack and statement.function is stack[-1].function
        receiver = statement.receiver if statement and is_here else ()
        return self._instances.subject(machine, stack, receiver)

    def ways_out(
        self, machine: int, instance: LiveInstance | None, edges: Iterable[int], now: bool = False
    ) -> list[int]:
        """Those of `edges` that leave the current state of `instance`. All, if `instance` is None.

        If none do and `now` is false, select the edges out of states left earlier on this tick,
        since those states' code may still be running.
        """
        read = self._machines[machine]
        if instance is None:
            return list(edges)
        state = self._instances.name(instance, instance.current)
        found = [
            n for n in edges if read.edges[n].source == ANY or read.leaves(read.edges[n], state)
        ]
        if found or now:
            return found
        return [n for n in edges if any(read.leaves(read.edges[n], name) for name in instance.left)]

    def follow(self, call: Activation) -> None:
        """Track which variable holds the state that each pending request asked for.

        This runs as `call` begins a statement. A request is dropped if the statement overwrites its
        variable, or if that variable was a local of a call that has ended.
        """
        statement = call.statement
        assert statement
        variable = _assigned_variable(call, statement)
        for request in list(self.open):
            waits_in = request.variable
            if self._is_running(request):  # This is a statement of its setter.
                request.variable = variable if statement.copies else None
            elif waits_in and waits_in.is_read_by(call, statement):
                request.variable = None  # It may be copied, and live on elsewhere.
            elif waits_in and (waits_in == variable or waits_in.is_gone):
                self.open.remove(request)

    def cause(self, instance: LiveInstance, before: Current, after: Current) -> Cause | None:
        """Find the cause of a change from `before` to `after`, and close the requests that it ends.

        Return None if no open request fits, and a cause with no edge if the edge is in doubt.
        """
        own = [r for r in self.open if self._concerns(r, instance)]
        fitting = {request: self._fitting(request, instance, before, after) for request in own}
        is_loop = before == after
        possible = [r for r in own if fitting[r] or not (r.edges or is_loop)]
        running = [request for request in possible if self._is_running(request)]
        if running:
            running = [request for request in running if fitting[request]] or running[-1:]
            possible = [request for request in running if request.call is running[-1].call]
        elif any(request.instance is None for request in possible) and before is not None:
            possible += possible  # It may have been another instance's.
        if possible or not is_loop:
            self._close(own, fitting, instance, before, is_loop)
        if len(possible) != 1:
            return Cause() if possible else None
        (request,) = possible
        if fitting[request]:
            self.open = [other for other in self.open if not self._is_twin(other, request)]
        chosen_at = (request.place.file, request.place.line)
        if len(fitting[request]) != 1:
            return Cause(chosen_at=chosen_at)
        ((edge, results),) = fitting[request].items()
        is_fresh = bool(results) and results[-1].tick == self._tick
        values = dict(value for result in results for value in result.values)
        return Cause(edge, chosen_at, results[-1].event if is_fresh else None, (*values.items(),))

    def _close(
        self,
        own: list[OpenRequest],
        fitting: dict[OpenRequest, dict[int, Sequence[Result]]],
        instance: LiveInstance,
        before: Current,
        is_loop: bool,
    ) -> None:
        """Close those of the requests `own` that a change of state has met or made out of date.

        A request keeps its unused edges if it is still running, or may be waiting in a queue.
        """
        left = self._instances.name(instance, before)
        for request in own:
            edges = self._machines[request.machine].edges
            is_running = self._is_running(request)
            for number in list(request.edges):
                may_wait = edges[number].source == ANY and edges[number].target != left
                if number in fitting[request] or not (is_running or may_wait or is_loop):
                    del request.edges[number]
            if not request.edges and (fitting[request] or not is_loop):
                self.open.remove(request)

    def _is_twin(self, other: OpenRequest, request: OpenRequest) -> bool:
        """Whether `other` is the same run of code as `request`, noted for another machine.

        Two parts of `Controller.state` may be objects of one class, and only one of them asked.
        """
        one, two = self._machines[other.machine], self._machines[request.machine]
        is_same_run = (other.call, other.serial) == (request.call, request.serial)
        return is_same_run and one is not two and bool(one.storage) and one.storage == two.storage

    def _concerns(self, request: OpenRequest, instance: LiveInstance) -> bool:
        # What is asked for while an object is being made cannot name that object yet.
        is_new = instance.is_new and self._is_running(request)
        is_own = request.instance in (instance, None) or is_new
        if request.variable and request.variable.is_gone:
            return False
        return request.machine == instance.machine and is_own

    def _fitting(
        self, request: OpenRequest, instance: LiveInstance, before: Current, after: Current
    ) -> dict[int, Sequence[Result]]:
        machine, name = self._machines[request.machine], self._instances.name
        is_pop = len(stack_of(after)) < len(stack_of(before))
        may_go_back = is_pop or isinstance(after, str)
        targets = {name(instance, after), BACK if may_go_back else None}
        return {
            number: results
            for number, results in request.edges.items()
            if before is not None and (edge := machine.edges[number]).target in targets
            if request.instance
            or edge.source == ANY
            or machine.leaves(edge, name(instance, before))
        }

    def _is_running(self, request: OpenRequest) -> bool:
        call = request.call
        return call is not None and call.serial == request.serial and call in self._calls.stack

    def _evaluate(self, machine: int, test: int, known: _Test, outcome: bool) -> None:
        calls, (guard, expected, request, operands) = self._calls, known
        asking = None if request is None else self._sites.statement_of.get(request)
        instance = self.subject(machine, asking)
        call = calls.stack[-1] if calls.stack else None
        values, fields = {}, {}
        for name, number in operands:
            if call and number in call.operands:
                values[name], part = call.operands[number]
                fields[name] = None if part is None else part + name.rpartition(".")[2]
        edges = self.ways_out(machine, instance, expected, now=guard.tests_state)
        counts = edges and not (instance and instance.is_hidden)
        tick = self._tick if counts else -1
        result = Result(outcome, call, tick, len(calls.events), (*values.items(),), instance)
        self._results[machine, test] = result
        if not counts:
            return
        refuted = tuple([n for n in edges if expected[n] != outcome])
        last = [n for n in edges if n not in refuted and self._tests[machine][n][-1][0] == test]
        met = tuple(self._ready(machine, instance, last)) if last else ()
        file = call.function.file if call else 0
        serial = instance.serial if instance else None
        calls.events.append(
            Evaluation(file, guard.test.line, machine, serial, met, refuted, (*fields.items(),))
        )
        self.operands += values.values()

    def _ready(
        self, machine: int, instance: LiveInstance | None, edges: Iterable[int]
    ) -> dict[int, Sequence[Result]]:
        """Map each of `edges` whose guards were all met to those guards' results.

        Edges whose guards all ran in calls that are still running exclude any others.
        """
        stack = self._calls.stack
        ready: dict[int, Sequence[Result]] = {}
        for number in edges:
            tests = self._tests[machine][number]
            results = [
                result
                for test, expected in tests
                if (result := self._results.get((machine, test))) and result.outcome == expected
                if result.call in stack or result.tick == self._tick
                if instance is None or result.instance in (instance, None)
            ]
            if len(results) == len(tests):
                ready[number] = results
        running = {n: found for n, found in ready.items() if all(r.call in stack for r in found)}
        return running or ready
