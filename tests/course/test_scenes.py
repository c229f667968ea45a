"""A lesson's own scene, through every command."""

import pytest

from tests.commands.running import run
from tests.course.turnstile import FILES, edit, turnstile
from tests.helpers import changes, recorded, write
from visualizer.course.catalogue import find_lesson
from visualizer.course.pages import slides_of
from visualizer.course.scenes import find_scene
from visualizer.errors import InputError
from visualizer.ui.lesson_view import LessonView
from visualizer.ui.screen import Screen

PATTERN = """
from scene import Gate

class Locked:
    def update(self, gate: Gate):
        if gate.keys.pressed("coin"):
            gate.lamp = "green"
            return Open()

class Open:
    def update(self, gate: Gate):
        if gate.keys.pressed("push"):
            gate.lamp = "red"
            gate.passed += 1
            return Locked()

class Controller:
    def __init__(self, gate):
        self.gate = gate
        self.state = Locked()

    def update(self):
        if new := self.state.update(self.gate):
            self.state = new
"""


@pytest.fixture
def gate(tmp_path):
    return turnstile(tmp_path / "改札 1")


def texts(room):
    layers = Screen(LessonView(room)).layers(1280, 720)
    return " ".join(s.text for layer in layers for s in layer.shapes if hasattr(s, "text"))


def test_the_manuals_turnstile_runs_and_is_drawn(gate, open_room):
    room = open_room(gate)
    side = room.run.sides[0]
    assert changes(side) == [(66, "Open"), (131, "Locked")]
    assert side.values(131) == {"lamp": "red", "passed": 1}
    lamps = [side.drawing(tick).items[1].color for tick in (131, 66, 0)]
    assert lamps == ["red", "green", "red"]
    room.go_to_tick(140)
    assert all(text in texts(room) for text in ("1 in", "↑ coin", "→ push"))
    assert run("check", gate).out == "1 file checked: no findings.\n"


def test_a_scene_as_notepad_saves_it_is_the_same(gate):
    (gate / "scene.py").write_bytes(FILES["scene.py"].replace("\n", "\r\n").encode("utf-8-sig"))
    with recorded(gate) as played:
        assert played.sides[0].values(131) == {"lamp": "red", "passed": 1}


@pytest.mark.parametrize(
    "file, old, new, says",
    [
        ("scene.py", "(Scene):", "(Scene)", "SyntaxError"),
        ("scene.py", '"jump": "coin"', '"space": "coin"', "there is no key 'space'"),
        ("scene.py", '"push"', '"coin"', "would mean two keys"),
        ("scene.py", "KEYS", "keys", "Did you mean 'KEYS'?"),
        ("scene.py", "passed = 0", "passed = []", "must start as a number"),
        ("scene.py", "slategray", "slategry", "there is no colour 'slategry'"),
        ("scene.py", "canvas.circle", "canvas.cirle", "Did you mean 'circle'?"),
        ("scene.py", "self, canvas", "self", "def draw(self, canvas)"),
        ("scene.py", "def draw", "def Draw", "Did you mean 'draw'?"),
        ("scene.py", "= 0\n", "= 0\n    def __init__(self, a): pass", "def __init__(self)"),
        ("scene.py", "= 0\n", "= 0\n    def update(self): 1 / self.passed", "ZeroDivisionError"),
        ("scene.py", "else 2.1", "else None or 1 / 0", "ZeroDivisionError"),
        ("scene.py", "else 2.1", "else 2.1\n        while True: pass", "stuck on this line"),
        ("switch.py", '"coin"', '"con"', "Did you mean 'coin'?"),
        ("switch.py", "gate.lamp", "gate.lmap", "Did you mean 'lamp'?"),
        ("switch.py", "+= 1", "+= 0.5", "must be whole"),
    ],
)
def test_a_mistake_gets_its_line_and_the_window_lives(
    impatient, gate, open_room, file, old, new, says
):
    line = edit(gate / file, old, new)
    ran = run("trace", gate)
    assert (ran.status, f"{file}:{line}: " in ran.err, says in ran.err) == (2, True, True)
    room = open_room(gate)
    room.go_to_tick(100 if "else" in old else room.run.last)
    assert f"line {line}" in texts(room) or f"{file}:{line}" in texts(room)


def test_a_wrong_name_for_the_scene_gets_its_field(gate):
    edit(gate / "lesson.toml", '"scene.py"', '"scene"')
    assert "lesson.toml: scene: There is no scene 'scene'. Did you mean 'scene.py'?" in (
        run("trace", gate).err
    )


def test_a_bad_save_and_then_a_good_one_keep_the_page(gate, open_room):
    room = open_room(gate)
    room.show_page(1)
    edit(gate / "scene.py", "passed = 0", "passed = [")
    room.switch_to(room.reload())
    assert "SyntaxError" in texts(room)
    edit(gate / "scene.py", "passed = [", "passed = 40")
    room.switch_to(room.reload())
    assert all(text in texts(room) for text in ("40 in", "A coin opens it."))
    assert gate / "scene.py" in room.lesson.files


def test_compare_and_mark_go_by_the_teachers_scene(gate, tmp_path):
    for text, name in ((FILES["switch.py"], "switch.py"), (PATTERN, "pattern.py")):
        write(gate, text.replace("+= 1", "= 1"), name)
    edit(gate / "lesson.toml", '["switch.py"]', '["switch.py", "pattern.py"]')
    for student, text in (("right", "= 1"), ("wrong", "= 2")):
        write(tmp_path / "class" / student, PATTERN.replace("+= 1", text), "pattern.py")
    write(tmp_path / "class/wrong", FILES["scene.py"].replace("passed", "_passed"), "scene.py")

    [row] = run("compare", gate / "switch.py", gate / "pattern.py", "--json").rows
    assert row["verdict"] == "equivalent"
    rows = run("mark", gate, tmp_path / "class", "--json").rows
    assert [(row["verdict"], row["passed"]) for row in rows] == [
        ("equivalent", True),
        ("different", False),
    ]


def test_what_a_scene_keeps_to_itself_counts_in_a_proof(gate):
    late = "= 0\n    _age = 0\n    def update(self):\n        self._age += 1\n"
    edit(gate / "scene.py", "= 0\n", late + "        self.passed = int(self._age > 90)\n")
    other = write(gate, FILES["switch.py"], "other.py")
    edit(other, 'pressed("coin")', 'pressed("coin") and not gate.passed')
    [row] = run("compare", gate / "switch.py", other, "--json").rows
    assert row["verdict"] == "different"


@pytest.mark.parametrize("name", ["vending", "hunt-shared-state", "hunt-stale-stack"])
def test_a_copy_takes_its_scene_along(name, tmp_path):
    assert run("new", tmp_path / "mine", "--from", name).status == 0
    edit(tmp_path / "mine/scene.py", "from lessons", "1 / 0\nfrom lessons")
    assert "scene.py:3: ZeroDivisionError" in run("trace", tmp_path / "mine").err
    edit(tmp_path / "mine/scene.py", "1 / 0\n", "")
    ran = run("trace", tmp_path / "mine")
    assert (ran.status, "first differ" in ran.out) == (0, name != "vending")


def test_export_draws_the_scene(gate, drawing):
    from PIL import Image

    from tests.helpers import statelab

    assert statelab("export", gate, "--page", 1, "-o", gate / "a.png").returncode == 0
    with Image.open(gate / "a.png") as image:
        slate_gray = [pixel == (112, 128, 144) for pixel in image.convert("RGB").getdata()]
    assert sum(slate_gray) > 1000


@pytest.mark.parametrize(
    "name, kind",
    [("acrobat", "Acrobat"), ("fight", "Fighter"), ("screens", "CoinGame"), ("enemy", "Prey")],
)
def test_a_shipped_scene_is_a_file_too_and_keeps_its_name_in_lessons(name, kind):
    import lessons

    scene = find_scene(name)
    assert (scene.failure, scene.load().__name__) == (None, getattr(lessons, kind).__name__)


def test_a_page_that_a_crash_cuts_off_names_the_crash(gate):
    line = edit(gate / "switch.py", "gate.lamp", "gate.lmap")
    with pytest.raises(InputError, match=f"switch.py:{line}: "):
        slides_of(find_lesson([str(gate)])).slide(1)
