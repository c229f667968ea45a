"""Turn whatever stopped a controller into its own file, line and a plain message."""

import re
import traceback
from collections.abc import Sequence

from visualizer.errors import nearest
from visualizer.model.events import Failure
from visualizer.sources import Program, Source
from visualizer.tracer.game import ContractError, Runaway


def failure_of(error: BaseException, program: Program) -> Failure:
    files = {source.file for source in program.sources}
    if isinstance(error, SyntaxError) and error.filename in files:
        return Failure(error.filename, error.lineno or 1, f"{type(error).__name__}: {error.msg}")
    if isinstance(error, ContractError) and error.code and error.code.co_filename in files:
        return Failure(error.code.co_filename, error.code.co_firstlineno, str(error))
    if selfless := re.match(r"([\w.]+)\(\) takes 0 positional", str(error)):
        for source in program.sources:
            if node := source.definitions().get(selfless[1]):
                return Failure(source.file, node.lineno, f"{message_of(error)}. Does it lack self?")
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        if frame.f_code.co_filename in files:
            return Failure(
                frame.f_code.co_filename, line or frame.f_code.co_firstlineno, message_of(error)
            )
    return _at_controller(program.main, message_of(error))


def failure_of_dump(dump: str, sources: Sequence[Source]) -> Failure:
    """Build a failure from the traceback that faulthandler wrote as the worker died."""
    if dump and not dump.startswith("Fatal"):
        message = "stuck on this line, so it was stopped. Is it an endless loop, or a wait?"
    else:
        message = "the controller ended its own process."
    files = {source.file.encode("ascii", "backslashreplace").decode(): source for source in sources}
    for file, line in re.findall(r'File "(.*)", line (\d+)', dump):
        if file in files:
            return Failure(files[file].file, int(line), message)
    return _at_controller(sources[0], message)


def _at_controller(source: Source, message: str) -> Failure:
    node = source.definitions().get("Controller")
    return Failure(source.file, node.lineno if node else 1, message)


def message_of(error: BaseException) -> str:
    if isinstance(error, ContractError | Runaway):
        return str(error)
    if isinstance(error, SystemExit):
        return "SystemExit: the controller tried to end the program. Remove the call to exit()."
    if isinstance(error, RecursionError):
        return "RecursionError: these calls never end. Do two hooks start each other's transition?"
    text = re.sub(r"_statelab\d+\.", "", str(error))[:300]
    message = f"{type(error).__name__}: {text}" if text else type(error).__name__
    if isinstance(error, AttributeError) and error.name:
        near = nearest(error.name, [name for name in dir(error.obj) if not name.startswith("_")])
        return f"{message}. Did you mean {near!r}?" if near else message
    if unbound := re.match(r"(\w+)\.\w+\(\) missing 1 required positional argument: 'self'", text):
        name = unbound[1]
        return f"{message}. Is the class {name} used where an object, {name}(...), is meant?"
    return message
