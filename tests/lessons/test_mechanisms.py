import pytest

from lessons import Acrobat, CoinGame, Fighter, Player
from lessons.async_hooks import pattern as hooks
from lessons.context import pattern as context
from lessons.game_flow import pattern as flow
from lessons.physics import pattern as physics
from tests.helpers import changes, phases, recorded
from visualizer.analysis.marks import is_ignored
from visualizer.analysis.moment import moment_at
from visualizer.course.catalogue import find_lesson
from visualizer.model.events import Call


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("wait:5 right:20 wait:10", [(7, "Walk"), (27, "Idle")]),
        ("wait:5 jump:1 wait:70", [(7, "Jump"), (54, "Idle")]),
        ("wait:5 right:10 right+jump:1 right:70", [(7, "Walk"), (17, "Jump"), (64, "Walk")]),
        ("wait:5 right+jump:1 right:70", [(7, "Jump"), (54, "Walk")]),
    ],
)
def test_player_changes_on_these_ticks(keys, expected):
    with recorded("player", keys=keys) as run:
        assert [changes(side) for side in run.sides] == [expected, expected]
        new = expected[0][1]
        assert phases(run.sides[1], 7) == ["exit Idle", f"swap {new}", f"enter {new}"]


def test_duck_charges_up_to_a_cap_and_springs_only_when_full():
    with recorded("add-a-state", keys="down:20 wait:5 down:70 wait:5") as run:
        side = run.sides[1]
        assert changes(side) == [(1, "Duck"), (21, "Idle"), (26, "Duck"), (96, "Jump")]
        assert [side.watched(tick)["charge"] for tick in (26, 70, 95)] == [1, 45, 45]


def test_a_ducking_robot_stays_put_and_cannot_jump():
    with recorded("add-a-state", keys="right:5 right+down:10 right+down+jump:5") as run:
        for side in run.sides:
            assert [side.values(20)[name] for name in "xy"] == [side.values(5)["x"], 0]


def test_what_each_change_costs():
    costs = find_lesson(["add-a-state"]).changes
    counts = {
        (change, side): (
            cost.added,
            cost.functions_edited,
            cost.classes_edited,
            [n for n, _ in cost.owners],
        )
        for change in costs
        for side, cost in costs[change].items()
    }
    assert counts == {
        ("duck", "switch"): (42, 2, 2, ["Controller"]),
        ("duck", "pattern"): (34, 4, 4, ["Duck"]),
        ("hook", "switch"): (10, 0, 1, []),
        ("hook", "pattern"): (12, 0, 6, []),
    }


def test_a_request_waits_for_the_next_update():
    with recorded("game-flow", keys="action:1 right:1") as run:
        side = run.sides[1]
        assert (side.state(1), side.watched(1), phases(side, 1)) == (
            "Start",
            {"pending": "Play"},
            [],
        )
        assert phases(side, 2) == ["exit Start", "swap Play", "enter Play"]
        assert side.values(2)["vx"] == 4


def test_the_last_request_wins_and_states_are_shared():
    one, other = flow.Controller(CoinGame()), flow.Controller(CoinGame())
    assert one.state is other.state
    one.manager.request_next_state(flow.PLAY)
    one.manager.request_next_state(flow.RESULT)
    one.update()
    assert one.state.name == "result"


def test_the_context_remembers_the_previous_state_and_ignores_the_same_one():
    with recorded("context", keys="right:3 right+action:1 right:40") as run:
        side = run.sides[1]
        assert changes(side) == [(1, "Walk"), (4, "Attack"), (34, "Walk")]
        assert (side.watched(3), phases(side, 3)) == ({"previous": "Idle"}, [])
        assert [is_ignored(moment_at(side, tick), side.history.main) for tick in (1, 3, 10)] == [
            False,
            True,
            False,
        ]


def test_a_second_init_does_nothing():
    table = context.Controller(Acrobat()).context
    table.init(context.StateId.RUN)
    assert table.current is context.StateId.IDLE


def test_the_swap_comes_between_the_awaited_hooks():
    with recorded("async", keys="wait:59 action:1 wait:20") as run:
        side = run.sides[1]
        assert (phases(side, 61), phases(side, 73)) == (
            ["exit Wait"],
            ["swap Attack", "enter Attack"],
        )
        assert [(h.kind, h.since) for t in (72, 73) for h in side.history.awaited(t)] == [
            ("exit", 61),
            ("enter", 73),
        ]


def test_changes_queue_behind_a_hook():
    with recorded("async") as run:
        side = run.sides[1]
        assert (side.state(210), side.watched(210)["queued"]) == ("Attack", ("Damage",))
        assert max(len(side.history.awaited(tick)) for tick in range(side.recording.last)) == 1


def test_wanting_the_same_state_does_nothing_and_states_are_disposed_of():
    controller = hooks.Controller(Fighter())
    manager, heard = controller.manager, []
    manager.wanted.subscribers.append(lambda *pair: heard.append(pair))
    for kind in (hooks.Boot, hooks.Wait, hooks.Wait):
        manager.wanted.set(kind)
    assert heard == [(hooks.Boot, hooks.Wait)]
    controller.dispose()
    assert [vars(state) for state in manager.states.values()] == [{}] * 4


def test_fixed_update_reaches_only_states_with_physics():
    with recorded("physics", keys="wait:60 right:61") as run:
        side = run.sides[1]

        def calls(ticks, function):
            events = (e for tick in ticks for e in side.recording.events(tick))
            return sum(isinstance(e, Call) and e.function == function for e in events)

        assert calls(range(1, 61), "StateMachine.fixed_update") == 50
        assert calls(range(1, 61), "PlayerState.fixed_update") == 0
        assert calls(range(62, 122), "PlayerState.fixed_update") == 50


def test_a_change_to_the_same_state_is_ignored():
    controller = physics.Controller(player := Player())
    player.color = "untouched"
    controller.machine.change_state(physics.Idle)
    assert player.color == "untouched"


def test_the_enemy_runs_on_the_machine_of_physics():
    enemy, player = (find_lesson([name]).programs["pattern"] for name in ("enemy", "physics"))
    assert enemy.sources[-1].file == player.sources[-1].file
    with recorded("enemy", keys="wait:1") as run:
        assert run.sides[1].watched(1) == {"classes": ("Patrol", "EnemyState", "BaseState")}


def test_both_sides_of_async_show_the_same_queue_and_its_hunt_does_not():
    with recorded("async") as run:
        for tick in range(run.last):
            switch, pattern = (side.watched(tick)["queued"] for side in run.sides)
            assert switch == pattern, tick
    with recorded("hunt-overlap") as run:
        assert [side.watched(115)["queued"] for side in run.sides] == [(), ("Damage",)]
