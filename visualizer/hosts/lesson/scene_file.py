"""A scene as plain data, and the loading of its class, which only a worker does."""

import ast
import inspect
from collections.abc import Iterator, Mapping
from operator import attrgetter
from types import ModuleType

from msgspec import Struct
from msgspec.structs import replace

from visualizer.errors import suggest
from visualizer.model.events import Failure, Value
from visualizer.sources import Program, Source
from visualizer.tracer.loading import Modules, compiled
from visualizer.world.keys import BITS
from visualizer.world.player import Player
from visualizer.world.scene import Entity, Scene

_CALLED = {"__init__": ("self",), "update": ("self",), "draw": ("self", "canvas")}


class SceneError(Exception):
    """The error for a file that runs, but is no scene. `name` is the part to blame."""

    def __init__(self, message: str, name: str = "") -> None:
        super().__init__(message)
        self.name = name


class SceneFile(Struct, frozen=True):
    """All that the window knows of a scene, without running its code. The default is the player."""

    name: str = "player"
    """The name to type after --scene."""
    sources: tuple[Source, ...] = ()
    fields: tuple[str, ...] = Player.FIELDS
    first: tuple[Value, ...] = attrgetter(*Player.FIELDS)(Player())
    """The values that the fields start with."""
    keys: Mapping[str, str] = {}
    has_player: bool = True
    has_drawing: bool = False
    """Whether the scene draws anything other than the plain player."""
    failure: Failure | None = None
    """The reason why the scene cannot be loaded."""

    def __hash__(self) -> int:
        return hash((self.name, self.sources))

    def apart_from(self, program: Program) -> Program:
        """A copy of `program` without this scene's main file.

        The file is among the program's sources if the controller imports it.
        """
        own = [source.module for source in self.sources[:1]]
        others = (source for source in program.sources[1:] if source.module not in own)
        return replace(program, sources=(program.main, *others))

    def beside(self, program: Program) -> Program:
        """A copy of `program` with this scene's files added.

        An error may come from the scene's code as well as from the program's.
        """
        return replace(program, sources=(*program.sources, *self.sources))

    @property
    def reads_x(self) -> bool:
        """Whether the scene's own code may read `x`, the player's horizontal position."""
        ways = {"x", "getattr", "vars", "__dict__", "attrgetter", "CoinGame", "Prey"}
        return not self.has_player or not ways.isdisjoint(self.words())

    def words(self) -> set[str]:
        """The identifiers and strings in the scene's code, outside `from` imports and `draw`.

        `draw` is left out because no tick runs it.
        """
        nodes: list[ast.AST] = [source.parse() for source in self.sources]
        found = set()
        for node in nodes:
            match node:
                case ast.FunctionDef("draw") | ast.ImportFrom():
                    continue
                case ast.Name(word) | ast.Attribute(attr=word) | ast.Constant(str(word)):
                    found.add(word)
            nodes += ast.iter_child_nodes(node)
        return found

    def load(self, seed: int = 0) -> type[Scene]:
        """Load the scene's class afresh, so that no run leaves a trace in the next."""
        if not self.sources:
            return type(Player.__name__, (Player,), {})
        modules = Modules(Program(self.sources, seed), compiled, {})
        try:
            scene = _scene_class(modules.load())
        finally:
            modules.close()
        _check_keys(scene.KEYS)
        _check_members(scene)
        sample = scene()
        parts = {name: v for name, v in vars(sample).items() if isinstance(v, Entity)}
        inherited = Player.FIELDS if isinstance(sample, Player) else ()
        fields = [*inherited, *_fields(sample, ("keys", *parts))]
        fields += (f"{name}.{own}" for name, part in parts.items() for own in _fields(part))
        if not fields:
            raise SceneError("a scene needs a field, such as locked = True.", scene.__name__)
        scene.FIELDS, scene.PARTS = tuple(dict.fromkeys(fields)), ("keys", *parts)
        for owner in () if inherited else (sample, *parts.values()):
            own = (*_fields(owner, scene.PARTS), *vars(owner))
            type(owner)._SETTABLE = tuple(n for n in dict.fromkeys(own) if not n.startswith("_"))
        scene.MODULES = tuple(module for module in modules.loaded if hasattr(module, "__file__"))
        return scene


PLAYER = SceneFile()


def _scene_class(module: ModuleType) -> type[Scene]:
    classes = (value for value in vars(module).values() if isinstance(value, type))
    own = {c for c in classes if issubclass(c, Scene) and c.__module__ == module.__name__}
    last = [c for c in own if not any(c in other.__mro__[1:] for other in own)]
    if not last:
        raise SceneError("there is no subclass of Scene or Player, which are in `lessons`.")
    if len(last) > 1:
        names = sorted(c.__name__ for c in last)
        raise SceneError(f"a file holds one scene, not {' and '.join(names)}.", names[-1])
    return last[0]


def _check_keys(keys: object) -> None:
    if not isinstance(keys, dict) or not all(isinstance(c, str) for c in keys.values()):
        raise SceneError('KEYS gives each key a caption, as in {"jump": "coin"}.', "KEYS")
    for key, caption in keys.items():
        if key not in BITS:
            raise SceneError(f"there is no key {key!r}. {suggest(str(key), BITS)}", "KEYS")
        if caption and (caption in BITS.keys() - {key} or [*keys.values()].count(caption) > 1):
            raise SceneError(f"the caption {caption!r} would mean two keys.", "KEYS")


def _check_members(scene: type[Scene]) -> None:
    """Raise SceneError if a method that statelab calls has the wrong name or parameters.

    A bad call would otherwise have no line to blame. A member called `keys` is refused too.
    """
    for name, parameters in _CALLED.items():
        try:
            inspect.signature(getattr(scene, name)).bind(*parameters)
        except TypeError:
            raise SceneError(f"write it as def {name}({', '.join(parameters)}).", name) from None
    for name in vars(scene):
        if name not in _CALLED and name.lower() in _CALLED:
            raise SceneError(f"nothing calls {name}. Did you mean {name.lower()!r}?", name)
        if name == "keys":
            raise SceneError("every scene has its keys already. Did you mean 'KEYS'?", name)


def _fields(part: Entity, skipped: tuple[str, ...] = ()) -> Iterator[str]:
    """Yield the names of `part`'s fields: its public attributes, except methods and constants.

    A constant is a name in capitals. A field that the class lacks is added to the class.
    """
    kind = type(part)
    own = [vars(base) for base in reversed(kind.__mro__) if base not in Player.__mro__]
    for name in dict.fromkeys(name for names in (*own, vars(part)) for name in names):
        value = inspect.getattr_static(part, name)
        is_code = callable(value) or hasattr(value, "__get__")
        if name.startswith("_") or name.isupper() or name in skipped or is_code:
            continue
        if type(value) not in (bool, int, float, str):
            raise SceneError(
                f"the field {name} must start as a number, True, False or text, not {value!r:.40}. "
                "Name a constant in capitals, and begin anything private with _.",
                name,
            )
        if not hasattr(kind, name):
            setattr(kind, name, value)  # So that what is set later is checked against it.
        yield name
