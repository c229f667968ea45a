"""Reads a state graph from source, without running it.

Each step imports only those before it:

    syntax, scopes, borrowing, index     what is written where
    values, evaluation, flow             which values reach which variables
    variable, registries, states, census the state variable, and its states
    labels, narrowing, branches, situations    when a piece of code runs
    leads, gaps, tracing, tables, moves  where each target is named
    libraries, slips, assembly           the graph
"""

from collections.abc import Sequence

from visualizer.errors import InputError
from visualizer.graph.model import ANY, Graph
from visualizer.graph.reading.assembly import assemble
from visualizer.graph.reading.census import find_states
from visualizer.graph.reading.flow import Flow
from visualizer.graph.reading.index import Index
from visualizer.graph.reading.libraries import declared_machine, shown_view
from visualizer.graph.reading.moves import read_machine
from visualizer.graph.reading.variable import Variable, candidates, likelihood, of_controller
from visualizer.names import MAX_STATES
from visualizer.sources import Source

__all__ = ["LOOKED_FOR", "read_graph"]

LOOKED_FOR = (
    "Looked for a state variable tested with if or match, state objects handed to a context, "
    "a registry of names, states that return the next state, a next or pending field, "
    "and a transition table."
)


def read_graph(sources: Sequence[Source]) -> Graph:
    """The one machine that the sources hold, or a graph with no states."""
    flow = Flow(Index(sources))
    if variable := of_controller(flow):
        graph = _read(variable)
    elif machine := declared_machine(flow):
        graph = assemble(machine)
    else:
        graph = _likeliest([*shown_view(flow), *candidates(flow)])
    if len(graph.states) > MAX_STATES:
        raise InputError(f"{sources[0].file} has more than the limit of {MAX_STATES} states.")
    return graph if graph.states else Graph()


def _read(variable: Variable) -> Graph:
    return assemble(read_machine(find_states(variable)))


def _likeliest(variables: list[Variable]) -> Graph:
    """The less a variable sounds like a state, the more edges it needs to count as one."""
    best, best_score = Graph(), 0.0
    for variable in variables:
        graph, sound = _read(variable), likelihood(variable.cell)
        sourced = {(edge.source, edge.target) for edge in graph.edges if edge.source != ANY}
        is_machine = len(graph.states) > 1 and (graph.edges or graph.unresolved or graph.unknown)
        if is_machine and len(sourced) >= 2 - sound:
            score = (len(sourced) + len(graph.states) / 2 + bool(graph.initial)) * 3**sound
            if score > best_score:
                best, best_score = graph, score
    return best
