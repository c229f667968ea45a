"""A finding, and the lines that one may be laid on."""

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
    """Where a run shows it: keys up to this tick are enough."""
    meant: str | None = None
    """For a mistyped name, the likely one."""


def line_of(side: Side, tick: int, phase: Phase) -> Place:
    return side.history.place(side.recording.events(tick)[phase.index])


def cause_of(side: Side, tick: int, change: Transition) -> Place:
    """The line that asked for a change says more than the setter's, which all changes share."""
    return change.chosen_at or line_of(side, tick, change.swap)


def is_compared(history: History, change: Transition) -> bool:
    """Only `Controller.state` is known to be meant to move once an update, and with the keys."""
    return history.tracks[change.instance].key is not None


def lasts(side: Side, tick: int, change: Transition) -> bool:
    """Whether a change is seen to stand at the end of its tick, and at the end of the next."""
    currents = (side.history.current(change.instance, at) for at in (tick, tick + 1))
    return tick < side.last_whole and all(current == change.after for current in currents)
