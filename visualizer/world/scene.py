"""The base of every scene: the keys, the clock, and fields that keep their kind."""

import math
from collections.abc import Awaitable, Callable, Generator, Sequence
from operator import attrgetter
from types import ModuleType, coroutine
from typing import Any, ClassVar, Self

from visualizer.errors import suggest
from visualizer.world.canvas import Canvas
from visualizer.world.keys import TICKS_A_SECOND, Keys

FIXED_RATE = 50
CLOCK_PERIOD = TICKS_A_SECOND // math.gcd(TICKS_A_SECOND, FIXED_RATE)
"""The ticks after which update and fixed_update are in step again."""


def fixed_update_due(tick: int) -> bool:
    return tick * FIXED_RATE // TICKS_A_SECOND > (tick - 1) * FIXED_RATE // TICKS_A_SECOND


class Entity:
    """Something with fields, such as an enemy. Their first values are class attributes.

    It refuses a value of the wrong kind on the line that sets it, not later in the physics.
    """

    _SETTABLE: ClassVar[tuple[str, ...] | None] = None
    """The attributes that may be set. With None, it takes new ones too, as the player does."""

    def __setattr__(self, name: str, value: object) -> None:
        default = getattr(type(self), name, None)
        if name.startswith("_"):
            pass
        elif isinstance(default, bool):
            value = bool(value)
        elif isinstance(default, int | float):
            if not isinstance(value, int | float) or not abs(value) < 1e12:
                raise TypeError(f"{name} must be a finite number, not {value!r}")
            if isinstance(default, int) and value != int(value):
                raise TypeError(f"{name} starts as {default}, so it must be whole, not {value!r}")
            value = type(default)(value)
        elif isinstance(default, str):
            if not isinstance(value, str):
                raise TypeError(f"{name} must be a name in quotes, not {value!r}")
            value = str.__str__(value)
        elif name == "colour":
            raise AttributeError("nothing reads 'colour'. Did you mean 'color'?")
        elif self._SETTABLE is not None and name not in self._SETTABLE:
            raise AttributeError(f"there is no field {name!r}. {suggest(name, self._SETTABLE)}")
        object.__setattr__(self, name, value)


class Scene(Entity):
    """The world of a controller. A subclass adds fields, `KEYS`, `update` and `draw`."""

    KEYS: ClassVar[dict[str, str]] = {}
    """The keys to show, each with its caption. With none, all are shown."""

    # Loading a scene works these out from its class.
    FIELDS: ClassVar[tuple[str, ...]] = ()
    """The fields that are recorded, drawn and compared."""
    PARTS: ClassVar[tuple[str, ...]] = ("keys",)
    """The attributes that hold objects which belong to it."""
    MODULES: ClassVar[tuple[ModuleType, ...]] = ()
    """Its own file as it was loaded, and the files that this imports."""

    dt = 1 / TICKS_A_SECOND
    _tick = 0
    keys: Keys

    def __new__(cls) -> Self:
        # Not in __init__, so that a subclass which forgets to call that still has keys.
        scene = super().__new__(cls)
        scene.keys = Keys(cls.KEYS)
        return scene

    def update(self) -> None:
        """Move the world on, after the controller has run."""

    def draw(self, canvas: Canvas) -> None:
        """Draw the scene from its fields."""

    def sleep(self, seconds: float) -> Awaitable[None]:
        """Wait in simulated time, in a coroutine that the controller advances with `send(None)`."""
        return self._until(self._tick + round(seconds * TICKS_A_SECOND))

    @coroutine
    def _until(self, tick: int) -> Generator[None, None, None]:
        while self._tick < tick:
            yield

    def begin_tick(self, keys: int) -> int:
        """Read the keys, and return the number of the tick that begins."""
        self.keys.before, self.keys.now = self.keys.now, keys
        vars(self)["_tick"] = self._tick + 1
        return self._tick

    def end_tick(self) -> None:
        self.update()


def fields_getter(fields: Sequence[str]) -> Callable[[Scene], tuple[Any, ...]]:
    """A getter of a scene's fields as a tuple, even where there is only one."""
    read = attrgetter(*fields)
    return read if len(fields) > 1 else lambda scene: (read(scene),)
