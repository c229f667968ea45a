"""How an instance came to its state, and the ways out of a state in the order they are tested."""

from visualizer.analysis.history import History
from visualizer.analysis.moment import Moment, moment_at
from visualizer.analysis.side import Side
from visualizer.analysis.transitions import Instance, Transition
from visualizer.model.events import top_of
from visualizer.model.machine import ANY, Edge, Machine, Span


def way_in(history: History, moment: Moment, instance: Instance) -> Transition | None:
    """The change that brought `instance` to its state at `moment`. None if it began there."""
    if instance not in moment.configuration:
        return None
    since = min(history.tracks[instance].since(moment.tick - 1), moment.tick)
    earlier = history.ticks[since].changes if since < moment.tick else []
    now = (t for t in moment.transitions if t.is_change and t.swap.index <= moment.index)
    made = [change for change in (*earlier, *now) if change.instance == instance]
    return made[-1] if made and made[-1].source else None


def ways_out(side: Side, machine: Machine, instance: Instance, state: str) -> list[Edge]:
    """The edges that leave `state`, in the order that the run was seen to test them.

    Those that it was not seen to test come last, in the source's order, with the state's own first.
    """
    tested, sources = _tested(side, instance, state), [*machine.lineage(state), ANY]

    def order(edge: Edge) -> tuple[int, int, list[Span]]:
        path = [*(guard.test for guard in edge.guards), *filter(None, [edge.site])]
        return tested.get(edge, len(tested)), sources.index(edge.source), path

    return sorted((edge for edge in machine.edges if machine.may_take(edge, state)), key=order)


def _tested(side: Side, instance: Instance, state: str) -> dict[Edge, int]:
    """Rank the edges by when they were settled, on a tick that began in `state`."""
    if side.refuted_in:
        return {edge: rank for rank, edge in enumerate(side.refuted_in(instance, state))}
    track = side.history.tracks.get(instance)
    changes = zip(track.ticks, track.currents, strict=True) if track else ()
    tick = next((tick + 1 for tick, current in changes if top_of(current) == state), None)
    if tick is None or tick >= len(side.history.ticks):
        return {}
    ranks: dict[Edge, int] = {}
    for result in moment_at(side, tick).results:
        if result.instance == instance:
            ranks = dict.fromkeys((*result.met, *result.refuted), len(ranks)) | ranks
    return ranks
