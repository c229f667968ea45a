"""Headings: the window's, with the page, the tick and whether the sides agree; and a side's."""

from visualizer.ui.frame import Frame
from visualizer.ui.panels.controls import button, button_width
from visualizer.ui.shapes import Layer, Rect, Target, pill_width
from visualizer.ui.theme import Color

TITLE = 22


def draw(frame: Frame, rect: Rect) -> Layer:
    layer, theme, room = Layer(rect), frame.theme, frame.room
    y, x = rect.centre[1], rect.right - 8
    wide = rect.width >= 1100
    for action, label in (("help", "Help"), ("menu", "Lessons")) * frame.view.is_interactive:
        x -= button_width(action, label * wide)
        button(layer, frame, x, y, action, label * wide)
        x -= 4
    if verdict := agreement(frame):
        words, fill, color = verdict
        pill = layer.pill(x - 6, y, words, fill, color, align=1)
        layer.targets.append(Target(pill, frame.perform("difference")))
        x = pill.x
    x = status_pill(layer, x - 8, y, _status(frame), theme.raised, theme.text) - 12

    page = f"page {room.page} of {len(room.lesson.pages)}" if room.page else ""
    page = page if wide else page.replace("page ", "").replace(" of ", "/")
    spare = pill_width(page) if page else 0
    title = layer.text(16, y, room.lesson.title, theme.text, TITLE, "bold", room=x - 16 - spare)
    layer.text(16 + title + 14, y + 1, page, theme.muted)
    return layer


def status_pill(
    layer: Layer, right: float, y: float, status: str, fill: Color, color: Color | None
) -> float:
    """Draw `status` in a rounded box that ends near `right`, and return the box's left edge."""
    # Room for the widest digits, so that nothing trembles as the ticks go by.
    x = right - pill_width("".join("0" if c.isdigit() else c for c in status))
    return layer.pill(x, y, status, fill, color, align=0).x


def side_heading(
    layer: Layer, frame: Frame, side: int, panel: Rect, y: float, alone: bool
) -> tuple[float, float]:
    """Draw a side's heading except for the title, and return the (left, right) free for that.

    The followed side gets an arrow. If `alone`, a button switches to the other side.
    """
    theme, left, right = frame.theme, panel.x + 12, panel.right - 10
    if alone and frame.view.is_interactive:
        words = frame.with_hotkey(f"Show {frame.sides[1 - side].name}", "other")
        tab = layer.pill(right, y, words, theme.raised, theme.text, align=1, room=220)
        layer.targets.append(Target(tab, frame.perform("other")))
        right = tab.x - 10
    if side == frame.playback.followed and len(frame.sides) > 1:
        layer.icon("arrowhead", left + 5, y, 11, theme.accent)
        left += 18
    return left, right


def _status(frame: Frame) -> str:
    playback, moment = frame.playback, frame.followed
    if not playback.playing:
        recording = frame.side.recording
        missed = frame.has_clocks and moment.tick and not recording.values(moment.tick).fixed
        note = moment.phase or ("no fixed_update" if missed else None)
        return " · ".join(filter(None, ("Paused", f"tick {moment.tick}", note)))
    live = moment.tick >= len(playback.run.keys) and not playback.looping
    mode = "Demo" if playback.looping else "Live" if live else "Replay"
    return f"{mode} · tick {moment.tick}"


def agreement(frame: Frame) -> tuple[str, Color, Color | None] | None:
    """The (text, fill, text colour) of the status badge, such as "Both sides agree".

    The badge may instead say that the sides differ, or that one fails. It is None for a single side
    that has not failed.
    """
    run, theme = frame.room.run, frame.theme
    if run.failed and run.last <= frame.last_shown:
        return f"{run.failed.name} fails on tick {run.last}", theme.bad, None
    if frame.difference is not None:
        words = frame.with_hotkey(f"Differ from tick {frame.difference}", "difference")
        return words, theme.bad, None
    is_unfinished = run.last < len(run.keys) or frame.room.playback.improvised
    words = "Agree so far" if frame.room.question or is_unfinished else "Both sides agree"
    return (words, theme.ran_line, theme.good) if len(run.sides) > 1 else None
