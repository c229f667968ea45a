"""Find what a TARGET names: a shipped lesson, a lesson folder, or controller files."""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from visualizer.analysis.cost import Cost, cost_of
from visualizer.course.attachments import read_attachments
from visualizer.course.lesson import Lesson, RefactoringStep
from visualizer.course.lesson_file import (
    LESSON_FILE,
    Diff,
    Hunt,
    LessonFile,
    Page,
    file_in,
    read_lesson_file,
)
from visualizer.course.patches import patched
from visualizer.course.releases import RELEASES, UNSTATED, texts_of
from visualizer.course.scenes import find_scene
from visualizer.errors import InputError, about, choose, suggest
from visualizer.hosts.lesson.scene_file import SceneFile
from visualizer.sources import LESSONS, Program, read_program, read_text
from visualizer.world.keys import parse_script

Texts = Mapping[Path, str] | None
"""Texts to read in place of the files with these paths."""
USUAL_LESSON = "player"
"""The lesson that `statelab` alone opens."""
TOUR = (
    "wait:30 right:45 wait:30 jump:1 wait:70 left:20 left+jump:1 left:70 wait:30 "
    "down:40 wait:30 action:1 wait:60 jump:1 wait:15 down:10 wait:60"
)
"""The demo key script for a file that has no demo of its own. It uses every key."""


class Entry(Struct, frozen=True):
    """A lesson of a course, as the menu lists it."""

    id: str
    folder: Path
    file: LessonFile


@cache
def shipped(root: Path = LESSONS) -> dict[str, Entry]:
    """The shipped lessons by id, in the order of the course."""
    files = {path.parent: read_lesson_file(path.parent) for path in root.glob(f"*/{LESSON_FILE}")}
    entries = [Entry(file.id or folder.name, folder, file) for folder, file in files.items()]
    return {entry.id: entry for entry in sorted(entries, key=lambda e: (e.file.order, e.id))}


def course_in(folder: Path) -> dict[str, Entry]:
    """The lessons in `folder`, in course order and keyed by path. Empty if it is not a course.

    An unreadable lesson keeps its place, as far as that can be told, and its `about` says why.
    """
    entries = []
    for path in () if (folder / LESSON_FILE).is_file() else folder.glob(f"[!.]*/{LESSON_FILE}"):
        try:
            file = read_lesson_file(path.parent)
        except (InputError, OSError) as error:
            file = LessonFile(title=path.parent.name, about=str(error), order=_order_in(path))
        entries.append(Entry(os.path.join(folder, path.parent.name), path.parent, file))
    return {entry.id: entry for entry in sorted(entries, key=_place)}


def lessons_in(name: str) -> list[str]:
    """The paths of the lessons in the course folder `name`, or `[name]` if it is not a course."""
    course = course_in(Path(name))
    return list(course) if course and name not in shipped() else [name]


def _place(entry: Entry) -> tuple[int, list[str]]:
    """The sort key of a lesson in its course. Where orders are equal, week2 comes before week10."""
    parts = re.split(r"(\d+)", entry.folder.name.casefold())
    return entry.file.order, [part.zfill(20) if part.isdecimal() else part for part in parts]


def _order_in(path: Path) -> int:
    with suppress(InputError, OSError):
        if found := re.search(r"^\s*order\s*=\s*(-?\d{1,18})", read_text(path), re.MULTILINE):
            return int(found[1])
    return 0


def _first_of(course: str, scene: str | None, seed: int, is_short: bool) -> Lesson:
    """Load the first readable lesson in the folder `course`."""
    errors = []
    for name in lessons_in(course):
        try:
            return replace(find_lesson([name], scene, seed, is_short), course=Path(course))
        except InputError as error:
            errors.append(error)
    raise errors[0]


def find_lesson(
    target: Sequence[str], scene: str | None = None, seed: int = 0, is_short: bool = False
) -> Lesson:
    """Load the lesson that `target` names, or else `USUAL_LESSON`. `scene` overrides its scene."""
    names = tuple(target) or (USUAL_LESSON,)
    if len(names) > 2:
        raise InputError("Give one lesson, or one or two controller files.")
    if len(names) == 1 and lessons_in(names[0]) != [*names]:
        return _first_of(names[0], scene, seed, is_short)
    if len(names) == 1 and not is_controller_file(names[0]):
        lesson = _load(lesson_folder(names[0]), names)
    else:
        lesson = _of_files(names)
    chosen = find_scene(scene) if scene else lesson.scene

    def ready(programs: dict[str, Program]) -> dict[str, Program]:
        return {side: replace(chosen.apart_from(p), seed=seed) for side, p in programs.items()}

    versions = {name: ready(programs) for name, programs in lesson.versions.items()}
    return replace(
        lesson, programs=ready(lesson.programs), versions=versions, scene=chosen, is_short=is_short
    )


def is_controller_file(name: str) -> bool:
    path = Path(name)
    return path.suffix.lower() == ".py" or (
        path.is_file() and path.name != LESSON_FILE and name not in shipped()
    )


def lesson_folder(name: str, base: Path = Path()) -> Path:
    """The folder of the lesson `name`. A user's folder wins over a shipped lesson of that name."""
    path = base / name
    if path.name == LESSON_FILE and path.is_file():
        return path.parent
    if (path / LESSON_FILE).is_file():
        return path
    if name in shipped():
        return shipped()[name].folder
    if path.is_dir():
        raise InputError(f"{path} has no {LESSON_FILE}. Name one or two .py files in it instead.")
    raise InputError(f"There is no lesson, folder or file {name!r}. {suggest(name, shipped())}")


def side_names(paths: Sequence[Path]) -> list[str]:
    """Name each side by its file's stem, adding parent folders until the names differ."""
    parts = [Path(os.path.abspath(path)).with_suffix("").parts for path in paths]
    for depth in range(1, max(map(len, parts)) + 1):
        names = ["/".join(path[-depth:]) for path in parts]
        if len(set(names)) == len(names):
            return names
    return [f"{path.stem} {number}" for number, path in enumerate(paths, 1)]


def _programs(paths: Sequence[Path], texts: Texts = None) -> dict[str, Program]:
    programs = [read_program(path, texts) for path in paths]
    return dict(zip(side_names(paths), programs, strict=True))


def _of_files(names: tuple[str, ...]) -> Lesson:
    paths = [Path(name) for name in names]
    programs = _programs(paths)
    # The first file is the reference. What lies beside a submission has no say.
    folder = paths[0].parent
    beside = read_lesson_file(folder) if (folder / LESSON_FILE).is_file() else LessonFile(title="")
    with about(folder / LESSON_FILE):
        scene = _scene(beside, folder)
    return Lesson(
        target=names,
        title=" and ".join(path.name for path in paths),
        programs=programs,
        scene=scene,
        demo=parse_script(beside.demo or TOUR),
        summary="Play with the arrow keys, Space and X. Save a file, and the same keys run again.",
        watches={
            side: beside.watch[path.stem]
            for side, path in zip(programs, paths, strict=True)
            if path.parent == folder and path.stem in beside.watch
        },
    )


def _load(folder: Path, target: tuple[str, ...]) -> Lesson:
    file = read_lesson_file(folder)
    with about(folder / LESSON_FILE):
        plain = _hunted(file.hunt, folder) if file.hunt else _plain(file, folder)
        scene = _scene(file, folder) if file.scene else plain.scene
        changes, versions = dict(plain.changes), {"": plain.programs}
        unfit = {}
        for name, change in file.change.items():
            try:
                with about(f"{folder / LESSON_FILE}: change.{name}"):
                    changes[name] = _costs(change, plain.programs, folder)
                    changed = patched(list(plain.programs.values()), change.patch)
                    versions[name] = dict(zip(plain.programs, changed, strict=True))
            except InputError as error:  # An edit in class must not stop the whole lesson.
                unfit[name] = str(error)
        steps, attachments = _steps(file, folder), read_attachments(file.page, folder)
        with about("watch"):
            watches = {choose(side, plain.programs, "side"): w for side, w in file.watch.items()}
        if flags := file.flags:
            with about("flags, side"):
                side = choose(flags.side, plain.programs, "side")
            watches[side] = watches.get(side, {}) | flags.watches
        named: dict[str, Collection[str]]
        named = {"side": plain.programs, "change": changes | unfit, "apply": file.change}
        for number, page in enumerate(file.page, 1):
            for field, valid in (named | {"step": steps}).items():
                with about(f"page {number}, {field}"):
                    if value := getattr(page, field):
                        choose(value, valid, "change" if field == "apply" else field)
    for name, step in steps.items():
        versions[name] = dict(zip(step.names, (step.before, step.after), strict=True))
        changes[name] = dict.fromkeys(step.names, _first_cost(step.before, step.after))
    return replace(
        plain,
        target=target,
        title=file.title,
        scene=scene,
        demo=parse_script(file.demo) if file.demo else plain.demo,
        summary=file.summary,
        about=file.about,
        attachments=attachments,
        file=folder / LESSON_FILE,
        watches=plain.watches | watches,
        changes=changes,
        unfit_changes=unfit,
        pages=tuple(map(_with_defaults, file.page)),
        flags=file.flags,
        steps=steps,
        versions=versions,
    )


def _with_defaults(page: Page) -> Page:
    """Default `page.zoom` to the panel of its step, listing, image or count."""
    if page.step and not page.zoom:
        return replace(page, zoom="step", change=page.step)
    if (page.listing or page.image) and not (page.zoom or page.keep):
        return replace(page, zoom="notes")
    return replace(page, zoom=page.zoom or "code") if page.count else page


def _steps(file: LessonFile, folder: Path) -> dict[str, RefactoringStep]:
    steps, previous = {}, file.sides[0]
    for name, step in file.step.items():
        with about(f"step.{name}"):
            (old, before), (new, after) = _read([step.base or previous, step.file], folder).items()
        steps[name], previous = RefactoringStep(step.title, (old, new), before, after), step.file
    return steps


def _read(names: Sequence[str], folder: Path, texts: Texts = None) -> dict[str, Program]:
    return _programs([file_in(folder, name) for name in names], texts)


def _plain(file: LessonFile, folder: Path, texts: Texts = None) -> Lesson:
    """Load a lesson's programs, scene, demo and watches, but not its pages."""
    scene = _scene(file, folder)
    with about("sides"):
        read = _read(file.sides, folder, texts)
    programs = {side: scene.apart_from(program) for side, program in read.items()}
    demo = parse_script(file.demo or TOUR)
    return Lesson((), file.title, programs, scene, demo, watches=file.watch)


def _scene(file: LessonFile, folder: Path) -> SceneFile:
    with about("scene"):
        return find_scene(file.scene, folder)


def _other(name: str, folder: Path, release: str) -> Lesson:
    """Load the lesson that a hunt or a change names. A shipped one is as `release` had it."""
    other = lesson_folder(name, folder)
    texts = texts_of(release) if other.is_relative_to(LESSONS) and name != "." else None
    return _plain(read_lesson_file(other, texts), other, texts)


def _hunted(hunt: Hunt, folder: Path) -> Lesson:
    """Load a hunt. One that names no release is made from the first whose text it fits."""
    with about("hunt, release"):
        releases = [choose(hunt.release, RELEASES, "release")] if hunt.release else UNSTATED
    for release in releases[:-1]:
        with suppress(InputError):
            return _hunted_in(release, hunt, folder)
    return _hunted_in(releases[-1], hunt, folder)


def _hunted_in(release: str, hunt: Hunt, folder: Path) -> Lesson:
    with about("hunt, lesson"):
        base = _other(hunt.lesson, folder, release)
    with about("hunt, side"):
        right = base.programs[choose(hunt.side, base.programs, "side")]
    if hunt.faulty:
        with about("hunt, faulty"):
            faulty = base.scene.apart_from(read_program(file_in(folder, hunt.faulty)))
    else:
        with about("hunt"):
            [faulty] = patched([right], hunt.patch)
    fix = _first_cost(faulty, right)
    watches = base.watches.get(hunt.side)
    return replace(
        base,
        programs={"faulty": faulty, "right": right},
        watches={"faulty": watches, "right": watches} if watches else {},
        changes={"fix": {"faulty": fix, "right": fix}},
        is_hunt=True,
    )


def _costs(change: Diff, programs: dict[str, Program], folder: Path) -> dict[str, Cost]:
    """Measure a change on each side. One from a shipped lesson starts at its nearest release."""
    new = dict(zip(programs, patched(list(programs.values()), change.patch), strict=True))
    found = []
    for release in reversed(RELEASES if change.base else RELEASES[-1:]):
        with about("from"):
            base = _other(change.base, folder, release).programs if change.base else programs
            old = {side: base[choose(side, base, "side")] for side in programs}
        found.append({side: _first_cost(old[side], new[side], change.variable) for side in new})
    return min(found, key=lambda costs: sum(r.mark != " " for c in costs.values() for r in c.rows))


def _first_cost(old: Program, new: Program, variable: str | None = None) -> Cost:
    """Measure the size of the edit from `old` to `new`, in only the first file that differs."""
    pairs = [(a, b) for a, b in zip(old.sources, new.sources, strict=False) if a.text != b.text]
    return cost_of(*(pairs[0] if pairs else (old.main, new.main)), variable)
