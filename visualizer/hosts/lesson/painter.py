"""Describe and draw a scene through a worker, so that no mistake in it can stop the window."""

import threading
import weakref
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from visualizer.hosts.lesson.scene_file import SceneFile
from visualizer.model.events import Failure, Value
from visualizer.sources import Source
from visualizer.tracer.failures import failure_of_dump
from visualizer.worker import Worker, WorkerDied
from visualizer.world.canvas import Canvas, SceneDrawing
from visualizer.world.player import Player


class Painter:
    """The window's connection to the worker that describes and draws one scene."""

    def __init__(self, sources: tuple[Source, ...]) -> None:
        self._sources = sources
        self._worker = Worker(f"{__package__}.scene_service")
        weakref.finalize(self, self._worker.close)
        self._lock = threading.Lock()
        self._death: Failure | None = None
        described = self.ask(unknown := SceneFile("", sources))
        is_broken = isinstance(described, Failure)
        self.scene: SceneFile = (
            replace(unknown, fields=(), first=(), has_player=False, failure=described)
            if is_broken
            else described
        )

    def ask(self, request: object) -> Any:
        """Send a request and return its reply, or the failure that stopped the worker."""
        with self._lock:
            if not self._death:
                try:
                    [reply] = self._worker.ask(request)
                    return reply
                except WorkerDied as died:
                    self._death = failure_of_dump(str(died), self._sources)
            return self._death


_painter = lru_cache(maxsize=4)(Painter)


def describe_scene(name: str, sources: tuple[Source, ...]) -> SceneFile:
    return replace(_painter(sources).scene, name=name)


@lru_cache(maxsize=64)
def draw_scene(scene: SceneFile, values: tuple[Value, ...], tick: int) -> SceneDrawing | Failure:
    """Draw `scene` from its fields' `values`. A value of None means the field's starting value."""
    values = tuple(first if v is None else v for v, first in zip(values, scene.first, strict=True))
    if scene.failure:
        return scene.failure
    if scene.has_drawing:
        drawing: SceneDrawing | Failure = _painter(scene.sources).ask((values, tick))
        return drawing
    player, canvas = Player(), Canvas(tick, has_player=True)
    vars(player).update(zip(scene.fields, values, strict=True))
    player.draw(canvas)
    return canvas._drawing
