"""The same robot as data: a row for each transition."""

from collections.abc import Callable

from lessons import Player

SPEED = 5
COLORS = {"idle": "gray", "walk": "blue", "jump": "red"}
MAY_JUMP = {"idle", "walk"}
ROWS: list[tuple[str, Callable[[Player], bool], str]] = [
    ("idle", lambda p: not p.grounded, "jump"),
    ("idle", lambda p: p.moving, "walk"),
    ("walk", lambda p: not p.grounded, "jump"),
    ("walk", lambda p: not p.moving, "idle"),
    ("jump", lambda p: p.grounded and p.moving, "walk"),
    ("jump", lambda p: p.grounded, "idle"),
]


class Controller:
    def __init__(self, player: Player) -> None:
        self.player = player
        self.state = "idle"

    def update(self) -> None:
        player = self.player
        for source, condition, target in ROWS:
            if source == self.state and condition(player):
                self.state = target
                break
        player.color = COLORS[self.state]
        player.dust = self.state == "walk"

        player.vx = SPEED * player.keys.axis
        if player.keys.pressed("jump"):
            if self.state in MAY_JUMP:
                player.jump()
