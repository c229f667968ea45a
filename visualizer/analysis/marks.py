"""What was seen of each way out of a state on one tick, which tells why it did not fire."""

from typing import Literal

from visualizer.analysis.moment import GuardResult, Moment, OperandValue
from visualizer.analysis.transitions import Instance
from visualizer.model.machine import ANY, Edge

Mark = Literal["true", "false", "not reached", "unknown"]


def marks(moment: Moment, instance: Instance) -> dict[Edge, Mark]:
    """Map each edge that `instance` could take on this tick to the outcome of its guards.

    The outcome is "true", "false", "not reached" or "unknown".
    """
    machine = moment.machines[instance.machine]
    transitions = [t for t in moment.transitions if t.instance == instance]
    results = [result for result in moment.results if result.machine == instance.machine]
    own = [result for result in results if result.instance == instance]
    found: dict[Edge, Mark] = {
        # No probe tells that a table's row, or an edge that only a run showed, was passed over.
        edge: "not reached" if edge.requests else "unknown"
        for edge in moment.ways_out(instance)
    }
    doubtful = [edge for r in results if not r.instance for edge in (*r.met, *r.refuted)]
    unseen = (t for t in transitions if not t.edge)
    doubtful += [edge for t in unseen for edge in machine.edges_between(t.before, t.after)]
    found |= {edge: "unknown" for edge in doubtful if edge in found}
    found |= {edge: "false" for result in own for edge in result.refuted}
    found |= {edge: "true" for result in own for edge in result.met}
    for edge in filter(None, (transition.edge for transition in transitions)):
        if edge.row:
            found[edge] = "true"
        elif found.get(edge) == "not reached":
            del found[edge]  # It was asked for on an earlier tick, and tested then.
    return found


def is_ignored(moment: Moment, instance: Instance) -> bool:
    """Whether `instance` was asked to enter its current state, and did nothing.

    Only a request by an edge that leaves from any state counts.
    """
    if any(phase.instance == instance for phase in moment.phases) or moment.awaited:
        return False
    return any(
        mark == "true" and edge.source == ANY and edge.target == moment.state_of(instance)
        for edge, mark in marks(moment, instance).items()
    )


def operands(moment: Moment, instance: Instance | None = None) -> dict[str, OperandValue]:
    """The latest value of each operand that guards have read on this tick, by name."""

    def is_own(result: GuardResult) -> bool:
        return instance in (result.instance, None)

    return {o.name: o for result in filter(is_own, moment.results) for o in result.operands}
