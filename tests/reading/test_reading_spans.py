"""The expressions that a run is watched at: requests, rows, guards and operands."""

import textwrap

import pytest

from tests.reading.helpers import read, text_at

VARIABLE = """\
import pygame
from enum import Enum
FULL = 3
class Tool(Enum):
    axe = 1
class Hit: pass
{top}
class Controller:
    def __init__(self, player): self.player, self.state = player, "idle"
    def update(self):
"""
OBJECTS = """\
class Idle:
{idle}
class Walk:
    def update(self, c): pass
STATES = dict(idle=Idle, walk=Walk)
class Controller:
    first = "idle"
    def __init__(self, player): self.go(self.first)
    def go(self, name="walk"): self.state = STATES[name]()
    def update(self): self.state.update(self)
"""


def update(body, top=""):
    return VARIABLE.format(top=top) + textwrap.indent(textwrap.dedent(body).strip(), " " * 8)


def texts(text, spans):
    return [text_at(text, span) for span in spans]


@pytest.mark.parametrize(
    ("idle", "request_"),
    [
        ("def update(self, c):\n    if c.due: c.go('walk')", "'walk'"),
        ("def update(self, c):\n    if c.due: c.go()", "c.go()"),
        ("then = 'walk'\ndef update(self, c):\n    if c.due: c.go(self.then)", "self.then"),
        (
            "def __init__(self, then='walk'): self.then = then\n"
            "def update(self, c):\n    if c.due: c.go(self.then)",
            "self.then",
        ),
        ("def update(self, c, then='walk'):\n    if c.due: c.go(then)", "then"),
    ],
)
def test_a_request_is_the_use_in_play(idle, request_):
    text = OBJECTS.format(idle=textwrap.indent(idle, "    "))
    machine = read(text)
    (edge,) = machine.edges
    assert (edge.source, edge.target, edge.label) == ("Idle", "Walk", "due")
    assert texts(text, edge.requests) == [request_]
    assert text_at(text, machine.initial_site) == "self.first"


def test_a_field_that_the_context_reads_is_requested_where_it_is_read():
    text = """
        class Idle:
            def __init__(self): self.next = Walk
        class Walk:
            next = Idle
        class Controller:
            def __init__(self, player): self.state = Idle()
            def update(self):
                if self.state.done: self.state = self.state.next()
    """
    assert [texts(text, edge.requests) for edge in read(text).edges] == [["self.state.next"]] * 2


def test_a_first_state_given_by_a_default_is_chosen_where_it_is_stored():
    text = "class Controller:\n    def __init__(self, player, first='idle'): self.state = first"
    assert text_at(text, read(text).initial_site) == "first"


def test_a_table_with_no_event_is_requested_by_its_lookup():
    text = update("if due: self.state = NEXT[self.state]", "NEXT = {'idle': 'a', 'a': 'idle'}")
    found = [(texts(text, edge.requests), edge.row) for edge in read(text).edges]
    assert found == [(["NEXT[self.state]"], ())] * 2


@pytest.mark.parametrize(
    ("top", "body", "row"),
    [
        ("T = {('idle', 'go'): 'walk'}", "self.state = T[self.state, e]", ["'go'", "'walk'"]),
        ("T = {'idle': {'go': 'walk'}}", "self.state = T[self.state][e]", ["'go'", "'walk'"]),
        (
            "T = [('idle', 'go', lambda: ok, 'walk')]",
            "for a, b, c, d in T:\n    if a == self.state and b == e and c(): self.state = d",
            ["'go'", "lambda: ok", "'walk'"],
        ),
    ],
)
def test_a_row_has_its_entries_and_no_request(top, body, row):
    text = update(body, top)
    (edge,) = read(text).edges
    assert (texts(text, edge.row), edge.requests) == (row, ())


@pytest.mark.parametrize("target", ["choice(['hop', 'spit'])", "wishes.get(key, 'hop')"])
def test_an_expression_that_is_evaluated_either_way_is_no_request(target):
    edges = read(update(f"self.state = {target}")).edges
    assert edges and not any(edge.requests for edge in edges)


def test_a_librarys_row_is_requested_by_the_calls_of_its_trigger():
    text = """
        class Controller:
            def __init__(self, player):
                Machine(self, states=["a", "b"], initial="a",
                        transitions=[["go", "a", "b"], ["stop", "b", "a"]])
            def update(self):
                self.go()
                self.trigger("go")
    """
    machine = read(text)
    assert [texts(text, edge.requests) for edge in machine.edges] == [
        ["self.go()", 'self.trigger("go")'],
        [],
    ]
    assert (machine.key, machine.storage.owner, machine.storage.variable) == (
        "",
        "Controller",
        "state",
    )


def test_a_stored_computed_target_is_unresolved_where_it_is_used():
    text = OBJECTS.format(idle="    then = input()\n    def update(self, c): c.go(self.then)")
    assert texts(text, read(text).unresolved) == ["self.then"]


@pytest.mark.parametrize(
    ("test", "operands"),
    [
        ("self.ticks >= FULL", {"ticks": "self.ticks"}),
        ("self.state == 'idle' and self.player.moving", {"moving": "self.player.moving"}),
        ("self.player.tool is Tool.axe", {"tool": "self.player.tool"}),
        ("self.player.key == pygame.K_e", {"key": "self.player.key"}),
        ("isinstance(self.event, (Hit, int))", {"event": "self.event"}),
        ("self.keys.pressed('jump')", {"jump pressed": "self.keys.pressed('jump')"}),
        ("(left := self.player.fuel) > 0", {"fuel": "self.player.fuel"}),
        (
            "self.state == 'idle' and self.allows(self.state)",
            {"allows(state)": "self.allows(self.state)"},
        ),
    ],
)
def test_operands(test, operands):
    text = update(f"if {test}: self.state = 'walk'")
    ((guard,),) = [edge.guards for edge in read(text).edges]
    assert text_at(text, guard.test) == test
    assert {found.name: text_at(text, found.span) for found in guard.operands} == operands
    assert guard.tests_state == test.startswith("self.state")


def test_the_guards_of_a_match():
    text = update("""
        match self.state, self.player.key:
            case "idle", Tool.axe | "b" if self.fuel > 0: self.state = "walk"
            case "walk", _: self.state = "idle"
    """)
    first, second = read(text).edges
    (guard,) = first.guards
    assert (first.source, second.source, second.guards) == ("Idle", "Walk", ())
    assert (text_at(text, guard.test), guard.tests_state) == ('"idle", Tool.axe | "b"', True)
    assert texts(text, (found.span for found in guard.operands)) == ["self.player.key", "self.fuel"]


def test_a_while_gives_the_source_and_is_no_guard():
    (edge,) = read(update("while self.state == 'idle' and self.fuel: self.state = 'walk'")).edges
    assert (edge.source, edge.guards) == ("Idle", ())
