"""What `compare` says of each step of a refactoring."""

from concurrent.futures import Future
from functools import lru_cache

from msgspec import Struct

from visualizer.analysis.side import machines_of
from visualizer.background import in_background
from visualizer.course.lesson import Lesson, RefactoringStep
from visualizer.errors import InputError, counted
from visualizer.grading.search.comparison import Comparison, Judge
from visualizer.hosts.lesson.scene_file import SceneFile
from visualizer.sources import Program


class StepVerdict(Struct, frozen=True):
    """What a refactoring step did to the program's behaviour, and to its graph."""

    comparison: Comparison
    graph: str
    """A sentence on what the step did to the graph."""


@lru_cache(maxsize=32)
def verdict_of(step: RefactoringStep, scene: SceneFile) -> StepVerdict:
    """Compare the code before and after a refactoring step. It is as slow as `statelab compare`."""
    try:
        comparison = Judge(step.before, scene).compare(step.after, step.names)
    except InputError as error:
        return StepVerdict(Comparison("error", str(error)), "")
    return StepVerdict(comparison, _describe_graphs(step.before, step.after))


def _describe_graphs(*programs: Program) -> str:
    before, after = machines = [machines_of(program) for program in programs]
    if any(not machine.states or machine.unresolved for machine in (*before, *after)):
        return "Not all of the graph could be read."
    states = [sorted(s.name for machine in own for s in machine.states) for own in machines]
    edges = [
        sorted((e.source, e.target, e.label) for machine in own for e in machine.edges)
        for own in machines
    ]
    size = f"{counted(len(states[1]), 'state')}, {counted(len(edges[1]), 'transition')}"
    is_same = states[0] == states[1] and edges[0] == edges[1]
    return f"The graph {'is the same' if is_same else 'has changed'}: {size}."


class Verdicts:
    """The verdicts on refactoring steps, worked out in the background one at a time.

    Each call of `carry_on` starts the next comparison, unless one is still running.
    """

    def __init__(self) -> None:
        self._started: dict[tuple[RefactoringStep, SceneFile], Future[StepVerdict]] = {}

    def get(self, lesson: Lesson, name: str) -> StepVerdict | None:
        future = self._started.get((lesson.steps[name], lesson.scene))
        return future.result() if future and future.done() else None

    def missing(self, lesson: Lesson) -> list[str]:
        """The names of the refactoring steps that have no verdict yet, the one on screen first."""
        names = (name for name in lesson.steps if not self.get(lesson, name))
        return sorted(names, key=lambda name: name != lesson.version)

    def carry_on(self, lesson: Lesson) -> None:
        if all(f.done() for f in self._started.values()) and (names := self.missing(lesson)):
            job = (lesson.steps[names[0]], lesson.scene)
            self._started[job] = in_background(lambda: verdict_of(*job))
