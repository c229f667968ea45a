import pytest
from msgspec.structs import replace

from tests.layout.faults import faults, overlaps
from tests.layout.samples import DUCK, FIXED, PLAYER, STAR, graph_of
from visualizer.layout import lay_out
from visualizer.model.machine import Edge, State


def centres(picture):
    return [(node.x, node.y) for node in picture.nodes]


def test_the_same_graph_keeps_its_picture():
    picture = lay_out(PLAYER, 620, 250)
    assert lay_out(PLAYER, 620, 250, picture) == picture


def test_a_learnt_edge_moves_nothing():
    before = lay_out(STAR, 620, 250)
    graph = replace(STAR, edges=(*STAR.edges, Edge("Idle", "Walk", learnt=True)))
    after = lay_out(graph, 620, 250, before)
    assert (after.nodes, len(after.arrows), faults(after)) == (before.nodes, 5, [])


def test_only_a_new_state_is_placed():
    before = lay_out(PLAYER, 620, 270)
    after = lay_out(DUCK, 620, 270, before)
    assert (after.nodes[:3], after.nodes[3].name, faults(after)) == (before.nodes, "Duck", [])


def test_a_removed_state_leaves_the_others_alone():
    before = lay_out(DUCK, 620, 250)
    assert lay_out(PLAYER, 620, 250, before).nodes == before.nodes[:3]


def test_a_resize_keeps_the_shape_and_can_be_undone():
    first = lay_out(PLAYER, 620, 250)
    zoomed = lay_out(PLAYER, 600, 430, first)
    idle, walk, jump = zoomed.nodes
    assert idle.y == walk.y < 100 < 330 < jump.y
    assert (jump.x, idle.x + walk.x) == pytest.approx((300, 600), abs=0.02)
    back = lay_out(PLAYER, 620, 250, lay_out(PLAYER, 400, 190, zoomed))
    assert centres(back) == [pytest.approx(centre, abs=0.1) for centre in centres(first)]


def test_states_that_would_collide_are_nudged_apart():
    picture = lay_out(PLAYER, 1200, 700)
    idle, walk, jump = picture.nodes
    close = replace(picture, nodes=(idle, replace(walk, x=idle.x + 120), jump))
    assert overlaps(close) == []
    assert overlaps(lay_out(PLAYER, 400, 190, close)) == []


def test_a_picture_that_scrolls_stays_put_when_a_state_is_added():
    graph = FIXED["tcp"]
    before = lay_out(graph, 400, 190)
    edges = (*graph.edges, Edge("CLOSED", "BROKEN", "error"))
    grown = replace(graph, states=(*graph.states, State("BROKEN")), edges=edges)
    after = lay_out(grown, 400, 190, before)
    assert before.width > 400
    assert (after.nodes[:-1], overlaps(after)) == (before.nodes, [])


def test_a_picture_of_other_states_is_ignored():
    other = lay_out(graph_of("A B", []), 400, 190)
    assert lay_out(PLAYER, 620, 250, other) == lay_out(PLAYER, 620, 250)
