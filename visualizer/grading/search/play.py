"""Run a controller, noting only what is compared: its state changes and the scene's fields."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from visualizer.analysis.difference import Paths
from visualizer.grading.search.budget import Budget
from visualizer.model.events import Current, Extras, Failure, Value
from visualizer.model.machine import Machine
from visualizer.model.names import words
from visualizer.model.naming import Naming
from visualizer.sources import Program
from visualizer.tracer.failures import failure_of
from visualizer.tracer.observer import Observer
from visualizer.world.extras import extras_of
from visualizer.world.scene import Scene, fields_getter

States = tuple[tuple[str, Current], ...]
"""Parts of `Controller.state` by key, with raw names."""


class TickResult(NamedTuple):
    """The results of one side's tick that are compared with the other side's."""

    before: States
    changes: States
    values: tuple[Value, ...]
    extras: Extras
    failure: Failure | None


class NamedProgram:
    """A program and its states' shown names, which may change as a run reveals new states."""

    def __init__(
        self, program: Program, machines: tuple[Machine, ...], renames: Mapping[str, str]
    ) -> None:
        self.program, self.machines, self._renames = program, machines, renames
        self.namings = {words(m.key): Naming(m, renames) for m in machines if m.key is not None}
        """Each machine's naming, by its key's words. It is replaced when a name is learnt."""

    @property
    def names(self) -> set[str]:
        return {name for naming in self.namings.values() for name in naming.names}

    def naming(self, key: str) -> Naming:
        return self.namings[words(key)]

    def learn(self, changes: Iterable[tuple[str, Current]]) -> None:
        for key, current in changes:
            known = self.namings.get(words(key))
            naming = (known or Naming(Machine(), self._renames)).including(current)
            if naming is not known:
                self.namings = self.namings | {words(key): naming}

    def paths(self, result: TickResult) -> Paths:
        paths = {key: [current] for key, current in result.before}
        for key, current in result.changes:
            paths.setdefault(key, [None]).append(current)
        return {key: [*map(self.naming(key).shown, path)] for key, path in paths.items()}


class Play:
    """A freshly loaded program that a search runs tick by tick."""

    def __init__(self, side: NamedProgram, scene: type[Scene], budget: Budget) -> None:
        self.observer = Observer(replace(side.program, seed=budget.seed), scene, side.machines)
        self._side, self._budget = side, budget
        self._fields = fields_getter(scene.FIELDS)
        self._keys = self.observer.game.player.keys

    @property
    def states(self) -> States:
        return tuple(self.observer.configuration.items())

    def keys_asked(self) -> int:
        """A bit mask of the keys that the controller has tested since the last call."""
        asked, self._keys._asked = self._keys._asked, 0
        return asked

    def tick(self, keys: int | None) -> TickResult:
        """Run one tick on `keys`, or run tick 0 if `keys` is None."""
        before, observer = self.states, self.observer
        try:
            observer.start() if keys is None else observer.tick(keys)
        except BaseException as error:
            return TickResult(before, (), (), (), failure_of(error, self._side.program))
        if changes := tuple(observer.changes):
            self._side.learn(changes)
        self._budget.left -= observer.lines_run
        player = observer.game.player
        return TickResult(before, changes, self._fields(player), extras_of(player), None)

    def close(self) -> None:
        self.observer.game.close()
