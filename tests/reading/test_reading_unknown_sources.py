"""A transition whose source can't be told is unresolved, and no any-state edge."""

import pytest

from tests.reading.helpers import read, read_all, text_at

SWITCH = """
    DURATION = {"idle": 5, "walk": 9, "hurt": 3}
    class Controller:
        def __init__(self, player):
            self.player, self.state = player, "idle"
        def update(self):
            if self.state == "idle" and self.player.moving: self.state = "walk"
            if TEST: self.state = "hurt"
"""
SCENES = """
    class Scene: ...
    class Title(Scene):
        def update(self, game):
            if game.pressed: game.show(Play(game))
    class Play(Scene):
        def update(self, game):
            if game.ready: WORLD.append(Actor(game))
    class Over(Scene):
        def update(self, game): pass
    class Game:
        def __init__(self): self.scene = Title()
        def show(self, scene): self.scene = scene
        def update(self): self.scene.update(self)
    WORLD, GAME = [], Game()
"""


def any_state_targets(machine):
    return [edge.target for edge in machine.edges if edge.source == "*"]


def unresolved(text, machine):
    return [text_at(text, span) for span in machine.unresolved]


@pytest.mark.parametrize(
    "test",
    [
        "self.state[:1] == 'w'",
        "self.player.allows(self.state)",
        "self.state in self.player.open_states",
    ],
)
def test_a_test_of_the_state_that_cannot_be_worked_out(test):
    text = SWITCH.replace("TEST", test)
    machine = read(text)
    assert (any_state_targets(machine), unresolved(text, machine)) == ([], ['"hurt"'])


@pytest.mark.parametrize("test", ["'al' in self.state", "'dl' not in self.state"])
def test_a_part_of_a_states_name(test):
    machine = read(SWITCH.replace("TEST", test))
    assert [state.name for state in machine.states] == ["Idle", "Walk", "Hurt"]
    sources = {edge.source for edge in machine.edges if edge.target == "Hurt"}
    assert sources - {"Hurt"} == {"Walk"}


@pytest.mark.parametrize("test", ["self.player.hit", "self.player.ticks > DURATION[self.state]"])
def test_a_test_that_any_state_may_pass(test):
    machine = read(SWITCH.replace("TEST", test))
    assert (any_state_targets(machine), machine.unresolved) == (["Hurt"], ())


@pytest.mark.parametrize(
    "more",
    [
        """
    class Actor(Sprite):
        def collide(self): GAME.show(Over())
    """,
        """
    class Actor:
        def __init__(self, game):
            @Button().event
            def on_click(): game.show(Over())
    """,
        """
    class Bonus(Scene):
        def update(self, game): GAME.show(Over())
    load("Bonus")
    """,
    ],
    ids=["made by a state", "callback", "like a state"],
)
def test_code_that_belongs_to_some_state(more):
    machine = read_all(SCENES + more)[0]
    assert (any_state_targets(machine), unresolved(SCENES + more, machine)) == ([], ["Over"])


def test_code_that_belongs_to_no_state():
    machine = read_all(f"""{SCENES}
    class Hotkeys(Handler):
        def on_key(self): GAME.show(Over())
    Hotkeys()
    """)[0]
    assert (any_state_targets(machine), machine.unresolved) == (["Over"], ())


def test_a_row_whose_source_is_computed():
    text = """
        TABLE = {("idle", "move"): "walk", ("walk", "stop"): "idle", (resting(), "hit"): "hurt"}
        class Controller:
            def __init__(self): self.state = "idle"
            def send(self, event): self.state = TABLE[self.state, event]
    """
    machine = read(text)
    assert (any_state_targets(machine), unresolved(text, machine)) == ([], ['"hurt"'])


def test_a_librarys_row_whose_source_is_computed():
    text = """
        from transitions import Machine
        machine = Machine(states=["idle", "hurt"], initial="idle")
        machine.add_transition("hit", resting(), "hurt")
    """
    machine = read(text)
    assert (machine.edges, len(machine.unresolved)) == ((), 1)


def test_two_results_are_no_row_of_a_table():
    machine = read("""
        class Parser:
            def __init__(self): self.state = self.head
            def head(self, data):
                if data: return data, self.body
            def body(self, data): return data, self.head
            def run(self): self.data, self.state = self.state(self.data)
    """)
    edges = [(edge.source, edge.target, edge.label) for edge in machine.edges]
    assert edges == [("Head", "Body", "data"), ("Body", "Head", "")]
