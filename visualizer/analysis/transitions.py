"""What a tick did to the machines: hooks and swaps, gathered into transitions."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from visualizer.model.events import Current, Value, is_pop, top_of
from visualizer.model.machine import Edge, Place
from visualizer.model.names import Hook

LEAVING, ARRIVING = ("exit", "pause"), ("enter", "resume")


class Instance(NamedTuple):
    """One running copy of a machine, numbered from 0 in the order that copies get a state."""

    machine: str
    number: int = 0


class Phase(Struct, frozen=True):
    """A part of a transition: a hook, or the swap of one state for another."""

    index: int
    """The index of the phase's event in the tick."""
    kind: Hook | Literal["swap"]
    instance: Instance | None
    """The instance concerned, or None for a hook whose instance was not seen."""
    state: str | None
    """The state whose hook it is or, for a swap, the new state."""
    inside: "Phase | None" = None
    """The hook that was running when this phase began, if any."""
    update: int = 0
    """The number of the tick's outermost call into the controller in which this phase ran."""
    continued: bool = False
    """Whether the phase is a hook that began on an earlier tick."""
    suspended: bool = False
    """Whether the phase is a hook that did not end on this tick."""


class Transition(Struct, frozen=True):
    """One instance's move from one state to another, or back into the same state."""

    instance: Instance
    before: Current
    after: Current
    phases: tuple[Phase, ...]
    """The transition's exit, swap and enter phases that fall on this tick."""
    edge: Edge | None = None
    """The edge that was taken, or None if that was not seen."""
    chosen_at: Place | None = None
    """The statement that chose the target."""
    condition: int | None = None
    """The index of the event that tested the last guard, if it came just before the transition."""
    values: tuple[tuple[str, Value], ...] = ()
    """The names and values of the operands that the transition's guards read."""

    @property
    def source(self) -> str | None:
        return top_of(self.before)

    @property
    def target(self) -> str | None:
        return top_of(self.after)

    @property
    def is_change(self) -> bool:
        return self.before != self.after

    @property
    def is_pop(self) -> bool:
        """Whether the transition pops a stack, and leaves at least one state on it."""
        return bool(self.after) and is_pop(self.before, self.after)

    @property
    def begin(self) -> int:
        return self.phases[0].index if self.condition is None else self.condition

    @property
    def swap(self) -> Phase:
        """The phase in which the state is swapped.

        A state that only exits and re-enters itself has no such phase, so its enter phase is used.
        """
        return next((phase for phase in self.phases if phase.kind == "swap"), self.phases[-1])


class Awaited(NamedTuple):
    """A hook that has begun, and is suspended."""

    kind: str
    state: str | None
    instance: Instance | None
    since: int


class TickSummary(Struct, frozen=True):
    """The phases and transitions of a tick. Ticks with the same events share a summary."""

    phases: tuple[Phase, ...] = ()
    transitions: tuple[Transition, ...] = ()
    gone: tuple[Instance, ...] = ()
    """The instances that leave the game at the end of the tick."""

    @property
    def changes(self) -> list[Transition]:
        return [transition for transition in self.transitions if transition.is_change]

    @property
    def begun(self) -> list[Phase]:
        return [phase for phase in self.phases if not phase.continued]

    def awaited(self, before: tuple[Awaited, ...], tick: int, upto: int) -> tuple[Awaited, ...]:
        """The hooks that are waiting, as at an `await`, just before event `upto` of `tick`.

        `before` holds the hooks that were waiting when the tick began.
        """
        hooks = list(before)
        for phase in self.phases:
            if phase.kind == "swap" or phase.index >= upto:
                continue
            same = [hook for hook in hooks if (hook.kind, hook.state) == (phase.kind, phase.state)]
            same.sort(key=lambda hook: hook.instance != phase.instance)
            if phase.suspended and not phase.continued:
                hooks.append(Awaited(phase.kind, phase.state, phase.instance, tick))
            elif phase.continued and not phase.suspended and same:
                hooks.remove(same[0])
        return before if tuple(hooks) == before else tuple(hooks)


def with_hooks(phases: Sequence[Phase], at: int) -> tuple[Phase, ...]:
    """The swap `phases[at]`, together with the hook calls that belong to its transition.

    Those are the exit and pause hooks just before it, and the enter and resume hooks just after it.
    `phases` must all be of one instance.
    """
    first = last = at
    while first and phases[first - 1].kind in LEAVING:
        first -= 1
    while last + 1 < len(phases) and phases[last + 1].kind in ARRIVING:
        last += 1
    return tuple(phases[first : last + 1])


def reentries(phases: Sequence[Phase]) -> Iterator[tuple[Phase, Phase]]:
    """Yield each pair of adjacent `phases` in which a state exits and then enters again."""
    for first, second in zip(phases, phases[1:], strict=False):
        if (first.kind, second.kind) == ("exit", "enter") and first.state == second.state:
            yield first, second
