"""An editable copy of a lesson, a hunt or an exercise."""

import os
import tomllib
from collections.abc import Mapping
from itertools import count
from pathlib import Path

import tomli_w

from visualizer.course.catalogue import find_lesson, lesson_folder, shipped
from visualizer.course.lesson import Lesson
from visualizer.course.lesson_file import LESSON_FILE
from visualizer.errors import InputError, choose
from visualizer.sources import LESSONS, read_text
from visualizer.world.keys import format_script

EXERCISES = LESSONS / "exercises"


def copy_lesson(name: str, folder: Path) -> list[str]:
    """Copy a lesson into a new or empty folder, and return the names of the files written."""
    entries = shipped() | shipped(EXERCISES)
    if name not in entries and not Path(name).exists():
        choose(name, entries, "lesson or exercise")
    source = entries[name].folder if name in entries else lesson_folder(name)
    lesson = find_lesson([str(source)])
    if not lesson.is_hunt:
        return _write(_files_in(source) | _attached(lesson, source), folder)
    task = {"summary": "Find the fault in faulty.py, fix it and save."}
    return _write(_hunt_files(lesson, task | {"sides": ["right.py", "faulty.py"]}), folder)


def needs_copy(lesson: Lesson, side: str) -> bool:
    """Whether `side` has no file of the user's own: it is shipped, or made by a hunt's patches."""
    files = [Path(program.main.file) for program in lesson.programs.values()]
    is_patched = lesson.is_hunt and side == "faulty" and files[0] == files[1]
    return is_patched or _is_shipped(Path(lesson.programs[side].main.file))


def copy_for_editing(lesson: Lesson) -> Path:
    """Copy `lesson`, with its pages, into a new folder in the current one. Return that folder."""
    if _is_shipped(Path()):
        raise InputError("Start statelab in a folder of your own, to get a copy to edit.")
    if not lesson.file:
        raise InputError("These files come with statelab. Copy their lesson with statelab new.")
    if lesson.is_hunt:
        own = tomllib.loads(read_text(lesson.file))
        hunt = {"lesson": ".", "side": "right", "faulty": "faulty.py"}
        files = _hunt_files(lesson, own | {"sides": ["right.py"], "hunt": hunt})
    else:
        files = _files_in(lesson.file.parent)
    files |= _attached(lesson, lesson.file.parent)
    stem = lesson.file.resolve().parent.name.replace("_", "-")
    folder = next(path for n in count(1) if not os.path.lexists(path := Path(f"{stem}-{n}")))
    try:
        _write(files, folder)
    except OSError as error:
        raise InputError(f"Could not make a copy in {Path.cwd()}: {error.strerror}.") from None
    return folder.resolve()


def own_file(lesson: Lesson, side: str, shown: str) -> Path:
    """The user's file of `side` that has the name of the file `shown`, or else its main file."""
    program = lesson.scene.beside(lesson.programs[side])
    paths = [Path(source.file).resolve() for source in program.sources]
    return next((p for p in paths if p.name == Path(shown).name and not _is_shipped(p)), paths[0])


def _is_shipped(path: Path) -> bool:
    return path.resolve().is_relative_to(LESSONS)


def _write(files: dict[str, bytes], folder: Path) -> list[str]:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} already exists. Choose a new name: nothing is overwritten.")
    for file, content in files.items():
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_bytes(content)
    return sorted(files)


def _files_in(folder: Path) -> dict[str, bytes]:
    paths = (path for path in folder.iterdir() if path.is_file() and path.name != "__init__.py")
    return {path.name: path.read_bytes() for path in paths}


def _attached(lesson: Lesson, folder: Path) -> dict[str, bytes]:
    return {name: (folder / name).read_bytes() for name in lesson.attachments}


def _hunt_files(hunt: Lesson, fields: Mapping[str, object]) -> dict[str, bytes]:
    """The files, by name, for a copy of a hunt: faulty.py, right.py, and a lesson with `fields`."""
    right = hunt.programs["right"]
    texts = {Path(s.file).name: s.text for s in right.sources[1:] if "." not in s.module}
    texts |= {f"{side}.py": program.main.text for side, program in hunt.programs.items()}
    scene = hunt.scene.name
    if scene.lower().endswith(".py"):
        texts |= {Path(source.file).name: source.text for source in hunt.scene.sources}
        scene = Path(scene).name
    inherited = {"scene": scene, "demo": format_script(hunt.demo), "watch": hunt.watches}
    texts[LESSON_FILE] = tomli_w.dumps({"title": hunt.title, **fields, **inherited})
    return {name: text.encode() for name, text in texts.items()}
