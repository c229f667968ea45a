from tests.helpers import controller, recorded, write
from visualizer.analysis.marks import marks, operands
from visualizer.analysis.moment import alongside, moment_at
from visualizer.analysis.sentences import describe_difference
from visualizer.course.catalogue import find_lesson
from visualizer.playback.steps import stops

JUMP = "wait:5 right:10 right+jump:1 right:70"


def results(side, tick, source):
    found = marks(moment_at(side, tick), side.history.main)
    return {edge.target: mark for edge, mark in found.items() if edge.source == source}


def test_a_transition_walks_as_condition_exit_swap_enter():
    with recorded("player", keys=JUMP) as run:
        switch, side = run.sides
        moments = [
            m for index in stops(side, 17, "call") if (m := moment_at(side, 17, index)).phase
        ]
        assert [
            (m.phase, m.state, m.values["dust"], alongside(switch, side, m).state) for m in moments
        ] == [
            ("condition", "Walk", True, "Walk"),
            ("condition", "Walk", True, "Walk"),
            ("exit", "Walk", True, "Walk"),
            ("swap", "Jump", False, "Jump"),
            ("enter", "Jump", False, "Jump"),
        ]
        assert moments[2].path == ("Walk.update", "transition_to", "Walk.exit")


def test_each_way_out_was_true_false_or_not_reached():
    with recorded("player", keys=JUMP) as run:
        for side in run.sides:
            assert results(side, 10, "Walk") == {"Jump": "false", "Idle": "false"}
            assert results(side, 17, "Walk") == {"Jump": "true", "Idle": "not reached"}
            assert results(side, 30, "Jump") == {"Walk": "false", "Idle": "false"}
            assert results(side, 64, "Jump") == {"Walk": "true", "Idle": "false"}


def test_both_conditions_of_a_double_transition_held():
    with recorded("hunt-missing-else") as run:
        assert results(run.sides[0], 7, "Idle") == {"Jump": "true", "Walk": "true"}
        assert describe_difference(run) == "faulty goes to Jump, then Walk; right goes to Jump."


def test_a_test_and_its_transition_on_one_line(tmp_path):
    text = controller(
        "if self.state == 'idle':\n    if self.player.keys.held('jump'): self.state = 'air'"
    )
    with recorded(write(tmp_path, text), keys="wait:1 jump:1") as run:
        assert [results(run.sides[0], tick, "Idle") for tick in (1, 2)] == [
            {"Air": "false"},
            {"Air": "true"},
        ]


def test_a_rename_makes_two_sides_agree(tmp_path):
    files = [
        str(write(tmp_path, controller(f"self.state = '{n}'"), f"{n}.py"))
        for n in ("walk", "walking")
    ]
    for renames, difference in (({}, 1), ({"Walking": "Walk"}, None)):
        with find_lesson(files).start(bytes(3), renames) as run:
            run.record()
            assert run.difference == difference


def test_a_variable_that_a_condition_reads_is_shown_unasked(tmp_path):
    update = "self.timer += 1\nif self.timer > 2:\n    self.state = 'done'"
    with recorded(write(tmp_path, controller(update, init="self.timer = 0")), keys="wait:2") as run:
        assert [(o.name, o.value) for o in operands(moment_at(run.sides[0], 2)).values()] == [
            ("timer", 2)
        ]
