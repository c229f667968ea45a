"""Switching a line off in the window, by mouse and by keyboard."""

import re
import threading

import pytest

from tests.helpers import ROOT, controller, pass_frames, write
from tests.ui.test_screen import tap, texts, words
from visualizer.course.narration import narrate
from visualizer.course.what_if import SideLine, lines_off
from visualizer.playback.steps import Cursor
from visualizer.ui.lesson_view import LessonView
from visualizer.ui.screen import Screen
from visualizer.ui.shapes import Box

HD = (1280, 720)


@pytest.fixture
def open_screen(open_room):
    return lambda *target, **options: Screen(LessonView(open_room(*target, **options)))


def number(screen, side, line):
    """Where a line's number is on the screen."""
    found = list(texts(screen, HD))
    pane = screen.regions.code[side]
    return next(r.centre for t, _, r in found if t.text == str(line) and pane.holds(*r.centre))


def said(room):
    return f"{narrate(room).prefix} {narrate(room).text}"


def off(room):
    return [(where.side, where.line) for where in lines_off(room.lesson)]


def test_a_click_switches_a_line_off_and_a_second_click_there_restores_the_page(open_screen):
    screen = open_screen("player")
    room = screen.view.room
    room.show_page(6)
    before, place = (room.playback.cursor, said(room)), number(screen, 1, 64)
    screen.press(*place)
    room.run.record()
    assert said(room) == (
        "What if pattern.py had no line 64? "
        "On tick 92, the original has dust False; pattern has dust True."
    )
    assert (room.playback.cursor, screen.view.frame().difference) == (Cursor(92), 92)
    assert number(screen, 1, 64) == place
    boxes = [(s, layer) for layer in screen.layers(*HD) for s in layer.shapes if isinstance(s, Box)]
    assert any(s.rect.height == 2 and s.rect.y + layer.offset[1] == place[1] for s, layer in boxes)
    screen.press(*place)
    assert (off(room), room.run.difference) == ([], None)
    assert (room.playback.cursor, said(room)) == before


def test_the_keyboard_chooses_a_line_on_either_side_and_the_graph_follows(open_screen):
    screen = open_screen("player")
    room = screen.view.room
    room.show_page(5)
    for key in ("K", "DOWN", "RETURN"):
        tap(screen, key)
    assert off(room) == [("pattern", 54)]
    [machine] = screen.view.frame().followed.machines.values()
    assert [edge.target for edge in machine.edges if edge.source == "Walk"] == ["Idle"]
    for key in ("LEFT", "UP", "RETURN"):
        tap(screen, key)
    assert off(room) == [("switch", 52), ("pattern", 54)]
    tap(screen, "ESCAPE")
    assert len(off(room)) == 2
    tap(screen, "ESCAPE")
    assert (off(room), room.page) == ([], 5)


@pytest.mark.parametrize(("key", "page"), [("PAGEDOWN", 7), ("PAGEUP", 5)])
def test_turning_the_page_restores_the_lesson(open_screen, key, page):
    screen = open_screen("player")
    screen.view.room.show_page(6)
    screen.press(*number(screen, 0, 35))
    assert any(word.startswith("What if · Paused") for word in words(screen))
    tap(screen, key)
    assert (off(screen.view.room), screen.view.room.page) == ([], page)


def test_where_these_keys_show_nothing_others_are_found_and_played(open_screen):
    screen = open_screen("player", keys="wait:30")
    room = screen.view.room
    room.switch_off([("pattern.py", 64)])
    assert "differ only on other keys: right:1 wait:2. D plays them." in said(room)
    tap(screen, "D")
    pass_frames(screen, 10)
    assert (room.run.difference, room.playback.cursor) == (3, Cursor(3))
    assert number(screen, 1, 64)


def test_a_line_that_no_keys_need_is_said_to_be_so(open_room):
    room = open_room("player")
    room.switch_off([("pattern.py", 90)])
    assert "No keys can make the states or the scene differ." in said(room)


def test_a_lone_file_is_compared_with_itself_as_written(open_screen, tmp_path):
    path = write(tmp_path, controller("if self.player.keys.axis:\n    self.state = 'walk'"))
    screen = open_screen(path, keys="wait:5 right:5")
    screen.view.room.switch_off([("c.py", 8)])
    assert screen.view.frame().difference == 6
    assert "self.state = 'walk'" in path.read_text()


def test_a_hunt_is_compared_with_its_right_side(open_room):
    room = open_room("hunt-landing")
    room.switch_off([("faulty.py", 90)])
    assert "faulty goes to Walk" in said(room) and "the right code goes to Idle" in said(room)


def test_a_crash_is_shown_on_its_line_and_the_place_is_regained(open_room):
    room = open_room("player")
    room.show_page(11)
    cursor = room.playback.cursor
    room.switch_off([("pattern.py", 86)])
    assert said(room).startswith("pattern.py, line 54: AttributeError")
    room.change_lines(lambda lesson: lesson.at(""))
    assert (room.playback.cursor, room.slide.page) == (cursor, room.lesson.pages[10])


def test_no_answer_stands_over_changed_code(open_screen):
    screen = open_screen("hero")
    screen.view.room.show_page(8)
    assert "Only the pattern" in words(screen)
    screen.view.room.switch_off([("pattern.py", 106)])
    assert not any("Only the pattern" in text for text in words(screen))


def test_a_line_that_starts_no_statement_is_refused_with_the_reason(open_screen):
    screen = open_screen("player")
    room = screen.view.room
    screen.view.on.switch_line(SideLine("pattern", room.run.sides[1].program.main.file, 38))
    assert room.notice.endswith("Line 38 starts no statement: it is a part of the one on line 36.")
    assert off(room) == []


GUIDE = (ROOT / "docs/teaching.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "page", "file", "line", "code", "tick"),
    re.findall(r"^\| `(\S+)` (\d+) \| (\S+):(\d+) `(.*)` \| Tick (\d+)", GUIDE, re.M),
)
def test_each_what_if_of_the_guide(open_screen, name, page, file, line, code, tick):
    screen = open_screen(name)
    room, side = screen.view.room, int(file == "pattern.py")
    room.show_page(int(page))
    assert room.run.sides[side].program.main.text.split("\n")[int(line) - 1].strip() == code
    screen.press(*number(screen, side, line))
    assert room.outcome_tick == int(tick)


def test_a_click_goes_to_any_page(open_screen):
    screen = open_screen("player")
    screen.press(*next(r.centre for t, _, r in texts(screen, HD) if t.text == "9" and r.y < 40))
    assert screen.view.room.slide.page is screen.view.room.lesson.pages[8]


def test_the_window_is_woken_when_the_search_ends(open_room):
    room, woken = open_room("player"), threading.Event()
    room.wake = woken.set
    room.switch_off([("pattern.py", 64)])
    assert room.outcome and woken.wait(30)


def test_a_state_that_never_changes_has_no_edge_and_j_says_why(open_screen):
    screen = open_screen("player")
    room = screen.view.room
    room.switch_off([("pattern.py", 94)])
    assert room.run.sides[1].machines[0].edges == ()
    room.playback.seek(Cursor(50))
    tap(screen, "J")
    assert room.playback.cursor.tick == 0 and "unreachable-state" in said(room)


def test_states_keep_their_colours_and_j_goes_through_the_findings(open_screen):
    screen = open_screen("player")
    room, before = screen.view.room, screen.view.frame().colors
    room.switch_off([("pattern.py", 95)])
    room.run.record()
    room.playback.seek(Cursor(50))
    tap(screen, "J")
    assert room.playback.cursor.tick == 92 and "missing-enter" in said(room)
    assert screen.view.frame().colors == before


def test_the_page_buttons_hold_still(open_screen):
    screen = open_screen("player")

    def last_button():
        return next(rect for text, _, rect in texts(screen, HD) if text.text == "15")

    before = last_button()
    screen.view.room.switch_off([("pattern.py", 93)])
    assert last_button() == before


def test_a_machine_that_never_gets_a_state_is_not_replaced_by_another(open_screen):
    screen = open_screen("async")
    screen.view.room.switch_off([("pattern.py", 129)])
    assert screen.view.frame().instance.machine == "Manager.current"
    assert "Manager.current" in words(screen)
