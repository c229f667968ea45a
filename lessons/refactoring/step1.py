"""Step 1: a method for each case."""

from enum import Enum, auto

from lessons import Player

SPEED = 5


class State(Enum):
    IDLE = auto()
    WALK = auto()
    JUMP = auto()


class Controller:
    def __init__(self, player: Player) -> None:
        self.player = player
        self.state = State.IDLE
        player.color = "gray"

    def update(self) -> None:
        match self.state:
            case State.IDLE:
                self.update_idle()
            case State.WALK:
                self.update_walk()
            case State.JUMP:
                self.update_jump()

        match self.state:  # Now do the work:
            case State.IDLE:
                self.act_idle()
            case State.WALK:
                self.act_walk()
            case State.JUMP:
                self.act_jump()

    def update_idle(self) -> None:
        if not self.player.grounded:
            self.state = State.JUMP
            self.player.color = "red"
        elif self.player.moving:
            self.state = State.WALK
            self.player.color = "blue"
            self.player.dust = True

    def act_idle(self) -> None:
        self.player.vx = SPEED * self.player.keys.axis
        if self.player.keys.pressed("jump"):
            self.player.jump()

    def update_walk(self) -> None:
        if not self.player.grounded:
            self.player.dust = False
            self.state = State.JUMP
            self.player.color = "red"
        elif not self.player.moving:
            self.player.dust = False
            self.state = State.IDLE
            self.player.color = "gray"

    def act_walk(self) -> None:
        self.player.vx = SPEED * self.player.keys.axis
        if self.player.keys.pressed("jump"):
            self.player.jump()

    def update_jump(self) -> None:
        if self.player.grounded:
            if self.player.moving:
                self.state = State.WALK
                self.player.color = "blue"
                self.player.dust = True
            else:
                self.state = State.IDLE
                self.player.color = "gray"

    def act_jump(self) -> None:
        self.player.vx = SPEED * self.player.keys.axis
