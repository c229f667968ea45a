"""The program that a scene's worker runs: it describes the scene, and draws it."""

import ast
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from visualizer.hosts.lesson.scene_file import SceneError, SceneFile
from visualizer.model.events import Failure, Value
from visualizer.sources import Program
from visualizer.tracer.failures import failure_of
from visualizer.watchdog import Watchdog
from visualizer.world.canvas import Canvas, SceneDrawing
from visualizer.world.player import Player
from visualizer.world.scene import Scene, fields_getter

DRAW_SECONDS = 1.0
"""The time allowed for a drawing. The window waits for it, so it is less than for a tick."""


class SceneService:
    """The service that answers a `Painter` in its worker.

    The first request is the scene to describe. Each later one has field values and a tick to draw.
    """

    def answer(
        self, request: SceneFile | tuple[Sequence[Value], int], watchdog: Watchdog
    ) -> Iterator[SceneFile | SceneDrawing | Failure]:
        reply: SceneFile | SceneDrawing | Failure
        try:
            if isinstance(request, SceneFile):
                watchdog.feed()
                self._file = request
                reply = self._describe()
            else:
                watchdog.feed(DRAW_SECONDS)
                reply = self._draw(*request)
        except SceneError as error:
            reply = self._failure(error)
        except BaseException as error:
            reply = failure_of(error, Program(self._file.sources))
        yield reply

    def _describe(self) -> SceneFile:
        self._scene = scene = self._file.load()
        self._sample = scene()
        return replace(
            self._file,
            fields=scene.FIELDS,
            first=fields_getter(scene.FIELDS)(self._sample),
            keys=dict(scene.KEYS),
            has_player=issubclass(scene, Player),
            has_drawing=scene.draw is not Player.draw,
        )

    def _draw(self, values: Sequence[Value], tick: int) -> SceneDrawing:
        """Make a blank scene object, set its fields to `values`, and draw it.

        A scene's other attributes are not recorded, so its `draw` cannot use them.
        """
        scene: Scene = object.__new__(self._scene)
        owners: dict[str, Any] = {"": scene}
        for name in self._scene.PARTS[1:]:
            vars(scene)[name] = owners[name] = object.__new__(type(getattr(self._sample, name)))
        for path, value in zip(self._scene.FIELDS, values, strict=True):
            owner, _, name = path.rpartition(".")
            vars(owners[owner])[name] = value
        canvas = Canvas(tick, isinstance(scene, Player))
        try:
            scene.draw(canvas)
        except AttributeError as error:
            if error.obj is scene and error.name in vars(self._sample):
                error.args = (f"a drawing sees only the fields, and {error.name} is none",)
                error.name = ""
            raise
        return canvas._drawing

    def _failure(self, error: SceneError) -> Failure:
        main = self._file.sources[0]
        lines = [node.lineno for node in ast.walk(main.parse()) if _defines(node, error.name)]  # type: ignore[attr-defined]
        return Failure(main.file, min(lines, default=1), str(error))


def _defines(node: ast.AST, name: str) -> bool:
    match node:
        case ast.ClassDef(own) | ast.FunctionDef(own):
            return own == name
        case ast.Name(own, ast.Store()) | ast.Attribute(_, own, ast.Store()):
            return own == name
    return False


answer = SceneService().answer
