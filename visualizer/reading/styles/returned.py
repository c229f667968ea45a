"""States that return the next state: `if player.moving: return Walk()`."""

from collections.abc import Iterator

from msgspec.structs import replace

from visualizer.reading.conditions.call_paths import CallPaths
from visualizer.reading.flow.scopes import Scope
from visualizer.reading.flow.values import RESULT
from visualizer.reading.origins import Origin


def follow_result(paths: CallPaths, origin: Origin, function: Scope) -> Iterator[Origin]:
    """Follow a call back to what the function returns."""
    if paths.running(function) is None or paths.is_direct(origin.node, function):
        # The function is a helper, so the tests around the call are guards too.
        allowed = origin.allowed & paths.reaching(origin.node, function)
        origin = replace(origin, path=origin.places, allowed=allowed)
    else:
        origin = origin.leaving(paths, origin.node)
    for value in paths.states.flow.cell(function, RESULT).writes:
        yield replace(origin, node=value)
