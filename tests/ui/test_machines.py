"""The window on several machines, with no OpenGL."""

import pytest

from tests.helpers import MACHINES, controller, write
from tests.ui.test_screen import click, faults, tap, words
from visualizer.playback.steps import Cursor
from visualizer.ui.lesson_view import LessonView
from visualizer.ui.screen import Screen

KEYS = {
    "hierarchy": "wait:9 right:20 right+jump:1 wait:60",
    "stack": "wait:9 action:1 wait:9 down:1 wait:9 down:1 wait:9 action:1",
    "side_by_side": "wait:9 right+action:1 right:30 wait:12",
    "instances": "wait:5 right:22 wait:40",
}


@pytest.fixture
def open_screen(open_room):
    def open_screen(name, tick=0):
        room = open_room(MACHINES / f"{name}.py", keys=KEYS[name])
        room.playback.seek(Cursor(tick))
        return Screen(LessonView(room))

    return open_screen


@pytest.mark.parametrize("name", KEYS)
def test_each_transition_is_legible(open_screen, name):
    screen = open_screen(name)
    for _ in range(4):
        tap(screen, "N")
        assert [
            fault for size in ((1280, 720), (1024, 768)) for fault in faults(screen, size)
        ] == []


def test_a_stack_is_drawn_from_the_bottom_up(open_screen):
    shown = words(open_screen("stack", tick=25))
    at = shown.index("Play") - 1
    assert shown[at : at + 4] == ["stack", "Play", "Paused", "Menu"]


def test_machines_that_fit_are_side_by_side_with_a_row_each(open_screen):
    screen = open_screen("side_by_side", tick=12)
    shown = words(screen)
    assert list(screen.graph.shown) == ["legs", "hands"]
    assert (shown.count("legs"), shown.count("hands"), "Run + Fire" in shown) == (2, 2, True)


def test_a_key_or_a_click_chooses_the_instance(open_screen):
    screen = open_screen("instances", tick=12)
    assert {"Guard.state #0", "2 others"} <= set(words(screen))
    tap(screen, "I")
    assert {"Guard.state #1", "patience", "10"} <= set(words(screen))
    click(screen, "Guard.state #1 (0–2) · I")
    assert {"Guard.state #2", "patience", "40"} <= set(words(screen))


def test_steps_go_through_every_machine_and_turn_to_it(open_screen):
    screen, visited = open_screen("instances"), []
    playback = screen.view.room.playback
    for key in "NNNNNNBB":
        tap(screen, key)
        words(screen)
        visited.append((playback.cursor.tick, *screen.view.choice.instance(playback.side.history)))
    player, guard = "Controller.state", "Guard.state"
    forward = [(6, player, 0), (10, guard, 0), (15, guard, 1), (28, player, 0), (28, guard, 0)]
    assert visited == [*forward, (28, guard, 1), forward[-1], forward[-2]]


def test_machines_that_do_not_fit_are_chosen_by_a_key_or_a_click(open_room, tmp_path):
    names = ("legs", "hands", "head", "tail")
    update = "\n".join(
        f"if self.state[{name!r}] == 'up' and self.player.keys.axis:\n"
        f"    self.state[{name!r}] = 'down'"
        for name in names
    )
    text = controller(update).replace("'idle'", repr(dict.fromkeys(names, "up")))
    screen, seen = Screen(LessonView(open_room(write(tmp_path, text), keys="right:3"))), []
    for act in (lambda: None, lambda: tap(screen, "V"), lambda: click(screen, "tail")):
        act()
        words(screen)
        seen += screen.graph.shown
    assert seen == ["legs", "hands", "tail"]
