"""The work that a search may do, and the trail that tells which keys it was playing if it dies.

Work is counted, so that a loaded machine finds what a fast one does. A unit is about a microsecond.
"""

import struct
import time
from collections.abc import Callable
from mmap import mmap

from visualizer.watchdog import LOAD_SECONDS, TICK_SECONDS
from visualizer.world.keys import MAX_TICKS

SECOND = 1_000_000
_LOAD, _TICK = 300, 6
"""The work of loading one side, and of one tick. Each line that it runs is one more."""
MAX_PROCESSOR_SECONDS = 60
"""A limit for code whose cost no count of lines shows, such as a long C call on every tick."""

_HEAD = struct.Struct("<II")
"""The tick that is running, and the seed. The script follows."""
TRAIL_BYTES = _HEAD.size + MAX_TICKS


class OutOfTime(Exception):
    """The search has used up its work, or its time."""


class Budget:
    """Counts the work that a search has `left`, and writes its current keys and tick to `trail`."""

    def __init__(self, seconds: float, trail: mmap, feed: Callable[[float], None]) -> None:
        self.left = self._looked = 0.0
        self.is_late = False
        self.seed = 0
        """The random seed for each program that is loaded next."""
        self._wall = time.monotonic() + seconds
        self._processor = time.process_time() + MAX_PROCESSOR_SECONDS
        self._trail, self._feed = trail, feed

    @property
    def is_past_deadline(self) -> bool:
        """Whether the search stopped because its time limit (`seconds` in `__init__`) ran out."""
        return self.is_late and self._looked > self._wall

    def allow(self, seconds: float) -> None:
        """Let the search do as much more work as a fast computer would do in `seconds`."""
        self.left = max(self.left, 0) + seconds * SECOND

    def begin(self, script: bytes) -> None:
        self._trail[_HEAD.size : _HEAD.size + len(script)] = script

    def step(self, tick: int, sides: int = 1) -> None:
        """Charge for a tick that is about to run. Raises OutOfTime, but never before tick 2."""
        _HEAD.pack_into(self._trail, 0, tick, self.seed)
        self._feed(TICK_SECONDS if tick else LOAD_SECONDS)
        self.left -= sides * (_TICK if tick else _LOAD)
        if (now := time.monotonic()) > self._looked + 0.01:  # The other clock is slow to read.
            self._looked = now
            self.is_late = now > self._wall or time.process_time() > self._processor
        if tick > 1 and (self.left < 0 or self.is_late):
            raise OutOfTime


def read_trail(trail: bytes) -> tuple[bytes, int]:
    """Return the key script and random seed that a search was last using.

    `trail` is the buffer that its `Budget` wrote. The script ends at the tick that was running.
    """
    tick, seed = _HEAD.unpack_from(trail)
    return trail[_HEAD.size : _HEAD.size + tick], seed
