"""The page of feedback that a student reads."""

from collections.abc import Iterator
from pathlib import Path

from visualizer.commands.output import how_to_see, path_argument
from visualizer.grading.assessment import AGREEING, Assessment, Remark
from visualizer.grading.exercise import Exercise
from visualizer.grading.pattern.rules import listed

_HEADINGS = {"pass": "passed", "fail": "not passed", "review": "not marked yet"}


def feedback(
    student: str, file_name: str, result: Assessment, exercise: Exercise, folder: Path = Path()
) -> Iterator[str]:
    """Yield the lines of a student's feedback. The commands in it name files in `folder`."""
    reference, file = (path_argument(folder / n) for n in (exercise.reference_name, file_name))
    name = exercise.scene.name
    if name.lower().endswith(".py"):
        name = path_argument(folder / Path(name).name)
    scene = ("--scene", name) if name != "player" else ()

    def shown(remark: Remark, *files: str) -> list[str]:
        see = how_to_see(files, remark.keys, remark.tick, remark.seed, scene)
        return [f"  {remark.text}", *see]

    yield f"{student}: {_HEADINGS[result.result]}"
    yield exercise.title
    yield ""
    if not result.transitions:
        yield result.message
        return
    if result.verdict in AGREEING:
        yield "Behaviour: passed"
    else:
        yield f"Behaviour: failed ({result.verdict})"
        yield from shown(result.behaviour, reference, file)
    if result.objections:
        yield "Pattern: failed"
        yield from (f"  {objection}" for objection in result.objections)
    elif result.unseen:
        yield f"Pattern: not shown yet, since the file never reaches {listed(result.unseen)}"
    else:
        yield "Pattern: passed"
    if result.findings or not result.unseen:
        yield f"Findings: {len(result.findings) or 'none'}"
    for finding in result.findings:
        yield from shown(finding, file)
    yield "Transitions: {} of {} right".format(*result.transitions)
    yield from (f"  {deduction}" for deduction in result.deductions)
