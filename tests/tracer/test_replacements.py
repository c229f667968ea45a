"""The two rules on what a change is: the same in the search, in a recording and in a game."""

import pytest

from tests.helpers import changes, controller, recorded, write
from tests.run.test_same_trace import in_a_game
from visualizer.model.events import top_of
from visualizer.tracer.observer import Observer

KEYS = bytes([0, 2, 2, 2, 0, 0])
MOVING = "if self.player.keys.axis"
ONCE = [(2, "Walk"), (5, "Idle")]
FLICKER = [(2, "Walk"), (3, "Idle"), (3, "Walk"), (4, "Idle"), (4, "Walk"), (5, "Idle")]
EITHER = f"""
if self.player.dust: self.state = "run"
else: self.state = "idle"
{MOVING}: self.state = "walk"
"""
HELPERS = f"""
    def steer(self):
        {MOVING}: self.state = "walk"
    def paint(self): self.player.dust = self.state == "walk"
    def rest(self): self.state = "idle"
    def wait(self): pass
    def on_enter_idle(self): pass
class Other:
    state = "idle"
"""


def defaulted(between):
    update = f'self.state = "idle"\n{between}\n{MOVING}:\n    self.state = "walk"'
    return controller(update) + HELPERS


DEFAULTS = {
    "overruled": (defaulted("pass"), ONCE),
    "overruled twice": (defaulted(f'{MOVING}: self.state = "run"'), ONCE),
    "set by either arm": (controller(EITHER), ONCE),
    "overruled in another call": (
        controller('self.state = "idle"\nself.steer()') + HELPERS,
        FLICKER,
    ),
    "two ifs and no default": (controller(EITHER.replace("else:", "if True:")), FLICKER),
    "another call between": (defaulted("self.wait()"), ONCE),
    "another object's state read": (defaulted("other = Other(); other.state"), ONCE),
    "read": (defaulted("self.player.dust = self.state == 'walk'"), FLICKER),
    "read in a text": (defaulted("f'{self.state}'"), FLICKER),
    "read by an addition": (defaulted("self.state += ''"), FLICKER),
    "read in a helper": (defaulted("self.paint()"), FLICKER),
    "a hook between": (defaulted("self.on_enter_idle()"), FLICKER),
    "set by a call that has ended": (controller("self.rest()\nself.steer()") + HELPERS, FLICKER),
}

STACK = """
class Home:
    def update(self, game): game.stack.append(Setup())
    def resume(self): pass
class Setup:
    def update(self, game):
        {pop}
        {between}
        game.stack.append(Match())
class Match:
    def update(self, game): pass
class Controller:
    def __init__(self, player): self.stack = [Home()]
    def update(self): self.stack[-1].update(self)
    @property
    def state(self): return self.stack{top}
"""
REPLACED, UNCOVERED = [(1, "Setup"), (2, "Match")], [(1, "Setup"), (2, "Home"), (2, "Match")]
STACKS = {
    f"{pop}; {between}; stack{top}": (STACK.format(pop=pop, between=between, top=top), wanted)
    for pop in ("game.stack.pop()", "del game.stack[-1]")
    for between, wanted in (("len(game.stack)", REPLACED), ("game.stack[-1].resume()", UNCOVERED))
    for top in ("", "[-1]")
}
NAMES = """
class Controller:
    def __init__(self, player): self.state = ["home"]
    def update(self):
        if self.state[-1] == "home":
            self.state.append("setup")
        elif self.state[-1] == "setup":
            self.state.pop()
            if {}:
                self.state.append("match")
"""
STACKS["names"] = (NAMES.format("self.state"), REPLACED)
STACKS["names, tested"] = (NAMES.format('self.state[-1] == "home"'), UNCOVERED)
CASES = DEFAULTS | STACKS


@pytest.mark.parametrize("case", CASES)
def test_every_level_of_detail_sees_the_same_changes(tmp_path, case):
    text, wanted = CASES[case]
    with recorded(write(tmp_path, text), keys=KEYS) as run:
        (side,) = run.sides
        assert changes(side) == wanted

    observer, searched = Observer(side.program, side.scene.load(), side.machines), []
    observer.start()
    for tick, keys in enumerate(KEYS, 1):
        observer.tick(keys)
        searched += [(tick, top_of(current).title()) for _, current in observer.changes]
    observer.game.close()
    assert searched == wanted

    rows = (row for row in in_a_game(tmp_path, side, KEYS) if row["event"] == "change")
    assert [(row["tick"], row["to"]) for row in rows if row["from"]] == wanted


def test_a_replaced_top_takes_the_edge_from_the_old_top(tmp_path):
    text = STACK.format(pop="game.stack.pop()", between="pass", top="")
    with recorded(write(tmp_path, text), keys=KEYS) as run:
        (change,) = run.sides[0].history.ticks[2].transitions
        edges = run.sides[0].history.machines[change.instance.machine].edges
    assert (change.before, change.after) == (("Home", "Setup"), ("Home", "Match"))
    assert (change.edge.source, change.edge.target) == ("Setup", "Match")
    assert not any(edge.learnt for edge in edges)
