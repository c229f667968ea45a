"""Reads a program's state machines from its source, without running it.

Each part imports only those before it:

    flow/                    which values reach which variables, in any Python
    states/                  a machine's state variable, and its states
    conditions/              in which states, and under which guards, a piece of code runs
    origins, raw             the values that the styles pass around
    styles/                  one file for each way of writing a machine
    unresolved, tracing      from each assignment of the state back to its target
    transitions              one machine's states and transitions
    typos, mistakes/            lines that cannot do what they were written for
    assembly                 the model's Machine
    controller, candidates   which variables are states
    discovery                all the machines of a program
    project_files, project   all the machines of a folder
    classes, state_code      a machine's class diagram, and the lines of each state
    structure                those two for all the machines
"""

from collections.abc import Sequence

from visualizer.model.machine import Machine
from visualizer.reading.assembly import with_mistakes
from visualizer.reading.discovery import find_machines, named_apart, without_collection
from visualizer.reading.flow.borrowing import controller_trees
from visualizer.reading.project import Project, read_project
from visualizer.sources import Source

__all__ = ["LOOKED_FOR", "Project", "read_machines", "read_project"]

LOOKED_FOR = (
    "Looked for a state variable tested with if or match, state objects handed to a context, "
    "a registry of names, states that return the next state, a next or pending field, "
    "a transition table, and a machine that a library keeps."
)


def read_machines(sources: Sequence[Source]) -> tuple[Machine, ...]:
    """Read a program's machines: those in `Controller.state`, then the rest, likeliest first."""
    with without_collection():
        return named_apart(list(with_mistakes(find_machines(controller_trees(sources)))))
