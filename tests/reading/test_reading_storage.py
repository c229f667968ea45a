"""Where each machine's state is kept, and whether it is worked out from several variables."""

from pathlib import Path

import pytest

from tests.reading.helpers import read, read_all
from visualizer.hosts.game.usage import sounds_like_state
from visualizer.reading import read_machines
from visualizer.sources import read_program

PROPERTY = """
class Hero:
    def __init__(self): self.hurt = self.busy = False
    def update(self): self.hurt, self.busy = roll(), roll()
    @property
    def mood(self): return "hurt" if self.hurt else "busy" if self.busy else "idle"
class Idle: name = "idle"
class Walk: name = "walk"
class Controller:
    def __init__(self, player):
        self.hero, self.current, self.key, self.stack = Hero(), Idle(), "idle", ["idle"]
        self.states = dict(idle=Idle(), walk=Walk())
    def update(self):
        self.current, self.key = Walk(), "walk"
        self.stack.append("walk")
    def describe(self):
        if self.hero.hurt: return "hurt"
        return "busy" if self.hero.busy else "idle"
    @property
    def state(self): return {}
"""


@pytest.mark.parametrize(
    ("sample", "storages"),
    [
        ("parallel_kept_dict", [None, None]),
        ("parallel_property", ["Controller.hands", "Controller.legs", "Controller.menus"]),
        ("parallel_shared_objects", ["StateMachine.current"] * 2),
        ("parallel_shared_enemies", ["StateMachine.current"] * 2),
        ("parallel_not_machines", ["Controller.state", "Slime.state"]),
        ("parallel_library", ["Legs.state", "Hands.state"]),
        ("stack_objects", ["Game.stack"]),
        ("stack_registry", ["Controller.stack"]),
        ("stack_returned", ["Controller.stack"]),
        ("stack_variable", ["Controller.state"]),
        ("variable_in_dict", [None]),
        ("variable_closure", [None]),
        ("variable_computed", [None]),
        ("objects_arcade_views", [None]),
        ("pending_splash", ["None.scene"]),
    ],
)
def test_storages(sample, storages):
    program = read_program(Path(__file__).parent / "samples" / f"{sample}.txt")
    found = [machine.storage for machine in read_machines(program.sources)]
    assert [storage and f"{storage.owner}.{storage.variable}" for storage in found] == storages


@pytest.mark.parametrize(
    ("result", "name"),
    [
        ("self.current", "Controller.current"),
        ("self.current.name", "Controller.current"),
        ("self.states[self.key]", "Controller.key"),
        ("self.stack[-1] if self.stack else None", "Controller.stack"),
    ],
)
def test_one_variable_is_not_derived(result, name):
    machine = read_all(PROPERTY.format(result))[0]
    assert (machine.key, machine.name, machine.is_derived) == ("", name, False)
    assert [state.name for state in machine.states] == ["Idle", "Walk"]


@pytest.mark.parametrize(
    ("result", "states"),
    [
        ("self.describe()", "Busy Hurt Idle"),
        ("self.hero.mood", "Busy Hurt Idle"),
        ("'hurt' if self.hero.hurt else self.key", "Hurt Idle Walk"),
    ],
)
def test_several_variables_are_derived(result, states):
    machine = read_all(PROPERTY.format(result))[0]
    assert (machine.is_derived, machine.storage) == (True, None)
    assert sorted(state.name for state in machine.states) == states.split()


def test_each_value_of_a_dict_is_derived_or_not():
    machines = read_all(PROPERTY.format("{'legs': self.current, 'mood': self.hero.mood}"))
    assert [(m.key, m.is_derived) for m in machines[:2]] == [("legs", False), ("mood", True)]


def test_two_objects_with_the_same_states_are_one_machine():
    machine = read("""
        class Door:
            def __init__(self): self.state = "shut"
            def update(self):
                if self.state == "shut" and self.knocked: self.state = "open"
        front, back = Door(), Door()
        def slam(): back.state = "shut"
    """)
    assert (machine.name, machine.key, len(machine.edges)) == ("Door.state", None, 2)


def test_a_base_class_may_make_the_context_for_several_owners():
    machines = read_all("""
        class Machine:
            def __init__(self, first): self.current = first
        class Actor:
            def __init__(self, first): self.machine = Machine(first)
        class Bat(Actor):
            def update(self):
                if self.machine.current == "hang" and self.woken: self.machine.current = "fly"
        class Controller(Actor):
            def __init__(self, player):
                super().__init__("idle")
                self.bat = Bat("hang")
            @property
            def state(self): return self.machine.current
            def update(self):
                if self.state == "idle" and self.moving: self.machine.current = "walk"
    """)
    assert [(m.name, m.initial, [s.name for s in m.states]) for m in machines] == [
        ("Machine.current", "Idle", ["Idle", "Walk"]),
        ("Bat.machine.current", "Hang", ["Hang", "Fly"]),
    ]


def test_a_telling_name_counts_for_more_than_a_few_more_edges():
    machines = read_all("""
        class Game:
            def __init__(self):
                self.weapon, self.state = "sword", "menu"
            def update(self, key):
                if self.weapon == "sword" and key == 1: self.weapon = "bow"
                elif self.weapon == "bow" and key == 1: self.weapon = "axe"
                elif self.weapon == "axe" and key == 1: self.weapon = "sword"
                if self.state == "menu" and key == 2: self.state = "play"
                elif self.state == "play" and key == 2: self.state = "menu"
    """)
    assert [machine.name for machine in machines] == ["Game.state", "Game.weapon"]


@pytest.mark.parametrize("name", ["estado", "zustand", "모드", "場面"])
def test_the_reader_and_a_run_know_the_same_words_for_a_state(name):
    machines = read_all(f"""
        class Game:
            def __init__(self):
                self.weapon, self.{name} = "sword", "menu"
            def update(self, key):
                if self.weapon == "sword" and key == 1: self.weapon = "bow"
                elif self.weapon == "bow" and key == 1: self.weapon = "axe"
                elif self.weapon == "axe" and key == 1: self.weapon = "sword"
                if self.{name} == "menu" and key == 2: self.{name} = "play"
                elif self.{name} == "play" and key == 2: self.{name} = "menu"
    """)
    assert (machines[0].name, sounds_like_state(name)) == (f"Game.{name}", True)
