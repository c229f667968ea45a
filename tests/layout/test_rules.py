"""What holds for every picture, on the fixed graphs and on seeded ones."""

import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from tests.layout.faults import crossings, doubtful_labels, faults, overlaps, rim_gap
from tests.layout.samples import FIXED, graph_of, seeded
from visualizer.layout import lay_out


@cache
def fixed(name):
    return lay_out(FIXED[name], 640, 360)


@pytest.mark.parametrize("name", FIXED)
def test_nothing_covers_anything(name):
    assert faults(fixed(name)) == []


@pytest.mark.parametrize("name", FIXED)
def test_a_label_is_plainly_its_own_edges(name):
    clear = [arrow for arrow in fixed(name).arrows if arrow.label]
    assert doubtful_labels(fixed(name), clear) == []


def test_no_more_crossings_than_graphviz():
    assert sum(crossings(fixed(name)) for name in FIXED) <= 13
    assert sum(crossings(fixed(name)) for name in FIXED if len(FIXED[name].states) <= 20) <= 6


@pytest.mark.parametrize("name", [name for name in FIXED if len(FIXED[name].states) <= 20])
def test_up_to_twenty_states_fit_the_panel_legibly(name):
    picture = fixed(name)
    assert (picture.width, picture.height) == (640, 360)
    assert picture.name_size >= (18 if len(FIXED[name].states) <= 12 else 14)


def test_fifty_states_get_a_larger_picture():
    picture = fixed("generated50")
    assert picture.width > 640 and picture.height > 360
    assert picture.name_size == 16


@pytest.mark.parametrize("name", FIXED)
def test_each_edge_runs_from_its_source_to_its_target(name):
    picture = fixed(name)
    nodes = {node.name: node for node in picture.nodes}
    assert tuple(arrow.edge for arrow in picture.arrows) == FIXED[name].edges
    for arrow in picture.arrows:
        assert 3 <= rim_gap(arrow.points[0], nodes[arrow.edge.source]) <= 9
        assert 3 <= rim_gap(arrow.points[-1], nodes[arrow.edge.target]) <= 9


def test_a_picture_is_crowded_only_if_its_labels_lack_room():
    assert fixed("platformer12").crowded
    assert not fixed("heroine").crowded


@pytest.mark.parametrize(("seed", "states"), list(enumerate([4, 5, 6, 8, 12, 16, 20, 30])))
def test_the_rules_hold_on_other_graphs(seed, states):
    picture = lay_out(seeded(seed, states), 640, 360)
    assert faults(picture) == []
    assert crossings(picture) <= states // 5


def test_long_names_stay_whole():
    names = [f"WaitingForPlayerInput{number}" for number in range(12)]
    picture = lay_out(graph_of(names, zip(names, names[1:], strict=False)), 640, 360)
    assert ([node.text for node in picture.nodes], faults(picture)) == (names, [])


def test_the_most_states_allowed_do_not_overlap():
    picture = lay_out(seeded(0, 200), 640, 360)
    assert (len(picture.nodes), overlaps(picture)) == (201, [])


def test_another_process_draws_the_same_picture():
    code = (
        "from tests.layout.samples import FIXED;"
        "from visualizer.layout import lay_out;"
        "print(ascii([lay_out(FIXED[name], 640, 360) for name in ('heroine', 'platformer12')]))"
    )
    root, env = Path(__file__).parents[2], {**os.environ, "PYTHONHASHSEED": "123"}
    output = subprocess.check_output([sys.executable, "-c", code], cwd=root, env=env, text=True)
    assert output.strip() == ascii([fixed("heroine"), fixed("platformer12")])
