"""The objections to a controller's use of the State pattern, each on its line."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from visualizer.analysis.findings.statements import facts_of
from visualizer.grading.pattern.decisions import Decision, decisions
from visualizer.grading.pattern.evidence import Evidence, MachineState
from visualizer.grading.pattern.switches import forwarded, switch_branches
from visualizer.grading.pattern.work import context_timers, context_writes
from visualizer.model.machine import Place
from visualizer.model.names import Words, words


class Move(NamedTuple):
    """A change from one state to another. `key` is the machine's key, split into words."""

    key: Words
    source: str
    target: str


class Requirements(Struct, frozen=True):
    """What an exercise asks of the pattern, and what its reference lets the context do."""

    hooks: tuple[str, ...] = ()
    superstates: tuple[str, ...] = ()
    common_fields: frozenset[str] = frozenset()
    common_moves: frozenset[Move] = frozenset()
    labels: Mapping[Move, str] = {}
    """The reference's condition for each move."""


def listed(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"


class PatternTest:
    """A test of whether a controller's evidence shows the State pattern, and its objections."""

    def __init__(self, evidence: Evidence, asked: Requirements) -> None:
        self._evidence, self._asked = evidence, asked
        self._decisions = decisions(evidence)
        self.misplaced: set[Move] = set()
        """The changes of state that are decided somewhere other than where the pattern requires."""
        groups = (
            [*self._classless(), *self._switches()],
            [*self._decided_outside(), *self._done_outside(), *self._missing_superstates()],
        )
        # A switch would draw an objection of the second kind on nearly every line.
        self.objections = list(dict.fromkeys(groups[0] or groups[1]))
        unknown = [d for d in self._decisions if d.made_by == "unknown"]
        self.doubts = [
            f"{self._line(d)}: statelab cannot see whether {d.source} chooses {d.target} itself."
            for d in unknown
            if self.move(d) not in asked.common_moves
        ]

    def move(self, decision: Decision) -> Move:
        key = self._evidence.side.history.machines[decision.instance.machine].key
        return Move(words(key or ""), decision.source, decision.target)

    def unobserved(self) -> list[str]:
        """A message for each state whose code statelab neither found in the source nor saw run."""
        machines = self._evidence.side.history.machines.values()
        written = {state.name for machine in machines for state in machine.states if state.place}
        return [
            f"statelab cannot see where the state {name} is defined, or what it does."
            for (_, name), classes in self._evidence.classes.items()
            if not classes and name not in written
        ]

    def _line(self, decision: Decision) -> Place:
        return self._evidence.place(decision.stack[-1].at) if decision.stack else self._place(())

    def _place(self, classes: Collection[str]) -> Place:
        """The line that defines one of `classes`, or else the line that defines Controller."""
        sources = self._evidence.side.program.sources
        for wanted in (*sorted(classes), "Controller"):
            for source in sources:
                for name, node in source.definitions().items():
                    if name.rpartition(".")[2] == wanted:
                        return Place(source.file, node.lineno)
        return Place(sources[0].file, 1)

    def _classless(self) -> Iterator[str]:
        evidence = self._evidence
        bare = [state for state in evidence.states if not evidence.classes[state]]
        # A state that nothing leaves, such as Dead, may have nothing to do.
        left = [d for d in self._decisions if (d.instance, d.source) in bare]
        if left := [d for d in left if self.move(d) not in self._asked.common_moves]:
            self.misplaced.update(map(self.move, left))
            yield (
                f"{min(map(self._line, left))}: No method of a state's own class runs for "
                f"{listed([name for _, name in bare])}. Give each state a class, move its work "
                "there, and call the current state."
            )
        for state in evidence.states:
            if len(names := evidence.sharing_class(state)) > 1:
                self._misplace(state)
                yield (
                    f"{self._place(evidence.classes[state])}: The one class "
                    f"{min(evidence.classes[state])} stands for {listed(names)}. "
                    "Give each state its own class, and its work."
                )

    def _misplace(self, state: MachineState) -> None:
        self.misplaced |= {self.move(d) for d in self._decisions if (d.instance, d.source) == state}

    def _switches(self) -> Iterator[str]:
        evidence = self._evidence
        for instance in dict.fromkeys(instance for instance, _ in evidence.states):
            for branch in switch_branches(evidence, instance, self._decisions):
                for decision in self._decisions:
                    is_inside = any(o.call.function == branch.function for o in decision.stack[-1:])
                    if is_inside or any(
                        evidence.place(o.at) in branch.lines for o in decision.stack
                    ):
                        self.misplaced.add(self.move(decision))
                yield (
                    f"{min(branch.lines)}: {branch.function} is a switch, and this is its branch "
                    f"for {branch.state}. Move it into {branch.state}'s own class."
                )
        yield from self._misplaced(forwarded(evidence, self._decisions))

    def _decided_outside(self) -> Iterator[str]:
        outside = [d for d in self._decisions if d.made_by == "context"]
        return self._misplaced([d for d in outside if self.move(d) not in self._asked.common_moves])

    def _misplaced(self, found: Sequence[Decision]) -> Iterator[str]:
        for decision in sorted(found, key=self._line):
            self.misplaced.add(self.move(decision))
            function = decision.stack[-1].call.function if decision.stack else "Controller"
            yield (
                f"{self._line(decision)}: {function} decides when {decision.source} goes to "
                f"{decision.target}. Let {decision.source}'s own class decide that."
            )

    def _done_outside(self) -> Iterator[str]:
        evidence, common = self._evidence, self._asked.common_fields
        writes = [work for work in context_writes(evidence) if work.name not in common]
        lines: dict[Place, str] = {}
        for name, stack in (*writes, *context_timers(evidence)):
            lines.setdefault(evidence.place(stack[-1].at), f"{stack[-1].call.function} sets {name}")
        for place, what in sorted(lines.items()):
            yield f"{place}: {what}, which is a state's work. Move it into that state's class."

    def _missing_superstates(self) -> Iterator[str]:
        """Yield an objection for each required superstate that decides nothing for its states.

        Also yield one wherever a state repeats the superstate's test in its own code.
        """
        labels = self._asked.labels
        deciders = [(self._superstate_deciding(d), self.move(d), d) for d in self._decisions]
        for name in self._asked.superstates:
            taken = {(m.target, labels.get(m)) for by, m, _ in deciders if by == name}
            alike = [(by, m, d) for by, m, d in deciders if (m.target, labels.get(m)) in taken]
            if len({move for _, move, _ in alike}) <= len(taken):
                yield f"There is no superstate {name} that decides a transition for its states."
            for by, move, decision in alike:
                if not by:
                    self.misplaced.add(move)
                    yield (
                        f"{self._line(decision)}: {move.source} has its own test for going to "
                        f"{move.target}. Leave that to the superstate {name}."
                    )

    def _superstate_deciding(self, decision: Decision) -> str | None:
        """The required superstate whose method made `decision` on the state's behalf, or None."""
        evidence = self._evidence
        wanted = {words(name): name for name in self._asked.superstates}
        stays = (s for s in evidence.samples if not s.changes)
        testing = {stack[-1].call.function for s in stays for stack in s.lines()} if wanted else ()
        own = evidence.classes[decision.instance, decision.source]
        calls = [o.call for o in reversed(decision.stack) if evidence.is_on_state(o.call)]
        is_own = [not own.isdisjoint(call.function.split(".")) for call in calls]
        for call in calls[: is_own.index(True) if True in is_own else None]:
            # A method that the state calls only once it has made up its mind decides nothing.
            if call.function in testing or True not in is_own:
                for name in (*call.function.split("."), call.owner or ""):
                    if words(name) in wanted:
                        return wanted[words(name)]
        return None

    def missing_hooks(self) -> Iterator[str]:
        """Yield an objection for each required hook that never ran, or that set nothing."""
        evidence = self._evidence
        facts = facts_of(evidence.side.program)
        used: dict[MachineState, set[str]] = defaultdict(set)
        for sample in evidence.samples:
            lines = ((facts.at(evidence.place(s[-1].at)), s) for s in sample.lines())
            setting = [stack for line, stack in lines if line.sets or line.steps]
            for stack in (*setting, *(sample.stacks[at] for at in sample.writes.values())):
                for call in (opened.call for opened in stack):
                    for instance in sample.before if call.hook else ():
                        state = evidence.state_called(call, instance)
                        used[instance, state or str(evidence.side.history.name(call.state))].add(
                            str(call.hook)
                        )
        for required in self._asked.hooks:
            name, _, hook = required.rpartition(".")
            for instance, state in evidence.states:
                if name in ("", state) and hook not in used[instance, state]:
                    yield (
                        f"{self._place(evidence.classes[instance, state])}: This exercise requires "
                        f"{state}'s {hook} hook, but no {hook} method of {state} ran and "
                        "set anything."
                    )
