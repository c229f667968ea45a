"""A machine as text: JSON for programs, Mermaid and DOT for slides and handouts."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence

from visualizer.errors import printable
from visualizer.model.machine import BACK, Edge, Machine, Place
from visualizer.model.picture import PSEUDO_NODES, Picture, label_text

_MERMAID_SYNTAX = re.compile(
    r"""
      [^\w ,.()=!?/+'-]           # all but the few marks that mean nothing inside a line
    | ^[\W\d_]                    # a list item, in Markdown
    | (?<![^\W_])_ | _(?![^\W_])  # emphasis, which an underscore inside a word is not
    | (?<=direction)\ | \ $       # "direction LR" is a statement wherever it stands
    | (?<=www)\.                  # a link
    """,
    re.VERBOSE | re.IGNORECASE,
)


def to_json(
    machine: Machine,
    picture: Picture,
    panel: tuple[float, float] | None = None,
    machines: Sequence[Machine] = (),
) -> str:
    """A machine and its picture as JSON, scaled down if the picture is larger than `panel`.

    `machines` lists all the machines in the program.
    """
    width, height = panel or (picture.width, picture.height)
    scale = min(1, width / picture.width, height / picture.height)

    def pixels(**lengths: float) -> dict[str, float]:
        return {name: round(length * scale, 2) for name, length in lengths.items()}

    value = {
        "machine": machine.name,
        "machines": [each.name for each in machines or [machine]],
        "initial": machine.initial,
        "states": [
            {"name": part.name, "parent": part.parent}
            | pixels(x=part.x, y=part.y, width=part.width, height=part.height)
            for part in picture.parts
        ],
        "edges": [
            {"from": edge.source, "to": edge.target, "label": edge.text}
            | ({"push": True} if edge.pushes else {})
            for edge in machine.edges
            if edge.target != BACK
        ],
        "returns": [{"from": e.source, "label": e.text} for e in machine.edges if e.target == BACK],
        "unresolved": [{"file": at.file, "line": at.line} for at in unresolved_places(machine)],
        **pixels(width=picture.width, height=picture.height, name_size=picture.name_size),
    }
    return json.dumps(value) + "\n"


def unresolved_places(machine: Machine) -> list[Place]:
    """The source lines of transitions whose source or target is unknown, without duplicates."""
    return list(dict.fromkeys(span.place for span in machine.unresolved))


def to_mermaid(machine: Machine) -> str:
    ids = _ids(machine)

    def states(parent: str | None) -> Iterator[str]:
        yield "direction LR"
        for name in _children(machine, ids, parent):
            state = f'state "{_mermaid_text(_shown(name))}" as {ids[name]}'
            yield from _block(state, states(name)) if name in machine.superstates else [state]

    lines = list(states(None))
    if machine.initial in ids:
        lines.append(f"[*] --> {ids[machine.initial]}")
    for edge in _loops_joined(machine.edges):
        label = f" : {_mermaid_text(text)}" if (text := label_text(edge)) else ""
        lines.append(f"{ids[edge.source]} --> {ids[edge.target]}{label}")
    return "\n".join(["stateDiagram-v2", *_indented(lines), ""])


def to_dot(machine: Machine) -> str:
    ids = _ids(machine)

    def states(parent: str | None) -> Iterator[str]:
        for name in _children(machine, ids, parent):
            label = f"label={_dot_text(_shown(name))}"
            if name in machine.superstates:
                yield from _block(f"subgraph cluster_{ids[name]}", [label, *states(name)])
            else:
                yield f"{ids[name]} [{label}{', shape=plaintext' if name in PSEUDO_NODES else ''}]"

    lines = [
        "rankdir=LR",
        'node [shape=box, style=rounded, fontname="Helvetica"]',
        'edge [fontname="Helvetica"]',
    ]
    if machine.superstates:
        # Without newrank, clusters are ranked apart, and labels between them pile up.
        lines += ["compound=true", "newrank=true"]
        lines.append('graph [style=rounded, labeljust=l, fontname="Helvetica"]')
    lines += states(None)
    if machine.initial in ids:
        first, clip = _dot_end(machine, ids, machine.initial, "lhead")
        lines += ['start [shape=point, width=0.15, label=""]', _dot_line("start", first, clip)]
    for number, edge in enumerate(machine.edges):
        lines += _dot_edge(machine, ids, edge, f"turn{number}")
    return "\n".join([*_block("digraph states", lines), ""])


def _ids(machine: Machine) -> dict[str, str]:
    """Map each state's name to an id for Mermaid or DOT: `s0`, `s1` and so on.

    The name itself might be read as a keyword.
    """
    return {name: f"s{number}" for number, name in enumerate(machine.graph())}


def _children(machine: Machine, names: Iterable[str], parent: str | None) -> list[str]:
    return [name for name in names if machine.parents.get(name) == parent]


def _shown(name: str) -> str:
    return PSEUDO_NODES.get(name, name or " ")


def _block(head: str, lines: Iterable[str]) -> list[str]:
    return [f"{head} {{", *_indented(lines), "}"]


def _indented(lines: Iterable[str]) -> list[str]:
    return [f"    {line}" for line in lines]


def _lines(text: str) -> list[str]:
    return [printable(line) for line in text.split("\n")]


def _loops_joined(edges: tuple[Edge, ...]) -> list[Edge]:
    """Merge each state's self-loops into one edge, since Mermaid 11 draws only the last loop."""
    loops: dict[str, list[str]] = {}
    for edge in edges:
        if edge.source == edge.target:
            loops.setdefault(edge.source, []).append(label_text(edge))
    joined = [Edge(name, name, "\n".join(filter(None, labels))) for name, labels in loops.items()]
    return [edge for edge in edges if edge.source != edge.target] + joined


def _mermaid_text(text: str) -> str:
    return "<br>".join(_MERMAID_SYNTAX.sub(lambda m: f"#{ord(m[0])};", s) for s in _lines(text))


def _dot_edge(machine: Machine, ids: dict[str, str], edge: Edge, turn: str) -> list[str]:
    tail, tail_clip = _dot_end(machine, ids, edge.source, "ltail")
    head, head_clip = _dot_end(machine, ids, edge.target, "lhead")
    dashes = ["style=dashed"] if edge.learnt else []
    leaving = [f"label={_dot_text(label_text(edge))}", *tail_clip]
    arriving = [*head_clip, *dashes, *(["arrowhead=normalnormal"] if edge.pushes else [])]
    is_nested = edge.source in machine.lineage(edge.target) or edge.target in machine.lineage(
        edge.source
    )
    if not (tail_clip or head_clip):
        return [_dot_line(tail, head, leaving + arriving)]
    if not is_nested:
        return [_dot_line(tail, head, [*leaving, *arriving, "minlen=2"])]
    # Graphviz cannot join a cluster to what is inside it, so the edge turns at a point outside.
    return [
        f'{turn} [shape=point, width=0.01, label=""]',
        _dot_line(tail, turn, [*leaving, *dashes, "arrowhead=none"]),
        _dot_line(turn, head, arriving),
    ]


def _dot_end(machine: Machine, ids: dict[str, str], name: str, clip: str) -> tuple[str, list[str]]:
    """Return (DOT node id, edge attributes) for the end of an edge at the state `name`.

    For a superstate, the node is a state inside its cluster, and the attribute `clip` stops the
    edge at the cluster's border.
    """
    node = name
    while node in machine.superstates:
        # Its last state is mostly the rightmost, and so nearest to where an edge leaves.
        node = _children(machine, ids, node)[-1 if clip == "ltail" else 0]
    return ids[node], [] if node == name else [f"{clip}=cluster_{ids[name]}"]


def _dot_line(tail: str, head: str, attributes: list[str]) -> str:
    return f"{tail} -> {head}" + (f" [{', '.join(attributes)}]" if attributes else "")


def _dot_text(text: str) -> str:
    # Graphviz expands entities such as &amp; even in a plain string.
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"' + "\\n".join(line.translate(escapes) for line in _lines(text)) + '"'
