"""Which machine, and which instance of each, the teacher is looking at."""

from visualizer.analysis.history import History
from visualizer.analysis.moment import Moment
from visualizer.analysis.transitions import Instance


class Choice:
    """The machine and instances that the window shows, kept by name to outlast a reload."""

    def __init__(self) -> None:
        self._machine: str | None = None
        self._numbers: dict[str, int] = {}

    def instances(self, history: History) -> list[Instance]:
        """The selected instance of `Controller.state`, and of each other machine that has run."""
        counts, main = history.counts, history.main.machine
        names = [name for name in history.machines if name in counts or name == main] or [main]
        names.sort(key=lambda name: history.machines[name].key is None)
        numbers = (min(self._numbers.get(name, 0), counts.get(name, 1) - 1) for name in names)
        return list(map(Instance, names, numbers))

    def instance(self, history: History) -> Instance:
        """The selected instance of the selected machine."""
        instances = self.instances(history)
        return next((i for i in instances if i.machine == self._machine), instances[0])

    def choose(self, instance: Instance) -> None:
        self._machine, self._numbers[instance.machine] = instance

    def next_machine(self, history: History) -> None:
        instances = self.instances(history)
        self.choose(instances[(instances.index(self.instance(history)) + 1) % len(instances)])

    def next_instance(self, history: History, machine: str | None = None) -> None:
        """Choose the next instance of `machine`, which defaults to the chosen machine.

        If that machine has only one instance, use the first machine that has several.
        """
        several = [i for i in self.instances(history) if (i.machine, 1) in history.tracks]
        wanted = machine or self.instance(history).machine
        several.sort(key=lambda instance: instance.machine != wanted)
        for name, number in several[:1]:
            self.choose(Instance(name, number + 1 if (name, number + 1) in history.tracks else 0))

    def follow(self, moment: Moment) -> None:
        """Select the instance that is changing state at `moment`, or else the last that did."""
        if moment.under_way and moment.under_way.instance:
            self.choose(moment.under_way.instance)
        elif moment.transitions:
            self.choose(moment.transitions[-1].instance)
