"""The mouse on a screen's layers."""

from visualizer.ui.shapes import Layer, Target


class Pointer:
    """The mouse: it passes each click, drag and scroll to the last frame's topmost target."""

    def __init__(self) -> None:
        self._layers: list[Layer] = []
        self._pressed: Target | None = None

    def press(self, x: float, y: float) -> None:
        targets = self._targets(x, y)
        self._pressed = next((t for t in targets if t.press or t.press_at or t.drag), None)
        if self._pressed and self._pressed.press_at:
            self._pressed.press_at(x, y)
        if self._pressed and self._pressed.press:
            self._pressed.press()
        self.drag(x)

    def drag(self, x: float) -> None:
        if self._pressed and self._pressed.drag:
            self._pressed.drag(x)

    def release(self) -> None:
        if self._pressed and self._pressed.release:
            self._pressed.release()
        self._pressed = None

    def scroll(self, x: float, y: float, notches: float) -> None:
        if scroll := next((target.scroll for target in self._targets(x, y) if target.scroll), None):
            scroll(notches)

    def in_game(self, x: float, y: float, is_held: bool = False) -> tuple[int, int] | None:
        """The pixel of a game's picture that is at the point (`x`, `y`), or None if none is.

        While a button `is_held`, a point outside the picture gives the nearest pixel.
        """
        for layer in self._layers:
            if layer.picture and (is_held or layer.clip.holds(x, y)):
                (width, height), rect = layer.picture.game_size, layer.clip
                column, row = (x - rect.x) * width / rect.width, (y - rect.y) * height / rect.height
                return min(max(int(column), 0), width - 1), min(max(int(row), 0), height - 1)
        return None

    def _targets(self, x: float, y: float) -> list[Target]:
        """The mouse targets that contain the point (`x`, `y`), topmost first."""
        return [t for layer in self._layers for t in layer.targets if t.rect.holds(x, y)][::-1]
