"""What flags, refactoring, hero and recap tell a class is true, and comes from their code."""

import copy

import pytest

from lessons import Acrobat
from lessons.flags import flags
from tests.helpers import pass_frames, recorded, write
from tests.ui.test_screen import words
from visualizer.course.catalogue import find_lesson, shipped
from visualizer.course.combinations import combinations_of
from visualizer.course.copying import copy_lesson
from visualizer.course.pages import slides_of
from visualizer.course.verdicts import verdict_of
from visualizer.grading.search.comparison import Judge
from visualizer.ui.lesson_view import LessonView
from visualizer.ui.screen import Screen
from visualizer.world.keys import BITS


def shown(room, page):
    room.show_page(page)
    return " ".join(words(Screen(LessonView(room))))


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def reached(target):
    lesson = find_lesson([str(target)])
    return combinations_of(lesson.flags, lesson.programs["flags"], lesson.scene)


def every_combination(names, depth=6):
    """Without the visualiser: every sequence of a few presses and pauses."""
    found, controllers = set(), [flags.Controller(Acrobat())]
    for _ in range(depth):
        before, controllers = controllers, {}
        for old in before:
            for keys in ([BITS["jump"], 0], [0, BITS["down"]], [BITS["action"], 0], [0] * 25):
                new = copy.deepcopy(old)
                for held in keys:
                    new.player.begin_tick(held)
                    new.update()
                    new.player.end_tick()
                    found.add(frozenset(name for name in names if getattr(new, name)))
                controllers[new.state, new.player.grounded, new.player.vy > 0] = new
        controllers = controllers.values()
    return found


def test_the_combinations_are_those_that_keys_reach():
    found = reached("flags")
    assert set(found.reached) == every_combination(found.flags.names)
    assert {one - {"diving"} for one in found.reached if not found.is_meant(one)} == {
        frozenset({name}) for name in ("jumping", "ducking", "attacking")
    }
    with recorded("flags") as run:
        for one, arrival in found.reached.items():
            run.use_keys(arrival.keys)
            run.record()
            assert found.flags.set_in(run.sides[0].watched(len(arrival.keys))) == one


def test_a_mended_flag_leaves_the_combinations(tmp_path):
    copy_lesson("flags", tmp_path)
    on_jump = "def on_jump(self) -> None:\n        if "
    edit(tmp_path / "flags.py", on_jump, on_jump + "self.diving or ")
    found = reached(tmp_path).reached
    assert (frozenset({"jumping", "diving"}) in found, len(found)) == (False, 7)


def test_the_class_sees_only_its_own_combinations_until_it_has_answered(open_room):
    room = open_room("flags")
    assert "16 combinations: 5 meant" in shown(room, 4)
    assert "impossible" not in shown(room, 4)
    assert "1 impossible, so far" in shown(room, 5)
    room.playback.play()
    for keys in (BITS["down"], 0, BITS["action"]):
        room.playback.hold(keys)
        pass_frames(room, 2)
    assert "2 impossible, so far" in " ".join(words(Screen(LessonView(room))))
    assert "3 impossible, yet reached" in shown(room, 7)
    screen = Screen(LessonView(room))
    targets = [target for layer in screen.layers(1280, 720) for target in layer.targets]
    *_, last = (t for t in targets if getattr(t.press, "func", None) == room.play_keys)
    screen.press(*last.rect.centre)
    pass_frames(room, 200)
    assert [side.state(room.playback.cursor.tick) for side in room.run.sides] == [
        "Diving+attacking",
        "Diving",
    ]


def test_each_step_is_proved_and_the_hurried_one_is_caught():
    lesson = find_lesson(["refactoring"])
    verdicts = {name: verdict_of(step, lesson.scene) for name, step in lesson.steps.items()}
    assert [v.comparison.verdict for v in verdicts.values()] == [*["equivalent"] * 5, "different"]
    assert {v.graph for v in verdicts.values()} == {
        "The graph is the same: 3 states, 6 transitions."
    }
    assert "dust True" in verdicts["hurried"].comparison.message


def test_a_steps_page_has_its_verdict_and_its_counts_and_a_question_hides_them(open_room):
    room = open_room("refactoring")
    assert "equivalent" in shown(room, 2)
    assert "Longest function: 40 lines → 15 lines." in shown(room, 2)
    assert "Lines that ask which state it is: 10 → 0." in shown(room, 8)
    assert not any(word in shown(room, 10) for word in ("different", "Differ", "has dust"))
    assert "different" in shown(room, 11)
    room.show_page(12)
    assert [side.values(room.playback.cursor.tick)["dust"] for side in room.run.sides] == [
        False,
        True,
    ]


def test_the_verdict_follows_the_file(open_room, tmp_path):
    copy_lesson("refactoring", tmp_path)
    edit(tmp_path / "step1.py", "elif self.player.moving:", "elif not self.player.moving:")
    page = shown(open_room(tmp_path), 3)
    assert ("different" in page, "The graph has changed" in page) == (True, True)
    assert "equivalent" not in page


@pytest.mark.parametrize("name", ["refactoring", "recap"])
def test_it_has_the_very_files_of_player(name):
    for file in ("switch.py", "pattern.py"):
        own, original = (shipped()[lesson].folder / file for lesson in (name, "player"))
        assert own.read_bytes() == original.read_bytes()


def test_the_heros_sides_are_proved_equivalent():
    lesson = find_lesson(["hero"])
    switch, pattern = lesson.programs.values()
    comparison = Judge(switch, lesson.scene).compare(pattern, ("switch", "pattern"))
    assert comparison.verdict == "equivalent"


def test_the_heros_table():
    slides = slides_of(find_lesson(["hero"])).pages
    [table] = [slide.page.table for slide in slides if slide.page.count and slide.page.table]
    assert [row[1:] for row in table] == [
        ("switch", "pattern"),
        ("80 lines", "11 lines"),
        ("4 (charge, combo, timer, wounds)", "0"),
        ("10", "0"),
        ("9", "0"),
        ("165", "191"),
    ]


def test_only_the_switch_forgets_the_charge(open_room):
    room = open_room("hero")

    def on_page(number, read):
        room.show_page(number)
        return [read(side, room.playback.cursor.tick) for side in room.run.sides]

    assert on_page(7, lambda side, tick: side.values(tick)["power"]) == [1, 1]
    assert on_page(8, lambda side, tick: side.values(tick)["power"]) == [1, 0]
    assert on_page(9, lambda side, tick: side.state(tick)) == ["Dash", "Attack"]


def test_the_table_of_the_recap_is_the_same_robot_and_shorter():
    lesson = find_lesson(["recap"])
    step = lesson.steps["table"]
    assert verdict_of(step, lesson.scene).comparison.verdict == "equivalent"
    assert step.after.main.text.count("\n") < step.before.main.text.count("\n")


@pytest.mark.parametrize("change", ["peek", "tell"])
def test_the_trap_and_its_cure_both_stumble_as_the_switch_does(change):
    with find_lesson(["recap"]).at(change).start(bytes([BITS["right"] | BITS["down"]]) * 2) as run:
        run.record()
        assert (run.failure, run.difference) == (None, None)
        assert [run.sides[1].values(tick)["vx"] for tick in (1, 2)] == [5, 0]


@pytest.mark.parametrize(
    ("mark", "lines"),
    [
        ("dust = False", {"switch": [35, 39], "pattern": [64]}),
        ("switch: dust = False", {"switch": [35, 39]}),
        ("pattern: Walk.exit", {"pattern": [63, 64]}),
        ("case State.WALK: ...", {"switch": [*range(33, 42), *range(57, 61)]}),
        ("current: State", {"pattern": [87]}),
    ],
)
def test_a_mark_may_name_a_side_or_take_in_a_block(tmp_path, mark, lines):
    copy_lesson("player", tmp_path)
    write(tmp_path, f"title = 't'\n[[page]]\ncaption = 'c'\nmark = [{mark!r}]", "lesson.toml")
    marked = slides_of(find_lesson([str(tmp_path)])).slide(1).marked
    assert {side: sorted(p.line for p in places) for side, places in marked.items()} == lines
