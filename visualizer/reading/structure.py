"""Reads each machine's structure: its class diagram and the lines that belong to each state."""

from functools import lru_cache

from visualizer.model.structure import Structure
from visualizer.reading.assembly import state_names
from visualizer.reading.classes import read_classes
from visualizer.reading.discovery import find_machines
from visualizer.reading.flow.borrowing import controller_trees
from visualizer.reading.state_code import read_state_code
from visualizer.sources import Source


@lru_cache(maxsize=8)
def read_structures(sources: tuple[Source, ...]) -> tuple[Structure, ...]:
    """Read each machine's structure, in order. Empty if the source does not compile."""
    try:
        machines = find_machines(controller_trees(sources))
        named = [(machine, state_names(machine)) for machine in machines]
        return tuple(
            Structure(read_classes(machine.states, names), read_state_code(machine, names))
            for machine, names in named
        )
    except (SyntaxError, RecursionError):
        return ()
