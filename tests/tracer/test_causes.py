"""What `trace --json` says of a change was seen as it happened, or is null."""

import pytest

from tests.commands.running import run
from tests.helpers import ROOT, controller, write


def events(tmp_path, text, keys, *fields, kinds=("change",)):
    ran = run("trace", write(tmp_path, text), "--keys", keys, "--json")
    assert ran.err == ""
    return [tuple(row.get(f) for f in fields) for row in ran.rows if row["event"] in kinds]


def labels(tmp_path, text, keys):
    return events(tmp_path, text, keys, "tick", "to", "label")[1:]


def test_a_stale_request_gives_no_label(tmp_path):
    text = """
    class Title:
        done = False
        def update(self, keys):
            if keys.pressed("action"):
                self.next, self.done = "play", True
    class Play:
        done = False
        def update(self, keys):
            if keys.pressed("down"):
                self.next, self.done = "title", True
    class Controller:
        def __init__(self, player):
            self.keys, self.all = player.keys, {"title": Title(), "play": Play()}
            self.state = self.all["title"]
        def update(self):
            if self.state.done:
                self.state = self.all[self.state.next]
            self.state.update(self.keys)
    """
    assert labels(tmp_path, text, "action:1 wait:1 down:1 wait:2") == [
        (2, "Play", "action pressed"),
        (4, "Title", "down pressed"),
        (5, "Play", None),
    ]


TWO_REQUESTS = """
if self.state == "idle":
    if self.player.keys.held("left"):
        {ask}
    if self.player.keys.held("right"):
        {ask}
{serve}
"""
SERVE = "if self.next:\n    self.state = self.next\n    self.next = None"


@pytest.mark.parametrize(
    ("ask", "setter", "serve", "label"),
    [
        ("self.next = 'walk'", "pass", SERVE, "right held"),
        ("self.ask('walk')", "self.next = new", SERVE, "right held"),
        ("self.ask('walk')", "self.next = self.next or new", SERVE, None),
        (
            "self.ask('walk')",
            "self.queue.append(new)",
            "if self.queue: self.state = self.queue.pop(0)",
            None,
        ),
    ],
    ids=["last-wins", "last-wins-in-a-setter", "first-wins", "queue"],
)
def test_two_requests_for_one_target(tmp_path, ask, setter, serve, label):
    text = controller(TWO_REQUESTS.format(ask=ask, serve=serve), "self.next, self.queue = None, []")
    text += f"    def ask(self, new):\n        {setter}\n"
    assert labels(tmp_path, text, "left+right:1") == [(1, "Walk", label)]
    assert labels(tmp_path, text, "left:1") == [(1, "Walk", "left held")]


def test_two_rows_that_both_match_give_no_label(tmp_path):
    rows = (
        "ROWS = [('idle', 'left', 'walk'), ('idle', 'right', 'walk'), ('walk', 'down', 'idle')]\n"
    )
    update = (
        "found = [to for at, key, to in ROWS if at == self.state and self.player.keys.held(key)]\n"
        "if found:\n    self.state = found[0]"
    )
    assert labels(tmp_path, rows + controller(update), "right:1 down:1 left+right:1") == [
        (1, "Walk", "right"),
        (2, "Idle", "down"),
        (3, "Walk", None),
    ]


def test_parallel_rows_of_the_transitions_library(tmp_path):
    text = """
    from transitions import Machine
    class Controller:
        def __init__(self, player):
            self.keys = player.keys
            rows = [["lean", "idle", "walk"], ["stride", "idle", "walk"]]
            Machine(self, states=["idle", "walk"], transitions=rows, initial="idle")
        def update(self):
            if self.keys.pressed("left"):
                self.lean()
            if self.keys.pressed("right"):
                self.stride()
    """
    assert labels(tmp_path, text, "right:1") == [(1, "Walk", "stride")]


@pytest.mark.parametrize(
    ("name", "owner"),
    [("count", "self"), ("value", "self"), ("name", "self"), ("timer", "self.box")],
)
def test_a_value_is_the_one_that_the_guard_read(tmp_path, name, owner):
    variable = f"{owner}.{name}"
    update = f"{variable} += 1\nif {variable} >= 10:\n    {variable} = 0\n    self.state = 'done'"
    text = "class Box: pass\n" + controller(update, f"self.box = Box(); {variable} = 0")
    assert events(tmp_path, text, "wait:10", "line", "values")[1:] == [(11, {name: 10})]


def test_a_computed_target_has_its_line_and_no_label(tmp_path):
    text = (
        controller("self.go(f'level{1 + 1}')") + "    def go(self, to):\n        self.state = to\n"
    )
    assert events(tmp_path, text, "wait:1", "to", "line", "label")[1:] == [("Level2", 7, None)]


@pytest.mark.parametrize(("enter", "exit"), [("on_enter_", "on_exit_"), ("enter_", "exit_")])
def test_a_contexts_methods_named_after_a_state_are_its_hooks(tmp_path, enter, exit):
    update = f"""
    new = "walk" if self.player.keys.axis else "idle"
    if new != self.state:
        getattr(self, "{exit}" + self.state, int)()
        self.state = new
        getattr(self, "{enter}" + new, int)()
    self.{enter}code()
    """
    hooks = (
        f"    def {name}(self): pass\n" for name in (f"{enter}walk", f"{exit}walk", f"{enter}code")
    )
    found = events(
        tmp_path, controller(update) + "".join(hooks), "right:1 wait:1",
        "tick", "event", "state", kinds=("enter", "exit"),
    )  # fmt: skip
    assert found == [(1, "enter", "Walk"), (2, "exit", "Walk")]


def test_a_dataclass_has_its_first_state_on_tick_0(tmp_path):
    text = """
    from dataclasses import dataclass
    @dataclass
    class Controller:
        player: object
        state: str = "idle"
        def update(self): pass
    """
    assert events(tmp_path, text, "wait:1", "tick", "to", "line") == [(0, "Idle", 5)]


@pytest.mark.parametrize("owner", ["Controller", "Machine"])
def test_a_state_that_is_a_method_is_an_error(tmp_path, owner):
    text = f"""
    class Machine:
        def state(self): return "idle"
    class Controller:
        def __init__(self, player): self.machine = Machine()
        {"def state(self): return 'idle'" if owner == "Controller" else "state = property(lambda self: self.machine.state)"}
        def update(self): pass
    """  # noqa: E501
    ran = run("trace", write(tmp_path, text), "--json")
    error = ran.rows[-1]
    assert (ran.status, error["line"]) == (2, 5 if owner == "Controller" else 2)
    assert "@property" in error["message"]


def test_a_method_may_itself_be_a_state(tmp_path):
    text = controller("self.state = self.walk") + "    def walk(self): pass\n"
    assert [to for _, to, _ in labels(tmp_path, text, "wait:1")] == ["Walk"]


def test_a_machine_that_enters_in_its_constructor_changes_first():
    ran = run("trace", ROOT / "lessons/exercises/refactor/pattern.py", "--keys", "wait:1", "--json")
    assert [(row["event"], row["instance"]) for row in ran.rows] == [("change", 0), ("enter", 0)]


def test_no_state_for_a_moment_is_no_change(tmp_path):
    update = "old, self.state = self.state, None\nif not self.player.keys.held('down'):\n"
    update += "    self.state = 'walk' if self.player.keys.axis else old"
    found = events(tmp_path, controller(update), "wait:1 right:1 down:1", "tick", "from", "to")
    assert found == [(0, None, "Idle"), (2, "Idle", "Walk"), (3, "Walk", None)]


def test_a_state_worked_out_from_flags_is_read_once_a_tick(tmp_path):
    text = """
    class Controller:
        def __init__(self, player):
            self.keys, self.walking, self.ducking = player.keys, False, False
        @property
        def state(self):
            return "duck" if self.ducking else "walk" if self.walking else "idle"
        def update(self):
            self.walking = self.keys.axis != 0
            self.ducking = self.keys.held("down")
    """
    assert labels(tmp_path, text, "right+down:1 wait:1") == [
        (1, "Duck", "ducking"),
        (2, "Idle", "not walking"),
    ]


def test_a_request_that_may_be_another_instances_gives_no_label(tmp_path):
    text = """
    class Enemy:
        def __init__(self):
            self.state = "rest"
    def choose(keys):
        if keys.held("down"):
            return "hide"
        return None
    class Controller:
        def __init__(self, player):
            self.keys, self.state = player.keys, "watching"
            self.enemies = [Enemy(), Enemy()]
        def update(self):
            wanted = choose(self.keys)
            for enemy in self.enemies:
                if enemy.state == "rest" and wanted:
                    enemy.state = wanted
    """
    found = events(tmp_path, text, "down:1", "instance", "to", "label")
    assert found[-2:] == [(0, "Hide", None), (1, "Hide", None)]
