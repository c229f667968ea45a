"""A program does the same with probes in it as without, whatever Python it uses."""

import pytest

from tests.helpers import changes, phases, recorded, write
from visualizer.analysis.side import machines_of
from visualizer.hosts.lesson.jobs import Setup
from visualizer.hosts.lesson.recorder import Recorder
from visualizer.sources import read_program
from visualizer.tracer.game import Game
from visualizer.tracer.loading import Modules
from visualizer.tracer.observer import Observer
from visualizer.world.player import Player

ODD = '''
from __future__ import annotations
import contextlib, dataclasses, enum, functools
LOG = []
TABLE = {("a", "go"): "b", ("b", "go"): "a"}

def noted(value):
    LOG.append(value)
    return value

class Loud:
    def __bool__(self): return noted(True)
    def __getitem__(self, key): return noted(key)
    def get(self, *keys): return noted(keys)

class Kind(enum.Enum):
    """Its docstring."""
    A = noted(1)

@dataclasses.dataclass(slots=True)
class Point:
    x: list[int] = dataclasses.field(default_factory=list)

class Pause:
    def __await__(self): return (yield noted("paused"))
    async def __aenter__(self): return await self
    async def __aexit__(self, *error): noted("left")

async def ticks():
    yield noted(await Pause())

async def task():
    try:
        async with Pause() as got:
            noted([got, [n async for n in ticks()]])
        await Pause()
    except KeyError as error:
        noted(repr(error))
        await Pause()
    finally:
        noted("closed")

def inner():
    try:
        while True:
            noted((yield))
    except ValueError:
        return 7

def outer():
    noted((yield from inner()))
    yield from [1, 2]

@contextlib.contextmanager
def managed():
    yield noted("in")
    noted("out")

def only_a_docstring():
    """Kept."""

class Controller:
    __hidden = 3
    def __init__(self, player):
        self.state, self.task, self.steps = "a", task(), outer()
        self.tick = 0
        noted((only_a_docstring.__doc__, Kind.__doc__, Point.__annotations__, only_a_docstring()))
    def update(self, *rest: int, scale: float = noted(2)):
        global LAST
        LAST = self.tick = self.tick + 1
        loud = Loud()
        if (n := self.__hidden) > 2 and loud and noted(self.tick) % 2:
            self.state = TABLE[self.state, "go"]
        elif f"{self.tick!r:>{n}}" == noted("  2"):
            self.state = noted("c") if noted(0) else "a"
        noted((loud[1:2], loud[1, ...], loud[*"ab"], loud.get(*"ab"), loud.get(1, 2)))
        match (self.state, self.tick):
            case ("a", int(k)) if noted(k > 3):
                self.state = "b"
            case [*_] | "never":
                noted([x * y for x in range(2) for y in (lambda: [x])()])
        for first, *others in [(1, 2), (3, 4)]:
            class Local:
                value = first
            noted((Local.value, others))
            del first
            noted(others)
        else:
            noted("else")
        while noted(n):
            n -= 1
            if n: continue
        with managed(), contextlib.suppress(StopIteration, RuntimeError):
            noted(self.steps.throw(ValueError) if self.tick == 3 else self.steps.send(None))
        with contextlib.suppress(StopIteration, RuntimeError):
            noted(self.task.throw(KeyError()) if self.tick == 4 else self.task.send(None))
        if self.tick == 4:
            self.task.close()
        noted((self.state, functools.reduce(lambda a, b: a + b, [LAST, scale])))
'''


def test_odd_python_does_the_same_at_each_level_of_detail(tmp_path):
    program = read_program(write(tmp_path, ODD))
    plain = Game(Modules(program, lambda s: compile(s.text, s.file, "exec"), {}), Player)
    observer, recorder = (
        Observer(program, Player, ()),
        Recorder(Setup(program, machines_of(program))),
    )
    plain.load()
    plain.construct()
    observer.start()
    assert recorder.record(None).failure is None
    for _ in range(6):
        plain.update()
        observer.tick(0)
        assert recorder.record(0).failure is None
    logs = [repr(game.modules.loaded[-1].LOG) for game in (plain, observer.game, recorder.game)]
    assert logs[0] == logs[1] == logs[2]
    assert all(word in logs[0] for word in ("closed", "KeyError", "left", "Kept."))
    for game in (plain, observer.game, recorder.game):
        game.close()


def test_a_chain_of_two_hundred_elifs(tmp_path):
    arms = "".join(
        f"        {'el' * bool(n)}if self.state == 's{n}':\n"
        f"            self.state = 's{(n + 1) % 200}'\n"
        for n in range(200)
    )
    text = "class Controller:\n    def __init__(self, p): self.state = 's0'\n"
    text += f"    def update(self):\n{arms}"
    with recorded(write(tmp_path, text), keys="wait:200") as run:
        assert (run.failure, changes(run.sides[0])[-2:]) == (None, [(199, "S199"), (200, "S0")])


@pytest.mark.parametrize(
    ("top", "init"),
    [
        ("GRID = [[0 for x in range(400)] for y in range(300)]", "pass"),
        ("def make():\n    for n in range(120_000):\n        n += 1\nmake()", "pass"),
        (
            "class Tile:\n    def __init__(self):\n        self.x = 0",
            "[Tile() for _ in range(60_000)]",
        ),
    ],
)
def test_loading_and_the_constructor_are_no_tick(tmp_path, top, init):
    text = (
        f"{top}\nclass Idle:\n    def enter(self): pass\nclass Controller:\n"
        f"    def __init__(self, player):\n        {init}\n        self.state = Idle()\n"
        "        self.state.enter()\n    def update(self): pass\n"
    )
    with recorded(write(tmp_path, text), keys="wait:1") as run:
        assert (run.failure, phases(run.sides[0], 0)) == (None, ["swap Idle", "enter Idle"])
