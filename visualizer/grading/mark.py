"""Mark one file: against the reference, for findings, and for its use of the pattern."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from visualizer.analysis.findings import describe_finding
from visualizer.analysis.run import Run
from visualizer.analysis.side import ControllerSide, machines_of
from visualizer.errors import InputError
from visualizer.grading.assessment import AGREEING, Assessment, Remark
from visualizer.grading.check import ERROR, mistakes_in
from visualizer.grading.credit import Trial, try_edges, with_credit
from visualizer.grading.exercise import Exercise
from visualizer.grading.pattern.evidence import Evidence
from visualizer.grading.pattern.rules import PatternTest
from visualizer.grading.scheme import ChangeLog, MarkScheme, log_of
from visualizer.grading.search.comparison import BrokenReference, Comparison
from visualizer.hosts.lesson.jobs import Setup
from visualizer.model.names import words
from visualizer.sources import Program, read_program

BY_HAND = "Read the file, and mark it yourself."


def mark_file(path: Path, exercise: Exercise, scheme: MarkScheme) -> Assessment:
    nothing, unseen = (0, len(scheme.edges)), tuple(scheme.states)
    try:
        program = exercise.scene.apart_from(read_program(path))
        comparison = scheme.judge.compare(program, ("the reference", path.name))
    except BrokenReference:
        raise
    except InputError as error:
        return Assessment("error", Remark(str(error)), nothing, unseen=unseen)
    compared = Assessment(comparison.verdict, _remark(comparison))
    if doubt := _doubt(comparison, program):
        return replace(compared, doubt=doubt)
    if comparison.verdict == "error" and not comparison.keys:
        return replace(compared, transitions=nothing, unseen=unseen)

    batched = comparison.verdict != "error"
    setup = Setup(program, scene=exercise.scene, quiet=True, batched=batched, outputs=True)
    side = ControllerSide("", setup)
    evidence = Evidence(side)
    with Run([side]) as run:
        result = _with_findings(compared, run, exercise.demo, evidence)
        if result.verdict in AGREEING:
            _take_missing_edges(run, scheme, evidence)
            trial = Trial({e for e, takings in scheme.edges.items() if takings}, [], evidence)
        else:
            # A state under another name is a difference, but its transitions earn their credit.
            trial = try_edges(setup, scheme, comparison.renames)
    test = PatternTest(trial.evidence, scheme.requirements)
    objections = test.objections or list(_borrowed_states(exercise, program))
    if result.verdict in AGREEING:
        # Where the file differs, each of these may be that same fault over again.
        objections = [
            *_missing_machines(scheme.logs, log_of(side)),
            *(objections or test.missing_hooks()),
        ]
    else:
        seen = {state for _, state in trial.evidence.states}
        result = replace(result, unseen=tuple(s for s in scheme.states if s not in seen))
    result = replace(result, objections=tuple(objections))
    if result.verdict in AGREEING and not result.findings:
        if doubts := test.unobserved() or ([] if objections else test.doubts):
            return replace(result, doubt=f"{doubts[0]} {BY_HAND}")
    return with_credit(result, scheme, trial, test.misplaced)


def _doubt(comparison: Comparison, program: Program) -> str:
    """The reason why a comparison gives no mark, or "" if it gives one."""
    if comparison.verdict == "review":
        return f"{comparison.message} {BY_HAND}"
    if comparison.failure and comparison.failure.message.startswith("ModuleNotFoundError"):
        return f"{comparison.failure}. Ask for the file, or install the module, and mark again."
    if comparison.failure and "name '@" in comparison.failure.message:  # That is a probe's name.
        return f"{comparison.failure.file} replaces its built-ins, which statelab needs. {BY_HAND}"
    machines = machines_of(program)
    storages = [m.storage for m in machines if m.key is None and m.storage and m.states]
    has_state = any(machine.key is not None and machine.states for machine in machines)
    if storages and not has_state and comparison.tick == 0 and comparison.verdict == "different":
        kept = ".".join(filter(None, (storages[0].owner, storages[0].variable)))
        return (
            f"The state seems to be kept in {kept}, but statelab reads Controller.state. "
            "Call it state, or give Controller a property called state, and mark again."
        )
    return ""


def _remark(comparison: Comparison) -> Remark:
    text = comparison.sentence
    if comparison.renames:
        pairs = ", ".join(f"{new}, not {old}" for old, new in comparison.renames.items())
        text += f" Keep the states' names: {pairs}."
    return Remark(text, comparison.keys, comparison.tick or 0, comparison.seed)


def _with_findings(result: Assessment, run: Run, demo: bytes, evidence: Evidence) -> Assessment:
    """Run `check` on the file in `run`, and return a copy of `result` that includes the findings.

    The ticks played are added to `evidence`. A crash turns a verdict of agreement into "error".
    """
    for mistake in mistakes_in(run, demo, evidence.add_recording):
        finding = mistake.finding
        text = f"{finding.place}: {describe_finding(finding)}"
        remark = Remark(text, mistake.keys, len(mistake.keys or b""))
        if finding.code != ERROR:
            result = replace(result, findings=(*result.findings, remark))
        elif result.verdict in AGREEING:
            result = replace(result, verdict="error", behaviour=remark)
    return result


def _take_missing_edges(run: Run, scheme: MarkScheme, evidence: Evidence) -> None:
    """Play the keys for each of the reference's edges not yet in `evidence`, and add the ticks."""
    for takings in scheme.edges.values():
        for script, _, move in takings:
            seen = (c for sample in evidence.samples for c in sample.changes)
            if all((c.source, c.target) != (move.source, move.target) for c in seen):
                run.use_keys(scheme.scripts[script])
                run.record()
                evidence.add_recording()


def _borrowed_states(exercise: Exercise, program: Program) -> Iterator[str]:
    """Yield an objection if a file's states are the reference's own, imported or copied."""
    texts = {source.file: source.text.split() for source in program.sources}
    places = [s.place for machine in machines_of(program) for s in machine.states if s.place]
    if places and all(texts.get(p.file) == exercise.reference.main.text.split() for p in places):
        yield f"{places[0]}: These states are the reference's own. Write yours."


def _missing_machines(wanted: Sequence[ChangeLog], found: ChangeLog) -> list[str]:
    """Messages for a student's file that should have several machines, or a stack, but does not.

    `compare` lets both faults pass.
    """
    asked, given = _is_stack_by_key(wanted), _is_stack_by_key([found])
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
