"""On any machine, the window says which state is active, how it got there and what leaves it."""

import random
from itertools import combinations

import pytest

from tests.helpers import controller, write
from tests.ui.test_screen import texts
from visualizer.analysis.ways import way_in, ways_out
from visualizer.model.machine import ANY, BACK, Edge, Machine, Span, State
from visualizer.playback.steps import Cursor
from visualizer.sources import LESSONS
from visualizer.ui.lesson_view import LessonView
from visualizer.ui.panels import diagram
from visualizer.ui.panels.ways_list import split
from visualizer.ui.panels.ways_rows import RowWriter
from visualizer.ui.screen import Screen
from visualizer.ui.shapes import Rect, Sprite, Stroke, Text
from visualizer.ui.theme import contrast

HD = (1280, 720)
NAMES = "idle walk running_uphill jump fall wall_slide duck roll hurt dead swim climb".split()
WORDS = "ticks fuel distance_to_the_nearest_wall combo air".split()


@pytest.fixture
def open_screen(open_room):
    return lambda *target, **options: Screen(LessonView(open_room(*target, **options)))


def generated(seed):
    """The body of an `update` with up to twelve states, each with up to four ways out."""
    dice = random.Random(seed)
    names = NAMES[: dice.randint(2, len(NAMES))]
    lines = ["self.n = getattr(self, 'n', 0) + 1", *(f"self.{word} = self.n" for word in WORDS)]
    for number, name in enumerate(names):
        lines.append(f"{'elif' if number else 'if'} self.state == {name!r}:")
        targets = [names[(number + 1) % len(names)], *dice.choices(names, k=dice.randint(0, 3))]
        for way, target in enumerate(targets):
            tests = (
                f"self.{word} % {way + 2} == 0" for word in dice.sample(WORDS, dice.randint(1, 2))
            )
            lines += [f"    {'elif' if way else 'if'} {' and '.join(tests)}:"]
            lines += [f"        self.state = {target!r}"]
    return "\n".join(lines)


def in_graph(screen, size=HD):
    """Each text of the graph panel, with its rectangle and the rectangle that clips it."""
    found = list(texts(screen, size))
    panel = screen.regions.graph
    return [(t.text, r, layer.clip) for t, layer, r in found if panel.holds(*layer.clip.centre)]


def read(screen, size=HD):
    """All the words of the graph panel."""
    return " ".join(text for text, _, _ in in_graph(screen, size))


@pytest.mark.parametrize("seed", range(16))
def test_no_text_overlaps_or_is_cut_and_every_way_out_can_be_read(open_screen, tmp_path, seed):
    screen, dice = (
        open_screen(write(tmp_path, controller(generated(seed))), keys="wait:30"),
        random.Random(seed),
    )
    room = screen.view.room
    for _ in range(3):
        size = (dice.randrange(1024, 1920), dice.randrange(720, 1080))
        room.zoom, screen.view.large_text = dice.choice([None, "graph"]), dice.random() < 0.25
        room.playback.seek(Cursor(dice.randrange(1, 30)))
        shown, frame = in_graph(screen, size), screen.view.frame()
        for text, rect, clip in shown:
            assert "…" not in text and clip.overlap(rect) > 0.98 * rect.width * rect.height, text
        assert [
            (a, b) for (a, r, _), (b, s, _) in combinations(shown, 2) if r.grown(-1).overlap(s)
        ] == []
        [machine], state = frame.followed.machines.values(), frame.followed.state
        words = "".join(read(screen, size).split())
        assert state in words
        for edge in machine.edges:
            assert edge.source != state or "".join(edge.label.split()) in words, edge.label


def test_the_list_gives_the_way_in_and_each_way_out_with_the_values_read(open_screen):
    screen = open_screen(LESSONS / "hero/pattern.py")
    screen.view.room.playback.seek(Cursor(150))
    assert (
        "From Walk action pressed Ways out of Charge If not action held: "
        "→ Dash charge == FULL action held = True → Attack charge != FULL"
    ) in read(screen)


def test_a_click_lists_the_ways_out_of_another_state(open_screen):
    screen = open_screen(LESSONS / "hero/pattern.py")
    screen.view.room.playback.seek(Cursor(150))
    screen.press(*next(rect.centre for text, rect, _ in in_graph(screen) if text == "Dead"))
    assert "Ways out of Dead" in read(screen) and "From Walk" not in read(screen)


def test_ways_out_are_in_the_order_tested_and_not_that_of_the_source(open_screen, tmp_path):
    source = controller(
        "self.danger()\nif self.state == 'idle' and self.player.keys.axis:\n    self.state = 'walk'"
    )
    source += "    def danger(self):\n        if self.player.keys.pressed('down'):\n"
    source += "            self.state = 'hurt'\n"
    frame = open_screen(write(tmp_path, source), keys="wait:3").view.frame()
    [machine] = frame.followed.machines.values()
    edges = ways_out(frame.side, machine, frame.instance, "Idle")
    assert [edge.target for edge in edges] == ["Hurt", "Walk"]


def test_the_way_in_stays_lit_until_the_next_transition(open_screen):
    screen = open_screen(LESSONS / "player/pattern.py", keys="wait:5 right:40 wait:40")
    for tick, source in ((3, None), (30, "Idle"), (70, "Walk")):
        screen.view.room.playback.seek(Cursor(tick))
        frame, layers = screen.view.frame(), screen.layers(*HD)
        came = way_in(frame.side.history, frame.followed, frame.instance)
        assert (came and came.source) == source
        [picture] = (graph.picture for graph in screen.graph.shown.values())
        strokes = [s for layer in layers for s in layer.shapes if isinstance(s, Stroke)]
        lit = {s.points[0] for s in strokes if s.color == frame.theme.accent}
        assert lit == ({diagram.arrow_of(picture, came.edge).points[0]} if came else set())


def test_a_pop_is_a_badge_on_each_state_that_pops(open_screen):
    shown = [text for text, _, _ in in_graph(open_screen(LESSONS / "stack/pattern.py"))]
    assert (shown.count("pop"), shown.count("back")) == (2, 0)


def test_a_self_loop_is_not_the_way_in(open_screen, tmp_path):
    body = "if self.player.keys.axis:\n    self.state = 'walk'"
    screen = open_screen(write(tmp_path, controller(body)), keys="wait:2 right:9")
    screen.view.room.playback.seek(Cursor(8))
    frame = screen.view.frame()
    assert way_in(frame.side.history, frame.followed, frame.instance).source == "Idle"


def test_the_way_in_names_the_state_whose_arrow_is_lit(open_screen):
    screen = open_screen("hunt-stale-stack")
    screen.view.room.show_page(3)
    screen.view.large_text = True
    assert "From Paused" in read(screen)


def outline(*labels, edges=(), marks=()):
    edges = edges or [Edge("Idle", f"S{n}", label) for n, label in enumerate(labels)]
    rows = RowWriter(Machine(), 330, 16, is_brief=False).ways_out("Idle", edges, dict(marks), {})
    return ["  " * row.depth + " ".join(phrase.text for phrase in row.phrases) for row in rows[1:]]


def test_what_neighbouring_ways_share_is_written_once_if_that_saves_a_line():
    shared = "not in_frozen_state, checkpoint"
    assert outline("jump", *(f"{shared}, name == {name}" for name in "ABC"), "dead") == [
        "→ S0 jump",
        "If not in_frozen_state, checkpoint:",
        "  → S1 name == A",
        "  → S2 name == B",
        "  → S3 name == C",
        "→ S4 dead",
    ]
    assert outline("a, b", "a, c") == ["→ S0 a, b", "→ S1 a, c"]


def test_one_request_that_two_callers_reach_is_one_way_in_the_list():
    site = Span("game.py", 3, 0, 3, 9)
    labels = ("frozen, left", "paused, left", "dead, right")
    edges = [Edge("Idle", "Walk", label, site) for label in labels]
    assert outline(edges=edges) == ["→ Walk frozen or paused, left", "→ Walk dead, right"]
    assert len(outline(edges=edges, marks={edges[0]: "true"})) == 3
    edges = [Edge("Idle", "Walk", f"mode == {mode}", site) for mode in "ABC"]
    assert outline(edges=edges) == ["→ Walk mode in (A, B, C)"]


def test_the_list_gives_each_way_its_note_and_gives_one_line_of_code_once():
    site = Span("game.py", 3, 0, 3, 9)
    edges = [Edge("Idle", name, "due", site, note=f"if {name} is chosen") for name in "AB"]
    edges.append(Edge(ANY, "A", "due", site, note="if A is chosen"))
    assert outline(edges=edges) == ["→ A due (if A is chosen)", "→ B due (if B is chosen)"]


@pytest.mark.parametrize(("ways", "is_below"), [(2, False), (11, True)])
def test_a_list_goes_below_the_graph_if_it_needs_the_width(ways, is_below):
    label = "the_player.is_touching(the_nearest_enemy), not invincible, lives == {}"
    edges = tuple(Edge("Idle", "Hurt", label.format(n)[n:]) for n in range(ways))
    area = Rect(0, 0, 628, 470)
    graph, own = split(area, Machine("Idle", (State("Idle"), State("Hurt")), edges))
    assert (own.width == area.width, graph.width == area.width) == (is_below, is_below)


def test_the_more_arrows_the_further_the_others_recede(open_screen, tmp_path):
    def faintest(count):
        pairs = [(a, b) for a in range(count) for b in range(count) if a != b]
        body = (
            f"if self.state == 's{a}' and self.player.x == {b}:\n    self.state = 's{b}'"
            for a, b in pairs
        )
        text = controller("\n".join(body)).replace("'idle'", "'s0'")
        screen = open_screen(write(tmp_path, text, f"c{count}.py"), keys="wait:1")
        layers, theme = screen.layers(*HD), screen.view.theme
        own = (layer for layer in layers if screen.regions.graph.holds(*layer.clip.centre))
        strokes = (s for layer in own for s in layer.shapes if isinstance(s, Stroke))
        return min(contrast(stroke.color, theme.panel) for stroke in strokes)

    assert 1 < faintest(9) < 0.7 * faintest(3)


def test_a_list_of_sixty_lines_scrolls_and_a_click_shows_it_whole(open_screen, tmp_path):
    tests = (f"if self.state == 'idle' and self.player.x == {n}:" for n in range(1, 60))
    body = "\n".join(f"{test}\n    self.state = 's{n % 5}'" for n, test in enumerate(tests))
    screen = open_screen(write(tmp_path, controller(body)), keys="wait:2")
    before = in_graph(screen)
    foot = next(rect.centre for text, rect, _ in before if "more lines" in text)
    screen.scroll(*foot, -1)
    assert in_graph(screen) != before
    screen.press(*foot)
    shown = {shape.text for shape in screen.layers(*HD)[-1].shapes if isinstance(shape, Text)}
    assert {f"x == {n}" for n in range(1, 60)} <= shown


def test_a_list_that_has_no_room_for_its_values_says_where_they_are(open_screen, tmp_path):
    def listed(count):
        tests = (f"if self.state == 'idle' and self.{'v' * 14}{n} == 1:" for n in range(count))
        body = "".join(f"self.{'v' * 14}{n} = 0\n" for n in range(count))
        body += "\n".join(f"{test}\n    self.state = 's{n % 5}'" for n, test in enumerate(tests))
        screen = open_screen(write(tmp_path, controller(body), f"c{count}.py"), keys="wait:2")
        screen.view.room.playback.seek(Cursor(1))
        return read(screen)

    assert "Ways out of Idle values · W" in listed(10) and "values · W" not in listed(2)


def test_a_graph_that_opens_beside_a_list_is_arranged_for_the_room_that_it_has(open_screen):
    screen = open_screen("stack")
    screen.layers(*HD)
    (graph,) = screen.graph.shown.values()
    between = [arrow for arrow in graph.picture.arrows if arrow.edge.target != BACK]
    assert min(diagram.length_of(arrow.points) for arrow in between) > 50


def test_a_way_out_that_has_no_label_has_its_mark_on_its_arrow(open_screen, tmp_path):
    body = "if self.state == 'idle':\n    self.state = 'walk'\n"
    body += "elif self.state == 'walk':\n    self.state = 'idle'"
    screen = open_screen(write(tmp_path, controller(body)), keys="wait:2")
    screen.view.room.playback.seek(Cursor(1))
    shapes = [shape for layer in screen.layers(*HD) for shape in layer.shapes]
    [picture] = (graph.picture for graph in screen.graph.shown.values())
    middles = [diagram.along(a.points, diagram.length_of(a.points) / 2)[0] for a in picture.arrows]
    icons = [s for s in shapes if isinstance(s, Sprite) and any(s.rect.holds(*m) for m in middles)]
    assert {icon.name for icon in icons} == {"true", "not reached"}


def test_a_superstates_own_hooks_are_tagged(open_screen):
    screen = open_screen("hierarchy")
    screen.view.room.playback.seek(Cursor(51))
    shown = {text.text for text, _, _ in texts(screen, HD)}
    assert {"1 exit", "2 swap", "3 enter InAir", "4 enter"} <= shown


def test_a_way_out_of_most_states_is_one_arrow_that_stands_out_only_in_them(open_screen, tmp_path):
    lines = [f"if self.state == 's{n}' and self.player.x < -9:" for n in range(8)]
    body = "".join(f"{line}\n    self.state = 's{(n + 1) % 8}'\n" for n, line in enumerate(lines))
    body += "if self.state not in ('s1', 'hurt') and self.player.y < -9:\n    self.state = 'hurt'\n"
    body += "if self.state != 's1' and self.player.keys.pressed('down'):\n    self.state = 's1'"
    text = controller(body).replace("'idle'", "'s0'")
    screen = open_screen(write(tmp_path, text), keys="wait:2 down:1 wait:4")
    widths = []
    for tick in (1, 6):
        screen.view.room.playback.seek(Cursor(tick))
        layers = screen.layers(*HD)
        [picture] = (graph.picture for graph in screen.graph.shown.values())
        [arrow] = (arrow for arrow in picture.arrows if arrow.edge.target == "Hurt")
        strokes = (s for layer in layers for s in layer.shapes if isinstance(s, Stroke))
        widths += [stroke.width for stroke in strokes if stroke.points[0] == arrow.points[0]]
    assert "most states" in read(screen) and "From S0 down pressed" in read(screen)
    assert widths[0] > widths[1]
    assert read(screen).endswith("→ S2 x < -9 x = 0.0")  # S1 is no way out of S1.
