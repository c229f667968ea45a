"""A class for each state, and a machine to swap them."""

from __future__ import annotations

from abc import ABC, abstractmethod

from lessons import Acrobat as Player

SPEED = 5
FULL = 45
SPRING = 7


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
        elif self.player.keys.held("down"):
            machine.transition_to(machine.duck)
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
        elif self.player.keys.held("down"):
            machine.transition_to(machine.duck)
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
            if self.player.keys.held("down"):
                machine.transition_to(machine.duck)
            elif self.player.moving:
                machine.transition_to(machine.walk)
            else:
                machine.transition_to(machine.idle)

    def act(self) -> None:
        self.player.vx = SPEED * self.player.keys.axis


class Duck(State):
    charge = 0

    def enter(self) -> None:
        self.player.color = "green"
        self.player.pose = "crouch"
        self.player.vx = 0

    def update(self, machine: StateMachine) -> None:
        if self.player.keys.held("down"):
            return
        if self.charge == FULL:
            self.player.vy = SPRING
            machine.transition_to(machine.jump)
        elif self.player.keys.axis:
            machine.transition_to(machine.walk)
        else:
            machine.transition_to(machine.idle)

    def act(self) -> None:
        self.charge = min(self.charge + 1, FULL)
        self.player.power = self.charge / FULL

    def exit(self) -> None:
        self.charge = 0
        self.player.pose = "stand"
        self.player.power = 0


class StateMachine:
    def __init__(self, player: Player) -> None:
        self.idle = Idle(player)
        self.walk = Walk(player)
        self.jump = Jump(player)
        self.duck = Duck(player)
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
