"""Makes room among the usual panels for a page's notes, a question's choices, and the classes."""

from msgspec.structs import replace

from visualizer.course.classroom import Classroom
from visualizer.ui.frame import Frame
from visualizer.ui.panels.choices import height as height_of_choices
from visualizer.ui.regions import GAP, PANE, Regions, arrange, two_panes
from visualizer.ui.shapes import Rect
from visualizer.ui.subject import subject_of

VERDICT = 176
"""The height of the panel that shows the verdict on a refactoring step."""


def arrange_page(
    room: Classroom, frame: Frame, large_text: bool, whole: Rect, caption: float, timeline: float
) -> Regions:
    """The regions for the current page. `caption` and `timeline` are heights."""
    zoom = room.zoom
    page = frame.page.slide.page if frame.page.slide else None
    choices = height_of_choices(frame.page, whole.width - 2 * GAP)
    has_notes = bool(page and page.has_notes)
    takes_all = zoom in ("classes", "step") or (zoom == "notes" and has_notes)
    usual = "code" if takes_all else None if zoom == "notes" else zoom
    sides, words_height = len(room.run.sides), caption + choices
    timeline = 0 if takes_all and zoom != "classes" else timeline
    subject = subject_of(room, frame.page)
    regions = arrange(whole, sides, usual, words_height, timeline, subject, large_text)
    if choices:
        words = regions.caption._replace(height=caption)
        below = words._replace(y=words.bottom, height=choices)
        regions = replace(regions, caption=words, choices=below)
    if zoom == "step":
        return _with_step(regions)
    if zoom == "classes":
        return replace(regions, code=(), classes=joined(regions.code))
    # Another zoom than the page's own is the teacher's way to see what the notes cover.
    if not page or not has_notes or zoom != page.zoom or room.pick != page.state:
        return regions
    if regions.code and page.listing and page.side:
        code, listing = two_panes(joined(regions.code))
        return replace(regions, code=(code,), notes=listing)
    if regions.code:
        return replace(regions, code=(), notes=joined(regions.code))
    if zoom == "graph" and regions.stages:
        return replace(regions, stages=(), notes=joined(regions.stages))
    return replace(regions, graph=None, notes=regions.graph)


def _with_step(regions: Regions) -> Regions:
    """Rearrange `regions` for a page that shows a refactoring step.

    The diff goes on the left, and the verdict above the graph on the right.
    """
    body = joined(regions.code)
    diff = body._replace(width=min(max(PANE, (body.width - GAP) // 2), body.width * 0.66))
    verdict = Rect(diff.right + GAP, body.y, body.width - diff.width - GAP, VERDICT)
    graph = verdict._replace(y=verdict.bottom + GAP, height=body.height - VERDICT - GAP)
    return replace(regions, code=(diff,), verdict=verdict, graph=graph)


def joined(rects: tuple[Rect, ...]) -> Rect:
    first, last = rects[0], rects[-1]
    return Rect(first.x, first.y, last.right - first.x, last.bottom - first.y)
