"""The game's pictures to step back through: one for each transition, and fewer with age."""

import io
import threading
from bisect import bisect_right, insort

from msgspec import Struct
from PIL import Image

BUDGET = 18_000_000
"""The bytes allowed for all of a run's pictures."""
WIDTH, SMALL_WIDTH = 480, 200


class GamePicture(Struct, frozen=True, eq=False):
    """One frame's pixels, at four bytes each."""

    tick: int
    size: tuple[int, int]
    game_size: tuple[int, int]
    """The size of the game's window, which is the scale of the game's mouse positions."""
    pixels: bytes
    layout: str = "RGBX"
    rows: int = 1
    """The order of the rows: -1 if the bottom row comes first."""

    def image(self, width: int | None = None) -> Image.Image:
        """Convert the picture to an RGB image, shrunk to about `width` if that is given."""
        whole = Image.frombuffer("RGBX", self.size, self.pixels, "raw", "RGBX", 0, 1)
        small = _reduced(whole, width or whole.width)
        return Image.frombytes("RGB", small.size, small.tobytes(), "raw", self.layout, 0, self.rows)


class KeptPictures:
    """A store of small JPEGs by tick, which drops or shrinks older ones when over its budget."""

    def __init__(self, budget: int = BUDGET) -> None:
        self.ticks: list[int] = []
        self.size = 0
        self._budget = budget
        self._jpegs: dict[int, bytes] = {}
        self._eventful: set[int] = set()
        self._shrunk = -1
        """The tick up to which the pictures of transitions have been made smaller."""
        self._lock = threading.Lock()
        self._decoded: GamePicture | None = None

    def keep(self, picture: GamePicture, is_eventful: bool) -> None:
        self._put(picture.tick, _jpeg(picture.image(WIDTH)))
        self._eventful.update([picture.tick] * is_eventful)
        # A little at a time, so that the game's next picture does not wait.
        while self.size > self._budget and len(self.ticks) > 1:
            self._thin()

    def at(self, tick: int) -> GamePicture | None:
        """The latest stored picture from `tick` or earlier."""
        with self._lock:
            if not (count := bisect_right(self.ticks, tick)):
                return None
            found = self.ticks[count - 1]
            jpeg = self._jpegs[found]
        if not self._decoded or self._decoded.tick != found:
            image = Image.open(io.BytesIO(jpeg))
            pixels = image.tobytes("raw", "RGBX")
            self._decoded = GamePicture(found, image.size, image.size, pixels)
        return self._decoded

    def _put(self, tick: int, jpeg: bytes) -> None:
        with self._lock:
            if tick not in self._jpegs:
                insort(self.ticks, tick)
            self.size += len(jpeg) - len(self._jpegs.get(tick, b""))
            self._jpegs[tick] = jpeg

    def _thin(self) -> None:
        plain = [tick for tick in self.ticks if tick not in self._eventful]
        eventful = [tick for tick in self.ticks if tick in self._eventful]
        large = eventful[bisect_right(eventful, self._shrunk) :]
        if sum(len(self._jpegs[tick]) for tick in plain) > self._budget / 4:
            self._drop(plain[: len(plain) // 2 + 1 : 2])
        elif sum(len(self._jpegs[tick]) for tick in large) > self._budget / 4:
            for tick in large[:8]:
                image = Image.open(io.BytesIO(self._jpegs[tick]))
                self._put(tick, _jpeg(_reduced(image, SMALL_WIDTH)))
                self._shrunk = tick
        else:
            self._drop(eventful[: len(eventful) // 2 + 1 : 2])

    def _drop(self, ticks: list[int]) -> None:
        with self._lock:
            self.size -= sum(len(self._jpegs.pop(tick)) for tick in ticks)
            self.ticks = [tick for tick in self.ticks if tick in self._jpegs]
        self._eventful.difference_update(ticks)


def _reduced(image: Image.Image, width: int) -> Image.Image:
    return image.reduce(max(round(image.width / width + 0.2), 1))


def _jpeg(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "JPEG", quality=75, optimize=True)
    return file.getvalue()
