"""The page of feedback that a student reads."""

from collections.abc import Iterator
from pathlib import Path

from visualizer.commands.output import how_to_see, path_argument
from visualizer.marking.exercise import Exercise
from visualizer.marking.mark import AGREEING, Assessment, Remark


def feedback(
    student: str, file_name: str, result: Assessment, exercise: Exercise, folder: Path = Path()
) -> Iterator[str]:
    """Its commands find the exercise's files in `folder`."""
    reference, file = (path_argument(folder / n) for n in (exercise.reference_name, file_name))
    name = exercise.scene.name
    if name.lower().endswith(".py"):
        name = path_argument(folder / Path(name).name)
    scene = ("--scene", name) if name != "player" else ()

    def shown(remark: Remark, *files: str) -> list[str]:
        see = how_to_see(files, remark.keys, remark.tick, remark.seed, scene)
        return [f"  {remark.text}", *see]

    yield f"{student}: {'passed' if result.passed else 'not passed'}"
    yield exercise.title
    yield ""
    if result.verdict == "missing":
        yield result.behaviour.text
        return
    yield f"Behaviour: {'passed' if result.verdict in AGREEING else 'failed'} ({result.verdict})"
    yield from shown(result.behaviour, reference, file)
    if result.missed is not None:
        yield f"Pattern: {'passed' if result.pattern else 'failed'}"
        unseen = ["It did not run far enough to show the pattern."]
        yield from (f"  {t}" for t in (unseen if result.objections is None else result.objections))
        yield f"Findings: {len(result.findings) or 'none'}"
        for finding in result.findings:
            yield from shown(finding, file)
    yield f"Transitions: {result.right} of {result.edges} right"
    yield from (f"  Wrong, or never reached: {edge}" for edge in result.missed or ())
