"""An editable copy of a lesson, a hunt or an exercise."""

import json
from pathlib import Path

from visualizer.course.catalogue import find_lesson, lesson_folder, shipped
from visualizer.course.lesson import Lesson
from visualizer.course.lesson_file import LESSON_FILE
from visualizer.errors import InputError, choose
from visualizer.sources import LESSONS
from visualizer.world.keys import format_script

EXERCISES = LESSONS / "exercises"


def copy_lesson(name: str, folder: Path) -> list[str]:
    """Copy a lesson into a new or empty folder, and return the names of the files written."""
    files = _files(name)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} already exists. Choose a new name: nothing is overwritten.")
    folder.mkdir(parents=True, exist_ok=True)
    for file, content in files.items():
        (folder / file).write_bytes(content)
    return sorted(files)


def _files(name: str) -> dict[str, bytes]:
    entries = shipped() | shipped(EXERCISES)
    if name not in entries and not Path(name).exists():
        choose(name, entries, "lesson or exercise")
    source = entries[name].folder if name in entries else lesson_folder(name)
    lesson = find_lesson([str(source)])
    if lesson.is_hunt:
        return _hunt_files(lesson)
    paths = (path for path in source.iterdir() if path.is_file() and path.name != "__init__.py")
    return {path.name: path.read_bytes() for path in paths}


def _hunt_files(hunt: Lesson) -> dict[str, bytes]:
    """The files, by name, for a copy of a find-the-bug lesson, with a faulty.py to mend."""
    right = hunt.programs["right"]
    texts = {Path(s.file).name: s.text for s in right.sources[1:] if "." not in s.module}
    texts |= {f"{side}.py": program.main.text for side, program in hunt.programs.items()}
    scene = hunt.scene.name
    if scene.lower().endswith(".py"):
        texts |= {Path(source.file).name: source.text for source in hunt.scene.sources}
        scene = Path(scene).name
    fields = {
        "title": hunt.title,
        "summary": "Find the fault in faulty.py, mend it and save.",
        "scene": scene,
        "demo": format_script(hunt.demo),
        "sides": ["right.py", "faulty.py"],
    }
    lines = (f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in fields.items())
    texts[LESSON_FILE] = "".join(lines)
    return {name: text.encode() for name, text in texts.items()}
