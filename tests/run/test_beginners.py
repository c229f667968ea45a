"""Machines with no state variable, and what the window and `check` say of a game."""

import textwrap
from itertools import pairwise

import pytest

from tests.commands.running import run
from tests.helpers import write
from tests.reading.helpers import read
from tests.run.helpers import changes, line_of, looped, playing, traced
from visualizer.analysis.marks import operands
from visualizer.analysis.ways import ways_out

FLAGS = """
    for event in events:
        if event.type == pygame.KEYUP and event.key == pygame.K_j:
            jumping = False
        elif event.type == pygame.KEYDOWN:
            presses += 1
            moving_left = jumping = True
            if {0}in_menu and event.key == pygame.K_RETURN:
                {0}in_menu = False
                {0}playing = True
            elif event.key == pygame.K_p:
                {0}paused = not {0}paused
            elif event.key == pygame.K_q:
                running = False
"""
OTHERS = "presses, running, moving_left, jumping = 0, True, False, False\n"
KEYS = "wait:5 enter:2 wait:5 p:2 wait:5 p:2 j:2 q:2 wait:2"
SEEN = [(0, "InMenu"), (6, "Playing"), (13, "Playing+paused"), (20, "Playing")]


def moved(result):
    return {row["machine"] for row in result.rows if row["event"] == "change" and row["from"]}


def test_global_flags_are_one_machine_without_keys_counters_or_running(tmp_path):
    before = OTHERS + "in_menu, playing, paused = True, False, False"
    ran = traced(looped(tmp_path, FLAGS.format(""), before), KEYS)
    assert moved(ran) == {"in_menu,playing,paused"}
    assert changes(ran, "in_menu,playing,paused") == SEEN


@pytest.mark.parametrize(
    ("frame", "shown"), [("pass", set()), ("tile.kind = 'wall'", {"Tile.kind"})]
)
def test_the_kind_that_a_loader_gives_a_new_object_is_no_change_of_state(tmp_path, frame, shown):
    before = """
        class Tile:
            def __init__(self): self.kind = "wall"
            def crumble(self): self.kind = "ledge"
        def solid(one): return one.kind == "wall" or one.kind == "ledge"
        for name in "ledge bush".split():
            tile = Tile()
            tile.kind = name"""
    assert moved(traced(looped(tmp_path, frame, before), "wait:5")) == shown


def test_an_objects_flags_are_one_machine_whoever_sets_them(tmp_path):
    before = OTHERS + "class Game:\n    def __init__(self):\n"
    before += "        self.in_menu, self.playing, self.paused = True, False, False\ngame = Game()"
    ran = traced(looped(tmp_path, FLAGS.format("game."), before), KEYS)
    assert changes(ran, "Game.in_menu,playing,paused") == SEEN


def test_a_functions_flags_of_any_name_are_one_machine_if_they_hand_over(tmp_path):
    text = """
        import time
        def main():
            eins, zwei, drei = True, False, False
            for tick in range(9):
                if tick == 3:
                    eins = False
                    zwei = True
                if tick == 6:
                    drei = True
                time.sleep(1 / 60)
        main()"""
    path = write(tmp_path, text)
    assert changes(traced(path), "eins,zwei") == [(0, "Eins"), (3, "Zwei")]
    named = traced(path, None, "--machine", "drei, zwei")
    assert changes(named, "drei,zwei") == [(0, "None"), (3, "Zwei"), (6, "Drei+zwei")]


def test_a_loop_for_each_screen_is_a_machine(tmp_path):
    text = """
        import pygame
        pygame.init()
        pygame.display.set_mode((64, 48))
        def pressed():
            pygame.display.flip()
            return any(event.type == pygame.KEYDOWN for event in pygame.event.get())
        def title():
            while True:
                if pressed():
                    Level().run()  # starts
        class Level:
            def run(self):
                while not pressed():
                    pass
                Lost().run()
        class Lost:
            def run(self):
                while not pressed():
                    pass
        title()"""
    path = write(tmp_path, text)
    ran = traced(path, "wait:5 a:1 wait:5 a:1 wait:5 a:1 wait:5")
    assert [state for _, state in changes(ran, "screen")] == ["Title", "Level", "Lost", "Title"]
    assert ran.rows[1]["line"] == line_of(path, "# starts")


LAMPS = """
    class Lamp:
        def __init__(self): self.state = "off"
        def flip(self):
            if self.state == "off": self.state = "on"
            elif self.state == "on": self.state = "off"
    class Play:
        def __init__(self): self.lamp = Lamp()
        def update(self): pass
    class Bonus(Play): pass
    first = scene = Play()
    first.lamp.flip()
"""


@pytest.mark.parametrize(("variable", "other"), [("scene", "Bonus"), ("state", "Menu")])
def test_the_instances_of_a_screen_that_was_left_are_not_counted_until_it_returns(
    tmp_path, variable, other
):
    frame = """
        scene.update()
        for event in events:
            if event.type == pygame.KEYDOWN:
                scene = Bonus() if scene is first else first"""
    texts = (text.replace("scene", variable).replace("Bonus", other) for text in (frame, LAMPS))
    with playing(looped(tmp_path, *texts)) as played:
        for scene, lamps in ((other, ["Off"]), ("Play", ["On"])):
            played.press("A")
            played.play_for(10)
            now = played.screen.view.frame().followed.configuration
            assert [s for one, s in now.items() if one.machine == "Lamp.state"] == lamps
            assert scene in now.values()


SWINGS = """
    class Sword:
        def __init__(self, timer): self.state, self.timer = "swing", timer
        def update(self):
            if self.state == "swing":
                if self.timer == 0.3:
                    self.state = "rest"
                elif self.timer > 9 and pygame.key.get_pressed()[pygame.K_a]:
                    self.state = "spin"
                for hard in hits:
                    self.hit(hard)
            elif self.state == "rest":
                self.state = "swing"
        def hit(self, hard):
            if hard:
                self.state = "broken"
    hits = []
    swords = [Sword(2.0 + n) for n in range({})]
"""


@pytest.mark.parametrize("count", [1, 3, 200])
def test_a_pause_shows_why_the_followed_instance_stays(tmp_path, count):
    with playing(looped(tmp_path, "for s in swords: s.update()", SWINGS.format(count))) as played:
        played.play_for(20)
        played.press("F8")
        played.playback.follow("Sword.state", count - 1)
        frame = played.screen.view.frame()
        marks = {edge.target: mark for edge, mark in frame.marks(frame.instance).items()}
        assert marks == {"Rest": "false", "Spin": "false", "Broken": "not reached"}
        assert operands(frame.followed, frame.instance)["timer"].value == 1.0 + count
        played.screen.view.on.seek(1)
        frame = played.screen.view.frame()
        assert set(frame.marks(frame.instance).values()) == {"unknown"}


@pytest.mark.parametrize(
    ("before", "after"),
    [("swords[0].update()", "pygame.display.update()"), ("pass", "swords[0].update()")],
)
def test_the_marks_are_of_the_whole_frame_wherever_it_is_shown(tmp_path, before, after):
    wait = f"{after}\nclock.tick(60)"
    with playing(looped(tmp_path, before, SWINGS.format(1), wait)) as played:
        played.play_for(20)
        played.press("F8")
        for _ in range(3):
            played.press("RIGHT")
            frame = played.screen.view.frame()
            marks = {edge.target: mark for edge, mark in frame.marks(frame.instance).items()}
            assert marks == {"Rest": "false", "Spin": "false", "Broken": "not reached"}


def next_frame(path, keys):
    """The marks by target, and the values by name, after a step in which `keys` go down."""
    with playing(path) as played:
        played.press("F8")
        for key in keys:
            played.game.run.process.send("input", [("key", key, True, key)])
        played.press("RIGHT")
        frame = played.screen.view.frame()
        marks = {edge.target: mark for edge, mark in frame.marks(frame.instance).items()}
        return marks, {n: o.value for n, o in operands(frame.followed, frame.instance).items()}


def test_a_games_ways_out_are_listed_in_the_order_tested_and_not_that_of_the_source(tmp_path):
    before = """
        def late():
            global state
            if state == 'a' and time.time() < 0: state = 'second'
            elif state == 'second': state = 'a'"""
    frame = "if state == 'a' and random.random() > 2: state = 'first'\nlate()"
    with playing(looped(tmp_path, frame, before)) as played:
        played.play_for(20)
        shown = played.screen.view.frame()
        machine = shown.followed.machines[shown.instance.machine]
        edges = ways_out(shown.side, machine, shown.instance, "A")
        assert [edge.target for edge in edges] == ["First", "Second"]


def test_two_objects_with_one_attribute_each_show_their_own_value(tmp_path):
    before = "class Fighter:\n    def __init__(self, hp): self.hp = hp\n"
    before += "hero, boss = Fighter(7), Fighter(300)"
    frame = """
        if state == 'a':
            if hero.hp <= 0: state = 'lost'
            elif boss.hp <= 0: state = 'won'
        elif state == 'won': state = 'a'"""
    assert next_frame(looped(tmp_path, frame, before), [])[1] == {"hero.hp": 7, "boss.hp": 300}


@pytest.mark.parametrize("joint", [" and", ":\n                if"])
def test_of_a_frames_events_the_values_are_those_of_the_one_that_came_nearest(tmp_path, joint):
    frame = f"""
        for event in events:
            if state == 'a' and event.type == pygame.KEYDOWN{joint} event.key == pygame.K_p:
                    state = 'b'
            if state == 'b' and event.type == pygame.KEYUP: state = 'a'"""
    marks, values = next_frame(looped(tmp_path, frame), ["q"])
    assert (marks, values) == ({"B": "false"}, {"type": "KEYDOWN", "key": "K_q"})


MISTAKES = {
    "wrong-variable": (
        "state = 'over'  # here",
        "if state == 'a': end()\nelif state == 'over': state = 'a'",
    ),
    "wrong-variable of a flag": ("game_over = True  # here", "if not game_over: end()"),
    "compared-not-assigned": (
        "pass",
        "if state == 'a': state = 'b'\nelif state == 'b':\n    state == 'a'  # here",
    ),
    "compared-not-assigned of a flag": ("pass", "if game_over:\n    game_over == False  # here"),
    "contradictory-test": (
        "pass",
        "if state == 'a': state = 'b'\n"
        "elif state == 'b' and state == 'a':  # here\n    state = 'a'",
    ),
}


@pytest.mark.parametrize("name", MISTAKES)
def test_check_reads_a_game_and_run_finds_the_same(tmp_path, name):
    ending, frame = MISTAKES[name]
    path = looped(
        tmp_path,
        frame,
        f"game_over = False\ndef end():\n    {ending}\nopen({str(tmp_path / 'ran')!r}, 'w')",
    )
    expected = [(name.split()[0], line_of(path, "# here"))]
    for target in (path, tmp_path):
        checked = run("check", target, "--json")
        assert (checked.status, [(row["code"], row["line"]) for row in checked.rows]) == (
            1,
            expected,
        )
    assert not (tmp_path / "ran").exists()
    rows = [row for row in traced(path, "wait:3").rows if row["event"] == "finding"]
    assert [(row["code"], row["line"]) for row in rows] == expected


def test_the_window_shows_a_finding_its_classes_and_a_states_code(tmp_path):
    ending, frame = MISTAKES["wrong-variable"]
    with playing(looped(tmp_path, frame, f"def end():\n    {ending}")) as played:
        played.play_for(3)
        assert "game.py, line 8: wrong-variable." in played.text and "# here" in played.text
        played.press("F8", "U")
        played.until(lambda: "«values»" in played.text)
        played.press("U")
        played.screen.view.on.pick(played.screen.view.frame().instance, "Over")
        assert "Over: 1 line in 1 place" in played.text


def test_a_long_line_is_in_view_without_its_common_indentation(tmp_path):
    deep = "".join(f"{'    ' * n}if True:\n" for n in range(10))
    body = "pass\n" * 9 + "if state == 'a': state = 'the_point_of_this_line'\n" + "pass\n" * 9
    with playing(looped(tmp_path, deep + textwrap.indent(body, " " * 40))) as played:
        played.play_for(3)
        assert "'the_point_of_this_line'" in played.text


def test_locals_that_last_one_frame_are_no_machine(tmp_path):
    before = """
        def update(events):
            moving, jumping = True, False
            if events:
                jumping = True"""
    assert moved(traced(looped(tmp_path, "update(events)", before), KEYS)) == set()


def test_flags_that_hand_over_outside_their_class_are_found_and_get_a_short_name(tmp_path):
    before = "class Game:\n    def __init__(self):\n        self.a = True\n"
    before += "        self.b = self.c = self.d = self.e = False\ngame = Game()"
    steps = (f"game.{old}: game.{old}, game.{new} = False, True" for old, new in pairwise("abcde"))
    frame = "if not any(e.type == pygame.KEYDOWN for e in events): pass\nelif " + "\nelif ".join(
        steps
    )
    ran = traced(looped(tmp_path, frame, before), "wait:5 a:2 wait:5 a:2")
    assert changes(ran, "Game.a,b,...") == [(0, "A"), (6, "B"), (13, "C")]


def test_an_object_that_a_guard_read_goes_by_its_name(tmp_path):
    before = "class Enemy:\n    def __init__(self): self.name = 'slime'\nenemy = Enemy()"
    frame = "if state == 'a':\n    if not enemy: state = 'b'\nelif state == 'b': state = 'a'"
    with playing(looped(tmp_path, frame, before)) as played:
        played.play_for(10)
        played.press("F8")
        assert "enemy = slime" in played.text


VIEWS = """
    import arcade
    class Play(arcade.View):
        def on_key_press(self, key, modifiers):
            if key == arcade.key.P:
                self.window.show_view(Pause(self))
            if key == arcade.key.W:
                win = Win()  # dropped-state
                self.window.show_view(win)
        def reset_keys(self): self.keys = set()
    class Pause(arcade.View):
        def __init__(self, play):
            super().__init__()
            self.play = play
        def on_key_press(self, key, modifiers):
            self.window.show_view(self.play)
            self.play.reset_keys()
    class Win(arcade.View):
        def on_key_press(self, key, modifiers):
            self.window.show_view(Play())  # class-for-object
    arcade.Window().show_view(Play())"""


@pytest.mark.parametrize(
    ("code", "old", "new"),
    [
        (None, "", ""),
        ("dropped-state", "self.window.show_view(win)", "pass"),
        ("class-for-object", "Play())  #", "Play)  #"),
    ],
)
def test_check_finds_a_view_that_is_not_shown_or_not_made(tmp_path, code, old, new):
    path = write(tmp_path, VIEWS.replace(old, new))
    found = [(row["code"], row["line"]) for row in run("check", path, "--json").rows]
    assert found == ([(code, line_of(path, f"# {code}"))] if code else [])


def test_a_method_of_one_state_that_follows_a_change_is_no_hook():
    assert read(VIEWS).hooks == ()


SCENES = """
    class Menu:
        def on_enter(self): pass
        def update(self):
            if time.time() < 0:
                manager.change(Play())  # The way out.
    class Play:
        def on_enter(self): pass
        def update(self):
            if time.time() < 0:
                manager.change(Menu())
    class Manager:
        def __init__(self):
            self.current = None
        def change(self, scene):
            self.current = scene
            scene.on_enter()
    manager = Manager()
    manager.change(Menu())
"""


def test_a_machine_with_hooks_shows_before_it_moves_and_so_does_its_way_out(tmp_path):
    file = looped(
        tmp_path,
        "manager.current.update()",
        "pass\n" * 40 + textwrap.dedent(SCENES),
    )
    with playing(file) as played:
        played.play_for(3)
        assert "Manager.current" in played.text
        assert "# The way out." in played.text
