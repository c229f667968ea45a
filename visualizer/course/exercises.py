"""Find the exercise that `statelab mark` names."""

from pathlib import Path

from visualizer.course.catalogue import TOUR, lesson_folder, shipped
from visualizer.course.copying import EXERCISES
from visualizer.course.lesson_file import LESSON_FILE, ExerciseTable, read_lesson_file
from visualizer.course.scenes import find_scene
from visualizer.errors import InputError, about, suggest
from visualizer.grading.exercise import Exercise
from visualizer.sources import read_program
from visualizer.world.keys import parse_script


def exercise_folder(name: str) -> Path:
    """The folder of the exercise `name`: a shipped exercise's or lesson's id, or a path."""
    exercises = shipped(EXERCISES)
    if name in exercises and not (Path(name) / LESSON_FILE).is_file():
        return exercises[name].folder
    if not Path(name).exists() and name not in shipped():
        raise InputError(f"There is no exercise or folder {name!r}. {suggest(name, exercises)}")
    if Path(name).is_dir() and not (Path(name) / LESSON_FILE).is_file() and name not in shipped():
        raise InputError(f"{name} is no exercise: it has no {LESSON_FILE}.")
    return lesson_folder(name)


def original_of(folder: Path) -> Path:
    """The folder of the shipped exercise that `folder` copies, or else `folder` itself."""
    file = read_lesson_file(folder)
    entry = shipped(EXERCISES).get(file.id or "")
    return entry.folder if entry and entry.file.title == file.title else folder


def read_exercise(folder: Path) -> Exercise:
    file = read_lesson_file(folder)
    # Copies that were made before there was such a table have their original's.
    table = file.exercise or read_lesson_file(original_of(folder)).exercise or ExerciseTable()
    handed_in = table.file or file.sides[-1]
    reference = table.reference or file.sides[0]
    with about(f"{folder / LESSON_FILE}: exercise"):
        if reference == handed_in or file.hunt:
            raise InputError('Name the file to mark against, as in reference = "switch.py".')
        for name in (handed_in, reference):
            if Path(name).name != name or not name.endswith(".py"):
                raise InputError(f"{name!r} is not the name of a .py file in this folder.")
        program = read_program(folder.resolve() / reference)
    with about(f"{folder / LESSON_FILE}: scene"):
        scene = find_scene(file.scene, folder.resolve())
    given = [path for path in folder.glob("*.py") if path.name not in (handed_in, "__init__.py")]
    return Exercise(
        id=file.id or folder.resolve().name,
        title=file.title,
        file=handed_in,
        reference=scene.apart_from(program),
        reference_name=reference,
        scene=scene,
        demo=parse_script(file.demo or TOUR),
        hooks=table.hooks,
        starter=(folder / handed_in).read_bytes() if (folder / handed_in).is_file() else b"",
        superstates=table.superstates,
        given={path.name: path.read_bytes() for path in given},
    )
