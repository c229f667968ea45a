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
"""The number of ticks after which `update` and `fixed_update` are in step again."""


def fixed_update_due(tick: int) -> bool:
    return tick * FIXED_RATE // TICKS_A_SECOND > (tick - 1) * FIXED_RATE // TICKS_A_SECOND


class Entity:
    """An object in a scene, such as an enemy, whose fields start as its class attributes.

    It refuses a value of the wrong kind on the line that sets it, not later in the physics.
    """

    _SETTABLE: ClassVar[tuple[str, ...] | None] = None
    """The attributes that may be set. None allows any new attribute, as on the player."""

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
    """The keys to show, mapped to their captions. If this is empty, all the keys are shown."""

    # Loading a scene works these out from its class.
    FIELDS: ClassVar[tuple[str, ...]] = ()
    """The fields that are recorded, drawn and compared."""
    PARTS: ClassVar[tuple[str, ...]] = ("keys",)
    """The names of the attributes that hold the scene's own objects."""
    MODULES: ClassVar[tuple[ModuleType, ...]] = ()
    """The scene's loaded module, and the modules that it imports."""

    dt = 1 / TICKS_A_SECOND
    _tick = 0
    keys: Keys

    def __new__(cls) -> Self:
        # Not in __init__, so that a subclass which forgets to call that still has keys.
        scene = super().__new__(cls)
        scene.keys = Keys(cls.KEYS)
        return scene

    def update(self) -> None:
        """Advance the world by one tick, after the controller has run."""

    def draw(self, canvas: Canvas) -> None:
        """Draw the scene from its fields."""

    def sleep(self, seconds: float) -> Awaitable[None]:
        """Return an awaitable that finishes after `seconds` of simulated time.

        Await it in a coroutine that the controller itself advances with `send(None)`.
        """
        return self._until(self._tick + round(seconds * TICKS_A_SECOND))

    @coroutine
    def _until(self, tick: int) -> Generator[None, None, None]:
        while self._tick < tick:
            yield

    def begin_tick(self, keys: int) -> int:
        """Start a tick in which `keys` are down, and return the tick's number."""
        self.keys.before, self.keys.now = self.keys.now, keys
        vars(self)["_tick"] = self._tick + 1
        return self._tick

    def end_tick(self) -> None:
        self.update()


def fields_getter(fields: Sequence[str]) -> Callable[[Scene], tuple[Any, ...]]:
    """Make a function that reads `fields` from a scene as a tuple, even if there is one field."""
    read = attrgetter(*fields)
    return read if len(fields) > 1 else lambda scene: (read(scene),)
