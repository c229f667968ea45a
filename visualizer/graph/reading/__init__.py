"""Reads a state graph from source, without running it."""

from collections.abc import Sequence

from visualizer.errors import InputError
from visualizer.graph.model import ANY, Graph
from visualizer.graph.reading.assembly import assemble
from visualizer.graph.reading.flow import Flow
from visualizer.graph.reading.index import Index
from visualizer.graph.reading.moves import read_machine
from visualizer.graph.reading.states import States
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
    variable = of_controller(flow)
    graph = _read(variable) if variable else _likeliest(flow)
    if len(graph.states) > MAX_STATES:
        raise InputError(f"{sources[0].file} has more than the limit of {MAX_STATES} states.")
    return graph


def _read(variable: Variable) -> Graph:
    return assemble(read_machine(States(variable, variable.cell.values)))


def _likeliest(flow: Flow) -> Graph:
    best, best_score = Graph(), 0.0
    for variable in candidates(flow):
        graph, sound = _read(variable), likelihood(variable.cell)
        sourced = {(edge.source, edge.target) for edge in graph.edges if edge.source != ANY}
        if len(graph.states) > 1 and (sound == 2 or len(sourced) >= 2 - sound):
            score = (len(sourced) + len(graph.states) / 2 + bool(graph.initial)) * 3**sound
            if score > best_score:
                best, best_score = graph, score
    return best
