"""What holds for every lesson that is discovered."""

import re

import pytest
from hypothesis import given

from tests.helpers import ROOT, key_scripts, machine, random_keys, recorded, transitions
from tests.in_process import in_this_process
from visualizer.analysis.findings import source_findings, tick_findings
from visualizer.course.catalogue import find_lesson, shipped
from visualizer.course.pages import slides_of
from visualizer.ui.actions import ACTIONS

LESSONS = [name for name, entry in shipped().items() if not entry.file.hunt]
AGREEING = [name for name in LESSONS if not shipped()[name].file.flags]


@pytest.fixture(scope="module", params=AGREEING)
def run(request):
    with in_this_process(), recorded(request.param) as run:
        run.demo = bytes(run.keys)
        yield run


def play(run, keys):
    run.use_keys(keys)
    run.record()
    assert (run.failure, run.last) == (None, len(keys))


def test_the_course_is_whole():
    first = ["flags", "player", "refactoring", "add-a-state", "hero", "recap"]
    second = ["hierarchy", "concurrent", "stack", "game-flow", "context", "vending"]
    assert LESSONS == [*first, *second, "physics", "enemy", "async"]
    assert len(shipped()) == len(LESSONS) + 10
    assert all(entry.file.about for entry in shipped().values())
    assert all(any(page.is_question for page in shipped()[name].file.page) for name in LESSONS)


def test_the_demo_takes_every_edge(run):
    play(run, run.demo)
    assert run.difference is None
    for side in run.sides:
        taken = {t.edge for tick, t in transitions(side) if tick}
        assert taken == {edge for one in side.history.machines.values() for edge in one.edges}


@given(keys=key_scripts())
def test_the_sides_agree_on_any_keys(run, keys):
    play(run, keys)
    assert run.difference is None


def test_a_long_run_shows_no_new_edge_and_no_finding(run):
    play(run, random_keys(1, 6000))
    assert run.difference is None
    for side in run.sides:
        assert [edge for edge in machine(side).edges if edge.learnt] == []
        assert (machine(side).unresolved, list(source_findings(machine(side)))) == ((), [])
        assert [
            f for tick in side.history.eventful for f in tick_findings(side, run.keys, tick)
        ] == []


@pytest.mark.parametrize("name", shipped())
def test_every_page_resolves_and_the_guide_has_every_answer(name):
    lesson = find_lesson([name])
    slides = slides_of(lesson)
    assert slides.problem is None
    answers = [
        (str(number), slides.slide(number + 1).answer)
        for number, page in enumerate(lesson.pages, 1)
        if page.is_question
    ]
    guide = (ROOT / "docs/teaching.md").read_text(encoding="utf-8")
    assert re.findall(rf"^\| `{name}` \| (\d+) \|.*\| (.*) \|$", guide, re.MULTILINE) == answers
    assert f"`{name}`" in guide
    assert lesson.is_hunt or "Unity" in lesson.pages[-1].caption


def test_the_guide_has_every_hotkey():
    guide = (ROOT / "docs/teaching.md").read_text(encoding="utf-8")
    rows = guide.partition("## Hotkeys")[2].splitlines()
    listed = {key for row in rows if "|" in row for key in re.findall(r"\w+", row.split("|")[2])}
    assert {
        action.cap for action in ACTIONS.values() if re.fullmatch("[A-Z]", action.cap)
    } <= listed


def test_lesson_code_fits_a_pane():
    files = [path for path in (ROOT / "lessons").rglob("*.py") if path.name != "__init__.py"]
    assert max(len(line) for path in files for line in path.read_text("utf-8").splitlines()) <= 60


FIRST = "flags player refactoring add-a-state hero hunt-landing hunt-missing-else recap"
SECOND = "hierarchy concurrent stack game-flow"


@pytest.mark.parametrize(
    "plan", [FIRST, f"{SECOND} context vending hunt-stale-stack", f"{SECOND} physics enemy async"]
)
def test_a_short_plan_has_at_most_45_pages_and_they_all_resolve(plan):
    lessons = [find_lesson([name], is_short=True) for name in plan.split()]
    assert sum(len(lesson.numbers) for lesson in lessons) <= 45
    assert all(slides_of(lesson).is_whole for lesson in lessons)


def test_a_hunt_shows_its_code_before_its_fix():
    for name in shipped().keys() - set(LESSONS):
        *before, fix = find_lesson([name]).pages
        assert fix.change == "fix"
        assert any(page.zoom in (None, "code") and not page.mark for page in before), name


def test_attack_has_its_helper_on_both_sides():
    with recorded("hero", keys="wait:1") as run:
        for side in run.sides:
            code = side.structure(machine(side).name).code["Attack"]
            swing = side.program.main.text.split("\n").index("    def swing(self) -> None:") + 1
            assert swing in {place.line for place in code.lines}


def test_the_class_diagram_has_the_type_that_the_code_gives():
    with recorded("context", keys="wait:1") as run:
        diagrams = [side.structure(machine(side).name).diagram for side in run.sides]
        assert [diagram.variable_type for diagram in diagrams] == ["State", "StateId | None"]
