"""What states share is said once, in a superstate."""

from __future__ import annotations

from lessons import Acrobat

SPEED = 4


class State:
    def __init__(self, player: Acrobat) -> None:
        self.player = player
        self.keys = player.keys

    def enter(self) -> None:
        pass

    def update(self) -> State | None:
        """Return the next state, or None to stay."""
        return None

    def exit(self) -> None:
        pass

    def enter_superstate(self) -> None:
        pass

    def exit_superstate(self) -> None:
        pass


class OnGround(State):
    def update(self) -> State | None:
        if self.keys.held("jump"):
            return Jump(self.player)
        return None


class Idle(OnGround):
    def enter(self) -> None:
        self.player.color = "gray"
        self.player.vx = 0

    def update(self) -> State | None:
        if self.keys.held("down"):
            return Duck(self.player)
        if self.keys.axis:
            return Walk(self.player)
        return super().update()


class Walk(OnGround):
    def enter(self) -> None:
        self.player.color = "blue"

    def update(self) -> State | None:
        self.player.vx = SPEED * self.keys.axis
        if not self.keys.axis:
            return Idle(self.player)
        return super().update()


class Duck(OnGround):
    def enter(self) -> None:
        self.player.color = "green"
        self.player.pose = "crouch"

    def update(self) -> State | None:
        if not self.keys.held("down"):
            return Idle(self.player)
        return super().update()

    def exit(self) -> None:
        self.player.pose = "stand"


class InAir(State):
    def enter_superstate(self) -> None:
        self.player.pose = "windup"

    def update(self) -> State | None:
        if self.player.grounded:
            return Idle(self.player)
        return None

    def exit_superstate(self) -> None:
        self.player.pose = "stand"


class Jump(InAir):
    def enter(self) -> None:
        self.player.color = "red"
        self.player.jump()

    def update(self) -> State | None:
        if self.player.vy < 0:
            if self.keys.pressed("down"):
                return Dive(self.player)
            if self.keys.pressed("action"):
                return Glide(self.player)
        return super().update()


class Glide(InAir):
    def enter(self) -> None:
        self.player.color = "orange"

    def update(self) -> State | None:
        self.player.vy = -1
        return super().update()


class Dive(InAir):
    def enter(self) -> None:
        self.player.color = "purple"
        self.player.vx = 0
        self.player.vy = -6

    def update(self) -> State | None:
        if self.player.grounded and self.keys.held("down"):
            return Duck(self.player)
        return super().update()


class Controller:
    def __init__(self, player: Acrobat) -> None:
        self.state: State = Idle(player)
        self.state.enter_superstate()
        self.state.enter()

    def update(self) -> None:
        next_state = self.state.update()
        if next_state is not None:
            self.change(next_state)

    def change(self, new: State) -> None:
        old = self.state
        crosses = type(old).__base__ != type(new).__base__
        old.exit()
        if crosses:
            old.exit_superstate()
        self.state = new
        if crosses:
            new.enter_superstate()
        new.enter()
