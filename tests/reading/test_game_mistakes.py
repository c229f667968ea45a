"""In a game, the source shows a state's work that is overwritten, and a press that is missed."""

import pytest

from tests.reading.helpers import read_all


def mistakes(text):
    """The code of each mistake, and the text of its line."""
    machines = read_all(text)
    assert machines
    lines = text.splitlines()
    return [(m.code, lines[m.place.line - 1].strip()) for one in machines for m in one.mistakes]


OBJECTS = """
    import pygame
    class Walk:
        def update(self, hero):
            if hero.dashing: hero.state = Dash()
    class Dash:
        def update(self, hero):
            hero.vx = 12
            AFTER
            if hero.tired: hero.state = Walk()
    class Hero:
        def __init__(self): self.state, self.vx, self.x = Walk(), 0, 0
        def move(self): self.x += self.vx
        def step(self): self.move()
        def axis(self): return 1
        def update(self):
            self.state.update(self)
            BETWEEN
            LINE
            self.move()
    Hero().update()
"""


def objects(after="pass", between="pass", line="self.vx = self.axis() * 4"):
    return OBJECTS.replace("AFTER", after).replace("BETWEEN", between).replace("LINE", line)


def test_a_line_that_always_replaces_a_states_field_is_found():
    assert mistakes(objects()) == [("overwritten", "self.vx = self.axis() * 4")]


@pytest.mark.parametrize(
    "change",
    [
        {"after": "hero.x += hero.vx"},
        {"after": "hero.step()"},
        {"between": "self.move()"},
        {"between": "self.step()"},
        {"between": "self.engine.update()"},
        {"between": "if self.dashing: return"},
        {"line": "self.vx = self.vx * 0.9"},
        {"line": "self.vx *= 0.9"},
        {"line": "if self.grounded: self.vx = 0"},
        {"line": "self.shadow.vx = 0"},
        {"line": "self.vx = self.engine.speed()"},
    ],
    ids=str,
)
def test_a_field_that_may_be_read_or_kept_is_not(change):
    assert mistakes(objects(**change)) == []


HOOKS = """
    import pygame
    class Walk:
        def enter(self, hero): pass
        def update(self, hero):
            if hero.dashing: hero.change(Dash())
    class Dash:
        def enter(self, hero): hero.vx = 12
        def update(self, hero):
            if hero.tired: hero.change(Walk())
    class Hero:
        def __init__(self): self.state, self.vx, self.x = Walk(), 0, 0
        def change(self, state):
            self.state = state
            state.enter(self)
        def update(self):
            self.state.update(self)
            keys = pygame.key.get_pressed()
            self.vx = 4 * keys[pygame.K_RIGHT]
            self.x += self.vx
    hero = Hero()
    while True:
        hero.update()
"""


def test_an_enter_hook_counts_if_only_that_update_leads_to_it():
    assert mistakes(HOOKS) == [("overwritten", "self.vx = 4 * keys[pygame.K_RIGHT]")]
    assert mistakes(HOOKS + "        if hit: hero.change(Dash())") == []


BRANCHES = """
    class Hero:
        def __init__(self): self.state, self.vx = "walk", 0
        def update(self, axis):
            if self.state == "walk":
                if self.dashing: self.state = "dash"
            elif self.state == "dash":
                self.vx = 12
                if self.tired: self.state = "walk"
                {}
            self.vx = axis * 4
"""


def test_a_branch_for_a_state_is_that_states_code():
    assert mistakes(BRANCHES.format("")) == [("overwritten", "self.vx = axis * 4")]
    assert mistakes(BRANCHES.format("return")) == []


ARCADE = """
    import arcade
    class Game(arcade.Window):
        def __init__(self): self.state, self.jump = "idle", False
        def on_key_press(self, key, modifiers): self.jump = True
        def {clearing}(self, *_): self.jump = False
        def {testing}(self, seconds): self.think()
        def think(self):
            if self.state == "idle" and self.jump: self.state = "jump"; {taken}
            elif self.state == "jump" and self.grounded: self.state = "idle"
"""


@pytest.mark.parametrize(
    ("clearing", "testing", "taken", "count"),
    [
        ("on_update", "on_fixed_update", "", 1),
        ("on_key_release", "on_fixed_update", "", 0),
        ("on_update", "on_draw", "", 0),
        ("reset", "on_fixed_update", "self.jump = False", 0),
    ],
)
def test_a_press_that_arcades_fixed_update_can_miss(clearing, testing, taken, count):
    found = mistakes(ARCADE.format(clearing=clearing, testing=testing, taken=taken))
    assert [code for code, _ in found] == ["missed-press"] * count


PYGAME = """
    import pygame
    state, lag = "idle", 0
    while True:
        keys = pygame.key.{asking}()
        lag += clock.tick()
        {loop}:
            if state == "idle" and keys[pygame.K_SPACE]: state = "jump"
            elif state == "jump" and grounded: state = "idle"
            lag -= STEP
"""


@pytest.mark.parametrize(
    ("asking", "loop", "count"),
    [
        ("get_just_pressed", "while lag >= STEP", 1),
        ("get_pressed", "while lag >= STEP", 0),
        ("get_just_pressed", "for _ in range(4)", 0),
    ],
)
def test_a_press_that_a_loop_which_catches_up_can_miss(asking, loop, count):
    found = mistakes(PYGAME.format(asking=asking, loop=loop))
    assert [code for code, _ in found] == ["missed-press"] * count
