"""Unpaired hooks, lost requests and code out of turn: in a controller, and in a game's loop."""

import re

import pytest

from tests.commands.running import run
from tests.helpers import write
from visualizer.sources import LESSONS

HEAD = """\
class Controller:
    def __init__(self, player):
        self.player, self.keys = player, player.keys
"""
CASES = {
    "entered-again": (
        """
            self.state = STAND
            GROUND.enter(); STAND.enter()
        def update(self):
            if new := self.state.parent.update(self) or self.state.update(self):
                old = self.state
                old.exit()
                if old.parent is not new.parent: old.parent.exit()
                self.state = new
                if FAULT or old.parent is not new.parent: new.parent.enter()  # here
                new.enter()
    class Base:
        def enter(self): pass
        def exit(self): self.left = True
        def update(self, c): pass
    class Ground(Base):
        def update(self, c):
            if c.keys.pressed("down"): return STAND
    GROUND = Ground()
    class Stand(Base):
        parent = GROUND
        def update(self, c):
            if c.keys.pressed("action"): return WALK
    class Walk(Base):
        parent = GROUND
    STAND, WALK = Stand(), Walk()
        """,
        ("FAULT or ", ""),
    ),
    "left-on-stack": (
        """
            self.state = [Title()]
        def update(self):
            self.state[-1].update(self)
    class Title:
        def update(self, c):
            if c.keys.pressed("action"): c.state.append(World())
    class World:
        def update(self, c):
            if c.keys.pressed("action"):
                c.state.pop()
                c.state.append(Title())  # here
        """,
        ("pop()", "clear()"),
    ),
    "back-to-itself": (
        """
            self.state, self.previous, self.timer = "idle", "idle", 0
        def update(self):
            if self.keys.pressed("action"):
                if FAULT or self.state != "stun": self.previous = self.state
                self.state, self.timer = "stun", 5
            elif self.state == "stun":
                self.timer -= 1
                if self.timer <= 0:
                    self.state = self.previous  # here
        """,
        ("FAULT or ", ""),
    ),
    "entered-too-early": (
        """
            self.state = "idle"
        def on_enter_idle(self): pass
        def on_enter_land(self): self.send("recover")
        def send(self, event):
            table = {("idle", "hit"): "land", ("land", "recover"): "idle"}
            if target := table.get((self.state, event)):
                getattr(self, "on_enter_" + target)()
                self.state = target  # here
        def update(self):
            if self.keys.pressed("action"): self.send("hit")
        """,
        ('getattr(self, "on', 'self.state = target; return getattr(self, "on'),
    ),
    "outlives-state": (
        """
            self.listeners, self.state = [], Menu()
            self.state.enter(self)
        def show(self, view):
            self.state.exit(self)
            self.state = view
            view.enter(self)
        def update(self):
            for listener in self.listeners[:] if self.keys.pressed("action") else (): listener()
            self.state.update(self)
    class View:
        def enter(self, c): self.c, self.ticks = c, 0
        def exit(self, c): pass
        def update(self, c): pass
    class Menu(View):
        def enter(self, c): self.c = c; c.listeners.append(self.start)
        def exit(self, c): c.player.dust = False
        def start(self): self.c.show(Play())  # here
    class Play(View):
        def update(self, c):
            self.ticks += 1
            if self.ticks > 1: c.show(Over())
    class Over(View): pass
        """,
        ("c.player.dust = False", "c.listeners.clear()"),
    ),
    "missed-press": (
        """
            self.state = "idle"
        def update(self): pass
        def fixed_update(self):
            if self.state == "idle":
                if self.keys.pressed("action"):  # here
                    self.state = "done"
        """,
        ("pass\n    def fixed_update(self):\n", "\n"),
    ),
}
LOOP = """
import time
class Keys:
    def pressed(self, key): return key == "action" and tick % 4 == 1 and tick < 10
class Player:
    keys = Keys()
controller = Controller(Player())
for tick in range(30):
    controller.update()
    time.sleep(1 / 60)
"""


def source(code, is_faulty):
    text, (old, new) = CASES[code]
    text = (
        "FAULT = True\n"
        + HEAD
        + re.sub(r"(?m)^    ", "", text).strip("\n ").join(["        ", "\n"])
    )
    assert old in text
    return text if is_faulty else text.replace(old, new)


def expected(code, text, is_faulty):
    lines = enumerate(text.split("\n"), 1)
    return [(code, number) for number, line in lines if "# here" in line and is_faulty]


def found(*arguments):
    return [(row["code"], row["line"]) for row in run("check", *arguments, "--json").rows]


@pytest.mark.parametrize("is_faulty", [True, False])
@pytest.mark.parametrize("code", CASES)
def test_in_a_controller(tmp_path, code, is_faulty):
    text = source(code, is_faulty)
    assert found(write(tmp_path, text)) == expected(code, text, is_faulty)


@pytest.mark.parametrize("is_faulty", [True, False])
@pytest.mark.parametrize("code", [code for code in CASES if code != "missed-press"])
def test_in_a_game_that_is_played(tmp_path, code, is_faulty):
    text = (source(code, is_faulty) + LOOP).replace("Controller", "Game")
    path = write(tmp_path, text)
    assert found(path) == []
    rows = found(path, "--keys", "wait:30")
    assert [code for code, _ in rows] == [code] * is_faulty


@pytest.mark.parametrize(
    ("line", "is_found"),
    [("vx = 0", True), ("vx = min(self.player.vx, 3)", False), ("x = 0", False)],
)
def test_a_controller_that_always_overwrites_a_states_work(tmp_path, line, is_found):
    text = (LESSONS / "player/pattern.py").read_text("utf-8")
    text = text.replace(
        "        self.machine.start()", "        self.machine.start(); self.player = player"
    )
    codes = [code for code, _ in found(write(tmp_path, f"{text}        self.player.{line}\n"))]
    assert codes == ["overwritten"] * is_found
