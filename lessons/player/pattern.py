"""A class for each state, and a machine to swap them."""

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
    def update(self, machine: StateMachine) -> None:
        """Choose the next state, if it is time."""

    @abstractmethod
    def act(self) -> None:
        """Do this tick's work."""

    def exit(self) -> None:
        pass


class Idle(State):
    def enter(self) -> None:
        self.player.color = "gray"

    def update(self, machine: StateMachine) -> None:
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

    def update(self, machine: StateMachine) -> None:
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

    def update(self, machine: StateMachine) -> None:
        if self.player.grounded:
            if self.player.moving:
                machine.transition_to(machine.walk)
            else:
                machine.transition_to(machine.idle)

    def act(self) -> None:
        self.player.vx = SPEED * self.player.keys.axis


class StateMachine:
    def __init__(self, player: Player) -> None:
        self.idle = Idle(player)
        self.walk = Walk(player)
        self.jump = Jump(player)
        self.current: State = self.idle

    def start(self) -> None:
        self.current.enter()

    def transition_to(self, state: State) -> None:
        self.current.exit()
        self.current = state
        state.enter()

    def update(self) -> None:
        self.current.update(self)
        self.current.act()


class Controller:
    def __init__(self, player: Player) -> None:
        self.machine = StateMachine(player)
        self.machine.start()

    @property
    def state(self) -> State:
        return self.machine.current

    def update(self) -> None:
        self.machine.update()
