"""A finding, and the lines that one can be reported on."""

from msgspec import Struct

from visualizer.analysis.history import History
from visualizer.analysis.side import Side
from visualizer.analysis.transitions import Phase, Transition
from visualizer.model.machine import Place


class Finding(Struct, frozen=True):
    """A mistake of one kind, on one line. `describe_finding` puts it into words."""

    code: str
    place: Place
    arguments: tuple[object, ...] = ()
    tick: int | None = None
    """The tick on which a run shows the mistake. The keys up to that tick reproduce it."""
    meant: str | None = None
    """The name that was probably meant, where one is mistyped."""
    case: str = ""
    """A word for a special case of the code, which has a sentence of its own."""


def line_of(side: Side, tick: int, phase: Phase) -> Place:
    return side.history.place(side.recording.events(tick)[phase.index])


def cause_of(side: Side, tick: int, change: Transition) -> Place:
    """The line that requested `change`, or the line that swapped the state if that is unknown.

    The request is preferred because many transitions may share the line of the swap.
    """
    return change.chosen_at or line_of(side, tick, change.swap)


def is_compared(history: History, change: Transition) -> bool:
    """Whether `change` happened in a machine that is a part of `Controller.state`.

    Only those machines are known to follow the keys.
    """
    return history.tracks[change.instance].key is not None


def lasts(side: Side, tick: int, change: Transition) -> bool:
    """Whether the state after `change` is still current at the end of `tick` and of the next."""
    currents = (side.history.current(change.instance, at) for at in (tick, tick + 1))
    return tick < side.last_whole and all(current == change.after for current in currents)
