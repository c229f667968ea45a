"""Run a game tick by tick, and see each change of `Controller.state`.

The search and a lesson's recording both see changes through this.
"""

import operator
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from types import CodeType
from typing import Any

from visualizer.model.events import Current, stack_of
from visualizer.model.machine import Machine
from visualizer.model.names import MAX_STATES, raw_name
from visualizer.sources import Program, Source
from visualizer.tracer.game import ContractError, Game, Runaway, current_of
from visualizer.tracer.loading import Modules, disposable_streams
from visualizer.tracer.rewriter import StateProbes
from visualizer.tracer.standalone.replacements import Replacements
from visualizer.world.scene import Scene

MAX_LINES = 100_000
"""The most lines in one tick. Loading and `__init__` may run as many as they have time for."""


class Observer:
    """A runner for a freshly loaded program, which checks its state between any two statements."""

    def __init__(self, program: Program, scene: type[Scene], machines: Sequence[Machine]) -> None:
        self.replacements = Replacements(lambda: self.muted)
        self._machines = tuple(machines)
        self.game = Game(Modules(program, self._rewrite, self._probes()), scene)
        self.configuration: dict[str, Current] = {}
        """The state or stack of each machine of `Controller.state`, by key."""
        self.changes: list[tuple[str, Current]] = []
        """The changes of the latest tick, in order."""
        self.muted = True
        """Whether probes are ignored: outside a tick, and while statelab itself reads a value."""
        self.around: Callable[..., Any] = operator.call
        """The wrapper inside which all of the controller's code runs."""
        self._derived = {machine.key for machine in machines if machine.is_derived}
        self._shared = {machine.shared_name for machine in machines}
        self._lines_left = float("inf")
        self._has_changed = False
        self._names: set[tuple[str, str]] = set()

    @property
    def lines_run(self) -> float:
        """The number of lines that the latest tick ran."""
        return max(MAX_LINES - self._lines_left, 0)

    def start(self) -> None:
        """Load the program and run tick 0."""
        with disposable_streams():
            self.around(self.game.load)
            self.around(self._run, self._construct, True)

    def tick(self, keys: int) -> None:
        self.game.begin_tick(keys)
        self._lines_left = MAX_LINES
        self.around(self._run, self._update)
        self.game.player.end_tick()

    def line(self) -> None:
        """Count a line and check for a change of state. This probe runs before each statement."""
        if not self.muted:
            self.count_line()
            self.look()

    def count_line(self) -> None:
        """Count a line towards the tick's limit, without checking for a change of state."""
        self._lines_left -= 1
        if self._lines_left < 0 and not self.muted:
            self._check_lines()

    def look(self) -> None:
        """Note any change of `Controller.state`. This probe also runs as each function ends."""
        if not self.muted:
            self._look_at_parts()
            self.replacements.latest = None

    def _look_at_parts(self) -> None:
        if "" in self._derived:
            return
        self.muted = True
        try:
            if not self._is_unchanged():
                for key, state in self._states().items():
                    # Having no state for a moment, between two states, is not a change.
                    current = None if key in self._derived else current_of(state, self._shared)
                    if current is not None and current != self.configuration.get(key):
                        self._note(key, current, state)
        except Exception:
            pass  # Halfway through its own code, a machine may have no readable state.
        finally:
            self.muted = False

    def _is_unchanged(self) -> bool:
        """Whether `Controller.state` is a single state, and the same as when it was last noted.

        This is a shortcut, since nearly every check finds no change.
        """
        name = self.configuration.get("")
        if type(name) is not str:
            return False
        state = self.game.controller.state
        if type(state).__name__ == name and not hasattr(state, "name"):
            return True
        return raw_name(state, self._shared) == name

    def _run(self, function: Callable[[], None], is_first: bool = False) -> None:
        self.changes = []
        self.replacements.settle()
        self.muted = False
        try:
            function()
            self._check_lines()  # A bare `except:` may have caught it.
            self._look_last(is_first)
        finally:
            self.muted = True

    def _look_last(self, is_first: bool) -> None:
        """Note any change of `Controller.state` at the end of a tick.

        Unlike during the tick, having no state counts as a change, and an error from reading
        `state` is raised. On tick 0, such an error counts as no state instead.
        """
        # The property that works a state out is observed, since it is what chooses that state.
        self.muted = not self._derived
        try:
            states = self._states()
        except Exception:
            if not is_first:
                raise
            states = {}  # The first update may yet make what it needs.
        self.muted = True
        for key in {**self.configuration, **states}:
            if (current := current_of(states.get(key), self._shared)) != self.configuration.get(
                key
            ):
                self._note(key, current, states.get(key))
        if self._has_changed:
            self._check_size()

    def _check_size(self) -> None:
        self._has_changed = False
        deepest = max(map(len, map(stack_of, self.configuration.values())), default=0)
        if deepest > MAX_STATES:
            raise ContractError(
                f"the stack is deeper than the limit of {MAX_STATES}. Is it popped?"
            )
        if len(self._names) > MAX_STATES:
            raise ContractError(f"there are more states than the limit of {MAX_STATES}.")

    def _note(self, key: str, current: Current, state: object) -> None:
        if len(self._names) <= MAX_STATES:
            replaces, before = self.replacements.changed(key, self.configuration.get(key), current)
            self.configuration[key], self._has_changed = current, True
            self._names.update((key, name) for name in stack_of(current))
            if replaces:
                del self.changes[max(at for at, (own, _) in enumerate(self.changes) if own == key)]
            if before != current:
                self.changes.append((key, current))
            self._changed(key, current, state, replaces)

    def _check_lines(self) -> None:
        if self._lines_left < 0:
            raise Runaway(
                f"one tick ran more than the limit of {MAX_LINES:,} lines. "
                "Is this loop endless? update() must return on every tick."
            )

    # The recorder overrides the rest, to see more.

    def _construct(self) -> None:
        self.game.construct()

    def _update(self) -> None:
        self.game.update()

    def _changed(self, key: str, current: Current, state: object, replaces: bool) -> None:
        """Take note of a change, which `replaces` the last one of that part if that is true."""

    def _states(self) -> dict[str, object]:
        return self.game.states()

    def _rewrite(self, source: Source) -> CodeType:
        return _with_state_probes(source, self._machines)

    def _probes(self) -> Mapping[str, object]:
        return {"observer": self, "replacements": self.replacements}


@lru_cache(maxsize=64)
def _with_state_probes(source: Source, machines: tuple[Machine, ...]) -> CodeType:
    """Compile `source` with `StateProbes`. Cached, as a search loads it hundreds of times."""
    return StateProbes(source, machines).compile()
