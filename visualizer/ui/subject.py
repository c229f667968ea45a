"""Which panels the teacher is talking about, for a window with no room for them all."""

from visualizer.course.classroom import Classroom

Subject = frozenset[str]
"""The panels that the teacher is talking about, such as "stage", "graph" and "code"."""


def subject_of(room: Classroom) -> Subject:
    playback = room.playback
    # A page keeps its panels while the teacher steps away from it, but not once the game is on.
    is_on_page = room.page and (room.slide or not playback.playing)
    page = room.lesson.pages[room.page - 1] if is_on_page else None
    about_graph = (
        {"graph"} if page and (page.phase or page.is_question or page.has_notes) else set()
    )
    # A list or a table takes the place of the code, or else of the graph.
    if room.zoom:
        return frozenset({room.zoom, *about_graph})
    if room.pick:
        return frozenset({"code", "graph"})
    if page and (page.change or page.has_notes):
        return frozenset({"code"})
    in_code = not playback.playing and playback.step in ("call", "line")
    has_failed = room.run.failure and playback.cursor.tick == room.run.last
    if in_code or has_failed or (page and (page.show or page.mark or page.phase)):
        return frozenset({"code", *(about_graph or {"stage"})})
    return frozenset({"stage", "graph"})
