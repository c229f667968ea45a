"""`seen` cannot be put back, so these tests get no help from the visit."""

import gc

import pytest

from tests.grading.search.samples import controller, pair, search
from visualizer.world.keys import format_script

STATES = """
seen.add(self.state)
before = self.state
if self.state == "idle" and keys.held("down"):
    self.state = "duck"
elif self.state == "duck" and not keys.held("down"):
    self.state = "idle"
elif self.state == "duck" and keys.pressed("action"):
    self.state = "hide"
elif self.state in ("hide", "sleep") and keys.pressed("left"):
    self.state = "idle"
elif self.state == "hide" and self.ticks == {nap}:
    self.state = "sleep"
self.ticks = self.ticks + 1 if self.state == before else 0
"""


def machine(extra="", nap=-1):
    return controller(STATES.format(nap=nap), extra, top="seen = set()", body="ticks = cool = 0")


def parting(reference, file, **options):
    """With no work for the visit or the seeded scripts, so that only a wait can find it."""
    report = search(pair(reference, file), (0.1, 0, 0, 30), **options)
    return format_script(report.fault.keys)


def test_a_timer_that_is_one_tick_out():
    keys = parting(machine(nap=3599), machine(nap=3600))
    assert keys.startswith("down:1 down+action:") and ticks(keys) == 3602


def test_a_key_in_the_state_that_a_timer_leads_to():
    wakes = "if self.state == 'sleep' and keys.pressed('jump'): self.state = 'idle'"
    keys = parting(machine(wakes, nap=2700), machine(nap=2700))
    assert keys.endswith("jump:1") and ticks(keys) == 2703


@pytest.mark.parametrize("state", ["idle", "duck", "hide"])
def test_a_timer_that_shows_only_in_what_a_key_does(state):
    late = f"player.dust = self.state == '{state}' and keys.pressed('jump') and self.ticks > 3500"
    assert 3500 < ticks(parting(machine(), machine(late))) < 3510


@pytest.mark.parametrize("length", [1799, 1801])
def test_a_cooldown_that_is_one_tick_out(length):
    def dasher(length):
        dash = f"self.state, self.cool = 'dash', {length}"
        return controller(
            "seen.add(1); self.cool -= 1; self.state = 'idle'",
            f"if keys.pressed('action') and self.cool <= 0: {dash}",
            top="seen = set()",
            body="cool = 0",
        )

    # Every tick of these keys is needed, and to prove that is slow.
    assert ticks(parting(dasher(1800), dasher(length), shrinking=0.3)) == min(length, 1800) + 1


@pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")
def test_a_coroutine_that_sleeps():
    def sleeper(seconds):
        nap = f"async def nap(self):\n    await self.player.sleep({seconds})\n    self.state = 'up'"
        start = "if keys.pressed('down') and self.state == 'idle':\n    self.state = 'nap'"
        step = "if self.state == 'nap':\n    try: self.task.send(None)\n    except StopIteration: 0"
        return controller(start, step, body=nap, init="self.task = self.nap()")

    assert ticks(parting(sleeper(59), sleeper(60))) == 59 * 60 + 1
    gc.collect()  # The naps that never began would warn during a later test.


@pytest.mark.parametrize("held, tapped", [("down", "action"), ("action", "jump")])
def test_a_tap_at_the_end_of_a_long_hold(held, tapped):
    count = f"seen.add(1); self.n = self.n + 1 if keys.held('{held}') else 0"
    late = f"player.dust = self.n > 900 and keys.pressed('{tapped}')"
    jumper = "self.state = 'up' if keys.held('right') else 'idle'"
    file = controller(jumper, count, late, top="seen = set()", body="n = 0")
    assert ticks(parting(controller(jumper), file)) == 901


def ticks(keys):
    return sum(int(item.split(":")[1]) for item in keys.split())
