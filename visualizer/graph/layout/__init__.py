"""Turns a graph into a picture that fits a panel, the same every time."""

from dataclasses import replace
from typing import NamedTuple

from visualizer.graph.layout.figures import figures
from visualizer.graph.layout.geometry import Array
from visualizer.graph.layout.keeping import kept
from visualizer.graph.layout.labels import Labelling, place_labels
from visualizer.graph.layout.loops import add_loops, start_marker
from visualizer.graph.layout.routes import routes
from visualizer.graph.layout.score import Scorer, overlapping, pierced
from visualizer.graph.layout.search import search
from visualizer.graph.layout.sheet import MOST_LABELS, Sheet, sheet_for
from visualizer.graph.layout.spots import Ground
from visualizer.graph.model import Graph
from visualizer.graph.picture import Arrow, Node, Picture, Point

_UNCLEAR = 16.0
"""The cost at which a label no longer plainly belongs to its edge."""


class _Draft(NamedTuple):
    ground: Ground
    labelling: Labelling
    cost: float


def lay_out(graph: Graph, width: float, height: float, keep: Picture | None = None) -> Picture:
    """The states that `keep` has stay where they are in it."""
    if not graph.states and not graph.edges:
        return Picture(width, height, 22, (), (), None, False)
    panel = complex(max(width, 1), max(height, 1))
    sheet = sheet_for(graph, panel)
    if keep and any(node.name in sheet.names for node in keep.nodes):
        sheet, centres = kept(sheet, panel, keep)
        layouts = [centres]
    else:
        layouts = figures(sheet, 4)
        if len(sheet.names) > 5 or len(sheet.edges) > MOST_LABELS:
            layouts.append(search(sheet))
    drafts = [_draft(sheet, centres, 1.0) for centres in layouts]
    best = min(drafts, key=lambda draft: draft.cost)
    crowded = len(sheet.edges) > MOST_LABELS
    if not crowded and best.labelling.worst > 4:
        best = min(best, _draft(sheet, best.ground.centres, 1.5), key=lambda draft: draft.cost)
    labelling = best.labelling
    if labelling.worst > _UNCLEAR:
        crowded = True
        labelling = place_labels(best.ground, crowded, True)
    return _picture(best.ground, labelling, crowded)


def _draft(sheet: Sheet, centres: Array, swell: float) -> _Draft:
    lines = routes(sheet, centres, swell)
    marker = start_marker(sheet, centres, lines)
    add_loops(sheet, centres, lines, marker)
    ground = Ground(sheet, centres, lines, marker)
    labelling = place_labels(ground, len(sheet.edges) > MOST_LABELS, False)
    scorer = Scorer(sheet)
    scorer.strictness = 1000
    return _Draft(
        ground,
        labelling,
        scorer.total(centres[:, None])[0]
        + min(labelling.cost, 100) * (0.01 if len(sheet.edges) > MOST_LABELS else 1),
    )


def _picture(ground: Ground, labelling: Labelling, crowded: bool) -> Picture:
    sheet = ground.sheet
    nodes = tuple(
        Node(name, text, *_point(centre), 2 * half.real, 2 * half.imag)
        for name, text, centre, half in zip(
            sheet.names, sheet.texts, ground.centres.tolist(), sheet.halves.tolist(), strict=True
        )
    )
    arrows = tuple(
        Arrow(edge, tuple(map(_point, line)), labelling.labels.get(number))
        for number, (edge, line) in enumerate(zip(sheet.edges, ground.lines.tolist(), strict=True))
    )
    marker = ground.marker.tolist()
    start = (_point(marker[0]), _point(marker[-1])) if marker else None
    return Picture(sheet.size.real, sheet.size.imag, sheet.name_size, nodes, arrows, start, crowded)


def _point(point: complex) -> Point:
    return round(point.real, 2), round(point.imag, 2)
