"""The program that lays out graphs for a window, in a worker process."""

from collections.abc import Iterator
from typing import Any

from visualizer.layout import lay_out
from visualizer.model.picture import Picture
from visualizer.watchdog import Watchdog


def answer(arguments: tuple[Any, ...], _watchdog: Watchdog) -> Iterator[Picture]:
    yield lay_out(*arguments)
