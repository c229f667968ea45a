"""One controller in one scene, and the contract that a controller must meet."""

import inspect
from collections import deque
from collections.abc import Container
from contextlib import suppress
from types import CodeType, MethodType
from typing import Any

from visualizer.errors import nearest
from visualizer.model.events import Current
from visualizer.model.names import MAX_STATES, raw_name, words
from visualizer.sources import Program
from visualizer.tracer.loading import Modules, compiled, disposable_streams
from visualizer.world.scene import Scene, fixed_update_due

_GETTERS = {("state",), ("get",), ("current",), ("get", "current")}
"""The names, split into words, that mark a method as a getter of the state.

A method with another name, such as `idle`, may well be a state itself.
"""


class ContractError(Exception):
    """The error for a file that runs, but is not a controller. `code` is the function to blame."""

    def __init__(self, message: str, code: CodeType | None = None) -> None:
        super().__init__(message)
        self.code = code


class Runaway(BaseException):
    """The error for a tick that runs too many lines. `except Exception` lets it pass."""


class Game:
    """A loaded program with its scene. The observer calls the steps of each tick."""

    def __init__(self, modules: Modules, scene: type[Scene]) -> None:
        self.modules = modules
        self.player = scene()
        for module in scene.MODULES[:1]:
            modules.share(module)
        self.controller: Any = None
        self.fixed = False
        """Whether fixed_update runs on the latest tick."""

    def load(self) -> None:
        """Run the file's top level."""
        kind = _controller_class(dict(vars(self.modules.load())))
        # Made apart from __init__, so that its state can be watched while that runs.
        self.controller = kind.__new__(kind)

    def construct(self) -> None:
        """Run the controller's `__init__`, which is tick 0."""
        self.controller.__init__(self.player)

    def begin_tick(self, keys: int) -> None:
        tick = self.player.begin_tick(keys)
        self.fixed = fixed_update_due(tick) and hasattr(self.controller, "fixed_update")

    def update(self) -> None:
        if self.fixed:
            self.controller.fixed_update()
        self.controller.update()

    def states(self) -> dict[str, object]:
        """The states in `Controller.state`, by key. Raises what a faulty property raises."""
        try:
            state = self.controller.state
        except AttributeError as error:
            if error.obj is None or error.name == "state":
                return {}
            raise
        if isinstance(state, dict) and not hasattr(state, "name"):
            return {k if type(k) is str else str(raw_name(k)): v for k, v in state.items()}
        return {"": state}

    def close(self) -> None:
        try:
            with suppress(Exception, SystemExit):  # The run is over, and nobody is left to tell.
                if dispose := getattr(self.controller, "dispose", None):
                    dispose()
        finally:
            self.modules.close()


class Guide:
    """A second controller, whose scene's fields overwrite another scene's before each tick.

    That way one mistake, such as a jump that never leaves the ground, spoils no later tick.
    """

    def __init__(self, program: Program, scene: type[Scene]) -> None:
        self._game = Game(Modules(program, compiled, {}), scene)
        with disposable_streams():
            self._game.load()
            self._game.construct()

    def lead(self, player: Scene, keys: int) -> None:
        """Overwrite `player`'s fields with those of the guide's own scene, then run one tick.

        Only the guide runs that tick, with `keys` as its input.
        """
        own = self._game.player
        for field in own.FIELDS:
            part, _, name = field.rpartition(".")
            source, target = (getattr(s, part) if part else s for s in (own, player))
            vars(target)[name] = getattr(source, name)
        self._game.begin_tick(keys)
        self._game.update()
        own.end_tick()


_STACKS = (list, deque)


def current_of(state: Any, shared: Container[object]) -> Current:
    """The raw name of `state`, or a tuple of raw names for a stack. None for an empty stack."""
    kind = type(state)
    if kind is str:
        return str(state)
    if kind is tuple or isinstance(state, _STACKS):
        return tuple(str(raw_name(item, shared)) for item in list(state)[-MAX_STATES - 1 :]) or None
    if kind is MethodType and words(name := state.__name__) in _GETTERS:
        raise ContractError(
            f"the state is the method {name}() itself, and not what that returns. "
            "Write @property on the line above this def.",
            getattr(state, "__code__", None),
        )
    return raw_name(state, shared)


def _controller_class(names: dict[str, Any]) -> Any:
    kind = names.get("Controller")
    if not isinstance(kind, type):
        near = nearest("Controller", [name for name in names if isinstance(names[name], type)])
        hint = f" Should {near} have that name?" if near else ""
        raise ContractError(
            "there is no class called Controller, with __init__(self, player), "
            f"update(self) and a state.{hint}"
        )
    for method, arguments in (("__init__", ("self", "player")), ("update", ("self",))):
        if not _takes(getattr(kind, method, None), arguments):
            raise ContractError(f"Controller needs a plain def {method}({', '.join(arguments)}).")
    return kind


def _takes(function: Any, arguments: tuple[str, ...]) -> bool:
    try:
        inspect.signature(function).bind(*arguments)
    except TypeError:
        return False
    suspends = inspect.iscoroutinefunction(function) or inspect.isgeneratorfunction(function)
    return function is not object.__init__ and not suspends
