"""Two enemies. A stun lasts the same time for each."""

from __future__ import annotations

from .scene import Yard, Zombie

STUN_TICKS = 90


class State:
    def enter(self, enemy: Enemy) -> None:
        pass

    def update(self, enemy: Enemy, hit: bool) -> None:
        pass


class Awake(State):
    def enter(self, enemy: Enemy) -> None:
        enemy.body.color = "green"
        enemy.body.pose = "stand"

    def update(self, enemy: Enemy, hit: bool) -> None:
        if hit:
            enemy.change(enemy.stunned)


class Stunned(State):
    def __init__(self) -> None:
        self.ticks_left = 0

    def enter(self, enemy: Enemy) -> None:
        enemy.body.color = "purple"
        enemy.body.pose = "hurt"
        self.ticks_left = STUN_TICKS

    def update(self, enemy: Enemy, hit: bool) -> None:
        self.ticks_left -= 1
        if self.ticks_left <= 0:
            enemy.change(enemy.awake)


class Enemy:
    awake = Awake()

    def __init__(self, body: Zombie) -> None:
        self.stunned = Stunned()
        self.body = body
        self.change(self.awake)

    def change(self, state: State) -> None:
        self.state = state
        state.enter(self)

    def update(self, hit: bool) -> None:
        self.state.update(self, hit)


class Controller:
    def __init__(self, yard: Yard) -> None:
        self.keys = yard.keys
        self.a = Enemy(yard.a)
        self.b = Enemy(yard.b)

    @property
    def state(self) -> dict[str, State]:
        return {
            "A": self.a.state,
            "B": self.b.state,
        }

    def update(self) -> None:
        self.a.update(self.keys.pressed("stun A"))
        self.b.update(self.keys.pressed("stun B"))
