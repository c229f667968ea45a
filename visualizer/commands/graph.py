"""statelab graph"""

from collections.abc import Iterable
from pathlib import Path

import click

from visualizer.commands import options
from visualizer.commands.output import complain
from visualizer.course.catalogue import find_lesson, is_controller_file
from visualizer.course.lesson_file import LESSON_FILE, is_project
from visualizer.errors import InputError, choose, counted
from visualizer.files import replacing
from visualizer.layout import lay_out
from visualizer.layout.formats import to_dot, to_json, to_mermaid, unresolved_places
from visualizer.model.machine import Machine
from visualizer.reading import LOOKED_FOR, Project, read_machines, read_project
from visualizer.sources import Program, read_program
from visualizer.ui.display import opengl
from visualizer.ui.theme import THEMES

SUFFIXES = {".json": "json", ".mmd": "mermaid", ".mermaid": "mermaid", ".dot": "dot", ".gv": "dot"}
SUFFIXES |= {".svg": "svg", ".png": "png"}


@click.command()
@click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["json", "mermaid", "dot"]),
    help="Default: by the suffix of -o (.json, .mmd, .dot, .svg, .png), else json.",
)
@click.option(
    "--machine",
    "wanted",
    metavar="NAME",
    help="Its name, or the end of it. Default: the likeliest.",
)
@options.size
@click.option(
    "--theme", type=click.Choice(["dark", "light"]), default="light", help="Of a picture."
)
@click.option("-o", "output", metavar="FILE", type=click.Path(path_type=Path))
def command(
    paths: tuple[Path, ...],
    form: str | None,
    wanted: str | None,
    size: tuple[int, int] | None,
    theme: str,
    output: Path | None,
) -> None:
    """Print a state graph, read from code that is never run.

    PATH is a Python file, a project's folder or a lesson.
    """
    project = _read(paths)
    if output:
        _refuse_source(output, (Path(source.file) for source in project.sources))
    form = form or (_format_of(output) if output else "json")
    for problem in project.problems:
        complain(f"Left out {problem}")
    machines = project.machines
    machine = _chosen(machines, wanted)
    for place in unresolved_places(machine):
        complain(f"{place}: the code does not say which state this leaves, or leads to.")
    if not machine.states:
        raise InputError(f"No state machine found in {', '.join(map(str, paths))}. {LOOKED_FOR}")
    if wanted is None and machines[1:]:
        others = ", ".join(other.name for other in machines[1:])
        complain(f"This is {machine.name}. Choose another with --machine: {others}.")
    if output and form in ("svg", "png"):
        _draw(machine, size, theme, output)
        return
    if form == "json":
        panel = size or (640, 360)
        text = to_json(machine, lay_out(machine, *panel), panel, machines)
    else:
        text = to_mermaid(machine) if form == "mermaid" else to_dot(machine)
    data = (text.rstrip("\n") + "\n").encode(errors="backslashreplace")
    if output:
        with replacing(output) as file:
            file.write(data)
    else:
        click.echo(data, nl=False)


def _draw(machine: Machine, size: tuple[int, int] | None, theme: str, output: Path) -> None:
    # The panels are slow to import, and text has no need of them.
    from visualizer.ui.drawings import of_machine
    from visualizer.ui.render.svg import svg_file

    drawing, left_out = of_machine(machine, THEMES[theme], size)
    with replacing(output) as file:
        if output.suffix.lower() == ".svg":
            file.write(svg_file(*drawing, machine.name))
        else:
            with opengl(on_screen=False):
                from visualizer.ui.export import image_of

                image_of(drawing).save(file, "PNG")
    if left_out:
        complain(f"There was no room for {counted(left_out, 'label')}. A .dot file has them all.")


def _refuse_source(output: Path, inputs: Iterable[Path]) -> None:
    # samefile() also sees through links, and a disk that ignores letter case.
    is_input = output.exists() and any(map(output.samefile, inputs))
    if output.name.lower() == LESSON_FILE:
        raise InputError(f"-o {output} would write a diagram over a lesson.")
    if is_input or output.suffix.lower() in (".py", ".pyw"):
        raise InputError(f"-o {output} would write a diagram over Python source.")


def _format_of(output: Path) -> str:
    if output.suffix.lower() not in SUFFIXES:
        raise InputError(
            f"-o {output} names no format, so nothing was written. "
            "End it in .json, .mmd, .dot, .svg or .png, or give --format."
        )
    return SUFFIXES[output.suffix.lower()]


def _program(path: Path) -> Program:
    """Read the program at `path`: a Python file and its imports, or a lesson's last side."""
    if is_controller_file(str(path)):
        return read_program(path)
    return list(find_lesson([str(path)]).programs.values())[-1]


def _read(paths: tuple[Path, ...]) -> Project:
    if folder := next(filter(is_project, paths), None):
        if paths[1:]:
            raise InputError(f"{folder} is a folder. Give it alone, or name files in it.")
        return read_project(folder)
    by_file = {Path(s.file).resolve(): s for path in paths for s in _program(path).sources}
    sources = tuple(by_file.values())
    try:
        return Project(read_machines(sources), sources, ())
    except SyntaxError as error:
        problem = f"{type(error).__name__}: {error.msg}"
        raise InputError(f"{error.filename or paths[0]}:{error.lineno or 1}: {problem}") from None


def _chosen(machines: tuple[Machine, ...], wanted: str | None) -> Machine:
    """The machine whose name is `wanted` or ends with it, or the first one if `wanted` is None.

    `machines` has the likeliest first.
    """
    if wanted is None or not machines:
        return machines[0] if machines else Machine()
    names = [machine.name for machine in machines]
    endings = [name for name in names if name.endswith(wanted)]
    if wanted not in names and len(endings) > 1:
        raise InputError(f"--machine {wanted} could be any of: {', '.join(endings)}.")
    name = endings[0] if len(endings) == 1 else choose(wanted, names, "machine")
    return machines[names.index(name)]
