"""`equivalent` rests on the visit alone, so these tests give it no help from scripts."""

import math
import random

import pytest

from tests.grading.search.samples import MOVE, controller, pair, visit
from visualizer.course.scenes import find_scene
from visualizer.grading.search.limits import Unprovable
from visualizer.world.keys import format_script

STILL = controller()


def place(name, top="", init="", body=""):
    """Somewhere to keep a number, which `name` reads and assigns."""
    return name, {"top": top, "init": init, "body": body}


BOX = "class Box:\n    n = 0\n"
PLACES = {
    "attribute": place("self.n", init="self.n = 0"),
    "player": place("player._n", init="player._n = 0"),
    "keys": place("keys._n", init="player.keys._n = 0"),
    "global": place("globals()['n']", top="n = 0"),
    "class attribute": place("Controller.n", body="n = 0"),
    "shadowed class attribute": place("self.n", body="n = 0"),
    "metaclass": place("type(Box).n", top="class M(type): n = 0\nclass Box(metaclass=M): pass"),
    "slot": place("b.n", top="class Box: __slots__ = ('n', 'unset')\nb = Box(); b.n = 0"),
    "nested": place("table['a'][0][0]", top="table = {'a': ([0],)}"),
    "closure": place(
        "f.__closure__[0].cell_contents", top="def make(n): return lambda: n\nf = make(0)"
    ),
    "default": place("f()[0]", top="def f(seen=[0]): return seen"),
    "keyword default": place("f()[0]", top="def f(*, seen=[0]): return seen"),
    "function attribute": place("f.n", top="def f(): pass\nf.n = 0"),
    "bound method": place("get(0)[0]", top="get = {0: [0]}.get"),
    "partial": place("f()[0]", top="import functools\nf = functools.partial(lambda a: a, [0])"),
    "enum member": place("E.A.n", top="import enum\nclass E(enum.IntEnum): A = 1\nE.A.n = 0"),
    "deque": place("d[0]", top="from collections import deque\nd = deque([0], 3)"),
    "counter": place("c['n']", top="from collections import Counter\nc = Counter()"),
    "defaultdict": place("c['n']", top="import collections\nc = collections.defaultdict(int)"),
    "ordered": place("c['n']", top="import collections\nc = collections.OrderedDict(n=0)"),
    "namespace": place("s.n", top="import types\ns = types.SimpleNamespace(n=0)"),
    "named tuple": place(
        "t.a[0]", top="from typing import NamedTuple\nclass T(NamedTuple): a: list[int]\nt = T([0])"
    ),
    "dataclass": place(
        "self.box.n",
        top="import dataclasses\n@dataclasses.dataclass(slots=True)\nclass Box: n: int | None = 0",
        init="self.box = Box()",
    ),
    "generic": place(
        "self.box.n",
        top="""
        from abc import ABC
        from collections.abc import Callable
        from typing import Generic, Optional, Protocol, TypeVar
        T = TypeVar("T")
        Hint = Callable[[int], Optional[int]]
        class Shape(Protocol):
            def area(self) -> float: ...
        class Box(ABC, Generic[T]): n = 0
        """,
        init="self.box = Box[int]()",
    ),
}


def counting(name, parts, shown):
    """Counts presses of action from 0 to 3 and round again, and kicks up dust at `shown`."""
    count = f"if keys.pressed('action'): {name} = ({name} + 1) % 4"
    return controller(count, f"player.dust = {name} == {shown}", **parts)


@pytest.mark.parametrize("where", PLACES)
def test_what_is_remembered_is_put_back(where):
    reference = counting(*PLACES["attribute"], shown=3)
    assert visit(pair(reference, counting(*PLACES[where], shown=3))) is None


@pytest.mark.parametrize("where", PLACES)
def test_what_is_remembered_tells_situations_apart(where):
    keys = visit(pair(STILL, counting(*PLACES[where], shown=3)))
    assert format_script(keys) == "action:1 wait:1 action:1 wait:1 action:1"


def test_a_module_that_the_constructor_imports_remembers_too():
    store = "n = [0]\ndef count(by):\n    n[0] = min(n[0] + by, 3)\n    return n[0]"
    init = "from store import count; self.count = count"
    file = controller("player.dust = self.count(keys.held('down')) == 3", init=init)
    assert format_script(visit(pair(STILL, file, store=store))) == "down:3"


def test_another_module_remembers_too():
    file = counting("store.n", {"top": "import store"}, shown=2)
    assert format_script(visit(pair(STILL, file, store="n = 0"))) == "action:1 wait:1 action:1"


@pytest.mark.parametrize(
    "init, change, test",
    [
        ("self.v = 1", "self.v = True", "self.v is True"),
        ("self.v = 1", "self.v = 1.0", "isinstance(self.v, float)"),
        ("self.v = 0.0", "self.v = -0.0", "str(self.v) == '-0.0'"),
        ("self.a = []; self.b = []", "self.b = self.a", "self.a is self.b"),
        ("self.d = dict(a=1, b=1)", "self.d = dict(b=1, a=1)", "next(iter(self.d)) == 'b'"),
        ("self.v = Box()", "self.v.__class__ = Other", "type(self.v) is Other"),
        ("self.v = Box(); self.v.n = 1", "vars(self.v).clear()", "self.v.n == 0"),
        ("", "Box.extra = 1", "hasattr(Box, 'extra')"),
        ("self.f = lambda: 0", "self.f = lambda: 1", "self.f()"),
    ],
)
def test_a_slight_change_is_a_new_situation(init, change, test):
    top = f"{BOX}class Other(Box): pass"
    update = f"player.dust = {test}", f"if keys.held('down'): {change}"
    assert format_script(visit(pair(STILL, controller(*update, top=top, init=init)))) == (
        "down:1 wait:1"
    )


@pytest.mark.parametrize(
    "condition, keys",
    [
        ("all(map(keys.held, 'left right jump down action'.split()))", b"\x1f"),
        ("not keys.axis and keys.held('left')", b"\x03"),
        ("keys.now == 24", b"\x18"),
        ("keys.before == 24", b"\x18\x00"),
        ("keys.held('down') and not keys.pressed('down')", b"\x08\x08"),
    ],
)
def test_every_key_that_is_asked_about_is_tried(condition, keys):
    assert visit(pair(STILL, controller(f"player.dust = {condition}"))) == keys


def test_keys_that_only_the_scene_asks_about_are_tried():
    keys = visit(pair(STILL, controller("player.dust = player.hit"), find_scene("fight")))
    assert (keys[0], len(keys)) == (8, 22)


def test_the_phase_of_the_two_clocks_counts():
    body = "def fixed_update(self): self.fixed = True"
    file = controller("player.dust = not self.fixed; self.fixed = False", body=body)
    file = file.replace("'idle'", "'idle'; self.fixed = True")
    assert visit(pair(STILL, file)) == bytes(7)


@pytest.mark.parametrize("x", ["player.x", "getattr(player, chr(120))", "float(f'{player.x}')"])
def test_x_counts_once_it_is_read(x):
    walk = "player.vx = 60 * keys.held('right')"
    keys = visit(pair(controller(walk), controller(walk, f"player.dust = {x} > 9.5")))
    assert keys.count(2) == 10


def test_x_counts_once_it_is_written():
    walk = "player.vx = 60 * keys.held('right')"
    keys = visit(pair(controller(walk), controller(walk, "if keys.held('down'): player.x = 0")))
    assert format_script(keys) == "right:1 down:1"


def test_x_counts_when_the_scene_reads_it():
    walk = "player.vx = 6 * keys.axis; player.screen = 'play'"
    file = controller(walk, "player.dust = player.score > 0")
    assert visit(pair(controller(walk), file, find_scene("screens"))).count(2) >= 11


def test_speeds_that_are_only_nearly_equal_prove_nothing():
    walk = "player.vx = 5 * keys.axis"
    file = controller(walk, "if keys.axis > 0: player.vx += 1e-10")
    assert visit(pair(controller(walk), file), work=0.3) == "endless"


def test_a_state_that_comes_and_goes_within_a_tick_is_a_difference():
    file = controller("if keys.held('down'):\n    self.state = 'duck'\n    self.state = 'idle'")
    assert visit(pair(STILL, file)) == b"\x08"


def test_code_that_never_runs_costs_no_proof():
    top = "SET = {1, 2}\nif __name__ == '__main__':\n    import time"
    assert visit(pair(controller(MOVE), controller(MOVE, "id = 1; print(id)", top=top))) is None


@pytest.mark.parametrize(
    "top, update, reason",
    [
        ("import time", "time.time()", "mine.py imports time on line 1"),
        ("import os.path as p", "p.exists('a')", "mine.py imports os.path on line 1"),
        ("from os import environ", "environ", "mine.py imports os on line 1"),
        ("from time import *", "", "imports time"),
        ("import time", "globals()['time']", "imports time"),
        ("import time\ndef now(): return time.time()", "now()", "imports time"),
        ("import random", "random.random()", "chance"),
        ("from random import choice as pick", "pick([1])", "chance"),
        ("", "id(self)", "uses id"),
        ("def g(): yield\nsteps = g()", "", "a generator object"),
        ("import itertools\nn = itertools.count()", "", "a count object"),
        ("it = iter([1])", "", "a list_iterator object"),
        ("import functools\nf = functools.cache(len)", "", "a _lru_cache_wrapper object"),
        ("seen = set()", "seen.add(keys.axis)", "changes a set"),
        ("", "player._tick", "reads the clock"),
        ("", "player.sleep(1)", "reads the clock"),
        ("", "vars(player)", "the player's __dict__"),
        ("", "object.__setattr__(player, 'x', 0)", "uses object.__setattr__"),
        ("", "player.__class__ = type(player).__base__", "replaces the player's __class__"),
        ("", "keys.now = 0", "sets the keys"),
        ("", "type(player).n = 1", "changes Player"),
        ("", "if keys.axis: import store", "while the game runs"),
        ("table = [0] * 300_000", "", "more than 200,000 values"),
    ],
)
def test_what_cannot_be_captured_is_never_proved(top, update, reason):
    with pytest.raises(Unprovable, match=reason):
        visit(pair(STILL, controller(update, top=top), store=""))


def test_what_a_library_holds_is_never_proved(monkeypatch):
    monkeypatch.setattr(math, "n", 0, raising=False)
    with pytest.raises(Unprovable, match="changes math"):
        visit(pair(STILL, controller("import math; math.n = 1 - math.n")))


@pytest.mark.parametrize(
    "top",
    [
        "import time, sys, random, os.path",
        "from time import sleep\nfrom random import choice, Random\nfrom pathlib import Path",
        "import time\ndef main(): time.sleep(1)\nif __name__ == '__main__': main()",
    ],
)
def test_only_what_is_used_can_remember(top):
    assert visit(pair(controller(MOVE), controller(MOVE, "self.time = 0", top=top))) is None


@pytest.mark.parametrize(
    "top, update",
    [("import store", "store.time.time()"), ("from store import time as t", "t.time()")],
)
def test_an_import_that_another_file_uses_is_used(top, update):
    with pytest.raises(Unprovable, match="store.py imports time"):
        visit(pair(STILL, controller(update, top=top), store="import time"))


@pytest.mark.parametrize("seed", range(25))
def test_the_visit_agrees_with_a_model_on_random_tables(seed):
    chance = random.Random(seed)
    table = [[chance.choice((n, n, n, chance.randrange(8))) for _ in range(4)] for n in range(8)]
    name, parts = PLACES[chance.choice(sorted(PLACES))]
    step = f"{name} = {table}[{name}][keys.pressed('jump') + 2 * keys.held('left')]"
    pairs = [(0, False)]
    for row, was in pairs:
        after = {(table[row][(j and not was) + 2 * k], j) for j in (False, True) for k in (0, 1)}
        pairs += after - set(pairs)
    keys = visit(pair(STILL, controller(step, f"player.dust = {name} == 7", **parts)))
    assert (keys is not None) == any(row == 7 for row, _ in pairs)
