import itertools
import time

import pytest

from tests.grading.search.samples import MOVE, controller, pair, program, search
from visualizer.grading.search.budget import OutOfTime
from visualizer.grading.search.comparison import Judge
from visualizer.grading.search.shrinking import shrink
from visualizer.world.keys import format_script, parse_script

REFERENCE = controller(MOVE)
JUMPED = "keys.pressed('jump') and player.grounded"

FAULTS = {
    "a rare chord": (
        "player.dust = all(map(keys.held, ('left', 'right', 'down', 'action'))) and player.y > 1",
        16,
    ),
    "one tick of a fall": ("player.dust = keys.pressed('down') and -3.2 < player.vy < -3", 38),
    "a chord on one tick of a fall": (
        "player.dust = keys.pressed('down') and keys.pressed('action') and keys.axis < 0"
        " and -3.2 < player.vy < -3",
        38,
    ),
    "five jumps": (f"Controller.n += {JUMPED}; player.dust = self.n == 5", 193),
    "five seconds of walking": (
        "global n; n = n + 1 if keys.axis < 0 else 0; player.dust = n == 300",
        300,
    ),
    "a press after a long walk": (
        "global n; player.dust = n > 200 and keys.pressed('action'); n = n + 1 if keys.axis else 0",
        202,
    ),
}


@pytest.mark.parametrize("counter", ["", "self.age += 1"], ids=["finite", "endless"])
@pytest.mark.parametrize("fault", FAULTS)
def test_a_rare_fault_is_found_and_shrunk(fault, counter):
    update, ticks = FAULTS[fault]
    both = pair(REFERENCE, controller(update, MOVE, counter, top="n = 0", body="n = age = 0"))
    keys = search(both).fault.keys
    assert len(keys) == ticks
    both.budget.allow(1)
    assert both.fault(keys).keys == keys


def test_a_proof_counts_the_situations():
    duck = controller("player.dust = keys.held('down')")
    report = search(pair(duck, duck))
    assert (report.obstacle, report.situations) == (None, 2)


def test_a_slow_machine_finds_the_same(monkeypatch):
    def report():
        return search(pair(controller(), controller("self.age += 1", body="age = 0")))

    fast, clock = report(), itertools.count()
    monkeypatch.setattr(time, "monotonic", lambda: next(clock) / 100)
    assert report() == fast
    assert (fast.fault, fast.obstacle) == (None, "the search ended before the situations did")


def test_scripts_go_on_where_the_visit_cannot():
    top = "import itertools\npresses = itertools.count(1)"
    file = controller("player.dust = keys.pressed('down') and next(presses) == 5", top=top)
    report = search(pair(controller(), file))
    assert format_script(report.fault.keys) == " wait:1 ".join(["down:1"] * 5)
    assert report.obstacle == "the code keeps a count object, which cannot be copied"


def test_a_crash_keeps_its_line_and_its_keys():
    file = controller(MOVE, "if player.y > 0 and keys.held('action'): 1 / 0")
    fault = search(pair(REFERENCE, file)).fault
    assert fault.keys[0] & 4 and fault.keys[1:] == b"\x10"
    assert str(fault.failure) == "mine.py:9: ZeroDivisionError: division by zero"


def test_a_search_ends_when_its_time_does():
    report = search(pair(REFERENCE, REFERENCE, seconds=-1))
    assert (report.fault, report.ticks) == (None, 0)
    assert "The time ran out" in report.obstacle


def test_a_search_that_runs_out_of_work_says_so():
    endless = pair(controller(), controller("self.age += 1", body="age = 0"))
    report = search(endless, (0.1, 0.01, 0.01, 0.01))
    assert not report.fault and "used all the work" in report.doubt


def machine(*names):
    return controller(f"self.state = {names}[2 if keys.held('down') else bool(keys.axis)]").replace(
        "'idle'\n", f"{names[0]!r}\n"
    )


def test_names_that_only_a_run_shows_lose_their_shared_word():
    file = machine("Hero_Idle", "Hero_Walk", "Hero_Duck")
    assert search(pair(machine("idle", "walk", "duck"), file)).obstacle is None


@pytest.mark.parametrize(
    "names, renames",
    [
        (("idle", "walking", "duck"), {"Walking": "Walk"}),
        (("stand", "move", "crouch"), {"Stand": "Idle", "Move": "Walk", "Crouch": "Duck"}),
        (("idle", "duck", "walk"), {}),
    ],
)
def test_other_names_for_the_same_states_are_noticed(names, renames):
    report = search(pair(machine("idle", "walk", "duck"), machine(*names)))
    assert report.fault
    assert report.renames == renames


def test_shrinking_keeps_only_what_matters():
    def trial(script):
        at = script.find(4, script.find(2) + 10) if 2 in script else -1
        return script[: at + 1] if at >= 0 else None

    script = parse_script("left:30 down:7 right:40 action+left:9 wait:50 jump:1")
    assert format_script(shrink(script, trial)) == "right:10 jump:1"


def test_shrinking_out_of_time_keeps_the_script():
    def trial(script):
        raise OutOfTime

    assert shrink(b"\1\2\3", trial) == b"\1\2\3"


def test_a_demo_finds_what_the_search_does_not():
    code = parse_script("down:7 jump:3 action:9 left:2")
    secret = f"self.keys = (self.keys + bytes([keys.now]))[-21:]\nplayer.dust = self.keys == {code}"
    reference, file = program(controller(secret, body="keys = b''")), program(controller())
    assert Judge(reference, seconds=0.3).compare(file).verdict == "no-difference-found"
    assert Judge(reference, seconds=0.3, demo=code).compare(file).keys == code
