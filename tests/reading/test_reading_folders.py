import cProfile
import json
import textwrap

import pytest

from tests.helpers import statelab
from visualizer.errors import InputError
from visualizer.model.machine import BACK
from visualizer.reading import project_files, read_project

DOOR = """
    class Door:
        def __init__(self):
            self.state = "shut"
        def update(self, pushed):
            if self.state == "shut" and pushed:
                self.state = "open"
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(textwrap.dedent(text), encoding="utf-8")
    return folder


def names(project):
    return [machine.name for machine in project.machines]


def pairs(machine):
    return {(edge.source, edge.target) for edge in machine.edges}


def test_a_file_that_does_not_parse_is_named_and_the_rest_is_read(tmp_path):
    write(tmp_path, {"old.py": "\nprint 'hello'", "ドア 1/door.py": DOOR})
    (tmp_path / "latin.py").write_bytes(b"# caf\xe9")
    project = read_project(tmp_path)
    assert names(project) == ["Door.state"]
    latin, old = project.problems
    assert "latin.py cannot be decoded" in latin and "old.py:2: SyntaxError" in old


def test_environments_libraries_and_tests_are_skipped(tmp_path):
    others = "env/lib/a.py .hidden/a.py vendor/a.py lib/yaml/__init__.py tests/a.py test_door.py"
    write(tmp_path, {**dict.fromkeys([*others.split(), "lib/door.py"], DOOR), "env/pyvenv.cfg": ""})
    assert [s.file for s in read_project(tmp_path).sources] == [str(tmp_path / "lib" / "door.py")]


def test_separate_games_are_read_apart_and_named_by_their_files(tmp_path):
    write(tmp_path, {"one.py": DOOR, "more/two.py": DOOR.replace('"open"', '"ajar"')})
    assert names(read_project(tmp_path)) == ["one.Door.state", "more.two.Door.state"]
    (machine,) = read_project(tmp_path / "more").machines
    assert (machine.name, pairs(machine)) == ("Door.state", {("Shut", "Ajar")})


@pytest.mark.parametrize(
    ("where", "statement", "name"),
    [
        ("src/names.py", "from names import OPEN", "OPEN"),
        ("names.py", "import names", "names.OPEN"),
        ("names.py", "from game import names", "names.OPEN"),
        ("names.py", "from ..names import *", "OPEN"),
        ("src/data/names.py", "import data.names", "data.names.OPEN"),
        ("elsewhere/names.py", "import names as n", "n.OPEN"),
    ],
)
def test_an_import_is_followed_from_whichever_folder_it_counts(tmp_path, where, statement, name):
    door = f"{statement}\n" + textwrap.dedent(DOOR).replace('"open"', name)
    write(tmp_path / "game", {where: 'OPEN = "open"', "src/door.py": door})
    assert pairs(read_project(tmp_path / "game").machines[0]) == {("Shut", "Open")}


@pytest.mark.parametrize("limit", ["MAX_PROJECT_BYTES", "MAX_ENTRIES"])
def test_a_folder_past_the_limit_is_refused(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(project_files, limit, 1)
    with pytest.raises(InputError, match="more than the limit"):
        read_project(write(tmp_path, {"a.py": DOOR, "b.py": DOOR}))


def test_states_that_are_modules(tmp_path):
    scene = "import runner, title, level, pause\ndef update():\n    if key(): runner.{}\n"
    files = {
        "main.py": "import runner, title\nrunner.run(title)",
        "title.py": scene.format("change(level)"),
        "level.py": scene.format("push(pause)") + "    check()\ndef check(): runner.change(title)",
        "pause.py": scene.format("pop()"),
        "runner.py": """
            def run(first):
                global stack
                stack = [first]
                while stack: stack[-1].update()
            def change(mode):
                stack.pop()
                stack.append(mode)
            def push(mode): stack.append(mode)
            def pop(): stack.pop()
        """,
    }
    (machine,) = read_project(write(tmp_path, files)).machines
    assert (machine.initial, machine.is_stack) == ("Title", True)
    assert pairs(machine) == {
        *[("Title", "Level"), ("Level", "Pause"), ("Level", "Title"), ("Pause", BACK)]
    }


@pytest.mark.parametrize(
    ("inside", "after"),
    [
        ("from moves import jump, land", ""),
        ("jump, land = moves.jump, moves.land", ""),
        ("pass", "Hero.jump = moves.jump\nsetattr(Hero, 'land', moves.land)"),
    ],
)
def test_methods_that_are_attached_from_another_file(tmp_path, inside, after):
    hero = f"""
import moves
class Hero:
    {inside}
    def __init__(self): self.state = "stand"
    def update(self):
        if self.state == "stand": self.jump("air")
        else: self.land()
{after}"""
    moves = """
        def jump(self, into):
            if self.wants: self.state = into
        def land(hero):
            if hero.state == "air" and hero.low: hero.state = "stand"
    """
    (machine,) = read_project(write(tmp_path, {"hero.py": hero, "moves.py": moves})).machines
    assert (machine.name, pairs(machine)) == ("Hero.state", {("Stand", "Air"), ("Air", "Stand")})


def test_every_machine_of_a_large_program_is_found(tmp_path):
    doors = {f"door{n}.py": DOOR.replace("Door", f"Door{n}") for n in range(30)}
    main = "import " + ", ".join(name.removesuffix(".py") for name in doors)
    assert len(read_project(write(tmp_path, {"main.py": main, **doors})).machines) == 30


def test_a_package_may_hold_a_module_of_its_own_name(tmp_path):
    door = "import game.names\n" + textwrap.dedent(DOOR).replace('"open"', "game.names.OPEN")
    files = {
        "game/__init__.py": "",
        "game/names.py": 'OPEN = "open"',
        "game/game.py": "",
        "game/door.py": door,
    }
    assert pairs(read_project(write(tmp_path, files)).machines[0]) == {("Shut", "Open")}


def test_a_games_own_controllers_are_neither_machines_nor_left_out(tmp_path):
    pad = "import door\nclass Controller: pass"
    files = {"a_pad.py": pad, "door.py": textwrap.dedent(DOOR) + "class Controller: pass"}
    assert names(read_project(write(tmp_path, files))) == ["Door.state"]


def test_the_command_names_what_it_left_out_and_the_other_machines(tmp_path):
    write(tmp_path / "game", {"a.py": DOOR, "b.py": DOOR.replace("Door", "Gate"), "old.py": "if"})
    result = statelab("graph", "game", "--machine", "Gate.state", cwd=tmp_path)
    graph = json.loads(result.stdout)
    assert (graph["machine"], graph["machines"]) == ("Gate.state", ["Door.state", "Gate.state"])
    assert result.returncode == 0 and "old.py:1: SyntaxError" in result.stderr


def test_the_search_for_mistakes_grows_no_faster_than_the_folder(tmp_path):
    def calls(doors):
        folder = tmp_path / str(doors)
        files = {f"door{n}.py": DOOR.replace("Door", f"Door{n}") for n in range(doors)}
        write(folder, files | {"main.py": "".join(f"import {name[:-3]}\n" for name in files)})
        with cProfile.Profile() as profile:
            assert len(read_project(folder, has_mistakes=True).machines) == doors
        return sum(entry.callcount for entry in profile.getstats())

    assert calls(60) < 12 * calls(6)


@pytest.mark.parametrize("earlier", ["laststate", "prevscene", "last_state"])
def test_the_variable_for_the_previous_state_is_no_machine(tmp_path, earlier):
    text = f"""
        class Data:
            state = {earlier} = "town"
        def go(new):
            Data.{earlier} = Data.state
            Data.state = new
        def update(key):
            if Data.state == "town" and key: go("bag")
            elif Data.state == "bag": Data.state = Data.{earlier}
            if Data.{earlier} == "town" and key: go("mine")
            elif Data.{earlier} == "mine" and key: go("shop")"""
    assert names(read_project(write(tmp_path, {"game.py": text}))) == ["Data.state"]


def test_a_function_that_nothing_calls_is_no_way_out(tmp_path):
    text = textwrap.dedent(DOOR) + "door = Door()\ndoor.update(1)\ndef jam(): door.state = 'shut'"
    (machine,) = read_project(write(tmp_path, {"game.py": text})).machines
    assert [(edge.source, edge.target) for edge in machine.edges] == [("Shut", "Open")]


def test_another_files_global_is_named_with_its_module(tmp_path):
    play = (
        "import over\nstate = 'menu'\ndef update(key):\n    global state\n"
        "    if state == 'menu' and key: state = 'game'\n"
        "    elif state == 'game' and key: state = 'menu'\n"
    )
    write(tmp_path, {"play.py": play, "over.py": "def again():\n    state = 'menu'\n"})
    [machine] = read_project(tmp_path, has_mistakes=True).machines
    assert [(m.code, m.meant) for m in machine.mistakes] == [("wrong-variable", "play.state")]
