import json
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from msgspec.structs import replace

from tests.helpers import need
from tests.layout.samples import FIXED, MENUS, NESTED, PLAYER, STAR, graph_of
from visualizer.layout import lay_out
from visualizer.layout.formats import to_dot, to_json, to_mermaid
from visualizer.model.machine import ANY, Edge, Machine, Span

MERMAID = Path(__file__).parent / "mermaid"
AWKWARD = [
    *('say "hi"', "it's", "back\\slash\\", "\\N \\n \\l", "two\nlines", "<b>bold</b>", "a<br>b"),
    *("%% note", "%%{init: {}}%%", "a; b", "a: b", "a:::b", "#1", "#35;", "&amp;", "&#60;"),
    *("a --> b", "a -> b", "[*]", "{ a | b }", "<<fork>>", "[[choice]]", "style x:#f00;"),
    *("end", "state", "node", "note", "graph", "start", "s0", "x as y", "direction TB"),
    *("**a**", "_a_", "__init__", "a_b_c", "`a`", "- a", "1. a", "---", "$$x$$", "fa:fa-car"),
    *("[a](b)", "www.example.com", "hp < 20 and x >= 1", "待機", "ジャンプ、落下", "Größe"),
]
HOSTILE = graph_of(AWKWARD, [(AWKWARD[0], text, text) for text in AWKWARD[1:]])
HOSTILE_BOXES = graph_of(
    [f"in{number}" for number in range(len(AWKWARD))],
    [],
    **{text: f"in{number}" for number, text in enumerate(AWKWARD)},
)
SHAPES = graph_of(
    "Idle Walk Alone",
    [
        ("Idle", "Walk", "left"),
        ("Idle", "Walk", "right"),
        ("Walk", "Walk", "step"),
        ("Walk", "Walk", "stumble"),
        ("Walk", "Idle", ""),
        (ANY, "Idle", "reset"),
    ],
)


def run(command, text):
    done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", timeout=120)
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return done.stdout


def drawn_by_dot(graph):
    """Each node's text by its id, and each edge as (ends, text, dashed)."""
    need(shutil.which("dot"), "Graphviz is not installed")
    nodes, edges = {}, []
    for group in ElementTree.fromstring(run(["dot", "-Tsvg"], to_dot(graph))).iterfind(".//{*}g"):
        title = group.findtext("{*}title")
        text = "\n".join(line.text for line in group.iterfind("{*}text"))
        if group.get("class") in ("node", "cluster"):
            nodes[title] = text
        elif group.get("class") == "edge":
            edges.append((title, text, "stroke-dasharray" in group.find("{*}path").attrib))
    return nodes, sorted(edges)


@pytest.fixture(scope="module")
def drawn_by_mermaid():
    installed = shutil.which("node") and (MERMAID / "node_modules/mermaid").is_dir()
    need(installed, "needs node, and: npm install --prefix tests/layout/mermaid")
    graphs = (HOSTILE, HOSTILE_BOXES, SHAPES, NESTED, MENUS, Machine())
    results = run(["node", MERMAID / "read.js"], json.dumps([to_mermaid(g) for g in graphs]))
    return dict(zip(graphs, json.loads(results), strict=True))


def test_json_has_the_graph_and_its_layout():
    graph = replace(STAR, unresolved=(Span("a.py", 7, 0, 7, 4), Span("a.py", 7, 9, 7, 12)))
    picture = lay_out(graph, 640, 360)
    value = json.loads(to_json(graph, picture))
    assert value["initial"] == "Idle"
    assert value["states"] == [
        {"name": n.name, "parent": None, "x": n.x, "y": n.y, "width": n.width, "height": n.height}
        for n in picture.nodes
    ]
    assert [state["name"] for state in value["states"]] == ["Idle", "Walk", "Run", "Attack", "*"]
    assert value["edges"][1] == {"from": "*", "to": "Walk", "label": "axis"}
    assert value["unresolved"] == [{"file": "a.py", "line": 7}]
    assert (value["width"], value["height"], value["name_size"]) == (640, 360, 22)


def test_json_of_an_empty_graph():
    value = json.loads(to_json(Machine(), lay_out(Machine(), 640, 360)))
    assert (value["initial"], value["states"], value["edges"]) == (None, [], [])


def test_json_shrinks_a_picture_that_outgrew_its_panel():
    picture = lay_out(FIXED["tcp"], 320, 200)
    assert picture.width > 320
    for state in json.loads(to_json(FIXED["tcp"], picture, (320, 200)))["states"]:
        assert state["width"] / 2 <= state["x"] <= 320 - state["width"] / 2
        assert state["height"] / 2 <= state["y"] <= 200 - state["height"] / 2


def test_ordinary_mermaid_is_readable():
    lines = to_mermaid(PLAYER).splitlines()
    assert lines[:3] == ["stateDiagram-v2", "    direction LR", '    state "Idle" as s0']
    assert lines[-1] == "    s2 --> s0 : grounded, not moving"


def test_mermaid_draws_any_text_as_it_stands(drawn_by_mermaid):
    drawn = drawn_by_mermaid[HOSTILE]
    assert drawn["states"] == {f"s{number}": text for number, text in enumerate(AWKWARD)}
    assert sorted(drawn["labels"]) == sorted(AWKWARD[1:])


def test_mermaid_draws_every_edge(drawn_by_mermaid):
    drawn = drawn_by_mermaid[SHAPES]
    assert drawn["states"] == {"s0": "Idle", "s1": "Walk", "s2": "Alone", "s3": "any state"}
    ends = [">".join(edge) for edge in drawn["edges"]]
    assert ends == ["root_start>s0", "s0>s1", "s0>s1", "s1>s0", "s3>s0", "s1>s1"]
    assert sorted(drawn["labels"]) == ["left", "reset", "right", "step\nstumble"]


def test_mermaid_draws_an_empty_graph(drawn_by_mermaid):
    assert drawn_by_mermaid[Machine()] == {"states": {}, "parents": {}, "edges": [], "labels": []}


def test_dot_draws_any_text_as_it_stands():
    nodes, edges = drawn_by_dot(HOSTILE)
    assert nodes == {"start": ""} | {f"s{number}": text for number, text in enumerate(AWKWARD)}
    assert sorted(text for _, text, _ in edges) == sorted(["", *AWKWARD[1:]])


def test_dot_draws_every_edge_and_dashes_the_learnt():
    learnt = Edge("Walk", "Alone", learnt=True)
    nodes, edges = drawn_by_dot(replace(SHAPES, edges=(*SHAPES.edges, learnt)))
    assert nodes == {"start": "", "s0": "Idle", "s1": "Walk", "s2": "Alone", "s3": "any state"}
    assert edges == [
        ("s0->s1", "left", False),
        ("s0->s1", "right", False),
        ("s1->s0", "", False),
        ("s1->s1", "step", False),
        ("s1->s1", "stumble", False),
        ("s1->s2", "", True),
        ("s3->s0", "reset", False),
        ("start->s0", "", False),
    ]


def test_dot_spells_out_control_characters():
    nodes, _ = drawn_by_dot(graph_of(["a\0\x1bb\ud800"], []))
    assert nodes["s0"] == "a\\x00\\x1bb\\ud800"


def test_dot_draws_an_empty_graph():
    assert drawn_by_dot(Machine()) == ({}, [])


def test_json_lists_a_superstate_with_its_box():
    picture = lay_out(NESTED, 640, 360)
    states = {state["name"]: state for state in json.loads(to_json(NESTED, picture))["states"]}
    assert {name: s["parent"] for name, s in states.items() if s["parent"]} == NESTED.parents
    alive = picture.boxes[0]
    assert list(states["Alive"].values()) == [
        "Alive",
        None,
        alive.x,
        alive.y,
        alive.width,
        alive.height,
    ]


def test_json_keeps_ways_back_apart_from_edges_and_states():
    value = json.loads(to_json(MENUS, lay_out(MENUS, 640, 360)))
    assert [state["name"] for state in value["states"]] == ["Title", "Play", "Pause", "Options"]
    assert value["edges"][:2] == [
        {"from": "Title", "to": "Play", "label": "action pressed"},
        {"from": "Play", "to": "Pause", "label": "down pressed", "push": True},
    ]
    assert value["returns"] == [
        {"from": "Pause", "label": "jump pressed"},
        {"from": "Options", "label": "done"},
    ]


def test_mermaid_keeps_the_nesting(drawn_by_mermaid):
    drawn = drawn_by_mermaid[NESTED]
    names = drawn["states"]
    assert {
        names[inner]: names[outer] for inner, outer in drawn["parents"].items()
    } == NESTED.parents
    assert sorted(drawn["labels"]) == sorted(edge.label for edge in NESTED.edges)


def test_a_superstates_name_stays_text(drawn_by_mermaid):
    names = {state.name for state in HOSTILE_BOXES.states}
    assert set(drawn_by_mermaid[HOSTILE_BOXES]["states"].values()) == names
    assert set(drawn_by_dot(HOSTILE_BOXES)[0].values()) == names | {""}


def test_mermaid_shows_pushes_and_ways_back(drawn_by_mermaid):
    drawn = drawn_by_mermaid[MENUS]
    assert (drawn["states"]["s4"], drawn["edges"][-1]) == ("back", ["s3", "s4"])
    assert {"down pressed (push)", "push"} < set(drawn["labels"])


def test_dot_keeps_the_nesting_and_cuts_shared_edges_at_the_rim():
    nodes, edges = drawn_by_dot(NESTED)
    assert (nodes["cluster_s5"], nodes["cluster_s6"]) == ("Alive", "OnGround")
    assert sorted(text for _, text, _ in edges if text) == sorted(e.label for e in NESTED.edges)
    lines = to_dot(NESTED).splitlines()
    assert "        subgraph cluster_s6 {" in lines
    assert '    s1 -> s2 [label="jump", ltail=cluster_s6, minlen=2]' in lines
    assert '    s2 -> s0 [label="landed", lhead=cluster_s6, minlen=2]' in lines


def test_dot_shows_pushes_and_ways_back():
    nodes, edges = drawn_by_dot(MENUS)
    assert nodes["s4"] == "back"
    assert {("s2->s3", "push", False), ("s3->s4", "done", False)} < set(edges)
    assert to_dot(MENUS).count("arrowhead=normalnormal") == 2
