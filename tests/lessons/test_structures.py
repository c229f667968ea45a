"""What the lessons, hunts and exercises on hierarchy, concurrency and stacks claim."""

import shutil

import pytest

from tests.commands.running import run
from tests.course.turnstile import edit
from tests.helpers import ROOT, changes, machine, phases, recorded
from visualizer.course.catalogue import find_lesson
from visualizer.grading import check
from visualizer.sources import LESSONS

SOLUTIONS = ROOT / "tests/commands/solutions"


@pytest.mark.parametrize("name", ["hierarchy", "concurrent", "stack", "vending"])
def test_the_sides_are_proved_equivalent_and_check_is_silent(name, monkeypatch):
    monkeypatch.setattr(check, "TICKS", 3000)
    files = [LESSONS / name / file for file in ("switch.py", "pattern.py")]
    assert [row["verdict"] for row in run("compare", *files, "--json").rows] == ["equivalent"]
    assert run("check", name).out == "2 files checked: no findings.\n"


def test_a_superstate_says_it_once():
    with recorded("hierarchy", keys="wait:1") as played:
        sources = [[e.source for e in machine(s).edges if e.target == "Jump"] for s in played.sides]
    assert sources == [["Idle", "Walk", "Duck"], ["OnGround"]]


def test_the_table_of_states_is_true():
    [table] = [page.table for page in find_lesson(["concurrent"]).pages if page.table]
    with recorded("concurrent", keys="wait:1") as played:
        counts = [sum(len(m.states) for m in side.machines) for side in played.sides]
    assert table[1][1:] == tuple(map(str, counts))


def test_two_transitions_are_reported_unless_either_order_ends_the_same(tmp_path, monkeypatch):
    monkeypatch.setattr(check, "TICKS", 3000)
    file = shutil.copytree(LESSONS / "concurrent", tmp_path / "c") / "switch.py"
    edit(file, "self.jump(State.JUMP_AIM)", "self.jump(State.JUMP_REST)")
    messages = [row["message"] for row in run("check", file, "--json").rows]
    assert any("from StandRest to JumpRest, and then on to JumpAim" in m for m in messages)


def test_a_pair_that_is_not_the_two_machines_states_is_a_difference(tmp_path):
    folder = shutil.copytree(LESSONS / "concurrent", tmp_path / "c")
    edit(folder / "switch.py", "self.aim(State.RUN_AIM)", "self.aim(State.STAND_AIM)")
    with recorded(folder, keys="right:5 right+action:5") as played:
        assert played.difference == 6


def test_quitting_exits_from_the_top_down():
    with recorded("stack", keys="action:1 wait:1 action:1 jump:1") as played:
        hooks = [phase for phase in phases(played.sides[1], 4) if "swap" not in phase]
    assert hooks == ["exit Paused", "exit Play", "enter Title"]


def test_a_third_coin_comes_back():
    with recorded("vending", keys="jump:1 wait:1 jump:1 wait:1 jump:1") as played:
        side = played.sides[1]
        assert (side.state(5), side.values(5)["credit"], side.values(5)["tray"]) == (
            "Paid",
            2,
            "coin",
        )


def test_a_shared_timer_spares_a_lone_enemy_and_halves_a_double_stun():
    with recorded("hunt-shared-state") as played:
        woken = [[t for t, state in changes(side) if state == "Awake"] for side in played.sides]
    assert woken == [[111, 188, 189], [111, 222, 233]]


def test_a_stale_state_never_exits():
    with recorded("hunt-stale-stack") as played:
        tick, sides = played.difference, played.sides
        assert [s.history.current(s.history.main, tick) for s in sides] == [
            ("Play", "Title"),
            ("Title",),
        ]
        assert ["exit Play" in phases(side, tick) for side in sides] == [False, True]
        assert [side.values(tick)["music"] for side in sides] == [True, False]


def marked(folder):
    [row] = run("mark", folder, "--json").rows
    return row


@pytest.mark.parametrize("name", ["superstate", "two-machines", "push-and-pop"])
def test_the_starting_file_fails_and_the_solution_passes(name, tmp_path):
    folder = tmp_path / "mine"
    run("new", folder, "--from", name)
    assert "`statelab mark .`" in (folder / "README.md").read_text(encoding="utf-8")
    assert [(row := marked(folder))["verdict"], row["passed"]] == ["different", False]
    shutil.copy(SOLUTIONS / f"{name.replace('-', '_')}.py", folder / "pattern.py")
    assert [(row := marked(folder))["verdict"], row["passed"]] == ["equivalent", True]


def test_the_same_test_in_each_state_is_no_superstate(tmp_path):
    run("new", tmp_path / "mine", "--from", "superstate")
    text = (SOLUTIONS / "superstate.py").read_text(encoding="utf-8")
    text = text[: text.index("class Healthy")] + text[text.index("class Idle") :]
    text = text.replace("(Healthy)", "(State)")
    text = text.replace("next_state := super().update()", "self.player.hit")
    text = text.replace("return next_state", "return Hurt(self.player)")
    (tmp_path / "mine/pattern.py").write_text(text, encoding="utf-8")
    row = marked(tmp_path / "mine")
    assert (row["verdict"], row["passed"]) == ("equivalent", False)
    assert "There is no superstate Healthy" in row["message"]


def test_one_machine_of_pairs_is_not_two_machines(tmp_path):
    run("new", tmp_path / "mine", "--from", "two-machines")
    shutil.copy(SOLUTIONS / "two_machines_as_pairs.py", tmp_path / "mine/pattern.py")
    row = marked(tmp_path / "mine")
    assert (row["verdict"], row["passed"]) == ("equivalent", False)
    assert "This is one machine, where 2 are asked for." in row["message"]


def test_a_state_that_remembers_the_one_before_is_no_stack(tmp_path):
    run("new", tmp_path / "mine", "--from", "push-and-pop")
    text = (SOLUTIONS / "push_and_pop.py").read_text(encoding="utf-8")
    text = text.replace("self.state[-1]", "self.state")
    text = text.replace("self.state: list[State] = [Idle(player)]", "self.state = Idle(player)")
    text = text.replace("self.state.append(state)", "self.before, self.state = self.state, state")
    text = text.replace("self.state.pop()", "self.state, self.before = self.before, None")
    (tmp_path / "mine/pattern.py").write_text(text, encoding="utf-8")
    row = marked(tmp_path / "mine")
    assert (row["verdict"], row["passed"]) == ("equivalent", False)
    assert "There is no stack." in row["message"]
