"""A label says all that must hold, and no two ways out of a state read alike."""

import textwrap

import pytest

from tests.reading.helpers import read, read_all
from visualizer.reading import read_machines
from visualizer.sources import LESSONS, read_program

HEAD = 'class Game:\n    def __init__(self):\n        self.state = "menu"\n'


def ways_out(tmp_path, body, state="Menu"):
    path = tmp_path / "game.py"
    lines = [
        "def update(self, pos, key):",
        '    if self.state == "play":',
        '        self.state = "menu"',
    ]
    lines += ['    elif self.state == "menu":', *(f"        {line}" for line in body.splitlines())]
    path.write_text(HEAD + "".join(f"    {line}\n" for line in lines), encoding="utf-8")
    [machine] = read_machines(read_program(path).sources)
    return [(edge.target, edge.label) for edge in machine.edges if edge.source == state]


@pytest.mark.parametrize("side", ["switch", "pattern"])
def test_charge_is_left_only_when_the_key_is_let_go(side):
    [path] = LESSONS.rglob(f"hero/{side}.py")
    [machine] = read_machines(read_program(path).sources)
    labels = {edge.target: edge.label for edge in machine.edges if edge.source == "Charge"}
    assert labels["Dash"] == "not action held, charge == FULL"
    assert labels["Attack"] == "not action held, charge != FULL"


def test_an_earlier_test_is_left_out_only_if_it_leads_to_another_way_out(tmp_path):
    body = (
        "if self.busy:\n    self.count += 1\n"
        'elif self.won:\n    self.state = "end"\n'
        'elif self.ready:\n    self.state = "play"'
    )
    assert ways_out(tmp_path, body) == [("End", "not busy, won"), ("Play", "not busy, ready")]


@pytest.mark.parametrize(
    ("body", "label"),
    [
        ('if key == "a":\n    self.n = 1\nelif key == "b":\n    self.state = "play"', "b"),
        (
            "if self.age < 5:\n    self.n = 1\nelif self.age < 9:\n    self.n = 2\n"
            'else:\n    self.state = "play"',
            "age >= 9",
        ),
    ],
)
def test_an_earlier_test_that_the_label_rules_out_is_left_out(tmp_path, body, label):
    assert ways_out(tmp_path, body) == [("Play", label)]


def test_objects_are_named_where_the_same_is_asked_of_each(tmp_path):
    body = (
        'if self.start.is_clicked(pos):\n    self.state = "play"\n'
        'if self.leave.is_clicked(pos):\n    self.state = "end"'
    )
    assert ways_out(tmp_path, body) == [
        ("Play", "start.is_clicked(pos)"),
        ("End", "leave.is_clicked(pos)"),
    ]


def test_a_machine_has_only_the_members_of_a_shared_enum_that_it_takes(tmp_path):
    source = "from enum import Enum\nclass Mood(Enum):\n    IDLE = 1\n    HURT = 2\n    FLY = 3\n"
    for name, member in (("Bat", "FLY"), ("Rat", "HURT")):
        source += (
            f"class {name}:\n    def __init__(self):\n        self.state = Mood.IDLE\n"
            "    def update(self, hit):\n        if self.state is Mood.IDLE and hit:\n"
            f"            self.state = Mood.{member}\n        elif self.state is Mood.{member}:\n"
            "            self.state = Mood.IDLE\n"
        )
    (path := tmp_path / "game.py").write_text(source, encoding="utf-8")
    machines = read_machines(read_program(path).sources)
    states = {machine.name: [state.name for state in machine.states] for machine in machines}
    assert states == {"Bat.state": ["Idle", "Fly"], "Rat.state": ["Idle", "Hurt"]}


def test_a_call_after_a_change_leaves_from_the_new_state(tmp_path):
    body = 'if key:\n    self.state = "play"\n    self.judge()'
    ways_out(tmp_path, body)
    judge = '    def judge(self):\n        if self.points > 3:\n            self.state = "end"\n'
    path = tmp_path / "game.py"
    path.write_text(path.read_text(encoding="utf-8") + judge, encoding="utf-8")
    [machine] = read_machines(read_program(path).sources)
    assert [edge.source for edge in machine.edges if edge.target == "End"] == ["Play"]


@pytest.mark.parametrize(
    ("test", "label"),
    [
        ("self.hero.rect.y > brick.rect.y", "hero.y > brick.y"),
        ("self.rect.y > brick.rect.y", "y > brick.y"),
        ("self.rect.y > self.rect.x", "y > x"),
    ],
)
def test_the_two_sides_of_a_comparison_do_not_read_alike(tmp_path, test, label):
    assert ways_out(tmp_path, f'if {test}:\n    self.state = "play"') == [("Play", label)]


def test_a_digit_key_is_not_taken_for_a_number(tmp_path):
    assert ways_out(tmp_path, 'if key == K_2:\n    self.state = "play"') == [("Play", "K_2")]


@pytest.mark.parametrize(
    "closing",
    [
        "if event.type == pygame.QUIT:\n    return\nif",
        "if event.type == QUIT or self.is_over:\n    self.running = False\nelif",
    ],
)
def test_a_label_does_not_say_that_the_window_is_still_open(tmp_path, closing):
    body = f'{closing} self.ready:\n    self.state = "play"'
    assert ways_out(tmp_path, body) == [("Play", "ready")]


def test_a_built_in_function_is_not_written_like_a_key(tmp_path):
    body = 'if hasattr(self, "buttons"):\n    self.state = "play"'
    assert ways_out(tmp_path, body) == [("Play", "hasattr('buttons')")]


def test_the_state_of_another_class_has_its_class_s_name(tmp_path):
    path = tmp_path / "game.py"
    path.write_text(
        HEAD + "    def update(self):\n"
        '        if self.state == "menu" and self.ready:\n            self.state = "play"\n'
        "class Level:\n"
        '    def __init__(self):\n        self.state, self.game = "frozen", Game()\n'
        "    def update(self):\n"
        '        if self.state != "frozen":\n            self.game.update()\n',
        encoding="utf-8",
    )
    [edge] = next(m for m in read_machines(read_program(path).sources) if m.edges).edges
    assert edge.label == "Level.state != frozen, ready"
    assert [o.name for guard in edge.guards for o in guard.operands] == ["Level.state", "ready"]


JUMP = """
def jump(self, key):
    if key:
        self.state = "play"
"""


def with_jump(tmp_path, body):
    """The edges out of Menu, where `body` calls a method that makes the only request."""
    ways_out(tmp_path, body)
    path = tmp_path / "game.py"
    path.write_text(path.read_text("utf-8") + textwrap.indent(JUMP, "    "), "utf-8")
    [machine] = read_machines(read_program(path).sources)
    return [(edge.label, len(edge.guards)) for edge in machine.edges if edge.source == "Menu"]


@pytest.mark.parametrize(
    ("body", "edges"),
    [
        ("if self.a:\n J\nelif self.b:\n J\nelse:\n J", [("key", 1)]),
        ("if self.a:\n J\nJ", [("key", 1)]),
        ("if self.a:\n J\nif self.a:\n J", [("a, key", 1)]),
        ("if self.a:\n J\nelif self.b:\n J", [("a, key", 2), ("b, key", 3)]),
        ("if self.a.on:\n J\nif not self.b.on:\n J", [("on, key", 2), ("not on, key", 2)]),
    ],
)
def test_a_test_is_left_out_if_the_request_is_reached_either_way(tmp_path, body, edges):
    assert with_jump(tmp_path, body.replace("J", "self.jump(key)")) == edges


def test_a_shared_function_changes_only_the_object_that_it_is_given():
    text = """
        def drop(sprite):
            if sprite.y > 0:
                sprite.state = "fall"
        class Hero:
            def __init__(self): self.state = "walk"
            def update(self):
                if self.state == "walk" and self.tired: drop(self)
                elif self.state == "fall": self.state = "walk"
        class Star:
            def __init__(self): self.state = "shine"
            def update(self):
                if self.state == "shine" and self.old: drop(self)
                elif self.state == "fall": self.state = "shine"
        for sprite in (Hero(), Star()):
            sprite.update()
    """
    machines = read_all(text)
    falls = {m.name: [e.label for e in m.edges if e.target == "Fall"] for m in machines}
    assert falls == {"Hero.state": ["tired, y > 0"], "Star.state": ["old, y > 0"]}


def test_the_click_that_started_a_screens_loop_is_in_no_label_of_its_sprites():
    text = """
        import pygame
        class Hero:
            def __init__(self): self.state = "walk"
            def update(self):
                if self.state == "walk" and self.tired: self.state = "rest"
                elif self.state == "rest": self.state = "walk"
        def play(hero):
            while True:
                if not hero.frozen:
                    hero.update()
                pygame.display.flip()
        while True:
            if pygame.mouse.get_pressed():
                play(Hero())
    """
    machine = read(text)
    assert [edge.label for edge in machine.edges] == ["not frozen, tired", "not frozen"]


def test_one_call_that_runs_several_methods_names_the_class_of_each():
    text = """
        class Portal:
            def use(self, game): game.state = "play"
        class Stall:
            def use(self, game): game.state = "shop"
        class Game:
            def __init__(self): self.state, self.items = "lobby", [Portal(), Stall()]
            def update(self):
                if self.state == "lobby" and self.near: self.items[self.n].use(self)
                elif self.state in ("play", "shop"): self.state = "lobby"
        Game().update()
    """
    machine = read(text)
    ways = [(e.label, len(e.requests)) for e in machine.edges if e.source == "Lobby"]
    assert ways == [("near (in Portal)", 1), ("near (in Stall)", 1)]
