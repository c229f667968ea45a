"""Mark one file: against the reference, for findings, and for its use of the pattern."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct

from visualizer.analysis.findings import describe_finding
from visualizer.analysis.side import machines_of
from visualizer.errors import InputError, counted
from visualizer.marking.check import ERROR, check
from visualizer.marking.credit import MarkScheme
from visualizer.marking.exercise import Exercise
from visualizer.marking.search.comparison import BrokenReference, Comparison, Judge, Verdict
from visualizer.marking.trial import ChangeLog, Trial
from visualizer.model.machine import Machine
from visualizer.model.names import words
from visualizer.sources import Program, read_program

AGREEING = ("equivalent", "no-difference-found")


class Remark(Struct, frozen=True):
    """A sentence about a submission, with the keys that show what it says."""

    text: str
    keys: bytes | None = None
    tick: int = 0
    seed: int = 0


class Assessment(Struct, frozen=True):
    """All that marking found out about one submission."""

    verdict: Verdict | Literal["missing"]
    behaviour: Remark
    edges: int
    """How many the reference has."""
    missed: tuple[str, ...] | None = None
    """The edges that it did not get right. None if it could not be run."""
    objections: tuple[str, ...] | None = None
    """To its use of the pattern. None if it did not run far enough to show any."""
    findings: tuple[Remark, ...] = ()

    @property
    def pattern(self) -> bool:
        return self.objections == ()

    @property
    def right(self) -> int:
        return 0 if self.missed is None else self.edges - len(self.missed)

    @property
    def transitions(self) -> tuple[int, int] | None:
        """The partial credit: the edges that are right, and all of them. None for a review."""
        return None if self.result == "review" else (self.right, self.edges)

    @property
    def result(self) -> Literal["pass", "fail", "review"]:
        if self.verdict == "missing":
            return "review"
        return "pass" if self.verdict in AGREEING and self.pattern and not self.findings else "fail"

    @property
    def passed(self) -> bool:
        return self.result == "pass"

    @property
    def message(self) -> str:
        """Which of the tests failed, and where."""
        if self.passed:
            return f"Passed. {self.behaviour.text}"
        parts = []
        if self.verdict not in AGREEING:
            lead = {"different": "Differs from the reference. ", "error": "Fails to run. "}
            parts.append(lead.get(self.verdict, "") + self.behaviour.text)
        if self.objections:
            parts.append(f"Does not use the pattern as asked. {' '.join(self.objections[:2])}")
        elif self.objections is None and self.verdict in AGREEING:
            parts.append("It did not run far enough to show the pattern.")
        if self.findings:
            parts.append(f"{counted(len(self.findings), 'finding')}. {self.findings[0].text}")
        return " ".join(part if part.endswith((".", "?")) else f"{part}." for part in parts)


def unmarked(reason: str) -> Assessment:
    """The assessment of a student who has no one file to mark. `reason` says what to do."""
    return Assessment("missing", Remark(reason), 0)


def mark_file(path: Path, exercise: Exercise, scheme: MarkScheme) -> Assessment:
    scene, edges = exercise.scene, len(scheme.edges)
    try:
        program = scene.apart_from(read_program(path))
        machines = machines_of(program)
        judge = Judge(exercise.reference, scene, demo=exercise.demo)
        comparison = judge.compare(program, ("the reference", path.name))
    except BrokenReference:
        raise
    except InputError as error:
        return Assessment("error", Remark(str(error)), edges)
    verdict, behaviour = comparison.verdict, _remark(comparison)
    if verdict == "error" and not comparison.keys:
        return Assessment(verdict, behaviour, edges)
    # Where the file differs, a hook that does nothing may be that same fault over again.
    hooks = exercise.hooks if verdict in AGREEING else ()
    # A state under another name is a difference, but its transitions still earn their credit.
    trial = Trial(program, machines, scene, scheme.scripts, hooks, comparison.renames)
    logs, objections = trial.run()
    findings = []
    for mistake in check(program, scene, exercise.demo):
        finding = mistake.finding
        text = f"{finding.place}: {describe_finding(finding)}"
        remark = Remark(text, mistake.keys, len(mistake.keys or b""))
        if finding.code != ERROR:
            findings.append(remark)
        elif verdict in AGREEING:
            verdict, behaviour = "error", remark
    missed = () if verdict in AGREEING else tuple(scheme.missed(logs))
    lacking = _missing_superstates(exercise, machines)
    if verdict in AGREEING and objections is not None:
        lacking += _missing_machines(scheme.logs, logs)
    if objections == []:
        lacking += _borrowed_states(exercise, program, machines)
    reasons = None if objections is None else (*map(str, objections), *lacking)
    return Assessment(verdict, behaviour, edges, missed, reasons, tuple(findings))


def _borrowed_states(
    exercise: Exercise, program: Program, machines: Sequence[Machine]
) -> list[str]:
    """A reference may use the pattern itself, and then importing or copying it is no answer."""
    texts = {source.file: source.text.split() for source in program.sources}
    places = [state.place for machine in machines for state in machine.states if state.place]
    if places and all(texts.get(p.file) == exercise.reference.main.text.split() for p in places):
        return [f"{places[0]}: These states are the reference's own. Write yours."]
    return []


def _missing_superstates(exercise: Exercise, machines: Sequence[Machine]) -> list[str]:
    found = {words(e.source) for m in machines for e in m.edges if e.source in m.superstates}
    return [
        f"There is no superstate {name}: a base class of states, with a transition of its own."
        for name in exercise.superstates
        if words(name) not in found
    ]


def _missing_machines(wanted: Sequence[ChangeLog], found: Sequence[ChangeLog]) -> list[str]:
    """`compare` lets one machine stand for two, and a state for a stack. An exercise does not."""
    asked, given = _is_stack_by_key(wanted), _is_stack_by_key(found)
    if len(asked) > 1 and len(given) == 1:
        keys = " and ".join(f'"{key}"' for key in asked)
        return [
            f"This is one machine, where {len(asked)} are asked for. "
            f"Make Controller.state a dict, with a machine's state under each of {keys}."
        ]
    stacks = {words(key) for key, is_stack in given.items() if is_stack}
    places = [key for key, is_stack in asked.items() if is_stack and words(key) not in stacks]
    return [
        f"There is no stack. Make Controller.state{f'[{key!r}]' if key else ''} a list of states, "
        "whose last is current."
        for key in places
        if len(asked) == len(given)
    ]


def _is_stack_by_key(logs: Sequence[ChangeLog]) -> dict[str, bool]:
    found: dict[str, bool] = {}
    for _, key, current in (change for log in logs for change in log.changes):
        found[key] = found.get(key, False) or isinstance(current, tuple)
    return found


def _remark(comparison: Comparison) -> Remark:
    text = comparison.sentence
    if comparison.renames:
        pairs = ", ".join(f"{new}, not {old}" for old, new in comparison.renames.items())
        text += f" Keep the states' names: {pairs}."
    return Remark(text, comparison.keys, comparison.tick or 0, comparison.seed)
