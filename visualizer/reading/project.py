"""Reads every machine in a project's folder."""

import ast
import gc
import math
from collections import Counter
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from visualizer.errors import InputError
from visualizer.model.machine import Machine
from visualizer.reading.assembly import assemble, with_mistakes
from visualizer.reading.candidates import score
from visualizer.reading.discovery import find_machines, named_apart, without_collection
from visualizer.reading.flow.imports import programs
from visualizer.reading.project_files import own_files
from visualizer.reading.raw import RawMachine
from visualizer.sources import Source, read_python


class Project(Struct, frozen=True):
    """The machines and files that were read in a folder."""

    machines: tuple[Machine, ...]
    """The machines, likeliest first."""
    sources: tuple[Source, ...]
    """The files that were read."""
    problems: tuple[str, ...]
    """A sentence for each file that was left out."""


def read_project(folder: Path, has_mistakes: bool = False) -> Project:
    """Read every machine in a folder, and if `has_mistakes` the mistakes in their source too.

    It undoes `gc.freeze`, so call it before a window opens.
    """
    trees: dict[Source, ast.Module] = {}
    problems: list[str] = []
    ranked: list[tuple[float, Machine]] = []
    with without_collection():
        for file in own_files(folder):
            try:
                source = Source(_module(folder, file), str(file), read_python(file))
                trees[source] = source.parse()
            except SyntaxError as error:
                problems.append(f"{file}:{error.lineno or 1}: {type(error).__name__}: {error.msg}")
            except (InputError, OSError) as error:
                problems.append(str(error))
        groups = programs(trees)
        for group in groups:
            try:
                found = find_machines(group)
                machines = with_mistakes(found) if has_mistakes else map(assemble, found)
                ranked += zip(map(_rank, found), machines, strict=True)
            except InputError as error:
                problems.append(f"{next(iter(group)).file}: {error}")
        # This makes the trees old objects at once, and spares them the collector's young passes.
        gc.freeze()
        gc.unfreeze()
    ranked.sort(key=lambda pair: -pair[0])
    sources = tuple(source for group in groups for source in group)
    named = _with_modules([machine for _, machine in ranked if machine.states], sources)
    return Project(named_apart(named), sources, tuple(problems))


def _rank(machine: RawMachine) -> float:
    return score(machine) if machine.states.variable.key is None else math.inf


def _module(folder: Path, file: Path) -> str:
    """A file's module name. It starts with the folder's name, since that may be a package."""
    parts = (folder.resolve().name or "_", *file.relative_to(folder).with_suffix("").parts)
    parts = parts[:-1] if parts[-1] == "__init__" else parts
    return ".".join(part.replace(".", "_") for part in parts)


def _with_modules(machines: list[Machine], sources: tuple[Source, ...]) -> list[Machine]:
    """Prefix the module to each name that several machines share: `pong.Game.state`."""
    modules = {source.file: source.module.partition(".")[2] for source in sources}
    counts = Counter(machine.name for machine in machines)

    def qualified(machine: Machine) -> Machine:
        place = (
            machine.storage or machine.initial_site or next((e.site for e in machine.edges), None)
        )
        module = modules.get(place.file) if place and counts[machine.name] > 1 else ""
        return replace(machine, name=f"{module}.{machine.name}") if module else machine

    return list(map(qualified, machines))
