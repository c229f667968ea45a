import math
import pickle
import subprocess
import sys
from functools import cache

import numpy as np
import pytest
from msgspec.structs import replace

from tests.layout.faults import box_faults, drawn_crossings, faults, outside, overlaps, rim_gap
from tests.layout.samples import MENUS, NESTED, PLATFORMER, graph_of, seeded_with_superstates
from visualizer.layout import lay_out
from visualizer.layout.annealing import Annealer
from visualizer.layout.sizing import sized
from visualizer.model.machine import BACK, Edge, State

laid_out = cache(lay_out)


def misplaced_ends(picture):
    """An arrow stops just short of a node, and on the rim of a box."""
    parts = {part.name: part for part in picture.parts}
    return [
        (arrow.edge.source, arrow.edge.target)
        for arrow in picture.arrows
        for name, point in (
            (arrow.edge.source, arrow.points[0]),
            (arrow.edge.target, arrow.points[-1]),
        )
        if abs(rim_gap(point, parts[name]) - (0 if parts[name] in picture.boxes else 6)) > 3
    ]


@pytest.mark.parametrize("panel", [(628, 253), (700, 360)])
@pytest.mark.parametrize("machine", [PLATFORMER, NESTED], ids=["platformer", "nested"])
def test_a_game_with_superstates_fits_with_all_its_labels(machine, panel):
    picture = laid_out(machine, *panel)
    assert (picture.width, picture.height, picture.crowded) == (*panel, False)
    assert (faults(picture), misplaced_ends(picture), drawn_crossings(picture)) == ([], [], 0)
    assert [" ".join(a.label.lines) for a in picture.arrows] == [e.label for e in machine.edges]


@pytest.mark.parametrize("panel", [(628, 239), (881, 480)])
def test_edges_from_two_boxes_do_not_run_into_one_line(panel):
    edges = ["AB", "BA", "AC", "CA", "DE", "DF", ("Left", "D"), ("Right", "A")]
    picture = lay_out(graph_of("A B C D E F", edges, Left="A B C", Right="D E F"), *panel)
    there, back = picture.arrows[-2:]
    assert min(math.dist(p, q) for p in there.points for q in back.points) > 12


def test_boxes_come_outermost_first_and_are_no_nodes():
    picture = laid_out(NESTED, 640, 360)
    assert [box.title.lines for box in picture.boxes] == [("Alive",), ("OnGround",)]
    assert [node.name for node in picture.nodes] == ["Idle", "Walk", "Jump", "Hurt", "Dead"]
    assert picture.lineage("Walk") == ["Walk", "OnGround", "Alive"]


def test_a_box_can_be_the_first_state_and_either_end_of_an_edge():
    edges = [("Outer", "Outer", "again"), ("A", "Outer", "up"), ("Outer", "Inner", "in")]
    machine = graph_of("A B C", edges, Outer="A Inner", Inner="B")
    picture = lay_out(replace(machine, initial="Outer"), 640, 360)
    assert (faults(picture), misplaced_ends(picture)) == ([], [])
    assert rim_gap(picture.start[1], picture.boxes[0]) == pytest.approx(6, abs=0.1)


@pytest.mark.parametrize(("seed", "states"), list(enumerate([2, 5, 9, 14, 30])))
def test_no_box_overlaps_what_is_not_in_it(seed, states):
    picture = lay_out(seeded_with_superstates(seed, states), 628, 253)
    assert (box_faults(picture), overlaps(picture), outside(picture)) == ([], [], [])


@pytest.mark.parametrize("seed", range(6))
def test_no_label_crosses_a_rim(seed):
    picture = lay_out(seeded_with_superstates(seed, 7), 500, 253)
    for label in filter(None, (arrow.label for arrow in picture.arrows)):
        for box in picture.boxes:
            x, y = 2 * abs(label.x - box.x), 2 * abs(label.y - box.y)
            is_inside = x + label.width <= box.width and y + label.height <= box.height
            assert is_inside or x - label.width > box.width - 1 or y - label.height > box.height - 1


def test_nesting_too_deep_for_the_panel_gets_a_larger_picture():
    levels = {f"Level{number}": f"Level{number + 1}" for number in range(8)}
    picture = lay_out(graph_of("Level8 Out", [("Level0", "Out", "go")], **levels), 628, 253)
    assert picture.height > 253
    assert faults(picture) == []


def test_a_save_moves_no_state():
    before = laid_out(PLATFORMER, 640, 360)
    assert lay_out(PLATFORMER, 640, 360, before) == before
    states = (*PLATFORMER.states, State("Glide", parent="InAir"))
    grown = replace(PLATFORMER, states=states, edges=(*PLATFORMER.edges, Edge("Fall", "Glide")))
    after = lay_out(grown, 640, 360, before)
    assert (after.nodes[:-1], faults(after)) == (before.nodes, [])


@pytest.mark.parametrize("panel", [(900, 500), (600, 330)])
def test_a_resize_keeps_the_order_of_the_states(panel):
    before = laid_out(PLATFORMER, 640, 360)
    after = lay_out(PLATFORMER, *panel, before)
    assert faults(after) == []
    for old, new in zip(before.nodes, after.nodes, strict=True):
        assert (new.x / panel[0], new.y / panel[1]) == pytest.approx(
            (old.x / 640, old.y / 360), abs=0.08
        )


def test_states_move_if_a_new_box_cannot_go_round_them():
    before = lay_out(graph_of("A B C D", ["AB", "BC", "CD", "DA"]), 628, 253)
    after = lay_out(graph_of("A B C D", ["AB", "BC", "CD", "DA"], Across="A C"), 628, 253, before)
    assert (after.width, after.height, faults(after)) == (628, 253, [])


def test_a_way_back_is_a_badge_on_its_state_and_a_push_says_so():
    picture = lay_out(MENUS, 628, 253)
    nodes = {node.name: node for node in picture.nodes}
    assert (list(nodes), faults(picture)) == ([state.name for state in MENUS.states], [])
    backs = [arrow for arrow in picture.arrows if arrow.edge.target == BACK]
    assert backs and all(rim_gap(a.points[-1], nodes[a.edge.source]) < 45 for a in backs)
    labels = [" ".join(arrow.label.lines) for arrow in picture.arrows[:3]]
    assert labels == ["action pressed", "down pressed (push)", "push"]


def test_a_picture_unpickles_without_numpy_or_networkx():
    code = (
        "import pickle, sys; pickle.load(sys.stdin.buffer);"
        "sys.exit('numpy' in sys.modules or 'networkx' in sys.modules)"
    )
    data = pickle.dumps(laid_out(NESTED, 640, 360))
    assert subprocess.run([sys.executable, "-c", code], input=data, check=False).returncode == 0


def test_among_superstates_a_node_that_is_in_no_tangle_is_not_annealed():
    graph = sized(graph_of("A B C D", ["AB", "BC", "CD"], Left="A B", Right="C D"), 1200 + 400j)
    tidy = np.array([[150], [420], [780], [1050]]) + 200j
    assert (Annealer(graph).anneal(tidy.copy(), 1, 5, heat=2.5, strictness=1) == tidy).all()
