"""statelab graph: which program, and which of its machines."""

import json

import pytest
from msgspec.structs import replace

from tests.layout.samples import MENUS, PLAYER
from visualizer.commands import graph
from visualizer.errors import InputError
from visualizer.model.machine import Span
from visualizer.sources import LESSONS


def printed(capsys, *arguments):
    graph.command.main([str(argument) for argument in arguments], standalone_mode=False)
    out, err = capsys.readouterr()
    return json.loads(out), err


@pytest.fixture
def three_machines(monkeypatch):
    unresolved = (Span("a.py", 7, 0, 7, 4), Span("a.py", 7, 9, 7, 12))
    machines = (
        replace(PLAYER, name="Player.state"),
        replace(MENUS, name="Game.stack"),
        replace(PLAYER, name="Enemy.state", unresolved=unresolved),
    )
    monkeypatch.setattr(graph, "read_machines", lambda sources: machines)


def test_a_lesson_by_id_or_folder_is_its_last_side(capsys):
    by_file = printed(capsys, LESSONS / "context/pattern.py")
    assert by_file == printed(capsys, "context") == printed(capsys, LESSONS / "context")
    assert by_file != printed(capsys, LESSONS / "context/switch.py")


def test_a_mistyped_lesson_gets_a_suggestion(capsys):
    with pytest.raises(InputError, match="Did you mean 'player'"):
        printed(capsys, "playr")


def test_a_lesson_file_is_never_written_over(capsys, tmp_path):
    with pytest.raises(InputError, match="over a lesson"):
        printed(capsys, "player", "--format", "dot", "-o", tmp_path / "lesson.toml")


def test_the_likeliest_machine_is_printed_and_the_others_named(capsys, three_machines):
    value, err = printed(capsys, "player")
    assert value["machine"] == "Player.state"
    assert value["machines"] == ["Player.state", "Game.stack", "Enemy.state"]
    assert "--machine: Game.stack, Enemy.state" in err


@pytest.mark.parametrize("name", ["Game.stack", "stack"])
def test_a_machine_is_chosen_by_its_name_or_the_end_of_it(capsys, three_machines, name):
    value, err = printed(capsys, "player", "--machine", name)
    assert (value["machine"], value["initial"], err) == ("Game.stack", "Title", "")


@pytest.mark.parametrize(
    ("name", "message"),
    [("Game.stak", "Did you mean 'Game.stack'"), ("state", "any of: Player.state, Enemy.state")],
)
def test_a_name_must_pick_one_machine(capsys, three_machines, name, message):
    with pytest.raises(InputError, match=message):
        printed(capsys, "player", "--machine", name)


def test_an_unresolved_line_is_reported_once(capsys, three_machines):
    assert printed(capsys, "player", "--machine", "Enemy.state")[1].count("a.py:7") == 1
