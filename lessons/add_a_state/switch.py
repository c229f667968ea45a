"""One variable, and a match on it for each job."""

from enum import Enum, auto

from lessons import Acrobat as Player

SPEED = 5
FULL = 45
SPRING = 7


class State(Enum):
    IDLE = auto()
    WALK = auto()
    JUMP = auto()
    DUCK = auto()


class Controller:
    def __init__(self, player: Player) -> None:
        self.player = player
        self.state = State.IDLE
        self.charge = 0
        player.color = "gray"

    def update(self) -> None:
        player = self.player
        match self.state:
            case State.IDLE:
                if not player.grounded:
                    self.state = State.JUMP
                    player.color = "red"
                elif player.keys.held("down"):
                    self.start_duck()
                elif player.moving:
                    self.state = State.WALK
                    player.color = "blue"
                    player.dust = True
            case State.WALK:
                if not player.grounded:
                    player.dust = False
                    self.state = State.JUMP
                    player.color = "red"
                elif player.keys.held("down"):
                    player.dust = False
                    self.start_duck()
                elif not player.moving:
                    player.dust = False
                    self.state = State.IDLE
                    player.color = "gray"
            case State.JUMP:
                if player.grounded:
                    if player.keys.held("down"):
                        self.start_duck()
                    elif player.moving:
                        self.state = State.WALK
                        player.color = "blue"
                        player.dust = True
                    else:
                        self.state = State.IDLE
                        player.color = "gray"
            case State.DUCK:
                if player.keys.held("down"):
                    pass
                elif self.charge == FULL:
                    player.vy = SPRING
                    self.stop_duck()
                    self.state = State.JUMP
                    player.color = "red"
                elif player.keys.axis:
                    self.stop_duck()
                    self.state = State.WALK
                    player.color = "blue"
                    player.dust = True
                else:
                    self.stop_duck()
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
            case State.DUCK:
                self.charge = min(self.charge + 1, FULL)
                player.power = self.charge / FULL

    def start_duck(self) -> None:
        self.state = State.DUCK
        self.player.color = "green"
        self.player.pose = "crouch"
        self.player.vx = 0

    def stop_duck(self) -> None:
        self.charge = 0
        self.player.pose = "stand"
        self.player.power = 0
