"""statelab check"""

import sys
from collections.abc import Iterator
from functools import partial
from typing import Any

import click
from msgspec import Struct
from msgspec.structs import replace

from visualizer.analysis.findings import Finding, describe_finding
from visualizer.commands import options
from visualizer.commands.batch import in_parallel
from visualizer.commands.check_game import game_findings, is_game
from visualizer.commands.output import BAD, FINE, FOUND, how_to_see, path_argument, say, say_json
from visualizer.course.catalogue import find_lesson, lessons_in
from visualizer.course.lesson import Lesson
from visualizer.course.scenes import find_scene
from visualizer.errors import InputError, counted
from visualizer.grading.check import ERROR, Mistake, check, crash
from visualizer.model.machine import Place
from visualizer.world.keys import format_script, parse_script


class CheckedTarget(Struct, frozen=True):
    """The mistakes in one file, folder or lesson."""

    target: str
    files: int
    mistakes: list[Mistake]


@click.command()
@click.argument("targets", nargs=-1, required=True, metavar="PATH...")
@click.option("--keys", metavar="K", help="Also play this key script, with no window.")
@options.python
@options.scene
@options.as_json
def command(
    targets: tuple[str, ...], keys: str | None, python: str | None, scene: str | None, as_json: bool
) -> None:
    """Report the usual state-machine mistakes in each PATH.

    It is a controller, a lesson, or a game's file or folder. A game is only read, without --keys.
    """
    extra = ("--scene", find_scene(scene).name) if scene else ()
    targets = tuple(name for target in targets for name in lessons_in(target))
    files = 0
    reported: set[tuple[str, Place]] = set()
    for checked in in_parallel(partial(_check, scene, keys, python), targets, "Checking"):
        files += checked.files
        for mistake in checked.mistakes:
            # Two controllers may share a file.
            if mistake.key in reported:
                continue
            reported.add(mistake.key)
            if as_json:
                say_json(_as_json(mistake))
            else:
                _print(mistake, checked.target, extra)
    codes = [code for code, _ in reported]
    if not as_json:
        say(_summary(files, codes))
    sys.exit(BAD if ERROR in codes else FOUND if codes else FINE)


def _check(scene: str | None, keys: str | None, python: str | None, target: str) -> CheckedTarget:
    try:
        if is_game(target):
            files, findings = game_findings(target, keys, python)
            return CheckedTarget(target, files, list(map(Mistake, findings)))
        lesson = find_lesson([target], scene)
        if keys is not None:
            lesson = replace(lesson, demo=options.parse_keys(keys, parse_script))
        return CheckedTarget(target, len(lesson.programs), list(_mistakes(lesson)))
    except (InputError, OSError) as error:
        return CheckedTarget(target, 1, [Mistake(Finding(ERROR, Place(target, 0), (str(error),)))])


def _mistakes(lesson: Lesson) -> Iterator[Mistake]:
    for program in lesson.programs.values():
        yield from check(program, lesson.scene, lesson.demo)
    if lesson.scene.has_drawing:
        with lesson.start(line_values=False, quiet=True) as run:
            run.record()
            if failure := run.drawing_failure():
                yield Mistake(crash(failure))


def finding_as_json(finding: Finding) -> dict[str, Any]:
    row = {"file": finding.place.file, "line": finding.place.line or None}
    return row | {"code": finding.code, "message": describe_finding(finding)}


def _as_json(mistake: Mistake) -> dict[str, Any]:
    row = finding_as_json(mistake.finding)
    if mistake.keys:
        row |= {"keys": format_script(mistake.keys), "tick": mistake.finding.tick}
    return row


def _print(mistake: Mistake, target: str, extra: tuple[str, ...]) -> None:
    finding, place = mistake.finding, mistake.finding.place
    see = how_to_see([path_argument(target)], mistake.keys, finding.tick, 0, extra)
    say(f"{place if place.line else place.file}: {finding.code}")
    say(f"  {describe_finding(finding)}", *see)


def _summary(files: int, codes: list[str]) -> str:
    errors = codes.count(ERROR)
    findings = counted(len(codes) - errors, "finding") if len(codes) > errors else "no findings"
    crashes = f", {counted(errors, 'error')}" if errors else ""
    return f"{counted(files, 'file')} checked: {findings}{crashes}."
