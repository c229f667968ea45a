"""The source of the graph panel's pictures. The layout's imports outlast a first frame."""

from collections.abc import Callable
from typing import cast

from visualizer.model.machine import Machine
from visualizer.model.picture import Picture
from visualizer.worker import Worker, WorkerDied

LayOut = Callable[[Machine, float, float, Picture | None], Picture]


def lay_out_here(machine: Machine, width: float, height: float, keep: Picture | None) -> Picture:
    from visualizer.layout import lay_out

    return lay_out(machine, width, height, keep)


class LayoutWorker:
    """A process that lays out graphs, and imports networkx while the window imports Arcade."""

    def __init__(self) -> None:
        self._worker: Worker | None = Worker("visualizer.layout.service", quiet=True)

    def lay_out(
        self, machine: Machine, width: float, height: float, keep: Picture | None
    ) -> Picture:
        arguments = (machine, width, height, keep)
        if self._worker:
            try:
                [picture] = self._worker.ask(arguments)
                return cast(Picture, picture)
            except WorkerDied:
                self.close()
        return lay_out_here(*arguments)

    def close(self) -> None:
        if self._worker:
            self._worker.close()
        self._worker = None
