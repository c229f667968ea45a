"""What the back row needs of the panels, with no OpenGL."""

import math
import re
from itertools import product

import pytest
from msgspec.structs import replace

from tests.helpers import MACHINES, controller, write
from tests.ui.test_machines import KEYS
from tests.ui.test_screen import faults, tap, texts, words
from visualizer.course.catalogue import shipped
from visualizer.playback.steps import Cursor
from visualizer.ui.actions import ACTIONS
from visualizer.ui.lesson_view import LessonView
from visualizer.ui.panels import code, diagram, tags, timeline
from visualizer.ui.screen import Screen
from visualizer.ui.shapes import Box, Sprite, Text

HD, XGA, FULL_HD, ULTRA_HD = (1280, 720), (1024, 768), (1920, 1080), (3840, 2160)
WINDOWS = [(HD, False), (XGA, False), (FULL_HD, False), (HD, True), (XGA, True)]


@pytest.fixture
def open_screen(open_room):
    return lambda *target, **options: Screen(LessonView(open_room(*target, **options)))


def regions(screen, size=HD):
    list(texts(screen, size))
    return screen.regions


def title_of(screen, pane):
    title = pane._replace(height=code.TITLE)
    return [text.text for text, _, rect in texts(screen) if title.holds(*rect.centre)]


def test_a_larger_window_shows_more_lines_in_larger_letters(open_screen):
    screen = open_screen("player")

    def lines(size):
        pane = regions(screen, size).code[0]
        shown = [
            t for t, _, rect in texts(screen, size) if t.text.isdigit() and pane.holds(*rect.centre)
        ]
        return len(shown), shown[0].size * size[0] / screen.regions.header.width

    (few, small), (many, large) = lines(HD), lines(FULL_HD)
    assert (few, small, many, round(large)) == (10, 16, 18, 19)


def test_each_pane_names_its_class_and_method_even_when_they_are_scrolled_away(
    open_screen, tmp_path
):
    body = "\n".join(f"self.n = {n}" for n in range(60)) + "\nself.state = 'walk'"
    text = controller(body) + "class Other:\n    def rest(self):\n" + "        pass\n" * 60
    screen = open_screen(write(tmp_path, text), keys="wait:3")
    screen.view.room.playback.seek(Cursor(2))
    (pane,) = regions(screen).code
    assert "Controller.update" in title_of(screen, pane)
    assert not {"Controller", "update"} & set(words(screen))
    screen.scroll(*pane.centre, -50)
    assert "Other.rest" in title_of(screen, pane)


def test_each_part_of_a_change_names_its_class(open_screen):
    screen = open_screen("add-a-state")
    room = screen.view.room
    room.show_page(next(n for n, page in enumerate(room.lesson.pages, 1) if page.change))
    assert {"Idle.update", "Walk.update"} <= {text.text for text, _, _ in texts(screen, FULL_HD)}


@pytest.mark.parametrize(
    ("page", "panels"),
    [
        ('ask = "next-state"\nat = "Idle -> Walk"', (2, True, 0)),
        ('phase = "exit"\nat = "Idle -> Walk"', (0, True, 2)),
        ('show = ["Walk"]', (2, False, 2)),
        ('mark = ["dust = False"]', (2, False, 2)),
        ('zoom = "code"', (0, False, 2)),
        ('zoom = "stage"', (2, True, 0)),
        ('mark = ["dust"]\nkeep = ["code", "stage", "graph"]', (2, True, 2)),
        ('zoom = "graph"', (2, True, 0)),
        ("", (2, True, 0)),
    ],
)
def test_larger_text_keeps_both_sides_of_what_the_page_is_about(
    open_screen, tmp_path, page, panels
):
    for name in ("switch.py", "pattern.py"):
        write(tmp_path, (shipped()["player"].folder / name).read_text(encoding="utf-8"), name)
    pages = f'title = "T"\n[[page]]\ncaption = "a"\n{page}\n[[page]]\ncaption = "b"'
    screen = open_screen(write(tmp_path, pages, "lesson.toml"))
    screen.view.large_text = True
    screen.view.room.show_page(1)
    shown = regions(screen)
    assert (len(shown.stages), bool(shown.graph), len(shown.code)) == panels
    assert len(regions(screen, XGA).code) == panels[2]


def test_larger_text_shows_the_game_and_then_the_code_that_is_stepped_through(open_screen):
    screen = open_screen("player")
    tap(screen, "A")
    assert (len(regions(screen).stages), regions(screen).code) == (2, ())
    tap(screen, "P", "DOWN", "RIGHT")
    assert {"switch.py", "pattern.py"} <= set(words(screen))


def test_a_zoomed_stage_enlarges_the_character(open_screen):
    screen = open_screen("player")

    def height():
        shapes = (shape for layer in screen.layers(*HD) for shape in layer.shapes)
        return next(s.rect.height for s in shapes if isinstance(s, Sprite) and "robot" in s.name)

    usual = height()
    screen.view.room.zoom = "stage"
    assert height() > 2 * usual


def tags_on_boxes(graph, pills):
    for pill, box in product(pills, graph.boxes):
        if 0 < pill.overlap(diagram.rect_of(box)) < pill.width * pill.height - 0.01:
            yield "rim", box.name
        if pill.overlap(diagram.rect_of(box.title)):
            yield "title", box.name


@pytest.fixture
def cuts(monkeypatch):
    """Draws a screen, and lists the tags on a node or a rim, and the labels under the playhead."""
    found, draw_tags, draw_timeline = [], tags.draw, timeline.Timeline.draw

    def checked_tags(frame, picture, *rest):
        layer = draw_tags(frame, picture, *rest)
        pills = [shape.rect for shape in layer.shapes if isinstance(shape, Box)]
        for pill, node in product(pills, picture.nodes):
            if pill.overlap(diagram.rect_of(node).grown(4)):
                found.append(("tag", node.name))
        found.extend(tags_on_boxes(picture, pills))
        return layer

    def checked_timeline(self, *rest):
        *bands, cursor = layers = draw_timeline(self, *rest)
        labels = [shape for layer in bands for shape in layer.shapes if isinstance(shape, Text)]
        lines = [s.rect for s in cursor.shapes if isinstance(s, Box) and not s.outline]
        for line, text in product(lines, labels):
            width = timeline.text_width(text.text, text.size, text.face)
            if line.overlap(timeline.Rect(text.x, text.y - 6, width, 14)):
                found.append(("playhead", text.text))
        return layers

    monkeypatch.setattr(tags, "draw", checked_tags)
    monkeypatch.setattr(timeline.Timeline, "draw", checked_timeline)

    def cuts(screen, size):
        found.clear()
        list(texts(screen, size))
        return found

    return cuts


@pytest.mark.parametrize("name", shipped())
def test_every_page_is_legible_and_nothing_cuts_into_a_node_or_a_label(open_screen, cuts, name):
    screen = open_screen(name)
    room = screen.view.room
    for number, page in enumerate(room.lesson.pages, 1):
        room.show_page(number)
        for size, large in (*WINDOWS, (ULTRA_HD, False)):
            screen.view.large_text = large
            # With larger text, a small box may have no room for its state's tags inside it.
            found = [cut for cut in cuts(screen, size) if not (large and cut[0] == "rim")]
            assert found + faults(screen, size) == [], (size, large, number)
            shown = [text.text for text, _, _ in texts(screen, size)]
            assert not any(re.match(r"↓ \d+ more", text) for text in shown), (size, large, number)
            assert page.caption.split()[-1] in " ".join(shown)


@pytest.mark.parametrize("name", KEYS)
def test_nothing_cuts_into_a_node_or_a_label_of_several_machines(open_screen, cuts, name):
    screen = open_screen(MACHINES / f"{name}.py", keys=KEYS[name])
    for (size, large), tick in product(WINDOWS, range(screen.view.room.run.last)):
        screen.view.large_text = large
        screen.view.room.playback.seek(Cursor(tick))
        assert cuts(screen, size) == [], (size, large, tick)


def test_a_label_of_no_interest_gives_way_before_a_tag_strays_to_another_node(open_screen):
    screen = open_screen("hierarchy")
    screen.view.room.show_page(5)
    found = {t.text: r for t, _, r in texts(screen, HD) if screen.regions.graph.overlap(r)}
    for tag in ("2 swap", "4 enter"):
        away = {n: math.dist(found[tag].centre, found[n].centre) for n in ("Jump", "Glide", "Dive")}
        assert min(away, key=away.get) == "Jump"
        assert [text for text, rect in found.items() if found[tag].grown(5).overlap(rect)] == [tag]
    assert "jump held" in found


@pytest.mark.parametrize("name", ["player", "hierarchy", "stack"])
def test_tags_hide_no_rim_and_no_words_at_any_transition(open_screen, cuts, name):
    screen = open_screen(name)
    room, count = screen.view.room, 0
    ticks = room.playback.side.history.eventful[:16]
    for size, zoom, tick in product((HD, FULL_HD), (None, "graph"), ticks):
        room.zoom = zoom
        room.playback.seek(Cursor(tick))
        assert cuts(screen, size) == [], (size, zoom, tick)
        found = [(t.text, r) for t, _, r in texts(screen, size) if screen.regions.graph.overlap(r)]
        for text, rect in found:
            if text.endswith((" exit", " swap", " enter")):
                count += 1
                pill = rect.grown(5)
                assert [t for t, r in found if pill.overlap(r)] == [text], (size, zoom, tick)
    assert count > 20


def test_many_machines_leave_the_code_its_room(open_screen, tmp_path):
    names = ("legs", "hands", "head", "tail", "ears", "nose")
    update = "\n".join(f"if self.player.keys.axis: self.state[{n!r}] = 'down'" for n in names)
    text = controller(update).replace("'idle'", repr(dict.fromkeys(names, "up")))
    screen = open_screen(write(tmp_path, text), write(tmp_path, text, "d.py"), keys="right:3")
    for name in names:
        shown = regions(screen)
        assert shown.code[0].height >= code.TITLE + 9 * code.LINE
        assert {f"c: {name}", f"d: {name}"} <= set(words(screen))
        tap(screen, "V")


def overlay_faults(screen, size):
    """Those of the topmost layer alone."""
    layers = screen.layers
    screen.layers = lambda *size: layers(*size)[-1:]
    try:
        return faults(screen, size)
    finally:
        del screen.layers


@pytest.mark.parametrize(("size", "large"), WINDOWS)
def test_the_help_holds_forty_actions(open_screen, monkeypatch, size, large):
    screen = open_screen("player")
    for number in range(40 - len(ACTIONS)):
        monkeypatch.setitem(ACTIONS, str(number), replace(ACTIONS["close"], help=f"No. {number}"))
    screen.view.actions = dict.fromkeys(ACTIONS)
    screen.view.large_text, screen.view.overlay = large, "help"
    assert overlay_faults(screen, size) == []
    assert {a.help for a in ACTIONS.values()} <= {text.text for text, _, _ in texts(screen, size)}


@pytest.mark.parametrize(("size", "large"), WINDOWS)
def test_a_narrow_stage_keeps_its_key_captions_whole(open_screen, size, large):
    screen = open_screen("vending")
    screen.view.large_text = large
    shown = list(texts(screen, size))
    caps = " ".join(t.text for t, _, rect in shown if screen.regions.stages[0].holds(*rect.centre))
    assert all(caption in caps for caption in screen.view.frame().side.scene.keys.values())
