"""The menu, by keys and by mouse."""

import pytest

from tests.helpers import write
from tests.ui.test_back_row import WINDOWS, overlay_faults
from tests.ui.test_screen import click, tap, texts, words
from visualizer.course.menu import HUNTS, OWN, PRACTICE, TAUGHT, MenuEntry, first_sentence
from visualizer.sources import LESSONS
from visualizer.ui.lesson_view import LessonView
from visualizer.ui.screen import Screen


@pytest.fixture
def screen(open_room, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    screen = Screen(LessonView(open_room("player")))
    tap(screen, "M")
    return screen


def choose_exercise(screen, name):
    screen.view.overlay = None
    tap(screen, "M")
    screen.view.open([entry.target for entry in screen.view.menu.entries].index((name,)))


@pytest.mark.parametrize(("size", "large"), WINDOWS)
def test_every_entry_of_a_long_course_can_be_reached(screen, size, large):
    view, counts = screen.view, {OWN: 40, TAUGHT: 15, HUNTS: 10, PRACTICE: 5}
    view.large_text, view.menu.number = large, 0
    view.menu.entries = [
        MenuEntry(group, (), f"{group} {n}", "A long line about it. " * 4)
        for group, count in counts.items()
        for n in range(count)
    ]

    def shown():
        return {text.text: rect for text, _, rect in texts(screen, size)}

    for entry in view.menu.entries:
        assert entry.title in shown()
        tap(screen, "DOWN")
    for group, count in counts.items():
        screen.press(*shown()[f"{group} · {count}"].centre)
        seen = set(shown())
        for _ in range(3 * (group == OWN)):
            screen.press(*next(r for text, r in shown().items() if text[:5] == "More:").centre)
            seen |= set(shown())
        assert {f"{group} {n}" for n in range(count)} <= seen
        assert overlay_faults(screen, size) == []


@pytest.mark.parametrize(("size", "large"), WINDOWS)
def test_each_shipped_entry_has_a_whole_line_of_its_own(screen, size, large):
    view = screen.view
    view.large_text, seen = large, set()
    for _ in range(3):
        seen |= {text.text for text, _, _ in texts(screen, size)}
        tap(screen, "RIGHT")
    entries = view.menu.entries
    assert {text for entry in entries for text in (entry.name, entry.title)} - seen == set()
    assert len({entry.about for entry in entries}) == len(entries)
    for number, entry in enumerate(entries):
        view.menu.choose(number)
        assert entry.about in " ".join(text.text for text, _, _ in texts(screen, size))


def test_a_hunt_is_opened_from_its_group(screen):
    assert "The lost jump" not in words(screen)
    tap(screen, "RIGHT")
    click(screen, "The lost jump")
    assert screen.view.room.lesson.target == ("hunt-lost-jump",)


def test_an_exercise_opens_as_a_copy_that_is_never_overwritten(screen, tmp_path):
    choose_exercise(screen, "dash")
    assert {file.parent for file in screen.view.room.lesson.files} == {tmp_path.resolve() / "dash"}
    work = tmp_path / "dash/pattern.py"
    work.write_bytes(work.read_bytes() + b"# mine\n")
    choose_exercise(screen, "dash")
    assert screen.view.room.lesson.programs["pattern"].main.text.endswith("# mine\n")


@pytest.mark.parametrize("name", ["notes.txt", "lesson.toml"])
def test_another_folder_of_that_name_is_left_alone(screen, tmp_path, name):
    file = write(tmp_path / "dash", 'title = "Mine"', name)
    choose_exercise(screen, "dash")
    room = screen.view.room
    assert (list(file.parent.iterdir()), room.lesson.target) == ([file], ("player",))
    assert "dash" in room.notice


def test_an_exercise_is_never_opened_in_the_package(screen, monkeypatch):
    monkeypatch.chdir(LESSONS / "exercises")
    choose_exercise(screen, "dash")
    assert screen.view.room.lesson.target == ("player",)


@pytest.mark.parametrize(
    ("summary", "line"),
    [("Edit a.py now. Then\nsave.", "Edit a.py now."), ("歩く。跳ぶ。", "歩く。"), ("", "")],
)
def test_a_summary_gives_its_first_sentence(summary, line):
    assert first_sentence(summary) == line
