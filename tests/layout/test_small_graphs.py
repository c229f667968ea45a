import math
from itertools import combinations

import networkx as nx
import pytest

from tests.layout.faults import faults, label_gap, rim_gap
from tests.layout.samples import DUCK, PLAYER, STAR, graph_of
from visualizer.layout import lay_out
from visualizer.model.machine import Machine, State
from visualizer.model.picture import LABEL_SIZE, MARK_WIDTH
from visualizer.typeface import text_width

PANELS = [(620, 250), (620, 270), (500, 300), (400, 190), (600, 430)]


@pytest.mark.parametrize("panel", PANELS)
@pytest.mark.parametrize("graph", [PLAYER, DUCK, STAR], ids=["player", "duck", "star"])
def test_a_lesson_fits_every_panel_with_its_labels_whole_and_by_their_edges(graph, panel):
    picture = lay_out(graph, *panel)
    assert (picture.width, picture.height, faults(picture)) == (*panel, [])
    assert picture.crowded or all(arrow.label for arrow in picture.arrows)
    for arrow in filter(lambda arrow: arrow.label, picture.arrows):
        assert " ".join(arrow.label.lines) == arrow.edge.label
        assert label_gap(arrow.label, arrow) <= 12
    for node in picture.nodes:
        assert node.height / 2 + 14 <= node.y <= picture.height - node.height / 2 - 14


def test_three_states_make_a_symmetric_triangle_in_source_order():
    picture = lay_out(PLAYER, 620, 250)
    idle, walk, jump = picture.nodes
    assert idle.y == walk.y < jump.y
    assert (idle.x < jump.x, jump.x, idle.x + walk.x) == (True, 310, pytest.approx(620))
    assert (picture.name_size, picture.crowded) == (22, False)
    assert [label_gap(arrow.label, arrow) for arrow in picture.arrows] == [0] * 6


def test_the_start_marker_points_at_the_first_state_from_the_left():
    picture = lay_out(PLAYER, 620, 250)
    (dot, tip), idle = picture.start, picture.nodes[0]
    assert dot[0] < tip[0] < idle.x and dot[1] == tip[1] == idle.y
    assert rim_gap(tip, idle) == pytest.approx(6)


def test_any_state_is_a_node_only_where_an_edge_uses_it():
    assert [node.text for node in lay_out(PLAYER, 620, 250).nodes] == ["Idle", "Walk", "Jump"]
    hub = lay_out(STAR, 620, 250).nodes[-1]
    assert (hub.name, hub.text, hub.x, hub.y) == ("*", "any state", 310, 125)


def test_a_label_holds_its_text_and_the_mark():
    for arrow in lay_out(DUCK, 600, 430).arrows:
        widest = max(text_width(line, LABEL_SIZE) for line in arrow.label.lines)
        assert 0 <= arrow.label.width - MARK_WIDTH - widest <= 8


def test_parallel_edges_and_self_loops_stay_apart():
    edges = [("A", "B", "one"), ("A", "B", "two"), ("B", "A", "back")]
    picture = lay_out(graph_of("A B", edges + [("A", "A", "again")] * 3), 620, 250)
    middles = [arrow.points[len(arrow.points) // 2] for arrow in picture.arrows]
    assert min(math.dist(*pair) for pair in combinations(middles, 2)) > 20
    assert faults(picture) == []


def test_labels_that_cannot_all_be_clear_are_shown_a_state_at_a_time():
    assert not lay_out(DUCK, 600, 430).crowded
    assert lay_out(DUCK, 400, 190).crowded


def test_an_edge_without_text_has_no_label():
    picture = lay_out(graph_of("A B", [("A", "B", ""), ("B", "A", "back")]), 620, 250)
    assert [arrow.label and arrow.label.lines for arrow in picture.arrows] == [None, ("back",)]


def test_an_absurd_name_is_cut_and_an_absurd_label_is_left_to_the_list():
    name = "Long" * 100
    picture = lay_out(graph_of([name, "B\nC"], [(name, "B\nC", "word " * 100)]), 620, 250)
    long, broken = (node.text for node in picture.nodes)
    assert (long[:8], long[-5:], broken) == ("LongLong", "…Long", "B\\nC") and len(long) < 40
    assert (picture.arrows[0].label, picture.crowded, faults(picture)) == (None, True, [])


def test_networkx_is_given_the_real_edges_and_its_answer_decides_the_picture(monkeypatch):
    graph, given = graph_of("A B C D", ["AB", "BC", "CD", "DA"]), []

    def kite(network, **_):
        given.append({frozenset(edge) for edge in network.edges})
        return {0: (0, 0), 1: (1, 1), 2: (4, 0), 3: (1, -1)}

    monkeypatch.setattr(nx, "spring_layout", kite)
    monkeypatch.setattr(nx, "planar_layout", kite)
    drawn = lay_out(graph, 620, 250).nodes
    assert given and all(
        edges == {frozenset({n, (n + 1) % 4}) for n in range(4)} for edges in given
    )
    monkeypatch.undo()
    assert drawn != lay_out(graph, 620, 250).nodes


def test_an_empty_graph():
    picture = lay_out(Machine(), 620, 250)
    assert (picture.width, picture.nodes, picture.arrows, picture.start) == (620, (), (), None)


def test_a_lone_state_is_central_and_needs_no_first_state():
    picture = lay_out(Machine(states=(State("Idle"),)), 620, 250)
    assert (picture.nodes[0].x, picture.nodes[0].y, picture.start) == (310, 125, None)


@pytest.mark.parametrize("panel", [(0, 0), (200, 70), (2000, 30)])
def test_a_hopeless_panel_gets_a_larger_picture(panel):
    picture = lay_out(PLAYER, *panel)
    assert picture.height > panel[1]
    assert faults(picture) == []
