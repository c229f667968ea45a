"""Each state's update returns the next state, if any."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lessons import Player

SPEED = 4
DASH_SPEED = 12
DASH_TICKS = 10


class State:
    def __init__(self, player: Player) -> None:
        self.player = player
        self.keys = player.keys

    def enter(self) -> None:
        pass

    def update(self) -> State | None:
        return None

    def exit(self) -> None:
        pass


class Idle(State):
    def enter(self) -> None:
        self.player.color = "gray"
        self.player.vx = 0

    def update(self) -> State | None:
        if self.keys.pressed("jump"):
            return Jump(self.player)
        if self.keys.axis and self.keys.pressed("action"):
            return Dash(self.player)
        if self.keys.axis:
            return Walk(self.player)
        return None


class Walk(State):
    def enter(self) -> None:
        self.player.color = "blue"
        self.player.vx = SPEED * self.keys.axis

    def update(self) -> State | None:
        self.player.vx = SPEED * self.keys.axis
        if self.keys.pressed("jump"):
            return Jump(self.player)
        if self.keys.axis and self.keys.pressed("action"):
            return Dash(self.player)
        if not self.keys.axis:
            return Idle(self.player)
        return None


class Jump(State):
    def enter(self) -> None:
        self.player.color = "red"
        self.player.jump()

    def update(self) -> State | None:
        self.player.vx = SPEED * self.keys.axis
        if not self.player.grounded:
            return None
        if self.keys.axis:
            return Walk(self.player)
        return Idle(self.player)


class Dash(State):
    def enter(self) -> None:
        self.player.color = "orange"
        self.player.dust = True
        self.player.vx = DASH_SPEED * self.keys.axis
        self.ticks_left = DASH_TICKS

    def update(self) -> State | None:
        self.ticks_left -= 1
        if self.ticks_left > 0:
            return None
        if self.keys.axis:
            return Walk(self.player)
        return Idle(self.player)

    def exit(self) -> None:
        self.player.dust = False


class Controller:
    def __init__(self, player: Player) -> None:
        self.state: State = Idle(player)
        self.state.enter()

    def update(self) -> None:
        next_state = self.state.update()
        if next_state is not None:
            self.state.exit()
            self.state = next_state
            self.state.enter()
