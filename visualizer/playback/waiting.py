"""Work that has to wait for a controller, without holding up the window."""

from collections import deque
from collections.abc import Iterator

Steps = Iterator[None]
"""A generator that yields whenever it has to wait."""


class Waiting:
    """A queue of generators that wait for a controller, resumed on each frame.

    Most of them finish at once.
    """

    def __init__(self) -> None:
        self._queue: deque[Steps] = deque()

    @property
    def busy(self) -> bool:
        return bool(self._queue)

    def start(self, steps: Steps) -> None:
        """Cancel all queued work, and start `steps`."""
        self.cancel()
        self.add(steps)

    def add(self, steps: Steps) -> None:
        self._queue.append(steps)
        self.carry_on()

    def carry_on(self) -> None:
        while self._queue:
            steps = self._queue.popleft()
            if next(steps, "ended") is None:
                self._queue.appendleft(steps)
                return

    def cancel(self) -> None:
        self._queue.clear()
