"""The class diagram: what is read, how it is arranged, and what is lit. No OpenGL."""

from itertools import combinations

import pytest

from tests.helpers import MACHINES, ROOT, controller, write
from tests.ui.test_back_row import WINDOWS
from tests.ui.test_screen import click, faults, tap, texts, words
from visualizer.analysis.dispatch import calling_at
from visualizer.model.recording import END
from visualizer.playback.steps import Cursor
from visualizer.reading.structure import read_structures
from visualizer.sources import Source
from visualizer.ui.class_layout import pictures_of
from visualizer.ui.lesson_view import LessonView
from visualizer.ui.screen import Screen
from visualizer.ui.shapes import Rect
from visualizer.ui.theme import SPARE, THEMES, as_line, contrast, named

NO_CLASSES = "Each state is "
SAMPLES = sorted((ROOT / "tests/reading/samples").glob("*.txt"))


@pytest.fixture
def open_classes(open_room):
    def open_classes(*target, keys=None, tick=0):
        screen = Screen(LessonView(open_room(*target, keys=keys)))
        screen.view.room.playback.seek(Cursor(tick))
        screen.view.room.zoom = "classes"
        return screen

    return open_classes


def diagrams(text):
    return [structure.diagram for structure in read_structures((Source("c.py", "c", text),))]


def test_bases_methods_and_data_are_those_of_the_source():
    (diagram,) = diagrams((MACHINES / "hierarchy.py").read_text(encoding="utf-8"))
    boxes = diagram.classes
    bases = {box.name: (box.role, boxes[box.base].name) for box in boxes[1:]}
    assert (diagram.context.name, diagram.variable) == ("Controller", "state")
    assert (boxes[0].name, boxes[0].role) == ("State", "interface")
    assert boxes[0].methods == ("enter", "update", "exit")
    assert boxes[0].data == ("owner", "player", "keys")
    assert bases == {
        "OnGround": ("superstate", "State"),
        "InAir": ("superstate", "State"),
        **dict.fromkeys(("Idle", "Walk"), ("state", "OnGround")),
        **dict.fromkeys(("Jump", "Fall"), ("state", "InAir")),
    }


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_in_every_style_the_names_are_in_the_source_and_no_boxes_meet(sample):
    text = sample.read_text(encoding="utf-8")
    for diagram in diagrams(text):
        for box in diagram.classes:
            is_class = box.role not in ("values", "implied interface")
            assert not is_class or box.name.rpartition(".")[2] in text
            assert all(f"def {method}(" in text for method in box.methods)
        for picture in pictures_of(diagram):
            rects = [Rect(b.x, b.y, b.width, b.height) for b in (picture.context, *picture.classes)]
            assert not any(a.grown(3).overlap(b) for a, b in combinations(rects, 2))


@pytest.mark.parametrize("name", ["hero", "hierarchy", "concurrent", "stack"])
def test_every_state_can_be_read_at_every_size(open_classes, name):
    screen = open_classes(name, tick=60)
    frame = screen.view.frame()
    states = {state.name for state in frame.followed.machines[frame.instance.machine].states}
    for size, screen.view.large_text in WINDOWS:
        assert faults(screen, size) == []
        shown = list(texts(screen, size))
        panel = screen.regions.classes
        sizes = {t.text: t.size * it.zoom for t, it, rect in shown if panel.holds(*rect.centre)}
        assert states <= set(sizes)
        assert min(sizes.values()) >= 15, (size, screen.view.large_text)


def test_a_method_that_is_left_out_is_shown_while_it_runs(open_classes, tmp_path):
    methods = "".join(f"    def m{n}(self):\n        pass\n" for n in range(60))
    screen = open_classes(write(tmp_path, controller("self.m59()") + methods), keys="wait:3")
    assert "m59() …" not in words(screen)
    screen.view.room.playback.seek(Cursor(2))
    assert "m59() …" in words(screen)


def test_a_call_is_told_from_the_context_to_the_superstate(open_classes):
    screen = open_classes(MACHINES / "hierarchy.py", keys="right:9", tick=8)
    assert "Controller.update › State.update › Walk.update › OnGround.update" in words(screen)


def test_a_side_without_state_classes_says_so(open_classes):
    screen = open_classes("player")
    notes = [rect for text, _, rect in texts(screen) if text.text.startswith(NO_CLASSES)]
    assert [rect.right < 640 for rect in notes] == [True]


def test_a_file_without_states_says_so(open_classes, tmp_path):
    screen = open_classes(write(tmp_path, "class Controller(\n"), keys="wait:3")
    assert "The source shows no states." in words(screen)


def test_computed_values_are_listed_once_they_have_been_seen(open_classes, tmp_path):
    path = write(tmp_path, controller("self.state = 'go' + str(self.player.keys.axis)"))
    screen = open_classes(path, keys="wait:3 right:3", tick=5)
    shown = list(texts(screen))
    listed = {text.text for text, _, rect in shown if screen.regions.classes.holds(*rect.centre)}
    assert {"Idle", "Go0", "Go1", NO_CLASSES + "a plain value"} <= listed


def test_a_key_shows_the_classes_and_a_click_on_one_goes_to_its_code(open_classes):
    screen = open_classes("player")
    tap(screen, "U")
    assert "«interface»" not in words(screen)
    tap(screen, "U")
    click(screen, "JUMP")
    assert (screen.view.room.pick, screen.view.room.zoom) == ("Jump", None)


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_a_states_outline_shows_in_any_colour(theme):
    colors = map(named, (*SPARE, "cyan", "white", "black", "navy"))
    assert min(contrast(as_line(color, theme), theme.panel) for color in colors) >= 3


def test_at_the_end_of_a_tick_each_method_of_the_context_that_ran_is_lit(open_classes):
    side = open_classes("context", tick=181).view.frame().sides[1]
    diagram = side.structure(side.history.main.machine).diagram
    assert set(calling_at(side, diagram, 181, END).context) == {
        "update",
        "busy",
        "walk",
        "change_state",
    }
