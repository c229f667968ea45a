"""A lesson, ready to run: its programs, keys and pages."""

from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct, field
from msgspec.structs import replace

from visualizer.analysis.cost import Cost
from visualizer.analysis.run import Run
from visualizer.analysis.side import ControllerSide
from visualizer.course.attachments import Attachments
from visualizer.course.lesson_file import Flags, Page
from visualizer.hosts.lesson.jobs import Setup
from visualizer.hosts.lesson.scene_file import SceneFile
from visualizer.sources import Program


class RefactoringStep(Struct, frozen=True):
    """A program before and after an edit that should change nothing that it does."""

    title: str
    names: tuple[str, str]
    """The names of the two programs, as sides."""
    before: Program
    after: Program


class Lesson(Struct, frozen=True):
    """The programs, keys and pages that a TARGET names. Controller files alone have no pages."""

    target: tuple[str, ...]
    """The words to type after `statelab` to open the lesson."""
    title: str
    programs: dict[str, Program]
    """The program of each side."""
    scene: SceneFile
    demo: bytes
    summary: str = ""
    about: str = ""
    file: Path | None = None
    """The lesson's lesson.toml."""
    watches: dict[str, dict[str, str]] = {}
    changes: dict[str, dict[str, Cost]] = {}
    """The cost of each change, by its name and then by side."""
    unfit_changes: dict[str, str] = {}
    """Why each change that no longer fits the code could not be made, by its name."""
    pages: tuple[Page, ...] = ()
    attachments: Attachments = field(default_factory=Attachments)
    is_hunt: bool = False
    is_short: bool = False
    course: Path | None = None
    """The course folder that the user named, if this lesson was opened as its first."""
    flags: Flags | None = None
    steps: dict[str, RefactoringStep] = {}
    versions: dict[str, dict[str, Program]] = {}
    """The programs that pages run, by refactoring step or change. Key "" has the lesson's own."""
    version: str = ""
    """The key in `versions` of the current `programs`."""

    def at(self, version: str) -> "Lesson":
        """Return a copy that runs `version` of the code, with no statement switched off.

        If there is no such version, the copy runs the lesson's own code.
        """
        version = version if version in self.versions else ""
        programs = self.programs if version == self.version else self.versions[version]
        written = {side: program.as_written for side, program in programs.items()}
        return replace(self, programs=written, version=version)

    @property
    def is_what_if(self) -> bool:
        """Whether any statement is switched off."""
        return any(source.off for program in self.programs.values() for source in program.sources)

    @property
    def numbers(self) -> list[int]:
        """The numbers of the pages to teach, which leave out the optional ones if `is_short`."""
        return [n for n, page in enumerate(self.pages, 1) if not (self.is_short and page.optional)]

    def question_before(self, number: int) -> Page | None:
        """The page before page `number`, if it asks a question and is not left out."""
        is_asked = number - 1 in self.numbers and self.pages[number - 2].is_question
        return self.pages[number - 2] if is_asked else None

    def choices_on(self, number: int) -> tuple[tuple[str, ...], str | None]:
        """The choices to show on page `number`, and the right answer if that page reveals it.

        A page that has no choices of its own shows the previous page's choices and answer.
        """
        page, asked = self.pages[number - 1], self.question_before(number)
        return (page.choices, None) if page.choices or not asked else (asked.choices, asked.answer)

    @property
    def followed(self) -> int:
        """The index of the side whose events the cursor steps through when the lesson opens."""
        if self.flags and self.flags.side in self.programs:
            return list(self.programs).index(self.flags.side)
        return 0 if self.is_hunt else len(self.programs) - 1

    @property
    def seed(self) -> int:
        return next(iter(self.programs.values())).seed

    @property
    def first_zoom(self) -> str | None:
        """The panel to enlarge at first: in a bug hunt the stage, to hide the faulty code."""
        return "stage" if self.is_hunt else None

    @property
    def files(self) -> set[Path]:
        versions = (self.programs, *self.versions.values())
        programs = (self.scene.beside(program) for own in versions for program in own.values())
        sources = (source for program in programs for source in program.sources)
        own = (
            (self.file, *(self.file.parent / name for name in self.attachments))
            if self.file
            else ()
        )
        return {*(Path(source.file) for source in sources), *own}

    def start(
        self,
        keys: bytes | None = None,
        renames: Mapping[str, str] | None = None,
        line_values: bool = True,
        quiet: bool = False,
    ) -> Run:
        """Create a run on `keys`, or else on the demo. It has no ticks yet. Close it after use."""
        sides = [
            ControllerSide(
                name,
                Setup(program, scene=self.scene, line_values=line_values, quiet=quiet),
                self.watches.get(name),
                renames,
            )
            for name, program in self.programs.items()
        ]
        return Run(sides, self.demo if keys is None else keys, reference=-1 if self.is_hunt else 0)
