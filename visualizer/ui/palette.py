"""A state has the colour that its character was first seen to wear in it."""

from visualizer.analysis.run import Run
from visualizer.ui.theme import SPARE, Color, named


class Palette:
    def __init__(self) -> None:
        self._run: Run | None = None

    def colors(self, run: Run) -> dict[str | None, Color]:
        if run is not self._run:
            self._run, self._read = run, 0
            self._colors: dict[str | None, Color] = {None: named("gray")}
        for tick in range(min(self._read, run.last), run.last + 1):
            # The last side first: in a hunt it is the one that is right.
            for side in reversed(run.sides):
                if (state := side.state(tick)) not in self._colors:
                    values = side.values(tick)
                    self._add(state, named(str(values.get("enemy.color", values["color"]))))
        self._read = run.last
        return self._colors

    def _add(self, state: str | None, worn: Color) -> None:
        taken = [color for name, color in self._colors.items() if name]
        self._colors = self._colors | {state: min([worn, *map(named, SPARE)], key=taken.count)}
