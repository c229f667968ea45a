"""The mistakes that the source shows by itself."""

from collections.abc import Collection, Iterable
from functools import lru_cache

from visualizer.analysis.findings.finding import Finding
from visualizer.model.machine import ANY, Machine, SourceMistake, Typo
from visualizer.model.naming import Naming


@lru_cache(maxsize=32)
def source_findings(machine: Machine, seen: frozenset[str] = frozenset()) -> list[Finding]:
    """The mistakes that show in a machine's source code.

    `seen` holds the states that a run has been in, which are never reported as unreachable.
    """
    found = [unknown_state(typo) for typo in machine.unknown]
    for typo in machine.misnamed:
        found.append(Finding("misnamed-hook", typo.place, (typo.name,), meant=f"{typo.meant}()"))
    found += map(_of_mistake, machine.mistakes)
    # A target that could not be read might be any state, and so might one that a mistake has lost.
    if machine.initial and not (machine.unresolved or machine.mistakes) and machine.key is not None:
        meant = filter(None, (Naming(machine).name(typo.meant) for typo in machine.unknown))
        reached = _reachable(machine, {machine.initial, *seen, *meant})
        found += [
            Finding("unreachable-state", state.place, (machine.initial, state.name))
            for state in machine.states
            if state.name not in reached and state.place
        ]
    return found


def findings_in(machines: Collection[Machine], others: Iterable[SourceMistake]) -> list[Finding]:
    """The findings of all of a game's `machines`, and `others`, each once for its line."""
    # A machine inside a state may name the next state of the machine outside it.
    known = {alias for m in machines for state in m.states for alias in state.aliases}
    every = (
        *(f for machine in machines for f in source_findings(machine)),
        *map(_of_mistake, others),
    )
    real = (f for f in every if f.code != "unknown-state" or f.meant or f.arguments[0] not in known)
    found = {(finding.place, finding.code): finding for finding in real}
    return [found[key] for key in sorted(found)]


def _of_mistake(mistake: SourceMistake) -> Finding:
    return Finding(mistake.code, mistake.place, mistake.arguments, meant=mistake.meant)


def unknown_state(typo: Typo, tick: int | None = None) -> Finding:
    if typo.owner:
        return Finding(
            "unknown-state",
            typo.place,
            (typo.owner, typo.name, str(typo.meant)),
            tick,
            case="unmade",
        )
    return Finding("unknown-state", typo.place, (typo.name,), tick, typo.meant)


def _reachable(machine: Machine, first: Collection[str]) -> set[str]:
    """The states that can be reached from the states in `first`, including their superstates."""
    # Not by networkx: the window calls this, and leaves that slow import to the layout worker.
    reached: set[str] = set()
    found = {ANY, *first}
    while new := found - reached:
        reached |= new
        found = {edge.target for edge in machine.edges if edge.source in new}
        found.update(*map(machine.lineage, new))
    return reached
