"""The calls that reach a state's object, and the way that each takes through the classes."""

from typing import NamedTuple

from visualizer.analysis.side import Side
from visualizer.model.events import Call, Return
from visualizer.model.recording import END
from visualizer.model.structure import ClassDiagram


class Dispatch(NamedTuple):
    """One call of a state's method."""

    caller: str | None
    """The context's method that made the call, if one did."""
    state: str
    method: str
    written_in: str
    """The class whose method really ran."""
    is_inner: bool
    """Whether another method of the same state made the call, as in `super().update()`."""


class Calling(NamedTuple):
    """The calls that a class diagram highlights."""

    context: tuple[str, ...] = ()
    """The names of the context's methods to highlight."""
    dispatches: tuple[Dispatch, ...] = ()


def calling_at(side: Side, diagram: ClassDiagram, tick: int, index: int) -> Calling:
    """Find the calls that `diagram` highlights at event `index` of `tick`.

    Within a tick these are the innermost open call into a state, and that state's calls to itself.
    At the end of a tick they are all of the tick's calls to states and to the context.
    """
    stack: list[tuple[Call, Dispatch | None]] = []
    methods: list[str] = []
    made: list[Dispatch] = []
    for event in side.recording.events(tick)[: index + 1]:
        if isinstance(event, Return) and stack:
            stack.pop()
        elif isinstance(event, Call):
            dispatch = _dispatch(side, diagram, event, stack)
            stack.append((event, dispatch))
            made += filter(None, [dispatch])
            methods += filter(None, [_context_method(diagram, event)])
    if index != END:
        methods = [*filter(None, (_context_method(diagram, call) for call, _ in stack))][-1:]
        made = [dispatch for _, dispatch in stack if dispatch]
        outermost = max((n for n, dispatch in enumerate(made) if not dispatch.is_inner), default=0)
        made = made[outermost:]
    methods += filter(None, (dispatch.caller for dispatch in made))
    return Calling(tuple(dict.fromkeys(methods)), tuple(dict.fromkeys(made)))


def _context_method(diagram: ClassDiagram, call: Call) -> str | None:
    scope, _, method = call.function.rpartition(".")
    return method if scope in diagram.context_scopes and method in diagram.context.methods else None


def _dispatch(
    side: Side, diagram: ClassDiagram, call: Call, stack: list[tuple[Call, Dispatch | None]]
) -> Dispatch | None:
    scope, _, method = call.function.rpartition(".")
    state = side.history.name(call.owner)
    if not diagram.has_objects or method.startswith("__") or "<locals>" in scope:
        return None
    if state is None or diagram.class_of(state) is None:
        return None
    outer, through = stack[-1] if stack else (None, None)
    is_inner = bool(through and through.state == state)
    caller = _context_method(diagram, outer) if outer else None
    return Dispatch(caller, state, method, scope, is_inner)
