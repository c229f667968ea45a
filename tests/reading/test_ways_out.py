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
    return [(edge.target, edge.text) for edge in machine.edges if edge.source == state]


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


def test_the_click_that_started_a_screens_loop_asks_for_no_change_of_a_sprite():
    text = """
        import pygame
        class Hero:
            def __init__(self): self.state = "walk"
            def update(self): self.state = "rest"
            def draw(self): return 1 if self.state == "walk" else 2 if self.state == "rest" else 3
            def wake(self):
                if self.state == "rest" and self.loud: self.state = "walk"
        def play(hero):
            while True:
                hero.update(); hero.wake(); hero.draw()
                pygame.display.flip()
        while True:
            if pygame.mouse.get_pressed():
                play(Hero())
    """
    assert [edge.site.line for edge in read(text).edges if edge.target == "Rest"] == [5]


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
    ways = [(e.text, len(e.requests)) for e in machine.edges if e.source == "Lobby"]
    assert ways == [("near (in Portal)", 1), ("near (in Stall)", 1)]


def texts(machine, source):
    return [(edge.target, edge.text) for edge in machine.edges if edge.source == source]


@pytest.mark.parametrize(
    ("before", "label"),
    [
        ("if self.a:\n if self.b:\n  return", "not (a and b), near"),
        ("if self.a:\n if self.b:\n  return\n self.n = 1\n return", "not a, near"),
        ("if self.a:\n self.n = 1\nelse:\n return", "a, near"),
        ("if self.a:\n self.n = 1\nelif self.b:\n return", "not (not a and b), near"),
        ('if self.a:\n if self.b:\n  self.state = "shop"\n  return', "near"),
    ],
)
def test_an_earlier_exit_is_in_the_label_however_deep_it_is(tmp_path, before, label):
    body = f'{before}\nif self.near:\n self.state = "play"'
    assert ways_out(tmp_path, body)[-1] == ("Play", label)


def test_a_default_in_a_local_says_that_it_was_not_replaced(tmp_path):
    body = 'new = "play"\nif self.ammo == 0:\n new = "shop"\nself.state = new'
    assert ways_out(tmp_path, body) == [("Play", "ammo != 0"), ("Shop", "ammo == 0")]


def test_a_flag_that_a_call_passes_picks_the_branch():
    text = """
        class Game:
            def __init__(self): self.state = "play"
            def end(self, won):
                if won: self.state = "win"
                else: self.state = "lose"
            def update(self):
                if self.state == "play":
                    if self.dead: self.end(False)
                    if self.rich: self.end(won=True)
                elif self.state in ("win", "lose") and self.again: self.state = "play"
        Game().update()
    """
    assert texts(read(text), "Play") == [("Win", "rich, won"), ("Lose", "dead, not won")]


def test_a_call_is_no_request_if_a_loop_in_the_function_decides():
    text = """
        class Bat:
            def __init__(self): self.state = "wait"
            def update(self):
                if self.state == "wait": self.look()
                elif self.state == "chase" and self.lost: self.state = "wait"
            def look(self):
                for _ in self.hits:
                    self.state = "chase"
        Bat().update()
    """
    [edge] = (edge for edge in read(text).edges if edge.source == "Wait")
    assert (edge.label, edge.requests[0].line) == ("any(hits)", 9)


def test_targets_that_one_line_picks_at_random_do_not_read_alike(tmp_path):
    body = 'if self.due:\n    self.state = random.choice(["play", "shop"])'
    assert ways_out(tmp_path, body) == [
        ("Play", "due (if Play is chosen)"),
        ("Shop", "due (if Shop is chosen)"),
    ]


@pytest.mark.parametrize(
    ("listed", "used", "labels"),
    [("", "if self.due: ", {"due"}), ("if self.far: ", "", {"far"})],
)
def test_a_list_to_pick_from_takes_the_tests_that_decide(tmp_path, listed, used, labels):
    body = f'{listed}moves = ["play", "shop"]\n{used}self.state = random.choice(moves)'
    assert {text.partition(" (")[0] for _, text in ways_out(tmp_path, body)} == labels


def test_a_way_out_does_not_read_like_one_from_any_state():
    text = """
        class Game:
            def __init__(self): self.state = "menu"
            def update(self):
                if self.state == "menu" and self.late: self.state = "play"
                elif self.state in ("play", "over"): self.state = "menu"
            def check(self):
                if self.late: self.state = "over"
        game = Game()
        while True: game.update(); game.check()
    """
    machine = read(text)
    assert texts(machine, "Menu") == [("Play", "late (in update)")]
    assert texts(machine, "*") == [("Over", "late (in check)")]


def test_ways_out_that_have_no_condition_say_where_they_are():
    text = """
        class Game:
            def __init__(self): self.state = "menu"
            def update(self):
                if self.state == "menu": self.state = "play"
                elif self.state in ("play", "over"): self.state = "menu"
            def step(self):
                if self.state == "menu": self.state = "over"
        game = Game()
        while True: game.update(); game.step()
    """
    machine = read(text)
    assert texts(machine, "Menu") == [("Play", "in update"), ("Over", "in step")]
    assert {edge.label for edge in machine.edges} == {""}  # The findings go by the condition alone.


def test_ways_out_on_the_same_line_of_two_files_name_their_files():
    use = 'def use(game):\n    if game.state == "menu" and game.near: game.state = "{}"'
    main = """
        import door, stall
        class Game:
            def __init__(self): self.state = "menu"
            def update(self):
                if self.state in ("play", "shop"): self.state = "menu"
                else: door.use(self); stall.use(self)
        Game().update()
    """
    machine = read(main, door=use.format("play"), stall=use.format("shop"))
    assert texts(machine, "Menu") == [
        ("Play", "near (door.py, line 2)"),
        ("Shop", "near (stall.py, line 2)"),
    ]


@pytest.mark.parametrize("call", ["self.actions[key]()", "act = self.actions[key]; act()"])
def test_a_table_of_functions_labels_each_way_with_its_key(call):
    text = f"""
        class Hero:
            def __init__(self):
                self.state = "stand"
                self.actions = {{K_UP: self.rise, K_DOWN: self.sink, K_s: self.sink}}
            def rise(self): self.state = "jump"
            def sink(self): self.state = "duck"
            def update(self, key):
                if self.state == "stand" and self.ready: {call}
                elif self.state in ("jump", "duck"): self.state = "stand"
        Hero().update(input())
    """
    machine = read(text)
    assert texts(machine, "Stand") == [("Jump", "ready, UP"), ("Duck", "ready, key in (DOWN, s)")]
    # Each is seen when its function runs. The key is no test that a run could watch.
    assert {(len(e.requests), len(e.guards)) for e in machine.edges if e.source == "Stand"} == {
        (1, 1)
    }


SCENES = """
    import names
    class Scene:
        def __init__(self): self.done, self.next = False, None
    class Title(Scene):
        def startup(self):
            {preset}
        def update(self):
            if self.clicked: self.done = True
    class Play(Scene):
        def startup(self): self.next = "title"
        def update(self):
            if self.lost: self.done = True
    class Shop(Play): pass
    class Control:
        def __init__(self):
            self.scenes = {{"title": Title(), names.PLAY: Play(), "shop": Shop()}}
            self.state = self.scenes["title"]
        def update(self):
            if self.state.done:
                self.state = self.scenes[self.state.next]
                self.state.startup()
            self.state.update()
    Control().update()
"""


@pytest.mark.parametrize(
    "preset",
    [
        'self.next = "shop" if self.rich else "play"',
        'if self.rich: self.next = "shop"\n            else: self.next = "play"',
    ],
)
def test_a_target_that_is_chosen_on_entering_waits_for_its_flag(preset):
    machine = read(SCENES.format(preset=preset), names='PLAY = "play"')
    assert texts(machine, "Title") == [("Shop", "clicked, rich"), ("Play", "clicked, not rich")]
    assert {len(edge.guards) for edge in machine.edges} == {1}


def test_only_the_last_definition_of_a_constant_counts():
    names = 'PLAY = "playing"\nPLAY = "play"'
    machine = read(SCENES.format(preset="self.next = names.PLAY"), names=names)
    assert texts(machine, "Title") == [("Play", "clicked")]


ZOMBIE = """
    class Zombie:
        def __init__(self): self.state = "walk"
        def update(self):
            global zombie
            if self.state == "walk" and self.near: self.state = "bite"
            elif self.state == "bite" and self.full: self.state = "dead"
            elif self.state == "dead" and self.old: {making}
    class Head(Zombie):
        def __init__(self):
            super().__init__()
            self.state = "dead"
    zombie = Zombie()
    zombie.update()
"""


@pytest.mark.parametrize(
    ("making", "ways"),
    [
        ("Head()", []),
        ("self.horde.append(Zombie())", []),
        ("zombie = Zombie()", [("Walk", "old")]),
    ],
)
def test_making_another_object_is_a_way_out_only_if_it_may_take_this_one_s_place(making, ways):
    assert texts(read_all(ZOMBIE.format(making=making))[0], "Dead") == ways


def test_a_method_that_a_class_overrides_is_no_way_out_of_its_machine():
    text = """
        class Prize:
            def __init__(self): self.state = "rise"
            def rising(self):
                if self.high: self.state = "slide"
        class Mushroom(Prize):
            def update(self):
                if self.state == "rise": self.rising()
                elif self.state == "slide" and self.edge: self.state = "fall"
                elif self.state == "fall": self.state = "slide"
        class Flower(Prize):
            def rising(self):
                if self.high: self.state = "rest"
            def update(self):
                if self.state == "rise": self.rising()
                elif self.state == "rest" and self.old: self.state = "rise"
        Mushroom().update(); Flower().update()
    """
    flower = next(machine for machine in read_all(text) if machine.name == "Flower.state")
    assert {(e.source, e.target) for e in flower.edges} == {("Rise", "Rest"), ("Rest", "Rise")}


@pytest.mark.parametrize(
    ("body", "label"),
    [
        ('for _ in self.hits:\n    self.state = "play"', "any(hits)"),
        ('for hit in self.hits:\n    if hit.hard:\n        self.state = "play"', "hard"),
        (
            'for n in self.coins:\n if n: break\nelse:\n self.state = "play"',
            "loop ends with no break",
        ),
        ('while self.hot:\n    self.n -= 1\n    self.state = "play"', "hot"),
        ('for _ in range(3):\n    self.state = "play"', ""),
        ('try:\n    self.go()\nexcept IndexError:\n    self.state = "play"', "IndexError raised"),
        (
            'if key:\n try:\n  self.go()\n except:\n  if self.low:\n   self.state = "play"',
            "key, error raised, low",
        ),
    ],
)
def test_an_except_and_a_loop_that_alone_decides_are_in_the_label(tmp_path, body, label):
    assert ways_out(tmp_path, body) == [("Play", label)]
