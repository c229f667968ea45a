"""Turns a machine into a picture that fits a panel, the same every time.

sizing, sized_graph, wrapping    how large the names, the labels and the picture are
candidates                       layouts from networkx: a centre for each node
placement, score                 the boxes and links that follow, and how bad they are
annealing, overlaps, keeping     moving nodes: out of a tangle, apart, or to their old ones
routes, ports, loops             the lines
label_positions, labels          the labels
drawing                          lines and labels together, and how bad they are
"""

import numpy as np

from visualizer.layout.annealing import untangled
from visualizer.layout.candidates import SMALL, levelled_layouts, networkx_shapes, rough_layouts
from visualizer.layout.drawing import cost_of_labels, draw
from visualizer.layout.keeping import kept
from visualizer.layout.labels import Labelling
from visualizer.layout.overlaps import separated
from visualizer.layout.score import Scorer
from visualizer.layout.sized_graph import SizedGraph
from visualizer.layout.sizing import NAME_SIZES, short_name, sized
from visualizer.model.machine import Machine
from visualizer.model.picture import Arrow, Label, Node, Picture, Point, SuperstateBox

_EDGES_DRAWN = 80
"""The most edges to draw in full, summed over the layouts that are compared."""
_NO_FAULTS = 1000
"""The scorer's strictness in the final choice, so high that good labels never excuse an overlap."""


def lay_out(machine: Machine, width: float, height: float, keep: Picture | None = None) -> Picture:
    """Lay a machine out in a panel. States that are in the earlier picture `keep` stay in place."""
    if not machine.states and not machine.edges:
        return Picture(width, height, NAME_SIZES[0], (), (), None, False)
    panel = complex(max(width, 1), max(height, 1))
    graph = sized(machine, panel)
    old = kept(graph, panel, keep) if keep else None
    return _picture(draw(*old) if old else _best_drawing(graph))


def _best_drawing(graph: SizedGraph) -> Labelling:
    scorer, shapes, layouts = Scorer(graph, strictness=1), networkx_shapes(graph), []
    finalists = int(np.clip(_EDGES_DRAWN // max(len(graph.ends), len(graph.nodes)), 2, 8))
    if len(graph.nodes) <= SMALL and not graph.boxes:
        layouts = list(scorer.best(levelled_layouts(graph, shapes), finalists).T)
    if not layouts or scorer.tangled(np.array(layouts).T).any(axis=0).all():
        layouts = [*layouts[:2], *untangled(graph, rough_layouts(graph, shapes), finalists).T]
    scorer.strictness = _NO_FAULTS
    scores = scorer.total(np.array(layouts).T)
    best, least = None, np.inf
    for number in np.argsort(scores, kind="stable"):
        # Lines and labels only add to the score, so a layout that is already behind has lost.
        if scores[number] < least:
            drawing = draw(*separated(graph, layouts[number]))
            if (cost := scores[number] + cost_of_labels(drawing)) < least:
                best, least = drawing, cost
    assert best
    return best


def _picture(labelling: Labelling) -> Picture:
    lines, labels = labelling.drawing, labelling.by_edge()
    graph, parents = lines.graph, lines.graph.machine.parents

    def rect(part: int) -> tuple[float, float, float, float]:
        return *_point(lines.placement.centres[part]), *_point(2 * lines.placement.halves[part])

    def box(part: int) -> SuperstateBox:
        name = graph.names[part]
        title = Label((short_name(name),), *rect(part + len(graph.boxes)))
        return SuperstateBox(name, title, *rect(part), parents.get(name))

    nodes = tuple(
        Node(name, text, *rect(node), parents.get(name))
        for node, (name, text) in enumerate(graph.texts.items())
    )
    arrows = tuple(
        Arrow(edge, tuple(map(_point, lines.lines[number].tolist())), labels.get(number))
        for number, edge in enumerate(graph.machine.edges)
    )
    start = (_point(lines.marker[0]), _point(lines.marker[-1])) if len(lines.marker) else None
    boxes = tuple(map(box, reversed(graph.boxes)))
    size = graph.size.real, graph.size.imag
    return Picture(*size, graph.name_size, nodes, arrows, start, labelling.crowded, boxes)


def _point(point: complex) -> Point:
    return round(float(point.real), 2), round(float(point.imag), 2)
