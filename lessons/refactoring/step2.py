"""Step 2: each way in and out is written once."""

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
        self.enter_idle()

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

    def transition_to(self, state: State) -> None:
        match self.state:
            case State.WALK:
                self.exit_walk()
        self.state = state
        match state:
            case State.IDLE:
                self.enter_idle()
            case State.WALK:
                self.enter_walk()
            case State.JUMP:
                self.enter_jump()

    def enter_idle(self) -> None:
        self.player.color = "gray"

    def update_idle(self) -> None:
        if not self.player.grounded:
            self.transition_to(State.JUMP)
        elif self.player.moving:
            self.transition_to(State.WALK)

    def act_idle(self) -> None:
        self.player.vx = SPEED * self.player.keys.axis
        if self.player.keys.pressed("jump"):
            self.player.jump()

    def enter_walk(self) -> None:
        self.player.color = "blue"
        self.player.dust = True

    def update_walk(self) -> None:
        if not self.player.grounded:
            self.transition_to(State.JUMP)
        elif not self.player.moving:
            self.transition_to(State.IDLE)

    def act_walk(self) -> None:
        self.player.vx = SPEED * self.player.keys.axis
        if self.player.keys.pressed("jump"):
            self.player.jump()

    def exit_walk(self) -> None:
        self.player.dust = False

    def enter_jump(self) -> None:
        self.player.color = "red"

    def update_jump(self) -> None:
        if self.player.grounded:
            if self.player.moving:
                self.transition_to(State.WALK)
            else:
                self.transition_to(State.IDLE)

    def act_jump(self) -> None:
        self.player.vx = SPEED * self.player.keys.axis
