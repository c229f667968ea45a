"""Find the scene that a lesson or --scene names."""

from pathlib import Path

from msgspec.structs import replace

from visualizer.course.lesson_file import file_in
from visualizer.errors import InputError, choose
from visualizer.hosts.lesson.painter import describe_scene
from visualizer.hosts.lesson.scene_file import PLAYER, SceneFile
from visualizer.sources import LESSONS, read_program

SHARED = LESSONS / "scenes"
"""The scenes that any lesson can have by name."""


def find_scene(name: str | None, folder: Path = Path()) -> SceneFile:
    """Load the scene `name`: a shared scene, a .py file in `folder`, or by default the player."""
    if not name or name == "player":
        return PLAYER
    if name.lower().endswith(".py"):
        path = file_in(folder, name)
        return describe_scene(str(path), read_program(path).sources)
    shared = ["player", *sorted(path.stem for path in SHARED.glob("[!_]*.py"))]
    if name not in shared and (folder / f"{name}.py").is_file():
        raise InputError(f"There is no scene {name!r}. Did you mean '{name}.py'?")
    source = read_program(SHARED / f"{choose(name, shared, 'scene')}.py").main
    # Under its plain name, it would hide a controller's own enemy.py.
    return describe_scene(name, (replace(source, module=f"_scene_{name}"),))
