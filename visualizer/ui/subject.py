"""Which panels the teacher is talking about, for a window with no room for them all."""

from visualizer.course.classroom import Classroom
from visualizer.course.lesson_file import Page
from visualizer.ui.frame import PageShown

Subject = frozenset[str]
"""The panels that the teacher is talking about, such as "stage", "graph" and "code"."""


def subject_of(room: Classroom, shown: PageShown) -> Subject:
    """The panels that a page keeps, or else those that its fields or a step call for."""
    if shown.is_what_if:
        return frozenset({room.zoom} if room.zoom else {"code", "stage"})
    # A page keeps its panels while the teacher steps away from it, but not once the game is on.
    is_on_page = room.page and (room.slide or not room.playback.playing)
    page = room.lesson.pages[room.page - 1] if is_on_page else None
    return frozenset(page.keep if page and page.keep and not room.zoom else _implied(room, page))


def _implied(room: Classroom, page: Page | None) -> set[str]:
    playback = room.playback
    about_graph = {"graph"} if page and (page.phase or page.is_question) else set()
    if room.zoom:
        return {room.zoom}
    if room.pick:
        return {"code", "graph"}
    # A list or a table takes the place of the code.
    if page and (page.change or page.has_notes):
        return {"code"}
    in_code = not playback.playing and playback.step in ("call", "line")
    has_failed = room.run.failure and playback.cursor.tick == room.run.last
    if in_code or has_failed or (page and (page.show or page.mark or page.phase)):
        return {"code", *(about_graph or {"stage"})}
    return {"stage", "graph"}
