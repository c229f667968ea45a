"""No page gives away the answer to a later question."""

import re

import pytest

from visualizer.course.catalogue import shipped
from visualizer.ui.lesson_view import LessonView
from visualizer.ui.panels import choices
from visualizer.ui.screen import Screen
from visualizer.ui.shapes import Box, Rect
from visualizer.ui.theme import DARK


def is_about_the_run(page, room):
    """The teacher's own question may be about the idea, which no moment gives away."""
    machines = room.playback.side.history.machines.values()
    states = {state.name for machine in machines for state in machine.states}
    return bool(page.ask or states.intersection(re.findall(r"\w+", page.answer or "")))


def give_aways(room):
    """Pairs of a page, and the question whose future it shows."""
    screen, slides = Screen(LessonView(room)), room.preparation.slides.pages
    found = []
    for number in range(1, len(slides) + 1):
        room.show_page(number, play=True)
        shown = [screen.view.frame().last_shown]
        room.show_page(number)
        shown.append(screen.view.frame().last_shown)
        for later, asked in enumerate(slides[number - 1 :], number):
            is_open = asked.page.is_question and is_about_the_run(asked.page, room)
            if is_open and room.slide.leads_to(asked) and max(shown) > asked.cursor.tick:
                found.append((number, later))
    return found


@pytest.mark.parametrize("name", shipped())
def test_no_page_gives_away_a_later_answer(open_room, name):
    assert give_aways(open_room(name)) == []


def test_a_page_that_goes_past_a_question_is_caught(open_room, tmp_path):
    (tmp_path / "lesson.toml").write_text(
        f"""title = "T"
        sides = [{str(shipped()["player"].folder / "pattern.py")!r}]
        page = [
            {{ caption = "a" }},
            {{ caption = "b", at = "end" }},
            {{ caption = "c", at = "Idle -> Walk", ask = "next-state" }},
            {{ caption = "d" }},
        ]""",
        encoding="utf-8",
    )
    assert give_aways(open_room(tmp_path)) == [(2, 3)]


@pytest.mark.parametrize("at", ["Idle -> Walk", "Idle -> Nowhere"], ids=["sound", "broken"])
def test_no_choice_is_lit_before_the_answer_in_a_lesson_opened_again(open_room, tmp_path, at):
    (tmp_path / "lesson.toml").write_text(
        f"""title = "T"
        sides = [{str(shipped()["player"].folder / "pattern.py")!r}]
        page = [
            {{ caption = "a", at = "{at}", choices = ["yes", "no"], answer = "no" }},
            {{ caption = "b", at = "end" }},
        ]""",
        encoding="utf-8",
    )
    room = open_room(tmp_path)
    screen, lit = Screen(LessonView(room)), []
    room.open(room.lesson.target)
    for _ in range(2):
        room.turn_page(1)
        shapes = choices.draw(screen.view.frame(), Rect(0, 0, 800, 50)).shapes
        lit.append([shape.color == DARK.good for shape in shapes if isinstance(shape, Box)])
    assert lit == [[False, False], [False, True]]
