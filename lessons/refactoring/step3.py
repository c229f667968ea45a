"""Step 3: a class for each state."""

from __future__ import annotations

from abc import ABC, abstractmethod

from lessons import Player

SPEED = 5


class State(ABC):
    def __init__(self, player: Player) -> None:
        self.player = player

    def enter(self) -> None:
        pass

    @abstractmethod
    def update(self, machine: Controller) -> None:
        """Choose the next state, if it is time."""

    @abstractmethod
    def act(self) -> None:
        """Do this tick's work."""

    def exit(self) -> None:
        pass


class Idle(State):
    def enter(self) -> None:
        self.player.color = "gray"

    def update(self, machine: Controller) -> None:
        if not self.player.grounded:
            machine.transition_to(machine.jump)
        elif self.player.moving:
            machine.transition_to(machine.walk)

    def act(self) -> None:
        self.player.vx = SPEED * self.player.keys.axis
        if self.player.keys.pressed("jump"):
            self.player.jump()


class Walk(State):
    def enter(self) -> None:
        self.player.color = "blue"
        self.player.dust = True

    def update(self, machine: Controller) -> None:
        if not self.player.grounded:
            machine.transition_to(machine.jump)
        elif not self.player.moving:
            machine.transition_to(machine.idle)

    def act(self) -> None:
        self.player.vx = SPEED * self.player.keys.axis
        if self.player.keys.pressed("jump"):
            self.player.jump()

    def exit(self) -> None:
        self.player.dust = False


class Jump(State):
    def enter(self) -> None:
        self.player.color = "red"

    def update(self, machine: Controller) -> None:
        if self.player.grounded:
            if self.player.moving:
                machine.transition_to(machine.walk)
            else:
                machine.transition_to(machine.idle)

    def act(self) -> None:
        self.player.vx = SPEED * self.player.keys.axis


class Controller:
    def __init__(self, player: Player) -> None:
        self.idle = Idle(player)
        self.walk = Walk(player)
        self.jump = Jump(player)
        self.state: State = self.idle
        self.state.enter()

    def update(self) -> None:
        match self.state:
            case Idle():
                self.idle.update(self)
            case Walk():
                self.walk.update(self)
            case Jump():
                self.jump.update(self)

        match self.state:  # Now do the work:
            case Idle():
                self.idle.act()
            case Walk():
                self.walk.act()
            case Jump():
                self.jump.act()

    def transition_to(self, state: State) -> None:
        match self.state:
            case Walk():
                self.walk.exit()
        self.state = state
        match state:
            case Idle():
                self.idle.enter()
            case Walk():
                self.walk.enter()
            case Jump():
                self.jump.enter()
