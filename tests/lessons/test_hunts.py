import pytest

from tests.helpers import changes, phases, random_keys, recorded
from visualizer.course.catalogue import shipped


@pytest.mark.parametrize("name", [name for name, entry in shipped().items() if entry.file.hunt])
def test_a_hunt_differs_without_crashing(name):
    with recorded(name) as run:
        assert [side.name for side in run.sides] == ["faulty", "right"]
        assert run.difference is not None
        run.use_keys(random_keys(2, 3000))
        run.record()
        assert run.failure is None


def test_landing():
    with recorded("hunt-landing", keys="wait:5 jump:1 wait:70") as run:
        assert changes(run.sides[0]) == [(7, "Jump"), (54, "Walk"), (55, "Idle")]


def test_missing_else():
    with recorded("hunt-missing-else", keys="wait:5 right+jump:1 right:70") as run:
        assert changes(run.sides[0])[:3] == [(7, "Jump"), (7, "Walk"), (8, "Jump")]


def test_cleanup():
    with recorded("hunt-cleanup") as run:
        values = run.sides[0].values(run.difference)
        assert (run.differing_fields(run.difference), values["dust"], values["grounded"]) == (
            ["dust"],
            True,
            False,
        )


def test_first_enter():
    with recorded("hunt-first-enter") as run:
        side = run.sides[0]
        assert [(side.state(t), side.values(t)["screen"]) for t in (5, run.last)] == [
            ("Start", ""),
            ("Start", "start"),
        ]


def test_dead_machine():
    with recorded("hunt-dead-machine") as run:
        assert {run.sides[0].state(tick) for tick in range(run.last + 1)} == {None}


def test_overlap():
    with recorded("hunt-overlap") as run:
        overlaps = [
            [(hook.kind, hook.state) for hook in hooks]
            for hooks in map(run.sides[0].history.awaited, range(run.last + 1))
        ]
        assert [("enter", "Attack"), ("enter", "Damage")] in overlaps


def test_lost_jump():
    with recorded("hunt-lost-jump") as run:
        heights = [
            [side.values(tick)["grounded"] for tick in range(run.last)] for side in run.sides
        ]
        assert [sum(a and not b for a, b in zip(h, h[1:], strict=False)) for h in heights] == [5, 6]


def test_nested():
    with recorded("hunt-nested") as run:
        side = run.sides[0]
        assert phases(side, run.difference)[2:4] == ["enter Idle", "exit Idle"]
        assert (side.state(run.last), side.values(run.last)["color"]) == ("Walk", "gray")
