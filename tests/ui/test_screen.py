"""The panels and their input, with no OpenGL."""

import gc
from itertools import combinations
from types import FunctionType, ModuleType
from unittest.mock import Mock

import pytest
from msgspec.structs import fields, replace

from tests.helpers import controller, pass_frames, write
from visualizer.course.copying import copy_lesson
from visualizer.playback.steps import Cursor
from visualizer.typeface import text_width
from visualizer.ui.actions import ACTIONS
from visualizer.ui.frame import Clicks
from visualizer.ui.game_view import GameView
from visualizer.ui.lesson_view import LessonView
from visualizer.ui.regions import scale_for
from visualizer.ui.screen import Panels, Screen
from visualizer.ui.shapes import Rect, Text
from visualizer.ui.theme import SPARE, THEMES, Theme, contrast, ink, named
from visualizer.world.keys import format_script


@pytest.fixture
def open_screen(open_room):
    return lambda *target, **options: Screen(LessonView(open_room(*target, **options)))


def texts(screen, size=(1280, 720)):
    """Each with its layer and the place of its letters on the screen."""
    scale = scale_for(size, 1, screen.view.large_text)
    for layer in screen.layers(size[0] / scale, size[1] / scale):
        for text in (shape for shape in layer.shapes if isinstance(shape, Text)):
            width, zoom = text_width(text.text.rstrip(), text.size, text.face), layer.zoom
            x, y = (
                text.x * zoom + layer.offset[0],
                (text.y - text.size * 0.36) * zoom + layer.offset[1],
            )
            yield text, layer, Rect(x, y, width * zoom, text.size * 0.72 * zoom)


def words(screen):
    return [text.text.strip() for text, _, _ in texts(screen)]


def faults(screen, size):
    """Text that is too small, is clipped or overlaps other text."""
    found = list(texts(screen, size))
    clipped = [
        text.text
        for text, layer, rect in found
        if text.size < 16 or rect.overlap(layer.clip) < rect.width * rect.height - 1
    ]
    pairs = combinations(found, 2)
    return clipped + [(a.text, b.text) for (a, _, p), (b, _, q) in pairs if p.overlap(q) > 4]


def picture(screen):
    (panel,) = screen.graph.shown.values()
    return panel.picture


def click(screen, word):
    screen.press(*[rect for text, _, rect in texts(screen) if text.text == word][-1].centre)
    screen.release()


def tap(screen, *keys):
    for key in keys:
        screen.keyboard.press(key)
        screen.keyboard.release(key)


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_text_has_contrast(theme):
    grounds = "window panel raised sky current_line ran_line bad_line marked_line".split()
    inks = [f.name for f in fields(Theme) if f.name not in (*grounds, "cloud", "line")]
    assert [
        (a, b)
        for a in inks
        for b in grounds
        if contrast(getattr(theme, a), getattr(theme, b)) < 4.5
    ] == []
    fills = [
        *map(named, (*SPARE, "gray", "red", "navy", "#777777")),
        *(getattr(theme, name) for name in inks),
    ]
    assert min(contrast(fill, ink(fill)) for fill in fills) >= 4.5


def test_a_narrow_window_shows_the_followed_side_alone(open_screen):
    shown = [text.text for text, _, _ in texts(open_screen("player"), (1024, 768))]
    assert ("pattern.py" in shown, "switch.py" in shown) == (True, False)


def test_a_question_hides_the_future_on_the_timeline(open_screen):
    screen = open_screen("player")

    def jumps():
        places = [rect.centre for text, _, rect in texts(screen) if text.text == "Jump"]
        return sum(screen.regions.timeline.holds(*place) for place in places)

    screen.view.room.show_page(4)
    assert jumps() == 0
    tap(screen, "RIGHT")
    assert jumps() == 2


def test_a_hunt_opens_without_its_code_and_names_the_difference(open_screen):
    shown = words(open_screen("hunt-nested"))
    assert ("Differ from tick 94 · D" in shown, "faulty: pattern.py" in shown) == (True, False)


@pytest.mark.parametrize(
    ("name", "page", "tag"),
    [
        ("game-flow", 3, "pending"),
        ("context", 4, "previous"),
        ("context", 4, "no change"),
        ("async", 6, "awaiting enter"),
        ("async", 6, "queued"),
        ("physics", 6, "Paused · tick 73 · no fixed_update"),
        ("enemy", 3, "Patrol, EnemyState, BaseState"),
    ],
)
def test_each_mechanism_shows(open_screen, name, page, tag):
    screen = open_screen(name)
    screen.view.room.show_page(page)
    assert tag in [text.text for text, _, _ in texts(screen)]


def test_a_key_that_is_down_when_a_pause_begins_is_ignored(open_screen):
    screen = open_screen("player", keys="")
    screen.keyboard.press("RIGHT")
    pass_frames(screen, 5)
    tap(screen, "P")
    pass_frames(screen, 60)
    tap(screen, "P")
    pass_frames(screen, 2)
    assert format_script(screen.view.room.run.keys) == "right:5 wait:2"


def test_a_held_step_key_repeats_until_focus_is_lost(open_screen):
    screen = open_screen("player")
    tap(screen, "P")
    screen.keyboard.press("RIGHT")
    pass_frames(screen, 60)
    screen.keyboard.release_all()
    pass_frames(screen, 60)
    assert screen.view.room.playback.cursor.tick == 10


def test_the_mouse_follows_a_side_latches_a_key_and_drags_the_timeline(open_screen):
    screen = open_screen("player", keys="wait:99")
    playback = screen.view.room.playback
    for word in ("Pause", "switch.py", "jump", "Step", "Step"):
        click(screen, word)
    assert (playback.followed, format_script(playback.run.keys)) == (0, "jump:2")
    screen.press(500, 650)
    screen.drag(-50)
    assert playback.cursor == Cursor(0)


def test_every_action_can_be_clicked_in_the_help(open_screen):
    screen = open_screen("player")
    click(screen, "Help")
    assert {ACTIONS[name].help for name in screen.view.actions} <= set(words(screen))
    click(screen, "Light or dark")
    assert (screen.view.theme, screen.view.overlay) == (THEMES["light"], None)


def test_the_menu_by_keys_and_by_mouse(open_screen):
    screen = open_screen("player")
    tap(screen, "M", "DOWN", "RETURN")
    assert screen.view.room.lesson.target == ("refactoring",)
    tap(screen, "M")
    click(screen, "Two clocks")
    assert screen.view.room.lesson.target == ("physics",)


def test_findings_are_marked_on_the_timeline(open_screen):
    assert [words(open_screen(name)).count("!") for name in ("player", "hunt-missing-else")] == [
        0,
        1,
    ]


def test_a_click_on_a_mark_goes_to_its_finding(open_screen, tmp_path):
    copy_lesson("hunt-landing", tmp_path)
    screen = open_screen(tmp_path, keys="wait:5 jump:1 wait:70")
    click(screen, "!")
    assert screen.view.room.playback.cursor == Cursor(55)
    assert "faulty.py, line 74: one-tick-state." in words(screen)


def test_a_reload_adds_a_state_without_moving_the_others(open_screen, tmp_path):
    copy_lesson("player", tmp_path / "a")
    copy_lesson("add-a-state", tmp_path / "b")
    screen = open_screen(tmp_path / "a/pattern.py")
    room, places = screen.view.room, []
    for text in (None, "def (", (tmp_path / "b/pattern.py").read_text("utf-8")):
        if text:
            (tmp_path / "a/pattern.py").write_text(text)
            room.switch_to(room.reload())
        words(screen)
        places.append([(node.name, node.x, node.y) for node in picture(screen).nodes])
    assert places[0] == places[1]
    # The list of ways now takes the right of the panel, so the three keep their places in the rest.
    for axis in (1, 2):
        orders = [[[a[axis] < b[axis] for b in ps[:3]] for a in ps[:3]] for ps in places]
        assert orders[0] == orders[2]
    assert places[2][3][0] == "Duck"
    (tmp_path / "a/pattern.py").write_text(text.replace("Walk", "Run"))
    room.switch_to(room.reload())
    words(screen)
    assert [(node.x, node.y) for node in picture(screen).nodes] == [p[1:] for p in places[2]]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "def (",
        "x = 1\f\n\n\n1/0",
        controller("self.state = '\\n' + 'W' * 900; self.player.vx = 1e11"),
    ],
)
def test_odd_files_draw(open_screen, tmp_path, text):
    screen = open_screen(write(tmp_path, text), keys="wait:3")
    for key in (
        "END",
        "DOWN",
        "DOWN",
        "LEFT",
        "LEFT",
        "RIGHT",
        "TAB",
        "N",
        "B",
        "PAGEDOWN",
        "O",
        "R",
    ):
        tap(screen, key)
        assert "c.py" in words(screen)


def test_the_sides_are_not_said_to_agree_on_keys_that_are_still_to_be_played(open_screen):
    screen = open_screen("player", keys="wait:5")
    assert "Both sides agree" in words(screen)
    screen.view.room.playback.use_keys(bytes(10))
    assert "Agree so far" in words(screen)


@pytest.mark.parametrize("name", ["refactoring", "add-a-state", "hunt-nested"])
def test_a_click_on_a_state_leaves_a_diff_for_each_sides_own_code(open_screen, name):
    screen = open_screen(name)
    room = screen.view.room
    for number in (at for at, page in enumerate(room.lesson.pages, 1) if page.change):
        room.show_page(number)
        room.choose("Walk")
        assert sum(word.startswith("Walk: ") for word in words(screen)) == 2, number


def test_in_play_every_panel_shows_the_same_tick(open_screen):
    screen = open_screen("concurrent")
    playback = screen.view.room.playback
    playback.seek(Cursor(0))
    playback.play()
    for _ in range(90):
        screen.update(1 / 60)
        shown, fresh = screen.layers(1280, 720), Screen(screen.view)
        wanted = fresh.layers(1280, 720)
        for rect in (screen.regions.header, *screen.regions.stages):
            assert [p.shapes for p in shown if p.clip == rect] == [
                p.shapes for p in wanted if p.clip == rect
            ]
        assert f"tick {playback.cursor.tick}" in " ".join(words(screen))


def test_the_panels_draw_a_frame_with_no_room_or_worker_behind_it(open_room):
    view, whole = LessonView(open_room("stack")), Rect(0, 0, 1280, 720)
    view.room.show_page(3)
    frame, shown = view.frame(), words(Screen(view))
    regions = view.regions(frame, whole)
    view.room.close()
    frame = replace(frame, on=Clicks())
    reached, pending = {}, [frame]
    for thing in pending:
        if id(thing) not in reached and not isinstance(thing, type | ModuleType | FunctionType):
            reached[id(thing)] = type(thing).__name__
            pending += gc.get_referents(thing)
    assert {"History", "Lesson"} <= {*reached.values()}
    assert not {"Classroom", "Run", "Simulation", "ScriptPlayback", "LessonView"} & {
        *reached.values()
    }
    shapes = (shape for layer in Panels().draw(frame, regions, whole) for shape in layer.shapes)
    assert [shape.text.strip() for shape in shapes if isinstance(shape, Text)] == shown


def test_every_action_in_the_table_is_offered_by_some_view(open_room):
    views = LessonView(open_room("player")), GameView(Mock())
    offered = {name for view in views for name in view.actions}
    assert set(ACTIONS) ^ offered == {"full screen", "screenshot"}  # These need a real window.


def test_a_code_pane_shows_the_test_that_ran_and_not_the_way_out_behind_it(open_screen):
    screen = open_screen("async")
    screen.view.room.show_page(3)
    assert {"Controller.update", "Controller.decide"} & {*words(screen)} == {"Controller.update"}
