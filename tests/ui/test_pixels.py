"""Each panel's pixels, against what the moment says. Each check must fail on a blanked panel."""

import math

import pytest

from tests.helpers import MACHINES, write
from visualizer.analysis.moment import moment_at
from visualizer.course.catalogue import shipped
from visualizer.playback.steps import Cursor
from visualizer.ui.display import opengl
from visualizer.ui.lesson_view import LessonView
from visualizer.ui.panels import (
    caption,
    choices,
    classes,
    code,
    combinations,
    controls,
    file_map,
    graph,
    header,
    menu,
    notes,
    stack,
    stage,
    timeline,
    verdict,
)
from visualizer.ui.panels.diagram import along, length_of
from visualizer.ui.shapes import Layer, Rect, Text
from visualizer.ui.theme import DARK, named

SIZE = (1280, 720)
KEYS = "wait:20 right:30 right+jump:1 right:70"
TAKE_OFF, TOP = 52, 75


class Shot:
    """A picture of the window, with the places of its panels."""

    def __init__(self, camera, cursor=None):
        screen = self.screen = camera.screen
        self.room = screen.view.room
        cursor = cursor or self.room.playback.cursor
        self.room.playback.seek(cursor)
        self.moment = moment_at(self.room.playback.side, cursor.tick, cursor.index)
        self.image = camera.picture()
        self.layers = screen.layers(*SIZE)
        self.regions = screen.regions

    def points(self, rect, color, within=12):
        """Where a rectangle has a colour."""
        xs, ys = range(int(rect.x), int(rect.right)), range(int(rect.y), int(rect.bottom))
        pixels = self.image.load()
        return [(x, y) for y in ys for x in xs if math.dist(pixels[x, y], color[:3]) <= within]

    def has(self, x, y, color):
        return bool(self.points(Rect(x - 1, y - 1, 3, 3), color))

    def on_graph(self, x, y):
        panel = self.regions.graph
        (layer, *_) = [
            it for it in self.layers if it.offset != (0, 0) and panel.holds(*it.clip.centre)
        ]
        return x * layer.zoom + layer.offset[0], y * layer.zoom + layer.offset[1]

    def word(self, text, within):
        """Where each such text begins in a rectangle."""
        places = (
            (shape.x * layer.zoom + layer.offset[0], shape.y * layer.zoom + layer.offset[1])
            for layer in self.layers
            for shape in layer.shapes
            if isinstance(shape, Text) and shape.text == text
        )
        return [place for place in places if within.holds(*place)]

    @property
    def picture(self):
        (panel,) = self.screen.graph.shown.values()
        return panel.picture


def only_the_active_node_is_filled(take):
    for tick, state, color in ((40, "Walk", "blue"), (TOP, "Jump", "red")):
        shot = take(Cursor(tick))
        lefts = {n.name: shot.on_graph(n.x - n.width / 2 + 7, n.y) for n in shot.picture.nodes}
        filled = [name for name, left in lefts.items() if shot.has(*left, named(color))]
        assert filled == [shot.moment.state] == [state]


def only_the_edge_taken_is_lit(take):
    shot = take(Cursor(TAKE_OFF))
    lit = []
    for arrow in shot.picture.arrows:
        points = (along(arrow.points, length_of(arrow.points) * n / 20)[0] for n in range(20))
        if sum(shot.has(*shot.on_graph(*point), DARK.accent) for point in points) >= 8:
            lit.append(arrow.edge)
    assert lit == [shot.moment.transitions[0].edge]
    assert (lit[0].source, lit[0].target) == ("Walk", "Jump")


def a_false_guard_has_a_red_mark(take):
    shot = take(Cursor(40))
    marked = set()
    for arrow in shot.picture.arrows:
        x, y = shot.on_graph(arrow.label.x - arrow.label.width / 2, arrow.label.y)
        if shot.points(Rect(x, y - 8, 20, 16), DARK.bad):
            marked.add((arrow.edge.source, arrow.edge.target))
    assert marked == {("Walk", "Jump"), ("Walk", "Idle")}


def the_current_line_is_marked(take):
    swap = take(Cursor(TAKE_OFF)).moment.transitions[0].swap
    shot = take(Cursor(TAKE_OFF, swap.index))
    pane = shot.regions.code[1]
    band = [
        y
        for _, y in shot.points(Rect(pane.right - 30, pane.y, 1, pane.height), DARK.current_line, 0)
    ]
    assert len(band) == code.LINE
    on_band = [
        shape.text
        for layer in shot.layers
        for shape in layer.shapes
        if isinstance(shape, Text) and pane.holds(*layer.clip.centre)
        if band[0] <= shape.y + layer.offset[1] <= band[-1]
    ]
    assert (on_band[0], "".join(on_band[1:]).strip()) == (
        str(shot.moment.line.line),
        "self.current = state",
    )
    assert len(shot.points(Rect(pane.x + 60, band[0], 300, code.LINE), DARK.text, 60)) > 100


def the_character_is_where_the_world_has_it(take):
    feet = []
    for tick in (TAKE_OFF + 2, TAKE_OFF + 6, TAKE_OFF + 12):
        shot = take(Cursor(tick))
        rect = shot.regions.stages[1]
        middle, pixels = (
            Rect(rect.centre[0] - 40, rect.y + 60, 80, rect.height - 110),
            shot.image.load(),
        )
        red = [
            (x, y)
            for x, y in shot.points(middle, named("red"), 110)
            if pixels[x, y][0] > 1.8 * pixels[x, y][1]
        ]
        assert len(red) > 500
        feet.append((shot.moment.values["y"], max(y for _, y in red)))
    (low, bottom), (mid, middle), (high, top) = feet
    pixels_a_metre = (bottom - top) / (high - low)
    assert 50 < pixels_a_metre < 80
    assert bottom - middle == pytest.approx((mid - low) * pixels_a_metre, abs=2)


def only_the_keys_that_are_down_are_lit(take):
    counts = []
    for tick in (10, 40, TAKE_OFF - 1):
        shot = take(Cursor(tick))
        rect = shot.regions.stages[0]
        xs = sorted(
            x for x, _ in shot.points(Rect(rect.x, rect.bottom - 27, rect.width, 1), DARK.accent, 0)
        )
        counts.append(sum(x - before > 3 for before, x in zip([0, *xs], xs, strict=False)))
    assert counts == [0, 1, 2]


def the_timeline_has_each_states_colour_and_the_cursor(take):
    shot = take(Cursor(TOP))
    rect = shot.regions.timeline
    row = Rect(rect.x, rect.y + 4, rect.width, 1)
    walk, jump = ([x for x, _ in shot.points(row, named(color), 0)] for color in ("blue", "red"))
    start, take_off, landing = walk[0], jump[0], jump[-1]
    (cursor, *_) = (x for x, _ in shot.points(row, DARK.text, 0))
    ticks = [22 + (x - start) / (take_off - start) * (TAKE_OFF - 22) for x in (cursor, landing)]
    assert ticks == pytest.approx([TOP + 0.5, 99], abs=1)


def the_header_says_that_the_sides_agree(take):
    shot = take(Cursor(TOP))
    assert len(shot.points(shot.regions.header, DARK.good, 40)) > 200
    assert shot.points(shot.regions.header, DARK.bad, 20) == []


def a_question_is_in_the_accent_colour(take):
    shot = take(Cursor(TOP))
    assert shot.points(shot.regions.caption, DARK.accent, 20) == []
    shot.room.show_page(4)
    shot = take(shot.room.playback.cursor)
    assert len(shot.points(shot.regions.caption, DARK.accent, 20)) > 100


def a_setting_that_is_on_is_lit(take):
    shot = take(Cursor(TOP))
    assert shot.points(shot.regions.controls, DARK.accent) == []
    shot.room.playback.stop_at_transitions = True
    shot = take(Cursor(TOP))
    assert len(shot.points(shot.regions.controls, DARK.accent)) > 400


def the_context_points_at_the_current_class(take):
    take().room.zoom = "classes"
    for tick, state, color in ((40, "Walk", "blue"), (TOP, "Jump", "red")):
        shot = take(Cursor(tick))
        panel = shot.regions.classes
        ((x, y),) = shot.word(state, panel)
        ((start, level),) = shot.word("current: State", panel)
        assert shot.has(x - 6, y, named(color))
        assert shot.has(start - 22, level, named(color))
        # Below the boxes, the arrow runs from the context as far as that class and no further.
        right = Rect(start, y, panel.right - start, panel.bottom - y)
        lowest = max(shot.points(right, named(color), 0), key=lambda point: point[::-1])
        assert x < lowest[0] < x + 60


def a_call_lights_the_method_that_runs(take):
    phases = take(Cursor(TAKE_OFF)).moment.phases
    take().room.zoom = "classes"
    shot = take(Cursor(TAKE_OFF, next(phase.index for phase in phases if phase.kind == "enter")))
    panel = shot.regions.classes
    lit = [
        (name, x)
        for name in ("enter()", "update()", "exit()")
        for x, y in shot.word(name, panel)
        if shot.points(Rect(x - 4, y, 1, 1), DARK.accent, 0)
    ]
    assert lit == [("enter()", pytest.approx(shot.word("Jump", panel)[0][0], abs=40))]


def a_state_is_scattered_in_the_switch_and_gathered_in_the_pattern(take):
    take().room.choose("Walk")
    shot, stretches = take(Cursor(40)), []
    for pane in shot.regions.code:
        ys = [y for _, y in shot.points(pane._replace(x=pane.right - 8, width=1), named("blue"))]
        stretches.append(sum(y - 1 not in ys for y in ys))
    assert stretches[0] > stretches[1] == 1


def the_chosen_lesson_is_lit(take):
    view = take().screen.view
    view.toggle("menu")
    shot, whole = take(), Rect(0, 0, *SIZE)
    places = {e.title: place for e in view.menu.entries for place in shot.word(e.title, whole)}
    lit = [title for title, (x, y) in places.items() if shot.has(x - 6, y, DARK.accent)]
    assert lit == [shot.room.lesson.title]


def the_pages_lines_are_marked(take):
    take().room.show_page(1)
    shot = take()
    columns = (pane._replace(x=pane.right - 30, width=1) for pane in shot.regions.code)
    marked = [len(shot.points(column, DARK.marked_line, 0)) for column in columns]
    assert marked == [2 * code.LINE, code.LINE]


def a_table_has_its_heading_over_its_rows(take):
    take().room.show_page(2)
    shot = take()
    heading, rows = (shot.points(shot.regions.notes, color) for color in (DARK.accent, DARK.text))
    assert min(len(heading), len(rows)) > 200
    assert max(y for _, y in heading) < min(y for _, y in rows)


def the_right_choice_is_lit_only_on_the_next_page(take):
    lit = []
    for number in (3, 4):
        take().room.show_page(number)
        shot = take()
        area = shot.regions.choices
        assert len(shot.points(area, DARK.raised, 0)) > 5000
        lit.append({int(x // (SIZE[0] / 3)) for x, _ in shot.points(area, DARK.good, 0)})
    assert lit == [set(), {1}]


def the_timeline_ends_at_a_coming_question(take):
    ends = []
    for number in (1, 4):
        take().room.show_page(number)
        shot = take()
        row = shot.regions.timeline._replace(y=shot.regions.timeline.y + 4, height=1)
        ends.append([bool(shot.points(row, named(color), 0)) for color in ("blue", "red")])
    assert ends == [[True, False], [True, True]]


def a_sound_step_is_green(take):
    room = take().room
    pages = enumerate(room.lesson.pages, 1)
    room.show_page(next(n for n, page in pages if page.zoom == "step" and not page.is_question))
    shot = take()
    assert len(shot.points(shot.regions.verdict, DARK.good, 0)) > 2000
    assert shot.points(shot.regions.verdict, DARK.bad) == []


def impossible_combinations_are_red(take):
    room = take().room
    room.show_page(len(room.lesson.pages))
    room.playback.follow(0)
    room.zoom = "graph"
    shot, found = take(), room.combinations
    boxes = shot.regions.graph._replace(height=shot.regions.graph.height - combinations.LEGEND)
    red = [(x, y) for x, y in shot.word("!", boxes) if shot.has(x - 4, y, DARK.bad)]
    assert len(red) == sum(not found.is_meant(one) for one in found.reached) > 0


def the_top_of_the_stack_is_filled(take):
    shot = take(Cursor(25))
    area = shot.regions.graph
    pile = area._replace(x=area.right - stack.NARROWEST, width=stack.NARROWEST)
    (top,), (_,), (bottom,) = (shot.word(name, pile) for name in ("Menu", "Paused", "Play"))
    color = shot.screen.view.frame().colors.get
    assert top[1] < bottom[1]
    assert shot.has(top[0] - 8, top[1], color("Menu"))
    assert not shot.has(bottom[0] - 8, bottom[1], color("Play"))


CHECKS = {
    only_the_active_node_is_filled: graph.GraphPanel,
    only_the_edge_taken_is_lit: graph.GraphPanel,
    a_false_guard_has_a_red_mark: graph.GraphPanel,
    the_current_line_is_marked: code.CodePane,
    the_character_is_where_the_world_has_it: stage,
    only_the_keys_that_are_down_are_lit: stage,
    the_timeline_has_each_states_colour_and_the_cursor: timeline.Timeline,
    the_header_says_that_the_sides_agree: header,
    a_question_is_in_the_accent_colour: caption,
    a_setting_that_is_on_is_lit: controls,
    the_context_points_at_the_current_class: classes.ClassPanel,
    a_call_lights_the_method_that_runs: classes.ClassPanel,
    a_state_is_scattered_in_the_switch_and_gathered_in_the_pattern: file_map,
    the_chosen_lesson_is_lit: menu,
}
OF_PAGES = {
    the_pages_lines_are_marked: code.CodePane,
    a_table_has_its_heading_over_its_rows: notes,
    the_right_choice_is_lit_only_on_the_next_page: choices,
    the_timeline_ends_at_a_coming_question: timeline.Timeline,
}
OF_OTHERS = {
    a_sound_step_is_green: (verdict, "refactoring", None),
    impossible_combinations_are_red: (combinations.CombinationsPanel, "flags", None),
    the_top_of_the_stack_is_filled: (stack, MACHINES / "stack.py", "wait:9 action:1 wait:9 down:9"),
}
PAGES = f"""
title = "Pages"
demo = "{KEYS}"
[[page]]
caption = "A mark"
at = "Idle -> Walk"
mark = ["dust = True"]
[[page]]
caption = "A table"
table = [["Side", "Lines"], ["switch", "few"], ["pattern", "more"]]
[[page]]
caption = "Where to?"
at = "Idle -> Walk"
choices = ["Idle", "Jump", "Walk"]
answer = "Jump"
[[page]]
caption = "The answer"
at = "Jump -> Walk"
"""


@pytest.fixture
def open_camera(drawing, open_room):
    def open_camera(target, keys):
        with opengl(on_screen=False):
            from visualizer.ui.export import Camera

            camera = Camera(LessonView(open_room(target, keys=keys)), SIZE)
        return lambda cursor=None: Shot(camera, cursor)

    return open_camera


def blank(monkeypatch, panel):
    """The panel does all its work, and then its shapes are thrown away."""
    draw = panel.draw

    def blanked(*arguments):
        if isinstance(arguments[0], Layer):  # It draws into another panel's layer.
            return draw(Layer(arguments[0].clip), *arguments[1:])
        drawn = draw(*arguments)
        layers = [drawn] if isinstance(drawn, Layer) else drawn
        layers = [Layer(it.clip, it.background, it.offset, it.zoom) for it in layers]
        return layers[0] if isinstance(drawn, Layer) else layers

    monkeypatch.setattr(panel, "draw", blanked)


def passes_until_blanked(monkeypatch, check, panel, open_take):
    check(open_take())
    blank(monkeypatch, panel)
    with pytest.raises((AssertionError, IndexError, ValueError)):
        check(open_take())


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.__name__)
def test_a_panel_shows_the_moment(open_camera, monkeypatch, check):
    passes_until_blanked(monkeypatch, check, CHECKS[check], lambda: open_camera("player", KEYS))


@pytest.mark.parametrize("check", OF_PAGES, ids=lambda check: check.__name__)
def test_a_panel_shows_the_page(open_camera, monkeypatch, tmp_path, check):
    for name in ("switch.py", "pattern.py"):
        write(tmp_path, (shipped()["player"].folder / name).read_text(encoding="utf-8"), name)
    lesson = write(tmp_path, PAGES, "lesson.toml")
    passes_until_blanked(monkeypatch, check, OF_PAGES[check], lambda: open_camera(lesson, None))


@pytest.mark.parametrize("check", OF_OTHERS, ids=lambda check: check.__name__)
def test_a_lessons_own_panel_shows_the_moment(open_camera, monkeypatch, check):
    panel, target, keys = OF_OTHERS[check]
    passes_until_blanked(monkeypatch, check, panel, lambda: open_camera(target, keys))


def test_the_box_round_the_active_state_is_lit(open_camera):
    take = open_camera(MACHINES / "hierarchy.py", "wait:5 jump:1 wait:30")
    for tick, superstate in ((3, "OnGround"), (20, "InAir")):
        shot = take(Cursor(tick))
        tops = {b.name: shot.on_graph(b.x, b.y - b.height / 2 + 1) for b in shot.picture.boxes}
        assert [name for name, top in tops.items() if shot.has(*top, DARK.name)] == [superstate]
