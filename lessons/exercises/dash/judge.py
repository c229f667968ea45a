"""The specification in README.md, for statelab compare."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lessons import Player

SPEED = 4
DASH_SPEED = 12
DASH_TICKS = 10


class Controller:
    def __init__(self, player: Player) -> None:
        self.player = player
        self.ticks_left = 0
        self.start_idle()

    def update(self) -> None:
        player, keys = self.player, self.player.keys
        match self.state:
            case "idle":
                if keys.pressed("jump"):
                    self.start_jump()
                elif keys.axis and keys.pressed("action"):
                    self.start_dash()
                elif keys.axis:
                    self.start_walk()
            case "walk":
                player.vx = SPEED * keys.axis
                if keys.pressed("jump"):
                    self.start_jump()
                elif not keys.axis:
                    self.start_idle()
                elif keys.pressed("action"):
                    self.start_dash()
            case "jump":
                player.vx = SPEED * keys.axis
                if player.grounded:
                    self.settle()
            case "dash":
                self.ticks_left -= 1
                if self.ticks_left == 0:
                    player.dust = False
                    self.settle()

    def settle(self) -> None:
        if self.player.keys.axis:
            self.start_walk()
        else:
            self.start_idle()

    def start_idle(self) -> None:
        self.state = "idle"
        self.player.color = "gray"
        self.player.vx = 0

    def start_walk(self) -> None:
        self.state = "walk"
        self.player.color = "blue"
        self.player.vx = SPEED * self.player.keys.axis

    def start_jump(self) -> None:
        self.state = "jump"
        self.player.color = "red"
        self.player.jump()

    def start_dash(self) -> None:
        self.state = "dash"
        self.player.color = "orange"
        self.player.dust = True
        self.player.vx = DASH_SPEED * self.player.keys.axis
        self.ticks_left = DASH_TICKS
