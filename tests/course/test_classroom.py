import shutil
import sys
import threading
import time

import pytest

from tests.helpers import changes, controller, pass_frames, write
from visualizer.course import pages
from visualizer.course.catalogue import shipped
from visualizer.course.copying import copy_lesson
from visualizer.course.narration import narrate
from visualizer.course.what_if import SideLine, switched
from visualizer.playback.steps import Cursor
from visualizer.ui.keyboard import Keyboard
from visualizer.ui.lesson_view import LessonView
from visualizer.ui.theme import DARK
from visualizer.world.keys import BITS, parse_script


def turn(room, by=1):
    room.turn_page(by)
    pass_frames(room, 100)


def test_a_page_plays_to_its_moment(open_room):
    room = open_room("player")
    room.turn_page(1)
    assert room.playback.playing
    pass_frames(room, 100)
    assert (room.playback.playing, room.playback.cursor, room.zoom) == (False, Cursor(72), "stage")


def test_a_question_hides_the_future_until_the_next_page(open_room):
    room = open_room("player")
    room.show_page(4)
    assert (room.hides_future, room.playback.cursor, narrate(room).prefix) == (
        True,
        Cursor(91),
        "Predict:",
    )
    turn(room)
    assert (room.hides_future, narrate(room).prefix) == (False, "Answer: Jump.")


def test_page_down_returns_from_free_play(open_room):
    room = open_room("player")
    room.show_page(4)
    room.playback.play()
    room.playback.hold(BITS["left"])
    pass_frames(room, 20)
    assert "left page 4" in narrate(room).prefix
    assert narrate(room).text == room.lesson.pages[3].caption
    turn(room)
    assert (room.page, room.playback.cursor, room.run.keys) == (4, Cursor(91), room.lesson.demo)


def test_one_key_goes_through_the_whole_course_and_one_goes_back(open_room):
    room, seen = open_room("flags"), []
    pages = [((name,), n) for name, e in shipped().items() for n in range(len(e.file.page) + 1)]
    for _ in pages:
        seen.append((room.lesson.target, room.page))
        room.turn_page(1)
    assert seen == pages
    for page in reversed(pages[-7:]):
        assert (room.lesson.target, room.page) == page
        room.turn_page(-1)


def test_saved_keys_replay(open_room, tmp_path):
    room = open_room("player", keys="wait:3 right+jump:2")
    assert parse_script(room.save_keys(tmp_path).read_text("utf-8")) == room.run.keys


@pytest.fixture
def copy(tmp_path, open_room):
    copy_lesson("player", tmp_path)
    room = open_room(tmp_path, keys="wait:5 right:20 wait:10")
    room.playback.seek(Cursor(30))
    return room, tmp_path / "pattern.py"


def test_a_bad_save_loses_nothing(copy):
    room, file = copy
    good = file.read_text("utf-8")
    for bad in ("def (", good.replace("self.player.dust = False", "1 / 0")):
        file.write_text(bad)
        room.switch_to(room.reload())
        assert narrate(room).prefix.startswith("pattern.py, line")
    file.write_text(good.replace('"blue"', '"pink"'))
    room.switch_to(room.reload())
    assert (room.playback.cursor, room.run.difference) == (Cursor(30), 7)
    assert changes(room.playback.side) == [(7, "Walk"), (27, "Idle")]


def test_a_save_by_rename_is_noticed(copy):
    room, file = copy
    room.wake = (woken := threading.Event()).set
    room.watch()
    file.with_suffix(".tmp").write_text(file.read_text("utf-8").replace('"blue"', '"pink"'))
    file.with_suffix(".tmp").replace(file)
    assert woken.wait(60)
    room.update(0)
    assert (room.playback.cursor, room.run.difference) == (Cursor(30), 7)


def test_a_finding_in_the_source_is_told(copy):
    room, file = copy
    file.write_text(
        file.read_text("utf-8").replace(
            "def exit(self) -> None:\n        self", "def exti(self):\n        self"
        )
    )
    room.switch_to(room.reload())
    assert "misnamed-hook" in narrate(room).prefix


def test_the_clicker_goes_past_a_page_that_a_save_has_broken(copy):
    room, file = copy
    lesson = file.with_name("lesson.toml")
    lesson.write_text(lesson.read_text("utf-8").replace("Idle -> Walk", "Idel -> Walk"), "utf-8")
    room.switch_to(room.reload())
    assert "page 1, at: There is no state 'Idel'" in narrate(room).text
    for _ in range(4):
        turn(room)
    assert narrate(room).prefix == "Predict:"


def test_a_turn_that_waits_for_a_page_is_dropped_if_a_save_removes_it(copy, monkeypatch):
    room, file = copy
    room.limit_waits(0.001)
    monkeypatch.setattr(room.preparation, "has_slide", lambda number: False)
    room.turn_page(1)
    file.with_name("lesson.toml").write_text('title = "No pages"')
    room.switch_to(room.reload())
    room.preparation.wait()
    room.update(0)
    assert (room.page, room.slide, room.page_problem) == (0, None, None)


def test_a_click_that_waits_is_dropped_if_other_code_opens_meanwhile(open_room, monkeypatch):
    room = open_room("refactoring")
    room.preparation.wait()
    room.limit_waits(5)
    monkeypatch.setattr(room.preparation, "has_slide", lambda number: False)
    room.go_to_page(3)
    line = SideLine("pattern", room.lesson.programs["pattern"].main.file, 93)
    room.change_lines(lambda lesson: switched(lesson, line))
    monkeypatch.undo()
    until(room, lambda: room.page == 3)
    room.update(0)
    assert "pattern" not in room.lesson.programs and not room.lesson.is_what_if


def until(room, condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
        room.update(1 / 60)


# Windows lets nobody remove a program's current folder.
@pytest.mark.parametrize("from_inside", [False] if sys.platform == "win32" else [False, True])
def test_a_folder_that_is_removed_and_made_anew_reloads(
    open_room, tmp_path, monkeypatch, from_inside
):
    copy_lesson("player", folder := tmp_path / "mine")
    monkeypatch.chdir(folder if from_inside else tmp_path)
    room = open_room("." if from_inside else "mine", keys="right:9")
    room.watch()
    shutil.rmtree(folder)
    until(room, lambda: room.unreadable)
    copy_lesson("player", folder)
    until(room, lambda: not room.unreadable)
    file = folder / "pattern.py"
    file.write_text(file.read_text("utf-8").replace('"blue"', '"pink"'))
    until(room, lambda: room.run.difference == 2)


def test_a_lesson_keeps_its_pages_until_its_files_change(open_room, tmp_path):
    copy_lesson("player", folder := tmp_path / "mine")
    room = open_room(folder)
    target, first = room.lesson.target, room.preparation.slides
    room.open(("context",))
    room.open(target)
    assert room.preparation.is_done and room.preparation.slides is first
    file = folder / "lesson.toml"
    file.write_text(file.read_text("utf-8") + '[[page]]\ncaption = "More"\n', "utf-8")
    room.open(target)
    assert len(room.preparation.slides.pages) == len(first.pages) + 1


def test_a_tick_past_the_keys_is_played_to(open_room):
    room = open_room("player", keys="right:5")
    room.go_to_tick(500)
    assert (room.playback.cursor, room.playback.side.state(500)) == (Cursor(500), "Idle")


@pytest.mark.workers
def test_frames_go_on_while_a_controller_is_stuck(open_room, tmp_path):
    gate = tmp_path / "gate"
    update = f"while self.player.keys.held('down') and not os.path.exists({str(gate)!r}):\n"
    update += "    time.sleep(0.01)"
    room = open_room(write(tmp_path, "import os, time\n" + controller(update)), keys="wait:2")
    room.limit_waits(0.001)
    room.playback.seek(Cursor(2))
    room.playback.play()
    room.playback.hold(BITS["down"])
    pass_frames(room, 40)
    assert (room.playback.cursor, room.notice) == (Cursor(2), "Waiting for c to finish tick 3…")
    room.playback.back()
    assert room.playback.cursor == Cursor(1)
    gate.touch()
    room.playback.play()
    until(room, lambda: room.playback.cursor.tick > 3)
    assert (room.run.failure, room.run.keys_on(3)) == (None, BITS["down"])


def test_a_page_waits_for_no_later_page_and_says_when_it_waits(open_room, monkeypatch):
    compared, verdict_of = threading.Event(), pages.verdict_of
    monkeypatch.setattr(pages, "verdict_of", lambda *job: compared.wait(60) and verdict_of(*job))
    room = open_room("refactoring")
    room.limit_waits(0.001)
    try:
        for _ in range(10):
            room.turn_page(1)
        until(room, lambda: room.page == 9)
        assert not room.preparation.is_done
        pass_frames(room, 40)
        assert (room.page, room.notice) == (9, "Getting the page ready…")
    finally:
        compared.set()
    room.preparation.wait()
    until(room, lambda: room.page == 10 and room.notice is None)


def test_pages_that_are_turned_before_they_are_ready_are_all_turned(open_room):
    room = open_room("add-a-state")
    room.limit_waits(0.001)
    for _ in range(len(room.lesson.pages) + 2):
        room.turn_page(1)
    until(room, lambda: (room.lesson.target, room.page) == (("hero",), 1))


@pytest.mark.workers
def test_each_press_counts_while_a_step_waits_but_a_held_key_does_not(open_room, tmp_path):
    gate = tmp_path / "gate"
    update = f"while not os.path.exists({str(gate)!r}):\n    time.sleep(0.01)"
    room = open_room(write(tmp_path, "import os, time\n" + controller(update)), keys="")
    room.limit_waits(0.001)
    room.playback.pause()
    keyboard = Keyboard(LessonView(room, DARK))
    for _ in range(3):
        keyboard.press("RIGHT")
    pass_frames(keyboard, 60)
    keyboard.release("RIGHT")
    gate.touch()
    until(room, lambda: not room.playback.busy)
    assert room.playback.cursor == Cursor(3)
