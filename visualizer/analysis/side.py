"""One program in a run, and what was recorded of it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache

from msgspec.structs import replace

from visualizer.analysis.history import History
from visualizer.analysis.transitions import Instance
from visualizer.errors import about
from visualizer.hosts.lesson.jobs import Setup
from visualizer.hosts.lesson.painter import draw_scene
from visualizer.hosts.lesson.scene_file import PLAYER, SceneFile
from visualizer.model.events import Failure, Value, top_of
from visualizer.model.machine import Edge, Machine
from visualizer.model.naming import Naming
from visualizer.model.recording import END, KEPT_OF_A_FAILURE, Recording
from visualizer.model.structure import Structure
from visualizer.reading import read_machines
from visualizer.reading.structure import read_structures
from visualizer.sources import Program, Source
from visualizer.world.canvas import SceneDrawing

MAX_LOOKS = 2000
"""The most distinct sets of field values for which a scene is drawn to look for a failure."""


@lru_cache(maxsize=8)  # Marking asks again for each test of a file, and for each student.
def machines_of(program: Program) -> tuple[Machine, ...]:
    """The machines of a program, or one empty machine if the source shows none."""
    try:
        with about(program.main.file):
            return read_machines(program.sources) or (Machine(),)
    except SyntaxError:
        return (Machine(),)  # Running it reports the error, on its line.


class Side:
    """One program in a run: its name, its recording and the history of that. It runs nothing."""

    def __init__(
        self,
        name: str,
        program: Program,
        recording: Recording,
        scene: SceneFile = PLAYER,
        watches: Iterable[str] = (),
        renames: Mapping[str, str] | None = None,
    ) -> None:
        """Make a side with an empty history. `watches` are the labels of its watched values."""
        self.name, self.program, self.scene = name, program, scene
        self.recording, self.watches = recording, tuple(watches)
        self.machines = recording.machines
        """The machines as the source has them."""
        self.history = History(recording, renames)
        self.refuted_in: Callable[[Instance, str], Sequence[Edge]] | None = None
        """A game's ways out that failed in a state, in order. Its recording has no guards."""
        self._renames = renames

    def structure(self, machine: str) -> Structure | None:
        """The class diagram and the states' source lines of the machine named `machine`."""
        return self._structures.get(machine)

    @cached_property
    def _structures(self) -> dict[str, Structure]:
        return self._read_structures(self.machines, self.program.sources)

    def _read_structures(
        self, machines: Iterable[Machine], sources: tuple[Source, ...]
    ) -> dict[str, Structure]:
        namings = (Naming(machine, self._renames) for machine in machines)
        pairs = zip(namings, read_structures(sources), strict=False)
        return {naming.machine.name: read.renamed(naming.name) for naming, read in pairs}

    @property
    def last_whole(self) -> int:
        """The last tick that ran to its end."""
        return len(self.history.ticks) - 1 - bool(self.recording.failure)

    @property
    def has_clocks(self) -> bool:
        """Whether the program has a `fixed_update`, which is first due on tick 2."""
        return self.recording.last >= 2 and self.recording.values(2).fixed

    def state(self, tick: int) -> str | None:
        """The state of the main machine at the end of a tick."""
        return top_of(self.history.current(self.history.main, tick))

    def values(self, tick: int, index: int = END) -> dict[str, Value]:
        """The values of the scene's fields at a cursor, plus attributes added to the player.

        The added attributes are as the latest finished tick left them.
        """
        fields = zip(self.scene.fields, self.recording.values_at(tick, index), strict=False)
        ended = tick if index == END else max(tick - 1, 0)
        return dict((*fields, *self.recording.values(ended).extras))

    def watched(self, tick: int, index: int = END) -> dict[str, Value]:
        values = self.recording.values_at(tick, index)[len(self.scene.fields) :]
        return dict(zip(self.watches, map(self.history.shown, values), strict=True))


class ControllerSide(Side):
    """A side that is a controller in a scene, with the setup from which a worker records it."""

    def __init__(
        self,
        name: str,
        setup: Setup,
        watches: Mapping[str, str] | None = None,
        renames: Mapping[str, str] | None = None,
    ) -> None:
        """Make a controller's side. `watches` maps a label to an expression."""
        machines, watches = setup.machines or machines_of(setup.program), watches or {}
        self.setup = replace(setup, machines=machines, watches=tuple(watches.values()))
        recording = Recording([source.file for source in setup.program.sources], machines)
        super().__init__(name, setup.program, recording, setup.scene, watches, renames)

    @property
    def has_hung(self) -> bool:
        """Whether the side failed because its last tick never ended.

        Running such a tick again is slow.
        """
        # A worker that was stopped leaves no events, and an endless loop as many as are kept.
        recording = self.recording
        return bool(recording.failure) and len(recording.events(recording.last)) in (
            0,
            KEPT_OF_A_FAILURE,
        )

    def drawing(self, tick: int, index: int = END) -> SceneDrawing | Failure:
        values = self.recording.values_at(tick, index)[: len(self.scene.fields)]
        return draw_scene(self.scene, values, tick)

    def drawing_failure(self) -> Failure | None:
        """Try drawing the scene at the end of each tick, and return the first failure, if any.

        Ticks with the same field values are drawn once, and at most `MAX_LOOKS` are drawn.
        """
        looks: set[tuple[Value, ...]] = set()
        for tick in range(self.recording.last + 1 if self.scene.has_drawing else 0):
            look = self.recording.values_at(tick, END)[: len(self.scene.fields)]
            if look not in looks and isinstance(failure := self.drawing(tick), Failure):
                return failure
            looks.add(look)
            if len(looks) == MAX_LOOKS:
                break
        return None
