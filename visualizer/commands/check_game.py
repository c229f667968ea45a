"""statelab check, for a game's file or folder."""

import re
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from visualizer.analysis.findings import Finding, findings_in
from visualizer.commands import options
from visualizer.commands.games import game_command, play_unseen
from visualizer.course.lesson_file import LESSON_FILE, is_project
from visualizer.errors import InputError
from visualizer.grading.check import ERROR, crash
from visualizer.hosts.game.flags import GameFlags
from visualizer.hosts.game.script import parse_game_script
from visualizer.model.machine import Place
from visualizer.reading import read_machines, read_project
from visualizer.sources import Source, read_program

_DEFINES = re.compile(r"^\s*(class +Controller\b|Controller *=)|\bas +Controller\b", re.MULTILINE)
_IMPORTS = re.compile(r"^from .* import +(\*|(\([^)]*|.*)\bController\b)", re.MULTILINE)
_LIBRARY = re.compile(r"^(import|from) +(.*, *)?(pygame|arcade|pgzrun)\b", re.MULTILINE)


def is_game(target: str) -> bool:
    """Whether `target` is a folder that is no lesson, or a file that has no `Controller`."""
    path = Path(target)
    if not path.is_file() or path.name == LESSON_FILE:
        return is_project(path)
    program = read_program(path)
    is_imported = any(_defines_controller(source) for source in program.sources[1:])
    is_own = _defines_controller(program.main)
    # A game may well have a Controller of its own, for its scenes or its gamepad.
    is_borrowed = is_imported and not any(
        _LIBRARY.search(source.text) for source in program.sources
    )
    return not (is_own or (is_borrowed and _IMPORTS.search(program.main.text)))


def _defines_controller(source: Source) -> bool:
    return bool(_DEFINES.search(source.text))


def game_findings(target: str, keys: str | None, python: str | None) -> tuple[int, list[Finding]]:
    """Return the number of files read, and their findings. With `keys`, also play the game."""
    path = Path(target)
    if path.is_dir():
        project = read_project(path, has_mistakes=True)
        sources, machines = project.sources, project.machines
        found = [_error(problem) for problem in project.problems]
    else:
        sources, found = read_program(path).sources, []
        try:
            machines = read_machines(sources)
        except SyntaxError as error:
            place, machines = Place(error.filename or target, error.lineno or 1), ()
            found = [Finding(ERROR, place, (f"{type(error).__name__}: {error.msg}",))]
    flags = GameFlags(())
    for source in sources:
        with suppress(SyntaxError):  # It is among the findings already.
            flags.add(source.file, source.parse())
    found += findings_in(machines, flags.mistakes)
    if keys is not None:
        script = options.parse_keys(keys, parse_game_script)
        run = play_unseen(game_command((str(main_file(path)),), None, python, ()), script)
        names = {str(Path(source.file).resolve()): source.file for source in sources}
        for finding in (
            *run.side.findings,
            *([crash(run.failure, run.last)] if run.failure else ()),
        ):
            place = Place(names.get(finding.place.file, finding.place.file), finding.place.line)
            found.append(replace(finding, place=place))
    return len(sources), found


def main_file(path: Path) -> Path:
    """The file that starts the game: `path`, or in a folder its main.py or its only .py file."""
    files = [path] if path.is_file() else list(path.glob("*.py"))
    named = [file for file in files if file.name.lower() in ("main.py", "__main__.py")]
    if len(named or files) != 1:
        raise InputError(f"--keys needs the file in {path} that starts the game. Name that file.")
    return (named or files)[0]


def _error(problem: str) -> Finding:
    """Convert a sentence about a file that was left out, such as "a.py:3: SyntaxError: ..."."""
    if found := re.fullmatch(r"(.*?):(\d+): (.*)", problem, re.DOTALL):
        return Finding(ERROR, Place(found[1], int(found[2])), (found[3],))
    return Finding(ERROR, Place(problem.partition(" ")[0].rstrip(":"), 0), (problem,))
