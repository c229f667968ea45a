import gc
import inspect
import shlex
import textwrap
import threading

import pytest

from tests.reading.helpers import read, read_all, sources_of
from visualizer.errors import InputError
from visualizer.model.machine import Machine, Place
from visualizer.reading.structure import read_structures
from visualizer.reading.typos import is_near

CONTROLLER = """\
class Controller:
    def __init__(self, player):
        self.player, self.state = player, "idle"
    def update(self):
"""
OBJECTS = """
class State:
    def enter(self): pass
    def update(self, machine): pass
class Idle(State):
    def update(self, machine): machine.go(Walk())
class Walk(State):
    {walk}
class Controller:
    def __init__(self, player): self.go(Idle())
    def go(self, state):
        self.state = state
        state.enter()
    def update(self): self.state.update(self)
"""


def update(body):
    """The body's first line is line 5."""
    return read(CONTROLLER + textwrap.indent(textwrap.dedent(body).strip(), " " * 8))


def edges(graph):
    return [(edge.source, edge.target, edge.label) for edge in graph.edges]


def guards(edge):
    return tuple((guard.test.line, guard.expected) for guard in edge.guards)


def unresolved(graph):
    return tuple(span.place for span in graph.unresolved)


@pytest.mark.parametrize(
    ("test", "held", "failed"),
    [
        ("not self.player.grounded", "not grounded", "grounded"),
        ('keys.pressed("jump")', "jump pressed", "not jump pressed"),
        ('self.player.keys.held("down")', "down held", "not down held"),
        ("self._timer >= 0.5", "timer >= 0.5", "timer < 0.5"),
        ("self.can_dash()", "can_dash", "not can_dash"),
        ("a.hit and not a.safe", "hit and not safe", "not (hit and not safe)"),
        ("enemy.x < hero.x - 2", "enemy.x < hero.x - 2", "enemy.x >= hero.x - 2"),
        ("keys[pygame.K_SPACE]", "SPACE", "not SPACE"),
        ("not not ready", "ready", "not ready"),
    ],
)
def test_labels(test, held, failed):
    graph = update(f"if {test}: self.state = 'yes'\nelse: self.state = 'no'")
    assert [edge.label for edge in graph.edges] == [held, failed]


def test_guards_give_each_tests_line_and_outcome():
    graph = update("""
        if self.state == "idle":
            if (grounded
                    and awake):
                if moving:
                    dust()
                    self.state = "walk"
                elif tired:
                    self.state = "sleep"
                else:
                    self.state = (
                        "sit")
    """)
    assert [(edge.label, edge.site.line, guards(edge)) for edge in graph.edges] == [
        ("grounded and awake, moving", 10, ((6, True), (8, True))),
        ("grounded and awake, tired", 12, ((6, True), (11, True))),
        ("grounded and awake, not tired", 15, ((6, True), (11, False))),
    ]


def test_an_early_return_reads_as_an_else():
    graph = update("""
        if self.state != "idle":
            return
        if hit:
            self.state = "hurt"
            return
        self.state = "walk"
    """)
    assert edges(graph) == [("Idle", "Hurt", "hit"), ("Idle", "Walk", "not hit")]
    assert guards(graph.edges[1]) == ((7, False),)


def test_other_strings_are_not_the_machine():
    graph = update("""
        if self.player.pose == "stand": self.player.pose = "crouch"
        elif self.player.pose == "crouch": self.player.pose = "stand"
        self.player.state = "idle"
    """)
    assert ([state.name for state in graph.states], graph.edges) == (["Idle"], ())


@pytest.mark.parametrize(
    "target", ["choose()", "self.player.wish", 'f"level{n}"', "self.state + 1", '["a", "b"][n]']
)
def test_a_computed_target_is_unresolved(target):
    graph = read(f"from game import choose\n{CONTROLLER}        self.state = {target}")
    assert (graph.edges, unresolved(graph)) == ((), (Place("main.py", 6),))


def test_a_setter_that_is_handed_to_a_library_is_unresolved():
    graph = read(OBJECTS.format(walk="def update(self, machine): Timer(1, machine.go)"))
    assert unresolved(graph) == (Place("main.py", 8),)


def test_tests_that_rule_each_other_out_do_not_hide_a_transition():
    graph = update("""
        if self.state == "idle":
            self.fall()
            if self.state == "air":
                self.state = "dive"
    """)
    assert unresolved(graph) == (Place("main.py", 8),)


@pytest.mark.parametrize(
    "giver", ["try: pass\n        except Done as new: pass", "with wish() as new: pass"]
)
def test_a_name_that_python_fills_in_is_unresolved(giver):
    graph = read(f"{CONTROLLER}        {giver}\n        self.state = new")
    assert (graph.edges, len(graph.unresolved)) == ((), 1)


def test_a_change_of_class_is_unresolved():
    graph = read(OBJECTS.format(walk="def update(self, machine): self.__class__ = Idle"))
    assert unresolved(graph) == (Place("main.py", 8),)


def test_a_machine_with_no_readable_state_keeps_its_unresolved_lines():
    graph = read("class Controller:\n    def update(self): self.state = input()")
    assert (graph.states, unresolved(graph)) == ((), (Place("main.py", 2),))


def test_a_coroutine_that_calls_a_setter_goes_on_from_the_state_that_it_set():
    graph = read(f"""{CONTROLLER}        if self.state == "idle" and hit: start(self.reel())
    def go(self, state): self.state = state
    async def reel(self):
        self.go("hurt")
        await sleep(1)
        self.go("idle" if alive else "dead")
    """)
    assert edges(graph) == [
        ("Idle", "Hurt", "hit"),
        ("Hurt", "Idle", "alive"),
        ("Hurt", "Dead", "not alive"),
    ]


def test_aliases_hold_every_spelling():
    graph = read("""
        class Base:
            def on_enter(self): pass
        class StandingState(Base):
            name = "Player_Idle"
        class RunningState:
            name = "Player_Run"
        class Controller:
            def __init__(self, player):
                self.states = {"stand": StandingState(), "run": RunningState()}
                self.state = self.states["stand"]
            def update(self):
                self.state = self.states["run"]
    """)
    assert [(s.name, s.aliases, s.has_enter, s.place.line) for s in graph.states] == [
        ("Idle", ("Player_Idle", "StandingState", "stand"), True, 4),
        ("Run", ("Player_Run", "RunningState", "run"), False, 6),
    ]


@pytest.mark.parametrize(
    ("method", "meant"),
    [("entre", ["enter"]), ("on_enter", ["enter"]), ("Enter", ["enter"]), ("on_exti", ["on_exit"])]
    + [("enter", []), ("center", []), ("exit", []), ("cleanup", []), ("enter_door", [])],
)
def test_misnamed_hooks(method, meant):
    graph = read(OBJECTS.format(walk=f"def {method}(self): pass"))
    assert [mention.meant for mention in graph.misnamed] == meant


@pytest.mark.parametrize(
    "pair", ["walk wlak", "run rnu", "idle Idle", "jump jum", "game_over gameover"]
)
def test_near_misses(pair):
    assert is_near(*pair.split())


@pytest.mark.parametrize(
    "pair", ["level1 level2", "win won", "fall wall", "side_a side_b", "on off"]
)
def test_names_that_differ_on_purpose(pair):
    assert not is_near(*pair.split())


def test_a_machine_across_files_that_import_each_other():
    graph = read(
        """
        import settings, scenes
        while True:
            if settings.state == settings.MENU: scenes.menu()
            elif settings.state == settings.PLAY: scenes.play()
        """,
        settings="MENU, PLAY = 'menu', 'play'\nstate = MENU",
        scenes="""
        import settings as s
        from settings import *
        def menu():
            if clicked(): s.state = PLAY
        def play():
            if lost(): s.state = MENU
        """,
    )
    assert edges(graph) == [("Menu", "Play", "clicked"), ("Play", "Menu", "lost")]
    assert (graph.initial, graph.edges[0].site.place) == ("Menu", Place("scenes.py", 5))


def test_a_borrowed_base_class_does_not_bring_its_files_states():
    graph = read(
        """
        from player import State
        class Patrol(State):
            def update(self, machine): machine.state = Chase()
        class Chase(State): pass
        class Controller:
            def __init__(self, player): self.state = Patrol()
            def update(self): self.state.update(self)
        """,
        player=OBJECTS.format(walk="pass"),
    )
    assert [state.name for state in graph.states] == ["Patrol", "Chase"]


@pytest.mark.parametrize(
    "text",
    ["", "x = 1", "color = 'red'\nif hit: color = 'blue'"]
    + ["n = 0\nwhile True:\n    if n == 0: n = 1", "a" + ".b()" * 400],
)
def test_no_machine(text):
    assert read_all(text) == ()
    assert gc.isenabled()


def test_a_controller_without_a_state_still_has_its_machine():
    assert read("class Controller: pass") == Machine(key="")


def test_a_syntax_error_comes_through():
    with pytest.raises(SyntaxError) as caught:
        read("x = 1", other="\nif")
    assert (caught.value.filename, caught.value.lineno) == ("other.py", 2)


def chain(states):
    return "\n".join(f"if self.state == 'idle': self.state = 's{n}'" for n in range(states - 1))


def test_the_limit_on_states():
    assert len(update(chain(200)).states) == 200
    with pytest.raises(InputError, match="limit of 200 states"):
        update(chain(201))


def test_a_long_table_loses_no_row():
    rows = [(f"s{n % 10}", f"e{n}", f"s{n % 7}") for n in range(600)]
    graph = update(f"for a, e, b in {rows}:\n    if a == self.state and e == event: self.state = b")
    assert len(graph.edges) == 600


@pytest.mark.parametrize("module", [shlex, textwrap, threading])
def test_any_python_reads_the_same_twice(module):
    text = inspect.getsource(module)
    assert read_all(text) == read_all(text)


@pytest.mark.parametrize("setter", ["enter", "new_state", "start_state", "init_state", "reset"])
def test_a_setter_may_be_named_like_a_hook_or_like_setting_up(setter):
    graph = read(f"""
        class Hero:
            def __init__(self): self.{setter}("idle")
            def {setter}(self, state): self.state = state
            def update(self):
                if hit: self.{setter}("hurt")
                if healed: self.{setter}("idle")
    """)
    assert (graph.initial, edges(graph)) == (
        "Idle",
        [("*", "Hurt", "hit"), ("*", "Idle", "healed")],
    )


def test_a_scenes_enter_hook_gives_its_own_machine_a_first_state_and_no_edge():
    machines = read_all("""
        class Title:
            def enter(self): pass
            def update(self, game): game.show(Match())
        class Match:
            def enter(self): self.phase = "serve"
            def update(self, game):
                if self.phase == "serve": self.phase = "rally"
                elif self.phase == "rally": game.show(Title())
        class Game:
            def __init__(self): self.show(Title())
            def show(self, scene):
                self.scene = scene
                scene.enter()
            def update(self): self.scene.update(self)
    """)
    (phase,) = (machine for machine in machines if machine.name == "Match.phase")
    assert (phase.initial, edges(phase)) == ("Serve", [("Serve", "Rally", "")])


def test_a_scene_that_is_only_kept_for_later_is_no_machine():
    machines = read_all("""
        class Level:
            def update(self, game):
                if escape: game.pause()
        class Paused:
            def __init__(self, state): self.kept_state = state
            def update(self, game):
                if escape: game.show(self.kept_state)
        class Game:
            def __init__(self): self.scene = Level()
            def show(self, scene): self.scene = scene
            def pause(self): self.scene = Paused(self.scene)
            def update(self): self.scene.update(self)
    """)
    assert [machine.name for machine in machines] == ["Game.scene"]


def test_a_states_lines_are_read_in_a_program_that_uses_getattr():
    text = CONTROLLER + "        if getattr(self.player, 'moving', False): self.state = 'walk'\n"
    (structure,) = read_structures(tuple(sources_of(text)))
    assert structure.diagram.variable == "state"


def test_a_state_that_is_a_function_may_have_annotations():
    text = """
        import typing as t
        def state(keys: t.List[int]) -> t.Any: pass
        def walk(keys):
            global state
            if keys: state = jump
        def jump(keys):
            global state
            if not keys: state = walk
        state = walk
        while True: state(input())
    """
    assert {("Walk", "Jump"), ("Jump", "Walk")} <= {(e.source, e.target) for e in read(text).edges}
