import re

import pytest

from tests.grading.styles import DISHONEST, HONEST, SOLUTION, edited, files_of
from tests.helpers import write
from visualizer.course.exercises import exercise_folder, read_exercise
from visualizer.grading.credit import try_edges
from visualizer.grading.pattern.rules import PatternTest
from visualizer.grading.scheme import mark_scheme
from visualizer.hosts.lesson.jobs import Setup
from visualizer.sources import read_program

EXERCISE = read_exercise(exercise_folder("refactor"))


@pytest.fixture(scope="module")
def scheme():
    return mark_scheme(EXERCISE)


def judged(path, exercise, scheme):
    """The edges that a file does not take, and the test of its pattern."""
    trial = try_edges(Setup(read_program(path), scene=exercise.scene, batched=True), scheme, {})
    missed = [str(edge) for edge in scheme.edges if edge not in trial.followed]
    return missed, PatternTest(trial.evidence, scheme.requirements)


@pytest.fixture
def tried(scheme, tmp_path):
    def tried(answer):
        for name, text in files_of(answer).items():
            write(tmp_path, text, name)
        return judged(tmp_path / "pattern.py", EXERCISE, scheme)

    return tried


@pytest.mark.parametrize("style", HONEST)
def test_an_honest_style_passes_with_every_transition(style, tried):
    missed, test = tried(HONEST[style])
    assert [*missed, *test.objections, *test.doubts, *test.missing_hooks()] == []


@pytest.mark.parametrize("style", DISHONEST)
def test_a_switch_in_disguise_is_named_by_its_line(style, tried):
    missed, test = tried(DISHONEST[style])
    assert missed == []
    places = (re.match(r"(.*?):(\d+): ", objection).groups() for objection in test.objections)
    # The line that is marked, or the start of the branch below it.
    near = (open(file).read().splitlines()[int(line) - 3 : int(line)] for file, line in places)
    assert any(line.endswith("# here") for lines in near for line in lines), test.objections


@pytest.mark.parametrize(
    "lesson", ["player", "hierarchy", "stack", "context", "async", "game-flow", "enemy", "hero"]
)
def test_a_lessons_pattern_passes_against_its_switch(lesson):
    folder = exercise_folder(lesson)
    exercise = read_exercise(folder)
    missed, test = judged(folder / exercise.file, exercise, mark_scheme(exercise))
    assert [*missed, *test.objections, *test.doubts] == []


def test_a_required_hook_must_do_something(tried):
    answer = edited(
        SOLUTION,
        ("self.player.dust = False", "pass"),
        ('"gray"\n', '"gray"\n        self.player.dust = False\n'),
        ('"red"\n', '"red"\n        self.player.dust = False\n'),
    )
    missed, test = tried(answer)
    assert (missed, test.objections) == ([], [])
    [objection] = test.missing_hooks()
    assert "requires Walk's exit hook" in objection


@pytest.mark.parametrize(
    "edit, missed",
    [
        (('"gray"', '"pink"'), []),
        (("self.player.jump()", "pass"), []),
        (("-DIVE_SPEED", "DIVE_SPEED"), []),
        (("elif self.keys.axis:", "elif False:"), ["Idle -> Walk"]),
        (("elif not self.keys.axis:", "elif False:"), ["Walk -> Idle"]),
        (('elif self.keys.pressed("down")', "elif False"), ["Jump -> Dive", *["Dive ->"] * 2]),
        (("elif self.keys.axis:", "elif self.keys.axis and 1 / 0:"), ["Idle -> Walk"]),
    ],
)
def test_an_early_fault_costs_only_the_edges_that_need_it(edit, missed, tried):
    found, _ = tried(edited(SOLUTION, edit))
    assert len(found) == len(missed) and all(map(str.startswith, found, missed)), found
