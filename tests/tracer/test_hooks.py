"""One rule says what a hook is: a usual name, or a place beside the change of state."""

import pytest

from tests.helpers import phases, recorded, write

MACHINE = """
class State:
    {base}
    def {exit}(self): pass
class Idle(State):
    def {enter}(self): pass
    def update(self, keys): return Walk() if keys.axis else None
class Walk(State):
    def {enter}(self): {work}
    def update(self, keys): return None if keys.axis else Idle()
class Controller:
    def __init__(self, player):
        self.keys, self.state = player.keys, Idle()
        self.state.{enter}()
    def update(self):
        if new := self.state.update(self.keys):
            {change}
"""
CHANGE = "self.state.{exit}(); self.state = new; new.{enter}()"
WHOLE = ["exit Idle", "swap Walk", "enter Walk"]


def first_change(tmp_path, enter="enter", exit="exit", change=CHANGE, base="", work="pass"):
    names = {"enter": enter, "exit": exit}
    text = MACHINE.format(change=change.format(**names), base=base, work=work, **names)
    with recorded(write(tmp_path, text), keys="right:1") as run:
        return phases(run.sides[0], 1)


@pytest.mark.parametrize(
    "enter, exit",
    [
        ("enter_state", "leave_state"),
        ("on_show_view", "on_hide_view"),
        ("OperateEnter", "OperateExit"),
        ("begin", "finish"),
        ("入る", "出る"),
    ],
)
def test_hooks_of_any_name(enter, exit, tmp_path):
    assert first_change(tmp_path, enter, exit) == WHOLE


def test_a_hook_goes_by_whose_it_is_and_not_by_its_order(tmp_path):
    change = "old = self.state; self.state = new; old.finish(); new.begin()"
    assert first_change(tmp_path, "begin", "finish", change) == [
        "swap Walk",
        "exit Idle",
        "enter Walk",
    ]


def test_a_method_that_also_runs_away_from_changes_is_no_hook(tmp_path):
    change = "self.state = new; new.paint()\n        self.state.paint()"
    assert first_change(tmp_path, "paint", "exit", change) == ["swap Walk"]


def test_a_hook_that_another_calls_is_only_its_helper(tmp_path):
    assert first_change(tmp_path, work="self.exit()") == WHOLE


@pytest.mark.parametrize(
    "base",
    [
        'name = "State"',
        'def __init__(self): self.name = "robot"',
        'def __init__(self, name="?"): self.name = name',
    ],
)
def test_a_name_that_all_states_share_names_none(base, tmp_path):
    assert first_change(tmp_path, base=base) == WHOLE
