import json

import pytest
from PIL import Image, ImageChops, ImageStat

from tests.helpers import ROOT, controller, json_lines, shell_words, statelab, write


def test_list():
    assert json.loads(statelab("list", "--json").stdout)[1] == {
        "id": "player",
        "title": "Switch or State pattern",
    }


def test_trace_as_json(tmp_path):
    (tmp_path / "run.keys").write_text("WAIT:5,\r\nright:2", encoding="utf-8-sig")
    events = json_lines(statelab("trace", "player", "--keys", tmp_path / "run.keys", "--json"))
    whose = {"side": "pattern", "machine": "StateMachine.current", "instance": 0}
    change = whose | {"event": "change", "file": str(ROOT / "lessons/player/pattern.py")}
    first = {"from": None, "to": "Idle", "line": 87, "label": None, "values": {}}
    walk = {"from": "Idle", "to": "Walk", "line": 39, "label": "moving", "values": {"moving": True}}
    assert [event for event in events if event["side"] == "pattern"] == [
        {"tick": 0} | change | first,
        {"tick": 0, "event": "enter", "state": "Idle"} | whose,
        {"tick": 7, "event": "exit", "state": "Idle"} | whose,
        {"tick": 7} | change | walk,
        {"tick": 7, "event": "enter", "state": "Walk"} | whose,
    ]


def test_trace_of_awaited_hooks_takes_the_scene_from_beside_the_file():
    result = statelab(
        "trace", ROOT / "lessons/async_hooks/pattern.py", "--keys", "wait:40", "--json"
    )
    assert [(e["event"], e["until"]) for e in json_lines(result) if "until" in e] == [
        ("enter", 36),
        ("exit", None),
    ]


def test_trace_as_text_names_the_difference():
    last = statelab("trace", "hunt-landing").stdout.splitlines()[-1]
    assert last == "The sides first differ on tick 54. faulty goes to Walk; right goes to Idle."


def test_a_crash_is_an_event_and_one_line(tmp_path):
    write(tmp_path, controller("raise ValueError('\\x1b[2J')"))
    result = statelab("trace", "c.py", "--json", cwd=tmp_path)
    assert json_lines(result)[-1] == {
        "tick": 1,
        "side": "c",
        "event": "error",
        "file": "c.py",
        "line": 7,
        "message": "ValueError: \x1b[2J",
    }
    assert (result.returncode, result.stderr) == (2, "c.py:7: ValueError: \\x1b[2J\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("plaeyr", "Did you mean 'player'?"),
        ("trace player --keys rihgt:4", "Did you mean 'right'?"),
        ("trace player --keys lost.keys", "There is no file lost.keys."),
        ("trace missing.py", "There is no file missing.py."),
        ("trace player --scene enmy", "Did you mean 'enemy'?"),
        ("export player -o a.jpg", ".html, .png, .svg or .gif"),
        ("export player -o a.png --page 99", "There is no page 99"),
        ("export player -o a.png --size big", "WIDTHxHEIGHT"),
        ("new a --from refactr", "Did you mean 'refactor'?"),
    ],
)
def test_bad_input_gets_one_line(tmp_path, arguments, message):
    result = statelab(*arguments.split(), cwd=tmp_path)
    assert (result.returncode, len(result.stderr.splitlines()), list(tmp_path.iterdir())) == (
        2,
        1,
        [],
    )
    assert message in result.stderr


@pytest.mark.parametrize("folder", ["my game; $x", "list", "context"])
def test_new_prints_a_command_that_opens_the_copy(tmp_path, folder):
    command = shell_words(statelab("new", folder, cwd=tmp_path).stdout.splitlines()[-1])
    assert "Idle -> Jump" in statelab("trace", *command[1:], cwd=tmp_path).stdout
    assert command[1] == f"./{folder}"


def test_graph_reads_without_running(tmp_path):
    write(
        tmp_path,
        "open('ran', 'w')\n"
        + controller("if self.state == 'idle' and go:\n    self.state = 'walk'"),
    )
    graph = json.loads(statelab("graph", "c.py", cwd=tmp_path).stdout)
    assert (graph["initial"], graph["edges"]) == (
        "Idle",
        [{"from": "Idle", "to": "Walk", "label": "go"}],
    )
    assert statelab("graph", "c.py", "-o", "c.dot", cwd=tmp_path).returncode == 0
    assert (tmp_path / "c.dot").read_text("utf-8").startswith("digraph")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("text", "message"), [("x = 1", "No state machine found"), ("\nx = (", "c.py:1: SyntaxError")]
)
def test_graph_of_a_file_without_one(tmp_path, text, message):
    result = statelab("graph", write(tmp_path, text))
    assert (result.returncode, message in result.stderr) == (2, True)


def test_a_gif_plays_at_true_speed_and_matches_the_window(tmp_path, drawing):
    common = ("export", "player", "--keys", "wait:20 right:40", "--size", "800x560")
    assert statelab(*common, "-o", tmp_path / "a.gif").returncode == 0
    assert statelab(*common, "-o", tmp_path / "a.png").returncode == 0
    with Image.open(tmp_path / "a.gif") as gif, Image.open(tmp_path / "a.png") as png:
        durations = [gif.seek(frame) or gif.info["duration"] for frame in range(gif.n_frames)]
        assert (sum(durations), set(durations), png.size) == (1000, {30, 40}, (800, 560))
        stage = (0, 120, 350, 260)
        difference = ImageChops.difference(gif.convert("RGB").crop(stage), png.crop(stage))
        assert max(ImageStat.Stat(difference).mean) < 4


@pytest.mark.parametrize(
    "options",
    ["-o notes.md", "-o notes", "-o game.PY", "-o game --format dot", "-o ./game --format json"],
)
def test_graph_writes_over_no_notes_and_no_source(tmp_path, options):
    text = controller("if self.state == 'idle' and go:\n    self.state = 'walk'")
    files = [write(tmp_path, text, name) for name in ("game", "game.PY", "notes.md", "notes")]
    assert statelab("graph", "game", *options.split(), cwd=tmp_path).returncode == 2
    assert {file.read_text("utf-8") for file in files} == {text}


@pytest.mark.parametrize(
    "line", ["if allows(self.state): self.state = 'jump'", "if go: self.state = pick()"]
)
def test_graph_names_the_line_of_a_transition_with_an_unknown_source_or_target(tmp_path, line):
    text = controller(f"if self.state == 'idle' and go: self.state = 'walk'\n{line}")
    write(tmp_path, f"from rules import allows, go, pick\n{text}", "c.py")
    result = statelab("graph", "c.py", cwd=tmp_path)
    [place] = json.loads(result.stdout)["unresolved"]
    said = f"c.py:{place['line']}: the code does not say which state this leaves, or leads to.\n"
    assert result.stderr == said


def test_graph_writes_any_suffix_when_given_the_format(tmp_path):
    game = ROOT / "lessons/player/switch.py"
    assert statelab("graph", game, "-o", tmp_path / "a.md", "--format", "mermaid").returncode == 0
    assert (tmp_path / "a.md").read_text("utf-8").startswith("stateDiagram")
