"""Each mistake is a small edit of a correct machine. A `# here` marks the line to report."""

import pytest

from tests.grading.search.samples import program
from visualizer.analysis.findings import source_findings, tick_findings
from visualizer.analysis.run import Run
from visualizer.analysis.side import ControllerSide
from visualizer.grading import check as checking
from visualizer.grading.check import check
from visualizer.hosts.lesson.jobs import Setup
from visualizer.model.machine import ANY, Edge, Machine, Place, State
from visualizer.world.keys import format_script

MACHINE = """
class Idle:
    def enter(self, game):
        game.player.color = "gray"
    def update(self, game):
        if game.keys.held("down"):
            game.change(Duck())
        elif game.keys.axis:
            game.change(Walk())
    def exit(self, game):
        pass

class Walk:
    def enter(self, game):
        game.player.color = "blue"
    def update(self, game):
        if not game.keys.axis:
            game.change(Idle())
    def exit(self, game):
        pass

class Duck:
    def enter(self, game):
        game.player.color = "green"
    def update(self, game):
        if not game.keys.held("down"):
            game.change(Idle()) # up
    def exit(self, game):
        pass

class Controller:
    def __init__(self, player):
        self.player, self.keys = player, player.keys
        self.state = Idle()
        self.state.enter(self) # first
    def change(self, state):
        self.state.exit(self)
        self.state = state
        state.enter(self)
    def update(self):
        self.state.update(self)
"""

AWAITING = """
class State:
    async def enter(self, player):
        await player.sleep(0.1)
    async def exit(self, player):
        await player.sleep(0.1)

class Idle(State): pass
class Duck(State): pass

class Controller:
    def __init__(self, player):
        self.player, self.state = player, Idle()
        self.tasks = [self.state.enter(player)]
        self.tasks[0].send(None)
    async def change(self, state):
        old, self.state = self.state, state
        await old.exit(self.player)
        await state.enter(self.player)
    def update(self):
        if self.player.keys.pressed("down"):
            self.tasks.append(self.change(Duck() if isinstance(self.state, Idle) else Idle()))
        for task in self.tasks[:1]:
            try:
                task.send(None)
            except StopIteration:
                self.tasks.remove(task)
"""

STRINGS = """
class Controller:
    def __init__(self, player):
        self.keys, self.state = player.keys, "idle"
    def update(self):
        if self.state == "idle":
            if self.keys.held("down"):
                self.state = "duck"
        elif self.state == "duck":
            if not self.keys.held("down"):
                self.state = "idle" # up
"""


@pytest.fixture(autouse=True)
def short(monkeypatch):
    monkeypatch.setattr(checking, "TICKS", 500)


def edited(text, old, new):
    assert text.count(old) == 1
    return text.replace(old, new)


def found(text):
    """Each mistake's code, whether it is on the marked line, and its keys."""
    lines = text.split("\n")
    return [
        (
            m.finding.code,
            "# here" in lines[m.finding.place.line - 1],
            m.keys and format_script(m.keys),
        )
        for m in check(program(text))
    ]


LATE_ENTER = edited(
    MACHINE,
    "        state.enter(self)\n    def update(self):\n",
    "        self.fresh = True\n    def update(self):\n"
    "        if vars(self).pop('fresh', False):\n            self.state.enter(self)\n",
)


STACK = """
class Idle:
    def enter(self): pass
    def exit(self): pass
    def update(self, game):
        if game.keys.pressed("down"):
            game.push(Duck())
class Duck(Idle):
    def update(self, game):
        if not game.keys.held("down"):
            game.stack.pop() # here
class Controller:
    def __init__(self, player):
        self.keys, self.stack = player.keys, []
        self.push(Idle())
    def push(self, state):
        self.stack.append(state)
        state.enter()
    @property
    def state(self): return self.stack[-1]
    def update(self): self.state.update(self)
"""

STATIC = """
class State:
    @staticmethod
    def enter(): pass
class Idle(State): pass
class Duck(State):
    @staticmethod
    def enter(): pass
class Controller:
    def __init__(self, player):
        self.keys = player.keys
        self.change(Idle)
    def change(self, state):
        self.state = state
        state.enter()
    def update(self):
        if self.keys.pressed("down"):
            self.change(Duck)
"""


@pytest.mark.parametrize(
    "text", [MACHINE, LATE_ENTER, AWAITING, STRINGS, STACK, STATIC], ids=range(6)
)
def test_correct_code_has_no_finding(text):
    assert found(text) == []


def test_double_transition_is_on_the_second_request():
    text = edited(MACHINE, "elif game.keys.axis:", "if game.keys.axis > 0:")
    text = edited(text, "game.change(Walk())", "game.change(Walk()) # here")
    assert found(text) == [("double-transition", True, "right+down:1")]


def test_one_tick_state_is_on_the_way_in():
    text = edited(MACHINE, "if not game.keys.axis:", "if game.keys.axis <= 0:")
    text = edited(text, "game.change(Walk())", "game.change(Walk()) # here")
    assert ("one-tick-state", True, "left:4") in found(text)


def test_missing_enter():
    text = edited(MACHINE, "game.change(Idle()) # up", "game.state = Idle() # here")
    assert found(text) == [("missing-enter", True, "down:1 wait:2")]


def test_a_state_that_exited_must_enter_when_a_stack_uncovers_it():
    text = edited(STACK, "game.push(Duck())", "self.exit(); game.push(Duck())")
    assert found(text) == [("missing-enter", True, "down:1 wait:2")]


def test_missing_enter_of_a_states_own_static_hook():
    text = edited(STATIC, "self.change(Duck)", "self.state = Duck # here")
    assert found(text) == [("missing-enter", True, "down:2")]


def test_nested_transition():
    hook = '"green"\n        if game.keys.pressed("jump"):\n            game.change(Idle()) # here'
    assert found(edited(MACHINE, '"green"', hook)) == []
    hook += "\n        game.player.dust = True"
    assert found(edited(MACHINE, '"green"', hook)) == [("nested-transition", True, "jump+down:1")]


def test_overlapping_hooks():
    text = edited(AWAITING, "self.tasks[:1]", "self.tasks[:]")
    text = edited(text, "def exit(self, player):", "def exit(self, player): # here")
    assert {code for code, _, _ in found(text)} >= {"overlapping-hooks"}
    assert any(here and keys.count("down") == 2 for _, here, keys in found(text))


def test_unreachable_state():
    text = edited(MACHINE, "game.change(Walk())", "pass")
    text = edited(text, "class Walk:", "class Walk: # here")
    assert found(text) == [("unreachable-state", True, None)]


def test_unknown_state():
    text = edited(STRINGS, '"idle" # up', '"idel" # here')
    assert found(text) == [("unknown-state", True, "down:1 wait:1")]


def test_misnamed_hook_and_the_crash_that_follows():
    text = edited(MACHINE, "def exit(self, game):\n        pass\n\nclass Duck", "EXIT\nclass Duck")
    text = edited(text, "EXIT", "def exti(self, game): # here\n        pass")
    assert [(code, here) for code, here, _ in found(text)] == [
        ("misnamed-hook", True),
        ("error", False),
    ]


def test_no_state():
    text = "class Controller:\n def __init__(self, player): pass # here\n def update(self): pass"
    assert found(text) == [("no-state", True, "wait:1")]


def test_a_state_that_a_run_reached_is_reachable():
    states = tuple(State(name, Place("a.py", line)) for line, name in enumerate("ABCD", 1))
    graph = Machine("A", states, (Edge("B", "C"), Edge(ANY, "D")))
    assert [finding.place.line for finding in source_findings(graph)] == [2, 3]
    assert list(source_findings(graph, frozenset("B"))) == []


@pytest.mark.parametrize("ticks, codes", [(2, []), (3, ["missing-enter"])])
def test_a_missing_enter_waits_for_the_next_tick(ticks, codes):
    text = edited(MACHINE, "game.change(Idle()) # up", "game.state = Idle()")
    side = ControllerSide("mine", Setup(program(text)))
    with Run([side], b"\x08\0\0") as run:
        run.record(ticks)
        assert [finding.code for finding in tick_findings(side, run.keys, 2)] == codes


DUSTY = edited(
    MACHINE,
    "            game.change(Idle())\n    def exit(self, game):\n        pass",
    "            game.change(Idle())\n    def exit(self, game):\n        game.player.dust = False",
)


@pytest.mark.parametrize(
    "old, new",
    [
        (
            "        self.state.exit(self)\n        self.state = state",
            "        self.state = state # here",
        ),
        (
            "            game.change(Idle())\n",
            "            game.state = Idle() # here\n            game.state.enter(game)\n",
        ),
    ],
)
def test_an_exit_hook_that_is_never_called(old, new):
    assert found(DUSTY) == []
    assert [row[:2] for row in found(edited(DUSTY, old, new))] == [("missing-exit", True)]


def test_an_empty_exit_hook_need_not_be_called():
    assert found(edited(MACHINE, "        self.state.exit(self)\n", "")) == []
