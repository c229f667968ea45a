"""The statelab command."""

import importlib
import io
import sys

import click

from visualizer.commands.arguments import from_windows_shell
from visualizer.commands.output import BAD, complain
from visualizer.errors import InputError

COMMANDS = ("open", "run", "list", "trace", "export", "new", "compare", "check", "mark", "graph")


class Commands(click.Group):
    """The group of commands, each imported on demand. Any other first word is a target to open."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        command: click.Command = importlib.import_module(f"visualizer.commands.{cmd_name}").command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        named = args and args[0] in (*COMMANDS, "--help", "-h", "--version")
        return super().parse_args(ctx, args if named else ["open", *args])


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="statelab")
def statelab() -> None:
    """A classroom visualiser for the State pattern.

    `statelab [TARGET]` opens the window, and is short for `statelab open [TARGET]`. A TARGET is
    a lesson's id, a lesson folder, a folder of lessons, or one or two controller files.
    """


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        arguments = from_windows_shell(sys.argv[1:]) if sys.platform == "win32" else sys.argv[1:]
        statelab(arguments, prog_name="statelab")
    except InputError as error:
        complain(error)
        sys.exit(BAD)
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}." if error.filename else error)
        sys.exit(BAD)
