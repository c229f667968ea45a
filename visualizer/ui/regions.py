"""Where the panels go, at any size and zoom."""

from msgspec import Struct

from visualizer.ui.shapes import Rect
from visualizer.ui.subject import Subject

GAP = 8
HEADER, CONTROLS = 42, 36
LARGE_TEXT = 1.25
SMALLEST = (800, 560)
"""The size in points below which a window shrinks everything."""
TWO_PANES = 1260
"""The width at which two files of 60 columns fit side by side."""
PANE = 626
"""The width of a code pane that fits a file of 60 columns."""
USUAL, ROOMY = (1280, 720), (1600, 900)
"""Two window sizes, in points. In a window larger than `ROOMY`, everything is magnified."""
TOP = 295
"""The height that is enough for the stages and the graph. Any more goes to the code."""
NARROWEST_GRAPH = 340


class Regions(Struct, frozen=True):
    """The rectangle of each panel."""

    header: Rect
    stages: tuple[Rect, ...]
    graph: Rect | None
    code: tuple[Rect, ...]
    """The code panes: one for each side, or one for the followed side alone."""
    caption: Rect
    timeline: Rect | None
    controls: Rect
    notes: Rect | None = None
    classes: Rect | None = None
    choices: Rect | None = None
    verdict: Rect | None = None
    stacked_graphs: int = 0
    """The most graphs to draw one above another, or 0 to draw them side by side."""

    @property
    def panels(self) -> tuple[Rect, ...]:
        others = (
            None if self.stacked_graphs else self.graph,
            self.notes,
            self.classes,
            self.verdict,
        )
        return (*self.stages, *self.code, *filter(None, others))


def scale_for(size: tuple[int, int], density: float, large_text: bool) -> float:
    """The pixels per point for a window of `size`. `density` is the screen's pixel ratio."""
    width, height = size
    across, down = USUAL if large_text else ROOMY
    scale = max(density, min(width / across, height / down)) * (LARGE_TEXT if large_text else 1)
    return min(scale, width / SMALLEST[0], height / SMALLEST[1])


def arrange(
    whole: Rect,
    sides: int,
    zoom: str | None,
    caption: float,
    timeline: float,
    subject: Subject = frozenset(),
    large_text: bool = False,
) -> Regions:
    """Divide the window among its panels. `caption` and `timeline` are heights.

    With `large_text`, panels that are not in `subject` may be left out.
    """
    width = whole.width - 2 * GAP
    needs_room = zoom == "code" or subject in ({"code"}, {"code", "stage", "graph"})
    timeline = 0 if large_text and needs_room else timeline
    controls = Rect(GAP, whole.height - CONTROLS, width, CONTROLS)
    band = Rect(GAP, controls.y - timeline, width, timeline)
    words = Rect(GAP, band.y - caption, width, caption)
    body = Rect(GAP, HEADER, width, words.y - HEADER)

    stages: tuple[Rect, ...] = ()
    code: tuple[Rect, ...] = ()
    graph = None
    is_wide = whole.width >= TWO_PANES
    is_tight = large_text or (sides > 1 and not is_wide)
    if zoom == "code" or (large_text and subject == {"code"}):
        code = _columns(body, sides) if is_wide else _rows(body, sides)
    elif zoom == "stage":
        left, graph = _split(body, 0.6)
        stages = _columns(left, sides)
    elif zoom == "graph":
        left, graph = _split(body, 0.3)
        stages = _rows(left, sides)
    elif is_tight and "code" in subject:
        left, right = _split(body, max((PANE + GAP / 2) / width, 0.5))
        code = _rows(left, sides)
        if "graph" not in subject or right.width < NARROWEST_GRAPH:
            stages = _rows(right, sides)
        elif "stage" in subject:
            top = right._replace(height=round(right.height * 0.45))
            stages = _columns(top, sides)
            graph = right._replace(y=top.bottom + GAP, height=right.height - top.height - GAP)
        else:
            graph = right
    elif large_text:
        left, graph = _split(body, 0.45)
        stages = _columns(left, sides)
    else:
        height = min(max(body.height * 0.55, 270), max(body.height * 0.42, TOP), body.height - 142)
        top = body._replace(height=round(height))
        left, graph = _split(top, 0.5 if is_wide else 0.45)
        stages = _columns(left, sides)
        below = Rect(GAP, top.bottom + GAP, width, body.bottom - top.bottom - GAP)
        code = _columns(below, sides if is_wide else 1)
    header = Rect(0, 0, whole.width, HEADER)
    return Regions(header, stages, graph, code, words, band if timeline else None, controls)


def two_panes(rect: Rect) -> tuple[Rect, ...]:
    """Divide `rect` between two panes of code: side by side, if there is room."""
    return _columns(rect, 2) if rect.width + 2 * GAP >= TWO_PANES else _rows(rect, 2)


def _split(rect: Rect, share: float) -> tuple[Rect, Rect]:
    left = rect._replace(width=round(rect.width * share - GAP / 2))
    return left, Rect(left.right + GAP, rect.y, rect.width - left.width - GAP, rect.height)


def _columns(rect: Rect, count: int) -> tuple[Rect, ...]:
    width = (rect.width - GAP * (count - 1)) / count
    return tuple(rect._replace(x=rect.x + n * (width + GAP), width=width) for n in range(count))


def _rows(rect: Rect, count: int) -> tuple[Rect, ...]:
    height = (rect.height - GAP * (count - 1)) / count
    return tuple(rect._replace(y=rect.y + n * (height + GAP), height=height) for n in range(count))
