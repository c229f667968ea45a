"""`statelab run --trace`: what is seen of a game, on its own clock and keys."""

import ast
import io
import math
import os
import subprocess
import sys
import textwrap
import venv

import pytest

from tests.commands.running import run
from tests.helpers import ROOT, statelab, write
from tests.run.helpers import SCENES, changes, line_of, looped, traced
from visualizer.analysis.game_run import GameRun
from visualizer.hosts.game.interpreter import find_python
from visualizer.tracer.standalone.labels import plain


@pytest.fixture(scope="module")
def played():
    return traced(SCENES, "wait:5 enter:2 right:10 wait:160 click@50x20:2 wait:2")


@pytest.mark.windows
def test_scenes_change_on_the_line_that_said_done(played):
    rows = [row for row in played.rows if row["machine"] == "Control.scene" and row["tick"]]
    assert [(row["tick"], row["event"], row.get("state") or row["to"]) for row in rows] == [
        *((6, "exit", "Menu"), (6, "change", "Level"), (6, "enter", "Level")),
        *((178, "exit", "Level"), (178, "change", "Menu"), (178, "enter", "Menu")),
    ]
    lines = [line_of(SCENES, f"# {scene} is done") for scene in ("menu", "level")]
    assert [row["line"] for row in rows if row["event"] == "change"] == lines


def test_a_setter_is_not_the_line_that_asked(played):
    assert changes(played, "Player.state") == [(6, "Stand"), (8, "Run"), (18, "Stand")]
    (row,) = [row for row in played.rows if row.get("to") == "Run"]
    assert (row["file"], row["line"]) == (str(SCENES), line_of(SCENES, "# starts to run"))


def test_each_instance_has_its_own_changes_labels_and_values(played):
    rows = [row for row in played.rows if row.get("to") == "Hop"]
    assert [(row["tick"], row["instance"], row["label"], row["values"]) for row in rows] == [
        (105, 0, "ticks >= rest", {"ticks": 100, "rest": 100}),
        (155, 1, "ticks >= rest", {"ticks": 150, "rest": 150}),
    ]


def test_two_callers_of_one_request_are_told_apart_by_their_guards(tmp_path):
    before = """
        n = 0
        def lose():
            global state
            if n > 0:
                state = 'over'
    """
    frame = """
        n += 1
        if state == 'a':
            if n == 2:
                lose()
            if n == 5:
                lose()
        elif state == 'over':
            state = 'a'
    """
    rows = traced(looped(tmp_path, frame, before), "wait:6").rows
    assert [row["label"] for row in rows if row["to"] == "Over"] == [
        "n == 2, n > 0",
        "n == 5, n > 0",
    ]


def test_a_crash_keeps_what_came_before():
    result = traced(SCENES, "enter:1 x:1 wait:5")
    line = line_of(SCENES, "raise ValueError")
    assert (result.status, result.err) == (2, f"{SCENES}:{line}: ValueError: no such move\n")
    assert [result.rows[-1][key] for key in ("event", "tick", "line")] == ["error", 2, line]
    assert any(row.get("to") == "Level" for row in result.rows)


PLACES = {
    "state": "state = 'a'\nfor s in 'bc':\n    state = s",
    "mode": "def main():\n    mode = 'a'\n    while mode != 'c':\n"
    "        mode = 'b' if mode == 'a' else 'c'\nmain()",
    'game["state"]': "game = {'state': 'a'}\nif game['state'] == 'a':\n    game['state'] = 'b'\n"
    "if game['state'] == 'b':\n    game['state'] = 'c'",
    "Cat.status": "class Cat: pass\ncat = Cat()\nfor s in 'abc':\n    setattr(cat, 'status', s)",
    "Dog.state": "class Dog:\n    state = 'a'\ndog = Dog()\ndog.state = 'b'\ndog.state = 'c'",
    "Game.state": "class Game:\n    state = 'a'\nGame.state = 'b'\nGame.state = 'c'",
    "Elk.__state": "class Elk:\n    def go(self, s):\n        self.__state = s\n"
    "elk = Elk()\nfor s in 'abc':\n    elk.go(s)",
    "Fox.state": "class Fox:\n    __slots__ = ('state',)\nfox = Fox()\n"
    "for s in ('a', None, 'b', 'c'):\n    fox.state = s",
    "Hen.state": "import dataclasses\n@dataclasses.dataclass\nclass Hen:\n    state: str = 'a'\n"
    "hen = Hen()\nhen.state = 'b'\nhen.state = 'c'",
    "Owl._state": "class Owl:\n    @property\n    def state(self):\n        return self._state\n"
    "    @state.setter\n    def state(self, s):\n        self._state = s\n"
    "owl = Owl()\nfor s in 'abc':\n    owl.state = s",
    "phase": "def main(phase):\n    while phase != 'c':\n"
    "        phase = 'b' if phase == 'a' else 'c'\nmain('a')",
    "stage": "def main():\n    stage = 'a'\n    def go(s):\n        nonlocal stage\n"
    "        stage = s\n    go('b')\n    go('c')\nmain()",
    "Bat.state": "class A: pass\nclass B: pass\nclass C: pass\nclass Bat: pass\nbat = Bat()\n"
    "bat.state = A()\nbat.state.__class__ = B\nbat.state.__class__ = C",
    "scene": "A, B, C = range(3)\nscene = A\nscene = B\nscene = C",
}


@pytest.mark.parametrize("machine", PLACES)
def test_a_state_is_found_wherever_it_is_kept(tmp_path, machine):
    rows = traced(write(tmp_path, PLACES[machine])).rows
    assert [(row["machine"], row["to"]) for row in rows] == [(machine, name) for name in "ABC"]


def test_a_dict_is_watched_from_its_making_however_it_is_changed(tmp_path):
    frame = """
        n += 1
        if n == 2 and foe["state"] == "a": foe["state"] = "b"
        if n == 4: foe.update(state="c")
        if n == 6: foe[key] = "a"
    """
    game = looped(tmp_path, frame, "n, key, foe = 0, 'state', dict(state='a')")
    rows = [row for row in traced(game, "wait:9").rows if row["machine"] != "state"]
    assert [(row["tick"], row["to"]) for row in rows] == [(0, "A"), (1, "B"), (3, "C"), (5, "A")]
    assert [row["line"] for row in rows[2:]] == [line_of(game, "foe.update"), None]


def test_no_transition_joins_the_locals_of_two_functions(tmp_path):
    loop = "    state = '{}'\n    while state != '{end}':\n        state = '{end}'\n"
    text = f"def f():\n{loop.format('a', end='b')}def g():\n{loop.format('c', end='d')}f()\ng()"
    rows = traced(write(tmp_path, text)).rows
    assert [(row["from"], row["to"]) for row in rows if row["from"]] == [("A", "B"), ("C", "D")]


def test_each_call_of_a_function_has_its_own_state(tmp_path):
    text = """
        def brain():
            state = "a"
            while True:
                yield
                state = "b" if state == "a" else "a"
        for foe in [brain(), brain()] * 2:
            next(foe)
    """
    rows = traced(write(tmp_path, text)).rows
    assert [(row["instance"], row["to"]) for row in rows] == [
        (0, "A"),
        (1, "A"),
        (0, "B"),
        (1, "B"),
    ]


def test_a_list_that_a_guard_read_says_when_it_is_cut_short():
    assert plain((1.5, 2, None)) == ["1.5", "2", "None"]
    assert plain([0] * 9) == [*"0" * 8, "…"]


def test_the_first_states_hook_is_seen_before_the_machine_has_moved(tmp_path):
    text = """
        class A:
            def enter(self): pass
            def update(self, fsm): fsm.change(B())
        class B(A):
            def update(self, fsm): fsm.change(A())
        class Fsm:
            def change(self, new):
                self.current = new
                self.current.enter()
            def update(self): self.current.update(self)
        fsm = Fsm()
        fsm.change(A())
        fsm.update()
    """
    rows = traced(write(tmp_path, text)).rows
    assert [row["state"] for row in rows if row["event"] == "enter"] == ["A", "B"]


def test_a_stack_of_scenes(tmp_path):
    text = """
        class Title:
            def update(self): game.stack.append(Pause())
            def pause(self): pass
            def resume(self): pass
        class Pause:
            def update(self): game.stack.pop()
        class Game:
            def __init__(self): self.stack = [Title()]
        game = Game()
        for _ in range(2):
            game.stack[-1].update()
    """
    rows = traced(write(tmp_path, text)).rows
    assert [(row["stack"], row["line"]) for row in rows] == [
        (["Title"], 8),
        (["Title", "Pause"], 2),
        (["Title"], 6),
    ]


def test_a_stack_that_changes_under_another_name_in_a_game_that_draws_nothing(tmp_path):
    text = """
        import time
        class Field:
            def key(self, pile): pile.append(Map())
        class Map:
            def key(self, pile): pile.pop()
        class Game:
            def __init__(self): self.screens = [Field()]
            def key(self): self.screens[-1].key(self.screens)
        game = Game()
        for tick in range(1, 41):
            time.sleep(1 / 60)
            if tick in (5, 10, 15): game.key()
    """
    result = traced(write(tmp_path, text))
    assert changes(result) == [(0, "Field"), (5, "Map"), (10, "Field"), (15, "Map")]


def test_a_stack_that_is_a_local_of_the_main_loop(tmp_path):
    text = """
        class Title:
            def update(self, stack): stack.append(Pause())
        class Pause:
            def update(self, stack): stack.pop()
        def main():
            stack = [Title()]
            for _ in range(2):
                stack[-1].update(stack)
        main()
    """
    rows = traced(write(tmp_path, text)).rows
    assert [row["stack"] for row in rows] == [["Title"], ["Title", "Pause"], ["Title"]]


def test_a_pop_is_on_the_line_that_asked_the_manager_for_it(tmp_path):
    text = """
        class Title: pass
        class Pause: pass
        class Game:
            def pop(self): self.stack.pop()
        game = Game()
        game.stack = [Title(), Pause()]
        vars()["game"].pop()
    """
    assert traced(write(tmp_path, text), None, "--machine", "Game.stack").rows[-1]["line"] == 7


def test_a_local_whose_next_state_another_file_returns(tmp_path):
    screens = """
        def show(mode):
            if mode == "a":
                return "b"
            if mode == "b":
                return "c"
    """
    write(tmp_path, screens, "screens.py")
    text = """
        from screens import show
        def main():
            mode = "a"
            while mode != "c":
                mode = show(mode)
        main()
    """
    rows = traced(write(tmp_path, text, "main.py")).rows
    assert [(row["machine"], row["line"]) for row in rows] == [
        ("mode", 3),
        ("mode", 3),
        ("mode", 5),
    ]


def test_counters_flags_and_next_fields_are_no_machines(tmp_path):
    text = """
        class Thing:
            pass
        t = Thing()
        t.phase, t.alive, t.next_state, t.gait = 0, True, "a", "slow"
        for word in "bcd":
            t.phase += 1
            t.alive, t.next_state, t.gait = not t.alive, word, word
    """
    file = write(tmp_path, text)
    result = traced(file)
    assert (result.rows, "No machine was found" in result.err) == ([], True)
    named = traced(file, None, "--machine", "Thing.gait")
    assert [name for _, name in changes(named, "Thing.gait")] == ["Slow", "B", "C", "D"]
    missed = traced(file, None, "--machine", "Thing.gate")
    assert (missed.status, missed.err) == (2, "No variable Thing.gate has held a state.\n")


HALF_A_SECOND = {
    "get_ticks": ("pass", "if pygame.time.get_ticks() >= 500: state = 'b'"),
    "time": ("t = time.time()", "if time.time() - t >= 0.499: state = 'b'"),
    "dt": ("t = 0", "t += clock.get_time()\nif t >= 500: state = 'b'"),
    "set_timer": (
        "pygame.time.set_timer(pygame.USEREVENT, 500)",
        "if any(e.type == pygame.USEREVENT for e in events): state = 'b'",
    ),
}


@pytest.mark.parametrize("name", HALF_A_SECOND)
def test_every_clock_is_the_games(tmp_path, name):
    before, frame = HALF_A_SECOND[name]
    game = looped(tmp_path, frame, before, "clock.tick(30)")
    assert changes(traced(game, "wait:40")) == [(0, "A"), (30, "B")]


@pytest.mark.parametrize(
    "wait",
    [
        "pass",
        "clock.tick()",
        "time.sleep(0.005)",
        "pygame.display.update(); pygame.display.update(); clock.tick(60)",
        "t = pygame.time.get_ticks()\nwhile pygame.time.get_ticks() < t + 10: pass",
        "import asyncio; asyncio.run(asyncio.sleep(1 / 60))",
        "pygame.event.post(pygame.event.wait())",
    ],
)
def test_a_key_arrives_on_its_tick_however_the_game_waits(tmp_path, wait):
    frame = "if any(e.type == pygame.TEXTINPUT and e.text == 'k' for e in events): state = 'b'"
    assert changes(traced(looped(tmp_path, frame, wait=wait), "wait:9 k:3")) == [
        (0, "A"),
        (10, "B"),
    ]


def test_a_script_has_a_fixed_seed(tmp_path):
    frame = "state = random.choice('abc') + random.Random().choice([*{'x', 'y', 'z'}])"
    game = looped(tmp_path, frame, "random.seed(time.time())")
    first, second = (changes(traced(game, "wait:20")) for _ in range(2))
    assert first == second and len(first) > 10


UNCHANGED = """
    '''Its docstring.'''
    import os, queue, sys
    import helper
    def noted(value):
        print("noted", value if isinstance(value, str) else "object")
        return value
    class Idle:
        def enter(self):
            "Its own."
        def __del__(self):
            print("freed")
    class Holder:
        def __setattr__(self, name, value):
            print("set", name)
            super().__setattr__(name, value)
    holder = Holder()
    noted(holder).state = state = noted(Idle())
    del state
    holder.state, holder.status = noted("walk"), "x"
    holder.status += "y"
    os.write(1, b"raw bytes \\xff\\n".replace(b"\\xff", b""))
    print(__doc__, Idle.enter.__doc__, __name__, sys.argv, sys.path[0], __file__, queue.OWN)
    print(sorted(vars(holder).items()), helper.__file__, input(), '["end", null, true]')
"""


@pytest.mark.windows
def test_a_script_does_what_it_does_alone_and_nothing_is_written(tmp_path):
    folder = tmp_path / "私の game"
    write(folder, UNCHANGED, "main.py")
    write(folder, "state = 'a'", "helper.py")
    write(folder, "OWN = 1", "queue.py")
    options = {"cwd": folder, "input": "typed\n", "capture_output": True, "encoding": "utf-8"}
    options["env"] = os.environ | {"PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1"}
    options["env"].pop("PYTHONDONTWRITEBYTECODE", None)
    alone = subprocess.run([sys.executable, "-B", "main.py", "-x", "1"], **options)
    command = [sys.executable, "-P", "-m", "visualizer", "run", "main.py", "--trace"]
    watched = subprocess.run([*command, "--", "-x", "1"], **options)
    assert (watched.returncode, watched.stderr) == (0, alone.stdout)
    assert "Holder.state: change Idle -> Walk" in watched.stdout
    assert sorted(path.name for path in folder.iterdir()) == ["helper.py", "main.py", "queue.py"]


def test_a_package_that_loads_its_files_by_name(tmp_path):
    write(tmp_path, "", "pack/__init__.py")
    write(
        tmp_path, "import importlib\nimportlib.import_module('pack.l' + 'ate')", "pack/__main__.py"
    )
    write(tmp_path, "import yaml\nmode = 'a'\nmode = 'b'", "pack/late.py")
    write(tmp_path, "state = 'x'\nstate = 'y'", "yaml/__init__.py")
    result = statelab("run", "-m", "pack", "--trace", cwd=tmp_path)
    assert result.stdout.splitlines()[1:] == [
        "     0  wait         mode: change (none) -> A  late.py:2",
        "     0  wait         mode: change A -> B  late.py:3",
    ]


@pytest.mark.windows
def test_an_arcade_game_runs_with_no_display(drawing):
    result = statelab("run", "--trace", "--keys", "enter:1 space:2")
    assert (result.returncode, result.stderr) == (0, "")
    assert "     1  enter        view: change Title -> Play" in result.stdout
    assert "     2  space        Robot.state: change Idle -> Jump  [wants_jump]" in result.stdout


@pytest.mark.parametrize("also", ["pass", "time.time(), time.time()"])
def test_an_arcade_game_is_updated_on_every_tick(drawing, tmp_path, also):
    text = f"""
        import arcade, time
        window, seconds = arcade.Window(64, 48), []
        def update(delta_time):
            seconds.append(round(delta_time * 60, 1))
            {also}
        window.on_update = update
        window.on_key_press = lambda *_: print(len(seconds), set(seconds[1:]))
        arcade.run()
    """
    result = statelab("run", write(tmp_path, text), "--trace", "--keys", "wait:119 a:1 wait:1")
    assert "120 {1.0}" in result.stderr


def test_a_hidden_arcade_window_takes_system_events_and_keeps_them_from_the_game(drawing, tmp_path):
    text = """
        import pyglet.window
        def take(window):
            print("taken")
            window.dispatch_event("on_deactivate")
        pyglet.window.Window.dispatch_events = take
        import arcade
        window = arcade.Window(64, 48)
        window.on_deactivate = lambda: print("deactivated")
        arcade.run()
    """
    result = statelab("run", write(tmp_path, text), "--trace", "--keys", "wait:3")
    assert ("taken" in result.stderr, "deactivated" in result.stderr) == (True, False)


@pytest.mark.windows
def test_the_games_own_python_and_a_library_that_it_lacks(tmp_path, monkeypatch):
    monkeypatch.setenv("VIRTUAL_ENV", sys.prefix)
    monkeypatch.delenv("CONDA_PREFIX", raising=False)
    game = write(tmp_path, "import pygame", "src/main.py")
    assert find_python(None, game.parent) == sys.executable
    venv.create(tmp_path / "another", symlinks=os.name != "nt")
    assert find_python(None, game.parent) == sys.executable
    venv.create(tmp_path / ".venv", symlinks=os.name != "nt")
    result = traced(game)
    assert result.status == 2
    assert result.err.startswith(f"{game}:1: {tmp_path / '.venv'}")
    assert "has no module pygame" in result.err and "--python" in result.err
    assert traced(game, None, "--python", sys.executable).status == 0


def test_an_endless_loop_is_stopped_on_its_line(tmp_path, monkeypatch):
    begun = tmp_path / "begun"
    # The game counts as silent once it is on that line, however long it takes to get there.
    monkeypatch.setattr(GameRun, "silence", property(lambda _: math.inf if begun.exists() else 0))
    result = traced(write(tmp_path, f"state = 'a'\nwhile True: open({str(begun)!r}, 'w').close()"))
    assert (result.status, result.rows[-1]["line"]) == (2, 2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nothing.py"], "There is no file nothing.py."),
        ([SCENES.parent], "is a folder"),
        ([SCENES, "--keys", "entre:3"], "Did you mean 'enter'?"),
        ([SCENES, "--keys", "click@3:3"], "as in click@300x200:5"),
        ([SCENES, "--python", "nothing"], "neither a Python nor a virtual environment"),
        (["-m", "no_such_game"], "There is no module no_such_game"),
    ],
)
def test_bad_input(arguments, message, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    result = run("run", *arguments, "--trace")
    assert (result.status, message in result.err) == (2, True), result.err


def test_two_callers_of_one_setter_are_two_edges(tmp_path):
    text = """
        class Door:
            def __init__(self): self.state = "shut"
            def swing(self): self.state = "open"
            def update(self, pushed, kicked):
                if self.state == "shut":
                    if pushed: self.swing()
                    elif kicked: self.swing()
                elif self.state == "open":
                    self.state = "shut"
        door = Door()
        for keys in [(False, True), (False, False), (True, False)]:
            door.update(*keys)
    """
    rows = traced(write(tmp_path, text)).rows
    assert [row["label"] for row in rows if row["to"] == "Open"] == ["kicked", "pushed"]


def test_a_subprocess_is_waited_for_in_real_time(tmp_path):
    before = """
        import subprocess, sys
        subprocess.run([sys.executable, "-c", "import os, time; os.close(1); time.sleep(0.3)"],
                       stdout=subprocess.PIPE, timeout=60)
    """
    frame = "if time.perf_counter() - begun >= 0.099: state = 'b'"
    game = looped(tmp_path, frame, "begun = time.perf_counter()\n" + textwrap.dedent(before))
    assert changes(traced(game, "wait:9"))[-1] == (6, "B")


def test_a_local_of_the_main_loop_keeps_its_state_from_frame_to_frame(tmp_path):
    text = """
        import time, pygame
        def main():
            pygame.display.set_mode((8, 8))
            state, last = "menu", time.time()
            while True:
                for event in pygame.event.get():
                    if state == "menu" and event.type == pygame.KEYDOWN:
                        state = "play"
                    elif state == "play" and event.type == pygame.KEYDOWN:
                        state = "menu"
                now = time.time()
                rate, last = 1 / (now - last), now
                pygame.display.flip()
        main()
    """
    result = traced(write(tmp_path, text), "wait:4 a:1 wait:4 a:1 wait:4")
    assert changes(result, "state") == [(0, "Menu"), (5, "Play"), (10, "Menu")]


def test_a_state_that_a_library_sets(tmp_path):
    text = """
        import time
        from transitions import Machine
        class Lamp:
            def __init__(self):
                rows = [["press", "off", "on"], ["press", "on", "off"]]
                self.machine = Machine(self, states=["off", "on"], transitions=rows, initial="off")
        lamp = Lamp()
        lamp.press()
        lamp.press()
    """
    rows = traced(write(tmp_path, text)).rows
    assert [(row["machine"], row["to"], row["line"]) for row in rows] == [
        ("Lamp.state", "Off", 6),
        ("Lamp.state", "On", 8),
        ("Lamp.state", "Off", 9),
    ]


def test_a_scene_that_knew_its_next_all_along_in_a_file_from_windows(tmp_path):
    text = SCENES.read_text().replace(
        "    color = (0, 0, 200)\n",
        "    color, ticks = (0, 0, 200), 0\n"
        "    def __init__(self): self.done, self.next = False, 'level'\n"
        "    def update(self, screen):\n        self.ticks += 1\n"
        "        if self.ticks >= 3:\n            self.done = True  # 時間\n",
    )
    file = tmp_path / "game.py"
    file.write_text(text, encoding="utf-8-sig", newline="\r\n")
    (row,) = [row for row in traced(file, "wait:5").rows if row.get("to") == "Level"]
    assert (row["line"], row["values"]) == (line_of(file, "# 時間"), {"ticks": 3})


def test_the_probe_needs_only_the_standard_library_of_an_old_python():
    for file in (ROOT / "visualizer/tracer/standalone").glob("*.py"):
        nodes = list(ast.walk(ast.parse(file.read_text("utf-8"), feature_version=(3, 9))))
        names = [a.name for node in nodes if isinstance(node, ast.Import) for a in node.names]
        names += [n.module for n in nodes if isinstance(n, ast.ImportFrom) and not n.level]
        assert {name.partition(".")[0] for name in names} <= sys.stdlib_module_names - {"socket"}


def test_a_frame_has_the_pixels_that_it_has_alone(tmp_path):
    """The game saves its 700th frame as it ends."""
    text = (SCENES.parent / "meadow.py").read_text()
    text = text.replace(
        "    with open(results",
        "    pygame.image.save(screen, results + '.bmp')\n    with open(results",
    )
    game, env = write(tmp_path, text), os.environ | {"SDL_VIDEODRIVER": "dummy"}
    subprocess.run([sys.executable, game, tmp_path / "alone", "700", "0"], env=env, check=True)
    assert len(changes(traced(game, "wait:800", "--", tmp_path / "seen", 700, 60))) > 40
    assert (tmp_path / "alone.bmp").read_bytes() == (tmp_path / "seen.bmp").read_bytes()


@pytest.mark.parametrize(
    ("test", "key"),
    [
        ("if e.key == pygame.K_RETURN:", "K_RETURN"),
        ("if e.key in (pygame.K_SPACE, pygame.K_RETURN, pygame.K_a):", "K_RETURN"),
        ("if e.key == pygame.K_SPACE or pygame.K_RETURN == e.key:", "K_RETURN"),
        ("match e.key:\n            case pygame.K_RETURN:", "K_RETURN"),
        ("if e.key != pygame.K_SPACE:", 13),
        ("if e.key == 13:", 13),
    ],
)
def test_a_key_has_the_name_that_it_was_found_equal_to(tmp_path, test, key):
    frame = f"for e in events:\n    if e.type == pygame.KEYDOWN:\n        {test} state = 'b'"
    frame += "\nif state == 'b' and not events: state = 'a'"
    (row,) = [r for r in traced(looped(tmp_path, frame), "enter:1").rows if r.get("to") == "B"]
    assert row["values"] == {"type": "KEYDOWN", "key": key}


def test_a_default_in_a_loop_at_the_top_level_is_no_change(tmp_path):
    frame = "state = 'a'\nif pygame.key.get_pressed()[pygame.K_k]:\n    state = 'b'"
    result = traced(looped(tmp_path, frame), "wait:5 k:60 wait:5")
    assert changes(result) == [(0, "A"), (6, "B"), (66, "A")]


def test_one_function_under_two_names_is_two_hooks(tmp_path):
    text = """
        class Title:
            def exit(self): pass
            pause = exit
            def update(self): game.push(Pause())
        class Pause(Title): pass
        class Game:
            def __init__(self): self.stack = [Title()]
            def push(self, scene):
                self.stack[-1].pause()
                self.stack.append(scene)
        game = Game()
        game.stack[-1].update()
    """
    assert [row["event"] for row in traced(write(tmp_path, text)).rows][1:] == ["pause", "change"]
