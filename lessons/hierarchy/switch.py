"""A flat machine: each state lists all its ways out."""

from enum import Enum, auto

from lessons import Acrobat

SPEED = 4


class State(Enum):
    IDLE = auto()
    WALK = auto()
    DUCK = auto()
    JUMP = auto()
    GLIDE = auto()
    DIVE = auto()


class Controller:
    def __init__(self, player: Acrobat) -> None:
        self.player = player
        self.change(State.IDLE)

    def update(self) -> None:
        player, keys = self.player, self.player.keys
        match self.state:
            case State.IDLE:
                if keys.held("down"):
                    self.change(State.DUCK)
                elif keys.axis:
                    self.change(State.WALK)
                elif keys.held("jump"):
                    self.change(State.JUMP)
            case State.WALK:
                player.vx = SPEED * keys.axis
                if not keys.axis:
                    self.change(State.IDLE)
                elif keys.held("jump"):
                    self.change(State.JUMP)
            case State.DUCK:
                if not keys.held("down"):
                    self.change(State.IDLE)
                elif keys.held("jump"):
                    self.change(State.JUMP)
            case State.JUMP:
                falling = player.vy < 0
                if falling and keys.pressed("down"):
                    self.change(State.DIVE)
                elif falling and keys.pressed("action"):
                    self.change(State.GLIDE)
                elif player.grounded:
                    self.change(State.IDLE)
            case State.GLIDE:
                player.vy = -1
                if player.grounded:
                    self.change(State.IDLE)
            case State.DIVE:
                if player.grounded and keys.held("down"):
                    self.change(State.DUCK)
                elif player.grounded:
                    self.change(State.IDLE)

    def change(self, state: State) -> None:
        player = self.player
        self.state = state
        player.pose = "stand"
        match state:
            case State.IDLE:
                player.color = "gray"
                player.vx = 0
            case State.WALK:
                player.color = "blue"
            case State.DUCK:
                player.color = "green"
                player.pose = "crouch"
            case State.JUMP:
                player.color = "red"
                player.pose = "windup"
                player.jump()
            case State.GLIDE:
                player.color = "orange"
                player.pose = "windup"
            case State.DIVE:
                player.color = "purple"
                player.pose = "windup"
                player.vx = 0
                player.vy = -6
