"""The observer at its full level of detail, which packs each tick for a recording."""

from collections.abc import Mapping
from functools import lru_cache
from types import CodeType

from msgspec import msgpack

from visualizer.hosts.lesson.jobs import Setup
from visualizer.model.events import Current, Failure, PackedTick, Value
from visualizer.model.machine import Machine
from visualizer.model.recording import KEPT_OF_A_FAILURE
from visualizer.sources import Program, Source
from visualizer.tracer.calls import Activation, Calls
from visualizer.tracer.changes import Changes
from visualizer.tracer.failures import failure_of
from visualizer.tracer.game import Guide
from visualizer.tracer.instances import Instances
from visualizer.tracer.observer import Observer
from visualizer.tracer.requests import Requests
from visualizer.tracer.rewriter import AllProbes
from visualizer.tracer.sites import Sites
from visualizer.tracer.watches import Watches
from visualizer.world.extras import extras_of
from visualizer.world.scene import fields_getter


@lru_cache(maxsize=1)
def _rewritten(
    program: Program, machines: tuple[Machine, ...], outputs: bool
) -> tuple[Sites, dict[Source, CodeType]]:
    """Return the `Sites` for a program's probes, and a dict in which to keep its compiled files.

    Both are cached, since every rewind loads the program again.
    """
    return Sites(program.sources, machines, outputs), {}


class Recorder(Observer):
    """An observer that also sees lines, calls, guards and every machine."""

    def __init__(self, setup: Setup) -> None:
        self._setup, machines = setup, setup.machines
        self._sites, self._code = _rewritten(setup.program, machines, setup.outputs)
        self._calls = Calls(self._sites, self)
        self._instances = Instances(machines)
        self._requests = Requests(machines, self._sites, self._calls, self._instances, self)
        super().__init__(setup.program, setup.scene.load(setup.program.seed), machines)
        self._changes = Changes(
            self._sites, self._calls, self._instances, self._requests, self.replacements
        )
        self._fields = fields_getter(setup.scene.fields)
        self._watches = Watches(self.game, setup.watches)
        self._values: tuple[Value, ...] = ()
        self._writes: list[tuple[int, int, Value]] = []
        self._reads_each_line = setup.line_values
        self._is_skimming = False
        self._guide = setup.guide and Guide(setup.guide, setup.scene.load(setup.program.seed))

    def record(self, keys: int | None) -> PackedTick:
        """Run and record the next tick. Tick 0 has no keys."""
        self._reads_each_line = self._setup.line_values
        if keys is not None:
            self._values = self._values or self._read_values()
        return self._pack(self._attempt(keys))

    def replay(self, keys: int, is_long_ago: bool = False) -> PackedTick | None:
        """Repeat an earlier tick without recording it. Return None, or the tick if it fails.

        With `is_long_ago`, the program is inspected only when the tick ends, which is many times
        faster.
        """
        self._reads_each_line, self._values = False, ()
        # A coroutine that began unseen would stay so.
        self._is_skimming = is_long_ago and not self._sites.has_coroutines
        failure = self._attempt(keys)
        self._is_skimming = False
        return self._pack(failure) if failure else None

    def _attempt(self, keys: int | None) -> Failure | None:
        self._calls.begin(is_first=keys is None)
        self._requests.begin_tick()
        self._writes = []
        if self._guide and keys is not None:
            self._guide.lead(self.game.player, keys)
            self._values = self._read_values()
        try:
            self.start() if keys is None else self.tick(keys)
        except BaseException as error:
            del self._calls.events[KEPT_OF_A_FAILURE:], self._writes[KEPT_OF_A_FAILURE:]
            return failure_of(error, self._setup.scene.beside(self._setup.program))
        self._instances.end_tick()
        return None

    def _pack(self, failure: Failure | None) -> PackedTick:
        self._values = self._read_values()
        game, operands = self.game, self._requests.operands
        values = (self._values, self._writes, operands, game.fixed, extras_of(game.player))
        return PackedTick(msgpack.encode(self._calls.events), msgpack.encode(values), failure)

    def _read_values(self) -> tuple[Value, ...]:
        if not self._setup.watches:
            return self._fields(self.game.player)
        self._instances.ignores_touches = True
        try:
            return (*self._fields(self.game.player), *self._watches.read())
        finally:
            self._instances.ignores_touches = False

    def _note_writes(self) -> None:
        if (values := self._read_values()) != self._values:
            index, before = len(self._calls.events), self._values
            self._writes += [
                (index, field, value)
                for field, value in enumerate(values)
                if not before or value != before[field]
            ]
            self._values = values

    # What `Calls` asks of its listener.

    def look(self) -> None:
        if self.muted:
            return
        self._look_at_parts()
        self.muted = True
        try:
            if self._reads_each_line and not self._calls.is_full:
                self._note_writes()
            self._changes.look()
        finally:
            self.muted, self.replacements.latest = False, None

    def statement_ends(self, call: Activation) -> None:
        if self._requests.open and call.statement and call.statement.stores:
            self._changes.note_self_loops(call.statement)

    def statement_begins(self, call: Activation) -> None:
        # The cases of a `match` share its subject.
        if call.operands and call.statement and not call.statement.is_case:
            call.operands.clear()
        if self._requests.open:
            self._requests.follow(call)

    def current_state(self) -> object:
        state = self.game.controller.state
        return state[-1] if isinstance(state, list) else state

    def instance_of_hook(self, owner: object, state: str) -> int | None:
        return self._instances.of_hook(owner, state, self._calls.stack)

    # Where it sees more than the plain observer.

    def _construct(self) -> None:
        self._instances.add_globals(self.game.modules.loaded)
        super()._construct()

    def _update(self) -> None:
        if self._is_skimming:
            self.muted = True
            self._requests.open.clear()
        super()._update()
        self.muted = False

    def _look_last(self, is_first: bool) -> None:
        self.look()
        self._changes.is_late = not self._derived
        try:
            super()._look_last(is_first)
            self._changes.is_late = True
            self._changes.look_last()
        finally:
            self._changes.is_late = False

    def _is_unchanged(self) -> bool:
        self._instances.ignores_touches = True  # Only a change asks which contexts were used.
        try:
            return super()._is_unchanged()
        finally:
            self._instances.ignores_touches = False

    def _states(self) -> dict[str, object]:
        instances = self._instances
        touched, instances.touched = instances.touched, []
        try:
            return self.game.states()
        finally:
            self._changes.behind, instances.touched = instances.touched, touched

    def _changed(self, key: str, current: Current, state: object, replaces: bool) -> None:
        self._changes.note_part(key, current, state, replaces)

    def _rewrite(self, source: Source) -> CodeType:
        if source not in self._code:
            file = self._setup.program.sources.index(source)
            self._code[source] = AllProbes(source, file, self._sites).compile()
        return self._code[source]

    def _probes(self) -> Mapping[str, object]:
        return {
            "calls": self._calls,
            "instances": self._instances,
            "requests": self._requests,
            "rows": self._requests.rows,
            "replacements": self.replacements,
        }
