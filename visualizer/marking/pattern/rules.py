"""The ways in which a run shows that the State pattern is not really used."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from visualizer.marking.pattern.observer import ClassName, Evidence, RunComparison, RunStatement
from visualizer.marking.pattern.probes import ComparisonSite, FunctionSite, StatementSite
from visualizer.marking.pattern.states import StateClasses
from visualizer.model.machine import Place
from visualizer.model.naming import Naming
from visualizer.sources import Program


class Objection(Struct, frozen=True):
    """One reason why a program does not count as using the pattern."""

    place: Place
    message: str

    def __str__(self) -> str:
        return f"{self.place}: {self.message}"


def objections(
    program: Program, evidence: Evidence, namings: Mapping[str, Naming], hooks: Sequence[str]
) -> list[Objection]:
    """`namings` go by key. `hooks` are required ones, such as `enter` or `Walk.exit`."""
    machines = [StateClasses(key, naming, evidence) for key, naming in namings.items()]
    found: list[Objection] = []
    for machine in machines:
        rules = _Rules(program, evidence, machine, machines)
        faults = [*rules.classless(), *rules.branches()]
        faults = faults or list(rules.work_elsewhere()) or list(rules.empty_classes())
        found += faults or rules.missing_hooks(hooks)
    if not evidence.states:
        found.append(Objection(_place(program, None), "Controller.state never holds a state."))
    return list(dict.fromkeys(found))


def _place(program: Program, kind: ClassName | None) -> Place:
    """Of a class, or failing that of the Controller."""
    for source in program.sources:
        if kind and source.file == kind.file:
            if node := source.definitions().get(kind.name.replace(".<locals>", "")):
                return Place(source.file, node.lineno)
    node = program.main.definitions().get("Controller")
    return Place(program.main.file, node.lineno if node else 1)


def _listed(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"


class _Rules:
    """The tests of one machine. Each public method is one, and yields its objections."""

    def __init__(
        self,
        program: Program,
        evidence: Evidence,
        machine: StateClasses,
        machines: Sequence[StateClasses],
    ) -> None:
        self._program, self._evidence, self._machine = program, evidence, machine
        self._others = [other for other in machines if other is not machine]
        self._kinds = {kind for other in machines for kind in other.classes.values()}

    def classless(self) -> Iterator[Objection]:
        machine = self._machine
        groups: dict[ClassName | None, list[str]] = defaultdict(list)
        for state, kind in machine.given.items():
            if state not in machine.classes:
                groups[kind].append(state)
        for kind, states in groups.items():
            place = _place(self._program, kind)
            if kind:
                problem = f"The one class {kind.name} stands for {_listed(states)}"
            else:
                place = machine.set_at[states[0]] or place
                are = "is only a name" if len(states) == 1 else "are only names"
                problem = f"{_listed(states)} {are}, with no object of a class of its own behind"
                problem += " it" if len(states) == 1 else " each"
            yield Objection(place, f"{problem}. Give each state its own class, and its work.")

    def branches(self) -> Iterator[Objection]:
        """Comparisons of the current state with a fixed one: the first in each function."""
        sites: dict[ComparisonSite, list[RunComparison]] = defaultdict(list)
        for seen in self._evidence.comparisons:
            sites[seen.site].append(seen)
        functions: dict[FunctionSite, Place] = {}
        for site, runs in sorted(sites.items(), key=lambda item: item[0].place):
            if len({run.outcome for run in runs}) > 1 and any(
                site.is_fixed[1 - side]
                and len({run.operands[1 - side] for run in runs}) == 1
                and all(self._is_current(run, side) for run in runs)
                for side in (0, 1)
            ):
                functions.setdefault(runs[0].callers[0].function, site.place)
        for function, place in functions.items():
            yield Objection(
                place,
                f"{function} branches on which state is current. Call the current state's "
                "method instead, and let each state's class do its own part.",
            )

    def _is_current(self, run: RunComparison, side: int) -> bool:
        machine = self._machine
        states = {machine.state_of(value) for value in run.operands[side]}
        if run.callers[0].owner in self._kinds:  # A state may ask about any state but itself.
            return (machine.acting(run.callers[:1]) or "") in states
        if not machine.acting(run.callers) and any(o.acting(run.callers) for o in self._others):
            return False
        return not states.isdisjoint(machine.current(run.tops))

    def work_elsewhere(self) -> Iterator[Objection]:
        """A switch by other means: flags, numbers, or a method of the context for each state."""
        machine, states = self._machine, len(self._machine.ticks)
        # The statements of each function that run in one state only.
        parts: dict[tuple[FunctionSite, str], list[StatementSite]] = defaultdict(list)
        for site, counts in sorted(machine.runs.items(), key=lambda item: item[0].place):
            if len(counts) == 1 and states > 1:
                parts[site.function, next(iter(counts))].append(site)
        working = self._working_for_no_state()
        effects = {statement.site for chain in self._effects() for statement in chain}
        outside, forwarded = {}, {}
        shared: dict[FunctionSite, list[Objection]] = defaultdict(list)
        for (function, state), sites in parts.items():
            always = [site for site in sites if machine.runs[site][state] == machine.ticks[state]]
            if not always:
                continue
            objection = Objection(
                always[0].place,
                f"{state}'s work is done in {function}. Move it into {state}'s own class.",
            )
            if not working.isdisjoint(sites):
                outside[state] = objection
            elif any(site.decides for site in sites) and self._is_forwarded(function, state):
                forwarded[state] = objection
            if not effects.isdisjoint(sites):
                shared[function].append(objection)
        # One such part may be a helper, or what a flag such as `has_physics` turns on.
        if len(outside) > 1 or states > 2:
            yield from outside.values()
        if len(forwarded) > max(1, states / 2):
            yield from forwarded.values()
        # One function with a part for each of several states is a switch, whoever calls it.
        yield from (each for found in shared.values() if len(found) > 1 for each in found)

    def _effects(self) -> list[tuple[RunStatement, ...]]:
        """For each change of the scene or the state: the statements that were running."""
        return [*self._evidence.changers, *((writer,) for writer in self._evidence.writers)]

    def _working_for_no_state(self) -> set[StatementSite]:
        """The statements that change the scene or the state, with no state's object behind it."""
        return {
            statement.site
            for chain in self._effects()
            if chain and self._kinds.isdisjoint(caller.owner for caller in chain[0].callers)
            for statement in chain
        }

    def _is_forwarded(self, function: FunctionSite, state: str) -> bool:
        """Whether a function decides for a state whose own methods decide nothing."""
        machine, statements = self._machine, self._evidence.statements
        kind = machine.classes[state]
        owners = {s.callers[0].owner for s in statements if s.site.function is function}
        return owners != {kind} and not any(
            s.site.decides and s.callers[0].owner == kind and s.site.function is not function
            for s in statements
            if not s.site.function.hook
        )

    def empty_classes(self) -> Iterator[Objection]:
        machine = self._machine
        working = {
            statement.callers[0].owner
            for statement in self._evidence.statements
            if not statement.site.is_empty and statement.site.function.name != "__init__"
        }
        # A state may have nothing to do, but not all of them.
        if machine.classes and working.isdisjoint(machine.classes.values()):
            yield Objection(
                _place(self._program, next(iter(machine.classes.values()))),
                f"No method of {_listed(list(machine.classes))} does anything. "
                "Move each state's work into its class, and call it on the current state.",
            )

    def missing_hooks(self, hooks: Sequence[str]) -> Iterator[Objection]:
        machine, evidence = self._machine, self._evidence
        used = {
            (machine.naming.name(function.state) or machine.acting((caller,)), function.hook)
            for statement in evidence.statements
            if statement.site.assigns or statement in evidence.writers
            for caller in statement.callers
            if (function := caller.function).hook
        }
        for required in hooks:
            name, _, hook = required.rpartition(".")
            for state, kind in machine.classes.items():
                if (not name or machine.naming.name(name) == state) and (state, hook) not in used:
                    yield Objection(
                        _place(self._program, kind),
                        f"This exercise requires {state}'s {hook} hook, but no {hook} method of "
                        f"{state} ran and set anything.",
                    )
