import pytest

from tests.helpers import changes, controller, recorded, write

pytestmark = pytest.mark.workers
ON_JUMP = "self.state = 'walk'\nif self.player.keys.held('jump'):\n    {}"


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("self.update()", "RecursionError"),
        ("raise SystemExit(0)", "SystemExit"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt"),
        ("input('name?')", "input() would stop the game"),
        ("self.player.keys.held('jmup')", "Did you mean 'jump'?"),
        ("self.player.groundd", "Did you mean 'grounded'?"),
        ("self.player.vx = None", "vx must be a finite number"),
        ("while True: x = 1", "100,000 lines"),
        ("import time; time.sleep(600)", "stuck on this line"),
    ],
)
def test_a_failure_names_its_line_and_keeps_the_past(impatient, tmp_path, statement, message):
    file = write(tmp_path, controller(ON_JUMP.format(statement)), "課題.py")
    with recorded(file, keys="wait:5 jump:5") as run:
        assert (run.failure.file, run.last) == (str(file), 6)
        assert message in run.failure.message
        assert run.failure.line == 9 or message == "RecursionError"
        assert changes(run.sides[0]) == [(1, "Walk")]
        run.use_keys(bytes(10))
        run.record()
        assert (run.failure, run.last) == (None, 10)


def test_an_endless_loop_inside_a_bare_except(impatient, tmp_path):
    loop = (
        "while True:\n    try:\n        while True:\n            x = 1\n    except:\n        pass"
    )
    with recorded(write(tmp_path, controller(loop)), keys="wait:1") as run:
        assert run.failure.line in range(7, 13)
        assert "endless" in run.failure.message


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        (controller("if True\n    pass"), 7, "SyntaxError"),
        ("class Controler:\n    pass", 1, "Should Controler have that name?"),
        ("x = 1\n\nclass Controller:\n    def update(self): pass", 3, "def __init__(self, player)"),
        (controller("pass").replace("def update", "async def update"), 1, "plain def update(self)"),
        ("class A:\n    def exit(): pass\nA().exit()", 2, "Does it lack self?"),
        ("class A:\n    def exit(self): pass\nA.exit()", 3, "where an object, A(...), is meant"),
        (controller("pass", init="player.colour = 'red'"), 5, "Did you mean 'color'?"),
        ("x = 1\nimport pygmae", 2, "No module named 'pygmae'"),
        ("while True:\n    x = 1", (1, 2), "stuck on this line"),
        (controller("pass", init="undefined"), 5, "NameError"),
    ],
)
def test_a_file_that_cannot_start(impatient, tmp_path, text, line, message):
    with recorded(write(tmp_path, text), keys="wait:3") as run:
        assert run.last == 0
        assert run.failure.line in (line if isinstance(line, tuple) else (line,))
        assert message in run.failure.message


def test_a_controller_that_ends_its_process(tmp_path):
    with recorded(write(tmp_path, controller("import os; os._exit(0)")), keys="wait:3") as run:
        assert (run.last, run.failure.message) == (1, "the controller ended its own process.")


def test_too_many_states(tmp_path):
    file = write(tmp_path, controller("self.n += 1; self.state = f's{self.n}'", init="self.n = 0"))
    with recorded(file, keys="wait:300") as run:
        assert "limit of 200" in run.failure.message
