"""A click on the graph goes to the code of a state or an edge, on both sides. No OpenGL."""

import pytest

from tests.helpers import write
from tests.ui.test_back_row import WINDOWS
from tests.ui.test_screen import faults, picture, tap, texts, words
from visualizer.analysis.whereabouts import whereabouts
from visualizer.playback.steps import Cursor
from visualizer.ui.lesson_view import LessonView
from visualizer.ui.panels.diagram import along, length_of
from visualizer.ui.panels.folding import folded
from visualizer.ui.screen import Screen

SWITCH = """
class Controller:
    def __init__(self, player):
        self.player = player
        self.state = "idle"

    def update(self):
        if self.state == "idle":
            if self.player.keys.axis:
                self.player.vx = 1
                self.state = "walk"
        elif self.state == "walk":
            if not self.player.keys.axis:
                self.state = "idle"
        self.paint()

    def paint(self):
        if self.state == "walk":
            self.player.color = "blue"
"""
PATTERN = """
class Idle:
    def update(self, player):
        if player.keys.axis:
            return Walk()

class Walk:
    def update(self, player):
        if not player.keys.axis:
            return Idle()

class Controller:
    def __init__(self, player):
        self.player = player
        self.state = Idle()

    def update(self):
        self.state = self.state.update(self.player) or self.state
"""


@pytest.fixture
def screen(open_room, tmp_path):
    files = write(tmp_path, SWITCH, "switch.py"), write(tmp_path, PATTERN, "pattern.py")
    room = open_room(*files, keys="wait:5")
    room.playback.seek(Cursor(3))
    return Screen(LessonView(room))


def press(screen, point_of, size=(1280, 720)):
    """At a point of the graph's picture."""
    layers = [layer for text, layer, _ in texts(screen, size) if text.text == "Walk"]
    layer = next(layer for layer in layers if screen.regions.graph.holds(*layer.clip.centre))
    x, y = point_of(picture(screen))
    screen.press(x * layer.zoom + layer.offset[0], y * layer.zoom + layer.offset[1])
    screen.release()


def walk(drawn):
    return next((node.x, node.y) for node in drawn.nodes if node.name == "Walk")


def way_to_walk(drawn):
    (arrow,) = (arrow for arrow in drawn.arrows if arrow.edge.target == "Walk")
    return along(arrow.points, length_of(arrow.points) * 0.85)[0]


def lines(screen):
    room = screen.view.room
    found = (whereabouts(side, side.history.main.machine, room.pick) for side in room.run.sides)
    return [sorted(place.line for place in it.code.lines) for it in found]


@pytest.mark.parametrize(("size", "large"), WINDOWS)
def test_a_state_is_found_on_both_sides(screen, size, large):
    screen.view.large_text = large
    press(screen, walk, size)
    assert lines(screen) == [[11, 12, 13, 17, 18], [6, 7, 8, 9]]
    summaries = [t.text for t, _, _ in texts(screen, size) if t.text.startswith("Walk: ")]
    assert [summary.partition(".")[0] for summary in summaries] == [
        "Walk: 5 lines in 2 places",
        "Walk: 4 lines in 1 place",
    ]
    assert faults(screen, size) == []


def test_an_edge_is_found_on_both_sides(screen):
    press(screen, way_to_walk)
    assert lines(screen) == [[8, 10], [3, 4]]
    assert words(screen).count("Idle → Walk: 2 lines in 1 place.") == 2


def test_a_click_on_nothing_keeps_the_state_and_another_on_it_or_escape_lets_go(screen):
    room = screen.view.room
    press(screen, walk)
    press(screen, lambda drawn: (drawn.width - 2, 2))
    assert room.pick == "Walk"
    press(screen, walk)
    assert room.pick is None
    press(screen, walk)
    tap(screen, "ESCAPE")
    assert room.pick is None


def test_gaps_are_shown_unless_leaving_them_out_saves_scrolling():
    source, marked = ["x"] * 30, [0, 10, 20]
    assert folded(source, marked, [], 3) == [0, 10, 20]
    assert folded(source, marked, [], 2) == [0, None, 10, None, 20]
