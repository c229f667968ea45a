"""The file, mapped by both processes, through which pictures pass to statelab."""

from __future__ import annotations

import mmap
import os

SLOTS = 3
"""The number of picture slots.

The file begins with a byte for each slot, which is 1 until statelab has copied the picture.
"""
HEADER = 64


class PictureSlots:
    """Room for a few pictures of one size, at four bytes a pixel."""

    def __init__(self, folder: str, width: int, height: int) -> None:
        self.size, self._length = (width, height), width * height * 4
        with open(os.path.join(folder, f"{width}x{height}"), "a+b") as file:
            if not file.tell():
                file.truncate(HEADER + SLOTS * self._length)
            self._memory = mmap.mmap(file.fileno(), 0)

    def free(self) -> int | None:
        return next((slot for slot in range(SLOTS) if not self._memory[slot]), None)

    def fill(self, slot: int) -> memoryview:
        self._memory[slot] = 1
        start = HEADER + slot * self._length
        return memoryview(self._memory)[start : start + self._length]

    def take(self, slot: int) -> bytes:
        start = HEADER + slot * self._length
        pixels = self._memory[start : start + self._length]
        self._memory[slot] = 0
        return pixels

    def close(self) -> None:
        self._memory.close()
