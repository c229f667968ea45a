import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import changes, controller, key_scripts, pass_frames, recorded, write
from visualizer.playback.script_playback import ScriptPlayback
from visualizer.playback.steps import STEPS, Cursor, stops
from visualizer.world.keys import BITS, format_script

JUMP = "wait:5 right:10 right+jump:1 right:70"


@pytest.fixture(scope="module", params=["player", "async", "hunt-missing-else", "hunt-nested"])
def run(request):
    with recorded(request.param) as run:
        yield run


@given(keys=key_scripts(6), step=st.sampled_from(STEPS), side=st.integers(0, 1))
def test_forward_and_back_return_to_the_same_stop(run, keys, step, side):
    run.use_keys(keys)
    run.record()
    stepping, side = ScriptPlayback(run, side, print).stepping(step), run.sides[side]
    ticks = sorted({*side.history.eventful[:12], 1, 2})
    for cursor in (Cursor(tick, index) for tick in ticks for index in stops(side, tick, step)):
        if ahead := stepping.after(cursor):
            assert stepping.before(ahead) == cursor


def test_the_demo_plays_at_once_and_a_key_takes_over(open_room):
    room = open_room("player")
    pass_frames(room, 10)
    room.playback.hold(BITS["left"])
    pass_frames(room, 3)
    assert format_script(room.run.keys) == "wait:10 left:3"


def test_a_tap_shorter_than_a_tick_counts(open_room):
    room = open_room("player", keys="")
    room.playback.hold(BITS["jump"])
    room.playback.hold(0)
    pass_frames(room, 3)
    assert format_script(room.run.keys) == "jump:1 wait:2"


def test_resuming_in_the_past_replays(open_room):
    room = open_room("player", keys=JUMP)
    room.playback.seek(Cursor(10))
    room.playback.play()
    pass_frames(room, 20)
    assert (room.playback.cursor.tick, format_script(room.run.keys)) == (30, JUMP)


def test_transitions_forward_and_back(open_room):
    playback, ticks = open_room("player", keys=JUMP).playback, []
    for move in [playback.forward] * 3 + [playback.back] * 4:
        move("transition")
        ticks.append(playback.cursor.tick)
    assert ticks == [7, 17, 64, 17, 7, 0, 0]


def test_stepping_past_the_end_simulates_with_the_latched_keys(open_room):
    room = open_room("player", keys="wait:2")
    room.playback.seek(Cursor(2))
    room.playback.forward("transition")
    assert (len(room.run.keys), "No transition" in room.notice) == (2, True)
    room.playback.latch(BITS["right"])
    room.playback.forward("transition")
    assert changes(room.playback.side) == [(room.playback.cursor.tick, "Walk")] == [(4, "Walk")]


def test_slow_motion_and_a_stall(open_room):
    room = open_room("player")
    room.update(30)
    assert room.playback.cursor.tick == 6
    room.playback.change_speed(-2)
    pass_frames(room, 40)
    assert room.playback.cursor.tick == 16


def test_stopping_at_every_transition(open_room):
    room = open_room("player", keys=JUMP)
    room.playback.stop_at_transitions = True
    pass_frames(room, 30)
    assert (room.playback.playing, room.playback.cursor) == (False, Cursor(7))


def test_a_hunt_stops_at_the_difference_and_animates_both_transitions(open_room):
    room, seen = open_room("hunt-missing-else"), {}
    for _ in range(200):
        room.update(1 / 60)
        seen |= dict.fromkeys(flash for a in room.playback.animations.values() for flash in a.shown)
    assert room.playback.cursor == Cursor(7)
    assert [f"{flash.phase.kind} {flash.phase.state}" for flash in seen] == [
        *("exit Idle", "swap Jump", "enter Jump"),
        *("exit Jump", "swap Walk", "enter Walk"),
    ]


def test_a_crash_on_a_live_key_stops_there_and_the_past_goes_on(open_room, tmp_path):
    room = open_room(
        write(tmp_path, controller("assert not self.player.keys.held('down')")), keys=""
    )
    pass_frames(room, 5)
    room.playback.hold(BITS["down"])
    pass_frames(room, 5)
    assert (room.playback.playing, room.playback.cursor.tick, room.run.failure.line) == (
        False,
        6,
        7,
    )
    room.playback.back()
    room.playback.play()
    room.playback.hold(BITS["left"])
    pass_frames(room, 5)
    assert (room.playback.cursor.tick, room.run.failure) == (10, None)
