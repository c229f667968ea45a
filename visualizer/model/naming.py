"""Match the names that a run shows to the states that the source has."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from visualizer.model.events import Current, stack_of
from visualizer.model.machine import Machine
from visualizer.model.names import shown_names, words


class Naming:
    """The shown name of each state of one machine, for any spelling: `State.IDLE` is Idle.

    `renames` maps a shown name, in any spelling, to the name to use in its place. `seen` are
    states that a run has been in, though the source does not show them.
    """

    def __init__(
        self, machine: Machine, renames: Mapping[str, str] | None = None, seen: Sequence[str] = ()
    ) -> None:
        self._made_from = (machine, renames, tuple(seen))
        self._renames = {
            words(old): shown_names([new])[new] for old, new in (renames or {}).items()
        }
        concrete = [state for state in machine.states if state.name not in machine.superstates]
        shown = shown_names([*((state.aliases or (state.name,))[0] for state in concrete), *seen])
        names = [(raw, shown[raw]) for raw in seen]
        names += [(alias, state.name) for state in machine.states for alias in state.aliases]
        names += [(state.name, state.name) for state in machine.states]
        self._names = {words(raw): self._renamed(name) for raw, name in names}
        self.machine = self._rename(machine) if renames else machine

    @property
    def names(self) -> set[str]:
        return set(self._names.values())

    def name(self, raw: str | None) -> str | None:
        """The shown name for the raw name `raw`, or None if the machine has no such state."""
        return None if raw is None else self._names.get(words(raw))

    def shown(self, current: Current) -> Current:
        if isinstance(current, tuple):
            return tuple(self.name(raw) or raw for raw in current)
        return self.name(current) or current

    def including(self, current: Current) -> Naming:
        """Return a `Naming` that also names the states in `current`, or `self` if none is new.

        A new naming may give the other states different shown names.
        """
        naming = self
        for raw in stack_of(current):
            if words(raw) not in naming._names:
                machine, renames, seen = naming._made_from
                naming = Naming(machine, renames, (*seen, raw))
        return naming

    def keeps_names_of(self, other: Naming) -> bool:
        """Whether every state that `other` names has the same shown name here."""
        return other._names.items() <= self._names.items()

    def _renamed(self, name: str) -> str:
        return self._renames.get(words(name), name)

    def _rename(self, machine: Machine) -> Machine:
        new = self._renamed
        states = {
            new(state.name): replace(
                state, name=new(state.name), parent=state.parent and new(state.parent)
            )
            for state in machine.states
        }
        edges = [replace(e, source=new(e.source), target=new(e.target)) for e in machine.edges]
        initial = machine.initial and new(machine.initial)
        return replace(machine, initial=initial, states=tuple(states.values()), edges=tuple(edges))
