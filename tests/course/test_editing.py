"""The key that opens the file on screen in an editor."""

import re
import shlex
import sys
import time

import pytest

from tests.helpers import ROOT, changes, controller, write
from tests.ui.test_screen import tap
from visualizer.analysis.findings import describe_finding
from visualizer.course.narration import narrate
from visualizer.sources import LESSONS
from visualizer.ui.lesson_view import LessonView
from visualizer.ui.screen import Screen


@pytest.fixture
def opened(tmp_path, monkeypatch):
    """A function that gives the path which the editor was started on."""
    log = tmp_path / "log"
    editor = write(tmp_path, f"import sys\nopen({str(log)!r}, 'w').write(sys.argv[1])", "my ed.py")
    monkeypatch.setenv("VISUAL", f'{shlex.quote(sys.executable)} "{editor}"')
    monkeypatch.chdir(tmp_path)

    def opened():
        deadline = time.monotonic() + 30
        while not (log.exists() and log.read_text()):
            assert time.monotonic() < deadline
            time.sleep(0.01)
        return log.read_text()

    return opened


def edit(room):
    tap(Screen(LessonView(room)), "E")


@pytest.mark.parametrize(
    ("name", "page", "file"),
    [
        ("player", 7, "pattern.py"),
        ("flags", 9, "switch.py"),
        ("refactoring", 3, "step2.py"),
        ("enemy", 3, "pattern.py"),
        ("hunt-landing", 4, "faulty.py"),
        ("hunt-stale-stack", 3, "faulty.py"),
    ],
)
def test_a_shipped_lesson_is_copied_and_the_window_stays(
    open_room, opened, tmp_path, name, page, file
):
    taken = write(tmp_path / f"{name}-1", "mine", "pattern.py")
    room = open_room(name)
    room.show_page(page)
    before = (room.page, room.playback.cursor, narrate(room))
    edit(room)
    path = tmp_path.resolve() / f"{name}-2" / file
    assert (opened(), room.notice) == (str(path), f"Editing {path}")
    assert (room.page, room.playback.cursor, narrate(room)) == before
    assert (room.page_problem, taken.read_text()) == (None, "mine")
    edit(room)
    assert not (tmp_path / f"{name}-3").exists()


def test_the_course_goes_on_from_a_copy(open_room, opened):
    room = open_room("player")
    room.show_page(len(room.lesson.pages))
    edit(room)
    room.turn_page(1)
    assert room.lesson.target == ("refactoring",)


def test_with_no_editor_the_path_is_given(open_room, tmp_path, monkeypatch):
    for name in ("VISUAL", "EDITOR", "PATH"):
        monkeypatch.setenv(name, "")
    path = write(tmp_path, controller("pass"))
    room = open_room(path)
    edit(room)
    assert room.notice == f"Found no editor. Edit and save {path.resolve()}"


def test_no_copy_is_made_in_the_package(open_room, opened, monkeypatch):
    monkeypatch.chdir(LESSONS)
    room = open_room("player")
    edit(room)
    assert room.notice.startswith("Start statelab in a folder of your own")


def test_the_guides_dash_dashes_and_the_caption_says_that_it_is_older(open_room, opened, tmp_path):
    room = open_room("player")
    room.show_page(12)
    edit(room)
    guide = (ROOT / "docs/teaching.md").read_text(encoding="utf-8")
    dash, made, way_in = re.findall(r"```python\n(.*?)```", guide, re.S)
    path = tmp_path / "player-1/pattern.py"
    text = path.read_text().replace("class StateMachine:", f"{dash}\n\nclass StateMachine:")
    text = text.replace(
        "        elif not self.player.moving:", f"{way_in}        elif not self.player.moving:"
    )
    path.write_text(text)
    room.switch_to(room.reload())
    assert narrate(room).prefix == "Written before the edit:"
    finding = room.source_findings(room.run.sides[1])[0]
    assert describe_finding(finding).startswith("machine has no dash. Make it in __init__")
    path.write_text(
        text.replace("        self.current: State", f"{made}        self.current: State")
    )
    room.switch_to(room.reload())
    room.run.use_keys(bytes([2] * 5 + [18] + [0] * 20))
    room.run.record()
    side = room.run.sides[1]
    assert changes(side) == [(2, "Walk"), (6, "Dash"), (16, "Idle")]
    assert side.values(15)["x"] - side.values(5)["x"] == pytest.approx(2.5)


def test_an_edit_that_a_change_no_longer_fits_breaks_only_its_pages(open_room, opened, tmp_path):
    room = open_room("hero")
    edit(room)
    path = tmp_path / "hero-1/pattern.py"
    path.write_text(path.read_text().replace('keys.held("action")', "keys.held('action')"))
    room.switch_to(room.reload())
    room.show_page(3)
    room.go_to_page(6)
    assert "change.blow" in narrate(room).text
