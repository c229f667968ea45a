"""One side's situations, and where each leads on any keys. No tick is run twice."""

import sys

from visualizer.grading.search.chart import Chart, Successor
from visualizer.grading.search.limits import UNWATCHED, Library, Unprovable, screen
from visualizer.grading.search.memory import Memory, Snapshot
from visualizer.grading.search.pair import Pair
from visualizer.grading.search.play import Play, TickResult
from visualizer.grading.search.usage import ALL_KEYS, Usage, previous_keys
from visualizer.world.keys import Keys
from visualizer.world.scene import CLOCK_PERIOD


class NeedsX(Exception):
    """The signal that the player's position matters after all."""


class Explorer:
    """One loaded program, which is put back into a situation to run each tick from there.

    A situation is all that it remembers between two ticks. That leaves out the previous keys:
    those are an input to the next tick, like its own keys.
    """

    def __init__(self, pair: Pair, side: int, library: Library, keep_x: bool) -> None:
        self.chart = Chart(keep_x)
        self._numbers: dict[bytes, int] = {}
        """The number of each situation, by its digest."""
        self._snapshots: list[Snapshot] = []
        self._program, self._budget, self._scene = pair.sides[side].program, pair.budget, pair.scene
        self._library, self._keep_x = library, keep_x
        self._usage = Usage(pair.scene.load())
        self._play = Play(pair.sides[side], self._usage.scene, pair.budget)
        self._play.observer.around = self._usage.around
        self.game = self._play.observer.game

    def start(self) -> Successor:
        """Run tick 0."""
        self._budget.step(0)
        if (result := self._play.tick(None)).failure:
            return Successor(result, 0, -1)
        self._memory = self._remember()
        self._loaded = len(self.game.modules.loaded)
        self._period = CLOCK_PERIOD if hasattr(self.game.controller, "fixed_update") else 1
        self._usage.used_x = False  # It is the same in every run so far.
        return self._arrive(result)

    def step(self, situation: int, keys: int, script: bytes) -> Successor:
        """Run one tick from the situation numbered `situation`, and return its outcome.

        The outcome is also saved in `self.chart`. `keys` is the tick's input, as `usage.answers`
        packs it. `script` is the keys that lead up to and include this tick.
        """
        self._budget.begin(script)
        self._budget.step(len(script))
        self._memory.restore(self._snapshots[situation])
        self._play.observer.configuration = dict(self.chart.states[situation])
        self.game.player.keys.now = previous_keys(keys)
        self._usage.asked = 0
        step = self._arrive(self._play.tick(keys & ALL_KEYS))
        self.chart.steps[situation].setdefault(step.asked, {})[keys & step.asked] = step
        return step

    def _remember(self) -> Memory:
        modules, usage = self.game.modules, self._usage
        imported, unused = screen(self._scene.beside(self._program))
        # Unlike a controller, a scene is not watched as it runs, so its words have to tell.
        if used := self._scene.words() & UNWATCHED:
            raise Unprovable(f"the scene uses {min(used)}")
        # What the scene's own file remembers is part of a situation, like the controller's.
        own = [*modules.loaded, *usage.scene.MODULES]
        names = {module.__name__ for module in own}
        bases = (base for base in usage.scene.__mro__[:-1] if base.__module__ not in names)
        shared = (*bases, usage.keys, Keys)
        for thing in (*shared, *(sys.modules[name] for name in imported if name in sys.modules)):
            self._library.watch(thing)
        chance = (modules.random, type(modules.random), modules.random_module)
        idle = (vars(module).get(name) for module in own for name in unused)
        return Memory(own, self._library, (*shared, *chance, *idle))

    def _arrive(self, result: TickResult) -> Successor:
        if result.failure:
            return Successor(result, self._usage.asked, -1)
        if self._usage.doubt:
            raise Unprovable(self._usage.doubt)
        if self._usage.used_x and not self._keep_x:
            raise NeedsX
        if len(self.game.modules.loaded) != self._loaded:
            raise Unprovable("the code first imports one of its files while the game runs")
        if self._period == 1 and hasattr(self.game.controller, "fixed_update"):
            raise Unprovable("the code makes up its fixed_update")
        player = self.game.player
        vars(player.keys).update(now=0, before=0, _asked=0)
        vars(player).update(_tick=player._tick % self._period)
        if not self._keep_x:
            vars(player).update(x=0.0)
        states = self._play.states
        snapshot = self._memory.capture((self.game.controller, player, repr(states)))
        self._budget.left -= snapshot.work
        number = self._numbers.setdefault(snapshot.digest, len(self._numbers))
        if number == len(self._snapshots):
            self._snapshots.append(snapshot)
            self.chart.states.append(states)
            self.chart.steps.append({})
        return Successor(result, self._usage.asked, number)
