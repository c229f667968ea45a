"""The keys choose a state; a match dresses it."""

from enum import Enum, auto

from lessons import Acrobat

ATTACK_TICKS = 30


class State(Enum):
    IDLE = auto()
    WALK = auto()
    RUN = auto()
    ATTACK = auto()


class Controller:
    def __init__(self, player: Acrobat) -> None:
        self.player = player
        self.state = State.IDLE
        self.previous: State | None = None
        self.speed = 0
        self.attack_timer = 0
        player.color = "gray"

    def update(self) -> None:
        keys = self.player.keys
        if self.attack_timer == 0:
            if keys.held("action"):
                self.change_state(State.ATTACK)
            elif keys.axis and keys.held("down"):
                self.change_state(State.RUN)
            elif keys.axis:
                self.change_state(State.WALK)
            else:
                self.change_state(State.IDLE)
        self.player.vx = self.speed * keys.axis
        if self.attack_timer > 0:
            self.attack_timer -= 1

    def change_state(self, state: State) -> None:
        if state is self.state:
            return
        self.previous = self.state
        self.state = state
        player = self.player
        player.dust = state is State.RUN
        player.pose = "stand"
        match state:
            case State.IDLE:
                player.color, self.speed = "gray", 0
            case State.WALK:
                player.color, self.speed = "blue", 3
            case State.RUN:
                player.color, self.speed = "green", 7
            case State.ATTACK:
                player.color, self.speed = "red", 0
                player.pose = "strike"
                self.attack_timer = ATTACK_TICKS
