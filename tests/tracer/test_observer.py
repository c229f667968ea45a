from operator import attrgetter

import pytest
from hypothesis import given, settings
from msgspec import msgpack

from tests.helpers import (
    MACHINES,
    changes,
    controller,
    key_scripts,
    machine,
    phases,
    random_keys,
    recorded,
    write,
)
from visualizer.analysis.side import machines_of
from visualizer.course.catalogue import find_lesson
from visualizer.hosts.lesson.jobs import Setup
from visualizer.hosts.lesson.recorder import Recorder
from visualizer.model.events import Change, Line, Values
from visualizer.model.names import raw_name
from visualizer.tracer.game import Game
from visualizer.tracer.loading import Modules
from visualizer.tracer.observer import Observer

MACHINE = """
class Base:
    def OnEnter(self): pass
    def leave(self): pass
class PlayerIdle(Base):
    def OnEnter(self):
        super().OnEnter()
class PlayerWalk(Base): pass
class Controller:
    def __init__(self, player):
        self.player = player
        self.state = PlayerWalk()
    def enter(self, state):
        self.state.leave()
        self.state = state
        state.OnEnter()
    def update(self):
        if self.player.keys.pressed("jump"):
            self.enter(PlayerIdle())
"""


def test_hooks_are_seen_once_and_only_on_states(tmp_path):
    with recorded(write(tmp_path, MACHINE), keys="jump:1 wait:1 jump:1") as run:
        assert phases(run.sides[0], 1) == ["exit Walk", "swap Idle", "enter Idle"]
        assert phases(run.sides[0], 3) == ["exit Idle", "swap Idle", "enter Idle"]


def test_a_change_belongs_to_the_line_that_made_it(tmp_path):
    file = write(
        tmp_path, controller("self.state = 'a'\nself.player.dust = True\nself.state = 'b'")
    )
    with recorded(file, keys="wait:1") as run:
        side = run.sides[0]
        events = side.recording.events(1)
        assert [(e.after, e.line) for e in events if isinstance(e, Change)] == [("a", 7), ("b", 9)]
        lines = [i for i, event in enumerate(events) if isinstance(event, Line)]
        assert [side.values(1, index)["dust"] for index in lines] == [False, False, True]


@pytest.mark.parametrize("name", ["player", "async", "enemy"])
@settings(max_examples=10)
@given(keys=key_scripts())
def test_both_levels_of_detail_match_a_run_with_no_probes(name, keys):
    lesson = find_lesson([name])
    scene, program = lesson.scene.load(), lesson.programs["pattern"]
    recorder, observer = (
        Recorder(Setup(program, machines_of(program), lesson.scene)),
        Observer(program, scene, ()),
    )
    plain = Game(Modules(program, lambda s: compile(s.text, s.file, "exec"), {}), scene)
    recorder.record(None)
    observer.start()
    plain.load()
    plain.construct()
    fields = attrgetter(*scene.FIELDS)
    for down in keys:
        plain.begin_tick(down)
        plain.update()
        plain.player.end_tick()
        observer.tick(down)
        values = msgpack.decode(recorder.record(down).values, type=Values)
        assert values.end == fields(observer.game.player) == fields(plain.player)
        state = {"": raw_name(plain.controller.state)}
        assert recorder.configuration == observer.configuration == state
    for game in (recorder.game, observer.game, plain):
        game.close()


@pytest.mark.parametrize("tick", [20, 78, 100])
def test_resuming_inside_an_await_gives_the_same_future(tick):
    with recorded("async") as run:
        side, keys = run.sides[1], bytes(run.keys)
        before = (
            list(side.recording.packed_events),
            [*map(side.history.awaited, range(run.last + 1))],
            side.watched(tick + 1, 3),
        )
        run.branch(tick)
        run.use_keys(keys)
        run.record()
        assert (
            side.recording.packed_events,
            [*map(side.history.awaited, range(run.last + 1))],
            side.watched(tick + 1, 3),
        ) == before


def test_random_is_seeded_for_each_side_and_in_a_replay(tmp_path):
    text = "import random\n" + controller("self.state = random.choice(['a', 'b', 'c'])")
    with recorded(
        write(tmp_path, text, "a.py"), write(tmp_path, text, "b.py"), keys="wait:40"
    ) as run:
        first = changes(run.sides[0])
        run.branch(20)
        run.use_keys(bytes(40))
        run.record()
        assert len(first) > 10
        assert changes(run.sides[0]) == changes(run.sides[1]) == first


def test_a_machine_of_the_transitions_library(tmp_path):
    text = """
    from transitions import Machine
    class Controller:
        def __init__(self, player):
            self.player = player
            Machine(self, states=["idle", "air"], initial="idle")
        def update(self):
            self.to_idle() if self.player.grounded else self.to_air()
            if self.player.keys.pressed("jump"):
                self.player.jump()
    """
    with recorded(write(tmp_path, text), keys="wait:5 jump:1 wait:70") as run:
        side = run.sides[0]
        assert changes(side) == [(7, "Air"), (54, "Idle")]
        assert {(e.source, e.target, e.learnt) for e in machine(side).edges} == {
            ("Idle", "Air", True),
            ("Air", "Idle", True),
        }


@pytest.mark.parametrize("target", ["game-flow", MACHINES / "instances.py", MACHINES / "stack.py"])
def test_a_new_future_after_a_long_past_is_recorded_alike(target):
    keys = random_keys(3, 2000)
    with recorded(target, keys=keys) as run:
        before = [list(side.recording.packed_events) for side in run.sides]
        run.branch(1700)
        run.use_keys(keys)
        run.record()
        assert [side.recording.packed_events for side in run.sides] == before
