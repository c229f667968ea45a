"""Carries the nodes of an earlier picture over to a new one, and places only the new nodes."""

import numpy as np
from msgspec.structs import replace

from visualizer.layout.annealing import Annealer
from visualizer.layout.candidates import inner_area
from visualizer.layout.geometry import Array, stretch
from visualizer.layout.overlaps import separated
from visualizer.layout.sized_graph import SizedGraph
from visualizer.model.picture import Picture


def kept(graph: SizedGraph, panel: complex, keep: Picture) -> tuple[SizedGraph, Array] | None:
    """Lay `graph` out, reusing the node positions of the earlier picture `keep`.

    Return the graph, which may take that picture's size, and the layout. Return None if no node
    is the same, or if the boxes no longer fit round the nodes.
    """
    old_size = complex(keep.width, keep.height)
    old = np.array([complex(node.x, node.y) for node in keep.nodes])
    new = [node for node in graph.nodes if all(n.name != graph.names[node] for n in keep.nodes)]
    if len(new) == len(graph.nodes):
        return None
    in_place = old_size == panel or (graph.size != panel and _suits(old_size, graph.size, panel))
    if in_place:
        graph = _sized_like(graph, keep)
    else:
        old = _resized(old, keep, graph)
    centres = dict(zip((node.name for node in keep.nodes), old, strict=True))
    layout = np.array([centres.get(name, graph.size / 2) for name in graph.texts])
    if not in_place:
        layout = graph.clamped(layout)
    if new:
        Annealer(graph).add(layout[:, None], new)
    roomy, apart = separated(graph, layout)
    boxes_clash = roomy is not graph or (in_place and not np.allclose(apart, layout))
    return None if graph.boxes and boxes_clash else (roomy, apart)


def _suits(old: complex, needed: complex, panel: complex) -> bool:
    """Whether the picture size `old` can be reused for a graph that needs the size `needed`.

    It must be at least as wide and tall as `panel`, and have roughly the area of `needed`.
    """
    covers = old.real >= panel.real and old.imag >= panel.imag
    return covers and 0.6 <= old.real * old.imag / (needed.real * needed.imag) <= 2.5


def _sized_like(graph: SizedGraph, keep: Picture) -> SizedGraph:
    size = complex(max(keep.width, graph.size.real), max(keep.height, graph.size.imag))
    # Names change size only when many more states have come.
    name_size = keep.name_size if keep.name_size <= graph.name_size + 2 else graph.name_size
    shown = {node.name: node.text for node in keep.nodes}
    texts = {name: shown.get(name, text) for name, text in graph.texts.items()}
    return replace(graph, size=size, name_size=name_size, texts=texts)


def _resized(centres: Array, keep: Picture, graph: SizedGraph) -> Array:
    """Move node centres from the picture `keep` to the matching points in `graph`'s picture.

    Margins do not scale, so resizing back restores the centres.
    """
    halves = np.array([complex(node.width, node.height) / 2 for node in keep.nodes])
    old_corner, old_span = inner_area(halves, complex(keep.width, keep.height))
    corner, span = inner_area(graph.halves, graph.size)
    scale = complex(span.real / old_span.real, span.imag / old_span.imag)
    return corner + stretch(centres - old_corner, scale)
