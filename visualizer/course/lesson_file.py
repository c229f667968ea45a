"""The format of lesson.toml."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from keyword import iskeyword
from pathlib import Path
from typing import get_args

import msgspec
from msgspec import field

from visualizer.analysis.counts import COUNTS
from visualizer.errors import InputError, about, choose, counted, nearest, suggest
from visualizer.model.names import Hook
from visualizer.sources import read_text
from visualizer.world.keys import parse_script

LESSON_FILE = "lesson.toml"
ZOOMS = ("stage", "graph", "code", "classes")
MOST_CHOICES = 6
MOST_FLAGS = 4
COMPARE_KEYS = "compare"
"""The value of a page's `keys` that means: use the keys on which `compare` found a difference."""
PHASES = ("condition", "exit", "swap", "enter")
QUESTIONS = ("next-state", "first-hook", "enters")


class _Table(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    pass


class Patch(_Table, frozen=True):
    """One replacement in a file's text."""

    old: str
    new: str
    file: str | None = None


class Hunt(_Table, frozen=True):
    """`[hunt]`: the patches that put a fault into one side of another lesson, or a faulty file."""

    lesson: str
    patch: tuple[Patch, ...] = ()
    side: str = "pattern"
    faulty: str | None = None
    release: str | None = None
    """The version of statelab whose text of a shipped lesson the patches are for."""


class Diff(_Table, frozen=True):
    """`[change.NAME]`: a change in the code, from another lesson to this one or made by patches."""

    base: str | None = field(default=None, name="from")
    patch: tuple[Patch, ...] = ()
    variable: str | None = None


class ExerciseTable(_Table, frozen=True):
    """`[exercise]`: the file that `statelab mark` marks, its reference, and what it must have."""

    reference: str | None = None
    file: str | None = None
    hooks: tuple[str, ...] = ()
    superstates: tuple[str, ...] = ()


class StepTable(_Table, frozen=True):
    """`[step.NAME]`: the file that one step of a refactoring leads to."""

    title: str
    file: str
    base: str | None = field(default=None, name="from")


class Flags(_Table, frozen=True):
    """`[flags]`: a side's Boolean attributes, and the combinations that its author intends."""

    side: str
    names: tuple[str, ...]
    meant: tuple[tuple[str, ...], ...]

    @property
    def watches(self) -> dict[str, str]:
        return {name: f"bool(controller.{name})" for name in self.names}

    def set_in(self, watched: Mapping[str, object]) -> frozenset[str]:
        return frozenset(name for name in self.names if watched.get(name) is True)


class Page(_Table, frozen=True):
    """`[[page]]`: a caption, and the moment to show with it."""

    caption: str
    keys: str | None = None
    at: str | None = None
    nth: int = 1
    phase: str | None = None
    after: int | None = None
    side: str | None = None
    zoom: str | None = None
    show: tuple[str, ...] = ()
    change: str | None = None
    ask: str | None = None
    choices: tuple[str, ...] = ()
    answer: str | None = None
    mark: tuple[str, ...] = ()
    state: str | None = None
    items: tuple[str, ...] = field(default=(), name="list")
    table: tuple[tuple[str, ...], ...] = ()
    listing: str | None = None
    image: str | None = None
    step: str | None = None
    apply: str | None = None
    count: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    optional: bool = False
    in_window: str = ""
    """The end of the caption in the window, such as a key to press. A handout leaves it out."""

    @property
    def version(self) -> str:
        """The version of the code that the page runs, as a key of `Lesson.versions`."""
        return self.step or self.apply or ""

    @property
    def is_question(self) -> bool:
        return bool(self.ask or self.choices)

    @property
    def has_notes(self) -> bool:
        """Whether the page has something of its own to show in place of the code."""
        is_counted = self.count and self.zoom == "notes"
        return bool(self.items or self.table or self.listing or self.image or is_counted)

    @property
    def window_caption(self) -> str:
        return f"{self.caption} {self.in_window}" if self.in_window else self.caption


class LessonFile(_Table, frozen=True):
    """The whole of lesson.toml, as it is written."""

    title: str
    id: str | None = None
    order: int = 0
    summary: str = ""
    about: str = ""
    """One line for the menu."""
    scene: str | None = None
    demo: str | None = None
    sides: tuple[str, ...] = ("switch.py", "pattern.py")
    watch: dict[str, dict[str, str]] = {}
    hunt: Hunt | None = None
    exercise: ExerciseTable | None = None
    change: dict[str, Diff] = {}
    step: dict[str, StepTable] = {}
    flags: Flags | None = None
    page: tuple[Page, ...] = ()


_TABLES: dict[str, type[_Table]] = {
    "": LessonFile,
    "page": Page,
    "hunt": Hunt,
    "exercise": ExerciseTable,
    "change": Diff,
    "patch": Patch,
    "step": StepTable,
    "flags": Flags,
}


def read_lesson_file(folder: Path, texts: Mapping[Path, str] | None = None) -> LessonFile:
    """Read and check a folder's lesson.toml, from `texts` if its path is there."""
    path = folder / LESSON_FILE
    text = texts[path] if texts and path in texts else read_text(path)
    with about(path):
        try:
            file = msgspec.convert(tomllib.loads(text), LessonFile)
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"This is not valid TOML: {error}.") from None
        except msgspec.ValidationError as error:
            raise InputError(_explain(str(error))) from None
        _check(file)
    return file


def is_project(path: Path) -> bool:
    """Whether `path` is a folder that is no lesson, and so is read as a whole program."""
    return path.is_dir() and not (path / LESSON_FILE).is_file()


def file_in(folder: Path, name: str) -> Path:
    """The path of the file `name` in `folder`. Raise InputError if there is no such file."""
    if not (folder / name).is_file():
        suffix = Path(name).suffix or ".py"
        stems = [path.stem for path in folder.iterdir() if path.suffix == suffix]
        hint = (
            f" Did you mean '{near}{suffix}'?" if (near := nearest(Path(name).stem, stems)) else ""
        )
        raise InputError(f"There is no file {name!r}.{hint}")
    return folder / name


def _explain(error: str) -> str:
    problem, _, path = error.partition(" - at ")
    where = re.sub(
        r"\[(\d+)\]", lambda n: f" {int(n[1]) + 1}", path.strip("`$.").replace("[...]", "")
    )
    if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", problem, re.DOTALL):
        table = _TABLES[where.rpartition(".")[2].partition(" ")[0]]
        valid = [info.encode_name for info in msgspec.structs.fields(table)]
        problem = f"There is no field {unknown[1]!r}. {suggest(unknown[1], valid)}"
    else:
        problem = problem.replace("Object missing", "It lacks the").replace(" | null", "") + "."
    return f"{where.replace('.', ', ')}: {problem}" if where else problem


def _check(file: LessonFile) -> None:
    with about("demo"):
        parse_script(file.demo or "")
    if len(file.sides) not in (1, 2):
        raise InputError("sides: Name one or two files.")
    if file.hunt and bool(file.hunt.patch) == bool(file.hunt.faulty):
        raise InputError("hunt: Give it either a patch or a faulty file.")
    for hook in file.exercise.hooks if file.exercise else ():
        with about("exercise, hooks"):
            choose(hook.rpartition(".")[2], get_args(Hook), "hook")
    for side, watches in file.watch.items():
        for label, expression in watches.items():
            try:
                compile(expression, label, "eval")
            except (SyntaxError, ValueError):
                raise InputError(f"watch.{side}, {label}: This is no Python expression.") from None
    if file.flags:
        _check_flags(file.flags)
    for name in file.step.keys() & file.change.keys():
        raise InputError(f"step.{name}: A change has the same name. Rename one of them.")
    for number, page in enumerate(file.page, 1):
        for count in page.count:
            with about(f"page {number}, count"):
                choose(count, COUNTS, "count")
        for panel in page.keep:
            with about(f"page {number}, keep"):
                choose(panel, ZOOMS[:3], "panel")
        before = file.page[max(number - 2, 0)]
        if before.is_question and page.optional and not before.optional:
            raise InputError(f"page {number}, optional: It answers a question that is not.")
        if number > 1 and (asked := file.page[number - 2]).ask and asked.version != page.version:
            raise InputError(f"page {number}: Give it the step or apply of the question before it.")
        for name, valid in (("zoom", (*ZOOMS, "notes")), ("phase", PHASES), ("ask", QUESTIONS)):
            with about(f"page {number}, {name}"):
                choose(getattr(page, name) or valid[0], valid, "value")
        with about(f"page {number}, keys"):
            parse_script("" if page.keys == COMPARE_KEYS else page.keys or "")
        if page.nth < 1:
            raise InputError(f"page {number}, nth: Count from 1.")
        for name, mistake in _mistakes(page):
            raise InputError(f"page {number}, {name}: {mistake}")
    if file.page and file.page[-1].is_question:
        name = "ask" if file.page[-1].ask else "choices"
        raise InputError(f"page {len(file.page)}, {name}: Add a page after it, to show the answer.")


def _check_flags(flags: Flags) -> None:
    names = flags.names
    if not 1 <= len(names) == len(set(names)) <= MOST_FLAGS:
        raise InputError(f"flags, names: Give from 1 to {MOST_FLAGS} different names.")
    for name in names:
        if not name.isidentifier() or iskeyword(name):
            raise InputError(f"flags, names: {name!r} is not the name of an attribute.")
    with about("flags, meant"):
        for name in (name for combination in flags.meant for name in combination):
            choose(name, names, "flag")


def _mistakes(page: Page) -> Iterator[tuple[str, str]]:
    """Yield a field's name and some advice for each mistake in how a page combines its fields."""
    if page.choices and page.ask:
        yield "choices", "Use either ask or choices."
    if (page.choices or page.answer) and not 2 <= len(set(page.choices)) <= MOST_CHOICES:
        yield "choices", f"Give from 2 to {MOST_CHOICES} different choices."
    if page.choices and page.answer not in page.choices:
        yield "answer", f"Give one of the choices. {suggest(page.answer or '', page.choices)}"
    if not all(text.strip() for text in page.mark):
        yield "mark", "An empty text would mark every line."
    if page.state and (page.mark or page.change):
        yield "state", "Use it without mark and change."
    if page.step and (page.apply or page.change or page.side):
        yield "step", "Use it without apply, change and side."
    if page.keys == COMPARE_KEYS and not page.step:
        yield "keys", "Name the step that compare is to catch."
    if page.count and (page.change or page.items or page.table or page.choices):
        yield "count", "Use it without change, list, table and choices."
    if page.items and page.table:
        yield "table", "Use either list or table."
    for name in ("listing", "image"):
        others = (page.items, page.table, page.count, page.change, page.step, page.state)
        if getattr(page, name) and (any(others) or (page.listing and page.image)):
            yield (
                name,
                "A page shows one of listing, image, list, table, count, change, step and state.",
            )
    for number, row in enumerate(page.table, 1):
        if not row or len(row) != len(page.table[0]):
            cells = max(len(page.table[0]), 1)
            yield "table", f"Row {number} needs {counted(cells, 'cell')}, and has {len(row)}."
    if page.zoom == "notes" and not page.has_notes:
        yield "zoom", "Give the page a list, a table, a listing or an image to show."
    if page.zoom == "classes" and page.has_notes:
        yield "zoom", "The class diagram leaves no room for a list, table, listing or image."
