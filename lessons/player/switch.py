"""One variable, and a match on it for each job."""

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
        player = self.player
        match self.state:
            case State.IDLE:
                if not player.grounded:
                    self.state = State.JUMP
                    player.color = "red"
                elif player.moving:
                    self.state = State.WALK
                    player.color = "blue"
                    player.dust = True
            case State.WALK:
                if not player.grounded:
                    player.dust = False
                    self.state = State.JUMP
                    player.color = "red"
                elif not player.moving:
                    player.dust = False
                    self.state = State.IDLE
                    player.color = "gray"
            case State.JUMP:
                if player.grounded:
                    if player.moving:
                        self.state = State.WALK
                        player.color = "blue"
                        player.dust = True
                    else:
                        self.state = State.IDLE
                        player.color = "gray"

        match self.state:  # Now do the work:
            case State.IDLE:
                player.vx = SPEED * player.keys.axis
                if player.keys.pressed("jump"):
                    player.jump()
            case State.WALK:
                player.vx = SPEED * player.keys.axis
                if player.keys.pressed("jump"):
                    player.jump()
            case State.JUMP:
                player.vx = SPEED * player.keys.axis
